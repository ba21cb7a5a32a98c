//! Where each note is in one working tree, kept up to date at a cost that follows the edits.

use std::collections::BTreeMap;

use fgd_project::ContentHash;
use fgd_toolkit::Context;
use rustc_hash::FxHashMap;

use super::trail::Tracker;
use super::{Anchor, Note};

#[derive(Default)]
pub struct Placement {
    /// The snapshot that the spots are for, and the highest id among them.
    current: Option<(u64, i64)>,
    spots: FxHashMap<i64, Spot>,
}

struct Spot {
    /// None for an orphan.
    place: Option<Anchor>,
    /// Of the file at that place. While it is the same, so is the place.
    content: Option<ContentHash>,
}

impl Placement {
    /// None for an orphan.
    pub fn place(&self, note: &Note) -> Option<&Anchor> {
        self.spots.get(&note.id)?.place.as_ref()
    }

    /// Returns the ids of the notes whose trail has changed.
    pub fn refresh(
        &mut self,
        notes: &mut BTreeMap<i64, Note>,
        tracker: &Tracker<'_>,
        context: &Context<'_>,
    ) -> Vec<i64> {
        let (snapshot, is_complete) = (context.snapshot(), context.view.complete);
        let content_at = |place: &Anchor| {
            snapshot
                .file(place.path())
                .and_then(|file| file.hash)
                .filter(|_| is_complete)
        };
        let placed = self
            .current
            .filter(|(generation, _)| *generation == snapshot.generation)
            .map_or(0, |(_, id)| id);
        let mut changed = Vec::new();
        for (&id, note) in notes.range_mut(placed + 1..) {
            let before = self.spots.get(&id);
            let is_untouched = |spot: &Spot| {
                spot.content.is_some() && spot.place.as_ref().and_then(content_at) == spot.content
            };
            if note.trail.places.is_empty() && before.is_some_and(is_untouched) {
                continue;
            }
            let place = tracker.locate(note);
            let spot = Spot {
                content: place.as_ref().and_then(content_at),
                place,
            };
            if let Some(place) = spot.place.as_ref().filter(|_| spot.content.is_some()) {
                // After a restart, no file is read for a note that is where it was.
                let is_news = before.map_or(
                    note.trail.is_cold() || !note.places().any(|known| known == place),
                    |before| before.content != spot.content,
                );
                changed.extend((is_news && tracker.sight(note, place)).then_some(id));
            }
            self.spots.insert(id, spot);
        }
        self.current = is_complete.then(|| {
            (
                snapshot.generation,
                notes
                    .keys()
                    .next_back()
                    .map_or(placed, |&id| id.max(placed)),
            )
        });
        changed
    }
}
