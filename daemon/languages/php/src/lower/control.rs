//! Branches, loops, operators, and what conditions prove about variables.

use fgd_common::{Condition, FlowLowering};
use fgd_facts::{Exit, ExprId, Proof, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl<'s> FlowLowering<'s> for Lowerer<'s> {
    fn condition(&mut self, node: Node<'_>) -> Condition {
        match (node.kind(), node.first_child(), node.field(Field::Right)) {
            (Kind::Transparent, Some(inner), _) => self.condition(inner),
            (Kind::Unary, Some(inner), _) if node.has(Kind::Not) => self.condition(inner).negated(),
            (Kind::Binary, Some(left), Some(right)) => self.binary(node, left, right),
            (Kind::Binary | Kind::Unary | Kind::Transparent, ..) => {
                Condition::plain(self.visit_children(node))
            }
            _ => Condition::plain(self.visit(node)),
        }
    }

    fn exit(&self, node: Node<'_>) -> Exit {
        match (node.kind(), node.last_child()) {
            (Kind::Block | Kind::Catch | Kind::Case | Kind::Statement, Some(last)) => {
                self.exit(last)
            }
            (Kind::Return | Kind::Throw, _) => Exit::Leaves,
            (Kind::Exit, _) => Exit::Jumps,
            _ => Exit::FallsThrough,
        }
    }
}

impl Lowerer<'_> {
    fn binary(&mut self, node: Node<'_>, left: Node<'_>, right: Node<'_>) -> Condition {
        if node.has(Kind::And) || node.has(Kind::Or) {
            // Unlike `??`, these give a boolean.
            return Condition::proving(self.logical(left, right, node.has(Kind::And)).proofs);
        }
        let first = self.visit(left);
        if node.has(Kind::InstanceOf) {
            let class = if right.kind() == Kind::Name {
                self.class_name(right)
            } else {
                self.visit(right)
            };
            let proof = Proof::of_variable(left, self.builder.instance(class));
            return Condition::proving((left.kind() == Kind::Variable).then_some(proof));
        }
        let second = self.visit(right);
        Condition::plain(
            match self
                .builder
                .text(Span::new(left.end(), right.start()))
                .trim()
            {
                "." => self
                    .builder
                    .concatenation(&[first, second], ExprId::UNKNOWN),
                _ if node.has(Kind::Coalesce) => self.builder.union(first, second),
                _ => ExprId::UNKNOWN,
            },
        )
    }

    pub(super) fn conditional(&mut self, node: Node<'_>) -> ExprId {
        match [Field::Condition, Field::Body, Field::Alternative].map(|field| node.field(field)) {
            [Some(test), Some(then), Some(otherwise)] => self.ternary(test, then, otherwise),
            // `$cart ?: $default`.
            [Some(test), None, Some(otherwise)] => self.logical(test, otherwise, false).value,
            _ => self.visit_children(node),
        }
    }

    /// An `if` with its `elseif` and `else` arms.
    pub(super) fn branch(&mut self, node: Node<'_>) {
        let mut branches = self.builder.begin_branches(node);
        for arm in std::iter::once(node).chain(node.fields(Field::Alternative)) {
            let proofs = arm
                .field(Field::Condition)
                .map(|test| self.condition(test).proofs);
            if let Some(body) = arm.field(Field::Body) {
                self.arm(&mut branches, proofs.as_deref(), body);
            }
        }
        self.builder.end_branches(branches);
    }

    pub(super) fn loop_statement(&mut self, node: Node<'_>) {
        let mut proofs = Vec::new();
        for part in node.children() {
            if part.is_field(Field::Body) {
                self.loop_body(node.span(), &proofs, part);
            } else if part.is_field(Field::Condition) {
                proofs = self.condition(part).proofs;
            } else {
                self.visit(part);
            }
        }
    }

    /// The cases of a `switch`, or a `try` with its `catch` clauses.
    pub(super) fn alternatives(&mut self, node: Node<'_>) {
        let is_arm = |kind| matches!(kind, Kind::Case | Kind::Catch);
        self.statement_with_arms(node, is_arm, |this, branches, part| {
            let arm = this.builder.begin_arm(part.span(), Some(&[]));
            this.visit(part);
            let exit = match this.exit(part) {
                // `break` goes to the end of the `switch`.
                Exit::Jumps if part.kind() == Kind::Case => Exit::FallsThrough,
                exit => exit,
            };
            this.builder.end_arm(branches, arm, exit);
        });
    }
}
