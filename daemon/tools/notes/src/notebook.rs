//! One project's notes and checkpoints, for the length of one call.

use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, MutexGuard};

use fgd_store::{NotebookId, Tables};
use fgd_toolkit::{Context, ToolError};

use crate::cache::{Shared, WorkingTree, lock};
use crate::following::Tracker;
use crate::identity::{Evidence, Offer};
use crate::{Anchor, Note, Notes, failed};

/// The notes as they were when it was opened. It holds no lock.
pub struct Notebook<'c> {
    pub(crate) service: &'c Notes,
    pub(crate) context: &'c Context<'c>,
    pub(crate) tracker: Tracker<'c>,
    pub(crate) tree: Shared<WorkingTree>,
    /// None until the project has a note or a checkpoint.
    pub(crate) id: Option<NotebookId>,
    notes: Vec<PlacedNote>,
    /// The notes whose trail changed when they were placed.
    followed: Vec<i64>,
}

/// A notebook that nobody else writes to meanwhile, so that it can be checked and then changed.
pub struct NotebookWriter<'c> {
    notebook: Notebook<'c>,
    _turn: MutexGuard<'c, ()>,
}

pub struct PlacedNote {
    pub note: Arc<Note>,
    /// Where its code is in the call's snapshot; none for an orphan.
    pub place: Option<Arc<Anchor>>,
}

impl Notes {
    pub fn notebook<'c>(&'c self, context: &'c Context<'c>) -> Result<Notebook<'c>, ToolError> {
        let mut notebook = self.notebook_unsaved(context)?;
        if let Some(save) = notebook.take_trail_saver() {
            save();
        }
        Ok(notebook)
    }

    /// For an answer that is not about notes, and should not wait for the disk on their account.
    pub(crate) fn notebook_in_passing<'c>(
        &'c self,
        context: &'c Context<'c>,
    ) -> Result<Notebook<'c>, ToolError> {
        let mut notebook = self.notebook_unsaved(context)?;
        if let Some(save) = notebook.take_trail_saver() {
            std::thread::spawn(save);
        }
        Ok(notebook)
    }

    fn notebook_unsaved<'c>(&'c self, context: &'c Context<'c>) -> Result<Notebook<'c>, ToolError> {
        let notebook = Notebook::open(self, context)?;
        if !notebook.has_pending_imports() {
            return Ok(notebook);
        }
        Ok(NotebookWriter::new(notebook)?.notebook)
    }

    pub fn notebook_writer<'c>(
        &'c self,
        context: &'c Context<'c>,
    ) -> Result<NotebookWriter<'c>, ToolError> {
        NotebookWriter::new(self.notebook(context)?)
    }
}

