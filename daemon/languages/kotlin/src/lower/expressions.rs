use fgd_common::FlowLowering;
use fgd_facts::{Access, Expr, ExprId, Lexeme, Namespace, Span, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::java::getter_name;
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        match (node.kind(), parts.next(), parts.next()) {
            (Kind::Identifier, ..) if self.builder.text(node) == "null" => {
                self.builder.lexeme(node, Lexeme::Keyword);
                self.builder.expr(Expr::Nothing)
            }
            (Kind::Identifier, ..) if matches!(self.builder.text(node), "true" | "false") => {
                self.builder.lexeme(node, Lexeme::Keyword);
                self.builder.literal("Boolean")
            }
            (Kind::Identifier | Kind::Navigation, ..) => self.named(node, Namespace::VALUE),
            (Kind::This, None, _) => self.this(node),
            (Kind::This, Some(label), _) => {
                self.builder.lexeme(label, Lexeme::Label);
                let class = self.builder.quiet_name(
                    self.builder.text(label),
                    label.start(),
                    Namespace::TYPE,
                );
                let labelled = self.builder.quiet_name(
                    self.builder.text(node),
                    node.start(),
                    Namespace::VALUE,
                );
                let instance = self.builder.instance(class);
                self.builder.either(labelled, instance)
            }
            (Kind::Super, ..) => self.class.map_or(ExprId::UNKNOWN, |class| {
                self.builder.expr(Expr::Super(class))
            }),
            (Kind::UserType | Kind::TypeWrapper | Kind::FunctionType, ..) => self.ty(node),
            (Kind::Call, ..) => self.call_expression(node),
            (Kind::Infix, Some(left), Some(name)) => {
                let receiver = self.visit(left);
                let callee = self.builder.member(receiver, name, Namespace::CALL);
                let argument = self.visit_optional(parts.next());
                self.builder.call(callee, &[argument])
            }
            (Kind::Reference, Some(name), None) => self.builder.name(name, Namespace::TERM),
            (Kind::Try, ..) => {
                let values = self.visit_each(node);
                values.first().copied().unwrap_or_default()
            }
            (Kind::Index, ..) => {
                let operands = self.visit_each(node);
                operands
                    .split_first()
                    .map_or(ExprId::UNKNOWN, |(&base, indexes)| {
                        self.builder.invoke(base, "get", indexes)
                    })
            }
            (Kind::Lambda, ..) => self.lambda(node).value,
            (Kind::AnonymousFunction, ..) => self.anonymous_function(node),
            (Kind::ObjectLiteral, ..) => self.object_literal(node),
            (Kind::Spread, ..) => {
                self.visit_children(node);
                self.builder.expr(Expr::Spread)
            }
            (Kind::As, Some(subject), _) => {
                self.visit(subject);
                let ty = self.type_in(node);
                self.builder.instance(ty)
            }
            (Kind::Block, ..) => {
                let outer = self.builder.open_block(node);
                let value = self.statements(node);
                self.builder.set_scope(outer);
                value
            }
            (Kind::If, ..) => self.branch(node),
            (Kind::When, ..) => self.when(node),
            (Kind::Binary, Some(left), Some(right)) => self.binary(node, left, right),
            (Kind::Is, ..) => {
                self.condition(node);
                self.builder.literal("Boolean")
            }
            (Kind::Unary, Some(target), _) if self.is_increment(node) => {
                self.visit_target(Some(target), Access::ReadWrite)
            }
            (Kind::Unary | Kind::Transparent, ..) => {
                self.visit_each(node).pop().unwrap_or_default()
            }
            (Kind::Return | Kind::Throw, ..) => {
                node.fields(Field::Label)
                    .for_each(|label| self.builder.lexeme(label, Lexeme::Label));
                self.visit_optional(
                    node.children()
                        .last()
                        .filter(|value| !value.is_field(Field::Label)),
                );
                self.builder.expr(Expr::Nothing)
            }
            (Kind::Number, ..) => self.builder.literal(number_type(self.builder.text(node))),
            (Kind::Range, ..) => {
                self.visit_children(node);
                self.builder.literal("IntRange")
            }
            (Kind::Character, ..) => self.builder.literal("Char"),
            (Kind::String, ..) => {
                let string = self.builder.literal("String");
                self.visit_string(node, Kind::Interpolation, string)
            }
            (Kind::Collection, ..) => {
                let items = self.visit_each(node);
                self.builder.collection(&items, ExprId::UNKNOWN)
            }
            (Kind::Assignment, Some(target), Some(value)) => {
                self.visit_target(Some(target), self.builder.access_by_operator(target, value));
                self.visit(value);
                ExprId::UNKNOWN
            }
            _ => self.visit_children(node),
        }
    }

    /// A name or a member access in a position that has this namespace.
    pub(super) fn named(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        match (node.kind(), node.children().last()) {
            (Kind::Identifier, _) => self.simple_name(None, node, namespace),
            (Kind::Navigation, Some(name))
                if name.kind() == Kind::Identifier && name.start() > node.start() =>
            {
                let base = node
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |base| self.receiver(base));
                let is_reference = self
                    .builder
                    .text(Span::new(node.start(), name.start()))
                    .ends_with("::");
                match namespace {
                    _ if is_reference && self.builder.text(name) == "class" => {
                        self.builder.lexeme(name, Lexeme::Keyword);
                        let class = self.builder.builtin("KClass", &[base]);
                        self.builder.instance(class)
                    }
                    _ if is_reference => self.builder.member(base, name, Namespace::TERM),
                    Namespace::VALUE => self.property_read(base, name),
                    _ => self.simple_name(Some(base), name, namespace),
                }
            }
            // The grammar reads `a ?: make<T>()` as a call of `a ?: make`.
            (Kind::Binary | Kind::Infix | Kind::Unary, Some(last))
                if namespace == Namespace::CALL =>
            {
                let first = self
                    .visit_optional(node.first_child().filter(|first| first.end() < last.end()));
                if node.kind() == Kind::Infix
                    && let Some(function) = node.children().nth(1)
                {
                    let callee = self.builder.member(first, function, Namespace::CALL);
                    self.builder.call(callee, &[ExprId::UNKNOWN]);
                }
                self.named(last, namespace)
            }
            (Kind::Navigation, _) => self.visit_children(node),
            _ => self.visit(node),
        }
    }

    /// A name in capitals may be a Java class, which is no value and no function.
    fn simple_name(
        &mut self,
        base: Option<ExprId>,
        node: Node<'_>,
        namespace: Namespace,
    ) -> ExprId {
        let text = self.builder.text(node).trim_matches('`');
        let mut named = |namespace| match base {
            Some(base) => self.builder.quiet_member(base, text, namespace),
            None => self.builder.quiet_name(text, node.start(), namespace),
        };
        let named = match namespace {
            // What is called may be a value whose type has an `invoke`.
            Namespace::CALL if base.is_none() && !text.starts_with(char::is_uppercase) => {
                let function = named(Namespace::CALL);
                let value = named(Namespace::VALUE);
                self.builder.either(function, value)
            }
            _ if !text.starts_with(char::is_uppercase) => named(namespace),
            Namespace::CALL => {
                let function = named(Namespace::CALL);
                let class = named(Namespace::TYPE);
                self.builder.either(function, class)
            }
            _ => named(namespace | Namespace::TYPE),
        };
        self.builder.record(named, node, UseKind::Read)
    }

    /// What stands before a `.`. A bare name there may be an inherited Java getter.
    fn receiver(&mut self, node: Node<'_>) -> ExprId {
        let value = self.visit(node);
        let name = self.builder.text(node);
        let inherits = self.class.is_some_and(|class| {
            !self
                .builder
                .facts()
                .list(self.builder.facts()[class].bases)
                .is_empty()
        });
        if node.kind() != Kind::Identifier || !inherits || name.starts_with(char::is_uppercase) {
            return value;
        }
        let getter = self
            .builder
            .quiet_name(&getter_name(name), node.start(), Namespace::CALL);
        let got = self.builder.call(getter, &[]);
        self.builder.either(value, got)
    }

    /// `base.name` may be a Java getter.
    fn property_read(&mut self, base: ExprId, name: Node<'_>) -> ExprId {
        let property = self.builder.quiet_member(
            base,
            self.builder.text(name),
            Namespace::VALUE | Namespace::TYPE,
        );
        let getter =
            self.builder
                .quiet_member(base, &getter_name(self.builder.text(name)), Namespace::CALL);
        let named = self.builder.either(property, getter);
        self.builder.record(named, name, UseKind::Read);
        let got = self.builder.call(getter, &[]);
        self.builder.either(property, got)
    }

    pub(super) fn operator(&self, left: Node<'_>, right: Node<'_>) -> &'s str {
        self.builder
            .text(Span::new(left.end(), right.start()))
            .trim()
    }

    fn is_increment(&self, unary: Node<'_>) -> bool {
        let text = self.builder.text(unary);
        ["++", "--"]
            .iter()
            .any(|operator| text.starts_with(operator) || text.ends_with(operator))
    }

    fn binary(&mut self, node: Node<'_>, left: Node<'_>, right: Node<'_>) -> ExprId {
        let method = match self.operator(left, right) {
            "+" => "plus",
            "-" => "minus",
            "*" => "times",
            "/" => "div",
            "%" => "rem",
            "?:" => "",
            _ => {
                self.condition(node);
                return self.builder.literal("Boolean");
            }
        };
        let operands = [left, right].map(|operand| self.visit(operand));
        let [left, right] = operands;
        if method.is_empty() {
            return self.builder.either(left, right);
        }
        let left = self.builder.facts().without_content(left);
        let result = self.builder.invoke(left, method, &[right]);
        let result = self.builder.either(result, left);
        self.builder.concatenation(&operands, result)
    }
}

fn number_type(literal: &str) -> &'static str {
    match literal.as_bytes() {
        [.., b'L'] => "Long",
        [b'0', b'x' | b'X', ..] => "Int",
        [.., b'f' | b'F'] => "Float",
        _ if literal.contains(['.', 'e', 'E']) => "Double",
        _ => "Int",
    }
}
