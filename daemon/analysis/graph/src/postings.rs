use std::sync::Arc;

use fgd_facts::{FileId, Name};
use rayon::prelude::*;

const SHARD_BITS: u32 = 10;

/// A multimap from a hashed key to files. An update copies only the shards that it touches.
///
/// Keys are cut to 32 bits, so a caller checks each file that it is given.
#[derive(Clone)]
pub(crate) struct Postings {
    shards: Vec<Arc<[u64]>>,
}

/// Entries to take out of and put into [`Postings`].
#[derive(Default)]
pub(crate) struct Edits {
    removed: Vec<u64>,
    added: Vec<u64>,
}

impl Edits {
    /// What turns the keys `old` of a file into `new`. Both are sorted and distinct.
    pub fn between(file: FileId, old: &[u32], new: &[u32]) -> Edits {
        let only_in = |these: &[u32], those: &[u32]| {
            let missing = these.iter().filter(|key| those.binary_search(key).is_err());
            missing
                .map(|&key| u64::from(key) << 32 | u64::from(file.0))
                .collect()
        };
        Edits {
            removed: only_in(old, new),
            added: only_in(new, old),
        }
    }
}

impl Default for Postings {
    fn default() -> Postings {
        Postings {
            shards: vec![Arc::default(); 1 << SHARD_BITS],
        }
    }
}

impl Postings {
    pub fn files(&self, key: Name) -> impl Iterator<Item = FileId> {
        let first = u64::from(key.short()) << 32;
        let shard = &self.shards[shard_of(first)];
        let from_first = &shard[count_below(shard, first)..];
        from_first
            .iter()
            .take_while(move |&&entry| entry >> 32 == first >> 32)
            .map(|&entry| FileId(entry as u32))
    }

    pub fn apply(&mut self, edits: Vec<Edits>) {
        let mut by_shard: Vec<Edits> = self.shards.iter().map(|_| Edits::default()).collect();
        for Edits { removed, added } in edits {
            removed
                .into_iter()
                .for_each(|entry| by_shard[shard_of(entry)].removed.push(entry));
            added
                .into_iter()
                .for_each(|entry| by_shard[shard_of(entry)].added.push(entry));
        }
        let is_touched = |edits: &Edits| !(edits.removed.is_empty() && edits.added.is_empty());
        let touched: Vec<_> = self
            .shards
            .iter_mut()
            .zip(by_shard)
            .filter(|(_, edits)| is_touched(edits))
            .collect();
        touched.into_par_iter().with_min_len(64).for_each(
            |(
                shard,
                Edits {
                    mut removed,
                    mut added,
                },
            )| {
                removed.sort_unstable();
                added.sort_unstable();
                if !shard.is_empty() {
                    added.extend(
                        shard
                            .iter()
                            .filter(|entry| removed.binary_search(entry).is_err()),
                    );
                    // Two sorted runs, which the stable sort merges in one pass.
                    added.sort();
                }
                *shard = added.into();
            },
        );
    }
}

/// Keys are hashes, so a key's value says about where in its shard it is. Searching outwards from
/// there touches two or three cache lines, where bisecting the shard touches ten.
fn count_below(shard: &[u64], entry: u64) -> usize {
    let guess = (((entry << SHARD_BITS >> 32) * shard.len() as u64) >> 32) as usize;
    let (mut low, mut high, mut step) = (guess, guess, 8);
    while low > 0 && shard[low - 1] >= entry {
        (low, high, step) = (low.saturating_sub(step), low, step * 2);
    }
    while high < shard.len() && shard[high] < entry {
        (low, high, step) = (high, shard.len().min(high + step), step * 2);
    }
    low + shard[low..high].partition_point(|&other| other < entry)
}

fn shard_of(entry: u64) -> usize {
    (entry >> (64 - SHARD_BITS)) as usize
}

/// The keys of the graph's postings. A resolution that consults one depends on it.
pub(crate) mod key {
    use fgd_facts::{FileId, Name};

    /// The declarations of `name` in a scope.
    pub fn member(scope: Name, name: Name) -> Name {
        scope.child(name)
    }

    /// All the declarations in a scope.
    pub fn every_member(scope: Name) -> Name {
        scope.with(7)
    }

    /// The files whose top level is this space.
    pub fn files_of(space: Name) -> Name {
        space.with(1)
    }

    /// The files that have this space among their parents.
    pub fn files_below(space: Name) -> Name {
        space.with(2)
    }

    /// The extensions of types that are written with this name.
    pub fn extensions(realm: Name, target: Name) -> Name {
        realm.child(target).with(3)
    }

    /// The symbols of this name.
    pub fn symbols(name: Name) -> Name {
        name.with(4)
    }

    /// The members of this name of interfaces that a type implements without saying so.
    pub fn requirements(name: Name) -> Name {
        name.with(16)
    }

    /// One declaration: what it says, and who links to it.
    pub fn decl(file: FileId, key: u32) -> Name {
        Name(5).with(u64::from(file.0) << 32 | u64::from(key))
    }

    /// The uses of this name that could not be resolved.
    pub fn unknown(name: Name) -> Name {
        name.with(6)
    }
}

/// Sorts keys and drops repeats.
pub(crate) fn distinct(keys: impl Iterator<Item = Name>) -> Vec<u32> {
    let mut keys: Vec<u32> = keys.map(Name::short).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}
