//! Edits that steer a grammar round what it misreads. Nothing moves, so the tree's offsets are the
//! file's.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::Span;

/// A source, copied when it is first edited.
pub struct Rewrite<'s>(Cow<'s, str>);

impl<'s> Rewrite<'s> {
    pub fn new(source: &'s str) -> Rewrite<'s> {
        Rewrite(Cow::Borrowed(source))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn is_edited(&self) -> bool {
        matches!(self.0, Cow::Owned(_))
    }

    /// Puts `text`, padded with spaces, in place of `span`. Does nothing if there is no room.
    pub fn put(&mut self, span: Span, text: &str) {
        let range = span.start as usize..span.end as usize;
        if let Some(padding) = self
            .0
            .get(range.clone())
            .and_then(|old| old.len().checked_sub(text.len()))
        {
            self.0
                .to_mut()
                .replace_range(range, &[text, &" ".repeat(padding)].concat());
        }
    }

    pub fn blank(&mut self, span: Span) {
        self.put(span, "");
    }
}

/// One branch of an `#if`.
pub struct Branch {
    /// The line that opens it.
    pub opening: Span,
    /// The line that opens the next branch, or the `#endif`.
    pub closing: Span,
    pub is_first: bool,
}

impl Branch {
    pub fn code(&self) -> Span {
        Span::new(self.opening.end, self.closing.start)
    }

    /// Every branch of `source`, in the order that they close.
    pub fn all(source: &str) -> Vec<Branch> {
        let (mut branches, mut open) = (Vec::new(), Vec::new());
        for hash in memchr::memchr_iter(b'#', source.as_bytes()) {
            if source[..hash]
                .trim_end_matches([' ', '\t', '\u{feff}'])
                .ends_with(|last| last != '\n')
            {
                continue;
            }
            let text = source[hash..].lines().next().unwrap_or_default();
            let line = Span::from(hash..hash + text.len());
            match text[1..]
                .trim_start()
                .split(|letter: char| !letter.is_alphanumeric())
                .next()
            {
                Some("if") => open.push((line, true)),
                Some(word @ ("elif" | "elseif" | "else" | "endif")) => {
                    branches.extend(open.pop().map(|(opening, is_first)| Branch {
                        opening,
                        closing: line,
                        is_first,
                    }));
                    open.extend((word != "endif").then_some((line, false)));
                }
                _ => {}
            }
        }
        branches
    }
}

/// The code in the branches of each `#if` that are taken not to be compiled.
pub struct InactiveCode(Vec<Span>);

impl InactiveCode {
    /// `holds` is asked about the line that opens a branch, until it has said yes to one of its
    /// `#if`.
    pub fn new(branches: &[Branch], holds: impl Fn(Span) -> bool) -> InactiveCode {
        let mut after_taken = FxHashSet::default();
        let is_inactive = |branch: &&Branch| {
            let is_too_late = after_taken.contains(&branch.opening.start);
            let is_taken = !is_too_late && holds(branch.opening);
            after_taken.extend((is_too_late || is_taken).then_some(branch.closing.start));
            !is_taken
        };
        let mut outermost: Vec<Span> = Vec::new();
        for code in branches.iter().filter(is_inactive).map(Branch::code) {
            while outermost
                .pop_if(|inner| inner.start >= code.start)
                .is_some()
            {}
            outermost.push(code);
        }
        InactiveCode(outermost)
    }

    pub fn contains(&self, offset: u32) -> bool {
        self.0
            .get(self.0.partition_point(|code| code.end <= offset))
            .is_some_and(|code| code.contains(offset))
    }
}
