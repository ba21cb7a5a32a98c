//! The files that hold a query's terms, and how rare each term is.

use std::sync::Arc;

use rayon::prelude::*;

use crate::document::Postings;
use crate::index::{Block, PathSummary};
use crate::query::{QueryTerm, TermSet, members};
use crate::words::{Piece, Term, is_filler};
use crate::{Document, Index, Query};

/// Added to each term's inverse document frequency: a project's central words are common in it, and
/// still matter.
const BASE_WEIGHT: f32 = 1.5;
/// The parts of an identifier count too, so the whole counts less.
const WHOLE_WEIGHT: f32 = 0.5;
const FILLER_WEIGHT: f32 = 0.3;

/// Smaller projects are searched on the calling thread, where waking others would cost more than it
/// saves.
const BLOCKS_PER_TASK: usize = 128;

/// A term that the filters report in more files than this, and in a quarter of all, is common. For
/// such a term their few false reports matter little, and checking each would be most of a query's
/// work.
const FEWEST_HOLDERS_OF_COMMON_TERM: u32 = 300;

pub(super) struct Candidates<'a> {
    /// In path order, in runs that one thread visits.
    groups: Vec<Vec<Candidate<'a>>>,
    terms: Vec<Term>,
    /// What each term of the query is worth.
    pub weights: Vec<f32>,
    /// The inverse document frequency of each.
    rarities: Vec<f32>,
    pub average_file: f32,
    pub average_passage: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub path: &'a str,
    pub about: &'a PathSummary,
    pub document: &'a Document,
    /// The terms that its text holds. It may have none, and hold some in its path. Until
    /// [`Candidates::verified`], a common term may be here by mistake.
    pub terms: TermSet,
}

impl<'a> Candidates<'a> {
    pub fn gather(index: &'a Index, query: &Query<'_>) -> Candidates<'a> {
        index.warm();
        let common = common_terms(index, query);
        let gather_group = |blocks: &'a [Arc<Block>]| {
            let mut group = Vec::new();
            blocks
                .iter()
                .for_each(|block| gather_block(block, query, common, &mut group));
            group
        };
        let groups: Vec<_> = index
            .blocks()
            .par_chunks(BLOCKS_PER_TASK)
            .map(gather_group)
            .collect();
        let mut holders = vec![0_u32; query.terms.len()];
        for file in groups.iter().flatten() {
            members(file.terms).for_each(|term| holders[term] += 1);
        }
        let total = |count: fn(&Block) -> u64| {
            index
                .blocks()
                .iter()
                .map(|block| count(block))
                .sum::<u64>()
                .max(1) as f32
        };
        let files = total(|block| block.files.len() as u64);
        let length = total(|block| block.summary().length);
        let rarity =
            |&holders: &u32| ((files - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln_1p();
        let rarities: Vec<_> = holders.iter().map(rarity).collect();
        let weight =
            |(term, rarity): (&QueryTerm<'_>, &f32)| (rarity + BASE_WEIGHT) * emphasis(term);
        let weights = query.terms.iter().zip(&rarities).map(weight).collect();
        Candidates {
            groups,
            terms: query.terms.iter().map(|term| term.term).collect(),
            rarities,
            weights,
            average_file: length / files,
            average_passage: length / total(|block| block.summary().passages),
        }
    }

    pub fn weight_of(&self, terms: TermSet) -> f32 {
        members(terms).map(|term| self.weights[term]).sum()
    }

    pub fn rarest_of(&self, terms: TermSet) -> f32 {
        members(terms)
            .map(|term| self.rarities[term])
            .fold(0.0, f32::max)
    }

    /// The postings in `file` of each of `terms` that it holds, with the term's position.
    pub fn postings(
        &self,
        file: &Candidate<'a>,
        terms: TermSet,
    ) -> impl Iterator<Item = (usize, Postings<'a>)> {
        let document = file.document;
        members(file.terms & terms)
            .filter_map(move |term| Some((term, document.postings(self.terms[term])?)))
    }

    /// The file with exactly the terms that it holds.
    pub fn verified(&self, file: &Candidate<'a>) -> Candidate<'a> {
        let held = self.postings(file, file.terms);
        Candidate {
            terms: held.fold(0, |terms, (term, _)| terms | 1 << term),
            ..*file
        }
    }

    /// Collects what `visit` pushes for each file, in path order. It also gets scratch space.
    pub fn collect<'c, Scratch: Default, T: Send>(
        &'c self,
        visit: impl Fn(&'c Candidate<'a>, &mut Scratch, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        let visit_group = |group: &'c Vec<Candidate<'a>>| {
            let mut scratch = Scratch::default();
            let mut found = Vec::new();
            for file in group {
                visit(file, &mut scratch, &mut found);
            }
            found
        };
        let groups: Vec<_> = self.groups.par_iter().map(visit_group).collect();
        let join = |mut all: Vec<T>, mut more| {
            all.append(&mut more);
            all
        };
        groups.into_iter().reduce(join).unwrap_or_default()
    }
}

fn emphasis(term: &QueryTerm<'_>) -> f32 {
    if term.piece == Piece::Whole {
        WHOLE_WEIGHT
    } else if is_filler(term.text) {
        FILLER_WEIGHT
    } else {
        1.0
    }
}

fn common_terms(index: &Index, query: &Query<'_>) -> TermSet {
    let files: usize = index.blocks().iter().map(|block| block.files.len()).sum();
    let fewest = FEWEST_HOLDERS_OF_COMMON_TERM.max(files as u32 / 4);
    query.terms_where(|term| {
        let reported = index
            .blocks()
            .iter()
            .map(|block| block.summary().files_with(term.term).count_ones());
        reported.sum::<u32>() > fewest
    })
}

fn gather_block<'a>(
    block: &'a Block,
    query: &Query<'_>,
    common: TermSet,
    group: &mut Vec<Candidate<'a>>,
) {
    let summary = block.summary();
    let mut reported = [0; u64::BITS as usize];
    let mut slots = 0;
    for (position, term) in query.terms.iter().enumerate() {
        let files = summary.files_with(term.term);
        members(files).for_each(|slot| reported[slot] |= 1 << position);
        slots |= files;
    }
    for slot in members(slots).filter(|&slot| summary.paths[slot].is_searchable) {
        let (path, document) = &block.files[slot];
        let rare = members(reported[slot] & !common);
        let held = rare.filter(|&position| document.postings(query.terms[position].term).is_some());
        group.push(Candidate {
            path,
            about: &summary.paths[slot],
            document,
            terms: held.fold(reported[slot] & common, |terms, position| {
                terms | 1 << position
            }),
        });
    }
}
