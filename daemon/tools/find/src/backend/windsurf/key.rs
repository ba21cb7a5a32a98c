//! The user's own Windsurf key: from a variable, or from their own installation.

use std::path::{Path, PathBuf};

use fgd_client::UserFolders;
use fgd_toolkit::catalogue::ExtractWindsurfKey;
use fgd_toolkit::text::joined;
use fgd_toolkit::{Answer, Caller, Document, Reply, ToolError, line};
use rusqlite::{Connection, OpenFlags};
use serde::Serialize;
use serde_json::Value;
use toml_edit::DocumentMut;

use crate::options::{Options, Protocol};

#[rustfmt::skip]
const KEY_NAMES: [&str; 9] = [
    "api_key", "apiKey", "devin_api_key", "devinApiKey", "windsurf_api_key", "windsurfApiKey", "access_token",
    "accessToken", "token",
];

pub(super) struct FoundKey {
    pub key: String,
    source: String,
}

/// Says where the key was found, and shows too little of it to be of use.
pub fn extract_windsurf_key(
    _: ExtractWindsurfKey,
    caller: &Caller<'_>,
) -> Result<Reply, ToolError> {
    let settings = caller.settings;
    let options = Options::read(settings, None)?
        .filter(|options| matches!(options.protocol, Protocol::Windsurf { .. }));
    let options = options
        .ok_or_else(|| ToolError::invalid("No key is looked for unless FC_BACKEND is windsurf."))?;
    let FoundKey { key, source } = find(options.key.as_deref()).map_err(|tried| {
        let tried = joined(tried.iter().map(|path| path.display()));
        ToolError::not_found(format!(
            "No Windsurf key was found. Set WINDSURF_API_KEY, or sign in to Windsurf or Devin. \
             Tried: {tried}"
        ))
    })?;
    let length = key.chars().count();
    let end: String = key.chars().skip(length - (length / 8).min(4)).collect();
    Ok(Reply::standalone(
        &MaskedKey {
            masked: format!("****{end}"),
            length,
            source,
        },
        settings,
    ))
}

#[derive(Serialize)]
struct MaskedKey {
    masked: String,
    length: usize,
    source: String,
}

impl Answer for MaskedKey {
    fn write(&self, out: &mut Document) {
        line!(
            out,
            "Windsurf key {} ({} characters), from {}",
            self.masked,
            self.length,
            self.source
        );
    }
}

/// The key, or the files that were tried.
pub(super) fn find(from_variable: Option<&str>) -> Result<FoundKey, Vec<PathBuf>> {
    if let Some(key) = from_variable {
        return Ok(FoundKey {
            key: key.to_owned(),
            source: "WINDSURF_API_KEY".into(),
        });
    }
    let folders = UserFolders::from_environment().map_err(|_| Vec::new())?;
    let devin =
        cfg!(target_os = "linux").then(|| folders.home.join(".local/share/devin/credentials.toml"));
    let states = ["Devin", "Deviv", "Windsurf"].map(|app| {
        folders
            .config
            .join(app)
            .join("User/globalStorage/state.vscdb")
    });
    let paths: Vec<_> = devin.into_iter().chain(states).collect();
    let found = paths.iter().find_map(|path| {
        let key = if path.ends_with("credentials.toml") {
            from_credentials(path)
        } else {
            from_editor_state(path)
        }?;
        (key.len() > 10).then(|| FoundKey {
            key,
            source: path.display().to_string(),
        })
    });
    found.ok_or(paths)
}

fn from_credentials(path: &Path) -> Option<String> {
    let text = std::fs::read_to_string(path).ok()?;
    let document = text.parse::<DocumentMut>().unwrap_or_default();
    let tables = || {
        std::iter::once(document.as_table())
            .chain(document.iter().filter_map(|(_, item)| item.as_table()))
    };
    let named = KEY_NAMES
        .iter()
        .find_map(|name| tables().find_map(|table| table.get(name)?.as_str()));
    let mut words = text
        .split(|character: char| !character.is_ascii_alphanumeric() && !"-_".contains(character));
    named
        .or_else(|| words.find(|word| word.starts_with("sk-")))
        .map(str::to_owned)
}

fn from_editor_state(path: &Path) -> Option<String> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?;
    let query = "SELECT CAST(value AS TEXT) FROM ItemTable WHERE key = 'windsurfAuthStatus'";
    let status: String = database.query_row(query, [], |row| row.get(0)).ok()?;
    Some(
        serde_json::from_str::<Value>(&status).ok()?["apiKey"]
            .as_str()?
            .to_owned(),
    )
}
