use fgd_store::NoteRow;
use fgd_toolkit::ToolError;
use fgd_toolkit::text::{clip, joined};

use crate::Anchor;
use crate::following::Trail;

const KINDS: [&str; 5] = ["decision", "warning", "todo", "context", "adr"];
pub const DEFAULT_KIND: &str = "context";
const MAX_BODY_CHARS: usize = 20_000;
const MAX_SOURCE_CHARS: usize = 2000;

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
    pub(crate) fn checked(kind: &str, body: &str, source: &str) -> Result<Note, ToolError> {
        let body = within_limit("body", body, MAX_BODY_CHARS)?;
        let source = within_limit("source", source, MAX_SOURCE_CHARS)?;
        if body.is_empty() {
            return Err(ToolError::invalid(
                "The body is empty. Write what should be remembered.",
            ));
        }
        let kind = if kind.trim().is_empty() {
            DEFAULT_KIND
        } else {
            known_kind(kind)?
        };
        Ok(Note {
            kind: kind.to_owned(),
            body,
            source,
            ..Note::default()
        })
    }

    pub(crate) fn from_row(row: NoteRow) -> Note {
        // Neither an anchor nor a trail that does not parse may cost the note.
        Note {
            id: row.id,
            anchor: Anchor::parse(&row.anchor).unwrap_or_default(),
            kind: row.kind,
            body: row.body,
            source: row.source,
            created_at: row.created_at,
            code: row.code,
            trail: serde_json::from_str(&row.trail).unwrap_or_default(),
        }
    }

    pub(crate) fn to_row(&self) -> NoteRow {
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

    /// Rewrites paths that start at `folder` so that they start at the root.
    pub(crate) fn move_below(&mut self, folder: &str) {
        self.anchor = self.anchor.below(folder);
        self.trail = self.trail.below(folder);
    }

    /// The same for a note wherever it is imported.
    pub(crate) fn identity(&self) -> i64 {
        stable_hash(&format!("{}\0{}\0{}", self.anchor, self.kind, self.body))
    }

    /// Where it was written, then every place that it has followed its code to.
    pub fn places(&self) -> impl Iterator<Item = &Anchor> {
        std::iter::once(&self.anchor).chain(&self.trail.places)
    }
}

fn within_limit(what: &str, text: &str, limit: usize) -> Result<String, ToolError> {
    let text = text.trim();
    let length = text.chars().count();
    if length > limit {
        return Err(ToolError::invalid(format!(
            "The {what} has {length} characters, and the limit is {limit}. Shorten it."
        )));
    }
    Ok(text.to_owned())
}

pub fn known_kind(written: &str) -> Result<&'static str, ToolError> {
    let known = KINDS
        .into_iter()
        .find(|kind| kind.eq_ignore_ascii_case(written.trim()));
    known.ok_or_else(|| {
        let written = clip(written, 50);
        ToolError::invalid(format!(
            "There is no kind `{written}`. Give one of: {}.",
            joined(KINDS)
        ))
    })
}

pub fn stable_hash(text: &str) -> i64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes()).cast_signed()
}
