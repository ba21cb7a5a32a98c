//! Walks a file's tokens, keeps track of their nesting, and hands each to the repair for its place.

use fgd_facts::Span;

use super::Draft;
use super::namespaces::Opening;
use crate::tokens::{Shape, Token};
use crate::words::{self, Word};

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Braces<'s> {
    /// A file, a namespace or an `extern "C"` block.
    Declarations,
    /// The members of the type with this name.
    Members(&'s str),
    Code,
    Initialiser,
    Enumerators,
}

pub(super) struct Repairer<'s, 'c> {
    source: &'s str,
    pub tokens: &'c [Token],
    pub is_cpp: bool,
    pub draft: &'c mut Draft<'s>,
    /// For each `(`, the index of its `)`.
    closers: Vec<u32>,
    /// Each open `{`, with how many parentheses were open at it.
    braces: Vec<(Braces<'s>, usize)>,
    /// The indexes of the open parentheses.
    pub parens: Vec<usize>,
    /// What the next `{` opens, if the current declaration has said.
    pub next_braces: Option<Braces<'s>>,
    /// How many parentheses were open at the `=` whose value is being read.
    pub initialiser: Option<usize>,
    /// Whether the previous token closed the body of a type.
    pub follows_type: bool,
    /// Whether a statement may start at the words being read, and whether one may start after them.
    pub starts_statement: bool,
    pub ends_statement: bool,
    /// The index of the `(` that was closed last.
    pub last_closed: usize,
    pub opened_by_macros: Vec<Opening>,
}

pub(super) fn repair<'s>(source: &'s str, tokens: &[Token], is_cpp: bool, draft: &mut Draft<'s>) {
    let mut repairer = Repairer {
        source,
        tokens,
        is_cpp,
        draft,
        closers: closers(tokens),
        braces: Vec::new(),
        parens: Vec::new(),
        next_braces: None,
        initialiser: None,
        follows_type: false,
        starts_statement: true,
        ends_statement: false,
        last_closed: 0,
        opened_by_macros: Vec::new(),
    };
    let mut at = 0;
    while at < tokens.len() {
        at = repairer.step(at);
    }
}

fn closers(tokens: &[Token]) -> Vec<u32> {
    let mut closers = vec![0; tokens.len()];
    let mut open = Vec::new();
    for (index, token) in (0..).zip(tokens) {
        match token.shape {
            Shape::Mark(b'(') => open.push(index as usize),
            Shape::Mark(b')') => {
                if let Some(opener) = open.pop() {
                    closers[opener] = index;
                }
            }
            _ => {}
        }
    }
    closers
}

impl<'s> Repairer<'s, '_> {
    /// Repairs what starts at one token, and returns the token to go on from.
    fn step(&mut self, at: usize) -> usize {
        if let Shape::Mark(mark) = self.shape(at) {
            self.repair_mark(at, mark);
            self.starts_statement = self.punctuation(at, mark);
            return at + 1;
        }
        if self.starts_statement
            && let Some(next) = self.statement_macro(at)
        {
            return next;
        }
        self.ends_statement = matches!(self.text(at), "else" | "do");
        let next = match self.shape(at) {
            Shape::Word => self.declaration(at).max(at + 1),
            Shape::Text => self.joined_strings(at),
            _ => at + 1,
        };
        self.starts_statement = self.ends_statement;
        self.follows_type = false;
        next
    }

    pub fn shape(&self, at: usize) -> Shape {
        self.tokens.get(at).map_or(Shape::End, |token| token.shape)
    }

    pub fn is(&self, at: usize, mark: u8) -> bool {
        self.shape(at) == Shape::Mark(mark)
    }

    pub fn shape_before(&self, at: usize) -> Shape {
        self.shape(at.wrapping_sub(1))
    }

    pub fn follows(&self, at: usize, mark: u8) -> bool {
        self.shape_before(at) == Shape::Mark(mark)
    }

    pub fn token(&self, at: usize) -> Span {
        self.tokens[at].span
    }

    pub fn text(&self, at: usize) -> &'s str {
        self.tokens
            .get(at)
            .map_or("", |token| token.span.text(self.source))
    }

    pub fn word(&self, at: usize) -> Option<Word> {
        (self.shape(at) == Shape::Word).then(|| words::classify(self.text(at), self.is_cpp))
    }

    /// The span of the tokens from `first` up to, not including, `end`.
    pub fn span(&self, first: usize, end: usize) -> Span {
        Span::new(self.tokens[first].span.start, self.tokens[end - 1].span.end)
    }

    /// The index after the parentheses that open at `at`, if any do.
    pub fn after_parens(&self, at: usize) -> Option<usize> {
        self.closers
            .get(at)
            .filter(|&&closer| closer != 0)
            .map(|&closer| closer as usize + 1)
    }

    pub fn inside(&self) -> Braces<'s> {
        self.braces
            .last()
            .map_or(Braces::Declarations, |braces| braces.0)
    }

    pub fn depth(&self) -> usize {
        self.braces.len()
    }

    /// Whether a parenthesis has opened since the innermost brace.
    pub fn is_in_parens(&self) -> bool {
        self.parens.len() > self.braces.last().map_or(0, |braces| braces.1)
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.tokens.get(at).is_none_or(|token| token.starts_line)
    }

    /// Keeps track of the nesting, and says whether a statement may start after this mark.
    fn punctuation(&mut self, at: usize, mark: u8) -> bool {
        let depth = self.parens.len();
        let in_code = self.inside() == Braces::Code;
        let outer_depth = self.braces.last().map_or(0, |braces| braces.1);
        self.follows_type = false;
        match mark {
            b'(' => {
                self.parens.push(at);
                self.next_braces = None;
            }
            b')' if depth > outer_depth => {
                self.last_closed = self.parens.pop().unwrap_or(0);
                self.initialiser.take_if(|opened| *opened >= depth);
                // A statement follows the `)` of `if (ready)`.
                return in_code && depth == outer_depth + 1;
            }
            b'=' => {
                self.initialiser.get_or_insert(depth);
                self.next_braces = None;
            }
            b',' | b'>' => _ = self.initialiser.take_if(|opened| *opened == depth),
            b'{' => {
                self.open_brace(at);
                return true;
            }
            b'}' => {
                self.parens.truncate(outer_depth);
                let closed = self.braces.pop().map(|(braces, _)| braces);
                // In `struct { int count; } cart;` the declaration goes on after the brace.
                self.follows_type = matches!(
                    closed,
                    Some(Braces::Members(_) | Braces::Initialiser | Braces::Enumerators)
                );
                self.initialiser = None;
                return !self.follows_type;
            }
            b';' => {
                self.next_braces = None;
                self.initialiser = None;
            }
            _ => {}
        }
        let ends_label = mark == b':' && (in_code || self.is_access(at.wrapping_sub(1)));
        depth == outer_depth && (mark == b';' || ends_label)
    }

    fn open_brace(&mut self, at: usize) {
        // The body of a function, of a lambda, or of the statement expression `({ step(); })`.
        let is_code = matches!(self.shape_before(at), Shape::Mark(b')' | b']' | b'('));
        let is_list = !is_code && (self.follows(at, b'=') || self.inside() == Braces::Initialiser);
        let by_context = if is_list {
            Braces::Initialiser
        } else {
            Braces::Code
        };
        let opened = self.next_braces.take().unwrap_or(by_context);
        self.braces.push((opened, self.parens.len()));
        self.initialiser = None;
    }

    pub fn is_access(&self, at: usize) -> bool {
        matches!(self.text(at), "public" | "protected" | "private")
    }
}
