//! The seam between Unix and Windows: the endpoint, the lock that makes a daemon the only one, and
//! detaching it.
//!
//! Both sides have the same public items, but for what only Unix service managers need.

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;

use std::fs::File;
use std::io;

use crate::Home;

/// Proof that this process is the daemon of a home. The system releases it when the process ends,
/// however it ends.
pub struct DaemonLock(#[expect(dead_code, reason = "the lock lasts while the file is open")] File);

impl DaemonLock {
    /// `None` when another process holds the lock.
    pub fn acquire(home: &Home) -> io::Result<Option<Self>> {
        create_private_folder(&home.run)?;
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(home.lock_file())?;
        Ok(try_lock(&file)?.then_some(Self(file)))
    }
}
