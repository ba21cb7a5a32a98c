//! Rewrites what the grammar cannot read: `#if` among the cases of a switch or in a chain of calls, and the value `()`.

use fgd_facts::{Branch, LaterBranches, Rewrite, Span};

/// Each branch of an `#if` is whole in Swift, so they are parsed one after the other.
pub fn prepare(source: &str) -> (Rewrite<'_>, LaterBranches) {
    let (branches, mut code) = (Branch::all(source), Rewrite::new(source));
    for line in branches.iter().flat_map(|branch| [branch.opening, branch.closing]) {
        code.blank(line);
    }
    for (at, _) in source.match_indices("()") {
        let (before, after) = (source[..at].trim_end_matches(' '), source[at + 2..].trim_start_matches(' '));
        let starts_value = before.ends_with(['(', ':', '=', ',', '{', '\t', '\n']) || before.ends_with(" return");
        if starts_value && after.starts_with([')', '}', ',', '\r', '\n']) {
            // A name stands where a value or a type may.
            code.put(Span::from(at..at + 2), "Vo");
        }
    }
    // A function called `open` is taken for the modifier.
    for (at, _) in source.match_indices("open(") {
        code.put(Span::from(at..at + 1), "O");
    }
    (code, LaterBranches::new(&branches))
}
