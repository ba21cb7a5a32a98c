//! One immutable state of a project, and the questions that it answers.

mod omissions;
mod reading;
mod states;
mod words;

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use fgd_facts::FileId;
use fgd_graph::{Graph, Verdict};
use immutable_chunkmap::map::MapS;
use serde::{Deserialize, Serialize};

pub(crate) use self::omissions::{TextOnlyFile, Unindexed};
pub use self::states::FileStates;
pub(crate) use self::words::Words;
use crate::MAX_FILE_BYTES;
use crate::disk::stamp::Stamp;
use crate::disk::tree::{Dirty, below};
use crate::libraries::Libraries;
use crate::memos::Memos;

/// One immutable state of a project. Paths are relative to the root, with `/`.
pub struct Snapshot {
    /// Grows with each change, and is never used twice while the daemon runs.
    pub generation: u64,
    pub graph: Graph,
    pub search: fgd_search::Index,
    pub counts: Counts,
    pub(crate) root: Arc<Path>,
    pub(crate) files: MapS<Arc<str>, KeptFile>,
    /// Changes whenever `files` or `libraries` does, be it only in a stamp.
    pub(crate) files_revision: u64,
    /// One entry for each of `files`.
    pub(crate) words: MapS<Arc<str>, Arc<Words>>,
    pub(crate) unindexed: Arc<Unindexed>,
    pub(crate) libraries: Arc<Libraries>,
    /// The files whose dependencies have yet to be looked for. A round ends with none.
    pub(crate) lacking: BTreeSet<FileId>,
    /// An estimate of its size in memory, in bytes.
    pub(crate) weight: usize,
    pub(crate) memos: Arc<Memos>,
    /// Files that a reader found to differ from the index, for the next barrier to look at.
    pub(crate) stale_paths: Arc<Mutex<Dirty>>,
}

/// A file that no rule keeps out of the index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptFile {
    pub size: u64,
    /// `None` for a file that was not read: too large, unreadable, or of no use to the graph and to
    /// search.
    pub hash: Option<ContentHash>,
    pub skip: Option<Skip>,
    /// `None` when only reading the file again can tell whether it has changed.
    pub(crate) stamp: Option<Stamp>,
    pub(crate) weight: u32,
}

impl KeptFile {
    /// Whether its content is in the graph or the search index.
    pub fn is_indexed(&self) -> bool {
        self.hash.is_some() && self.skip.is_none()
    }

    /// Whether it may have other words than an equal entry had: neither a hash nor a stamp says.
    pub(crate) fn may_differ_unseen(&self) -> bool {
        self.hash.is_none() && self.stamp.is_none() && self.skip != Some(Skip::Unreadable)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContentHash(pub [u8; 16]);

impl ContentHash {
    pub fn of(bytes: &[u8]) -> ContentHash {
        ContentHash(xxhash_rust::xxh3::xxh3_128(bytes).to_le_bytes())
    }
}

/// Why a file is not in the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skip {
    TooLarge,
    Binary,
    PrivateKey,
    NotAFile,
    Link,
    Unreadable,
    NameNotUnicode,
    TooMuchWork,
    /// The one reason that rests on the clock. It is never stored.
    TimedOut,
    TooDeep,
    Crashed,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "larger than {} MiB", MAX_FILE_BYTES >> 20),
            Self::Binary => f.write_str("binary"),
            Self::PrivateKey => f.write_str("a private key, which is a secret"),
            Self::NotAFile => f.write_str("not a regular file"),
            Self::Link => f.write_str("a link that leads outside the project"),
            Self::Unreadable => f.write_str("unreadable"),
            Self::NameNotUnicode => f.write_str("its name is not valid Unicode"),
            Self::TooMuchWork => f.write_str("parsing it takes too much work"),
            Self::TimedOut => f.write_str("parsing took too long"),
            Self::TooDeep => f.write_str("nested too deeply"),
            Self::Crashed => f.write_str("the parser failed on it"),
        }
    }
}

/// Totals that each update keeps ready.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Every kept file.
    pub files: usize,
    /// The files in the graph.
    pub source_files: usize,
    pub symbols: usize,
    /// Source files by language.
    pub languages: BTreeMap<String, usize>,
    /// Source files and folders that [`Snapshot::skipped`] lists: calls in them are unknown.
    pub skipped: usize,
    /// Source files with a syntax error.
    pub partly_parsed: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallCounts {
    pub calls: usize,
    /// Calls with a proved target in the project.
    pub resolved_calls: usize,
    /// Calls whose target is not known.
    pub unknown_calls: usize,
}

impl Snapshot {
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Every kept file, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = (&str, &KeptFile)> {
        self.files_in("")
    }

    /// The kept files at any depth below `folder`, which is empty for the root and has no trailing
    /// slash.
    pub fn files_in<'s>(
        &'s self,
        folder: &str,
    ) -> impl Iterator<Item = (&'s str, &'s KeptFile)> + use<'s> {
        self.files
            .range::<Arc<str>, _>(below(folder))
            .map(|(path, file)| (&**path, file))
    }

    pub fn file(&self, path: &str) -> Option<&KeptFile> {
        self.files.get(path)
    }

    pub(crate) fn is_source(&self, path: &str) -> bool {
        self.graph.languages().of(path).is_some() || self.graph.file(path).is_some()
    }

    /// The one `T` of this snapshot, made on first use. No lock is held while `make` runs, so two
    /// callers may both run it.
    pub fn memo<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.memos.get(make)
    }

    /// Counted on first use, in one pass over the graph.
    pub fn call_counts(&self) -> CallCounts {
        *self.memo(|| {
            let mut counts = CallCounts::default();
            for site in self
                .graph
                .files()
                .flat_map(|file| file.sites())
                .filter(|site| site.is_call())
            {
                counts.calls += 1;
                counts.resolved_calls += usize::from(site.verdict() == Verdict::Resolved);
                counts.unknown_calls += usize::from(site.verdict() == Verdict::Unknown);
            }
            counts
        })
    }
}
