//! Remembers the content that was being parsed when the process crashed, so that the next one
//! passes over it.
//!
//! A handler of fatal faults appends the faulting thread's key to a file. A kill from outside
//! blames nothing.

use std::cell::Cell;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::ptr::NonNull;
use std::sync::Once;

use rustc_hash::FxHashSet;

use super::Key;
use crate::private::{create_private_folder, private_file};

thread_local! {
    static CURRENT_CONTENT: Cell<Option<(NonNull<File>, Key)>> = const { Cell::new(None) };
}

pub(super) struct Crashes {
    keys: FxHashSet<Key>,
    file: Option<File>,
}

impl Crashes {
    pub fn open(folder: &Path) -> Crashes {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(faults::install);
        let path = folder.join("crashes");
        let recorded = std::fs::read(&path).unwrap_or_default();
        let (keys, torn_end) = recorded.as_chunks();
        let file = create_private_folder(folder)
            .and_then(|()| private_file().append(true).open(&path))
            .ok();
        if !torn_end.is_empty()
            && let Some(file) = &file
        {
            let _ = file.set_len(size_of_val(keys) as u64);
        }
        Crashes {
            keys: keys.iter().copied().map(Key).collect(),
            file,
        }
    }

    pub fn contains(&self, key: Key) -> bool {
        self.keys.contains(&key)
    }

    /// Runs `work`, which must not unwind, and blames `key` if the process dies of it.
    pub fn guard<T>(&self, key: Key, work: impl FnOnce() -> T) -> T {
        let outer =
            CURRENT_CONTENT.replace(self.file.as_ref().map(|file| (NonNull::from(file), key)));
        let result = work();
        CURRENT_CONTENT.set(outer);
        result
    }
}

/// Safe in a signal handler: it reads a constant-initialised thread-local and makes one `write`
/// call.
#[allow(unsafe_code)]
fn blame_current_content() {
    if let Some((file, key)) = CURRENT_CONTENT.take() {
        // SAFETY: `guard` borrows the file for as long as the pointer is set.
        let _ = unsafe { file.as_ref() }.write(&key.0);
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod faults {
    use std::sync::OnceLock;

    const SIGNALS: [libc::c_int; 5] = [
        libc::SIGSEGV,
        libc::SIGBUS,
        libc::SIGILL,
        libc::SIGFPE,
        libc::SIGABRT,
    ];

    static EARLIER: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

    pub fn install() {
        // SAFETY: all zeroes is a valid action, and the handler makes only async-signal-safe calls.
        let replace = |signal| unsafe {
            let (mut action, mut earlier): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
            action.sa_sigaction = on_fault as *const () as usize;
            // The other stack is what lets the handler run after an overflow of this one.
            action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
            libc::sigaction(signal, &action, &mut earlier);
            earlier
        };
        EARLIER.get_or_init(|| SIGNALS.map(replace));
    }

    extern "C" fn on_fault(signal: libc::c_int) {
        super::blame_current_content();
        let earlier = EARLIER
            .get()
            .zip(SIGNALS.iter().position(|&handled| handled == signal));
        // SAFETY: both calls are async-signal-safe, and the action is one that the system gave out.
        unsafe {
            if let Some((actions, index)) = earlier {
                libc::sigaction(signal, &actions[index], std::ptr::null_mut());
            }
            // A bad access happens again on return, and so reaches the earlier handler with its
            // address.
            if signal != libc::SIGSEGV && signal != libc::SIGBUS {
                libc::raise(signal);
            }
        }
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod faults {
    use std::ffi::c_void;

    const EXCEPTION_CONTINUE_SEARCH: i32 = 0;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetUnhandledExceptionFilter(
            filter: extern "system" fn(*const c_void) -> i32,
        ) -> *const c_void;
    }

    pub fn install() {
        // SAFETY: the filter has the signature that Windows expects, and lives as long as the
        // process.
        unsafe { SetUnhandledExceptionFilter(on_fault) };
    }

    extern "system" fn on_fault(_exception: *const c_void) -> i32 {
        super::blame_current_content();
        EXCEPTION_CONTINUE_SEARCH
    }
}
