//! Narrows the files that hold any term to the few that are worth ranking, and gathers the
//! evidence for each.

use std::cmp::Ordering;

use fgd_facts::path::{self, Role};
use fgd_graph::{Graph, Symbol};
use rayon::prelude::*;

use super::FileSearch;
use super::evidence::{PathMatch, TextMatch};
use super::links::Links;
use super::pointers;
use super::quotation::Quotation;
use super::wants::Wants;
use crate::kinds::{self, Format};
use crate::query::TermSet;
use crate::rank::Place;
use crate::rank::candidates::{Candidate, Candidates};
use crate::rank::passages::PassageScores;
use crate::{Index, Query};

/// How many files have their passages scored: those with the most of the query, and any that tie
/// with them.
const MOST_FILES_SCORED: usize = 150;
/// Fewer files are scored on the calling thread.
const FILES_PER_TASK: usize = 4096;

/// A passage is read to see whether the query quotes it if it has this share of the query's weight.
const QUOTED_COVERAGE: f32 = 0.6;
const MOST_FILES_READ: usize = 6;

/// In the rough score, what a term counts for if the question itself lacks it.
const SIDE_TERM_SHARE: f32 = 0.15;
/// In the rough score, what it counts for to be named outright, in the units of a term's weight.
const POINTER_WEIGHT: f32 = 6.0;

pub(super) struct Shortlist<'c, 'a> {
    pub graph: &'a Graph,
    pub query: &'c Query<'a>,
    pub candidates: &'c Candidates<'a>,
    pub wants: Wants,
    /// In path order until [`Shortlist::keep_best`], and by rough score after it.
    pub files: Vec<Ranked<'a>>,
    /// The terms that any searched file holds, in its text or its path.
    pub found: TermSet,
}

/// A file that holds a term, before its passages are looked at.
#[derive(Clone, Copy)]
struct Holder<'c, 'a> {
    file: &'c Candidate<'a>,
    path: PathMatch,
    promise: f32,
}

pub(super) struct Ranked<'a> {
    pub path: &'a str,
    pub role: Role,
    pub format: Format,
    /// None for a file that holds no term, and that the query points at.
    pub text: Option<Candidate<'a>>,
    pub path_match: PathMatch,
    pub text_match: TextMatch,
    pub pointers: Pointers,
    pub links: Links,
    /// What the query names or quotes in it.
    pub pointed_at: Vec<Place<'a>>,
    pub rough: f32,
}

/// How strongly the query names a file outright. Each mention adds 1, or less if it has rivals.
#[derive(Default)]
pub(super) struct Pointers {
    pub defines_asked: f32,
    pub defines_detail: f32,
    pub defines_guess: f32,
    pub completes_asked: f32,
    /// By a path in the question, or in a trace that comes without one.
    pub path_asked: f32,
    pub path_in_details: f32,
    pub quotation: f32,
}

impl<'a> Ranked<'a> {
    fn without_text(path: &'a str, role: Role, format: Format) -> Ranked<'a> {
        Ranked {
            path,
            role,
            format,
            text: None,
            path_match: PathMatch::default(),
            text_match: TextMatch::default(),
            pointers: Pointers::default(),
            links: Links::default(),
            pointed_at: Vec::new(),
            rough: 0.0,
        }
    }

    pub fn text_terms(&self) -> TermSet {
        self.text.map_or(0, |file| file.terms)
    }

    /// The terms in its text or its path.
    pub fn terms(&self) -> TermSet {
        self.text_terms() | self.path_match.terms()
    }

    fn order(&self, other: &Self) -> Ordering {
        other
            .rough
            .total_cmp(&self.rough)
            .then_with(|| self.path.cmp(other.path))
    }
}

impl<'c, 'a> Shortlist<'c, 'a> {
    pub fn new(
        index: &'a Index,
        graph: &'a Graph,
        query: &'c Query<'a>,
        candidates: &'c Candidates<'a>,
        search: &FileSearch<'_>,
    ) -> Shortlist<'c, 'a> {
        let wants = Wants::of(query);
        let mut shortlist = Shortlist {
            graph,
            query,
            candidates,
            wants,
            files: Vec::new(),
            found: 0,
        };
        let holders = shortlist.holders(search.includes);
        shortlist.found = holders.iter().fold(0, |found, holder| {
            found | holder.file.terms | holder.path.terms()
        });
        shortlist.files = shortlist.score_most_promising(&holders);
        shortlist.add_definitions(index, &holders, search.includes);
        shortlist.add_paths(index, &holders, search.includes);
        shortlist.add_quotations(search);
        shortlist
    }

