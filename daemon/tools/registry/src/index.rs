//! `registry.json` and `stats.json`. One odd entry costs that entry, never the document.

use fgd_toolkit::ToolError;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::reader::{not_json, plain};

const SUGGESTIONS: usize = 5;
const SUGGESTION_DISTANCE: usize = 3;
const MAX_RENAMES: usize = 10;

pub struct Index {
    pub entries: Vec<Entry>,
}

pub struct Entry(Map<String, Value>);

#[derive(Serialize, Deserialize)]
pub struct Concept {
    pub term: String,
    #[serde(default)]
    pub entries: u64,
    #[serde(default)]
    pub samples: Vec<String>,
}

impl Index {
    pub fn parse(body: &[u8]) -> Result<Index, String> {
        let (document, entries) = with_list(body, "entries")?;
        if let Some(version) = document.get("schema_version")
            && version.as_f64() != Some(1.0)
        {
            return Err(format!(
                "its schema_version is {}, and this fgd reads 1",
                plain(&version.to_string())
            ));
        }
        let entries = entries.into_iter().filter_map(|entry| match entry {
            Value::Object(fields) if fields.get("id").is_some_and(Value::is_string) => {
                Some(Entry(fields))
            }
            _ => None,
        });
        Ok(Index {
            entries: entries.collect(),
        })
    }

    /// The entry with this id in any case, or the one that it was renamed to. A revoked entry is an
    /// error.
    pub fn find(&self, id: &str) -> Result<Option<&Entry>, ToolError> {
        let named = |id: &str| {
            let exact = self.entries.iter().find(|entry| entry.id() == id);
            exact.or_else(|| {
                self.entries
                    .iter()
                    .find(|entry| entry.id().eq_ignore_ascii_case(id))
            })
        };
        let mut found = None;
        for entry in std::iter::successors(named(id), |entry| named(entry.text("renamed_to")))
            .take(MAX_RENAMES)
        {
            if entry.status() == "revoked" {
                let message = format!(
                    "The graph of {} was revoked and must not be used. list_repos shows the \
                     others.",
                    plain(entry.id())
                );
                return Err(ToolError::invalid(message)
                    .with("id", entry.id())
                    .with("status", "revoked"));
            }
            found = Some(entry);
        }
        Ok(found)
    }

    /// Like [`Index::find`], but an unknown id is an error too.
    pub fn require(&self, id: &str) -> Result<&Entry, ToolError> {
        let id = id.trim();
        self.find(id)?.ok_or_else(|| {
            let suggestions = self.similar(id);
            ToolError::not_found(unknown(id, &suggestions)).with("suggestions", suggestions)
        })
    }

    /// The ids that `id` may be a misspelling of, nearest first.
    pub fn similar(&self, id: &str) -> Vec<&str> {
        let id = id.to_lowercase();
        let ids = self
            .entries
            .iter()
            .filter(|entry| entry.status() != "revoked")
            .map(Entry::id);
        let ids = ids.filter(|other| {
            other.len().abs_diff(id.len()) <= SUGGESTION_DISTANCE && other.len() <= 201
        });
        let mut near: Vec<_> = ids
            .map(|other| (strsim::levenshtein(&id, &other.to_lowercase()), other))
            .collect();
        near.retain(|(distance, _)| *distance <= SUGGESTION_DISTANCE);
        near.sort_unstable();
        near.into_iter()
            .take(SUGGESTIONS)
            .map(|(_, other)| other)
            .collect()
    }
}

pub fn unknown(id: &str, suggestions: &[&str]) -> String {
    match suggestions {
        [] => format!(
            "The registry has no graph for {}. list_repos shows what it has.",
            plain(id)
        ),
        _ => format!(
            "The registry has no graph for {}. Did you mean: {}",
            plain(id),
            plain(&suggestions.join(", "))
        ),
    }
}

impl Entry {
    pub fn id(&self) -> &str {
        self.text("id")
    }

    /// Empty when the field is absent or no string.
    pub fn text(&self, field: &str) -> &str {
        self.0.get(field).and_then(Value::as_str).unwrap_or("")
    }

    pub fn status(&self) -> &str {
        Some(self.text("status"))
            .filter(|status| !status.is_empty())
            .unwrap_or("ok")
    }

    pub fn tags(&self) -> Vec<&str> {
        self.0
            .get("tags")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    /// Those of the fields that the entry has, nulls included.
    pub fn pick(&self, fields: &[&str]) -> Map<String, Value> {
        fields
            .iter()
            .filter_map(|&field| Some((field.to_owned(), self.0.get(field)?.clone())))
            .collect()
    }
}

pub fn parse_concepts(body: &[u8]) -> Result<Vec<Concept>, String> {
    let (_, concepts) = with_list(body, "concepts")?;
    Ok(concepts
        .into_iter()
        .filter_map(|concept| serde_json::from_value(concept).ok())
        .collect())
}

fn with_list(body: &[u8], key: &str) -> Result<(Map<String, Value>, Vec<Value>), String> {
    let mut document: Map<String, Value> = serde_json::from_slice(body).map_err(not_json)?;
    match document.remove(key) {
        Some(Value::Array(list)) => Ok((document, list)),
        _ => Err(format!("it has no `{key}` array")),
    }
}
