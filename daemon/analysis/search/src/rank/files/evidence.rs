//! What a file's own words say about one set of a query's terms: BM25 of the whole file and of its
//! best passages, and the terms of its path.

use crate::Query;
use crate::index::PathSummary;
use crate::query::TermSet;
use crate::rank::candidates::{Candidate, Candidates};
use crate::rank::passages::PassageScores;
use crate::rank::saturate;
use crate::words::Term;

const FILE_K1: f32 = 2.5;
const FILE_B: f32 = 0.5;
const DENSITY_K1: f32 = 8.0;
const BEST_PASSAGES: usize = 5;

/// The query's terms in a file's path.
#[derive(Clone, Copy, Default)]
pub(super) struct PathMatch {
    pub name: TermSet,
    pub folders: TermSet,
    /// How many terms the file's name has.
    name_length: usize,
}

impl PathMatch {
    pub fn new(query: &Query<'_>, path: &PathSummary) -> PathMatch {
        let among = |terms: &[Term]| {
            let positions = terms.iter().filter_map(|&term| query.position(term));
            positions.fold(0, |set, position| set | 1 << position)
        };
        PathMatch {
            name: among(path.name_terms()),
            folders: among(path.folder_terms()),
            name_length: path.name_terms().len(),
        }
    }

    pub fn terms(&self) -> TermSet {
        self.name | self.folders
    }

    /// How much of the file's name is among `terms`, from 0 to 1.
    pub fn share_of_name(&self, terms: TermSet) -> f32 {
        (self.name & terms).count_ones() as f32 / self.name_length.max(1) as f32
    }
}

/// Sums are in the units of a term's weight.
#[derive(Clone, Copy, Default)]
pub(super) struct TextMatch {
    pub whole_file: f32,
    /// The best first.
    pub passages: [f32; BEST_PASSAGES],
    /// The passage with the most of the terms, and the weight of those that it has.
    pub fullest_passage: usize,
    pub fullest_weight: f32,
    /// Like `whole_file`, but of the terms' share of the text, however long that is.
    pub density: f32,
    /// The best passage of a function's body, of a type, and the file's first.
    pub best_function: f32,
    pub best_type: f32,
    pub opening: f32,
}

impl TextMatch {
    pub fn new(
        all: &Candidates<'_>,
        file: &Candidate<'_>,
        terms: TermSet,
        scores: &mut PassageScores,
    ) -> TextMatch {
        let mut found = TextMatch::default();
        if file.terms & terms == 0 {
            return found;
        }
        let relative_length = file.document.length() as f32 / all.average_file;
        for (term, postings) in all.postings(file, terms) {
            let frequency = postings.map(|posting| posting.frequency).sum();
            found.whole_file +=
                all.weights[term] * saturate(frequency, relative_length, FILE_K1, FILE_B);
            found.density +=
                all.weights[term] * saturate(frequency, relative_length, DENSITY_K1, 1.0);
        }
        let mut fullest_total = 0.0;
        scores.for_each(all, file, terms, |index, passage, score| {
            let total = score.total(passage) * passage.prior();
            if (score.coverage, total) > (found.fullest_weight, fullest_total) {
                found.fullest_passage = index;
                found.fullest_weight = score.coverage;
                fullest_total = total;
            }
            if passage.is_function_body() {
                found.best_function = found.best_function.max(total);
            } else if passage.kind.is_type() {
                found.best_type = found.best_type.max(total);
            }
            if index == 0 {
                found.opening = total;
            }
            found.rank_passage(total);
        });
        found
    }

    fn rank_passage(&mut self, mut total: f32) {
        for kept in &mut self.passages {
            if total > *kept {
                std::mem::swap(kept, &mut total);
            }
        }
    }

    /// The passages' scores as one, each counting for less than the one before.
    pub fn of_passages(&self) -> f32 {
        const SHARES: [f32; BEST_PASSAGES] = [0.4, 0.3, 0.15, 0.15, 0.15];
        self.passages
            .iter()
            .zip(SHARES)
            .map(|(total, share)| total * share)
            .sum()
    }
}
