//! Thread pools for indexing. No two projects share one, so the system's scheduler keeps one from
//! delaying another.

use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::ProjectError;

/// Lowering and resolving recurse to a fixed depth. Only the part of a stack that is touched takes
/// memory.
const STACK_BYTES: usize = 64 << 20;
const MAX_EDIT_THREADS: usize = 8;

/// The pools of one project's writer.
pub(super) struct Pools {
    threads: usize,
    /// Kept between rounds, since starting threads would take longer than an edit does.
    for_edits: Option<Arc<ThreadPool>>,
}

impl Pools {
    pub fn new(threads: usize) -> Pools {
        Pools {
            threads,
            for_edits: None,
        }
    }

    /// For edits and sweeps, at normal priority.
    pub fn for_edits(&mut self) -> Result<Arc<ThreadPool>, ProjectError> {
        if let Some(pool) = &self.for_edits {
            return Ok(pool.clone());
        }
        let pool = Arc::new(pool(self.threads.min(MAX_EDIT_THREADS), false)?);
        self.for_edits = Some(pool.clone());
        Ok(pool)
    }

    /// A new pool at low priority.
    pub fn for_bulk(&self) -> Result<Arc<ThreadPool>, ProjectError> {
        pool(self.threads, true).map(Arc::new)
    }

    pub fn release(&mut self) {
        self.for_edits = None;
    }
}

/// With `yields`, the threads give way to the user's own programs and to queries.
pub(crate) fn pool(threads: usize, yields: bool) -> Result<ThreadPool, ProjectError> {
    let name = if yields { "fgd-index" } else { "fgd-update" };
    let mut builder = ThreadPoolBuilder::new()
        .num_threads(threads.max(1))
        .stack_size(STACK_BYTES)
        .thread_name(|_| name.to_owned());
    if yields {
        builder = builder.start_handler(|_| lower_priority());
    }
    builder
        .build()
        .map_err(|error| ProjectError::Internal(format!("no threads could be started ({error})")))
}

/// The allocator gives memory back only while it is in use, so a daemon that falls idle would keep
/// its last peak.
#[allow(unsafe_code)]
pub(crate) fn return_free_memory() {
    // SAFETY: the call takes no pointer, and any thread may make it.
    unsafe { libmimalloc_sys::mi_collect(true) };
}

#[cfg(target_os = "linux")]
fn lower_priority() {
    // On Linux it applies to the calling thread alone.
    let _ = rustix::process::nice(5);
}

#[cfg(target_os = "macos")]
#[allow(unsafe_code)]
fn lower_priority() {
    // SAFETY: the call takes no pointer.
    unsafe { libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0) };
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn lower_priority() {
    const THREAD_PRIORITY_BELOW_NORMAL: i32 = -1;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentThread() -> *mut std::ffi::c_void;
        fn SetThreadPriority(thread: *mut std::ffi::c_void, priority: i32) -> i32;
    }
    // SAFETY: the handle of the calling thread is always valid.
    unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL) };
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
fn lower_priority() {}
