//! From what a user gives as `base` to the commits to compare, and questions about history.

use crate::run::output_with_input;
use crate::{Checkout, GitError};

const MAX_REVISION_BYTES: usize = 1000;
/// How far back [`Checkout::landmarks`] looks.
const LANDMARK_DEPTH: &str = "--max-count=1024";

/// The two ends of a comparison.
pub(crate) struct Range {
    pub start: String,
    /// The start is where the end left the branch that was named, not that branch's tip.
    pub is_merge_base: bool,
    /// None for the working tree.
    pub end: Option<String>,
}

impl Checkout {
    /// Reads `A`, `A..B` or `A...B` as `git diff` does, but a lone branch means its merge base with
    /// HEAD, and a range that ends at HEAD goes on to the working tree.
    pub(crate) fn range(&self, base: &str) -> Result<Range, GitError> {
        let (start_name, end_name, wants_merge_base) =
            if let Some((start, end)) = base.split_once("...") {
                (start, end, true)
            } else if let Some((start, end)) = base.split_once("..") {
                (start, end, false)
            } else {
                (base, "", self.is_branch(base)?)
            };
        let tip = self.commit(start_name)?;
        let end = if end_name.is_empty() {
            None
        } else {
            Some(self.commit(end_name)?)
        };
        let end = if end.is_some() && end == self.head()? {
            None
        } else {
            end
        };
        if !wants_merge_base {
            return Ok(Range {
                start: tip,
                is_merge_base: false,
                end,
            });
        }
        let Some(start) = self.line(&["merge-base", &tip, end.as_deref().unwrap_or("HEAD")])?
        else {
            return Err(GitError::NoMergeBase {
                branch: start_name.to_owned(),
                is_shallow: self.is_shallow()?,
            });
        };
        Ok(Range {
            is_merge_base: start != tip,
            start,
            end,
        })
    }

    /// The id of a revision's commit. As in a range, no name means HEAD.
    fn commit(&self, revision: &str) -> Result<String, GitError> {
        let revision = if revision.is_empty() {
            "HEAD"
        } else {
            revision
        };
        let id = self.verify(&format!("{revision}^{{commit}}"), &[])?;
        id.ok_or_else(|| GitError::UnknownRevision(revision.to_owned()))
    }

    fn is_branch(&self, revision: &str) -> Result<bool, GitError> {
        let name = self
            .verify(revision, &["--symbolic-full-name"])?
            .unwrap_or_default();
        Ok(name.starts_with("refs/heads/") || name.starts_with("refs/remotes/"))
    }

    fn verify(&self, revision: &str, options: &[&str]) -> Result<Option<String>, GitError> {
        let is_plain = !revision.starts_with(['-', '^'])
            && !revision.contains(char::is_control)
            && revision.len() <= MAX_REVISION_BYTES;
        if !is_plain {
            return Ok(None);
        }
        match self.line(&[&["rev-parse", "--verify", "--quiet"], options, &[revision]].concat()) {
            // `@{upstream}` with no upstream is fatal, even with `--quiet`.
            Err(GitError::Failed(_)) => Ok(None),
            answer => answer,
        }
    }

    pub fn is_shallow(&self) -> Result<bool, GitError> {
        Ok(self
            .line(&["rev-parse", "--is-shallow-repository"])?
            .as_deref()
            == Some("true"))
    }

    /// A few commits that identify the history: HEAD, then ancestors at doubling distances. It
    /// fails before the first commit.
    pub fn landmarks(&self) -> Result<Vec<String>, GitError> {
        let listed = self.line(&["rev-list", "--first-parent", LANDMARK_DEPTH, "HEAD", "--"])?;
        let commits: Vec<_> = listed.iter().flat_map(|listed| listed.lines()).collect();
        let numbered = (1_usize..).zip(&commits);
        let kept =
            numbered.filter(|(number, _)| number.is_power_of_two() || *number == commits.len());
        Ok(kept.map(|(_, &commit)| commit.to_owned()).collect())
    }

    /// Those of the commits that the repository has.
    pub fn existing_commits(&self, ids: &[String]) -> Result<Vec<String>, GitError> {
        let mut command = self.command();
        command.args(["cat-file", "--batch-check=%(objectname) %(objecttype)"]);
        let output = output_with_input(command, ids.join("\n") + "\n")?.unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let found = output
            .lines()
            .filter_map(|line| line.strip_suffix(" commit"));
        Ok(found.map(str::to_owned).collect())
    }
}
