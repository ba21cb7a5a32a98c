//! Rewrites what the grammar misreads, often without an error: it takes
//! `@Preview private fun Cart() {}` for an infix call and `make<Item>(1)` for two comparisons, and
//! gives up on a class whose body is on one line.

use fgd_common::Rewrite;
use fgd_facts::Span;

use crate::tokens::{is_in_word, tokens};

/// Brackets are matched over this many tokens.
const MAX_BRACKETED: usize = 4096;
const VISIBILITIES: [&str; 4] = ["public", "internal", "protected", "private"];

pub struct Prepared<'s> {
    pub code: Rewrite<'s>,
    /// The annotations, which the grammar never sees, in source order.
    pub annotations: Vec<Annotation>,
}

pub struct Annotation {
    pub span: Span,
    /// Its dotted name.
    pub name: Span,
}

pub fn prepare(source: &str) -> Prepared<'_> {
    let prepared = Prepared {
        code: Rewrite::new(source),
        annotations: Vec::new(),
    };
    let mut preparing = Preparing {
        source,
        tokens: tokens(source),
        prepared,
    };
    let mut at = 0;
    while at < preparing.tokens.len() {
        at = preparing.step(at).unwrap_or(at + 1);
    }
    preparing.prepared
}

struct Preparing<'s> {
    source: &'s str,
    tokens: Vec<Span>,
    prepared: Prepared<'s>,
}

impl<'s> Preparing<'s> {
    /// Rewrites what starts at one token. Returns the token to go on from, if that is not the next.
    fn step(&mut self, at: usize) -> Option<usize> {
        let token = self.tokens[at];
        let before = at.wrapping_sub(1);
        match self.text(at) {
            "@" if !(self.is_word(before) && self.touches(at)) => return self.annotation(at),
            "class" if self.text(before) != ":" => self.join_constructor(at + 2),
            "<" if self.is_word(before) && self.touches(at) => self.type_argument(at),
            "}" if at > 0 && self.between(before, at).text(self.source) == " " => {
                self.prepared.code.put(self.between(before, at), "\n")
            }
            // A guard in `when` becomes one more condition.
            "if" if self.text(at + 1) != "(" && self.text(before) != "else" => {
                self.prepared.code.put(token, ",")
            }
            word if self.is_name_read_as_keyword(word, at) => {
                self.prepared.code.put(token, &word.to_uppercase())
            }
            ";" if VISIBILITIES.contains(&self.text(at + 1)) && self.text(at + 2) == "set" => {
                self.prepared.code.blank(token)
            }
            "$" => self.prepared.code.blank(token),
            "context" if self.text(at + 1) == "(" => {
                let after = self.after_brackets(at + 1, "(", ")")?;
                let next = self.text(after);
                if VISIBILITIES.contains(&next)
                    || matches!(next, "fun" | "suspend" | "override" | "inline")
                {
                    self.prepared.code.blank(self.spanning(at, after - 1));
                }
            }
            _ => {}
        }
        None
    }

    fn is_name_read_as_keyword(&self, word: &str, at: usize) -> bool {
        let next = self.text(at + 1);
        match word {
            // A keyword in Kotlin/JS only.
            "dynamic" => true,
            "get" => next == "." || (next == "(" && self.text(at + 2) != ")"),
            "suspend" => next == "{",
            "open" | "final" | "internal" | "public" | "private" | "external" | "inline"
            | "override" | "where" | "by" => {
                matches!(next, "." | "?" | "," | ")" | "=" | "[")
                    || (next == "(" && self.touches(at + 1))
            }
            _ => false,
        }
    }

    fn annotation(&mut self, at: usize) -> Option<usize> {
        let (name, end) = self.annotation_extent(at)?;

        let span = self.spanning(at, end - 1);
        self.prepared.code.blank(span);
        self.prepared.annotations.push(Annotation {
            span,
            name: self.spanning(name.start, name.end - 1),
        });
        Some(end)
    }

    /// The tokens of the name of the annotation at `at`, and the token after all of it.
    fn annotation_extent(&self, at: usize) -> Option<(std::ops::Range<usize>, usize)> {
        if self.text(at) != "@" {
            return None;
        }
        let has_target = self.text(at + 2) == ":" && self.touches(at + 2);
        let first = at + if has_target { 3 } else { 1 };
        let after = self.after_dotted_name(first)?;
        let has_arguments = self.text(after) == "(" && self.touches(after);
        Some((
            first..after,
            if has_arguments {
                self.after_brackets(after, "(", ")")?
            } else {
                after
            },
        ))
    }

    /// Brings a primary constructor up to the line of its class, whose name ends before the token
    /// `start`.
    fn join_constructor(&mut self, start: usize) {
        let start = if self.text(start) == "<" {
            self.after_brackets(start, "<", ">").unwrap_or(start)
        } else {
            start
        };
        let mut at = start;
        while self.text(at) != "constructor" {
            match self.annotation_extent(at) {
                Some((_, end)) => at = end,
                None if VISIBILITIES.contains(&self.text(at)) || self.text(at) == "actual" => {
                    at += 1
                }
                None => return,
            }
        }
        (start..=at).for_each(|index| self.prepared.code.blank(self.between(index - 1, index)));
    }

    /// Makes `make<Item>(` into `make<*   >(`. The lowering reads the name from the file.
    fn type_argument(&mut self, at: usize) {
        let is_declaration = matches!(self.text(at.wrapping_sub(2)), "class" | "interface")
            || self.text(at - 1) == "fun";
        if !is_declaration
            && let Some(after) = self.after_dotted_name(at + 1)
            && self.touches(at + 1)
            && self.text(after) == ">"
            && matches!(self.text(after + 1), "(" | "{")
        {
            self.prepared
                .code
                .put(self.spanning(at + 1, after - 1), "*");
        }
    }

    fn after_dotted_name(&self, first: usize) -> Option<usize> {
        let dots = (first..)
            .step_by(2)
            .take_while(|&at| self.text(at + 1) == "." && self.is_word(at + 2))
            .count();
        self.is_word(first).then_some(first + 2 * dots + 1)
    }

    fn after_brackets(&self, opening: usize, open: &str, close: &str) -> Option<usize> {
        let mut depth = 0;
        let closing = (opening..self.tokens.len())
            .take(MAX_BRACKETED)
            .find(|&at| {
                depth += i32::from(self.text(at) == open) - i32::from(self.text(at) == close);
                depth == 0
            });
        closing.map(|closing| closing + 1)
    }

    /// Empty past either end.
    fn text(&self, at: usize) -> &'s str {
        self.tokens
            .get(at)
            .map_or("", |token| token.text(self.source))
    }

    fn is_word(&self, at: usize) -> bool {
        self.text(at).bytes().next().is_some_and(is_in_word)
    }

    /// Whether a token follows the one before it with no space.
    fn touches(&self, at: usize) -> bool {
        (1..self.tokens.len()).contains(&at) && self.between(at - 1, at).is_empty()
    }

    fn between(&self, first: usize, second: usize) -> Span {
        Span::new(self.tokens[first].end, self.tokens[second].start)
    }

    fn spanning(&self, first: usize, last: usize) -> Span {
        Span::new(self.tokens[first].start, self.tokens[last].end)
    }
}
