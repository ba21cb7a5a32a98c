//! File events. They only mark paths dirty; the disk decides what happened.
//!
//! Linux queues an event before the writer's call returns, so an empty queue proves that nothing
//! has changed. No other system promises that, and there events only serve to parse early.

#[cfg(target_os = "linux")]
mod linux;
mod mounts;
#[cfg(any(test, not(target_os = "linux")))]
#[cfg_attr(target_os = "linux", allow(dead_code))]
mod portable;

#[cfg(target_os = "linux")]
pub(crate) use self::linux::Watcher;
pub(crate) use self::mounts::MountTable;
#[cfg(not(target_os = "linux"))]
pub(crate) use self::portable::Watcher;
use super::tree::Dirty;

#[derive(Default)]
pub(crate) struct Events {
    pub dirty: Dirty,
    /// Some events were lost.
    pub overflowed: bool,
}

const FORCED: &str = "sweeping is forced by FGD_SWEEP or the configuration";
