//! Writes the copy of the source that the grammar reads.

use fgd_common::{InactiveCode, Rewrite};
use std::ops::Range;

use fgd_facts::Span;
use rustc_hash::FxHashSet;

use super::definitions::Known;
use super::{Invocation, Macros};
use crate::cfg;
use crate::tokens::{TokenKind, Tokens, is_capitalised, is_keyword};

/// Macros below this many delimiters are left as they are.
const MAX_NESTING: u32 = 128;
/// Items are parsed as the body of this module.
const WRAPPER: &str = "mod m";

/// What may stand at a place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Items,
    Code,
    Types,
}

pub(super) struct Rewriter<'t, 's> {
    pub tokens: &'t Tokens<'s>,
    pub opaque: &'t FxHashSet<usize>,
    pub code: Rewrite<'s>,
    pub macros: Macros<'s>,
    pub respelled: Vec<usize>,
    pub known: Known<'s>,
    inactive: Vec<Span>,
    depth: u32,
}

/// The copy, the macros in it, and the opening token of each group that the grammar is to read as
/// code. The groups in `opaque` stay token trees.
pub(super) fn rewrite<'s>(
    tokens: &Tokens<'s>,
    opaque: &FxHashSet<usize>,
) -> (Rewrite<'s>, Macros<'s>, Vec<usize>) {
    let mut rewriter = Rewriter {
        tokens,
        opaque,
        code: Rewrite::new(tokens.source),
        macros: Macros::default(),
        respelled: Vec::new(),
        known: Known::new(tokens.source.len()),
        inactive: Vec::new(),
        depth: 0,
    };
    // White space is the cheapest thing to parse.
    tokens
        .comments
        .iter()
        .for_each(|&comment| rewriter.code.blank(comment));
    rewriter.walk(tokens.all(), Context::Items);
    rewriter.finish_definitions();
    rewriter.macros.inactive = InactiveCode::new(rewriter.inactive);
    (rewriter.code, rewriter.macros, rewriter.respelled)
}

impl Rewriter<'_, '_> {
    pub(super) fn walk(&mut self, range: Range<usize>, context: Context) {
        if self.depth == MAX_NESTING {
            return;
        }
        self.depth += 1;
        let tokens = self.tokens;
        let plain = if context == Context::Code {
            (Context::Code, Context::Code)
        } else {
            (Context::Types, Context::Types)
        };
        // What the current statement holds from here on, and what its braces will hold.
        let (mut here, mut body) = plain;
        let mut index = range.start;
        let mut statement = range.start;
        while index < range.end {
            let text = tokens.text(index);
            let mut next = tokens.after(index);
            match text {
                "#" if matches!(tokens.text(next), "[" | "!") => {
                    next = tokens.after(next + usize::from(tokens.text(next) == "!"));
                    statement = if statement == index { next } else { statement };
                }
                // The grammar lacks the `safe fn` and `safe static` of an `unsafe extern` block.
                "safe" if matches!(tokens.text(next), "fn" | "static") => self.blank(index..next),
                "unsafe" if tokens.text(next) == "extern" => self.blank(index..next),
                "fn" if tokens.is_name(next) => (here, body) = (Context::Types, Context::Code),
                "mod" | "trait" | "impl" | "extern" if (here, body) == plain => {
                    here = Context::Types;
                    body = Context::Items;
                }
                "struct" | "enum" | "type" => (here, body) = (Context::Types, Context::Types),
                "const" | "static" if context == Context::Items && (here, body) == plain => {
                    body = Context::Code
                }
                "=" if body == Context::Code
                    && tokens.span(index - 1).end < tokens.span(index).start
                    && context == Context::Items =>
                {
                    here = Context::Code;
                }
                "macro_rules" if tokens.text(next) == "!" && tokens.is_group(index + 3) => {
                    next = self.definition(index)
                }
                _ if tokens.is_group(index) => {
                    self.walk(tokens.inside(index), if text == "{" { body } else { here })
                }
                _ if tokens.is_name(index) => {
                    let path = tokens.path_from(index);
                    next = path.end;
                    if tokens.text(next) == "!"
                        && tokens.is_group(next + 1)
                        && !is_keyword(tokens.before(next))
                    {
                        let is_statement =
                            index - statement <= usize::from(tokens.before(index) == "::");
                        next = tokens.after(next + 1);
                        self.invocation(
                            path,
                            if is_statement { context } else { here },
                            is_statement,
                        );
                    }
                }
                _ => {}
            }
            if matches!(tokens.before(next), ";" | "}") {
                (here, body) = plain;
                statement = next;
            }
            index = next;
        }
        self.depth -= 1;
    }

