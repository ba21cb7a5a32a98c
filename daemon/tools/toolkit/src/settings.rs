//! What a connection has chosen. Settings come from the client's environment, never from the
//! daemon's.

use std::collections::BTreeMap;
use std::time::Duration;

const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
const LONGEST_BUDGET: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone, Debug)]
pub struct Settings {
    pub format: Format,
    pub profile: Profile,
    /// Whether notes are kept and attached to answers.
    pub memory: bool,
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    #[default]
    Full,
    Lean,
}

impl Settings {
    /// Reads the `FASTGRAPH_*` variables. A value that makes no sense leaves the default.
    pub fn from_vars(vars: BTreeMap<String, String>) -> Settings {
        let get = |name: &str| vars.get(name).map(|value| value.trim());
        let is = |name: &str, word: &str| {
            get(name).is_some_and(|value| value.eq_ignore_ascii_case(word))
        };
        let switch = |name: &str| {
            get(name).map(|_| {
                !["", "0", "false", "no", "off"]
                    .iter()
                    .any(|off| is(name, off))
            })
        };
        let seconds = get("FASTGRAPH_INDEX_BUDGET_S").and_then(|value| value.parse().ok());
        let budget = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        Settings {
            format: if is("FASTGRAPH_FORMAT", "json") {
                Format::Json
            } else {
                Format::Text
            },
            profile: if is("FASTGRAPH_PROFILE", "lean") {
                Profile::Lean
            } else {
                Profile::Full
            },
            memory: switch("FASTGRAPH_MEMORY").unwrap_or(true),
            debug: switch("FASTGRAPH_DEBUG").unwrap_or(false),
            budget: budget.unwrap_or(DEFAULT_BUDGET).min(LONGEST_BUDGET),
            vars,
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
        Settings::from_vars(BTreeMap::new())
    }
}
