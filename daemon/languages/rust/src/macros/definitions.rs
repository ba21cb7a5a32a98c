//! `macro_rules!`: a transcriber that declares items is parsed, once the same file is seen to
//! invoke it.

use fgd_facts::Span;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Expansion;
use super::matching::{Binding, Matched, match_input};
use super::rewrite::{Context, Rewriter};
use crate::tokens::TokenKind;

/// A file may expand to this many times its size, in tokens for each byte.
const MAX_GROWTH: usize = 8;
/// An invocation is tried against this many rules.
const MAX_RULES: usize = 32;
/// A rule that only invokes another is followed this many times.
const MAX_FORWARDS: usize = 4;

pub struct Definition {
    /// The token of `macro_rules`.
    pub keyword: usize,
    /// The opening tokens of the transcribers that are not parsed.
    pub unexpanded: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Known<'s> {
    /// The keyword of each definition, in source order.
    definitions: Vec<usize>,
    latest: FxHashMap<&'s str, usize>,
    /// By the opening token of a transcriber, the key of the last invocation that uses it.
    last_uses: FxHashMap<usize, u32>,
    budget: usize,
}

impl Known<'_> {
    pub fn new(source_length: usize) -> Self {
        Known {
            budget: source_length * MAX_GROWTH,
            ..Known::default()
        }
    }
}

impl<'t, 's> Rewriter<'t, 's> {
    /// Notes the definition that starts at `keyword`, and returns the token after it.
    pub(super) fn definition(&mut self, keyword: usize) -> usize {
        self.known.definitions.push(keyword);
        self.known
            .latest
            .insert(self.tokens.text(keyword + 2), keyword);
        self.tokens.after(keyword + 3)
    }

    /// The opening tokens of each rule's pattern and transcriber.
    fn rules(&self, keyword: usize) -> impl Iterator<Item = (usize, usize)> {
        let tokens = self.tokens;
        let patterns = tokens
            .trees(tokens.inside(keyword + 3))
            .filter(|&pattern| tokens.is_group(pattern));
        let rules = patterns.map(|pattern| (pattern, tokens.after(pattern) + 1));
        rules.filter(|&(_, transcriber)| {
            tokens.before(transcriber) == "=>" && tokens.is_group(transcriber)
        })
    }

    /// The transcriber of the first rule that the input at `open` matches.
    fn matching_rule(
        &self,
        name: &str,
        open: usize,
        outer: &[Binding<'s>],
    ) -> Option<(usize, Matched<'t, 's>)> {
        let tokens = self.tokens;
        if self.known.budget == 0 {
            return None;
        }
        let keyword = *self.known.latest.get(name)?;
        self.rules(keyword)
            .take(MAX_RULES)
            .find_map(|(pattern, transcriber)| {
                Some((
                    transcriber,
                    match_input(tokens, tokens.inside(pattern), tokens.inside(open), outer)?,
                ))
            })
    }

    pub(super) fn expand(&mut self, name: &str, open: usize) -> Option<Expansion<'s>> {
        let tokens = self.tokens;
        let (mut transcriber, mut matched) = self.matching_rule(name, open, &[])?;
        for _ in 0..MAX_FORWARDS {
            let body = tokens.inside(transcriber);
            let bang = tokens.path_from(body.start).end;
            if tokens.text(bang) != "!" || tokens.after(bang + 1) + 1 < body.end {
                break;
            }
            let Some(forwarded) =
                self.matching_rule(tokens.before(bang), bang + 1, &matched.bindings(0))
            else {
                break;
            };
            (transcriber, matched) = forwarded;
        }
        let body = tokens.inside(transcriber);
        if !tokens.looks_like_items(body.clone()) || self.opaque.contains(&transcriber) {
            return None;
        }
        let is_repeated =
            tokens.text(body.start) == "$" && tokens.after(body.start + 1) + 2 >= body.end;
        let count = if is_repeated {
            matched.repetitions()
        } else {
            1
        };
        self.known.budget = self.known.budget.checked_sub(count * body.len() + 1)?;
        self.known
            .last_uses
            .insert(transcriber, tokens.span(open).start);
        let rounds = (0..count).map(|round| matched.bindings(round)).collect();
        let rest = matched.rest(tokens.inside(open));
        let splice = body
            .clone()
            .find(|&index| Some(tokens.text(index)) == rest)
            .map(|index| tokens.span(index).start);
        Some(Expansion {
            transcriber: tokens.span(transcriber).start,
            rounds,
            splice,
            is_last: false,
        })
    }

    pub(super) fn finish_definitions(&mut self) {
        // The invocations inside a transcriber have no input of their own to match.
        self.known.budget = 0;
        while let Some(keyword) = self.known.definitions.pop() {
            let tokens = self.tokens;
            let open = keyword + 3;
            self.wrap_items(keyword..open);
            let mut unexpanded = Vec::new();
            let mut done = open + 1;
            for (pattern, transcriber) in self.rules(keyword).collect::<Vec<_>>() {
                let last_use = self.known.last_uses.get(&transcriber).copied();
                let last_use = match last_use {
                    Some(last_use) if self.wrap_items(pattern..transcriber) => last_use,
                    _ => {
                        unexpanded.push(transcriber);
                        continue;
                    }
                };
                if let Some(expansion) = self
                    .macros
                    .invocations
                    .get_mut(&last_use)
                    .and_then(|last| last.expansion.as_mut())
                {
                    expansion.is_last = true;
                }
                self.blank(done..pattern);
                self.transcriber(tokens.inside(pattern), tokens.inside(transcriber));
                done = tokens.after(transcriber);
            }
            self.blank(done..tokens.inside(open).end);
            self.macros.definitions.insert(
                tokens.span(open).start,
                Definition {
                    keyword,
                    unexpanded,
                },
            );
        }
    }

    /// Each repetition is written once, and each metavariable becomes what its fragment could be.
    fn transcriber(&mut self, pattern: Range<usize>, body: Range<usize>) {
        let tokens = self.tokens;
        let declared = pattern.filter(|&index| tokens.kind(index) == TokenKind::Metavariable);
        let fragments: FxHashMap<_, _> = declared
            .map(|index| (tokens.text(index), tokens.text(index + 2)))
            .collect();
        self.walk(body.clone(), Context::Items);
        for index in body {
            let text = tokens.text(index);
            let span = tokens.span(index);
            if text == "$" && tokens.text(index + 1) == "(" {
                let after = tokens.after(index + 1);
                let has_separator =
                    !matches!(tokens.text(after), "*" | "+" | "?") || tokens.text(after + 1) == "*";
                self.blank(index..index + 2);
                self.blank(
                    after - 1..(after + 1 + usize::from(has_separator)).min(tokens.all().end),
                );
            } else if tokens.kind(index) == TokenKind::Metavariable
                && span.text(self.code.text()).starts_with('$')
            {
                let is_repeated_alone =
                    tokens.before(index - 1) == "$" && tokens.text(index + 1) == ")";
                let dollar = Span::new(span.start, span.start + 1);
                match fragments.get(text).copied().unwrap_or("") {
                    _ if text == "$crate" => self.code.put(dollar, " "),
                    "vis" | "item" | "stmt" => self.code.blank(span),
                    "tt" if is_repeated_alone => self.code.blank(span),
                    "lifetime" => self.code.put(dollar, "'"),
                    "block" => {
                        self.code.put(span, "{}");
                    }
                    _ => self.code.put(dollar, "_"),
                }
            }
        }
    }
}
