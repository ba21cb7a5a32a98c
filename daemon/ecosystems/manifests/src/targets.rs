//! The parts of a project that are compiled apart, such as Maven modules, and which sees which.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fgd_facts::{Name, Placement, path};

/// Each target holds the files under its folder, less those of the targets inside it.
#[derive(Default)]
pub struct Targets {
    /// By folder, the targets that one is compiled against.
    sees: BTreeMap<String, Arc<[Name]>>,
}

impl Targets {
    /// `dependencies` has, by the folder of each target, the folders of those that it names.
    pub(crate) fn new(dependencies: &BTreeMap<&str, Vec<String>>) -> Targets {
        let reached_from = |start: &str| {
            let mut reached = BTreeSet::new();
            let mut pending = vec![start];
            while let Some(folder) = pending.pop() {
                if reached.insert(Name::of(folder)) {
                    let next = dependencies.get(folder).into_iter().flatten();
                    pending.extend(next.map(String::as_str));
                }
            }
            reached.into_iter().collect()
        };
        let sees = dependencies
            .keys()
            .map(|&folder| (folder.to_owned(), reached_from(folder)));
        Targets {
            sees: sees.collect(),
        }
    }

    /// The folder of the target that holds `file`.
    pub fn folder_of<'f>(&self, file: &'f str) -> Option<&'f str> {
        path::ancestors(file).find(|folder| self.sees.contains_key(*folder))
    }

    /// A placement with only the target of `file` and what that sees filled in.
    pub fn placement(&self, file: &str) -> Placement {
        self.folder_of(file)
            .map_or_else(Placement::default, |folder| Placement {
                target: Name::of(folder),
                sees: self.sees[folder].clone(),
                ..Placement::default()
            })
    }
}
