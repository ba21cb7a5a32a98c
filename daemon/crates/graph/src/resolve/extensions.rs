//! Members and traits that are added to a type from outside it.

use fgd_facts::{DeclKind, Name};

use super::ancestry::same_type;
use super::generics::Inferred;
use super::members::Wanted;
use super::ty::{DeclRef, Env, Ty};
use super::{Decls, Question, Resolver};
use crate::postings::key;

impl Resolver<'_> {
    /// The extensions whose target is written `name`, not yet checked against any type. Those that add no trait
    /// come first.
    pub(super) fn extensions_named(&mut self, name: Name) -> Decls {
        let found = self.ask(Question::Extensions(name), |this| {
            let mut extensions = Decls::new();
            for file in this.files_under(key::extensions(this.rules.realm, name)) {
                // A realm has a prelude for each of its languages, loaded only once the language is in use.
                if !this.graph.is_prelude(file) || file == this.prelude(this.home.id) {
                    extensions.extend(this.unit(file).extensions_of(name).map(|id| DeclRef { file, id }));
                }
            }
            extensions.sort_by_key(|&extension| this.adds_traits(extension));
            this.found(&extensions, Env::EMPTY, false)
        });
        self.decls_of(found)
    }

    fn adds_traits(&mut self, extension: DeclRef) -> bool {
        let bases = self.decl(extension).bases;
        !self.exprs(extension.file, bases).is_empty()
    }

    fn extensions_for(&mut self, ty: Ty) -> Decls {
        let name = match ty {
            Ty::Instance { decl, .. } => self.name_of(decl),
            Ty::External(name) => name,
            _ => Name::EMPTY,
        };
        if name == Name::EMPTY { Decls::new() } else { self.extensions_named(name) }
    }

    /// If the extension applies to `ty`, what its type parameters and `Self` then stand for.
    fn extension_env(&mut self, extension: DeclRef, ty: Ty, receiver: Ty) -> Option<Env> {
        let target = self.decl_type(extension);
        let applies = match target {
            Ty::Param(param) => self.bases(param).into_iter().all(|bound| self.may_meet(ty, bound)),
            _ => same_type(target, ty),
        };
        applies.then(|| {
            let mut inferred = Inferred::default();
            self.unify(target, ty, Env::EMPTY, &mut inferred);
            inferred.push((extension, receiver));
            self.envs.intern(&inferred)
        })
    }

    /// Only a trait of the project can be known to be missing.
    fn may_meet(&mut self, ty: Ty, bound: Ty) -> bool {
        let is_own = matches!(bound, Ty::Instance { decl, .. } if !self.graph.is_prelude(decl.file));
        !is_own || self.as_ancestor(ty, bound).is_some()
    }

    /// The member as the extensions of `ty` write it.
    pub(super) fn extension_decls(&mut self, ty: Ty, wanted: Wanted) -> (Decls, Env) {
        let extensions = self.extensions_for(ty);
        self.decls_in(&extensions, ty, wanted)
    }

    fn decls_in(&mut self, extensions: &[DeclRef], ty: Ty, wanted: Wanted) -> (Decls, Env) {
        let (mut decls, mut env, mut is_inherent) = (Decls::new(), Env::EMPTY, false);
        for &extension in extensions {
            if is_inherent && self.adds_traits(extension) {
                break;
            }
            let own = self.body_decls(extension, wanted.name, wanted.meaning);
            if !own.is_empty()
                && let Some(own_env) = self.extension_env(extension, ty, wanted.receiver)
            {
                is_inherent = !self.adds_traits(extension);
                decls.extend(own);
                env = self.env_merge(env, own_env);
            }
        }
        (decls, env)
    }

    /// A member that is added to a type outside the project.
    pub(super) fn extension_member(&mut self, ty: Ty, wanted: Wanted) -> Ty {
        let written = self.inherited_member(&[ty], wanted);
        written.known().unwrap_or_else(|| self.trait_member(ty, wanted))
    }

    /// A member that `ty` has from a trait that an extension gives it.
    pub(super) fn trait_member(&mut self, ty: Ty, wanted: Wanted) -> Ty {
        let extensions = self.extensions_for(ty);
        self.member_from_traits(&extensions, ty, wanted)
    }

    fn member_from_traits(&mut self, extensions: &[DeclRef], ty: Ty, wanted: Wanted) -> Ty {
        for &extension in extensions {
            for added in self.bases(extension) {
                if !self.declares(added, wanted) {
                    continue;
                }
                let Some(env) = self.extension_env(extension, ty, wanted.receiver) else { break };
                let added = self.substitute(added, env);
                let ancestors = self.ancestry(added);
                return self.inherited_member(&ancestors, wanted);
            }
        }
        Ty::Unknown
    }

    fn declares(&mut self, ty: Ty, wanted: Wanted) -> bool {
        self.ancestry(ty).into_iter().any(|ancestor| {
            matches!(ancestor, Ty::Instance { decl, .. } if !self.body_decls(decl, wanted.name, wanted.meaning).is_empty())
        })
    }

    /// A member from an extension of every type that meets some bounds.
    pub(super) fn blanket_member(&mut self, ty: Ty, wanted: Wanted) -> Ty {
        let extensions = self.extensions_named(Name::EMPTY);
        let (decls, env) = self.decls_in(&extensions, ty, wanted);
        let written = self.settle(decls, wanted.meaning, env, wanted.through_type);
        written.known().unwrap_or_else(|| self.member_from_traits(&extensions, ty, wanted))
    }

    /// `ty` seen as the trait `wanted`, if an extension gives it that.
    pub(super) fn as_trait(&mut self, ty: Ty, wanted: Ty) -> Option<Ty> {
        if let Ty::Instance { decl, .. } = wanted
            && !matches!(self.decl(decl).kind, DeclKind::Trait | DeclKind::Interface)
        {
            return None;
        }
        self.extensions_for(ty).into_iter().find_map(|extension| {
            let all: Vec<Ty> = self.bases(extension).into_iter().flat_map(|added| self.ancestry(added)).collect();
            let added = all.into_iter().find(|&added| same_type(added, wanted))?;
            let env = self.extension_env(extension, ty, ty)?;
            Some(self.substitute(added, env))
        })
    }
}
