//! The symbols of a file or of a type, each with its decorators and its signature.

use fgd_facts::{DeclKind, Expr, Flags, Span};
use fgd_graph::Symbol;
use fgd_toolkit::text::{QUOTE_WIDTH, clip, counted, one_line};
use fgd_toolkit::{Answer, Brief, Context, Document, Place, Rest, Window, line, no_graph, shown};
use serde::Serialize;

const DEEPEST_INDENT: usize = 8;

#[derive(Serialize)]
pub struct Outline<'c> {
    found: bool,
    mode: &'static str,
    pub file: String,
    symbols: Vec<Entry<'c>>,
    count: usize,
    total: usize,
    /// Why the file has no outline.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(flatten)]
    rest: Rest,
}

#[derive(Serialize)]
struct Entry<'c> {
    #[serde(flatten)]
    brief: Brief<'c>,
    #[serde(skip_serializing_if = "String::is_empty")]
    decorators: String,
}

impl<'c> Outline<'c> {
    /// `within` is `None` for a file that has no graph.
    pub fn of(
        file: &str,
        within: Option<Symbol<'c>>,
        window: Window,
        context: &'c Context<'c>,
    ) -> Outline<'c> {
        let inside = within.into_iter().flat_map(|outer| {
            let symbols = outer.file.symbols();
            symbols.filter(move |&symbol| outer.contains(symbol) && !is_nested_data(symbol, outer))
        });
        let symbols = Vec::from_iter(inside.filter(|&symbol| !is_implicit(symbol)));
        let entry = |&symbol| Entry {
            brief: Brief::new(symbol, context),
            decorators: decorators(symbol, context),
        };
        let page = Vec::from_iter(window.of(&symbols).iter().map(entry));
        Outline {
            found: true,
            mode: "structure",
            file: file.to_owned(),
            count: page.len(),
            symbols: page,
            total: symbols.len(),
            hint: within.is_none().then(|| no_graph(file, context).message),
            rest: window.rest(symbols.len()),
        }
    }

    /// For an answer in which `offset` counts something other than its rows.
    pub fn unpaged(self) -> Outline<'c> {
        Outline {
            rest: Rest::default(),
            ..self
        }
    }
}

/// The decorators, annotations or attributes before its signature, on one line.
fn decorators(symbol: Symbol<'_>, context: &Context<'_>) -> String {
    let path = symbol.file.path();
    let detail = symbol.detail();
    let Some(source) = context.text(path) else {
        return String::new();
    };
    let head = Span::new(
        detail.span.start,
        detail.header.start.max(detail.span.start),
    );
    let lines = head.text(&source).lines().map(str::trim);
    let starts_decorator = |line: &&str| line.starts_with(['@', '[']) || line.starts_with("#[");
    let is_comment = |line: &&str| {
        ["//", "/*", "*", "# "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let lines = lines.skip_while(|line| !starts_decorator(line));
    let lines = Vec::from_iter(lines.filter(|line| !is_comment(line)));
    one_line(path, &lines.join("\n"), QUOTE_WIDTH)
}

/// An extension that is not written as a block, but stands for the receiver or the qualifier of its
/// one member.
fn is_implicit(symbol: Symbol<'_>) -> bool {
    symbol.kind() == DeclKind::Extension
        && symbol
            .children()
            .next()
            .is_some_and(|member| member.detail().first_line <= symbol.detail().first_line)
}

/// A key in an array, or in a literal inside another. It is listed only when its holder is asked
/// about.
fn is_nested_data(symbol: Symbol<'_>, asked: Symbol<'_>) -> bool {
    let is_data = |it: Symbol<'_>| {
        matches!(
            it.kind(),
            DeclKind::Object | DeclKind::Field | DeclKind::Variable
        )
    };
    let is_key = symbol.kind() == DeclKind::Field && symbol.flags().contains(Flags::FIXED);
    is_key
        && symbol.parent().is_some_and(|holder| {
            let facts = holder.file.facts();
            let value = facts[facts[holder.decl].value];
            let is_array = matches!(value, Expr::Tuple(_) | Expr::Collection { .. });
            holder != asked && is_data(holder) && (is_array || holder.parent().is_some_and(is_data))
        })
}

impl Answer for Outline<'_> {
    fn write(&self, out: &mut Document) {
        if let Some(hint) = &self.hint {
            return line!(out, "{hint}");
        }
        let shown = shown(self.count, self.total);
        let symbols = format!("  {}{shown}", counted(self.total, "symbol"));
        out.line((Place::file(&self.file), symbols));
        for Entry { brief, decorators } in &self.symbols {
            let around = brief.symbol.lineage().skip(1);
            let depth = around.filter(|&outer| !is_implicit(outer)).count();
            let indent = "  ".repeat(depth.min(DEEPEST_INDENT));
            let place = Place::at(&self.file, brief.short_lines()).under(&self.file);
            let signature = brief.signature();
            let name = brief.symbol.name();
            let name = (!signature.contains(name)).then(|| (clip(name, QUOTE_WIDTH), "  "));
            let decorators = (!decorators.is_empty()).then_some((decorators, " "));
            out.line((indent, place, " ", name, decorators, signature));
        }
        self.rest.write(out);
    }
}
