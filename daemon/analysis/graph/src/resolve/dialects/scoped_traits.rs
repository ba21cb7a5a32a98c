//! [`Extensions::TraitScoped`]: the methods of `impl Trait for Type` belong to the trait, which a
//! caller must have in scope.

use fgd_facts::{DeclKind, Expr, Extensions, Flags, Name, Namespace, ScopeId};

use crate::extension_index;
use crate::resolve::calls::Call;
use crate::resolve::names::extensions::{Applies, Offer, Offers};
use crate::resolve::names::members::MemberQuery;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Question, Resolver};
use crate::unit::Origin;

impl<'g> Resolver<'g> {
    fn is_trait_impl(&mut self, extension: DeclRef) -> bool {
        self.rules.extensions == Extensions::TraitScoped && self.adds_traits(extension)
    }

    /// A method in `impl Cart` hides one of the same name in `impl Priced for Cart`.
    pub fn inherent_member_wins(&mut self, offers: &[Offer], next: DeclRef) -> bool {
        let Some(first) = offers.first() else {
            return false;
        };
        self.is_trait_impl(next) && !self.adds_traits(first.extension)
    }

    /// Whether a type argument is known to lack a trait that `impl<T: Priced> Sum for Vec<T>` asks
    /// of it.
    pub fn breaks_bounds_of_impl(&mut self, extension: DeclRef, args: &[(DeclRef, Ty)]) -> bool {
        self.is_trait_impl(extension)
            && args.iter().any(|&(param, actual)| {
                matches!(actual, Ty::Instance { .. })
                    && self.meets_bounds(actual, param) == Applies::No
            })
    }

    /// Keeps those of an extension's `decls` that the file being resolved can use on `ty`.
    pub fn keep_callable_in_impl(
        &mut self,
        decls: &mut Decls,
        extension: DeclRef,
        ty: Ty,
        wanted: MemberQuery,
    ) {
        if !self.is_project_type(ty) {
            if self.adds_traits(extension) && !self.may_use_traits_of(extension, wanted) {
                decls.clear();
            }
        } else if !wanted.through_type {
            // `value.name()` passes over a function that takes no `self`.
            decls.retain(|decl| {
                self.decl(*decl).kind != DeclKind::Method || self.has_flag(*decl, Flags::RECEIVER)
            });
        }
    }

    /// Leaves offers that are cfg variants or that the arguments can tell apart, or else none.
    pub fn narrow_trait_offers(&mut self, offers: &mut Offers, ty: Ty, wanted: MemberQuery) {
        if offers.len() > 1 {
            let best = offers.iter().map(|offer| offer.applies).max();
            offers.retain(|offer| Some(offer.applies) == best);
            let mut is_usable = |offer: &Offer| self.may_use_traits_of(offer.extension, wanted);
            if offers.iter().any(&mut is_usable) {
                offers.retain(|offer| is_usable(offer));
            }
            if self.has_rivals(offers) {
                return offers.clear();
            }
        }
        // Beside the project's `From<Cart> for String` stand the library's own, for which the
        // prelude has one blanket extension.
        if let Some(first) = offers.first()
            && !self.is_project_type(ty)
            && self.is_one_of_many(first.extension)
        {
            let mut blankets = self.blankets_offering(wanted);
            blankets.retain(|blanket| self.origin(blanket.file) == Origin::Prelude);
            let members = self.decls_in(&blankets, ty, wanted, Applies::Yes);
            if members.decls.is_empty() {
                return offers.clear();
            }
            offers.push(Offer {
                extension: blankets[0],
                members,
                applies: Applies::Yes,
            });
        }
    }

    fn has_rivals(&mut self, offers: &[Offer]) -> bool {
        let mut active: Vec<&Offer> = offers.iter().collect();
        active.retain(|offer| {
            let first = offer.members.decls[0];
            self.decl(first);
            !self.unit(first.file).is_inactive(first.id)
        });
        active
            .windows(2)
            .any(|pair| self.are_rivals(pair[0], pair[1]))
    }

    /// Whether no argument can decide between two offers.
    fn are_rivals(&mut self, first: &Offer, second: &Offer) -> bool {
        let traits = [first, second].map(|offer| self.bases(offer.extension).first().copied());
        let [Some(first_trait), Some(second_trait)] = traits else {
            return first.applies == Applies::Maybe
                && self.origin(first.extension.file).is_complete();
        };
        // Two that add one trait are for types that fgd takes for one, as `Cart` and `&Cart` or two
        // unread types called `Error`, or whose arguments it does not know.
        if first_trait == second_trait {
            return self.origin(first.extension.file).is_complete();
        }
        // `Into<Cents>` and `Into<Euros>` differ only in what is expected of the result.
        let differ_in_result = self.params(first.members.decls[0]).is_empty();
        !first_trait.is_like(second_trait) || differ_in_result
    }

    /// Whether the project implements here a generic trait from outside, for one choice of its
    /// arguments.
    fn is_one_of_many(&mut self, extension: DeclRef) -> bool {
        let written = self.decl(extension).bases;
        let is_generic = |&base| matches!(self.expr(extension.file, base), Expr::Apply { .. });
        if self.origin(extension.file) != Origin::Project
            || !self.exprs(extension.file, written).iter().any(is_generic)
        {
            return false;
        }
        let traits = self.bases(extension);
        !traits.iter().any(|&added| self.is_project_type(added))
    }

