//! What conditions prove about variables.

use fgd_common::{Condition, FlowLowering};
use fgd_facts::{Exit, Expr, ExprId, Proof, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl<'s> FlowLowering<'s> for Lowerer<'s> {
    fn condition(&mut self, node: Node<'_>) -> Condition {
        match (node.kind(), node.first_child(), node.field(Field::Right)) {
            (Kind::Parenthesized, Some(inner), _) => self.condition(inner),
            (Kind::NotOperator, Some(inner), _) => self.condition(inner).negated(),
            (Kind::BooleanOperator, Some(left), Some(right)) => {
                self.logical(left, right, node.has(Kind::And))
            }
            (Kind::NotOperator | Kind::BooleanOperator, ..) => {
                Condition::plain(self.visit_children(node))
            }
            (Kind::Call, ..) => {
                let value = self.visit(node);
                let proofs = self.proofs_of_call(node, value).unwrap_or_default();
                Condition { value, proofs }
            }
            (Kind::Comparison, Some(left), _) if left.kind() == Kind::Call => {
                let values = self.visit_each(node);
                Condition::proving(self.proof_of_exact_type(node, left, &values))
            }
            _ => Condition::plain(self.visit(node)),
        }
    }

    fn exit(&self, node: Node<'_>) -> Exit {
        match (node.kind(), node.last_child()) {
            (Kind::Block | Kind::Else, Some(last)) => self.exit(last),
            (Kind::Return | Kind::Raise, _) => Exit::Leaves,
            (Kind::Jump, _) => Exit::Jumps,
            _ => Exit::FallsThrough,
        }
    }
}

impl Lowerer<'_> {
    /// What a test of its first argument proves when it succeeds, and when it fails.
    fn proofs_of_call(&mut self, node: Node<'_>, call: ExprId) -> Option<Vec<Proof>> {
        let written = node.field(Field::Arguments)?.first_child()?;
        let Expr::Call { args, .. } = self.builder.facts()[call] else {
            return None;
        };
        let (&subject, more) = self.builder.facts().list(args).split_first()?;
        let classes = more.first().copied();
        let value = match (self.standard_name(node.field(Field::Function)?), classes) {
            (Some("isinstance"), Some(classes)) => {
                let classes = self.any_of(classes);
                self.builder.instance(classes)
            }
            (Some("issubclass"), Some(classes)) => self.any_of(classes),
            (Some("hasattr" | "getattr" | "len" | "callable" | "any" | "all"), _) => return None,
            // Whether it returns a `TypeGuard` is for the resolver to find.
            _ => self.builder.expr(Expr::Guarded(call)),
        };
        let proof = proof(written, value)?;
        let subject = self.builder.narrowed_path(written, subject);
        Some(self.builder.proofs_of_test(proof, subject))
    }

    /// `type(shape) is Circle`.
    fn proof_of_exact_type(
        &mut self,
        node: Node<'_>,
        call: Node<'_>,
        values: &[ExprId],
    ) -> Option<Proof> {
        let (&[_, class], "type") = (values, self.standard_name(call.field(Field::Function)?)?)
        else {
            return None;
        };
        let operator = Span::new(call.end(), node.last_child()?.start());
        let instance = self.builder.instance(class);
        let proof = proof(call.field(Field::Arguments)?.first_child()?, instance)?;
        match self.builder.text(operator).trim() {
            "is" | "==" => Some(proof),
            "is not" | "!=" => Some(proof.negated()),
            _ => None,
        }
    }

    /// A class, or any in a tuple of classes.
    fn any_of(&mut self, classes: ExprId) -> ExprId {
        let items = self.builder.facts().items(classes).to_vec();
        let union = items
            .into_iter()
            .reduce(|any, class| self.builder.union(any, class));
        union.unwrap_or(classes)
    }
}

/// That `subject` is `value`, if it is something that can be narrowed.
pub(super) fn proof(subject: Node<'_>, value: ExprId) -> Option<Proof> {
    match subject.kind() {
        Kind::Identifier => Some(Proof::of_variable(subject, value)),
        Kind::Attribute => Some(Proof::of_path(subject, value)),
        _ => None,
    }
}
