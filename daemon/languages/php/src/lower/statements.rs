//! Statements that bind variables or prove something about them.

use fgd_facts::{Expr, ExprId, Flags, Namespace, Proof, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (documented, value) = (
            self.documented(node, node.field(Field::Left)),
            self.visit_field(node, Field::Right),
        );
        let value = self.builder.either(documented, value);
        node.fields(Field::Left)
            .for_each(|target| self.assign(target, value, node.end()));
        value
    }

    /// What an `@var` above `node` says that the target `assigned` is.
    fn documented(&mut self, node: Node<'_>, assigned: Option<Node<'_>>) -> ExprId {
        let name = assigned.map_or("", |target| self.builder.text(target));
        let tags = self.tags(node.start(), "var");
        let tag = tags
            .iter()
            .rfind(|tag| tag.ty.is_known() && (tag.variable.is_empty() || tag.variable == name));
        self.builder
            .instance(tag.map_or(ExprId::UNKNOWN, |tag| tag.ty))
    }

    /// `@var Cart $cart` above any statement gives the variable that type from there on.
    pub(super) fn documented_variables(&mut self, statement: Node<'_>) {
        for tag in self.tags(statement.start(), "var") {
            if tag.ty.is_known() && !tag.variable.is_empty() {
                let value = self.builder.instance(tag.ty);
                self.variable(tag.variable, statement.start(), value);
            }
        }
    }

    /// `assert($a instanceof B)` holds for the rest of the block.
    pub(super) fn statement(&mut self, node: Node<'_>) {
        let call = node.child(Kind::FunctionCall);
        let is_assert = |call: &Node<'_>| {
            call.first_child()
                .is_some_and(|name| matches!(self.builder.text(name), "assert" | "\\assert"))
        };
        let Some(arguments) = call
            .filter(is_assert)
            .and_then(|call| call.child(Kind::Arguments))
        else {
            self.visit_children(node);
            return;
        };
        for argument in arguments.children().filter_map(Node::first_child) {
            let (_, proofs) = self.condition(argument);
            self.builder
                .prove(&proofs, true, Span::new(node.end(), self.block_end));
        }
    }

    fn assign(&mut self, target: Node<'_>, value: ExprId, from: u32) {
        match target.kind() {
            Kind::Variable => {
                // `$x = null` in one branch leaves `$x` what the other branches made it.
                if self.builder.facts()[value] != Expr::Nothing {
                    self.variable(self.builder.text(target), from, value);
                }
            }
            Kind::ByReference => target
                .children()
                .for_each(|inner| self.assign(inner, value, from)),
            Kind::Destructuring => target
                .children()
                .for_each(|inner| self.assign(inner, ExprId::UNKNOWN, from)),
            _ => {
                let name = target
                    .field(Field::Name)
                    .filter(|name| name.kind() == Kind::Name);
                let is_own = target
                    .field(Field::Object)
                    .is_some_and(|object| self.builder.text(object) == "$this");
                if let Some(name) = name.filter(|_| is_own && value.is_known()) {
                    self.field(self.builder.text(name), None, ExprId::UNKNOWN, value);
                }
                self.visit(target);
            }
        }
    }

    fn variable(&mut self, name: &str, from: u32, value: ExprId) {
        let is_global = self.builder.facts()[self.builder.scope()].kind == ScopeKind::Module;
        let decl = self.builder.local(name, from, ExprId::UNKNOWN, value);
        self.builder
            .decl(decl)
            .flags
            .set(Flags::FILE_LOCAL, is_global);
    }

    pub(super) fn foreach(&mut self, node: Node<'_>) {
        let mut parts = node.children();
        let items = self.visit_optional(parts.next());
        let iterator = self.builder.invoke(items, "getIterator", &[]);
        let iterator = self.builder.either(iterator, items);
        let target = parts.next();
        let item = target.and_then(|target| {
            if target.kind() == Kind::Pair {
                target.children().last()
            } else {
                Some(target)
            }
        });
        let (documented, element) = (
            self.documented(node, item),
            self.builder.invoke(iterator, "current", &[]),
        );
        let element = self.builder.either(documented, element);
        match target {
            Some(pair) if pair.kind() == Kind::Pair => {
                for (target, value) in pair.children().zip([ExprId::UNKNOWN, element]) {
                    self.assign(target, value, pair.end());
                }
            }
            Some(target) => self.assign(target, element, target.end()),
            None => {}
        }
        parts.for_each(|body| _ = self.visit(body));
    }

    pub(super) fn catch(&mut self, node: Node<'_>) {
        let ty = self.ty(node.field(Field::Type));
        let caught = self.builder.instance(ty);
        node.fields(Field::Name)
            .for_each(|name| self.assign(name, caught, name.end()));
        self.visit_field(node, Field::Body);
    }

    pub(super) fn branch(&mut self, node: Node<'_>) {
        let (Some(condition), Some(body)) = (node.field(Field::Condition), node.field(Field::Body))
        else {
            self.visit_children(node);
            return;
        };
        let (_, proofs) = self.condition(condition);
        let last = if body.kind() == Kind::Block {
            body.children().last()
        } else {
            Some(body)
        };
        let exits = last.is_some_and(|last| {
            matches!(last.kind(), Kind::Return | Kind::Exit) || last.has(Kind::Throw)
        });
        self.builder.prove(&proofs, true, body.span());
        self.builder.prove(
            &proofs,
            false,
            Span::new(body.end(), if exits { self.block_end } else { node.end() }),
        );
        self.visit(body);
        node.fields(Field::Alternative)
            .for_each(|alternative| _ = self.visit(alternative));
    }

    /// Lowers an operator or a condition, and returns its value and what it proves.
    pub(super) fn condition(&mut self, node: Node<'_>) -> (ExprId, Vec<Proof>) {
        match (node.kind(), node.first_child(), node.field(Field::Right)) {
            (Kind::Transparent, Some(inner), _) => self.condition(inner),
            (Kind::Unary, Some(inner), _) if node.has(Kind::Not) => (
                ExprId::UNKNOWN,
                self.condition(inner)
                    .1
                    .into_iter()
                    .map(Proof::negated)
                    .collect(),
            ),
            (Kind::Binary, Some(left), Some(right)) if node.has(Kind::InstanceOf) => {
                self.visit(left);
                let class = if right.kind() == Kind::Name {
                    self.class_name(right)
                } else {
                    self.visit(right)
                };
                let proof = Proof {
                    holds: true,
                    name: left.span(),
                    value: self.builder.instance(class),
                };
                (
                    ExprId::UNKNOWN,
                    Vec::from_iter((left.kind() == Kind::Variable).then_some(proof)),
                )
            }
            (Kind::Binary, Some(left), Some(right))
                if node.has(Kind::And) || node.has(Kind::Or) =>
            {
                let (is_and, mut proofs) = (node.has(Kind::And), self.condition(left).1);
                self.builder.prove(&proofs, is_and, right.span());
                let others = self.condition(right).1;
                // `$a instanceof B || $a instanceof C` proves that it is one of the two.
                let either = match (&proofs[..], &others[..]) {
                    (&[a], &[b])
                        if a.holds != is_and
                            && b.holds != is_and
                            && self.builder.text(a.name) == self.builder.text(b.name) =>
                    {
                        Some(Proof {
                            value: self.builder.union(a.value, b.value),
                            ..a
                        })
                    }
                    _ => None,
                };
                proofs.extend(others);
                proofs.retain(|proof| proof.holds == is_and);
                proofs.extend(either);
                (ExprId::UNKNOWN, proofs)
            }
            (Kind::Binary, Some(left), Some(right)) if node.has(Kind::Coalesce) => {
                let (left, right) = (self.visit(left), self.visit(right));
                (self.builder.union(left, right), Vec::new())
            }
            (Kind::Binary | Kind::Unary | Kind::Transparent, ..) => {
                (self.visit_children(node), Vec::new())
            }
            _ => (self.visit(node), Vec::new()),
        }
    }

    pub(super) fn conditional(&mut self, node: Node<'_>) -> ExprId {
        let Some(test) = node.field(Field::Condition) else {
            return self.visit_children(node);
        };
        let (tested, proofs) = self.condition(test);
        let [then, otherwise] =
            [(Field::Body, true), (Field::Alternative, false)].map(|(field, outcome)| {
                let Some(branch) = node.field(field) else {
                    return tested;
                };
                self.builder.prove(&proofs, outcome, branch.span());
                self.visit(branch)
            });
        self.builder.union(then, otherwise)
    }

    pub(super) fn read_variable(&mut self, node: Node<'_>) -> ExprId {
        match self.builder.text(node) {
            "$this" => self.builder.this(),
            name => self
                .builder
                .quiet_name(name, node.start(), Namespace::VALUE),
        }
    }
}
