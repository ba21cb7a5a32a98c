//! Statements and conditions.

use fgd_facts::ExprId;
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn control(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Statements => {
                let outer = self.builder.open_block(node);
                // A lone expression is the value of its block.
                let value = if node.children().nth(1).is_none() {
                    self.passed_on(node.first_child())
                } else {
                    self.visit_children(node)
                };
                self.builder.set_scope(outer);
                value
            }
            Kind::If => self.conditional(node),
            Kind::Guard => {
                self.conditions(node);
                self.visit_optional(node.child(Kind::Statements));
                ExprId::UNKNOWN
            }
            Kind::For => self.for_loop(node),
            Kind::Switch => self.switch(node),
            Kind::Catch => {
                let outer = self.builder.open_block(node);
                self.builder
                    .local("error", 0, ExprId::UNKNOWN, ExprId::UNKNOWN);
                self.with_patterns(node, Field::Error, ExprId::UNKNOWN);
                self.builder.set_scope(outer);
                ExprId::UNKNOWN
            }
            Kind::Jump if self.builder.text(node).starts_with("return") => {
                let value = node.first_child().map_or(ExprId::UNKNOWN, |value| {
                    self.visit_expecting(value, self.body.wanted)
                });
                if !self.body.returned.is_known() && !node.has(Kind::Nil) {
                    self.body.returned = value;
                }
                ExprId::UNKNOWN
            }
            Kind::Jump if !self.builder.text(node).starts_with("throw") => ExprId::UNKNOWN,
            _ => self.visit_children(node),
        }
    }

    fn conditional(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.builder.open_block(node);
        self.conditions(node);
        let mut value = ExprId::UNKNOWN;
        for part in node.children() {
            match part.kind() {
                Kind::Else => _ = self.builder.set_scope(outer),
                Kind::Statements | Kind::If => value = value.max(self.passed_on(Some(part))),
                _ => {}
            }
        }
        self.builder.set_scope(outer);
        value
    }

    /// The grammar leaves the parts of all conditions, and of their patterns, side by side in the
    /// statement.
    fn conditions(&mut self, node: Node<'_>) {
        let parts: Vec<_> = node
            .parts()
            .filter(|part| !matches!(part.kind(), Kind::Statements | Kind::If | Kind::Else))
            .collect();
        let mut depth = 0;
        let ends_condition = |part: &Node<'_>| {
            depth += i32::from(part.kind() == Kind::Open) - i32::from(part.kind() == Kind::Close);
            depth == 0 && part.kind() == Kind::Comma
        };
        for condition in parts.split(ends_condition) {
            match condition
                .iter()
                .position(|part| part.kind() == Kind::Equals)
                .map(|equals| condition.split_at(equals))
            {
                Some((pattern, [_, written, rest @ ..])) => {
                    let value = self.visit(*written);
                    self.pattern_parts(pattern, value, written.end(), false);
                    rest.iter().for_each(|&part| _ = self.visit(part));
                }
                _ => condition.iter().for_each(|&part| _ = self.visit(part)),
            }
        }
    }

    fn for_loop(&mut self, node: Node<'_>) -> ExprId {
        let sequence = self.visit_field(node, Field::Collection);
        let declared = node
            .child(Kind::Annotation)
            .map_or(ExprId::UNKNOWN, |annotation| self.type_in(annotation));
        let element = if declared.is_known() {
            self.builder.instance(declared)
        } else {
            self.element(sequence)
        };
        let outer = self.builder.open_block(node);
        self.with_patterns(node, Field::Item, element);
        self.builder.set_scope(outer);
        ExprId::UNKNOWN
    }

    /// Matches `value` against the pattern in `field`, then lowers the rest of `node`.
    fn with_patterns(&mut self, node: Node<'_>, field: Field, value: ExprId) {
        for part in node
            .children()
            .filter(|part| !part.is_field(Field::Collection) && part.kind() != Kind::Annotation)
        {
            if part.is_field(field) {
                self.pattern(part, value, 0, field == Field::Item)
            } else {
                _ = self.visit(part)
            }
        }
    }

    fn switch(&mut self, node: Node<'_>) -> ExprId {
        let subject = self.visit_optional(node.first_child());
        let mut result = ExprId::UNKNOWN;
        for entry in node.children().skip(1) {
            if entry.kind() != Kind::SwitchEntry {
                self.visit(entry);
                continue;
            }
            let outer = self.builder.open_block(entry);
            for part in entry.children() {
                match (part.kind(), part.first_child()) {
                    (Kind::SwitchPattern, Some(pattern)) => {
                        self.pattern(pattern, subject, 0, false)
                    }
                    (Kind::Statements, _) if !result.is_known() => {
                        result = self.passed_on(Some(part))
                    }
                    _ => _ = self.passed_on(Some(part)),
                }
            }
            self.builder.set_scope(outer);
        }
        result
    }
}
