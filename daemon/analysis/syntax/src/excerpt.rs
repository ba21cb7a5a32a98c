//! The code of a template or a notebook, put together as one text that a grammar can parse.

use fgd_facts::{LowerError, Span};

use crate::{Grammar, Tree, Vocabulary};

/// Pieces of a file in their order, with glue between them.
///
/// ```text
/// <li>@foreach($trips as $trip) {{ $trip->name }} @endforeach</li>
///     foreach($trips as $trip){ echo $trip->name; }
/// ```
///
/// The tree has the file's offsets, and glue has no extent in it. So glue should name nothing.
pub struct Excerpt<'s> {
    source: &'s str,
    text: String,
    pieces: Vec<Piece>,
}

struct Piece {
    /// Where it starts in the excerpt.
    start: u32,
    in_source: Span,
}

impl<'s> Excerpt<'s> {
    pub fn new(source: &'s str) -> Excerpt<'s> {
        Excerpt {
            source,
            text: String::new(),
            pieces: Vec::new(),
        }
    }

    /// An excerpt of one piece.
    pub fn of(source: &'s str, before: &str, code: Span, after: &str) -> Excerpt<'s> {
        let mut excerpt = Excerpt::new(source);
        excerpt.wrap(before, code, after);
        excerpt
    }

    /// Adds a piece of the file, which must not start before the end of the last.
    pub fn code(&mut self, code: Span) {
        let text = code.text(self.source);
        if !text.is_empty() {
            self.pieces.push(Piece {
                start: self.text.len() as u32,
                in_source: code,
            });
            self.text.push_str(text);
        }
    }

    pub fn glue(&mut self, glue: &str) {
        self.text.push_str(glue);
    }

    /// Adds a piece of the file with glue on both sides.
    pub fn wrap(&mut self, before: &str, code: Span, after: &str) {
        self.glue(before);
        self.code(code);
        self.glue(after);
    }

    pub fn parse<K: Vocabulary>(&self, grammar: &Grammar<K>) -> Result<Tree<K>, LowerError> {
        let mut tree = grammar.parse(&self.text)?;
        let flat = &mut tree.flat;
        let nodes = flat.slots.iter_mut().map(|slot| &mut slot.span);
        let lexemes = flat.lexemes.iter_mut().map(|(span, _)| span);
        for span in nodes.chain(lexemes).chain(&mut flat.comments) {
            *span = self.in_source(*span);
        }
        flat.first_error = flat.first_error.map(|offset| self.start_in_source(offset));
        Ok(tree)
    }

    fn in_source(&self, span: Span) -> Span {
        let start = self.start_in_source(span.start);
        // An end belongs to the piece before it, even where the next one follows at once.
        let before_end = self.pieces.partition_point(|piece| piece.start < span.end);
        Span::new(start, self.after_pieces(before_end, span.end).max(start))
    }

    fn start_in_source(&self, offset: u32) -> u32 {
        let started = self.pieces.partition_point(|piece| piece.start <= offset);
        self.after_pieces(started, offset)
    }

    /// Where `offset` is in the file, given the number of pieces that it follows or is in.
    fn after_pieces(&self, count: usize, offset: u32) -> u32 {
        match self.pieces[..count].last() {
            Some(piece) => (piece.in_source.start + offset - piece.start).min(piece.in_source.end),
            None => self.pieces.first().map_or(0, |first| first.in_source.start),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_found_where_it_was_and_glue_nowhere() {
        let source = "é <one> and <two><three>";
        let mut excerpt = Excerpt::of(source, "if(", Span::new(4, 7), "){");
        excerpt.code(Span::new(14, 17));
        excerpt.wrap("", Span::new(19, 24), "}");
        assert_eq!(excerpt.text, "if(one){twothree}");
        let original = |part: &str| {
            let start = excerpt.text.find(part).unwrap();
            let span = excerpt.in_source(Span::from(start..start + part.len()));
            span.text(source)
        };
        let parts = ["if", "one", "(one)", "){", "two", "three", "twothree}"];
        let expected = ["", "one", "one", "", "two", "three", "two><three"];
        assert_eq!(parts.map(original), expected);
    }
}
