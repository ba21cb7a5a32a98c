//! What a project's folder has in common with one that wrote notes.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use fgd_diff::Sketch;
use fgd_facts::Name;
use fgd_git::Checkout;
use fgd_store::Home;
use fgd_toolkit::Context;

/// The share of files, unchanged and at the same paths, from which two folders look alike.
const LEAST_RESEMBLANCE: f32 = 0.5;

pub struct Evidence<'c> {
    context: &'c Context<'c>,
    /// The project's folder in its main working tree, so that all worktrees are one project.
    place: PathBuf,
    folder_id: Option<String>,
    /// None unless the project is a whole repository. A repository around it, such as dotfiles in
    /// the home folder, says nothing about it.
    repository: Option<Checkout>,
    sample: OnceCell<Sketch>,
}

/// Which of the commits that a home recorded this project has.
pub enum History {
    HasLatest,
    /// Only older ones, as a fork or another project from the same template has.
    Shared,
    Unrelated,
    /// None, but it is a shallow clone.
    CutOff,
    /// One of the two has no history to compare.
    Absent,
}

impl<'c> Evidence<'c> {
    pub fn of(context: &'c Context<'c>) -> Evidence<'c> {
        let root = context.project.root();
        let checkout = Checkout::around(root);
        let main_folder = checkout.as_ref().and_then(Checkout::main_folder);
        let place = main_folder.as_deref().map_or(root, dunce::simplified);
        Evidence {
            context,
            place: place.to_owned(),
            folder_id: folder_id(place),
            repository: checkout.filter(|checkout| checkout.top() == root),
            sample: OnceCell::new(),
        }
    }

    /// What a write records.
    pub fn home(&self) -> Home {
        let commits = self
            .repository
            .as_ref()
            .and_then(|repository| repository.landmarks().ok());
        Home {
            place: self.place.to_string_lossy().into_owned(),
            folder_id: self.folder_id.clone(),
            commits: commits.unwrap_or_default(),
            sample: serde_json::json!(self.sample()).to_string(),
        }
    }

    pub(super) fn is_at_place_of(&self, home: &Home) -> bool {
        self.place == Path::new(&home.place)
    }

    pub(super) fn has_id_of(&self, home: &Home) -> bool {
        self.folder_id.is_some() && self.folder_id == home.folder_id
    }

    pub(super) fn neither_has_id(&self, home: &Home) -> bool {
        self.folder_id.is_none() && home.folder_id.is_none()
    }

    pub(super) fn history(&self, home: &Home) -> History {
        let (Some(repository), Some(latest)) = (&self.repository, home.commits.first()) else {
            return History::Absent;
        };
        match repository.existing_commits(&home.commits) {
            Err(_) => History::Absent,
            Ok(shared) if shared.contains(latest) => History::HasLatest,
            Ok(shared) if !shared.is_empty() => History::Shared,
            Ok(_) if repository.is_shallow().unwrap_or(false) => History::CutOff,
            Ok(_) => History::Unrelated,
        }
    }

    /// The share of files that are the same, from 0 to 1.
    pub(super) fn resemblance(&self, home: &Home) -> f32 {
        let recorded: Sketch = serde_json::from_str(&home.sample).unwrap_or_default();
        recorded.similarity(self.sample())
    }

    pub(super) fn looks_like(&self, home: &Home) -> bool {
        self.resemblance(home) >= LEAST_RESEMBLANCE
    }

    /// The subfolder that is the home's very folder, also if the repository was moved since.
    pub(super) fn subfolder_with_id_of(&self, home: &Home) -> Option<String> {
        let recorded = Path::new(&home.place);
        let tails = recorded
            .ancestors()
            .skip(1)
            .filter_map(|above| recorded.strip_prefix(above).ok());
        let mut candidates = tails.map(|tail| self.place.join(tail));
        let folder = candidates.find(|folder| is_at(home, folder))?;
        self.subfolder_at(&folder)
    }

    /// The path from the root to a folder whose files this repository indexes.
    pub(super) fn subfolder_at(&self, folder: &Path) -> Option<String> {
        self.repository.as_ref()?;
        let below = folder.strip_prefix(&self.place).ok()?.to_str()?;
        let subfolder = below.replace(std::path::MAIN_SEPARATOR, "/");
        let is_indexed = self
            .context
            .snapshot()
            .files_in(&subfolder)
            .next()
            .is_some();
        let is_same_repository =
            Checkout::around(folder).is_none_or(|around| around.top() == self.place);
        (!subfolder.is_empty() && is_indexed && is_same_repository).then_some(subfolder)
    }

    /// Empty while the index is incomplete.
    fn sample(&self) -> &Sketch {
        self.sample.get_or_init(|| {
            let mut sample = Sketch::default();
            if !self.context.view.complete {
                return sample;
            }
            for (path, file) in self.context.snapshot().files() {
                if let Some(content) = file.hash {
                    let content = u128::from_le_bytes(content.0) as u64;
                    sample.add(Name::of(path).with(content).short());
                }
            }
            sample
        })
    }
}

/// Whether the folder is still where it was when it last wrote.
pub fn is_in_place(home: &Home) -> bool {
    let place = Path::new(&home.place);
    place.is_dir() && folder_id(place) == home.folder_id
}

/// Whether the folder lives on beside its old place, as after `mv shop shop-old`.
pub fn was_renamed(home: &Home) -> bool {
    let place = Path::new(&home.place);
    let Some(Ok(siblings)) = place.parent().map(fs::read_dir) else {
        return false;
    };
    let mut siblings = siblings
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    siblings.any(|entry| entry.path() != place && is_at(home, &entry.path()))
}

fn is_at(home: &Home, folder: &Path) -> bool {
    home.folder_id.is_some() && folder_id(folder) == home.folder_id
}

/// Inode and birth time. An inode number alone is used again as soon as its folder is deleted.
pub fn folder_id(folder: &Path) -> Option<String> {
    let metadata = folder.metadata().ok()?;
    let born = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    Some(format!("{inode}:{}", born.as_nanos()))
}
