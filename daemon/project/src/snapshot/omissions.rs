//! What a snapshot lacks, so that nothing is left out silently.

use std::collections::BTreeMap;
use std::sync::Arc;

use immutable_chunkmap::map::MapS;

use super::{Skip, Snapshot, Words};
use crate::disk::rules;
use crate::disk::stamp::Stamp;
use crate::disk::tree::at_and_below;
use crate::disk::walk::Omission;

/// All that the walk found beside the kept files. It is not saved, since each load lists it anew.
#[derive(Clone, Default)]
pub(crate) struct Unindexed {
    pub omissions: Arc<BTreeMap<Arc<str>, Omission>>,
    pub text_only_files: MapS<Arc<str>, Arc<TextOnlyFile>>,
}

/// A file that is searched for whole words and no more, such as one in a hidden folder.
pub(crate) struct TextOnlyFile {
    pub size: u64,
    pub stamp: Option<Stamp>,
    pub words: Words,
}

struct Skipped<'a> {
    path: &'a str,
    reason: Skip,
    may_hold_code: bool,
}

/// The kept files that [`Snapshot::not_searched`] names.
struct UnsearchedFiles(Vec<String>);

impl Snapshot {
    /// The kept files that could not be read.
    pub(crate) fn unreadable_files(&self) -> Arc<Vec<Arc<str>>> {
        struct Unreadable(Arc<Vec<Arc<str>>>);
        let find = || {
            let files = self.files.into_iter();
            let unreadable = files.filter(|(_, file)| file.skip == Some(Skip::Unreadable));
            Unreadable(Arc::new(unreadable.map(|(path, _)| path.clone()).collect()))
        };
        self.memo(find).0.clone()
    }

    /// The source files and folders that should be in the graph and are not, in the order of their
    /// paths.
    pub fn skipped(&self) -> impl Iterator<Item = (&str, Skip)> {
        let all = match self.counts.skipped {
            0 => Vec::new(),
            _ => self.all_skipped(),
        };
        all.into_iter()
            .filter(|skipped| skipped.may_hold_code)
            .map(|skipped| (skipped.path, skipped.reason))
    }

    /// The files that only their size keeps out of the graph or of ranked search.
    pub fn too_large(&self) -> impl Iterator<Item = &str> {
        self.files()
            .filter(|(_, file)| file.skip == Some(Skip::TooLarge))
            .map(|(path, _)| path)
    }

    /// The files and folders in which [`Snapshot::files_with_word`] does not look though grep
    /// would, in the order of their paths: other people's code, tools' output, links that lead to
    /// nothing that is searched, and what cannot be read.
    pub fn not_searched(&self) -> Vec<&str> {
        let is_unsearched = |omission: &Omission| match omission {
            Omission::PassedOver => true,
            Omission::Skipped { reason, .. } => *reason != Skip::NotAFile,
            Omission::Link { target } => self.leads_to_unsearched_text(target),
            Omission::HiddenRepository => false,
        };
        let omissions = self.unindexed.omissions.iter();
        let mut paths: Vec<&str> = omissions
            .filter(|(_, omission)| is_unsearched(omission))
            .map(|(path, _)| &**path)
            .collect();
        let files = self.memo(|| self.unsearched_files());
        let kept = files
            .0
            .iter()
            .filter_map(|path| self.files.get_key(path.as_str()));
        paths.extend(kept.map(|path| &**path));
        for (path, file) in &self.unindexed.text_only_files {
            if self.is_too_large_to_search(path, file.size) {
                paths.push(path);
            }
        }
        paths.sort_unstable();
        paths
    }

    /// Whether a path that is not searched holds dependencies or a tool's output, and so nothing
    /// that the project's authors wrote.
    pub fn is_foreign(&self, path: &str) -> bool {
        self.unindexed.omissions.get(path) == Some(&Omission::PassedOver)
            && rules::is_named_like_foreign(path)
    }

