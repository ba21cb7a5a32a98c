//! Names and `a::b` paths.

use std::ops::Range;

use fgd_facts::{Expr, ExprId, Meaning, ScopeId, Span, UseKind};

use super::Lowerer;
use crate::outline;
use crate::syntax::{Field, Kind, Node};
use crate::tokens::is_capitalised;

impl<'s> Lowerer<'s> {
    /// A name or a path, whose last name is looked up with `meaning` and recorded as a use.
    pub(super) fn path(&mut self, node: Node<'_>, meaning: Meaning) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::Path => {
                let named = self.quiet_path(node, meaning);
                self.record_name(named, node.field(Field::Name).unwrap_or(node).span(), meaning)
            }
            Kind::GenericType => self.generic(node, Field::Type, meaning),
            _ => self.prefix(node),
        }
    }

    pub(super) fn record_name(&mut self, named: ExprId, span: Span, meaning: Meaning) -> ExprId {
        if named == self.self_type {
            return named;
        }
        self.b.record(named, span, if meaning == Meaning::TYPE { UseKind::Type } else { UseKind::Read })
    }

    pub(super) fn quiet_path(&mut self, node: Node<'_>, meaning: Meaning) -> ExprId {
        let Some(name) = node.field(Field::Name) else { return self.first_segment(node.span(), meaning) };
        let text = self.name_text(name);
        let Some(prefix) = node.field(Field::Path) else {
            let (dependency, root) = (self.import(outline::EXTERN, text), self.import(outline::CRATE, ""));
            let in_root = self.b.quiet_member(root, text, meaning);
            return self.b.either(dependency, in_root);
        };
        let own = self.associated_types.iter().find(|own| own.0 == text && self.b.text(prefix) == "Self");
        match own {
            Some(&(_, alias)) if meaning.contains(Meaning::TYPE) => self.b.expr(Expr::Decl(alias)),
            _ if name.kind() == Kind::Super => self.ancestor(self.b.text(node).matches("super").count()),
            _ => {
                let base = self.prefix(prefix);
                self.b.quiet_member(base, text, meaning)
            }
        }
    }

    /// What stands before a `::`. A type there is a use; a module is not.
    pub(super) fn prefix(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::Path if is_capitalised(self.last_name(node)) => self.path(node, Meaning::TYPE),
            Kind::Identifier | Kind::Path | Kind::SelfValue | Kind::Super | Kind::Crate => {
                self.quiet_path(node, Meaning::TYPE)
            }
            _ => self.ty(node),
        }
    }

    fn first_segment(&mut self, span: Span, meaning: Meaning) -> ExprId {
        let may_be_module = meaning.contains(Meaning::TYPE);
        match self.b.text(span) {
            "Self" => self.self_type,
            "crate" | "$crate" => self.import(outline::CRATE, ""),
            "super" => self.ancestor(1),
            "self" if may_be_module => self.ancestor(0),
            "std" if may_be_module => self.import(outline::STANDARD, ""),
            name if name.starts_with('$') => {
                self.fragment(name).map_or(ExprId::UNKNOWN, |tokens| self.token_type(tokens, meaning))
            }
            name => self.b.quiet_name(plain(name), span.start, meaning),
        }
    }

    /// The path that these tokens spell. Types before its last name are recorded as uses.
    pub(super) fn token_path(&mut self, path: Range<usize>, meaning: Meaning) -> ExprId {
        let tokens = self.tokens;
        let mut named = ExprId::UNKNOWN;
        for index in path.clone().step_by(2) {
            let (text, is_last) = (tokens.text(index), index + 1 == path.end);
            let meaning = if is_last { meaning } else { Meaning::TYPE };
            named = match text {
                "super" => self.ancestor((index - path.start) / 2 + 1),
                _ if index == path.start => self.first_segment(tokens.span(index), meaning),
                _ => self.b.quiet_member(named, plain(text), meaning),
            };
            if !is_last && is_capitalised(text) {
                self.record_name(named, tokens.span(index), meaning);
            }
        }
        named
    }

    /// The type that a macro's input spells, without its arguments.
    fn token_type(&mut self, written: Range<usize>, meaning: Meaning) -> ExprId {
        let tokens = self.tokens;
        let first = written
            .clone()
            .find(|&index| !matches!(tokens.text(index), "&" | "mut" | "dyn") && !tokens.text(index).starts_with('\''));
        let path = first.filter(|&first| tokens.is_name(first)).map(|first| tokens.path_from(first));
        let Some(path) = path.filter(|path| path.end == written.end || tokens.text(path.end) == "<") else {
            return ExprId::UNKNOWN;
        };
        let expanding = self.expanding.take();
        let named = self.token_path(path, meaning);
        self.expanding = expanding;
        named
    }

    /// The module `steps` above the current one.
    fn ancestor(&mut self, steps: usize) -> ExprId {
        match self.modules.len().checked_sub(steps) {
            Some(0) => self.b.expr(Expr::Module(ScopeId::FILE)),
            Some(depth) => self.b.expr(Expr::Module(self.modules[depth - 1].1)),
            None => self.b.import(&[outline::SUPER, &"^".repeat(steps - self.modules.len() - 1)].concat()),
        }
    }

    pub(super) fn import(&mut self, kind: &'static str, name: &'s str) -> ExprId {
        let module = *self.specifiers.entry((kind, name)).or_insert_with(|| self.b.import(&[kind, name].concat()));
        // A copy, since a use is tied to the expression that it was recorded with.
        self.b.expr(self.b.facts()[module])
    }

    /// Where a name is written. For a metavariable, that is in the input of the macro.
    pub(super) fn name_span(&self, name: Node<'_>) -> Span {
        self.fragment(self.b.text(name)).map_or(name.span(), |tokens| self.tokens.span_of(tokens))
    }

    pub(super) fn name_text(&self, name: Node<'_>) -> &'s str {
        plain(self.b.text(self.name_span(name)))
    }

    /// The last name of a path, without its type arguments.
    pub(super) fn last_name(&self, node: Node<'_>) -> &'s str {
        let inner = match node.kind() {
            Kind::Identifier | Kind::Primitive => return self.name_text(node),
            Kind::Path => node.field(Field::Name),
            Kind::GenericType => node.field(Field::Type),
            Kind::GenericFunction => node.field(Field::Function),
            Kind::FieldAccess => return node.field(Field::Field).map_or("", |name| self.b.text(name)),
            _ => None,
        };
        inner.map_or("", |inner| self.last_name(inner))
    }
}

fn plain(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}
