//! The MCP clients that `fgd setup` knows: where each keeps its servers, and in what shape.

use std::path::PathBuf;

use clap::ValueEnum;
use fgd_client::{UserFolders, folder_in};
use serde_json::{Value, json};

use super::Part;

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

    pub fn is_installed(self, user: &UserFolders) -> bool {
        self.folder(user).exists() || self.servers_file(user).exists()
    }

    /// The user-wide file that holds a part, if the client can have that part.
    pub(super) fn file(self, part: Part, user: &UserFolders) -> Option<PathBuf> {
        let folder = self.folder(user);
        let file = match (part, self) {
            (Part::Server, _) => self.servers_file(user),
            (Part::Hooks, Client::ClaudeCode | Client::Gemini) => folder.join("settings.json"),
            (Part::Hooks, Client::Codex) => folder.join("hooks.json"),
            (Part::Hooks, Client::Opencode) => folder.join("plugins/fgd.js"),
            (Part::Instructions, Client::ClaudeCode) => folder.join("CLAUDE.md"),
            (Part::Instructions, Client::Gemini) => folder.join("GEMINI.md"),
            (Part::Instructions, Client::Codex) => {
                filled_or(folder.join("AGENTS.override.md"), folder.join("AGENTS.md"))
            }
            // Without a file of its own it reads Claude Code's, which a new one would hide.
            (Part::Instructions, Client::Opencode) if !folder.join("AGENTS.md").exists() => {
                filled_or(
                    user.home.join(".claude/CLAUDE.md"),
                    folder.join("AGENTS.md"),
                )
            }
            (Part::Instructions, Client::Opencode) => folder.join("AGENTS.md"),
            _ => return None,
        };
        Some(file.components().collect())
    }

    pub fn servers_file(self, user: &UserFolders) -> PathBuf {
        let folder = self.folder(user);
        let file = match self {
            // It prefers the file of its early releases, where that is still there.
            Client::ClaudeCode => {
                let place = folder_in("CLAUDE_CONFIG_DIR").unwrap_or_else(|| user.home.clone());
                filled_or(folder.join(".config.json"), place.join(".claude.json"))
            }
            Client::ClaudeDesktop => folder.join("claude_desktop_config.json"),
            Client::Cursor | Client::Vscode => folder.join("mcp.json"),
            Client::Codex => folder.join("config.toml"),
            Client::Gemini | Client::Zed => folder.join("settings.json"),
            Client::Opencode => {
                existing_or(folder.join("opencode.jsonc"), folder.join("opencode.json"))
            }
            Client::Windsurf => folder.join("mcp_config.json"),
        };
        file.components().collect()
    }

    fn folder(self, user: &UserFolders) -> PathBuf {
        let home = &user.home;
        // Some programs use ~/.config on macOS too.
        let unix_style = if cfg!(windows) {
            &user.config
        } else {
            &user.xdg_config
        };
        match self {
            Client::ClaudeCode => {
                folder_in("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude"))
            }
            // The Microsoft Store's build reads a private copy of the roaming folder.
            Client::ClaudeDesktop => {
                let packaged = "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude";
                existing_or(user.local.join(packaged), user.config.join("Claude"))
            }
            Client::Cursor => home.join(".cursor"),
            Client::Vscode => user.config.join("Code/User"),
            Client::Codex => folder_in("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
            // Unlike the others' variables, this one stands for the home directory.
            Client::Gemini => folder_in("GEMINI_CLI_HOME")
                .unwrap_or_else(|| home.clone())
                .join(".gemini"),
            Client::Opencode => user.xdg_config.join("opencode"),
            // Its later releases are called Devin Desktop.
            Client::Windsurf if unix_style.join("devin/mcp_config.json").exists() => {
                unix_style.join("devin")
            }
            Client::Windsurf => home.join(".codeium/windsurf"),
            Client::Zed => unix_style.join("zed"),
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

fn existing_or(preferred: PathBuf, other: PathBuf) -> PathBuf {
    if preferred.exists() { preferred } else { other }
}

/// For clients that pass over an empty file.
fn filled_or(preferred: PathBuf, other: PathBuf) -> PathBuf {
    let is_filled = preferred.metadata().is_ok_and(|file| file.len() > 0);
    if is_filled { preferred } else { other }
}
