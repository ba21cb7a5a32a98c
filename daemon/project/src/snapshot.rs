use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use fgd_graph::{Graph, Verdict};
use immutable_chunkmap::map::MapS;
use serde::{Deserialize, Serialize};

use crate::disk::stamp::Stamp;
use crate::disk::text::{ReadFailure, read_bytes};
use crate::disk::tree::{Dirty, below};
use crate::disk::walk::Aside;
use crate::disk::{roots, rules};
use crate::{MAX_FILE_BYTES, ReadError, Text};

/// One immutable state of a project. Paths are relative to the root, with `/`.
pub struct Snapshot {
    /// Grows with each change, and is never used twice while the daemon runs.
    pub generation: u64,
    pub graph: Graph,
    pub search: fgd_search::Index,
    pub counts: Counts,
    pub(crate) root: Arc<Path>,
    pub(crate) files: MapS<Arc<str>, KeptFile>,
    pub(crate) asides: Arc<BTreeMap<Arc<str>, Aside>>,
    /// An estimate of its size in memory, in bytes.
    pub(crate) weight: usize,
    pub(crate) memos: Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>,
    /// Files that a reader found to differ from the index, for the next barrier to look at.
    pub(crate) doubted: Arc<Mutex<Dirty>>,
}

/// A file that no rule ignores.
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
            Self::Link => f.write_str("a link that leads outside the project"),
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

    /// The source files and folders that should be in the graph and are not, in the order of their
    /// paths.
    pub fn skipped(&self) -> impl Iterator<Item = (&str, Skip)> {
        let all = if self.counts.skipped > 0 {
            self.all_skipped()
        } else {
            Vec::new()
        };
        all.into_iter()
            .filter(|(.., may_hold_code)| *may_hold_code)
            .map(|(path, reason, _)| (path, reason))
    }

    /// Everything that was skipped, each with whether it may hold code.
    fn all_skipped(&self) -> Vec<(&str, Skip, bool)> {
        let files = self
            .files()
            .filter_map(|(path, file)| Some((path, file.skip?, self.is_source(path))));
        let asides = self.asides.iter().filter_map(|(path, aside)| match *aside {
            Aside::Skipped {
                reason,
                may_hold_code,
            } => Some((&**path, reason, may_hold_code)),
            Aside::HiddenRepository => None,
        });
        let mut all: Vec<_> = files.chain(asides).collect();
        all.sort_by_key(|(path, ..)| *path);
        all
    }

    /// Paths with what is wrong with them: skipped code, then syntax errors, then other text that
    /// search lacks.
    pub(crate) fn problems(&self) -> impl Iterator<Item = (&str, String)> {
        let all = self
            .all_skipped()
            .into_iter()
            .filter(|&(_, reason, is_code)| is_code || reason != Skip::Binary);
        let (code, other): (Vec<_>, Vec<_>) = all.partition(|(.., may_hold_code)| *may_hold_code);
        let describe = |(path, reason, _): (_, Skip, _)| (path, reason.to_string());
        let broken = self
            .partly_parsed()
            .map(|(path, line)| (path, format!("partly parsed: syntax error at line {line}")));
        code.into_iter()
            .map(describe)
            .chain(broken)
            .chain(other.into_iter().map(describe))
    }

    pub(crate) fn is_source(&self, path: &str) -> bool {
        self.graph.languages().of(path).is_some()
    }

    /// The source files with a syntax error, each with the line of the first, in the order of their
    /// paths.
    pub fn partly_parsed(&self) -> impl Iterator<Item = (&str, u32)> {
        self.graph
            .files()
            .filter_map(|file| Some((file.path(), file.facts().syntax_error?)))
    }

    /// The ignored folders that are repositories or hold some.
    pub fn hidden_repositories(&self) -> impl Iterator<Item = &str> {
        self.asides
            .iter()
            .filter(|(_, aside)| **aside == Aside::HiddenRepository)
            .map(|(path, _)| &**path)
    }

    /// A sentence that names the first few [`Snapshot::hidden_repositories`].
    pub fn hidden_repositories_notice(&self) -> Option<String> {
        const NAMED: usize = 5;
        let hidden: Vec<_> = self.hidden_repositories().collect();
        let (first, named) = (
            hidden.first()?,
            hidden[..hidden.len().min(NAMED)].join(", "),
        );
        let more = if hidden.len() > NAMED {
            format!(" and {} more", hidden.len() - NAMED)
        } else {
            String::new()
        };
        Some(format!(
            "Ignore rules hide whole repositories: {named}{more}. To index one, give it as \
             `root` or add a line such as `!/{first}` to .fastgraphignore."
        ))
    }

    /// The one `T` of this snapshot, made on first use. No lock is held while `make` runs, so two
    /// callers may both run it.
    pub fn memo<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let find = |memos: &[Arc<dyn Any + Send + Sync>]| {
            memos.iter().find_map(|memo| memo.clone().downcast().ok())
        };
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

    /// The text of a kept file, from the disk, by its exact path. See [`Text::changed`].
    pub fn text(&self, path: &str) -> Result<Text, ReadError> {
        let indexed_hash = self.file(path).ok_or(ReadError::NotFound)?.hash;
        let bytes = self.bytes(path)?;
        let is_as_indexed = indexed_hash == Some(ContentHash::of(&bytes));
        // Other bytes may have come through a folder that has been replaced by a link.
        if !is_as_indexed && self.locate(path)? != path {
            return Err(ReadError::NotFound);
        }
        let changed = indexed_hash.is_some() && !is_as_indexed;
        if changed {
            self.doubted.lock().unwrap().insert(path.into());
        }
        Ok(Text {
            changed,
            ..Text::decode(path, bytes).map_err(ReadError::Skipped)?
        })
    }

    /// The text of any file that the rules permit, by a path as a user gives it: relative to the
    /// root or absolute.
    pub fn read(&self, path: &str) -> Result<Text, ReadError> {
        let path = self.locate(path)?;
        if self.file(&path).is_some() {
            self.text(&path)
        } else if self.root.join(&path).is_dir() {
            Err(ReadError::Folder)
        } else if rules::keeps(&self.root, &path, false, self.graph.languages()) {
            Text::decode(&path, self.bytes(&path)?).map_err(ReadError::Skipped)
        } else {
            Err(ReadError::Ignored)
        }
    }

    /// The root-relative path of the file or folder that a user's path leads to, unless that is
    /// outside or secret. The refusal is the same whether or not something is there.
    pub fn locate(&self, path: &str) -> Result<String, ReadError> {
        let given = self.root.join(path);
        let resolve = |step: &Path| {
            Some(
                dunce::canonicalize(step)
                    .ok()?
                    .join(given.strip_prefix(step).ok()?),
            )
        };
        let found = dunce::canonicalize(&given).ok();
        let target = found
            .clone()
            .or_else(|| given.ancestors().skip(1).find_map(resolve))
            .unwrap_or_default();
        let inside =
            roots::relative(&self.root, &roots::without_dots(&target)).ok_or(ReadError::Outside)?;
        if rules::is_secret(path) || rules::is_secret(&inside) {
            return Err(ReadError::Secret);
        }
        found.map(|_| inside).ok_or(ReadError::NotFound)
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        read_bytes(&self.root.join(path))
            .map(|(bytes, _)| bytes)
            .map_err(|failure| match failure {
                ReadFailure::Gone => ReadError::NotFound,
                ReadFailure::Skipped(reason) => ReadError::Skipped(reason),
            })
    }
}
