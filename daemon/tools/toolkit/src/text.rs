//! Small pieces of the text view.

use std::borrow::Cow;
use std::fmt::{self, Display};

use fgd_search::{mask_credentials, mask_part};

/// How many characters of a source line or a signature are quoted.
pub const QUOTE_WIDTH: usize = 120;

/// How far around a place a line is read. Generated files have lines of megabytes.
const LINE_REACH: usize = 600;

/// `1 caller`, `3 callers`.
pub fn counted(count: usize, noun: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

/// The items with `, ` between them.
pub fn joined(items: impl IntoIterator<Item = impl Display> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items
            .try_for_each(|(index, item)| write!(f, "{}{item}", if index == 0 { "" } else { ", " }))
    })
}

/// `a, b, c and 4 more`, for a list that is only an aside.
pub fn some_of<T: AsRef<str>>(items: &[T]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> = items.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match items.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// At most `width` characters, and `…` if there were more.
pub fn clip(text: &str, width: usize) -> Cow<'_, str> {
    if text.len() <= width {
        return text.into();
    }
    text.char_indices()
        .nth(width)
        .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// Text from the file at `path` as one line of at most `width` characters, with credentials masked.
pub fn one_line(path: &str, source: &str, width: usize) -> String {
    let masked = mask_credentials(path, &source[..source.floor_char_boundary(8 * width)]);
    let mut joined = String::with_capacity(masked.len());
    for word in masked.split_whitespace() {
        if word.starts_with(')') && joined.ends_with(',') {
            joined.pop();
        } else if !joined.is_empty() && !joined.ends_with('(') && !word.starts_with(')') {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    clip(&joined, width).into_owned()
}

/// The line around the byte `offset`, with credentials masked. Of a long line, the part that holds
/// `name`. A line that ends by opening a list of arguments brings the list along.
pub fn line_around(path: &str, source: &str, offset: usize, name: &str) -> String {
    let offset = source.floor_char_boundary(offset);
    let before = &source[source.floor_char_boundary(offset.saturating_sub(LINE_REACH))..offset];
    let after = &source[offset..source.floor_char_boundary(offset + LINE_REACH)];
    let start = offset - before.len()
        + memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |newline| newline + 1);
    let end = offset + memchr::memchr(b'\n', after.as_bytes()).unwrap_or(after.len());
    let line = if source[start..end].trim_end().ends_with('(') {
        let end = end + arguments_length(&after[end - offset..]);
        one_line(path, &mask_part(path, source, start..end), LINE_REACH)
    } else {
        mask_part(path, source, start..end).trim().to_owned()
    };
    let hidden_name = || line.find(name).filter(|at| at + name.len() > QUOTE_WIDTH);
    match (line.len() > QUOTE_WIDTH).then(hidden_name).flatten() {
        Some(at) => format!(
            "…{}",
            clip(
                &line[line.floor_char_boundary(at.saturating_sub(40))..],
                QUOTE_WIDTH
            )
        ),
        None => clip(&line, QUOTE_WIDTH).into_owned(),
    }
}

/// The length of `text` up to and with the `)` that closes a list that is already open.
pub(crate) fn arguments_length(text: &str) -> usize {
    let mut open = 1;
    let closes = |&at: &usize| {
        open += if text.as_bytes()[at] == b'(' { 1 } else { -1 };
        open == 0
    };
    memchr::memchr2_iter(b'(', b')', text.as_bytes())
        .find(closes)
        .map_or(text.len(), |at| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_on_several_lines_becomes_one() {
        assert_eq!(
            one_line(
                "a.py",
                "def total(\n    self,\n    tax: int,\n) -> int",
                120
            ),
            "def total(self, tax: int) -> int"
        );
    }

    #[test]
    fn a_call_brings_the_arguments_on_the_lines_below_it() {
        let source = "x = log(\n    f(1),\n    token='abc',\n)\nnext()";
        assert_eq!(
            line_around("a.py", source, 4, "log"),
            "x = log(f(1), token='***')"
        );
    }

    #[test]
    fn a_long_line_is_cut_around_the_name_and_never_inside_a_character() {
        let source = format!(
            "first\n{}wanted({})\nlast",
            "é; ".repeat(5000),
            "漢".repeat(5000)
        );
        let quoted = line_around("a.py", &source, source.find("wanted").unwrap(), "wanted");
        assert!(
            quoted.starts_with('…') && quoted.ends_with("漢…") && quoted.contains("é; wanted(漢"),
            "{quoted}"
        );
        assert_eq!(quoted.chars().count(), QUOTE_WIDTH + 2);
    }
}
