//! Matches arguments to parameters, and chooses between overloads.

use fgd_facts::{DeclKind, Expr, Flags, Name, Overloads};
use smallvec::SmallVec;

use super::calls::{Call, Callee};
use super::ty::{DeclRef, Env, Ty};
use super::{Decls, Resolver};

const GENERIC_COST: u32 = 200;
const ROOT_COST: u32 = 300;
const REST_COST: u32 = 10_000;

/// The arguments of a call, by position, each with the parameter that takes it.
pub(super) struct Pairing {
    pub pairs: SmallVec<[(usize, DeclRef); 4]>,
    /// No argument is left over and no required parameter is left out.
    pub fits: bool,
}

/// How well an argument suits a parameter.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    No,
    /// One of the types is not known well enough.
    Maybe,
    /// The lower the cost, the better.
    Yes(u32),
}

struct Candidate {
    decl: DeclRef,
    /// For each argument, the parameter's type and how the argument suits it.
    args: SmallVec<[(Ty, Fit); 4]>,
    takes_rest: bool,
}

impl<'g> Resolver<'g> {
    pub(super) fn pair_arguments(&mut self, callee: Callee, call: Call<'g>) -> Pairing {
        let params = self.params(callee.decl);
        let flags: SmallVec<[Flags; 4]> = params.iter().map(|&param| self.decl(param).flags).collect();
        let passes_receiver = callee.through_type && self.decl(callee.decl).flags.contains(Flags::RECEIVER);
        let named_rest = flags.iter().position(|flags| flags.contains(Flags::REST | Flags::KEYWORD_ONLY));
        let mut pairing = Pairing { pairs: SmallVec::new(), fits: true };
        let mut is_filled: SmallVec<[bool; 8]> = SmallVec::from_elem(false, params.len());
        let mut next = 0;
        for (position, &arg) in call.args.iter().enumerate().skip(usize::from(passes_receiver)) {
            let slot = match self.expr(call.file, arg) {
                Expr::Spread => return pairing,
                Expr::Named { name, .. } => {
                    let name = self.facts(call.file).name(name);
                    params.iter().position(|&param| self.name_of(param) == name).or(named_rest)
                }
                _ => {
                    let slot = (next..params.len()).find(|&slot| !flags[slot].contains(Flags::KEYWORD_ONLY));
                    next = slot.map_or(next, |slot| slot + usize::from(!flags[slot].contains(Flags::REST)));
                    slot
                }
            };
            match slot {
                Some(slot) => {
                    is_filled[slot] = true;
                    pairing.pairs.push((position, params[slot]));
                }
                None => pairing.fits = false,
            }
        }
        let may_be_left_out = |flags: &Flags| flags.intersects(Flags::OPTIONAL | Flags::REST);
        pairing.fits &= flags.iter().zip(is_filled).all(|(flags, is_filled)| is_filled || may_be_left_out(flags));
        pairing
    }

    /// Those of `functions` that suit the call best: one, unless the arguments do not decide.
    pub(super) fn choose_overloads(&mut self, functions: Ty, call: Call<'g>) -> Ty {
        let Ty::Decls { decls, env, through_type } = functions else { return Ty::Unknown };
        let mut decls = self.decl_lists.copied(decls);
        decls.retain(|decl| self.decl(*decl).kind.is_function() || self.decl(*decl).kind == DeclKind::Variant);
        if decls.len() > 1 {
            let callee = |decl| Callee { decl, env, through_type };
            let mut candidates: Vec<_> = decls.iter().filter_map(|&decl| self.candidate(callee(decl), call)).collect();
            if candidates.iter().any(Candidate::is_viable) {
                candidates.retain(Candidate::is_viable);
            }
            match self.rules.overloads {
                _ if candidates.is_empty() => {}
                Overloads::Signatures => decls = Decls::from_slice(&[candidates[0].decl]),
                Overloads::Distinct => decls = self.unbeaten(&candidates),
            }
        }
        self.found(&decls, env, through_type)
    }

    fn candidate(&mut self, callee: Callee, call: Call<'g>) -> Option<Candidate> {
        let pairing = self.pair_arguments(callee, call);
        if !pairing.fits {
            return None;
        }
        let takes_rest = self.params(callee.decl).into_iter().any(|param| self.decl(param).flags.contains(Flags::REST));
        let args = pairing.pairs.into_iter().map(|(position, param)| {
            let written = self.decl_type(param);
            let (expected, actual) = (self.substitute(written, callee.env), self.value(call.file, call.args[position]));
            (expected, self.fit(actual, expected))
        });
        Some(Candidate { decl: callee.decl, args: args.collect(), takes_rest })
    }

    /// The candidates that no other is surely better than. Of two with equal parameters the first wins: it overrides
    /// or declares the second.
    fn unbeaten(&mut self, candidates: &[Candidate]) -> Decls {
        let mut unbeaten = Decls::new();
        for (index, candidate) in candidates.iter().enumerate() {
            let is_beaten = candidates.iter().enumerate().any(|(rival_index, rival)| {
                if rival.has_parameters_of(candidate) { rival_index < index } else { self.beats(rival, candidate) }
            });
            if !is_beaten {
                unbeaten.push(candidate.decl);
            }
        }
        if unbeaten.is_empty() { candidates.iter().map(|candidate| candidate.decl).collect() } else { unbeaten }
    }

