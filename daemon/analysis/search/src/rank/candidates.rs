//! The files that hold a query's terms, and how rare each term is.

use std::ops::Range;

use rayon::prelude::*;

use crate::document::Postings;
use crate::index::{Block, PathSummary};
use crate::query::{QueryTerm, TermSet, members};
use crate::words::Piece;
use crate::{Document, Index, Query};

/// Added to each term's inverse document frequency: a project's central words are common in it, and
/// still matter.
const BASE_WEIGHT: f32 = 1.5;
/// The parts of an identifier count too, so the whole counts less.
const WHOLE_WEIGHT: f32 = 0.5;

/// Smaller projects are searched on the calling thread, where waking others would cost more than it
/// saves.
const BLOCKS_PER_TASK: usize = 128;

pub(super) struct Candidates<'a> {
    groups: Vec<Group<'a>>,
    /// What each term of the query is worth.
    pub weights: Vec<f32>,
    /// The weight of the terms that any file holds.
    pub attainable: f32,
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
        let (files, length) = (
            total(|block| block.files.len() as u64),
            total(|block| block.summary().length),
        );
        let weight = |(term, &holders): (&QueryTerm<'_>, &u32)| {
            let rarity = ((files - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln_1p();
            (rarity + BASE_WEIGHT)
                * if term.piece == Piece::Whole {
                    WHOLE_WEIGHT
                } else {
                    1.0
                }
        };
        let weights: Vec<_> = query.terms.iter().zip(&holders).map(weight).collect();
        Candidates {
            groups,
            attainable: weights
                .iter()
                .zip(holders)
                .filter(|term| term.1 > 0)
                .map(|term| term.0)
                .sum(),
            weights,
            average_file: length / files,
            average_passage: length / total(|block| block.summary().passages),
        }
    }

    pub fn weight_of(&self, terms: TermSet) -> f32 {
        members(terms).map(|term| self.weights[term]).sum()
    }

    /// Collects what `visit` pushes for each file, in path order. It gets the postings of each of
    /// [`Candidate::terms`], and scratch space.
    pub fn collect<'c, Scratch: Default, T: Send>(
        &'c self,
        visit: impl Fn(&'c Candidate<'a>, &'c [Postings<'a>], &mut Scratch, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        let visit_group = |group: &'c Group<'a>| {
            let (mut scratch, mut found) = (Scratch::default(), Vec::new());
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

impl<'a> Group<'a> {
    fn add(&mut self, block: &'a Block, query: &Query<'_>) {
        let summary = block.summary();
        let (mut likely, mut slots) = ([0; u64::BITS as usize], 0);
        for (position, term) in query.terms.iter().enumerate() {
            let files = summary.files_with(term.term);
            members(files).for_each(|slot| likely[slot] |= 1 << position);
            slots |= files;
        }
        for slot in members(slots).filter(|&slot| summary.paths[slot].is_searchable) {
            let (path, document) = &block.files[slot];
            let (first, mut terms) = (self.postings.len(), 0);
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
