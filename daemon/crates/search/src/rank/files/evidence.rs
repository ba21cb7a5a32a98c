//! What a file's own words say: BM25 of the whole file and of its two best passages, and the terms of its path.

use crate::Query;
use crate::document::Postings;
use crate::query::{TermSet, members};
use crate::rank::candidates::{Candidate, Candidates};
use crate::rank::passages::PassageScores;
use crate::rank::saturate;
use crate::words::Term;

const FILE_K1: f32 = 2.5;
const FILE_B: f32 = 0.5;
const PASSAGE_WEIGHT: f32 = 0.3;
/// Halved for a name that is mostly other words.
const FILE_NAME_WEIGHT: f32 = 1.15;
const FOLDER_WEIGHT: f32 = 0.4;

#[derive(Clone, Copy, Default)]
pub(super) struct Evidence {
    pub score: f32,
    /// The passage with the most of the query, and the weight of the terms that it has.
    pub fullest_passage: usize,
    pub coverage: f32,
}

impl Evidence {
    pub fn of(
        all: &Candidates<'_>,
        query: &Query<'_>,
        file: &Candidate<'_>,
        postings: &[Postings<'_>],
        scores: &mut PassageScores,
    ) -> Evidence {
        let mut evidence = Evidence::default();
        let relative_length = file.document.length() as f32 / all.average_file;
        for (term, &postings) in members(file.terms).zip(postings) {
            let frequency = postings.map(|posting| posting.frequency).sum();
            evidence.score += all.weights[term] * saturate(frequency, relative_length, FILE_K1, FILE_B);
        }

        let (mut best, mut second, mut fullest) = (0.0_f32, 0.0_f32, (0.0, 0.0));
        scores.for_each(all, file, postings, |index, passage, score| {
            let total = score.total(passage) * passage.prior();
            (best, second) = (best.max(total), second.max(best.min(total)));
            if (score.coverage, total) > fullest {
                (fullest, evidence.fullest_passage) = ((score.coverage, total), index);
            }
        });
        evidence.coverage = fullest.0;
        evidence.score += PASSAGE_WEIGHT * (best + second);

        let name = file.about.name_terms();
        let in_name = terms_among(query, name);
        let covered = in_name.count_ones() as f32 / name.len().max(1) as f32;
        evidence.score += FILE_NAME_WEIGHT * all.weight_of(in_name) * (1.0 + covered) / 2.0;
        evidence.score += FOLDER_WEIGHT * all.weight_of(terms_among(query, file.about.terms()) & !in_name);
        evidence
    }
}

pub(super) fn terms_among(query: &Query<'_>, terms: &[Term]) -> TermSet {
    terms.iter().filter_map(|&term| query.position(term)).fold(0, |set, position| set | 1 << position)
}
