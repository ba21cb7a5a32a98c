//! Edits to a file's text that keep a grammar from misreading it. Nothing moves, so the tree's
//! offsets are the file's.

use std::borrow::Cow;
use std::iter::repeat_n;

use fgd_facts::{Lexeme, LowerError, Span};
use fgd_syntax::{Grammar, Tree, Vocabulary};

/// A source, copied when it is first edited.
pub struct Rewrite<'s> {
    text: Cow<'s, str>,
    /// The text that the grammar does not see as it is written.
    edits: Vec<(Span, Lexeme)>,
    /// Kept between edits, so that an edit allocates nothing.
    replacement: String,
}

impl<'s> Rewrite<'s> {
    pub fn new(source: &'s str) -> Rewrite<'s> {
        Rewrite {
            edits: Vec::new(),
            text: Cow::Borrowed(source),
            replacement: String::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_edited(&self) -> bool {
        !self.edits.is_empty()
    }

    /// Puts `text`, padded with spaces, in place of `span`. Does nothing if there is no room.
    pub fn put(&mut self, span: Span, text: &str) {
        let range = span.start as usize..span.end as usize;
        let Some(room) = self.text.get(range.clone()).map(str::len) else {
            return;
        };
        if let Some(padding) = room.checked_sub(text.len()) {
            self.replacement.clear();
            self.replacement.push_str(text);
            self.replacement.extend(repeat_n(' ', padding));
            self.text.to_mut().replace_range(range, &self.replacement);
            self.edits.push((span, Lexeme::Unparsed));
        }
    }

    pub fn blank(&mut self, span: Span) {
        self.put(span, "");
    }

    /// Blanks code that the build leaves out.
    pub fn leave_out(&mut self, span: Span) {
        self.blank(span);
        if let Some((edited, lexeme)) = self.edits.last_mut()
            && *edited == span
        {
            *lexeme = Lexeme::Inactive;
        }
    }

    /// Parses the `regions` of the edited text; none means all of it.
    pub fn parse<K: Vocabulary>(
        &self,
        grammar: &Grammar<K>,
        regions: &[Span],
    ) -> Result<Tree<K>, LowerError> {
        grammar
            .parse_regions(&self.text, regions)
            .map(|tree| tree.with_edits(&self.edits))
    }

    /// See [`Grammar::parse_blanked`].
    pub fn parse_blanked<K: Vocabulary>(
        &self,
        grammar: &Grammar<K>,
    ) -> Result<Tree<K>, LowerError> {
        grammar
            .parse_blanked(&self.text)
            .map(|tree| tree.with_edits(&self.edits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_every_offset_or_is_not_made() {
        let mut code = Rewrite::new("try café()");
        code.put(Span::new(0, 3), "longer");
        code.blank(Span::new(4, 8));
        assert!(!code.is_edited());
        code.put(Span::new(4, 9), "x");
        assert_eq!(code.text(), "try x    ()");
    }
}
