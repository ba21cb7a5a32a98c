//! Repairs what stands inside a statement: macros beside strings, the arguments of macros, and the
//! few forms of valid code that the grammars lack.

use fgd_facts::Span;

use super::repairer::{Braces, Repairer};
use crate::tokens::Shape;
use crate::words::Word;

/// The type of a `new` expression is looked for within this many tokens.
const MAX_TYPE_TOKENS: usize = 24;
/// A longer macro before a string is left alone, so that nested ones are not read over and over.
const MAX_MACRO_TOKENS: usize = 64;

impl Repairer<'_, '_> {
    /// Hides the macros that are joined to the string at `at`, as in `"%" PRIu64`, and returns what
    /// follows them.
    pub(super) fn joined_strings(&mut self, at: usize) -> usize {
        let text = self.text(at);
        let span = self.token(at);
        let before = at.wrapping_sub(1);
        if self.text(before) == "extern" {
            // `extern "C" {`
            if self.is(at + 1, b'{') {
                self.next_braces = Some(Braces::Declarations);
            }
            return at + 1;
        }
        if text.len() < 2 || !text.ends_with('"') || self.text(before) == "operator" {
            return at + 1;
        }
        // The grammars trip over an escaped line break, and make a node of every other escape.
        if text.starts_with('"') && text.contains('\\') {
            self.draft.blank(Span::new(span.start + 1, span.end - 1));
        }
        let leading = if self.after_parens(self.last_closed) == Some(at) {
            self.last_closed.wrapping_sub(1)
        } else {
            before
        };
        if self.word(leading).is_some_and(Word::is_name)
            && at - leading <= MAX_MACRO_TOKENS
            && !self.is_hidden(leading)
        {
            self.draft.hide(self.span(leading, at), "");
        }
        let mut next = at + 1;
        while self.word(next).is_some_and(Word::is_name) {
            let end = self.after_parens(next + 1).unwrap_or(next + 1);
            let is_suffix = self.is_cpp && self.span(next, end).start == span.end;
            if !is_suffix {
                self.draft.hide(self.span(next, end), "");
            }
            next = end;
        }
        next
    }

    fn is_hidden(&self, at: usize) -> bool {
        self.token(at).text(self.draft.code.text()).starts_with(' ')
    }

    /// Repairs the form that the mark at `at` starts, if it starts one.
    pub(super) fn repair_mark(&mut self, at: usize, mark: u8) {
        let before = at.wrapping_sub(1);
        match mark {
            b'(' | b',' => self.operator_as_argument(at),
            // `case 1 ... 9:` and `[0 ... 9] =`
            b'.' if self.is_range(at) => self.draft.replace(self.span(at, at + 3), "+"),
            b'*' if self.is_cpp => self.repair_star(at),
            // A default argument of `{}`.
            b'{' if self.is(at + 1, b'}') && self.is(before, b'=') && self.is_in_parens() => {
                self.draft.replace(self.span(at, at + 2), "0");
            }
            // `REPEAT(step(); check();)`
            b';' if self.is_in_parens() && self.callee().is_some_and(Word::is_name) => {
                self.draft
                    .replace(self.token(at), if self.is(at + 1, b')') { "" } else { "," });
            }
            _ => {}
        }
    }

    /// Repairs the form that the word at `at` starts, if it starts one, and returns what follows.
    pub(super) fn repair_word(&mut self, at: usize) -> Option<usize> {
        let before = at.wrapping_sub(1);
        let after = self.after_parens(at + 1);
        let is_listed = matches!(self.shape(before), Shape::Mark(b',' | b'(' | b'<'));
        let end = match self.text(at) {
            // `CHECK_THROWS(throw Failure())`
            "throw" if is_listed => at + 1,
            // `using typename Base::Item;`
            "typename" if self.text(before) == "using" => at + 1,
            // `new const Cart()`
            "const" if self.text(before) == "new" => at + 1,
            // A macro among a template's parameters.
            _ if is_listed && self.is_declaring() && !self.is_in_parens() => {
                let end = after.filter(|&end| self.is(end, b'>') || self.is(end, b','))?;
                if self.word(at)? != Word::MacroLike {
                    return None;
                }
                self.draft.hide(self.span(at, end), "T");
                return Some(end);
            }
            _ => return None,
        };
        self.draft.blank(self.span(at, end));
        Some(end)
    }

