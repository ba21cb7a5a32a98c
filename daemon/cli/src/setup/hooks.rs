//! The entries that make a client run `fgd hook` after its own tools.

use anyhow::ensure;
use serde_json::{Value, json};

use super::document::Document;
use super::file::UserFile;
use super::{Client, Target, path_text, shell_word};

/// OpenCode has no hooks that run a command, so it gets a plugin that does.
const PLUGIN: &str = include_str!("opencode-plugin.js");
const PLUGIN_COMMAND: &str = r#"["fgd", "hook"]"#;
const TIMEOUT_S: u32 = 5;

pub(super) fn add(client: Client, file: &UserFile, target: &Target) -> anyhow::Result<String> {
    if client == Client::Opencode {
        ensure!(
            file.text.is_empty() || is_our_plugin(&file.text),
            "it is a plugin of your own. Rename it first"
        );
        return plugin(target);
    }
    let mut document = Document::parse(&file.path, &file.text)?;
    let keys = list_path(client);
    let command = shell_command(client, target)?;
    match find_ours(document.get(&keys)) {
        Some(index) if *command_of(&document.get(&keys)[index]) == command => {}
        stale => {
            if let Some(index) = stale {
                document.remove_item(&keys, index)?;
            }
            document.push(&keys, &group(client, &command))?;
        }
    }
    Ok(document.text())
}

pub(super) fn remove(client: Client, file: &UserFile, text: &str) -> anyhow::Result<String> {
    if client == Client::Opencode {
        return Ok(if is_our_plugin(text) { "" } else { text }.to_owned());
    }
    let mut document = Document::parse(&file.path, text)?;
    let keys = list_path(client);
    let Some(index) = find_ours(document.get(&keys)) else {
        return Ok(text.to_owned());
    };
    document.remove_item(&keys, index)?;
    document.prune(&keys, file)
}

fn list_path(client: Client) -> [&'static str; 2] {
    match client {
        Client::Gemini => ["hooks", "AfterTool"],
        _ => ["hooks", "PostToolUse"],
    }
}

fn group(client: Client, command: &str) -> Value {
    let tools = match client {
        Client::Gemini => "^(replace|write_file|grep_search|run_shell_command)$",
        Client::Codex => "^(apply_patch|Bash)$",
        _ => "Edit|MultiEdit|Write|Grep|Bash",
    };
    let timeout = match client {
        Client::Gemini => TIMEOUT_S * 1000,
        _ => TIMEOUT_S,
    };
    let hook = json!({"type": "command", "command": command, "timeout": timeout});
    json!({"matcher": tools, "hooks": [hook]})
}

/// The place of the group that holds fgd's hook and none of the user's.
fn find_ours(groups: &Value) -> Option<usize> {
    groups.as_array()?.iter().position(|group| {
        let words = command_of(group).as_str().and_then(shlex::split);
        let runs_the_hook = |pair: &[String]| {
            let name = pair[0].rsplit('/').next();
            matches!(name, Some("fgd" | "fgd.exe")) && pair[1] == "hook"
        };
        group["hooks"][1].is_null() && words.unwrap_or_default().windows(2).any(runs_the_hook)
    })
}

fn command_of(group: &Value) -> &Value {
    &group["hooks"][0]["command"]
}

fn shell_command(client: Client, target: &Target) -> anyhow::Result<String> {
    let mut command = shell_word(&target.installation.program("fgd"))? + " hook";
    if let Some(home) = &target.home {
        command += &format!(" --home {}", shell_word(home)?);
    }
    // PowerShell takes a quoted path for a string to print. Claude Code uses Git's bash there.
    if cfg!(windows) && client != Client::ClaudeCode && command.starts_with(['\'', '"']) {
        command.insert_str(0, "& ");
    }
    Ok(command)
}

fn plugin(target: &Target) -> anyhow::Result<String> {
    let program = target.installation.program("fgd");
    let mut words = vec![path_text(&program)?, "hook"];
    if let Some(home) = &target.home {
        words.extend(["--home", path_text(home)?]);
    }
    Ok(PLUGIN.replace(PLUGIN_COMMAND, &serde_json::to_string(&words)?))
}

fn is_our_plugin(text: &str) -> bool {
    text.lines().next() == PLUGIN.lines().next()
}
