use fgd_facts::{Access, DeclKind, Expr, ExprId, Form, Lexeme, Namespace, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::GenericName | Kind::MemberAccess | Kind::MemberBinding => {
                self.named(node, Namespace::VALUE | Namespace::TYPE)
            }
            Kind::QualifiedName | Kind::PredefinedType | Kind::ArrayType | Kind::TypeWrapper => {
                self.ty(node)
            }
            Kind::This => self.builder.this(),
            Kind::Base => self
                .builder
                .enclosing_type()
                .map_or(ExprId::UNKNOWN, |class| {
                    self.builder.expr(Expr::Super(class))
                }),
            Kind::Invocation => self.invocation(node),
            Kind::New => {
                let ty = self.type_field(node, Field::Type);
                self.construct(ty, node)
            }
            Kind::ImplicitNew => self.construct(ExprId::UNKNOWN, node),
            Kind::ConditionalAccess => {
                let tested = self.operand(node);
                let outer = std::mem::replace(&mut self.tested, tested);
                let value = self.visit_optional(node.parts().nth(1));
                self.tested = outer;
                value
            }
            Kind::ElementAccess | Kind::ElementBinding => {
                let base = if node.kind() == Kind::ElementAccess {
                    self.operand(node)
                } else {
                    self.tested
                };
                let subscript = node.field(Field::Subscript).unwrap_or(node);
                let indexer = self.builder.quiet_member(base, "this[]", Namespace::CALL);
                let element = self.call(indexer, Some(subscript));
                // `line[1..]` is a slice, of the same type as the whole.
                let is_slice = subscript.children().any(|index| index.has(Kind::Range));
                if is_slice { base } else { element }
            }
            Kind::Switch => self.switch(node, ExprId::UNKNOWN),
            Kind::Query => self.query(node),
            Kind::With => {
                let original = self.operand(node);
                for change in node
                    .children()
                    .filter(|part| part.kind() == Kind::WithInitializer)
                {
                    change
                        .first_child()
                        .inspect(|&property| _ = self.builder.key(original, property, Form::Key));
                    self.visit_optional(change.parts().last());
                }
                original
            }
            Kind::ImplicitArray => {
                let items = node
                    .child(Kind::Initializer)
                    .map(|list| self.visit_each(list))
                    .unwrap_or_default();
                let array =
                    self.generic_instance("Array`1", items.first().copied().unwrap_or_default());
                self.builder.collection(&items, array)
            }
            Kind::Collection => {
                let items = self.visit_each(node);
                self.builder.collection(&items, ExprId::UNKNOWN)
            }
            Kind::Throw => {
                self.visit_children(node);
                self.builder.expr(Expr::Nothing)
            }
            Kind::Lambda => self.lambda(node),
            Kind::Declaration => self.declaration(node, ExprId::UNKNOWN),
            Kind::Assignment => self.assignment(node),
            Kind::Cast | Kind::NewArray | Kind::As => {
                let written = node.field(if node.kind() == Kind::As {
                    Field::Right
                } else {
                    Field::Type
                });
                let others = node
                    .parts()
                    .filter(|part| Some(part.span()) != written.map(Node::span));
                others.for_each(|part| _ = self.visit(part));
                let ty = written.map_or(ExprId::UNKNOWN, |written| self.ty(written));
                self.builder.instance(ty)
            }
            Kind::Await => {
                let task = self.operand(node);
                self.builder.quiet_member(task, "Result", Namespace::VALUE)
            }
            Kind::Transparent => {
                let text = self.builder.text(node);
                let is_increment = ["++", "--"]
                    .iter()
                    .any(|mark| text.starts_with(mark) || text.ends_with(mark));
                if is_increment && let Some(target) = node.first_child() {
                    self.builder.assigns(target, Access::ReadWrite);
                }
                self.operand(node)
            }
            Kind::Conditional => {
                self.visit_field(node, Field::Condition);
                let [then, otherwise] = [Field::Consequence, Field::Alternative]
                    .map(|field| self.visit_field(node, field));
                if self.builder.facts()[then] == Expr::Nothing {
                    otherwise
                } else {
                    self.builder.either(then, otherwise)
                }
            }
            Kind::Binary => self.binary(node),
            Kind::Tuple => {
                let labels = node.children().filter_map(|item| item.field(Field::Name));
                labels.for_each(|label| self.builder.lexeme(label, Lexeme::Label));
                let items: Vec<_> = node
                    .children()
                    .map(|item| self.visit_optional(item.parts().last()))
                    .collect();
                self.builder.tuple(&items)
            }
            Kind::Null => self.builder.expr(Expr::Nothing),
            Kind::Number => self.builder.literal(number_type(self.builder.text(node))),
            Kind::Boolean | Kind::Is => self.typed(node, "Boolean"),
            Kind::Character => self.typed(node, "Char"),
            Kind::String => {
                let string = self.builder.literal("String");
                self.visit_string(node, Kind::Interpolation, string)
            }
            Kind::Subpattern => {
                self.labelled_parts(node);
                ExprId::UNKNOWN
            }
            Kind::AnonymousObject => self.anonymous_object(node),
            Kind::TypeOf => self.typed(node, "Type"),
            _ => self.visit_children(node),
        }
    }

    /// The first operand, which may be the keyword `this` or `base`.
    fn operand(&mut self, node: Node<'_>) -> ExprId {
        self.visit_optional(node.parts().next())
    }

    fn typed(&mut self, node: Node<'_>, ty: &str) -> ExprId {
        self.visit_children(node);
        self.builder.literal(ty)
    }

    /// Lowers the values in `is { Total: 0 }` or `new { Total = 0 }`, and returns each with its label.
    /// The labels are members of a type that is not written, and no names in scope.
    fn labelled_parts(&mut self, node: Node<'_>) -> Vec<(Option<&'s str>, ExprId)> {
        let mut parts = Vec::new();
        let mut label = None;
        for part in node.children() {
            let after = self
                .builder
                .text(Span::new(part.end(), node.end()))
                .trim_start();
            if part.kind() == Kind::Identifier && after.starts_with([':', '=']) {
                self.builder.member(ExprId::UNKNOWN, part, Namespace::VALUE);
                label = Some(self.builder.text(part));
            } else {
                parts.push((label.take(), self.visit(part)));
            }
        }
        parts
    }

    /// `new { Total = 0, cart.Owner }`. A member with no label takes its name from its value, so it
    /// is another name for that.
    fn anonymous_object(&mut self, node: Node<'_>) -> ExprId {
        let parts = self.labelled_parts(node);
        let object = self.builder.binding(DeclKind::Object, "");
        let outer = self.builder.open_body(object, Span::default());
        let mut entries = Vec::new();
        for (label, value) in parts {
            let (kind, name) = match label {
                Some(label) => (DeclKind::Field, label.to_owned()),
                None => (
                    DeclKind::Alias,
                    self.builder.facts().last_name(value).to_owned(),
                ),
            };
            let member = self.builder.binding(kind, &name);
            self.builder.decl(member).value = value;
            entries.push(self.builder.argument(label, value));
        }
        self.builder.set_scope(outer);
        let object = self.builder.expr(Expr::Decl(object));
        self.builder.collection(&entries, object)
    }

    /// A name or a member access in a position that has this namespace.
    pub(super) fn named(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        let base = match node.kind() {
            Kind::Identifier | Kind::GenericName => return self.simple_name(None, node, namespace),
            Kind::MemberAccess => self.operand(node),
            Kind::MemberBinding => self.tested,
            _ => return self.visit(node),
        };
        node.field(Field::Name).map_or(ExprId::UNKNOWN, |name| {
            self.simple_name(Some(base), name, namespace)
        })
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let Some((left, right)) = node.field(Field::Left).zip(node.field(Field::Right)) else {
            return self.visit_children(node);
        };
        if left.kind() == Kind::Declaration {
            let value = self.visit(right);
            return self.declaration(left, value);
        }
        let target = self.visit_target(Some(left), self.builder.access_by_operator(left, right));
        let ty = self.builder.type_of(target);
        self.value_of_type(right, ty);
        target
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let Some((left_node, right_node)) = node.field(Field::Left).zip(node.field(Field::Right))
        else {
            return self.visit_children(node);
        };
        let left = self.visit(left_node);
        let right = self.visit(right_node);
        match self
            .builder
            .text(Span::new(left_node.end(), right_node.start()))
            .trim()
        {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => self.builder.literal("Boolean"),
            "??" => {
                let present = self.builder.invoke(left, "GetValueOrDefault", &[]);
                self.builder.either(present, left)
            }
            "+" => {
                let takes_right =
                    right_node.kind() == Kind::String || left_node.kind() == Kind::Number;
                self.builder
                    .concatenation(&[left, right], if takes_right { right } else { left })
            }
            _ if left_node.kind() == Kind::Number => right,
            _ => left,
        }
    }
}

fn number_type(literal: &str) -> &'static str {
    let literal = literal.to_ascii_lowercase();
    match literal.as_bytes() {
        [.., b'u', b'l'] | [.., b'l', b'u'] => "UInt64",
        [.., b'l'] => "Int64",
        [.., b'u'] => "UInt32",
        [b'0', b'x', ..] => "Int32",
        [.., b'f'] => "Single",
        [.., b'm'] => "Decimal",
        _ if literal.contains(['.', 'e', 'd']) => "Double",
        _ => "Int32",
    }
}
