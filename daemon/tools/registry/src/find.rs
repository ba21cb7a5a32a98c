//! `find_graph_for_repo`.

use fgd_git::Checkout;
use fgd_toolkit::catalogue::FindGraphForRepo;
use fgd_toolkit::text::counted;
use fgd_toolkit::{Answer, Document, Reply, ToolError, line};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::github::{id_in, is_id};
use crate::index::unknown;
use crate::reader::{Reader, plain};

const FIELDS: [&str; 9] = [
    "id",
    "format",
    "graph_url",
    "status",
    "renamed_to",
    "last_synced",
    "last_sha",
    "source_sha",
    "head_sha",
];

pub fn find_graph_for_repo(
    arguments: FindGraphForRepo,
    reader: &Reader<'_>,
) -> Result<Reply, ToolError> {
    let ids = wanted_ids(&arguments, reader)?;
    let index = reader.index()?;
    for id in &ids {
        let Some(entry) = index.find(id)? else {
            continue;
        };
        let mut fields = entry.pick(&FIELDS);
        if !entry.id().eq_ignore_ascii_case(id) {
            fields.insert("renamed_from".into(), id.as_str().into());
        }
        if let Some(behind) = entry
            .pick(&["commits_behind"])
            .values()
            .find_map(Value::as_u64)
        {
            let drift = if behind == 0 {
                "up to date".to_owned()
            } else {
                format!("behind by {}", counted(behind as usize, "commit"))
            };
            fields.extend([
                ("commits_behind".into(), behind.into()),
                ("drift_summary".into(), drift.into()),
            ]);
        }
        return Ok(reader.reply(&Found {
            found: true,
            fields,
        }));
    }
    Ok(reader.reply(&Unknown {
        found: false,
        id: &ids[0],
        suggestions: index.similar(&ids[0]),
    }))
}

/// At least one id. A fork has several remotes, any of which may have a graph.
fn wanted_ids(arguments: &FindGraphForRepo, reader: &Reader<'_>) -> Result<Vec<String>, ToolError> {
    let id = arguments.id.as_deref().unwrap_or_default().trim();
    let url = arguments.github_url.as_deref().unwrap_or_default().trim();
    if !id.is_empty() {
        let malformed = || {
            ToolError::invalid(format!(
                "`{}` is not an id. Give owner/repo, or an address as github_url.",
                plain(id)
            ))
        };
        return is_id(id).then(|| vec![id.to_owned()]).ok_or_else(malformed);
    }
    if !url.is_empty() {
        let message =
            "github_url names no GitHub repository. Give one like https://github.com/owner/repo.";
        return Ok(vec![id_in(url).ok_or_else(|| ToolError::invalid(message))?]);
    }
    let remotes = reader
        .caller
        .folder
        .ok()
        .and_then(Checkout::around)
        .map(|checkout| checkout.remote_urls());
    let remotes = remotes
        .transpose()
        .map_err(|error| ToolError::failed(error.to_string()))?
        .unwrap_or_default();
    // As a remote, `a/b` is a folder.
    let ids: Vec<_> = remotes
        .iter()
        .filter(|url| !is_id(url))
        .filter_map(|url| id_in(url))
        .collect();
    if ids.is_empty() {
        return Err(ToolError::invalid(
            "Give id or github_url: this project has no GitHub remote.",
        ));
    }
    Ok(ids)
}

#[derive(Serialize)]
struct Found {
    found: bool,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

impl Answer for Found {
    fn write(&self, out: &mut Document) {
        for (key, value) in &self.fields {
            if let Some(text) = value.as_str() {
                line!(out, "{key} {}", plain(text));
            }
        }
    }
}

#[derive(Serialize)]
struct Unknown<'a> {
    found: bool,
    id: &'a str,
    suggestions: Vec<&'a str>,
}

impl Answer for Unknown<'_> {
    fn write(&self, out: &mut Document) {
        line!(out, "{}", unknown(self.id, &self.suggestions));
    }
}
