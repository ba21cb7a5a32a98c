//! Names and `a::b` paths.

use std::ops::Range;

use fgd_facts::{Expr, ExprId, Lexeme, Namespace, ScopeId, Span, Specifier, UseKind};

use super::Lowerer;

use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    /// A name or a path, whose last name is looked up with `namespace` and recorded as a use.
    pub(super) fn path(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::Path => {
                let named = self.quiet_path(node, namespace);
                self.record_name(
                    named,
                    node.field(Field::Name).unwrap_or(node).span(),
                    namespace,
                )
            }
            Kind::GenericType => self.generic(node, Field::Type, namespace),
            _ => self.prefix(node),
        }
    }

    pub(super) fn record_name(
        &mut self,
        named: ExprId,
        span: Span,
        namespace: Namespace,
    ) -> ExprId {
        if named == self.self_type {
            self.builder.lexeme(span, Lexeme::Keyword);
            return named;
        }
        self.builder.record(
            named,
            span,
            if namespace == Namespace::TYPE {
                UseKind::Type
            } else {
                UseKind::Read
            },
        )
    }

    pub(super) fn quiet_path(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        let Some(name) = node.field(Field::Name) else {
            return self.first_segment(node.span(), namespace);
        };
        let text = self.name_text(name);
        let Some(prefix) = node.field(Field::Path) else {
            let dependency = self.import(Specifier::Crate(text));
            let root = self.import(Specifier::CrateRoot);
            let in_root = self.builder.quiet_member(root, text, namespace);
            return self.builder.either(dependency, in_root);
        };
        let own = self
            .associated_types
            .iter()
            .find(|own| own.0 == text && self.builder.text(prefix) == "Self");
        match own {
            Some(&(_, alias)) if namespace.contains(Namespace::TYPE) => {
                self.builder.lexeme(prefix, Lexeme::Keyword);
                self.builder.expr(Expr::Decl(alias))
            }
            _ if name.kind() == Kind::Super => {
                self.ancestor(self.builder.text(node).matches("super").count())
            }
            _ => {
                let base = self.prefix(prefix);
                self.builder.quiet_member(base, text, namespace)
            }
        }
    }

    /// What stands before a `::`.
    pub(super) fn prefix(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::Path => self.path(node, Namespace::TYPE),
            Kind::SelfValue | Kind::Super | Kind::Crate => self.quiet_path(node, Namespace::TYPE),
            _ => self.ty(node),
        }
    }

    fn first_segment(&mut self, span: Span, namespace: Namespace) -> ExprId {
        let may_be_module = namespace.contains(Namespace::TYPE);
        match self.builder.text(span) {
            "Self" => self.self_type,
            "crate" | "$crate" => self.import(Specifier::CrateRoot),
            "super" => self.ancestor(1),
            "self" if may_be_module => self.ancestor(0),
            "std" if may_be_module => self.import(Specifier::Standard),
            name if name.starts_with('$') => self
                .fragment(name)
                .map_or(ExprId::UNKNOWN, |tokens| self.token_type(tokens, namespace)),
            name => self.builder.quiet_name(plain(name), span.start, namespace),
        }
    }

    /// The path that these tokens spell. The names before its last are recorded as uses.
    pub(super) fn token_path(&mut self, path: Range<usize>, namespace: Namespace) -> ExprId {
        let tokens = self.tokens;
        let mut named = ExprId::UNKNOWN;
        for index in path.clone().step_by(2) {
            let text = tokens.text(index);
            let is_last = index + 1 == path.end;
            let namespace = if is_last { namespace } else { Namespace::TYPE };
            named = match text {
                "super" => self.ancestor((index - path.start) / 2 + 1),
                _ if index == path.start => self.first_segment(tokens.span(index), namespace),
                _ => self.builder.quiet_member(named, plain(text), namespace),
            };
            if !is_last {
                self.record_name(named, tokens.span(index), namespace);
            }
        }
        named
    }

    /// The type that a macro's input spells, without its arguments.
    fn token_type(&mut self, written: Range<usize>, namespace: Namespace) -> ExprId {
        let tokens = self.tokens;
        let first = written.clone().find(|&index| {
            !matches!(tokens.text(index), "&" | "mut" | "dyn")
                && !tokens.text(index).starts_with('\'')
        });
        let path = first
            .filter(|&first| tokens.is_name(first))
            .map(|first| tokens.path_from(first));
        let Some(path) =
            path.filter(|path| path.end == written.end || tokens.text(path.end) == "<")
        else {
            return ExprId::UNKNOWN;
        };
        let expanding = self.expanding.take();
        let named = self.token_path(path, namespace);
        self.expanding = expanding;
        named
    }

    /// The module `steps` above the current one.
    fn ancestor(&mut self, steps: usize) -> ExprId {
        match self.modules.len().checked_sub(steps) {
            Some(0) => self.builder.expr(Expr::Module(ScopeId::FILE)),
            Some(depth) => self.builder.expr(Expr::Module(self.modules[depth - 1].1)),
            None => {
                let further = steps - self.modules.len() - 1;
                self.builder.import_of(Specifier::Ancestor(further as u32))
            }
        }
    }

    pub(super) fn import(&mut self, specifier: Specifier<&'s str>) -> ExprId {
        let module = *self
            .specifiers
            .entry(specifier)
            .or_insert_with(|| self.builder.import_of(specifier));
        // A copy, since a use is tied to the expression that it was recorded with.
        self.builder.expr(self.builder.facts()[module])
    }

    /// Where a name is written. For a metavariable, that is in the input of the macro.
    pub(super) fn name_span(&self, name: Node<'_>) -> Span {
        self.fragment(self.builder.text(name))
            .map_or(name.span(), |tokens| self.tokens.span_of(tokens))
    }

    pub(super) fn name_text(&self, name: Node<'_>) -> &'s str {
        plain(self.builder.text(self.name_span(name)))
    }

    /// The last name of a path, without its type arguments.
    pub(super) fn last_name(&self, node: Node<'_>) -> &'s str {
        let inner = match node.kind() {
            Kind::Identifier | Kind::Primitive => return self.name_text(node),
            Kind::Path => node.field(Field::Name),
            Kind::GenericType => node.field(Field::Type),
            Kind::GenericFunction => node.field(Field::Function),
            Kind::FieldAccess => {
                return node
                    .field(Field::Field)
                    .map_or("", |name| self.builder.text(name));
            }
            _ => None,
        };
        inner.map_or("", |inner| self.last_name(inner))
    }
}

fn plain(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}
