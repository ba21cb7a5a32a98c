//! Everything between the disk and a published snapshot: roots, what is indexed, freshness and the cache.
//!
//! [`Projects`] opens a [`Project`]; [`Project::fresh`] passes the freshness barrier and returns a [`View`] of an
//! immutable [`Snapshot`]. Every call blocks, and none needs an async runtime. Nothing is written inside a project.

mod error;
mod options;
mod project;
mod projects;
mod roots;
mod rules;
mod snapshot;
mod status;
mod text;
mod view;

pub use error::{ProjectError, ReadError};
pub use options::{Dirs, Options};
pub use project::{Lowered, Project};
pub use projects::{Collected, Opened, Projects};
pub use roots::repository_around;
pub use snapshot::{CallCounts, ContentHash, Counts, KeptFile, Skip, Snapshot};
pub use status::{Freshness, Problem, State, Status};
pub use text::{MAX_FILE_BYTES, Text};
pub use view::{Progress, Refresh, View, Wait};

fn languages() -> fgd_graph::Languages {
    fgd_graph::Languages(fgd_languages::ALL)
}
