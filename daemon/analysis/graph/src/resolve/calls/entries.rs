//! The entry of a literal map that a constant key picks.

use fgd_facts::{DeclKind, Expr, Name};

use crate::resolve::Resolver;
use crate::resolve::calls::Call;
use crate::resolve::types::ty::Ty;

/// The method that indexing runs, where a language has one of this name.
const INDEX: Name = Name::of("__getitem__");

impl<'g> Resolver<'g> {
    /// A map has one type for all of its values, which says too little here.
    ///
    /// ```python
    /// stores = {"disk": Disk(), "cloud": Cloud()}
    /// stores["cloud"].save()
    /// ```
    pub fn literal_entry(&mut self, call: Call<'g>) -> Option<Ty> {
        let facts = self.facts(call.file);
        let Expr::Member { base, name, .. } = facts[call.callee] else {
            return None;
        };
        if facts.name(name) != INDEX {
            return None;
        }
        let key = facts.string(*call.args.first()?)?;
        let found = self.bind(call.file, base);
        let [variable] = self.decls_of(found)[..] else {
            return None;
        };
        let decl = self.decl(variable);
        let facts = self.facts(variable.file);
        let is_literal = matches!(facts[decl.value], Expr::Collection { .. });
        if !is_literal || decl.ty.is_known() || decl.kind == DeclKind::Parameter {
            return None;
        }
        let (_, entry) = facts.entries(decl.value).find(|entry| entry.0 == key)?;
        let value = self.value(variable.file, entry);
        self.is_project_type(value).then_some(value)
    }
}
