use std::path::PathBuf;
use std::{fmt, io};

use crate::Skip;

/// Why a project cannot be opened or answered about. Each message names the cause and the next
/// step.
#[derive(Clone, Debug, PartialEq)]
pub enum ProjectError {
    /// The root does not exist, or no longer does.
    Missing(PathBuf),
    NotAFolder(PathBuf),
    Unreadable {
        root: PathBuf,
        cause: String,
    },
    /// The folder is never a project's root. `what` completes "it is ...".
    Refused {
        root: PathBuf,
        what: &'static str,
    },
    /// `largest` is the top-level folder that holds most of the files seen.
    TooManyFiles {
        root: PathBuf,
        limit: usize,
        largest: String,
    },
    /// fgd's own cache or data folder cannot be written.
    Storage {
        path: PathBuf,
        cause: String,
    },
    Cancelled,
    /// The project was removed, or the daemon is stopping.
    Closed,
    /// A fault of fgd's own.
    Internal(String),
}

impl ProjectError {
    pub(crate) fn of_root(root: impl Into<PathBuf>, error: &io::Error) -> ProjectError {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing(root.into()),
            io::ErrorKind::NotADirectory => Self::NotAFolder(root.into()),
            _ => Self::Unreadable {
                root: root.into(),
                cause: error.to_string(),
            },
        }
    }
}

impl fmt::Display for ProjectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAME_ONE: &str =
            "Name a project's folder by its absolute path, as `root` or with --root.";
        match self {
            Self::Missing(root) => write!(
                f,
                "The project root {} does not exist. {NAME_ONE}",
                root.display()
            ),
            Self::NotAFolder(root) => write!(
                f,
                "The project root {} is not a folder. {NAME_ONE}",
                root.display()
            ),
            Self::Unreadable { root, cause } => {
                write!(
                    f,
                    "The project root {} cannot be read: {cause}. Check its permissions.",
                    root.display()
                )
            }
            Self::Refused { root, what } => {
                write!(
                    f,
                    "{} is not indexed, because it is {what}. {NAME_ONE}",
                    root.display()
                )
            }
            Self::TooManyFiles {
                root,
                limit,
                largest,
            } => write!(
                f,
                "{} holds more than {limit} files and folders, most of them under {largest}. \
                 Name a smaller folder as `root`, list what is not source in .fastgraphignore, \
                 or raise `max_files` in fgd's configuration.",
                root.display()
            ),
            Self::Storage { path, cause } => write!(
                f,
                "Cannot write {}: {cause}. Free space or fix the permissions there, or set \
                 FGD_HOME to another folder.",
                path.display()
            ),
            Self::Cancelled => f.write_str("The call was cancelled."),
            Self::Closed => {
                f.write_str("The project was removed, or the daemon is stopping. Ask again.")
            }
            Self::Internal(cause) => write!(
                f,
                "Indexing failed: {cause}. Try again, and see `fgd logs`."
            ),
        }
    }
}

impl std::error::Error for ProjectError {}

/// Why a file's text is not given. The message completes "Cannot read PATH: ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    NotFound,
    Folder,
    Outside,
    Secret,
    Ignored,
    Skipped(Skip),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound => f.write_str("there is no such file"),
            Self::Folder => f.write_str("it is a folder"),
            Self::Outside => f.write_str("it is outside the project root"),
            Self::Secret => {
                f.write_str("its name marks it as a secret, and secrets are never read")
            }
            Self::Ignored => {
                f.write_str("it is ignored; a `!` rule in .fastgraphignore brings it back")
            }
            Self::Skipped(reason) => reason.fmt(f),
        }
    }
}

impl std::error::Error for ReadError {}
