//! What conditions prove about variables.

use super::Builder;
use crate::{ExprId, Namespace, Span};

/// When a condition comes out as `holds`, the variable written at `name` is `value`.
#[derive(Clone, Copy)]
pub struct Proof {
    pub holds: bool,
    pub name: Span,
    pub value: ExprId,
}

impl Proof {
    /// The same proof, for the opposite condition.
    pub fn negated(self) -> Proof {
        Proof {
            holds: !self.holds,
            ..self
        }
    }
}

impl Builder<'_> {
    /// Within `region`, the condition that gave `proofs` has come out as `outcome`.
    pub fn prove(&mut self, proofs: &[Proof], outcome: bool, region: Span) {
        for proof in proofs.iter().filter(|proof| proof.holds == outcome) {
            self.narrow(proof.name, proof.value, region);
        }
    }

    /// Within `region`, the variable `name` is `value`, provided that anything is known about
    /// `value`.
    pub fn narrow(&mut self, name: impl Into<Span>, value: ExprId, region: Span) {
        if self.facts[self.scope].kind.is_local() {
            let name = name.into();
            let before = self.quiet_name(self.text(name), name.start, Namespace::VALUE);
            let narrowed = self.either(value, before);
            let decl = self.local(self.text(name), region.start, ExprId::UNKNOWN, narrowed);
            self.visible[decl.index()].end = region.end;
            self.name_spans[decl.index()] = Span::default();
            self.narrowings.insert(decl, before);
        }
    }
}
