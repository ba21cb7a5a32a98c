//! The one definition of each tool. Its MCP schema, its command and its reference page derive from
//! it.
//!
//! Every client pays for these words in each conversation, so they are few. A description names no
//! tool that a profile could lack.

mod arguments;
mod context;
mod history;
mod navigation;
mod parameter;
mod profile;
mod registry;

pub use arguments::MAX_ARGUMENT_BYTES;
pub use parameter::{Parameter, Type};
pub use profile::{Needs, Profile};
use serde_json::{Map, Value};

pub struct Tool {
    pub name: &'static str,
    /// Its name on the command line. Empty when it makes no sense there.
    pub command: &'static str,
    pub description: &'static str,
    /// When to use it: its line in the server's instructions, if it has one.
    pub advice: &'static str,
    pub parameters: &'static [Parameter],
    pub needs: Needs,
    /// It changes the user's notes or checkpoints, so it must not be repeated blindly.
    pub writes: bool,
    /// It can reach the network.
    pub open_world: bool,
}

/// Which part of the daemon answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Navigation,
    History,
    Context,
    Registry,
}

const FAMILIES: [(Family, &[Tool]); 4] = [
    (Family::Context, context::TOOLS),
    (Family::Navigation, navigation::TOOLS),
    (Family::History, history::TOOLS),
    (Family::Registry, registry::TOOLS),
];

/// The parameter that points one call at another project.
const ROOT: Parameter =
    Parameter::text("root", "Other project").help("Another project, or a subfolder");
const LIMIT: Parameter = Parameter::count("limit", "").help("The most rows in a list");
const OFFSET: Parameter = Parameter::count("offset", "").help("How many rows to skip");

pub fn all() -> impl Iterator<Item = &'static Tool> {
    FAMILIES.iter().flat_map(|(_, tools)| *tools)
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
        writes: false,
        open_world: false,
    };

    pub fn family(&self) -> Family {
        let holds_it = |tools: &[Tool]| tools.iter().any(|tool| tool.name == self.name);
        FAMILIES
            .iter()
            .find(|(_, tools)| holds_it(tools))
            .map_or(Family::Navigation, |(family, _)| *family)
    }

    /// A flat JSON Schema with one type for each property, which is all that the strictest clients
    /// accept.
    pub fn schema(&self, profile: Profile) -> Map<String, Value> {
        let properties = self
            .offered(profile)
            .map(|parameter| (parameter.name.to_owned(), parameter.schema()));
        let mut schema = Map::new();
        schema.insert("type".into(), "object".into());
        schema.insert("properties".into(), Value::Object(properties.collect()));
        let required: Vec<_> = self
            .offered(profile)
            .filter(|it| it.required)
            .map(|it| it.name)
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
