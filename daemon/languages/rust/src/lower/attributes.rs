//! Attributes, which the grammar puts before an item rather than in it.

use fgd_facts::{DeclId, ExprId, Namespace, Outline, ScopeId, ScopeKind, Span, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::token_trees::Words;
use crate::cfg;

use crate::syntax::{Kind, Node};

/// Arguments of an attribute below this many parentheses are not read.
const MAX_NESTING: usize = 8;
const CLAP_DERIVES: [&str; 4] = ["Parser", "Args", "Subcommand", "StructOpt"];

#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'s> {
    /// Where the first one starts.
    pub start: Option<u32>,
    pub is_inactive: bool,
    pub is_test: bool,
    /// `#[cfg(test)]`.
    pub is_for_tests: bool,
    pub is_exported_macro: bool,
    /// `#[__summary]`, on a module of the prelude.
    pub is_summary: bool,
    /// For a procedural macro, the name that it derives, or an empty one.
    pub procedural: Option<&'s str>,
    /// `#[pin]` on a field, or `#[pin_project]` on its struct.
    pub is_pinned: bool,
    pub path: &'s str,
}

impl<'s> Lowerer<'s> {
    /// Lowers the children of `parent`, each with its attributes, and returns the value of the
    /// last.
    pub(super) fn statements(&mut self, parent: Node<'_>) -> ExprId {
        self.statements_where(parent, |_| true)
    }

    pub(super) fn statements_where(
        &mut self,
        parent: Node<'_>,
        wanted: impl Fn(Kind) -> bool,
    ) -> ExprId {
        let mut value = ExprId::UNKNOWN;
        let mut first_attribute = None;
        let was_inactive = self.is_inactive;
        for child in parent.children() {
            match child.kind() {
                Kind::Attribute => _ = first_attribute.get_or_insert(child.start()),
                Kind::InnerAttribute => self.inner_attribute(child),
                kind if wanted(kind) => {
                    self.attributes = first_attribute
                        .take()
                        .map(|start| self.attributes_between(start, child.start()))
                        .unwrap_or_default();
                    let is_inactive =
                        self.attributes.is_inactive || self.macros.inactive.contains(child.start());
                    self.is_inactive = was_inactive || is_inactive;
                    let own = self.visit(child);
                    value = if is_inactive { value } else { own };
                }
                _ => first_attribute = None,
            }
        }
        self.is_inactive = was_inactive;
        self.attributes = Attributes::default();
        value
    }

    fn inner_attribute(&mut self, node: Node<'_>) {
        let name = self.tokens.at(node.start()) + 3;
        if self.builder.scope() == ScopeId::FILE
            && self.tokens.text(name) == "cfg"
            && !cfg::holds(self.tokens, name + 2)
        {
            self.builder.outline(Outline::Inactive);
        }
    }

