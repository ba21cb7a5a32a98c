//! `fast_context_search`: the files that answer a question, each with its best passages.
//!
//! A file's score is what its words and path say ([`evidence`]), plus what the query names or
//! quotes outright, times a prior for the kind of file that it is.

mod evidence;
mod pointers;
mod quotation;
mod wants;

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use fgd_facts::path;
use fgd_graph::{Graph, Symbol};
use rayon::prelude::*;

use self::evidence::Evidence;
use self::quotation::Quotation;
use self::wants::Wants;
use super::Place;
use super::candidates::{Candidate, Candidates};
use super::passages::PassageScores;
use crate::document::Postings;
use crate::query::{TermSet, members};
use crate::{Index, Query, kinds};

/// For defining an identifier of the query, in the units of a term's weight.
const DEFINITION_WEIGHT: f32 = 2.5;
/// The share of a leading file's score that goes to each file that its best passage uses.
const CALLEE_SHARE: f32 = 0.04;
const LEADING_FILES: usize = 5;

/// A passage is read to see whether the query quotes it if it has this share of the query's weight.
const QUOTED_COVERAGE: f32 = 0.6;
const QUOTATION_WEIGHT: f32 = 1.5;
const MOST_FILES_READ: usize = 6;

/// How many files have their passages scored: those with the most of the query, and any that tie
/// with them.
const MOST_FILES_SCORED: usize = 200;
/// Fewer files are scored on the calling thread.
const FILES_PER_TASK: usize = 4096;
/// How many files the graph can still promote.
const SHORTLIST: usize = 60;
const PLACES_PER_FILE: usize = 3;
/// A file or a passage with less than this share of the best one's score is not shown.
const WEAKEST_FILE: f32 = 0.15;
const WEAKEST_PLACE: f32 = 0.7;
/// The matches are weak if no file that is shown has this share of the question's weight.
const LEAST_GOOD_COVERAGE: f32 = 0.55;

pub struct FileSearch<'s> {
    /// Whether to look in the file with this path.
    pub includes: &'s (dyn Fn(&str) -> bool + Sync),
    /// The indexed text of a file. It is asked for a few files at most.
    pub read: &'s dyn Fn(&str) -> Option<Arc<String>>,
    pub limit: usize,
}

pub struct FileResults<'a> {
    pub hits: Vec<FileHit<'a>>,
    /// The words of the query that none of the searched files holds.
    pub unmatched: Vec<&'a str>,
    /// Every hit lacks much of the question, and none is named by it.
    pub is_weak: bool,
}

pub struct FileHit<'a> {
    pub path: &'a str,
    /// The best first. Empty only for a file without words.
    pub places: Vec<Place<'a>>,
}

struct Ranking<'c, 'a> {
    graph: &'a Graph,
    query: &'c Query<'a>,
    candidates: &'c Candidates<'a>,
    wants: Wants,
    /// In path order until they are shortlisted.
    files: Vec<Ranked<'c, 'a>>,
}

struct Ranked<'c, 'a> {
    path: &'a str,
    /// None for a file that holds no term, and that the query points at.
    text: Option<(&'c Candidate<'a>, &'c [Postings<'a>])>,
    evidence: Evidence,
    prior: f32,
    /// What the query names or quotes in it.
    pointed_at: Vec<Place<'a>>,
}

