//! Writing what frameworks read: strings, literal lists and maps, and annotations.

use super::Builder;
use crate::{Annotation, DeclId, DeclKind, Expr, ExprId, Span, UseKind};

/// A longer string is no route, key or name.
const MAX_TEXT_BYTES: usize = 160;
/// A longer literal is a table of data, of which only the type is kept.
const MAX_ITEMS: usize = 512;

impl Builder<'_> {
    /// The string `text`, with the type of `value`. Prose is only `value`.
    pub fn string(&mut self, text: &str, value: ExprId) -> ExprId {
        if text.len() > MAX_TEXT_BYTES || is_prose(text) {
            return value;
        }
        let sym = self.sym(text);
        let string = self.expr(Expr::Text { text: sym, value });
        self.anchor_string(string, text);
        string
    }

    /// The text of a string literal without its prefix and its quotes.
    pub fn between_quotes(&self, literal: impl Into<Span>) -> Span {
        let is_quote = |character: char| matches!(character, '"' | '\'' | '`');
        let text = self.text(literal).trim_end_matches('#');
        let quoted = &text[text.find(is_quote).unwrap_or(text.len())..];
        let quote = quoted.chars().next().unwrap_or('"');
        self.span_of(quoted.trim_matches(quote))
    }

    /// The string literal at `literal`, which has no holes.
    pub fn quoted(&mut self, literal: impl Into<Span>, value: ExprId) -> ExprId {
        self.string(self.text(self.between_quotes(literal)), value)
    }

    /// The string that stands at `content`, with the value of each of `holes` in place of its span.
    pub fn template(&mut self, content: Span, holes: &[(Span, ExprId)], value: ExprId) -> ExprId {
        if holes.is_empty() {
            return self.string(self.text(content), value);
        }
        let mut parts = Vec::new();
        let mut start = content.start;
        for &(hole, filling) in holes {
            self.push_text(&mut parts, Span::new(start, hole.start), value);
            parts.push(filling);
            start = hole.end;
        }
        self.push_text(&mut parts, Span::new(start, content.end), value);
        self.concatenation(&parts, value)
    }

    fn push_text(&mut self, parts: &mut Vec<ExprId>, text: Span, value: ExprId) {
        if !text.is_empty() {
            parts.push(self.string(self.text(text), value));
        }
    }

    /// `value`, which is `parts` joined. They are kept if one is a known string.
    pub fn concatenation(&mut self, parts: &[ExprId], value: ExprId) -> ExprId {
        let is_text =
            |&part: &ExprId| matches!(self.facts[part], Expr::Text { .. } | Expr::Template { .. });
        if !parts.iter().any(is_text) {
            return value;
        }
        let parts = self.list(parts);
        let value = self.facts.without_content(value);
        self.expr(Expr::Template { parts, value })
    }

    /// A literal list of `items`, or a map of [`Builder::entry`], with the type of `value`.
    pub fn collection(&mut self, items: &[ExprId], value: ExprId) -> ExprId {
        if items.len() > MAX_ITEMS || !items.iter().any(|item| item.is_known()) {
            return value;
        }
        let items = self.list(items);
        self.expr(Expr::Collection { items, value })
    }

    /// An entry of a literal map. It is only its value unless the key is a known string.
    pub fn entry(&mut self, key: ExprId, value: ExprId) -> ExprId {
        match self.facts[key] {
            Expr::Text { text: name, .. } => self.expr(Expr::Named { name, value }),
            _ => value,
        }
    }

    /// Notes the decorator `expr`, written at `span`, for the declaration that follows it.
    pub fn decorator(&mut self, expr: ExprId, span: impl Into<Span>) {
        self.mark(expr, UseKind::Decorator);
        if expr.is_known() {
            self.decorators.push((span.into(), expr));
        }
    }

    /// The same for an annotation or an attribute, which has arguments and yet is no call.
    pub fn annotation(&mut self, name: ExprId, args: &[ExprId], span: impl Into<Span>) {
        self.mark(name, UseKind::Decorator);
        let expr = if args.is_empty() {
            name
        } else {
            self.quiet_call(name, args)
        };
        self.record_keywords(expr, args);
        self.decorator(expr, span);
    }

    /// Puts an annotation on a declaration that it does not stand before.
    pub fn annotate(&mut self, decl: DeclId, expr: ExprId) {
        if expr.is_known() {
            self.facts.annotations.push(Annotation { decl, expr });
        }
    }

    /// Gives each decorator to the next parameter, or to the next symbol if it is part of that.
    pub(super) fn attach_decorators(&mut self) {
        if !self.decorators.is_empty() {
            let names = self.decorable_names();
            for (span, expr) in std::mem::take(&mut self.decorators) {
                let following = &names[names.partition_point(|name| name.0 < span.end)..];
                // `constructor(@Inject() private store)` declares a parameter and a field.
                let nearest = following.chunk_by(|one, other| one.0 == other.0).next();
                for &(_, decl) in nearest.unwrap_or_default() {
                    if self
                        .facts
                        .detail(decl)
                        .is_none_or(|detail| detail.span.contains(span.start))
                    {
                        self.annotate(decl, expr);
                    }
                }
            }
        }
        self.facts
            .annotations
            .sort_by_key(|annotation| annotation.decl);
    }

    /// The symbols and parameters, each with the offset of its name, in source order.
    fn decorable_names(&self) -> Vec<(u32, DeclId)> {
        let symbols = self
            .facts
            .details
            .iter()
            .map(|detail| (detail.name.start, detail.decl));
        let declared = (0..).map(DeclId).zip(&self.name_spans);
        let parameters = declared.filter(|&(decl, _)| self.facts[decl].kind == DeclKind::Parameter);
        let mut names: Vec<_> = symbols
            .chain(parameters.map(|(decl, name)| (name.start, decl)))
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// `"GET /items"` and `"user, role"` are no prose; `"no such item"` is.
fn is_prose(text: &str) -> bool {
    let is_word_break = |pair: &&[u8]| pair[1] == b' ' && pair[0] != b',';
    text.contains('\n')
        || text
            .as_bytes()
            .windows(2)
            .filter(is_word_break)
            .nth(1)
            .is_some()
}