    fn holders(&self, includes: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Holder<'c, 'a>> {
        let Shortlist {
            query,
            candidates,
            wants,
            ..
        } = *self;
        let main_terms = query.sets.headline | query.sets.joined;
        let weight_of = |terms: TermSet| {
            candidates.weight_of(terms & main_terms)
                + SIDE_TERM_SHARE * candidates.weight_of(terms & !main_terms)
        };
        candidates.collect(|file, (), holders| {
            if file.document.is_generated() || !includes(file.path) {
                return;
            }
            let path = PathMatch::new(query, file.about);
            if file.terms | path.terms() != 0 {
                let weight =
                    weight_of(file.terms) + weight_of(path.name) + 0.4 * weight_of(path.folders);
                let promise = weight * wants.prior(file.about.role, file.about.format);
                holders.push(Holder {
                    file,
                    path,
                    promise,
                });
            }
        })
    }

    fn score_most_promising(&self, holders: &[Holder<'c, 'a>]) -> Vec<Ranked<'a>> {
        let mut least = 0.0;
        if holders.len() > MOST_FILES_SCORED {
            let mut promises: Vec<_> = holders.iter().map(|holder| holder.promise).collect();
            least = *promises
                .select_nth_unstable_by(MOST_FILES_SCORED, |left, right| right.total_cmp(left))
                .1;
        }
        let score_chunk = |holders: &[Holder<'c, 'a>]| {
            let mut scores = PassageScores::default();
            let promising = holders.iter().filter(|holder| holder.promise >= least);
            promising
                .map(|holder| self.score(holder, &mut scores))
                .collect::<Vec<_>>()
        };
        let chunks: Vec<_> = holders
            .par_chunks(FILES_PER_TASK)
            .map(score_chunk)
            .collect();
        chunks
            .into_iter()
            .flatten()
            .filter(|file| file.terms() != 0)
            .collect()
    }

    fn score(&self, holder: &Holder<'c, 'a>, scores: &mut PassageScores) -> Ranked<'a> {
        let file = self.candidates.verified(holder.file);
        Ranked {
            text: Some(file),
            path_match: holder.path,
            text_match: TextMatch::new(self.candidates, &file, self.query.sets.headline, scores),
            ..Ranked::without_text(file.path, file.about.role, file.about.format)
        }
    }

