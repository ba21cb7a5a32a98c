//! Traits that extensions give to types, and whether the file being resolved may use them.

use fgd_facts::{DeclKind, Extensions, Name, Namespace, ScopeId};

use crate::resolve::names::extensions::Applies;
use crate::resolve::names::members::Wanted;
use crate::resolve::types::ancestry::same_type;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Question, Resolver};

impl Resolver<'_> {
    /// A member that `ty` has from a trait that an extension gives it.
    pub fn trait_member(&mut self, ty: Ty, wanted: Wanted) -> Ty {
        let mut extensions = self.trait_extensions_for(ty);
        extensions.retain(|extension| {
            self.bases(*extension)
                .into_iter()
                .any(|added| self.declares(added, wanted))
        });
        let mut usable: Decls = extensions.clone();
        usable.retain(|extension| self.may_use_traits_of(*extension, wanted));
        // For the project's own types every trait is known, so one that seems out of scope is still
        // the only choice.
        let extensions = if usable.is_empty() && self.is_project_type(ty) {
            extensions
        } else {
            usable
        };
        self.member_from_traits(&extensions, ty, wanted, Applies::Maybe)
    }

    pub fn member_from_traits(
        &mut self,
        extensions: &[DeclRef],
        ty: Ty,
        wanted: Wanted,
        least: Applies,
    ) -> Ty {
        for &extension in extensions {
            let Some(added) = self
                .bases(extension)
                .into_iter()
                .find(|&added| self.declares(added, wanted))
            else {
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

    /// Whether a trait has the member. Where traits are scoped, a supertrait has extensions of its
    /// own.
    pub fn declares(&mut self, added: Ty, wanted: Wanted) -> bool {
        let is_scoped = self.rules.extensions == Extensions::TraitScoped;
        let reach = if is_scoped && self.is_project_type(added) {
            1
        } else {
            usize::MAX
        };
        self.ancestry(added)
            .into_iter()
            .take(reach)
            .any(|ancestor| match ancestor {
                Ty::Instance { decl, .. }
                    if !self
                        .body_decls(decl, wanted.name, wanted.namespace)
                        .is_empty() =>
                {
                    true
                }
                _ => !is_scoped && !self.extension_decls(ancestor, wanted).0.is_empty(),
            })
    }

    /// `ty` seen as the trait `wanted`, if an extension gives it that.
    pub fn as_trait(&mut self, ty: Ty, wanted: Ty) -> Option<Ty> {
        if matches!(wanted, Ty::Instance { .. }) && !self.is_trait(wanted) {
            return None;
        }
        let mut extensions = self.trait_extensions_for(ty);
        let named = extensions.len();
        if self.is_project_type(wanted) {
            extensions.extend(self.extensions_named(Name::EMPTY));
        }
        if extensions.is_empty() {
            return None;
        }
        let seen = self.ask_guarded(Question::AsTrait(ty, wanted), |this| {
            let seen = extensions
                .into_iter()
                .enumerate()
                .find_map(|(index, extension)| {
                    let all: Vec<Ty> = this
                        .bases(extension)
                        .into_iter()
                        .flat_map(|added| this.ancestry(added))
                        .collect();
                    // A blanket extension needs the supertraits of what it adds; it does not give
                    // them.
                    let (reach, least) = if index < named {
                        (all.len(), Applies::Maybe)
                    } else {
                        (1, Applies::Yes)
                    };
                    let added = all
                        .into_iter()
                        .take(reach)
                        .find(|&added| same_type(added, wanted))?;
                    let (applies, env) = this.extension_env(extension, ty, ty);
                    (applies >= least).then(|| this.substitute(added, env))
                });
            seen.unwrap_or(Ty::Unknown)
        });
        seen.known()
    }

    /// Whether `ty` meets the bounds of a type parameter. Only a trait of the project can be known
    /// to be missing.
    pub fn meets_bounds(&mut self, ty: Ty, param: DeclRef) -> Applies {
        let verdicts = self.bases(param).into_iter().map(|bound| match bound {
            Ty::Decls { .. } => self.signature(ty).map_or(Applies::No, |_| Applies::Yes),
            _ if self.as_ancestor(ty, bound).is_some() => Applies::Yes,
            _ if self.is_project_type(bound) => Applies::No,
            _ => Applies::Maybe,
        });
        verdicts.min().unwrap_or(Applies::Yes)
    }

    /// Whether a method belongs to a trait that the project gives to a type from outside. Where
    /// such a method seems to call itself, it passes the call on to the type's own method of that
    /// name.
    pub fn is_adapter(&mut self, method: DeclRef) -> bool {
        let extension = self.owner(method);
        self.rules.extensions == Extensions::TraitScoped
            && self.decl(extension).kind == DeclKind::Extension
            && {
                let target = self.decl_type(extension);
                !self.is_project_type(target) && !self.bases(extension).is_empty()
            }
    }

    /// Whether the file being resolved can call what an extension adds.
    pub fn may_use_traits_of(&mut self, extension: DeclRef, wanted: Wanted) -> bool {
        if self.rules.extensions != Extensions::TraitScoped
            || wanted.namespace.contains(Namespace::TYPE)
            || self.graph.is_prelude(extension.file)
        {
            return true;
        }
        self.bases(extension).into_iter().all(|added| match added {
            Ty::Instance { decl, .. } => {
                let name = self.name_of(decl);
                self.is_in_scope(name)
            }
            Ty::External(name) => self.is_in_scope(name),
            _ => false,
        })
    }

    /// Whether a trait of this name is in scope anywhere in the file being resolved.
    fn is_in_scope(&mut self, name: Name) -> bool {
        let found = self.ask(Question::TraitInScope(name), |this| {
            let facts = this.home.facts();
            let is_named = |expr| Name::of(facts.last_name(expr)) == name;
            let is_at_hand = facts.decls.iter().any(|decl| match decl.kind {
                DeclKind::Trait => facts.name(decl.name) == name,
                DeclKind::Alias => is_named(decl.value),
                DeclKind::Extension => facts.list(decl.bases).iter().any(|&base| is_named(base)),
                _ => false,
            });
            let scopes = (0..facts.scopes.len() as u32).map(ScopeId);
            let mut with_globs = scopes.filter(|&scope| {
                scope == ScopeId::FILE || !facts.bound(scope, Name::GLOB).is_empty()
            });
            let is_found = is_at_hand
                || with_globs.any(|scope| {
                    this.lookup(this.home.id, scope, name, Namespace::all())
                        .is_known()
                });
            if is_found { Ty::Nothing } else { Ty::Unknown }
        });
        found.is_known()
    }
}
