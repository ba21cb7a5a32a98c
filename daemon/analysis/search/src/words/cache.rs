//! Remembers the terms of recent words, since splitting and stemming cost twenty times as much as a
//! look-up.

use std::cell::RefCell;

use super::{Piece, Term, for_each_piece, for_each_word, hash_prefix};

const SLOTS: usize = 1 << 15;

/// Each word has one slot, and takes it from whichever word had it before.
pub(crate) struct TermCache {
    slots: Vec<Slot>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Slot {
    word: u64,
    count: u32,
    terms: [Term; 5],
}

/// Lends this thread's cache.
pub(crate) fn with_term_cache<T>(work: impl FnOnce(&mut TermCache) -> T) -> T {
    thread_local! {
        static CACHE: RefCell<TermCache> = RefCell::new(TermCache { slots: vec![Slot::default(); SLOTS] });
    }
    CACHE.with_borrow_mut(work)
}

impl TermCache {
    #[inline]
    pub fn for_each_term(&mut self, text: &str, mut visit: impl FnMut(Term)) {
        self.for_each_term_at(text, |_, term| visit(term));
    }

    /// Gives each term with the offset of its word.
    #[inline]
    pub fn for_each_term_at(&mut self, text: &str, mut visit: impl FnMut(usize, Term)) {
        for_each_word(text, |offset, word| {
            let hash = hash_prefix(&text.as_bytes()[offset..], word.len());
            self.for_each_term_of_word(word, hash, &mut |term| visit(offset, term));
        });
    }

    #[inline]
    fn for_each_term_of_word(&mut self, word: &str, hash: u64, visit: &mut impl FnMut(Term)) {
        let slot = &self.slots[hash as usize % SLOTS];
        if slot.word == hash {
            slot.terms[..slot.count as usize]
                .iter()
                .for_each(|&term| visit(term));
        } else {
            self.learn(word, hash, visit);
        }
    }

    #[cold]
    fn learn(&mut self, word: &str, hash: u64, visit: &mut dyn FnMut(Term)) {
        let mut slot = Slot {
            word: hash,
            ..Slot::default()
        };
        let mut keep = |term| {
            if let Some(free) = slot.terms.get_mut(slot.count as usize) {
                *free = term;
            }
            slot.count += 1;
            visit(term);
        };
        for_each_piece(word, |kind, piece| {
            if kind == Piece::Part && piece.len() < word.len() {
                let hash = hash_prefix(piece.as_bytes(), piece.len());
                self.for_each_term_of_word(piece, hash, &mut keep);
            } else if let Some(term) = Term::of(piece) {
                keep(term);
            }
        });
        if slot.count as usize <= slot.terms.len() {
            self.slots[hash as usize % SLOTS] = slot;
        }
    }
}
