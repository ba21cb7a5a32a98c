//! Whether the usual build takes the branch of an `#if`.

use fgd_common::conditions::{self, Part};

use fgd_facts::Span;
use rustc_hash::FxHashMap;

use crate::platforms;
use crate::tokens::{Shape, Tokens};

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
        let mut tokens = Tokens::within(self.source, condition).peekable();
        let mut parts = Vec::new();
        let mut asks_if_defined = false;
        while let Some(token) = tokens.next() {
            let text = token.span.text(self.source);
            if matches!(token.shape, Shape::Mark(b'&' | b'|')) {
                tokens.next_if(|second| second.shape == token.shape);
            }
            parts.push(match token.shape {
                Shape::Word if matches!(text, "defined" | "IS_ENABLED") => {
                    asks_if_defined = true;
                    continue;
                }
                Shape::Word if std::mem::take(&mut asks_if_defined) => {
                    Part::Operand(self.has(text))
                }
                Shape::Word => Part::Operand(self.is_nonzero(text)),
                Shape::Number => Part::Operand(text != "0"),
                Shape::Mark(b'<') => Part::Below,
                Shape::Mark(b'!') => Part::Not,
                Shape::Mark(b'&') => Part::And,
                Shape::Mark(b'|') => Part::Or,
                Shape::Mark(b'(') => Part::Open,
                Shape::Mark(b')') => Part::Close,
                _ => continue,
            });
        }
        conditions::evaluate(parts)
    }
}
