//! Ranking: symbols for `code_search`, files for a question in plain words.

mod candidates;
mod files;
mod passages;
mod symbols;

use fgd_facts::{DeclId, Span};
use fgd_graph::{Graph, Symbol};

pub use self::files::{FileHit, FileResults, FileSearch};
pub use self::symbols::{Hit, KINDS, Match, SymbolResults, SymbolSearch};
use crate::Document;

/// A passage that matched.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// None for text outside every symbol: imports, loose comments, documentation, configuration.
    pub symbol: Option<Symbol<'a>>,
    /// For [`crate::Query::excerpt`].
    pub span: Span,
}

impl<'a> Place<'a> {
    fn declaring(symbol: Symbol<'a>) -> Place<'a> {
        Place {
            symbol: Some(symbol),
            span: symbol.detail().header,
        }
    }

    fn of(graph: &'a Graph, path: &str, document: &Document, passage: usize) -> Place<'a> {
        let decl = document
            .passages()
            .get(passage)
            .map_or(DeclId::MODULE, |passage| passage.owner);
        let symbol = graph
            .file(path)
            .filter(|_| decl != DeclId::MODULE)
            .map(|file| Symbol { file, decl });
        let exists = |symbol: &Symbol<'_>| {
            symbol
                .file
                .facts()
                .decls
                .get(decl.index())
                .is_some_and(|d| d.is_symbol())
        };
        Place {
            symbol: symbol.filter(exists),
            span: document.span(passage),
        }
    }
}

/// BM25's diminishing return on a term's frequency, from 0 to 1. `relative_length` is 1 for a text
/// of average length.
#[inline]
fn saturate(frequency: f32, relative_length: f32, k1: f32, b: f32) -> f32 {
    frequency / (frequency + k1 * (1.0 - b + b * relative_length))
}
