//! Tells from metadata alone that a file has not changed.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// A digest of a file's size, times and id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp([u8; 8]);

impl Stamp {
    /// `None` when the file changed within a clock tick of `now`, a moment before its metadata was
    /// read: another write could then leave the same stamp.
    pub fn of(metadata: &Metadata, now: SystemTime) -> Option<Stamp> {
        let changed = last_change(metadata);
        let modified = since_1970(metadata.modified());
        let file = Identity::of(metadata).file;
        Stamp::of_parts(metadata.len(), changed, modified, file, now)
    }

    /// The same stamp as [`Stamp::of`] gives.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    // The types of the fields differ from system to system.
    #[allow(clippy::unnecessary_cast)]
    pub fn of_stat(stat: &rustix::fs::Stat, now: SystemTime) -> Option<Stamp> {
        let changed = unix_time(stat.st_ctime as i64, stat.st_ctime_nsec as u32);
        let modified = unix_time(stat.st_mtime as i64, stat.st_mtime_nsec as u32);
        Stamp::of_parts(
            stat.st_size as u64,
            changed,
            modified,
            stat.st_ino as u64,
            now,
        )
    }

    fn of_parts(
        size: u64,
        changed: Duration,
        modified: Duration,
        file: u64,
        now: SystemTime,
    ) -> Option<Stamp> {
        let is_coarse = changed.subsec_nanos() == 0;
        let tick = if is_coarse {
            Duration::from_secs(2)
        } else {
            Duration::from_millis(30)
        };
        let parts = [
            size,
            changed.as_nanos() as u64,
            modified.as_nanos() as u64,
            file,
        ];
        let digest = xxhash_rust::xxh3::xxh3_64(parts.map(u64::to_le_bytes).as_flattened());
        (changed.abs_diff(since_1970(Ok(now))) > tick).then_some(Stamp(digest.to_le_bytes()))
    }
}

pub(crate) fn since_1970(time: std::io::Result<SystemTime>) -> Duration {
    time.ok()
        .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok())
        .unwrap_or_default()
}

#[cfg(unix)]
fn last_change(metadata: &Metadata) -> Duration {
    use std::os::unix::fs::MetadataExt;
    unix_time(metadata.ctime(), metadata.ctime_nsec() as u32)
}

/// Zero for a time before 1970, as in [`since_1970`].
#[cfg(unix)]
fn unix_time(seconds: i64, nanoseconds: u32) -> Duration {
    u64::try_from(seconds).map_or(Duration::ZERO, |seconds| {
        Duration::new(seconds, nanoseconds)
    })
}

#[cfg(not(unix))]
fn last_change(metadata: &Metadata) -> Duration {
    since_1970(metadata.modified())
}

/// Whether the file is hard-linked.
#[cfg(unix)]
pub(crate) fn has_other_names(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
pub(crate) fn has_other_names(_metadata: &Metadata) -> bool {
    false
}

/// What stays the same while a file or folder is edited, and differs when it is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    pub device: u64,
    file: u64,
}

impl Identity {
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Identity {
        use std::os::unix::fs::MetadataExt;
        Identity {
            device: metadata.dev(),
            file: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Identity {
        Identity {
            device: 0,
            file: since_1970(metadata.created()).as_nanos() as u64,
        }
    }
}

/// Files that bear on the index and can change where no watch reaches. The barrier looks at each of
/// them every time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sentinels(Vec<(PathBuf, Seen)>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Seen {
    Absent,
    Present(Option<Stamp>),
}

impl Sentinels {
    /// Call it before the file is read.
    pub fn add(&mut self, path: &Path) {
        if !self.0.iter().any(|(known, _)| known == path) {
            self.0.push((path.to_owned(), look_at(path)));
        }
    }

    pub fn add_seen(&mut self, path: PathBuf, stamp: Option<Stamp>) {
        self.0.push((path, Seen::Present(stamp)));
    }

    pub fn are_unchanged(&self) -> bool {
        self.0
            .iter()
            .all(|(path, seen)| *seen != Seen::Present(None) && look_at(path) == *seen)
    }
}

fn look_at(path: &Path) -> Seen {
    let now = SystemTime::now();
    path.metadata().map_or(Seen::Absent, |metadata| {
        Seen::Present(Stamp::of(&metadata, now))
    })
}
