//! Operators, and what conditions prove about variables.

use fgd_common::{Condition, FlowLowering};
use fgd_facts::{DeclKind, Exit, Expr, ExprId, Proof, Span};
use fgd_syntax::Lowering;

use super::{CLASS, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl<'s> FlowLowering<'s> for Lowerer<'s> {
    fn condition(&mut self, node: Node<'_>) -> Condition {
        match (node.kind(), node.first_child()) {
            // A comment before the parenthesis may be a JSDoc cast.
            (Kind::Parenthesized, Some(inner))
                if matches!(inner.kind(), Kind::Binary | Kind::Unary | Kind::Call)
                    && !self.follows_comment(node.start()) =>
            {
                self.condition(inner)
            }
            (Kind::Unary, Some(inner)) if node.has(Kind::Not) => Condition {
                value: self.boolean,
                ..self.condition(inner).negated()
            },
            (Kind::Binary, Some(left)) if let Some(right) = node.field(Field::Right) => {
                self.binary(node, left, right)
            }
            (Kind::Unary | Kind::Binary, _) => Condition::plain(self.visit_children(node)),
            (Kind::Call, _) => {
                let value = self.visit(node);
                let proofs = self.proofs_of_call(node, value).unwrap_or_default();
                Condition { value, proofs }
            }
            _ => Condition::plain(self.visit(node)),
        }
    }

    fn exit(&self, node: Node<'_>) -> Exit {
        match (node.kind(), node.last_child()) {
            (Kind::Block, Some(last)) => self.exit(last),
            (Kind::Return | Kind::Exit, _) => Exit::Leaves,
            _ => Exit::FallsThrough,
        }
    }
}

impl Lowerer<'_> {
    fn binary(&mut self, node: Node<'_>, left: Node<'_>, right: Node<'_>) -> Condition {
        if node.has(Kind::And) || node.has(Kind::Or) {
            return self.logical(left, right, node.has(Kind::And));
        }
        let first = self.visit(left);
        if node.has(Kind::InstanceOf) {
            let class = self.reference(right, CLASS);
            let instance = self.builder.instance(class);
            let proofs = self
                .proofs_of_test(left, first, instance)
                .unwrap_or_default();
            return Condition {
                value: self.boolean,
                proofs,
            };
        }
        let second = self.visit(right);
        if node.has(Kind::Equals) || node.has(Kind::Differs) {
            let equals = Condition::proving(self.proof_of_tag(left, first, right));
            let condition = if node.has(Kind::Equals) {
                equals
            } else {
                equals.negated()
            };
            return Condition {
                value: self.boolean,
                ..condition
            };
        }
        let operands = [first, second];
        let is_string =
            |&operand: &ExprId| self.builder.facts().without_content(operand) == self.string;
        let operator = self.builder.text(Span::new(left.end(), right.start()));
        if operands.iter().any(is_string) && operator.trim_ascii() == "+" {
            return Condition::plain(self.builder.concatenation(&operands, self.string));
        }
        Condition::default()
    }

    /// A guard tests its first argument or, when it takes none, its receiver.
    fn proofs_of_call(&mut self, node: Node<'_>, call: ExprId) -> Option<Vec<Proof>> {
        let receiver = || node.field(Field::Function)?.field(Field::Object);
        let subject = node
            .field(Field::Arguments)?
            .first_child()
            .or_else(receiver)?;
        let Expr::Call { args, .. } = self.builder.facts()[call] else {
            return None;
        };
        let before = self
            .builder
            .facts()
            .list(args)
            .first()
            .copied()
            .unwrap_or_default();
        let guarded = self.builder.expr(Expr::Guarded(call));
        self.proofs_of_test(subject, before, guarded)
    }

    /// What it proves that `subject`, whose value is `before`, is like `tested`, and what that it
    /// is not.
    fn proofs_of_test(
        &mut self,
        subject: Node<'_>,
        before: ExprId,
        tested: ExprId,
    ) -> Option<Vec<Proof>> {
        let proof = self.proof(subject, tested)?;
        Some(self.builder.proofs_of_test(proof, before))
    }

    pub(super) fn proof(&self, subject: Node<'_>, value: ExprId) -> Option<Proof> {
        match subject.kind() {
            Kind::Member => Some(Proof::of_path(subject, value)),
            Kind::Identifier => {
                // Narrowing anything but a local would hide a symbol behind one.
                let decl = &self.builder.facts()[self.find(self.builder.text(subject))?];
                let is_local = matches!(decl.kind, DeclKind::Variable | DeclKind::Parameter)
                    && !decl.is_symbol();
                is_local.then(|| Proof::of_variable(subject, value))
            }
            _ => None,
        }
    }
}
