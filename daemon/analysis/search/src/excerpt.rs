//! The lines of a hit that are worth showing.

use std::cmp::Reverse;

use fgd_facts::Span;

use crate::mask::is_in_string_or_comment;
use crate::query::TermSet;
use crate::words::{for_each_word, with_term_cache};
use crate::{Query, mask_part};

const LONGEST_LINE: usize = 120;

pub struct Excerpt {
    /// The first and the last line of the passage that are not blank.
    pub lines: (u32, u32),
    /// The first of the lines with the most words of the query; none for an empty file.
    pub best: Option<Line>,
}

pub struct Line {
    pub number: u32,
    /// Trimmed, cut to 120 bytes around the first match, and with credentials masked.
    pub text: String,
    /// The words on it that matched, as they are written.
    pub words: Vec<String>,
}

impl Query<'_> {
    /// Reads `span` of the file at `path`, whose whole text is `text`.
    pub fn excerpt(&self, path: &str, text: &str, span: Span) -> Excerpt {
        let content = span.text(text).trim();
        let offset = (content.as_ptr() as usize)
            .wrapping_sub(text.as_ptr() as usize)
            .min(text.len());
        let start = text[..offset].rfind('\n').map_or(0, |before| before + 1);
        let end = (offset + content.len()).min(text.len());
        let end = text[end..]
            .find('\n')
            .map_or(text.len(), |after| end + after);
        let first = 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() as u32;
        let masked = mask_part(path, text, start..end);
        let matches = (first..)
            .zip(masked.lines())
            .map(|(number, line)| (self.matches(line), number, line));
        let is_one_name = !self.text.trim().contains(char::is_whitespace);
        let best = matches.max_by_key(|((terms, words), number, line)| {
            // Of `log("RetryLimit is low")` and `if n > RetryLimit`, the second uses the name.
            let is_use = is_one_name
                && words
                    .iter()
                    .any(|(offset, _)| !is_in_string_or_comment(&line[..*offset]));
            (terms.count_ones(), is_use, Reverse(*number))
        });
        let best = best.map(|((_, words), number, line)| {
            let text = window(line, words.first().map_or(0, |word| word.0)).to_owned();
            Line {
                number,
                text,
                words: words.iter().map(|word| word.1.to_owned()).collect(),
            }
        });
        Excerpt {
            lines: (first, first + masked.matches('\n').count() as u32),
            best,
        }
    }

    /// Whether `text` holds any word of the query.
    pub fn matches_any(&self, text: &str) -> bool {
        self.matches(text).0 != 0
    }

    /// The query's terms on a line, and the words that hold them with their offsets.
    fn matches<'l>(&self, line: &'l str) -> (TermSet, Vec<(usize, &'l str)>) {
        let mut terms = 0;
        let mut words = Vec::new();
        with_term_cache(|cache| {
            for_each_word(line, |offset, word| {
                let before = terms;
                cache.for_each_term(word, |term| {
                    terms |= self.position(term).map_or(0, |at| 1 << at)
                });
                if terms != before {
                    words.push((offset, word));
                }
            });
        });
        (terms, words)
    }
}

fn window(line: &str, first_match: usize) -> &str {
    let indent = line.len() - line.trim_start().len();
    let is_in_view =
        first_match < indent + LONGEST_LINE * 3 / 4 || line.len() <= indent + LONGEST_LINE;
    let rest = if is_in_view {
        line
    } else {
        &line[line.floor_char_boundary(first_match - LONGEST_LINE / 4)..]
    };
    let rest = rest.trim_start();
    rest[..rest.floor_char_boundary(LONGEST_LINE)].trim_end()
}
