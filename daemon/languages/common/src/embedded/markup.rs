//! Splits markup into tags and embedded code. It forgives anything, as a browser does.

use fgd_facts::Span;

use super::brackets::{bracketed, outside_brackets};
use super::leading_name;

/// The elements that have no closing tag.
const VOID: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];
/// The elements whose content is no markup.
const RAW: [&str; 3] = ["script", "style", "wxs"];

pub fn is_void(element: &str) -> bool {
    VOID.contains(&element)
}

/// What code in text is written between.
#[derive(Clone, Copy, PartialEq)]
pub enum Braces {
    Single,
    Double,
    /// Double ones, and blocks such as `@if (ready) { … }`.
    DoubleAndBlocks,
}

pub enum Token {
    Open(Tag),
    Close(Span),
    Code(Span),
    Block(Block),
    /// The `}` of a block.
    BlockEnd,
}

/// `@else if (ready) {`, or the statement `@let total = 1;`, which has no body.
pub struct Block {
    /// Its first word.
    pub keyword: Span,
    /// What is in its parentheses, or the rest of the statement.
    pub parameters: Span,
    pub has_body: bool,
}

pub struct Tag {
    pub name: Span,
    pub attributes: Vec<Attribute>,
    /// No closing tag is to come.
    pub is_complete: bool,
    /// The content of a script or a style.
    pub raw: Span,
}

/// A value is without its quotes, but with its braces. `{name}` alone is a value with no name.
#[derive(Clone, Copy)]
pub struct Attribute {
    pub name: Span,
    pub value: Span,
}

impl Tag {
    pub fn attribute(&self, source: &str, name: &str) -> Option<Span> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name.text(source) == name)
            .map(|attribute| attribute.value)
    }
}

pub struct Scanner<'s> {
    /// The file up to the end of what is scanned.
    source: &'s str,
    at: usize,
    braces: Braces,
    /// Code that was opened has run to the end, so no later code is looked for.
    is_unclosed: bool,
}

impl<'s> Scanner<'s> {
    pub fn new(source: &'s str, span: Span, braces: Braces) -> Scanner<'s> {
        Scanner {
            source: Span::new(0, span.end).text(source),
            at: span.start as usize,
            braces,
            is_unclosed: false,
        }
    }

    fn rest(&self) -> &'s str {
        self.source.get(self.at..).unwrap_or("")
    }

    fn take(&mut self, length: usize) -> Span {
        let start = self.at;
        self.at = (start + length).min(self.source.len());
        Span::from(start..self.at)
    }

    fn take_until(&mut self, stops: impl Fn(char) -> bool) -> Span {
        self.take(self.rest().find(stops).unwrap_or(self.rest().len()))
    }

    fn take_before(&mut self, text: &str) -> Span {
        self.take(
            memchr::memmem::find(self.rest().as_bytes(), text.as_bytes())
                .unwrap_or(self.rest().len()),
        )
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest().starts_with(text) && !self.take(text.len()).is_empty()
    }

    fn word(&mut self) -> Span {
        self.take_until(|next| next.is_ascii_whitespace() || matches!(next, '>' | '=' | '/' | '<'))
    }

    /// Reads the code that the brace under the cursor opens, if it opens any.
    fn code(&mut self) -> Option<Span> {
        self.take(1);
        if self.is_unclosed || (self.braces != Braces::Single && !self.eat("{")) {
            return None;
        }
        let length = match self.braces {
            Braces::Double | Braces::DoubleAndBlocks => self.rest().find("}}"),
            Braces::Single => outside_brackets(self.rest())
                .find(|&(_, byte)| byte == b'}')
                .map(|(at, _)| at),
        };
        self.is_unclosed = length.is_none();
        let code = self.take(length?);
        self.take(if self.braces == Braces::Single { 1 } else { 2 });
        Some(code)
    }

