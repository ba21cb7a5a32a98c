//! The entry that makes a client run `fgd-mcp`.

use std::iter;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::{Value, json};

use super::document::Document;
use super::file::UserFile;
use super::{Client, Target, path_text};

/// An entry that is there keeps the user's own arguments and variables.
pub(super) fn add(client: Client, file: &UserFile, target: &Target) -> anyhow::Result<String> {
    let mut document = Document::parse(&file.path, &file.text)?;
    let keys = client.entry_path(&document.value);
    let key = |below: &[&'static str]| [&keys, below].concat();
    let program = target.installation.program("fgd-mcp");
    let program = path_text(&program)?;
    let fresh = client.new_entry(program);
    let entry = document.get(&keys).clone();
    if entry.is_null() {
        document.put(&keys, Some(&fresh))?;
    } else {
        let current = program_of(&entry)
            .context("its `fgd` entry runs no program. Remove that entry first")?;
        let command = match &entry["command"] {
            Value::Array(words) => iter::once(program.into())
                .chain(words.iter().skip(1).cloned())
                .collect(),
            _ => fresh["command"].clone(),
        };
        if current != program {
            document.put(&key(&["command"]), Some(&command))?;
        }
    }
    // Codex otherwise shows the model no tool until it searches for one. It cannot load only some
    // of them.
    let omitted_from = key(&["omit_tools_from"]);
    if client == Client::Codex && document.get(&omitted_from).is_null() {
        document.put(&omitted_from, Some(&json!(["deferred"])))?;
    }
    if let Some(home) = &target.home {
        let home = Value::from(path_text(home)?);
        let variable = key(&[client.environment_key(), "FGD_HOME"]);
        if *document.get(&variable) != home {
            document.put(&variable, Some(&home))?;
        }
    }
    Ok(document.text())
}

pub(super) fn remove(client: Client, file: &UserFile, text: &str) -> anyhow::Result<String> {
    let mut document = Document::parse(&file.path, text)?;
    let keys = client.entry_path(&document.value);
    if document.get(&keys).is_null() {
        return Ok(text.to_owned());
    }
    document.put(&keys, None)?;
    document.prune(&keys[..keys.len() - 1], file)
}

/// The entry in `text`, on one line.
pub(super) fn describe(client: Client, file: &Path, text: &str) -> anyhow::Result<String> {
    let document = Document::parse(file, text)?;
    let keys = client.entry_path(&document.value);
    Ok(format!("{} = {}", keys.join("."), document.get(&keys)))
}

/// The program that fgd's entry in a client's file runs.
pub fn configured_program(client: Client, path: &Path) -> anyhow::Result<Option<PathBuf>> {
    let file = UserFile::read(path.to_owned())?;
    let document = Document::parse(path, &file.text)
        .with_context(|| format!("{} does not parse", path.display()))?;
    let entry = document.get(&client.entry_path(&document.value));
    Ok(program_of(entry).map(PathBuf::from))
}

fn program_of(entry: &Value) -> Option<&str> {
    let command = &entry["command"];
    command.as_str().or(command[0].as_str())
}
