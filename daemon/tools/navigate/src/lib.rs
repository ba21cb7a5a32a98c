//! The navigation tools and the exports. Each tool reads one snapshot and gives one typed result.

mod call_graph;
mod code_search;
mod cycles;
mod definitions;
mod export;
mod file_deps;
mod folders;
mod impact;
mod imports;
mod overview;
mod paging;
mod project;
mod read_code;
mod symbol_info;

use fgd_toolkit::{Context, ToolError, parse_arguments};
use serde_json::Value;

pub use crate::export::{ExportOptions, export};
pub use crate::folders::folder_map;
pub use crate::project::activate_project;

/// Runs a navigation tool other than [`activate_project`].
pub fn call(tool: &str, arguments: Value, context: &Context<'_>) -> Result<String, ToolError> {
    match tool {
        "reindex" => project::reindex(&parse_arguments(arguments)?, context),
        "project_overview" => Ok(overview::run(context)),
        "code_search" => code_search::run(&parse_arguments(arguments)?, context),
        "symbol_info" => symbol_info::run(&parse_arguments(arguments)?, context),
        "read_code" => read_code::run(&parse_arguments(arguments)?, context),
        "call_graph" => call_graph::run(&parse_arguments(arguments)?, context),
        "impact_analysis" => impact::run(&parse_arguments(arguments)?, context),
        "file_deps" => file_deps::run(&parse_arguments(arguments)?, context),
        "module_cycles" => Ok(cycles::run(&parse_arguments(arguments)?, context)),
        _ => Err(ToolError::invalid(format!(
            "`{tool}` is no navigation tool."
        ))),
    }
}
