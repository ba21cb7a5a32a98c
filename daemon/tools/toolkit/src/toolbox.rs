//! Which function answers which tool.

use std::path::Path;

use fgd_project::Projects;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::catalogue::{Arguments, Tool};
use crate::{Context, Reply, Settings, ToolError};

/// Each crate of tools adds its own. The type of a function's arguments says which tool it is.
#[derive(Default)]
pub struct Toolbox {
    handlers: FxHashMap<&'static str, Handler>,
}

type Outcome = Result<Reply, ToolError>;
type OnProject = dyn Fn(Value, &Context<'_>) -> Outcome + Send + Sync;
type Standalone = dyn Fn(Value, &Caller<'_>) -> Outcome + Send + Sync;

/// Takes arguments that the catalogue has checked.
pub enum Handler {
    OnProject(Box<OnProject>),
    Standalone(Box<Standalone>),
}

/// Who is asking, for a tool that needs no index.
pub struct Caller<'a> {
    pub settings: &'a Settings,
    /// The folder that the call is about, or why there is none.
    pub folder: Result<&'a Path, &'a ToolError>,
    pub projects: &'a Projects,
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Toolbox {
    /// Adds a tool that answers from a fresh snapshot of the call's project.
    pub fn add<A: Arguments>(
        &mut self,
        run: impl Fn(A, &Context<'_>) -> Outcome + Send + Sync + 'static,
    ) {
        let handler = move |json, context: &Context<'_>| run(typed(json)?, context);
        self.handlers
            .insert(A::TOOL.name, Handler::OnProject(Box::new(handler)));
    }

    /// Adds a tool that waits for no index.
    pub fn add_standalone<A: Arguments>(
        &mut self,
        run: impl Fn(A, &Caller<'_>) -> Outcome + Send + Sync + 'static,
    ) {
        let handler = move |json, caller: &Caller<'_>| run(typed(json)?, caller);
        self.handlers
            .insert(A::TOOL.name, Handler::Standalone(Box::new(handler)));
    }

    pub fn handler(&self, tool: &Tool) -> Option<&Handler> {
        self.handlers.get(tool.name)
    }
}

fn typed<A: Arguments>(json: Value) -> Result<A, ToolError> {
    serde_json::from_value(json)
        .map_err(|error| ToolError::invalid(format!("Bad arguments: {error}.")))
}
