//! What a query names outright: definitions by their identifiers, and files as a stack trace gives
//! them.

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclKind, Flags};
use fgd_graph::{File, Graph, Symbol};

use crate::query::is_frame;
use crate::rank::completions::completions;
use crate::words::for_each_word;
use crate::{Index, Query};

const MOST_POINTERS: usize = 32;
/// A name with more definitions than this points at none of them.
const MOST_DEFINITIONS: usize = 24;

/// The words that are written as identifiers.
pub(super) fn identifiers<'t>(lines: &[&'t str]) -> Vec<&'t str> {
    let mut names = Vec::new();
    for line in lines {
        for_each_word(line, |offset, word| {
            let is_wanted = names.len() < MOST_POINTERS && !names.contains(&word);
            if is_wanted && is_identifier(&line[..offset], word, &line[offset + word.len()..]) {
                names.push(word);
            }
        });
    }
    names
}

/// Each name of each guess: `Cart` and `total` from `Cart.total`.
pub(super) fn guessed_names<'t>(query: &Query<'t>) -> Vec<&'t str> {
    let mut names = Vec::new();
    for guess in &query.guesses {
        for_each_word(guess.name, |_, word| names.push(word));
    }
    names.sort_unstable();
    names.dedup();
    names.truncate(MOST_POINTERS);
    names
}

/// If the whole question is an identifier that nothing defines, the definitions of the shortest
/// names that start with it.
pub(super) fn completed<'g>(
    index: &'g Index,
    graph: &'g Graph,
    typed: &str,
) -> Vec<(Symbol<'g>, f32)> {
    const MOST_NAMES: usize = 4;
    if typed.contains(char::is_whitespace) || !graph.symbols_named(typed).is_empty() {
        return Vec::new();
    }
    let symbols = completions(index, graph, typed);
    let mut names: Vec<_> = symbols.iter().map(|symbol| symbol.name()).collect();
    names.sort_unstable_by_key(|name| (!name.starts_with(typed), name.len(), *name));
    names.dedup();
    let mut found = Vec::new();
    for (rank, name) in (1_u8..).zip(names.into_iter().take(MOST_NAMES)) {
        let likelihood = f32::from(rank).sqrt().recip();
        let defined = definitions(graph, &[name]).into_iter();
        found.extend(defined.map(|(symbol, share)| (symbol, share * likelihood)));
    }
    found
}

/// The definitions of the names. Each has a share of 1, or less if it has rivals.
pub(super) fn definitions<'g>(graph: &'g Graph, names: &[&str]) -> Vec<(Symbol<'g>, f32)> {
    let mut weighted = Vec::new();
    for name in names {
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
    line: Option<u32>,
}

/// Whether the query is a stack trace and its message, with no report around them.
pub(super) fn is_bare_trace(query: &Query<'_>) -> bool {
    let is_of_trace =
        |line: &&str| line.is_empty() || line.starts_with(char::is_whitespace) || is_frame(line);
    query.details.iter().all(is_of_trace)
}

/// Reads `File "a/b.py", line 3`, `at f (a/b.js:3:9)`, `(B.java:3)` and a bare `a/b.rs`.
pub(super) fn frames(lines: &[&str]) -> Vec<Frame> {
    let is_in_path = |character: char| character.is_alphanumeric() || "/\\._-".contains(character);
    let mut frames = Vec::new();
    for text in lines {
        for piece in text.split(|character| !is_in_path(character)) {
            let piece = piece.trim_end_matches('.');
            if !path::extension(piece).starts_with(|first: char| first.is_ascii_alphabetic()) {
                continue;
            }
            let after = &text[piece.as_ptr() as usize - text.as_ptr() as usize + piece.len()..];
            let digits = ["\", line ", ":", "("]
                .iter()
                .find_map(|lead| after.strip_prefix(lead));
            let number =
                digits.and_then(|digits| digits.split(|next: char| !next.is_ascii_digit()).next());
            frames.push(Frame {
                path: piece.replace('\\', "/"),
                line: number.and_then(|number| number.parse().ok()),
            });
        }
    }
    // Frames with lines first, since a long trace is cut.
    frames.sort_by_key(|frame| frame.line.is_none());
    frames.truncate(MOST_POINTERS);
    frames
}

impl Frame {
    /// Those of a project's paths that fit it best, if any does.
    pub fn closest<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Vec<&'p str> {
        let mut fitting: Vec<_> = paths.filter(|path| self.fit(path) > 0).collect();
        let closest = fitting.iter().map(|path| self.fit(path)).max();
        fitting.retain(|path| Some(self.fit(path)) == closest);
        fitting.truncate(MOST_DEFINITIONS);
        fitting
    }

    /// The innermost function around its line.
    pub fn function_in<'g>(&self, file: File<'g>) -> Option<Symbol<'g>> {
        let line = self.line?;
        file.symbols().rfind(|symbol| {
            let detail = symbol.detail();
            symbol.kind().is_function() && (detail.first_line..=detail.last_line).contains(&line)
        })
    }

    /// How many trailing names it shares with a project's path; zero if it is some other file.
    /// Traces come from installed copies, so the folders above may differ.
    fn fit(&self, path: &str) -> usize {
        if self.path.as_bytes().last() != path.as_bytes().last()
            || !path.ends_with(path::file_name(&self.path))
        {
            return 0;
        }
        let pairs = self.path.rsplit('/').zip(path.rsplit('/'));
        let shared = pairs
            .clone()
            .take_while(|(given, known)| given == known)
            .count();
        if shared >= pairs.count().min(2) {
            shared
        } else {
            0
        }
    }
}
