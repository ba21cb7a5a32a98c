//! Imports, and what they say about the names of the standard library.

use fgd_facts::{ExprId, Flags, Span, UseKind};
use fgd_syntax::Tree;
use rustc_hash::FxHashMap;

use super::{ANY, Lowerer};
use crate::stubs;
use crate::syntax::{Field, Kind, Node};

/// The modules whose members have rules of their own in the lowering.
const SPECIAL_MODULES: [&str; 4] = ["typing", "typing_extensions", "builtins", "collections.abc"];

/// Where the file's names come from. One that is not listed is a builtin.
pub(super) struct Origins<'s> {
    names: FxHashMap<&'s str, Origin<'s>>,
    /// Some import so far is from a package that has stubs.
    pub imports_framework: bool,
}

#[derive(Clone, Copy)]
enum Origin<'s> {
    Declared,
    Module(&'s str),
    Member { module: &'s str, name: &'s str },
}

impl<'s> Origins<'s> {
    /// A function sees the definitions below it too, so those are found first.
    pub fn new(source: &'s str, trees: &[Tree<Kind>]) -> Origins<'s> {
        let statements = trees
            .iter()
            .flat_map(|tree| tree.root().children())
            .map(|statement| statement.field(Field::Definition).unwrap_or(statement));
        let definitions =
            statements.filter(|node| matches!(node.kind(), Kind::Function | Kind::Class));
        let names = definitions.filter_map(|definition| definition.field(Field::Name));
        Origins {
            names: names
                .map(|name| (name.span().text(source), Origin::Declared))
                .collect(),
            imports_framework: false,
        }
    }
}

impl<'s> Lowerer<'s> {
    /// What a builtin or a member of `typing` is called there, if `node` names one. After
    /// `import typing as t`, that of `t.cast` is `cast`.
    pub(super) fn standard_name(&self, node: Node<'_>) -> Option<&'s str> {
        let origin = |name: Node<'_>| self.origins.names.get(self.builder.text(name)).copied();
        let (module, name) = match node.kind() {
            Kind::Identifier => match origin(node) {
                None => return Some(self.builder.text(node)),
                Some(Origin::Member { module, name }) => (module, name),
                Some(_) => return None,
            },
            Kind::Attribute | Kind::MemberType => match origin(node.first_child()?)? {
                Origin::Module(module) => (module, self.last_name(node)),
                _ => return None,
            },
            _ => return None,
        };
        SPECIAL_MODULES.contains(&module).then_some(name)
    }

    /// The last name of `node`, or the name that an import has given another to.
    pub(super) fn imported_name(&self, node: Node<'_>) -> &'s str {
        let written = self.last_name(node);
        match self.origins.names.get(written) {
            Some(&Origin::Member { name, .. }) if node.kind() == Kind::Identifier => name,
            _ => written,
        }
    }

    /// The top-level package that a name such as `Model` or `models.Model` is imported from.
    pub(super) fn package_of(&self, node: Node<'_>) -> Option<&'s str> {
        let mut qualifiers = std::iter::successors(Some(node), |name| match name.kind() {
            Kind::Attribute | Kind::MemberType | Kind::Type => name.first_child(),
            _ => None,
        });
        match qualifiers.find_map(|name| self.origins.names.get(self.builder.text(name)))? {
            Origin::Module(module) | Origin::Member { module, .. } => module.split('.').next(),
            Origin::Declared => None,
        }
    }

    /// `import a.b` binds `a`; `import a.b as c` binds `c`.
    pub(super) fn import(&mut self, node: Node<'_>) {
        for item in node.fields(Field::Name) {
            let (path, alias) = name_and_alias(item);
            let module = self.builder.import(self.builder.text(path));
            self.record_import(module, path.span());
            self.origins.imports_framework |= stubs::describe(self.builder.text(path));
            let origin = Origin::Module(self.builder.text(path));
            self.origins
                .names
                .insert(self.builder.text(alias.unwrap_or(path)), origin);
            match (alias, path.first_child()) {
                (Some(alias), _) => self.bind_import(self.builder.text(alias), module),
                (None, Some(first)) => {
                    let top_level = self.builder.import(self.builder.text(first));
                    self.bind_import(self.builder.text(first), top_level);
                }
                (None, None) => {}
            }
        }
    }

    pub(super) fn import_from(&mut self, node: Node<'_>) {
        let Some(path) = node.field(Field::ModuleName) else {
            return;
        };
        let module = self.builder.import(self.builder.text(path));
        self.origins.imports_framework |= stubs::describe(self.builder.text(path));
        if node.has(Kind::WildcardImport) {
            self.record_import(module, path.span());
            self.bind_import("*", module);
        }
        for item in node.fields(Field::Name) {
            let (name, alias) = name_and_alias(item);
            let member = self
                .builder
                .quiet_member(module, self.builder.text(name), ANY);
            self.record_import(member, name.span());
            let origin = Origin::Member {
                module: self.builder.text(path),
                name: self.builder.text(name),
            };
            self.origins
                .names
                .insert(self.builder.text(alias.unwrap_or(name)), origin);
            self.bind_import(self.builder.text(alias.unwrap_or(name)), member);
        }
    }

    fn record_import(&mut self, imported: ExprId, span: Span) {
        self.builder.record(
            imported,
            span,
            if self.only_for_types {
                UseKind::TypeImport
            } else {
                UseKind::Import
            },
        );
    }

    fn bind_import(&mut self, name: &str, target: ExprId) {
        self.builder.alias(
            name,
            target,
            if self.in_fallback {
                Flags::INACTIVE
            } else {
                Flags::empty()
            },
        );
    }
}

fn name_and_alias(item: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    match item.kind() {
        Kind::AliasedImport => (
            item.field(Field::Name).unwrap_or(item),
            item.field(Field::Alias),
        ),
        _ => (item, None),
    }
}
