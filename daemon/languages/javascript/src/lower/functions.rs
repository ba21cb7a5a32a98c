//! Functions of every form, their parameters and what they return.

use fgd_common::FlowLowering;
use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::jsdoc::Doc;
use super::sites::{Exposure, Site};
use super::{FunctionState, INDEXED, Lowerer, Receiver};
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    /// A function or class expression that nothing gives a name to. It may have one of its own.
    pub(super) fn own_site(&self, node: Node<'_>, fallback: Site<'s>) -> Site<'s> {
        let named = |name: Node<'_>| Site {
            name: self.builder.text(name),
            name_span: name.span(),
            ..fallback
        };
        node.field(Field::Name).map_or(fallback, named)
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.function(
            self.own_site(node, self.nameless(node, Exposure::Functions)),
            node,
        );
        self.builder.expr(Expr::Decl(decl))
    }

    pub(super) fn function(&mut self, site: Site<'s>, node: Node<'_>) -> DeclId {
        let doc = self.doc_of(site, node);
        if self.is_constructor_function(site, node, &doc) {
            return self.constructor_function(site, node, &doc);
        }
        let kind = match self.builder.facts()[site.scope].kind {
            ScopeKind::Members if site.name == "constructor" && site.receiver.class.is_some() => {
                DeclKind::Constructor
            }
            ScopeKind::Members => DeclKind::Method,
            _ => DeclKind::Function,
        };
        let decl = self.declare(kind, site);
        if kind == DeclKind::Constructor {
            self.builder.decl(decl).namespace = Namespace::empty();
        }
        if kind == DeclKind::Function && self.is_typed {
            self.note_declared_assertion(site.name, node);
        }
        self.function_parts(decl, node, site.receiver, &doc);
        decl
    }

    /// Lowers the signature and the body of `decl`.
    pub(super) fn function_parts(
        &mut self,
        decl: DeclId,
        node: Node<'_>,
        receiver: Receiver,
        doc: &Doc<'s>,
    ) {
        let outer_scope = self.builder.open_body(decl, node);
        let receiver = if matches!(node.kind(), Kind::Arrow | Kind::FunctionType) {
            self.function.receiver
        } else {
            receiver
        };
        let state = FunctionState {
            receiver,
            scope: self.builder.scope(),
            ..FunctionState::default()
        };
        let outer = std::mem::replace(&mut self.function, state);
        if node.kind() == Kind::Function {
            self.bind_own_name(decl, node);
            if !receiver.value.is_known() {
                let from_context = self.parameter("", ExprId::UNKNOWN, Flags::empty());
                self.function.receiver.value = self.builder.expr(Expr::Decl(from_context));
            }
        }
        self.type_parameters(decl, node, doc);
        let mut params = self.parameters(decl, node, doc);
        let ty = self.return_type(decl, node, doc);
        self.builder.decl(decl).ty = ty;
        match node.field(Field::Body) {
            Some(body) => self.function_body(decl, node, body),
            None if node.kind() == Kind::FunctionDeclaration => {
                self.builder.decl(decl).flags |= Flags::STUB
            }
            None => {}
        }
        if self.function.reads_arguments {
            params.push(self.parameter("", ExprId::UNKNOWN, Flags::REST));
        }
        self.builder.set_params(decl, &params);
        let reads_arguments =
            outer.reads_arguments || (node.kind() == Kind::Arrow && self.function.reads_arguments);
        self.function = FunctionState {
            reads_arguments,
            ..outer
        };
        self.builder.set_scope(outer_scope);
    }

    /// Inside a function or class expression, its own name finds it.
    pub(super) fn bind_own_name(&mut self, decl: DeclId, node: Node<'_>) {
        if let Some(name) = node.field(Field::Name) {
            let is_constructor = self.builder.facts()[decl].kind == DeclKind::Constructor;
            let named = if is_constructor {
                self.builder.facts()[self.builder.facts()[decl].scope].owner
            } else {
                decl
            };
            let target = self.builder.expr(Expr::Decl(named));
            self.builder
                .alias(self.builder.text(name), target, Flags::empty());
        }
    }

    fn return_type(&mut self, function: DeclId, node: Node<'_>, doc: &Doc<'s>) -> ExprId {
        let Some(written) = node.field(Field::ReturnType).or(node.field(Field::Type)) else {
            return self.documented_signature(function, doc);
        };
        if matches!(written.kind(), Kind::Predicate | Kind::WrappedPredicate) {
            self.builder.decl(function).flags |= Flags::GUARD;
        }
        self.ty(written)
    }

    fn function_body(&mut self, decl: DeclId, node: Node<'_>, body: Node<'_>) {
        self.builder.body_starts(decl, body.start());
        let is_async = node.has(Kind::Async);
        let ty = self.builder.facts()[decl].ty;
        let mut expected = self.builder.instance(ty);
        // What an async callback returns is wrapped, so the resolver cannot trace it to the context.
        if is_async && !ty.is_known() && !self.builder.facts()[decl].is_symbol() {
            let signature = self.builder.expr(Expr::Expected(decl));
            expected = self.result_of(signature);
            self.function.is_expectation_inferred = true;
        }
        self.function.expected = if is_async {
            self.awaited(expected)
        } else {
            expected
        };
        if body.kind() == Kind::Block {
            self.visit_statements(body);
        } else {
            self.returned(Some(body));
        }
        let returned = self.builder.facts()[decl].value;
        if node.has(Kind::Star) {
            self.builder.decl(decl).value = self.container("Generator", self.function.yielded);
        } else if is_async {
            let result = self.awaited(returned);
            self.builder.decl(decl).value = self.container("Promise", result);
        }
    }

    pub(super) fn returned(&mut self, written: Option<Node<'_>>) {
        let value = self.visit_optional(written);
        if self.function.is_expectation_inferred {
            self.expect_literal(value, self.function.expected);
        } else {
            self.expect(value, self.function.expected);
        }
        self.builder.returns(value);
    }

    pub(super) fn yielded(&mut self, node: Node<'_>) {
        let mut value = self.visit_optional(node.first_child());
        if node.has(Kind::Star) {
            value = self.element(value);
        }
        self.function.yielded = self.builder.union(self.function.yielded, value);
    }

    fn parameters(&mut self, function: DeclId, node: Node<'_>, doc: &Doc<'s>) -> Vec<DeclId> {
        let list = node
            .field(Field::Parameters)
            .into_iter()
            .flat_map(Node::children);
        let mut params = Vec::new();
        for written in list.chain(node.field(Field::Parameter)) {
            let (pattern, default) = match written.kind() {
                Kind::Parameter | Kind::OptionalParameter => {
                    (written.field(Field::Pattern), written.field(Field::Value))
                }
                Kind::DefaultPattern => (written.field(Field::Left), written.field(Field::Right)),
                _ => (Some(written), None),
            };
            let Some(pattern) = pattern else { continue };
            self.decorators(written);
            let is_rest = pattern.kind() == Kind::RestPattern;
            let pattern = if is_rest {
                pattern.first_child().unwrap_or(pattern)
            } else {
                pattern
            };
            let name = if pattern.kind() == Kind::Identifier {
                self.builder.text(pattern)
            } else {
                ""
            };
            let (ty, is_optional) = match written.field(Field::Type) {
                None if !self.is_typed => {
                    self.documented_parameter(doc, name, params.len(), written.start())
                }
                ty => (
                    self.optional_type(ty),
                    written.kind() == Kind::OptionalParameter,
                ),
            };
            if pattern.kind() == Kind::This {
                self.receiver_type(function, ty);
                continue;
            }
            if is_rest {
                params.push(self.rest_parameter(name, ty));
                let all = if ty.is_known() {
                    self.builder.instance(ty)
                } else {
                    self.builder.literal("Array")
                };
                self.bind_here(pattern, all);
                continue;
            }
            let flags = if is_optional || default.is_some() {
                Flags::OPTIONAL
            } else {
                Flags::empty()
            };
            let param = self.parameter(name, ty, flags);
            params.push(param);
            if default.is_some() {
                let default = self.visit_optional(default);
                let expected = self.builder.instance(ty);
                self.expect(default, expected);
                self.builder.decl(param).value = default;
            }
            if name.is_empty() {
                let value = self.builder.expr(Expr::Decl(param));
                self.bind_parameter_pattern(pattern, value);
            } else if written.has(Kind::Accessibility) || written.has(Kind::Readonly) {
                self.parameter_property(function, param, pattern, written.span());
            }
        }
        params
    }

    /// Gives `this` its written type, in the current function and in lambdas that are expected to
    /// be like it.
    pub(super) fn receiver_type(&mut self, function: DeclId, ty: ExprId) {
        self.function.receiver = Receiver {
            value: self.builder.instance(ty),
            class: None,
        };
        self.builder.decl(function).bases = self.builder.list(&[ty]);
    }

    pub(super) fn parameter(&mut self, name: &'s str, ty: ExprId, flags: Flags) -> DeclId {
        let site = Site {
            name,
            flags,
            is_bound: !name.is_empty(),
            ..self.nameless(Span::default(), Exposure::Hidden)
        };
        let param = self.declare(DeclKind::Parameter, site);
        self.builder.decl(param).ty = ty;
        param
    }

    /// `all` is the type of the array that collects the arguments.
    pub(super) fn rest_parameter(&mut self, name: &'s str, all: ExprId) -> DeclId {
        let each = self.type_of_member(all, INDEXED);
        self.parameter(name, each, Flags::REST)
    }

    /// `constructor(private store: Store)` also declares a field.
    fn parameter_property(
        &mut self,
        constructor: DeclId,
        param: DeclId,
        name: Node<'_>,
        whole: Span,
    ) {
        let members = self.builder.facts()[constructor].scope;
        if self.builder.facts()[members].kind == ScopeKind::Members {
            let site = self
                .holder_of_scope(members, true)
                .site(self.builder.source(), name, whole);
            let param = &self.builder.facts()[param];
            self.variable(site, param.ty, param.value);
        }
    }

    /// Declares the type parameters of `owner` in the current scope.
    pub(super) fn type_parameters(&mut self, owner: DeclId, node: Node<'_>, doc: &Doc<'s>) {
        let Some(list) = node.field(Field::TypeParameters) else {
            return self.documented_type_parameters(owner, doc.tags());
        };
        let mut generics = Vec::new();
        for written in list.children() {
            let Some(name) = written.field(Field::Name) else {
                continue;
            };
            let bound = self.optional_type(written.field(Field::Constraint));
            let default = self.optional_type(written.field(Field::Value));
            generics.push(self.type_parameter(self.builder.text(name), bound, default));
        }
        self.builder.set_generics(owner, &generics);
    }

    pub(super) fn type_parameter(&mut self, name: &str, bound: ExprId, default: ExprId) -> ExprId {
        let param = self.builder.binding(DeclKind::TypeParameter, name);
        self.builder.decl(param).value = default;
        if bound.is_known() {
            self.builder.add_bases(param, &[bound]);
        }
        self.builder.expr(Expr::Decl(param))
    }
}
