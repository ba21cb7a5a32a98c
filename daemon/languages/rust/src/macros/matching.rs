//! Matches the input of an invocation against the pattern of a `macro_rules!` rule, greedily.

use std::ops::Range;

use crate::tokens::{TokenKind, Tokens};

const MAX_NESTING: usize = 16;
/// A match that binds more fragments than this is given up.
const MAX_FRAGMENTS: usize = 256;

/// A metavariable, with the tokens that it stands for.
pub type Binding<'s> = (&'s str, Range<usize>);
pub type Bindings<'s> = Vec<Binding<'s>>;

pub(super) struct Matched<'t, 's> {
    tokens: &'t Tokens<'s>,
    outer: Bindings<'s>,
    /// Each fragment, with its round of the outermost repetition around it.
    fragments: Vec<(&'s str, Range<usize>, Option<usize>)>,
}

/// `outer` gives the metavariables in an input that is itself written by a macro.
pub(super) fn match_input<'t, 's>(
    tokens: &'t Tokens<'s>,
    pattern: Range<usize>,
    input: Range<usize>,
    outer: &[Binding<'s>],
) -> Option<Matched<'t, 's>> {
    let mut matched = Matched {
        tokens,
        outer: outer.to_vec(),
        fragments: Vec::new(),
    };
    (matched.sequence(pattern, input.clone(), None, 0)? == input.end).then_some(matched)
}

impl<'s> Matched<'_, 's> {
    pub fn repetitions(&self) -> usize {
        self.fragments
            .iter()
            .filter_map(|fragment| fragment.2)
            .max()
            .map_or(0, |last| last + 1)
    }

    /// The metavariable that stands for the whole of `input`.
    pub fn rest(&self, input: Range<usize>) -> Option<&'s str> {
        self.fragments
            .iter()
            .find(|fragment| fragment.1 == input)
            .map(|fragment| fragment.0)
    }

    pub fn bindings(&self, round: usize) -> Bindings<'s> {
        let current = self
            .fragments
            .iter()
            .filter(|fragment| fragment.2.is_none_or(|own| own == round));
        current
            .map(|(name, tokens, _)| (*name, self.written(tokens.clone())))
            .collect()
    }

    /// What `tokens` stand for, if they are one metavariable of the macro that wrote the input.
    fn written(&self, tokens: Range<usize>) -> Range<usize> {
        let outer = self
            .outer
            .iter()
            .find(|binding| tokens.len() == 1 && binding.0 == self.tokens.text(tokens.start));
        outer.map_or(tokens, |binding| binding.1.clone())
    }

    /// Matches all of `pattern` at the start of `input`, and returns the token after the match.
    fn sequence(
        &mut self,
        pattern: Range<usize>,
        input: Range<usize>,
        round: Option<usize>,
        depth: usize,
    ) -> Option<usize> {
        let tokens = self.tokens;
        let mut wanted = pattern.start;
        let mut at = input.start;
        while wanted < pattern.end {
            if depth > MAX_NESTING || self.fragments.len() > MAX_FRAGMENTS {
                return None;
            }
            if tokens.kind(wanted) == TokenKind::Metavariable {
                let end = self.fragment_end(tokens.text(wanted + 2), at..input.end)?;
                self.fragments.push((tokens.text(wanted), at..end, round));
                wanted += 3;
                at = end;
            } else if tokens.text(wanted) == "$" {
                let body = tokens.inside(wanted + 1);
                let after = tokens.after(wanted + 1);
                let separator =
                    Some(tokens.text(after)).filter(|text| !matches!(*text, "*" | "+" | "?"));
                at = if body.len() == 3
                    && separator.is_none()
                    && matches!(tokens.text(body.start + 2), "tt" | "item")
                {
                    self.fragments
                        .push((tokens.text(body.start), at..input.end, round));
                    input.end
                } else {
                    self.repetition(body, separator, at..input.end, round, depth + 1)
                };
                wanted = after + 1 + usize::from(separator.is_some());
            } else {
                let inner = tokens.inside(at);
                let is_same = at < input.end
                    && tokens.text(wanted) == tokens.text(self.written(at..at + 1).start)
                    && self.sequence(tokens.inside(wanted), inner.clone(), round, depth + 1)?
                        == inner.end;
                (wanted, at) = is_same.then(|| (tokens.after(wanted), tokens.after(at)))?;
            }
        }
        Some(at)
    }

    fn repetition(
        &mut self,
        body: Range<usize>,
        separator: Option<&str>,
        input: Range<usize>,
        round: Option<usize>,
        depth: usize,
    ) -> usize {
        let mut end = input.start;
        let mut next = input.start;
        for own_round in 0.. {
            let bound = self.fragments.len();
            match self.sequence(
                body.clone(),
                next..input.end,
                round.or(Some(own_round)),
                depth,
            ) {
                Some(after) if after > next => end = after,
                _ => {
                    self.fragments.truncate(bound);
                    break;
                }
            }
            if separator.is_some_and(|separator| separator != self.tokens.text(end)) {
                break;
            }
            next = end + usize::from(separator.is_some());
        }
        end
    }

    fn fragment_end(&self, fragment: &str, input: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        let first = input.start;
        let end = match fragment {
            "vis" if tokens.text(first) != "pub" => return Some(first),
            _ if input.is_empty() => return None,
            "vis" if tokens.text(first + 1) == "(" => tokens.after(first + 1),
            "ident" if !tokens.is_name(first) => return None,
            "literal" if tokens.text(first) == "-" => first + 2,
            "vis" | "ident" | "literal" | "lifetime" | "tt" | "block" => tokens.after(first),
            "ty" | "path" => self.type_end(input.clone()),
            "item" => tokens
                .trees(input.clone())
                .find(|&index| matches!(tokens.text(index), ";" | "{"))
                .map(|last| tokens.after(last))?,
            _ => tokens
                .top_level(input.clone())
                .find(|&index| matches!(tokens.text(index), "," | ";" | "=>"))
                .unwrap_or(input.end),
        };
        (first < end && end <= input.end).then_some(end)
    }

    fn type_end(&self, input: Range<usize>) -> usize {
        let tokens = self.tokens;
        let mut angles = 0_u32;
        let ends_type = |&index: &usize| {
            match tokens.text(index) {
                "<" => angles += 1,
                ">" if angles > 0 => angles -= 1,
                _ if angles > 0 => {}
                "," | ";" | "=>" | "=" | ":" | "{" | ">" | "|" | "as" | "where" => return true,
                // In `u8 u16 u32` each is a type.
                _ => {
                    let follows_name =
                        index > input.start && tokens.is_name(index - 1) && tokens.is_name(index);
                    return follows_name
                        && !matches!(tokens.before(index), "dyn" | "mut" | "const" | "impl");
                }
            }
            false
        };
        tokens
            .trees(input.clone())
            .find(ends_type)
            .unwrap_or(input.end)
    }
}
