//! The symbols that a half-typed name may stand for.

use fgd_graph::{Graph, Symbol};

use super::Place;
use crate::Index;
use crate::query::members;
use crate::words::Term;

/// The symbols whose names start with `typed` and go on. Case and leading underscores do not count.
pub(super) fn completions<'a>(index: &'a Index, graph: &'a Graph, typed: &str) -> Vec<Symbol<'a>> {
    let Some(start) = Term::of_name_starts(typed).last() else {
        return Vec::new();
    };
    let mut symbols = Vec::new();
    for block in index.blocks() {
        for slot in members(block.summary().files_with(start)) {
            let (path, document) = &block.files[slot];
            let Some((postings, file)) = document.postings(start).zip(graph.file(path)) else {
                continue;
            };
            let owners =
                postings.filter_map(|posting| Place::owner(file, document, posting.passage));
            symbols.extend(owners.filter(|symbol| continues(symbol.name(), typed)));
        }
    }
    symbols.dedup();
    symbols
}

fn continues(name: &str, typed: &str) -> bool {
    let typed_letters = typed.trim_start_matches('_');
    let start = name.trim_start_matches('_').get(..typed_letters.len());
    name != typed && start.is_some_and(|start| start.eq_ignore_ascii_case(typed_letters))
}
