//! Matches arguments to parameters, and chooses between overloads.
//!
//! The code is taken to compile, so exactly one overload is the best. A candidate is dropped only
//! when another is better whatever the unknown types turn out to be.

use std::cmp::Ordering;

use fgd_facts::{
    DeclKind, Expr, ExprId, FileId, Flags, Generics, Name, Namespace, OverloadSets, Overloads,
    Visibility,
};
use smallvec::SmallVec;

use super::fit::Fit;
use crate::resolve::calls::{Call, Callee};
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Resolver};

/// Past this many suitable overloads no choice is made, since they are compared in pairs.
const MAX_COMPARED: usize = 64;

/// The arguments of a call, by position, each with the parameter that takes it.
pub struct Pairing {
    pub pairs: SmallVec<[(usize, DeclRef); 4]>,
    /// No argument is left over and no required parameter is left out.
    pub fits: bool,
}

struct Candidate {
    decl: DeclRef,
    /// For each argument, the parameter's type and how the argument suits it.
    args: SmallVec<[(Ty, Fit); 4]>,
    /// The type of each argument that is gathered into a last parameter, if it gathers them.
    rest: Option<Ty>,
    parameter_count: usize,
}

impl<'g> Resolver<'g> {
    pub fn pair_arguments(&mut self, callee: Callee, call: Call<'g>) -> Pairing {
        let params = self.params(callee.decl);
        let flags: SmallVec<[Flags; 4]> =
            params.iter().map(|&param| self.decl(param).flags).collect();
        let passes_receiver =
            callee.through_type && self.decl(callee.decl).flags.contains(Flags::RECEIVER);
        let named_rest = flags
            .iter()
            .position(|flags| flags.contains(Flags::REST | Flags::KEYWORD_ONLY));
        let mut pairing = Pairing {
            pairs: SmallVec::new(),
            fits: true,
        };
        let mut is_filled: SmallVec<[bool; 8]> = SmallVec::from_elem(false, params.len());
        let mut next = 0;
        for (position, &arg) in call
            .args
            .iter()
            .enumerate()
            .skip(usize::from(passes_receiver))
        {
            let slot = match self.expr(call.file, arg) {
                Expr::Spread => return pairing,
                Expr::Named { name, .. }
                    if self.facts(call.file).name(name) == Name::LAST_PARAMETER =>
                {
                    params
                        .len()
                        .checked_sub(1)
                        .filter(|&last| !is_filled[last] || flags[last].contains(Flags::REST))
                }
                Expr::Named { name, .. } => {
                    let name = self.facts(call.file).name(name);
                    params
                        .iter()
                        .position(|&param| self.name_of(param) == name)
                        .or(named_rest)
                }
                _ => {
                    let slot = (next..params.len()).find(|&slot| {
                        // In `f(to: a, b)` the name only confirms the position.
                        let is_taken = is_filled[slot] && !flags[slot].contains(Flags::REST);
                        !is_taken && !flags[slot].contains(Flags::KEYWORD_ONLY)
                    });
                    next = slot.map_or(next, |slot| {
                        slot + usize::from(!flags[slot].contains(Flags::REST))
                    });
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
        pairing.fits &= flags
            .iter()
            .zip(is_filled)
            .all(|(flags, is_filled)| is_filled || may_be_left_out(flags));
        pairing
    }

    /// Those of `functions` that suit the call best: one, unless the arguments do not decide.
    pub fn choose_overloads(&mut self, functions: Ty, call: Call<'g>) -> Ty {
        let Ty::Decls {
            decls,
            env,
            through_type,
        } = functions
        else {
            return Ty::Unknown;
        };
        let mut decls = self.decl_lists.copied(decls);
        decls.retain(|decl| {
            self.decl(*decl).kind.is_function() || self.decl(*decl).kind == DeclKind::Variant
        });
        // A macro is expanded before any function is looked for.
        if decls.len() > 1 && self.decl(decls[0]).kind == DeclKind::Macro {
            decls.truncate(1);
        }
        if decls.len() > 1 && self.rules.generics == Generics::Bounded {
            self.narrow_by_type_arguments(&mut decls, call);
        }
        let is_spread = call
            .args
            .iter()
            .any(|&arg| self.expr(call.file, arg) == Expr::Spread);
        if decls.len() > 1 && is_spread && self.rules.generics == Generics::Templates {
            decls = self.distinct_overloads(&decls);
        } else if decls.len() > 1 {
            let callee = |decl| Callee {
                decl,
                env,
                through_type,
            };
            let mut paired: Vec<_> = decls
                .iter()
                .map(|&decl| (decl, self.pair_arguments(callee(decl), call)))
                .collect();
            paired
                .retain(|(decl, pairing)| pairing.fits && self.decl(*decl).kind != DeclKind::Macro);
            if paired
                .iter()
                .any(|(decl, _)| self.is_accessible(*decl, call.file))
            {
                paired.retain(|(decl, _)| self.is_accessible(*decl, call.file));
            }
            if paired.len() > 1 {
                let candidates = paired
                    .iter()
                    .map(|(decl, pairing)| self.candidate(callee(*decl), pairing, call));
                let candidates = candidates.collect();
                decls = self.best(candidates);
            } else if let Some((only, _)) = paired.first() {
                decls = Decls::from_slice(&[*only]);
            }
        }
        self.found(&decls, env, through_type)
    }

    /// Written type arguments rule out the overloads that take another number of them. Where there
    /// are none, a plain function comes before a generic one with like parameters.
    fn narrow_by_type_arguments(&mut self, overloads: &mut Decls, call: Call<'g>) {
        let Expr::Apply { args, .. } = self.expr(call.file, call.callee) else {
            return overloads.sort_by_cached_key(|&overload| !self.generics(overload).is_empty());
        };
        let written = self.exprs(call.file, args).len();
        if overloads
            .iter()
            .any(|&overload| self.generics(overload).len() == written)
        {
            overloads.retain(|overload| self.generics(*overload).len() == written);
        }
    }

    /// Whether a function that the project adds to a type from outside does not suit a call, which
    /// then is of one of the type's own. Such a type has many constructors, so there the arguments
    /// must be known to suit.
    pub fn yields_to_unseen(&mut self, callee: Callee, call: Call<'g>) -> bool {
        let (extension, is_constructor) = (
            self.owner(callee.decl),
            self.decl(callee.decl).kind == DeclKind::Constructor,
        );
        if self.rules.overload_sets == OverloadSets::Closed
            || self.decl(extension).kind != DeclKind::Extension
        {
            return false;
        }
        let target = self.decl_type(extension);
        if !target.is_external()
            && (!matches!(target, Ty::Instance { .. }) || self.is_project_type(target))
        {
            return false;
        }
        let pairing = self.pair_arguments(callee, call);
        let has_keywords = call
            .args
            .iter()
            .any(|&arg| matches!(self.expr(call.file, arg), Expr::Named { .. }));
        let worst = if is_constructor && !has_keywords {
            Fit::Maybe
        } else {
            Fit::No
        };
        !pairing.fits
            || self
                .candidate(callee, &pairing, call)
                .args
                .iter()
                .any(|arg| arg.1 >= worst)
    }

    /// The constructor that a call of a type from outside runs, if it is one that the project adds.
    pub fn added_constructor(&mut self, call: Call<'g>) -> Option<DeclRef> {
        let ty = self.value(call.file, call.callee);
        let instance = self.instance_of(ty);
        let constructors = self.member(instance, Name::CONSTRUCTOR, Namespace::all());
        let Ty::Decls {
            decls,
            env,
            through_type,
        } = self.choose_overloads(constructors, call)
        else {
            return None;
        };
        let &[decl] = self.decl_lists.get(decls) else {
            return None;
        };
        let is_added = !self.graph.is_prelude(decl.file);
        (is_added
            && !self.yields_to_unseen(
                Callee {
                    decl,
                    env,
                    through_type,
                },
                call,
            ))
        .then_some(decl)
    }

    /// `functions` without those that an earlier one overrides, declares or is a twin of.
    pub fn distinct_overloads(&mut self, functions: &[DeclRef]) -> Decls {
        let mut distinct = Decls::new();
        for &function in functions.iter().take(MAX_COMPARED) {
            let is_restated = distinct.iter().any(|&nearer| {
                let kinds = [nearer, function].map(|decl| self.decl(decl).kind);
                let is_inherited =
                    kinds[0] == DeclKind::Method && self.owner(nearer) != self.owner(function);
                kinds.contains(&DeclKind::Macro)
                    || !kinds[1].is_function()
                    || (is_inherited && self.params(nearer).len() == self.params(function).len())
                    || (self.has_like_parameters(nearer, function)
                        && self.rules.visibility == Visibility::Includes)
            });
            distinct.extend((!is_restated).then_some(function));
        }
        distinct
    }

    fn candidate(&mut self, callee: Callee, pairing: &Pairing, call: Call<'g>) -> Candidate {
        let mut args: SmallVec<[(Ty, Fit); 4]> = SmallVec::new();
        for &(position, param) in &pairing.pairs {
            let expected = self.parameter_type(param, callee);
            let actual = self.argument(call.file, call.args[position]);
            // A template's parameter is deduced to be one type, with no conversions.
            let is_deduced =
                self.rules.generics == Generics::Templates && matches!(expected, Ty::Param(_));
            let mut earlier = args
                .iter()
                .zip(&pairing.pairs)
                .filter(|(arg, _)| is_deduced && arg.0 == expected);
            let conflicts = earlier.any(|(_, pair)| {
                let other = self.argument(call.file, call.args[pair.0]);
                self.fit(actual, other) == Fit::No && self.fit(other, actual) == Fit::No
            });
            let is_gathered = self.decl(param).flags.contains(Flags::REST);
            args.push((
                expected,
                if conflicts && !is_gathered {
                    Fit::No
                } else {
                    self.fit(actual, expected)
                },
            ));
        }
        let params = self.params(callee.decl);
        let gathering = params
            .iter()
            .copied()
            .find(|&param| self.decl(param).flags.contains(Flags::REST));
        let mut rest = gathering.map(|param| self.parameter_type(param, callee));
        if let (Some(param), Some(last)) = (gathering, args.last_mut())
            && let Some((array, fit)) = self.array_fit(param, callee, call)
        {
            match fit {
                Fit::No => {}
                Fit::Maybe if last.1 != Fit::No => {}
                fit => (*last, rest) = ((array, fit), None),
            }
        }
        Candidate {
            decl: callee.decl,
            args,
            rest,
            parameter_count: params.len(),
        }
    }

    /// Where the gathered arguments make an array, one such array may be passed in their place.
    /// This is its type, and how the last argument suits it.
    fn array_fit(&mut self, param: DeclRef, callee: Callee, call: Call<'g>) -> Option<(Ty, Fit)> {
        let (found, &last) = (self.decl(param), call.args.last()?);
        if !found.flags.contains(Flags::REST) || call.args.len() != self.params(callee.decl).len() {
            return None;
        }
        let array = self.value(param.file, found.value).known()?;
        let (array, actual) = (
            self.substitute(array, callee.env),
            self.argument(call.file, last),
        );
        Some((array, self.fit(actual, array)))
    }

    /// The type that `param` gives its argument in this call.
    pub fn written_type(&mut self, param: DeclRef, callee: Callee, call: Call<'g>) -> Ty {
        match self.array_fit(param, callee, call) {
            Some((array, Fit::Yes(_))) => array,
            _ => self.decl_type(param),
        }
    }

    /// Whether the overloads that a call may mean all give it one type.
    pub fn overloads_agree(&mut self, call: Call<'g>) -> bool {
        let fitting = self.fitting(call);
        let overloads = self.decls_of(fitting);
        self.rules.overloads == Overloads::Signatures
            || overloads.windows(2).all(|pair| {
                let (a, b) = (self.decl_type(pair[0]), self.decl_type(pair[1]));
                self.is_same_parameter(a, b)
            })
    }

    fn parameter_type(&mut self, param: DeclRef, callee: Callee) -> Ty {
        let written = self.decl_type(param);
        self.substitute(written, callee.env)
    }

    /// The type of an argument. What is read from outside the project is of some outside type, not
    /// of one by its name.
    fn argument(&mut self, file: FileId, arg: ExprId) -> Ty {
        match self.value(file, arg) {
            Ty::External(_) | Ty::Standard(_)
                if matches!(
                    self.expr(file, arg),
                    Expr::Name { .. } | Expr::Member { .. }
                ) && self.bind(file, arg).is_external() =>
            {
                Ty::External(Name::EMPTY)
            }
            value => value,
        }
    }

    fn best(&mut self, mut candidates: Vec<Candidate>) -> Decls {
        if candidates.iter().any(Candidate::is_viable) {
            candidates.retain(Candidate::is_viable);
        }
        // Twins for different platforms may differ in their parameters, and are still no overloads
        // of each other.
        if candidates
            .iter()
            .any(|candidate| !self.is_for_another_platform(candidate.decl))
        {
            candidates.retain(|candidate| !self.is_for_another_platform(candidate.decl));
        }
        if self.rules.overloads == Overloads::Signatures {
            candidates.truncate(1);
        }
        let mut unbeaten = Decls::new();
        for (index, candidate) in candidates
            .iter()
            .enumerate()
            .filter(|_| candidates.len() <= MAX_COMPARED)
        {
            let mut rivals = candidates
                .iter()
                .enumerate()
                .filter(|rival| rival.0 != index);
            if !rivals.any(|(rival_index, rival)| self.beats(rival, candidate, rival_index < index))
            {
                unbeaten.push(candidate.decl);
            }
        }
        if unbeaten.is_empty() {
            candidates.iter().map(|candidate| candidate.decl).collect()
        } else {
            unbeaten
        }
    }

    /// Whether `rival` suits the call whenever `other` does, and better.
    fn beats(&mut self, rival: &Candidate, other: &Candidate, rival_is_nearer: bool) -> bool {
        let (mut is_better, mut is_worse, mut is_alike) = (false, false, true);
        for (&(rival_ty, rival_fit), &(other_ty, other_fit)) in rival.args.iter().zip(&other.args) {
            if self.is_same_parameter(rival_ty, other_ty) {
                continue;
            }
            is_alike = false;
            let order = match (rival_fit, other_fit) {
                (Fit::Yes(rival_cost), Fit::Yes(other_cost)) => rival_cost
                    .cmp(&other_cost)
                    .then_with(|| self.specificity(rival_ty, other_ty)),
                (Fit::Yes(0), _) => Ordering::Less,
                // Were both to apply with neither the narrower, the call would not compile.
                (Fit::Yes(_), _) if self.fit(other_ty, rival_ty) == Fit::No => Ordering::Less,
                (Fit::Yes(_), _) => Ordering::Greater,
                _ => return false,
            };
            is_better |= order.is_lt();
            is_worse |= order.is_gt();
        }
        if rival.phase() != other.phase() {
            return rival.phase() < other.phase();
        }
        if is_better || is_worse {
            return !is_worse;
        }
        if let Some((rival_rest, other_rest)) = rival.rest.zip(other.rest)
            && !self.is_same_parameter(rival_rest, other_rest)
        {
            return self.specificity(rival_rest, other_rest).is_lt();
        }
        if rival.parameter_count != other.parameter_count {
            return is_alike
                && (rival.parameter_count < other.parameter_count) == rival.rest.is_none();
        }
        is_alike && rival_is_nearer && self.stands_for(rival.decl, other.decl)
    }

    /// `Less` when every value of the type `a` is a `b` and not the other way round.
    fn specificity(&mut self, a: Ty, b: Ty) -> Ordering {
        self.fit(b, a).is_direct().cmp(&self.fit(a, b).is_direct())
    }

    /// Of two functions with like parameters, whether the nearer overrides, declares or is a twin
    /// of the other. If not, they differ in something that types here do not record.
    pub fn stands_for(&mut self, nearer: DeclRef, other: DeclRef) -> bool {
        let (a, b) = (self.decl(nearer), self.decl(other));
        let are_neighbours = nearer.file == other.file
            && a.scope == b.scope
            && !(a.flags ^ b.flags).contains(Flags::INACTIVE);
        !are_neighbours || self.qualifier_differences(nearer, other) == 0
    }

    /// How many of the receiver and the parameters are read-only in one function and not in the
    /// other.
    pub fn qualifier_differences(&mut self, a: DeclRef, b: DeclRef) -> usize {
        let pairs = self
            .params(a)
            .into_iter()
            .zip(self.params(b))
            .chain([(a, b)]);
        pairs
            .filter(|&(a, b)| (self.decl(a).flags ^ self.decl(b).flags).contains(Flags::CONST))
            .count()
    }
}

impl Candidate {
    fn is_viable(&self) -> bool {
        self.args.iter().all(|arg| arg.1 != Fit::No)
    }

    /// Overloads are tried without boxing or user-defined conversions, then with them, then
    /// gathering arguments. This is the earliest round that may take this one.
    fn phase(&self) -> u8 {
        match self.rest {
            Some(_) => 2,
            None => u8::from(self.args.iter().any(|arg| arg.1.is_loose())),
        }
    }
}
