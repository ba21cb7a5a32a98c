//! What a keyword argument names.

use fgd_facts::{Expr, ExprId, FileId, Flags, Name, Namespace};

use crate::resolve::Resolver;
use crate::resolve::calls::Call;
use crate::resolve::types::ty::{DeclRef, Env, Ty};

impl<'g> Resolver<'g> {
    /// The parameter or the field that the keyword argument `name` of a call sets.
    pub fn keyword(&mut self, file: FileId, call: ExprId, name: Name) -> Ty {
        let Some(call) = self.call(file, call) else {
            return Ty::Unknown;
        };
        if let Some(param) = self.parameter_named(call, name) {
            // `class Cart(val total: Int)` declares a parameter and a field in one.
            let declared = match self.decl(param).expected {
                field if field.is_known() => self.expr(param.file, field),
                _ => Expr::Unknown,
            };
            let id = if let Expr::Decl(field) = declared {
                field
            } else {
                param.id
            };
            return self.found(&[param.sibling(id)], Env::EMPTY, false);
        }
        // The constructor of a dataclass or a model is made from its fields.
        let callee = self.value(file, call.callee);
        let Ty::Type(instance) = self.invocable(callee) else {
            return Ty::Unknown;
        };
        match self.member(self.only(instance), name, Namespace::VALUE) {
            field @ Ty::Decls { .. } => field,
            _ => Ty::Unknown,
        }
    }

    fn parameter_named(&mut self, call: Call<'g>, name: Name) -> Option<DeclRef> {
        let callee = self.chosen(call)?;
        let params = self.params(callee.decl);
        params.into_iter().find(|&param| {
            self.name_of(param) == name && !self.decl(param).flags.contains(Flags::REST)
        })
    }
}
