//! Expressions, but for control flow.

use fgd_facts::{Access, Expr, ExprId, Form, Lexeme, Namespace, Span, Specifier};
use fgd_syntax::Lowering;

use super::Lowerer;

use crate::syntax::{Field, Kind, Node};
use crate::tokens::is_capitalised;

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::SelfValue => self
                .builder
                .quiet_name("self", node.start(), Namespace::VALUE),
            Kind::Identifier | Kind::Path => self.named_value(node),
            Kind::GenericFunction => self.generic(node, Field::Function, Namespace::VALUE),
            Kind::FieldAccess => self.field_access(node),
            Kind::Call => self.call(node),
            Kind::MacroInvocation => self.opaque_invocation(node),
            Kind::Closure => self.closure(node),
            Kind::StructLiteral => self.struct_literal(node),
            Kind::Reference => self.visit_field(node, Field::Value),
            Kind::Statement | Kind::Transparent => self.visit_optional(node.first_child()),
            Kind::Try => self.operator(node, "__try"),
            Kind::Await => self.operator(node, "__await"),
            Kind::Unary => self.unary(node),
            Kind::Binary => self.binary(node),
            Kind::Index => self.index(node),
            Kind::Assignment => self.assignment(node),
            Kind::Cast => {
                let value = self.visit_field(node, Field::Value);
                let value = self.dereferenced(value);
                let ty = node.field(Field::Type).map_or(ExprId::UNKNOWN, |written| {
                    self.type_with_hole(written, value)
                });
                self.builder.instance(ty)
            }
            Kind::Tuple => {
                let items = self.operands(node);
                self.builder.tuple(&items)
            }
            Kind::Array => {
                let items = self.operands(node);
                let slice = self.container("Slice", items.first().copied().unwrap_or_default());
                self.builder.collection(&items, slice)
            }
            Kind::Range => {
                let last = self.operands(node).last().copied().unwrap_or_default();
                self.container("Range", last)
            }
            Kind::Text if self.builder.text(node).starts_with('b') => {
                let byte = self.builder.literal("u8");
                self.container("Slice", byte)
            }
            Kind::Text => {
                let string = self.builder.literal("str");
                self.builder.quoted(node, string)
            }
            Kind::CompoundAssignment => {
                self.visit_target(node.field(Field::Left), Access::ReadWrite);
                self.visit_field(node, Field::Right);
                ExprId::UNKNOWN
            }
            Kind::Character => self
                .builder
                .literal(if self.builder.text(node).starts_with('b') {
                    "u8"
                } else {
                    "char"
                }),
            Kind::Boolean => self.builder.literal("bool"),
            Kind::Number => self.number(node),
            _ => self.control(node),
        }
    }

    pub(super) fn operands(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.children()
            .filter(|child| child.kind() != Kind::Attribute)
            .map(|child| self.visit(child))
            .collect()
    }

    fn named_value(&mut self, node: Node<'_>) -> ExprId {
        if self.builder.text(node) == "_" {
            return ExprId::UNKNOWN;
        }
        let named = self.path(node, Namespace::VALUE);
        // The name of a unit struct is also its one value.
        if is_capitalised(self.last_name(node)) {
            self.builder.instance(named)
        } else {
            named
        }
    }

    pub(super) fn field_access(&mut self, node: Node<'_>) -> ExprId {
        let base = self.visit_field(node, Field::Value);
        let Some(name) = node.field(Field::Field) else {
            return ExprId::UNKNOWN;
        };
        self.iterated = base;
        let member = self
            .builder
            .quiet_member(base, self.name_text(name), Namespace::VALUE);
        if name.kind() == Kind::Number {
            member
        } else {
            self.record_name(member, name.span(), Namespace::VALUE)
        }
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), Some(arguments)) =
            (node.field(Field::Function), node.field(Field::Arguments))
        else {
            return self.visit_children(node);
        };
        if let Some(value) = self.respelled_call(arguments) {
            return value;
        }
        let callee = match function.kind() {
            Kind::Identifier | Kind::Path => self.path(function, Namespace::VALUE),
            // `(self.run)()` calls what a field holds, not a method.
            Kind::Transparent => {
                let held = self.visit(function);
                self.builder.instance(held)
            }
            _ => self.visit(function),
        };
        let args = self.operands(arguments);
        if callee == self.self_type {
            return self.builder.instance(callee);
        }
        let call = self.builder.call(callee, &args);
        let Expr::Member { base, .. } = self.builder.facts()[callee] else {
            return call;
        };
        match (function.kind(), self.last_name(function), &args[..]) {
            (Kind::Path, "clone", &[original]) => self.builder.either(original, call),
            // By convention these give the type that they belong to, also where a macro or a
            // dependency declares them.
            (Kind::Path, "new" | "default" | "with_capacity", _)
                if self.builder.facts().last_name(base) != "Default" =>
            {
                let made = self.builder.instance(base);
                self.builder.either(call, made)
            }
            (Kind::FieldAccess, method, _) => {
                function
                    .fields(Field::Value)
                    .for_each(|receiver| self.learn_from_insertion(receiver, method, &args));
                call
            }
            _ => call,
        }
    }

    fn struct_literal(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field(Field::Name) else {
            return self.visit_children(node);
        };
        let named = self.path(name, Namespace::TYPE);
        let value = if named == self.self_type {
            self.builder.instance(named)
        } else {
            self.builder.call(named, &[])
        };
        let is_variant = name
            .field(Field::Path)
            .is_some_and(|prefix| is_capitalised(self.last_name(prefix)));
        for initializer in node.fields(Field::Body).flat_map(Node::children) {
            let (field, written) = match initializer.kind() {
                Kind::FieldInitializer => (
                    initializer.field(Field::Field),
                    initializer.field(Field::Value),
                ),
                Kind::ShorthandInitializer => (
                    initializer.child(Kind::Identifier),
                    initializer.child(Kind::Identifier),
                ),
                _ => (None, Some(initializer)),
            };
            let given = self.visit_optional(written);
            let Some(field) = field else { continue };
            let is_shorthand = initializer.kind() == Kind::ShorthandInitializer;
            if is_shorthand {
                self.builder.written_as(given, Form::ShorthandValue);
            }
            if is_variant {
                self.builder.lexeme(field, Lexeme::Label);
            } else {
                let form = if is_shorthand {
                    Form::ShorthandKey
                } else {
                    Form::Key
                };
                let member = self.builder.key(value, field, form);
                self.builder.expect(given, member);
            }
        }
        value
    }

    fn operator(&mut self, node: Node<'_>, method: &str) -> ExprId {
        let operand = self.visit_optional(node.first_child());
        self.builder.invoke(operand, method, &[])
    }

    fn unary(&mut self, node: Node<'_>) -> ExprId {
        let operand = self.visit_optional(node.first_child());
        match self.builder.text(node) {
            // References are erased, but the second star cannot be for the one that `self` is.
            "**self" => {
                let target = self.builder.invoke(operand, "deref", &[]);
                let pointee = self.dereferenced(operand);
                self.builder.either(target, pointee)
            }
            text if text.starts_with('*') => self.dereferenced(operand),
            _ => operand,
        }
    }

    fn dereferenced(&mut self, value: ExprId) -> ExprId {
        let pointee = self.builder.invoke(value, "__pointee", &[]);
        self.builder.either(pointee, value)
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left_node), Some(right_node)) =
            (node.field(Field::Left), node.field(Field::Right))
        else {
            return self.visit_children(node);
        };
        let left = self.visit(left_node);
        let right = self.visit(right_node);
        let method = match self
            .builder
            .text(Span::new(left_node.end(), right_node.start()))
            .trim()
        {
            "<<" | ">>" => return left,
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" if left_node.kind() == Kind::Number => {
                return right;
            }
            "%" | "&" | "|" | "^" => return left,
            "+" => "add",
            "-" => "sub",
            "*" => "mul",
            "/" => "div",
            _ => return self.builder.literal("bool"),
        };
        let result = self.builder.invoke(left, method, &[right]);
        let same = self.builder.invoke(left, "__arithmetic", &[]);
        self.builder.either(same, result)
    }

    fn index(&mut self, node: Node<'_>) -> ExprId {
        let [base, index] = self.operands(node)[..] else {
            return ExprId::UNKNOWN;
        };
        let is_range = node
            .children()
            .last()
            .is_some_and(|index| index.kind() == Kind::Range);
        self.element(base, index, is_range)
    }

    /// `base[index]`.
    pub(super) fn element(&mut self, base: ExprId, index: ExprId, is_range: bool) -> ExprId {
        let standard = self
            .builder
            .invoke(base, if is_range { "__slice" } else { "__index" }, &[]);
        let own = self.builder.invoke(base, "index", &[index]);
        self.builder.either(standard, own)
    }

    fn number(&mut self, node: Node<'_>) -> ExprId {
        let text = self.builder.text(node);
        let mut suffix = text.rfind(['u', 'i']);
        // The `f` of `0x1f` is a digit.
        if suffix.is_none() && !text.starts_with("0x") {
            suffix = text.rfind('f');
        }
        if let Some(start) = suffix {
            return self.builder.literal(&text[start..]);
        }
        // Some type of the standard library, which may fit any of its parameters.
        let standard = self.import(Specifier::Standard);
        let ty = self
            .builder
            .quiet_member(standard, "number", Namespace::TYPE);
        self.builder.instance(ty)
    }
}
