//! Types, extensions, aliases and enum cases.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::types::is_type;
use super::{LABELLED, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    /// Declares a symbol, with what its modifiers and attributes say.
    pub(super) fn declare(&mut self, kind: DeclKind, name: Span, node: Node<'_>) -> DeclId {
        let decl = self.builder.binding(kind, self.name_at(name));
        self.builder.expose(decl, name, node.span());
        let body = node.field(Field::Body).or(node.child(Kind::Accessors));
        self.builder
            .body_starts(decl, body.map_or(node.end(), Node::start));
        let mut flags = self.member_flags;
        flags.set(Flags::INACTIVE, self.inactive.contains(node.start()));
        for modifier in node
            .child(Kind::Modifiers)
            .into_iter()
            .flat_map(Node::children)
        {
            match self.builder.text(modifier) {
                "private" | "fileprivate" => flags |= Flags::PRIVATE,
                "static" => flags |= Flags::STATIC,
                _ if modifier.kind() == Kind::Attribute => flags |= self.attribute(modifier),
                _ => {}
            }
        }
        flags.set(
            Flags::FILE_LOCAL,
            flags.contains(Flags::PRIVATE) && self.scope_kind() == ScopeKind::Module,
        );
        self.builder.decl(decl).flags = flags;
        decl
    }

    /// An attribute in capitals names a type: a property wrapper, a result builder, an actor. The
    /// others are the compiler's.
    pub(super) fn attribute(&mut self, node: Node<'_>) -> Flags {
        let is_type_name =
            |name: &Node<'_>| self.builder.text(*name).starts_with(char::is_uppercase);
        let Some(name) = node.first_child().filter(is_type_name) else {
            return Flags::empty();
        };
        let wrapper = self.ty(name);
        let mut args = Vec::new();
        let mut label = None;
        for part in node.children().skip(1) {
            if self
                .builder
                .text(Span::new(part.end(), node.end()))
                .starts_with(':')
            {
                label = Some(self.name_at(part));
            } else {
                let value = self.visit(part);
                args.push(self.builder.argument(label.take(), value));
            }
        }
        self.builder.annotation(wrapper, &args, node);
        if matches!(self.builder.text(name), "Test" | "Suite") {
            Flags::TEST
        } else {
            Flags::empty()
        }
    }

    pub(super) fn name_at(&self, name: impl Into<Span>) -> &'s str {
        self.builder.text(name).trim_matches('`')
    }

    pub(super) fn scope_kind(&self) -> ScopeKind {
        self.builder.facts()[self.builder.scope()].kind
    }

    pub(super) fn type_declaration(&mut self, node: Node<'_>) {
        let kind = node.parts().find_map(|keyword| match keyword.kind() {
            Kind::Class => Some(DeclKind::Class),
            Kind::Struct => Some(DeclKind::Struct),
            Kind::Enum => Some(DeclKind::Enum),
            Kind::Protocol => Some(DeclKind::Interface),
            Kind::Extension => Some(DeclKind::Extension),
            _ => None,
        });
        let (Some(kind), Some(name), Some(body)) =
            (kind, node.field(Field::Name), node.field(Field::Body))
        else {
            self.visit_children(node);
            return;
        };
        let decl = self.declare(kind, name.span(), node);
        let outer = self.builder.open_block(node);
        let generics = if kind == DeclKind::Extension {
            self.extend(decl, name, node);
            Vec::new()
        } else {
            self.generics(decl, node)
        };
        self.supertypes(decl, node);

        self.builder.open_body(decl, body);
        let inherited = if kind == DeclKind::Extension {
            self.builder.facts()[decl].flags & Flags::PRIVATE
        } else {
            Flags::empty()
        };
        let around = (
            std::mem::replace(&mut self.member_flags, inherited),
            std::mem::take(&mut self.stored),
        );
        // Extensions name the type's parameters as if they were members.
        for (name, ty) in generics {
            let alias = self.builder.binding(DeclKind::TypeAlias, name);
            self.builder.decl(alias).ty = ty;
        }
        self.visit_children(body);
        if kind == DeclKind::Struct && !body.has(Kind::Initializer) {
            self.memberwise_initializer(body);
        }
        if kind == DeclKind::Enum && node.has(Kind::Inheritance) {
            let initializer = self.builder.binding(DeclKind::Constructor, "init");
            let raw = self.labelled_parameter("rawValue", ExprId::UNKNOWN);
            self.builder.set_params(initializer, &[raw]);
            self.builder.decl(initializer).ty = self.own_type();
        }
        (self.member_flags, self.stored) = around;
        self.builder.set_scope(outer);
    }

    /// Attaches an extension to its type, narrowed by what its `where` clause says of `Self` and
    /// `Element`.
    fn extend(&mut self, decl: DeclId, written: Node<'_>, node: Node<'_>) {
        let mut target = self.ty(written);
        self.builder.attach(decl, target);
        let name = self.builder.facts().last_name(target).to_owned();
        self.builder.decl(decl).name = self.builder.sym(&name);
        self.builder.decl(decl).flags.remove(Flags::FILE_LOCAL);
        let mut narrowed = Vec::new();
        for (subject, bound) in self.constraints(node) {
            match subject {
                "Self" => target = self.builder.intersection(target, bound),
                "Element"
                    if matches!(name.as_str(), "Array" | "Set" | "Sequence" | "Collection") =>
                {
                    target = self.builder.apply(target, &[bound])
                }
                _ => narrowed.push((subject, bound)),
            }
        }
        self.builder.decl(decl).ty = target;
        // These hold inside the extension only, so they go in the block around it.
        for (name, bound) in narrowed {
            let alias = self.builder.binding(DeclKind::TypeAlias, name);
            self.builder.decl(alias).ty = bound;
        }
    }

    fn supertypes(&mut self, decl: DeclId, node: Node<'_>) {
        for written in node
            .children()
            .filter(|child| child.kind() == Kind::Inheritance)
            .filter_map(Node::first_child)
        {
            let text = self.builder.text(written);
            let is_raw_type = matches!(text, "String" | "Int")
                && self.builder.facts()[decl].kind == DeclKind::Enum;
            if is_type(&written) && !is_raw_type && !matches!(text, "AnyObject" | "Sendable") {
                let base = self.ty(written);
                self.builder.add_bases(decl, &[base]);
                self.builder.decl(decl).flags |= if text.ends_with("TestCase") {
                    Flags::TEST
                } else {
                    Flags::empty()
                };
            } else {
                self.ty(written);
            }
        }
    }

    fn memberwise_initializer(&mut self, body: Node<'_>) {
        let decl = self.builder.binding(DeclKind::Constructor, "init");
        self.builder.decl(decl).ty = self.own_type();
        let outer = self
            .builder
            .open_body(decl, Span::new(body.end(), body.end()));
        let mut parameters = Vec::new();
        for (property, has_default) in std::mem::take(&mut self.stored) {
            let parameter = self.builder.binding(DeclKind::Parameter, "");
            let name = self.builder.facts()[property].name;
            let ty = self.builder.facts()[property].ty;
            let value = self.builder.expr(Expr::Decl(property));
            let found = self.builder.decl(parameter);
            found.name = name;
            found.ty = ty;
            found.value = value;
            found.flags = Flags::KEYWORD_ONLY;
            found.flags.set(Flags::OPTIONAL, has_default);
            found.expected = value;
            parameters.push(parameter);
        }
        self.builder.set_params(decl, &parameters);
        self.builder.set_scope(outer);
    }

    /// `Self`.
    pub(super) fn own_type(&mut self) -> ExprId {
        let this = self.builder.this();
        self.builder.type_of(this)
    }

    pub(super) fn type_alias(&mut self, node: Node<'_>) {
        let Some(name) = node.child(Kind::Identifier) else {
            return;
        };
        let decl = self.declare(DeclKind::TypeAlias, name.span(), node);
        let outer = self.builder.open_block(node);
        self.generics(decl, node);
        let written = self.type_in(node);
        self.builder.set_scope(outer);
        match node.kind() {
            Kind::AssociatedType if written.is_known() => {
                self.builder.decl(decl).bases = self.builder.list(&[written]);
            }
            Kind::AssociatedType => {}
            _ => self.builder.decl(decl).ty = written,
        }
        self.builder.decl(decl).namespace |= Namespace::TERM;
    }

    /// A pattern reads the payload of `case open(Cart)` from a hidden field of the enum called
    /// `open.0`.
    pub(super) fn cases(&mut self, node: Node<'_>) {
        let mut current = None;
        for part in node.children() {
            match (part.kind(), current) {
                (Kind::Identifier, _) if part.is_field(Field::Name) => {
                    let decl = self.declare(DeclKind::Variant, part.span(), node);
                    self.builder.decl(decl).ty = self.own_type();
                    current = Some((decl, self.name_at(part)));
                }
                (Kind::Payload, Some((decl, name))) => self.payload(decl, name, part),
                _ => _ = self.visit(part),
            }
        }
    }

    fn payload(&mut self, case: DeclId, name: &str, list: Node<'_>) {
        self.builder.decl(case).namespace |= LABELLED;
        let members = self.builder.open_body(case, list);
        let mut parameters: Vec<DeclId> = Vec::new();
        let mut label = "";
        let mut is_default = false;
        for part in list.parts() {
            match part.kind() {
                Kind::Comma => {
                    label = "";
                    is_default = false;
                }
                Kind::Equals => {
                    parameters
                        .last()
                        .into_iter()
                        .for_each(|&last| self.builder.decl(last).flags |= Flags::OPTIONAL);
                    is_default = true;
                }
                _ if is_default => _ = self.visit(part),
                Kind::Identifier
                    if self
                        .builder
                        .text(Span::new(0, part.start()))
                        .trim_end()
                        .ends_with(['(', ',']) =>
                {
                    label = self.name_at(part)
                }
                _ if is_type(&part) => {
                    let ty = self.ty(part);
                    let field = self
                        .builder
                        .binding(DeclKind::Field, &format!("{name}.{}", parameters.len()));
                    self.builder.decl(field).ty = ty;
                    self.builder.decl(field).scope = members;
                    parameters.push(self.labelled_parameter(label, ty));
                }
                _ => {}
            }
        }
        self.builder.set_params(case, &parameters);
        self.builder.set_scope(members);
    }
}
