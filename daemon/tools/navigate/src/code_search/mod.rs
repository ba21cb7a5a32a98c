//! `code_search`: symbols and passages that match a few words. The ranking is `fgd_search`'s.
//! Exact text and regular expressions are searched for line by line.

mod exact;
mod scope;

use fgd_search::{Hit, KINDS, Match, Query, SymbolSearch};
use fgd_toolkit::catalogue::{CodeSearch, SearchMode};
use fgd_toolkit::text::{clip, counted, joined};
use fgd_toolkit::{
    Answer, Brief, Context, Document, Place, Reply, Rest, ToolError, Unsearched, Window, line,
    shown,
};
use serde::Serialize;

use self::exact::{Matches, Pattern};
use self::scope::Scope;

/// The default limits. Ranked hits get worse quickly, but each exact match counts.
const HITS: usize = 10;
const LINES: usize = 60;

#[derive(Serialize)]
struct Results<'c> {
    results: Vec<Found<'c>>,
    count: usize,
    total: usize,
    /// Nothing has all the words.
    partial: bool,
    #[serde(flatten)]
    rest: Rest,
    #[serde(flatten)]
    unsearched: Unsearched,
}

#[derive(Serialize)]
struct Found<'c> {
    symbol: &'c str,
    kind: &'static str,
    qualified_name: String,
    signature: String,
    /// Of the snippet if there is one, else of the name.
    line: u32,
    file: &'c str,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<String>,
    #[serde(rename = "match")]
    matched: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<String>,
}

pub fn run(arguments: CodeSearch, context: &Context<'_>) -> Result<Reply, ToolError> {
    if arguments.query.trim().is_empty() {
        return Err(ToolError::invalid(
            "`query` is blank. Give a name or a few words.",
        ));
    }
    let kind = arguments
        .kind
        .as_deref()
        .map(str::trim)
        .filter(|kind| !kind.is_empty())
        .map(str::to_lowercase);
    if let Some(kind) = kind.as_deref().filter(|kind| !KINDS.contains(kind)) {
        return Err(ToolError::invalid(format!(
            "`kind` is one of {}, not `{}`.",
            joined(KINDS),
            clip(kind, 40)
        )));
    }
    let scope = Scope::new(arguments.path.as_deref(), context)?;
    let window = |default| Window::new(arguments.offset, arguments.limit.unwrap_or(default));
    let pattern = match arguments.mode {
        Some(SearchMode::Text) => Some(Pattern::text(&arguments.query)?),
        Some(SearchMode::Regex) => Some(Pattern::regex(&arguments.query)?),
        None if kind.is_none() => Pattern::implied_by(&arguments.query),
        None | Some(SearchMode::Words) => None,
    };
    if let Some(pattern) = pattern {
        let matches = Matches::of(&pattern, &scope, context)?;
        if arguments.mode.is_some() || !matches.is_empty() {
            let page = |window| matches.page(window);
            return Ok(Reply::page(window(LINES), context, page));
        }
    }
    let query = Query::new(&arguments.query);
    let snapshot = context.snapshot();
    let includes = |path: &str| scope.includes(path);
    Ok(Reply::page(window(HITS), context, |window| {
        let search = SymbolSearch {
            kind: kind.as_deref(),
            includes: &includes,
            offset: window.offset,
            limit: window.limit,
        };
        let found = search.run(&snapshot.search, &snapshot.graph, &query);
        let results: Vec<_> = found
            .hits
            .iter()
            .map(|&hit| Found::new(hit, &query, context))
            .collect();
        let rest = window.rest(found.total);
        Results {
            count: results.len(),
            results,
            total: found.total,
            partial: found.is_partial,
            rest,
            unsearched: Unsearched::of(context),
        }
    }))
}

impl<'c> Found<'c> {
    fn new(hit: Hit<'c>, query: &Query<'_>, context: &'c Context<'c>) -> Found<'c> {
        let symbol = hit.place.symbol;
        let brief = symbol.map(|symbol| Brief::new(symbol, context));
        let source = (hit.matched == Match::Content)
            .then(|| context.text(hit.path))
            .flatten();
        let excerpt = source.map(|source| query.excerpt(hit.path, &source, hit.place.span));
        let start = symbol
            .map(|symbol| symbol.detail().line)
            .or(excerpt.as_ref().map(|excerpt| excerpt.lines.0));
        let best = excerpt.and_then(|excerpt| excerpt.best);
        Found {
            symbol: symbol.map_or("", |symbol| symbol.name()),
            kind: symbol.map_or("text", |symbol| symbol.kind().label()),
            qualified_name: symbol
                .map(|symbol| symbol.qualified_name())
                .unwrap_or_default(),
            signature: brief.map(|brief| brief.signature()).unwrap_or_default(),
            line: best.as_ref().map(|best| best.number).or(start).unwrap_or(1),
            file: hit.path,
            lines: brief.map(|brief| brief.lines()),
            matched: if hit.matched == Match::Content {
                "content"
            } else {
                "name"
            },
            snippet: best.map(|best| best.text),
        }
    }
}

impl Answer for Results<'_> {
    fn write(&self, out: &mut Document) {
        self.unsearched.write(out);
        if self.total == 0 {
            return line!(out, "nothing matches; try other words, or part of a name");
        }
        let partial = if self.partial {
            " with only some of the words"
        } else {
            ""
        };
        line!(
            out,
            "{}{partial}{}",
            counted(self.total, "hit"),
            shown(self.count, self.total)
        );
        // A file comes where its best hit does, and brings its others along.
        let mut files = Vec::new();
        for found in &self.results {
            if !files.contains(&found.file) {
                files.push(found.file);
            }
        }
        for file in files {
            for found in self.results.iter().filter(|found| found.file == file) {
                let text = found.snippet.as_deref().unwrap_or(&found.signature);
                let name = &found.qualified_name;
                let gap = if name.is_empty() { "" } else { "  " };
                out.row(Place::at(file, found.line), (name, gap, text));
            }
        }
        self.rest.write(out);
    }
}
