//! How well a value suits a parameter.

use fgd_facts::{DeclKind, Expr, Flags, Generics, Name, NamedTypes, Overloads};

use crate::resolve::Resolver;
use crate::resolve::calls::Callee;
use crate::resolve::calls::conversions::Conversions;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::types::unify::Inferred;

/// The cost of passing a value as the root type.
const ROOT_COST: u32 = 300;
/// A conversion that costs this much is tried only when no overload does without one.
pub const LOOSE_COST: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The lower the cost, the better.
    Yes(u32),
    /// One of the types is not known well enough.
    Maybe,
    No,
}

impl Fit {
    /// The very type.
    pub const EXACT: Fit = Fit::Yes(0);
    const CLOSE: Fit = Fit::Yes(1);

    pub fn is_direct(self) -> bool {
        self < Fit::Yes(LOOSE_COST)
    }

    pub fn is_loose(self) -> bool {
        matches!(self, Fit::Yes(LOOSE_COST..))
    }

    pub fn plus(self, cost: u32) -> Fit {
        match self {
            Fit::Yes(own) => Fit::Yes(own + cost),
            _ => self,
        }
    }
}

impl Resolver<'_> {
    pub fn fit(&mut self, actual: Ty, expected: Ty) -> Fit {
        self.fit_with(actual, expected, Conversions::All)
    }

    pub fn fit_with(&mut self, actual: Ty, expected: Ty, allowed: Conversions) -> Fit {
        self.deeper(|this| this.compare(actual, expected, allowed))
            .unwrap_or(Fit::Maybe)
    }

    fn compare(&mut self, actual: Ty, expected: Ty, allowed: Conversions) -> Fit {
        let has_overloads = self.rules.overloads == Overloads::Distinct;
        match (actual, expected) {
            _ if !expected.is_known() => Fit::Maybe,
            _ if actual == expected => Fit::EXACT,
            (_, Ty::Union(_)) => {
                let cases = self.cases(expected).into_iter();
                let fits = cases.map(|case| self.fit_with(actual, case, allowed));
                fits.min().unwrap_or(Fit::No)
            }
            (Ty::Union(_), _) if has_overloads => {
                let cases = self.cases(actual).into_iter();
                let fits = cases.map(|case| self.fit_with(case, expected, allowed));
                fits.max().unwrap_or(Fit::Maybe)
            }
            (_, Ty::Param(param)) if self.decl(param).kind == DeclKind::TypeParameter => {
                self.type_parameter_fit(actual, param, allowed)
            }
            _ if self.is_root(expected) => self.root_fit(actual, ROOT_COST),
            _ if !actual.is_known() || self.is_uninferred(actual) => Fit::Maybe,
            (Ty::Nothing, _) => self.null_fit(expected),
            (Ty::Decls { .. }, _) => self.function_fit(actual, expected),
            (Ty::Type(actual), Ty::Type(expected)) if has_overloads => {
                self.fit_with(self.only(actual), self.only(expected), Conversions::None)
            }
            // `Cart::new` is passed for a `Supplier<Cart>`.
            (Ty::Type(_), Ty::Instance { .. })
                if has_overloads && self.signature(expected).is_some() =>
            {
                Fit::CLOSE
            }
            (_, Ty::Instance { .. } | Ty::External(..)) => {
                self.nominal_fit(actual, expected, allowed)
            }
            (Ty::Instance { .. }, Ty::Decls { .. })
                if !self.is_function_pointer(actual) && self.signature(actual).is_none() =>
            {
                Fit::No
            }
            _ => Fit::Maybe,
        }
    }

    fn type_parameter_fit(&mut self, actual: Ty, param: DeclRef, allowed: Conversions) -> Fit {
        let fits = self.bases(param).into_iter().map(|bound| {
            let bound = self.left_open(bound, param);
            self.fit_with(actual, bound, allowed)
        });
        match fits.max() {
            Some(worst) => worst.plus(1),
            // `add(T item)` is a shade narrower than `add(Object item)`.
            None if self.rules.generics == Generics::Bounded => {
                self.root_fit(actual, ROOT_COST - 1)
            }
            None => Fit::CLOSE,
        }
    }

    /// A bound of `param`, with the type parameters in its arguments made unknown. They can lead
    /// back to the bound: `T extends Comparable<T>`.
    fn left_open(&mut self, bound: Ty, param: DeclRef) -> Ty {
        if !matches!(bound, Ty::Instance { env, .. } if env != Env::EMPTY) {
            return bound;
        }
        let owner = self.owner(param);
        let params = self.generics(owner).into_iter().chain([param]);
        let unknown: Inferred = params.map(|param| (param, Ty::Unknown)).collect();
        let unknown = self.envs.intern(&unknown);
        self.substitute(bound, unknown)
    }

    fn null_fit(&mut self, expected: Ty) -> Fit {
        if self.type_has_flag(expected, Flags::PRIMITIVE) {
            return Fit::No;
        }
        let may_refuse_null = self.rules.overloads == Overloads::Distinct
            && self.rules.named_types == NamedTypes::Values
            && self.is_project_type(expected);
        if may_refuse_null {
            Fit::Maybe
        } else {
            Fit::CLOSE
        }
    }

    /// Whether a value is the address of a function, where that is a type of its own.
    fn is_function_pointer(&mut self, pointer: Ty) -> bool {
        let Ty::Instance { env, .. } = pointer else {
            return false;
        };
        let is_function = |(_, pointee): &(DeclRef, Ty)| matches!(pointee, Ty::Decls { .. });
        self.rules.generics == Generics::Templates
            && self.envs.get(env).iter().all(is_function)
            && !self.type_has_flag(pointer, Flags::PRIMITIVE)
    }

    fn root_fit(&mut self, actual: Ty, cost: u32) -> Fit {
        match actual {
            // A lambda needs a function type, which `Object` is not.
            Ty::Decls { .. } if self.rules.overloads == Overloads::Distinct => Fit::No,
            _ if self.type_has_flag(actual, Flags::PRIMITIVE) => Fit::Yes(LOOSE_COST + cost),
            _ => Fit::Yes(cost),
        }
    }

    /// Whether a value has the type parameter of a function that it came out of, which inference
    /// did not settle.
    fn is_uninferred(&mut self, ty: Ty) -> bool {
        let Ty::Param(param) = ty else { return false };
        if self.decl(param).kind != DeclKind::TypeParameter {
            return false;
        }
        let owner = self.owner(param);
        let has_leaked = param.file != self.home.id && self.decl(owner).kind.is_function();
        (has_leaked || self.rules.generics != Generics::Bounded) && self.bases(param).is_empty()
    }

    fn function_fit(&mut self, functions: Ty, expected: Ty) -> Fit {
        let Some(signature) = self.signature(expected) else {
            return match expected {
                Ty::Instance { .. } => Fit::No,
                _ => Fit::Maybe,
            };
        };
        if self.rules.overloads == Overloads::Signatures {
            return Fit::CLOSE;
        }
        let count = self.params(signature.decl).len();
        let through_type = self
            .first_callee(functions)
            .is_some_and(|callee| callee.through_type);
        let function = self.decls_of(functions).into_iter().find(|&function| {
            // `Cart::total` takes its receiver as a first argument.
            let is_unbound = through_type && !self.has_flag(function, Flags::STATIC);
            let own_count = count.checked_sub(usize::from(is_unbound));
            !self.origin(function.file).is_complete()
                || own_count.is_some_and(|count| self.takes(function, count))
        });
        match function {
            None => Fit::No,
            Some(function) if self.name_of(function) != Name::EMPTY => Fit::CLOSE,
            Some(lambda) => self.lambda_result_fit(lambda, signature),
        }
    }

    /// How what a lambda yields suits the result of `signature`.
    ///
    /// ```java
    /// void submit(Runnable task)
    /// void submit(Callable<T> task)
    /// ```
    fn lambda_result_fit(&mut self, lambda: DeclRef, signature: Callee) -> Fit {
        let wanted = self.decl_type_in(signature.decl, signature.env);
        let wants_nothing = wanted == Ty::Nothing;
        let decl = self.decl(lambda);
        if self.expr(lambda.file, decl.ty) == Expr::Nothing {
            let suits = wants_nothing || !wanted.is_known();
            return if suits { Fit::CLOSE } else { Fit::No };
        }
        // Where the parameters wait for the choice of overload, so does the body.
        let params = self.params(lambda);
        let is_typed = params.iter().all(|&param| self.decl(param).ty.is_known());
        let result = if is_typed {
            self.decl_type(lambda)
        } else {
            Ty::Unknown
        };
        let is_call = matches!(self.expr(lambda.file, decl.value), Expr::Call { .. });
        match result {
            Ty::Nothing if is_call && wants_nothing => Fit::CLOSE,
            Ty::Nothing if is_call => Fit::No,
            _ if is_call && is_typed && !result.is_known() => Fit::Maybe,
            _ if wants_nothing => Fit::Yes(ROOT_COST),
            _ => match self.fit(result, wanted) {
                Fit::No => Fit::No,
                fit => Fit::CLOSE.plus(u32::from(result.is_known() && fit.is_loose())),
            },
        }
    }

    fn nominal_fit(&mut self, actual: Ty, expected: Ty, allowed: Conversions) -> Fit {
        if let Some((seen, steps)) = self.as_ancestor(actual, expected) {
            return match self.type_arguments_fit(seen, expected) {
                Fit::No => self.converted_fit(actual, expected, allowed),
                fit => fit.plus(steps as u32),
            };
        }
        if let Some(fit) = self.fit_across_preludes(actual, expected) {
            return fit;
        }
        match self.converted_fit(actual, expected, allowed) {
            Fit::No if self.may_be_unseen_subtype(actual, expected) => Fit::Maybe,
            fit => fit,
        }
    }

    fn may_be_unseen_subtype(&mut self, actual: Ty, expected: Ty) -> bool {
        let is_structural = self.rules.overloads == Overloads::Signatures
            && self
                .type_kind(expected)
                .is_some_and(|kind| kind != DeclKind::Class);
        if is_structural {
            return true;
        }
        let is_final = self.type_has_flag(expected, Flags::FINAL);
        if self.is_project_type(expected) || (is_final && !actual.is_nameless()) {
            return false;
        }
        // An `int` is passed for an `off_t`.
        if self.rules.named_types == NamedTypes::Values
            && expected.is_external()
            && self.builtin_name(actual).is_some()
        {
            return true;
        }
        match self.bound(actual) {
            Ty::Unknown => self.rules.generics != Generics::Bounded,
            Ty::Intersection(parts) => {
                let mut parts = self.ty_lists.copied(parts).into_iter();
                parts.any(|part| self.has_unread_ancestor(part))
            }
            bound => self.has_unread_ancestor(bound),
        }
    }

    fn has_unread_ancestor(&mut self, ty: Ty) -> bool {
        let ancestors = self.ancestry(ty);
        ancestors
            .iter()
            .any(|ancestor| ancestor.instance_decl().is_none())
    }

    fn type_arguments_fit(&mut self, actual: Ty, expected: Ty) -> Fit {
        let (Ty::Instance { env: given, .. }, Ty::Instance { env: wanted, .. }) =
            (actual, expected)
        else {
            return Fit::EXACT;
        };
        if given == Env::EMPTY {
            return Fit::EXACT;
        }
        // Variance is not recorded, so a wider argument is let through wherever the language could
        // allow one: `Comparator<? super Cart>`.
        let may_vary = self.rules.generics == Generics::Bounded;
        let may_be_wider = may_vary && !self.type_has_flag(expected, Flags::FINAL);
        let allowed = if may_vary {
            Conversions::BuiltIn
        } else {
            Conversions::None
        };
        let mut overall = Fit::EXACT;
        for (param, expected) in self.envs.copied(wanted) {
            let actual = self.env_get(given, param).unwrap_or(Ty::Unknown);
            match self.fit_with(actual, expected, allowed) {
                Fit::EXACT => {}
                Fit::No if !may_be_wider => return Fit::No,
                Fit::No if self.fit_with(expected, actual, allowed) == Fit::No => return Fit::No,
                Fit::Maybe if self.type_has_flag(expected, Flags::PRIMITIVE) => return Fit::Maybe,
                _ => overall = Fit::CLOSE,
            }
        }
        overall
    }

    /// Whether two parameter types are the same but for the names of type parameters.
    pub fn is_same_parameter(&mut self, first: Ty, second: Ty) -> bool {
        let same = |this: &mut Self, first, second| {
            this.deeper(|this| this.is_same_parameter(first, second))
                .unwrap_or(false)
        };
        match (first, second) {
            _ if first == second => true,
            (Ty::External(..), Ty::External(..)) => first.is_like(second),
            // A function type with a receiver, `Cart.() -> Unit`, is lowered to a nameless object.
            (Ty::Instance { decl, .. }, Ty::Instance { decl: other, .. })
                if self.rules.overloads == Overloads::Distinct
                    && self.name_of(decl) == Name::EMPTY
                    && self.name_of(other) == Name::EMPTY =>
            {
                true
            }
            (Ty::Instance { env, .. }, Ty::Instance { env: other, .. }) => {
                first.is_like(second)
                    && self.envs.copied(env).into_iter().all(|(param, argument)| {
                        let theirs = self.env_get(other, param);
                        theirs.is_none_or(|theirs| same(self, argument, theirs))
                    })
            }
            (Ty::Param(_), Ty::Param(_)) => match [first, second].map(|ty| self.bound(ty)) {
                [first @ Ty::Instance { .. }, second @ Ty::Instance { .. }] => {
                    first.is_like(second)
                }
                [first, second] => self.admits_anything(first) == self.admits_anything(second),
            },
            (Ty::Type(first), Ty::Type(second)) => same(self, self.only(first), self.only(second)),
            (Ty::Decls { .. }, Ty::Decls { .. }) => {
                let [first, second] = [first, second].map(|function| self.decls_of(function)[0]);
                self.params(first).len() == self.params(second).len()
            }
            _ => false,
        }
    }

    fn admits_anything(&mut self, bound: Ty) -> bool {
        !bound.is_known() || self.is_root(bound)
    }

    fn is_root(&mut self, ty: Ty) -> bool {
        let root = self.rules.root_type;
        root.is_some_and(|root| self.builtin_name(ty) == Some(root))
    }
}
