//! Members that are added to a type from outside it.

use fgd_facts::{DeclKind, Expr, Extensions, Flags, Generics, Module, Name, Namespace, ScopeId};
use smallvec::SmallVec;

use crate::postings::key;
use crate::resolve::names::members::Wanted;
use crate::resolve::types::ancestry::same_type;
use crate::resolve::types::generics::Inferred;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver};

/// Whether an extension applies to a type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Applies {
    No,
    /// It rests on a type argument or a bound that is not known.
    Maybe,
    Yes,
}

/// An extension that writes the wanted member.
struct Offer {
    extension: DeclRef,
    decls: Decls,
    env: Env,
    applies: Applies,
}

impl Resolver<'_> {
    /// The extensions whose target is written `name`, not yet checked against any type. Those that
    /// add no trait come first.
    pub fn extensions_named(&mut self, name: Name) -> Decls {
        let found = self.ask(Question::Extensions(name), |this| {
            let mut extensions = Decls::new();
            for file in this.files_under(key::extensions(this.rules.realm, name)) {
                // A realm has a prelude for each of its languages, loaded only once the language is
                // in use.
                if !this.graph.is_prelude(file) || file == this.prelude(this.home.id) {
                    extensions.extend(
                        this.unit(file)
                            .extensions_of(name)
                            .map(|id| DeclRef { file, id }),
                    );
                }
            }
            // Each of these holds one function, so a type has many. One dependency on each serves
            // every look at it.
            let is_scoped = this.rules.extensions == Extensions::Imported;
            for &extension in extensions.iter().filter(|_| is_scoped) {
                let body = this.decl(extension).body;
                this.depend(key::every_member(this.unit(extension.file).identity(body)));
            }
            extensions.sort_by_cached_key(|&extension| this.adds_traits(extension));
            this.found(&extensions, Env::EMPTY, false)
        });
        self.decls_of(found)
    }

    fn adds_traits(&mut self, extension: DeclRef) -> bool {
        let bases = self.decl(extension).bases;
        !self.exprs(extension.file, bases).is_empty()
    }

    pub fn extensions_for(&mut self, ty: Ty) -> Decls {
        let name = match ty {
            Ty::Instance { decl, .. } => self.name_of(decl),
            Ty::External(name) => name,
            _ => Name::EMPTY,
        };
        if name == Name::EMPTY {
            Decls::new()
        } else {
            self.extensions_named(name)
        }
    }

    /// Those extensions of a type that add a trait.
    pub fn trait_extensions_for(&mut self, ty: Ty) -> Decls {
        let extensions = self.extensions_for(ty);
        let first = extensions.partition_point(|&extension| !self.adds_traits(extension));
        Decls::from_slice(&extensions[first..])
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
            _ if self.is_same_type(target, ty) => self.matches(target, ty),
            _ => Applies::No,
        };
        let mut inferred = Inferred::default();
        if applies != Applies::No {
            self.unify(target, ty, Env::EMPTY, &mut inferred);
        }
        if self.rules.extensions == Extensions::TraitScoped
            && !matches!(target, Ty::Param(_))
            && self.adds_traits(extension)
        {
            let mut known = inferred
                .iter()
                .filter(|entry| matches!(entry.1, Ty::Instance { .. }));
            if known.any(|&(param, actual)| self.meets_bounds(actual, param) == Applies::No) {
                applies = Applies::No;
            }
        }
        // An extension that writes no type arguments speaks of the type's own parameters.
        if let (
            Ty::Instance {
                env: Env::EMPTY, ..
            },
            Ty::Instance { env, .. },
        ) = (target, ty)
        {
            inferred.extend(self.envs.copied(env));
        }
        inferred.push((extension, receiver));
        (applies, self.envs.intern(&inferred))
    }

    /// Whether `actual` is of the form `written`.
    fn matches(&mut self, written: Ty, actual: Ty) -> Applies {
        match (written, actual) {
            _ if written == actual => Applies::Yes,
            (Ty::Param(_) | Ty::Unknown, _) => Applies::Yes,
            (
                Ty::Instance {
                    env: written_args, ..
                },
                Ty::Instance { env, .. },
            ) if same_type(written, actual) => {
                let args = self
                    .envs
                    .copied(written_args)
                    .into_iter()
                    .map(|(param, written)| {
                        let actual = self.env_get(env, param).unwrap_or(Ty::Unknown);
                        self.deeper(|this| this.matches(written, actual))
                            .unwrap_or(Applies::Maybe)
                    });
                args.min().unwrap_or(Applies::Yes)
            }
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
    pub fn extension_decls(&mut self, ty: Ty, wanted: Wanted) -> (Decls, Env) {
        let extensions = self.extensions_for(ty);
        self.decls_in(&extensions, ty, wanted, Applies::Maybe)
    }

    fn decls_in(
        &mut self,
        extensions: &[DeclRef],
        ty: Ty,
        wanted: Wanted,
        least: Applies,
    ) -> (Decls, Env) {
        let mut offers: SmallVec<[Offer; 2]> = SmallVec::new();
        for &extension in extensions {
            let facts = self.facts(extension.file);
            if self.rules.extensions == Extensions::Imported
                && facts
                    .bound(facts[extension.id].body, wanted.name)
                    .is_empty()
            {
                continue;
            }
            let is_trait_impl =
                self.rules.extensions == Extensions::TraitScoped && self.adds_traits(extension);
            if is_trait_impl
                && offers
                    .first()
                    .is_some_and(|first| !self.adds_traits(first.extension))
            {
                break;
            }
            let mut decls = self.body_decls(extension, wanted.name, wanted.namespace);
            // `value.name()` passes over a function that takes no receiver.
            if self.rules.extensions == Extensions::TraitScoped
                && !wanted.through_type
                && self.is_project_type(ty)
            {
                decls.retain(|decl| {
                    let decl = self.decl(*decl);
                    decl.kind != DeclKind::Method || decl.flags.contains(Flags::RECEIVER)
                });
            }
            if decls.is_empty()
                || (is_trait_impl
                    && !self.is_project_type(ty)
                    && !self.may_use_traits_of(extension, wanted))
            {
                continue;
            }
            let (applies, env) = self.extension_env(extension, ty, wanted.receiver);
            if applies >= least {
                offers.push(Offer {
                    extension,
                    decls,
                    env,
                    applies,
                });
            }
        }
        if self.rules.extensions == Extensions::TraitScoped
            && wanted.namespace.contains(Namespace::CALL)
        {
            self.narrow_offers(&mut offers, ty, wanted);
        }
        if self.rules.extensions == Extensions::Imported && offers.len() > 1 {
            // One that is out of view here may be in view of the file whose expression is being
            // given a type.
            let in_view = offers
                .iter()
                .map(|offer| offer.decls.iter().any(|&decl| self.is_in_view(decl)));
            let in_view: SmallVec<[bool; 8]> = in_view.collect();
            if in_view.contains(&true) {
                offers = offers
                    .into_iter()
                    .zip(in_view)
                    .filter_map(|(offer, kept)| kept.then_some(offer))
                    .collect();
            }
        }
        let env = offers
            .iter()
            .fold(Env::EMPTY, |env, offer| self.env_merge(env, offer.env));
        (
            offers.into_iter().flat_map(|offer| offer.decls).collect(),
            env,
        )
    }

    /// False for the member of a scoped extension that the file being resolved cannot use.
    pub fn is_in_view(&mut self, member: DeclRef) -> bool {
        if self.rules.extensions != Extensions::Imported || !self.is_foreign(member.file) {
            return true;
        }
        let extension = self.owner(member);
        if self.decl(extension).kind != DeclKind::Extension {
            return true;
        }
        let (unit, home) = (self.unit(member.file), self.home);
        if self.decl(member).flags.contains(Flags::PRIVATE) {
            return false;
        }
        // An extension is in view with the type that it is written in, unless that is only a holder
        // of statics.
        let mut around = self.owner(extension);
        let holder = self.decl(around);
        if holder.kind.is_type() && !holder.flags.contains(Flags::STATIC) {
            return true;
        }
        let holder = holder.kind.is_type().then_some(around);
        around = holder.map_or(around, |holder| self.owner(holder));
        let Some(space) = unit.space(self.decl(around).body) else {
            return false;
        };
        if home.placement.open_spaces.contains(&space)
            || home.spaces.iter().any(|own| own.1 == space)
        {
            return true;
        }
        let name = self.name_of(member);
        let named = home
            .facts()
            .bound(ScopeId::FILE, name)
            .iter()
            .map(|&id| home.facts()[id].value);
        let mut sources: SmallVec<[Ty; 8]> = SmallVec::new();
        for imported in named {
            if let Expr::Member { base, .. } = home.facts()[imported] {
                sources.push(self.value(home.id, base));
            }
        }
        let mut globs = self.space_decls(self.rules.realm, Name::GLOB, Namespace::all());
        for &(scope, _) in &home.spaces {
            globs.extend(self.own_decls(home.id, scope, Name::GLOB, Namespace::all()));
        }
        for glob in globs {
            let imported = self.decl(glob).value;
            sources.push(self.value(glob.file, imported));
        }
        sources.into_iter().any(|source| match source {
            Ty::Type(instance) => {
                matches!(self.only(instance), Ty::Instance { decl, .. } if Some(decl) == holder)
            }
            source => source == Ty::Module(Module::Space(space)),
        })
    }

    /// Where [`Statics::Separate`] holds, the methods that one ancestor has for
    /// the wanted side.
    pub fn methods_on_side(&mut self, ancestor: Ty, wanted: Wanted) -> (Decls, Env) {
        let (holders, is_static) = match ancestor {
            Ty::Type(mixin) if wanted.through_type => (self.ancestry(self.only(mixin)), false),
            _ => (SmallVec::from_slice(&[ancestor]), wanted.through_type),
        };
        for holder in holders {
            let Ty::Instance { decl, env } = holder else {
                continue;
            };
            let mut methods = self.body_decls(decl, wanted.name, wanted.namespace);
            // A type is an object too, so it has what the prelude gives every object.
            if !self.graph.is_prelude(decl.file) {
                methods
                    .retain(|method| self.decl(*method).flags.contains(Flags::STATIC) == is_static);
            }
            if let Some(&first) = methods.first() {
                let owner = self.owner(first);
                return (methods, self.env_with(env, &[(owner, wanted.receiver)]));
            }
        }
        (Decls::new(), Env::EMPTY)
    }

    /// Leaves offers that are twins or that the arguments can tell apart, or else none.
    fn narrow_offers(&mut self, offers: &mut SmallVec<[Offer; 2]>, ty: Ty, wanted: Wanted) {
        if offers.len() > 1 {
            let best = offers.iter().map(|offer| offer.applies).max();
            offers.retain(|offer| Some(offer.applies) == best);
            if offers
                .iter()
                .any(|offer| self.may_use_traits_of(offer.extension, wanted))
            {
                offers.retain(|offer| self.may_use_traits_of(offer.extension, wanted));
            }
            let is_active = |this: &mut Self, offer: &Offer| {
                !this
                    .unit(offer.extension.file)
                    .is_inactive(this.decl(offer.decls[0]))
            };
            let active: SmallVec<[&Offer; 2]> = offers
                .iter()
                .filter(|offer| is_active(self, offer))
                .collect();
            if active
                .windows(2)
                .any(|pair| self.are_rivals(pair[0], pair[1]))
            {
                drop(active);
                return offers.clear();
            }
        }
        // Beside the project's `From<Cart> for String` stand the library's own, for which the
        // prelude has one.
        if let Some(first) = offers.first().filter(|_| !self.is_project_type(ty))
            && self.is_one_of_many(first.extension)
        {
            let mut blankets = self.blankets_offering(wanted);
            blankets.retain(|blanket| self.graph.is_prelude(blanket.file));
            match self.decls_in(&blankets, ty, wanted, Applies::Yes) {
                (decls, _) if decls.is_empty() => offers.clear(),
                (decls, env) => offers.push(Offer {
                    extension: blankets[0],
                    decls,
                    env,
                    applies: Applies::Yes,
                }),
            }
        }
    }

    fn are_rivals(&mut self, a: &Offer, b: &Offer) -> bool {
        match [a, b].map(|offer| self.bases(offer.extension).first().copied()) {
            [Some(first), Some(second)] => {
                !same_type(first, second) || (first != second && self.params(a.decls[0]).is_empty())
            }
            _ => a.applies == Applies::Maybe && !self.graph.is_prelude(a.extension.file),
        }
    }

    /// Whether the project implements here a generic trait from outside, for one choice of its
    /// arguments.
    fn is_one_of_many(&mut self, extension: DeclRef) -> bool {
        let written = self.decl(extension).bases;
        let is_generic = |&base| matches!(self.expr(extension.file, base), Expr::Apply { .. });
        !self.graph.is_prelude(extension.file)
            && self.exprs(extension.file, written).iter().any(is_generic)
            && !self
                .bases(extension)
                .into_iter()
                .any(|added| self.is_project_type(added))
    }

    /// Whether the project declares the type.
    pub fn is_project_type(&self, ty: Ty) -> bool {
        matches!(ty, Ty::Instance { decl, .. } if !self.graph.is_prelude(decl.file))
    }

    /// A member that is added to a type outside the project.
    pub fn extension_member(&mut self, ty: Ty, wanted: Wanted) -> Ty {
        let written = self.inherited_member(&[ty], wanted);
        match written
            .known()
            .unwrap_or_else(|| self.trait_member(ty, wanted))
        {
            Ty::Unknown if self.rules.extensions == Extensions::Imported => {
                self.blanket_member(ty, wanted, Applies::Yes)
            }
            added => added,
        }
    }

    /// A member from an extension of every type that meets some bounds.
    pub fn blanket_member(&mut self, ty: Ty, wanted: Wanted, least: Applies) -> Ty {
        let extensions = self.blankets_offering(wanted);
        let (decls, env) = self.decls_in(&extensions, ty, wanted, least);
        let written = self.settle(decls, wanted.namespace, env, wanted.through_type);
        written
            .known()
            .unwrap_or_else(|| self.member_from_traits(&extensions, ty, wanted, least))
    }

    fn blankets_offering(&mut self, wanted: Wanted) -> Decls {
        let mut extensions = self.extensions_named(Name::EMPTY);
        if extensions.is_empty() {
            return extensions;
        }
        let found = self.ask(Question::Blankets(wanted.name, wanted.namespace), |this| {
            extensions.retain(|extension| {
                let is_offered = !this
                    .body_decls(*extension, wanted.name, wanted.namespace)
                    .is_empty()
                    || this
                        .bases(*extension)
                        .into_iter()
                        .any(|added| this.declares(added, wanted));
                is_offered && this.may_use_traits_of(*extension, wanted)
            });
            this.found(&extensions, Env::EMPTY, false)
        });
        self.decls_of(found)
    }

    pub fn is_trait(&mut self, ty: Ty) -> bool {
        matches!(ty, Ty::Instance { decl, .. } if matches!(self.decl(decl).kind, DeclKind::Trait | DeclKind::Interface))
    }
}