    fn beats(&mut self, rival: &Candidate, candidate: &Candidate) -> bool {
        let mut margin = i64::from(REST_COST) * (i64::from(candidate.takes_rest) - i64::from(rival.takes_rest));
        for (&(rival_ty, rival_fit), &(ty, fit)) in rival.args.iter().zip(&candidate.args) {
            match (rival_fit, fit) {
                _ if rival_ty == ty => {}
                (Fit::Yes(rival_cost), Fit::Yes(cost)) if rival_cost != cost => {
                    margin += i64::from(cost) - i64::from(rival_cost);
                }
                // At equal cost, the more specific parameter wins.
                (Fit::Yes(_), Fit::Yes(_)) => margin += i64::from(matches!(self.fit(rival_ty, ty), Fit::Yes(_))),
                (Fit::Yes(0), _) => margin += 1,
                _ => return false,
            }
        }
        margin > 0
    }

    fn fit(&mut self, actual: Ty, expected: Ty) -> Fit {
        self.deeper(|this| this.compare(actual, expected)).unwrap_or(Fit::Maybe)
    }

    fn compare(&mut self, actual: Ty, expected: Ty) -> Fit {
        match (actual, expected) {
            _ if !expected.is_known() => Fit::Maybe,
            _ if actual == expected => Fit::Yes(0),
            (_, Ty::Union(cases)) => {
                let fits: Vec<Fit> =
                    self.ty_lists.copied(cases).into_iter().map(|case| self.fit(actual, case)).collect();
                fits.into_iter().min_by_key(|fit| fit.rank()).unwrap_or(Fit::No)
            }
            (_, Ty::Param(param)) if self.decl(param).kind == DeclKind::TypeParameter => {
                let fits: Vec<Fit> = self.bases(param).into_iter().map(|bound| self.fit(actual, bound)).collect();
                fits.into_iter().chain([Fit::Yes(GENERIC_COST)]).max_by_key(|fit| fit.rank()).unwrap_or(Fit::Maybe)
            }
            _ if self.rules.root_type.is_some() && self.builtin_name(expected) == self.rules.root_type => {
                if matches!(actual, Ty::Decls { .. }) { Fit::No } else { Fit::Yes(ROOT_COST) }
            }
            _ if !actual.is_known() => Fit::Maybe,
            (Ty::Nothing, Ty::Instance { decl, .. }) if self.decl(decl).flags.contains(Flags::PRIMITIVE) => Fit::No,
            (Ty::Nothing, _) => Fit::Yes(1),
            (Ty::Decls { decls, .. }, _) => self.function_fit(self.decl_lists.get(decls)[0], expected),
            (_, Ty::Instance { .. } | Ty::External(_)) => self.nominal_fit(actual, expected),
            (Ty::Instance { .. }, Ty::Decls { .. }) if self.signature(actual).is_none() => Fit::No,
            _ => Fit::Maybe,
        }
    }

    fn function_fit(&mut self, function: DeclRef, expected: Ty) -> Fit {
        let Some((signature, _)) = self.signature(expected) else {
            return if matches!(expected, Ty::Instance { .. }) { Fit::No } else { Fit::Maybe };
        };
        let is_lambda = self.name_of(function) == Name::EMPTY && self.rules.overloads == Overloads::Distinct;
        if is_lambda && self.params(function).len() != self.params(signature).len() { Fit::No } else { Fit::Yes(1) }
    }

    fn nominal_fit(&mut self, actual: Ty, expected: Ty) -> Fit {
        if let Some((seen, steps)) = self.as_ancestor(actual, expected) {
            return self.type_arguments_fit(seen, expected, steps as u32);
        }
        if let Some((from, to)) = self.builtin_name(actual).zip(self.builtin_name(expected)) {
            let conversion =
                self.rules.conversions.iter().find(|rule| (Name::of(rule.0), Name::of(rule.1)) == (from, to));
            return conversion.map_or(Fit::No, |rule| Fit::Yes(u32::from(rule.2)));
        }
        let actual = self.bound(actual);
        let is_own = matches!(expected, Ty::Instance { decl, .. } if !self.graph.is_prelude(decl.file));
        let is_opaque = self.ancestry(actual).iter().any(|ancestor| !matches!(ancestor, Ty::Instance { .. }));
        let is_structural = self.rules.overloads == Overloads::Signatures
            && matches!(expected, Ty::Instance { decl, .. } if self.decl(decl).kind != DeclKind::Class);
        if is_structural || (is_opaque && !is_own) { Fit::Maybe } else { Fit::No }
    }

    fn type_arguments_fit(&mut self, actual: Ty, expected: Ty, steps: u32) -> Fit {
        let (Ty::Instance { env: actual, .. }, Ty::Instance { env: expected, .. }) = (actual, expected) else {
            return Fit::Yes(steps);
        };
        let mut cost = steps;
        for (param, expected) in self.envs.copied(if actual == Env::EMPTY { actual } else { expected }) {
            match self.env_get(actual, param).map(|actual| self.fit(actual, expected)) {
                Some(Fit::No) => return Fit::No,
                Some(Fit::Yes(0)) => {}
                _ => cost += 1,
            }
        }
        Fit::Yes(cost)
    }

    fn builtin_name(&mut self, ty: Ty) -> Option<Name> {
        let Ty::Instance { decl, .. } = ty else { return None };
        self.graph.is_prelude(decl.file).then(|| self.name_of(decl))
    }
}

impl Fit {
    fn rank(self) -> u32 {
        match self {
            Fit::Yes(cost) => cost,
            Fit::Maybe => u32::MAX - 1,
            Fit::No => u32::MAX,
        }
    }
}

impl Candidate {
    fn is_viable(&self) -> bool {
        self.args.iter().all(|arg| arg.1 != Fit::No)
    }

    fn has_parameters_of(&self, other: &Candidate) -> bool {
        self.takes_rest == other.takes_rest && self.args.iter().map(|arg| arg.0).eq(other.args.iter().map(|arg| arg.0))
    }
}
