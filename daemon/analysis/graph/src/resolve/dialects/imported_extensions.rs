//! [`Extensions::Imported`]: an extension function is usable only where it is imported.
//!
//! ```kotlin
//! import shop.format.asPrice
//! total.asPrice()
//! ```

use fgd_facts::{DeclKind, Expr, Extensions, Flags, Module, Name, ScopeId};

use crate::resolve::names::extensions::{Offer, Offers};
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Resolver, Tys};

impl Resolver<'_> {
    /// Keeps the offers that are in view, if there are any. One that is out of view here may be in
    /// view of the file whose expression is being given a type.
    pub fn prefer_imported(&mut self, offers: &mut Offers) {
        let mut is_in_view = |offer: &Offer| {
            let mut decls = offer.members.decls.iter();
            decls.any(|&decl| self.is_in_view(decl))
        };
        if offers.iter().any(&mut is_in_view) {
            offers.retain(|offer| is_in_view(offer));
        }
    }

    /// Whether the project adds overloads to the method of a library that `methods` start with. A
    /// prelude writes a method with many forms as one that takes anything, and that rules out none.
    pub fn is_overloaded_by_project(&mut self, methods: &[DeclRef]) -> bool {
        let is_own = |method: &DeclRef| self.origin(method.file).is_link_target();
        if self.rules.extensions != Extensions::Imported || !methods.iter().any(is_own) {
            return false;
        }
        let mut params = self.params(methods[0]).into_iter();
        self.decl(methods[0]).kind == DeclKind::Method
            && !params.any(|param| self.has_flag(param, Flags::REST))
    }

    /// False for the member of an extension that the file being resolved cannot use.
    pub fn is_in_view(&mut self, member: DeclRef) -> bool {
        if self.rules.extensions != Extensions::Imported || !self.is_foreign(member.file) {
            return true;
        }
        let extension = self.owner(member);
        if self.decl(extension).kind != DeclKind::Extension {
            return true;
        }
        if self.has_flag(member, Flags::PRIVATE) {
            return false;
        }
        // An extension is in view with the type that it is written in, unless that only holds
        // statics: `static class PriceExtensions { … }`.
        let mut around = self.owner(extension);
        let mut holder = None;
        if self.decl(around).kind.is_type() {
            if !self.has_flag(around, Flags::STATIC) {
                return true;
            }
            holder = Some(around);
            around = self.owner(around);
        }
        let Some(space) = self.unit(member.file).space(self.decl(around).body) else {
            return false;
        };
        if self.home.placement.open_spaces.contains(&space) || self.home.adds_to(space) {
            return true;
        }
        let name = self.name_of(member);
        self.import_sources(name)
            .into_iter()
            .any(|source| match source {
                Ty::Type(instance) => {
                    holder.is_some() && self.only(instance).instance_decl() == holder
                }
                _ => source == Ty::Module(Module::Space(space)),
            })
    }

    /// The modules and types from which the file being resolved imports `name`, or everything.
    fn import_sources(&mut self, name: Name) -> Tys {
        let home = self.home;
        let facts = home.facts();
        let mut sources = Tys::new();
        for &import in facts.bound(ScopeId::FILE, name) {
            if let Expr::Member { base, .. } = facts[facts[import].value] {
                sources.push(self.value(home.id, base));
            }
        }
        for glob in self.globs_in_force(home.id) {
            let imported = self.decl(glob).value;
            sources.push(self.value(glob.file, imported));
        }
        sources
    }
}
