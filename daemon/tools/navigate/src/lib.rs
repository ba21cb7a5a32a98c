//! The navigation tools and the exports. Each tool reads one snapshot and gives one typed result.

mod call_graph;
mod code_search;
mod cycles;
mod export;
mod file_deps;
mod folders;
mod impact;
mod imports;
mod overview;
mod project;
mod read_code;
mod routes;
mod symbol_info;
mod unproved;

use fgd_toolkit::Toolbox;

pub use crate::export::{ExportOptions, export};
pub use crate::folders::folder_map;

pub fn register(tools: &mut Toolbox) {
    tools.add(call_graph::run);
    tools.add(code_search::run);
    tools.add(cycles::run);
    tools.add(file_deps::run);
    tools.add(impact::run);
    tools.add(overview::run);
    tools.add(project::reindex);
    tools.add(read_code::run);
    tools.add(routes::run);
    tools.add(symbol_info::run);
    tools.add_standalone(project::activate);
}
