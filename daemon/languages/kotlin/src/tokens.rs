//! Just enough of a lexer to tell code from comments and strings.

use fgd_facts::Span;

/// The words, the string and character literals, and the single marks of `source`.
pub fn tokens(source: &str) -> Vec<Span> {
    let bytes = source.as_bytes();
    let mut at = 0;
    let mut tokens = Vec::with_capacity(bytes.len() / 8);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let is_token = !byte.is_ascii_whitespace();
        let (length, is_token) = match rest {
            [b'/', b'/', ..] => (run(rest, |byte| byte != b'\n'), false),
            [b'/', b'*', ..] => (block_comment(rest), false),
            [b'"', ..] => (string(rest), true),
            [b'\'', b'\\', _, tail @ ..] => (4 + run(tail, |byte| byte.is_ascii_hexdigit()), true),
            [quote @ (b'\'' | b'`'), tail @ ..] => {
                (2 + run(tail, |byte| byte != *quote && byte != b'\n'), true)
            }
            _ if is_token => (run(rest, is_in_word).max(1), true),
            _ => (run(rest, |byte| byte.is_ascii_whitespace()), false),
        };
        let end = bytes.len().min(at + length);
        tokens.extend(is_token.then(|| Span::from(at..end)));
        at = end;
    }
    tokens
}

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn run(bytes: &[u8], goes_on: impl Fn(u8) -> bool) -> usize {
    bytes
        .iter()
        .position(|&byte| !goes_on(byte))
        .unwrap_or(bytes.len())
}

/// These nest.
fn block_comment(bytes: &[u8]) -> usize {
    let mut at = 2;
    let mut depth = 1;
    while depth > 0 && at < bytes.len() {
        (at, depth) = match bytes[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

/// A literal with its `${…}`, which may hold further literals.
fn string(bytes: &[u8]) -> usize {
    enum Inside {
        Line,
        Raw,
        Code,
    }
    let mut at = 0;
    let mut open = Vec::new();
    while at < bytes.len() {
        let (length, opens, closes) = match (open.last(), &bytes[at..]) {
            (None | Some(Inside::Code), [b'"', b'"', b'"', ..]) => (3, Some(Inside::Raw), false),
            (None | Some(Inside::Code), [b'"', ..]) => (1, Some(Inside::Line), false),
            (Some(Inside::Code), [b'\'', _, b'\'', ..]) => (3, None, false),
            (Some(Inside::Code), [b'{', ..]) => (1, Some(Inside::Code), false),
            (Some(Inside::Code), [b'}', ..]) | (Some(Inside::Line), [b'"' | b'\n', ..]) => {
                (1, None, true)
            }
            (Some(Inside::Line), [b'\\', ..]) => (2, None, false),
            (Some(Inside::Raw), quotes @ [b'"', b'"', b'"', ..]) => {
                (run(quotes, |byte| byte == b'"'), None, true)
            }
            (_, [b'$', b'{', ..]) => (2, Some(Inside::Code), false),
            _ => (1, None, false),
        };
        at += length;
        open.extend(opens);
        if closes && open.pop().is_some() && open.is_empty() {
            break;
        }
    }
    at
}
