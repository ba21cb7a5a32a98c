//! What the last listing of a whole project rested on, and that file events do not cover.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::rules::Repository;
use super::stamp::{Identity, Sentinels};
use super::walk::Listing;
use super::watch::MountTable;
use crate::ProjectError;

/// The barrier looks at this many hard-linked files each time. A write to any other is seen when it
/// goes through a name in the project.
const CHECKED_HARD_LINKS: usize = 64;

pub(crate) struct Sweep {
    began: Instant,
    root: Identity,
    mounts: MountTable,
    pub(super) sentinels: Sentinels,
    repositories: Vec<Arc<Repository>>,
}

impl Sweep {
    /// Call it before anything is listed.
    pub(super) fn begin(root: &Path, last: Option<&Sweep>) -> Result<Sweep, ProjectError> {
        let began = Instant::now();
        let mounts = MountTable::now();
        let failed = |error| ProjectError::of_root(root, &error);
        let metadata = root.symlink_metadata().map_err(failed)?;
        if !metadata.is_dir() {
            return Err(ProjectError::NotAFolder(root.to_owned()));
        }
        let identity = Identity::of(&metadata);
        // An unmounted drive leaves an empty folder on another device.
        let is_empty = root.read_dir().map_err(failed)?.next().is_none();
        if is_empty && last.is_some_and(|last| last.root.device != identity.device) {
            return Err(ProjectError::Missing(root.to_owned()));
        }
        Ok(Sweep {
            began,
            root: identity,
            mounts,
            sentinels: Sentinels::default(),
            repositories: Vec::new(),
        })
    }

    /// Takes note of what the listing found that can change without an event.
    pub(super) fn finish(&mut self, root: &Path, listing: &Listing) {
        let hard_linked = listing.all_files().filter(|(_, file)| file.is_hard_linked);
        for (path, file) in hard_linked.take(CHECKED_HARD_LINKS) {
            self.sentinels.add_seen(root.join(&**path), file.stamp);
        }
        let mut seen = FxHashSet::default();
        self.repositories = repositories(listing)
            .filter(|repository| seen.insert(Arc::as_ptr(repository)))
            .cloned()
            .collect();
    }

    /// Whether a listing of a part found nothing that calls for a new sweep. The other names of a
    /// hard-linked file got no event, and a new repository has files to keep an eye on.
    pub(super) fn covers(&self, part: &Listing) -> bool {
        let is_known = |found| {
            self.repositories
                .iter()
                .any(|known| Arc::ptr_eq(known, found))
        };
        repositories(part).all(is_known) && !part.all_files().any(|(_, file)| file.is_hard_linked)
    }

    pub(super) fn device(&self) -> u64 {
        self.root.device
    }

    /// Whether a look at some metadata shows that no new sweep is needed.
    pub fn still_holds(&self, root: &Path, max_age: Duration) -> bool {
        self.holds_apart_from_git(root, max_age)
            && self.repositories.iter().all(|known| known.is_current())
    }

    /// Like [`Sweep::still_holds`], but it asks git whether a new index tracks other paths.
    pub fn holds_after_asking_git(&self, root: &Path, max_age: Duration) -> bool {
        let is_same = |known: &Arc<Repository>| Arc::ptr_eq(known, &known.reloaded());
        self.holds_apart_from_git(root, max_age) && self.repositories.iter().all(is_same)
    }

    fn holds_apart_from_git(&self, root: &Path, max_age: Duration) -> bool {
        let is_same_root = root
            .symlink_metadata()
            .is_ok_and(|metadata| Identity::of(&metadata) == self.root);
        is_same_root
            && self.began.elapsed() < max_age
            && !self.mounts.has_changed()
            && self.sentinels.are_unchanged()
    }
}

fn repositories(listing: &Listing) -> impl Iterator<Item = &Arc<Repository>> {
    let folders = listing.folders.iter();
    folders.filter_map(|(_, rules)| rules.repository())
}
