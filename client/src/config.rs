//! The optional configuration file.
//!
//! `[daemon]` is read when the daemon starts. The other tables are defaults for a connection's
//! variables, so each client reads them when it starts, and its own environment wins.

use std::io::ErrorKind;
use std::num::{NonZeroU32, NonZeroUsize};

use fgd_proto::Variables;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Home;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub daemon: DaemonConfig,
    tools: Tools,
    search: Search,
    registry: Registry,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DaemonConfig {
    pub memory_budget_mb: Option<NonZeroU32>,
    pub dependency_budget_mb: Option<u32>,
    pub max_files: Option<NonZeroUsize>,
    pub threads: Option<NonZeroUsize>,
    pub always_sweep: Option<bool>,
    pub max_watches: Option<usize>,
    pub sweep_interval_s: Option<NonZeroU32>,
    pub log_level: LogLevel,
    /// The port of the page and of MCP over HTTP, once `fgd ui` has asked for them.
    pub http_port: u16,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Error,
    Warn,
    #[default]
    Info,
    Debug,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Tools {
    profile: Option<ProfileName>,
    format: Option<Format>,
    memory: Option<bool>,
    debug: Option<bool>,
    index_budget_s: Option<u32>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum ProfileName {
    Full,
    Lean,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    Text,
    Json,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Search {
    backend: Option<Backend>,
    base_url: Option<String>,
    model: Option<String>,
    api_key: Option<String>,
    ca_file: Option<String>,
    max_turns: Option<NonZeroU32>,
    max_commands: Option<NonZeroU32>,
    timeout_ms: Option<NonZeroU32>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Backend {
    Local,
    OpenAi,
    Windsurf,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Registry {
    source: Option<String>,
    stats: Option<String>,
}

impl Config {
    /// The defaults when there is no file. An error names the file and the line.
    pub fn load(home: &Home) -> Result<Config, String> {
        let path = home.config_file();
        let bytes = match std::fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Vec::new()
            }
            Err(error) => {
                return Err(format!(
                    "cannot read {}: {error}. Check it, or FGD_HOME.",
                    path.display()
                ));
            }
        };
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        toml_edit::de::from_str(&text).map_err(|error| {
            // Not the error's own rendering, which quotes the line: that may hold a key.
            let line = line_at(&text, error.span());
            format!(
                "{}, line {line}: {}. Correct or remove that line.",
                path.display(),
                error.message().trim_end()
            )
        })
    }

    /// Fills in the variables that `given` lacks.
    pub fn complete(&self, mut given: Variables) -> Variables {
        let Config {
            tools,
            search,
            registry,
            ..
        } = self;
        // The file's API key must not be sent to an address that a variable names.
        let same_address = given
            .get("FC_BASE_URL")
            .is_none_or(|url| Some(url) == search.base_url.as_ref());
        let api_key = if same_address { &search.api_key } else { &None };
        let defaults = [
            ("FASTGRAPH_PROFILE", json!(tools.profile)),
            ("FASTGRAPH_FORMAT", json!(tools.format)),
            ("FASTGRAPH_MEMORY", json!(tools.memory)),
            ("FASTGRAPH_DEBUG", json!(tools.debug)),
            ("FASTGRAPH_INDEX_BUDGET_S", json!(tools.index_budget_s)),
            ("FC_BACKEND", json!(search.backend)),
            ("FC_BASE_URL", json!(search.base_url)),
            ("FC_MODEL", json!(search.model)),
            ("FC_API_KEY", json!(api_key)),
            ("FC_CA_FILE", json!(search.ca_file)),
            ("FC_MAX_TURNS", json!(search.max_turns)),
            ("FC_MAX_COMMANDS", json!(search.max_commands)),
            ("FC_TIMEOUT_MS", json!(search.timeout_ms)),
            ("UNDERSTAND_QUICKLY_REGISTRY", json!(registry.source)),
            ("UNDERSTAND_QUICKLY_STATS", json!(registry.stats)),
        ];
        for (name, value) in defaults {
            let text = match value {
                Value::Null => continue,
                Value::String(text) => text,
                other => other.to_string(),
            };
            given.entry(name.to_owned()).or_insert(text);
        }
        given
    }
}

/// The line, counted from 1, on which a TOML error's span starts.
pub fn line_at(text: &str, span: Option<std::ops::Range<usize>>) -> usize {
    span.and_then(|span| text.get(..span.start))
        .unwrap_or_default()
        .matches('\n')
        .count()
        + 1
}
