//! Infers type parameters by laying a written type over the type of a value.

use fgd_facts::{DeclKind, Flags, Namespace};
use smallvec::SmallVec;

use crate::postings::key;
use crate::resolve::names::members::TUPLE;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Resolver, Tys};

/// An object literal teaches through this many of its members.
const MAX_UNIFIED_MEMBERS: usize = 24;

/// Type parameters, each with what it was found to stand for.
pub type Inferred = SmallVec<[(DeclRef, Ty); 4]>;

impl Resolver<'_> {
    /// Whether `ty` may mention a type parameter that `env` leaves open.
    pub fn is_open(&mut self, ty: Ty, env: Env) -> bool {
        let parts: Tys = match ty {
            Ty::Param(param) => {
                return self.env_get(env, param).is_none()
                    && self.decl(param).kind == DeclKind::TypeParameter;
            }
            Ty::Decls { .. } => return true,
            Ty::Instance { decl, .. } if self.decl(decl).kind == DeclKind::Object => return true,
            Ty::Instance { env: own, .. } => {
                let entries = self.envs.get(own).iter();
                entries.map(|&(_, argument)| argument).collect()
            }
            Ty::Type(parts)
            | Ty::Projection { base: parts, .. }
            | Ty::Tuple(parts)
            | Ty::Union(parts)
            | Ty::Intersection(parts) => self.ty_lists.copied(parts),
            _ => return false,
        };
        self.deeper(|this| parts.iter().any(|&part| this.is_open(part, env)))
            .unwrap_or(false)
    }

    /// Learns what the open type parameters in `written` stand for, given that `actual` is such a
    /// value.
    pub fn unify(&mut self, written: Ty, actual: Ty, env: Env, inferred: &mut Inferred) {
        if actual.is_known() && actual != Ty::Nothing && self.is_open(written, env) {
            self.deeper(|this| this.unify_open(written, actual, env, inferred));
        }
    }

    fn unify_open(&mut self, written: Ty, actual: Ty, env: Env, inferred: &mut Inferred) {
        match (written, actual) {
            (Ty::Param(param), _) if inferred.iter().any(|&(known, _)| known == param) => {}
            (Ty::Param(param), _) => {
                inferred.push((param, actual));
                for bound in self.bases(param) {
                    self.unify(bound, actual, env, inferred);
                }
            }
            (Ty::Type(written), Ty::Type(actual)) | (Ty::Tuple(written), Ty::Tuple(actual)) => {
                let written = self.ty_lists.copied(written);
                for (written, actual) in written.into_iter().zip(self.ty_lists.copied(actual)) {
                    self.unify(written, actual, env, inferred);
                }
            }
            (Ty::Union(parts) | Ty::Intersection(parts), _) => {
                // In `T | Promise<T>` the case with more structure is tried first.
                let mut parts = self.ty_lists.copied(parts);
                parts.sort_by_key(|part| matches!(part, Ty::Param(_)));
                for part in parts {
                    self.unify(part, actual, env, inferred);
                }
            }
            (Ty::Decls { .. }, _) | (Ty::Instance { .. }, Ty::Decls { .. }) => {
                self.unify_functions(written, actual, env, inferred);
            }
            // `(cart, other)` is passed for an `Iterable[T]`.
            (Ty::Instance { .. }, Ty::Tuple(items)) => {
                let element = self.union(&self.ty_lists.copied(items));
                let sequence = self.builtin_instance(TUPLE, &[element]);
                self.unify(written, sequence, env, inferred);
            }
            (Ty::Instance { .. }, Ty::Instance { decl, .. })
                if self.decl(decl).kind == DeclKind::Object
                    && self.as_ancestor(actual, written).is_none() =>
            {
                self.unify_members(written, actual, decl, env, inferred);
            }
            (Ty::Instance { env: args, .. }, _) => {
                self.unify_arguments(written, args, actual, env, inferred);
            }
            _ => {}
        }
    }

    /// Unifies `args`, the type arguments of `written`, with those that `actual` has for that type.
    fn unify_arguments(
        &mut self,
        written: Ty,
        args: Env,
        actual: Ty,
        env: Env,
        inferred: &mut Inferred,
    ) {
        let seen = self.as_ancestor(actual, written);
        // What a result is expected to be may be a supertype of what it is:
        //     List<Cart> carts = newArrayList();
        if seen.is_none()
            && matches!(actual, Ty::Instance { .. })
            && let Some((wider, _)) = self.as_ancestor(written, actual)
        {
            return self.unify(wider, actual, env, inferred);
        }
        for (param, argument) in self.envs.copied(args) {
            let given = match seen {
                _ if self.decl(param).kind == DeclKind::TypeAlias => self.project(actual, param),
                Some((Ty::Instance { env, .. }, _)) => {
                    self.env_get(env, param).unwrap_or(Ty::Unknown)
                }
                _ => Ty::Unknown,
            };
            self.unify(argument, given, env, inferred);
        }
    }

    /// Unifies the members of the literal `actual`, which `literal` declares, with those that
    /// `written` asks for.
    fn unify_members(
        &mut self,
        written: Ty,
        actual: Ty,
        literal: DeclRef,
        env: Env,
        inferred: &mut Inferred,
    ) {
        let unit = self.unit(literal.file);
        let body = self.decl(literal).body;
        self.depend(key::every_member(unit.identity(body)));
        let (names, _) = unit.facts().bindings(body);
        for &name in names.iter().take(MAX_UNIFIED_MEMBERS) {
            let wanted = self.read_member(written, name, Namespace::TERM);
            if self.is_open(wanted, env) {
                let given = self.read_member(actual, name, Namespace::TERM);
                self.unify(wanted, given, env, inferred);
            }
        }
    }

    fn unify_functions(&mut self, written: Ty, actual: Ty, env: Env, inferred: &mut Inferred) {
        let Some(expected) = self.signature(written) else {
            return;
        };
        let returned = self.decl_type_in(expected.decl, expected.env);
        // A class that is passed for a function constructs: `map(Cart, ids)`.
        if let Ty::Type(constructed) = actual {
            return self.unify(returned, self.only(constructed), env, inferred);
        }
        let Some(given) = self.signature(actual) else {
            return;
        };
        let expected_params = self.params(expected.decl);
        for (expected_param, param) in expected_params.into_iter().zip(self.params(given.decl)) {
            if self.decl(param).ty.is_known() {
                let written = self.decl_type_in(expected_param, expected.env);
                let actual = self.decl_type_in(param, given.env);
                self.unify(written, actual, env, inferred);
            }
        }
        // The `ty` of a guard is what it proves, not what it returns.
        let wants_guard = self.has_flag(expected.decl, Flags::GUARD);
        if wants_guard == self.has_flag(given.decl, Flags::GUARD) && self.is_open(returned, env) {
            let result = self.decl_type_in(given.decl, given.env);
            self.unify(returned, result, env, inferred);
        }
    }
}
