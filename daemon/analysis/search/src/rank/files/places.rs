//! The passages of a hit that are worth showing.

use super::shortlist::{Ranked, Shortlist};
use crate::rank::Place;
use crate::rank::passages::PassageScores;

const PLACES_PER_FILE: usize = 3;
/// A passage with less than this share of the best one's score is not shown.
const WEAKEST_PLACE: f32 = 0.7;

impl<'a> Shortlist<'_, 'a> {
    /// What the query points at, then the passages with the most of its words.
    pub fn places(&self, file: &Ranked<'a>) -> Vec<Place<'a>> {
        let mut passages = self.best_passages(file);
        if !file.pointed_at.is_empty() {
            // Beside a definition, the imports that share its words are noise.
            passages.retain(|place| place.symbol.is_some());
        }
        let mut distinct: Vec<Place<'a>> = Vec::new();
        for place in file.pointed_at.iter().copied().chain(passages) {
            let repeats = |known: &Place<'a>| {
                // The range of a type would swallow that of the member which matched better.
                known.span == place.span
                    || place
                        .symbol
                        .zip(known.symbol)
                        .is_some_and(|(new, old)| new.contains(old))
            };
            if distinct.len() < PLACES_PER_FILE && !distinct.iter().any(repeats) {
                distinct.push(place);
            }
        }
        distinct
    }

    fn best_passages(&self, file: &Ranked<'a>) -> Vec<Place<'a>> {
        let Some(candidate) = &file.text else {
            return Vec::new();
        };
        let sets = self.query.sets;
        let asked = sets.headline | sets.joined;
        let terms = if candidate.terms & asked == 0 {
            candidate.terms
        } else {
            asked
        };
        let mut passages = Vec::new();
        PassageScores::default().for_each(
            self.candidates,
            candidate,
            terms,
            |index, passage, score| {
                passages.push((
                    score.total(passage) * self.wants.passage_prior(passage),
                    index,
                ));
            },
        );
        if passages.is_empty() && !candidate.document.passages().is_empty() {
            passages.push((0.0, 0));
        }
        let least = WEAKEST_PLACE * passages.iter().map(|(score, _)| *score).fold(0.0, f32::max);
        passages.retain(|(score, _)| *score >= least);
        passages
            .sort_unstable_by(|left, right| right.0.total_cmp(&left.0).then(left.1.cmp(&right.1)));
        let best = passages.iter().take(PLACES_PER_FILE);
        best.map(|&(_, index)| Place::of(self.graph, file.path, candidate.document, index))
            .collect()
    }
}
