//! Rewrites what the grammar misreads.

use fgd_common::{Branch, InactiveCode, Rewrite, conditions};
use fgd_facts::Span;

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
    let branches = Branch::all(source);
    let mut code = Rewrite::new(source);
    for branch in &branches {
        code.blank(branch.opening);
        code.blank(branch.closing);
    }
    for (word, stand_in) in WORDS {
        for (at, _) in source.match_indices(word) {
            if source[..at].ends_with([' ', '\t', '\n', '(']) {
                code.put(Span::from(at..at + word.len()), stand_in);
            }
        }
    }
    for (at, _) in source.match_indices("()") {
        let before = source[..at].trim_end_matches(' ');
        let after = source[at + 2..].trim_start_matches(' ');
        let starts_value =
            before.ends_with(['(', ':', '=', ',', '{', '\t', '\n']) || before.ends_with(" return");
        if starts_value && after.starts_with([')', '}', ',', '\r', '\n']) {
            // The grammar has no empty tuple. A name stands where a value or a type may.
            code.put(Span::from(at..at + 2), "Vo");
        }
    }
    let holds = |condition: &str| conditions::holds(condition, is_set);
    (code, InactiveCode::of_branches(source, &branches, holds))
}

/// The usual build is for iOS or macOS, by the latest compiler, with every module and flag.
fn is_set(operand: &str) -> bool {
    match operand.trim_end_matches(')').split_once('(') {
        Some(("os", system)) => matches!(system, "iOS" | "macOS" | "OSX"),
        Some(("swift" | "compiler", version)) => !version.starts_with('<'),
        Some(("targetEnvironment", _)) => false,
        _ => operand != "false",
    }
}
