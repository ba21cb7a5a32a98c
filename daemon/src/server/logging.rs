//! The log: one file and its predecessor, both bounded.

use std::fs::{self, File};
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use fgd_client::{Home, LISTENING, LogLevel, os};
use log::{Level, LevelFilter, Log, Metadata, Record};

use super::Mode;

const MAX_LOG_BYTES: u64 = 2 << 20;

struct Logger {
    home: Home,
    file: Mutex<File>,
    mode: Mode,
}

/// From here on, a daemon that a client started no longer holds that client's pipe.
pub fn start(home: &Home, level: LogLevel, mode: Mode) -> io::Result<()> {
    let file = open(home)?;
    if mode == Mode::OnDemand {
        let _ = io::stderr().write_all(&[LISTENING]);
        os::redirect_stderr(&file);
    }
    let logger = Logger {
        file: Mutex::new(file),
        home: home.clone(),
        mode,
    };
    log::set_boxed_logger(Box::new(logger)).map_err(io::Error::other)?;
    log::set_max_level(match level {
        LogLevel::Error => LevelFilter::Error,
        LogLevel::Warn => LevelFilter::Warn,
        LogLevel::Info => LevelFilter::Info,
        LogLevel::Debug => LevelFilter::Debug,
    });
    // Only the place: a panic's message can quote the source text that it stumbled over.
    std::panic::set_hook(Box::new(|panic| {
        log::error!(
            "panic at {}",
            panic
                .location()
                .map(ToString::to_string)
                .unwrap_or_default()
        );
    }));
    Ok(())
}

fn open(home: &Home) -> io::Result<File> {
    File::options()
        .append(true)
        .create(true)
        .open(home.log_file())
}

impl Logger {
    fn append(&self, line: &str) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        if file.metadata()?.len() > MAX_LOG_BYTES {
            let _ = fs::rename(self.home.log_file(), self.home.previous_log_file());
            *file = open(&self.home)?;
            if self.mode == Mode::OnDemand {
                os::redirect_stderr(&file);
            }
        }
        file.write_all(line.as_bytes())
    }
}

impl Log for Logger {
    /// Libraries' chatter can hold paths, addresses and keys, and says little to a user.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("fgd") || metadata.level() <= Level::Warn
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let line = format!(
            "{:.3} {:<5} {}\n",
            jiff::Timestamp::now(),
            record.level(),
            record.args()
        );
        // A full disk costs log lines and nothing else.
        let _ = self.append(&line);
        if self.mode != Mode::OnDemand {
            let _ = io::stderr().write_all(line.as_bytes());
        }
    }

    fn flush(&self) {}
}
