//! Blocks, branches, and what conditions prove about variables.

use fgd_facts::{DeclKind, Expr, ExprId, Namespace, Span};
use fgd_syntax::Lowering;

use super::{CLASS, Lowerer};
use crate::syntax::{Field, Kind, Node};

/// What is proved about more paths than this at one place is forgotten, the oldest first.
const MAX_NARROWED_PATHS: usize = 16;

/// When a condition comes out as `holds`, the variable or path written at `subject` is also
/// `value`.
#[derive(Clone, Copy)]
pub(super) struct Proof {
    holds: bool,
    subject: Span,
    is_path: bool,
    value: ExprId,
}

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
        self.statements(node);
        self.builder.set_scope(outer);
    }

    pub(super) fn statements(&mut self, block: Node<'_>) {
        let outer = std::mem::replace(&mut self.block_end, block.end());
        self.visit_children(block);
        self.block_end = outer;
    }

    pub(super) fn statement(&mut self, node: Node<'_>) {
        let Some(call) = node
            .first_child()
            .filter(|inner| inner.kind() == Kind::Call)
        else {
            self.visit_children(node);
            return;
        };
        if self
            .test_definition(call)
            .or_else(|| self.prototype_call(call))
            .is_some()
        {
            return;
        }
        let proofs = match call
            .field(Field::Function)
            .map(|callee| (callee, self.builder.text(callee)))
        {
            Some((callee, "assert" | "assert.ok" | "invariant")) => {
                self.asserted_condition(callee, call)
            }
            Some((_, name)) if name.starts_with("assert") => self.condition(call).1,
            _ => {
                self.visit(call);
                return;
            }
        };
        self.prove(&proofs, true, Span::new(node.end(), self.block_end));
    }

    /// Lowers `assert(condition, …)`, and returns what the condition proves.
    fn asserted_condition(&mut self, callee: Node<'_>, call: Node<'_>) -> Vec<Proof> {
        let callee = self.reference(callee, Namespace::VALUE);
        let mut written = call
            .field(Field::Arguments)
            .into_iter()
            .flat_map(Node::children);
        let (first, proofs) = written
            .next()
            .map(|condition| self.condition(condition))
            .unzip();
        let args: Vec<_> = first
            .into_iter()
            .chain(written.map(|more| self.visit(more)))
            .collect();
        self.builder.call(callee, &args);
        proofs.unwrap_or_default()
    }

    pub(super) fn branch(&mut self, node: Node<'_>) {
        let body = node.field(Field::Consequence).or(node.field(Field::Body));
        let (Some(condition), Some(body)) = (node.field(Field::Condition), body) else {
            self.visit_children(node);
            return;
        };
        let (_, proofs) = self.condition(condition);
        self.prove(&proofs, true, body.span());
        let outer = std::mem::replace(&mut self.block_end, body.end());
        self.visit(body);
        self.block_end = node.end();
        let last = if body.kind() == Kind::Block {
            body.children().last()
        } else {
            Some(body)
        };
        let exits = last.is_some_and(|last| matches!(last.kind(), Kind::Return | Kind::Exit));
        self.prove(
            &proofs,
            false,
            Span::new(body.end(), if exits { outer } else { node.end() }),
        );
        self.visit_field(node, Field::Alternative);
        self.block_end = outer;
    }

    pub(super) fn switch(&mut self, node: Node<'_>) {
        let subject = node.field(Field::Value).and_then(Node::first_child);
        let (value, outer_end) = (self.visit_optional(subject), self.block_end);
        let outer = self.builder.open_block(node);
        for case in node.field(Field::Body).into_iter().flat_map(Node::children) {
            let label = subject.zip(case.field(Field::Value));
            if let Some(proof) =
                label.and_then(|(subject, label)| self.proof_of_tag(subject, value, label))
            {
                self.prove(&[proof], true, case.span());
            }
            self.block_end = case.end();
            self.visit_children(case);
        }
        self.block_end = outer_end;
        self.builder.set_scope(outer);
    }

    pub(super) fn ternary(&mut self, node: Node<'_>) -> ExprId {
        let proofs = node
            .field(Field::Condition)
            .map(|condition| self.condition(condition).1)
            .unwrap_or_default();
        let [then, otherwise] =
            [(Field::Consequence, true), (Field::Alternative, false)].map(|(field, outcome)| {
                node.fields(field)
                    .for_each(|branch| self.prove(&proofs, outcome, branch.span()));
                self.visit_field(node, field)
            });
        self.builder.union(then, otherwise)
    }

    pub(super) fn prove(&mut self, proofs: &[Proof], outcome: bool, region: Span) {
        for &proof in proofs
            .iter()
            .filter(|proof| proof.holds == outcome && !region.is_empty())
        {
            if proof.is_path {
                self.narrowed_paths
                    .retain(|(_, earlier)| earlier.end > region.start);
                self.narrowed_paths
                    .drain(..self.narrowed_paths.len().saturating_sub(MAX_NARROWED_PATHS));
                self.narrowed_paths.push((proof, region));
            } else {
                self.builder.narrow(proof.subject, proof.value, region);
            }
        }
    }

    /// `value`, unless more is proved about the path at `node`.
    pub(super) fn narrowed_path(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        let applies = |(proof, region): &&(Proof, Span)| {
            region.contains(node.start())
                && self.builder.text(proof.subject) == self.builder.text(node)
        };
        match self.narrowed_paths.iter().rfind(applies) {
            Some(&(proof, _)) => self.builder.either(proof.value, value),
            None => value,
        }
    }

    /// Lowers a condition, and returns its value and what it proves.
    pub(super) fn condition(&mut self, node: Node<'_>) -> (ExprId, Vec<Proof>) {
        match (node.kind(), node.first_child()) {
            (Kind::Parenthesized, Some(inner))
                if matches!(inner.kind(), Kind::Binary | Kind::Unary | Kind::Call)
                    && !self.follows_comment(node.start()) =>
            {
                self.condition(inner)
            }
            (Kind::Unary, Some(inner)) if node.has(Kind::Not) => {
                let (_, mut proofs) = self.condition(inner);
                proofs
                    .iter_mut()
                    .for_each(|proof| proof.holds = !proof.holds);
                (self.boolean, proofs)
            }
            (Kind::Unary, _) => (self.visit_children(node), Vec::new()),
            (Kind::Binary, _) => match (node.field(Field::Left), node.field(Field::Right)) {
                (Some(left), Some(right)) => self.binary(node, left, right),
                _ => (self.visit_children(node), Vec::new()),
            },
            (Kind::Call, _) => {
                let call = self.visit(node);
                (call, self.proofs_of_call(node, call).unwrap_or_default())
            }
            _ => (self.visit(node), Vec::new()),
        }
    }

    fn binary(&mut self, node: Node<'_>, left: Node<'_>, right: Node<'_>) -> (ExprId, Vec<Proof>) {
        let is_and = node.has(Kind::And);
        if is_and || node.has(Kind::Or) {
            let (left_value, mut proofs) = self.condition(left);
            self.prove(&proofs, is_and, right.span());
            let (right_value, more) = self.condition(right);
            proofs.extend(more);
            proofs.retain(|proof| proof.holds == is_and);
            // A long chain would otherwise prove every earlier link again at each one.
            proofs.drain(..proofs.len().saturating_sub(MAX_NARROWED_PATHS));
            return (
                if is_and {
                    right_value
                } else {
                    self.builder.union(left_value, right_value)
                },
                proofs,
            );
        }
        let left_value = self.visit(left);
        if node.has(Kind::InstanceOf) {
            let class = self.reference(right, CLASS);
            let instance = self.builder.instance(class);
            return (
                self.boolean,
                self.proofs_of_test(left, left_value, instance),
            );
        }
        let right_value = self.visit(right);
        if node.has(Kind::Equals) || node.has(Kind::Differs) {
            let proof = self.proof_of_tag(left, left_value, right);
            return (
                self.boolean,
                Vec::from_iter(proof.map(|proof| Proof {
                    holds: node.has(Kind::Equals),
                    ..proof
                })),
            );
        }
        let joins_text = [left_value, right_value].contains(&self.string)
            && self
                .builder
                .text(Span::new(left.end(), right.start()))
                .trim_ascii()
                == "+";
        (
            if joins_text {
                self.string
            } else {
                ExprId::UNKNOWN
            },
            Vec::new(),
        )
    }

    /// A guard tests its first argument or, when it takes none, its receiver.
    fn proofs_of_call(&mut self, node: Node<'_>, call: ExprId) -> Option<Vec<Proof>> {
        let receiver = || node.field(Field::Function)?.field(Field::Object);
        let subject = node
            .field(Field::Arguments)?
            .first_child()
            .or_else(receiver)?;
        let guarded = self.builder.expr(Expr::Guarded(call));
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
        Some(self.proofs_of_test(subject, before, guarded))
    }

    /// What it proves that `subject`, whose value is `before`, is like `tested`, and what that it
    /// is not.
    fn proofs_of_test(&mut self, subject: Node<'_>, before: ExprId, tested: ExprId) -> Vec<Proof> {
        let Some(proof) = self.proof(subject, tested) else {
            return Vec::new();
        };
        let others = self.builder.expr(Expr::Without(before, tested));
        vec![
            proof,
            Proof {
                holds: false,
                value: self.builder.either(others, before),
                ..proof
            },
        ]
    }

    pub(super) fn proof(&self, subject: Node<'_>, value: ExprId) -> Option<Proof> {
        let is_path = subject.kind() == Kind::Member;
        // Narrowing anything else would hide a symbol behind a local.
        let is_local = || {
            let decl = &self.builder.facts()[self.find(self.builder.text(subject))?];
            Some(matches!(decl.kind, DeclKind::Variable | DeclKind::Parameter) && !decl.is_symbol())
        };
        let can_narrow = is_path || (subject.kind() == Kind::Identifier && is_local()?);
        can_narrow.then_some(Proof {
            holds: true,
            subject: subject.span(),
            is_path,
            value,
        })
    }
}
