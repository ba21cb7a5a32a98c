//! BM25 over the passages of one file.

use super::candidates::{Candidate, Candidates};
use super::saturate;
use crate::document::Passage;
use crate::query::TermSet;

/// A term in a symbol's name is worth this many saturated mentions in its text.
const NAME_WEIGHT: f32 = 0.6;
const PASSAGE_K1: f32 = 1.0;
const PASSAGE_B: f32 = 0.3;

#[derive(Clone, Copy, Default)]
pub(super) struct PassageScore {
    text: f32,
    name: f32,
    /// The weight of `terms`.
    pub coverage: f32,
    pub terms: TermSet,
    pub name_terms: TermSet,
}

/// Scratch space, kept from file to file.
#[derive(Default)]
pub(super) struct PassageScores {
    scores: Vec<PassageScore>,
    touched: Vec<usize>,
}

impl PassageScores {
    /// Calls `visit` for each passage of `file` that holds one of `terms`.
    pub fn for_each(
        &mut self,
        all: &Candidates<'_>,
        file: &Candidate<'_>,
        terms: TermSet,
        mut visit: impl FnMut(usize, &Passage, PassageScore),
    ) {
        let passages = file.document.passages();
        if self.scores.len() < passages.len() {
            self.scores.resize(passages.len(), PassageScore::default());
        }
        for (term, postings) in all.postings(file, terms) {
            for posting in postings {
                let Some(passage) = passages.get(posting.passage) else {
                    break;
                };
                let score = &mut self.scores[posting.passage];
                if score.terms == 0 {
                    self.touched.push(posting.passage);
                }
                let relative_length = passage.length() / all.average_passage;
                score.text += all.weights[term]
                    * saturate(posting.frequency, relative_length, PASSAGE_K1, PASSAGE_B);
                score.coverage += all.weights[term];
                score.terms |= 1 << term;
                if posting.in_name {
                    score.name += all.weights[term];
                    score.name_terms |= 1 << term;
                }
            }
        }
        for index in self.touched.drain(..) {
            visit(
                index,
                &passages[index],
                std::mem::take(&mut self.scores[index]),
            );
        }
    }
}

impl PassageScore {
    /// A name counts for more the less of it is left over.
    pub fn total(&self, passage: &Passage) -> f32 {
        let covered = self.name_terms.count_ones() as f32 / f32::from(passage.name_length.max(1));
        self.text + NAME_WEIGHT * self.name * covered.min(1.0)
    }
}
