//! Which files differ between a commit and the disk.

use std::collections::BTreeMap;
use std::{panic, thread};

use crate::checkout::fields;
use crate::run::output_of;
use crate::{Checkout, GitError};

const SUBMODULE_MODE: &str = "160000";

pub struct Comparison {
    /// What the disk was compared with; none before the first commit.
    pub commit: Option<String>,
    /// The commit is where HEAD left the branch that was named, not that branch's tip.
    pub is_merge_base: bool,
    /// By path, relative to the checkout's folder. A file that was changed and changed back may be
    /// among them.
    pub files: BTreeMap<String, Difference>,
}

pub struct Difference {
    /// The id of what the commit has at this path.
    pub old: Option<String>,
    pub exists: bool,
    pub is_submodule: bool,
}

impl Checkout {
    /// Compares the folder, staged and untracked files included, with `base` or else HEAD. `None`
    /// when git ignores the whole folder, and so knows nothing about it.
    pub fn compare(&self, base: Option<&str>) -> Result<Option<Comparison>, GitError> {
        thread::scope(|scope| {
            let ask_ignored = || {
                self.output(&[
                    "check-ignore",
                    "--quiet",
                    "--",
                    &format!("./{}", self.prefix),
                ])
            };
            let ignored = (!self.prefix.is_empty()).then(|| scope.spawn(ask_ignored));
            let committed = base.map(|base| scope.spawn(move || self.committed_since(base)));
            let uncommitted = self.status();
            if ignored.map(joined).transpose()?.flatten().is_some() {
                return Ok(None);
            }
            let mut comparison = uncommitted?;
            if let Some(mut committed) = committed.map(joined).transpose()? {
                for (path, later) in comparison.files {
                    committed
                        .files
                        .entry(path)
                        .and_modify(|earlier| earlier.exists = later.exists)
                        .or_insert(later);
                }
                comparison = committed;
            }
            comparison
                .files
                .retain(|_, file| file.exists || file.old.is_some());
            Ok(Some(comparison))
        })
    }

    fn status(&self) -> Result<Comparison, GitError> {
        let mut command = self.command();
        for filter in self.repository_filters()? {
            for setting in ["clean", "process", "required"] {
                command.arg(format!("--config-env={filter}.{setting}=FGD_NOTHING"));
            }
        }
        command.env("FGD_NOTHING", "").args([
            "status",
            "--porcelain=v2",
            "-z",
            "--branch",
            "--no-ahead-behind",
        ]);
        // Looking for edits inside a submodule would run git there, under that repository's own
        // settings.
        command
            .args([
                "--no-renames",
                "--untracked-files=all",
                "--ignore-submodules=dirty",
                "--",
            ])
            .args(self.pathspec());
        let output = output_of(command)?
            .ok_or_else(|| GitError::Failed("`git status` exited with 1".to_owned()))?;

        let mut comparison = Comparison {
            commit: None,
            is_merge_base: false,
            files: BTreeMap::new(),
        };
        for entry in fields(&output) {
            let words = |count| entry.splitn(count, ' ').collect::<Vec<_>>();
            let (path, difference) = match (entry.get(..2), entry.strip_prefix("# branch.oid ")) {
                (_, Some(head)) => {
                    comparison.commit = (head != "(initial)").then(|| head.to_owned());
                    continue;
                }
                (Some("1 "), _)
                    if let [_, _, _, old_mode, _, mode, old, _, path] = words(9)[..] =>
                {
                    (path, Difference::new(old_mode, mode, old))
                }
                (Some("u "), _)
                    if let [_, _, _, _, our_mode, _, mode, _, ours, _, path] = words(11)[..] =>
                {
                    (path, Difference::new(our_mode, mode, ours))
                }
                (Some("? "), _) => (
                    &entry[2..],
                    Difference {
                        old: None,
                        exists: true,
                        is_submodule: entry.ends_with('/'),
                    },
                ),
                _ => continue,
            };
            let Some(path) = path.strip_prefix(&self.prefix) else {
                continue;
            };
            // After `git rm --cached` a file is listed twice: as deleted, then as untracked.
            let listed = comparison
                .files
                .entry(path.trim_end_matches('/').to_owned());
            listed
                .and_modify(|listed| listed.exists |= difference.exists)
                .or_insert(difference);
        }
        Ok(comparison)
    }