    fn invocation(&mut self, path: Range<usize>, context: Context, is_statement: bool) {
        let tokens = self.tokens;
        let name = tokens.text(path.end - 1);
        let open = path.end + 1;
        let input = tokens.inside(open);
        let head = path.start - usize::from(tokens.before(path.start) == "::")..open;
        let may_respell = context != Context::Types
            && !tokens.is_quotation(path.end - 1)
            && !self.opaque.contains(&open);
        let declares = may_respell && is_statement;
        let is_items =
            tokens.looks_like_items(input.clone()) && self.ends_like_items(input.clone());
        let has_branches = name.starts_with("cfg_")
            && !is_items
            && tokens.trees(input.clone()).any(|index| {
                tokens.text(index) == "{"
                    && (name == "cfg_if" || tokens.looks_like_items(tokens.inside(index)))
            });
        let expansion = declares.then(|| self.expand(name, open)).flatten();

        if declares && (is_items || has_branches) && self.wrap_items(head.clone()) {
            match name {
                _ if has_branches => self.branches(input),
                "bitflags" => self.bitflags(input),
                _ => self.walk(input, Context::Items),
            }
        } else {
            let takes_pattern = name.ends_with("matches") || is_capitalised(name);
            let is_code =
                may_respell && context == Context::Code && expansion.is_none() && !takes_pattern;
            if is_code && tokens.looks_like_expressions(input.clone()) {
                self.expressions(head);
            } else {
                self.blank(input);
            }
        }
        self.macros
            .invocations
            .insert(tokens.span(open).start, Invocation { path, expansion });
    }

    fn ends_like_items(&self, input: Range<usize>) -> bool {
        matches!(self.tokens.before(input.end), ";" | "}")
            || self
                .tokens
                .trees(input)
                .any(|index| self.tokens.text(index) == "static")
    }

    /// Respells `head`, and the group after it, as a module. False when there is no room.
    pub(super) fn wrap_items(&mut self, head: Range<usize>) -> bool {
        let span = Span::new(
            self.tokens.span(head.start).start,
            self.tokens.span(head.end).start,
        );
        let has_room = span.text(self.tokens.source).len() >= WRAPPER.len();
        if has_room {
            self.code.put(span, WRAPPER);
            self.delimit(head.end, *b"{}");
        }
        has_room
    }

    /// Braces become a block of statements, other delimiters the arguments of a call.
    fn expressions(&mut self, head: Range<usize>) {
        let tokens = self.tokens;
        let open = head.end;
        let input = tokens.inside(open);
        let is_block = tokens.text(open) == "{" || tokens.text(open - 2).starts_with("select");
        self.blank(if is_block { head } else { open - 1..open });
        self.delimit(open, if is_block { *b"{}" } else { *b"()" });
        for index in tokens.top_level(input.clone()) {
            let starts_part =
                index == input.start || matches!(tokens.before(index), "," | ";" | "}");
            match tokens.text(index) {
                "," | ";" | "=>" => self.replace(index, if is_block { b';' } else { b',' }),
                ":" if !is_block => self.replace(index, b'='),
                "%" | "?" if starts_part || tokens.before(index) == "=" => {
                    self.blank(index..index + 1)
                }
                "mut" if starts_part => self.blank(index..index + 1),
                "if" if is_block && tokens.before(index) == "," => self.blank(index..index + 1),
                "else" if tokens.text(index + 1) == "=>" => self.blank(index..index + 1),
                _ => {}
            }
        }
        self.walk(input, Context::Code);
    }

    /// Leaves the items of all branches of a `cfg_if!` or a `cfg_select!` side by side.
    fn branches(&mut self, input: Range<usize>) {
        let tokens = self.tokens;
        let mut holds = true;
        let mut is_decided = false;
        for index in tokens.trees(input) {
            let whole = index..tokens.after(index);
            match tokens.text(index) {
                "{" => {
                    if is_decided || !holds {
                        self.inactive.push(tokens.span_of(whole.clone()));
                    }
                    is_decided = is_decided || holds;
                    holds = true;
                    self.replace(index, b' ');
                    self.replace(whole.end - 1, b' ');
                    self.walk(tokens.inside(index), Context::Items);
                }
                text => {
                    let is_arm = tokens.is_name(index)
                        && text != "_"
                        && matches!(tokens.before(index), "{" | "}" | ",")
                        && !matches!(text, "if" | "else");
                    holds &= (text != "[" || cfg::holds(tokens, index + 3))
                        && (!is_arm || cfg::holds(tokens, index));
                    self.blank(whole);
                }
            }
        }
    }

    /// `struct Flags: u32 { … }` becomes `struct Flags;`.
    fn bitflags(&mut self, input: Range<usize>) {
        let tokens = self.tokens;
        let mut colon = None;
        for index in tokens.trees(input) {
            match (tokens.text(index), colon) {
                (":", None) => colon = Some(index),
                ("{", Some(start)) => {
                    self.blank(start..tokens.after(index));
                    self.replace(start, b';');
                    colon = None;
                }
                _ => {}
            }
        }
    }

    fn delimit(&mut self, open: usize, delimiters: [u8; 2]) {
        self.replace(open, delimiters[0]);
        self.replace(self.tokens.after(open) - 1, delimiters[1]);
        self.respelled.push(open);
    }

    /// Puts one character in the place of a punctuation token.
    fn replace(&mut self, index: usize, by: u8) {
        debug_assert!(!matches!(
            self.tokens.kind(index),
            TokenKind::Word | TokenKind::Literal
        ));
        self.code.put(
            self.tokens.span(index),
            char::from(by).encode_utf8(&mut [0; 4]),
        );
    }

    pub(super) fn blank(&mut self, range: Range<usize>) {
        self.code.blank(self.tokens.span_of(range));
    }
}