    /// The symbolic links that stay inside the project, each with the path of its target.
    pub fn links(&self) -> impl Iterator<Item = (&str, &str)> {
        let omissions = self.unindexed.omissions.iter();
        omissions.filter_map(|(path, omission)| match omission {
            Omission::Link { target } => Some((&**path, target.as_str())),
            _ => None,
        })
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
        let omissions = self.unindexed.omissions.iter();
        omissions
            .filter(|(_, omission)| **omission == Omission::HiddenRepository)
            .map(|(path, _)| &**path)
    }

    /// A sentence that names the first few [`Snapshot::hidden_repositories`].
    pub fn hidden_repositories_notice(&self) -> Option<String> {
        const NAMED: usize = 5;
        let hidden: Vec<&str> = self.hidden_repositories().collect();
        let first = hidden.first()?;
        let mut named = hidden[..hidden.len().min(NAMED)].join(", ");
        if hidden.len() > NAMED {
            named += &format!(" and {} more", hidden.len() - NAMED);
        }
        Some(format!(
            "Ignore rules hide whole repositories: {named}. To index one, give it as `root` or \
             add a line such as `!/{first}` to .fastgraphignore."
        ))
    }

    /// Paths with what is wrong with them: skipped code, then syntax errors, then other text that
    /// search lacks.
    pub(crate) fn problems(&self) -> impl Iterator<Item = (&str, String)> {
        let all = self.all_skipped().into_iter();
        let (code, mut other): (Vec<_>, Vec<_>) = all.partition(|skipped| skipped.may_hold_code);
        other.retain(|skipped| skipped.reason != Skip::Binary);
        let broken = self
            .partly_parsed()
            .map(|(path, line)| (path, format!("partly parsed: syntax error at line {line}")));
        let code = code.into_iter().map(Skipped::into_problem);
        let other = other.into_iter().map(Skipped::into_problem);
        code.chain(broken).chain(other)
    }

    fn all_skipped(&self) -> Vec<Skipped<'_>> {
        let files = self.files().filter_map(|(path, file)| {
            Some(Skipped {
                path,
                reason: file.skip?,
                may_hold_code: self.is_source(path),
            })
        });
        let mut all: Vec<_> = files.chain(self.unindexed.skipped()).collect();
        all.sort_by_key(|skipped| skipped.path);
        all
    }

    fn unsearched_files(&self) -> UnsearchedFiles {
        let unsearched = self.files().filter(|(path, file)| match file.skip {
            Some(Skip::Unreadable) => true,
            // Source in UTF-16 without a byte-order mark looks like this.
            Some(Skip::Binary) => self.is_source(path),
            _ => self.is_too_large_to_search(path, file.size),
        });
        UnsearchedFiles(unsearched.map(|(path, _)| path.to_owned()).collect())
    }

    fn leads_to_unsearched_text(&self, target: &str) -> bool {
        let is_searched = at_and_below(&target.into()).into_iter().any(|range| {
            let text_only = &self.unindexed.text_only_files;
            let mut kept = self.files.range::<Arc<str>, _>(range.clone());
            kept.next().is_some() || text_only.range::<Arc<str>, _>(range).next().is_some()
        });
        !is_searched && !rules::is_secret(target) && self.root.join(target).exists()
    }
}

impl Unindexed {
    /// How many of the omissions should be in the graph.
    pub fn skipped_code_count(&self) -> usize {
        self.skipped().filter(|entry| entry.may_hold_code).count()
    }

    fn skipped(&self) -> impl Iterator<Item = Skipped<'_>> {
        let omissions = self.omissions.iter();
        omissions.filter_map(|(path, omission)| match *omission {
            Omission::Skipped {
                reason,
                may_hold_code,
            } => Some(Skipped {
                path,
                reason,
                may_hold_code,
            }),
            _ => None,
        })
    }
}

impl<'a> Skipped<'a> {
    fn into_problem(self) -> (&'a str, String) {
        (self.path, self.reason.to_string())
    }
}