    /// The entry of a file that the query points at, which joins the list if it is not on it.
    fn entry(&mut self, path: &'a str, holders: &[Holder<'c, 'a>]) -> &mut Ranked<'a> {
        let position = self.files.partition_point(|file| file.path < path);
        if self
            .files
            .get(position)
            .is_none_or(|file| file.path != path)
        {
            let file = match holders.binary_search_by_key(&path, |holder| holder.file.path) {
                Ok(found) => self.score(&holders[found], &mut PassageScores::default()),
                // A name such as `g` or `when` has no term.
                Err(_) => Ranked::without_text(path, path::role(path), kinds::format(path)),
            };
            self.files.insert(position, file);
        }
        &mut self.files[position]
    }

    fn add_definitions(
        &mut self,
        index: &'a Index,
        holders: &[Holder<'c, 'a>],
        includes: impl Fn(&str) -> bool,
    ) {
        let Shortlist { graph, query, .. } = *self;
        let asked = pointers::identifiers(&[query.text]);
        let guessed = pointers::guessed_names(query);
        let mut add = |definitions: Vec<(Symbol<'a>, f32)>,
                       field: fn(&mut Pointers) -> &mut f32,
                       is_shown: bool| {
            for (symbol, share) in definitions {
                let path = symbol.file.path();
                if includes(path) && !index.is_generated(path) {
                    let file = self.entry(path, holders);
                    *field(&mut file.pointers) += share;
                    file.pointed_at
                        .extend(is_shown.then(|| Place::declaring(symbol)));
                }
            }
        };
        add(
            pointers::definitions(graph, &asked),
            |found| &mut found.defines_asked,
            true,
        );
        add(
            pointers::completed(index, graph, query.text),
            |found| &mut found.completes_asked,
            true,
        );
        add(
            pointers::definitions(graph, &guessed),
            |found| &mut found.defines_guess,
            true,
        );
        let detailed = pointers::identifiers(&query.details);
        add(
            pointers::definitions(graph, &detailed),
            |found| &mut found.defines_detail,
            false,
        );
    }

    /// Marks the files that the query gives by path, as a stack trace does.
    fn add_paths(
        &mut self,
        index: &'a Index,
        holders: &[Holder<'c, 'a>],
        includes: impl Fn(&str) -> bool,
    ) {
        let query = self.query;
        let is_bare_trace = pointers::is_bare_trace(query);
        let asked = pointers::frames(&[query.text])
            .into_iter()
            .map(|frame| (frame, true));
        let detailed = pointers::frames(&query.details)
            .into_iter()
            .map(|frame| (frame, is_bare_trace));
        for (frame, is_asked) in asked.chain(detailed) {
            let mut fitting = frame.closest(index.paths());
            fitting.retain(|path| includes(path));
            let share = (fitting.len() as f32).recip();
            for path in fitting {
                let function = self
                    .graph
                    .file(path)
                    .and_then(|file| frame.function_in(file));
                let file = self.entry(path, holders);
                let found = &mut file.pointers;
                let strength = if is_asked {
                    &mut found.path_asked
                } else {
                    &mut found.path_in_details
                };
                *strength = strength.max(share);
                file.pointed_at.splice(..0, function.map(Place::declaring));
            }
        }
    }

    /// Marks the files that hold the question nearly word for word, as the source of an error
    /// message does.
    fn add_quotations(&mut self, search: &FileSearch<'_>) {
        let Some(quotation) = Quotation::new(self.query.text) else {
            return;
        };
        let enough = QUOTED_COVERAGE
            * self
                .candidates
                .weight_of(self.query.sets.headline & self.found);
        let wants = self.wants;
        let promise = |file: &Ranked<'_>| {
            file.text_match.fullest_weight * wants.prior(file.role, file.format)
        };
        let mut likely: Vec<_> = self
            .files
            .iter_mut()
            .filter(|file| file.text_match.fullest_weight >= enough)
            .collect();
        likely.sort_by(|left, right| promise(right).total_cmp(&promise(left)));
        for file in likely.into_iter().take(MOST_FILES_READ) {
            let Some((candidate, text)) = file.text.zip((search.read)(file.path)) else {
                continue;
            };
            let place = Place::of(
                self.graph,
                file.path,
                candidate.document,
                file.text_match.fullest_passage,
            );
            if let Some(share) = quotation.share_in(place.span.text(&text)) {
                file.pointers.quotation = share;
                file.pointed_at.insert(0, place);
            }
        }
    }

    /// How well a file's words and path alone match the question.
    pub fn wording(&self, file: &Ranked<'_>) -> f32 {
        let asked = self.query.sets.headline;
        let path = file.path_match;
        let name = self.candidates.weight_of(path.name & asked) * (1.0 + path.share_of_name(asked));
        let folders = self.candidates.weight_of(path.folders & !path.name & asked);
        file.text_match.whole_file + file.text_match.of_passages() + 0.65 * name + 0.4 * folders
    }

    pub fn keep_best(&mut self, length: usize) {
        let mut files = std::mem::take(&mut self.files);
        for file in &mut files {
            let found = &file.pointers;
            let named = found.defines_asked
                + found.completes_asked
                + found.defines_guess
                + SIDE_TERM_SHARE * (found.defines_detail + found.path_in_details)
                + 4.0 * (found.path_asked + found.quotation);
            let side_terms = file.terms() & !self.query.sets.headline;
            let side = SIDE_TERM_SHARE * self.candidates.weight_of(side_terms);
            let score = self.wording(file) + side + POINTER_WEIGHT * named;
            file.rough = score * self.wants.prior(file.role, file.format);
        }
        if files.len() > length {
            files.select_nth_unstable_by(length, Ranked::order);
            files.truncate(length);
        }
        files.sort_unstable_by(Ranked::order);
        self.files = files;
    }
}
