//! The grammar skips every branch of an `#if` but the first. Calls in the others count too.

use fgd_common::{Branch, InactiveCode, Rewrite, conditions};
use fgd_facts::{LowerError, Span};
use fgd_syntax::Tree;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{GRAMMAR, Kind};

const DEFINED: [&str; 5] = ["true", "DEBUG", "TRACE", "NET", "NETCOREAPP"];

/// Parses the branches one after the other wherever each is made of whole statements or
/// declarations.
pub fn parse(source: &str) -> Result<(Tree<Kind>, InactiveCode), LowerError> {
    let branches = Branch::all(source);
    let inactive = InactiveCode::of_branches(source, &branches, holds);
    let mut joined = Rewrite::new(source);
    let mut follows_whole = FxHashSet::default();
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
    put_active_branches_first(&mut joined, source, &branches, &inactive);
    let mut tree = joined.parse(&GRAMMAR, &[])?;
    // Two whole statements do not fit where one must stand, as between `if` and `else`.
    if joined.is_edited() && tree.first_error().is_some() {
        tree = GRAMMAR.parse(source)?;
    }
    Ok((tree, inactive))
}

/// Where the branches cannot be joined, the one that is compiled is the one to read.
///
/// ```csharp
/// #if NETFRAMEWORK
/// Task<string> ReadAsync()
/// #else
/// ValueTask<string> ReadAsync(CancellationToken cancellation)
/// ```
fn put_active_branches_first(
    code: &mut Rewrite<'_>,
    source: &str,
    branches: &[Branch],
    inactive: &InactiveCode,
) {
    // Where the code to leave out starts, by the start of the directive that follows it.
    let mut skipped = FxHashMap::default();
    for branch in branches {
        let is_fragment = branch.is_first && !is_whole(branch.code().text(source));
        let earlier = skipped.get(&branch.opening.start).copied();
        if inactive.contains(branch.code().start) {
            if let Some(start) = earlier.or(is_fragment.then_some(branch.code().start)) {
                skipped.insert(branch.closing.start, start);
            }
        } else if let Some(start) = earlier {
            code.leave_out(Span::new(start, branch.opening.end));
        }
    }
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
