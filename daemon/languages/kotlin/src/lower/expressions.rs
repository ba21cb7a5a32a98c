use fgd_facts::{Expr, ExprId, Meaning, Span, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::java::getter_name;
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        match (node.kind(), parts.next(), parts.next()) {
            (Kind::Identifier, ..) if self.b.text(node) == "null" => self.b.expr(Expr::Nothing),
            (Kind::Identifier, ..) if matches!(self.b.text(node), "true" | "false") => self.b.literal("Boolean"),
            (Kind::Identifier | Kind::Navigation, ..) => self.named(node, Meaning::VALUE),
            (Kind::This, None, _) => self.this(node),
            (Kind::This, Some(label), _) => {
                let class = self.b.quiet_name(self.b.text(label), label.start(), Meaning::TYPE);
                let labelled = self.b.quiet_name(self.b.text(node), node.start(), Meaning::VALUE);
                let instance = self.b.instance(class);
                self.b.either(labelled, instance)
            }
            (Kind::Super, ..) => self.class.map_or(ExprId::UNKNOWN, |class| self.b.expr(Expr::Super(class))),
            (Kind::UserType | Kind::TypeWrapper | Kind::FunctionType, ..) => self.ty(node),
            (Kind::Call, ..) => self.call_expression(node),
            (Kind::Infix, Some(left), Some(name)) => {
                let receiver = self.visit(left);
                let (callee, argument) =
                    (self.b.member(receiver, name, Meaning::CALL), self.visit_optional(parts.next()));
                self.b.call(callee, &[argument])
            }
            (Kind::Reference, Some(name), None) => self.b.name(name, Meaning::TERM),
            (Kind::Try, ..) => {
                let values = self.visit_each(node);
                values.first().copied().unwrap_or_default()
            }
            (Kind::Index, ..) => {
                let operands = self.visit_each(node);
                operands.split_first().map_or(ExprId::UNKNOWN, |(&base, indexes)| self.b.invoke(base, "get", indexes))
            }
            (Kind::Lambda, ..) => self.lambda(node).value,
            (Kind::AnonymousFunction, ..) => self.anonymous_function(node),
            (Kind::ObjectLiteral, ..) => self.object_literal(node),
            (Kind::Spread, ..) => {
                self.visit_children(node);
                self.b.expr(Expr::Spread)
            }
            (Kind::As, Some(subject), _) => {
                self.visit(subject);
                let ty = self.type_in(node);
                self.b.instance(ty)
            }
            (Kind::Block, ..) => {
                let outer = self.b.open_block(node);
                let value = self.statements(node);
                self.b.set_scope(outer);
                value
            }
            (Kind::If, ..) => self.branch(node),
            (Kind::When, ..) => self.when(node),
            (Kind::Binary, Some(left), Some(right)) => self.binary(node, left, right),
            (Kind::Is, ..) => {
                self.condition(node);
                self.b.literal("Boolean")
            }
            (Kind::Unary | Kind::Transparent, ..) => self.visit_each(node).pop().unwrap_or_default(),
            (Kind::Return | Kind::Throw, ..) => {
                self.visit_optional(node.children().last().filter(|value| !value.is_field(Field::Label)));
                self.b.expr(Expr::Nothing)
            }
            (Kind::Number, ..) => self.b.literal(number_type(self.b.text(node))),
            (Kind::Range, ..) => {
                self.visit_children(node);
                self.b.literal("IntRange")
            }
            (Kind::Character, ..) => self.b.literal("Char"),
            (Kind::String, ..) => {
                self.visit_children(node);
                self.b.literal("String")
            }
            _ => self.visit_children(node),
        }
    }

    /// A name or a member access in a position that has this meaning.
    pub(super) fn named(&mut self, node: Node<'_>, meaning: Meaning) -> ExprId {
        match (node.kind(), node.children().last()) {
            (Kind::Identifier, _) => self.simple_name(None, node, meaning),
            (Kind::Navigation, Some(name)) if name.kind() == Kind::Identifier && name.start() > node.start() => {
                let base = node.first_child().map_or(ExprId::UNKNOWN, |base| self.receiver(base));
                let is_reference = self.b.text(Span::new(node.start(), name.start())).ends_with("::");
                match meaning {
                    _ if is_reference && self.b.text(name) == "class" => {
                        let class = self.b.builtin("KClass", &[base]);
                        self.b.instance(class)
                    }
                    _ if is_reference => self.b.member(base, name, Meaning::TERM),
                    Meaning::VALUE => self.property_read(base, name),
                    _ => self.simple_name(Some(base), name, meaning),
                }
            }
            // The grammar reads `a ?: make<T>()` as a call of `a ?: make`.
            (Kind::Binary | Kind::Infix | Kind::Unary, Some(last)) if meaning == Meaning::CALL => {
                let first = self.visit_optional(node.first_child().filter(|first| first.end() < last.end()));
                if let Some(function) = node.children().nth(1).filter(|_| node.kind() == Kind::Infix) {
                    let callee = self.b.member(first, function, Meaning::CALL);
                    self.b.call(callee, &[ExprId::UNKNOWN]);
                }
                self.named(last, meaning)
            }
            (Kind::Navigation, _) => self.visit_children(node),
            _ => self.visit(node),
        }
    }

    /// A name in capitals may be a Java class, which is no value and no function.
    fn simple_name(&mut self, base: Option<ExprId>, node: Node<'_>, meaning: Meaning) -> ExprId {
        let text = self.b.text(node).trim_matches('`');
        let mut named = |meaning| match base {
            Some(base) => self.b.quiet_member(base, text, meaning),
            None => self.b.quiet_name(text, node.start(), meaning),
        };
        let named = match meaning {
            // What is called may be a value whose type has an `invoke`.
            Meaning::CALL if base.is_none() && !text.starts_with(char::is_uppercase) => {
                let (function, value) = (named(Meaning::CALL), named(Meaning::VALUE));
                self.b.either(function, value)
            }
            _ if !text.starts_with(char::is_uppercase) => named(meaning),
            Meaning::CALL => {
                let (function, class) = (named(Meaning::CALL), named(Meaning::TYPE));
                self.b.either(function, class)
            }
            _ => named(meaning | Meaning::TYPE),
        };
        self.b.record(named, node, UseKind::Read)
    }

    /// What stands before a `.`. A bare name there may be an inherited Java getter.
    fn receiver(&mut self, node: Node<'_>) -> ExprId {
        let (value, name) = (self.visit(node), self.b.text(node));
        let inherits = self.class.is_some_and(|class| !self.b.facts().list(self.b.facts()[class].bases).is_empty());
        if node.kind() != Kind::Identifier || !inherits || name.starts_with(char::is_uppercase) {
            return value;
        }
        let getter = self.b.quiet_name(&getter_name(name), node.start(), Meaning::CALL);
        let got = self.b.call(getter, &[]);
        self.b.either(value, got)
    }

    /// `base.name` may be a Java getter.
    fn property_read(&mut self, base: ExprId, name: Node<'_>) -> ExprId {
        let property = self.b.quiet_member(base, self.b.text(name), Meaning::VALUE | Meaning::TYPE);
        let getter = self.b.quiet_member(base, &getter_name(self.b.text(name)), Meaning::CALL);
        let named = self.b.either(property, getter);
        self.b.record(named, name, UseKind::Read);
        let got = self.b.call(getter, &[]);
        self.b.either(property, got)
    }

    pub(super) fn operator(&self, left: Node<'_>, right: Node<'_>) -> &'s str {
        self.b.text(Span::new(left.end(), right.start())).trim()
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
                return self.b.literal("Boolean");
            }
        };
        let (left, right) = (self.visit(left), self.visit(right));
        let result = if method.is_empty() { left } else { self.b.invoke(left, method, &[right]) };
        self.b.either(result, if method.is_empty() { right } else { left })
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
