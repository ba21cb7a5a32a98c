//! Finds paths and chains of calls in macro input that no grammar fits.

use std::ops::Range;

use fgd_facts::{Expr, ExprId, Namespace, UseKind};

use super::Lowerer;
use crate::tokens::{TokenKind, is_capitalised, is_keyword};

/// Which names count as uses.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Words {
    All,
    /// A lone name in lower case is likely to be a variable of the macro's own.
    Items,
}

impl Lowerer<'_> {
    pub(super) fn token_uses(&mut self, range: Range<usize>, words: Words) {
        let tokens = self.tokens;
        let mut index = range.start;
        while index < range.end {
            let text = tokens.text(index);
            let is_declared = matches!(
                tokens.before(index),
                "fn" | "struct" | "enum" | "trait" | "mod" | "type" | "let"
            );
            let starts_path =
                (tokens.kind(index) == TokenKind::Word && !is_keyword(text) && text != "_")
                    || text == "$crate";
            index = match (text, tokens.text(index + 1)) {
                ("#", "[") => tokens.after(index + 1),
                // The rest of a chain is taken with its start. Groups are entered in turn, so
                // nothing recurses.
                _ if matches!(tokens.before(index), "." | "::")
                    && tokens.before(index - 1) != "."
                    && text != "std" =>
                {
                    index + 1
                }
                (_, ":") => index + 1,
                _ if starts_path && !is_declared => self.token_chain(index, words),
                _ if tokens.is_name(index) || tokens.kind(index) == TokenKind::Literal => {
                    self.token_postfix(ExprId::UNKNOWN, index + 1);
                    index + 1
                }
                _ => index + 1,
            };
        }
    }

    /// Lowers the chain that starts with a path, and returns the token after that path.
    fn token_chain(&mut self, first: usize, words: Words) -> usize {
        let tokens = self.tokens;
        let path = tokens.path_from(first);
        let last = path.end - 1;
        let next = path.end;
        let is_called = tokens.text(next) == "(" && !is_capitalised(tokens.text(last));
        if tokens.text(next) == "!" && tokens.is_group(next + 1) {
            self.macro_use(path, UseKind::Macro);
            return if tokens.is_quotation(last) {
                tokens.after(next + 1)
            } else {
                next
            };
        }
        let is_item = is_called || path.len() > 1 || is_capitalised(tokens.text(last));
        if tokens.kind(last) == TokenKind::Metavariable || (words == Words::Items && !is_item) {
            self.token_postfix(ExprId::UNKNOWN, next);
            return next;
        }
        let namespace = if is_capitalised(tokens.text(last)) {
            Namespace::TYPE | Namespace::VALUE
        } else {
            Namespace::VALUE
        };
        let named = self.token_path(path, namespace);
        self.record_name(named, tokens.span(last), namespace);
        let value = if is_called {
            self.token_call(named)
        } else {
            self.builder.instance(named)
        };
        self.token_postfix(
            value,
            if tokens.text(next) == "(" {
                tokens.after(next)
            } else {
                next
            },
        );
        next
    }

    fn token_postfix(&mut self, mut value: ExprId, mut index: usize) {
        let tokens = self.tokens;
        loop {
            (value, index) = match (
                tokens.text(index),
                tokens.text(index + 1),
                tokens.text(index + 2),
            ) {
                ("?", ..) => (self.builder.invoke(value, "__try", &[]), index + 1),
                ("[", ..) => {
                    let is_range = tokens
                        .trees(tokens.inside(index))
                        .any(|part| tokens.text(part).starts_with(".."));
                    (
                        self.element(value, ExprId::UNKNOWN, is_range),
                        tokens.after(index),
                    )
                }
                (".", "await", _) => (self.builder.invoke(value, "__await", &[]), index + 2),
                (".", _, "(") if tokens.kind(index + 1) == TokenKind::Word => {
                    let method =
                        self.builder
                            .member(value, tokens.span(index + 1), Namespace::VALUE);
                    (self.token_call(method), tokens.after(index + 2))
                }
                (".", ..) if tokens.kind(index + 1) == TokenKind::Word => (
                    self.builder
                        .member(value, tokens.span(index + 1), Namespace::VALUE),
                    index + 2,
                ),
                (".", position, _) if tokens.kind(index + 1) == TokenKind::Literal => (
                    self.builder.quiet_member(value, position, Namespace::VALUE),
                    index + 2,
                ),
                _ => return,
            };
        }
    }

    fn token_call(&mut self, callee: ExprId) -> ExprId {
        let any_arguments = self.builder.expr(Expr::Spread);
        // The first may be taken for the receiver.
        self.builder.call(callee, &[any_arguments; 2])
    }
}
