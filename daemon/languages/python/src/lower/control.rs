//! Branches, loops, `try` and `match`.

use fgd_common::FlowLowering;
use fgd_facts::{Exit, ExprId, Proof, Span};
use fgd_syntax::Lowering;

use super::bindings::Assigned;
use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// An `if` with its `elif` and `else` arms. Where several define one name, the first that is
    /// for the usual platform is preferred.
    pub(super) fn branch(&mut self, node: Node<'_>) {
        let was_in_fallback = self.in_fallback;
        let was_only_for_types = self.only_for_types;
        let mut is_decided = false;
        let mut branches = self.builder.begin_branches(node);
        for arm in std::iter::once(node).chain(node.fields(Field::Alternative)) {
            let test = arm.field(Field::Condition);
            let proofs = test.map(|test| self.condition(test).proofs);
            let is_unusual =
                test.is_some_and(|test| is_for_another_platform(self.builder.text(test)));
            self.in_fallback |= is_decided || is_unusual;
            self.only_for_types |= test.is_some_and(|test| self.last_name(test) == "TYPE_CHECKING");
            for part in arm.children() {
                match part.kind() {
                    Kind::Block => _ = self.arm(&mut branches, proofs.as_deref(), part),
                    Kind::Error => _ = self.visit(part),
                    _ => {}
                }
            }
            self.in_fallback = was_in_fallback;
            self.only_for_types = was_only_for_types;
            is_decided |= !is_unusual;
        }
        self.builder.end_branches(branches);
    }

    pub(super) fn loop_statement(&mut self, node: Node<'_>) {
        self.loop_variable(node);
        let test = node.field(Field::Condition);
        let proofs = test
            .map(|test| self.condition(test).proofs)
            .unwrap_or_default();
        let Some(body) = node.field(Field::Body) else {
            return;
        };
        // The `else` comes after the loop, and sees what that has assigned.
        self.loop_body(Span::new(node.start(), body.end()), &proofs, body);
        self.visit_field(node, Field::Alternative);
    }

    /// A handler may start anywhere in the body, so it sees all that the body assigns. The handlers
    /// and the `else` are the arms.
    pub(super) fn try_statement(&mut self, node: Node<'_>) {
        let is_arm = |kind| matches!(kind, Kind::Except | Kind::Else);
        self.statement_with_arms(node, is_arm, |this, branches, part| {
            if part.kind() == Kind::Else {
                this.arm(branches, None, part);
                return;
            }
            let arm = this.builder.begin_arm(part.span(), Some(&[]));
            this.except(part);
            let exit = part
                .last_child()
                .map_or(Exit::FallsThrough, |body| this.exit(body));
            this.builder.end_arm(branches, arm, exit);
        });
    }

    /// Where several branches define one name, those that are no fallback are preferred.
    pub(super) fn visit_branch(&mut self, node: Node<'_>, is_fallback: bool) {
        let outer = std::mem::replace(&mut self.in_fallback, is_fallback);
        self.visit(node);
        self.in_fallback = outer;
    }

    pub(super) fn match_statement(&mut self, node: Node<'_>) {
        let subjects: Vec<_> = node.fields(Field::Subject).collect();
        let values: Vec<_> = subjects
            .iter()
            .map(|&subject| self.visit(subject))
            .collect();
        let value = values.first().copied().unwrap_or_default();
        let mut branches = self.builder.begin_branches(node);
        for case in node.fields(Field::Body).flat_map(Node::children) {
            let mut proofs = Vec::new();
            for part in case.children() {
                match part.kind() {
                    Kind::CasePattern => {
                        let matched = self.pattern(part, value);
                        if let [name] = subjects[..]
                            && name.kind() == Kind::Identifier
                        {
                            proofs.push(Proof::of_variable(name, matched));
                        }
                    }
                    Kind::Block => _ = self.arm(&mut branches, Some(&proofs), part),
                    _ => {
                        self.builder.prove(&proofs, true, part.span());
                        self.visit(part);
                    }
                }
            }
        }
        self.builder.end_branches(branches);
    }

    /// Binds the names in a pattern that is matched against `subject`, and returns what a match
    /// proves that to be.
    fn pattern(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        let mut parts = node.children();
        match (node.kind(), parts.next()) {
            (Kind::CasePattern, Some(inner)) => self.pattern(inner, subject),
            (Kind::DottedName, Some(name)) if node.children().count() == 1 => {
                self.assign(name, Assigned::value(subject, name));
                ExprId::UNKNOWN
            }
            (Kind::Identifier, _) => {
                self.assign(node, Assigned::value(ExprId::UNKNOWN, node));
                ExprId::UNKNOWN
            }
            (Kind::DottedName, _) => {
                self.dotted_name(node);
                ExprId::UNKNOWN
            }
            (Kind::ClassPattern, Some(class)) => {
                let class = self.dotted_name(class);
                let instance = self.builder.instance(class);
                for part in parts {
                    let is_keyword = part
                        .first_child()
                        .is_some_and(|inner| inner.kind() == Kind::KeywordPattern);
                    self.pattern(
                        part,
                        if is_keyword {
                            instance
                        } else {
                            ExprId::UNKNOWN
                        },
                    );
                }
                instance
            }
            (Kind::KeywordPattern, Some(field)) => {
                let value = self.builder.member(subject, field, ANY);
                parts.for_each(|part| _ = self.pattern(part, value));
                ExprId::UNKNOWN
            }
            (Kind::AsPattern, Some(inner)) => {
                let matched = self.pattern(inner, subject);
                let value = self.builder.either(matched, subject);
                parts.for_each(|name| self.assign(name, Assigned::value(value, name)));
                matched
            }
            _ => {
                node.children()
                    .for_each(|part| _ = self.pattern(part, ExprId::UNKNOWN));
                ExprId::UNKNOWN
            }
        }
    }

    fn dotted_name(&mut self, node: Node<'_>) -> ExprId {
        let mut names = node.children();
        let first = names
            .next()
            .map_or(ExprId::UNKNOWN, |first| self.builder.name(first, ANY));
        names.fold(first, |base, name| self.builder.member(base, name, ANY))
    }
}

/// Whether a condition holds only on an old Python or away from Linux.
fn is_for_another_platform(condition: &str) -> bool {
    let names_system = || {
        ["win32", "darwin", "\"nt\"", "'nt'", "Windows", "WINDOWS"]
            .iter()
            .any(|system| condition.contains(system))
    };
    condition.contains("version_info <")
        || (!condition.contains("!=") && !condition.starts_with("not ") && names_system())
}
