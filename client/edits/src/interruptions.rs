//! Keeps the process alive while the files are neither all old nor all new.

use std::io;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

static WRITING: Mutex<()> = Mutex::new(());
/// The signal that came while it was deferred, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);

/// Ends the process as soon as no write is under way.
pub fn exit_between_writes(code: i32) -> ! {
    let _idle = WRITING.lock();
    std::process::exit(code)
}

/// While it lives, a request to end the process is only noted. It takes effect on the drop.
pub struct Interruptions {
    _handlers: os::Handlers,
    _writing: MutexGuard<'static, ()>,
}

impl Interruptions {
    pub fn defer() -> Interruptions {
        let writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        Interruptions {
            _handlers: os::Handlers::install(),
            _writing: writing,
        }
    }

    pub fn check(&self) -> io::Result<()> {
        match PENDING.load(Ordering::SeqCst) {
            0 => Ok(()),
            _ => Err(io::Error::other("the rename was interrupted")),
        }
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod os {
    use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ, c_int, sigaction};

    use super::{Ordering, PENDING};

    /// Each signal, and what it did before.
    pub struct Handlers([(c_int, sigaction); 5]);

    extern "C" fn note(signal: c_int) {
        // Past a limit on the size of files the write fails, which is reported as any other error.
        if signal != SIGXFSZ {
            PENDING.store(signal, Ordering::SeqCst);
        }
    }

    impl Handlers {
        pub fn install() -> Handlers {
            Handlers([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ].map(|signal| {
                // SAFETY: a zeroed `sigaction` is valid, both pointers are to live values, and the
                // handler only stores to an atomic.
                unsafe {
                    let mut action: sigaction = std::mem::zeroed();
                    action.sa_sigaction = note as extern "C" fn(c_int) as usize;
                    action.sa_flags = libc::SA_RESTART;
                    let mut previous = std::mem::zeroed();
                    sigaction(signal, &action, &mut previous);
                    (signal, previous)
                }
            }))
        }
    }

    impl Drop for Handlers {
        fn drop(&mut self) {
            for (signal, previous) in &self.0 {
                // SAFETY: `previous` is what the system gave for this signal.
                unsafe { sigaction(*signal, previous, std::ptr::null_mut()) };
            }
            let pending = PENDING.swap(0, Ordering::SeqCst);
            if pending != 0 {
                // SAFETY: `raise` takes any signal number and touches no memory.
                unsafe { libc::raise(pending) };
            }
        }
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod os {
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    use super::{Ordering, PENDING, WRITING};

    pub struct Handlers;

    /// Windows runs this on a thread of its own. Returning 0 passes the event on, which ends the
    /// process.
    unsafe extern "system" fn wait_for_the_write(_event: u32) -> i32 {
        PENDING.store(1, Ordering::SeqCst);
        drop(WRITING.lock());
        0
    }

    impl Handlers {
        pub fn install() -> Handlers {
            // SAFETY: the handler is a function that lives as long as the process.
            unsafe { SetConsoleCtrlHandler(Some(wait_for_the_write), 1) };
            Handlers
        }
    }

    impl Drop for Handlers {
        fn drop(&mut self) {
            // SAFETY: it removes the handler that `install` added.
            unsafe { SetConsoleCtrlHandler(Some(wait_for_the_write), 0) };
        }
    }
}
