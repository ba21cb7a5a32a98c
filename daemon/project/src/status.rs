use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{CallCounts, Counts, Progress};

/// A registered project, as `fgd status` shows it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Status {
    pub root: PathBuf,
    pub state: State,
    /// Set in the state [`State::Failed`].
    pub error: Option<String>,
    /// Set in the state [`State::Indexing`].
    pub progress: Option<Progress>,
    pub generation: u64,
    #[serde(flatten)]
    pub counts: Counts,
    #[serde(flatten)]
    pub calls: CallCounts,
    pub freshness: Freshness,
    /// Why the project is swept.
    pub sweep_reason: Option<String>,
    /// How often the queue of file events has overflowed.
    pub overflows: u64,
    /// Source files parsed since the project was loaded.
    pub parsed_files: u64,
    /// When the index last changed, in seconds since 1970.
    pub updated_at: Option<u64>,
    /// An estimate of the index's size in memory.
    pub memory_bytes: u64,
    /// The first thousand files that were skipped or only partly parsed.
    pub problems: Vec<Problem>,
    /// Lasting conditions that the user should know of, as sentences.
    pub notices: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// Registered, and loaded by the next call.
    #[default]
    Unloaded,
    Indexing,
    Ready,
    Failed,
}

/// How changes on disk are noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Freshness {
    Watched,
    #[default]
    Swept,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub path: String,
    pub reason: String,
}
