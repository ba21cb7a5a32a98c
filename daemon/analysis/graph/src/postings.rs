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
            for entry in removed {
                by_shard[shard_of(entry)].removed.push(entry);
            }
            for entry in added {
                by_shard[shard_of(entry)].added.push(entry);
            }
        }
        let mut touched: Vec<_> = self.shards.iter_mut().zip(by_shard).collect();
        touched.retain(|(_, edits)| !edits.removed.is_empty() || !edits.added.is_empty());
        touched
            .into_par_iter()
            .with_min_len(64)
            .for_each(|(shard, edits)| *shard = edited(shard, edits));
    }
}

fn edited(shard: &[u64], mut edits: Edits) -> Arc<[u64]> {
    edits.removed.sort_unstable();
    let mut entries = edits.added;
    entries.sort_unstable();
    if !shard.is_empty() {
        let is_kept = |entry: &&u64| edits.removed.binary_search(entry).is_err();
        entries.extend(shard.iter().filter(is_kept));
        // Two sorted runs, which the stable sort merges in one pass.
        entries.sort();
    }
    entries.into()
}

fn count_below(shard: &[u64], entry: u64) -> usize {
    count_hashes_below(shard, entry, (entry << SHARD_BITS >> 32) as u32)
}

/// Whether sorted keys hold this one.
pub(crate) fn has_key(sorted: &[u32], key: u32) -> bool {
    sorted.get(count_hashes_below(sorted, key, key)) == Some(&key)
}

/// The value of a hash says about where among others it is: `share` of 2³² are below it. Searching
/// outwards from there touches two or three cache lines, where bisecting touches ten.
fn count_hashes_below<T: Ord + Copy>(sorted: &[T], hash: T, share: u32) -> usize {
    let guess = ((u64::from(share) * sorted.len() as u64) >> 32) as usize;
    let mut low = guess;
    let mut high = guess;
    let mut step = 8;
    while low > 0 && sorted[low - 1] >= hash {
        high = low;
        low = low.saturating_sub(step);
        step *= 2;
    }
    while high < sorted.len() && sorted[high] < hash {
        low = high;
        high = sorted.len().min(high + step);
        step *= 2;
    }
    low + sorted[low..high].partition_point(|&other| other < hash)
}

fn shard_of(entry: u64) -> usize {
    (entry >> (64 - SHARD_BITS)) as usize
}

/// The keys of the graph's postings. A resolution that consults one depends on it.
pub(crate) mod key {
    use fgd_facts::{FileId, Name};

    /// Which files there are, and which module each is.
    pub const LAYOUT: Name = Name::of("<layout>");

    /// The files that have wiring.
    pub const WIRED: Name = Name::of("<wired>");

    /// The wiring that names this symbol as a handler.
    pub fn provided(symbol: crate::SymbolId) -> Name {
        decl(symbol.file, symbol.key).with(17)
    }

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

    /// The symbols of this name in libraries.
    pub fn library_symbols(name: Name) -> Name {
        name.with(8)
    }

    /// Every glob re-export and submodule at the top level of a file.
    pub fn any_reexport(realm: Name) -> Name {
        realm.with(9)
    }

    /// The declarations of this name at the top level of any file.
    pub fn any_top_level(realm: Name, name: Name) -> Name {
        realm.child(name).with(10)
    }

    /// What the [`fgd_facts::Module::Dependency`] with this key was found to be.
    pub fn dependency(key: Name) -> Name {
        key.with(11)
    }

    /// All that was found of dependencies, which an install outdates.
    pub const LIBRARIES: Name = Name(12).with(0);

    /// The members of this name of interfaces that a type implements without saying so.
    pub fn requirements(name: Name) -> Name {
        name.with(16)
    }

    /// The members of this name that the project may add to a library's types.
    pub fn added_members(name: Name) -> Name {
        name.with(18)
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
