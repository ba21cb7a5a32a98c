//! The connection's `FC_*` and `WS_*` variables.

use std::path::PathBuf;
use std::time::Duration;

use fgd_https::{is_loopback, proxy_for};
use fgd_proto::Proxy;
use fgd_toolkit::{Settings, ToolError};
use reqwest::Url;

const WINDSURF_ADDRESS: &str = "https://server.self-serve.windsurf.com";
const OLLAMA_PORT: u16 = 11434;

/// How to search through a model. It has no `Debug`, because it holds a key.
pub(crate) struct Options {
    pub protocol: Protocol,
    pub base_url: Url,
    pub model: String,
    pub key: Option<String>,
    pub ca_file: Option<PathBuf>,
    /// None for a server on this machine.
    pub proxy: Option<Proxy>,
    pub timeout: Duration,
    pub limits: Limits,
    pub cache: CacheLimits,
}

pub(crate) enum Protocol {
    OpenAi,
    Windsurf {
        app_version: String,
        server_version: String,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub turns: usize,
    pub commands: usize,
    pub result_lines: usize,
    pub line_chars: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct CacheLimits {
    /// Zero turns the cache off.
    pub lifetime: Duration,
    pub entries: usize,
}

/// The server that `FC_BACKEND` chooses.
struct Server {
    protocol: Protocol,
    base_url: Url,
    model: String,
    key_variable: &'static str,
}

impl Server {
    fn openai(settings: &Settings) -> Result<Server, ToolError> {
        let required = |name| {
            settings.var(name).ok_or_else(|| {
                ToolError::invalid(format!(
                    "The openai backend needs {name}. Set it, or unset FC_BACKEND."
                ))
            })
        };
        Ok(Server {
            protocol: Protocol::OpenAi,
            base_url: address("FC_BASE_URL", required("FC_BASE_URL")?)?,
            model: required("FC_MODEL")?.to_owned(),
            key_variable: "FC_API_KEY",
        })
    }

    fn windsurf(settings: &Settings) -> Result<Server, ToolError> {
        let text = |name, default: &str| settings.var(name).unwrap_or(default).to_owned();
        Ok(Server {
            protocol: Protocol::Windsurf {
                app_version: text("WS_APP_VER", "1.48.2"),
                server_version: text("WS_LS_VER", "1.9544.35"),
            },
            base_url: windsurf_address(settings)?,
            model: text("WS_MODEL", "MODEL_SWE_1_6_FAST"),
            key_variable: "WINDSURF_API_KEY",
        })
    }
}

impl CacheLimits {
    fn read(settings: &Settings) -> CacheLimits {
        let disabled = settings.var("FC_CACHE_DISABLED").unwrap_or_default();
        let lifetime_ms = match disabled.to_lowercase().as_str() {
            "1" | "true" | "yes" | "on" => 0,
            _ => integer(settings, "FC_CACHE_TTL_MS")
                .unwrap_or(300_000)
                .max(0),
        };
        let entries = integer(settings, "FC_CACHE_MAX_ENTRIES").filter(|&entries| entries > 0);
        CacheLimits {
            lifetime: Duration::from_millis(lifetime_ms as u64),
            entries: entries.unwrap_or(200) as usize,
        }
    }
}

fn integer(settings: &Settings, name: &str) -> Option<i64> {
    settings.var(name)?.parse().ok()
}

impl Options {
    /// `None` when the backend is the local one.
    pub fn read(
        settings: &Settings,
        max_turns: Option<usize>,
    ) -> Result<Option<Options>, ToolError> {
        let backend = settings.var("FC_BACKEND").unwrap_or("local");
        let server = match backend.to_lowercase().as_str() {
            "local" => return Ok(None),
            "openai" => Server::openai(settings)?,
            "windsurf" => Server::windsurf(settings)?,
            _ => {
                return Err(ToolError::invalid(
                    "FC_BACKEND names no backend. Use local, openai or windsurf.",
                ));
            }
        };
        let bounded = |name, default, least, most| {
            integer(settings, name)
                .unwrap_or(default)
                .clamp(least, most) as usize
        };
        Ok(Some(Options {
            proxy: proxy_for(&server.base_url, settings),
            protocol: server.protocol,
            base_url: server.base_url,
            model: server.model,
            key: settings.var(server.key_variable).map(str::to_owned),
            ca_file: settings.var("FC_CA_FILE").map(PathBuf::from),
            timeout: Duration::from_millis(bounded("FC_TIMEOUT_MS", 30_000, 1000, 300_000) as u64),
            limits: Limits {
                turns: max_turns.unwrap_or_else(|| bounded("FC_MAX_TURNS", 3, 1, 5)),
                commands: bounded("FC_MAX_COMMANDS", 8, 1, 20),
                result_lines: bounded("FC_RESULT_MAX_LINES", 50, 1, 500),
                line_chars: bounded("FC_LINE_MAX_CHARS", 250, 20, 10_000),
            },
            cache: CacheLimits::read(settings),
        }))
    }

    /// How many bytes the map of the project's folders may take in the first message.
    pub fn room_for_map(&self) -> usize {
        match self.protocol {
            // Ollama gives a model 4,096 tokens by default, and a request cannot ask for more.
            Protocol::OpenAi if self.base_url.port() == Some(OLLAMA_PORT) => 2_000,
            Protocol::OpenAi => 32_000,
            Protocol::Windsurf { .. } => 256_000,
        }
    }

    pub fn backend_name(&self) -> &'static str {
        match self.protocol {
            Protocol::OpenAi => "openai",
            Protocol::Windsurf { .. } => "windsurf",
        }
    }
}

/// A key that was read from another application's files goes to its own service or stays on this
/// machine.
fn windsurf_address(settings: &Settings) -> Result<Url, ToolError> {
    let written = settings.var("WS_BASE_URL");
    let url = address("WS_BASE_URL", written.unwrap_or(WINDSURF_ADDRESS))?;
    if written.is_some() && !is_loopback(&url) {
        return Err(ToolError::invalid(
            "WS_BASE_URL may only be a loopback address, such as http://127.0.0.1:8080.",
        ));
    }
    Ok(url)
}

fn address(variable: &str, written: &str) -> Result<Url, ToolError> {
    let url = Url::parse(written)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        ToolError::invalid(format!(
            "{variable} must be a URL that starts with http:// or https://."
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(vars: &[(&str, &str)]) -> Result<Option<Options>, ToolError> {
        let vars = vars
            .iter()
            .map(|&(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        Options::read(&Settings::from_variables(&vars), None)
    }

    #[test]
    fn the_windsurf_address_can_only_be_moved_to_this_machine() {
        let accepts =
            |address| read(&[("FC_BACKEND", "windsurf"), ("WS_BASE_URL", address)]).is_ok();
        assert!(
            [
                "http://127.0.0.1:9",
                "https://localhost:9/",
                "http://[::1]:9"
            ]
            .into_iter()
            .all(accepts)
        );
        let elsewhere = [
            "http://a.invalid",
            "http://127.0.0.1.a.invalid",
            "http://localhost@a.invalid",
            "localhost",
        ];
        assert!(!elsewhere.into_iter().any(accepts));
    }

    #[test]
    fn numbers_are_clamped_and_nonsense_takes_the_default() {
        let vars = [
            ("FC_BACKEND", "Windsurf"),
            ("FC_MAX_TURNS", "99"),
            ("FC_MAX_COMMANDS", "x"),
            ("FC_TIMEOUT_MS", "-1"),
        ];
        let options = read(&vars).unwrap().unwrap();
        assert_eq!(
            (
                options.limits.turns,
                options.limits.commands,
                options.timeout.as_millis()
            ),
            (5, 8, 1000)
        );
    }
}
