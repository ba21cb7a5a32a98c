use fgd_facts::{Access, DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, Span};
use fgd_syntax::Lowering;

use super::names::without_arguments;
use super::types::primitive;
use super::{ARROW, Lowerer, STAR, SUBSCRIPT};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::Qualified | Kind::Applied => {
                self.named(None, node, Namespace::VALUE)
            }
            Kind::FieldAccess => self.field_access(node),
            Kind::Call => self.call(node),
            Kind::Parenthesized => self.visit_optional(node.first_child()),
            Kind::Update => self.visit_target(node.first_child(), Access::ReadWrite),
            Kind::Binary => self.binary(node),
            Kind::Assignment => {
                if let (Some(target), Some(value)) =
                    (node.field(Field::Left), node.field(Field::Right))
                {
                    self.builder
                        .assigns(target, self.builder.access_by_operator(target, value));
                }
                let left = self.visit_field(node, Field::Left);
                self.visit_field(node, Field::Right);
                left
            }
            Kind::Conditional => {
                self.visit_field(node, Field::Condition);
                let cases = [Field::Consequence, Field::Alternative]
                    .map(|case| self.visit_field(node, case));
                self.builder.union(cases[0], cases[1])
            }
            Kind::Subscript => {
                let mut parts = node.children();
                let base = self.visit_optional(parts.next());
                parts.for_each(|index| _ = self.visit(index));
                self.operator(base, SUBSCRIPT)
            }
            Kind::PointerExpression => self.pointer_expression(node),
            Kind::Cast | Kind::CompoundLiteral => self.cast(node),
            Kind::InitializerList => self.initializer_list(node, ExprId::UNKNOWN),
            Kind::Offsetof => {
                let ty = self.optional_type(node.field(Field::Type));
                node.fields(Field::Member)
                    .for_each(|field| _ = self.builder.member(ty, field, Namespace::VALUE));
                ExprId::UNKNOWN
            }
            Kind::Sizeof => self.size_of(node),
            Kind::TypeName
            | Kind::TypeDescriptor
            | Kind::PrimitiveType
            | Kind::Decltype
            | Kind::Enum
            | Kind::Class
            | Kind::Struct => self.ty(node),
            Kind::String => {
                let string = self.string();
                self.builder.quoted(node, string)
            }
            Kind::Number if !self.is_cpp => ExprId::UNKNOWN,
            _ if self.is_cpp => self.cpp_expression(node),
            _ => self.visit_children(node),
        }
    }

    /// The expressions that C lacks, or whose types only overloads need.
    fn cpp_expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::This => {
                let this = self.builder.this();
                self.address_of(this)
            }
            Kind::New => self.allocation(node),
            Kind::Lambda => self.lambda(node),
            Kind::Unary => {
                let operand = self.visit_field(node, Field::Argument);
                if self.parsed(node).starts_with(['!', 'n']) {
                    self.literal("__bool")
                } else {
                    operand
                }
            }
            Kind::PackExpansion => {
                self.visit_children(node);
                self.builder.expr(Expr::Spread)
            }
            Kind::ConcatenatedString => {
                self.visit_children(node);
                self.string()
            }
            Kind::Null => self.builder.expr(Expr::Nothing),
            Kind::Boolean => self.literal("__bool"),
            Kind::Character => self.literal("__char"),
            Kind::Number => self.literal(number_type(self.parsed(node))),
            _ => self.visit_children(node),
        }
    }

    fn literal(&mut self, name: &str) -> ExprId {
        if self.is_cpp {
            self.builder.literal(name)
        } else {
            ExprId::UNKNOWN
        }
    }

    fn string(&mut self) -> ExprId {
        let character = self.literal("__char");
        self.address_of(character)
    }

    fn address_of(&mut self, value: ExprId) -> ExprId {
        if !self.is_cpp {
            return value;
        }
        let ty = self.builder.type_of(value);
        let pointer = self.builder.builtin("__pointer", &[ty]);
        self.builder.instance(pointer)
    }

    /// What `*` or `[]` yields.
    fn operator(&mut self, operand: ExprId, name: &str) -> ExprId {
        if self.is_cpp && operand.is_known() {
            self.builder.quiet_member(operand, name, Namespace::VALUE)
        } else {
            operand
        }
    }

    /// What `->` reaches. A pointer that a C header declares is its element already.
    fn arrow(&mut self, pointer: ExprId) -> ExprId {
        let target = self.operator(pointer, ARROW);
        if target == pointer {
            pointer
        } else {
            self.builder.either(target, pointer)
        }
    }

    fn pointer_expression(&mut self, node: Node<'_>) -> ExprId {
        let is_address = self.parsed(node).starts_with('&');
        match node.field(Field::Argument) {
            Some(this) if this.kind() == Kind::This => self.builder.this(),
            operand => {
                let operand = self.visit_optional(operand);
                if is_address {
                    self.address_of(operand)
                } else {
                    self.operator(operand, STAR)
                }
            }
        }
    }

    fn size_of(&mut self, node: Node<'_>) -> ExprId {
        // `sizeof(name)` may be of a type.
        if let Some(operand) = node.field(Field::Value)
            && operand.kind() == Kind::Parenthesized
            && let Some(name) = operand.first_child()
            && name.kind() == Kind::Identifier
        {
            self.builder.name(name, Namespace::VALUE | Namespace::TYPE);
        } else {
            self.visit_children(node);
        }
        self.literal("__unsigned_long")
    }

    fn field_access(&mut self, node: Node<'_>) -> ExprId {
        let (Some(object), Some(field)) = (node.field(Field::Argument), node.field(Field::Field))
        else {
            return self.visit_children(node);
        };
        let mut base = if object.kind() == Kind::This {
            self.builder.this()
        } else {
            self.visit(object)
        };
        if self.is_cpp
            && object.kind() != Kind::This
            && self
                .parsed(Span::new(object.end(), field.start()))
                .contains("->")
        {
            base = self.arrow(base);
        }
        // In `object.Base::method()` the qualifier alone decides.
        let base = (field.kind() != Kind::Qualified).then_some(base);
        self.named(base, field, Namespace::VALUE)
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), Some(list)) =
            (node.field(Field::Function), node.field(Field::Arguments))
        else {
            return self.visit_children(node);
        };
        let is_cast = function.kind() == Kind::Applied
            && matches!(
                self.parsed(without_arguments(function)),
                "static_cast" | "dynamic_cast" | "const_cast" | "reinterpret_cast"
            );
        if let name @ ("unsigned" | "long" | "short") = self.parsed(function) {
            self.visit_children(list);
            return primitive(name).map_or(ExprId::UNKNOWN, |name| self.literal(name));
        }
        if is_cast || function.kind() == Kind::PrimitiveType {
            self.builder
                .lexeme(without_arguments(function), Lexeme::Keyword);
            let written = if is_cast {
                function.field(Field::Arguments).and_then(Node::first_child)
            } else {
                Some(function)
            };
            let ty = self.visit_optional(written);
            self.visit_children(list);
            return match written.filter(|written| written.field(Field::Declarator).is_some()) {
                Some(reference) => self.view(reference, ty),
                None => self.builder.instance(ty),
            };
        }
        // `(name)(x)` is a cast or a call, and `(*name)(x)` calls what a variable holds.
        let mut inner = function;
        while matches!(inner.kind(), Kind::Parenthesized | Kind::PointerExpression)
            && let Some(operand) = inner.first_child()
        {
            inner = operand;
        }
        if function.kind() == Kind::Parenthesized
            && function
                .first_child()
                .is_some_and(|name| name.kind() == Kind::Identifier)
        {
            self.builder.name(inner, Namespace::all());
            return self.visit_children(list);
        }
        let callee = self.visit(inner);
        let args = self.visit_each(list);
        if matches!(
            self.builder.facts().last_name(callee),
            "make_unique" | "make_shared"
        ) {
            self.builder
                .call(self.first_template_argument(callee), &args);
        }
        self.builder.call(callee, &args)
    }

    /// A pointer or reference of the type `written`, as a nameless variable, since types do not say
    /// what is `const`.
    fn view(&mut self, written: Node<'_>, ty: ExprId) -> ExprId {
        let variable = self.builder.binding(DeclKind::Variable, "");
        let is_const = self.is_read_only(written);
        self.builder.decl(variable).ty = ty;
        self.builder
            .decl(variable)
            .flags
            .set(Flags::CONST, is_const);
        self.builder.expr(Expr::Decl(variable))
    }

    fn cast(&mut self, node: Node<'_>) -> ExprId {
        let written = node.field(Field::Type);
        let ty = self.optional_type(written);
        let instance = self.builder.instance(ty);
        match node.field(Field::Value) {
            Some(list) if list.kind() != Kind::InitializerList => self.visit(list),
            Some(list)
                if written.is_some_and(|ty| ty.kind() != Kind::TypeDescriptor)
                    && !list.has(Kind::InitializerPair) =>
            {
                let args = self.visit_each(list);
                self.builder.call(ty, &args)
            }
            Some(list) => self.initializer_list(list, instance),
            None => ExprId::UNKNOWN,
        };
        instance
    }

    fn allocation(&mut self, node: Node<'_>) -> ExprId {
        self.visit_field(node, Field::Placement);
        let ty = self.optional_type(node.field(Field::Type));
        let args = node
            .field(Field::Arguments)
            .map(|list| self.visit_each(list))
            .unwrap_or_default();
        match node.field(Field::Declarator) {
            Some(sizes) => self.visit(sizes),
            None => self.builder.call(ty, &args),
        };
        let pointer = self.pointer_to(ty);
        self.builder.instance(pointer)
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let (Some(first), Some(second)) = (node.field(Field::Left), node.field(Field::Right))
        else {
            return self.visit_children(node);
        };
        let left = self.visit(first);
        let right = self.visit(second);
        match self.parsed(Span::new(first.end(), second.start())).trim() {
            "+" | "-" if !self.is_cpp => left,
            _ if !self.is_cpp => ExprId::UNKNOWN,
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => self.literal("__bool"),
            "<<" | ">>" => left,
            _ => {
                let callee = self.builder.builtin("__arithmetic", &[]);
                let args = self.builder.list(&[left, right]);
                self.builder.expr(Expr::Call { callee, args })
            }
        }
    }
}

fn number_type(literal: &str) -> &'static str {
    let literal = literal.to_ascii_lowercase();
    if !literal.contains("0x") && literal.contains(['.', 'e']) {
        return if literal.ends_with('f') {
            "__float"
        } else {
            "__double"
        };
    }
    let sign = if literal.contains('u') {
        "unsigned "
    } else {
        ""
    };
    primitive(&[sign, &"long ".repeat(literal.matches('l').count()), "int"].concat())
        .unwrap_or("__int")
}
