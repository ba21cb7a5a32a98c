//! Whether a query repeats a passage word for word. The index knows no word order, so this reads
//! the text.

use fgd_facts::Name;
use rustc_hash::FxHashSet;

use crate::words::for_each_word;

/// Words in a row that are taken for a quotation. A message's placeholders break it into runs about
/// this long.
const RUN: usize = 3;
const FEWEST_WORDS: usize = 4;
const LEAST_SHARE: f32 = 0.6;

pub(super) struct Quotation {
    words: Vec<Name>,
}

impl Quotation {
    /// `None` for a query that is too short to tell by.
    pub fn new(query: &str) -> Option<Quotation> {
        Some(Quotation {
            words: words_of(query),
        })
        .filter(|quotation| quotation.words.len() >= FEWEST_WORDS)
    }

    /// The share of the query's words that `passage` has in the same runs, if that is most of them.
    pub fn share_in(&self, passage: &str) -> Option<f32> {
        let words = words_of(passage);
        let runs: FxHashSet<_> = words.windows(RUN).collect();
        let mut quoted = 0;
        let mut counted_to = 0;
        for (start, _) in self
            .words
            .windows(RUN)
            .enumerate()
            .filter(|(_, run)| runs.contains(run))
        {
            quoted += start + RUN - start.max(counted_to);
            counted_to = start + RUN;
        }
        let share = quoted as f32 / self.words.len() as f32;
        (quoted >= FEWEST_WORDS && share >= LEAST_SHARE).then_some(share)
    }
}

fn words_of(text: &str) -> Vec<Name> {
    let mut words = Vec::new();
    for_each_word(text, |_, word| words.push(Name::of(word)));
    words
}
