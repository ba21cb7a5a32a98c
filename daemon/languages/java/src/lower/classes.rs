//! Classes, interfaces, enums, records and anonymous classes.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeId, Span, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::types::PRIMITIVES;
use crate::syntax::{Field, Kind, Node};

/// The name of every anonymous class. They are symbols so that their methods count as overrides.
const ANONYMOUS: &str = "<anonymous>";

impl Lowerer<'_> {
    pub(super) fn class(&mut self, node: Node<'_>) {
        let (Some(name), Some(body)) = (node.field(Field::Name), node.field(Field::Body)) else {
            self.visit_children(node);
            return;
        };
        let kind = match node.kind() {
            Kind::Interface => DeclKind::Interface,
            Kind::Enum => DeclKind::Enum,
            _ => DeclKind::Class,
        };
        let class = self.define(kind, name, node);
        self.builder.body_starts(class, body.start());
        let is_primitive = PRIMITIVES
            .iter()
            .any(|primitive| primitive.1 == self.builder.text(name));
        self.builder
            .decl(class)
            .flags
            .set(Flags::PRIMITIVE, is_primitive);
        self.builder.decl(class).namespace = Namespace::TYPE;

        let outer = self.builder.scope();
        if node.field(Field::TypeParameters).is_some() {
            self.builder.open_block(node);
            self.type_parameters(class, node);
        }
        self.supertypes(class, node);
        self.builder
            .open_body(class, Span::new(name.end(), node.end()));
        match node.kind() {
            Kind::Enum => self.enum_methods(class),
            Kind::Record => self.record_components(class, node, body),
            _ => {}
        }
        self.class_body(node, body);
        self.builder.set_scope(outer);
    }

    fn supertypes(&mut self, class: DeclId, node: Node<'_>) {
        let superclass =
            self.optional_type(node.field(Field::Superclass).and_then(Node::first_child));
        let mut bases = Vec::from_iter(superclass.is_known().then_some(superclass));
        if node.kind() == Kind::Enum {
            let own = self.builder.expr(Expr::Decl(class));
            bases.push(self.builder.builtin("Enum", &[own]));
        }
        for list in node
            .child(Kind::Interfaces)
            .into_iter()
            .flat_map(Node::children)
        {
            bases.extend(self.types(list));
        }
        if bases
            .iter()
            .any(|&base| self.builder.facts().last_name(base).ends_with("TestCase"))
        {
            self.builder.decl(class).flags |= Flags::TEST;
        }
        self.builder.add_bases(class, &bases);
        node.fields(Field::Permits)
            .flat_map(Node::children)
            .for_each(|list| _ = self.types(list));
    }

    /// The two methods that the compiler gives every enum.
    fn enum_methods(&mut self, class: DeclId) {
        let own = self.builder.expr(Expr::Decl(class));
        let values = self.builder.binding(DeclKind::Method, "values");
        self.builder.decl(values).ty = self.array_of(own);
        self.builder.decl(values).namespace = Namespace::CALL;
        let value_of = self.builder.binding(DeclKind::Method, "valueOf");
        self.builder.decl(value_of).ty = own;
        self.builder.decl(value_of).namespace = Namespace::CALL;
        let outer = self.builder.open_body(value_of, Span::default());
        let name = self.builder.binding(DeclKind::Parameter, "");
        self.builder.decl(name).ty = self.builder.builtin("String", &[]);
        self.builder.set_params(value_of, &[name]);
        self.builder.set_scope(outer);
    }

    /// Each component is a field and an accessor. Its symbol is the accessor, unless the body
    /// writes that out.
    fn record_components(&mut self, record: DeclId, node: Node<'_>, body: Node<'_>) {
        let constructor = self.builder.binding(DeclKind::Constructor, "");
        let members = self.builder.open_body(constructor, Span::default());
        let list = node.field(Field::Parameters);
        let params = self.parameters(constructor, list);
        self.builder.set_scope(members);
        if let Some(compact) = body.child(Kind::CompactConstructor)
            && let Some(name) = compact.field(Field::Name)
        {
            self.builder.decl(constructor).name = self.builder.facts()[record].name;
            self.builder
                .expose(constructor, name.span(), compact.span());
        }
        let methods = body
            .children()
            .filter(|member| member.kind() == Kind::Method);
        let accessors = methods.filter(|method| {
            method
                .field(Field::Parameters)
                .and_then(Node::first_child)
                .is_none()
        });
        let written: Vec<_> = accessors
            .filter_map(|method| Some(self.builder.text(method.field(Field::Name)?)))
            .collect();
        for (param, name, whole) in params {
            let text = self.builder.text(name);
            let field = self.builder.binding(DeclKind::Field, text);
            let symbol = if written.contains(&text) {
                field
            } else {
                self.builder.binding(DeclKind::Method, text)
            };
            self.builder.expose(symbol, name, whole);
            let ty = self.declared_type(param);
            self.builder.decl(symbol).ty = ty;
            self.builder.decl(symbol).namespace = Namespace::CALL;
            self.builder.decl(field).ty = ty;
            self.builder.decl(field).namespace = Namespace::VALUE;
        }
    }

    pub(super) fn enum_constant(&mut self, node: Node<'_>) {
        let (Some(name), Some(class)) = (node.field(Field::Name), self.builder.enclosing_type())
        else {
            return;
        };
        let constant = self.define(DeclKind::Variant, name, node);
        let ty = self.builder.expr(Expr::Decl(class));
        self.builder.decl(constant).ty = ty;
        self.builder.decl(constant).namespace = Namespace::VALUE;
        if node.field(Field::Arguments).is_some() {
            let callee = self.builder.expr(Expr::Decl(class));
            self.builder.record(callee, name, UseKind::Call);
            self.call_with_arguments(callee, node);
        }
        if let Some(body) = node.field(Field::Body) {
            self.builder.body_starts(constant, body.start());
            // A body makes the constant the parent of the class, but a variant that keeps one is a
            // function.
            let outer = self.builder.open_body(constant, body);
            self.builder.decl(constant).body = ScopeId::FILE;
            self.anonymous_class(ty, name, body);
            self.builder.set_scope(outer);
        }
    }

    /// A value of the class with this `body` that extends `base`, which is written at `name`.
    pub(super) fn anonymous_class(
        &mut self,
        base: ExprId,
        name: Node<'_>,
        body: Node<'_>,
    ) -> ExprId {
        let class = self.builder.binding(DeclKind::Class, ANONYMOUS);
        self.builder.decl(class).namespace = Namespace::empty();
        self.builder
            .expose(class, Span::new(body.start(), body.start()), body.span());
        self.builder.detail(class).header = name.span();
        let base = self.restate(base, name.span());
        self.builder.add_bases(class, &[base]);
        let outer = self.builder.open_body(class, body);
        self.visit_children(body);
        self.builder.set_scope(outer);
        let class = self.builder.expr(Expr::Decl(class));
        self.builder.instance(class)
    }

    /// The type `ty` again, with a use of its own at `span`.
    fn restate(&mut self, ty: ExprId, span: Span) -> ExprId {
        let copy = match self.builder.facts()[ty] {
            Expr::Unknown => return ty,
            Expr::Apply { base, args } => {
                let base = self.restate(base, span);
                return self.builder.expr(Expr::Apply { base, args });
            }
            other => other,
        };
        let copy = self.builder.expr(copy);
        self.builder.record(copy, span, UseKind::Type)
    }

    /// `this(…)` or `super(…)`.
    pub(super) fn constructor_call(&mut self, node: Node<'_>) {
        self.visit_field(node, Field::Object);
        let Some(keyword) = node.field(Field::Constructor) else {
            return;
        };
        let receiver = self.visit(keyword);
        let callee = self.builder.constructor_of(receiver, keyword);
        self.call_with_arguments(callee, node);
    }
}
