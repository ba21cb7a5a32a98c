//! Classes, structs, unions and enums.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Meaning, ScopeId, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::names::{split_qualified, without_arguments};
use super::{Item, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// Lowers a definition or a mention, and returns the type. `adopted` names one that has no tag.
    pub(super) fn class(&mut self, item: Item<'_, '_>, adopted: Option<Node<'_>>) -> ExprId {
        let name = item.node.field(Field::Name).or(adopted);
        let Some(body) = item.node.field(Field::Body) else {
            return name.map_or(ExprId::UNKNOWN, |name| self.named(None, name, Meaning::TYPE));
        };
        let (qualifiers, name) = name.map(split_qualified).unzip();
        let class = self.out_of_line(&qualifiers.unwrap_or_default(), item.whole, |this| {
            let kind = if item.node.kind() == Kind::Class { DeclKind::Class } else { DeclKind::Struct };
            let class = this.declare_type(kind, name, item.whole, body);
            this.hidden_before(item.node.start());
            let outer = this.b.scope();
            if !item.templates.is_empty() {
                this.b.open_block(item.whole);
                this.template_parameters(class, item.templates);
            }
            this.bases(class, item.node);
            this.b.open_body(class, body);
            this.visit_children(body);
            this.hidden_before(body.end());
            this.b.set_scope(outer);
            class
        });
        self.b.expr(Expr::Decl(class))
    }

    fn declare_type(&mut self, kind: DeclKind, name: Option<Node<'_>>, whole: Span, body: Node<'_>) -> DeclId {
        let Some(written) = name else { return self.b.binding(kind, "") };
        let name = without_arguments(written);
        let inner = self.b.set_scope(self.scope_for_types());
        let decl = self.define(kind, self.parsed(name), name.span(), whole, false);
        self.b.set_scope(inner);
        self.b.body_starts(decl, body.start());
        // A specialisation is never found by name: its template stands for it.
        self.b.decl(decl).meaning =
            if written.kind() == Kind::Applied { Meaning::empty() } else { self.type_meaning() };
        decl
    }

    /// Where types are declared and looked up. A C struct is no scope.
    pub(super) fn scope_for_types(&self) -> ScopeId {
        self.b.enclosing(|scope| self.is_cpp || scope.kind != ScopeKind::Members).unwrap_or(ScopeId::FILE)
    }

    fn bases(&mut self, class: DeclId, node: Node<'_>) {
        let written = node.child(Kind::BaseClause).into_iter().flat_map(Node::children);
        let written = written.filter(|base| !matches!(base.kind(), Kind::AccessSpecifier | Kind::Attribute));
        let bases: Vec<_> = written.map(|base| self.ty(base)).collect();
        for &base in &bases {
            let flags = match self.b.facts().last_name(base) {
                "Test" | "TestWithParam" => Flags::TEST,
                "__number" | "__int" | "__double" => Flags::PRIMITIVE,
                _ => Flags::empty(),
            };
            self.b.decl(class).flags |= flags;
        }
        self.b.add_bases(class, &bases);
    }

    pub(super) fn enumeration(&mut self, node: Node<'_>, adopted: Option<Node<'_>>) -> ExprId {
        self.enumeration_in(node, node.span(), adopted)
    }

    pub(super) fn enumeration_in(&mut self, node: Node<'_>, whole: Span, adopted: Option<Node<'_>>) -> ExprId {
        let name = node.field(Field::Name).or(adopted);
        let Some(body) = node.field(Field::Body) else {
            return name.map_or(ExprId::UNKNOWN, |name| self.named(None, name, Meaning::TYPE));
        };
        let decl = self.declare_type(DeclKind::Enum, name.map(|name| split_qualified(name).1), whole, body);
        let ty = self.b.expr(Expr::Decl(decl));
        let is_scoped = matches!(self.parsed(node).split_whitespace().nth(1), Some("class" | "struct"));
        if self.is_cpp && !is_scoped {
            let int = self.b.builtin("__int", &[]);
            self.b.add_bases(decl, &[int]);
        }
        let inner = self.b.set_scope(self.scope_for_types());
        let around = self.b.scope();
        // Only C++ can name a member through its enum.
        if self.is_cpp && name.is_some() {
            self.b.open_body(decl, body);
        }
        for member in body.children().filter(|member| member.kind() == Kind::Enumerator) {
            let Some(name) = member.field(Field::Name) else { continue };
            let variant = self.define(DeclKind::Variant, self.parsed(name), name.span(), member.span(), false);
            (self.b.decl(variant).ty, self.b.decl(variant).meaning) = (ty, Meaning::VALUE);
            self.visit_field(member, Field::Value);
            if !is_scoped && self.b.scope() != around {
                let (members, target) = (self.b.set_scope(around), self.b.expr(Expr::Decl(variant)));
                let alias = self.b.alias(self.parsed(name), target, self.visibility(name.start(), false));
                self.b.decl(alias).meaning = Meaning::VALUE;
                self.b.set_scope(members);
            }
        }
        self.b.set_scope(inner);
        ty
    }

    /// Notes that the enclosing class converts implicitly from or to `other`.
    pub(super) fn conversion(&mut self, function: DeclId, direction: &str, other: ExprId) {
        let class = self.b.facts()[function].scope;
        let own_name = self.b.facts().text(self.b.facts()[self.b.facts()[class].owner].name);
        if other.is_known() && self.b.facts().last_name(other) != own_name {
            let field = self.b.binding(DeclKind::Field, direction);
            (self.b.decl(field).scope, self.b.decl(field).ty) = (class, other);
        }
    }
}