impl FileSearch<'_> {
    pub fn run<'a>(
        &self,
        index: &'a Index,
        graph: &'a Graph,
        query: &Query<'a>,
    ) -> FileResults<'a> {
        let (candidates, wants, includes) = (
            &Candidates::gather(index, query),
            Wants::of(query),
            self.includes,
        );
        let files = candidates.collect(|file, postings, (), files| {
            if !file.document.is_generated() && includes(file.path) {
                let evidence = Evidence::of_path(candidates, query, file);
                let prior = wants.prior(file.about.role, file.about.format);
                let ranked = Ranked {
                    path: file.path,
                    text: Some((file, postings)),
                    evidence,
                    prior,
                    pointed_at: Vec::new(),
                };
                files.extend((file.terms | evidence.path_terms != 0).then_some(ranked));
            }
        });
        let found = files.iter().fold(0, |found, file| {
            found | file.terms() | file.evidence.path_terms
        });
        let unmatched = members(query.terms_where(|_| true) & !found)
            .map(|term| query.terms[term].text)
            .collect();

        let mut ranking = Ranking {
            graph,
            query,
            candidates,
            wants,
            files,
        };
        ranking.add_texts();
        ranking.add_definitions(includes);
        ranking.add_quotations(self.read);
        ranking.add_frames();
        ranking.shortlist(SHORTLIST.max(self.limit));
        ranking.add_callees();
        let weakest = ranking
            .files
            .first()
            .map_or(0.0, |best| best.score() * WEAKEST_FILE);
        let shown = ranking
            .files
            .iter()
            .take(self.limit)
            .take_while(|file| file.score() >= weakest);
        let enough = LEAST_GOOD_COVERAGE * candidates.weights.iter().sum::<f32>();
        let is_good = |file: &Ranked<'_, '_>| {
            !file.pointed_at.is_empty()
                || candidates.weight_of(file.terms() | file.evidence.path_terms) >= enough
        };
        FileResults {
            is_weak: !ranking.files.is_empty() && !shown.clone().any(is_good),
            hits: shown
                .map(|file| FileHit {
                    path: file.path,
                    places: ranking.places(file),
                })
                .collect(),
            unmatched,
        }
    }
}

impl Ranked<'_, '_> {
    fn score(&self) -> f32 {
        self.evidence.score * self.prior
    }

    fn terms(&self) -> TermSet {
        self.text.map_or(0, |(file, _)| file.terms)
    }

    fn order(&self, other: &Self) -> Ordering {
        other
            .score()
            .total_cmp(&self.score())
            .then_with(|| self.path.cmp(other.path))
    }
}

impl<'c, 'a> Ranking<'c, 'a> {
    fn best_score(&self) -> f32 {
        self.files.iter().map(Ranked::score).fold(0.0, f32::max)
    }

    fn add_texts(&mut self) {
        let all = self.candidates;
        let promise = |file: &Ranked<'_, '_>| {
            file.prior * (file.evidence.score + all.weight_of(file.terms()))
        };
        let mut least = 0.0;
        if self.files.len() > MOST_FILES_SCORED {
            let mut promises: Vec<_> = self.files.iter().map(promise).collect();
            least = *promises
                .select_nth_unstable_by(MOST_FILES_SCORED, |a, b| b.total_cmp(a))
                .1;
        }
        self.files.par_chunks_mut(FILES_PER_TASK).for_each(|files| {
            let mut scores = PassageScores::default();
            for file in files {
                if let Some((candidate, postings)) = file.text.filter(|_| promise(file) >= least) {
                    file.evidence
                        .add_text(all, candidate, postings, &mut scores);
                }
            }
        });
    }

    fn add_definitions(&mut self, includes: impl Fn(&str) -> bool) {
        for (symbol, weight) in pointers::definitions(self.graph, self.query.text) {
            let path = symbol.file.path();
            let at = match self.files.binary_search_by_key(&path, |file| file.path) {
                Ok(at) => at,
                // A name such as `g` or `when` has no term.
                Err(at) if self.query.terms.is_empty() && includes(path) => {
                    let (evidence, prior) = (
                        Evidence::default(),
                        self.wants.prior(path::role(path), kinds::format(path)),
                    );
                    self.files.insert(
                        at,
                        Ranked {
                            path,
                            text: None,
                            evidence,
                            prior,
                            pointed_at: Vec::new(),
                        },
                    );
                    at
                }
                Err(_) => continue,
            };
            self.files[at].evidence.score += DEFINITION_WEIGHT * weight;
            self.files[at].pointed_at.push(Place::declaring(symbol));
        }
    }

