//! What frameworks do, as rules that match the path under which a project imports them.
//!
//! `rules` reads the rule files. `wire` applies them to one file while that is resolved, and says
//! what the file provides and consumes. `join` connects the two sides across the project. `hooks`
//! holds the few conventions that data cannot express.

mod by_name;
mod hooks;
mod join;
mod rules;
#[cfg(test)]
mod tests;
mod wire;

use fgd_graph::wiring::{ChannelLinks, FrameworkId, Frameworks, Injection, Route, Wiring};
use fgd_graph::{DeclRef, Graph, Inspector};

pub use crate::by_name::{is_called_by_name, is_loaded_by_name};
pub use crate::join::{Matches, RouteTable, is_request};

/// Every framework that has a rule file.
pub struct BuiltIn;

impl Frameworks for BuiltIn {
    fn name(&self, framework: FrameworkId) -> &'static str {
        rules::name(framework)
    }

    fn wire(&self, inspector: &mut Inspector<'_, '_>) -> Wiring {
        wire::wire_file(inspector)
    }

    fn injection(&self, inspector: &mut Inspector<'_, '_>, param: DeclRef) -> Option<Injection> {
        hooks::injection(inspector, param)
    }

    fn routes(&self, graph: &Graph) -> Vec<Route> {
        join::whole_routes(&graph.wired_files())
    }

    fn join(&self, graph: &Graph) -> ChannelLinks {
        join::join(graph)
    }
}
