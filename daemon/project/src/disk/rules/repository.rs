//! What a git repository says about its files, beyond the `.gitignore` files in it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use fgd_git::{Checkout, GitError, IgnoreSettings};

use crate::disk::roots;
use crate::disk::stamp::Sentinels;
use crate::disk::text::read_text;
use crate::recycler::Recycler;

/// Asking git takes milliseconds, and each sweep meets every repository again.
static KNOWN: LazyLock<Recycler<PathBuf, Repository>> = LazyLock::new(Recycler::default);

pub(crate) struct Repository {
    top: PathBuf,
    tracked: Tracked,
    /// Git's index, as of when it last listed `tracked`.
    index_sentinel: Mutex<Sentinels>,
    pub(super) excludes: Arc<Excludes>,
}

/// Sorted paths.
#[derive(Default, PartialEq)]
struct Tracked {
    /// Files and submodules.
    all: Vec<Box<str>>,
    submodules: Vec<Box<str>>,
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
        let known = known.filter(|known| known.excludes.sentinels.are_unchanged());
        if let Some(known) = &known
            && known.has_same_index()
        {
            return known.clone();
        }
        let (tracked, index_sentinel) = Tracked::read(top);
        let excludes = match known {
            // `git status` and `git commit` rewrite the index and track the same paths.
            Some(known) if known.tracked == tracked => {
                *known.index_sentinel.lock().unwrap() = index_sentinel;
                return known;
            }
            Some(known) => known.excludes.clone(),
            None => Arc::new(Excludes::read(top)),
        };
        let repository = Repository {
            top: top.to_owned(),
            tracked,
            index_sentinel: Mutex::new(index_sentinel),
            excludes,
        };
        KNOWN.share(top.to_owned(), repository)
    }

    /// The same repository as it is now.
    pub fn reloaded(&self) -> Arc<Repository> {
        Repository::at(&self.top)
    }

    pub fn is_current(&self) -> bool {
        self.has_same_index() && self.excludes.sentinels.are_unchanged()
    }

    fn has_same_index(&self) -> bool {
        self.index_sentinel.lock().unwrap().are_unchanged()
    }

    /// Whether git tracks this path, or anything below it.
    pub(super) fn tracks(&self, path: &str) -> bool {
        let found = self
            .tracked
            .all
            .binary_search_by(|entry| (**entry).cmp(path));
        found.is_ok() || !self.tracked_below(path).is_empty()
    }

    pub(super) fn tracked_below(&self, folder: &str) -> &[Box<str>] {
        paths_below(&self.tracked.all, folder)
    }

    pub(super) fn has_submodule_in(&self, folder: &str) -> bool {
        !paths_below(&self.tracked.submodules, folder).is_empty()
    }
}

impl Tracked {
    fn read(top: &Path) -> (Tracked, Sentinels) {
        let index = roots::git_folder(top).join("index");
        let mut sentinel = Sentinels::default();
        sentinel.add(&index);
        let mut tracked = Tracked::default();
        if index.is_file() {
            for entry in ask_git(top, Checkout::tracked_paths) {
                if entry.is_submodule {
                    tracked.submodules.push(entry.path.as_str().into());
                }
                tracked.all.push(entry.path.into());
            }
        }
        (tracked, sentinel)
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
