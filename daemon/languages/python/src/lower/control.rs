//! What conditions prove about variables.

use fgd_facts::{Expr, ExprId, Proof, Span};
use fgd_syntax::Lowering;

use super::bindings::Assigned;
use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// An `if` with its `elif` and `else` arms, or a `while`.
    pub(super) fn branch(&mut self, node: Node<'_>) {
        let (mut is_fallback, mut all_exit, mut outcomes) = (self.in_fallback, true, Vec::new());
        for arm in std::iter::once(node).chain(node.fields(Field::Alternative)) {
            let Some(body) = arm.child(Kind::Block) else {
                arm.children()
                    .filter(|part| !part.is_field(Field::Alternative))
                    .for_each(|part| _ = self.visit(part));
                continue;
            };
            let condition = arm.field(Field::Condition);
            let proofs = condition
                .map(|condition| self.condition(condition).1)
                .unwrap_or_default();
            self.builder.prove(&proofs, true, body.span());
            let (mark, outer) = (self.function.flow.mark(), self.only_for_types);
            self.only_for_types |=
                condition.is_some_and(|condition| self.last_name(condition) == "TYPE_CHECKING");
            let is_unusual = condition
                .is_some_and(|condition| is_for_another_platform(self.builder.text(condition)));
            self.visit_branch(body, is_fallback || is_unusual);
            self.only_for_types = outer;
            is_fallback |= !is_unusual;

            let last = body.children().last().map(Node::kind);
            let leaves = matches!(last, Some(Kind::Return | Kind::Raise));
            let assigned = self.function.flow.assigned_since(mark);
            if leaves || body.end() < node.end() {
                self.undo(
                    &assigned,
                    node.start(),
                    Span::new(body.start().saturating_sub(1), body.end()),
                );
            }
            if !leaves {
                outcomes.extend(assigned);
            }
            all_exit &= leaves || last == Some(Kind::Jump);
            self.builder.prove(
                &proofs,
                false,
                Span::new(
                    body.end(),
                    if all_exit { self.block_end } else { node.end() },
                ),
            );
        }
        self.join(outcomes, node.span());
    }

    /// Where several branches define one name, those that are no fallback are preferred.
    pub(super) fn visit_branch(&mut self, node: Node<'_>, is_fallback: bool) {
        let outer = std::mem::replace(&mut self.in_fallback, is_fallback);
        self.visit(node);
        self.in_fallback = outer;
    }

    pub(super) fn assertion(&mut self, node: Node<'_>) {
        for part in node.children() {
            let (_, proofs) = self.condition(part);
            self.builder
                .prove(&proofs, true, Span::new(node.end(), self.block_end));
        }
    }

    /// Lowers a condition, and returns its value and what it proves.
    pub(super) fn condition(&mut self, node: Node<'_>) -> (ExprId, Vec<Proof>) {
        match (node.kind(), node.first_child()) {
            (Kind::Parenthesized, Some(inner)) => self.condition(inner),
            (Kind::NotOperator, Some(inner)) => {
                let (_, proofs) = self.condition(inner);
                (
                    ExprId::UNKNOWN,
                    proofs.into_iter().map(Proof::negated).collect(),
                )
            }
            (Kind::BooleanOperator, Some(left)) => {
                let is_and = node.has(Kind::And);
                let (left_value, mut proofs) = self.condition(left);
                let Some(right) = node.field(Field::Right) else {
                    return (left_value, proofs);
                };
                self.builder.prove(&proofs, is_and, right.span());
                let (right_value, more) = self.condition(right);
                proofs.extend(more);
                proofs.retain(|proof| proof.holds == is_and);
                (
                    if is_and {
                        right_value
                    } else {
                        self.builder.union(left_value, right_value)
                    },
                    proofs,
                )
            }
            (Kind::Call, _) => {
                let call = self.visit(node);
                (
                    call,
                    self.proofs_of_call(node, call)
                        .map(Vec::from)
                        .unwrap_or_default(),
                )
            }
            (Kind::Comparison, Some(left)) if left.kind() == Kind::Call => {
                let values = self.visit_each(node);
                (
                    ExprId::UNKNOWN,
                    Vec::from_iter(self.proof_of_exact_type(node, left, &values)),
                )
            }
            _ => (self.visit(node), Vec::new()),
        }
    }

    /// What a test of its first argument proves when it succeeds, and when it fails.
    fn proofs_of_call(&mut self, node: Node<'_>, call: ExprId) -> Option<[Proof; 2]> {
        let name = node.field(Field::Arguments)?.first_child()?;
        let Expr::Call { args, .. } = self.builder.facts()[call] else {
            return None;
        };
        let (&subject, more) = self.builder.facts().list(args).split_first()?;
        let classes = more.first().copied();
        let value = match (self.last_name(node.field(Field::Function)?), classes) {
            ("isinstance", Some(classes)) => {
                let classes = self.any_of(classes);
                self.builder.instance(classes)
            }
            ("issubclass", Some(classes)) => self.any_of(classes),
            (callee, None) if callee.trim_start_matches('_').starts_with("is") => {
                self.builder.expr(Expr::Guarded(call))
            }
            _ => return None,
        };
        let proof = self.proof(name, value)?;
        let subject = self.narrowed(name, subject);
        Some([
            proof,
            Proof {
                value: self.builder.expr(Expr::Without(subject, value)),
                ..proof.negated()
            },
        ])
    }

    /// `type(shape) is Circle`.
    fn proof_of_exact_type(
        &mut self,
        node: Node<'_>,
        call: Node<'_>,
        values: &[ExprId],
    ) -> Option<Proof> {
        let (&[_, class], "type") = (values, self.builder.text(call.field(Field::Function)?))
        else {
            return None;
        };
        let operator = self
            .builder
            .text(Span::new(call.end(), node.children().last()?.start()))
            .trim();
        let instance = self.builder.instance(class);
        let proof = self.proof(call.field(Field::Arguments)?.first_child()?, instance)?;
        match operator {
            "is" | "==" => Some(proof),
            "is not" | "!=" => Some(proof.negated()),
            _ => None,
        }
    }

    /// A path such as `self.node` is narrowed as a variable whose name is the whole path.
    pub(super) fn proof(&mut self, subject: Node<'_>, value: ExprId) -> Option<Proof> {
        match subject.kind() {
            Kind::Identifier => {}
            Kind::Attribute => {
                _ = self
                    .function
                    .narrowed_paths
                    .insert(self.builder.text(subject))
            }
            _ => return None,
        }
        Some(Proof {
            holds: true,
            name: subject.span(),
            value,
        })
    }

    /// `value`, unless more is proved about the path at `node`.
    pub(super) fn narrowed(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        if node.kind() != Kind::Attribute
            || !self
                .function
                .narrowed_paths
                .contains(self.builder.text(node))
        {
            return value;
        }
        let proved = self
            .builder
            .quiet_name(self.builder.text(node), node.start(), ANY);
        self.builder.either(proved, value)
    }

    fn any_of(&mut self, classes: ExprId) -> ExprId {
        let Expr::Tuple(items) = self.builder.facts()[classes] else {
            return classes;
        };
        let items = self.builder.facts().list(items).to_vec();
        items.into_iter().fold(ExprId::UNKNOWN, |union, class| {
            self.builder.union(union, class)
        })
    }

    pub(super) fn match_statement(&mut self, node: Node<'_>) {
        let subjects: Vec<_> = node
            .fields(Field::Subject)
            .map(|subject| (subject, self.visit(subject)))
            .collect();
        let variable = subjects
            .first()
            .filter(|(subject, _)| subjects.len() == 1 && subject.kind() == Kind::Identifier);
        for case in node.field(Field::Body).into_iter().flat_map(Node::children) {
            for part in case.children() {
                if case.kind() == Kind::CaseClause && part.kind() == Kind::CasePattern {
                    let matched = self.pattern(
                        part,
                        subjects
                            .first()
                            .map_or(ExprId::UNKNOWN, |subject| subject.1),
                    );
                    variable.inspect(|(name, _)| {
                        self.builder
                            .narrow(*name, matched, Span::new(part.end(), case.end()))
                    });
                } else {
                    self.visit(part);
                }
            }
        }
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
