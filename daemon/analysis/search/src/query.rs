//! What a user asked, as terms.

use crate::words::{Piece, Term, for_each_piece, for_each_word};

/// A set of a query's terms, by position.
pub(crate) type TermSet = u64;

pub struct Query<'t> {
    pub(crate) text: &'t str,
    pub(crate) terms: Vec<QueryTerm<'t>>,
}

pub(crate) struct QueryTerm<'t> {
    pub term: Term,
    /// As it was typed.
    pub text: &'t str,
    pub piece: Piece,
}

impl<'t> Query<'t> {
    pub fn new(text: &'t str) -> Query<'t> {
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
        let is_paired = |index: usize| {
            pieces[index].0 == Piece::Ideograph && (is_pair(index + 1) || is_pair(index + 2))
        };
        let mut terms: Vec<QueryTerm<'t>> = Vec::new();
        // A long paste keeps both its ends: a trace has its message at one or the other.
        let from_both_ends = (0..pieces.len()).map(|n| {
            if n % 2 == 0 {
                n / 2
            } else {
                pieces.len() - 1 - n / 2
            }
        });
        for index in from_both_ends.filter(|&index| !is_paired(index)) {
            let (piece, text) = pieces[index];
            if let Some(term) =
                Term::of(text).filter(|&term| terms.iter().all(|known| known.term != term))
            {
                terms.push(QueryTerm { term, text, piece });
            }
            if terms.len() == TermSet::BITS as usize {
                break;
            }
        }
        terms.sort_by_key(|term| term.text.as_ptr());
        Query { text, terms }
    }

    pub(crate) fn position(&self, term: Term) -> Option<usize> {
        self.terms.iter().position(|known| known.term == term)
    }

    pub(crate) fn terms_where(&self, test: impl Fn(&QueryTerm<'t>) -> bool) -> TermSet {
        self.terms.iter().enumerate().fold(0, |set, (index, term)| {
            set | TermSet::from(test(term)) << index
        })
    }
}

/// The positions of the bits that are set.
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
