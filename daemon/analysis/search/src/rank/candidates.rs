//! The files that hold a query's terms, and how rare each term is.

use std::ops::Range;

use rayon::prelude::*;

use crate::document::Postings;
use crate::index::{Block, PathSummary};
use crate::query::{QueryTerm, TermSet, members};
use crate::words::{Piece, is_filler};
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

pub(super) struct Candidates<'a> {
    groups: Vec<Group<'a>>,
    /// What each term of the query is worth.
    pub weights: Vec<f32>,
    /// The inverse document frequency of each.
    rarities: Vec<f32>,
    pub average_file: f32,
    pub average_passage: f32,
}

#[derive(Default)]
struct Group<'a> {
    files: Vec<(Candidate<'a>, Range<usize>)>,
    postings: Vec<Postings<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub path: &'a str,
    pub about: &'a PathSummary,
    pub document: &'a Document,
    /// The terms that its text holds. It may have none, and hold some in its path.
    pub terms: TermSet,
}

impl<'a> Candidates<'a> {
    pub fn gather(index: &'a Index, query: &Query<'_>) -> Candidates<'a> {
        index.warm();
        let gather_group = |blocks: &'a [std::sync::Arc<Block>]| {
            let mut group = Group::default();
            blocks.iter().for_each(|block| group.add(block, query));
            group
        };
        let groups: Vec<_> = index
            .blocks()
            .par_chunks(BLOCKS_PER_TASK)
            .map(gather_group)
            .collect();
        let mut holders = vec![0_u32; query.terms.len()];
        for (file, _) in groups.iter().flat_map(|group| &group.files) {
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

    /// Collects what `visit` pushes for each file, in path order. It gets the postings of each of
    /// [`Candidate::terms`], and scratch space.
    pub fn collect<'c, Scratch: Default, T: Send>(
        &'c self,
        visit: impl Fn(&'c Candidate<'a>, &'c [Postings<'a>], &mut Scratch, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        let visit_group = |group: &'c Group<'a>| {
            let mut scratch = Scratch::default();
            let mut found = Vec::new();
            for (file, postings) in &group.files {
                visit(
                    file,
                    &group.postings[postings.clone()],
                    &mut scratch,
                    &mut found,
                );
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

impl<'a> Group<'a> {
    fn add(&mut self, block: &'a Block, query: &Query<'_>) {
        let summary = block.summary();
        let mut likely = [0; u64::BITS as usize];
        let mut slots = 0;
        for (position, term) in query.terms.iter().enumerate() {
            let files = summary.files_with(term.term);
            members(files).for_each(|slot| likely[slot] |= 1 << position);
            slots |= files;
        }
        for slot in members(slots).filter(|&slot| summary.paths[slot].is_searchable) {
            let (path, document) = &block.files[slot];
            let first = self.postings.len();
            let mut terms = 0;
            for position in members(likely[slot]) {
                if let Some(postings) = document.postings(query.terms[position].term) {
                    self.postings.push(postings);
                    terms |= 1 << position;
                }
            }
            let file = Candidate {
                path,
                about: &summary.paths[slot],
                document,
                terms,
            };
            self.files.push((file, first..self.postings.len()));
        }
    }
}
