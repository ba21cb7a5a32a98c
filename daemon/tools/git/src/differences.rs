//! Which files differ between a commit and the disk, or between two commits.

use std::collections::BTreeMap;
use std::{panic, thread};

use crate::checkout::fields;
use crate::filters::Filters;
use crate::revisions::Range;
use crate::run::output_of;
use crate::{Checkout, GitError};

const SUBMODULE_MODE: &str = "160000";
/// Keeps a command line within every system's limit.
const PATHS_PER_COMMAND: usize = 100;

/// By path, relative to the checkout's folder.
pub type Files = BTreeMap<String, Difference>;

#[derive(Clone, Default)]
pub struct Comparison {
    /// The earlier side; none before the first commit.
    pub commit: Option<String>,
    /// The commit is where the later side left the branch that was named, not that branch's tip.
    pub is_merge_base: bool,
    /// The later side, when it is a commit and not the disk.
    pub later_commit: Option<String>,
    /// A file that was changed and changed back may be among them.
    pub files: Files,
}

#[derive(Clone, Default)]
pub struct Difference {
    /// The id of what the earlier commit has at this path.
    pub old: Option<String>,
    /// The id of what the later commit has, when two commits are compared.
    pub new: Option<String>,
    pub exists: bool,
    pub is_submodule: bool,
    /// Git stores it through a filter, so a commit's text may differ from the disk's with no edit.
    pub is_filtered: bool,
    /// Only the disk differs, and not the index.
    is_unstaged_edit: bool,
}

impl Checkout {
    /// Compares the folder, staged and untracked files included, with `base` or else HEAD. `None`
    /// when git ignores the whole folder, and so knows nothing about it.
    pub fn compare(&self, base: Option<&str>) -> Result<Option<Comparison>, GitError> {
        if self.is_ignored()? {
            return Ok(None);
        }
        let range = base.map(|base| self.range(base)).transpose()?;
        let mut comparison = match range {
            None => self.uncommitted()?,
            Some(range @ Range { end: Some(_), .. }) => self.committed(range)?,
            Some(range) => {
                let mut comparison = self.committed(range)?;
                let filters = self.filters()?;
                self.mark_filtered(&mut comparison.files, &filters)?;
                for (path, later) in self.uncommitted()?.files {
                    let file = comparison.files.entry(path);
                    file.and_modify(|earlier| earlier.exists = later.exists)
                        .or_insert(later);
                }
                comparison
            }
        };
        comparison
            .files
            .retain(|_, file| file.exists || file.old.is_some());
        Ok(Some(comparison))
    }

    fn is_ignored(&self) -> Result<bool, GitError> {
        if self.prefix.is_empty() {
            return Ok(false);
        }
        let folder = format!("./{}", self.prefix);
        Ok(self
            .output(&["check-ignore", "--quiet", "--", &folder])?
            .is_some())
    }

    fn uncommitted(&self) -> Result<Comparison, GitError> {
        let filters = self.filters()?;
        let (status, unwatched) = thread::scope(|scope| {
            let unwatched = scope.spawn(|| self.unwatched_edits(&filters));
            let status = self.status(&filters);
            (
                status,
                unwatched
                    .join()
                    .unwrap_or_else(|panic| panic::resume_unwind(panic)),
            )
        });
        let mut comparison = status?;
        for (path, difference) in unwatched? {
            comparison.files.entry(path).or_insert(difference);
        }
        self.mark_filtered(&mut comparison.files, &filters)?;
        let mut edited = Files::new();
        for (path, file) in comparison.files {
            if !(file.is_filtered && file.is_unstaged_edit && self.is_untouched(&path)?) {
                edited.insert(path, file);
            }
        }
        Ok(Comparison {
            files: edited,
            ..comparison
        })
    }

    fn status(&self, filters: &Filters) -> Result<Comparison, GitError> {
        let mut command = self.command_without(filters);
        command.args([
            "status",
            "--porcelain=v2",
            "-z",
            "--branch",
            "--no-ahead-behind",
        ]);
        command.args(["--no-renames", "--untracked-files=all"]);
        // Looking for edits inside a submodule would run git there, under that repository's own
        // settings.
        command
            .args(["--ignore-submodules=dirty", "--"])
            .args(self.pathspec());
        let output = output_of(command)?;
        let output =
            output.ok_or_else(|| GitError::Failed("`git status` exited with 1".to_owned()))?;

        let mut comparison = Comparison::default();
        for entry in fields(&output) {
            if let Some(head) = entry.strip_prefix("# branch.oid ") {
                comparison.commit = (head != "(initial)").then(|| head.to_owned());
            } else if let Some((path, difference)) = status_entry(entry)
                && let Some(path) = path.strip_prefix(&self.prefix)
            {
                // After `git rm --cached` a file is listed twice: as deleted, then as untracked.
                let listed = comparison
                    .files
                    .entry(path.trim_end_matches('/').to_owned());
                listed
                    .and_modify(|listed| listed.exists |= difference.exists)
                    .or_insert(difference);
            }
        }
        Ok(comparison)
    }

