//! Members that are added to a type from outside it.

use fgd_facts::{Extensions, Generics, Name, Namespace};
use smallvec::SmallVec;

use crate::extension_index;
use crate::postings::key;
use crate::resolve::names::inherited::Members;
use crate::resolve::names::members::MemberQuery;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::types::unify::Inferred;
use crate::resolve::{Decls, Question, Resolver};
use crate::unit::Origin;

/// Whether an extension applies to a type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Applies {
    No,
    /// It rests on a type argument or a bound that is not known.
    Maybe,
    Yes,
}

/// An extension that writes the wanted member.
pub struct Offer {
    pub extension: DeclRef,
    pub members: Members,
    pub applies: Applies,
}

pub type Offers = SmallVec<[Offer; 2]>;

impl Resolver<'_> {
    /// The extensions whose target is written `name`, not yet checked against any type. Those that
    /// add no trait come first.
    pub fn extensions_named(&mut self, name: Name) -> Decls {
        let found = self.ask(Question::Extensions(name), |this| {
            let mut extensions = Decls::new();
            for file in this.files_under(key::extensions(this.rules.realm, name)) {
                // A realm has a prelude for each of its languages, loaded only once the language is
                // in use.
                if this.origin(file) != Origin::Prelude || file == this.prelude(this.home.id) {
                    let own = this.unit(file).extensions_of(name);
                    extensions.extend(own.map(|id| DeclRef { file, id }));
                }
            }
            if this.rules.extensions == Extensions::Imported {
                // Each of these holds one function, so a type has many. One dependency on each
                // serves every look at it.
                for &extension in &extensions {
                    let body = this.decl(extension).body;
                    this.depend(key::every_member(this.unit(extension.file).identity(body)));
                }
            }
            extensions.sort_by_cached_key(|&extension| this.adds_traits(extension));
            this.found(&extensions, Env::EMPTY, false)
        });
        self.decls_of(found)
    }

    /// The extensions of every type that meets some bounds: `impl<T: Display> Show for T`.
    pub fn blanket_extensions(&mut self) -> Decls {
        self.extensions_named(Name::EMPTY)
    }

    pub fn adds_traits(&mut self, extension: DeclRef) -> bool {
        let bases = self.decl(extension).bases;
        !self.exprs(extension.file, bases).is_empty()
    }

    /// All but those by which libraries extend the standard types.
    pub fn extensions_for(&mut self, ty: Ty) -> Decls {
        let Some(name) = self.name_as_target(ty) else {
            return Decls::new();
        };
        let named = self.extensions_named(name);
        if self.rules.extensions != Extensions::TraitScoped
            || self.type_origin(ty) != Some(Origin::Library)
        {
            return named;
        }
        let mut all = self.extensions_named(extension_index::of_library_type(name));
        all.extend(named);
        all
    }

    /// The extensions of `ty` that may give it the member.
    pub fn extensions_offering(&mut self, ty: Ty, wanted: MemberQuery) -> Decls {
        let mut extensions = self.extensions_for(ty);
        if self.type_origin(ty) == Some(Origin::Prelude)
            && let Some(name) = self.name_as_target(ty)
        {
            extensions.extend(self.library_impls_offering(name, wanted));
        }
        extensions
    }

    pub fn name_as_target(&mut self, ty: Ty) -> Option<Name> {
        let name = match ty {
            Ty::Instance { decl, .. } => self.name_of(decl),
            Ty::External(name, _) => name,
            _ => return None,
        };
        (name != Name::EMPTY).then_some(name)
    }

    /// Whether the extension applies to `ty`, and what its type parameters and `Self` then stand
    /// for.
    pub fn extension_env(&mut self, extension: DeclRef, ty: Ty, receiver: Ty) -> (Applies, Env) {
        let target = match self.decl_type(extension) {
            Ty::Intersection(parts) => self.ty_lists.get(parts)[0],
            target => target,
        };
        let mut applies = match target {
            Ty::Param(param) => self.meets_bounds(ty, param),
            _ if self.is_same_type(target, ty) => self.has_form(ty, target),
            _ => Applies::No,
        };
        let mut inferred = Inferred::new();
        if applies != Applies::No {
            self.unify(target, ty, Env::EMPTY, &mut inferred);
        }
        if !matches!(target, Ty::Param(_)) && self.breaks_bounds_of_impl(extension, &inferred) {
            applies = Applies::No;
        }
        // `extension Array { func first() -> Element }` speaks of the type's own parameters.
        if let Ty::Instance { env, .. } = ty
            && matches!(target, Ty::Instance { env: written, .. } if written == Env::EMPTY)
        {
            inferred.extend(self.envs.copied(env));
        }
        inferred.push((extension, receiver));
        (applies, self.envs.intern(&inferred))
    }

    /// Whether `actual` is of the form `written`, as `Vec<Cart>` is of the form `Vec<T>`.
    fn has_form(&mut self, actual: Ty, written: Ty) -> Applies {
        match (written, actual) {
            _ if written == actual => Applies::Yes,
            (Ty::Param(_) | Ty::Unknown, _) => Applies::Yes,
            (Ty::Instance { env: args, .. }, Ty::Instance { env, .. })
                if written.is_like(actual) =>
            {
                let mut applies = Applies::Yes;
                for (param, written) in self.envs.copied(args) {
                    let actual = self.env_get(env, param).unwrap_or(Ty::Unknown);
                    let argument = self.deeper(|this| this.has_form(actual, written));
                    applies = applies.min(argument.unwrap_or(Applies::Maybe));
                }
                applies
            }
            // Where traits take the place of inheritance, no type stands in for another.
            (Ty::Instance { .. }, Ty::Instance { .. } | Ty::Tuple(_))
                if self.rules.extensions == Extensions::TraitScoped =>
            {
                Applies::No
            }
            _ if self.as_ancestor(actual, written).is_some() => Applies::Yes,
            (_, Ty::Instance { .. })
                if self.is_project_type(written) && self.rules.generics != Generics::Templates =>
            {
                Applies::No
            }
            _ => Applies::Maybe,
        }
    }

    /// The member as the extensions of `ty` write it.
    pub fn extension_decls(&mut self, ty: Ty, wanted: MemberQuery) -> Members {
        let extensions = self.extensions_offering(ty, wanted);
        self.decls_in(&extensions, ty, wanted, Applies::Maybe)
    }

    /// The member as those of `extensions` write it that apply to `ty` at least as well as `least`.
    pub fn decls_in(
        &mut self,
        extensions: &[DeclRef],
        ty: Ty,
        wanted: MemberQuery,
        least: Applies,
    ) -> Members {
        let mut offers = Offers::new();
        for &extension in extensions {
            if self.inherent_member_wins(&offers, extension) {
                break;
            }
            let decls = self.usable_decls(extension, ty, wanted);
            if decls.is_empty() {
                continue;
            }
            let (applies, env) = self.extension_env(extension, ty, wanted.receiver);
            if applies >= least {
                offers.push(Offer {
                    extension,
                    members: Members { decls, env },
                    applies,
                });
            }
        }
        match self.rules.extensions {
            Extensions::TraitScoped if wanted.namespace.contains(Namespace::CALL) => {
                self.narrow_trait_offers(&mut offers, ty, wanted);
            }
            Extensions::Imported if offers.len() > 1 => self.prefer_imported(&mut offers),
            _ => {}
        }
        let mut found = Members::none();
        for offer in offers {
            found.decls.extend(offer.members.decls);
            found.env = self.env_merge(found.env, offer.members.env);
        }
        found
    }

    fn usable_decls(&mut self, extension: DeclRef, ty: Ty, wanted: MemberQuery) -> Decls {
        if self.rules.extensions == Extensions::Imported {
            // `extensions_named` has recorded the dependency already.
            let body = self.peek(extension).body;
            if self
                .facts(extension.file)
                .bound(body, wanted.name)
                .is_empty()
            {
                return Decls::new();
            }
        }
        let mut decls = self.body_decls(extension, wanted.name, wanted.namespace);
        if self.rules.extensions == Extensions::TraitScoped && !decls.is_empty() {
            self.keep_callable_in_impl(&mut decls, extension, ty, wanted);
        }
        decls
    }

    /// A member that is added to a type outside the project.
    pub fn extension_member(&mut self, ty: Ty, wanted: MemberQuery) -> Ty {
        let added = self
            .inherited_member(&[ty], wanted)
            .known()
            .unwrap_or_else(|| self.trait_member(ty, wanted));
        if added == Ty::Unknown && self.rules.extensions == Extensions::Imported {
            return self.blanket_member(ty, wanted, Applies::Yes);
        }
        added
    }

    /// A member from one of the [`Resolver::blanket_extensions`].
    pub fn blanket_member(&mut self, ty: Ty, wanted: MemberQuery, least: Applies) -> Ty {
        let extensions = self.blankets_offering(wanted);
        if extensions.is_empty() {
            return Ty::Unknown;
        }
        let Members { decls, env } = self.decls_in(&extensions, ty, wanted, least);
        self.settle(decls, wanted.namespace, env, wanted.through_type)
            .known()
            .unwrap_or_else(|| self.member_from_traits(&extensions, ty, wanted, least))
    }

    pub fn blankets_offering(&mut self, wanted: MemberQuery) -> Decls {
        let blankets = self.blanket_extensions();
        if blankets.is_empty() && self.rules.extensions != Extensions::TraitScoped {
            return blankets;
        }
        let found = self.ask(Question::Blankets(wanted.name, wanted.namespace), |this| {
            let mut offering = blankets.clone();
            offering.retain(|blanket| {
                let written = this.body_decls(*blanket, wanted.name, wanted.namespace);
                let has_member =
                    !written.is_empty() || this.trait_declaring(*blanket, wanted).is_some();
                has_member && this.may_use_traits_of(*blanket, wanted)
            });
            offering.extend(this.library_impls_offering(Name::EMPTY, wanted));
            this.found(&offering, Env::EMPTY, false)
        });
        self.decls_of(found)
    }
}
