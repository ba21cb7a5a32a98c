//! Declarations of types.

use fgd_facts::{Decl, DeclId, DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, Special};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::names::with_arity;
use crate::razor::BASE;
use crate::syntax::{Field, Kind, Node};

/// How the attributes of xUnit, NUnit and MSTest end, with those derived from them.
const TEST_ATTRIBUTES: [&str; 6] = [
    "Fact",
    "Theory",
    "Test",
    "TestCase",
    "TestCaseSource",
    "TestMethod",
];

impl Lowerer<'_> {
    pub(super) fn type_declaration(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        // The class that Razor's `@code` is parsed in is not written anywhere.
        if name.span().is_empty() {
            self.visit_field(node, Field::Body);
            return;
        }
        let kind = match node.kind() {
            Kind::Struct => DeclKind::Struct,
            Kind::Interface => DeclKind::Interface,
            Kind::Enum => DeclKind::Enum,
            _ => DeclKind::Class,
        };
        let decl = self.declare(kind, name, node);
        let is_partial = self.has_modifier(node, "partial");
        self.builder.decl(decl).flags.set(Flags::OPEN, is_partial);
        let is_value_type = matches!(kind, DeclKind::Struct | DeclKind::Enum);
        let is_final = is_value_type || self.has_modifier(node, "sealed");
        self.builder.decl(decl).flags.set(Flags::FINAL, is_final);
        self.builder.decl(decl).namespace = Namespace::TYPE;
        if let Some(parameters) = node.child(Kind::TypeParameters) {
            let itself = self.builder.expr(Expr::Decl(decl));
            let generic = self.builder.alias(
                &with_arity(self.builder.text(name), parameters.children().count()),
                itself,
                Flags::empty(),
            );
            self.builder.decl(generic).namespace = Namespace::TYPE;
            self.builder
                .decl(decl)
                .namespace
                .set(Namespace::TYPE, is_partial);
        }
        let outer = self.builder.open_block(node);
        self.type_parameters(decl, node);
        // In `enum Size : byte` the list holds no base.
        let base_list = match kind {
            DeclKind::Enum => None,
            _ => node.child(Kind::BaseList),
        };
        let bases = base_list.into_iter().flat_map(Node::children);
        for base in bases.clone().filter(|base| base.kind() != Kind::Arguments) {
            let base = self.ty(base.unwrapped(Kind::PrimaryBase, Field::Type));
            self.builder.add_bases(decl, &[base]);
        }
        self.builder.open_body(decl, node);
        let facts = self.builder.facts();
        if is_partial && let Some(&base) = facts.list(facts[decl].bases).first() {
            // Its other part may be a Razor file, which inherits the same.
            self.builder.alias(BASE, base, Flags::empty());
        }
        if node.kind() == Kind::Delegate {
            let invoke = self.builder.binding(DeclKind::Method, Special::Call.text());
            self.function(invoke, node);
            self.builder.accessor_of(invoke, "Invoke");
        } else if let Some(parameters) = node.child(Kind::Parameters) {
            self.primary_constructor(
                parameters,
                bases
                    .flat_map(|base| [Some(base), base.child(Kind::Arguments)])
                    .flatten()
                    .filter(|part| part.kind() == Kind::Arguments),
            );
        }
        self.visit_field(node, Field::Body);
        let mut members = node.field(Field::Body).into_iter().flat_map(Node::children);
        let takes_nothing = |member: Node<'_>| {
            member.kind() == Kind::Constructor
                && member
                    .field(Field::Parameters)
                    .and_then(Node::first_child)
                    .is_none()
        };
        // A struct can always be made with no arguments.
        if kind == DeclKind::Struct && !members.any(takes_nothing) {
            self.builder.binding(DeclKind::Constructor, "");
        }
        if is_value_type && !is_partial {
            self.nullable_value(decl);
        }
        self.builder.set_scope(outer);
    }

    /// `Money?` is lowered to `Money`, so a struct or an enum gets the `Value` of a nullable.
    fn nullable_value(&mut self, ty: DeclId) {
        let facts = self.builder.facts();
        let is_value =
            |member: &Decl| member.scope == facts[ty].body && facts.text(member.name) == "Value";
        if !facts.decls[ty.index()..].iter().any(is_value) {
            let value = self.builder.binding(DeclKind::Field, "Value");
            self.builder.decl(value).namespace = Namespace::VALUE;
            self.builder.decl(value).value = self.builder.this();
        }
    }

    /// Its parameters are in scope throughout the type, and in a record they are properties.
    fn primary_constructor<'t>(
        &mut self,
        list: Node<'_>,
        base_arguments: impl Iterator<Item = Node<'t>>,
    ) {
        let constructor = self.builder.binding(DeclKind::Constructor, "");
        let members = self.builder.open_body(constructor, list);
        let params = self.parameters(list);
        self.builder.set_params(constructor, &params);
        base_arguments.for_each(|arguments| _ = self.visit(arguments));
        self.builder.set_scope(members);
        let written = list
            .children()
            .filter(|part| part.kind() == Kind::Parameter);
        for (param, name) in params
            .into_iter()
            .zip(written.filter_map(|param| param.field(Field::Name)))
        {
            let field = self.builder.symbol(DeclKind::Field, name, name);
            self.builder.decl(field).ty = self.builder.facts()[param].ty;
        }
    }

    /// Declares a symbol whose header starts after its attributes, and lowers those.
    pub(super) fn declare(&mut self, kind: DeclKind, name: Node<'_>, node: Node<'_>) -> DeclId {
        let decl = self.builder.symbol(kind, name, node);
        self.builder.detail(decl).header.start = node
            .children()
            .find(|part| part.kind() != Kind::Attributes)
            .unwrap_or(node)
            .start();
        node.field(Field::Body)
            .inspect(|body| self.builder.body_starts(decl, body.start()));
        let attributes = node
            .children()
            .filter(|part| part.kind() == Kind::Attributes)
            .flat_map(Node::children);
        let mut names = attributes
            .filter_map(|attribute| attribute.field(Field::Name))
            .filter_map(|name| self.builder.text(name).rsplit('.').next());
        let mut flags = Flags::empty();
        flags.set(
            Flags::TEST,
            names.any(|name| TEST_ATTRIBUTES.iter().any(|ending| name.ends_with(ending))),
        );
        flags.set(Flags::STATIC, self.has_modifier(node, "static"));
        flags.set(Flags::PRIVATE, self.has_modifier(node, "private"));
        let is_exposed = self.has_modifier(node, "public") && !self.has_modifier(node, "abstract");
        flags.set(Flags::EXPOSED, is_exposed);
        flags.set(Flags::INACTIVE, self.inactive.contains(node.start()));
        self.builder.decl(decl).flags = flags;
        self.visit_parts(node, &[Kind::Attributes], &[]);
        if let Some(interface) = node
            .child(Kind::ExplicitInterface)
            .and_then(Node::first_child)
        {
            self.ty(interface);
        }
        decl
    }

    pub(super) fn type_parameters(&mut self, owner: DeclId, node: Node<'_>) {
        let names = node
            .child(Kind::TypeParameters)
            .into_iter()
            .flat_map(Node::children)
            .filter_map(|param| param.field(Field::Name));
        let params: Vec<_> = names
            .map(|name| {
                (
                    self.builder.text(name),
                    self.builder
                        .binding(DeclKind::TypeParameter, self.builder.text(name)),
                )
            })
            .collect();
        for clause in node
            .children()
            .filter(|part| part.kind() == Kind::Constraints)
        {
            let name = clause
                .first_child()
                .inspect(|&name| self.builder.lexeme(name, Lexeme::Local));
            let name = name.map(|name| self.builder.text(name));
            let Some(&(_, param)) = params.iter().find(|param| Some(param.0) == name) else {
                continue;
            };
            let bounds: Vec<ExprId> = clause
                .children()
                .filter_map(|bound| bound.field(Field::Type))
                .map(|bound| self.ty(bound))
                .collect();
            self.builder.add_bases(param, &bounds);
        }
        let generics: Vec<_> = params
            .into_iter()
            .map(|(_, param)| self.builder.expr(Expr::Decl(param)))
            .collect();
        self.builder.set_generics(owner, &generics);
    }

    pub(super) fn enum_member(&mut self, node: Node<'_>) {
        if let Some(name) = node.field(Field::Name)
            && let Some(owner) = self.builder.enclosing_type()
        {
            let decl = self.declare(DeclKind::Variant, name, node);
            self.builder.decl(decl).ty = self.builder.expr(Expr::Decl(owner));
            self.visit_field(node, Field::Value);
        }
    }
}
