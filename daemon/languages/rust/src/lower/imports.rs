//! `use`, `extern crate` and `mod`. A private import is shared too, because the modules below it
//! can see it.

use fgd_facts::{
    DeclKind, ExprId, Flags, Namespace, Outline, ScopeKind, Span, Specifier, Submodule, UseKind,
};

use super::Lowerer;
use super::attributes::Attributes;

use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    pub(super) fn use_declaration(&mut self, node: Node<'_>) {
        if let Some(tree) = node.field(Field::Argument) {
            self.use_tree(tree, None);
        }
    }

    /// `base` is the path before the braces around `tree`, with its last name.
    fn use_tree(&mut self, tree: Node<'_>, base: Option<(ExprId, &'s str)>) {
        match tree.kind() {
            Kind::UseList => tree.children().for_each(|item| self.use_tree(item, base)),
            Kind::ScopedUseList => {
                let base = tree
                    .field(Field::Path)
                    .map(|path| self.imported_prefix(path, base));
                tree.fields(Field::List)
                    .for_each(|list| self.use_tree(list, base));
            }
            Kind::UseWildcard => {
                let source = tree
                    .first_child()
                    .map(|path| self.imported_prefix(path, base))
                    .or(base);
                let source = source.map_or(ExprId::UNKNOWN, |source| source.0);
                let star = Span::new(tree.end().saturating_sub(1), tree.end());
                self.builder.record(source, star, UseKind::Import);
                self.alias("*", source, Namespace::all());
            }
            _ => {
                let path = tree.unwrapped(Kind::UseAs, Field::Path);
                let (target, name) = self.imported(path, base, Namespace::all());
                self.builder.record(
                    target,
                    path.field(Field::Name).unwrap_or(path),
                    UseKind::Import,
                );
                match tree.field(Field::Alias).map(|alias| self.name_text(alias)) {
                    // This brings a trait into scope without its name. No trait is called, so it is
                    // never mistaken.
                    Some("_") => self.alias(name, target, Namespace::CALL),
                    alias if path.kind() == Kind::SelfValue => {
                        self.alias(alias.unwrap_or(name), target, Namespace::TYPE)
                    }
                    alias => self.alias(alias.unwrap_or(name), target, Namespace::all()),
                }
            }
        }
    }

    /// The module or the enum that further names are imported from.
    fn imported_prefix(
        &mut self,
        path: Node<'_>,
        base: Option<(ExprId, &'s str)>,
    ) -> (ExprId, &'s str) {
        let (prefix, name) = self.imported(path, base, Namespace::TYPE);
        self.builder.record(
            prefix,
            path.field(Field::Name).unwrap_or(path),
            UseKind::Type,
        );
        (prefix, name)
    }

    fn imported(
        &mut self,
        path: Node<'_>,
        base: Option<(ExprId, &'s str)>,
        namespace: Namespace,
    ) -> (ExprId, &'s str) {
        let name = self.last_name(path);
        let parent = match (path.kind(), base) {
            (Kind::SelfValue, Some((module, name))) => {
                return (self.builder.expr(self.builder.facts()[module]), name);
            }
            (_, None) => return (self.quiet_path(path, namespace), name),
            (Kind::Super, Some(_)) => return (ExprId::UNKNOWN, name),
            (_, Some(base)) => path
                .field(Field::Path)
                .map_or(base, |prefix| self.imported_prefix(prefix, Some(base))),
        };
        (self.builder.quiet_member(parent.0, name, namespace), name)
    }

    pub(super) fn alias(&mut self, name: &str, target: ExprId, namespace: Namespace) {
        let alias = self.builder.alias(
            name,
            target,
            if self.is_inactive {
                Flags::INACTIVE
            } else {
                Flags::empty()
            },
        );
        self.builder.decl(alias).namespace = namespace;
    }

    pub(super) fn extern_crate(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let module = match self.name_text(name) {
            "self" => self.import(Specifier::CrateRoot),
            name => self.import(Specifier::Crate(name)),
        };
        self.builder.record(module, name, UseKind::Import);
        self.alias(
            self.name_text(node.field(Field::Alias).unwrap_or(name)),
            module,
            Namespace::TYPE,
        );
    }

    pub(super) fn module(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let Some(body) = node.field(Field::Body) else {
            return self.file_module(self.name_text(name));
        };
        if self.respelled_items(body) {
            return;
        }
        let Attributes {
            is_for_tests,
            is_summary,
            ..
        } = self.attributes;
        let decl = self.declare(DeclKind::Namespace, name, node);
        self.builder.decl(decl).namespace = if is_summary {
            Namespace::empty()
        } else {
            Namespace::TYPE
        };
        self.builder.decl(decl).flags.set(Flags::TEST, is_for_tests);
        let outer = self.builder.open_body(decl, body);
        self.modules
            .push((self.name_text(name), self.builder.scope()));
        self.statements(body);
        self.modules.pop();
        self.builder.set_scope(outer);
    }

    fn file_module(&mut self, name: &str) {
        let within = self.inline_path();
        let path = Some(self.attributes.path).filter(|path| !path.is_empty());
        let module = Submodule {
            within: within.as_str(),
            name,
            path,
        };
        let is_active = !self.is_inactive;
        self.builder.outline(Outline::Submodule {
            module,
            is_active,
            conditions: &self.conditions.join(" "),
        });
        let module = self.builder.import_of(Specifier::Submodule(module));
        self.alias(name, module, Namespace::TYPE);
    }

    /// The names of the inline modules around the current position, as an outline entry has them.
    pub(super) fn inline_path(&self) -> String {
        self.modules
            .iter()
            .map(|module| module.0)
            .collect::<Vec<_>>()
            .join("/")
    }

    pub(super) fn scope_kind(&self) -> ScopeKind {
        self.builder.facts()[self.builder.scope()].kind
    }
}
