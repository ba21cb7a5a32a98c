//! The notebooks that are in use, held in memory so that reading notes never waits for SQL.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::PoisonError;

use fgd_toolkit::{Context, ToolError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::home::{home_of, notebook_at};
use super::placement::Placement;
use super::trail::Tracker;
use super::{Anchor, Note};
use crate::{Notes, failed};
use fgd_store::{NotebookId, Store, Tables};

pub struct NoteCache {
    store: Store,
    notes: FxHashMap<NotebookId, BTreeMap<i64, Note>>,
    trees: FxHashMap<PathBuf, WorkingTree>,
}

/// What is known of one working tree.
#[derive(Default)]
pub(super) struct WorkingTree {
    /// None until it has a note or a checkpoint.
    notebook: Option<NotebookId>,
    placement: Placement,
    /// The version of FastGraph's file that was last looked at, and why it could not be read.
    pub fastgraph: Option<(i64, Option<String>)>,
}

/// One project's notebook, for the length of one call.
pub struct Notebook<'c> {
    cache: &'c mut NoteCache,
    pub(super) tree: WorkingTree,
    pub(super) tracker: Tracker<'c>,
    pub(super) context: &'c Context<'c>,
}

/// What became of the notes of an import.
#[derive(Default, serde::Serialize)]
pub struct Merged {
    pub added: usize,
    pub already_here: usize,
    pub forgotten: usize,
}

impl NoteCache {
    pub fn new(store: Store) -> NoteCache {
        NoteCache {
            store,
            notes: FxHashMap::default(),
            trees: FxHashMap::default(),
        }
    }
}

impl Notes {
    /// Runs `work` on the project's notebook, with every note placed in the context's snapshot.
    pub fn with_notebook<T>(
        &self,
        context: &Context<'_>,
        work: impl FnOnce(&mut Notebook<'_>) -> Result<T, ToolError>,
    ) -> Result<T, ToolError> {
        if !context.settings.memory {
            return Err(ToolError::invalid(
                "Notes and saved baselines are off for this client. Unset FASTGRAPH_MEMORY to \
                 use them.",
            ));
        }
        let cache = &mut *self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.store.was_touched() {
            (cache.notes, cache.trees) = Default::default();
        }
        let known = cache.trees.remove_entry(context.project.root());
        let is_known = known.is_some();
        let (root, tree) =
            known.unwrap_or_else(|| (context.project.root().to_owned(), WorkingTree::default()));
        let mut notebook = Notebook {
            cache,
            tree,
            tracker: Tracker::new(context, &self.outlines),
            context,
        };
        if !is_known {
            notebook.find()?;
        }
        notebook.import_fastgraph()?;
        notebook.place_notes();
        let outcome = work(&mut notebook);
        // A folder that was copied is told by its files, so "no notebook" holds only once they are
        // all known.
        if notebook.tree.notebook.is_some() || context.view.complete {
            let tree = notebook.tree;
            cache.trees.insert(root, tree);
        }
        outcome
    }
}

impl Notebook<'_> {
    fn find(&mut self) -> Result<(), ToolError> {
        let notebooks = self
            .cache
            .store
            .read(|tables| tables.notebooks())
            .map_err(failed)?;
        let Some(home) = (!notebooks.is_empty()).then(|| home_of(self.context)) else {
            return Ok(());
        };
        let Some(&(id, ref known)) = notebook_at(&home, &notebooks) else {
            return Ok(());
        };
        if known.place != home.place {
            self.cache
                .store
                .write(|tables| tables.set_home(id, &home))
                .map_err(failed)?;
            self.cache
                .trees
                .retain(|_, tree| tree.notebook.is_some_and(|other| other != id));
        } else if *known != home && known.folder_id == home.folder_id && self.context.view.complete
        {
            // Notes stay readable on a full disk.
            let _ = self.cache.store.write(|tables| tables.set_home(id, &home));
        }
        if !self.cache.notes.contains_key(&id) {
            let rows = self
                .cache
                .store
                .read(|tables| tables.notes(id))
                .map_err(failed)?;
            let notes = rows.into_iter().map(|row| (row.id, Note::from_row(row)));
            self.cache.notes.insert(id, notes.collect());
        }
        self.tree.notebook = Some(id);
        Ok(())
    }

