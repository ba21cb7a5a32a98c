//! The grammar skips every branch of an `#if` but the first. Calls in the others count too.

use fgd_facts::{Branch, InactiveCode, LowerError, Rewrite};
use fgd_syntax::Tree;

use crate::syntax::{GRAMMAR, Kind};

const DEFINED: [&str; 5] = ["true", "DEBUG", "TRACE", "NET", "NETCOREAPP"];

/// Parses the branches one after the other wherever each is made of whole statements or
/// declarations.
pub fn parse(source: &str) -> Result<(Tree<Kind>, InactiveCode), LowerError> {
    let (branches, mut joined) = (Branch::all(source), Rewrite::new(source));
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
    let mut tree = GRAMMAR.parse(joined.text())?;
    // Two whole statements do not fit where one must stand, as between `if` and `else`.
    if joined.is_edited() && tree.first_error().is_some() {
        tree = GRAMMAR.parse(source)?;
    }
    Ok((
        tree,
        InactiveCode::new(&branches, |line| holds(line.text(source))),
    ))
}

/// Whether an `#if`, `#elif` or `#else` holds in a debug build for the latest .NET that defines
/// nothing of its own.
fn holds(directive: &str) -> bool {
    /// One pair of brackets: whether an earlier case of `||` held, whether the current one does,
    /// and a pending `!`.
    #[derive(Clone, Copy)]
    struct Group {
        any: bool,
        all: bool,
        negates: bool,
    }
    const FRESH: Group = Group {
        any: false,
        all: true,
        negates: false,
    };
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut rest = directive
        .trim_start_matches(['#', ' '])
        .trim_start_matches(is_in_word);
    let (mut group, mut around) = (FRESH, Vec::new());
    while let Some(first) = rest.chars().next().filter(|&first| first != '/') {
        let token;
        (token, rest) = rest.split_at(
            rest.find(|next| !is_in_word(next))
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        );
        let mut operand = None;
        match first {
            '!' => group.negates ^= true,
            '|' if rest.starts_with('|') => {
                group = Group {
                    any: group.any || group.all,
                    ..FRESH
                }
            }
            '(' => around.push(std::mem::replace(&mut group, FRESH)),
            ')' => (operand, group) = (Some(group.any || group.all), around.pop().unwrap_or(FRESH)),
            _ if is_in_word(first) => {
                operand = Some(DEFINED.contains(&token) || token.ends_with("_OR_GREATER"))
            }
            _ => {}
        }
        if let Some(value) = operand {
            group = Group {
                all: group.all && value != group.negates,
                negates: false,
                ..group
            };
        }
    }
    group.any || group.all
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
