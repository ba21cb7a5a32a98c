//! Branches, loops, patterns, and what conditions prove about variables.

use fgd_common::{Condition, FlowLowering};
use fgd_facts::{Exit, ExprId, Proof};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl<'s> FlowLowering<'s> for Lowerer<'s> {
    fn condition(&mut self, node: Node<'_>) -> Condition {
        match (node.kind(), node.first_child(), node.field(Field::Right)) {
            (Kind::Binary, Some(left), Some(right))
                if node.has(Kind::And) || node.has(Kind::Or) =>
            {
                self.logical(left, right, node.has(Kind::And))
            }
            (Kind::Unary, Some(operand), _) if node.has(Kind::Not) => {
                self.condition(operand).negated()
            }
            (Kind::Binary | Kind::Unary, ..) => Condition::plain(self.visit_children(node)),
            _ => {
                let value = self.visit(node);
                Condition {
                    value,
                    proofs: Vec::from_iter(self.type_test(node, value)),
                }
            }
        }
    }

    fn exit(&self, node: Node<'_>) -> Exit {
        let raises = |name: Node<'_>| matches!(self.builder.text(name), "raise" | "fail");
        match (node.kind(), node.last_child()) {
            (Kind::Sequence | Kind::Rescue, Some(last)) => self.exit(last),
            (Kind::Return, _) => Exit::Leaves,
            (Kind::Call | Kind::Identifier, _) if raises(node.first_child().unwrap_or(node)) => {
                Exit::Leaves
            }
            (Kind::Jump, _) => Exit::Jumps,
            _ => Exit::FallsThrough,
        }
    }
}

impl Lowerer<'_> {
    /// `shape.is_a?(Circle)`, whose value is `call`.
    fn type_test(&mut self, node: Node<'_>, call: ExprId) -> Option<Proof> {
        let subject = self.variable(node.field(Field::Receiver))?;
        if !matches!(
            self.builder.text(node.field(Field::Method)?),
            "is_a?" | "kind_of?" | "instance_of?"
        ) {
            return None;
        }
        let facts = self.builder.facts();
        let &class = facts.list(facts[call].list()).first()?;
        Some(self.instance_proof(subject, class))
    }

    fn instance_proof(&mut self, subject: Node<'_>, class: ExprId) -> Proof {
        let class = self.builder.only_type(class);
        Proof::of_variable(subject, self.builder.instance(class))
    }

    fn variable<'t>(&self, node: Option<Node<'t>>) -> Option<Node<'t>> {
        node.filter(|node| self.frame.locals.contains(self.builder.text(*node)))
    }

    /// `if`, `unless` and `?:`, and the modifiers of those names.
    pub(super) fn branch(&mut self, node: Node<'_>) -> ExprId {
        let mut condition = node
            .field(Field::Condition)
            .map(|test| self.condition(test))
            .unwrap_or_default();
        if node.kind() == Kind::Unless {
            condition = condition.negated();
        }
        let otherwise = node.field(Field::Alternative);
        match node.field(Field::Consequence).or(node.field(Field::Body)) {
            Some(then) => self.if_else(node, &condition.proofs, then, otherwise),
            None => self.visit_optional(otherwise),
        }
    }

    pub(super) fn loop_statement(&mut self, node: Node<'_>) -> ExprId {
        self.visit_field(node, Field::Condition);
        node.fields(Field::Body)
            .for_each(|body| self.loop_body(node.span(), &[], body));
        ExprId::UNKNOWN
    }

    /// Statements with their `rescue` clauses. The value is that of the last statement.
    pub(super) fn sequence(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.builder.set_block_end(node.end());
        let mut last = ExprId::UNKNOWN;
        for statement in node.children() {
            match statement.kind() {
                Kind::Rescue => {
                    let mut branches = self.builder.begin_branches(statement);
                    self.arm(&mut branches, Some(&[]), statement);
                    self.builder.end_branches(branches);
                }
                Kind::Ensure => _ = self.visit(statement),
                _ => last = self.visit(statement),
            }
        }
        self.builder.set_block_end(outer);
        last
    }

    /// In `case shape when Circle`, the variable `shape` is a `Circle`.
    pub(super) fn case(&mut self, node: Node<'_>) -> ExprId {
        self.visit_field(node, Field::Value);
        let subject = self.variable(node.field(Field::Value));
        let mut branches = self.builder.begin_branches(node);
        let mut any = ExprId::UNKNOWN;
        for clause in node.children().filter(|part| !part.is_field(Field::Value)) {
            let value = if clause.kind() == Kind::When {
                let classes = self.tested_constants(clause);
                let proof = subject.map(|subject| self.instance_proof(subject, classes));
                let body = clause.field(Field::Body);
                body.map_or(ExprId::UNKNOWN, |body| {
                    self.arm(&mut branches, Some(proof.as_slice()), body)
                })
            } else {
                self.arm(&mut branches, None, clause)
            };
            any = self.builder.union(any, value);
        }
        self.builder.end_branches(branches);
        any
    }

    /// Lowers the tests of a `when` or the pattern of an `in`, and returns the constants among them.
    fn tested_constants(&mut self, clause: Node<'_>) -> ExprId {
        let mut constants = ExprId::UNKNOWN;
        for part in clause.children().filter(|part| !part.is_field(Field::Body)) {
            match part.first_child() {
                Some(tested) if part.kind() == Kind::Other && part.is_field(Field::Pattern) => {
                    let value = self.visit(tested);
                    if matches!(tested.kind(), Kind::Constant | Kind::ScopeResolution) {
                        constants = self.builder.union(constants, value);
                    }
                }
                _ => self.pattern(part),
            }
        }
        constants
    }

    /// The names in a pattern are variables.
    pub(super) fn pattern(&mut self, node: Node<'_>) {
        match (node.kind(), node.field(Field::Value)) {
            (Kind::Identifier, _) => self.assign(node, ExprId::UNKNOWN, node.span()),
            (Kind::KeywordPattern, Some(value)) => self.pattern(value),
            (Kind::KeywordPattern, None) => node
                .fields(Field::Key)
                .for_each(|key| self.frame.locals.add(self.builder.text(key))),
            (Kind::Pattern | Kind::RestParameter | Kind::KeywordRestParameter, _) => {
                node.children().for_each(|part| self.pattern(part))
            }
            _ => _ = self.visit(node),
        }
    }

    /// `rescue Error => name` and `for name in items`.
    pub(super) fn binding_clause(&mut self, node: Node<'_>) -> ExprId {
        let mut caught = ExprId::UNKNOWN;
        for part in node.children() {
            if part.is_field(Field::Exceptions) {
                let classes = self
                    .visit_each(part)
                    .into_iter()
                    .fold(ExprId::UNKNOWN, |any, class| self.builder.union(any, class));
                caught = self.builder.instance(classes);
            } else if part.is_field(Field::Variable) || part.is_field(Field::Pattern) {
                let target = match part.first_child() {
                    Some(name) if node.kind() == Kind::Rescue => name,
                    _ => part,
                };
                self.assign(target, caught, part.span());
            } else {
                self.visit(part);
            }
        }
        ExprId::UNKNOWN
    }
}
