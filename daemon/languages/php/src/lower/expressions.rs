use fgd_facts::{Expr, ExprId, Namespace, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Variable => self.read_variable(node),
            Kind::Name => self.path(node.span(), Namespace::VALUE),
            Kind::Null => self.builder.expr(Expr::Nothing),
            Kind::Assignment => self.assignment(node),
            Kind::Closure => self.closure(node),
            Kind::Conditional => self.conditional(node),
            Kind::Binary | Kind::Unary | Kind::Transparent => self.condition(node).0,
            Kind::Match => {
                self.visit_field(node, Field::Condition);
                let arms = node.field(Field::Body).into_iter().flat_map(Node::children);
                arms.fold(ExprId::UNKNOWN, |any, arm| {
                    let result = self.visit_each(arm).pop().unwrap_or_default();
                    self.builder.union(any, result)
                })
            }
            Kind::New => self.new_object(node),
            Kind::FunctionCall => {
                self.pest_test(node);
                let callee = self.visit_field(node, Field::Function);
                self.call(callee, node)
            }
            Kind::MethodCall | Kind::StaticCall => {
                let callee = self.member(node, node.field(Field::Name));
                self.call(callee, node)
            }
            Kind::Property | Kind::StaticProperty => self.member(node, node.field(Field::Name)),
            Kind::ClassConstant => self.member(node, node.children().nth(1)),
            Kind::Subscript => {
                let parts = self.visit_each(node);
                self.builder.invoke(
                    parts.first().copied().unwrap_or_default(),
                    "offsetGet",
                    &[ExprId::UNKNOWN],
                )
            }
            Kind::Array => {
                let values: Vec<_> = node
                    .children()
                    .filter_map(|element| self.visit_each(element).pop())
                    .collect();
                let element = self
                    .builder
                    .type_of(values.first().copied().unwrap_or_default());
                let ty = if element.is_known() {
                    self.builder.builtin("Items", &[element])
                } else {
                    element
                };
                self.builder.instance(ty)
            }
            Kind::Unpacking => {
                self.visit_children(node);
                self.builder.expr(Expr::Spread)
            }
            _ => self.visit_children(node),
        }
    }

    /// `$object->name` or `Class::name`.
    fn member(&mut self, node: Node<'_>, name: Option<Node<'_>>) -> ExprId {
        let base = match node.first_child() {
            Some(class) if class.kind() == Kind::Name => self.class_name(class),
            object => self.visit_optional(object),
        };
        match name.map(|name| (name, name.kind())) {
            Some((name, Kind::Name))
                if node.kind() == Kind::ClassConstant && self.builder.text(name) == "class" =>
            {
                base
            }
            Some((name, Kind::Name)) => self.builder.member(base, name, Namespace::VALUE),
            Some((variable, Kind::Variable)) if node.kind() == Kind::StaticProperty => {
                variable.first_child().map_or(ExprId::UNKNOWN, |name| {
                    self.builder.member(base, name, Namespace::VALUE)
                })
            }
            _ => {
                self.visit_optional(name);
                ExprId::UNKNOWN
            }
        }
    }

    fn new_object(&mut self, node: Node<'_>) -> ExprId {
        let class = match node.first_child() {
            Some(class) if class.kind() == Kind::AnonymousClass => {
                return self.anonymous_class(class);
            }
            Some(name) if matches!(self.builder.text(name), "self" | "static") => {
                let (made, class) = (self.class_name(name), self.builder.enclosing_type());
                let class = class.map_or(ExprId::UNKNOWN, |class| {
                    self.builder.expr(Expr::Decl(class))
                });
                self.builder.record(class, name, UseKind::Type);
                self.call(class, node);
                return self.builder.instance(made);
            }
            Some(name) if name.kind() == Kind::Name => self.class_name(name),
            held => self.visit_optional(held),
        };
        self.call(class, node)
    }

    fn call(&mut self, callee: ExprId, node: Node<'_>) -> ExprId {
        let mut args = Vec::new();
        for argument in node
            .child(Kind::Arguments)
            .into_iter()
            .flat_map(Node::children)
        {
            let value = self.visit(argument.children().last().unwrap_or(argument));
            let keyword = argument
                .field(Field::Name)
                .map(|name| format!("${}", self.builder.text(name)));
            args.push(self.builder.argument(keyword.as_deref(), value));
        }
        self.builder.call(callee, &args)
    }
}
