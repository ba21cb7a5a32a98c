//! Published code graphs: the four tools that read the understand-quickly registry, and the export
//! that it accepts.
//!
//! The network is touched only inside [`Registry::call`].

mod cache;
mod download;
mod export;
mod find;
mod get_graph;
mod github;
mod graph;
mod guard;
mod index;
mod list;
mod reader;
mod search;
mod source;

use std::path::Path;

use fgd_toolkit::{Settings, ToolError, parse_arguments};
use serde_json::Value;

use crate::cache::Cache;
pub use crate::export::export_graph;
use crate::reader::Reader;

/// One for the whole daemon, so that all clients share its cache.
pub struct Registry {
    cache: Cache,
}

/// Who is asking.
pub struct Caller<'a> {
    pub settings: &'a Settings,
    /// The caller's project or working directory: for its git remote, and for sources given as
    /// relative paths.
    pub folder: Option<&'a Path>,
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Registry {
    pub fn new(cache_dir: &Path) -> Registry {
        Registry {
            cache: Cache::new(cache_dir.join("registry")),
        }
    }

    /// Blocks. Call it inside a tokio runtime's context, but not on one of its workers.
    pub fn call(
        &self,
        tool: &str,
        arguments: Value,
        caller: &Caller<'_>,
    ) -> Result<String, ToolError> {
        let reader = Reader::new(&self.cache, caller)?;
        match tool {
            "list_repos" => list::list_repos(parse_arguments(arguments)?, &reader),
            "find_graph_for_repo" => {
                find::find_graph_for_repo(parse_arguments(arguments)?, &reader)
            }
            "get_graph" => get_graph::get_graph(parse_arguments(arguments)?, &reader),
            "search_concepts" => search::search_concepts(parse_arguments(arguments)?, &reader),
            _ => Err(ToolError::invalid(format!(
                "There is no registry tool `{tool}`."
            ))),
        }
    }
}
