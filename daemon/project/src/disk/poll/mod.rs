//! Finds the dirty paths where file events cannot be trusted, by comparing the disk with what the
//! last listing of each folder saw. An unchanged project costs one `stat` for each file and folder,
//! and no rule is applied again.

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod local;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
#[path = "never_local.rs"]
mod local;

use std::fs::{DirEntry, FileType};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use fgd_facts::path;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::local::LocalRoot;
use super::stamp::{Identity, Stamp};
use super::tree::Dirty;
use super::walk::entry_prefix;

/// What the index rests on, by folder. The walk fills it in, so the two never disagree.
#[derive(Default)]
pub(crate) struct Inventory {
    folders: FxHashMap<Arc<str>, Contents>,
}

/// One folder, as it was last listed.
#[derive(Default)]
pub(crate) struct Contents {
    /// The folder's own, from a moment when it held exactly these entries.
    stamp: Option<Stamp>,
    /// By their paths from the root. Ignored ones are here too.
    entries: FxHashMap<Arc<str>, Seen>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Seen {
    /// Only its being there matters: a folder, or a file that is not read.
    Present(FileType),
    /// With no stamp, it is dirty every time.
    Read(Option<Stamp>),
}

impl Inventory {
    pub fn insert(&mut self, folder: Arc<str>, contents: Contents) {
        self.folders.insert(folder, contents);
    }

    pub fn remove(&mut self, folder: &str) {
        self.folders.remove(folder);
    }

    /// Notes what is at one path now, which was looked at apart from its folder.
    pub fn update(&mut self, path: Arc<str>, seen: Option<Seen>) {
        let Some(contents) = self.folders.get_mut(path::parent(&path)) else {
            return;
        };
        let earlier = match seen {
            Some(seen) => contents.entries.insert(path, seen),
            None => contents.entries.remove(&path),
        };
        if earlier.is_some() != seen.is_some() {
            contents.stamp = None;
        }
    }

    /// Whether a file that is read has exactly this path.
    pub fn has_file(&self, path: &str) -> bool {
        let contents = self.folders.get(path::parent(path));
        let seen = contents.and_then(|contents| contents.entries.get(path));
        matches!(seen, Some(Seen::Read(_)))
    }

    /// The paths that differ from the disk. It runs on the current rayon pool.
    pub fn poll(&mut self, root: &Path, device: u64) -> Dirty {
        let local_root = LocalRoot::open(root);
        let changes = |(folder, contents): (&Arc<str>, &mut Contents)| {
            let by_times = local_root.as_ref();
            let by_times = by_times.and_then(|root| root.changed_files(folder, contents));
            by_times.unwrap_or_else(|| {
                let by_listing = contents.compare_with_listing(root, folder, device);
                by_listing.unwrap_or_else(|_| vec![folder.clone()])
            })
        };
        self.folders.par_iter_mut().flat_map_iter(changes).collect()
    }
}

impl Contents {
    /// Call it before the folder is listed. `device` is the root's.
    pub fn begin(place: &Path, device: u64) -> Contents {
        Contents {
            stamp: folder_stamp(place, device),
            entries: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, path: &Arc<str>, seen: Seen) {
        self.entries.insert(path.clone(), seen);
    }

    /// The paths that are new, gone or changed.
    fn compare_with_listing(
        &mut self,
        root: &Path,
        folder: &Arc<str>,
        device: u64,
    ) -> io::Result<Vec<Arc<str>>> {
        let place = root.join(&**folder);
        let stamp = folder_stamp(&place, device);
        let now = SystemTime::now();
        let mut changed: Vec<Arc<str>> = Vec::new();
        let mut remaining = FxHashSet::default();
        let mut path = entry_prefix(folder);
        let name_start = path.len();
        for item in place.read_dir()? {
            let item = item?;
            path.replace_range(name_start.., &item.file_name().to_string_lossy());
            let Some((known, seen)) = self.entries.get_key_value(&*path) else {
                changed.push(path.as_str().into());
                continue;
            };
            remaining.insert(&**known);
            if !seen.is_still(&item, now) {
                changed.push(known.clone());
            }
        }
        let gone = self.entries.keys();
        let gone: Vec<_> = gone.filter(|path| !remaining.contains(&***path)).collect();
        // After `mv cart.py Cart.py` the old path still leads to the file, where case is ignored.
        let has_alias = gone.iter().any(|path| root.join(&***path).exists());
        changed.extend(gone.into_iter().cloned());
        // A name that is not Unicode has no path of its own.
        let is_lossy = |path: &Arc<str>| path.contains(char::REPLACEMENT_CHARACTER);
        if has_alias || changed.iter().any(is_lossy) {
            return Ok(vec![folder.clone()]);
        }
        self.stamp = if changed.is_empty() { stamp } else { None };
        Ok(changed)
    }
}

impl Seen {
    fn is_still(self, item: &DirEntry, now: SystemTime) -> bool {
        match self {
            Seen::Present(kind) => item.file_type().is_ok_and(|current| current == kind),
            Seen::Read(None) => false,
            Seen::Read(stamp) => item
                .metadata()
                .is_ok_and(|metadata| Stamp::of(&metadata, now) == stamp),
        }
    }
}

/// A folder on another filesystem than the root's gets none, as its times may mean nothing.
fn folder_stamp(place: &Path, device: u64) -> Option<Stamp> {
    let now = SystemTime::now();
    let metadata = place.symlink_metadata().ok()?;
    if Identity::of(&metadata).device != device {
        return None;
    }
    Stamp::of(&metadata, now)
}
