//! The last comparisons with HEAD. The index knows which files were written since, so the check
//! after each edit needs no `git status`.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use fgd_git::{Checkout, Comparison, GitError};
use fgd_project::FileStates;
use fgd_toolkit::Context;

/// How many projects are remembered.
const PROJECTS: usize = 8;

/// The latest comes first.
#[derive(Default)]
pub struct RecentComparisons(Mutex<VecDeque<Recent>>);

struct Recent {
    root: PathBuf,
    /// The files as they were just before git was asked.
    files: FileStates,
    comparison: Comparison,
}

impl RecentComparisons {
    /// Like [`Checkout::compare`] with HEAD, except that it may miss edits to what is not indexed.
    pub fn compare(
        &self,
        checkout: &Checkout,
        context: &Context<'_>,
    ) -> Result<Option<Comparison>, GitError> {
        let snapshot = context.snapshot();
        let mut comparison = None;
        if let Some(recent) = self.take(context)
            && let Some(written) = snapshot.written_since(&recent.files)
        {
            comparison = checkout.with_edits(recent.comparison, &written)?;
        }
        if comparison.is_none() {
            comparison = checkout.compare(None)?;
        }
        if let Some(comparison) = &comparison {
            let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            all.push_front(Recent {
                root: snapshot.root().to_owned(),
                files: snapshot.file_states(),
                comparison: comparison.clone(),
            });
            all.truncate(PROJECTS);
        }
        Ok(comparison)
    }

    fn take(&self, context: &Context<'_>) -> Option<Recent> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let root = context.project.root();
        let position = all.iter().position(|recent| recent.root == root)?;
        all.remove(position)
    }
}
