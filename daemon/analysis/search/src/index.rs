//! A project's documents in path order, in blocks that each know roughly which of their files hold
//! a term.

use std::sync::{Arc, OnceLock};

use fgd_facts::path::{self, Role};
use rayon::prelude::*;

use crate::Document;
use crate::kinds::{self, Format};
use crate::words::{Term, with_term_cache};

/// One bit of a filter's row for each file.
const BLOCK_FILES: usize = u64::BITS as usize;

/// One state of a project's text. Cloning is cheap, and an update copies only the blocks that it
/// touches.
#[derive(Clone, Default)]
pub struct Index {
    blocks: Arc<[Arc<Block>]>,
}

type Change = (Arc<str>, Option<Arc<Document>>);

pub(crate) struct Block {
    pub files: Vec<(Arc<str>, Arc<Document>)>,
    /// Built by the first query that needs it, so loading an index costs nothing.
    summary: OnceLock<Summary>,
}

pub(crate) struct Summary {
    /// A Bloom filter for each file, side by side, so that three reads test a term against the
    /// whole block.
    rows: Box<[u64]>,
    pub paths: Box<[PathSummary]>,
    pub length: u64,
    pub passages: u64,
}

/// What a file's path says about it.
pub(crate) struct PathSummary {
    pub role: Role,
    pub format: Format,
    /// A lock or translation file may have been read for a module resolver's sake.
    pub is_searchable: bool,
    /// The terms of the file's name, then those of its folders.
    terms: Box<[Term]>,
    name_length: usize,
}

impl Index {
    /// Adds or replaces each path that has a document and removes the others. The last change of a
    /// path holds.
    pub fn update(&self, mut changes: Vec<Change>) -> Index {
        changes.reverse();
        changes.sort_by(|(left, _), (right, _)| left.cmp(right));
        changes.dedup_by(|(path, _), (kept, _)| path == kept);
        let mut blocks = Vec::with_capacity(self.blocks.len() + 1);
        let mut untouched = &self.blocks[..];
        let mut changes = &changes[..];
        while let Some((first, _)) = changes.first() {
            let before = untouched
                .partition_point(|block| block.first_path() <= first)
                .saturating_sub(1);
            blocks.extend_from_slice(&untouched[..before]);
            untouched = &untouched[before..];
            let old = untouched
                .split_off_first()
                .map_or(&[][..], |block| &block.files);
            let next = untouched.first();
            let is_here = |(path, _): &Change| next.is_none_or(|next| path < next.first_path());
            let (here, later) = changes.split_at(changes.partition_point(is_here));
            blocks.extend(rebuild(old, here));
            changes = later;
        }
        blocks.extend_from_slice(untouched);
        Index {
            blocks: blocks.into(),
        }
    }

    /// Does the work that the first query would otherwise do.
    pub fn warm(&self) {
        let cold: Vec<_> = self
            .blocks
            .iter()
            .filter(|block| block.summary.get().is_none())
            .collect();
        cold.into_par_iter().with_min_len(4).for_each(|block| {
            block.summary();
        });
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.blocks
            .iter()
            .flat_map(|block| &block.files)
            .map(|(path, _)| &**path)
    }

    pub(crate) fn is_generated(&self, path: &str) -> bool {
        let after = self
            .blocks
            .partition_point(|block| &*block.files[0].0 <= path);
        let files = self.blocks[..after]
            .last()
            .map_or(&[][..], |block| &block.files);
        let found = files.binary_search_by_key(&path, |file| &file.0);
        found.is_ok_and(|slot| files[slot].1.is_generated())
    }

    pub(crate) fn blocks(&self) -> &[Arc<Block>] {
        &self.blocks
    }
}

fn rebuild(old: &[(Arc<str>, Arc<Document>)], changes: &[Change]) -> Vec<Arc<Block>> {
    let kept = old
        .iter()
        .filter(|file| {
            changes
                .binary_search_by(|change| change.0.cmp(&file.0))
                .is_err()
        })
        .cloned();
    let added = changes
        .iter()
        .filter_map(|(path, document)| Some((path.clone(), document.clone()?)));
    let mut files: Vec<_> = kept.chain(added).collect();
    files.sort_by(|(left, _), (right, _)| left.cmp(right));
    let size = files
        .len()
        .div_ceil(files.len().div_ceil(BLOCK_FILES).max(1))
        .max(1);
    files
        .chunks(size)
        .map(|files| {
            Arc::new(Block {
                files: files.to_vec(),
                summary: OnceLock::new(),
            })
        })
        .collect()
}

impl Block {
    fn first_path(&self) -> &Arc<str> {
        &self.files[0].0
    }

    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| {
            let documents = || self.files.iter().map(|file| &file.1);
            let paths: Box<[_]> = self
                .files
                .iter()
                .map(|file| PathSummary::new(&file.0))
                .collect();
            // Twelve bits for each term of an average file.
            let terms = documents()
                .map(|document| document.term_count() + 8)
                .sum::<usize>();
            let mut rows = vec![0; 12 * terms / BLOCK_FILES + 1].into_boxed_slice();
            for (slot, (document, path)) in documents().zip(&paths).enumerate() {
                for term in document.terms().chain(path.terms.iter().copied()) {
                    rows_of(term, rows.len())
                        .into_iter()
                        .for_each(|row| rows[row] |= 1 << slot);
                }
            }
            let length = documents()
                .map(|document| u64::from(document.length()))
                .sum();
            let passages = documents()
                .map(|document| document.passages().len() as u64)
                .sum();
            Summary {
                rows,
                paths,
                length,
                passages,
            }
        })
    }
}

impl Summary {
    /// A bit for each file that may hold the term, in its text or its path.
    #[inline]
    pub fn files_with(&self, term: Term) -> u64 {
        rows_of(term, self.rows.len())
            .into_iter()
            .fold(u64::MAX, |files, row| files & self.rows[row])
    }
}

#[inline]
fn rows_of(term: Term, rows: usize) -> [usize; 3] {
    [1, 0x9e37_79b1, 0x85eb_ca6b]
        .map(|odd| ((u64::from(term.0.wrapping_mul(odd)) * rows as u64) >> 32) as usize)
}

impl PathSummary {
    fn new(path: &str) -> PathSummary {
        let mut terms = Vec::new();
        let mut name_length = 0;
        let mut name = path::stem(path);
        let mut folders = path::parent(path);
        // Such a file stands for its folder.
        if matches!(name, "__init__" | "index" | "mod") && !folders.is_empty() {
            name = path::file_name(folders);
            folders = path::parent(folders);
        }
        with_term_cache(|cache| {
            cache.for_each_term(
                if name.is_empty() {
                    path::file_name(path)
                } else {
                    name
                },
                |term| terms.push(term),
            );
            name_length = terms.len();
            cache.for_each_term(folders, |term| terms.push(term));
        });
        PathSummary {
            role: path::role(path),
            format: kinds::format(path),
            is_searchable: kinds::is_searchable(path),
            terms: terms.into(),
            name_length,
        }
    }

    pub fn name_terms(&self) -> &[Term] {
        &self.terms[..self.name_length]
    }

    pub fn folder_terms(&self) -> &[Term] {
        &self.terms[self.name_length..]
    }
}
