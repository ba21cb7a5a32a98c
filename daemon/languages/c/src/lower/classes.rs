//! Classes, structs, unions and enums.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeId, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::names::{split_qualified, without_arguments};
use super::{Item, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// Lowers a definition or a mention, and returns the type. `adopted` names one that has no tag.
    pub(super) fn class(&mut self, item: Item<'_, '_>, adopted: Option<Node<'_>>) -> ExprId {
        let name = item.node.field(Field::Name).or(adopted);
        let Some(body) = item.node.field(Field::Body) else {
            return name.map_or(ExprId::UNKNOWN, |name| {
                self.named(None, name, Namespace::TYPE)
            });
        };
        let (qualifiers, name) = name.map(split_qualified).unzip();
        let class = self.out_of_line(&qualifiers.unwrap_or_default(), item.whole, |this| {
            let kind = if item.node.kind() == Kind::Class {
                DeclKind::Class
            } else {
                DeclKind::Struct
            };
            let class = this.declare_type(kind, name, item.whole, body);
            this.hidden_before(item.node.start());
            let outer = this.builder.scope();
            if !item.templates.is_empty() {
                this.builder.open_block(item.whole);
                this.template_parameters(class, item.templates);
            }
            this.bases(class, item.node);
            this.builder.open_body(class, body);
            this.visit_children(body);
            this.hidden_before(body.end());
            this.builder.set_scope(outer);
            class
        });
        self.builder.expr(Expr::Decl(class))
    }

    fn declare_type(
        &mut self,
        kind: DeclKind,
        name: Option<Node<'_>>,
        whole: Span,
        body: Node<'_>,
    ) -> DeclId {
        let Some(written) = name else {
            return self.builder.binding(kind, "");
        };
        let name = without_arguments(written);
        let inner = self.builder.set_scope(self.scope_for_types());
        let decl = self.define(kind, self.parsed(name), name.span(), whole, false);
        self.builder.set_scope(inner);
        self.builder.body_starts(decl, body.start());
        // A specialisation is never found by name: its template stands for it.
        self.builder.decl(decl).namespace = if written.kind() == Kind::Applied {
            Namespace::empty()
        } else {
            self.type_namespace()
        };
        decl
    }

    /// Where types are declared and looked up. A C struct is no scope.
    pub(super) fn scope_for_types(&self) -> ScopeId {
        self.builder
            .enclosing(|scope| self.is_cpp || scope.kind != ScopeKind::Members)
            .unwrap_or(ScopeId::FILE)
    }

    fn bases(&mut self, class: DeclId, node: Node<'_>) {
        let written = node
            .child(Kind::BaseClause)
            .into_iter()
            .flat_map(Node::children);
        let written =
            written.filter(|base| !matches!(base.kind(), Kind::AccessSpecifier | Kind::Attribute));
        let bases: Vec<_> = written.map(|base| self.ty(base)).collect();
        for &base in &bases {
            let flags = match self.builder.facts().last_name(base) {
                "Test" | "TestWithParam" => Flags::TEST,
                "__number" | "__int" | "__double" => Flags::PRIMITIVE,
                _ => Flags::empty(),
            };
            self.builder.decl(class).flags |= flags;
        }
        self.builder.add_bases(class, &bases);
    }

    pub(super) fn enumeration(&mut self, node: Node<'_>, adopted: Option<Node<'_>>) -> ExprId {
        self.enumeration_in(node, node.span(), adopted)
    }

    pub(super) fn enumeration_in(
        &mut self,
        node: Node<'_>,
        whole: Span,
        adopted: Option<Node<'_>>,
    ) -> ExprId {
        let name = node.field(Field::Name).or(adopted);
        let Some(body) = node.field(Field::Body) else {
            return name.map_or(ExprId::UNKNOWN, |name| {
                self.named(None, name, Namespace::TYPE)
            });
        };
        let decl = self.declare_type(
            DeclKind::Enum,
            name.map(|name| split_qualified(name).1),
            whole,
            body,
        );
        let ty = self.builder.expr(Expr::Decl(decl));
        let is_scoped = matches!(
            self.parsed(node).split_whitespace().nth(1),
            Some("class" | "struct")
        );
        if self.is_cpp && !is_scoped {
            let int = self.builder.builtin("__int", &[]);
            self.builder.add_bases(decl, &[int]);
        }
        let inner = self.builder.set_scope(self.scope_for_types());
        let around = self.builder.scope();
        // Only C++ can name a member through its enum.
        if self.is_cpp && name.is_some() {
            self.builder.open_body(decl, body);
        }
        for member in body
            .children()
            .filter(|member| member.kind() == Kind::Enumerator)
        {
            let Some(name) = member.field(Field::Name) else {
                continue;
            };
            let variant = self.define(
                DeclKind::Variant,
                self.parsed(name),
                name.span(),
                member.span(),
                false,
            );
            self.builder.decl(variant).ty = ty;
            self.builder.decl(variant).namespace = Namespace::VALUE;
            self.visit_field(member, Field::Value);
            if !is_scoped && self.builder.scope() != around {
                let members = self.builder.set_scope(around);
                let target = self.builder.expr(Expr::Decl(variant));
                let alias = self.builder.alias(
                    self.parsed(name),
                    target,
                    self.visibility(name.start(), false),
                );
                self.builder.decl(alias).namespace = Namespace::VALUE;
                self.builder.set_scope(members);
            }
        }
        self.builder.set_scope(inner);
        ty
    }

    /// Notes that the enclosing class converts implicitly from or to `other`.
    pub(super) fn conversion(&mut self, function: DeclId, direction: &str, other: ExprId) {
        let class = self.builder.facts()[function].scope;
        let own_name = self
            .builder
            .facts()
            .text(self.builder.facts()[self.builder.facts()[class].owner].name);
        if other.is_known() && self.builder.facts().last_name(other) != own_name {
            let field = self.builder.binding(DeclKind::Field, direction);
            self.builder.decl(field).scope = class;
            self.builder.decl(field).ty = other;
        }
    }
}
