//! One inotify queue for each project, with a watch on each kept folder.
//!
//! It is read directly, because the barrier must be able to ask "is the queue empty?" in one system
//! call.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use rustc_hash::FxHashMap;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::{Errno, ioctl_fionread};

use super::{Events, FORCED};
use crate::Options;

const MASK: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::MOVED_FROM)
    .union(WatchFlags::MOVED_TO)
    .union(WatchFlags::DELETE_SELF)
    .union(WatchFlags::MOVE_SELF)
    .union(WatchFlags::ONLYDIR)
    .union(WatchFlags::DONT_FOLLOW)
    .union(WatchFlags::EXCL_UNLINK);

pub(crate) struct Watcher {
    queue: Option<OwnedFd>,
    watches: Mutex<Watches>,
    max_watches: usize,
    distrust: OnceLock<String>,
    /// A byte written to the sender ends a wait on the receiver.
    wake_sender: UnixStream,
    wake_receiver: UnixStream,
}

type WatchId = i32;

#[derive(Default)]
struct Watches {
    by_folder: FxHashMap<Arc<str>, WatchId>,
    /// One watch serves several folders while a move is being worked out, and under a bind mount.
    by_id: BTreeSet<(WatchId, Arc<str>)>,
}

impl Watcher {
    pub fn new(_root: &Path, options: &Options) -> io::Result<Watcher> {
        let (wake_sender, wake_receiver) = UnixStream::pair()?;
        wake_sender.set_nonblocking(true)?;
        wake_receiver.set_nonblocking(true)?;
        let no_queue = |error| {
            format!("no inotify queue was granted ({error}); raise fs.inotify.max_user_instances")
        };
        let queue = if options.always_sweep {
            Err(FORCED.to_owned())
        } else {
            inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).map_err(no_queue)
        };
        let distrust = match &queue {
            Ok(_) => OnceLock::new(),
            Err(cause) => OnceLock::from(cause.clone()),
        };
        Ok(Watcher {
            queue: queue.ok(),
            distrust,
            watches: Mutex::default(),
            max_watches: options.max_watches,
            wake_sender,
            wake_receiver,
        })
    }

    /// Why an empty queue proves nothing, if that is so.
    pub fn distrust(&self) -> Option<&str> {
        self.distrust.get().map(String::as_str)
    }

    pub fn watch(&self, place: &Path, folder: &Arc<str>) {
        let mut watches = self.watches.lock().unwrap();
        let (Some(queue), None) = (&self.queue, self.distrust()) else {
            return;
        };
        let cause = match inotify::add_watch(queue, place, MASK) {
            Ok(watch) => {
                watches.assign(queue, folder, watch);
                if watches.by_folder.len() <= self.max_watches {
                    return;
                }
                "it has more folders than `max_watches` allows"
            }
            Err(Errno::NOSPC | Errno::NOMEM) => {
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
        if let Some(queue) = &self.queue {
            folders.for_each(|folder| watches.release(queue, folder));
        }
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
        let queue = self.queue.as_ref();
        queue.is_some_and(|queue| await_readable(&[queue.as_fd()], Some(Duration::ZERO)))
    }

    /// Empties the queue of what it holds now. A steady writer cannot keep this from returning.
    pub fn take(&self) -> Events {
        let mut events = Events::default();
        let watches = self.watches.lock().unwrap();
        let Some(queue) = &self.queue else {
            return events;
        };
        let mut buffer = match ioctl_fionread(queue) {
            Ok(0) | Err(_) => return events,
            // The reader skips some bytes to align the buffer.
            Ok(queued_bytes) => vec![MaybeUninit::uninit(); queued_bytes as usize + 8],
        };
        let mut reader = inotify::Reader::new(queue, &mut buffer);
        loop {
            let Ok(event) = reader.next() else {
                events.overflowed = true;
                return events;
            };
            events.overflowed |= event.events().contains(ReadFlags::QUEUE_OVERFLOW);
            // A name that is not Unicode makes its whole folder dirty.
            let name = event.file_name().and_then(|name| name.to_str().ok());
            for folder in watches.folders_of(event.wd()) {
                events.dirty.insert(match name {
                    Some(name) if folder.is_empty() => name.into(),
                    Some(name) => format!("{folder}/{name}").into(),
                    None => folder.clone(),
                });
            }
            if reader.is_buffer_empty() {
                return events;
            }
        }
    }

    /// Returns on [`Watcher::wake`], after `timeout`, or, with `for_events`, when there are events.
    pub fn wait(&self, for_events: bool, timeout: Option<Duration>) {
        let mut descriptors = vec![self.wake_receiver.as_fd()];
        if for_events {
            descriptors.extend(self.queue.as_ref().map(AsFd::as_fd));
        }
        await_readable(&descriptors, timeout);
        let _ = (&self.wake_receiver).read(&mut [0; 256]);
    }

    pub fn wake(&self) {
        // A full socket ends the wait as well.
        let _ = (&self.wake_sender).write(&[0]);
    }
}

impl Watches {
    fn assign(&mut self, queue: &OwnedFd, folder: &Arc<str>, watch: WatchId) {
        if self.by_folder.get(folder) != Some(&watch) {
            self.release(queue, folder);
            self.by_id.insert((watch, folder.clone()));
            self.by_folder.insert(folder.clone(), watch);
        }
    }

    fn release(&mut self, queue: &OwnedFd, folder: &Arc<str>) {
        let Some(watch) = self.by_folder.remove(folder) else {
            return;
        };
        self.by_id.remove(&(watch, folder.clone()));
        if self.folders_of(watch).next().is_none() {
            // The kernel has already dropped the watch of a deleted folder.
            let _ = inotify::remove_watch(queue, watch);
        }
    }

    fn folders_of(&self, watch: WatchId) -> impl Iterator<Item = &Arc<str>> {
        self.by_id
            .range((watch, Arc::default())..)
            .take_while(move |(id, _)| *id == watch)
            .map(|(_, folder)| folder)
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

fn filesystem_type(place: &Path) -> Option<u32> {
    Some(rustix::fs::statfs(place).ok()?.f_type as u32)
}

/// False when no descriptor became readable in time.
fn await_readable(descriptors: &[BorrowedFd<'_>], timeout: Option<Duration>) -> bool {
    let mut polled: Vec<_> = descriptors
        .iter()
        .map(|descriptor| PollFd::new(descriptor, PollFlags::IN))
        .collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    poll(&mut polled, timeout.as_ref()) != Ok(0)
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
