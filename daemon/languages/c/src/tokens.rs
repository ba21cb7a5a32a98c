//! A lexer for what the grammars cannot be given: directives, macro bodies and annotation macros.

use fgd_facts::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Word,
    Number,
    /// A string or a character.
    Text,
    /// `::`
    Scope,
    /// `->`
    Arrow,
    Mark(u8),
    /// A whole logical line that starts with `#`.
    Directive,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub shape: Shape,
    pub starts_line: bool,
    pub span: Span,
}

/// The tokens in one span of a file, without comments.
#[derive(Clone)]
pub struct Tokens<'s> {
    bytes: &'s [u8],
    at: usize,
    starts_line: bool,
}

impl<'s> Tokens<'s> {
    pub fn of_file(source: &'s str) -> Tokens<'s> {
        let start = if source.starts_with('\u{feff}') { 3 } else { 0 };
        Tokens {
            bytes: source.as_bytes(),
            at: start,
            starts_line: true,
        }
    }

    pub fn within(source: &'s str, span: Span) -> Tokens<'s> {
        Tokens {
            bytes: &source.as_bytes()[..span.end as usize],
            at: span.start as usize,
            starts_line: false,
        }
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(0)
    }

    /// Steps over a comment or an escaped line break, if one starts here.
    fn skip_filler(&mut self) -> bool {
        let rest = &self.bytes[self.at..];
        self.at += match rest {
            [b'/', b'*', inside @ ..] => {
                memchr::memmem::find(inside, b"*/").map_or(rest.len(), |end| end + 4)
            }
            [b'/', b'/', ..] => {
                let is_escaped =
                    |end: usize| rest[..end].ends_with(b"\\") || rest[..end].ends_with(b"\\\r");
                memchr::memchr_iter(b'\n', rest)
                    .find(|&end| !is_escaped(end))
                    .unwrap_or(rest.len())
            }
            [b'\\', b'\n', ..] => 2,
            [b'\\', b'\r', b'\n', ..] => 3,
            _ => return false,
        };
        true
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.bytes[self.at..]
            .iter()
            .take_while(|&&byte| wanted(byte))
            .count();
    }

    /// An unclosed quote ends with its line, as an apostrophe in dead code must.
    fn skip_quoted(&mut self) {
        let quote = self.peek(0);
        self.at += 1;
        while self.at < self.bytes.len() && self.peek(0) != b'\n' {
            let byte = self.peek(0);
            self.at += if byte == b'\\' {
                2 + usize::from(self.peek(1) == b'\r')
            } else {
                1
            };
            if byte == quote {
                break;
            }
        }
        self.at = self.at.min(self.bytes.len());
    }

    fn skip_raw_string(&mut self) {
        let rest = &self.bytes[self.at + 1..];
        let Some(delimiter) = rest.iter().take(17).position(|&byte| byte == b'(') else {
            return self.skip_quoted();
        };
        let closer = [b")", &rest[..delimiter], b"\""].concat();
        self.at +=
            1 + memchr::memmem::find(rest, &closer).map_or(rest.len(), |end| end + closer.len());
    }

    fn skip_directive(&mut self) {
        loop {
            self.skip_while(|byte| !matches!(byte, b'\n' | b'/' | b'\\' | b'"' | b'\''));
            match self.bytes.get(self.at) {
                None | Some(b'\n') => return,
                Some(b'"' | b'\'') => self.skip_quoted(),
                Some(_) if self.skip_filler() => {}
                Some(_) => self.at += 1,
            }
        }
    }

    fn shape(&mut self) -> Shape {
        let start = self.at;
        let first = self.peek(0);
        match first {
            b'#' if self.starts_line => {
                self.skip_directive();
                Shape::Directive
            }
            b'"' | b'\'' => {
                self.skip_quoted();
                Shape::Text
            }
            b'0'..=b'9' => {
                self.skip_while(|byte| is_word_byte(byte) || matches!(byte, b'.' | b'\''));
                Shape::Number
            }
            _ if is_word_byte(first) => {
                self.skip_while(is_word_byte);
                match (self.peek(0), &self.bytes[start..self.at]) {
                    (b'"', b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => self.skip_raw_string(),
                    (b'"' | b'\'', b"L" | b"u" | b"U" | b"u8") => self.skip_quoted(),
                    _ => return Shape::Word,
                }
                Shape::Text
            }
            _ => {
                let (shape, length) = match (first, self.peek(1)) {
                    (b':', b':') => (Shape::Scope, 2),
                    (b'-', b'>') => (Shape::Arrow, 2),
                    _ => (Shape::Mark(first), 1),
                };
                self.at += length;
                shape
            }
        }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            match *self.bytes.get(self.at)? {
                b'\n' => {
                    self.at += 1;
                    self.starts_line = true;
                }
                0..=b' ' => self.at += 1,
                b'/' | b'\\' if self.skip_filler() => {}
                _ => break,
            }
        }
        let start = self.at;
        let shape = self.shape();
        Some(Token {
            shape,
            starts_line: std::mem::take(&mut self.starts_line),
            span: (start..self.at).into(),
        })
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}
