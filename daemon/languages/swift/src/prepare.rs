//! Rewrites what the grammar misreads.

use fgd_facts::{Branch, InactiveCode, Rewrite, Span};

/// Each with what stands in for it. After `try` the grammar takes the body of an `if` for a
/// trailing closure, and the others are names that it reads as keywords.
const WORDS: [(&str, &str); 6] = [
    ("try ", ""),
    ("try? ", ""),
    ("try! ", ""),
    ("await ", ""),
    ("open(", "Open("),
    ("for type in", "for Type in"),
];

pub fn prepare(source: &str) -> (Rewrite<'_>, InactiveCode) {
    // Each branch of an `#if` is whole in Swift, so they are parsed one after the other.
    let (branches, mut code) = (Branch::all(source), Rewrite::new(source));
    for line in branches
        .iter()
        .flat_map(|branch| [branch.opening, branch.closing])
    {
        code.blank(line);
    }
    for (word, stand_in) in WORDS {
        for (at, _) in source
            .match_indices(word)
            .filter(|(at, _)| source[..*at].ends_with([' ', '\t', '\n', '(']))
        {
            code.put(Span::from(at..at + word.len()), stand_in);
        }
    }
    for (at, _) in source.match_indices("()") {
        let (before, after) = (
            source[..at].trim_end_matches(' '),
            source[at + 2..].trim_start_matches(' '),
        );
        let starts_value =
            before.ends_with(['(', ':', '=', ',', '{', '\t', '\n']) || before.ends_with(" return");
        if starts_value && after.starts_with([')', '}', ',', '\r', '\n']) {
            // The grammar has no empty tuple. A name stands where a value or a type may.
            code.put(Span::from(at..at + 2), "Vo");
        }
    }
    (code, InactiveCode::new(&branches, |_| true))
}
