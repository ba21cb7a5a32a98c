//! The JSON that the `Status` and `OpenPage` methods answer with.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use url::form_urlencoded::byte_serialize;

/// What `fgd status --json` prints.
#[derive(Default, Serialize, Deserialize)]
pub struct Report<Project> {
    pub running: bool,
    pub pid: Option<u32>,
    pub version: String,
    /// Started by a service manager.
    pub service: bool,
    pub endpoint: PathBuf,
    pub uptime_s: u64,
    pub resident_bytes: Option<u64>,
    /// Connections besides the one that asks.
    pub clients: usize,
    pub projects: Vec<Project>,
}

/// Where the page and MCP over HTTP are served.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    /// With the token in it.
    pub page_url: String,
    pub mcp_url: String,
    pub token: String,
    pub port: u16,
}

impl Address {
    /// Makes the page open on one project, and MCP connections start in it.
    pub fn start_in(&mut self, root: &Path) {
        let root = byte_serialize(root.to_string_lossy().as_bytes())
            .collect::<String>()
            .replace("%2F", "/");
        self.page_url += &format!("#root={root}");
        self.mcp_url += &format!("?root={root}");
    }
}
