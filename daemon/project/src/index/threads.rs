//! Thread pools for indexing. No two projects share one, so the system's scheduler keeps one from
//! delaying another.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::ProjectError;

/// Lowering and resolving recurse to a fixed depth. Only the part of a stack that is touched takes
/// memory.
const STACK_BYTES: usize = 64 << 20;

/// With `yields`, the threads give way to the user's own programs and to queries.
pub(crate) fn pool(threads: usize, yields: bool) -> Result<ThreadPool, ProjectError> {
    ThreadPoolBuilder::new()
        .num_threads(threads.max(1))
        .stack_size(STACK_BYTES)
        .thread_name(move |_| if yields { "fgd-index" } else { "fgd-update" }.to_owned())
        .start_handler(move |_| _ = yields.then(lower_priority))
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
#[allow(unsafe_code)]
fn lower_priority() {
    // SAFETY: the call takes no pointer. On Linux it applies to the calling thread alone.
    unsafe { libc::nice(5) };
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
