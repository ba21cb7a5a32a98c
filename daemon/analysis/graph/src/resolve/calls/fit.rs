//! How well a value suits a parameter.

use fgd_facts::{DeclKind, Expr, Flags, Generics, Name, NamedTypes, Namespace, Overloads};

use crate::resolve::Resolver;
use crate::resolve::types::ty::{DeclRef, Env, Ty};

const ROOT_COST: u32 = 300;
/// A conversion that costs this much is tried only when no overload does without one.
const LOOSE_COST: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The lower the cost, the better. Zero is the very type.
    Yes(u32),
    /// One of the types is not known well enough.
    Maybe,
    No,
}

impl Fit {
    pub fn is_direct(self) -> bool {
        self < Fit::Yes(LOOSE_COST)
    }

    pub fn is_loose(self) -> bool {
        matches!(self, Fit::Yes(LOOSE_COST..))
    }

    fn plus(self, cost: u32) -> Fit {
        if let Fit::Yes(own) = self {
            Fit::Yes(own + cost)
        } else {
            self
        }
    }
}

/// Which implicit conversions may still be applied. None follows another of its kind.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Conversions {
    None,
    BuiltIn,
    All,
}

impl Resolver<'_> {
    pub fn fit(&mut self, actual: Ty, expected: Ty) -> Fit {
        self.fit_with(actual, expected, Conversions::All)
    }

    fn fit_with(&mut self, actual: Ty, expected: Ty, allowed: Conversions) -> Fit {
        self.deeper(|this| this.compare(actual, expected, allowed))
            .unwrap_or(Fit::Maybe)
    }

    fn compare(&mut self, actual: Ty, expected: Ty, allowed: Conversions) -> Fit {
        let has_overloads = self.rules.overloads == Overloads::Distinct;
        match (actual, expected) {
            _ if !expected.is_known() => Fit::Maybe,
            _ if actual == expected => Fit::Yes(0),
            (_, Ty::Union(cases)) => {
                let fits = self
                    .ty_lists
                    .copied(cases)
                    .into_iter()
                    .map(|case| self.fit_with(actual, case, allowed));
                fits.min().unwrap_or(Fit::No)
            }
            (Ty::Union(cases), _) if has_overloads => {
                let fits = self
                    .ty_lists
                    .copied(cases)
                    .into_iter()
                    .map(|case| self.fit_with(case, expected, allowed));
                fits.max().unwrap_or(Fit::Maybe)
            }
            (_, Ty::Param(param)) if self.decl(param).kind == DeclKind::TypeParameter => {
                let fits = self
                    .bases(param)
                    .into_iter()
                    .map(|bound| self.fit_with(actual, bound, allowed))
                    .max();
                match fits {
                    Some(fit) => fit.plus(1),
                    // It is a shade narrower than the root type, and stands for anything where
                    // there is none.
                    None if self.rules.generics == Generics::Bounded => {
                        self.root_fit(actual, ROOT_COST - 1)
                    }
                    None => Fit::Yes(1),
                }
            }
            _ if self.is_root(expected) => self.root_fit(actual, ROOT_COST),
            _ if !actual.is_known() || self.is_uninferred(actual) => Fit::Maybe,
            (Ty::Nothing, _) if self.has_flag(expected, Flags::PRIMITIVE) => Fit::No,
            (Ty::Nothing, _)
                if has_overloads
                    && self.rules.named_types == NamedTypes::Values
                    && self.is_project_type(expected) =>
            {
                Fit::Maybe
            }
            (Ty::Nothing, _) => Fit::Yes(1),
            (Ty::Decls { .. }, _) => self.function_fit(actual, expected),
            (Ty::Type(actual), Ty::Type(expected)) if has_overloads => {
                self.fit_with(self.only(actual), self.only(expected), Conversions::None)
            }
            (Ty::Type(_), Ty::Instance { .. })
                if has_overloads && self.signature(expected).is_some() =>
            {
                Fit::Yes(1)
            }
            (_, Ty::Instance { .. } | Ty::External(_)) => {
                self.nominal_fit(actual, expected, allowed)
            }
            (Ty::Instance { .. }, Ty::Decls { .. }) if self.holds_a_function(actual) => Fit::Maybe,
            (Ty::Instance { .. }, Ty::Decls { .. }) if self.signature(actual).is_none() => Fit::No,
            _ => Fit::Maybe,
        }
    }

    /// Whether a value is the address of a function, where that is a type of its own.
    fn holds_a_function(&mut self, pointer: Ty) -> bool {
        self.rules.generics == Generics::Templates
            && matches!(pointer, Ty::Instance { env, .. } if self.envs.get(env).iter().all(|entry| matches!(entry.1, Ty::Decls { .. })) && !self.has_flag(pointer, Flags::PRIMITIVE))
    }

    fn root_fit(&mut self, actual: Ty, cost: u32) -> Fit {
        match actual {
            Ty::Decls { .. } if self.rules.overloads == Overloads::Distinct => Fit::No,
            _ if self.has_flag(actual, Flags::PRIMITIVE) => Fit::Yes(LOOSE_COST + cost),
            _ => Fit::Yes(cost),
        }
    }

    /// Whether a value has the type parameter of a function that it came out of, which inference
    /// did not settle.
    fn is_uninferred(&mut self, ty: Ty) -> bool {
        let Ty::Param(param) = ty else { return false };
        let owner = self.owner(param);
        self.decl(param).kind == DeclKind::TypeParameter
            && (self.rules.generics != Generics::Bounded
                || (param.file != self.home.id && self.decl(owner).kind.is_function()))
            && self.bases(param).is_empty()
    }

    fn function_fit(&mut self, functions: Ty, expected: Ty) -> Fit {
        let Some((signature, env)) = self.signature(expected) else {
            return if matches!(expected, Ty::Instance { .. }) {
                Fit::No
            } else {
                Fit::Maybe
            };
        };
        if self.rules.overloads == Overloads::Signatures {
            return Fit::Yes(1);
        }
        // A method that is named through its type may take its receiver as a first argument.
        let (count, may_take_receiver) = (
            self.params(signature).len(),
            matches!(
                functions,
                Ty::Decls {
                    through_type: true,
                    ..
                }
            ),
        );
        let functions = self.decls_of(functions);
        let takes = |this: &mut Self, function| {
            let is_unbound =
                may_take_receiver && !this.decl(function).flags.contains(Flags::STATIC);
            // The prelude may leave parameters out.
            this.graph.is_prelude(function.file)
                || count
                    .checked_sub(usize::from(is_unbound))
                    .is_some_and(|count| this.takes(function, count))
        };
        let Some(function) = functions
            .into_iter()
            .find(|&function| takes(self, function))
        else {
            return Fit::No;
        };
        if self.name_of(function) != Name::EMPTY {
            return Fit::Yes(1);
        }
        let params = self.params(function);
        let wanted = self.decl_type(signature);
        let wanted = self.substitute(wanted, env);
        let lambda = self.decl(function);
        if self.expr(function.file, lambda.ty) == Expr::Nothing {
            return if wanted == Ty::Nothing || !wanted.is_known() {
                Fit::Yes(1)
            } else {
                Fit::No
            };
        }
        // Where the parameters wait for the choice of overload, so does the body.
        let is_typed = params.iter().all(|&param| self.decl(param).ty.is_known());
        let is_call = matches!(self.expr(function.file, lambda.value), Expr::Call { .. });
        match if is_typed {
            self.decl_type(function)
        } else {
            Ty::Unknown
        } {
            Ty::Nothing if is_call && wanted != Ty::Nothing => Fit::No,
            Ty::Nothing if is_call => Fit::Yes(1),
            Ty::Unknown | Ty::Unbound(_) if is_call && is_typed => Fit::Maybe,
            _ if wanted == Ty::Nothing => Fit::Yes(ROOT_COST),
            result => match self.fit(result, wanted) {
                Fit::No => Fit::No,
                fit => Fit::Yes(1 + u32::from(result.is_known() && fit.is_loose())),
            },
        }
    }

    /// Whether a function can be called with this many arguments.
    fn takes(&mut self, function: DeclRef, count: usize) -> bool {
        let flags: Vec<Flags> = self
            .params(function)
            .into_iter()
            .map(|param| self.decl(param).flags)
            .collect();
        let required = flags
            .iter()
            .filter(|flags| !flags.intersects(Flags::OPTIONAL | Flags::REST))
            .count();
        required <= count
            && (count <= flags.len() || flags.iter().any(|flags| flags.contains(Flags::REST)))
    }

    /// Each language of a realm has a prelude, and their types of one name are one type.
    fn fit_across_preludes(&mut self, actual: Ty, expected: Ty) -> Option<Fit> {
        let (Ty::Instance { decl: wanted, .. }, Some(name)) =
            (expected, self.builtin_name(expected))
        else {
            return None;
        };
        let actual = self.bound(actual);
        let mut fit = None;
        for (steps, ancestor) in self.ancestry(actual).into_iter().enumerate() {
            if matches!(ancestor, Ty::Instance { decl, .. } if self.graph.is_prelude(decl.file) && decl.file != wanted.file)
            {
                if self.builtin_name(ancestor) == Some(name) {
                    return Some(Fit::Yes(steps as u32));
                }
                fit = Some(Fit::Maybe);
            }
        }
        fit
    }

    fn nominal_fit(&mut self, actual: Ty, expected: Ty, allowed: Conversions) -> Fit {
        let inherited = self.as_ancestor(actual, expected);
        if inherited.is_none()
            && let Some(fit) = self.fit_across_preludes(actual, expected)
        {
            return fit;
        }
        let fit = inherited.map_or(Fit::No, |(seen, steps)| {
            self.type_arguments_fit(seen, expected).plus(steps as u32)
        });
        let fit = if fit == Fit::No {
            self.converted_fit(actual, expected, allowed)
        } else {
            fit
        };
        if fit == Fit::No && inherited.is_none() && self.may_be_unseen_subtype(actual, expected) {
            Fit::Maybe
        } else {
            fit
        }
    }

    fn may_be_unseen_subtype(&mut self, actual: Ty, expected: Ty) -> bool {
        if self.rules.overloads == Overloads::Signatures
            && matches!(expected, Ty::Instance { decl, .. } if self.decl(decl).kind != DeclKind::Class)
        {
            return true;
        }
        if self.is_project_type(expected)
            || (self.has_flag(expected, Flags::FINAL) && actual != Ty::External(Name::EMPTY))
        {
            return false;
        }
        // With no root type, an outside name may well be an alias of a built-in type.
        if expected.is_external()
            && self.rules.named_types == NamedTypes::Values
            && self.builtin_name(actual).is_some()
        {
            return true;
        }
        match self.bound(actual) {
            Ty::Unknown => self.rules.generics != Generics::Bounded,
            Ty::Intersection(parts) => self
                .ty_lists
                .copied(parts)
                .into_iter()
                .any(|part| self.is_opaque(part)),
            bound => self.is_opaque(bound),
        }
    }

    fn is_opaque(&mut self, ty: Ty) -> bool {
        self.ancestry(ty)
            .iter()
            .any(|ancestor| !matches!(ancestor, Ty::Instance { .. }))
    }

    fn type_arguments_fit(&mut self, actual: Ty, expected: Ty) -> Fit {
        let (
            Ty::Instance {
                env: actual_args, ..
            },
            Ty::Instance {
                env: expected_args, ..
            },
        ) = (actual, expected)
        else {
            return Fit::Yes(0);
        };
        // Variance is not recorded, so a wider argument is let through wherever the language could
        // allow one.
        let may_be_wider =
            self.rules.generics == Generics::Bounded && !self.has_flag(expected, Flags::FINAL);
        let allowed = if self.rules.generics == Generics::Bounded {
            Conversions::BuiltIn
        } else {
            Conversions::None
        };
        let mut is_exact = true;
        for (param, expected) in self.envs.copied(if actual_args == Env::EMPTY {
            actual_args
        } else {
            expected_args
        }) {
            let actual = self.env_get(actual_args, param).unwrap_or(Ty::Unknown);
            match self.fit_with(actual, expected, allowed) {
                Fit::Yes(0) => {}
                Fit::No if may_be_wider && self.fit_with(expected, actual, allowed) != Fit::No => {
                    is_exact = false
                }
                Fit::No => return Fit::No,
                Fit::Maybe if self.has_flag(expected, Flags::PRIMITIVE) => return Fit::Maybe,
                _ => is_exact = false,
            }
        }
        Fit::Yes(u32::from(!is_exact))
    }

    fn converted_fit(&mut self, actual: Ty, expected: Ty, allowed: Conversions) -> Fit {
        let built_in = if allowed >= Conversions::BuiltIn {
            self.built_in_fit(actual, expected)
        } else {
            Fit::No
        };
        if built_in != Fit::No
            || allowed != Conversions::All
            || self.rules.overloads == Overloads::Signatures
        {
            return built_in;
        }
        let mut best = Fit::No;
        for source in self.conversions(expected, Name::CONVERTS_FROM) {
            best = best.min(self.fit_with(actual, source, Conversions::BuiltIn));
        }
        let actual = self.bound(actual);
        for target in self.conversions(actual, Name::CONVERTS_TO) {
            best = best.min(self.fit_with(target, expected, Conversions::BuiltIn));
        }
        best.plus(LOOSE_COST)
    }

    /// The fit through the conversions of the nearest ancestor of `actual` that has any.
    fn built_in_fit(&mut self, actual: Ty, expected: Ty) -> Fit {
        let rules = self.rules.conversions;
        let actual = self.bound(actual);
        if rules.is_empty() || self.builtin_name(expected).is_none() {
            return Fit::No;
        }
        for ancestor in self.ancestry(actual) {
            let Ty::Instance { decl, .. } = ancestor else {
                continue;
            };
            let facts = self.facts(decl.file);
            let name = if self.graph.is_prelude(decl.file) {
                facts.text(facts[decl.id].name)
            } else {
                continue;
            };
            let fits = rules.iter().filter(|rule| rule.0 == name).map(|rule| {
                let converted = self.builtin_instance(Name::of(rule.1), &[]);
                self.fit_with(converted, expected, Conversions::None)
                    .plus(u32::from(rule.2))
            });
            if let Some(best) = fits.min() {
                return best;
            }
        }
        Fit::No
    }

    /// The types that the hidden fields `direction` of `ty` name.
    fn conversions(&mut self, ty: Ty, direction: Name) -> Vec<Ty> {
        let Ty::Instance { decl, env } = ty else {
            return Vec::new();
        };
        let fields = self
            .body_decls(decl, direction, Namespace::all())
            .into_iter();
        let other = |field| {
            let other = self.decl_type(field);
            self.substitute(other, env)
        };
        fields.map(other).collect()
    }

    /// Whether two parameter types are the same but for the names of type parameters.
    pub fn is_same_parameter(&mut self, a: Ty, b: Ty) -> bool {
        let same = |this: &mut Self, a, b| {
            this.deeper(|this| this.is_same_parameter(a, b))
                .unwrap_or(false)
        };
        match (a, b) {
            _ if a == b => true,
            // A function type with a receiver is written as a nameless object.
            (Ty::Instance { decl, .. }, Ty::Instance { decl: other, .. })
                if self.rules.overloads == Overloads::Distinct
                    && [decl, other]
                        .iter()
                        .all(|&object| self.name_of(object) == Name::EMPTY) =>
            {
                true
            }
            (
                Ty::Instance { decl, env: a },
                Ty::Instance {
                    decl: other,
                    env: b,
                },
            ) => {
                decl == other
                    && self
                        .envs
                        .copied(a)
                        .into_iter()
                        .all(|(param, a)| self.env_get(b, param).is_none_or(|b| same(self, a, b)))
            }
            (Ty::Param(_), Ty::Param(_)) => match (self.bound(a), self.bound(b)) {
                (Ty::Instance { decl: a, .. }, Ty::Instance { decl: b, .. }) => a == b,
                (a, b) => (!a.is_known() || self.is_root(a)) == (!b.is_known() || self.is_root(b)),
            },
            (Ty::Type(a), Ty::Type(b)) => same(self, self.only(a), self.only(b)),
            (Ty::Decls { .. }, Ty::Decls { .. }) => {
                let [a, b] = [a, b].map(|function| self.decls_of(function)[0]);
                self.params(a).len() == self.params(b).len()
            }
            _ => false,
        }
    }

    fn is_root(&mut self, ty: Ty) -> bool {
        self.builtin_name(ty)
            .is_some_and(|name| Some(name) == self.rules.root_type)
    }

    fn has_flag(&mut self, ty: Ty, flag: Flags) -> bool {
        matches!(ty, Ty::Instance { decl, .. } if self.decl(decl).flags.contains(flag))
    }

    fn builtin_name(&mut self, ty: Ty) -> Option<Name> {
        let Ty::Instance { decl, .. } = ty else {
            return None;
        };
        self.graph.is_prelude(decl.file).then(|| self.name_of(decl))
    }
}
