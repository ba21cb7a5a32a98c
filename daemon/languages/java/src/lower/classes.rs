//! Classes, interfaces, enums, records and anonymous classes.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Meaning, ScopeId, Span, UseKind};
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
        self.b.body_starts(class, body.start());
        let is_primitive = PRIMITIVES.iter().any(|primitive| primitive.1 == self.b.text(name));
        self.b.decl(class).flags.set(Flags::PRIMITIVE, is_primitive);
        self.b.decl(class).meaning = Meaning::TYPE;

        let outer = self.b.scope();
        if node.field(Field::TypeParameters).is_some() {
            self.b.open_block(node);
            self.type_parameters(class, node);
        }
        self.supertypes(class, node);
        self.b.open_body(class, Span::new(name.end(), node.end()));
        match node.kind() {
            Kind::Enum => self.enum_methods(class),
            Kind::Record => self.record_components(class, node, body),
            _ => {}
        }
        self.visit_children(body);
        self.b.set_scope(outer);
    }

    fn supertypes(&mut self, class: DeclId, node: Node<'_>) {
        let superclass = self.optional_type(node.field(Field::Superclass).and_then(Node::first_child));
        let mut bases = Vec::from_iter(superclass.is_known().then_some(superclass));
        if node.kind() == Kind::Enum {
            let own = self.b.expr(Expr::Decl(class));
            bases.push(self.b.builtin("Enum", &[own]));
        }
        for list in node.child(Kind::Interfaces).into_iter().flat_map(Node::children) {
            bases.extend(self.types(list));
        }
        if bases.iter().any(|&base| self.b.facts().last_name(base).ends_with("TestCase")) {
            self.b.decl(class).flags |= Flags::TEST;
        }
        self.b.add_bases(class, &bases);
        node.fields(Field::Permits).flat_map(Node::children).for_each(|list| _ = self.types(list));
    }

    /// The two methods that the compiler gives every enum.
    fn enum_methods(&mut self, class: DeclId) {
        let own = self.b.expr(Expr::Decl(class));
        let values = self.b.binding(DeclKind::Method, "values");
        (self.b.decl(values).ty, self.b.decl(values).meaning) = (self.array_of(own), Meaning::CALL);
        let value_of = self.b.binding(DeclKind::Method, "valueOf");
        (self.b.decl(value_of).ty, self.b.decl(value_of).meaning) = (own, Meaning::CALL);
        let outer = self.b.open_body(value_of, Span::default());
        let name = self.b.binding(DeclKind::Parameter, "");
        self.b.decl(name).ty = self.b.builtin("String", &[]);
        self.b.set_params(value_of, &[name]);
        self.b.set_scope(outer);
    }

    /// Each component is a field and an accessor. Its symbol is the accessor, unless the body writes that out.
    fn record_components(&mut self, record: DeclId, node: Node<'_>, body: Node<'_>) {
        let constructor = self.b.binding(DeclKind::Constructor, "");
        let members = self.b.open_body(constructor, Span::default());
        let list = node.field(Field::Parameters);
        let params = self.parameters(constructor, list);
        self.b.set_scope(members);
        if let Some(compact) = body.child(Kind::CompactConstructor)
            && let Some(name) = compact.field(Field::Name)
        {
            self.b.decl(constructor).name = self.b.facts()[record].name;
            self.b.expose(constructor, name.span(), compact.span());
        }
        let methods = body.children().filter(|member| member.kind() == Kind::Method);
        let accessors = methods.filter(|method| method.field(Field::Parameters).and_then(Node::first_child).is_none());
        let written: Vec<_> = accessors.filter_map(|method| Some(self.b.text(method.field(Field::Name)?))).collect();
        for (param, name, whole) in params {
            let text = self.b.text(name);
            let field = self.b.binding(DeclKind::Field, text);
            let symbol = if written.contains(&text) { field } else { self.b.binding(DeclKind::Method, text) };
            self.b.expose(symbol, name, whole);
            let ty = self.declared_type(param);
            (self.b.decl(symbol).ty, self.b.decl(symbol).meaning) = (ty, Meaning::CALL);
            (self.b.decl(field).ty, self.b.decl(field).meaning) = (ty, Meaning::VALUE);
        }
    }

    pub(super) fn enum_constant(&mut self, node: Node<'_>) {
        let (Some(name), Some(class)) = (node.field(Field::Name), self.b.enclosing_type()) else { return };
        let constant = self.define(DeclKind::Variant, name, node);
        let ty = self.b.expr(Expr::Decl(class));
        (self.b.decl(constant).ty, self.b.decl(constant).meaning) = (ty, Meaning::VALUE);
        if node.field(Field::Arguments).is_some() {
            let callee = self.b.expr(Expr::Decl(class));
            self.b.record(callee, name, UseKind::Call);
            self.call_with_arguments(callee, node);
        }
        if let Some(body) = node.field(Field::Body) {
            self.b.body_starts(constant, body.start());
            // A body makes the constant the parent of the class, but a variant that keeps one is a function.
            let outer = self.b.open_body(constant, body);
            self.b.decl(constant).body = ScopeId::FILE;
            self.anonymous_class(ty, name, body);
            self.b.set_scope(outer);
        }
    }

    /// A value of the class with this `body` that extends `base`, which is written at `name`.
    pub(super) fn anonymous_class(&mut self, base: ExprId, name: Node<'_>, body: Node<'_>) -> ExprId {
        let class = self.b.binding(DeclKind::Class, ANONYMOUS);
        self.b.decl(class).meaning = Meaning::empty();
        self.b.expose(class, Span::new(body.start(), body.start()), body.span());
        self.b.detail(class).header = name.span();
        let base = self.restate(base, name.span());
        self.b.add_bases(class, &[base]);
        let outer = self.b.open_body(class, body);
        self.visit_children(body);
        self.b.set_scope(outer);
        let class = self.b.expr(Expr::Decl(class));
        self.b.instance(class)
    }

    /// The type `ty` again, with a use of its own at `span`.
    fn restate(&mut self, ty: ExprId, span: Span) -> ExprId {
        let copy = match self.b.facts()[ty] {
            Expr::Unknown => return ty,
            Expr::Apply { base, args } => {
                let base = self.restate(base, span);
                return self.b.expr(Expr::Apply { base, args });
            }
            other => other,
        };
        let copy = self.b.expr(copy);
        self.b.record(copy, span, UseKind::Type)
    }

    /// `this(…)` or `super(…)`.
    pub(super) fn constructor_call(&mut self, node: Node<'_>) {
        self.visit_field(node, Field::Object);
        let Some(keyword) = node.field(Field::Constructor) else { return };
        let receiver = self.visit(keyword);
        let callee = self.b.constructor_of(receiver, keyword);
        self.call_with_arguments(callee, node);
    }
}
