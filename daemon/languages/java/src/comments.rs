//! Finds the comments, so that the parser need not read them: they are half of a documented
//! library's text.

use fgd_common::Rewrite;
use fgd_facts::Span;
use memchr::{memchr, memchr3, memmem};

/// `source` with spaces in place of its comments, and where they were.
pub fn blank(source: &str) -> (Rewrite<'_>, Vec<Span>) {
    let bytes = source.as_bytes();
    let mut code = Rewrite::new(source);
    let mut comments = Vec::new();
    let mut at = 0;
    while let Some(found) = memchr3(b'/', b'"', b'\'', &bytes[at..]) {
        at += found;
        let rest = &bytes[at..];
        at += match (comment_length(rest), rest) {
            (Some(length), _) => {
                comments.push(Span::from(at..at + length));
                length
            }
            // A comment that is never closed is left for the parser to report.
            (None, [b'/', b'*', ..]) => rest.len(),
            (None, [b'/', ..]) => 1,
            (None, _) => literal_length(rest),
        };
    }
    comments.iter().for_each(|&comment| code.blank(comment));
    (code, comments)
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
