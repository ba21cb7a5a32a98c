//! The declarations of installed dependencies that a snapshot's graph has read.
//!
//! Their trees are not watched. A few markers, such as lock files and `site-packages`, tell of an
//! install, after which all are found anew. What has the same content is not parsed again.

mod loading;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fgd_facts::{Facts, Module, Name, Placement};
use fgd_graph::Change;
use fgd_installed::Package;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Key};
use crate::disk::stamp::Sentinels;
use crate::disk::text::{decode, read_bytes};
use crate::{ContentHash, Dependencies, MAX_FILE_BYTES, Snapshot, Store};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Libraries {
    /// The project that they were found for. `None` before any was asked for.
    root: Option<PathBuf>,
    /// By their absolute path.
    files: BTreeMap<Arc<str>, Arc<LibraryFile>>,
    /// By the path of each library, the space of its module. `None` for one that could not be read.
    modules: BTreeMap<Arc<str>, Option<Name>>,
    /// Every module that the graph has wanted, by its key.
    asked: BTreeMap<Name, Want>,
    /// Those of them that were found.
    located: BTreeMap<Name, Module>,
    markers: Sentinels,
    /// The most bytes of source that may be read.
    budget: u64,
    /// The size of the sources that have been read.
    source_bytes: u64,
    /// The packages that were wanted and are too large, or came when the budget was spent.
    left_out: BTreeSet<String>,
}

/// A module that the graph wants.
#[derive(Clone, Serialize, Deserialize)]
struct Want {
    importer: Arc<str>,
    specifier: Arc<str>,
    in_prelude: bool,
}

#[derive(Serialize, Deserialize)]
struct LibraryFile {
    /// Of its facts in the cache.
    key: Key,
    source: Source,
    package: Package,
    /// The file of the project that first led to it.
    origin: Arc<str>,
    placement: Placement,
    modules: Vec<Module>,
    /// An estimate of its size in memory, in bytes.
    weight: u32,
}

#[derive(Serialize, Deserialize)]
enum Source {
    OnDisk(ContentHash),
    /// It was written from class files or from the listing of a folder.
    Written(String),
}

impl Libraries {
    /// False after an install or an upgrade, and for those of another worktree.
    pub fn are_current(&self, root: &Path) -> bool {
        self.root.as_ref().is_none_or(|own| own == root) && self.markers.are_unchanged()
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.files.values().map(|file| file.key)
    }

    pub fn weight(&self) -> usize {
        self.files.values().map(|file| file.weight as usize).sum()
    }

    /// What brings them into a graph again, if the cache still has all of their facts.
    pub fn replay(&self, cache: &Cache) -> Option<Vec<Change>> {
        let load = |(path, file): (&Arc<str>, &Arc<LibraryFile>)| {
            Some(file.change(path, cache.find_interface(file.key)?.facts))
        };
        let mut changes: Vec<_> = self.files.par_iter().map(load).collect::<Option<_>>()?;
        changes.extend(
            self.located
                .iter()
                .map(|(&key, &module)| Change::Located { key, module }),
        );
        Some(changes)
    }

    /// Stores again the facts that the cache has lost.
    pub fn store_missing(&self, cache: &Cache) {
        self.files.par_iter().for_each(|(path, file)| {
            if !cache.is_written(file.key)
                && let Some(text) = file.text(path)
            {
                cache.load_interface(path, &text);
            }
        });
    }

    pub fn summary(&self) -> Dependencies {
        let mut stores: BTreeMap<&str, (usize, BTreeSet<&Package>)> = BTreeMap::new();
        for file in self.files.values() {
            let (files, packages) = stores.entry(&file.package.store).or_default();
            *files += 1;
            packages.insert(&file.package);
        }
        let stores = stores.into_iter().map(|(path, (files, packages))| Store {
            path: path.to_owned(),
            files,
            packages: packages.into_iter().map(Package::to_string).collect(),
        });
        Dependencies {
            stores: stores.collect(),
            left_out: self.left_out.iter().cloned().collect(),
        }
    }
}

impl LibraryFile {
    fn change(&self, path: &Arc<str>, facts: Arc<Facts>) -> Change {
        Change::Library {
            path: path.clone(),
            facts,
            placement: self.placement.clone(),
            modules: self.modules.clone(),
        }
    }

    /// `None` if the file is no longer as it was read.
    fn text(&self, path: &str) -> Option<String> {
        match &self.source {
            Source::Written(text) => Some(text.clone()),
            Source::OnDisk(hash) => read_source(Path::new(path))
                .filter(|text| ContentHash::of(text.as_bytes()) == *hash),
        }
    }
}

fn read_source(file: &Path) -> Option<String> {
    let (bytes, _) = read_bytes(&dunce::canonicalize(file).ok()?, MAX_FILE_BYTES).ok()?;
    Some(decode(&bytes).ok()?.0.into_owned())
}

impl Snapshot {
    /// The package of a library's file that the graph has read, as `name version`.
    pub fn library_package(&self, path: &str) -> Option<String> {
        Some(self.libraries.files.get(path)?.package.to_string())
    }

    /// The text of a library's file that the graph has read. No other path outside the project
    /// gives any.
    pub fn library_text(&self, path: &str) -> Option<String> {
        self.libraries.files.get(path)?.text(path)
    }
}
