//! Which files make one module.
//!
//! A target of `Package.swift` is seen by those that import it. Xcode projects are not read: other
//! files are grouped by their top folder, and the groups see each other.

use std::collections::{BTreeMap, BTreeSet};

use fgd_facts::{
    BuildProblem, Layout, Module, ModuleResolver, Name, Placement, SourceFile, Specifier, path,
};
use fgd_manifests::{Problems, swift};

use crate::RULES;

/// A file sees this many groups beside its own.
const MAX_GROUPS: usize = 64;

#[derive(Default)]
pub struct Modules {
    /// The folders that hold a `Package.swift`.
    packages: BTreeSet<String>,
    /// By the folder of each target, the name that it is imported by.
    targets: BTreeMap<String, String>,
    /// Product code first.
    groups: Vec<Name>,
    problems: Problems,
}

impl Modules {
    pub fn new(layout: &Layout<'_>) -> Modules {
        let folders: BTreeSet<&str> = layout
            .files
            .iter()
            .flat_map(|file| path::ancestors(file.path))
            .collect();
        let mut modules = Modules::default();
        for &(file, text) in layout.configs {
            modules.packages.insert(path::parent(file).to_owned());
            let targets = swift::targets(
                file,
                text,
                |folder| folders.contains(folder),
                &mut modules.problems,
            );
            for target in targets {
                modules
                    .targets
                    .entry(target.folder)
                    .or_insert(target.module);
            }
        }
        let homes: BTreeSet<_> = layout
            .files
            .iter()
            .map(|file| modules.home(file.path))
            .collect();
        let mut groups: Vec<_> = homes
            .into_iter()
            .filter(|home| !modules.targets.contains_key(*home))
            .collect();
        groups.sort_by_cached_key(|folder| path::role(&format!("{folder}/_")));
        modules.groups = groups.into_iter().take(MAX_GROUPS).map(space_of).collect();
        modules
    }

    /// The folder of a file's target, or else the top folder in its package.
    fn home<'p>(&self, file: &'p str) -> &'p str {
        let mut top = path::parent(file);
        for folder in path::ancestors(file) {
            if self.targets.contains_key(folder) {
                return folder;
            }
            if folder.is_empty() || self.packages.contains(folder) {
                break;
            }
            top = folder;
        }
        top
    }
}

impl ModuleResolver for Modules {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let space = space_of(self.home(file.path));
        let others = self.groups.iter().copied().filter(|&group| group != space);
        Placement {
            space,
            open_spaces: others.collect(),
            ..Placement::default()
        }
    }

    /// Of targets with one name in several packages, a file means the nearest.
    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        let namesakes = self
            .targets
            .iter()
            .filter(|(_, name)| *name == specifier.text());
        let mut ranked: Vec<_> = namesakes
            .map(|(folder, _)| (path::nearness(folder, file.path), folder))
            .collect();
        ranked.sort_unstable();
        match ranked[..] {
            [] => Module::External,
            [.., second, best] if second.0 == best.0 => Module::Undecided,
            [.., (_, folder)] => Module::Space(space_of(folder)),
        }
    }

    fn problems(&self) -> &[BuildProblem] {
        self.problems.all()
    }
}

fn space_of(folder: &str) -> Name {
    RULES.realm.child(Name::of(folder))
}
