//! The project as it was: from git, or outside git from the first snapshot that the daemon had of
//! it.

use std::collections::BTreeSet;
use std::sync::Arc;

use fgd_facts::{Facts, path};
use fgd_git::{Checkout, Difference, GitError};
use fgd_graph::{Change, File, Graph};
use fgd_project::{ContentHash, MAX_FILE_BYTES, Snapshot};
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Context, ToolError};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Changes;
use fgd_diff::Memo;
use fgd_diff::{Outline, Pairing, outline};

const FILES_NAMED: usize = 5;

/// By blob id and file name.
pub type OldVersions = Memo<(String, String), Version>;

/// One content of a file.
#[derive(Default)]
pub struct Version {
    hash: Option<ContentHash>,
    /// Kept for source and configuration that came from git.
    pub text: Option<Arc<str>>,
    facts: Option<Arc<Facts>>,
    outline: Option<Arc<Outline>>,
}

pub struct Before {
    pub graph: Graph,
    /// By path.
    pub files: Vec<ChangedFile>,
    pub origin: Origin,
    pub caveats: Vec<String>,
}

pub struct ChangedFile {
    pub path: String,
    /// None for a file that was added.
    pub old: Option<Arc<Version>>,
    /// None for one that was deleted.
    pub new: Option<Version>,
}

pub enum Origin {
    Git {
        base: String,
        commit: Option<String>,
        is_merge_base: bool,
    },
    FirstSnapshot,
    Nothing,
}

pub struct FileStatus<'a> {
    pub path: &'a str,
    pub status: &'static str,
    pub renamed_from: Option<&'a str>,
}

impl Before {
    pub fn of(base: &str, changes: &Changes, context: &Context<'_>) -> Result<Before, ToolError> {
        let checkout = Checkout::around(context.project.root());
        let compared = checkout.as_ref().map_or(Ok(None), |checkout| {
            checkout.compare(Some(base).filter(|base| !base.is_empty()))
        });
        match (checkout, compared) {
            (Some(checkout), Ok(Some(compared))) => {
                Before::in_git(&checkout, base, compared, changes, context)
            }
            (_, Ok(_)) if base.is_empty() => Ok(Before::without_git(
                "git does not track this project",
                context,
            )),
            (_, Err(GitError::NotInstalled)) if base.is_empty() => {
                Ok(Before::without_git("git is not installed", context))
            }
            (_, Ok(_)) => Err(ToolError::invalid(
                "`base` names a git revision, and git does not track this project. Leave it out.",
            )),
            (_, Err(error)) => Err(git_error(error)),
        }
    }

    fn in_git(
        checkout: &Checkout,
        base: &str,
        compared: fgd_git::Comparison,
        changes: &Changes,
        context: &Context<'_>,
    ) -> Result<Before, ToolError> {
        let (snapshot, live) = (context.snapshot(), context.graph());
        let differences: Vec<_> = compared
            .files
            .into_iter()
            .filter(|(path, _)| is_reported(path, context))
            .collect();
        let old_versions = old_versions(checkout, &differences, &changes.old_versions, context)?;
        let has_submodules = context.project.root().join(".gitmodules").exists()
            || differences.iter().any(|(_, file)| file.is_submodule);
        let changed =
            differences
                .into_par_iter()
                .zip(old_versions)
                .map(|((path, difference), old)| {
                    let outline = live
                        .file(&path)
                        .and_then(|file| changes.notes.outlines().of(file, context));
                    let new = Version {
                        hash: snapshot.file(&path).and_then(|file| file.hash),
                        outline,
                        ..Version::default()
                    };
                    ChangedFile {
                        old,
                        new: difference.exists.then_some(new),
                        path,
                    }
                });
        let mut files: Vec<_> = changed.collect();
        files.retain(|file| {
            !file
                .old
                .as_ref()
                .zip(file.new.as_ref())
                .is_some_and(|(old, new)| old.hash.is_some() && old.hash == new.hash)
        });
        context.check_cancelled()?;

        let mut caveats = Vec::new();
        let is_unread =
            |file: &&ChangedFile| live.languages().of(&file.path).is_some() && !file.is_examined();
        let unread: Vec<_> = files
            .iter()
            .filter(is_unread)
            .map(|file| file.path.as_str())
            .collect();
        if !unread.is_empty() {
            let (count, some) = (unread.len(), joined(unread.iter().take(FILES_NAMED)));
            caveats.push(format!(
                "the symbols of {count} of the files are unknown (skipped, or still being \
                 written): {some}"
            ));
        }
        let new_syntax_error = |file: &ChangedFile| {
            let was_sound = file.old.as_ref().is_none_or(|old| {
                old.facts
                    .as_ref()
                    .is_some_and(|facts| facts.syntax_error.is_none())
            });
            Some(format!(
                "{}:{}",
                file.path,
                live.file(&file.path)?
                    .facts()
                    .syntax_error
                    .filter(|_| was_sound)?
            ))
        };
        let errors: Vec<_> = files.iter().filter_map(new_syntax_error).collect();
        if !errors.is_empty() {
            let (count, some) = (
                counted(errors.len(), "file"),
                joined(errors.iter().take(FILES_NAMED)),
            );
            caveats.push(format!(
                "new syntax errors in {count}, so symbols there may be misread: {some}"
            ));
        }
        if has_submodules {
            caveats.push(
                "edits inside a submodule or a nested repository are not examined; give its \
                 folder as root"
                    .to_owned(),
            );
        }
        let undo: Vec<_> = files.iter().flat_map(|file| file.undo(live)).collect();
        let graph = if undo.is_empty() {
            live.clone()
        } else {
            live.update(undo).0
        };
        let base = if base.is_empty() { "HEAD" } else { base }.to_owned();
        Ok(Before {
            graph,
            files,
            origin: Origin::Git {
                base,
                commit: compared.commit,
                is_merge_base: compared.is_merge_base,
            },
            caveats,
        })
    }

