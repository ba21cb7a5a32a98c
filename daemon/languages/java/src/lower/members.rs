//! Methods, constructors, lambdas, fields and annotations.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Form, Namespace, ScopeId, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// The annotations that make a method a test in JUnit, TestNG and jqwik.
const TEST_ANNOTATIONS: [&str; 7] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "Theory",
    "Property",
];

impl Lowerer<'_> {
    /// Declares a symbol, with what the modifiers of `node` say about it.
    pub(super) fn define(&mut self, kind: DeclKind, name: Node<'_>, node: Node<'_>) -> DeclId {
        let decl = self.builder.symbol(kind, name, node);
        let modifiers = node.child(Kind::Modifiers);
        self.builder.decl(decl).flags = self.modifiers(modifiers, kind);
        let parts = modifiers.into_iter().flat_map(Node::parts);
        if let Some(last) = parts
            .take_while(|part| part.kind() == Kind::Annotation)
            .last()
        {
            let rest = self.builder.text(Span::new(last.end(), name.start()));
            // A keyword that the vocabulary leaves out, such as `public`, may come before the
            // annotations.
            if self.builder.text(node).starts_with('@') {
                self.builder.detail(decl).header.start =
                    name.start() - rest.trim_start().len() as u32;
            }
        }
        decl
    }

    fn modifiers(&mut self, modifiers: Option<Node<'_>>, kind: DeclKind) -> Flags {
        let mut flags = Flags::empty();
        for modifier in modifiers.into_iter().flat_map(Node::parts) {
            flags |= match modifier.kind() {
                Kind::Static => Flags::STATIC,
                Kind::Private => Flags::PRIVATE,
                Kind::Abstract => Flags::ABSTRACT,
                Kind::Final if kind.is_type() => Flags::FINAL,
                Kind::Annotation => {
                    self.annotation(modifier);
                    let name = modifier
                        .field(Field::Name)
                        .and_then(|name| self.builder.text(name).rsplit('.').next());
                    let is_test = kind == DeclKind::Method
                        && name.is_some_and(|name| TEST_ANNOTATIONS.contains(&name));
                    if is_test { Flags::TEST } else { Flags::empty() }
                }
                _ => Flags::empty(),
            };
        }
        flags
    }

    pub(super) fn annotation(&mut self, node: Node<'_>) {
        let ty = self.optional_type(node.field(Field::Name));
        let mut args = Vec::new();
        for argument in node.fields(Field::Arguments).flat_map(Node::children) {
            args.push(match argument.first_child() {
                // The key of `@Retry(times = 3)` names a method of the annotation's type.
                Some(key) if argument.kind() == Kind::ElementPair => {
                    self.builder.key(ty, key, Form::Keyword);
                    let value = self.visit_field(argument, Field::Value);
                    self.builder
                        .keyword_argument(self.builder.text(key), Span::default(), value)
                }
                _ => self.visit(argument),
            });
        }
        self.builder.annotation(ty, &args, node);
    }

    pub(super) fn method(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            self.visit_children(node);
            return;
        };
        let body = node.field(Field::Body);
        if node.kind() == Kind::CompactConstructor {
            // Its record has declared it, and has the fields that stand in for its parameters.
            self.visit_optional(body);
            return;
        }
        let kind = if node.kind() == Kind::Method {
            DeclKind::Method
        } else {
            DeclKind::Constructor
        };
        let method = self.define(kind, name, node);
        let in_interface = self
            .builder
            .enclosing_type()
            .is_some_and(|ty| self.builder.facts()[ty].kind == DeclKind::Interface);
        let is_default = node
            .child(Kind::Modifiers)
            .is_some_and(|modifiers| modifiers.has(Kind::Default));
        let decl = self.builder.decl(method);
        if kind == DeclKind::Method {
            decl.namespace = Namespace::CALL;
        }
        if in_interface && decl.flags.contains(Flags::STATIC) {
            decl.flags |= Flags::PRIVATE;
        } else if in_interface && body.is_none() && !is_default {
            decl.flags |= Flags::ABSTRACT;
        }

        let outer = self.builder.open_body(method, node);
        self.type_parameters(method, node);
        let returned = self.optional_type(node.field(Field::Type));
        self.builder.decl(method).ty = self.with_dimensions(returned, node);
        self.parameters(method, node.field(Field::Parameters));
        if let Some(thrown) = node.child(Kind::Throws) {
            self.types(thrown);
        }
        self.visit_field(node, Field::Value);
        if let Some(body) = body {
            self.builder.body_starts(method, body.start());
            self.function_body(method, body);
        }
        self.builder.set_scope(outer);
    }

    /// Lowers a block, and says whether it returns a value.
    fn function_body(&mut self, function: DeclId, body: Node<'_>) -> bool {
        let outer = (
            self.function.replace(function),
            std::mem::take(&mut self.returns_a_value),
        );
        self.visit_children(body);
        self.function = outer.0;
        std::mem::replace(&mut self.returns_a_value, outer.1)
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let lambda = self.builder.binding(DeclKind::Function, "");
        let outer = self.builder.open_body(lambda, node);
        self.parameters(lambda, node.field(Field::Parameters));
        match node.field(Field::Body) {
            Some(block) if block.kind() == Kind::Block => {
                let only_throws = block
                    .children()
                    .last()
                    .is_some_and(|last| last.kind() == Kind::Throw);
                if !self.function_body(lambda, block) && !only_throws {
                    self.builder.decl(lambda).ty = self.builder.expr(Expr::Nothing);
                }
            }
            body => {
                let value = self.visit_optional(body);
                self.builder.returns(value);
            }
        }
        self.builder.set_scope(outer);
        self.builder.expr(Expr::Decl(lambda))
    }

    /// Declares the parameters in `list`, and returns each with the spans of its name and of its
    /// whole.
    pub(super) fn parameters(
        &mut self,
        function: DeclId,
        list: Option<Node<'_>>,
    ) -> Vec<(DeclId, Span, Span)> {
        let single = list.filter(|list| list.kind() == Kind::Identifier);
        let mut params = Vec::new();
        for node in single
            .into_iter()
            .chain(list.into_iter().flat_map(Node::children))
        {
            let (name, ty) = match node.kind() {
                Kind::Identifier => (Some(node), None),
                Kind::Parameter => (node.field(Field::Name), node.field(Field::Type)),
                Kind::SpreadParameter => (
                    node.child(Kind::Declarator)
                        .and_then(|declarator| declarator.field(Field::Name)),
                    node.children()
                        .find(|part| !matches!(part.kind(), Kind::Modifiers | Kind::Annotation)),
                ),
                _ => continue,
            };
            self.visit_optional(node.child(Kind::Modifiers));
            let name = name.map(Node::span).unwrap_or_default();
            let ty = self.optional_type(ty);
            let ty = self.with_dimensions(ty, node);
            let param = self
                .builder
                .binding(DeclKind::Parameter, self.builder.text(name));
            self.builder.decl(param).ty = ty;
            self.builder.decl(param).namespace = Namespace::VALUE;
            if node.kind() == Kind::SpreadParameter {
                let array = self.array_of(ty);
                self.builder.decl(param).flags |= Flags::REST;
                self.builder.decl(param).value = self.builder.instance(array);
                self.variable(name, node.end(), array, ExprId::UNKNOWN);
            }
            params.push((param, name, node.span()));
        }
        self.builder.set_params(
            function,
            &params.iter().map(|param| param.0).collect::<Vec<_>>(),
        );
        params
    }

    /// The type of a parameter as the function's body sees it.
    pub(super) fn declared_type(&mut self, param: DeclId) -> ExprId {
        let ty = self.builder.facts()[param].ty;
        if self.builder.facts()[param].flags.contains(Flags::REST) {
            self.array_of(ty)
        } else {
            ty
        }
    }

    pub(super) fn field(&mut self, node: Node<'_>) {
        let written = self.optional_type(node.field(Field::Type));
        let mut flags = None;
        for declarator in node.fields(Field::Declarator) {
            let Some(name) = declarator.field(Field::Name) else {
                continue;
            };
            let field = match flags {
                None => self.define(DeclKind::Field, name, node),
                Some(_) => self.builder.symbol(DeclKind::Field, name, declarator),
            };
            self.builder.decl(field).flags =
                *flags.get_or_insert(self.builder.facts()[field].flags);
            let ty = self.with_dimensions(written, declarator);
            self.builder.decl(field).ty = ty;
            self.builder.decl(field).namespace = Namespace::VALUE;
            if let Some(value) = declarator.field(Field::Value) {
                if self.builder.text(value).contains('\n') {
                    self.builder.body_starts(field, name.end());
                }
                self.initialiser(field, value);
            }
        }
    }

    /// Lowers what a field starts as in a scope of the field's, which makes it the parent of
    /// anonymous classes.
    fn initialiser(&mut self, field: DeclId, value: Node<'_>) {
        if value.first_child().is_none() {
            self.visit(value);
            return;
        }
        let outer = self.builder.open_body(field, value);
        self.builder.decl(field).body = ScopeId::FILE;
        let value = self.visit(value);
        self.expect_type(value, self.builder.facts()[field].ty);
        if self.builder.facts().without_content(value) != value {
            self.builder.decl(field).value = value;
        }
        self.builder.set_scope(outer);
    }
}