impl<'c> Notebook<'c> {
    fn open(service: &'c Notes, context: &'c Context<'c>) -> Result<Notebook<'c>, ToolError> {
        if !context.settings.profile.memory {
            return Err(ToolError::invalid(
                "Notes and saved baselines are off for this client. Unset FASTGRAPH_MEMORY to \
                 use them.",
            ));
        }
        let mut notebook = Notebook {
            service,
            context,
            tracker: Tracker::new(context, service.outlines()),
            tree: service.cache.tree(context.project.root()),
            id: None,
            notes: Vec::new(),
            followed: Vec::new(),
        };
        notebook.refresh()?;
        Ok(notebook)
    }

    /// Takes the notes from the cache, each placed in the call's snapshot.
    fn refresh(&mut self) -> Result<(), ToolError> {
        let cache = &self.service.cache;
        let mut tree = lock(&self.tree);
        cache.identify(&mut tree, self.context)?;
        self.id = tree.notebook;
        let Some(id) = self.id else { return Ok(()) };
        let notes = cache.notes(id)?;
        let mut notes = lock(&notes);
        self.followed
            .extend(tree.placement.refresh(&mut notes, &self.tracker));
        let placed = |note: &Arc<Note>| PlacedNote {
            note: note.clone(),
            place: tree.placement.place(note),
        };
        self.notes = notes.values().map(placed).collect();
        Ok(())
    }

    /// The work of storing the trails that changed, if any did.
    fn take_trail_saver(&mut self) -> Option<impl FnOnce() + Send + use<>> {
        let followed = std::mem::take(&mut self.followed);
        if followed.is_empty() {
            return None;
        }
        let id = self.id?;
        let notes = self.service.cache.notes(id).ok()?;
        let store = self.service.cache.store.clone();
        Some(move || {
            // Notes stay readable on a full disk: the trails are right in memory, and are stored
            // when they next change.
            let _ = store.write(|tables| {
                let rows: Vec<_> = {
                    let notes = lock(&notes);
                    followed
                        .iter()
                        .filter_map(|id| Some(notes.get(id)?.to_row()))
                        .collect()
                };
                rows.iter().try_for_each(|row| tables.save_trail(id, row))
            });
        })
    }

    /// In the order of their ids.
    pub fn notes(&self) -> &[PlacedNote] {
        &self.notes
    }

    /// Other notebooks that may be this project's.
    pub fn offers(&self) -> Result<Vec<Offer>, ToolError> {
        let cache = &self.service.cache;
        let mut homes = cache.store.read(|tables| tables.homes()).map_err(failed)?;
        homes.retain(|known| Some(known.notebook) != self.id);
        let offers = cache.unsettled(Evidence::of(self.context).offers(&homes), self.id)?;
        lock(&self.tree).offers = Some(offers.clone());
        Ok(offers)
    }

    /// The offers as they were last found, which costs nothing.
    pub(crate) fn known_offers(&self) -> Result<Vec<Offer>, ToolError> {
        let known = lock(&self.tree).offers.clone();
        known.map_or_else(|| self.offers(), Ok)
    }

    pub fn stored_in(&self) -> &Path {
        self.service.cache.store.path()
    }

    /// With no notebook yet, the default.
    pub fn read<T: Default>(
        &self,
        query: impl FnOnce(&Tables<'_>, NotebookId) -> rusqlite::Result<T>,
    ) -> Result<T, ToolError> {
        let Some(id) = self.id else {
            return Ok(T::default());
        };
        self.service
            .cache
            .store
            .read(|tables| query(tables, id))
            .map_err(failed)
    }
}

impl<'c> NotebookWriter<'c> {
    fn new(mut notebook: Notebook<'c>) -> Result<NotebookWriter<'c>, ToolError> {
        let turn = lock(&notebook.service.writer);
        notebook.refresh()?;
        let mut writer = NotebookWriter {
            notebook,
            _turn: turn,
        };
        writer.import_pending()?;
        Ok(writer)
    }

    /// One transaction. It also records this folder as a home of the notebook, and makes the
    /// notebook if there is none.
    pub fn write<T>(
        &mut self,
        change: impl FnOnce(&Tables<'_>, NotebookId) -> rusqlite::Result<T>,
    ) -> Result<T, ToolError> {
        let cache = &self.notebook.service.cache;
        let known = self.id;
        let home = Evidence::of(self.context).home();
        let is_complete = self.context.view.complete;
        let written = cache.store.write(|tables| {
            let id = known.map_or_else(|| tables.add_notebook(), Ok)?;
            if is_complete || known.is_none() {
                tables.record_home(id, &home)?;
            }
            tables.set_adopted(id, false)?;
            Ok((id, change(tables, id)?))
        });
        let (id, value) = written.map_err(failed)?;
        if known.is_none() {
            lock(&self.tree).notebook = Some(id);
            self.notebook.id = Some(id);
            cache.notebook_was_made();
        }
        Ok(value)
    }

    /// Stores the notes, and whatever `more` writes, in one transaction. Returns the last note's id.
    pub(crate) fn add(
        &mut self,
        mut notes: Vec<Note>,
        more: impl FnOnce(&Tables<'_>, NotebookId) -> rusqlite::Result<()>,
    ) -> Result<i64, ToolError> {
        let id = self.write(|tables, id| {
            for note in &mut notes {
                note.id = tables.add_note(id, &note.to_row())?;
            }
            more(tables, id)?;
            Ok(id)
        })?;
        let last_id = notes.last().map_or(0, |note| note.id);
        let cached = self.service.cache.notes(id)?;
        lock(&cached).extend(notes.into_iter().map(|note| (note.id, Arc::new(note))));
        self.notebook.refresh()?;
        if let Some(save) = self.notebook.take_trail_saver() {
            save();
        }
        Ok(last_id)
    }

    pub(crate) fn remove(&mut self, note: &Note) -> Result<(), ToolError> {
        let id = self.write(|tables, id| {
            tables.remove_note(id, note.id)?;
            tables.settle(id, note.identity())?;
            Ok(id)
        })?;
        let cached = self.service.cache.notes(id)?;
        lock(&cached).remove(&note.id);
        self.notebook
            .notes
            .retain(|placed| placed.note.id != note.id);
        Ok(())
    }
}

impl<'c> Deref for NotebookWriter<'c> {
    type Target = Notebook<'c>;

    fn deref(&self) -> &Notebook<'c> {
        &self.notebook
    }
}

impl PlacedNote {
    /// Its place, or for an orphan what it was written on.
    pub fn anchor(&self) -> &Anchor {
        self.place.as_deref().unwrap_or(&self.note.anchor)
    }
}