    fn without_git(reason: &str, context: &Context<'_>) -> Before {
        let (live, baseline) = (context.snapshot(), context.project.baseline());
        let advice = if context.settings.memory {
            "; a checkpoint gives an exact baseline"
        } else {
            ""
        };
        let Some(first) = baseline.filter(|_| context.view.complete) else {
            let caveats = vec![format!(
                "{reason}, and there is no earlier state to compare with{advice}"
            )];
            return Before {
                graph: live.graph.clone(),
                files: Vec::new(),
                origin: Origin::Nothing,
                caveats,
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
            Some(Version {
                hash: snapshot.file(path)?.hash,
                outline: snapshot.graph.file(path).map(outline_of),
                ..Version::default()
            })
        };
        let changed = |path| ChangedFile {
            old: version(&first, path).map(Arc::new),
            new: version(live, path),
            path: path.to_owned(),
        };
        let caveat = format!(
            "{reason}, so the old text is not known: an edit that keeps a symbol's length and \
             names shows only as a changed file{advice}"
        );
        Before {
            graph: first.graph.clone(),
            files: paths.into_iter().map(changed).collect(),
            origin: Origin::FirstSnapshot,
            caveats: vec![caveat],
        }
    }

    pub fn pairing(&self) -> Pairing<'_> {
        let examined = || self.files.iter().filter(|file| file.is_examined());
        Pairing::of(
            examined().filter_map(|file| {
                Some((
                    file.path.as_str(),
                    file.old.as_ref()?.outline.as_ref()?.as_slice(),
                ))
            }),
            examined().filter_map(|file| {
                Some((
                    file.path.as_str(),
                    file.new.as_ref()?.outline.as_ref()?.as_slice(),
                ))
            }),
        )
    }

    pub fn file(&self, path: &str) -> Option<&ChangedFile> {
        self.files.get(
            self.files
                .binary_search_by(|file| file.path.as_str().cmp(path))
                .ok()?,
        )
    }

    /// A source file is renamed when its symbols went with it; any other when its content is the
    /// same.
    pub fn statuses<'a>(&'a self, pairing: &Pairing<'a>) -> Vec<FileStatus<'a>> {
        let mut origins: FxHashMap<_, _> = pairing
            .renamed_files()
            .map(|(old, new)| (new, old))
            .collect();
        let deleted = self
            .files
            .iter()
            .filter(|file| file.new.is_none() && !file.is_examined());
        let mut deleted: FxHashMap<_, _> = deleted
            .filter_map(|file| Some((file.old.as_ref()?.hash?, file.path.as_str())))
            .collect();
        let added = self
            .files
            .iter()
            .filter(|file| file.old.is_none() && !file.is_examined());
        origins.extend(added.filter_map(|file| {
            Some((
                file.path.as_str(),
                deleted.remove(&file.new.as_ref()?.hash?)?,
            ))
        }));
        let left: FxHashSet<_> = origins.values().copied().collect();
        let status = |file: &'a ChangedFile| {
            let renamed_from = origins.get(file.path.as_str()).copied();
            FileStatus {
                path: &file.path,
                status: renamed_from.map_or(
                    status_of(file.old.is_some(), file.new.is_some()),
                    |_| "renamed",
                ),
                renamed_from,
            }
        };
        self.files
            .iter()
            .filter(|file| !left.contains(file.path.as_str()))
            .map(status)
            .collect()
    }
}

