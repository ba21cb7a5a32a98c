//! A mount over a folder changes what is in it and raises no file event.

use std::fs::File;
use std::sync::Mutex;

/// The mounts at one moment. Only Linux needs it: elsewhere every answer follows a poll.
pub(crate) struct MountTable {
    file: Option<File>,
    /// The kernel reports a change to one poll only.
    has_changed: Mutex<bool>,
}

impl MountTable {
    pub fn now() -> MountTable {
        MountTable {
            file: File::open("/proc/self/mountinfo").ok(),
            has_changed: Mutex::new(false),
        }
    }

    pub fn has_changed(&self) -> bool {
        let mut has_changed = self.has_changed.lock().unwrap();
        *has_changed |= self.file.as_ref().is_some_and(reports_change);
        *has_changed
    }
}

#[cfg(target_os = "linux")]
fn reports_change(table: &File) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let mut polled = [PollFd::new(table, PollFlags::PRI)];
    poll(&mut polled, Some(&Timespec::default())) != Ok(0)
}

#[cfg(not(target_os = "linux"))]
fn reports_change(_table: &File) -> bool {
    false
}
