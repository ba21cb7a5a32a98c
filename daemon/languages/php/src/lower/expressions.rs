use fgd_common::FlowLowering;
use fgd_facts::{Access, Expr, ExprId, Lexeme, Namespace, Specifier, UseKind};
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
            Kind::Binary | Kind::Unary | Kind::Transparent => self.condition(node).value,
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
                let result = self.call(callee, node);
                self.made_by_container(node, result).unwrap_or(result)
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
            Kind::Array => self.array(node),
            Kind::String => self.string(node),
            Kind::Update => self.visit_target(node.first_child(), Access::ReadWrite),
            Kind::AugmentedAssignment => {
                self.visit_target(node.field(Field::Left), Access::ReadWrite);
                self.visit_field(node, Field::Right);
                ExprId::UNKNOWN
            }
            Kind::Unpacking => {
                self.visit_children(node);
                self.builder.expr(Expr::Spread)
            }
            _ => self.visit_children(node),
        }
    }

    fn array(&mut self, node: Node<'_>) -> ExprId {
        let mut first = None;
        let mut items = Vec::new();
        for element in node.children() {
            let (item, value) = match self.visit_each(element)[..] {
                [key, value] => (self.builder.entry(key, value), value),
                [value] => (value, value),
                _ => continue,
            };
            first.get_or_insert(value);
            items.push(item);
        }
        let element = self.builder.type_of(first.unwrap_or_default());
        let ty = if element.is_known() {
            self.builder.builtin("Items", &[element])
        } else {
            element
        };
        let array = self.builder.instance(ty);
        self.builder.collection(&items, array)
    }

    fn string(&mut self, node: Node<'_>) -> ExprId {
        let code = node.children().filter(|part| part.kind() != Kind::Text);
        let holes: Vec<_> = code.map(|hole| (hole.span(), self.visit(hole))).collect();
        self.builder
            .template(self.builder.between_quotes(node), &holes, ExprId::UNKNOWN)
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
                self.builder.lexeme(name, Lexeme::Keyword);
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
                let made = self.class_name(name);
                let class = self.builder.enclosing_type();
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

    /// The value of Laravel's `app(Cart::class)`, which lowered to `call`.
    fn made_by_container(&mut self, node: Node<'_>, call: ExprId) -> Option<ExprId> {
        let function = self.builder.text(node.field(Field::Function)?);
        if !matches!(function.trim_start_matches('\\'), "app" | "resolve") {
            return None;
        }
        let facts = self.builder.facts();
        let class = *facts.list(facts[call].list()).first()?;
        let laravel = self.builder.import_of(Specifier::Described("laravel"));
        let made = self.builder.invoke(laravel, "laravel_make", &[class]);
        Some(self.builder.either(call, made))
    }

    fn call(&mut self, callee: ExprId, node: Node<'_>) -> ExprId {
        let args = self.arguments(node);
        self.builder.call(callee, &args)
    }

    pub(super) fn arguments(&mut self, call: Node<'_>) -> Vec<ExprId> {
        let mut args = Vec::new();
        for argument in call
            .child(Kind::Arguments)
            .into_iter()
            .flat_map(Node::children)
        {
            let value = self.visit(argument.last_child().unwrap_or(argument));
            args.push(match argument.field(Field::Name) {
                Some(keyword) => {
                    let parameter = format!("${}", self.builder.text(keyword));
                    self.builder
                        .keyword_argument(&parameter, keyword.span(), value)
                }
                None => value,
            });
        }
        args
    }
}
