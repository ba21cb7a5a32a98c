//! Records the text that is neither a symbol's name nor a use, for [`crate::Facts::token_at`].

use super::Builder;
use crate::tokens::{Lexemes, Runs};
use crate::{Access, DeclId, DeclKind, Expr, ExprId, Facts, Lexeme, Span, UseKind};

impl Builder<'_> {
    /// Records what the text at `span` is. A use at the same place comes first.
    #[inline]
    pub fn lexeme(&mut self, span: impl Into<Span>, lexeme: Lexeme) {
        let span = span.into();
        if !span.is_empty() {
            self.lexemes[lexeme.layer()].push((span, lexeme));
        }
    }

    /// Where `part` stands, if it is a slice of the source. A name that a lowering made up has an
    /// empty span.
    #[inline]
    pub fn span_of(&self, part: &str) -> Span {
        let start = part
            .as_ptr()
            .addr()
            .wrapping_sub(self.source.as_ptr().addr());
        if part.is_empty() || start >= self.source.len() {
            return Span::default();
        }
        Span::from(start..start + part.len())
    }

    /// Turns the uses that were bound to locals into lexemes. Calls stay uses as well, since the
    /// resolver may know what the local holds.
    pub(super) fn settle_locals(&mut self) {
        let mut uses = std::mem::take(&mut self.facts.uses);
        let mut locals = Vec::new();
        uses.retain(|site| {
            let is_local = names_local(&self.facts, named_by(&self.facts, site.expr));
            if is_local {
                locals.push((site.span(), Lexeme::Local));
            }
            !is_local || !matches!(self.facts[site.expr], Expr::Decl(_))
        });
        self.facts.uses = uses;
        for (index, &name) in self.name_spans.iter().enumerate() {
            if !name.is_empty()
                && let Some(lexeme) = lexeme_of_binding(&self.facts, DeclId(index as u32))
            {
                locals.push((name, lexeme));
            }
        }
        self.lexemes[Lexeme::Local.layer()].append(&mut locals);
    }

    /// Uses must be sorted.
    pub(super) fn settle_writes(&mut self) {
        for &(end, access) in &self.writes {
            let following = self.facts.uses.partition_point(|site| site.offset < end);
            if let Some(site) = self.facts.uses[..following].last_mut()
                && site.kind == UseKind::Read
                && site.span().end == end
            {
                site.access = access;
            }
        }
    }

    /// The variable or member that `target` ends in is assigned to.
    pub fn assigns(&mut self, target: impl Into<Span>, access: Access) {
        let target = target.into();
        // `*cursor = 0` only reads the pointer.
        if !self.text(target).starts_with('*') {
            self.writes.push((target.end, access));
        }
    }

    /// What an assignment does with its target, by the operator between that and its value.
    pub fn access_by_operator(&self, target: impl Into<Span>, value: impl Into<Span>) -> Access {
        let operator = self.text(Span::new(target.into().end, value.into().start));
        if operator.trim_ascii_start().starts_with('=') {
            Access::Write
        } else {
            Access::ReadWrite
        }
    }

    /// Uses must be sorted, and docs found.
    pub(super) fn pack_lexemes(&mut self) {
        let mut layers = std::mem::take(&mut self.lexemes);
        let comments = self.comments.iter().map(|&span| (span, Lexeme::Comment));
        layers[Lexeme::Comment.layer()].extend(comments);
        // Each source of lexemes is nearly sorted, which the stable sort makes use of.
        layers
            .iter_mut()
            .for_each(|layer| layer.sort_by_key(|(span, lexeme)| (span.start, *lexeme)));
        let [mut words, mut texts, regions] = layers;
        self.mark_docs(&mut texts);
        self.drop_words_that_are_uses(&mut words);
        let regions = Runs::new(regions.into_iter());
        // Where the grammar is lost it takes names for keywords, and a rewrite puts them in.
        words.retain(|&(span, word)| {
            word != Lexeme::Keyword || regions.at(span.start) != Some(Lexeme::Unparsed)
        });
        self.facts.lexemes = Lexemes([
            Runs::new(words.into_iter()),
            Runs::new(texts.into_iter()),
            regions,
        ]);
    }

    fn mark_docs(&self, texts: &mut [(Span, Lexeme)]) {
        for doc in self.facts.details.iter().map(|detail| detail.doc) {
            let first = texts.partition_point(|(span, _)| span.end <= doc.start);
            let inside = texts[first..]
                .iter_mut()
                .take_while(|(span, _)| span.start < doc.end);
            inside.for_each(|(_, lexeme)| *lexeme = Lexeme::Doc);
        }
    }

    /// In `const { total } = cart`, the local's name is also a use of the member, which counts.
    fn drop_words_that_are_uses(&self, words: &mut Vec<(Span, Lexeme)>) {
        let facts = &self.facts;
        let others = facts
            .uses
            .iter()
            .filter(|site| !names_local(facts, named_by(facts, site.expr)));
        let mut used = others.map(|site| site.span()).peekable();
        words.retain(|&(word, _)| {
            while used.next_if(|name| name.end <= word.start).is_some() {}
            used.peek().is_none_or(|name| name.start >= word.end)
        });
    }
}

/// The name in a use's expression, without the call and the type arguments around it.
fn named_by(facts: &Facts, mut expr: ExprId) -> ExprId {
    if let Expr::Call { callee, .. } = facts[expr] {
        expr = callee;
    }
    match facts[expr] {
        Expr::Apply { base, .. } => base,
        _ => expr,
    }
}

fn names_local(facts: &Facts, expr: ExprId) -> bool {
    matches!(facts[expr], Expr::Decl(decl) if !facts[decl].is_symbol() && facts[decl].kind != DeclKind::Alias)
}

/// What the name of a declaration is, if that is no symbol.
fn lexeme_of_binding(facts: &Facts, id: DeclId) -> Option<Lexeme> {
    let decl = &facts[id];
    match decl.kind {
        _ if decl.is_symbol() => None,
        DeclKind::Alias => Some(Lexeme::Alias),
        DeclKind::Parameter | DeclKind::TypeParameter => Some(Lexeme::Local),
        _ => facts[decl.scope].kind.is_local().then_some(Lexeme::Local),
    }
}
