//! The source as token trees, which is all the structure that macros and attributes have.

use std::ops::Range;

use fgd_facts::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    /// `$name`.
    Metavariable,
    Lifetime,
    Literal,
    /// One character, or one of `::`, `=>` and `->`. Also a delimiter without a partner.
    Punctuation,
    /// An opening delimiter, with the index of its partner.
    Open(u32),
    Close,
}

pub struct Tokens<'s> {
    pub source: &'s str,
    tokens: Vec<(TokenKind, Span)>,
    pub comments: Vec<Span>,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s str) -> Tokens<'s> {
        let bytes = source.as_bytes();
        let mut tokens: Vec<(TokenKind, Span)> = Vec::with_capacity(source.len() / 8);
        let mut comments = Vec::new();
        let mut open = Vec::new();
        let mut end = 0;
        while let Some(&first) = bytes.get(end) {
            let start = end;
            if first.is_ascii_whitespace() {
                end += 1;
                continue;
            }
            if let Some(length) = comment_length(&source[start..]) {
                end += length;
                comments.push(Span::from(start..end));
                continue;
            }
            let (mut kind, length) = token(&source[start..]);
            end += length;
            match (first, open.last()) {
                (b'(' | b'[' | b'{', _) => open.push((first, tokens.len())),
                (b')', Some(&(b'(', partner)))
                | (b']', Some(&(b'[', partner)))
                | (b'}', Some(&(b'{', partner))) => {
                    open.pop();
                    tokens[partner].0 = TokenKind::Open(tokens.len() as u32);
                    kind = TokenKind::Close;
                }
                _ => {}
            }
            tokens.push((kind, Span::from(start..end)));
        }
        Tokens {
            source,
            tokens,
            comments,
        }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// Past the end there is only empty punctuation.
    pub fn kind(&self, index: usize) -> TokenKind {
        self.tokens
            .get(index)
            .map_or(TokenKind::Punctuation, |token| token.0)
    }

    pub fn span(&self, index: usize) -> Span {
        self.tokens
            .get(index)
            .map_or(Span::default(), |token| token.1)
    }

    pub fn text(&self, index: usize) -> &'s str {
        self.span(index).text(self.source)
    }

    pub fn before(&self, index: usize) -> &'s str {
        self.text(index.wrapping_sub(1))
    }

    pub fn is_name(&self, index: usize) -> bool {
        matches!(self.kind(index), TokenKind::Word | TokenKind::Metavariable)
    }

    pub fn span_of(&self, range: Range<usize>) -> Span {
        if range.is_empty() {
            Span::default()
        } else {
            Span::new(self.span(range.start).start, self.span(range.end - 1).end)
        }
    }

    /// The first token that starts at or after `offset`.
    pub fn at(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.1.start < offset)
    }

    /// The token after the tree that starts at `index`.
    pub fn after(&self, index: usize) -> usize {
        if let TokenKind::Open(close) = self.kind(index) {
            close as usize + 1
        } else {
            index + 1
        }
    }

    /// What is between the delimiter at `open` and its partner; nothing when it is no delimiter.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..(self.after(open) - 1).max(open + 1)
    }

    pub fn is_group(&self, index: usize) -> bool {
        matches!(self.kind(index), TokenKind::Open(_))
    }

    /// The first token of each tree in `range`.
    pub fn trees(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(range.start), |&index| Some(self.after(index)))
            .take_while(move |&index| index < range.end)
    }

    /// The tokens of the path `a::b::c` that starts at `start`.
    pub fn path_from(&self, start: usize) -> Range<usize> {
        let mut last = start;
        while self.text(last + 1) == "::" && self.is_name(last + 2) {
            last += 2;
        }
        start..last + 1
    }
}

/// Whether a name is written as types, variants and constants are.
pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "as" | "async"
            | "await"
            | "break"
            | "const"
            | "continue"
            | "dyn"
            | "else"
            | "enum"
            | "extern"
            | "false"
            | "fn"
            | "for"
            | "if"
            | "impl"
            | "in"
            | "let"
            | "loop"
            | "match"
            | "mod"
            | "move"
            | "mut"
            | "pub"
            | "ref"
            | "return"
            | "static"
            | "struct"
            | "trait"
            | "true"
            | "type"
            | "unsafe"
            | "use"
            | "where"
            | "while"
    )
}

fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    if !text.starts_with("/*") {
        return None;
    }
    let mut depth = 1;
    let mut end = 2;
    while depth > 0 && end < text.len() {
        let (nesting, length) = match text.as_bytes()[end..] {
            [b'/', b'*', ..] => (1, 2),
            [b'*', b'/', ..] => (-1, 2),
            _ => (0, 1),
        };
        depth += nesting;
        end += length;
    }
    Some(end)
}

/// The kind and the length of the token that `text` starts with.
fn token(text: &str) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let word_end = |from: usize| {
        from + bytes[from..]
            .iter()
            .take_while(|byte| is_word(byte))
            .count()
    };
    match bytes {
        [b'"', ..] => (TokenKind::Literal, quoted_length(bytes)),
        [b'\'', b'\\', ..] => (TokenKind::Literal, quoted_length(bytes)),
        [b'\'', ..] => match text.char_indices().nth(2) {
            Some((quote, '\'')) => (TokenKind::Literal, quote + 1),
            _ => (TokenKind::Lifetime, word_end(1)),
        },
        [b'0'..=b'9', ..] => (TokenKind::Literal, word_end(0)),
        [b'$', next, ..] if is_word(next) => (TokenKind::Metavariable, word_end(1)),
        [b':', b':', ..] | [b'=' | b'-', b'>', ..] => (TokenKind::Punctuation, 2),
        [first, ..] if is_word(first) => match bytes.split_at(word_end(0)) {
            (prefix @ (b"r" | b"br" | b"cr"), [b'"' | b'#', ..]) => {
                match raw_string_length(&text[prefix.len()..]) {
                    Some(length) => (TokenKind::Literal, prefix.len() + length),
                    None => (TokenKind::Word, word_end(prefix.len() + 1)),
                }
            }
            (word, _) => (TokenKind::Word, word.len()),
        },
        _ => (TokenKind::Punctuation, 1),
    }
}

fn quoted_length(bytes: &[u8]) -> usize {
    let mut end = 1;
    while bytes.get(end).is_some_and(|&byte| byte != bytes[0]) {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(end + 1)
}

/// `None` for the `#` of a raw identifier.
fn raw_string_length(text: &str) -> Option<usize> {
    let hashes = text.len() - text.trim_start_matches('#').len();
    let content = text[hashes..].strip_prefix('"')?;
    let closing = ["\"", &text[..hashes]].concat();
    Some(
        content
            .find(&closing)
            .map_or(text.len(), |end| end + 2 * closing.len()),
    )
}
