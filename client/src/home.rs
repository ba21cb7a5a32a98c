//! Where fgd keeps its state.

use std::io;
use std::path::{Path, PathBuf};

use directories::{BaseDirs, ProjectDirs};

use crate::os;

/// The folders of one daemon: those below `FGD_HOME`, or the platform's own.
#[derive(Clone, Debug)]
pub struct Home {
    /// `FGD_HOME` as an absolute path, if it is set.
    pub custom: Option<PathBuf>,
    pub config: PathBuf,
    /// Safe to delete.
    pub cache: PathBuf,
    /// The user's notes and the list of projects.
    pub data: PathBuf,
    /// The socket, the lock and the log.
    pub run: PathBuf,
}

impl Home {
    pub fn from_environment() -> io::Result<Self> {
        match std::env::var_os("FGD_HOME").filter(|folder| !folder.is_empty()) {
            Some(folder) => Ok(Self::at(&std::path::absolute(folder)?)),
            None => Self::of_platform().ok_or_else(|| {
                io::Error::other(
                    "there is no home directory. Set FGD_HOME to a folder where \
                     fgd may keep its state.",
                )
            }),
        }
    }

    pub fn at(folder: &Path) -> Self {
        let folder: PathBuf = folder.components().collect();
        Self {
            config: folder.join("config"),
            cache: folder.join("cache"),
            data: folder.join("data"),
            run: folder.join("run"),
            custom: Some(folder),
        }
    }

    fn of_platform() -> Option<Self> {
        let folders = ProjectDirs::from("", "", "fgd")?;
        // MCP clients pass on little more than HOME, so the endpoint must depend on nothing else.
        let run = if cfg!(any(windows, target_os = "macos")) {
            folders.data_local_dir().join("run")
        } else {
            BaseDirs::new()?.home_dir().join(".local/state/fgd")
        };
        Some(Self {
            custom: None,
            config: folders.config_dir().into(),
            cache: folders.cache_dir().into(),
            data: folders.data_local_dir().into(),
            run,
        })
    }

    /// The path of the Unix socket, or the name of the pipe.
    pub fn endpoint(&self) -> PathBuf {
        os::endpoint(self)
    }

    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    pub fn log_file(&self) -> PathBuf {
        self.run.join("fgd.log")
    }

    pub fn previous_log_file(&self) -> PathBuf {
        self.run.join("fgd.log.1")
    }

    pub(crate) fn lock_file(&self) -> PathBuf {
        self.run.join("fgd.lock")
    }

    /// Names this home where its path cannot be used.
    pub(crate) fn fingerprint(&self) -> String {
        format!(
            "{:016x}",
            xxhash_rust::xxh3::xxh3_64(self.run.as_os_str().as_encoded_bytes())
        )
    }
}
