//! The project as it was: from git, or outside git from the first snapshot that the daemon had of
//! it.

mod git;
mod recent;
mod versions;

use std::collections::BTreeSet;
use std::sync::Arc;

use fgd_diff::{Item, Pairing, outline};
use fgd_git::{Checkout, GitError};
use fgd_graph::{File, Graph};
use fgd_project::Snapshot;
use fgd_toolkit::text::some_of;
use fgd_toolkit::{Context, ToolError};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::git::changed_files;
use self::recent::Recent;
pub use self::versions::{Version, Versions};
use crate::Changes;

pub struct Before {
    pub graph: Graph,
    /// By path.
    pub files: Vec<ChangedFile>,
    pub origin: Origin,
    /// Why something may be broken though the comparison shows nothing. Each is one line.
    pub doubts: Vec<String>,
}

pub struct ChangedFile {
    pub path: String,
    /// None for a file that was added.
    pub old: Option<Arc<Version>>,
    /// None for one that was deleted.
    pub new: Option<Arc<Version>>,
}

pub enum Origin {
    Git {
        base: String,
        commit: Option<String>,
        is_merge_base: bool,
        /// The later side, when it is a commit that is not checked out. The graph has neither side
        /// then.
        later_commit: Option<String>,
    },
    /// With what that baseline cannot show.
    FirstSnapshot {
        limits: String,
    },
    Nothing,
}

pub struct FileStatus<'a> {
    pub path: &'a str,
    pub status: &'static str,
    pub renamed_from: Option<&'a str>,
}

impl Before {
    /// An empty `base` means HEAD.
    pub fn of(base: &str, changes: &Changes, context: &Context<'_>) -> Result<Before, ToolError> {
        if let Some(checkout) = Checkout::around(context.project.root()) {
            match checkout.compare((!base.is_empty()).then_some(base)) {
                Ok(Some(compared)) => {
                    return Before::in_git(&checkout, base, compared, changes, context);
                }
                Ok(None) => {}
                Err(GitError::NotInstalled) if base.is_empty() => {
                    return Ok(Before::without_git("git is not installed", context));
                }
                Err(error) => return Err(git::tool_error(error)),
            }
        }
        if !base.is_empty() {
            return Err(ToolError::invalid(
                "`base` names a git revision, and git does not track this project. Leave it out.",
            ));
        }
        Ok(Before::without_git(
            "git does not track this project",
            context,
        ))
    }

    /// The state at HEAD, for a caller that asks after each edit and cares only about code.
    pub fn at_head(changes: &Changes, context: &Context<'_>) -> Result<Before, ToolError> {
        if let Some(checkout) = Checkout::around(context.project.root())
            && let Ok(Some(compared)) = Recent::of(context).compare(&checkout, context)
        {
            return Before::in_git(&checkout, "", compared, changes, context);
        }
        Before::of("", changes, context)
    }

    fn without_git(reason: &str, context: &Context<'_>) -> Before {
        let live = context.snapshot();
        let advice = if context.settings.profile.memory {
            "; a checkpoint gives an exact baseline"
        } else {
            ""
        };
        let (Some(first), true) = (context.project.baseline(), context.view.complete) else {
            return Before {
                graph: live.graph.clone(),
                files: Vec::new(),
                origin: Origin::Nothing,
                doubts: vec![format!(
                    "{reason}, and there is no earlier state to compare with{advice}"
                )],
            };
        };
        let content =
            |snapshot: &Snapshot, path| snapshot.file(path).map(|file| (file.size, file.hash));
        let paths = first.files().chain(live.files()).map(|(path, _)| path);
        let paths: BTreeSet<_> = paths
            .filter(|path| {
                content(&first, path) != content(live, path) && is_reported(path, context)
            })
            .collect();
        let version = |snapshot: &Snapshot, path| {
            let outline_of =
                |file: File<'_>| Arc::new(outline(file.facts(), file.rules().separator, None));
            Some(Arc::new(Version {
                hash: snapshot.file(path)?.hash,
                outline: snapshot.graph.file(path).map(outline_of),
                ..Version::default()
            }))
        };
        let changed = |path| ChangedFile {
            old: version(&first, path),
            new: version(live, path),
            path: path.to_owned(),
        };
        let files: Vec<_> = paths.into_iter().map(changed).collect();
        let limits = format!(
            "{reason}, so the old text is not known: an edit that keeps a symbol's length and \
             names shows only as a changed file{advice}"
        );
        Before {
            doubts: reading_doubts(&files, &first.graph, &live.graph),
            graph: first.graph.clone(),
            files,
            origin: Origin::FirstSnapshot { limits },
        }
    }

