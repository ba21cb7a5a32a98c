use fgd_facts::{Expr, ExprId, Form, Namespace};
use fgd_syntax::Lowering;

use super::types::unwrapped;
use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier if self.builder.text(node) == "_" => ExprId::UNKNOWN,
            Kind::Identifier => self.builder.name(node, ANY),
            Kind::String => self.builder.quoted(node, ExprId::UNKNOWN),
            Kind::Nil => self.builder.expr(Expr::Nothing),
            Kind::Selector => {
                let base = self.visit_field(node, Field::Operand);
                node.field(Field::Member)
                    .map_or(ExprId::UNKNOWN, |name| self.builder.member(base, name, ANY))
            }
            Kind::Call => self.call(node),
            Kind::VariadicArgument => {
                self.visit_children(node);
                self.builder.expr(Expr::Spread)
            }
            // `name[T](x)` is read as a conversion, though it is more often a call.
            Kind::Conversion => {
                let ty = self.visit_field(node, Field::Type);
                let operand = self.visit_field(node, Field::Operand);
                match node.field(Field::Type).map(Node::kind) {
                    Some(Kind::GenericType) => self.builder.call(ty, &[operand]),
                    _ => self.builder.instance(ty),
                }
            }
            Kind::Assertion => {
                self.visit_field(node, Field::Operand);
                let ty = self.visit_field(node, Field::Type);
                self.builder.instance(ty)
            }
            Kind::Index => {
                let base = self.visit_field(node, Field::Operand);
                let index = self.visit_field(node, Field::Index);
                let is_generic = node.is_field(Field::Function)
                    && node
                        .field(Field::Index)
                        .is_some_and(|index| self.is_type(index));
                if is_generic {
                    self.builder.apply(base, &[index])
                } else {
                    self.element(base)
                }
            }
            Kind::Unary if node.has(Kind::Receive) => {
                let channel = self.visit_field(node, Field::Operand);
                self.builder
                    .quiet_member(channel, "__key", Namespace::VALUE)
            }
            Kind::Transparent | Kind::Unary | Kind::Slice => {
                self.visit_each(node).first().copied().unwrap_or_default()
            }
            // Both operands have the result's type, unless one is a constant.
            Kind::Binary => {
                let operands = [Field::Left, Field::Right].map(|side| self.visit_field(node, side));
                let [left, right] =
                    operands.map(|operand| self.builder.facts().without_content(operand));
                let result = self.builder.either(left, right);
                self.builder.concatenation(&operands, result)
            }
            Kind::CompositeLiteral => {
                let ty = self.visit_field(node, Field::Type);
                let value = self.builder.instance(ty);
                node.field(Field::Body)
                    .map_or(value, |body| self.literal_value(body, value))
            }
            Kind::FunctionLiteral | Kind::FunctionType => self.nameless_function(node),
            _ => self.ty(node),
        }
    }

    /// Tells `convert[Item]()` from `handlers[name]()`, by the conventions for naming types.
    fn is_type(&self, index: Node<'_>) -> bool {
        let name = self
            .builder
            .text(index)
            .rsplit(['.', '*'])
            .next()
            .unwrap_or("");
        name.starts_with(char::is_uppercase)
            || matches!(name, "string" | "int" | "int64" | "bool" | "byte" | "any")
    }

    fn element(&mut self, container: ExprId) -> ExprId {
        self.builder
            .quiet_member(container, "__value", Namespace::VALUE)
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let callee = self.visit_field(node, Field::Function);
        let callee = self.with_type_arguments(callee, node);
        let list = node.field(Field::Arguments);
        let mut args = list.map(|list| self.visit_each(list)).unwrap_or_default();
        // In `f(g())` the results of `g` are the arguments, however many they are.
        if args.len() == 1
            && list
                .and_then(Node::first_child)
                .is_some_and(|only| only.kind() == Kind::Call)
        {
            args.push(self.builder.expr(Expr::Spread));
        }
        let call = self.builder.call(callee, &args);
        match (
            node.field(Field::Function)
                .map(|function| self.builder.text(function)),
            args.first(),
        ) {
            (Some("make" | "new"), Some(&ty)) => self.builder.instance(ty),
            _ => call,
        }
    }

    /// The braces of a composite literal whose value is `whole`.
    fn literal_value(&mut self, node: Node<'_>, whole: ExprId) -> ExprId {
        let mut items = Vec::new();
        for element in node.children() {
            let is_keyed = element.kind() == Kind::KeyedElement;
            let written = if is_keyed {
                element.field(Field::Value)
            } else {
                Some(element)
            };
            let value = match written.map(unwrapped) {
                Some(nested) if nested.kind() == Kind::LiteralValue => {
                    let element = self.element(whole);
                    self.literal_value(nested, element)
                }
                written => self.visit_optional(written),
            };
            items.push(match element.field(Field::Key) {
                Some(key) if is_keyed => self.keyed(unwrapped(key), whole, value),
                _ => value,
            });
        }
        self.builder.collection(&items, whole)
    }

    /// A bare key is a field of a struct, but a constant in a map or an array.
    fn keyed(&mut self, key: Node<'_>, whole: ExprId, value: ExprId) -> ExprId {
        let facts = self.builder.facts();
        let is_container =
            matches!(facts[whole], Expr::Instance(ty) if facts.last_name(ty).starts_with("__"));
        if key.kind() != Kind::Identifier || is_container {
            let key = self.visit(key);
            return self.builder.entry(key, value);
        }
        self.builder.key(whole, key, Form::Key);
        let name = self.builder.sym(self.builder.text(key));
        self.builder.expr(Expr::Named { name, value })
    }
}
