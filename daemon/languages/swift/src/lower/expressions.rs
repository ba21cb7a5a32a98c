//! Expressions other than calls.

use fgd_facts::{Expr, ExprId, Lexeme, Namespace, Span, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::types::is_type;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::Navigation | Kind::Prefix => {
                self.named(node, Namespace::VALUE)
            }
            Kind::SelfValue => self.builder.this(),
            Kind::Super => self
                .builder
                .enclosing_type()
                .map_or(ExprId::UNKNOWN, |ty| self.builder.expr(Expr::Super(ty))),
            Kind::Call => self.call(node),
            Kind::Macro => {
                if let Some(name) = node.child(Kind::Identifier) {
                    self.builder.lexeme(name, Lexeme::Unparsed);
                }
                self.visit_optional(node.child(Kind::CallSuffix))
            }
            Kind::Lambda => self.closure(node),
            Kind::Postfix => node.first_child().map_or(ExprId::UNKNOWN, |operand| {
                self.named(operand, Namespace::VALUE)
            }),
            Kind::Transparent => self.passed_on(node.children().last()),
            Kind::Arithmetic | Kind::Coalescing | Kind::Condition | Kind::Assignment => {
                self.binary(node)
            }
            Kind::Ternary => {
                let mut parts = node.children();
                self.visit_optional(parts.next());
                let then = self.passed_on(parts.next());
                let otherwise = self.passed_on(parts.next());
                self.builder.union(then, otherwise)
            }
            Kind::Cast => {
                self.visit_optional(node.first_child());
                let ty = self.type_in(node);
                self.builder.instance(ty)
            }
            Kind::Tuple => self.tuple_value(node),
            Kind::Array => {
                let element = self.element(self.expected);
                let items: Vec<_> = node
                    .children()
                    .map(|item| self.visit_expecting(item, element))
                    .collect();
                let array = self.collection("Array", &items[..items.len().min(1)]);
                self.builder.collection(&items, array)
            }
            Kind::Dictionary => {
                let value = self
                    .builder
                    .invoke(self.expected, "subscript", &[ExprId::UNKNOWN]);
                let parts = node.children().map(|part| {
                    let is_value = part.is_field(Field::Value);
                    let expected = if is_value { value } else { ExprId::UNKNOWN };
                    self.visit_expecting(part, expected)
                });
                let parts: Vec<_> = parts.collect();
                self.collection("Dictionary", &parts[..parts.len().min(2)])
            }
            Kind::Text => {
                let string = self.builder.literal("String");
                self.visit_string(node, Kind::Interpolation, string)
            }
            Kind::Boolean => self.builder.literal("Bool"),
            Kind::Nil => self.builder.expr(Expr::Nothing),
            Kind::KeyPath => self.key_path(node),
            _ if is_type(&node) => self.ty(node),
            _ => self.control(node),
        }
    }

    /// Lowers a part that is expected to have the type of the whole, as each branch of `a ? b : c`
    /// is.
    pub(super) fn passed_on(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| {
            self.visit_expecting(node, self.expected)
        })
    }

    /// What a call or a `.` applies to, with its last name looked up by `namespace`.
    ///
    /// The grammar reads `a + b.c()` as a call of `a + b.c`, and `!a.b()` as one of `!a.b`.
    pub(super) fn named(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        let Some(last) = node.children().last() else {
            return match node.kind() {
                Kind::Identifier => self.identifier(node, namespace),
                // Broken code can lack the operand, and visiting the node would lead back here.
                Kind::Navigation | Kind::Prefix => ExprId::UNKNOWN,
                _ => self.passed_on(Some(node)),
            };
        };
        match node.kind() {
            Kind::Navigation => {
                let base = node
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |base| self.named(base, Namespace::VALUE));
                last.field(Field::Suffix)
                    .map_or(base, |name| self.member(base, name, namespace))
            }
            Kind::Prefix | Kind::Transparent => self.named(last, namespace),
            Kind::Arithmetic
            | Kind::Coalescing
            | Kind::Condition
            | Kind::OtherOperator
            | Kind::Ternary => {
                let mut others = node.children().filter(|operand| operand.end() < last.end());
                let first = self.visit_optional(others.next());
                others.for_each(|operand| _ = self.passed_on(Some(operand)));
                let expected = if node.kind() == Kind::Ternary {
                    self.expected
                } else {
                    first
                };
                let outer = std::mem::replace(&mut self.expected, expected);
                let value = self.named(last, namespace);
                self.expected = outer;
                value
            }
            _ => self.passed_on(Some(node)),
        }
    }

    fn identifier(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        let name = self.name_at(node);
        if let Some(position) = name
            .strip_prefix('$')
            .and_then(|number| number.parse().ok())
        {
            return self.shorthand(position);
        }
        let before = self.builder.text(Span::new(0, node.start()));
        match name {
            _ if before.ends_with('.') && !before.ends_with("..") => {
                self.member(self.expected, node, namespace)
            }
            "Self" => {
                self.builder.lexeme(node, Lexeme::Keyword);
                self.own_type()
            }
            "()" => self.builder.expr(Expr::Nothing),
            "_" => ExprId::UNKNOWN,
            _ => {
                let named = self.builder.quiet_name(
                    name.trim_start_matches('$'),
                    node.start(),
                    with_types(name, namespace),
                );
                self.builder.record(named, node, UseKind::Read)
            }
        }
    }

    pub(super) fn member(&mut self, base: ExprId, name: Node<'_>, namespace: Namespace) -> ExprId {
        match self.name_at(name) {
            "self" => {
                self.builder.lexeme(name, Lexeme::Keyword);
                base
            }
            "init" if namespace != Namespace::VALUE => self.builder.constructor_of(base, name),
            text => {
                let member = self
                    .builder
                    .quiet_member(base, text, with_types(text, namespace));
                if name.kind() == Kind::Identifier {
                    self.builder.record(member, name, UseKind::Read)
                } else {
                    member
                }
            }
        }
    }

    /// The right operand is expected to be like the left.
    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let mut operands = node.children();
        let (Some(left), Some(right)) = (operands.next(), operands.last()) else {
            return self.visit_children(node);
        };
        if node.kind() == Kind::Assignment {
            self.builder
                .assigns(left, self.builder.access_by_operator(left, right));
        }
        // The grammar reads `Box<Item>.make()` as two comparisons.
        let operator = self.builder.text(Span::new(left.end(), right.start()));
        let is_type_argument = operator == ">" && self.builder.text(right).starts_with('.');
        let first = if node.kind() == Kind::Condition {
            self.visit(left)
        } else {
            self.passed_on(Some(left))
        };
        let expected = if is_type_argument {
            self.expected
        } else {
            first
        };
        let second = self.visit_expecting(right, expected);
        match node.kind() {
            Kind::Coalescing => self.builder.either(first, second),
            Kind::Arithmetic => self.builder.concatenation(&[first, second], first),
            Kind::Condition if is_type_argument || operator == "<" => second,
            Kind::Condition => self.builder.literal("Bool"),
            _ => ExprId::UNKNOWN,
        }
    }

    fn tuple_value(&mut self, node: Node<'_>) -> ExprId {
        let mut items = Vec::new();
        let mut label = None;
        for part in node.children() {
            if part.is_field(Field::Name) {
                label = Some(part);
            } else {
                let expected = if node.has(Kind::Comma) {
                    self.position(self.expected, items.len())
                } else {
                    self.expected
                };
                items.push((label.take(), self.visit_expecting(part, expected)));
            }
        }
        self.tuple(node, &items, false)
    }

    /// The root of `\Cart.total`. That of `\.total` is not known.
    fn key_path(&mut self, node: Node<'_>) -> ExprId {
        let root = node
            .child(Kind::Identifier)
            .map_or(ExprId::UNKNOWN, |root| {
                self.builder.name(root, Namespace::TYPE)
            });
        self.builder.instance(root)
    }

    fn collection(&mut self, name: &str, samples: &[ExprId]) -> ExprId {
        if samples.is_empty() {
            return self.expected;
        }
        let arguments: Vec<_> = samples
            .iter()
            .map(|&sample| self.builder.type_of(sample))
            .collect();
        let ty = self.builder.builtin(name, &arguments);
        self.builder.instance(ty)
    }

    /// What iterating over `sequence` yields.
    pub(super) fn element(&mut self, sequence: ExprId) -> ExprId {
        let iterator = self.builder.invoke(sequence, "makeIterator", &[]);
        self.builder.invoke(iterator, "next", &[])
    }
}

/// A name in capitals may be a type wherever it stands.
fn with_types(name: &str, namespace: Namespace) -> Namespace {
    if name.trim_start_matches('_').starts_with(char::is_uppercase) {
        namespace | Namespace::TYPE
    } else {
        namespace
    }
}