    /// Reads the head of the block whose `@` was just read, if it is one.
    fn block(&mut self) -> Option<Block> {
        let keyword = self.take(leading_name(self.rest()).len());
        if keyword.text(self.source) == "let" && !self.is_unclosed {
            let end = outside_brackets(self.rest()).find(|&(_, byte)| byte == b';');
            self.is_unclosed = end.is_none();
            return Some(Block {
                keyword,
                parameters: self.take(end?.0),
                has_body: false,
            });
        }
        self.take_until(|next| !next.is_ascii_whitespace() && !next.is_ascii_lowercase());
        let mut parameters = Span::default();
        if self.rest().starts_with('(') && !self.is_unclosed {
            let inside = bracketed(self.rest());
            self.is_unclosed = inside.is_none();
            self.take(1);
            parameters = self.take(inside?.len());
            self.take(1);
            self.take_until(|next| !next.is_ascii_whitespace());
        }
        let has_body = !self.rest().starts_with("{{") && self.eat("{");
        has_body.then_some(Block {
            keyword,
            parameters,
            has_body,
        })
    }

    /// Reads up to a character that `stops` accepts, stepping over code in single braces.
    fn value(&mut self, stops: impl Fn(char) -> bool) -> Span {
        let start = self.at;
        let holds_code = self.braces == Braces::Single;
        loop {
            self.take_until(|next| stops(next) || (holds_code && next == '{'));
            if !(holds_code && self.rest().starts_with('{')) {
                return Span::from(start..self.at);
            }
            self.code();
        }
    }

    fn tag(&mut self) -> Tag {
        let mut tag = Tag {
            name: self.word(),
            attributes: Vec::new(),
            is_complete: false,
            raw: Span::default(),
        };
        loop {
            self.take_until(|next| !next.is_ascii_whitespace());
            tag.is_complete = self.eat("/>");
            if tag.is_complete
                || self.eat(">")
                || self.rest().is_empty()
                || self.rest().starts_with('<')
            {
                break;
            }
            if !self.eat("/") {
                tag.attributes.push(self.attribute());
            }
        }
        let name = tag.name.text(self.source);
        if !tag.is_complete && RAW.contains(&name) {
            tag.raw = self.take_before(&format!("</{name}"));
        }
        tag.is_complete |= is_void(name);
        tag
    }

    fn attribute(&mut self) -> Attribute {
        let ends_value = |next: char| next.is_ascii_whitespace() || next == '>';
        if self.braces == Braces::Single && self.rest().starts_with('{') {
            let start = self.at;
            self.code();
            return Attribute {
                name: Span::default(),
                value: Span::from(start..self.at),
            };
        }
        let name = self.word();
        self.take_until(|next| !next.is_ascii_whitespace());
        if !self.eat("=") {
            return Attribute {
                name,
                value: Span::default(),
            };
        }
        self.take_until(|next| !next.is_ascii_whitespace());
        let value = match self
            .rest()
            .chars()
            .next()
            .filter(|first| matches!(first, '"' | '\''))
        {
            Some(quote) => {
                self.take(1);
                let value = self.value(|next| next == quote);
                self.take(1);
                value
            }
            None => self.value(ends_value),
        };
        Attribute { name, value }
    }

    /// The code in a stretch of text, such as the value of an attribute.
    pub fn embedded_code(mut self) -> impl Iterator<Item = Span> {
        std::iter::from_fn(move || {
            loop {
                self.take_before("{");
                self.rest().chars().next()?;
                if let Some(code) = self.code() {
                    return Some(code);
                }
            }
        })
    }
}

impl Iterator for Scanner<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            self.take(match self.braces {
                Braces::DoubleAndBlocks => self.rest().find(['<', '{', '}', '@'])?,
                _ => memchr::memchr2(b'<', b'{', self.rest().as_bytes())?,
            });
            if self.eat("}") {
                return Some(Token::BlockEnd);
            } else if self.eat("@") {
                if let Some(block) = self.block() {
                    return Some(Token::Block(block));
                }
            } else if self.eat("<!--") {
                self.take_before("-->");
            } else if self.eat("</") {
                return Some(Token::Close(self.word()));
            } else if self.eat("<") {
                if self.rest().starts_with(char::is_alphabetic) {
                    return Some(Token::Open(self.tag()));
                }
            } else if let Some(code) = self.code() {
                return Some(Token::Code(code));
            }
        }
    }
}
