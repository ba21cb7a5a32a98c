//! Where each note is in one working tree, kept up to date at a cost that follows the edits.

use std::cell::LazyCell;
use std::sync::Arc;

use fgd_graph::File;
use fgd_project::ContentHash;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tracker;
use crate::cache::NotesById;
use crate::{Anchor, Note};

#[derive(Default)]
pub struct Placement {
    /// The snapshot that the spots are for. None when it was incomplete.
    generation: Option<u64>,
    spots: FxHashMap<i64, Spot>,
    /// While there are orphans: the contents of the files that were searched for their code.
    searched: FxHashSet<ContentHash>,
}

struct Spot {
    /// None for an orphan.
    place: Option<Arc<Anchor>>,
    /// Of the file at that place. While it is the same, so is the place.
    content: Option<ContentHash>,
}

impl Placement {
    /// None for an orphan.
    pub fn place(&self, note: &Note) -> Option<Arc<Anchor>> {
        self.spots.get(&note.id)?.place.clone()
    }

    /// Returns the ids of the notes whose trail has changed.
    pub fn refresh(&mut self, notes: &mut NotesById, tracker: &Tracker<'_>) -> Vec<i64> {
        let snapshot = tracker.context.snapshot();
        let is_complete = tracker.context.view.complete;
        let is_current = self.generation == Some(snapshot.generation);
        let content_at = |path: &str| {
            if is_complete {
                snapshot.file(path)?.hash
            } else {
                None
            }
        };
        let is_unsearched = |file: &File<'_>| {
            content_at(file.path()).is_none_or(|content| !self.searched.contains(&content))
        };
        let unsearched = LazyCell::new(|| {
            snapshot
                .graph
                .files()
                .filter(is_unsearched)
                .collect::<Vec<_>>()
        });

        let mut followed = Vec::new();
        for (&id, note) in notes.iter_mut() {
            let before = self.spots.get(&id);
            let is_untouched = |spot: &Spot| {
                let content = spot
                    .place
                    .as_ref()
                    .and_then(|place| content_at(place.path()));
                // A note that has had other places may belong at one of them again.
                content.is_some() && content == spot.content && note.trail.places.is_empty()
            };
            if before.is_some_and(|spot| is_current || is_untouched(spot)) {
                continue;
            }
            let place = match before {
                Some(Spot { place: None, .. }) => tracker.locate(note, unsearched.iter().copied()),
                _ => tracker.locate(note, snapshot.graph.files()),
            };
            let content = place.as_ref().and_then(|place| content_at(place.path()));
            if let Some(place) = &place
                && content.is_some()
            {
                let may_have_changed = match before {
                    Some(before) => before.content != content,
                    // After a restart, no file is read for a note that is where it was.
                    None => {
                        note.trail.needs_sighting() || note.places().all(|known| known != place)
                    }
                };
                if may_have_changed && tracker.sight(Arc::make_mut(note), place) {
                    followed.push(id);
                }
            }
            let place = place.map(Arc::new);
            self.spots.insert(id, Spot { place, content });
        }

        if !is_current {
            self.searched.clear();
            if self.spots.values().any(|spot| spot.place.is_none()) {
                let files = snapshot.graph.files();
                self.searched
                    .extend(files.filter_map(|file| content_at(file.path())));
            }
        }
        self.generation = is_complete.then_some(snapshot.generation);
        followed
    }
}
