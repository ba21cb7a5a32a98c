//! Ranking: symbols for `code_search`, files for a question in plain words.

mod candidates;
mod completions;
mod files;
mod passages;
mod symbols;

use fgd_facts::{DeclId, Span};
use fgd_graph::{File, Graph, Symbol};

pub use self::files::{Explanation, FileHit, FileResults, FileSearch};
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
        let file = graph.file(path);
        Place {
            symbol: file.and_then(|file| Place::owner(file, document, passage)),
            span: document.span(passage),
        }
    }

    /// The symbol that a passage of `file` belongs to.
    fn owner(file: File<'a>, document: &Document, passage: usize) -> Option<Symbol<'a>> {
        let decl = document.passages().get(passage)?.owner;
        let is_symbol = decl != DeclId::MODULE && file.facts().decls.get(decl.index())?.is_symbol();
        is_symbol.then_some(Symbol { file, decl })
    }
}

/// BM25's diminishing return on a term's frequency, from 0 to 1. `relative_length` is 1 for a text
/// of average length.
#[inline]
fn saturate(frequency: f32, relative_length: f32, k1: f32, b: f32) -> f32 {
    frequency / (frequency + k1 * (1.0 - b + b * relative_length))
}
