//! What a file's own words say: BM25 of the whole file and of its best passages, and the terms of
//! its path.

use crate::Query;
use crate::document::Postings;
use crate::query::{TermSet, members};
use crate::rank::candidates::{Candidate, Candidates};
use crate::rank::passages::PassageScores;
use crate::rank::saturate;
use crate::words::Term;

const FILE_K1: f32 = 2.5;
const FILE_B: f32 = 0.5;
/// Of the best passage, the second best, and so on.
const PASSAGE_WEIGHTS: [f32; 5] = [0.4, 0.3, 0.15, 0.15, 0.15];
/// Halved for a name that is mostly other words.
const FILE_NAME_WEIGHT: f32 = 1.3;
const FOLDER_WEIGHT: f32 = 0.4;

#[derive(Clone, Copy, Default)]
pub(super) struct Evidence {
    pub score: f32,
    pub path_terms: TermSet,
    /// The passage with the most of the query, and the weight of the terms that it has.
    pub fullest_passage: usize,
    pub coverage: f32,
}

impl Evidence {
    pub fn of_path(all: &Candidates<'_>, query: &Query<'_>, file: &Candidate<'_>) -> Evidence {
        let path_terms = terms_among(query, file.about.terms());
        if path_terms == 0 {
            return Evidence::default();
        }
        let name = file.about.name_terms();
        let in_name = terms_among(query, name);
        let covered = in_name.count_ones() as f32 / name.len().max(1) as f32;
        let score = FILE_NAME_WEIGHT * all.weight_of(in_name) * (1.0 + covered) / 2.0
            + FOLDER_WEIGHT * all.weight_of(path_terms & !in_name);
        Evidence {
            score,
            path_terms,
            ..Evidence::default()
        }
    }

    pub fn add_text(
        &mut self,
        all: &Candidates<'_>,
        file: &Candidate<'_>,
        postings: &[Postings<'_>],
        scores: &mut PassageScores,
    ) {
        let relative_length = file.document.length() as f32 / all.average_file;
        for (term, &postings) in members(file.terms).zip(postings) {
            let frequency = postings.map(|posting| posting.frequency).sum();
            self.score += all.weights[term] * saturate(frequency, relative_length, FILE_K1, FILE_B);
        }

        let (mut best, mut fullest) = ([0.0_f32; PASSAGE_WEIGHTS.len()], (0.0, 0.0));
        scores.for_each(all, file, postings, |index, passage, score| {
            let mut total = score.total(passage) * passage.prior();
            if (score.coverage, total) > fullest {
                (fullest, self.fullest_passage) = ((score.coverage, total), index);
            }
            for kept in &mut best {
                (*kept, total) = (kept.max(total), kept.min(total));
            }
        });
        self.coverage = fullest.0;
        self.score += best
            .iter()
            .zip(PASSAGE_WEIGHTS)
            .map(|(total, weight)| total * weight)
            .sum::<f32>();
    }
}

fn terms_among(query: &Query<'_>, terms: &[Term]) -> TermSet {
    terms
        .iter()
        .filter_map(|&term| query.position(term))
        .fold(0, |set, position| set | 1 << position)
}
