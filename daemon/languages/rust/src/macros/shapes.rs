//! What plain syntax the input of a macro resembles.

use std::ops::Range;

use crate::tokens::{TokenKind, Tokens, is_capitalised};

impl Tokens<'_> {
    /// Whether the macro's input is quoted or data, so that no name in it is a use.
    pub fn is_quotation(&self, name: usize) -> bool {
        let name = self.text(name);
        name.contains("quote") || matches!(name, "stringify" | "cfg")
    }

    pub(super) fn looks_like_items(&self, range: Range<usize>) -> bool {
        let mut first = range.start;
        while first < range.end {
            first = match (self.text(first), self.text(first + 1)) {
                ("#", "[") => self.after(first + 1),
                ("#", "!") => self.after(first + 2),
                // In a transcriber: a repetition, or a visibility.
                ("$", "(") => first + 2,
                (")" | "*" | "+" | "?", _) => first + 1,
                _ if self.kind(first) == TokenKind::Metavariable
                    && self.kind(first + 1) == TokenKind::Word =>
                {
                    first + 1
                }
                ("pub" | "impl" | "extern" | "macro_rules", _) => return true,
                (
                    "fn" | "use" | "mod" | "struct" | "enum" | "trait" | "type" | "static"
                    | "const",
                    _,
                ) => {
                    return self.is_name(first + 1);
                }
                ("async" | "unsafe", next) => {
                    return matches!(next, "fn" | "unsafe" | "impl" | "trait" | "extern");
                }
                _ => match self.path_from(first).end {
                    bang if self.text(bang) != "!" || self.text(bang + 1) != "{" => return false,
                    bang if self.text(bang - 1).starts_with("cfg_") => return true,
                    bang => bang + 2,
                },
            };
        }
        false
    }

    /// Whether the input is expressions, give or take the separators and sigils that logging macros
    /// add.
    pub(super) fn looks_like_expressions(&self, range: Range<usize>) -> bool {
        let is_foreign = |index: usize| match self.text(index) {
            "#" | "@" | "dyn" | "impl" | "fn" | "where" | "pub" | "struct" | "enum" => true,
            "," | "=>" | ";" | ":" | "=" | ">" | "+" | "." => index == range.start,
            "<" => index == range.start && self.text(index + 2) != "as",
            // A JSON object.
            "{" | "[" => self
                .trees(index + 1..index + 3)
                .any(|key| self.text(key).starts_with('"') && self.text(key + 1) == ":"),
            word => {
                is_capitalised(word)
                    && self.text(index + 1) == "<"
                    && self.span(index).end == self.span(index + 1).start
            }
        };
        !self.trees(range.clone()).any(is_foreign)
    }

    /// The trees of `range` that are outside closure parameters and type arguments, whose commas
    /// part nothing.
    pub(super) fn top_level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let start = range.start;
        let mut angles = 0_u32;
        let mut in_pipes = false;
        self.trees(range).filter(move |&index| {
            let starts_operand = index == start
                || matches!(
                    self.before(index),
                    "," | "=" | "=>" | "move" | "async" | "&"
                );
            match self.text(index) {
                "|" if in_pipes || starts_operand => in_pipes = !in_pipes,
                "<" if angles > 0 || starts_operand || self.before(index) == "::" => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                _ => {}
            }
            angles == 0 && !in_pipes
        })
    }
}
