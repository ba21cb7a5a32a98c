//! Classes, interfaces, enums, type aliases and namespaces.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, Span};
use fgd_syntax::Lowering;

use super::jsdoc::Doc;
use super::sites::{Exposure, Holder, Site};
use super::{ANY_MEMBER, CALLED, CLASS, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    pub(super) fn class(&mut self, site: Site<'s>, node: Node<'_>) -> DeclId {
        let doc = self.doc_of(site, node);
        self.decorators(node);
        let decl = self.declare_type(DeclKind::Class, site, node);
        if self.is_ambient {
            self.builder.decl(decl).flags |= Flags::STUB;
        }
        let outer = self.builder.open_block(node);
        if node.kind() == Kind::Class {
            self.bind_own_name(decl, node);
        }
        self.type_parameters(decl, node, &doc);
        let mut bases = Vec::new();
        for clause in node
            .child(Kind::Heritage)
            .into_iter()
            .flat_map(Node::children)
        {
            match clause.kind() {
                Kind::Supertypes => bases.extend(clause.children().map(|base| self.ty(base))),
                Kind::Extends => {
                    let base = clause.field(Field::Value).map(|base| self.superclass(base));
                    bases.extend(base.map(|base| self.with_type_arguments(base, clause)));
                }
                _ => bases.push(self.superclass(clause)),
            }
        }
        self.documented_bases(&doc, &mut bases);
        self.builder.add_bases(decl, &bases);
        self.members(decl, node.field(Field::Body));
        self.builder.set_scope(outer);
        self.angular_component(decl, node);
        decl
    }

    /// The type that a class gets by extending the value at `node`.
    pub(super) fn superclass(&mut self, node: Node<'_>) -> ExprId {
        match (node.kind(), node.first_child()) {
            (Kind::Parenthesized, Some(inner)) => self.superclass(inner),
            (Kind::Identifier | Kind::Member, _) => self.reference(node, CLASS),
            _ => {
                let class = self.visit(node);
                let instance = self.result_of(class);
                self.builder.expr(Expr::TypeOf(instance))
            }
        }
    }

    /// A type at the top level merges with others of its name: in its file, and in a declaration
    /// file beside it.
    fn declare_type(&mut self, kind: DeclKind, site: Site<'s>, node: Node<'_>) -> DeclId {
        let decl = self.declare(
            kind,
            Site {
                exposure: Exposure::All,
                ..site
            },
        );
        let is_open =
            site.is_bound && self.builder.facts()[site.scope].kind == fgd_facts::ScopeKind::Module;
        self.builder.decl(decl).flags.set(Flags::OPEN, is_open);
        node.fields(Field::Body)
            .for_each(|body| self.builder.body_starts(decl, body.start()));
        decl
    }

    pub(super) fn interface(&mut self, site: Site<'s>, node: Node<'_>) -> DeclId {
        let decl = self.declare_type(DeclKind::Interface, site, node);
        let outer = self.builder.open_block(node);
        self.type_parameters(decl, node, &Doc::default());
        let written = node
            .child(Kind::Supertypes)
            .into_iter()
            .flat_map(Node::children);
        let bases: Vec<_> = written.map(|base| self.ty(base)).collect();
        self.builder.add_bases(decl, &bases);
        self.members(decl, node.field(Field::Body));
        self.builder.set_scope(outer);
        decl
    }

    /// The body of a class, an interface or an object type.
    pub(super) fn members(&mut self, owner: DeclId, body: Option<Node<'_>>) {
        let members = self.open_members(owner, Exposure::All);
        let is_class = self.builder.facts()[owner].kind == DeclKind::Class;
        let outer = self.function.receiver;
        let mut decorated_from = None;
        for member in body.into_iter().flat_map(Node::children) {
            if member.kind() == Kind::Decorator {
                self.decorator(member);
                decorated_from.get_or_insert(member.start());
                continue;
            }
            let whole = Span::new(
                decorated_from.take().unwrap_or(member.start()),
                member.end(),
            );
            let is_static = member.has(Kind::Static);
            let mut holder = if is_static {
                self.static_side(members)
            } else {
                members
            };
            // In an object type, `this` is still the class or interface around it.
            if self.builder.facts()[owner].kind == DeclKind::Object {
                holder.receiver = outer;
            }
            self.function.receiver = holder.receiver;
            self.decorators(member);
            self.type_member(holder, member, whole, is_class);
        }
        self.function.receiver = outer;
    }

    fn type_member(&mut self, holder: Holder, member: Node<'_>, whole: Span, is_class: bool) {
        let unnamed = |this: &Self, name| Site {
            name,
            scope: holder.scope,
            is_bound: true,
            receiver: holder.receiver,
            ..this.nameless(member, Exposure::Hidden)
        };
        match (
            member.kind(),
            member.field(Field::Name).or(member.field(Field::Property)),
        ) {
            (Kind::Method, Some(name)) => {
                let mut site = self.member_site(holder, name, whole);
                let access = member.child(Kind::Accessibility);
                if access.is_some_and(|word| self.builder.text(word) == "private") {
                    site.flags |= Flags::PRIVATE;
                }
                let method = self.method(site, member);
                if member.field(Field::Body).is_none() {
                    let modifiers = self.builder.text(Span::new(member.start(), name.start()));
                    let is_abstract = !is_class || modifiers.contains("abstract ");
                    self.builder.decl(method).flags |= if is_abstract {
                        Flags::ABSTRACT
                    } else {
                        Flags::STUB
                    };
                }
            }
            (Kind::Property, Some(name)) => {
                let ty = match member.field(Field::Type) {
                    Some(written) => self.ty(written),
                    None => self.documented_type(whole.start),
                };
                let site = self.member_site(holder, name, whole);
                let is_constant = member.has(Kind::Static) || member.has(Kind::Readonly);
                let fixed = if member.has(Kind::Readonly) {
                    member.field(Field::Value)
                } else {
                    None
                };
                if let Some(written) = member
                    .field(Field::Type)
                    .and_then(Node::first_child)
                    .or(fixed)
                {
                    self.declare_tags(holder.scope, site.name, self.builder.text(written));
                }
                self.define(
                    Site {
                        is_constant,
                        ..site
                    },
                    ty,
                    member.field(Field::Value),
                );
            }
            (Kind::CallSignature, _) => _ = self.function(unnamed(self, CALLED), member),
            (Kind::IndexSignature, _) => {
                member
                    .fields(Field::Name)
                    .for_each(|key| self.builder.lexeme(key, Lexeme::Local));
                self.optional_type(member.field(Field::IndexType));
                let ty = self.optional_type(member.field(Field::Type));
                self.variable(unnamed(self, ANY_MEMBER), ty, ExprId::UNKNOWN);
            }
            _ => _ = self.visit(member),
        }
    }

    pub(super) fn member_site(
        &mut self,
        holder: Holder,
        name: Node<'_>,
        whole: impl Into<Span>,
    ) -> Site<'s> {
        if name.kind() == Kind::ComputedName {
            self.visit_children(name);
        }
        let mut site = holder.site(self.builder.source(), name, whole);
        site.flags.set(Flags::PRIVATE, site.name.starts_with('#'));
        site
    }

    pub(super) fn method(&mut self, site: Site<'s>, node: Node<'_>) -> DeclId {
        let method = self.function(site, node);
        self.builder
            .decl(method)
            .flags
            .set(Flags::GETTER, node.has(Kind::Accessor));
        method
    }

    pub(super) fn decorators(&mut self, node: Node<'_>) {
        node.children()
            .take_while(|part| part.kind() == Kind::Decorator)
            .for_each(|part| self.decorator(part));
    }

    fn decorator(&mut self, node: Node<'_>) {
        let value = self.visit_optional(node.first_child());
        self.builder.decorator(value, node);
    }

    pub(super) fn type_alias(&mut self, site: Site<'s>, node: Node<'_>) {
        let decl = self.declare(DeclKind::TypeAlias, site);
        let outer = self.builder.open_body(decl, node);
        self.type_parameters(decl, node, &Doc::default());
        let target = match node.field(Field::Value) {
            Some(body) if body.kind() == Kind::ObjectType => {
                self.builder.body_starts(decl, body.start());
                self.object_type(body)
            }
            written => self.optional_type(written),
        };
        self.finish_type_alias(decl, target);
        self.builder.set_scope(outer);
    }

    /// An alias with no target would be taken for an associated type, so it gets one that evaluates
    /// to nothing known.
    pub(super) fn finish_type_alias(&mut self, alias: DeclId, target: ExprId) {
        self.builder.decl(alias).ty = if target.is_known() {
            target
        } else {
            self.builder.expr(Expr::TypeOf(target))
        };
    }

    pub(super) fn enumeration(&mut self, site: Site<'s>, node: Node<'_>) {
        let decl = self.declare_type(DeclKind::Enum, site, node);
        let members = self.open_members(decl, Exposure::All);
        let ty = self.builder.expr(Expr::Decl(decl));
        for member in node.field(Field::Body).into_iter().flat_map(Node::children) {
            let site = members.site(
                self.builder.source(),
                member.field(Field::Name).unwrap_or(member),
                member,
            );
            let variant = self.declare(DeclKind::Variant, site);
            let value = self.visit_field(member, Field::Value);
            let variant = self.builder.decl(variant);
            variant.ty = ty;
            variant.value = value;
            // `kind: Kind.Link` names it as a type.
            variant.namespace |= Namespace::TYPE;
        }
    }

    /// `namespace a.b { … }` is `b` inside `a`.
    pub(super) fn namespace(&mut self, mut site: Site<'s>, body: Option<Node<'_>>) {
        let outer_scope = self.builder.scope();
        let outer_variables = self.function.scope;
        let is_module = self
            .builder
            .text(Span::new(site.whole.start, site.name_span.start))
            .ends_with(['"', '\'']);
        for name in site.name.split(|character| character == '.' && !is_module) {
            let decl = self.declare(DeclKind::Namespace, Site { name, ..site });
            self.builder.decl(decl).namespace &= if is_module {
                Namespace::empty()
            } else {
                Namespace::TYPE | Namespace::VALUE
            };
            if let Some(body) = body {
                self.builder.body_starts(decl, body.start());
            }
            self.builder.open_body(decl, site.whole);
            site.scope = self.builder.scope();
            site.flags = Flags::empty();
        }
        self.function.scope = self.builder.scope();
        // In a declaration file, a namespace that marks no export exports everything.
        let was_ambient = self.is_ambient;
        self.is_ambient |= body.is_some_and(|body| !body.has(Kind::Export));
        if let Some(body) = body {
            self.visit_children(body);
        }
        self.is_ambient = was_ambient;
        if is_module && let Some(body) = body {
            self.declared_module(site.name, body);
        }
        self.function.scope = outer_variables;
        self.builder.set_scope(outer_scope);
    }
}
