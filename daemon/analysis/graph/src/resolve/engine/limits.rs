//! Bounds the depth and the work of one use. What a limit cuts short is neither kept nor proved.

use rustc_hash::FxHashSet;

use crate::resolve::types::ty::DeclRef;
use crate::resolve::{Question, Resolver};

/// How many steps may wait on each other.
const MAX_DEPTH: u32 = 600;
/// How many steps one use may take.
const FUEL: u32 = 20_000;
/// Few uses take more steps than this.
const USUAL_STEPS: u32 = 100;
/// Once this many uses of a file have run out of fuel, the rest get only [`SCANT_FUEL`].
const MAX_EXHAUSTED_USES: u32 = 16;
const SCANT_FUEL: u32 = 1000;

#[derive(Default)]
pub struct Limits {
    depth: u32,
    steps: u32,
    cut: Option<Cut>,
    exhausted_uses: u32,
    /// Declarations whose types reach a limit even when they are asked for first.
    hopeless: FxHashSet<DeclRef>,
}

#[derive(Clone, Copy)]
enum Cut {
    Fuel,
    /// With the innermost declaration whose type was being worked out.
    Depth(Option<DeclRef>),
}

impl Limits {
    /// Called for each question that is abandoned, innermost first.
    pub fn note_cut(&mut self, question: Question) {
        if let (Some(Cut::Depth(None)), Question::DeclType(decl)) = (self.cut, question) {
            self.cut = Some(Cut::Depth(Some(decl)));
        }
    }
}

impl Resolver<'_> {
    /// Takes one step of a recursion, unless a limit is reached.
    #[inline]
    pub fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let limits = &mut self.limits;
        if limits.cut.is_some() {
            return None;
        }
        if limits.depth >= MAX_DEPTH {
            limits.cut = Some(Cut::Depth(None));
            return None;
        }
        let fuel = if limits.exhausted_uses < MAX_EXHAUSTED_USES {
            FUEL
        } else {
            SCANT_FUEL
        };
        if limits.steps >= fuel {
            limits.exhausted_uses += 1;
            limits.cut = Some(Cut::Fuel);
            return None;
        }
        limits.depth += 1;
        limits.steps += 1;
        let result = step(self);
        self.limits.depth -= 1;
        Some(result)
    }

    #[inline]
    pub fn is_cut_short(&self) -> bool {
        self.limits.cut.is_some()
    }

    /// Whether this use has taken so many steps that even cheap answers are worth keeping.
    #[inline]
    pub fn is_laborious(&self) -> bool {
        self.limits.steps > USUAL_STEPS
    }

    /// Does the work of one use, which may be started again. `None` if a limit cuts it short.
    pub fn within_limits<T>(&mut self, mut work: impl FnMut(&mut Self) -> T) -> Option<T> {
        // Work that has a memo of its own gains nothing from the far end, and stops there again.
        let mut far_ends = Vec::new();
        loop {
            let result = work(self);
            match self.end_attempt() {
                None => return Some(result),
                Some(Cut::Depth(Some(deepest)))
                    if !far_ends.contains(&deepest) && self.resolve_from_far_end(deepest) =>
                {
                    far_ends.push(deepest);
                }
                Some(_) => return None,
            }
        }
    }

    fn end_attempt(&mut self) -> Option<Cut> {
        self.memo.end_use();
        self.limits.steps = 0;
        self.limits.cut.take()
    }

    /// Works out a chain that is too deep in pieces, starting with its far end. Otherwise its last
    /// link would have a type only if earlier lines happened to use those before it.
    ///
    /// ```python
    /// def step_1000(): return step_999()
    /// def step_999(): return step_998()
    /// ```
    fn resolve_from_far_end(&mut self, deepest: DeclRef) -> bool {
        let mut waiting = vec![deepest];
        while let Some(&decl) = waiting.last() {
            if self.limits.hopeless.contains(&decl) {
                break;
            }
            self.decl_type(decl);
            match self.end_attempt() {
                None if self.memo.answer_to(Question::DeclType(decl)).is_some() => {
                    waiting.pop();
                }
                Some(Cut::Depth(Some(deeper))) if !waiting.contains(&deeper) => {
                    waiting.push(deeper);
                }
                _ => break,
            }
        }
        self.limits.hopeless.extend(&waiting);
        waiting.is_empty()
    }
}
