//! Blocks, branches and smart casts.

use fgd_common::{Condition, FlowLowering};
use fgd_facts::{Exit, ExprId, Proof};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl<'s> FlowLowering<'s> for Lowerer<'s> {
    fn condition(&mut self, node: Node<'_>) -> Condition {
        let mut parts = node.children();
        match (node.kind(), parts.next(), parts.next()) {
            (Kind::Transparent, Some(inner), None) => self.condition(inner),
            (Kind::Unary, Some(inner), _) if node.has(Kind::Not) => self.condition(inner).negated(),
            (Kind::Is, Some(subject), _) => {
                self.visit(subject);
                self.type_test(subject, node)
            }
            (Kind::Binary, Some(left), Some(right))
                if matches!(self.operator(left, right), "&&" | "||") =>
            {
                self.logical(left, right, self.operator(left, right) == "&&")
            }
            (Kind::Binary | Kind::Is, ..) => Condition::plain(self.visit_children(node)),
            _ => Condition::plain(self.visit(node)),
        }
    }

    fn exit(&self, node: Node<'_>) -> Exit {
        match (node.kind(), node.last_child()) {
            (Kind::Block, Some(last)) => self.exit(last),
            (Kind::Return | Kind::Throw, _) => Exit::Leaves,
            _ => Exit::FallsThrough,
        }
    }
}

impl Lowerer<'_> {
    /// Lowers the statements of a block or a lambda, and returns the value of the last.
    pub(super) fn statements(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.builder.set_block_end(node.end());
        let statements = node
            .children()
            .filter(|part| part.kind() != Kind::LambdaParameters);
        let last = statements.fold(ExprId::UNKNOWN, |_, statement| self.visit(statement));
        self.builder.set_block_end(outer);
        last
    }

    /// `for (name in items)` and `catch (name: Type)`.
    pub(super) fn binding_statement(&mut self, node: Node<'_>) {
        let outer = self.builder.open_block(node);
        let mut parts = node.children().filter(|part| part.kind() != Kind::Label);
        match (node.kind(), parts.next(), parts.next()) {
            (Kind::For, Some(target), Some(items)) => {
                let iterated = self.visit(items);
                let iterator = self.builder.invoke(iterated, "iterator", &[]);
                let element = self.builder.invoke(iterator, "next", &[]);
                self.bind(target, items.end(), element, target);
            }
            _ => self.bind(node, node.start(), ExprId::UNKNOWN, node),
        }
        parts.for_each(|body| _ = self.visit(body));
        self.builder.set_scope(outer);
    }

    pub(super) fn branch(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        let (Some(condition), Some(then)) = (parts.next(), parts.next()) else {
            return self.visit_children(node);
        };
        let proofs = self.condition(condition).proofs;
        self.if_else(node, &proofs, then, parts.next())
    }

    fn type_test(&mut self, subject: Node<'_>, test: Node<'_>) -> Condition {
        let ty = self.type_in(test);
        let proof = Proof::of_variable(subject, self.builder.instance(ty));
        let can_narrow = matches!(subject.kind(), Kind::Identifier | Kind::This);
        let condition = Condition::proving(can_narrow.then_some(proof));
        if test.has(Kind::Not) {
            condition.negated()
        } else {
            condition
        }
    }

    pub(super) fn when(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.builder.open_block(node);
        let header = node.child(Kind::WhenSubject);
        let declared = header.and_then(|header| header.child(Kind::Variable));
        let mut subject = header.and_then(|header| header.children().last());
        let tested = self.visit_optional(subject);
        if let Some(variable) = declared {
            self.bind(variable, header.map_or(0, Node::end), tested, variable);
            subject = variable.child(Kind::Identifier);
        }
        let mut value = ExprId::UNKNOWN;
        for entry in node
            .children()
            .filter(|part| part.kind() != Kind::WhenSubject)
        {
            let mut proofs = None;
            for test in entry.fields(Field::Condition) {
                let condition = match subject {
                    Some(subject) if test.kind() == Kind::TypeTest => self.type_test(subject, test),
                    _ => self.condition(test),
                };
                // A comma between conditions is an `||`.
                proofs = Some(match proofs {
                    Some(earlier) => self.builder.join_proofs(earlier, condition.proofs, false),
                    None => condition.proofs,
                });
            }
            let proofs = proofs.unwrap_or_default();
            for body in entry
                .children()
                .filter(|part| !part.is_field(Field::Condition))
            {
                self.builder.prove(&proofs, true, body.span());
                let result = self.visit(body);
                value = self.builder.union(value, result);
            }
        }
        self.builder.set_scope(outer);
        value
    }
}
