//! Namespaces, `using`, and the qualifiers of what is defined out of line.

use fgd_facts::{DeclKind, ExprId, Lexeme, Namespace, Outline, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::names::{split_qualified, without_arguments};
use crate::syntax::{Field, Kind, Node};

/// Namespaces that are nested deeper than this are merged into the one around them.
const MAX_PATH_BYTES: usize = 512;

impl Lowerer<'_> {
    pub(super) fn namespace(&mut self, node: Node<'_>) {
        let Some(body) = node.field(Field::Body) else {
            return;
        };
        self.hidden_before(node.start());
        let outer = self.builder.scope();
        let path_length = self.namespace.len();
        let was_unnamed = self.in_unnamed_namespace;
        let names = node.field(Field::Name).map(segments).unwrap_or_default();
        self.in_unnamed_namespace |= names.is_empty();
        // The members of an inline namespace are those of the one around it.
        let is_merged =
            self.parsed(node).starts_with("inline") || self.scope_kind() != ScopeKind::Module;
        for name in names {
            if is_merged || self.namespace.len() > MAX_PATH_BYTES {
                self.builder.lexeme(name, Lexeme::ModulePath);
                continue;
            }
            let namespace = self.builder.binding(DeclKind::Namespace, self.parsed(name));
            if self.builder.text(node).starts_with("namespace") {
                self.builder.expose(namespace, name.span(), node.span());
            } else {
                // A macro opened it. Its name is a guess, so its members can also be found without
                // it.
                let members =
                    self.builder
                        .quiet_name(self.parsed(name), name.start(), Namespace::TYPE);
                self.builder
                    .alias("*", members, self.visibility(node.start(), false));
            }
            // Thousands of files may open one namespace, so it is found through the outline and not
            // by its name.
            self.builder.decl(namespace).namespace = Namespace::empty();
            self.builder.body_starts(namespace, name.end());
            self.builder.open_body(namespace, body);
            self.namespace.extend(["::", self.parsed(name)]);
            if !self
                .builder
                .facts()
                .packages()
                .take(64)
                .any(|known| known == self.namespace)
            {
                self.builder.outline(Outline::Package(&self.namespace));
            }
        }
        self.visit_children(body);
        self.hidden_before(node.end());
        self.builder.set_scope(outer);
        self.namespace.truncate(path_length);
        self.in_unnamed_namespace = was_unnamed;
    }

    pub(super) fn namespace_alias(&mut self, node: Node<'_>) {
        let (Some(name), Some(target)) = (node.field(Field::Name), node.children().last()) else {
            return;
        };
        let target = self.path(&segments(target));
        let alias = self.builder.alias(
            self.builder.text(name),
            target,
            self.visibility(node.start(), false),
        );
        self.builder.decl(alias).namespace = Namespace::TYPE;
        self.builder.visible_from(alias, node.end());
    }

    pub(super) fn using(&mut self, node: Node<'_>) {
        let Some(path) = node.children().last() else {
            return;
        };
        let is_directive = self
            .parsed(Span::new(node.start(), path.start()))
            .split_whitespace()
            .count()
            > 1
            && !self.parsed(node).contains("typename");
        let target = self.named(
            None,
            path,
            if is_directive {
                Namespace::TYPE
            } else {
                Namespace::all()
            },
        );
        // `using Base::open;` adds nothing, because inherited members already overload a class's
        // own.
        if self.scope_kind() != ScopeKind::Members {
            let name = if is_directive {
                "*"
            } else {
                self.builder.text(split_qualified(path).1)
            };
            self.builder
                .alias(name, target, self.visibility(node.start(), false));
        }
    }

    fn path(&mut self, segments: &[Node<'_>]) -> ExprId {
        segments
            .iter()
            .fold(None, |base, &segment| {
                Some(self.named(base, segment, Namespace::TYPE))
            })
            .unwrap_or_default()
    }

    /// Lowers with `define` what is declared under `qualifiers`, inside an extension of the class
    /// that they name. Neighbours with the same qualifiers share one extension.
    pub(super) fn out_of_line<T>(
        &mut self,
        qualifiers: &[Node<'_>],
        whole: Span,
        define: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (Some(first), Some(&last)) = (qualifiers.first(), qualifiers.last()) else {
            return define(self);
        };
        let written = self.parsed(Span::new(first.start(), last.end()));
        let outer = self.builder.scope();
        let mut names = Vec::new();
        for &qualifier in qualifiers {
            names.push(without_arguments(qualifier));
            // They restate the parameters of the class's template.
            qualifier
                .fields(Field::Arguments)
                .for_each(|list| self.builder.lexeme(list, Lexeme::Unparsed));
        }
        let target = self.path(&names);
        let symbols = self.builder.facts().details.len();
        let extension = match self.last_extension {
            Some((extension, before, count))
                if (before, count) == (written, symbols)
                    && self.builder.facts()[extension].scope == outer =>
            {
                self.builder.detail(extension).span.end = whole.end;
                self.builder.set_scope(self.builder.facts()[extension].body);
                extension
            }
            _ => {
                let extension =
                    self.builder
                        .symbol(DeclKind::Extension, without_arguments(last), whole);
                self.builder.detail(extension).header = last.span();
                self.builder.attach(extension, target);
                self.builder.open_body(extension, whole);
                extension
            }
        };
        let defined = define(self);
        self.builder.set_scope(outer);
        self.last_extension = Some((extension, written, self.builder.facts().details.len()));
        defined
    }
}

/// The names in `a::b::c`.
fn segments(node: Node<'_>) -> Vec<Node<'_>> {
    if node.kind() == Kind::NestedNamespace {
        node.children().flat_map(segments).collect()
    } else {
        vec![node]
    }
}
