//! [`fgd_facts::LetterCase::Folded`]: `new CART()` finds `class Cart`.

use fgd_facts::{Expr, ExprId, Name, Namespace};

use crate::resolve::Resolver;
use crate::resolve::types::ty::Ty;

impl Resolver<'_> {
    /// The function or type that a name in the file being resolved spells in other letter case.
    pub fn in_lower_case(&mut self, named: ExprId) -> Option<Ty> {
        let file = self.home.id;
        let facts = self.home.facts();
        let (Expr::Name {
            name, namespace, ..
        }
        | Expr::Member {
            name, namespace, ..
        }) = facts[named]
        else {
            return None;
        };
        // The case of a variable or a constant does matter.
        let namespace = namespace - Namespace::VALUE;
        if namespace.is_empty() {
            return None;
        }
        let name = Name::of(&facts.text(name).to_ascii_lowercase());
        let found = match facts[named] {
            Expr::Name { scope, .. } => self.lookup(file, scope, name, namespace),
            Expr::Member { base, .. } => {
                let base = self.value(file, base);
                self.member(base, name, namespace)
            }
            _ => Ty::Unknown,
        };
        matches!(found, Ty::Decls { .. }).then_some(found)
    }
}
