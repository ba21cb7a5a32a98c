//! Which dependencies are worth reading. Most imports lead nowhere that concerns the project.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fgd_facts::{FileId, Name};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::resolve::{self, Barrels};
use crate::{Change, Graph};

/// A [`fgd_facts::Module::Dependency`] that a use led to, and that has not been located.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wanted {
    pub key: Name,
    /// A file, of the project or a library, that names it.
    pub importer: FileId,
}

/// What libraries are read for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// To decide the unproved uses that have the name of one of the project's symbols.
    Linking,
    /// To show the declarations behind the uses of these names.
    Showing(&'a [Name]),
}

impl Graph {
    /// What each of `files` lacks for `purpose`. Runs on the current rayon pool.
    pub fn wanted_by(&self, files: &[FileId], purpose: Purpose<'_>) -> Vec<Vec<Wanted>> {
        let barrels = Barrels::default();
        let wanted_by = |&file: &FileId| match (self.unit(file), self.links_of(file)) {
            (Some(unit), Some(links)) => {
                let search = || resolve::wanted_by(self, unit, &links.verdicts, purpose, &barrels);
                // The update that linked the file has already reported a fault in it.
                catch_unwind(AssertUnwindSafe(search)).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        files.par_iter().map(wanted_by).collect()
    }

    /// The graph with more libraries, in which the project's files keep their old links. It says
    /// what is wanted next and what the libraries declare, and must not be updated.
    pub fn preview_libraries(&self, changes: Vec<Change>) -> Graph {
        let mut next = self.clone();
        let changed = next.place_files(changes, &FxHashMap::default());
        let barrels = Barrels::default();
        let added = changed.files.into_iter();
        let links = added.map(|file| (file, next.resolve(file, &barrels).0));
        let links = links.collect();
        next.set_links(self, links);
        next
    }
}