    /// `filter.NAME` for each filter that the repository's own configuration defines. `git status`
    /// would run them.
    fn repository_filters(&self) -> Result<Vec<String>, GitError> {
        let asked = [
            "config",
            "-z",
            "--show-scope",
            "--name-only",
            "--get-regexp",
            r"^filter\.",
        ];
        let output = self.output(&asked)?.unwrap_or_default();
        let output = String::from_utf8(output).map_err(|_| {
            GitError::Failed(
                "the name of a filter in .git/config is not UTF-8; rename it".to_owned(),
            )
        })?;
        let settings: Vec<_> = output.split('\0').collect();
        let own = settings
            .chunks_exact(2)
            .filter(|setting| !matches!(setting[0], "system" | "global"));
        Ok(own
            .filter_map(|setting| Some(setting[1].rsplit_once('.')?.0.to_owned()))
            .collect())
    }

    /// What HEAD changed since `base`.
    fn committed_since(&self, base: &str) -> Result<Comparison, GitError> {
        let unknown = || GitError::UnknownRevision(base.to_owned());
        if base.starts_with(['-', '^']) || base.contains(char::is_control) || base.len() > 1000 {
            return Err(unknown());
        }
        let verified = match self.line(&[
            "rev-parse",
            "--verify",
            "--quiet",
            &format!("{base}^{{commit}}"),
        ]) {
            Err(GitError::Failed(_)) => None,
            verified => verified?,
        };
        let tip = verified.ok_or_else(unknown)?;
        let name = self
            .line(&[
                "rev-parse",
                "--verify",
                "--quiet",
                "--symbolic-full-name",
                base,
            ])?
            .unwrap_or_default();
        let is_branch = name.starts_with("refs/heads/") || name.starts_with("refs/remotes/");
        let fork = if is_branch {
            self.line(&["merge-base", &tip, "HEAD"])?
        } else {
            None
        };
        let is_merge_base = fork.as_ref().is_some_and(|fork| *fork != tip);
        let commit = fork.unwrap_or(tip);

        let mut command = self.command();
        command
            .args([
                "diff-tree",
                "-r",
                "-z",
                "--raw",
                "--no-renames",
                &commit,
                "HEAD",
                "--",
            ])
            .args(self.pathspec());
        let output = output_of(command)?.ok_or_else(unknown)?;
        let mut files = BTreeMap::new();
        for entry in fields(&output).collect::<Vec<_>>().chunks_exact(2) {
            let words: Vec<_> = entry[0].trim_start_matches(':').split(' ').collect();
            let path = entry[1]
                .strip_prefix(&self.prefix)
                .filter(|path| !path.is_empty());
            if let (&[old_mode, mode, old, ..], Some(path)) = (&words[..], path) {
                files.insert(path.to_owned(), Difference::new(old_mode, mode, old));
            }
        }
        Ok(Comparison {
            commit: Some(commit),
            is_merge_base,
            files,
        })
    }

    fn pathspec(&self) -> Option<String> {
        (!self.prefix.is_empty()).then(|| format!(":(literal){}", self.prefix))
    }
}

impl Difference {
    fn new(old_mode: &str, mode: &str, old: &str) -> Difference {
        let is_present = |mode: &str| mode != "000000";
        Difference {
            old: is_present(old_mode).then(|| old.to_owned()),
            exists: is_present(mode),
            is_submodule: old_mode == SUBMODULE_MODE || mode == SUBMODULE_MODE,
        }
    }
}

fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| panic::resume_unwind(panic))
}
