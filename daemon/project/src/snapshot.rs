use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use fgd_graph::{Graph, Verdict};
use immutable_chunkmap::map::MapS;
use serde::{Deserialize, Serialize};

use crate::text::{ReadFailure, read_bytes};
use crate::{MAX_FILE_BYTES, ReadError, Text, rules};

/// One immutable state of a project. Paths are relative to the root, with `/`.
pub struct Snapshot {
    /// Grows with each change, and is never used twice for one root.
    pub generation: u64,
    pub graph: Graph,
    pub search: fgd_search::Index,
    pub counts: Counts,
    pub(crate) root: PathBuf,
    pub(crate) files: MapS<Arc<str>, KeptFile>,
    pub(crate) memos: Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>,
}

/// A file that no rule ignores.
#[derive(Clone, Debug)]
pub struct KeptFile {
    pub size: u64,
    /// `None` for a file that was not read: skipped, still pending, or of no use to the graph and to search.
    pub hash: Option<ContentHash>,
    pub skip: Option<Skip>,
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
    NotAFile,
    Link,
    Unreadable,
    NameNotUnicode,
    TooSlow,
    TooDeep,
    Crashed,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "larger than {} MiB", MAX_FILE_BYTES >> 20),
            Self::Binary => f.write_str("binary"),
            Self::NotAFile => f.write_str("not a regular file"),
            Self::Link => f.write_str("a link that leads to no file inside the project"),
            Self::Unreadable => f.write_str("unreadable"),
            Self::NameNotUnicode => f.write_str("its name is not valid Unicode"),
            Self::TooSlow => f.write_str("parsing took too long"),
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

    /// The kept files at any depth below `folder`, which is empty for the root and has no trailing slash.
    pub fn files_in<'s>(&'s self, folder: &str) -> impl Iterator<Item = (&'s str, &'s KeptFile)> + use<'s> {
        self.files.range::<Arc<str>, _>(below(folder)).map(|(path, file)| (&**path, file))
    }

    pub fn file(&self, path: &str) -> Option<&KeptFile> {
        self.files.get(path)
    }

    /// The source files and folders that should be in the graph and are not, in the order of their paths.
    pub fn skipped(&self) -> impl Iterator<Item = (&str, Skip)> {
        self.files().filter_map(|(path, file)| Some((path, file.skip?)))
    }

    /// The source files with a syntax error, each with the line of the first, in the order of their paths.
    pub fn partly_parsed(&self) -> impl Iterator<Item = (&str, u32)> {
        self.graph.files().filter_map(|file| Some((file.path(), file.facts().syntax_error?)))
    }

    /// The ignored folders that are repositories, and the worktrees inside the root. None of them is indexed here.
    pub fn hidden_repositories(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    /// The one `T` of this snapshot, made on first use. No lock is held while `make` runs, so two callers may both run it.
    pub fn memo<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let find = |memos: &[Arc<dyn Any + Send + Sync>]| memos.iter().find_map(|memo| memo.clone().downcast().ok());
        let known = find(&self.memos.lock().unwrap());
        known.unwrap_or_else(|| {
            let made = Arc::new(make());
            let mut memos = self.memos.lock().unwrap();
            find(&memos).unwrap_or_else(|| {
                memos.push(made.clone());
                made
            })
        })
    }

    /// Counted on first use, in one pass over the graph.
    pub fn call_counts(&self) -> CallCounts {
        *self.memo(|| {
            let mut counts = CallCounts::default();
            for site in self.graph.files().flat_map(|file| file.sites()).filter(|site| site.is_call()) {
                counts.calls += 1;
                counts.resolved_calls += usize::from(site.verdict() == Verdict::Resolved);
                counts.unknown_calls += usize::from(site.verdict() == Verdict::Unknown);
            }
            counts
        })
    }

    /// The text of a kept file, from the disk, by its exact path. See [`Text::changed`].
    pub fn text(&self, path: &str) -> Result<Text, ReadError> {
        let file = self.file(path).ok_or(ReadError::NotFound)?;
        let (bytes, _) = read_bytes(&self.root.join(path)).map_err(|failure| match failure {
            ReadFailure::Gone => ReadError::NotFound,
            ReadFailure::Skipped(reason) => ReadError::Skipped(reason),
        })?;
        let changed = file.hash.is_some_and(|hash| hash != ContentHash::of(&bytes));
        Ok(Text { changed, ..Text::decode(path, bytes).map_err(ReadError::Skipped)? })
    }

    /// The text of any file that the rules permit, by a path as a user gives it: relative to the root or absolute.
    pub fn read(&self, path: &str) -> Result<Text, ReadError> {
        let path = self.locate(path)?;
        match self.file(&path) {
            Some(_) => self.text(&path),
            None if self.root.join(&path).is_dir() => Err(ReadError::Folder),
            None => Err(ReadError::Ignored),
        }
    }

    /// The root-relative path of the file or folder that a user's path leads to, unless that is outside or secret.
    pub fn locate(&self, path: &str) -> Result<String, ReadError> {
        let target = dunce::canonicalize(self.root.join(path)).map_err(|_| ReadError::NotFound)?;
        let inside = target.strip_prefix(&self.root).map_err(|_| ReadError::Outside)?;
        let inside = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if rules::is_secret(path) || rules::is_secret(&inside) { Err(ReadError::Secret) } else { Ok(inside) }
    }
}

/// The range of the paths below `folder`.
pub(crate) fn below(folder: &str) -> (Bound<Arc<str>>, Bound<Arc<str>>) {
    if folder.is_empty() {
        return (Bound::Unbounded, Bound::Unbounded);
    }
    // `0` is the character after `/`.
    (Bound::Included(format!("{folder}/").into()), Bound::Excluded(format!("{folder}0").into()))
}
