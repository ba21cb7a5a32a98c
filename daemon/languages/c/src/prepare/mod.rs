//! Stands in for the preprocessor: makes a draft of a file, of the same length, that the grammar can
//! parse.
//!
//! Directives are blanked, and so are the branches that cannot stand side by side and the macros
//! that stand where the grammar expects none. Offsets into the copy are offsets into the file.

mod conditions;
mod declarations;
mod dialect;
mod directives;
mod expressions;
mod namespaces;
mod repairer;
mod runs;
mod statements;

use fgd_common::{InactiveCode, Rewrite};
use fgd_facts::Span;

use crate::tokens::Tokens;

pub struct Prepared<'s> {
    pub code: Rewrite<'s>,
    pub is_cpp: bool,
    pub notes: Notes,
}

/// What the copy no longer shows. Each list is in source order.
#[derive(Default)]
pub struct Notes {
    /// What follows the word of each `#include`.
    pub includes: Vec<Span>,
    /// What follows the word of each `#define`.
    pub defines: Vec<Span>,
    /// The branches that the usual build leaves out.
    pub inactive: InactiveCode,
    /// The condition of each `#if` and `#ifdef`.
    pub conditions: Vec<Span>,
    /// Uses of macros that were blanked.
    pub hidden: Vec<Span>,
    /// Each `MACRO(…)` that heads a function's body, and was replaced by a plain head.
    pub heads: Vec<Span>,
}

pub fn prepare<'s>(source: &'s str, extension: &str) -> Prepared<'s> {
    let mut tokens = Vec::with_capacity(source.len() / 8);
    tokens.extend(Tokens::of_file(source));
    let is_cpp = if extension == "h" {
        dialect::looks_like_cpp(source, &tokens)
    } else {
        extension != "c"
    };
    let mut draft = Draft {
        code: Rewrite::new(source),
        notes: Notes::default(),
    };
    directives::remove(source, &mut tokens, is_cpp, &mut draft);
    repairer::repair(source, &tokens, is_cpp, &mut draft);
    draft.notes.hidden.sort_unstable();
    Prepared {
        code: draft.code,
        is_cpp,
        notes: draft.notes,
    }
}

/// The copy as it is being edited.
struct Draft<'s> {
    code: Rewrite<'s>,
    notes: Notes,
}

impl Draft<'_> {
    fn blank(&mut self, span: Span) {
        self.code.blank(span);
    }

    /// Blanks a use of a macro, and puts `instead` at its start.
    fn hide(&mut self, span: Span, instead: &str) {
        self.replace(span, instead);
        self.notes.hidden.push(span);
    }

    /// `instead` is cut where it has no room.
    fn replace(&mut self, span: Span, instead: &str) {
        let room = span.end.saturating_sub(span.start) as usize;
        self.code
            .put(span, &instead[..instead.floor_char_boundary(room)]);
    }
}
