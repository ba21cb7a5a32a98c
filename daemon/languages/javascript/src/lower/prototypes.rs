//! Classes that are written as a constructor function and its prototype.

use fgd_facts::{DeclId, DeclKind, Flags, Lexeme, Namespace, ScopeId};
use fgd_syntax::Lowering;
use memchr::memmem;

use super::jsdoc::Doc;
use super::sites::{Exposure, Holder, Site};
use super::{CLASS, Lowerer};
use crate::syntax::{Field, Kind, Node, is_identifier_char};

impl<'s> Lowerer<'s> {
    pub(super) fn find_constructors(&mut self) {
        let source = self.builder.source();
        for end in memmem::find_iter(source.as_bytes(), ".prototype") {
            self.constructors
                .insert(&source[source[..end].trim_end_matches(is_identifier_char).len()..end]);
        }
    }

    pub(super) fn is_constructor_function(
        &self,
        site: Site<'s>,
        node: Node<'_>,
        doc: &Doc<'s>,
    ) -> bool {
        if self.is_typed
            || site.name.is_empty()
            || !matches!(node.kind(), Kind::Function | Kind::FunctionDeclaration)
        {
            return false;
        }
        let assigns_field = |statement: Node<'_>| {
            let assignment = statement
                .first_child()
                .filter(|inner| inner.kind() == Kind::Assignment);
            assignment.is_some_and(|assignment| self.builder.text(assignment).starts_with("this."))
        };
        self.constructors.contains(site.name)
            || doc.has("constructor")
            || doc.has("class")
            || (site.name.starts_with(char::is_uppercase)
                && site.receiver.class.is_none()
                && node
                    .field(Field::Body)
                    .is_some_and(|body| body.children().any(assigns_field)))
    }

    pub(super) fn constructor_function(
        &mut self,
        site: Site<'s>,
        node: Node<'_>,
        doc: &Doc<'s>,
    ) -> DeclId {
        let class = self.declare(DeclKind::Class, site);
        node.fields(Field::Body)
            .for_each(|body| self.builder.body_starts(class, body.start()));
        let members = self.open_members(class, Exposure::All);
        let site = Site {
            name: "constructor",
            scope: members.scope,
            flags: Flags::empty(),
            is_bound: false,
            ..site
        };
        let constructor = self.declare(DeclKind::Constructor, site);
        self.function_parts(constructor, node, members.receiver, doc);
        class
    }

    /// The `Cart` of `Cart.prototype`.
    fn prototype_owner<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        if self.builder.text(node.field(Field::Property)?) != "prototype" {
            return None;
        }
        node.field(Field::Object)
    }

    /// What takes the members of the prototype at `node`.
    pub(super) fn prototype_holder(&mut self, node: Node<'_>) -> Option<Holder> {
        let class = self.prototype_owner(node)?;
        let class = self.class_or_extension(class)?;
        Some(self.members_of(class, Exposure::All))
    }

    /// The class named at `name` if this file has declared it by now, or else a new extension of
    /// it.
    fn class_or_extension(&mut self, name: Node<'_>) -> Option<DeclId> {
        let last = if name.kind() == Kind::Identifier {
            name
        } else {
            name.field(Field::Property)?
        };
        let own = self
            .find(self.builder.text(last))
            .filter(|&decl| self.builder.facts()[decl].kind == DeclKind::Class);
        let key = (self.builder.scope(), self.builder.text(name));
        let own = own.filter(|&class| {
            name.kind() == Kind::Identifier && self.builder.facts()[class].body != ScopeId::FILE
        });
        let own = own.or_else(|| {
            self.declared_member(name)
                .filter(|&decl| self.builder.facts()[decl].kind == DeclKind::Class)
        });
        own.or(self.extensions.get(&key).copied()).or_else(|| {
            let extension = self
                .builder
                .binding(DeclKind::Extension, self.builder.text(last));
            let target = self.reference(name, Namespace::all());
            self.builder.attach(extension, target);
            self.open_members(extension, Exposure::All);
            self.extensions.insert(key, extension);
            Some(extension)
        })
    }

    /// `Cart.prototype = …`, with a literal, `Object.create(Base.prototype)` or `new Base()`.
    pub(super) fn replace_prototype(
        &mut self,
        prototype: Node<'_>,
        value: Node<'_>,
    ) -> Option<DeclId> {
        let base = match value.kind() {
            _ if self.is_typed => return None,
            Kind::Object => None,
            Kind::New => Some(value.field(Field::Constructor)?),
            _ if self.builder.text(value).starts_with("Object.create(") => {
                Some(self.prototype_owner(value.field(Field::Arguments)?.first_child()?)?)
            }
            _ => return None,
        };
        let class = self.class_or_extension(self.prototype_owner(prototype)?)?;
        self.visit(prototype);
        if value.kind() == Kind::Call {
            self.visit_field(value, Field::Function);
            value
                .fields(Field::Arguments)
                .filter_map(Node::first_child)
                .for_each(|base| self.note_prototype(base));
        }
        match base {
            Some(base) => {
                self.inherit(class, base);
                let rest = value
                    .field(Field::Arguments)
                    .into_iter()
                    .flat_map(Node::children);
                rest.skip(usize::from(value.kind() != Kind::New))
                    .for_each(|argument| _ = self.visit(argument));
            }
            None => {
                let members = self.members_of(class, Exposure::All);
                self.properties(class, members, value);
            }
        }
        Some(class)
    }

    /// Lowers `call` if it gives a class a base or an object more members.
    pub(super) fn prototype_call(&mut self, call: Node<'_>) -> Option<()> {
        if self.is_typed {
            return None;
        }
        let mut arguments = call.field(Field::Arguments)?.children();
        let (first, second, None) = (arguments.next()?, arguments.next()?, arguments.next()) else {
            return None;
        };
        let callee = call.field(Field::Function)?;
        let (class, base) = match self.builder.text(callee) {
            "inherits" | "util.inherits" | "utils.inherits" => (first, second),
            "Object.setPrototypeOf" => {
                (self.prototype_owner(first)?, self.prototype_owner(second)?)
            }
            "Object.assign" if second.kind() == Kind::Object => {
                let members = self.holder(first)?;
                self.visit(callee);
                self.visit(first);
                second
                    .children()
                    .for_each(|part| _ = self.property(members, part));
                return Some(());
            }
            _ => return None,
        };
        let extended = self.class_or_extension(class)?;
        self.inherit(extended, base);
        self.visit(first);
        self.note_prototype(second);
        let callee = self.visit(callee);
        let arguments = self.builder.expr(fgd_facts::Expr::Spread);
        self.builder.call(callee, &[arguments]);
        Some(())
    }

    /// Records the last word of `Base.prototype`, whose class is lowered as a supertype.
    fn note_prototype(&mut self, prototype: Node<'_>) {
        if let Some(name) = prototype.field(Field::Property)
            && self.builder.text(name) == "prototype"
        {
            self.builder.lexeme(name, Lexeme::Keyword);
        }
    }

    fn inherit(&mut self, class: DeclId, base: Node<'_>) {
        let base = self.reference(base, CLASS);
        self.builder.add_bases(class, &[base]);
    }
}
