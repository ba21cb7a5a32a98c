//! The navigation tools and the exports. Each tool reads one snapshot and gives one typed result.

mod call_graph;
mod code_search;
mod cycles;
mod dependencies;
mod export;
mod file_deps;
mod file_list;
mod folders;
mod impact;
mod imports;
mod overview;
pub mod page;
mod project;
mod read_code;
mod routes;
mod symbol_info;
mod unproved;

use fgd_toolkit::Toolbox;

pub use crate::export::{ExportOptions, export};

pub fn register(tools: &mut Toolbox) {
    tools.add(call_graph::run);
    tools.add(code_search::run);
    tools.add(cycles::run);
    tools.add(file_deps::run);
    tools.add(impact::run);
    tools.add(overview::run);
    tools.add(project::reindex);
    tools.add(dependencies::read_code);
    tools.add(routes::run);
    tools.add(dependencies::symbol_info);
    tools.add_standalone(project::activate);
}
