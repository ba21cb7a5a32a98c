//! On a local filesystem, POSIX has a folder's times change whenever an entry is added, removed or
//! renamed. A folder with the same stamp therefore needs no listing.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use rustix::fs::{self, AtFlags, Mode, OFlags, StatFs};

use super::{Contents, Seen};
use crate::disk::stamp::Stamp;

/// Opening a folder costs as much as following its path for about this many files.
const FEW_ENTRIES: usize = 6;
/// A folder with more entries is shared among the threads.
const MANY_ENTRIES: usize = 512;
const FOLDER: OFlags = OFlags::DIRECTORY
    .union(OFlags::NOFOLLOW)
    .union(OFlags::CLOEXEC);

pub(super) struct LocalRoot {
    root: OwnedFd,
    /// A moment before any metadata is read.
    opened_at: SystemTime,
}

impl LocalRoot {
    /// `None` on a filesystem that is not known to keep folders' times, such as FAT or a share.
    pub fn open(root: &Path) -> Option<LocalRoot> {
        let root = fs::open(root, FOLDER, Mode::empty()).ok()?;
        keeps_folder_times(&fs::fstatfs(&root).ok()?).then(|| LocalRoot {
            root,
            opened_at: SystemTime::now(),
        })
    }

    /// The files of a folder that have changed. `None` if it may have other entries now.
    pub fn changed_files(&self, folder: &str, contents: &Contents) -> Option<Vec<Arc<str>>> {
        let expected = Some(contents.stamp?);
        if folder.is_empty() {
            return self.changed_in_open_folder(self.root.as_fd(), 0, contents);
        }
        if contents.entries.len() > FEW_ENTRIES {
            let opened = fs::openat(&self.root, folder, FOLDER, Mode::empty()).ok()?;
            return self.changed_in_open_folder(opened.as_fd(), folder.len() + 1, contents);
        }
        let is_same = self.stamp_at(self.root.as_fd(), folder) == expected;
        is_same.then(|| self.changed_from(self.root.as_fd(), 0, contents))
    }

    fn changed_in_open_folder(
        &self,
        folder: BorrowedFd<'_>,
        name_start: usize,
        contents: &Contents,
    ) -> Option<Vec<Arc<str>>> {
        let stamp = Stamp::of_stat(&fs::fstat(folder).ok()?, self.opened_at);
        (stamp == contents.stamp).then(|| self.changed_from(folder, name_start, contents))
    }

    /// The first `skipped` bytes of each path lead to `base`.
    fn changed_from(
        &self,
        base: BorrowedFd<'_>,
        skipped: usize,
        contents: &Contents,
    ) -> Vec<Arc<str>> {
        let if_changed = |(path, seen): (&Arc<str>, &Seen)| {
            let Seen::Read(stamp) = *seen else {
                return None;
            };
            let is_same = stamp.is_some() && self.stamp_at(base, &path[skipped..]) == stamp;
            (!is_same).then(|| path.clone())
        };
        if contents.entries.len() > MANY_ENTRIES {
            contents.entries.par_iter().filter_map(if_changed).collect()
        } else {
            contents.entries.iter().filter_map(if_changed).collect()
        }
    }

    fn stamp_at(&self, base: BorrowedFd<'_>, path: &str) -> Option<Stamp> {
        let stat = fs::statat(base, path, AtFlags::SYMLINK_NOFOLLOW).ok()?;
        Stamp::of_stat(&stat, self.opened_at)
    }
}

#[cfg(target_os = "linux")]
fn keeps_folder_times(filesystem: &StatFs) -> bool {
    const EXT4: u32 = 0xEF53;
    const XFS: u32 = 0x5846_5342;
    const BTRFS: u32 = 0x9123_683E;
    const ZFS: u32 = 0x2FC1_2FC1;
    const F2FS: u32 = 0xF2F5_2010;
    const TMPFS: u32 = 0x0102_1994;
    const OVERLAY: u32 = 0x794C_7630;
    [EXT4, XFS, BTRFS, ZFS, F2FS, TMPFS, OVERLAY].contains(&(filesystem.f_type as u32))
}

#[cfg(target_os = "macos")]
fn keeps_folder_times(filesystem: &StatFs) -> bool {
    let name = filesystem.f_fstypename.map(|letter| letter as u8);
    name.starts_with(b"apfs\0")
}
