//! Notes as answers give them.

use fgd_store::time;
use fgd_toolkit::{Document, ToolError, line};
use serde::Serialize;

use crate::identity::Offer;
use crate::{Notebook, PlacedNote};

#[derive(Serialize)]
pub struct ShownNote {
    #[serde(flatten)]
    pub note: fgd_toolkit::Note,
    anchor_resolved: bool,
}

/// Notes that a list of the project's own may lack.
#[derive(Serialize)]
pub struct Elsewhere {
    #[serde(skip_serializing_if = "Option::is_none")]
    import_error: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    adoptable: Vec<Offer>,
}

impl Notebook<'_> {
    pub(super) fn show(&self, placed: &PlacedNote) -> ShownNote {
        let note = &placed.note;
        let anchor = placed.anchor();
        let code_now = placed
            .place
            .as_ref()
            .and_then(|place| self.tracker.code(place));
        let has_followed = note.trail.places.contains(anchor);
        ShownNote {
            note: fgd_toolkit::Note {
                id: note.id,
                anchor: anchor.to_string(),
                anchor_type: anchor.type_name().to_owned(),
                kind: note.kind.clone(),
                body: note.body.clone(),
                source: note.source.clone(),
                created_at: note.created_at,
                code_changed: note
                    .code
                    .zip(code_now)
                    .is_some_and(|(then, now)| then != now),
                written_on: has_followed.then(|| note.anchor.to_string()),
            },
            anchor_resolved: placed.place.is_some(),
        }
    }

    pub(super) fn newest_first(&self) -> Vec<&PlacedNote> {
        let mut notes: Vec<_> = self.notes().iter().rev().collect();
        notes.sort_by(|left, right| right.note.created_at.total_cmp(&left.note.created_at));
        notes
    }

    pub(super) fn elsewhere(&self) -> Result<Elsewhere, ToolError> {
        Ok(Elsewhere {
            import_error: self.fastgraph_error(),
            adoptable: self.offers()?,
        })
    }
}

impl ShownNote {
    pub fn write(&self, out: &mut Document) {
        let fgd_toolkit::Note {
            id,
            anchor,
            kind,
            source,
            ..
        } = &self.note;
        let day = time::day(self.note.created_at);
        let source = (!source.is_empty()).then(|| format!("  source {source}"));
        let orphan = (!self.anchor_resolved).then_some(" [orphan: its code is not here]");
        out.line((
            format!("note {id} ({kind}) on {anchor}  {day}"),
            source,
            self.note.remarks(),
            orphan,
        ));
        for text in self.note.body.lines() {
            line!(out, "  {text}");
        }
    }
}

impl Elsewhere {
    pub fn write(&self, out: &mut Document) {
        if let Some(error) = &self.import_error {
            out.line(error);
        }
        for offer in &self.adoptable {
            out.line(offer.sentence());
        }
    }
}
