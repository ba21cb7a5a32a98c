//! The notebooks that are in use, held in memory so that reading notes does not wait for SQL.
//!
//! Each notebook and each working tree has a lock of its own, and none is held during a write to
//! the disk. A tree's lock is taken before its notebook's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fgd_store::{NotebookId, Store};
use fgd_toolkit::{Context, ToolError};
use rustc_hash::FxHashMap;

use crate::following::Placement;
use crate::identity::{Evidence, Offer, folder_id};
use crate::import::FastGraphStatus;
use crate::{Note, failed};

pub type Shared<T> = Arc<Mutex<T>>;
pub type NotesById = BTreeMap<i64, Arc<Note>>;

pub struct NoteCache {
    pub store: Arc<Store>,
    entries: Mutex<Entries>,
}

#[derive(Default)]
struct Entries {
    /// The store's epoch that all of this was read in.
    epoch: u64,
    /// How many notebooks were made in it.
    notebooks_made: u64,
    notebooks: FxHashMap<NotebookId, Shared<NotesById>>,
    trees: FxHashMap<PathBuf, Shared<WorkingTree>>,
}

/// What is known of one working tree.
#[derive(Default)]
pub struct WorkingTree {
    /// None until it has a note or a checkpoint.
    pub notebook: Option<NotebookId>,
    /// The notebooks of its subfolders that are still to be imported.
    pub subfolder_notebooks: Vec<Offer>,
    /// As they last were; none until they are asked for.
    pub offers: Option<Vec<Offer>>,
    pub placement: Placement,
    pub fastgraph: FastGraphStatus,
    identified: Option<Identified>,
}

/// The circumstances in which a tree's notebook was looked for.
struct Identified {
    /// Of the root and of its `.git`. A project can be replaced while the daemon runs.
    folder_ids: [Option<String>; 2],
    notebooks_made: u64,
}

impl NoteCache {
    pub fn new(store: Store) -> NoteCache {
        NoteCache {
            store: Arc::new(store),
            entries: Mutex::default(),
        }
    }

    /// Empty again once anything else has changed the file.
    fn entries(&self) -> MutexGuard<'_, Entries> {
        let mut entries = lock(&self.entries);
        let epoch = self.store.epoch();
        if entries.epoch != epoch {
            *entries = Entries {
                epoch,
                ..Entries::default()
            };
        }
        entries
    }

    pub fn tree(&self, root: &Path) -> Shared<WorkingTree> {
        let mut entries = self.entries();
        if let Some(tree) = entries.trees.get(root) {
            return tree.clone();
        }
        entries.trees.retain(|root, _| root.exists());
        entries.trees.entry(root.to_owned()).or_default().clone()
    }

    pub fn notes(&self, notebook: NotebookId) -> Result<Shared<NotesById>, ToolError> {
        if let Some(notes) = self.entries().notebooks.get(&notebook) {
            return Ok(notes.clone());
        }
        let rows = self
            .store
            .read(|tables| tables.notes(notebook))
            .map_err(failed)?;
        let notes = rows
            .into_iter()
            .map(|row| (row.id, Arc::new(Note::from_row(row))));
        let notes = Arc::new(Mutex::new(notes.collect()));
        Ok(self
            .entries()
            .notebooks
            .entry(notebook)
            .or_insert(notes)
            .clone())
    }

    /// Makes the trees that have no notebook look again: it may be for a worktree of theirs.
    pub fn notebook_was_made(&self) {
        self.entries().notebooks_made += 1;
    }

    /// Finds the tree's notebook, unless what was found before still holds.
    pub fn identify(&self, tree: &mut WorkingTree, context: &Context<'_>) -> Result<(), ToolError> {
        let root = context.project.root();
        let now = Identified {
            folder_ids: [folder_id(root), folder_id(&root.join(".git"))],
            notebooks_made: lock(&self.entries).notebooks_made,
        };
        if let Some(then) = &tree.identified
            && then.folder_ids == now.folder_ids
            && (tree.notebook.is_some() || then.notebooks_made == now.notebooks_made)
        {
            return Ok(());
        }
        let homes = self.store.read(|tables| tables.homes()).map_err(failed)?;
        let evidence = Evidence::of(context);
        let notebook = evidence.own_notebook(&homes);
        if notebook != tree.notebook {
            *tree = WorkingTree {
                notebook,
                ..WorkingTree::default()
            };
        }
        tree.offers = None;
        tree.subfolder_notebooks =
            self.unsettled(evidence.subfolder_notebooks(&homes), notebook)?;
        // Some of the evidence is the project's files, so the result stands once all are known.
        tree.identified = context.view.complete.then_some(now);
        Ok(())
    }

    /// The offers that the notebook has neither adopted nor declined.
    pub fn unsettled(
        &self,
        mut offers: Vec<Offer>,
        notebook: Option<NotebookId>,
    ) -> Result<Vec<Offer>, ToolError> {
        if let Some(notebook) = notebook
            && !offers.is_empty()
        {
            let settled = self
                .store
                .read(|tables| tables.settled(notebook))
                .map_err(failed)?;
            offers.retain(|offer| offer.notebook != notebook && !settled.contains(&offer.marker()));
        }
        Ok(offers)
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
