//! Ranks the overloads that take a call's arguments.
//!
//! The code is taken to compile, so exactly one overload is the best. A candidate is dropped only
//! when another is better whatever the unknown types turn out to be.

use std::cmp::Ordering;

use fgd_facts::{Flags, Generics, Overloads};
use smallvec::SmallVec;

use crate::resolve::calls::arguments::Pairing;
use crate::resolve::calls::fit::Fit;
use crate::resolve::calls::{Call, Callee};
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Resolver};

/// Past this many suitable overloads no choice is made, since they are compared in pairs.
pub const MAX_COMPARED: usize = 64;

pub struct Candidate {
    decl: DeclRef,
    args: SmallVec<[Passed; 4]>,
    /// The type of each argument that is gathered into a last parameter, if it gathers them.
    rest: Option<Ty>,
    parameter_count: usize,
}

/// One argument, as one overload takes it.
#[derive(Clone, Copy)]
struct Passed {
    actual: Ty,
    expected: Ty,
    fit: Fit,
}

/// A compiler tries overloads in rounds, and stops at the first round in which one applies.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Strict,
    /// With boxing and user-defined conversions.
    Loose,
    Gathering,
}

impl Candidate {
    pub fn worst_fit(&self) -> Fit {
        let fits = self.args.iter().map(|arg| arg.fit);
        fits.max().unwrap_or(Fit::EXACT)
    }

    fn is_viable(&self) -> bool {
        self.worst_fit() != Fit::No
    }

    fn earliest_phase(&self) -> Phase {
        if self.rest.is_some() {
            Phase::Gathering
        } else if self.args.iter().any(|arg| arg.fit.is_loose()) {
            Phase::Loose
        } else {
            Phase::Strict
        }
    }
}

impl<'g> Resolver<'g> {
    pub fn candidate(&mut self, callee: Callee, pairing: &Pairing, call: Call<'g>) -> Candidate {
        let mut args: SmallVec<[Passed; 4]> = SmallVec::new();
        for &(position, param) in &pairing.pairs {
            let expected = self.decl_type_in(param, callee.env);
            let actual = self.argument(call.file, call.args[position]);
            let is_gathered = self.has_flag(param, Flags::REST);
            let fit = if !is_gathered && self.deduces_another_type(&args, actual, expected) {
                Fit::No
            } else {
                self.fit(actual, expected)
            };
            args.push(Passed {
                actual,
                expected,
                fit,
            });
        }
        let params = self.params(callee.decl);
        let mut rest = None;
        if let Some(&gathering) = params.iter().find(|&&it| self.has_flag(it, Flags::REST)) {
            rest = Some(self.decl_type_in(gathering, callee.env));
            if let Some(last) = args.last_mut()
                && let Some((array, fit)) = self.array_fit(gathering, callee, call)
                && (fit < Fit::Maybe || fit < last.fit)
            {
                last.expected = array;
                last.fit = fit;
                rest = None;
            }
        }
        Candidate {
            decl: callee.decl,
            args,
            rest,
            parameter_count: params.len(),
        }
    }

    /// A template's parameter is deduced to be one type, with no conversions.
    ///
    /// ```cpp
    /// template <class T> T larger(T a, T b);
    /// larger(cart, invoice);
    /// ```
    fn deduces_another_type(&mut self, earlier: &[Passed], actual: Ty, expected: Ty) -> bool {
        self.rules.generics == Generics::Templates
            && matches!(expected, Ty::Param(_))
            && earlier.iter().any(|other| {
                other.expected == expected
                    && self.fit(actual, other.actual) == Fit::No
                    && self.fit(other.actual, actual) == Fit::No
            })
    }

    /// The candidates that no other beats. They come nearest first.
    pub fn best(&mut self, mut candidates: Vec<Candidate>) -> Decls {
        if candidates.iter().any(Candidate::is_viable) {
            candidates.retain(Candidate::is_viable);
        }
        // Cfg variants may differ in their parameters, and are still no overloads of each other.
        let is_for_here = |candidate: &Candidate| !self.is_for_another_platform(candidate.decl);
        if candidates.iter().any(is_for_here) {
            candidates.retain(is_for_here);
        }
        if self.rules.overloads == Overloads::Signatures {
            candidates.truncate(1);
        }
        let mut unbeaten = Decls::new();
        if candidates.len() <= MAX_COMPARED {
            for (index, candidate) in candidates.iter().enumerate() {
                let is_beaten = candidates.iter().enumerate().any(|(position, rival)| {
                    position != index && self.beats(rival, candidate, position < index)
                });
                if !is_beaten {
                    unbeaten.push(candidate.decl);
                }
            }
        }
        if unbeaten.is_empty() {
            return candidates.iter().map(|candidate| candidate.decl).collect();
        }
        unbeaten
    }

    /// Whether `rival` suits the call whenever `other` does, and better.
    fn beats(&mut self, rival: &Candidate, other: &Candidate, rival_is_nearer: bool) -> bool {
        let mut is_better = false;
        let mut is_worse = false;
        let mut is_alike = true;
        for (&ours, &theirs) in rival.args.iter().zip(&other.args) {
            if self.is_same_parameter(ours.expected, theirs.expected) {
                continue;
            }
            let Some(order) = self.compare_passed(ours, theirs) else {
                return false;
            };
            is_alike = false;
            is_better |= order.is_lt();
            is_worse |= order.is_gt();
        }
        if rival.earliest_phase() != other.earliest_phase() {
            return rival.earliest_phase() < other.earliest_phase();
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
            // Fewer defaults to fill in is better, and so is gathering fewer arguments.
            let has_fewer = rival.parameter_count < other.parameter_count;
            return is_alike && has_fewer == rival.rest.is_none();
        }
        is_alike && rival_is_nearer && self.stands_for(rival.decl, other.decl)
    }

    /// `Less` when `ours` is the better way to take an argument; `None` when it may be no way.
    fn compare_passed(&mut self, ours: Passed, theirs: Passed) -> Option<Ordering> {
        let Fit::Yes(our_cost) = ours.fit else {
            return None;
        };
        Some(match theirs.fit {
            Fit::Yes(their_cost) => our_cost
                .cmp(&their_cost)
                .then_with(|| self.specificity(ours.expected, theirs.expected)),
            _ if ours.fit == Fit::EXACT => Ordering::Less,
            // Were both to apply with neither the narrower, the call would not compile.
            _ if self.fit(theirs.expected, ours.expected) == Fit::No => Ordering::Less,
            _ => Ordering::Greater,
        })
    }

    /// `Less` when every value of the type `first` is a `second` and not the other way round.
    fn specificity(&mut self, first: Ty, second: Ty) -> Ordering {
        let second_is_narrower = self.fit(second, first).is_direct();
        let first_is_narrower = self.fit(first, second).is_direct();
        second_is_narrower.cmp(&first_is_narrower)
    }

    /// Of two functions with like parameters, whether the nearer overrides, declares or is a cfg
    /// variant of the other. If not, they differ in something that types here do not record.
    fn stands_for(&mut self, nearer: DeclRef, other: DeclRef) -> bool {
        let are_neighbours = nearer.file == other.file
            && self.decl(nearer).scope == self.decl(other).scope
            && self.is_left_out(nearer) == self.is_left_out(other);
        !are_neighbours || self.qualifier_differences(nearer, other) == 0
    }
}
