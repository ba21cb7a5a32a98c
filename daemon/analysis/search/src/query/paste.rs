//! Finds the one line that matters in a pasted report or trace, and drops the boilerplate.

use crate::words::{Term, for_each_word};

/// A text of no more words than this is a question, even if it is wrapped.
const LONGEST_QUESTION: usize = 30;
const SHORTEST_SENTENCE: usize = 4;
/// Of a longer text the middle is dropped: a trace has its message at one end or the other.
const MOST_LINES: usize = 400;

pub(super) struct Paste<'t> {
    pub headline: &'t str,
    pub details: Vec<&'t str>,
}

impl<'t> Paste<'t> {
    pub fn new(text: &'t str) -> Paste<'t> {
        let text = text.trim();
        let is_short = text.split_whitespace().nth(LONGEST_QUESTION).is_none();
        let is_wrapped = |line: &str| line.starts_with(char::is_lowercase) && !is_frame(line);
        if is_short && text.lines().skip(1).all(is_wrapped) {
            return Paste {
                headline: text,
                details: Vec::new(),
            };
        }
        let mut details = content_lines(text);
        if details.len() > MOST_LINES {
            details.drain(MOST_LINES / 2..details.len() - MOST_LINES / 2);
        }
        let Some(position) = details.iter().position(|line| can_be_headline(line)) else {
            return Paste {
                headline: text.lines().next().unwrap_or_default(),
                details,
            };
        };
        let (headline, rest) = details[position].split_at(first_sentence_length(details[position]));
        details[position] = rest;
        Paste {
            headline: headline.trim_matches(['#', '*', ' ']),
            details,
        }
    }
}

/// The lines that the reporter wrote, as far as their form tells them from the template's.
fn content_lines(text: &str) -> Vec<&str> {
    let outside_comments = text
        .split("<!--")
        .enumerate()
        .map(|(index, piece)| match index {
            0 => piece,
            _ => piece.split_once("-->").map_or(piece, |(_, after)| after),
        });
    let lines = outside_comments.flat_map(str::lines).map(str::trim_end);
    let is_content = |(index, line): &(usize, &str)| {
        let is_heading = line.starts_with('#') || (line.starts_with("**") && line.ends_with("**"));
        let is_checkbox = ["- [ ]", "- [x]", "- [X]"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark));
        !line.is_empty() && !is_checkbox && (!is_heading || *index == 0)
    };
    lines
        .enumerate()
        .filter(is_content)
        .map(|(_, line)| line)
        .collect()
}

fn can_be_headline(line: &str) -> bool {
    let mut says_something = false;
    for_each_word(line, |_, word| {
        says_something |= !is_boilerplate_word(word) && Term::of(word).is_some()
    });
    let is_code = line.starts_with(char::is_whitespace) || line.starts_with("```");
    says_something && !is_code && !is_frame(line)
}

/// A line of a stack trace, other than its message.
pub(crate) fn is_frame(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("Traceback (")
        || line.starts_with("File \"")
        || (line.starts_with("at ") && line.contains(':'))
}

/// All of a line that is short enough for a title, and of a paragraph its first sentence.
fn first_sentence_length(line: &str) -> usize {
    if line.split_whitespace().nth(LONGEST_QUESTION).is_none() {
        return line.len();
    }
    let mut length = 0;
    for (count, word) in (1..=LONGEST_QUESTION).zip(line.split_inclusive(' ')) {
        let is_long_enough = count >= SHORTEST_SENTENCE;
        if is_long_enough && word.starts_with(['#', '<']) {
            break;
        }
        length += word.len();
        if is_long_enough && word.trim_end().ends_with(['.', '?', '!']) {
            break;
        }
    }
    length
}

/// Words that reports use whatever they are about.
#[rustfmt::skip]
pub(super) fn is_boilerplate_word(word: &str) -> bool {
    matches!(
        word.to_ascii_lowercase().as_str(),
        "actual" | "additional" | "also" | "behavior" | "behaviour" | "browser" | "bug" | "checklist"
            | "clear" | "com" | "concise" | "context" | "could" | "current" | "describe"
            | "description" | "docs" | "documentation" | "environment" | "error" | "example"
            | "expected" | "feature" | "file" | "following" | "github" | "happened" | "happens"
            | "hello" | "hi" | "http" | "https" | "install" | "installed" | "issue" | "just" | "last"
            | "latest" | "like" | "line" | "linux" | "logs" | "macos" | "minimal" | "no" | "os"
            | "packages" | "platform" | "please" | "problem" | "py" | "python" | "recent" | "release"
            | "report" | "reproduce" | "response" | "run" | "screenshots" | "see" | "seems" | "site"
            | "steps" | "summary" | "test" | "tests" | "thanks" | "think" | "title" | "traceback"
            | "ubuntu" | "use" | "used" | "using" | "version" | "windows" | "work" | "works"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_headline_is_the_first_line_that_says_something() {
        let long_line = format!("Totals lose a cent. {}", "And so on. ".repeat(20));
        for text in [
            "Totals lose a cent.",
            "# Totals lose a cent.\r\n\r\nIt began on Monday.",
            "<!-- Read\nthe guide -->\n### Describe the bug\n- [x] I searched\nTotals lose a cent.",
            "Traceback (most recent call last):\n  File \"a.py\", line 1\n    pay()\nTotals lose a cent.",
            &long_line,
        ] {
            assert_eq!(Paste::new(text).headline, "Totals lose a cent.", "{text}");
        }
    }

    #[test]
    fn a_wrapped_question_stays_whole() {
        assert_eq!(
            Paste::new("where is tax\nrounded").headline,
            "where is tax\nrounded"
        );
    }
}
