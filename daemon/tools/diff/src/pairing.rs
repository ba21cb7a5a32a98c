//! Which symbol of one version is which of another.

use std::collections::VecDeque;

use fgd_facts::{DeclKind, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fingerprint, Item, clear_winner};

/// A hash that more symbols than this share points to none of them. The cap keeps matching linear.
const CROWD: usize = 32;

/// A symbol, or a file, on one side.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub path: &'a str,
    pub item: &'a Item,
    /// Its parent's position on this side; none for a file.
    pub(super) parent: Option<usize>,
}

pub(super) struct Side<'a> {
    pub entries: Vec<Entry<'a>>,
    /// For each entry, its position on the other side.
    pub partners: Vec<Option<usize>>,
    members: Vec<Vec<usize>>,
}

pub struct Pairing<'a> {
    pub(super) old: Side<'a>,
    pub(super) new: Side<'a>,
}

impl<'a> Side<'a> {
    fn new(files: impl IntoIterator<Item = (&'a str, &'a [Item])>) -> Side<'a> {
        let mut entries = Vec::new();
        for (path, items) in files {
            let first = entries.len();
            let entry = |(position, item): (usize, &'a Item)| Entry {
                path,
                item,
                parent: (position > 0).then_some(first + item.parent),
            };
            entries.extend(items.iter().enumerate().map(entry));
        }
        let mut members = vec![Vec::new(); entries.len()];
        for (position, entry) in entries.iter().enumerate() {
            if let Some(parent) = entry.parent {
                members[parent].push(position);
            }
        }
        Side {
            partners: vec![None; entries.len()],
            entries,
            members,
        }
    }

    fn fingerprint(&self, position: usize) -> &'a Fingerprint {
        &self.entries[position].item.fingerprint
    }

    /// What its parent calls it.
    pub fn local_name(&self, position: usize) -> &'a str {
        let fingerprint = self.fingerprint(position);
        let parent = self.entries[position].parent;
        let local = fingerprint
            .name
            .get(parent.map_or(0, |parent| self.fingerprint(parent).name.len())..)
            .unwrap_or("");
        if fingerprint.kind == DeclKind::Constructor.label() {
            ""
        } else {
            local
        }
    }

    fn unpaired(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(|&position| self.partners[position].is_none())
    }
}

impl<'a> Pairing<'a> {
    /// Each side is the outlines of the files that differ.
    pub fn of(
        old: impl IntoIterator<Item = (&'a str, &'a [Item])>,
        new: impl IntoIterator<Item = (&'a str, &'a [Item])>,
    ) -> Pairing<'a> {
        let mut pairing = Pairing {
            old: Side::new(old),
            new: Side::new(new),
        };
        let files = |side: &Side<'a>| {
            let files = side
                .entries
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.parent.is_none());
            files
                .map(|(position, entry)| (entry.path, position))
                .collect::<FxHashMap<_, _>>()
        };
        let new_files = files(&pairing.new);
        for (path, old) in files(&pairing.old) {
            if let Some(&new) = new_files.get(path) {
                pairing.join(old, new);
            }
        }
        // Outer things first: once a file or a class is found again, its members follow by name.
        pairing.join_alike(|side, position| side.entries[position].parent.is_none());
        pairing.join_alike(|side, position| !side.members[position].is_empty());
        pairing.join_alike(|_, _| true);
        pairing
    }

    /// Each old entry with what it became.
    pub fn pairs(&self) -> impl Iterator<Item = (Entry<'a>, Entry<'a>)> {
        self.old
            .entries
            .iter()
            .zip(&self.old.partners)
            .filter_map(|(&old, new)| Some((old, self.new.entries[(*new)?])))
    }

    /// The old and the new path of each source file that was renamed.
    pub fn renamed_files(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.pairs()
            .filter(|(old, new)| old.parent.is_none() && old.path != new.path)
            .map(|(old, new)| (old.path, new.path))
    }

    /// Pairs two entries, and then their members by name. Among overloads, the text decides, then
    /// the order.
    fn join(&mut self, old: usize, new: usize) {
        self.old.partners[old] = Some(new);
        self.new.partners[new] = Some(old);
        let mut joined = vec![(old, new)];
        while let Some((old, new)) = joined.pop() {
            let keys: [fn(&Fingerprint) -> u64; 3] = [
                |fingerprint| fingerprint.whole,
                |fingerprint| fingerprint.signature,
                |_| 0,
            ];
            for key in keys {
                let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
                for &member in self.new.members[new]
                    .iter()
                    .filter(|&&member| self.new.partners[member].is_none())
                {
                    waiting
                        .entry((
                            self.new.local_name(member),
                            key(self.new.fingerprint(member)),
                        ))
                        .or_default()
                        .push_back(member);
                }
                for &member in &self.old.members[old] {
                    if self.old.partners[member].is_none()
                        && let Some(partners) = waiting.get_mut(&(
                            self.old.local_name(member),
                            key(self.old.fingerprint(member)),
                        ))
                        && let Some(partner) = partners.pop_front()
                    {
                        self.old.partners[member] = Some(partner);
                        self.new.partners[partner] = Some(member);
                        joined.push((member, partner));
                    }
                }
            }
        }
    }

    /// Pairs the wanted old entries with new ones, where each is clearly the likest of the other.
    fn join_alike(&mut self, is_wanted: impl Fn(&Side<'a>, usize) -> bool) {
        let hashes = |fingerprint: &'a Fingerprint| {
            let sketch = fingerprint
                .sketch
                .hashes()
                .iter()
                .map(|&hash| u64::from(hash));
            sketch.chain([
                fingerprint.whole,
                Name::of(fingerprint.last_name()).with(fingerprint.whole).0,
            ])
        };
        let wanted: Vec<_> = self
            .old
            .unpaired()
            .filter(|&old| is_wanted(&self.old, old))
            .collect();
        if wanted.is_empty() {
            return;
        }
        let mut by_hash: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for new in self.new.unpaired() {
            hashes(self.new.fingerprint(new))
                .for_each(|hash| by_hash.entry(hash).or_default().push(new));
        }
        let mut claims: FxHashMap<usize, Vec<(f32, usize)>> = FxHashMap::default();
        for old in wanted {
            let lists = hashes(self.old.fingerprint(old))
                .filter_map(|hash| by_hash.get(&hash))
                .filter(|list| list.len() <= CROWD);
            let candidates: FxHashSet<usize> = lists.flatten().copied().collect();
            let scored = candidates.into_iter().filter_map(|new| {
                let is_same_file = self.old.entries[old].path == self.new.entries[new].path;
                let likeness = self
                    .old
                    .fingerprint(old)
                    .likeness(self.new.fingerprint(new), is_same_file)?;
                Some((likeness, (likeness, new)))
            });
            if let Some((likeness, new)) = clear_winner(scored) {
                claims.entry(new).or_default().push((likeness, old));
            }
        }
        let mut winners: Vec<_> = claims
            .into_iter()
            .filter_map(|(new, claims)| Some((clear_winner(claims)?, new)))
            .collect();
        winners.sort_unstable();
        for (old, new) in winners {
            if self.old.partners[old].is_none() && self.new.partners[new].is_none() {
                self.join(old, new);
            }
        }
    }
}
