//! What every end-to-end test uses: an fgd with a home of its own, a scratch project, and an MCP
//! client.
//!
//! ```ignore
//! let fgd = Fgd::new();
//! let project = Project::new(&[("app.py", "def main(): ...\n")]);
//! let mut mcp = fgd.mcp(project.root());
//! assert!(mcp.answer("symbol_info", json!({"symbol": "main"})).contains("app.py"));
//! ```

mod fgd;
mod listener;
mod mcp;
mod project;

use std::time::{Duration, Instant};

#[allow(unused_imports)]
pub use self::{
    fgd::{FGD, FGD_MCP, Fgd, Run},
    listener::SilentRegistry,
    mcp::{Mcp, Reply},
    project::Project,
};

/// How long anything may take before a test gives up. It is generous, for loaded machines.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Waits until `condition` holds, and fails the test with `what` if it never does.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// How many tools the catalogue offers to a connection with these variables.
pub fn tool_count(variables: &[(&str, &str)]) -> usize {
    let owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
    let variables = variables.iter().map(owned).collect();
    fgd_proto::catalogue::Profile::from_variables(&variables)
        .tools()
        .count()
}

/// A temporary folder whose name is not hidden, and its canonical path.
fn scratch_folder() -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::Builder::new().prefix("fgd-").tempdir().unwrap();
    // On Windows the canonical form has a prefix that few programs accept.
    let path = if cfg!(windows) {
        folder.path().into()
    } else {
        folder.path().canonicalize().unwrap()
    };
    (folder, path)
}
