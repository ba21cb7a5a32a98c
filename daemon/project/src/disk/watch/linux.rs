//! One inotify queue for each project, with a watch on each kept folder.
//!
//! It is read directly, because the barrier must be able to ask "is the queue empty?" in one system
//! call.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use inotify::{EventMask, Inotify, WatchDescriptor, WatchMask};
use rustc_hash::FxHashMap;

use super::{Events, FORCED};
use crate::Options;

pub(crate) struct Watcher {
    /// The descriptor of `watches.queue`, which lives as long as this; -1 without a queue.
    descriptor: RawFd,
    watches: Mutex<Watches>,
    max_watches: usize,
    distrust: OnceLock<String>,
    /// A byte written to the first end wakes a wait on the second.
    bell: (UnixStream, UnixStream),
}

#[derive(Default)]
struct Watches {
    queue: Option<Inotify>,
    by_folder: FxHashMap<Arc<str>, WatchDescriptor>,
    /// One watch serves several folders while a move is being worked out, and under a bind mount.
    by_id: BTreeSet<(i32, Arc<str>)>,
}

impl Watcher {
    pub fn new(_root: &Path, options: &Options) -> io::Result<Watcher> {
        let bell = UnixStream::pair()?;
        bell.0.set_nonblocking(true)?;
        bell.1.set_nonblocking(true)?;
        let no_queue = |error| {
            format!("no inotify queue was granted ({error}); raise fs.inotify.max_user_instances")
        };
        let queue = if options.always_sweep {
            Err(FORCED.to_owned())
        } else {
            Inotify::init().map_err(no_queue)
        };
        Ok(Watcher {
            descriptor: queue.as_ref().map_or(-1, Inotify::as_raw_fd),
            distrust: queue
                .as_ref()
                .err()
                .cloned()
                .map_or_else(OnceLock::new, OnceLock::from),
            watches: Mutex::new(Watches {
                queue: queue.ok(),
                ..Watches::default()
            }),
            max_watches: options.max_watches,
            bell,
        })
    }

    /// Why an empty queue proves nothing, if that is so.
    pub fn distrust(&self) -> Option<&str> {
        self.distrust.get().map(String::as_str)
    }

    pub fn watch(&self, place: &Path, folder: &Arc<str>) {
        use WatchMask as M;
        let changes = M::CREATE | M::DELETE | M::MODIFY | M::CLOSE_WRITE | M::ATTRIB | M::MOVE;
        let mask =
            changes | M::DELETE_SELF | M::MOVE_SELF | M::ONLYDIR | M::DONT_FOLLOW | M::EXCL_UNLINK;
        let mut watches = self.watches.lock().unwrap();
        let Some(queue) = watches.queue.as_ref().filter(|_| self.distrust().is_none()) else {
            return;
        };
        let cause = match queue.watches().add(place, mask) {
            Ok(watch) => {
                watches.assign(folder, watch);
                if watches.by_folder.len() <= self.max_watches {
                    return;
                }
                "it has more folders than `max_watches` allows"
            }
            Err(error) if matches!(error.raw_os_error(), Some(libc::ENOSPC | libc::ENOMEM)) => {
                "inotify watches ran out; raise fs.inotify.max_user_watches, then run `fgd stop`"
            }
            // Listing the folder fails in the same way, and its parent reports when that changes.
            Err(_) => return,
        };
        drop(watches);
        self.give_up(cause.to_owned());
    }

    pub fn forget<'a>(&self, folders: impl Iterator<Item = &'a Arc<str>>) {
        let mut watches = self.watches.lock().unwrap();
        folders.for_each(|folder| watches.release(folder));
    }

    /// Gives up on events if `place` is on a filesystem that others can change without this
    /// kernel's knowledge.
    pub fn check_filesystem(&self, place: &Path) {
        if self.distrust().is_none()
            && let Some(kind) = filesystem_type(place).and_then(remote_filesystem)
        {
            self.give_up(format!(
                "{} is on {kind}, where changes may raise no event",
                place.display()
            ));
        }
    }

    /// Hands back every watch, for other projects to use.
    fn give_up(&self, cause: String) {
        self.distrust.get_or_init(|| cause);
        let folders: Vec<_> = self
            .watches
            .lock()
            .unwrap()
            .by_folder
            .keys()
            .cloned()
            .collect();
        self.forget(folders.iter());
    }

    /// Nothing on Linux: a watch keeps no folder from being deleted or renamed.
    pub fn rest(&self) {}

    pub fn has_events(&self) -> bool {
        poll([self.descriptor], Some(Duration::ZERO))
    }

    /// Empties the queue of what it holds now. A steady writer cannot keep this from returning.
    pub fn take(&self) -> Events {
        let mut events = Events::default();
        let mut watches = self.watches.lock().unwrap();
        let mut buffer = vec![0; queued_bytes(self.descriptor)];
        let Some(queue) = watches.queue.as_mut().filter(|_| !buffer.is_empty()) else {
            return events;
        };
        let Ok(read) = queue.read_events(&mut buffer) else {
            return Events {
                overflowed: true,
                ..events
            };
        };
        for event in read {
            events.overflowed |= event.mask.contains(EventMask::Q_OVERFLOW);
            for folder in watches.folders_of(&event.wd) {
                events
                    .dirty
                    .insert(match event.name.and_then(|name| name.to_str()) {
                        Some(name) if folder.is_empty() => name.into(),
                        Some(name) => format!("{folder}/{name}").into(),
                        None => folder.clone(),
                    });
            }
        }
        events
    }

    /// Returns on [`Watcher::wake`], after `timeout`, or, with `for_events`, when there are events.
    pub fn wait(&self, for_events: bool, timeout: Option<Duration>) {
        poll(
            [
                self.bell.1.as_raw_fd(),
                if for_events { self.descriptor } else { -1 },
            ],
            timeout,
        );
        let _ = (&self.bell.1).read(&mut [0; 256]);
    }

    pub fn wake(&self) {
        // A full socket has rung already.
        let _ = (&self.bell.0).write(&[0]);
    }
}

