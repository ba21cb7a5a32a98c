//! Hides passwords, tokens and keys in text that is shown or sent.
//!
//! Code and prose are quoted unless something marks a value as a credential: its name ([`named`]),
//! its shape ([`shapes`]) or its randomness. Configuration, data and shell text can hold a
//! credential under any name, so there a word must also be plainly harmless ([`values`]).

mod named;
mod names;
mod nested;
mod shapes;
#[cfg(test)]
mod tests;
mod values;

use std::borrow::Cow;
use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

pub use self::shapes::is_private_key;
use crate::kinds::{self, Format};

const MASK: &str = "***";

/// How far before and after a quoted part its key, or the rest of its value, is looked for.
const REACH: usize = 1024;

/// How a file writes its values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// In string literals. What stands bare is an expression.
    Code,
    Prose,
    /// With or without quotes.
    Data,
}

/// All of `text`, from the file at `path`, with each credential replaced.
pub fn mask_credentials<'t>(path: &str, text: &'t str) -> Cow<'t, str> {
    mask_part(path, text, 0..text.len())
}

/// One part of the file at `path`, whose whole text is `text`, with each credential replaced. The
/// text around the part is consulted, since a value's key may be on an earlier line. Line breaks
/// stay as they are.
pub fn mask_part<'t>(path: &str, text: &'t str, part: Range<usize>) -> Cow<'t, str> {
    let start = text.floor_char_boundary(part.start);
    let part = start..text.floor_char_boundary(part.end).max(start);
    let syntax = match kinds::format(path) {
        Format::Code | Format::Markup => Syntax::Code,
        Format::Prose => Syntax::Prose,
        Format::Other if holds_no_settings(path) => Syntax::Prose,
        Format::Other | Format::Opaque => Syntax::Data,
    };
    let lines = whole_lines(text, part.clone());
    let nearby = lines.start.saturating_sub(REACH)..lines.end;

    let mut hidden = Vec::new();
    named::find(text, nearby, syntax, &mut hidden);
    shapes::find(text, lines.clone(), &mut hidden);
    values::find(text, lines.clone(), syntax, &mut hidden);
    if syntax == Syntax::Data {
        nested::find(path, text, lines, &mut hidden);
    }
    replace(text, part, hidden)
}

/// Files of names and notices, which have no extension to tell them by.
fn holds_no_settings(path: &str) -> bool {
    matches!(
        fgd_facts::path::file_name(path),
        "README"
            | "LICENSE"
            | "COPYING"
            | "NOTICE"
            | "AUTHORS"
            | "CHANGELOG"
            | "CODEOWNERS"
            | "go.mod"
            | ".gitignore"
            | ".gitattributes"
    )
}

fn replace(text: &str, part: Range<usize>, mut hidden: Vec<Range<usize>>) -> Cow<'_, str> {
    hidden.retain(|value| value.start.max(part.start) < value.end.min(part.end));
    if hidden.is_empty() {
        return Cow::Borrowed(&text[part]);
    }
    hidden.sort_unstable_by_key(|value| value.start);
    let mut masked = String::with_capacity(part.len());
    let mut done = part.start;
    for (index, value) in hidden.into_iter().enumerate() {
        let start = text.floor_char_boundary(value.start).max(done);
        let end = text.ceil_char_boundary(value.end).min(part.end).max(start);
        let continues_last = index > 0 && start == done;
        if !continues_last {
            masked.extend([&text[done..start], MASK]);
        }
        masked.extend(text[start..end].matches('\n'));
        done = end;
    }
    masked.push_str(&text[done..part.end]);
    Cow::Owned(masked)
}

/// `part` widened to the ends of its lines, as far as they are within [`REACH`].
fn whole_lines(text: &str, part: Range<usize>) -> Range<usize> {
    let start = part.start - line_before(text, part.start).len();
    start..part.end + line_after(text, part.end).len()
}

/// What precedes `offset` on its line, within [`REACH`].
fn line_before(text: &str, offset: usize) -> &str {
    let before = &text[text.floor_char_boundary(offset.saturating_sub(REACH))..offset];
    before.rsplit('\n').next().unwrap_or_default()
}

/// What follows `offset` on its line, within [`REACH`].
fn line_after(text: &str, offset: usize) -> &str {
    let after = &text[offset..text.floor_char_boundary(offset + REACH)];
    after.split('\n').next().unwrap_or_default()
}

/// Whether what follows `before` on a line of code is in a string literal or a comment.
pub(crate) fn is_in_string_or_comment(before: &str) -> bool {
    let is_open = |quote: char| before.matches(quote).count() % 2 == 1;
    let is_comment = before.trim_start().starts_with(['#', '*'])
        || ["// ", "/*", " # ", "<!--"]
            .iter()
            .any(|opening| before.contains(opening));
    is_comment || ['"', '\'', '`'].into_iter().any(is_open)
}

/// Where the first group that took part in a match lies, in a text that was searched from `offset`.
fn first_group(groups: &regex::bytes::Captures<'_>, offset: usize) -> Option<Range<usize>> {
    let group = groups.iter().skip(1).flatten().next()?;
    Some(offset + group.start()..offset + group.end())
}

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern)
        .unicode(false)
        .ignore_whitespace(true)
        .build()
        .expect("the pattern is valid")
}
