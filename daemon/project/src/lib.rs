//! Everything between the disk and a published snapshot: roots, what is indexed, freshness and the
//! cache.
//!
//! [`Projects`] opens a [`Project`]; [`Project::fresh`] passes the freshness barrier and returns a
//! [`View`] of an immutable [`Snapshot`]. Every call blocks, and none needs an async runtime.
//! Nothing is written inside a project.

mod cache;
mod disk;
mod error;
mod index;
mod libraries;
mod memos;
mod mending;
mod options;
mod private;
mod project;
mod projects;
mod recycler;
mod registry;
mod snapshot;
mod status;
#[cfg(test)]
mod tests;
mod upkeep;
mod view;

pub use disk::roots::{nested_worktree, repository_around};
pub use disk::text::{MAX_FILE_BYTES, Text};
pub use error::{ProjectError, ReadError};
pub use options::{Dirs, Options};
pub use project::{Lowered, Project};
pub use projects::{Collected, Opened, Projects};
pub use snapshot::{CallCounts, ContentHash, Counts, FileStates, KeptFile, Skip, Snapshot};
pub use status::{Dependencies, Freshness, Problem, State, Status, Store};
pub use view::{Progress, Refresh, View, Wait};
