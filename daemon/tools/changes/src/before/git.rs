//! The earlier state from git: the live graph with the edits undone.

use std::sync::Arc;

use fgd_facts::path;
use fgd_git::{Checkout, Difference, GitError};
use fgd_graph::{Change, Graph};
use fgd_toolkit::text::some_of;
use fgd_toolkit::{Context, ToolError};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::recent::Recent;
use super::versions::{Blob, Version, is_code};
use super::{Before, ChangedFile, Origin, is_reported, reading_doubts, status_of};
use crate::Changes;

impl Before {
    pub(super) fn in_git(
        checkout: &Checkout,
        base: &str,
        compared: fgd_git::Comparison,
        changes: &Changes,
        context: &Context<'_>,
    ) -> Result<Before, ToolError> {
        let mut differences: Vec<_> = compared.files.into_iter().collect();
        differences.retain(|(path, _)| is_reported(path, context));
        let files = read_files(&differences, checkout, changes, context)?;
        context.check_cancelled()?;

        let live = context.graph();
        let mut graph = live.clone();
        let mut doubts = Vec::new();
        if let Some(commit) = &compared.later_commit {
            doubts.push(format!(
                "{commit:.8} is not checked out, so its uses are not checked; callers and tests \
                 are those of the working tree"
            ));
        } else {
            let undo: Vec<_> = files.iter().flat_map(|file| file.undo(live)).collect();
            graph = Recent::of(context).graph_after(live, undo);
            doubts.extend(reading_doubts(&files, &graph, live));
        }
        let filtered = differences.iter().filter(|(path, file)| {
            file.is_filtered && file.old.is_some() && is_code(path, context)
        });
        let filtered: Vec<_> = filtered.map(|(path, _)| path).collect();
        if !filtered.is_empty() {
            let paths = some_of(&filtered);
            doubts.push(format!("fgd runs no git filter, so a difference in these may be only the filter's work: {paths}"));
        }
        let has_submodules = context.project.root().join(".gitmodules").exists();
        if has_submodules || differences.iter().any(|(_, file)| file.is_submodule) {
            doubts.push("edits inside a submodule or a nested repository are not examined; give its folder as root".to_owned());
        }
        let origin = Origin::Git {
            base: if base.is_empty() { "HEAD" } else { base }.to_owned(),
            commit: compared.commit,
            is_merge_base: compared.is_merge_base,
            later_commit: compared.later_commit,
        };
        Ok(Before {
            graph,
            files,
            origin,
            doubts,
        })
    }
}

/// Both versions of each file whose content differs. Git is asked only for what is of use.
fn read_files(
    differences: &[(String, Difference)],
    checkout: &Checkout,
    changes: &Changes,
    context: &Context<'_>,
) -> Result<Vec<ChangedFile>, ToolError> {
    let added = differences.iter().filter(|(_, file)| file.old.is_none());
    let added_extensions: FxHashSet<_> = added.map(|(path, _)| path::extension(path)).collect();
    let mut blobs = Vec::new();
    for (path, file) in differences.iter().filter(|(_, file)| !file.is_submodule) {
        let may_be_renamed = !file.exists && added_extensions.contains(path::extension(path));
        if is_code(path, context) || may_be_renamed {
            blobs.extend(file.old.iter().chain(&file.new).map(|id| Blob { id, path }));
        }
    }
    let versions = changes
        .versions
        .of(&blobs, checkout, context)
        .map_err(tool_error)?;
    let versions: FxHashMap<_, _> = blobs
        .iter()
        .map(|blob| (blob.id, blob.path))
        .zip(versions)
        .collect();

    let changed_file = |(path, difference): &(String, Difference)| {
        let in_git = |id: &String| {
            versions
                .get(&(id.as_str(), path.as_str()))
                .cloned()
                .unwrap_or_default()
        };
        let on_disk = || {
            let file = context.graph().file(path);
            Arc::new(Version {
                hash: context.snapshot().file(path).and_then(|file| file.hash),
                outline: file.and_then(|file| changes.notes.outlines().of(file, context)),
                ..Version::default()
            })
        };
        let mut old = difference.old.as_ref().map(in_git);
        let new = difference
            .exists
            .then(|| difference.new.as_ref().map_or_else(on_disk, in_git));
        if let (Some(old), Some(new)) = (&mut old, &new) {
            if old.hash.is_some() && old.hash == new.hash {
                return None;
            }
            // What git has may be a cipher or a pointer, and says nothing of the earlier symbols.
            if difference.is_filtered && !share_most_symbols(old, new) {
                *old = Arc::default();
            }
        }
        Some(ChangedFile {
            path: path.clone(),
            old,
            new,
        })
    };
    Ok(differences.par_iter().filter_map(changed_file).collect())
}

fn share_most_symbols(old: &Version, new: &Version) -> bool {
    let (Some(old), Some(new)) = (&old.outline, &new.outline) else {
        return false;
    };
    // The first item is the file itself.
    let old_names: FxHashSet<_> = old
        .iter()
        .skip(1)
        .map(|item| &item.fingerprint.name)
        .collect();
    let shared = new
        .iter()
        .filter(|item| old_names.contains(&item.fingerprint.name))
        .count();
    shared > 0 && 2 * shared >= old.len().max(new.len()) - 1
}

impl ChangedFile {
    /// What takes the live graph back to before this file's edit.
    fn undo(&self, live: &Graph) -> Vec<Change> {
        let path = Arc::<str>::from(self.path.as_str());
        let is_config = live.languages().is_config(&path);
        let mut undo = Vec::new();
        let Some(old) = &self.old else {
            if is_config || self.is_examined() {
                undo.push(Change::Removed { path });
            }
            return undo;
        };
        if is_config && let Some(text) = old.text.clone() {
            undo.push(Change::Config {
                path: path.clone(),
                text,
            });
        }
        if self.is_examined()
            && let Some(facts) = old.facts.clone()
        {
            undo.push(Change::Source { path, facts });
        }
        undo
    }
}

/// Each file that differs from a revision, with its status. None when git cannot say.
pub fn changed_files(revision: &str, context: &Context<'_>) -> Option<Vec<(String, &'static str)>> {
    if revision.is_empty() {
        return None;
    }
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

pub fn tool_error(error: GitError) -> ToolError {
    match error {
        GitError::UnknownRevision(_) | GitError::NoMergeBase { .. } => {
            ToolError::invalid(error.to_string())
        }
        _ => ToolError::failed(error.to_string()),
    }
}