    fn place_notes(&mut self) {
        let Some(id) = self.tree.notebook else { return };
        let notes = self.cache.notes.entry(id).or_default();
        let changed = self
            .tree
            .placement
            .refresh(notes, &self.tracker, self.context);
        if !changed.is_empty() {
            // The trails are right in memory, and saved with the next sighting if they cannot be
            // now.
            let _ = self.cache.store.write(|tables| {
                changed
                    .iter()
                    .try_for_each(|note| tables.save_trail(id, &notes[note].to_row()))
            });
        }
    }

    /// Every note in the order of their ids, with its place; none for an orphan.
    pub fn notes(&self) -> impl DoubleEndedIterator<Item = (&Note, Option<&Anchor>)> {
        let notes = self.tree.notebook.and_then(|id| self.cache.notes.get(&id));
        notes
            .into_iter()
            .flat_map(BTreeMap::values)
            .map(|note| (note, self.tree.placement.place(note)))
    }

    pub fn stored_in(&self) -> &std::path::Path {
        self.cache.store.path()
    }

    pub fn read<T: Default>(
        &mut self,
        query: impl FnOnce(Tables<'_>, NotebookId) -> rusqlite::Result<T>,
    ) -> Result<T, ToolError> {
        self.tree.notebook.map_or_else(
            || Ok(T::default()),
            |id| {
                self.cache
                    .store
                    .read(|tables| query(tables, id))
                    .map_err(failed)
            },
        )
    }

    /// One transaction, which also makes the notebook if this is its first.
    pub fn write<T>(
        &mut self,
        change: impl FnOnce(&Tables<'_>, NotebookId) -> rusqlite::Result<T>,
    ) -> Result<T, ToolError> {
        let (home, known, is_complete) = (
            home_of(self.context),
            self.tree.notebook,
            self.context.view.complete,
        );
        let (id, value) = self
            .cache
            .store
            .write(|tables| {
                let id = match known {
                    Some(id) if is_complete => tables.set_home(id, &home).map(|()| id)?,
                    Some(id) => id,
                    None => tables.add_notebook(&home)?,
                };
                Ok((id, change(&tables, id)?))
            })
            .map_err(failed)?;
        if self.tree.notebook.replace(id).is_none() {
            // Its other worktrees have a notebook now.
            self.cache.trees.retain(|_, tree| tree.notebook.is_some());
        }
        Ok(value)
    }

    /// Stores the notes and `more` in one transaction. Returns the last note's id.
    pub(super) fn add(
        &mut self,
        mut notes: Vec<Note>,
        more: impl FnOnce(&Tables<'_>, NotebookId) -> rusqlite::Result<()>,
    ) -> Result<i64, ToolError> {
        let id = self.write(|tables, id| {
            for note in &mut notes {
                note.id = tables.add_note(id, &note.to_row())?;
            }
            more(tables, id).map(|()| id)
        })?;
        let last = notes.last().map_or(0, |note| note.id);
        self.cache
            .notes
            .entry(id)
            .or_default()
            .extend(notes.into_iter().map(|note| (note.id, note)));
        self.place_notes();
        Ok(last)
    }

    /// Drops those of the notes that are here already or were forgotten here.
    pub(super) fn keep_new(&mut self, notes: &mut Vec<Note>) -> Result<Merged, ToolError> {
        let forgotten = self.read(|tables, id| tables.settled(id))?;
        let mut here: FxHashSet<_> = self.notes().map(|(note, _)| note.identity()).collect();
        let mut merged = Merged::default();
        notes.retain(|note| {
            let identity = note.identity();
            let is_new = !here.contains(&identity) && !forgotten.contains(&identity);
            match is_new {
                true => merged.added += usize::from(here.insert(identity)),
                false if here.contains(&identity) => merged.already_here += 1,
                false => merged.forgotten += 1,
            }
            is_new
        });
        Ok(merged)
    }

    pub(super) fn remove(&mut self, note: &Note) -> Result<(), ToolError> {
        let id = self.write(|tables, id| {
            tables.remove_note(id, note.id)?;
            tables.settle(id, note.identity())?;
            Ok(id)
        })?;
        self.cache.notes.entry(id).or_default().remove(&note.id);
        Ok(())
    }
}