    /// Lifts the files that hold the query nearly word for word, as the source of an error message
    /// does.
    fn add_quotations(&mut self, read: impl Fn(&str) -> Option<Arc<String>>) {
        let Some(quotation) = Quotation::new(self.query.text) else {
            return;
        };
        let (best, enough) = (
            self.best_score(),
            self.candidates.attainable * QUOTED_COVERAGE,
        );
        let mut likely: Vec<_> = self
            .files
            .iter_mut()
            .filter(|file| file.evidence.coverage >= enough)
            .collect();
        let promise = |file: &Ranked<'_, '_>| file.evidence.coverage * file.prior;
        likely.sort_unstable_by(|a, b| promise(b).total_cmp(&promise(a)).then_with(|| a.order(b)));
        for file in likely.into_iter().take(MOST_FILES_READ) {
            let Some(((candidate, _), text)) = file.text.zip(read(file.path)) else {
                continue;
            };
            let place = Place::of(
                self.graph,
                file.path,
                candidate.document,
                file.evidence.fullest_passage,
            );
            if let Some(share) = quotation.share_in(place.span.text(&text)) {
                file.evidence.score += QUOTATION_WEIGHT * best * share;
                file.pointed_at.insert(0, place);
            }
        }
    }

    /// Lifts the files that the query gives by path above those that only share its words.
    fn add_frames(&mut self) {
        let best = self.best_score();
        for frame in pointers::frames(self.query.text) {
            let fits = self
                .files
                .iter_mut()
                .map(|file| (frame.fit(file.path), file));
            let mut fitting: Vec<_> = fits.filter(|(fit, _)| *fit > 0).collect();
            let closest = fitting.iter().map(|(fit, _)| *fit).max();
            fitting.retain(|(fit, _)| Some(*fit) == closest);
            let share = best / fitting.len() as f32;
            for (_, file) in fitting {
                file.evidence.score += share;
                let around =
                    frame
                        .line
                        .zip(self.graph.file(file.path))
                        .and_then(|(line, source)| {
                            let holds = |symbol: &Symbol<'_>| {
                                (symbol.detail().first_line..=symbol.detail().last_line)
                                    .contains(&line)
                            };
                            source
                                .symbols()
                                .rfind(|symbol| symbol.kind().is_function() && holds(symbol))
                        });
                file.pointed_at.splice(..0, around.map(Place::declaring));
            }
        }
    }

    fn shortlist(&mut self, length: usize) {
        if self.files.len() > length {
            self.files.select_nth_unstable_by(length, Ranked::order);
            self.files.truncate(length);
        }
        self.files.sort_unstable_by(Ranked::order);
    }

    /// The code that does the work often shares fewer words with a question than the code that
    /// calls it.
    fn add_callees(&mut self) {
        let lead = |file: &Ranked<'c, 'a>| Some((self.places(file).first()?.symbol?, file.score()));
        let leads: Vec<_> = self
            .files
            .iter()
            .take(LEADING_FILES)
            .filter_map(lead)
            .collect();
        for (symbol, score) in leads {
            let mut used: Vec<_> = symbol
                .outgoing()
                .iter()
                .map(|edge| edge.target.file.path())
                .collect();
            used.retain(|&path| path != symbol.file.path());
            used.sort_unstable();
            for file in self
                .files
                .iter_mut()
                .filter(|file| used.binary_search(&file.path).is_ok())
            {
                file.evidence.score += CALLEE_SHARE * score;
            }
        }
        self.files.sort_unstable_by(Ranked::order);
    }

    fn places(&self, file: &Ranked<'c, 'a>) -> Vec<Place<'a>> {
        let mut places = file.pointed_at.clone();
        if let Some((candidate, postings)) = file.text {
            let mut passages = Vec::new();
            PassageScores::default().for_each(
                self.candidates,
                candidate,
                postings,
                |index, passage, score| {
                    passages.push((
                        score.total(passage) * self.wants.passage_prior(passage),
                        index,
                    ));
                },
            );
            // The bits of positive floats sort as the floats do.
            passages.sort_unstable_by_key(|&(score, index)| (Reverse(score.to_bits()), index));
            if passages.is_empty() && !candidate.document.passages().is_empty() {
                passages.push((0.0, 0));
            }
            let strong = passages
                .iter()
                .take(PLACES_PER_FILE)
                .take_while(|found| found.0 >= passages[0].0 * WEAKEST_PLACE);
            places
                .extend(strong.map(|&(_, index)| {
                    Place::of(self.graph, file.path, candidate.document, index)
                }));
        }
        let mut distinct: Vec<Place<'a>> = Vec::new();
        for place in places {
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
}
