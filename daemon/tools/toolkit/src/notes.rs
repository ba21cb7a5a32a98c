use fgd_graph::Symbol;
use serde::Serialize;

use crate::text::clip;
use crate::{Context, Document, Hint, ToolError, line};

const ATTACHED_SYMBOLS: usize = 3;
const ATTACHED_NOTES: usize = 8;
const ATTACHED_WIDTH: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Note {
    pub id: i64,
    /// In its canonical form, such as `symbol:shop/cart.py#Cart.total`.
    pub anchor: String,
    pub anchor_type: String,
    pub kind: String,
    pub body: String,
    pub source: String,
    /// Unix seconds.
    pub created_at: f64,
    /// The code of its symbol differs from when it was written.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub code_changed: bool,
    /// Its first anchor, when it has followed its code to another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written_on: Option<String>,
}

impl Note {
    /// What has happened to its code, each remark after a space.
    pub fn remarks(&self) -> String {
        let followed = self
            .written_on
            .as_ref()
            .map(|first| format!(" [followed from {first}]"));
        let changed = if self.code_changed {
            " [code changed since]"
        } else {
            ""
        };
        followed.unwrap_or_default() + changed
    }
}

#[derive(Default)]
pub struct FoundNotes {
    /// Newest first.
    pub notes: Vec<Note>,
    /// A line for each other notebook that may be the project's and has notes on the same code.
    pub adoptable: Vec<String>,
}

pub trait NoteSource: Sync {
    /// The notes on these symbols and on their files, newest first. Every graph query asks, so this
    /// must be cheap.
    fn notes_on(
        &self,
        context: &Context<'_>,
        symbols: &[Symbol<'_>],
    ) -> Result<FoundNotes, ToolError>;
}

/// The notes that an answer carries. Flatten it into the answer.
#[derive(Default, Serialize)]
pub struct AttachedNotes {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Note>,
    /// Given when some were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    notes_total: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    adoptable_notes: Vec<String>,
    /// Why the notes could not be read. The answer stands without them.
    #[serde(skip_serializing_if = "Option::is_none")]
    notes_error: Option<String>,
}

impl AttachedNotes {
    pub fn of(symbols: &[Symbol<'_>], context: &Context<'_>) -> AttachedNotes {
        let Some(source) = context.notes else {
            return AttachedNotes::default();
        };
        let FoundNotes {
            mut notes,
            adoptable,
        } = match source.notes_on(context, &symbols[..symbols.len().min(ATTACHED_SYMBOLS)]) {
            Ok(found) => found,
            Err(error) => {
                return AttachedNotes {
                    notes_error: Some(error.message),
                    ..AttachedNotes::default()
                };
            }
        };
        let notes_total = (notes.len() > ATTACHED_NOTES).then_some(notes.len());
        notes.truncate(ATTACHED_NOTES);
        notes
            .iter_mut()
            .for_each(|note| note.body = clip(&note.body, ATTACHED_WIDTH).into_owned());
        AttachedNotes {
            notes,
            notes_total,
            adoptable_notes: adoptable,
            notes_error: None,
        }
    }

    pub fn write(&self, out: &mut Document) {
        for note in &self.notes {
            let Note {
                id, kind, anchor, ..
            } = note;
            let remarks = note.remarks();
            let mut body = note.body.lines();
            let first_line = body.next().unwrap_or_default();
            line!(out, "note {id} ({kind}) on {anchor}{remarks}: {first_line}");
            body.for_each(|text| line!(out, "  {text}"));
        }
        self.adoptable_notes
            .iter()
            .for_each(|offer| out.line(offer));
        if let Some(error) = &self.notes_error {
            line!(out, "notes could not be read: {error}");
        }
        if let Some(total) = self.notes_total {
            let count = format!("{} of {total} notes; ", self.notes.len());
            out.line((count, Hint::tool("recall"), " gives all"));
        }
    }
}