    /// The edits to files that `git status` was told not to look at, with `update-index
    /// --skip-worktree` or `--assume-unchanged`.
    fn unwatched_edits(&self, filters: &Filters) -> Result<Files, GitError> {
        let mut command = self.command();
        command
            .args(["ls-files", "-z", "-v", "--stage", "--"])
            .args(self.pathspec());
        let output = output_of(command)?.unwrap_or_default();

        let mut edits = Files::new();
        let mut report = |path: &str, blob: &str, exists| {
            let difference = Difference {
                exists,
                ..Difference::edited(blob)
            };
            edits.insert(
                path.strip_prefix(&self.prefix).unwrap_or(path).to_owned(),
                difference,
            );
        };
        let mut present = Vec::new();
        // `S 100644 BLOB 0<TAB>path`: S is skip-worktree, and lower case is assume-unchanged.
        for entry in fields(&output).filter(|entry| entry.starts_with(['S', 's', 'h'])) {
            let Some((details, path)) = entry.split_once('\t') else {
                continue;
            };
            let [tag, "100644" | "100755", blob, _] = details.split(' ').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            if self
                .top
                .join(path)
                .symlink_metadata()
                .is_ok_and(|metadata| metadata.is_file())
            {
                present.push((path, blob));
            } else if tag == "h" {
                // A missing skip-worktree file is only outside a sparse checkout.
                report(path, blob, false);
            }
        }
        for files in present.chunks(PATHS_PER_COMMAND) {
            let mut command = self.command_without(filters);
            command
                .args(["hash-object", "--"])
                .args(files.iter().map(|(path, _)| path));
            let hashes = output_of(command)?.unwrap_or_default();
            for ((path, blob), hash) in files.iter().zip(String::from_utf8_lossy(&hashes).lines()) {
                if hash != *blob {
                    report(path, blob, true);
                }
            }
        }
        Ok(edits)
    }

    /// What the commits of a range changed.
    fn committed(&self, range: Range) -> Result<Comparison, GitError> {
        let mut command = self.command();
        command.args([
            "diff-tree",
            "-r",
            "-z",
            "--raw",
            "--no-renames",
            &range.start,
        ]);
        command
            .args([range.end.as_deref().unwrap_or("HEAD"), "--"])
            .args(self.pathspec());
        let output =
            output_of(command)?.ok_or_else(|| GitError::UnknownRevision(range.start.clone()))?;

        let mut files = Files::new();
        // `:100644 100644 OLD NEW M`, then the path.
        for &[details, path] in fields(&output).collect::<Vec<_>>().as_chunks().0 {
            let details: Vec<_> = details.trim_start_matches(':').split(' ').collect();
            if let [old_mode, mode, old, new, ..] = details[..]
                && let Some(path) = path.strip_prefix(&self.prefix)
                && !path.is_empty()
            {
                let mut difference = Difference::new(old_mode, mode, old);
                difference.new = (difference.exists && range.end.is_some()).then(|| new.to_owned());
                files.insert(path.to_owned(), difference);
            }
        }
        Ok(Comparison {
            commit: Some(range.start),
            is_merge_base: range.is_merge_base,
            later_commit: range.end,
            files,
        })
    }

    fn pathspec(&self) -> Option<String> {
        (!self.prefix.is_empty()).then(|| format!(":(literal){}", self.prefix))
    }
}

/// Reads a changed, an unmerged or an untracked entry of `git status --porcelain=v2`.
fn status_entry(entry: &str) -> Option<(&str, Difference)> {
    let (kind, rest) = entry.split_once(' ')?;
    let words = |count| rest.splitn(count, ' ').collect::<Vec<_>>();
    match kind {
        "1" => {
            let [state, _, old_mode, _, mode, old, _, path] = words(8)[..] else {
                return None;
            };
            let is_unstaged_edit = state == ".M";
            Some((
                path,
                Difference {
                    is_unstaged_edit,
                    ..Difference::new(old_mode, mode, old)
                },
            ))
        }
        "u" => {
            let [_, _, _, our_mode, _, mode, _, ours, _, path] = words(10)[..] else {
                return None;
            };
            Some((path, Difference::new(our_mode, mode, ours)))
        }
        "?" => {
            let is_submodule = rest.ends_with('/');
            Some((
                rest,
                Difference {
                    exists: true,
                    is_submodule,
                    ..Difference::default()
                },
            ))
        }
        _ => None,
    }
}

impl Difference {
    /// A file on the disk that may no longer be the blob `old`.
    pub(crate) fn edited(old: &str) -> Difference {
        Difference {
            old: Some(old.to_owned()),
            exists: true,
            is_unstaged_edit: true,
            ..Difference::default()
        }
    }

    fn new(old_mode: &str, mode: &str, old: &str) -> Difference {
        let is_present = |mode: &str| mode != "000000";
        Difference {
            old: is_present(old_mode).then(|| old.to_owned()),
            exists: is_present(mode),
            is_submodule: old_mode == SUBMODULE_MODE || mode == SUBMODULE_MODE,
            ..Difference::default()
        }
    }
}
