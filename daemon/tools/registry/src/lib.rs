//! Published code graphs: the four tools that read the understand-quickly registry, and the export
//! that it accepts.
//!
//! The network is touched only when one of the tools is called.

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
use std::sync::Arc;

use fgd_toolkit::catalogue::Arguments;
use fgd_toolkit::{Reply, ToolError, Toolbox};

use crate::cache::Cache;
pub use crate::export::export_graph;
use crate::reader::Reader;

/// The tools block. Call them inside a tokio runtime's context, but not on one of its workers.
pub fn register(tools: &mut Toolbox, cache_dir: &Path) {
    let cache = Arc::new(Cache::new(cache_dir.join("registry")));
    add(tools, &cache, list::list_repos);
    add(tools, &cache, find::find_graph_for_repo);
    add(tools, &cache, get_graph::get_graph);
    add(tools, &cache, search::search_concepts);
}

fn add<A: Arguments + 'static>(
    tools: &mut Toolbox,
    cache: &Arc<Cache>,
    run: fn(A, &Reader<'_>) -> Result<Reply, ToolError>,
) {
    let cache = cache.clone();
    tools.add_standalone(move |arguments, caller| run(arguments, &Reader::new(&cache, caller)?));
}
