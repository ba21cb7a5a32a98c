//! Where a note's code could be in other files, judged from the index so that no file is read.

use std::cell::OnceCell;

use fgd_facts::{DeclId, Name, path};
use fgd_graph::{File, Symbol};
use fgd_project::Snapshot;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Anchor;

/// With more candidates than this, none is read and the note stays an orphan.
pub const MAX_CANDIDATES: usize = 200;
const USED_NAMES_KEPT: usize = 16;

/// Finds code that kept its name and changed its file.
pub struct Namesakes<'c> {
    snapshot: &'c Snapshot,
    by_file_name: OnceCell<FxHashMap<&'c str, Vec<&'c str>>>,
}

impl<'c> Namesakes<'c> {
    pub fn new(snapshot: &'c Snapshot) -> Namesakes<'c> {
        Namesakes {
            snapshot,
            by_file_name: OnceCell::new(),
        }
    }

    /// `last_name` is the last part of the place's name.
    pub fn of(&self, place: &Anchor, last_name: &str) -> Vec<Anchor> {
        let own_path = place.path();
        let mut anchors: Vec<_> = if place.name().is_empty() {
            let same_name = self.files_named(path::file_name(own_path)).iter().copied();
            let files = self.siblings(own_path).chain(same_name);
            files.map(|file| Anchor::File(file.to_owned())).collect()
        } else {
            let symbols = self.snapshot.graph.symbols_named(last_name).into_iter();
            symbols
                .map(Anchor::of)
                .filter(|anchor| anchor.name() == place.name())
                .collect()
        };
        // `Cart.total` in Cart.java becomes `Basket.total` in Basket.java.
        if let Some(member) = place.name().strip_prefix(path::stem(own_path))
            && (member.is_empty() || member.starts_with(['.', ':']))
        {
            let renamed = |file| Anchor::in_file(file, format!("{}{member}", path::stem(file)));
            anchors.extend(self.siblings(own_path).map(renamed));
        }
        anchors.retain(|anchor| anchor.path() != own_path);
        anchors.sort_unstable();
        anchors.dedup();
        anchors
    }

    /// The files of the same folder and extension.
    fn siblings(&self, own: &str) -> impl Iterator<Item = &str> {
        let folder = path::parent(own).to_owned();
        let extension = path::extension(own).to_owned();
        let files = self.snapshot.files_in(&folder).map(|(file, _)| file);
        let siblings =
            files.filter(|file| path::parent(file) == folder && path::extension(file) == extension);
        siblings.collect::<Vec<_>>().into_iter()
    }

    fn files_named(&self, name: &str) -> &[&'c str] {
        let by_name = self.by_file_name.get_or_init(|| {
            let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for file in self.snapshot.graph.files() {
                by_name
                    .entry(path::file_name(file.path()))
                    .or_default()
                    .push(file.path());
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }
}

/// Finds code that changed both its name and its file, by its size and the names that it uses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    kind: String,
    length: u32,
    used_names: Vec<u32>,
    /// The sorted hashes of the anchors that fitted already.
    rivals: Vec<u32>,
}

impl Profile {
    /// None when too much other code fits it.
    pub fn of<'g>(symbol: Symbol<'g>, files: impl Iterator<Item = File<'g>>) -> Option<Profile> {
        let others = symbol.sites().filter(|site| site.name() != symbol.name());
        let mut used_names: Vec<_> = others.map(|site| Name::of(site.name()).short()).collect();
        used_names.sort_unstable();
        used_names.dedup();
        used_names.truncate(USED_NAMES_KEPT);
        let mut profile = Profile {
            kind: symbol.kind().label().to_owned(),
            length: length_of(symbol),
            used_names,
            rivals: Vec::new(),
        };
        profile.rivals = profile
            .new_matches(&Anchor::of(symbol), files)
            .iter()
            .map(short_hash)
            .collect();
        profile.rivals.sort_unstable();
        (profile.rivals.len() <= MAX_CANDIDATES).then_some(profile)
    }

    /// What fits in files of the same extension as `place` and is no rival: at most one more than
    /// [`MAX_CANDIDATES`].
    pub fn new_matches<'g>(
        &self,
        place: &Anchor,
        files: impl Iterator<Item = File<'g>>,
    ) -> Vec<Anchor> {
        let extension = path::extension(place.path());
        let files = files.filter(|file| {
            file.path() != place.path() && path::extension(file.path()) == extension
        });
        let symbols = files.flat_map(|file| file.symbols().chain([file.module()]));
        let matches = symbols.filter(|&symbol| self.fits(symbol)).map(Anchor::of);
        let new_matches =
            matches.filter(|anchor| self.rivals.binary_search(&short_hash(anchor)).is_err());
        new_matches.take(MAX_CANDIDATES + 1).collect()
    }

    fn fits(&self, symbol: Symbol<'_>) -> bool {
        if symbol.kind().label() != self.kind {
            return false;
        }
        // With no names to go by, only the exact length keeps the candidates few.
        let tolerance = if self.used_names.is_empty() {
            0
        } else {
            self.length / 4
        };
        let facts = symbol.file.facts();
        let is_used = |&name: &u32| {
            symbol
                .sites()
                .any(|site| facts.name(site.data().name).short() == name)
        };
        length_of(symbol).abs_diff(self.length) <= tolerance && self.used_names.iter().all(is_used)
    }
}

/// In bytes, without the name.
fn length_of(symbol: Symbol<'_>) -> u32 {
    let detail = symbol.detail();
    let start = if symbol.decl == DeclId::MODULE {
        0
    } else {
        detail.name.end
    };
    detail.span.end.saturating_sub(start)
}

pub fn short_hash(anchor: &Anchor) -> u32 {
    Name::of(anchor.path())
        .child(Name::of(anchor.name()))
        .short()
}
