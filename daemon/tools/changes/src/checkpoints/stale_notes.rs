//! The notes whose symbol or file is not where it was at a checkpoint.

use fgd_diff::{Row, Status, dotted};
use fgd_notes::{Anchor, Notebook, PlacedNote};
use fgd_toolkit::text::clip;
use fgd_toolkit::{Document, line};
use rustc_hash::FxHashSet;
use serde::Serialize;

const BODY_WIDTH: usize = 400;

#[derive(Serialize)]
pub struct StaleNote {
    id: i64,
    anchor: String,
    kind: String,
    body: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_to: Option<String>,
}

pub fn stale_notes(notebook: &Notebook<'_>, rows: &[Row<'_>]) -> Vec<StaleNote> {
    // Paths and names. With no name, it stands for a note on the file.
    let mut vacated = FxHashSet::default();
    for entry in rows
        .iter()
        .filter(|row| row.status <= Status::Moved)
        .filter_map(|row| row.before)
    {
        vacated.insert((entry.path, dotted(entry.name())));
        vacated.insert((entry.path, String::new()));
    }
    let is_vacated = |place: &Anchor| {
        let name = dotted(place.name());
        // `Cart.total` has no row when it went along with `Cart`.
        let owners = name.match_indices('.').map(|(end, _)| &name[..end]);
        owners
            .chain([name.as_str()])
            .any(|owner| vacated.contains(&(place.path(), owner.to_owned())))
    };
    let stale = |PlacedNote { note, place }: &PlacedNote| {
        let former_places = note
            .places()
            .filter(|&former| Some(former) != place.as_deref());
        let former = former_places.filter(|former| is_vacated(former)).last()?;
        Some(StaleNote {
            id: note.id,
            anchor: former.to_string(),
            kind: note.kind.clone(),
            body: clip(&note.body, BODY_WIDTH).into_owned(),
            moved_to: place.as_ref().map(|place| place.to_string()),
        })
    };
    notebook.notes().iter().filter_map(stale).collect()
}

impl StaleNote {
    pub fn write(&self, out: &mut Document) {
        let StaleNote { id, anchor, .. } = self;
        match &self.moved_to {
            Some(place) => line!(out, "note {id} on {anchor} followed to {place}"),
            None => line!(out, "note {id} on {anchor} is an orphan"),
        }
    }
}
