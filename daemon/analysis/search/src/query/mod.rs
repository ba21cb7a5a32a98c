//! What a user asked, as terms.

mod paste;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use self::paste::Paste;
pub(crate) use self::paste::is_frame;
use crate::words::{Piece, Term, for_each_piece, for_each_word};

/// A set of a query's terms, by position.
pub(crate) type TermSet = u64;

const MOST_TERMS: usize = TermSet::BITS as usize;
const MOST_HEADLINE_TERMS: usize = 28;
const MOST_JOINED_TERMS: usize = 10;
const MOST_DETAIL_TERMS: usize = 24;
const MOST_GUESSES: usize = 16;

#[derive(Default)]
pub struct Query<'t> {
    /// The question itself: of a pasted report, its title.
    pub(crate) text: &'t str,
    /// What else was pasted, line by line, less the boilerplate.
    pub(crate) details: Vec<&'t str>,
    pub(crate) guesses: Vec<Guess<'t>>,
    pub(crate) terms: Vec<QueryTerm<'t>>,
    pub(crate) sets: TermSets,
}

/// Where the terms come from. One term can have several sources.
#[derive(Clone, Copy, Default)]
pub(crate) struct TermSets {
    pub headline: TermSet,
    /// What a commit's subject puts before its colon: `parser: accept tabs`.
    pub scope: TermSet,
    /// Neighbouring words as one identifier: "start device" for `startDevice`.
    pub joined: TermSet,
    pub details: TermSet,
    pub guessed: TermSet,
}

/// A name that the caller expects the code to use.
pub(crate) struct Guess<'t> {
    pub name: &'t str,
    pub terms: TermSet,
}

#[derive(Clone, Copy)]
pub(crate) struct QueryTerm<'t> {
    pub term: Term,
    /// As it was typed.
    pub text: &'t str,
    pub piece: Piece,
}

impl<'t> Query<'t> {
    /// A few words that all count alike.
    pub fn new(text: &'t str) -> Query<'t> {
        let mut query = Query {
            text,
            ..Query::default()
        };
        query.sets.headline = query.add(terms_of(text), MOST_TERMS);
        query
    }

    /// A question, a title or a whole pasted report, and any names that the caller guesses.
    pub fn question(text: &'t str, guesses: &'t [String]) -> Query<'t> {
        let Paste { headline, details } = Paste::new(text);
        let mut query = Query {
            text: headline,
            ..Query::default()
        };
        query.sets.headline = query.add(terms_of(headline), MOST_HEADLINE_TERMS);
        if let Some((scope, _)) = headline.split_once(": ")
            && !scope.contains(' ')
        {
            query.sets.scope = query.add(terms_of(scope), 0);
        }
        query.sets.joined =
            query.add(joined_terms(headline), MOST_JOINED_TERMS) & !query.sets.headline;
        for name in guesses.iter().take(MOST_GUESSES) {
            let terms = query.add(terms_of(name), MOST_TERMS);
            query.sets.guessed |= terms;
            query.guesses.push(Guess {
                name: name.trim(),
                terms,
            });
        }
        query.sets.details = query.add(telling_terms(&details), MOST_DETAIL_TERMS);
        query.details = details;
        query
    }

    /// Takes in at most `most` new terms. Returns the set of all those given that it now has.
    fn add(&mut self, terms: Vec<QueryTerm<'t>>, most: usize) -> TermSet {
        let limit = MOST_TERMS.min(self.terms.len() + most);
        let mut set = 0;
        for term in terms {
            if let Some(position) = self.position(term.term) {
                set |= 1 << position;
            } else if self.terms.len() < limit {
                set |= 1 << self.terms.len();
                self.terms.push(term);
            }
        }
        set
    }

    pub(crate) fn position(&self, term: Term) -> Option<usize> {
        self.terms.iter().position(|known| known.term == term)
    }

    pub(crate) fn terms_where(&self, test: impl Fn(&QueryTerm<'t>) -> bool) -> TermSet {
        let terms = self.terms.iter().enumerate();
        terms.fold(0, |set, (index, term)| {
            set | TermSet::from(test(term)) << index
        })
    }
}

fn terms_of(text: &str) -> Vec<QueryTerm<'_>> {
    let mut pieces = Vec::new();
    for_each_word(text, |_, word| {
        for_each_piece(word, |piece, text| pieces.push((piece, text)))
    });
    // Pairs are far more telling than the characters in them, which count only where they stand
    // alone.
    let is_pair = |index: usize| {
        pieces
            .get(index)
            .is_some_and(|piece| piece.0 == Piece::Pair)
    };
    let mut terms = Vec::new();
    for (index, &(piece, text)) in pieces.iter().enumerate() {
        let is_paired = piece == Piece::Ideograph && (is_pair(index + 1) || is_pair(index + 2));
        if !is_paired && let Some(term) = Term::of(text) {
            terms.push(QueryTerm { term, text, piece });
        }
    }
    terms
}

fn joined_terms(text: &str) -> Vec<QueryTerm<'_>> {
    let mut words = Vec::new();
    for_each_word(text, |offset, word| words.push((offset, word)));
    let join = |pair: &[(usize, &str)]| {
        let &[(start, first), (second_start, second)] = pair else {
            return None;
        };
        let are_neighbours = matches!(&text[start + first.len()..second_start], " " | "-");
        if !are_neighbours || Term::of(first).is_none() || Term::of(second).is_none() {
            return None;
        }
        Some(QueryTerm {
            term: Term::of(&[first, second].concat())?,
            text: &text[start..second_start + second.len()],
            piece: Piece::Whole,
        })
    };
    words.windows(2).filter_map(join).collect()
}

/// The terms of a report's body, those first that it repeats or writes as code.
fn telling_terms<'t>(lines: &[&'t str]) -> Vec<QueryTerm<'t>> {
    let mut terms = Vec::new();
    let mut counts = FxHashMap::default();
    for term in lines.iter().flat_map(|line| terms_of(line)) {
        if paste::is_boilerplate_word(term.text) {
            continue;
        }
        let count = counts.entry(term.term).or_insert_with(|| {
            terms.push(term);
            if term.piece == Piece::Whole { 2 } else { 0 }
        });
        *count += 1;
    }
    terms.sort_by_key(|term| Reverse(counts[&term.term]));
    terms
}

/// The positions of the bits that are set.
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
