use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use rusqlite::ErrorCode;

/// Why the file cannot be used. Its text says what the user can do.
#[derive(Debug)]
pub struct StoreError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug)]
pub(crate) enum Fault {
    Damaged(String),
    Newer { version: usize, supported: usize },
    Other(Box<dyn Error>),
}

impl StoreError {
    pub(crate) fn new(path: &Path, fault: Fault) -> StoreError {
        StoreError {
            path: path.to_owned(),
            fault,
        }
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match &self.fault {
            Fault::Damaged(cause) => write!(
                formatter,
                "The notes file {path} is damaged ({cause}). It was left as it is. Restore it \
                 from a backup or with sqlite3's `.recover`, or move it aside to start with no \
                 notes."
            ),
            Fault::Newer { version, supported } => write!(
                formatter,
                "The notes file {path} was written by a newer fgd (schema {version}; this one \
                 reads {supported}). It was left as it is. Upgrade fgd."
            ),
            Fault::Other(cause) => write!(
                formatter,
                "Cannot use the notes file {path}: {cause}. Nothing was stored. Free space or \
                 fix the permissions there, or set FGD_HOME to another folder."
            ),
        }
    }
}

impl Error for StoreError {}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Fault {
        match error.sqlite_error_code() {
            // An error with no SQLite code means that a stored value was not of its column's type.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Fault::Damaged(error.to_string())
            }
            Some(_) => Fault::Other(error.into()),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        Fault::Other(error.into())
    }
}
