//! `fast_context_search`: the files that answer a question, each with its best passages.
//!
//! A rough score of words and paths draws up a [`shortlist`]. One linear ranker orders it: each
//! file's [`features`] times the fitted [`weights`].

mod evidence;
mod features;
mod links;
mod places;
mod pointers;
mod quotation;
mod shortlist;
mod wants;
mod weights;

use std::sync::Arc;

use fgd_graph::Graph;

use self::shortlist::{Ranked, Shortlist};
use super::Place;
use super::candidates::Candidates;
use crate::query::members;
use crate::{Index, Query};

/// How many files the ranker orders, unless more are asked for.
const SHORTLIST: usize = 50;
/// A file whose score is this far below the best one's is not shown. Scores are log odds.
const WIDEST_GAP: f32 = 9.0;
/// The matches are weak if no file that is shown has this share of the question's weight.
const LEAST_GOOD_COVERAGE: f32 = 0.55;

pub struct FileSearch<'s> {
    /// Whether to look in the file with this path.
    pub includes: &'s (dyn Fn(&str) -> bool + Sync),
    /// The indexed text of a file. It is asked for a few files at most.
    pub read: &'s dyn Fn(&str) -> Option<Arc<String>>,
    pub limit: usize,
    /// Whether to fill in [`FileResults::explanation`].
    pub explain: bool,
}

pub struct FileResults<'a> {
    pub hits: Vec<FileHit<'a>>,
    /// The words of the question that no file holds.
    pub unmatched: Vec<&'a str>,
    /// Every hit lacks much of the question, and none is named by it.
    pub is_weak: bool,
    pub explanation: Option<Explanation>,
}

pub struct FileHit<'a> {
    pub path: &'a str,
    /// The best first. Empty only for a file without words.
    pub places: Vec<Place<'a>>,
}

/// What the ranker saw. Its weights are fitted to this.
#[derive(Clone, serde::Serialize)]
pub struct Explanation {
    features: Vec<&'static str>,
    /// Each file of the shortlist, with its features in thousandths.
    files: Vec<(String, Vec<i32>)>,
}

impl FileSearch<'_> {
    pub fn run<'a>(
        &self,
        index: &'a Index,
        graph: &'a Graph,
        query: &Query<'a>,
    ) -> FileResults<'a> {
        let candidates = Candidates::gather(index, query);
        let mut shortlist = Shortlist::new(index, graph, query, &candidates, self);
        shortlist.keep_best(SHORTLIST.max(self.limit));
        shortlist.add_links();

        let scale = features::Scale::of(&shortlist);
        let mut scored: Vec<_> = shortlist
            .files
            .iter()
            .map(|file| (features::score(&scale.features(file)), file))
            .collect();
        scored.sort_by(|left, right| right.0.total_cmp(&left.0));
        let least = scored.first().map_or(0.0, |(best, _)| best - WIDEST_GAP);
        let shown = scored
            .iter()
            .take(self.limit)
            .take_while(|(score, _)| *score >= least);
        let shown: Vec<_> = shown.map(|&(_, file)| file).collect();

        let asked = query.sets.headline;
        let is_good = |file: &&Ranked<'_>| {
            let held = candidates.weight_of(file.terms() & asked);
            !file.pointed_at.is_empty() || held >= LEAST_GOOD_COVERAGE * candidates.weight_of(asked)
        };
        let hit = |file: &&Ranked<'a>| FileHit {
            path: file.path,
            places: shortlist.places(file),
        };
        FileResults {
            hits: shown.iter().map(hit).collect(),
            unmatched: members(asked & !shortlist.found)
                .map(|term| query.terms[term].text)
                .collect(),
            is_weak: !shown.is_empty() && !shown.iter().any(is_good),
            explanation: self.explain.then(|| explain(&scale, &shortlist.files)),
        }
    }
}

fn explain(scale: &features::Scale<'_, '_>, files: &[Ranked<'_>]) -> Explanation {
    let names = |file| scale.features(file).iter().map(|(name, _)| *name).collect();
    let thousandths = |file| {
        let features = scale.features(file).into_iter();
        features
            .map(|(_, value)| (value * 1000.0).round() as i32)
            .collect()
    };
    Explanation {
        features: files.first().map(names).unwrap_or_default(),
        files: files
            .iter()
            .map(|file| (file.path.to_owned(), thousandths(file)))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use fgd_graph::Languages;

    use super::*;
    use crate::Document;

    #[test]
    fn the_weights_were_fitted_to_these_features() {
        let document = Arc::new(Document::new("tax.txt", "tax", None));
        let index = Index::default().update(vec![("tax.txt".into(), Some(document))]);
        let graph = Graph::new(Languages(&[]));
        let search = FileSearch {
            includes: &|_| true,
            read: &|_| None,
            limit: 1,
            explain: true,
        };
        let results = search.run(&index, &graph, &Query::question("tax", &[]));
        let fitted = weights::WEIGHTS.map(|(name, _)| name);
        assert_eq!(
            results.explanation.unwrap().features,
            fitted,
            "run bench/fit-search"
        );
    }
}
