//! Blocks, branches, loops and variables.

use fgd_facts::{Access, Expr, ExprId};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// A `match` takes its type from this many of its arms.
const SAMPLED_ARMS: usize = 3;

impl Lowerer<'_> {
    pub(super) fn control(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Block => self.block(node),
            Kind::AsyncBlock => {
                let value = self.visit_optional(node.first_child());
                self.future_value(value)
            }
            Kind::If => {
                let outer = self.builder.open_block(node);
                self.visit_field(node, Field::Condition);
                let then = self.branch(node.field(Field::Consequence));
                self.builder.set_scope(outer);
                let otherwise = self.branch(node.field(Field::Alternative));
                self.builder.either(then, otherwise)
            }
            Kind::While => self.visit_block(node),
            Kind::Loop => {
                let outer = std::mem::take(&mut self.broken);
                self.visit_field(node, Field::Body);
                std::mem::replace(&mut self.broken, outer)
            }
            Kind::Break => {
                let value = self.branch(node.children().last());
                if !self.broken.is_known() && !node.has(Kind::Lifetime) {
                    self.broken = value;
                }
                ExprId::UNKNOWN
            }
            Kind::LetCondition => {
                let value = self.visit_field(node, Field::Value);
                node.fields(Field::Pattern)
                    .for_each(|pattern| self.pattern(pattern, value, node.end()));
                ExprId::UNKNOWN
            }
            Kind::For => {
                let iterable = self.visit_field(node, Field::Value);
                let item = self.builder.invoke(iterable, "__item", &[]);
                let outer = self.builder.open_block(node);
                node.fields(Field::Pattern)
                    .for_each(|pattern| self.pattern(pattern, item, 0));
                self.visit_field(node, Field::Body);
                self.builder.set_scope(outer);
                ExprId::UNKNOWN
            }
            Kind::Match => self.match_expression(node),
            _ => self.visit_children(node),
        }
    }

    fn block(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.builder.open_block(node);
        let value = self
            .respelled_block(node)
            .unwrap_or_else(|| self.statements(node));
        self.builder.set_scope(outer);
        let is_discarded = node
            .children()
            .last()
            .is_some_and(|last| self.builder.text(last).ends_with(';'));
        if is_discarded { ExprId::UNKNOWN } else { value }
    }

    /// The value of one branch, unless it leaves open what the others say.
    fn branch(&mut self, node: Option<Node<'_>>) -> ExprId {
        let value = self.visit_optional(node);
        if self.is_empty_case(value) {
            ExprId::UNKNOWN
        } else {
            value
        }
    }

    /// Whether a value is `None`, `Err(…)` or `Pending`, which say nothing of what their type
    /// holds.
    fn is_empty_case(&self, value: ExprId) -> bool {
        let facts = self.builder.facts();
        match facts[value] {
            Expr::Instance(named) | Expr::Call { callee: named, .. } => {
                matches!(facts.last_name(named), "None" | "Err" | "Pending")
            }
            _ => false,
        }
    }

    fn match_expression(&mut self, node: Node<'_>) -> ExprId {
        let subject = self.visit_field(node, Field::Value);
        let mut result = ExprId::UNKNOWN;
        let mut sampled = 0;
        for arm in node.fields(Field::Body).flat_map(Node::children) {
            if arm.kind() != Kind::MatchArm {
                self.visit(arm);
                continue;
            }
            let outer = self.builder.open_block(arm);
            for part in arm.fields(Field::Pattern).flat_map(Node::children) {
                if part.is_field(Field::Condition) {
                    _ = self.visit(part)
                } else {
                    self.pattern(part, subject, 0)
                }
            }
            let value = self.branch(arm.field(Field::Value));
            self.builder.set_scope(outer);
            if value.is_known() && sampled < SAMPLED_ARMS {
                result = self.builder.either(result, value);
                sampled += 1;
            }
        }
        result
    }

    pub(super) fn let_declaration(&mut self, node: Node<'_>) {
        let initializer = node.field(Field::Value);
        let given = self.visit_optional(initializer);
        let value = node
            .field(Field::Type)
            .map_or(given, |written| self.annotated(written, initializer, given));
        self.visit_field(node, Field::Alternative);
        let Some(pattern) = node.field(Field::Pattern) else {
            return;
        };
        if pattern.kind() != Kind::Identifier {
            return self.pattern(pattern, value, node.end());
        }
        let name = self.name_text(pattern);
        let variable = self.builder.local(name, node.end(), ExprId::UNKNOWN, value);
        if self.is_inactive {
            // Its twin, if it has one, is the one that later statements mean.
            let twin = self
                .builder
                .quiet_name(name, node.start(), fgd_facts::Namespace::VALUE);
            self.builder.decl(variable).value = self.builder.either(twin, value);
        }
        let is_empty = |text: &str| {
            matches!(text, "None" | "vec![]")
                || (text.starts_with("Vec")
                    && (text.ends_with("::new()") || text.contains("::with_capacity(")))
                || text.ends_with("Map::new()")
                || text.ends_with("Map::default()")
        };
        if node.field(Field::Type).is_none()
            && initializer.is_none_or(|written| is_empty(self.builder.text(written)))
        {
            self.untyped.insert(name, variable);
        } else if !self.untyped.is_empty() {
            self.untyped.remove(name);
        }
    }

    fn annotated(
        &mut self,
        written: Node<'_>,
        initializer: Option<Node<'_>>,
        given: ExprId,
    ) -> ExprId {
        let mut call = initializer;
        while let Some(inner) = call.filter(|call| call.kind() == Kind::Try) {
            call = inner.first_child();
        }
        let is_collected = call
            .and_then(|call| call.field(Field::Function))
            .is_some_and(|method| self.last_name(method) == "collect");
        let ty = if is_collected {
            self.collected_type(written, self.iterated)
        } else {
            self.ty(written)
        };
        let declared = self.builder.instance(ty);
        self.builder.expect(given, declared);
        let has_hole = self
            .builder
            .text(written)
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .any(|word| word == "_");
        if has_hole && !is_collected {
            self.builder.either(given, declared)
        } else if declared.is_known() {
            declared
        } else {
            given
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        self.visit_target(node.field(Field::Left), Access::Write);
        let value = self.branch(node.field(Field::Right));
        if value.is_known()
            && let Some(target) = node.field(Field::Left)
        {
            self.learn(target, |_| value);
        }
        ExprId::UNKNOWN
    }

    /// `items.push(item)` says what the `Vec::new()` in `items` holds.
    pub(super) fn learn_from_insertion(
        &mut self,
        receiver: Node<'_>,
        method: &str,
        args: &[ExprId],
    ) {
        match (method, args) {
            ("push", &[item]) => self.learn(receiver, |this| this.container("Vec", item)),
            ("push_back" | "push_front", &[item]) => {
                self.learn(receiver, |this| this.container("VecDeque", item))
            }
            ("insert", &[key, value]) => self.learn(receiver, |this| {
                let entry = [key, value].map(|part| this.builder.type_of(part));
                let map = this.builder.builtin("HashMap", &entry);
                this.builder.instance(map)
            }),
            _ => {}
        }
    }

    fn learn(&mut self, variable: Node<'_>, value: impl FnOnce(&mut Self) -> ExprId) {
        if let Some(variable) = (variable.kind() == Kind::Identifier)
            .then(|| self.untyped.remove(self.builder.text(variable)))
            .flatten()
        {
            let learned = value(self);
            let initial = self.builder.facts()[variable].value;
            self.builder.decl(variable).value = self.builder.either(learned, initial);
        }
    }
}
