//! Finds the comments, so that the parser need not read them: they are half of a documented
//! library's text.

use fgd_facts::Span;
use memchr::{memchr, memchr3, memmem};

/// A copy of `source` with spaces in place of its comments, and where they were.
pub fn blank(source: &str) -> (String, Vec<Span>) {
    let (bytes, mut at) = (source.as_bytes(), 0);
    let (mut text, mut comments) = (String::with_capacity(source.len()), Vec::new());
    while let Some(found) = memchr3(b'/', b'"', b'\'', &bytes[at..]) {
        let (start, rest) = (at + found, &bytes[at + found..]);
        let length = comment_length(rest);
        let other_length = || match rest {
            // A comment that is never closed is left for the parser to report.
            [b'/', b'*', ..] => rest.len(),
            [b'/', ..] => 1,
            _ => literal_length(rest),
        };
        at = start + length.unwrap_or_else(other_length);
        if let Some(length) = length {
            text.push_str(&source[text.len()..start]);
            text.push_str(&" ".repeat(length));
            comments.push(Span::from(start..at));
        }
    }
    text.push_str(&source[text.len()..]);
    (text, comments)
}

fn comment_length(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'/', b'/', ..] => Some(memchr(b'\n', rest).unwrap_or(rest.len())),
        [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map(|end| end + 4),
        _ => None,
    }
}

/// Only a text block goes on past the end of its line.
fn literal_length(rest: &[u8]) -> usize {
    let quote = if rest.starts_with(b"\"\"\"") {
        &rest[..3]
    } else {
        &rest[..1]
    };
    let mut at = quote.len();
    while at < rest.len()
        && !rest[at..].starts_with(quote)
        && (rest[at] != b'\n' || quote.len() == 3)
    {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    rest.len().min(at + quote.len())
}
