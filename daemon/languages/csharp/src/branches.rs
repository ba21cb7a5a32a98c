//! The grammar skips every branch of an `#if` but the first. Calls in the others count too.

use fgd_common::{Branch, InactiveCode, Rewrite, conditions};
use fgd_facts::LowerError;
use fgd_syntax::Tree;

use crate::syntax::{GRAMMAR, Kind};

const DEFINED: [&str; 5] = ["true", "DEBUG", "TRACE", "NET", "NETCOREAPP"];

/// Parses the branches one after the other wherever each is made of whole statements or
/// declarations.
pub fn parse(source: &str) -> Result<(Tree<Kind>, InactiveCode), LowerError> {
    let branches = Branch::all(source);
    let mut joined = Rewrite::new(source);
    let mut follows_whole = rustc_hash::FxHashSet::default();
    for branch in &branches {
        if is_whole(branch.code().text(source))
            && (branch.is_first || follows_whole.contains(&branch.opening.start))
        {
            follows_whole.insert(branch.closing.start);
            if !branch.is_first {
                joined.blank(branch.opening);
            }
        }
    }
    let mut tree = joined.parse(&GRAMMAR, &[])?;
    // Two whole statements do not fit where one must stand, as between `if` and `else`.
    if joined.is_edited() && tree.first_error().is_some() {
        tree = GRAMMAR.parse(source)?;
    }
    Ok((tree, InactiveCode::of_branches(source, &branches, holds)))
}

/// Whether a condition holds in a debug build for the latest .NET that defines nothing of its own.
fn holds(condition: &str) -> bool {
    conditions::holds(condition, |name| {
        DEFINED.contains(&name) || name.ends_with("_OR_GREATER")
    })
}

fn is_whole(code: &str) -> bool {
    let mut lines = code
        .lines()
        .rev()
        .map(|line| line.split("//").next().unwrap_or(line).trim());
    let last = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    last.is_none_or(|last| last.ends_with([';', '}']))
        && code.matches('{').count() == code.matches('}').count()
}
