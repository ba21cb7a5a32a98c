//! The registry tools, against registries that the tests make up: files, and servers of their own
//! on loopback.

mod export;
mod fetching;
mod host;
mod tools;

use serde_json::{Value, json};

use crate::support::{Fgd, Mcp, Project};

fn entry(id: &str, format: &str, graph_url: &str, more: Value) -> Value {
    let (owner, repo) = id.split_once('/').unwrap();
    let mut entry = json!({"id": id, "owner": owner, "repo": repo, "format": format, "graph_url": graph_url, "description": "Made up"});
    entry
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    entry
}

fn registry(entries: &[Value]) -> String {
    json!({"schema_version": 1, "generated_at": "2027-01-01T00:00:00Z", "entries": entries})
        .to_string()
}

/// A connection to the `registry.json` and `stats.json` below `base`, a path or a URL.
fn connect(fgd: &Fgd, project: &Project, base: &str, format: &str) -> Mcp {
    let registry = format!("{base}/registry.json");
    let stats = format!("{base}/stats.json");
    let variables = [
        ("UNDERSTAND_QUICKLY_REGISTRY", &*registry),
        ("UNDERSTAND_QUICKLY_STATS", &*stats),
        ("FASTGRAPH_FORMAT", format),
    ];
    fgd.mcp_with(project.root(), &variables)
}
