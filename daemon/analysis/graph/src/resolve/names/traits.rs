//! Traits, interfaces and protocols that extensions give to types.

use fgd_facts::Extensions;

use crate::resolve::names::extensions::Applies;
use crate::resolve::names::members::MemberQuery;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Question, Resolver, Tys};

impl Resolver<'_> {
    /// Those of a type's `extensions` that add a trait.
    fn adding_traits(&mut self, extensions: &[DeclRef]) -> Decls {
        let first = extensions.partition_point(|&extension| !self.adds_traits(extension));
        Decls::from_slice(&extensions[first..])
    }

    /// A member that `ty` has from a trait that an extension gives it.
    pub fn trait_member(&mut self, ty: Ty, wanted: MemberQuery) -> Ty {
        let extensions = self.extensions_offering(ty, wanted);
        let mut extensions = self.adding_traits(&extensions);
        extensions.retain(|extension| self.trait_declaring(*extension, wanted).is_some());
        let mut usable = extensions.clone();
        usable.retain(|extension| self.may_use_traits_of(*extension, wanted));
        // For the project's own types every trait is known, so one that seems out of scope is still
        // the only choice.
        if !usable.is_empty() || !self.is_project_type(ty) {
            extensions = usable;
        }
        self.member_from_traits(&extensions, ty, wanted, Applies::Maybe)
    }

    pub fn member_from_traits(
        &mut self,
        extensions: &[DeclRef],
        ty: Ty,
        wanted: MemberQuery,
        least: Applies,
    ) -> Ty {
        for &extension in extensions {
            let Some(added) = self.trait_declaring(extension, wanted) else {
                continue;
            };
            let (applies, env) = self.extension_env(extension, ty, wanted.receiver);
            if applies >= least {
                let added = self.substitute(added, env);
                let ancestors = self.ancestry(added);
                return self.inherited_member(&ancestors, wanted);
            }
        }
        Ty::Unknown
    }

    /// The first of the traits that `extension` adds which has the member.
    pub fn trait_declaring(&mut self, extension: DeclRef, wanted: MemberQuery) -> Option<Ty> {
        let mut traits = self.bases(extension).into_iter();
        traits.find(|&added| self.declares(added, wanted))
    }

    fn declares(&mut self, added: Ty, wanted: MemberQuery) -> bool {
        let is_scoped = self.rules.extensions == Extensions::TraitScoped;
        let mut traits = self.ancestry(added);
        // After `trait Priced: Named`, the methods of `Named` come from an `impl` of their own.
        if is_scoped && self.is_project_type(added) {
            traits.truncate(1);
        }
        traits.into_iter().any(|ty| {
            let is_in_body = ty.instance_decl().is_some_and(|decl| {
                let written = self.body_decls(decl, wanted.name, wanted.namespace);
                !written.is_empty()
            });
            is_in_body || (!is_scoped && !self.extension_decls(ty, wanted).decls.is_empty())
        })
    }

    /// `ty` seen as the trait `wanted`, if an extension gives it that.
    pub fn as_trait(&mut self, ty: Ty, wanted: Ty) -> Option<Ty> {
        if matches!(wanted, Ty::Instance { .. }) && !self.is_trait(wanted) {
            return None;
        }
        let named = self.extensions_for(ty);
        let mut named = self.adding_traits(&named);
        named.extend(self.library_impls_of(ty, wanted));
        let mut blankets = Decls::new();
        if self.is_project_type(wanted) {
            blankets = self.blanket_extensions();
        }
        if named.is_empty() && blankets.is_empty() {
            return None;
        }
        let seen = self.ask(Question::AsTrait(ty, wanted), |this| {
            let named = named.iter().map(|&extension| (extension, Applies::Maybe));
            let blankets = blankets.iter().map(|&extension| (extension, Applies::Yes));
            named
                .chain(blankets)
                .find_map(|(extension, least)| this.trait_given_by(extension, ty, wanted, least))
                .unwrap_or(Ty::Unknown)
        });
        seen.known()
    }

    fn trait_given_by(
        &mut self,
        extension: DeclRef,
        ty: Ty,
        wanted: Ty,
        least: Applies,
    ) -> Option<Ty> {
        let mut given = Tys::new();
        for added in self.bases(extension) {
            given.extend(self.ancestry(added));
        }
        // A blanket extension, which must be sure to apply, needs the supertraits of what it adds.
        // It does not give them.
        if least == Applies::Yes {
            given.truncate(1);
        }
        let added = given.into_iter().find(|added| added.is_like(wanted))?;
        let (applies, env) = self.extension_env(extension, ty, ty);
        (applies >= least).then(|| self.substitute(added, env))
    }

    /// Whether `ty` meets the bounds of a type parameter. Only a trait of the project can be known
    /// to be missing.
    pub fn meets_bounds(&mut self, ty: Ty, param: DeclRef) -> Applies {
        let verdicts = self.bases(param).into_iter().map(|bound| match bound {
            Ty::Decls { .. } if self.signature(ty).is_some() => Applies::Yes,
            Ty::Decls { .. } => Applies::No,
            _ if self.as_ancestor(ty, bound).is_some() => Applies::Yes,
            _ if self.is_project_type(bound) => Applies::No,
            _ => Applies::Maybe,
        });
        verdicts.min().unwrap_or(Applies::Yes)
    }
}