impl ChangedFile {
    /// Whether the symbols of each version that it has are known.
    pub fn is_examined(&self) -> bool {
        self.old
            .as_deref()
            .into_iter()
            .chain(&self.new)
            .all(|version| version.outline.is_some())
    }

    /// What takes the live graph back to before this file's edit.
    fn undo(&self, live: &Graph) -> Vec<Change> {
        let (path, is_config) = (
            Arc::<str>::from(self.path.as_str()),
            live.languages().is_config(&self.path),
        );
        let Some(old) = &self.old else {
            return Vec::from_iter(
                (is_config || self.is_examined()).then_some(Change::Removed { path }),
            );
        };
        let config = old
            .text
            .clone()
            .filter(|_| is_config)
            .map(|text| Change::Config {
                path: path.clone(),
                text,
            });
        let source = old
            .facts
            .clone()
            .filter(|_| self.is_examined())
            .map(|facts| Change::Source { path, facts });
        config.into_iter().chain(source).collect()
    }
}

/// The old version of each file, if it had one. Git is asked only for what is of use and is not
/// remembered.
fn old_versions(
    checkout: &Checkout,
    differences: &[(String, Difference)],
    memo: &OldVersions,
    context: &Context<'_>,
) -> Result<Vec<Option<Arc<Version>>>, ToolError> {
    let languages = context.graph().languages();
    let is_code = |path: &str| languages.of(path).is_some() || languages.is_config(path);
    let added: FxHashSet<_> = differences
        .iter()
        .filter(|(_, file)| file.old.is_none())
        .map(|(path, _)| path::extension(path))
        .collect();
    let (mut versions, mut wanted) = (Vec::new(), Vec::new());
    for (position, (path, difference)) in differences.iter().enumerate() {
        let may_be_renamed = !difference.exists && added.contains(path::extension(path));
        let blob = difference
            .old
            .as_ref()
            .filter(|_| !difference.is_submodule && (is_code(path) || may_be_renamed));
        let key = blob.map(|blob| (blob.clone(), path::file_name(path).to_owned()));
        let known = key.as_ref().and_then(|key| memo.get(key));
        wanted.extend(key.filter(|_| known.is_none()).map(|key| (position, key)));
        versions.push(known.or_else(|| difference.old.as_ref().map(|_| Arc::default())));
    }
    let ids: Vec<_> = wanted.iter().map(|(_, (blob, _))| blob.as_str()).collect();
    let blobs = checkout.blobs(&ids, MAX_FILE_BYTES).map_err(git_error)?;
    let read = wanted
        .into_par_iter()
        .zip(blobs)
        .filter(|_| !(context.wait.cancelled)())
        .filter_map(|((position, key), bytes)| {
            let (path, bytes) = (differences[position].0.as_str(), bytes?);
            let mut version = Version {
                hash: Some(ContentHash::of(&bytes)),
                ..Version::default()
            };
            if let Some(Ok(lowered)) = is_code(path).then(|| context.project.lower(path, bytes)) {
                let source = lowered.facts.as_ref().zip(languages.of(path));
                version.outline = source.map(|(facts, (language, _))| {
                    Arc::new(outline(
                        facts,
                        language.rules().separator,
                        Some(&lowered.text.text),
                    ))
                });
                (version.facts, version.text) = (lowered.facts, Some(lowered.text.text.into()));
            }
            // Facts and outline together take about twice the text.
            let bytes = 256 + 3 * version.text.as_ref().map_or(0, |text| text.len());
            Some((position, memo.insert(key, version, bytes)))
        });
    read.collect::<Vec<_>>()
        .into_iter()
        .for_each(|(position, version)| versions[position] = Some(version));
    Ok(versions)
}

/// Each file that differs from a revision, with its status. None when git cannot say.
pub fn changed_files(revision: &str, context: &Context<'_>) -> Option<Vec<(String, &'static str)>> {
    let compared = Checkout::around(context.project.root())?
        .compare(Some(revision))
        .ok()??;
    let files = compared
        .files
        .into_iter()
        .filter(|(path, _)| is_reported(path, context));
    Some(
        files
            .map(|(path, file)| (path, status_of(file.old.is_some(), file.exists)))
            .collect(),
    )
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

fn git_error(error: GitError) -> ToolError {
    match error {
        GitError::UnknownRevision(_) => ToolError::invalid(error.to_string()),
        _ => ToolError::failed(error.to_string()),
    }
}