impl Watches {
    fn assign(&mut self, folder: &Arc<str>, watch: WatchDescriptor) {
        if self.by_folder.get(folder) != Some(&watch) {
            self.release(folder);
            self.by_id
                .insert((watch.get_watch_descriptor_id(), folder.clone()));
            self.by_folder.insert(folder.clone(), watch);
        }
    }

    fn release(&mut self, folder: &Arc<str>) {
        let Some(watch) = self.by_folder.remove(folder) else {
            return;
        };
        self.by_id
            .remove(&(watch.get_watch_descriptor_id(), folder.clone()));
        if self.folders_of(&watch).next().is_none()
            && let Some(queue) = &self.queue
        {
            // The kernel has already dropped the watch of a deleted folder.
            let _ = queue.watches().remove(watch);
        }
    }

    fn folders_of(&self, watch: &WatchDescriptor) -> impl Iterator<Item = &Arc<str>> + use<'_> {
        let id = watch.get_watch_descriptor_id();
        self.by_id
            .range((id, Arc::default())..)
            .take_while(move |entry| entry.0 == id)
            .map(|entry| &entry.1)
    }
}

fn remote_filesystem(magic: u32) -> Option<&'static str> {
    match magic {
        0x6969 => Some("NFS"),
        0x517B | 0xFF53_4D42 | 0xFE53_4D42 => Some("SMB"),
        0x6573_5546 => Some("FUSE"),
        0x0102_1997 | 0x5346_4846 => Some("a 9P share or a Windows drive"),
        0x786F_4256 | 0x7C7C_6673 | 0xBACB_ACBC | 0x6A65_6A63 => Some("a virtual machine's share"),
        0x00C3_6400 | 0x5346_414F | 0x6B41_4653 | 0x0BD0_0BD0 | 0x4750_4653 | 0x0116_1970
        | 0x7461_636F => Some("a cluster filesystem"),
        _ => None,
    }
}

#[allow(unsafe_code)]
fn filesystem_type(place: &Path) -> Option<u32> {
    let place = CString::new(place.as_os_str().as_bytes()).ok()?;
    let mut info = std::mem::MaybeUninit::<libc::statfs>::uninit();
    // SAFETY: `place` ends in a NUL, and `info` is read only after the call has filled it.
    unsafe {
        (libc::statfs(place.as_ptr(), info.as_mut_ptr()) == 0)
            .then(|| info.assume_init().f_type as u32)
    }
}

#[allow(unsafe_code)]
fn queued_bytes(descriptor: RawFd) -> usize {
    let mut count: libc::c_int = 0;
    // SAFETY: FIONREAD writes one int, and leaves it alone when it fails.
    unsafe { libc::ioctl(descriptor, libc::FIONREAD, &mut count) };
    count as usize
}

/// False when no descriptor became readable in time. Negative descriptors are passed over.
#[allow(unsafe_code)]
fn poll<const N: usize>(descriptors: [RawFd; N], timeout: Option<Duration>) -> bool {
    let mut polled = descriptors.map(|fd| libc::pollfd {
        fd,
        events: libc::POLLIN,
        revents: 0,
    });
    let timeout = timeout.map_or(-1, |timeout| {
        timeout
            .as_micros()
            .div_ceil(1000)
            .try_into()
            .unwrap_or(i32::MAX)
    });
    // SAFETY: the pointer and the count describe `polled`.
    unsafe { libc::poll(polled.as_mut_ptr(), N as libc::nfds_t, timeout) != 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_filesystem_of_a_folder_is_read_from_the_kernel() {
        assert_eq!(
            filesystem_type(Path::new("/proc")),
            Some(libc::PROC_SUPER_MAGIC as u32)
        );
        assert_eq!(remote_filesystem(libc::NFS_SUPER_MAGIC as u32), Some("NFS"));
        assert_eq!(
            remote_filesystem(libc::FUSE_SUPER_MAGIC as u32),
            Some("FUSE")
        );
        assert_eq!(remote_filesystem(libc::EXT4_SUPER_MAGIC as u32), None);
    }
}
