//! Finds the symbol that the page has open, through edits, renames and moves.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use fgd_diff::{Memo, Outline, OutlineCache, Pairing};
use fgd_facts::{DeclId, DeclKind};
use fgd_graph::Symbol;
use fgd_toolkit::{Brief, Context, ToolError, anchor, symbol_at};
use serde::Deserialize;
use serde_json::{Value, json};

/// About what an outline's item, or a path, takes in memory.
const BYTES_PER_ITEM: usize = 256;
/// How many other files are searched for a symbol that has left its own.
const MOST_DESTINATIONS: usize = 50;

#[derive(Deserialize, Hash, PartialEq, Eq)]
pub struct SymbolQuery {
    root: PathBuf,
    file: String,
    /// Qualified.
    name: String,
    /// A line of the symbol, which tells overloads apart.
    line: u32,
    /// The generation in which an earlier answer gave this place.
    seen: Option<u64>,
}

/// A symbol as it was when the page last showed it.
struct Sighting {
    outline: Arc<Outline>,
    decl: DeclId,
    name: String,
    /// The files that had a symbol of its name already, so that it cannot have moved to them.
    namesake_files: BTreeSet<String>,
}

#[derive(Default)]
pub struct Sightings {
    seen: Memo<SymbolQuery, Sighting>,
    outlines: OutlineCache,
}

impl Sightings {
    /// Answers with the `symbol` as it is now, a `target` that names it alone to the tools, and the
    /// generation to give as `seen` next time. If it is gone, `symbol` is null.
    pub fn locate(&self, query: SymbolQuery, context: &Context<'_>) -> Result<Value, ToolError> {
        let found = match self.seen.get(&query) {
            Some(sighting) => self.successor(&query.file, &sighting, context),
            None => by_name(&query, context),
        };
        let Some(symbol) = found else {
            return Ok(json!({"symbol": null, "complete": context.view.complete}));
        };
        self.record(symbol, query.root, context);
        let line = symbol.detail().line;
        let target = if symbol_at(symbol.file, line) == symbol {
            format!("{}:{line}", symbol.file.path())
        } else {
            anchor(symbol)
        };
        Ok(json!({
            "symbol": Brief::new(symbol, context),
            "target": target,
            "seen": context.snapshot().generation,
        }))
    }

    fn record(&self, symbol: Symbol<'_>, root: PathBuf, context: &Context<'_>) {
        let Some(outline) = self.outlines.of(symbol.file, context) else {
            return;
        };
        let place = SymbolQuery {
            root,
            file: symbol.file.path().to_owned(),
            name: symbol.qualified_name(),
            line: symbol.detail().first_line,
            seen: Some(context.snapshot().generation),
        };
        let namesake_files = files_declaring(symbol.name(), context);
        let bytes = (outline.len() + namesake_files.len()) * BYTES_PER_ITEM;
        let sighting = Sighting {
            outline,
            decl: symbol.decl,
            name: symbol.name().to_owned(),
            namesake_files,
        };
        self.seen.insert(place, sighting, bytes);
    }

    fn successor<'c>(
        &self,
        path: &str,
        sighting: &Sighting,
        context: &'c Context<'_>,
    ) -> Option<Symbol<'c>> {
        let graph = context.graph();
        let declaring = files_declaring(&sighting.name, context);
        let destinations = declaring.difference(&sighting.namesake_files);
        let paths = destinations.map(String::as_str).take(MOST_DESTINATIONS);
        let outline_of = |path| Some((path, self.outlines.of(graph.file(path)?, context)?));
        let outlines = Vec::from_iter(paths.chain([path]).filter_map(outline_of));
        let now = outlines.iter().map(|(path, items)| (*path, &items[..]));
        let pairing = Pairing::of([(path, &sighting.outline[..])], now);
        let mut pairs = pairing.pairs();
        let (_, new) = pairs.find(|(old, _)| old.item.decl == sighting.decl)?;
        let mut symbols = graph.file(new.path)?.symbols();
        symbols.find(|symbol| symbol.decl == new.item.decl)
    }
}

fn files_declaring(name: &str, context: &Context<'_>) -> BTreeSet<String> {
    let symbols = context.graph().symbols_named(name);
    let paths = symbols.iter().map(|symbol| symbol.file.path().to_owned());
    paths.collect()
}

/// Of the symbols with exactly this name, the one nearest to the line.
fn by_name<'c>(query: &SymbolQuery, context: &'c Context<'_>) -> Option<Symbol<'c>> {
    let is_named = |symbol: &Symbol<'_>| {
        symbol.kind() != DeclKind::Extension && symbol.qualified_name() == query.name
    };
    let distance = |symbol: &Symbol<'_>| {
        let detail = symbol.detail();
        let above = detail.first_line.saturating_sub(query.line);
        above.max(query.line.saturating_sub(detail.last_line))
    };
    let symbols = context.graph().file(&query.file)?.symbols();
    symbols.filter(is_named).min_by_key(distance)
}