    /// Whether the later side of the comparison is the live index.
    pub fn ends_at_present(&self) -> bool {
        !matches!(
            self.origin,
            Origin::Git {
                later_commit: Some(_),
                ..
            }
        )
    }

    pub fn pairing(&self) -> Pairing<'_> {
        let examined = || self.files.iter().filter(|file| file.is_examined());
        Pairing::of(
            examined().filter_map(|file| file.outline_of(&file.old)),
            examined().filter_map(|file| file.outline_of(&file.new)),
        )
    }

    pub fn file(&self, path: &str) -> Option<&ChangedFile> {
        let position = self
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()?;
        self.files.get(position)
    }

    /// A source file is renamed when its symbols went with it; any other when its content is the
    /// same.
    pub fn statuses<'a>(&'a self, pairing: &Pairing<'a>) -> Vec<FileStatus<'a>> {
        let mut origins: FxHashMap<_, _> = pairing
            .renamed_files()
            .map(|(old, new)| (new, old))
            .collect();
        let others = || self.files.iter().filter(|file| !file.is_examined());
        let deleted = others().filter(|file| file.new.is_none());
        let mut deleted_by_content: FxHashMap<_, _> = deleted
            .filter_map(|file| Some((file.old.as_ref()?.hash?, file.path.as_str())))
            .collect();
        for added in others().filter(|file| file.old.is_none()) {
            let content = added.new.as_ref().and_then(|version| version.hash);
            if let Some(origin) = content.and_then(|content| deleted_by_content.remove(&content)) {
                origins.insert(&added.path, origin);
            }
        }

        let vacated: FxHashSet<_> = origins.values().copied().collect();
        let status = |file: &'a ChangedFile| {
            let renamed_from = origins.get(file.path.as_str()).copied();
            let status = match renamed_from {
                Some(_) => "renamed",
                None => status_of(file.old.is_some(), file.new.is_some()),
            };
            FileStatus {
                path: &file.path,
                status,
                renamed_from,
            }
        };
        self.files
            .iter()
            .filter(|file| !vacated.contains(file.path.as_str()))
            .map(status)
            .collect()
    }
}

impl ChangedFile {
    /// Whether the symbols of each version that it has are known.
    pub fn is_examined(&self) -> bool {
        self.old
            .iter()
            .chain(&self.new)
            .all(|version| version.outline.is_some())
    }

    fn outline_of<'a>(
        &'a self,
        version: &'a Option<Arc<Version>>,
    ) -> Option<(&'a str, &'a [Item])> {
        Some((&self.path, version.as_ref()?.outline.as_ref()?))
    }
}

/// The changed source files that fgd could not read, or read only in part.
fn reading_doubts(files: &[ChangedFile], old: &Graph, live: &Graph) -> Vec<String> {
    let mut unread = Vec::new();
    let mut misread = Vec::new();
    for ChangedFile { path, .. } in files.iter().filter(|file| !file.is_examined()) {
        if live.languages().of(path).is_some() {
            unread.push(path);
        }
    }
    for ChangedFile { path, .. } in files {
        let error_in = |graph: &Graph| graph.file(path)?.facts().syntax_error;
        if let (None, Some(line)) = (error_in(old), error_in(live)) {
            misread.push(format!("{path}:{line}"));
        }
    }
    let mut doubts = Vec::new();
    if !unread.is_empty() {
        let files = some_of(&unread);
        doubts.push(format!("symbols are unknown in files that were skipped, filtered or still being written: {files}"));
    }
    if !misread.is_empty() {
        let places = some_of(&misread);
        doubts.push(format!(
            "new syntax errors, near which symbols may be misread: {places}"
        ));
    }
    doubts
}

fn is_reported(path: &str, context: &Context<'_>) -> bool {
    context.in_scope(path)
        && (context.snapshot().file(path).is_some() || !context.project.excludes(path))
}

fn status_of(existed: bool, exists: bool) -> &'static str {
    match (existed, exists) {
        (false, _) => "added",
        (true, false) => "deleted",
        (true, true) => "modified",
    }
}
