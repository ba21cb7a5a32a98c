//! Takes long runs of white space out of a text, which the lexer would otherwise read a character
//! at a time.

use fgd_facts::Span;
use memchr::memmem::Finder;

use crate::node::Flat;

const LONG_RUN: &str = "        ";

pub(crate) struct Squeezed {
    pub text: String,
    /// For each run, where its one remaining character is, and how many bytes are gone up to there.
    gaps: Vec<(u32, u32)>,
}

impl Squeezed {
    pub fn of(source: &str) -> Squeezed {
        let mut text = String::with_capacity(source.len());
        let mut gaps = Vec::new();
        let finder = Finder::new(LONG_RUN);
        let mut rest = source;
        while let Some(found) = finder.find(rest.as_bytes()) {
            let before = rest[..found].trim_ascii_end();
            let after = rest[found..].trim_ascii_start();
            let run = &rest[before.len()..rest.len() - after.len()];
            text.push_str(before);
            // After a backslash, each line end counts.
            if before.ends_with('\\') {
                text.push_str(run);
            } else {
                gaps.push((
                    text.len() as u32,
                    (source.len() - after.len() - text.len() - 1) as u32,
                ));
                text.push(if run.contains('\n') { '\n' } else { ' ' });
            }
            rest = after;
        }
        text.push_str(rest);
        Squeezed { text, gaps }
    }

    /// Turns offsets into the text into offsets into the source.
    pub fn restore_offsets(&self, flat: &mut Flat) {
        self.restore(flat.slots.iter_mut().map(|slot| &mut slot.span));
        self.restore(flat.comments.iter_mut());
        self.restore(flat.lexemes.iter_mut().map(|(span, _)| span));
        flat.first_error = flat
            .first_error
            .map(|offset| offset + self.gone(self.gaps_before(offset, 0)));
    }

    /// `spans` are in the order of their starts.
    fn restore<'a>(&self, spans: impl Iterator<Item = &'a mut Span>) {
        let mut passed = 0;
        for span in spans {
            passed += self.gaps[passed..]
                .iter()
                .take_while(|gap| gap.0 < span.start)
                .count();
            *span = Span::new(
                span.start + self.gone(passed),
                span.end + self.gone(self.gaps_before(span.end, passed)),
            );
        }
    }

    fn gaps_before(&self, offset: u32, at_least: usize) -> usize {
        match &self.gaps[at_least..] {
            // Most nodes hold no gap.
            [next, ..] if next.0 >= offset => at_least,
            further => at_least + further.partition_point(|gap| gap.0 < offset),
        }
    }

    fn gone(&self, gaps: usize) -> u32 {
        gaps.checked_sub(1).map_or(0, |last| self.gaps[last].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_found_where_it_was() {
        let source = "         one two\n\n          three \\\n         four         é          ";
        let squeezed = Squeezed::of(source);
        assert_eq!(squeezed.text, " one two\nthree \\\n         four é ");
        let phrases = ["one", "one two\nthree", "two", "three", "four é", "é"];
        let mut spans = phrases.map(|phrase| {
            squeezed
                .text
                .find(phrase)
                .map(|at| Span::from(at..at + phrase.len()))
                .unwrap()
        });
        squeezed.restore(spans.iter_mut());
        let expected = [
            "one",
            "one two\n\n          three",
            "two",
            "three",
            "four         é",
            "é",
        ];
        assert_eq!(spans.map(|span| span.text(source)), expected);
    }
}