    /// Hides a `typeof(…)`, and all but the last operand of a `decltype(a, b)`. It ends before
    /// `end`.
    pub(super) fn computed_type(&mut self, keyword: usize, end: usize) {
        if self.text(keyword) != "decltype" {
            return self.draft.hide(self.span(keyword, end), "T");
        }
        let open = keyword + 1;
        let mut at = open + 1;
        let mut angles = 0;
        let mut last = open + 1;
        while at < end - 1 {
            match self.shape(at) {
                Shape::Mark(b'<') if self.is(at + 1, b'<') => at += 1,
                Shape::Mark(b'<' | b'{') => angles += 1,
                Shape::Mark(b'>' | b'}') => angles -= 1,
                Shape::Mark(b',') if angles <= 0 => last = at + 1,
                _ => {}
            }
            at = self.after_parens(at).unwrap_or(at + 1);
        }
        if last > open + 1 {
            self.draft.hide(self.span(open + 1, last), "");
        }
    }

    /// The word before the innermost open parenthesis.
    pub(super) fn callee(&self) -> Option<Word> {
        self.word(self.parens.last()?.wrapping_sub(1))
    }

    fn is_range(&self, dot: usize) -> bool {
        let is_bound = |at| matches!(self.shape(at), Shape::Word | Shape::Number | Shape::Text);
        !self.is_cpp
            && self.is(dot + 1, b'.')
            && self.is(dot + 2, b'.')
            && is_bound(dot.wrapping_sub(1))
            && is_bound(dot + 3)
    }

    /// `compare(a, <=, b)`.
    fn operator_as_argument(&mut self, separator: usize) {
        let is_operator =
            |at| matches!(self.shape(at), Shape::Mark(mark) if b"+-*/%&|^<>=!".contains(&mark));
        if self.is(separator + 1, b'.')
            && self.is(separator + 4, b')')
            && self.is(separator + 3, b'.')
        {
            // `CATCH(...)`
            if self.inside() == Braces::Code
                && self.word(separator.wrapping_sub(1)) == Some(Word::MacroLike)
            {
                self.draft.blank(self.span(separator + 1, separator + 4));
            }
            return;
        }
        let length = (separator + 1..separator + 4)
            .take_while(|&at| is_operator(at))
            .count();
        let end = separator + 1 + length;
        let is_argument = self.is(end, b',') || (self.is(end, b')') && self.is(separator, b','));
        if length > 0 && is_argument && (self.is(separator, b'(') || self.is_in_parens()) {
            self.draft.replace(self.span(separator + 1, end), "0");
        }
    }

    fn repair_star(&mut self, star: usize) {
        let before = star.wrapping_sub(1);
        let is_in_type = |at: &usize| {
            matches!(
                self.shape(*at),
                Shape::Word | Shape::Scope | Shape::Mark(b'<' | b'>' | b'*' | b',')
            )
        };
        let earlier = (0..star).rev().take(MAX_TYPE_TOKENS).take_while(is_in_type);
        let after_stars = star + 1 + usize::from(self.is(star + 1, b'*'));
        match self.shape(before) {
            // `object->*member`
            Shape::Arrow => self.draft.replace(self.span(before, star + 1), "+"),
            // `(Class::*member)`
            Shape::Scope => {
                let class = earlier.take_while(|&at| {
                    self.shape(at) == Shape::Scope || self.shape(at + 1) == Shape::Scope
                });
                if let Some(first) = class.last().filter(|&first| self.follows(first, b'(')) {
                    self.draft.hide(self.span(first, star), "");
                }
            }
            // `new Item*[size]`
            _ if self.is(after_stars, b'[') && earlier.clone().any(|at| self.text(at) == "new") => {
                self.draft.blank(self.span(star, after_stars));
            }
            // A parameter with a default and no name.
            _ if self.is(star + 1, b'=')
                && self.token(star).end < self.span(star + 1, star + 2).start =>
            {
                self.draft.blank(self.token(star));
            }
            _ => {}
        }
    }
}