    fn attributes_between(&mut self, start: u32, end: u32) -> Attributes<'s> {
        let tokens = self.tokens;
        let mut attributes = Attributes {
            start: Some(start),
            ..Attributes::default()
        };
        for open in tokens
            .trees(tokens.at(start)..tokens.at(end))
            .filter(|&index| tokens.text(index) == "[")
        {
            if tokens.text(open + 1) != "cfg_attr" {
                self.attribute(open + 1, &mut attributes);
            } else if cfg::holds(tokens, open + 3) {
                let applied = tokens
                    .trees(tokens.inside(open + 2))
                    .filter(|&index| tokens.before(index) == ",");
                applied.for_each(|first| self.attribute(first, &mut attributes));
            }
        }
        attributes
    }

    fn attribute(&mut self, first: usize, attributes: &mut Attributes<'s>) {
        let tokens = self.tokens;
        let path = tokens.path_from(first);
        let name = tokens.before(path.end);
        let argument = path.end + 1;
        match name {
            "cfg" => {
                attributes.is_inactive |= !cfg::holds(tokens, argument);
                let required = if tokens.text(argument) == "all" {
                    tokens.inside(argument + 1)
                } else {
                    argument..argument + 1
                };
                attributes.is_for_tests |= tokens
                    .trees(required)
                    .any(|index| tokens.text(index) == "test");
            }
            "path" => attributes.path = tokens.text(argument).trim_matches('"'),
            "__summary" => attributes.is_summary = true,
            "macro_export" => attributes.is_exported_macro = true,
            "proc_macro" | "proc_macro_attribute" => attributes.procedural = Some(""),
            "proc_macro_derive" => attributes.procedural = Some(tokens.text(argument)),
            "pin" | "pin_project" => attributes.is_pinned = true,
            "derive" => {
                let starts = tokens
                    .trees(tokens.inside(path.end))
                    .filter(|&index| matches!(tokens.before(index), "(" | ","));
                for start in starts
                    .filter(|&start| tokens.is_name(start) && !is_built_in(tokens.text(start)))
                {
                    let path = tokens.path_from(start);
                    self.derives_clap |= CLAP_DERIVES.contains(&tokens.before(path.end));
                    let derived = self.macro_use(path, UseKind::Decorator);
                    self.builder.decorator(derived, tokens.span(start));
                }
            }
            "arg" | "command" | "clap" | "structopt" if self.derives_clap && path.len() == 1 => {
                self.clap_arguments(path.end);
                let named = self.macro_use(path, UseKind::Decorator);
                self.builder.annotation(named, &[], tokens.span(first));
            }
            _ => {
                attributes.is_test |=
                    name.ends_with("test") || matches!(name, "test_case" | "quickcheck" | "bench");
                if tokens.is_name(first) && (path.len() > 1 || !is_built_in(name)) {
                    let args = self.attribute_arguments(path.end, 0);
                    let named = self.macro_use(path, UseKind::Decorator);
                    self.builder.annotation(named, &args, tokens.span(first));
                }
            }
        }
    }

    /// The arguments of `serde(default = "make", rename(serialize = "id"), skip)`, whose parenthesis
    /// is the token `open`. A word alone is an argument of that name with no value.
    fn attribute_arguments(&mut self, open: usize, depth: usize) -> Vec<ExprId> {
        let tokens = self.tokens;
        let is_start = |&index: &usize| index == open + 1 || tokens.before(index) == ",";
        let starts = tokens.trees(tokens.inside(open)).filter(is_start);
        let lower = |start: usize| {
            if !tokens.is_name(start) || tokens.text(start + 1) == "::" {
                return self.attribute_value(start);
            }
            let value = match tokens.text(start + 1) {
                "=" => self.attribute_value(start + 2),
                "(" if depth < MAX_NESTING => {
                    let nested = self.attribute_arguments(start + 1, depth + 1);
                    self.builder.collection(&nested, ExprId::UNKNOWN)
                }
                _ => ExprId::UNKNOWN,
            };
            self.builder
                .keyword_argument(tokens.text(start), Span::default(), value)
        };
        starts.map(lower).collect()
    }

    /// clap turns `value_parser = parse_size` and `range(1..MAX)` into calls of its builder, so what
    /// follows each name is an expression. It stands outside the struct, and sees no fields.
    fn clap_arguments(&mut self, open: usize) {
        let tokens = self.tokens;
        let outside = self
            .builder
            .enclosing(|scope| scope.kind != ScopeKind::Members);
        let inside = self.builder.set_scope(outside.unwrap_or_default());
        let all = tokens.inside(open);
        let commas = tokens
            .trees(all.clone())
            .filter(|&index| tokens.text(index) == ",");
        let mut name = all.start;
        for end in commas.chain([all.end]) {
            self.token_uses(name + 1..end, Words::All);
            name = end + 1;
        }
        self.builder.set_scope(inside);
    }

    /// What a path means is up to the macro, so it makes no use.
    fn attribute_value(&mut self, start: usize) -> ExprId {
        if self.tokens.text(start).ends_with(['"', '#']) {
            self.builder
                .quoted(self.tokens.span(start), ExprId::UNKNOWN)
        } else if self.tokens.is_name(start) {
            self.token_path(self.tokens.path_from(start), Namespace::all())
        } else {
            ExprId::UNKNOWN
        }
    }

    /// The `//!` comments before the first token.
    pub(super) fn module_doc(&mut self) {
        let code = self.tokens.span(0).start;
        let leading = self.tokens.comments.iter().take_while(|comment| {
            comment.start < code || code == 0 && self.tokens.all().is_empty()
        });
        let inner = leading
            .filter(|comment| matches!(self.builder.text(**comment).get(..3), Some("//!" | "/*!")));
        let doc = inner
            .copied()
            .reduce(|doc, next| Span::new(doc.start, next.end));
        self.builder.detail(DeclId::MODULE).doc = doc.unwrap_or_default();
    }
}

/// The commonest attributes and derives of the compiler, whose uses would only take up room.
fn is_built_in(name: &str) -> bool {
    matches!(
        name,
        "allow"
            | "cold"
            | "default"
            | "deny"
            | "deprecated"
            | "doc"
            | "expect"
            | "ignore"
            | "inline"
            | "macro_use"
            | "must_use"
            | "non_exhaustive"
            | "repr"
            | "should_panic"
            | "test"
            | "track_caller"
            | "warn"
            | "Clone"
            | "Copy"
            | "Debug"
            | "Default"
            | "Eq"
            | "Hash"
            | "Ord"
            | "PartialEq"
            | "PartialOrd"
    )
}
