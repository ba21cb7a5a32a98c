//! From one snapshot to the next. A cold build is an update of the empty graph.

mod inputs;
mod placing;
mod register;
mod stale;
mod wants;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fgd_facts::{Facts, FileId, Module, Name, Placement};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::wants::{Need, Purpose, Wanted};
use crate::links::Links;
use crate::postings::Edits;
use crate::resolve::{self, Barrels};
use crate::unit::{Origin, Unit};
use crate::wiring::Wiring;
use crate::{Graph, Verdict};

/// Edits to the postings take three times the room of their result, just when a build is at its
/// largest.
const EDITED_AT_ONCE: usize = 10_000;

#[derive(Clone)]
pub enum Change {
    /// A source file is new or differs. One in no known language is passed over.
    Source { path: Arc<str>, facts: Arc<Facts> },
    /// A file for which [`crate::Languages::is_config`] holds is new or differs. It may be a source
    /// file as well.
    Config { path: Arc<str>, text: Arc<str> },
    /// A file is gone, as source and as configuration.
    Removed { path: Arc<str> },
    /// The answer to a [`Wanted`]: the space of some libraries, or else [`Module::External`] or
    /// [`Module::Standard`] for a dependency that is not to be read.
    Located { key: Name, module: Module },
    /// A file of an installed dependency. No module resolver sees it, so it comes with its place
    /// and with what each of its imports names. The extension of `path` gives its language.
    Library {
        path: Arc<str>,
        facts: Arc<Facts>,
        placement: Placement,
        modules: Vec<Module>,
    },
    /// Drops every library and every [`Change::Located`], as after an install. What is still needed
    /// is wanted again.
    ForgetLibraries,
}

/// What an update cost, and what it lacked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    pub files_resolved: usize,
    /// Files on which the resolver panicked. All their uses are unknown.
    pub faults: usize,
    /// The files that an unread dependency could give more links: see [`Graph::needs`].
    pub lacking: Vec<FileId>,
}

impl Graph {
    /// The graph after `changes`, applied in order. Runs on the current rayon pool.
    pub fn update(&self, changes: Vec<Change>) -> (Graph, Work) {
        let mut next = self.clone();
        let changed = next.place_files(changes, &FxHashMap::default());
        let stale = next.stale_files(self, &changed);
        let barrels = Barrels::default();
        let (resolved, work): (Vec<_>, Vec<_>) = stale
            .par_iter()
            .with_max_len(4)
            .map(|&file| {
                let (links, work) = next.resolve(file, &barrels);
                ((file, links), work)
            })
            .unzip();
        next.set_links(self, resolved);
        (next, Work::total(work))
    }

    fn resolve(&self, file: FileId, barrels: &Barrels) -> (Option<Links>, Work) {
        let mut work = Work::default();
        let Some(unit) = self.unit(file) else {
            return (None, work);
        };
        let links = match unit.source.origin {
            Origin::Prelude => None,
            Origin::Library => Some(Links::all(Verdict::External, unit.facts())),
            Origin::Project => {
                work.files_resolved = 1;
                let link = AssertUnwindSafe(|| resolve::link_file(self, unit, barrels));
                if let Ok(links) = catch_unwind(link) {
                    if !links.needy.is_empty() {
                        work.lacking.push(file);
                    }
                    Some(links)
                } else {
                    work.faults = 1;
                    Some(Links::all(Verdict::Unknown, unit.facts()))
                }
            }
        };
        (links, work)
    }

    pub(crate) fn set_links(&mut self, before: &Graph, resolved: Vec<(FileId, Option<Links>)>) {
        for batch in resolved.chunks(EDITED_AT_ONCE) {
            let edits = batch.par_iter().map(|(file, links)| {
                let old = used_keys(before.unit(*file), before.links_of(*file));
                let new = used_keys(self.unit(*file), links.as_ref());
                Edits::between(*file, &old, &new)
            });
            let edits = edits.collect();
            self.used.apply(edits);
        }
        for (file, links) in resolved {
            if wiring(self.unit(file), links.as_ref())
                != wiring(before.unit(file), before.links_of(file))
            {
                self.joined = Arc::default();
            }
            self.links[file.index()] = links.map(Arc::new);
        }
    }
}

/// All that the join knows of a file.
fn wiring<'a>(unit: Option<&'a Unit>, links: Option<&'a Links>) -> Option<(&'a str, &'a Wiring)> {
    Some((&unit?.source.path, links?.wiring.as_deref()?))
}

fn used_keys(unit: Option<&Unit>, links: Option<&Links>) -> Vec<u32> {
    match (unit, links) {
        (Some(unit), Some(links)) => links.used_keys(unit.facts()),
        _ => Vec::new(),
    }
}

impl Work {
    fn total(parts: Vec<Work>) -> Work {
        let mut total = Work::default();
        for part in parts {
            total.files_resolved += part.files_resolved;
            total.faults += part.faults;
            total.lacking.extend(part.lacking);
        }
        total
    }
}
