//! Structs and enums.
//!
//! The payload of a variant is held by hidden fields of its enum, named like `Some.0`, so that a
//! pattern reads it as a member and the enum's type arguments apply.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Lexeme, Namespace};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    pub(super) fn structure(&mut self, node: Node<'_>) {
        let is_projected = self.attributes.is_pinned || self.wrapper == "pin_project";
        let body = node.field(Field::Body);
        let namespace = if body.is_some_and(|body| body.kind() == Kind::NamedFields) {
            Namespace::TYPE
        } else {
            Namespace::TYPE | Namespace::TERM
        };
        self.data_type(DeclKind::Struct, node, namespace, |this| match body {
            Some(body) if body.kind() == Kind::OrderedFields => {
                let fields = this.ordered_fields(body, "");
                let constructor = this.hidden(DeclKind::Constructor, "");
                this.positional_parameters(constructor, body, &fields);
            }
            Some(body) => {
                let first = this.builder.facts().decls.len();
                this.statements(body);
                if is_projected {
                    this.projection(body, first);
                }
            }
            None => {}
        });
    }

    pub(super) fn enumeration(&mut self, node: Node<'_>) {
        self.data_type(DeclKind::Enum, node, Namespace::TYPE, |this| {
            node.fields(Field::Body)
                .for_each(|body| _ = this.statements(body))
        });
    }

    fn data_type(
        &mut self,
        kind: DeclKind,
        node: Node<'_>,
        namespace: Namespace,
        members: impl FnOnce(&mut Self),
    ) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let decl = self.declare(kind, name, node);
        self.builder.decl(decl).namespace = namespace;
        self.with_generics(decl, node, |this| {
            let generics = this
                .builder
                .facts()
                .list(this.builder.facts()[decl].generics)
                .to_vec();
            let named = this.builder.expr(Expr::Decl(decl));
            let self_type = this.builder.apply(named, &generics);
            this.with_members(decl, node, self_type, members);
        });
    }

    pub(super) fn field(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let decl = self.declare(DeclKind::Field, name, node);
        let is_pinned = self.attributes.is_pinned;
        let ty = self.field_type(node, Field::Type);
        self.builder.decl(decl).ty = ty;
        self.builder.decl(decl).namespace = Namespace::VALUE;
        if is_pinned {
            self.builder.decl(decl).value = self.builder.builtin("Pin", &[ty]);
        }
    }

    /// The methods that `pin_project` adds: they give the struct again, but with its `#[pin]`
    /// fields in a `Pin`.
    fn projection(&mut self, body: Node<'_>, first_field: usize) {
        let facts = self.builder.facts();
        let pinned = facts.decls[first_field..]
            .iter()
            .filter(|decl| decl.kind == DeclKind::Field && decl.value.is_known());
        let pinned: Vec<_> = pinned
            .map(|field| (facts.text(field.name).to_owned(), field.value))
            .collect();
        let projected = self.hidden(DeclKind::Object, "");
        let outer = self.builder.open_body(projected, body);
        pinned
            .iter()
            .for_each(|(name, ty)| self.hidden_field(name, *ty));
        let target = self.hidden(DeclKind::TypeAlias, "__Target");
        self.builder.decl(target).ty = self.self_type;
        self.builder.set_scope(outer);
        for name in ["project", "project_ref"] {
            let method = self.hidden(DeclKind::Method, name);
            self.builder.decl(method).ty = self.builder.expr(Expr::Decl(projected));
        }
    }

    pub(super) fn variant(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let decl = self.declare(DeclKind::Variant, name, node);
        let prefix = format!("{}.", self.name_text(name));
        self.builder.decl(decl).ty = self.self_type;
        match node.field(Field::Body) {
            Some(body) if body.kind() == Kind::OrderedFields => {
                let fields = self.ordered_fields(body, &prefix);
                self.positional_parameters(decl, body, &fields);
            }
            Some(body) => {
                for field in body
                    .children()
                    .filter(|field| field.kind() == Kind::FieldDeclaration)
                {
                    let ty = self.field_type(field, Field::Type);
                    field
                        .fields(Field::Name)
                        .for_each(|name| self.builder.lexeme(name, Lexeme::Label));
                    self.hidden_field(
                        &[
                            prefix.as_str(),
                            field
                                .field(Field::Name)
                                .map_or("", |name| self.name_text(name)),
                        ]
                        .concat(),
                        ty,
                    );
                }
                self.builder.decl(decl).namespace = Namespace::TYPE;
                self.positional_parameters(decl, body, &[]);
            }
            None => _ = self.visit_field(node, Field::Value),
        }
    }

    fn ordered_fields(&mut self, body: Node<'_>, prefix: &str) -> Vec<ExprId> {
        let types: Vec<_> = body
            .fields(Field::Type)
            .map(|written| self.ty(written))
            .collect();
        types
            .iter()
            .enumerate()
            .for_each(|(index, &ty)| self.hidden_field(&format!("{prefix}{index}"), ty));
        types
    }

    fn hidden_field(&mut self, name: &str, ty: ExprId) {
        let field = self.hidden(DeclKind::Field, name);
        self.builder.decl(field).ty = ty;
        self.builder.decl(field).namespace = Namespace::VALUE;
    }

    /// Gives `function` a body that holds a nameless parameter for each of `types`.
    pub(super) fn positional_parameters(
        &mut self,
        function: DeclId,
        node: Node<'_>,
        types: &[ExprId],
    ) -> Vec<DeclId> {
        let outer = self.builder.open_body(function, node);
        let parameters: Vec<_> = types
            .iter()
            .map(|&ty| self.parameter("", ty, Flags::empty()))
            .collect();
        self.builder.set_params(function, &parameters);
        self.builder.set_scope(outer);
        parameters
    }
}
