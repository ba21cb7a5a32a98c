//! The one definition of each tool. The type of its arguments, its MCP schema, its command and its
//! reference page derive from it.
//!
//! Every client pays for these words in each conversation, so they are few. A description names no
//! tool that a profile could lack.

mod arguments;
mod define;
mod history;
mod navigation;
mod parameter;
mod profile;
mod refactoring;
mod registry;
mod search;

use serde_json::{Map, Value};

pub use self::arguments::MAX_ARGUMENT_BYTES;
pub use self::define::{Arguments, Root};
pub use self::history::*;
pub use self::navigation::*;
pub use self::parameter::{Meaning, Parameter, Type};
pub use self::profile::{Needs, Profile};
pub use self::refactoring::*;
pub use self::registry::*;
pub use self::search::*;

pub struct Tool {
    pub name: &'static str,
    /// Its name on the command line. Empty when it makes no sense there.
    pub command: &'static str,
    pub description: &'static str,
    /// When to use it: its line in the server's instructions, if it has one.
    pub advice: &'static str,
    pub parameters: &'static [Parameter],
    pub needs: Needs,
    /// Clients that load tools on demand should keep this one at hand.
    pub always_loaded: bool,
    /// It changes something of the user's, so it must not be repeated blindly.
    pub writes: bool,
    /// What it writes replaces or deletes what was there.
    pub destructive: bool,
    /// It reaches the network.
    pub open_world: bool,
    /// It reaches the network if the user has chosen a model backend.
    pub asks_model: bool,
}

pub fn all() -> impl Iterator<Item = &'static Tool> {
    let families = [SEARCH, NAVIGATION, REFACTORING, HISTORY, REGISTRY];
    families.into_iter().flatten().copied()
}

pub fn find(name: &str) -> Option<&'static Tool> {
    all().find(|tool| tool.name == name)
}

impl Tool {
    /// What most tools are: offered to all, reading only, and local.
    const PLAIN: Tool = Tool {
        name: "",
        command: "",
        description: "",
        advice: "",
        parameters: &[],
        needs: Needs::Nothing,
        always_loaded: false,
        writes: false,
        destructive: false,
        open_world: false,
        asks_model: false,
    };

    pub fn is_open_world(&self, profile: Profile) -> bool {
        self.open_world || (self.asks_model && profile.model_search)
    }

    /// A flat JSON Schema with one type for each property, which is all that the strictest clients
    /// accept.
    pub fn schema(&self, profile: Profile) -> Map<String, Value> {
        let properties = self
            .offered(profile)
            .filter(|parameter| profile.lists(parameter))
            .map(|parameter| (parameter.name.to_owned(), parameter.schema()));
        let mut schema = Map::new();
        schema.insert("type".into(), "object".into());
        schema.insert("properties".into(), Value::Object(properties.collect()));
        let required: Vec<_> = self
            .offered(profile)
            .filter(|parameter| parameter.required)
            .map(|parameter| parameter.name)
            .collect();
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        schema
    }

    fn offered(&self, profile: Profile) -> impl Iterator<Item = &'static Parameter> {
        self.parameters
            .iter()
            .filter(move |parameter| profile.meets(parameter.needs))
    }
}
