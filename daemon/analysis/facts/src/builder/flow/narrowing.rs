//! What conditions prove about variables.

use crate::{Builder, Expr, ExprId, Namespace, Span};

/// More proofs than this at one place are forgotten, the oldest first. A long chain of `&&` would
/// otherwise prove every earlier link again at each one.
const MAX_PROOFS: usize = 32;

/// When a condition comes out as `holds`, what is written at `subject` is `value`.
#[derive(Clone, Copy)]
pub struct Proof {
    holds: bool,
    pub(super) subject: Span,
    is_path: bool,
    pub(super) value: ExprId,
}

impl Proof {
    /// If the condition holds, the variable written at `name` is `value`.
    pub fn of_variable(name: impl Into<Span>, value: ExprId) -> Proof {
        Proof {
            holds: true,
            subject: name.into(),
            is_path: false,
            value,
        }
    }

    /// The same for a path such as `self.node`: see [`Builder::narrowed_path`].
    pub fn of_path(path: impl Into<Span>, value: ExprId) -> Proof {
        Proof {
            is_path: true,
            ..Proof::of_variable(path, value)
        }
    }

    /// The same proof, for the opposite condition.
    pub fn negated(self) -> Proof {
        Proof {
            holds: !self.holds,
            ..self
        }
    }

    pub(super) fn applies(self, outcome: bool) -> bool {
        self.holds == outcome
    }
}

impl Builder<'_> {
    /// `proof` of a type test, and what its failure proves: that the subject, whose value was
    /// `before`, is one of its other cases.
    pub fn proofs_of_test(&mut self, proof: Proof, before: ExprId) -> Vec<Proof> {
        let value = self.expr(Expr::Without(before, proof.value));
        vec![
            proof,
            Proof {
                value,
                ..proof.negated()
            },
        ]
    }

    /// What two conditions prove together, when the second runs only if the first comes out as
    /// `continues_if`. That is true for `&&` and false for `||`.
    pub fn join_proofs(
        &mut self,
        first: Vec<Proof>,
        second: Vec<Proof>,
        continues_if: bool,
    ) -> Vec<Proof> {
        // `shape is Circle || shape is Square` proves that it is one of the two.
        let stops = |proof: &&Proof| !proof.applies(continues_if);
        let mut either = Vec::new();
        for &one in first.iter().filter(stops) {
            let subject = self.text(one.subject);
            let mut others = second.iter().filter(stops);
            if let Some(other) = others.rfind(|other| self.text(other.subject) == subject) {
                let value = self.expr(Expr::Cases(one.value, other.value));
                either.push(Proof { value, ..one });
            }
        }
        let mut proofs = [first, second].concat();
        proofs.retain(|proof| proof.applies(continues_if));
        proofs.append(&mut either);
        proofs.split_off(proofs.len().saturating_sub(MAX_PROOFS))
    }

    /// Within `region`, the condition that gave `proofs` has come out as `outcome`.
    pub fn prove(&mut self, proofs: &[Proof], outcome: bool, region: Span) {
        if region.is_empty() {
            return;
        }
        for &proof in proofs.iter().filter(|proof| proof.applies(outcome)) {
            if proof.is_path {
                let paths = &mut self.flow.narrowed_paths;
                paths.retain(|(_, earlier)| earlier.end > region.start);
                paths.drain(..paths.len().saturating_sub(MAX_PROOFS));
                paths.push((proof, region));
            } else {
                self.narrow(proof.subject, proof.value, region);
            }
        }
    }

    /// Within `region`, the variable `name` is `value`, provided that anything is known about
    /// `value`.
    pub fn narrow(&mut self, name: impl Into<Span>, value: ExprId, region: Span) {
        if !self.facts[self.scope].kind.is_local() {
            return;
        }
        let name = name.into();
        let before = self.quiet_name(self.text(name), name.start, Namespace::VALUE);
        let narrowed = self.either(value, before);
        let decl = self.local(self.text(name), region.start, ExprId::UNKNOWN, narrowed);
        self.visible[decl.index()].end = region.end;
        self.name_spans[decl.index()] = Span::default();
        self.flow.narrowings.insert(decl, before);
    }

    /// `value`, unless more is proved about the path that is written at `path`.
    pub fn narrowed_path(&mut self, path: impl Into<Span>, mut value: ExprId) -> ExprId {
        let path = path.into();
        let offset = self.lookup_offset.unwrap_or(path.start);
        for index in 0..self.flow.narrowed_paths.len() {
            let (proof, region) = self.flow.narrowed_paths[index];
            if region.contains(offset) && self.text(proof.subject) == self.text(path) {
                value = self.either(proof.value, value);
            }
        }
        value
    }
}
