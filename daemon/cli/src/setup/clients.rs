//! The MCP clients that `fgd setup` knows: where each keeps its servers, and in what shape.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use directories::BaseDirs;
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    Vscode,
    Codex,
    Gemini,
    Opencode,
    Windsurf,
    Zed,
}

/// A client's user-wide configuration.
pub struct Location {
    pub file: PathBuf,
    /// The client counts as installed if the file or its own folder exists.
    pub installed: bool,
}

impl Client {
    pub fn title(self) -> &'static str {
        match self {
            Client::ClaudeCode => "Claude Code",
            Client::ClaudeDesktop => "Claude Desktop",
            Client::Cursor => "Cursor",
            Client::Vscode => "VS Code",
            Client::Codex => "Codex",
            Client::Gemini => "Gemini CLI",
            Client::Opencode => "OpenCode",
            Client::Windsurf => "Windsurf",
            Client::Zed => "Zed",
        }
    }

    pub fn locate(self, user: &BaseDirs) -> Location {
        let home = user.home_dir();
        let variable = |name| {
            std::env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let xdg = variable("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
        // Some programs use ~/.config on macOS too.
        let unix_style = if cfg!(windows) {
            user.config_dir()
        } else {
            &xdg
        };
        let first_existing =
            |preferred: PathBuf, other: PathBuf| if preferred.exists() { preferred } else { other };
        let file = match self {
            Client::ClaudeCode => variable("CLAUDE_CONFIG_DIR")
                .unwrap_or_else(|| home.into())
                .join(".claude.json"),
            Client::ClaudeDesktop => {
                // The Microsoft Store's build reads a private copy of the roaming folder.
                let packaged = user
                    .data_local_dir()
                    .join("Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude");
                first_existing(packaged, user.config_dir().join("Claude"))
                    .join("claude_desktop_config.json")
            }
            Client::Cursor => home.join(".cursor/mcp.json"),
            Client::Vscode => user.config_dir().join("Code/User/mcp.json"),
            Client::Codex => variable("CODEX_HOME")
                .unwrap_or_else(|| home.join(".codex"))
                .join("config.toml"),
            Client::Gemini => home.join(".gemini/settings.json"),
            Client::Opencode => first_existing(
                xdg.join("opencode/opencode.jsonc"),
                xdg.join("opencode/opencode.json"),
            ),
            // Its later releases are called Devin Desktop.
            Client::Windsurf => first_existing(
                unix_style.join("devin/mcp_config.json"),
                home.join(".codeium/windsurf/mcp_config.json"),
            ),
            Client::Zed => unix_style.join("zed/settings.json"),
        };
        let folder = file
            .parent()
            .filter(|folder| *folder != home)
            .map_or_else(|| home.join(".claude"), Path::to_owned);
        Location {
            installed: file.exists() || folder.exists(),
            file: file.components().collect(),
        }
    }

    /// The keys that lead to fgd's entry in `config`, the client's whole file.
    pub fn entry_path(self, config: &Value) -> Vec<&'static str> {
        let table: &[&str] = match self {
            Client::Vscode => &["servers"],
            Client::Codex => &["mcp_servers"],
            // OpenCode 2 has its own shape, and reads that of OpenCode 1 as well.
            Client::Opencode
                if config["mcp"]["servers"].is_object() && config["mcp"]["fgd"].is_null() =>
            {
                &["mcp", "servers"]
            }
            Client::Opencode => &["mcp"],
            Client::Zed => &["context_servers"],
            _ => &["mcpServers"],
        };
        [table, &["fgd"]].concat()
    }

    pub fn new_entry(self, program: &str) -> Value {
        match self {
            Client::ClaudeCode | Client::Cursor | Client::Vscode => {
                json!({"type": "stdio", "command": program, "args": []})
            }
            Client::Opencode => json!({"type": "local", "command": [program]}),
            _ => json!({"command": program, "args": []}),
        }
    }

    pub fn environment_key(self) -> &'static str {
        if self == Client::Opencode {
            "environment"
        } else {
            "env"
        }
    }
}
