//! Blocks, statements and branches.

use fgd_common::FlowLowering;
use fgd_facts::ExprId;
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn block(&mut self, node: Node<'_>) {
        let declares = |part: Node<'_>| {
            use Kind::{
                ClassDeclaration, Enum, FunctionDeclaration, Interface, TypeAlias, Variables,
            };
            matches!(
                part.kind(),
                Variables | FunctionDeclaration | ClassDeclaration | Interface | TypeAlias | Enum
            )
        };
        let outer = self.builder.scope();
        if node.children().any(declares) {
            self.builder.open_block(node);
        }
        self.visit_statements(node);
        self.builder.set_scope(outer);
    }

    pub(super) fn statement(&mut self, node: Node<'_>) {
        let Some(call) = node
            .first_child()
            .filter(|inner| inner.kind() == Kind::Call)
        else {
            self.visit_children(node);
            return;
        };
        if self.test_definition(call).is_some() || self.prototype_call(call).is_some() {
            return;
        }
        self.call_statement(call, node.end());
    }

    /// An `if` or a `while`.
    pub(super) fn branch(&mut self, node: Node<'_>) {
        let body = node.field(Field::Consequence).or(node.field(Field::Body));
        let (Some(test), Some(body)) = (node.field(Field::Condition), body) else {
            self.visit_children(node);
            return;
        };
        let proofs = self.condition(test).proofs;
        if node.kind() == Kind::While {
            self.loop_body(node.span(), &proofs, body);
        } else {
            self.if_else(node, &proofs, body, node.field(Field::Alternative));
        }
    }

    pub(super) fn switch(&mut self, node: Node<'_>) {
        let subject = node.field(Field::Value).and_then(Node::first_child);
        let value = self.visit_optional(subject);
        let outer = self.builder.open_block(node);
        for case in node.fields(Field::Body).flat_map(Node::children) {
            if let (Some(subject), Some(label)) = (subject, case.field(Field::Value)) {
                let proof = self.proof_of_tag(subject, value, label);
                self.builder.prove(proof.as_slice(), true, case.span());
            }
            self.visit_statements(case);
        }
        self.builder.set_scope(outer);
    }

    pub(super) fn conditional(&mut self, node: Node<'_>) -> ExprId {
        match [Field::Condition, Field::Consequence, Field::Alternative]
            .map(|field| node.field(field))
        {
            [Some(test), Some(then), Some(otherwise)] => self.ternary(test, then, otherwise),
            _ => self.visit_children(node),
        }
    }
}
