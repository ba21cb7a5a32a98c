use std::path::PathBuf;

use fgd_graph::Graph;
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
    /// The first thousand build files that could not be followed, and imports that should name a
    /// module of the project and do not.
    #[serde(default)]
    pub module_problems: Vec<Problem>,
    #[serde(default)]
    pub dependencies: Dependencies,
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

/// What has been read of the installed dependencies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dependencies {
    pub stores: Vec<Store>,
    /// The packages of which something was wanted that is too large, or past the budget.
    pub left_out: Vec<String>,
}

/// An environment, a cache of packages or a toolchain.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Store {
    pub path: String,
    pub files: usize,
    /// Each as `name version`.
    pub packages: Vec<String>,
}

pub(crate) fn module_problems(graph: &Graph) -> impl Iterator<Item = Problem> {
    let of_builds = graph.build_problems().into_iter().map(|problem| Problem {
        path: problem.path.clone(),
        reason: problem.reason.clone(),
    });
    let imports = graph.files().flat_map(|file| file.unresolved_imports());
    of_builds.chain(imports.map(|site| Problem {
        path: site.file.path().to_owned(),
        reason: format!(
            "imports {} at line {}, which was not found",
            site.specifier(),
            site.line()
        ),
    }))
}
