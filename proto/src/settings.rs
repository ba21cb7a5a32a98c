//! What a connection has chosen. Settings come from the client's environment, never from the
//! daemon's.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::Variables;
use crate::catalogue::Profile;

const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
const LONGEST_BUDGET: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone, Debug)]
pub struct Settings {
    pub format: Format,
    pub profile: Profile,
    pub debug: bool,
    /// How long a call waits for indexing before it answers from what there is.
    pub budget: Duration,
    /// Every variable that the connection passed on.
    pub vars: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// The text as a serialised [`crate::document::Document`], for a client that lays it out.
    Document,
}

impl Settings {
    /// A value that makes no sense leaves the default.
    pub fn from_variables(variables: &Variables) -> Settings {
        let word = |name: &str| variables.get(name).map(|value| value.trim().to_lowercase());
        let switch = |name: &str| {
            word(name).map(|word| !["", "0", "false", "no", "off"].contains(&word.as_str()))
        };
        let budget = word("FASTGRAPH_INDEX_BUDGET_S")
            .and_then(|seconds| seconds.parse().ok())
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let backend = word("FC_BACKEND").unwrap_or_default();
        let hides_key_tool = word("FC_HIDE_EXTRACT_WINDSURF_KEY_TOOL")
            .is_some_and(|word| ["1", "true", "yes", "on"].contains(&word.as_str()));
        let profile = Profile {
            lean: word("FASTGRAPH_PROFILE").is_some_and(|word| word == "lean"),
            memory: switch("FASTGRAPH_MEMORY").unwrap_or(true),
            model_search: !["", "local"].contains(&backend.as_str()),
            windsurf_key: backend == "windsurf" && !hides_key_tool,
        };
        Settings {
            format: match word("FASTGRAPH_FORMAT").as_deref() {
                Some("json") => Format::Json,
                Some("document") => Format::Document,
                _ => Format::Text,
            },
            profile,
            debug: switch("FASTGRAPH_DEBUG").unwrap_or(false),
            budget: budget.unwrap_or(DEFAULT_BUDGET).min(LONGEST_BUDGET),
            vars: variables.clone().into_iter().collect(),
        }
    }

    /// The value of a variable, unless it is unset or blank.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.vars
            .get(name)
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings::from_variables(&Variables::new())
    }
}
