//! Which calls can end up in an override.

use fgd_facts::{Conformance, DeclKind, Expr};

use super::{Site, Symbol};

impl<'g> Symbol<'g> {
    /// The methods whose calls may run this one instead.
    pub fn dispatched_from(self) -> Vec<Symbol<'g>> {
        let mut overridden = self.overridden();
        overridden.retain(|method| method.dispatches());
        overridden
    }

    /// Whether a call of this method may run an override. A method of a struct that Go embeds is
    /// only hidden by one.
    pub fn dispatches(self) -> bool {
        self.can_override() && (!self.is_structural() || self.is_in_interface())
    }

    pub(super) fn is_structural(self) -> bool {
        self.file.rules().conformance == Conformance::Structural
    }

    pub(super) fn is_in_interface(self) -> bool {
        self.parent()
            .is_some_and(|parent| parent.kind() == DeclKind::Interface)
    }
}

impl<'g> Site<'g> {
    /// Whether this use of `method` runs no override: `super.total()`, or `Cart.total(self)`.
    pub fn is_static_call(self, method: Symbol<'g>) -> bool {
        let facts = self.file.facts();
        let Expr::Member { base: receiver, .. } = self.named() else {
            return false;
        };
        // `Priced::total(&cart)` still runs the method that `cart` has for the trait.
        let is_named_class =
            |ty: Symbol<'g>| ty.kind() != DeclKind::Trait && facts.last_name(receiver) == ty.name();
        matches!(facts[receiver], Expr::Super(_))
            || (!method.is_structural() && method.parent().is_some_and(is_named_class))
    }

    /// Whether this use of the method `base` may run an override, given which types are in that
    /// override's [`Symbol::declaring_lineage`]. On the receiver of an unrelated class, it cannot.
    pub fn can_dispatch(self, base: Symbol<'g>, in_lineage: impl Fn(Symbol<'g>) -> bool) -> bool {
        if self.is_static_call(base) {
            return false;
        }
        let file = self.file;
        let is_related = |ty: Symbol<'g>| {
            !ty.kind().is_type() || base.declaring_type() == Some(ty) || in_lineage(ty)
        };
        let Expr::Member { base: receiver, .. } = self.named() else {
            let around = self.owner().lineage();
            let mut types = around.filter_map(Symbol::declaring_type).peekable();
            return types.peek().is_none() || types.any(is_related);
        };
        match file.facts()[receiver] {
            Expr::This(decl) if file.facts()[decl].is_symbol() => {
                is_related(Symbol { file, decl }.extended())
            }
            _ => true,
        }
    }
}
