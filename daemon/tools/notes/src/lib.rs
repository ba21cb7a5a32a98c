//! Notes: what they are on, how they stay with their code, and the tools that read and write them.

mod anchor;
mod cache;
mod exchange;
mod fastgraph;
mod file;
mod home;
mod lookup;
mod placement;
mod recall;
mod trail;
mod write;

use std::path::Path;
use std::sync::Mutex;

use fgd_diff::OutlineCache;
use fgd_graph::Symbol;
use fgd_store::{NoteRow, Store};
use fgd_toolkit::text::{clip, joined};
use fgd_toolkit::{Context, NoteSource, ToolError, parse_arguments};
use serde_json::Value;

pub use self::anchor::Anchor;
use self::cache::NoteCache;
pub use self::cache::Notebook;
use self::trail::Trail;
pub use self::trail::dotted;

const KINDS: [&str; 5] = ["decision", "warning", "todo", "context", "adr"];
const DEFAULT_KIND: &str = "context";
const MAX_BODY_CHARS: usize = 20_000;
const MAX_SOURCE_CHARS: usize = 2000;

/// One for the whole daemon. Every method blocks.
pub struct Notes {
    cache: Mutex<NoteCache>,
    outlines: OutlineCache,
}

impl Notes {
    /// Touches nothing: the database is made when the first note or checkpoint is written.
    pub fn open(data_dir: &Path) -> Notes {
        Notes {
            cache: NoteCache::new(Store::new(data_dir)).into(),
            outlines: OutlineCache::default(),
        }
    }

    pub fn outlines(&self) -> &OutlineCache {
        &self.outlines
    }

    pub fn call(
        &self,
        tool: &str,
        arguments: Value,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        match tool {
            "remember" => self.remember(parse_arguments(arguments)?, context),
            "recall" => self.recall(parse_arguments(arguments)?, context),
            "forget" => self.forget(parse_arguments(arguments)?, context),
            _ => Err(ToolError::invalid(format!(
                "There is no notes tool `{tool}`."
            ))),
        }
    }
}

impl NoteSource for Notes {
    fn notes_on(
        &self,
        context: &Context<'_>,
        symbols: &[Symbol<'_>],
    ) -> Result<Vec<fgd_toolkit::Note>, ToolError> {
        self.attached_notes(context, symbols)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    pub id: i64,
    /// As it was written. The trail has where the code went.
    pub anchor: Anchor,
    pub kind: String,
    pub body: String,
    pub source: String,
    pub created_at: f64,
    /// The hash of its symbol's text when it was written, or when an imported note was first
    /// placed.
    pub code: Option<u64>,
    pub trail: Trail,
}

impl Note {
    /// A note of a user's, with no anchor or time yet.
    fn checked(kind: &str, body: &str, source: &str) -> Result<Note, ToolError> {
        let (body, source) = (body.trim(), source.trim());
        if body.is_empty() {
            return Err(ToolError::invalid(
                "The body is empty. Write what should be remembered.",
            ));
        }
        for (what, text, limit) in [
            ("body", body, MAX_BODY_CHARS),
            ("source", source, MAX_SOURCE_CHARS),
        ] {
            let length = text.chars().count();
            if length > limit {
                return Err(ToolError::invalid(format!(
                    "The {what} has {length} characters, and the limit is {limit}. Shorten it."
                )));
            }
        }
        let kind = known_kind(if kind.trim().is_empty() {
            DEFAULT_KIND
        } else {
            kind
        })?;
        Ok(Note {
            kind: kind.to_owned(),
            body: body.to_owned(),
            source: source.to_owned(),
            ..Note::default()
        })
    }

    fn from_row(row: NoteRow) -> Note {
        Note {
            id: row.id,
            anchor: Anchor::parse(&row.anchor).unwrap_or_default(),
            kind: row.kind,
            body: row.body,
            source: row.source,
            created_at: row.created_at,
            code: row.code,
            // A trail can be picked up again, so one that does not parse must not cost the note.
            trail: serde_json::from_str(&row.trail).unwrap_or_default(),
        }
    }

    fn to_row(&self) -> NoteRow {
        NoteRow {
            id: self.id,
            anchor: self.anchor.to_string(),
            kind: self.kind.clone(),
            body: self.body.clone(),
            source: self.source.clone(),
            created_at: self.created_at,
            code: self.code,
            trail: serde_json::json!(self.trail).to_string(),
        }
    }

    /// The same for a note wherever it is imported.
    pub fn identity(&self) -> i64 {
        stable_hash(&format!("{}\0{}\0{}", self.anchor, self.kind, self.body))
    }

    /// Where it was written, then every place that it has followed its code to.
    pub fn places(&self) -> impl Iterator<Item = &Anchor> {
        std::iter::once(&self.anchor).chain(&self.trail.places)
    }
}

fn known_kind(written: &str) -> Result<&'static str, ToolError> {
    let unknown = || {
        ToolError::invalid(format!(
            "There is no kind `{}`. Give one of: {}.",
            clip(written, 50),
            joined(KINDS)
        ))
    };
    KINDS
        .into_iter()
        .find(|kind| kind.eq_ignore_ascii_case(written.trim()))
        .ok_or_else(unknown)
}

fn stable_hash(text: &str) -> i64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes()).cast_signed()
}

fn failed(error: fgd_store::StoreError) -> ToolError {
    ToolError::failed(error.to_string())
}
