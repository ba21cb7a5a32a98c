//! Which dependencies are worth reading. Most imports lead nowhere that concerns the project.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fgd_facts::{Facts, FileId, Name, UseId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::links::Links;
use crate::resolve::{self, Barrels};
use crate::{Change, Graph, Verdict};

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

/// The uses in one file for which libraries are worth reading.
pub struct Need {
    file: FileId,
    uses: Vec<UseId>,
}

/// A file on which the resolver panics needs nothing. The update that linked it reports the fault.
fn guarded<T>(search: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(search)).ok()?
}

fn unresolved_uses(facts: &Facts, links: &Links, names: &[Name]) -> Vec<UseId> {
    let uses = (0..facts.uses.len() as u32).map(UseId);
    let unresolved = uses.filter(|id| links.verdicts[id.index()] != Verdict::Resolved);
    let is_named = |&id: &UseId| names.contains(&facts.name(facts[id].name));
    unresolved.filter(is_named).collect()
}

impl Graph {
    /// The needs of those `files` that have any.
    pub fn needs(&self, files: &[FileId], purpose: Purpose<'_>) -> Vec<Need> {
        let need_of = |&file: &FileId| {
            let links = self.links_of(file)?;
            let uses = match purpose {
                Purpose::Linking => links.needy.clone(),
                Purpose::Showing(names) => unresolved_uses(self.unit(file)?.facts(), links, names),
            };
            (!uses.is_empty()).then_some(Need { file, uses })
        };
        files.iter().filter_map(need_of).collect()
    }

    /// What each of `needs` still lacks. Runs on the current rayon pool.
    pub fn wanted_by(&self, needs: &[Need], purpose: Purpose<'_>) -> Vec<Vec<Wanted>> {
        let barrels = Barrels::default();
        let wanted_by = |Need { file, uses }: &Need| {
            let unit = self.unit(*file)?;
            let verdicts = &self.links_of(*file)?.verdicts;
            Some(resolve::wanted_by(
                self, unit, verdicts, uses, purpose, &barrels,
            ))
        };
        let needs = needs.par_iter();
        needs
            .map(|need| guarded(|| wanted_by(need)).unwrap_or_default())
            .collect()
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
