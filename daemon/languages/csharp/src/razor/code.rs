//! Reads Razor's code, from each `@`.

use fgd_common::embedded::brackets::{bracketed, outside_brackets, token_length};
use fgd_common::embedded::leading_name;
use fgd_facts::Span;

use super::{MAX_DEPTH, Scanner};

const STATEMENTS: &str = "if for foreach while do switch try lock";
/// The words that take the rest of their line.
const DIRECTIVES: &str = "addTagHelper attribute implements inherits inject layout model \
     namespace preservewhitespace removeTagHelper rendermode section tagHelperPrefix \
     typeparam using";

/// Where a stretch of code ends.
#[derive(Clone, Copy, PartialEq)]
enum End {
    /// Before the `}` of the block that it is in.
    Block,
    /// After its own first block, or its `;`.
    Statement,
}

impl Scanner<'_> {
    /// Reads what follows an `@` in markup.
    pub(super) fn transition(&mut self) {
        let word = leading_name(self.rest());
        let after = &self.rest()[word.len()..];
        let next = after.trim_start().chars().next().unwrap_or(' ');
        let is_among = |words: &str| words.split(' ').any(|known| known == word);
        if self.rest().starts_with('*') {
            self.comment();
        } else if self.eat("{") {
            self.block();
        } else if matches!(word, "code" | "functions") && next == '{' {
            self.take_until(|next| next == '{');
            self.take(1);
            let was_in_members = std::mem::replace(&mut self.is_in_members, true);
            self.block();
            self.is_in_members = was_in_members;
        } else if is_among(STATEMENTS) || (word == "using" && next == '(') {
            self.statement(word);
        } else if word == "page" && after.starts_with(char::is_whitespace) && self.starts_line() {
            // Its route is optional, and may hold braces: `@page "{id:int}"`.
            self.take(word.len());
            let route = self.take_until(|next| next == '\n');
            self.parts.directives.push((word, route.trim()));
        } else if is_among(DIRECTIVES) && after.starts_with([' ', '\t']) && self.starts_line() {
            self.take(word.len());
            let line = self.take_until(|next| matches!(next, '\n' | '{' | ';'));
            self.parts.directives.push((word, line.trim()));
        } else {
            self.expression();
        }
    }

    /// Whether the `@` that was just read is the first thing on its line.
    fn starts_line(&self) -> bool {
        let before = self.source[..self.offset - 1].trim_end_matches([' ', '\t', '\u{feff}']);
        before.is_empty() || before.ends_with('\n')
    }

    fn comment(&mut self) {
        let start = self.offset - 1;
        self.take(1);
        self.take(
            self.rest()
                .find("*@")
                .map_or(self.rest().len(), |end| end + 2),
        );
        self.parts.comments.push(Span::from(start..self.offset));
    }

    /// `@(price * 2)`, or `@await cart?.Items[0].Total()`, which ends at the first thing that cannot
    /// continue it.
    fn expression(&mut self) {
        let start = self.offset;
        if self.rest().starts_with('(') {
            self.brackets();
            return self.keep_expression(start);
        }
        self.eat("await ");
        while !self.take(leading_name(self.rest()).len()).is_empty() {
            while self.rest().starts_with(['(', '[']) {
                self.brackets();
            }
            let continues = |dot: &&str| {
                let member = self.rest().strip_prefix(*dot);
                member.is_some_and(|it| {
                    it.starts_with(|first: char| first.is_alphabetic() || first == '_')
                })
            };
            match [".", "?.", "!."].into_iter().find(continues) {
                Some(dot) => _ = self.take(dot.len()),
                None => break,
            }
        }
        self.keep_expression(start);
    }

    /// A bracket that is never closed takes the rest of the file.
    fn brackets(&mut self) {
        self.take(bracketed(self.rest()).map_or(self.rest().len(), |inside| inside.len() + 2));
    }

    /// The code up to the `quote` that ends an attribute. Quotes in its brackets are its own.
    pub(super) fn quoted_expression(&mut self, quote: char) {
        let start = self.offset;
        let end = outside_brackets(self.rest()).find(|&(_, byte)| char::from(byte) == quote);
        self.take(end.map_or(self.rest().len(), |(length, _)| length));
        self.keep_expression(start);
    }

    /// Its variables are seen by the markup after it, so its braces are left out.
    fn block(&mut self) {
        self.code(End::Block);
        self.eat("}");
        self.output().glue("\n");
    }

    fn statement(&mut self, keyword: &str) {
        let continuations: &[&str] = match keyword {
            "if" => &["else"],
            "try" => &["catch", "finally"],
            "do" => &["while"],
            _ => &[],
        };
        self.code(End::Statement);
        while continuations.contains(&leading_name(self.rest().trim_start())) {
            self.code(End::Statement);
        }
    }

    fn code(&mut self, end: End) {
        if self.depth == MAX_DEPTH {
            self.take(self.rest().len());
            return;
        }
        self.depth += 1;
        let mut kept_from = self.offset;
        let mut brackets = 0_usize;
        // Markup can only stand where a statement can.
        let mut starts_statement = true;
        while let Some(&byte) = self.rest().as_bytes().first() {
            let rest = self.rest().as_bytes();
            let is_markup = match rest {
                [b'@', b'*' | b'<' | b':', ..] => true,
                [b'<', next, ..] => {
                    starts_statement && (next.is_ascii_alphabetic() || *next == b'!')
                }
                [b'@', next, ..] => starts_statement && !matches!(next, b'"' | b'$'),
                _ => false,
            };
            if is_markup {
                self.keep(kept_from);
                self.markup_in_code();
                kept_from = self.offset;
                continue;
            }
            if byte == b'}' && brackets == 0 {
                break;
            }
            let token = self.take(verbatim_length(rest).unwrap_or_else(|| token_length(rest)));
            match byte {
                b'(' | b'[' | b'{' => brackets += 1,
                b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            let is_comment = byte == b'/' && token.len() > 1;
            if !byte.is_ascii_whitespace() && !is_comment {
                starts_statement = matches!(byte, b'{' | b'}' | b';' | b':');
            }
            if end == End::Statement && brackets == 0 && matches!(byte, b'}' | b';') {
                break;
            }
        }
        self.keep(kept_from);
        self.depth -= 1;
    }

    fn markup_in_code(&mut self) {
        if self.eat("@:") {
            self.text_until(|next| next == '\n');
        } else if self.rest().starts_with("@<") {
            // A piece of markup as a value.
            self.take(1);
            self.output().glue("()=>{");
            self.element();
            self.output().glue("}");
        } else if self.eat("@") {
            self.transition();
        } else if self.eat("<!") {
            let closer = if self.eat("--") { "-->" } else { ">" };
            self.take(self.rest().find(closer).unwrap_or(self.rest().len()));
            self.eat(closer);
        } else {
            self.element();
        }
    }

    /// Keeps the text from `start` up to here.
    fn keep(&mut self, start: usize) {
        let code = Span::from(start..self.offset);
        self.output().code(code);
    }
}

/// The length of the `@"C:\"` that `code` starts with.
fn verbatim_length(code: &[u8]) -> Option<usize> {
    let text = code.strip_prefix(b"@\"")?;
    Some(text.iter().position(|&byte| byte == b'"')? + 3)
}
