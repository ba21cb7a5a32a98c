//! Functions, closures and type parameters.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// A `where` clause finds its type parameter among this many.
const MAX_TYPE_PARAMETERS: usize = 256;

impl<'s> Lowerer<'s> {
    pub(super) fn function(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let attributes = self.attributes;
        let owner = self.owner_kind();
        let body = node.field(Field::Body);
        let decl = self.declare(
            if owner.is_some() {
                DeclKind::Method
            } else {
                DeclKind::Function
            },
            name,
            node,
        );
        self.builder
            .decl(decl)
            .flags
            .set(Flags::TEST, attributes.is_test);
        self.builder.decl(decl).flags.set(
            Flags::ABSTRACT,
            owner == Some(DeclKind::Trait) && body.is_none(),
        );
        if let Some(derived) = attributes.procedural {
            self.builder.decl(decl).namespace |= Namespace::MACRO;
            let function = self.builder.expr(Expr::Decl(decl));
            self.alias(derived, function, Namespace::MACRO);
        }

        let outer = self.builder.open_body(decl, node);
        let known = self.type_parameters.len();
        let wrapper = std::mem::take(&mut self.wrapper);
        let untyped = std::mem::take(&mut self.untyped);
        self.generics(decl, node);
        node.fields(Field::Parameters)
            .for_each(|list| self.parameters(decl, list));
        let returned = self.field_type(node, Field::ReturnType);
        let is_async = node
            .child(Kind::Modifiers)
            .is_some_and(|modifiers| modifiers.has(Kind::Async));
        self.builder.decl(decl).ty = if is_async {
            self.future_of(returned)
        } else {
            returned
        };
        if self.lowers_bodies() {
            self.visit_optional(body);
        }
        self.wrapper = wrapper;
        self.untyped = untyped;
        self.type_parameters.truncate(known);
        self.builder.set_scope(outer);
    }

    fn parameters(&mut self, function: DeclId, list: Node<'_>) {
        let mut parameters = Vec::new();
        let mut flags = Flags::empty();
        for node in list.children() {
            let pattern = node.field(Field::Pattern);
            match node.kind() {
                // The attribute is likely to be a `cfg`, so that calls differ in their number of
                // arguments.
                Kind::Attribute => flags = Flags::OPTIONAL,
                Kind::SelfParameter => self.receiver(function, self.self_type),
                Kind::VariadicParameter => {
                    parameters.push(self.parameter("", ExprId::UNKNOWN, Flags::REST))
                }
                Kind::Parameter
                    if pattern.is_some_and(|pattern| self.builder.text(pattern) == "self") =>
                {
                    let ty = self.field_type(node, Field::Type);
                    self.receiver(function, ty);
                }
                _ => {
                    let ty = self.ty(node.unwrapped(Kind::Parameter, Field::Type));
                    let name = pattern
                        .filter(|pattern| pattern.kind() == Kind::Identifier)
                        .map(|name| self.name_text(name));
                    let parameter = self.parameter(name.unwrap_or(""), ty, flags);
                    if name.is_none()
                        && let Some(pattern) = pattern
                    {
                        let value = self.builder.expr(Expr::Decl(parameter));
                        self.pattern(pattern, value, 0);
                    }
                    parameters.push(parameter);
                }
            }
        }
        self.builder.set_params(function, &parameters);
    }

    pub(super) fn parameter(&mut self, name: &str, ty: ExprId, flags: Flags) -> DeclId {
        let parameter = self.builder.binding(DeclKind::Parameter, name);
        self.builder.decl(parameter).ty = ty;
        self.builder.decl(parameter).flags = flags;
        parameter
    }

    fn receiver(&mut self, method: DeclId, ty: ExprId) {
        self.builder.local("self", 0, ty, ExprId::UNKNOWN);
        self.builder.decl(method).flags |= Flags::RECEIVER;
        // In `impl Future for Pin<P>`, `poll` takes a pinned pin. On a plain `Pin`, a call means
        // the pointee's.
        if ty != self.self_type
            && [ty, self.self_type]
                .iter()
                .all(|&ty| self.builder.facts().last_name(ty) == "Pin")
        {
            self.builder.decl(method).namespace = Namespace::empty();
        }
    }

    /// The body is a block beside the closure, not in it: unlike a nested function, it sees no
    /// later variables.
    pub(super) fn closure(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.builder.binding(DeclKind::Function, "");
        let written: Vec<_> = node
            .fields(Field::Parameters)
            .flat_map(Node::parts)
            .collect();

        let types: Vec<_> = written
            .iter()
            .map(|part| {
                if part.kind() == Kind::Parameter {
                    self.field_type(*part, Field::Type)
                } else {
                    ExprId::UNKNOWN
                }
            })
            .collect();
        let parameters = self.positional_parameters(decl, node, &types);
        let outer = self.builder.open_block(node);
        for (part, parameter) in written.iter().zip(parameters) {
            let value = self.builder.expr(Expr::Decl(parameter));
            self.pattern(part.unwrapped(Kind::Parameter, Field::Pattern), value, 0);
        }
        self.builder.decl(decl).ty = self.field_type(node, Field::ReturnType);
        let value = self.visit_field(node, Field::Body);
        self.builder.decl(decl).value = if node.has(Kind::Async) {
            self.future_value(value)
        } else {
            value
        };
        self.builder.set_scope(outer);
        self.builder.expr(Expr::Decl(decl))
    }

    /// Declares the type parameters of `node` in the current scope, with their bounds.
    pub(super) fn generics(&mut self, owner: DeclId, node: Node<'_>) {
        let mut generics = Vec::new();
        let written = node.fields(Field::TypeParameters).flat_map(Node::children);
        for written in written
            .filter(|written| matches!(written.kind(), Kind::TypeParameter | Kind::ConstParameter))
        {
            let name = written
                .field(Field::Name)
                .map_or("", |name| self.name_text(name));
            let parameter = self.builder.binding(DeclKind::TypeParameter, name);
            self.type_parameters.push((name, parameter));
            if written.kind() == Kind::ConstParameter {
                self.builder.decl(parameter).namespace |= Namespace::VALUE;
            }
            self.bounds(parameter, written);
            self.builder.decl(parameter).value = self.field_type(written, Field::DefaultType);
            generics.push(self.builder.expr(Expr::Decl(parameter)));
        }
        self.builder.set_generics(owner, &generics);
        for predicate in node.child(Kind::Where).into_iter().flat_map(Node::children) {
            let Some(left) = predicate.field(Field::Left) else {
                continue;
            };
            let mut in_scope = self.type_parameters.iter().rev().take(MAX_TYPE_PARAMETERS);
            match in_scope.find(|parameter| parameter.0 == self.builder.text(left)) {
                Some(&(_, parameter)) => self.bounds(parameter, predicate),
                None => _ = self.bound_types(predicate),
            }
            self.ty(left);
        }
    }

    pub(super) fn bounds(&mut self, decl: DeclId, node: Node<'_>) {
        let bounds = self.bound_types(node);
        if !bounds.is_empty() {
            self.builder.add_bases(decl, &bounds);
        }
    }

    pub(super) fn bound_types(&mut self, node: Node<'_>) -> Vec<ExprId> {
        let written = node.fields(Field::Bounds).flat_map(Node::children);
        written
            .map(|bound| self.bound(bound))
            .filter(|bound| bound.is_known())
            .collect()
    }
}
