//! Blocks, branches and smart casts.

use fgd_facts::{ExprId, Proof, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// Lowers the statements of a block or a lambda, and returns the value of the last.
    pub(super) fn statements(&mut self, node: Node<'_>) -> ExprId {
        let outer = std::mem::replace(&mut self.block_end, node.end());
        let statements = node
            .children()
            .filter(|part| part.kind() != Kind::LambdaParameters);
        let last = statements.fold(ExprId::UNKNOWN, |_, statement| self.visit(statement));
        self.block_end = outer;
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
        let proofs = self.condition(condition);
        let last = if then.kind() == Kind::Block {
            then.children().last()
        } else {
            Some(then)
        };
        let exits = last.is_some_and(|last| matches!(last.kind(), Kind::Return | Kind::Throw));
        self.builder.prove(&proofs, true, then.span());
        self.builder.prove(
            &proofs,
            false,
            Span::new(then.end(), if exits { self.block_end } else { node.end() }),
        );
        let (then, otherwise) = (self.visit(then), self.visit_optional(parts.next()));
        self.builder.union(then, otherwise)
    }

    /// Lowers a condition, and returns what it proves.
    pub(super) fn condition(&mut self, node: Node<'_>) -> Vec<Proof> {
        let mut parts = node.children();
        match (node.kind(), parts.next(), parts.next()) {
            (Kind::Transparent, Some(inner), None) => self.condition(inner),
            (Kind::Unary, Some(inner), _) if node.has(Kind::Not) => self
                .condition(inner)
                .into_iter()
                .map(Proof::negated)
                .collect(),
            (Kind::Is, Some(subject), _) => {
                self.visit(subject);
                Vec::from_iter(self.type_test(subject, node))
            }
            (Kind::Binary, Some(left), Some(right))
                if matches!(self.operator(left, right), "&&" | "||") =>
            {
                let (is_and, mut proofs) =
                    (self.operator(left, right) == "&&", self.condition(left));
                self.builder.prove(&proofs, is_and, right.span());
                proofs.extend(self.condition(right));
                proofs.retain(|proof| proof.holds == is_and);
                proofs
            }
            (Kind::Binary | Kind::Is, ..) => {
                self.visit_children(node);
                Vec::new()
            }
            _ => {
                self.visit(node);
                Vec::new()
            }
        }
    }

    fn type_test(&mut self, subject: Node<'_>, test: Node<'_>) -> Option<Proof> {
        let ty = self.type_in(test);
        let proof = Proof {
            holds: !test.has(Kind::Not),
            name: subject.span(),
            value: self.builder.instance(ty),
        };
        matches!(subject.kind(), Kind::Identifier | Kind::This).then_some(proof)
    }

    pub(super) fn when(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.builder.open_block(node);
        let header = node.child(Kind::WhenSubject);
        let (declared, mut subject) = (
            header.and_then(|header| header.child(Kind::Variable)),
            header.and_then(|header| header.children().last()),
        );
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
            let conditions: Vec<_> = entry.fields(Field::Condition).collect();
            let mut proofs = Vec::new();
            for &condition in &conditions {
                match subject.filter(|_| condition.kind() == Kind::TypeTest) {
                    Some(subject) => proofs.extend(self.type_test(subject, condition)),
                    None => proofs.extend(self.condition(condition)),
                }
            }
            for body in entry
                .children()
                .filter(|part| !part.is_field(Field::Condition))
            {
                self.builder.prove(
                    if conditions.len() == 1 { &proofs } else { &[] },
                    true,
                    body.span(),
                );
                let result = self.visit(body);
                value = self.builder.union(value, result);
            }
        }
        self.builder.set_scope(outer);
        value
    }
}
