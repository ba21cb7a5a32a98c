//! What a query names outright: definitions by their identifiers, and files as a stack trace gives
//! them.

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclKind, Flags};
use fgd_graph::{Graph, Symbol};

use crate::words::for_each_word;

const MOST_POINTERS: usize = 32;
/// A name with more definitions than this points at none of them.
const MOST_DEFINITIONS: usize = 24;

/// The definitions of the words that are written as identifiers. Each has a weight of 1, or less if
/// it has rivals.
pub(super) fn definitions<'g>(graph: &'g Graph, query: &str) -> Vec<(Symbol<'g>, f32)> {
    let mut names = Vec::new();
    for_each_word(query, |offset, word| {
        let (before, after) = (&query[..offset], &query[offset + word.len()..]);
        if names.len() < MOST_POINTERS
            && is_identifier(before, word, after)
            && !names.contains(&word)
        {
            names.push(word);
        }
    });
    let mut weighted = Vec::new();
    for name in &names {
        let mut symbols = graph.symbols_named(name);
        symbols.retain(|symbol| symbol.kind() != DeclKind::Constructor);
        narrow(&mut symbols, |symbol| symbol.role() < Role::Auxiliary);
        narrow(&mut symbols, |symbol| {
            symbol
                .parent()
                .is_some_and(|parent| names.contains(&parent.name()))
        });
        narrow(&mut symbols, |symbol| !symbol.flags().contains(Flags::STUB));
        narrow(&mut symbols, |symbol| {
            symbol
                .parent()
                .is_none_or(|parent| parent.kind() == DeclKind::Namespace)
        });
        symbols.dedup_by_key(|symbol| symbol.file.id());
        if symbols.len() <= MOST_DEFINITIONS {
            let share = (symbols.len() as f32).sqrt().recip();
            weighted.extend(symbols.into_iter().map(|symbol| (symbol, share)));
        }
    }
    weighted
}

/// Keeps the symbols that pass, unless none does.
fn narrow<'g>(symbols: &mut Vec<Symbol<'g>>, is_likelier: impl Fn(&Symbol<'g>) -> bool) {
    if symbols.iter().any(&is_likelier) {
        symbols.retain(is_likelier);
    }
}

fn is_identifier(before: &str, word: &str, after: &str) -> bool {
    let has_lower = word.contains(|letter: char| letter.is_lowercase());
    let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
    let is_capitalised = word.starts_with(char::is_uppercase) && !before.trim().is_empty();
    word.contains('_')
        || (has_lower && (has_inner_capital || is_capitalised))
        || before.ends_with(['.', ':', '`'])
        || after.starts_with('(')
        || (before.trim().is_empty() && after.trim().is_empty())
}

/// A path in a query, with the line that follows it.
pub(super) struct Frame {
    path: String,
    pub line: Option<u32>,
}

/// Reads `File "a/b.py", line 3`, `at f (a/b.js:3:9)`, `(B.java:3)` and a bare `a/b.rs`.
pub(super) fn frames(query: &str) -> Vec<Frame> {
    let is_in_path = |character: char| character.is_alphanumeric() || "/\\._-".contains(character);
    let mut frames = Vec::new();
    for piece in query
        .split(|character| !is_in_path(character))
        .map(|piece| piece.trim_end_matches('.'))
    {
        if path::extension(piece).starts_with(|first: char| first.is_ascii_alphabetic()) {
            let after = &query[piece.as_ptr() as usize - query.as_ptr() as usize + piece.len()..];
            let digits = ["\", line ", ":", "("]
                .iter()
                .find_map(|lead| after.strip_prefix(lead));
            let line = digits.and_then(|digits| {
                digits
                    .split(|c: char| !c.is_ascii_digit())
                    .next()?
                    .parse()
                    .ok()
            });
            frames.push(Frame {
                path: piece.replace('\\', "/"),
                line,
            });
        }
    }
    // Frames with lines first, since a long trace is cut.
    frames.sort_by_key(|frame| frame.line.is_none());
    frames.truncate(2 * MOST_POINTERS);
    frames
}

impl Frame {
    /// How many trailing names it shares with a project's path; zero if it is some other file.
    /// Traces come from installed copies, so the folders above may differ.
    pub fn fit(&self, path: &str) -> usize {
        if self.path.as_bytes().last() != path.as_bytes().last()
            || !path.ends_with(path::file_name(&self.path))
        {
            return 0;
        }
        let pairs = self.path.rsplit('/').zip(path.rsplit('/'));
        let shared = pairs.clone().take_while(|(a, b)| a == b).count();
        if shared >= pairs.count().min(2) {
            shared
        } else {
            0
        }
    }
}
