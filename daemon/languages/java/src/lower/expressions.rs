use fgd_facts::{Access, DeclId, Expr, ExprId, Namespace, Span, UseKind};
use fgd_syntax::Lowering;

use super::{Lowerer, is_type_name};
use crate::syntax::{Field, Kind, Node};

/// What a name before a dot can be.
const QUALIFIER: Namespace = Namespace::VALUE.union(Namespace::TYPE);

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier => self.builder.name(node, Namespace::VALUE),
            Kind::FieldAccess => self.field_access(node, Namespace::VALUE),
            Kind::This => self.builder.this(),
            Kind::Super => self
                .builder
                .enclosing_type()
                .map_or(ExprId::UNKNOWN, |class| {
                    self.builder.expr(Expr::Super(class))
                }),
            Kind::Call => self.call(node),
            Kind::New => self.construction(node),
            Kind::Lambda => self.lambda(node),
            Kind::MethodReference => self.method_reference(node),
            Kind::Parenthesized => self.visit_optional(node.first_child()),
            Kind::Update => self.visit_target(node.first_child(), Access::ReadWrite),
            Kind::ArrayInitializer => {
                let items = self.visit_each(node);
                self.builder.collection(&items, ExprId::UNKNOWN)
            }
            Kind::Cast => self.cast(node),
            Kind::InstanceOf => self.instance_of(node),
            Kind::Binary => self.binary(node),
            Kind::Unary => self.unary(node),
            Kind::Assignment => self.assignment(node),
            Kind::Ternary => {
                self.visit_field(node, Field::Condition);
                let cases = [Field::Consequence, Field::Alternative]
                    .map(|case| self.visit_field(node, case));
                self.builder.union(cases[0], cases[1])
            }
            Kind::ArrayAccess => {
                let array = self.visit_field(node, Field::Array);
                self.visit_field(node, Field::Index);
                self.element_of_array(array)
            }
            Kind::NewArray => {
                let element = self.optional_type(node.field(Field::Type));
                let array = self.with_dimensions(element, node);
                self.visit_field(node, Field::Value);
                self.builder.instance(array)
            }
            Kind::ClassLiteral => {
                let ty = self.optional_type(node.first_child());
                let class = self.builder.builtin("Class", &[ty]);
                self.builder.instance(class)
            }
            Kind::String => {
                let string = self.literal("String");
                self.builder.quoted(node, string)
            }
            Kind::Character => self.literal("$char"),
            Kind::Boolean => self.literal("$boolean"),
            Kind::Integer => self.literal(if self.builder.text(node).ends_with(['l', 'L']) {
                "$long"
            } else {
                "$int"
            }),
            Kind::Float => self.literal(if self.builder.text(node).ends_with(['f', 'F']) {
                "$float"
            } else {
                "$double"
            }),
            Kind::Null => self.builder.expr(Expr::Nothing),
            Kind::TypeName | Kind::ScopedType | Kind::GenericType | Kind::ArrayType => {
                self.ty(node)
            }
            _ => self.visit_children(node),
        }
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left), Some(right)) = (node.field(Field::Left), node.field(Field::Right)) else {
            return self.visit_children(node);
        };
        let target = self.visit_target(Some(left), self.builder.access_by_operator(left, right));
        let value = self.visit(right);
        if self.is_lambda(value) {
            self.builder.expect(value, target);
        }
        target
    }

    /// What stands before a dot: a value, a type or a package.
    fn qualifier(&mut self, node: Node<'_>) -> ExprId {
        let (expr, name) = match node.kind() {
            Kind::Identifier => (self.builder.name(node, QUALIFIER), Some(node)),
            Kind::FieldAccess => (self.field_access(node, QUALIFIER), node.field(Field::Field)),
            _ => (self.visit(node), None),
        };
        if name.is_some_and(|name| is_type_name(self.builder.text(name))) {
            self.builder.mark(expr, UseKind::Type);
        }
        expr
    }

    /// The receiver of a call or a field access. In `Outer.super.name` that is the supertypes of an
    /// enclosing class, and in `Interface.super.name` the interface.
    fn receiver(&mut self, node: Node<'_>, object: Node<'_>) -> ExprId {
        let through_super = node
            .children()
            .any(|part| part.kind() == Kind::Super && !part.is_field(Field::Object));
        if !through_super {
            return self.qualifier(object);
        }
        self.enclosing_class(object, Expr::Super)
    }

    /// `Outer.this` or `Outer.super`; if no enclosing class has that name, a value of the type that
    /// does.
    fn enclosing_class(&mut self, name: Node<'_>, receiver: fn(DeclId) -> Expr) -> ExprId {
        let facts = self.builder.facts();
        let text = self.builder.text(name).rsplit('.').next();
        let is_named = |owner: DeclId| {
            facts[owner].kind.is_type() && Some(facts.text(facts[owner].name)) == text
        };
        let class = self
            .builder
            .enclosing(|scope| is_named(scope.owner))
            .map(|scope| facts[scope].owner);
        let ty = self.qualifier(name);
        match class {
            Some(class) => self.builder.expr(receiver(class)),
            None => self.builder.instance(ty),
        }
    }

    fn field_access(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        let (Some(object), Some(name)) = (node.field(Field::Object), node.field(Field::Field))
        else {
            return self.visit_children(node);
        };
        if name.kind() == Kind::This {
            return self.enclosing_class(object, Expr::This);
        }
        self.class_in_package(object, name).unwrap_or_else(|| {
            let base = self.receiver(node, object);
            self.builder.member(base, name, namespace)
        })
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field(Field::Name) else {
            return self.visit_children(node);
        };
        let callee = match node.field(Field::Object) {
            Some(object) => {
                let base = self.receiver(node, object);
                self.builder.member(base, name, Namespace::CALL)
            }
            None => self.builder.name(name, Namespace::CALL),
        };
        let callee = self.with_type_arguments(callee, node.field(Field::TypeArguments));
        self.call_with_arguments(callee, node)
    }

    pub(super) fn call_with_arguments(&mut self, callee: ExprId, node: Node<'_>) -> ExprId {
        let args = node
            .field(Field::Arguments)
            .map(|list| self.visit_each(list))
            .unwrap_or_default();
        self.builder.call(callee, &args)
    }

    fn construction(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field(Field::Type) else {
            return self.visit_children(node);
        };
        let name = written
            .of_kind(Kind::GenericType)
            .and_then(Node::first_child)
            .unwrap_or(written);
        let outer_instance = if self.builder.text(node).starts_with("new ") {
            None
        } else {
            node.first_child()
        };
        let ty = match outer_instance
            .filter(|first| first.end() <= written.start() && first.kind() != Kind::Annotation)
        {
            Some(outer) => {
                let outer = self.visit(outer);
                let inner = self.builder.member(outer, name, Namespace::TYPE);
                self.with_type_arguments(inner, written.child(Kind::TypeArguments))
            }
            None => self.ty(written),
        };
        let instance = self.call_with_arguments(ty, node);
        match node.child(Kind::ClassBody) {
            Some(body) => self.anonymous_class(ty, name, body),
            None => instance,
        }
    }

    fn method_reference(&mut self, node: Node<'_>) -> ExprId {
        let Some(first) = node.first_child() else {
            return ExprId::UNKNOWN;
        };
        let base = self.qualifier(first);
        match node
            .children()
            .skip(1)
            .find(|part| part.kind() == Kind::Identifier)
        {
            Some(name) => self.builder.member(base, name, Namespace::CALL),
            // `Type::new`: calling a type constructs it.
            None => base,
        }
    }

    fn cast(&mut self, node: Node<'_>) -> ExprId {
        let ty = node
            .fields(Field::Type)
            .fold(ExprId::UNKNOWN, |all, written| {
                let ty = self.ty(written);
                self.builder.intersection(all, ty)
            });
        let value = self.visit_field(node, Field::Value);
        self.expect_type(value, ty);
        self.builder.instance(ty)
    }

    pub(super) fn element_of_array(&mut self, array: ExprId) -> ExprId {
        self.builder
            .quiet_member(array, "$element", Namespace::VALUE)
    }

    fn unary(&mut self, node: Node<'_>) -> ExprId {
        let operand = self.visit_field(node, Field::Operand);
        if node.has(Kind::Comparison) {
            self.literal("$boolean")
        } else {
            self.arithmetic(operand, operand)
        }
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let (Some(first), Some(second)) = (node.field(Field::Left), node.field(Field::Right))
        else {
            return self.visit_children(node);
        };
        let left = self.visit(first);
        let right = self.visit(second);
        if node.has(Kind::Shift) {
            self.arithmetic(left, left)
        } else if node.has(Kind::Comparison)
            || matches!(
                self.builder
                    .text(Span::new(first.end(), second.start()))
                    .trim(),
                "<" | ">"
            )
        {
            self.literal("$boolean")
        } else {
            self.arithmetic(left, right)
        }
    }

    /// The result of an operator that promotes numbers and joins strings.
    fn arithmetic(&mut self, left: ExprId, right: ExprId) -> ExprId {
        let string = self.literal("String");
        let int = self.literal("$int");
        let types = [left, right].map(|operand| self.builder.facts().without_content(operand));
        if types.contains(&string) {
            return self.builder.concatenation(&[left, right], string);
        }
        if types == [int, int] {
            return int;
        }
        let callee = self.builder.builtin("$arithmetic", &[]);
        self.builder.quiet_call(callee, &[left, right])
    }
}