    /// Whether a method belongs to a trait that the project gives to a type from outside. Where
    /// such a method seems to call itself, it passes the call on to the type's own method.
    ///
    /// ```text
    /// impl Len for Bytes { fn len(&self) -> usize { self.len() } }
    /// ```
    pub fn is_adapter(&mut self, method: DeclRef) -> bool {
        let extension = self.owner(method);
        if self.rules.extensions != Extensions::TraitScoped
            || self.decl(extension).kind != DeclKind::Extension
        {
            return false;
        }
        let target = self.decl_type(extension);
        !self.is_project_type(target) && !self.bases(extension).is_empty()
    }

    /// Whether the file being resolved can call what an extension adds.
    pub fn may_use_traits_of(&mut self, extension: DeclRef, wanted: MemberQuery) -> bool {
        if self.rules.extensions != Extensions::TraitScoped
            || wanted.namespace.contains(Namespace::TYPE)
            || self.origin(extension.file) == Origin::Prelude
        {
            return true;
        }
        self.bases(extension).into_iter().all(|added| {
            let name = match added {
                Ty::Instance { decl, .. } => self.name_of(decl),
                Ty::External(name, _) => name,
                _ => return false,
            };
            self.is_trait_in_scope(name)
        })
    }

    /// The impls in libraries that give `target` the member, through a trait that is in scope.
    pub fn library_impls_offering(&mut self, target: Name, wanted: MemberQuery) -> Decls {
        let mut impls = Decls::new();
        if self.rules.extensions != Extensions::TraitScoped {
            return impls;
        }
        for declaring in self.extensions_named(extension_index::traits_with(wanted.name)) {
            let name = self.name_of(declaring);
            if wanted.namespace == Namespace::TYPE || self.is_trait_in_scope(name) {
                let giving = self.extensions_named(extension_index::giving_trait(target, name));
                // Traits of several libraries may share a name.
                if giving.first().is_some_and(|first| !impls.contains(first)) {
                    impls.extend(giving);
                }
            }
        }
        impls
    }

    /// The impls by which libraries give the trait `added` to the standard type `ty`.
    pub fn library_impls_of(&mut self, ty: Ty, added: Ty) -> Decls {
        if self.rules.extensions == Extensions::TraitScoped
            && self.type_origin(ty) == Some(Origin::Prelude)
            && self.type_origin(added) == Some(Origin::Library)
            && let Some(target) = self.name_as_target(ty)
            && let Some(added) = self.name_as_target(added)
        {
            return self.extensions_named(extension_index::giving_trait(target, added));
        }
        Decls::new()
    }

    /// Whether a trait of this name is in scope anywhere in the file being resolved.
    fn is_trait_in_scope(&mut self, name: Name) -> bool {
        // The memo holds types, so "yes" is any known one.
        let answer = self.ask(Question::TraitInScope(name), |this| {
            if this.finds_trait(name) {
                Ty::Nothing
            } else {
                Ty::Unknown
            }
        });
        answer.is_known()
    }

    fn finds_trait(&mut self, name: Name) -> bool {
        let facts = self.home.facts();
        let is_named = |expr| Name::of(facts.last_name(expr)) == name;
        let is_named_in_file = facts.decls.iter().any(|decl| match decl.kind {
            DeclKind::Trait => facts.name(decl.name) == name,
            DeclKind::Alias => is_named(decl.value),
            DeclKind::Extension => facts.list(decl.bases).iter().any(|&base| is_named(base)),
            _ => false,
        });
        if is_named_in_file {
            return true;
        }
        (0..facts.scopes.len() as u32)
            .map(ScopeId)
            .filter(|&scope| scope == ScopeId::FILE || !facts.bound(scope, Name::GLOB).is_empty())
            .any(|scope| {
                let found = self.lookup(self.home.id, scope, name, Namespace::all());
                found.is_known()
            })
    }

    /// `Trait::method(value)` runs the method that the type of `value` has for that trait.
    pub fn through_first_argument(&mut self, functions: Ty, call: Call<'g>) -> Option<Ty> {
        let callee = self.only_callee(functions)?;
        let owner = self.owner(callee.decl);
        if !callee.through_type
            || self.decl(owner).kind != DeclKind::Trait
            || !self.has_flag(callee.decl, Flags::RECEIVER)
        {
            return None;
        }
        let receiver = self.value(call.file, *call.args.first()?);
        let ty = self.bound(receiver);
        let mut impls = self.extensions_for(ty);
        impls.retain(|extension| {
            let traits = self.bases(*extension);
            traits.iter().any(|added| added.is_like(Ty::plain(owner)))
                && self.extension_env(*extension, ty, receiver).0 != Applies::No
        });
        let [extension] = impls[..] else {
            return None;
        };
        let name = self.name_of(callee.decl);
        let written = self.body_decls(extension, name, Namespace::CALL);
        let (_, env) = self.extension_env(extension, ty, receiver);
        self.found(&written, env, true).known()
    }
}
