//! `list_repos`.

use fgd_toolkit::catalogue::ListRepos;
use fgd_toolkit::text::counted;
use fgd_toolkit::{Answer, Document, Format, Hint, MAX_ANSWER_BYTES, Reply, ToolError, line};
use serde::Serialize;
use serde_json::{Value, json};

use crate::index::Entry;
use crate::reader::{Reader, fitting, plain};

pub fn list_repos(arguments: ListRepos, reader: &Reader<'_>) -> Result<Reply, ToolError> {
    let ListRepos {
        format,
        tag,
        status,
        limit,
        offset,
    } = arguments;
    let index = reader.index()?;
    let is_wanted = |entry: &&Entry| {
        format
            .as_ref()
            .is_none_or(|format| entry.text("format") == format)
            && status
                .as_ref()
                .is_none_or(|status| entry.status() == status)
            && tag
                .as_ref()
                .is_none_or(|tag| entry.tags().contains(&tag.as_str()))
    };
    let wanted: Vec<_> = index.entries.iter().filter(is_wanted).collect();
    let stale = reader.stale();
    // The JSON view is a bare array, so `stale`, `total` and `next_offset` go on its rows.
    let to_row = |entry: &&Entry| {
        let mut row = row_of(entry);
        if !stale.is_empty() {
            row["stale"] = json!(stale);
        }
        row
    };
    let page = wanted
        .iter()
        .skip(offset)
        .take(limit.unwrap_or(usize::MAX).max(1));
    let rows = fitting(page.map(to_row), MAX_ANSWER_BYTES - 2000);
    let next_offset = Some(offset.saturating_add(rows.len())).filter(|&next| next < wanted.len());
    let mut listing = Listing {
        rows,
        total: wanted.len(),
        next_offset,
    };
    if reader.caller.settings.format != Format::Json {
        return Ok(reader.reply(&listing));
    }
    if let (Some(last), Some(next)) = (listing.rows.last_mut(), next_offset) {
        last["total"] = wanted.len().into();
        last["next_offset"] = next.into();
    }
    let rows = Value::Array(listing.rows);
    if rows.to_string().len() > MAX_ANSWER_BYTES {
        return Err(ToolError::failed(format!(
            "The registry's entry at offset {offset} is too large to show. Ask for the next offset."
        )));
    }
    Ok(Reply::json(&rows))
}

fn row_of(entry: &Entry) -> Value {
    let mut row = json!({
        "id": entry.id(),
        "format": plain(entry.text("format")),
        "description": plain(entry.text("description")),
        "status": entry.status(),
        "tags": entry.tags(),
        "last_synced": null,
        "graph_url": null,
    });
    for (key, value) in entry.pick(&["last_synced", "graph_url", "renamed_to"]) {
        row[key] = value;
    }
    if entry.status() == "revoked" {
        row["graph_url"] = Value::Null;
    }
    row
}

#[derive(Serialize)]
struct Listing {
    rows: Vec<Value>,
    total: usize,
    next_offset: Option<usize>,
}

impl Answer for Listing {
    fn write(&self, out: &mut Document) {
        line!(out, "{}", counted(self.total, "graph"));
        for row in &self.rows {
            let text = |key: &str| plain(row[key].as_str().unwrap_or(""));
            let labelled = |label: &str, text: String| {
                if text.is_empty() {
                    text
                } else {
                    format!("  {label}{text}")
                }
            };
            let tags: Vec<_> = row["tags"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .collect();
            let rest = [
                ("renamed to ", text("renamed_to")),
                ("tags ", plain(&tags.join(","))),
                ("synced ", text("last_synced")),
                ("", text("graph_url")),
            ];
            let rest: String = rest
                .into_iter()
                .map(|(label, text)| labelled(label, text))
                .collect();
            line!(
                out,
                "{}  {}  {}{rest}",
                text("id"),
                text("format"),
                text("status")
            );
            if !text("description").is_empty() {
                line!(out, "  {}", text("description"));
            }
        }
        if let Some(next) = self.next_offset {
            out.line(("more: ", Hint::default().with("offset", next)));
        }
    }
}
