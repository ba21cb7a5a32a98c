//! Whether the usual build takes the branch of an `#if`.

use std::iter::Peekable;

use fgd_facts::Span;
use rustc_hash::FxHashMap;

use crate::platforms;
use crate::tokens::{Shape, Token, Tokens};

const MAX_NESTING: u32 = 32;

/// The macros that are defined at the current point of a file.
pub struct Defined<'s> {
    pub source: &'s str,
    pub is_cpp: bool,
    /// Each with whether its value is other than zero.
    pub in_file: FxHashMap<&'s str, bool>,
}

impl Defined<'_> {
    pub fn has(&self, name: &str) -> bool {
        if name == "__cplusplus" {
            self.is_cpp
        } else {
            self.in_file.contains_key(name) || platforms::is_predefined(name)
        }
    }

    fn is_nonzero(&self, name: &str) -> bool {
        self.in_file
            .get(name)
            .copied()
            .unwrap_or_else(|| self.has(name) || platforms::is_switched_on(name))
    }

    pub fn holds(&self, condition: Span) -> bool {
        self.any(&mut Tokens::within(self.source, condition).peekable(), 0)
    }

    /// Reads up to a closing parenthesis or the end.
    fn any(&self, tokens: &mut Peekable<Tokens<'_>>, nesting: u32) -> bool {
        let (mut any, mut all) = (false, true);
        loop {
            all &= self.term(tokens, nesting);
            match tokens.next().map(|token| token.shape) {
                Some(Shape::Mark(b'|')) => (any, all) = (any || all, true),
                Some(Shape::Mark(b'&')) => {}
                _ => return any || all,
            }
            tokens.next_if(|token| matches!(token.shape, Shape::Mark(b'|' | b'&')));
        }
    }

    /// Values are not known, so a comparison holds if its first macro is defined, unless it asks
    /// for an old version.
    fn term(&self, tokens: &mut Peekable<Tokens<'_>>, nesting: u32) -> bool {
        let (mut is_negated, mut value, mut asks_if_defined) = (false, None, false);
        let is_inside = |token: &Token| !matches!(token.shape, Shape::Mark(b'|' | b'&' | b')'));
        while let Some(token) = tokens.next_if(is_inside) {
            let text = token.span.text(self.source);
            match token.shape {
                Shape::Mark(b'!') if value.is_none() => is_negated = !is_negated,
                Shape::Word if matches!(text, "defined" | "IS_ENABLED") => asks_if_defined = true,
                Shape::Mark(b'(') if asks_if_defined => {
                    let name = tokens.next().map_or("", |name| name.span.text(self.source));
                    tokens.next();
                    value = value.or(Some(self.has(name)));
                }
                Shape::Mark(b'(') if nesting < MAX_NESTING => {
                    value = value.or(Some(self.any(tokens, nesting + 1)))
                }
                Shape::Mark(b'<') => value = Some(false),
                Shape::Word if asks_if_defined => value = value.or(Some(self.has(text))),
                Shape::Word => value = value.or(Some(self.is_nonzero(text))),
                Shape::Number => value = value.or(Some(text != "0")),
                _ => {}
            }
        }
        value.unwrap_or(false) != is_negated
    }
}
