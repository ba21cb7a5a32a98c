//! What a git repository says about its files, beyond the `.gitignore` files in it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use fgd_git::{Checkout, GitError, IgnoreSettings};

use crate::disk::roots;
use crate::disk::stamp::Sentinels;
use crate::disk::text::read_text;
use crate::recycler::Recycler;

/// Asking git takes milliseconds, and each sweep meets every repository again.
static KNOWN: LazyLock<Recycler<PathBuf, Repository>> = LazyLock::new(Recycler::default);

pub(crate) struct Repository {
    /// Files and submodules, sorted.
    tracked: Vec<Box<str>>,
    /// Sorted.
    submodules: Vec<Box<str>>,
    index_sentinel: Sentinels,
    pub(super) excludes: Arc<Excludes>,
}

/// The ignore rules that lie outside the working tree.
pub(super) struct Excludes {
    /// The user's global ignore file, then `info/exclude`.
    pub text: String,
    pub ignores_case: bool,
    sentinels: Sentinels,
}

impl Repository {
    /// The repository checked out at `top`, as it is now. If git cannot say, it tracks nothing.
    pub fn at(top: &Path) -> Arc<Repository> {
        let known = KNOWN.get(&top.to_owned());
        let excludes = match known {
            Some(known) if known.is_current() => return known,
            Some(known) if known.excludes.sentinels.are_unchanged() => known.excludes.clone(),
            _ => Arc::new(Excludes::read(top)),
        };
        let mut repository = Repository {
            tracked: Vec::new(),
            submodules: Vec::new(),
            index_sentinel: Sentinels::default(),
            excludes,
        };
        let index = roots::git_folder(top).join("index");
        repository.index_sentinel.add(&index);
        if index.is_file() {
            for entry in ask_git(top, Checkout::tracked_paths) {
                if entry.is_submodule {
                    repository.submodules.push(entry.path.as_str().into());
                }
                repository.tracked.push(entry.path.into());
            }
        }
        KNOWN.share(top.to_owned(), repository)
    }

    pub fn is_current(&self) -> bool {
        self.index_sentinel.are_unchanged() && self.excludes.sentinels.are_unchanged()
    }

    /// Whether git tracks this path, or anything below it.
    pub(super) fn tracks(&self, path: &str) -> bool {
        let found = self.tracked.binary_search_by(|entry| (**entry).cmp(path));
        found.is_ok() || !self.tracked_below(path).is_empty()
    }

    pub(super) fn tracked_below(&self, folder: &str) -> &[Box<str>] {
        paths_below(&self.tracked, folder)
    }

    pub(super) fn has_submodule_in(&self, folder: &str) -> bool {
        !paths_below(&self.submodules, folder).is_empty()
    }
}

impl Excludes {
    fn read(top: &Path) -> Excludes {
        let common = roots::common_git_folder(top);
        let home = std::env::home_dir().unwrap_or_default();
        let user_folder = match std::env::var_os("XDG_CONFIG_HOME") {
            Some(folder) if !folder.is_empty() => Path::new(&folder).join("git"),
            _ => home.join(".config/git"),
        };
        // These three count even while they do not exist.
        let usual_configs = [
            home.join(".gitconfig"),
            user_folder.join("config"),
            common.join("config"),
        ];
        let mut sentinels = Sentinels::default();
        usual_configs.iter().for_each(|file| sentinels.add(file));
        let settings: IgnoreSettings = ask_git(top, Checkout::ignore_settings);
        for file in &settings.config_files {
            sentinels.add(file);
        }
        let global_file = match &settings.excludes_file {
            None => user_folder.join("ignore"),
            Some(file) => match file.strip_prefix("~") {
                Ok(below_home) => home.join(below_home),
                Err(_) => top.join(file),
            },
        };
        let mut text = String::new();
        for file in [global_file, common.join("info/exclude")] {
            sentinels.add(&file);
            // A global ignore file is often a link into a repository of dotfiles.
            let target = dunce::canonicalize(&file).unwrap_or(file);
            text.extend(read_text(&target));
            text.push('\n');
        }
        Excludes {
            text,
            ignores_case: settings.ignores_case,
            sentinels,
        }
    }
}

fn ask_git<T: Default>(top: &Path, question: fn(&Checkout) -> Result<T, GitError>) -> T {
    let Some(checkout) = Checkout::around(top) else {
        return T::default();
    };
    question(&checkout).unwrap_or_else(|error| {
        log::warn!("{}: {error}", top.display());
        T::default()
    })
}

fn paths_below<'a>(sorted: &'a [Box<str>], folder: &str) -> &'a [Box<str>] {
    let prefix = format!("{folder}/");
    let from_prefix = &sorted[sorted.partition_point(|path| **path < *prefix)..];
    &from_prefix[..from_prefix.partition_point(|path| path.starts_with(&prefix))]
}
