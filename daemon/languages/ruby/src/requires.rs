//! Constants are global in Ruby, so every file adds to one space. A `require` only says what
//! depends on what.

use fgd_facts::{
    BuildProblem, FileId, Layout, Module, ModuleResolver, Name, Outline, Placement, SourceFile,
    Specifier, path,
};
use fgd_manifests::{Problems, gems};
use rustc_hash::FxHashMap;

use crate::RULES;
use crate::views::Views;

pub struct Requires {
    /// By path, without the extension.
    files: FxHashMap<Name, FileId>,
    /// By their path below a folder of the load path, files with that folder.
    loadable: FxHashMap<Name, Vec<(String, FileId)>>,
    /// For each module and class, the first file that defines something in it, or else the first
    /// that opens it.
    homes: FxHashMap<Name, FileId>,
    views: Views,
    problems: Problems,
}

impl Requires {
    pub fn new(layout: &Layout<'_>) -> Requires {
        let mut problems = Problems::default();
        let declared = gems::load_path(layout.configs, &mut problems);
        let is_on_load_path = |folder: &&str| {
            matches!(path::file_name(folder), "lib" | "test" | "spec")
                || declared.iter().any(|own| own == folder)
        };
        let mut files = FxHashMap::default();
        let mut loadable: FxHashMap<Name, Vec<_>> = FxHashMap::default();
        for file in layout.files {
            let feature = file.path.strip_suffix(".rb").unwrap_or(file.path);
            files.insert(Name::of(feature), file.id);
            for folder in path::ancestors(feature).filter(is_on_load_path) {
                let below = feature[folder.len()..].trim_start_matches('/');
                loadable
                    .entry(Name::of(below))
                    .or_default()
                    .push((folder.to_owned(), file.id));
            }
        }
        let mut homes = FxHashMap::default();
        for wrappers in [false, true] {
            for file in layout.files {
                for (space, is_wrapper) in open_types(*file) {
                    if is_wrapper == wrappers {
                        homes.entry(space).or_insert(file.id);
                    }
                }
            }
        }
        Requires {
            files,
            loadable,
            homes,
            views: Views::new(layout),
            problems,
        }
    }
}

impl ModuleResolver for Requires {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let opened = open_types(file).map(|(space, _)| space);
        let mut reopened: Vec<_> = opened
            .filter(|space| self.homes.get(space) != Some(&file.id))
            .collect();
        reopened.sort_unstable();
        Placement {
            space: RULES.realm,
            reopened,
            open_spaces: self.views.helpers_of(file.path),
            ..Placement::default()
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        if specifier == Specifier::OwnScript {
            let owner = self.views.owner_of(file.path);
            return owner.map_or(Module::Undecided, Module::Space);
        }
        let feature = specifier.text().trim_end_matches(".rb");
        if matches!(specifier, Specifier::Beside(_)) || feature.starts_with('.') {
            let found = path::join(path::parent(file.path), feature)
                .and_then(|joined| self.files.get(&Name::of(&joined)));
            return found.map_or(Module::Missing, |&file| Module::File(file));
        }
        // Each gem of a repository has a `spec_helper` of its own.
        let namesakes = self.loadable.get(&Name::of(feature)).into_iter().flatten();
        let nearest = namesakes
            .rev()
            .max_by_key(|(folder, _)| path::nearness(folder, file.path));
        nearest.map_or(Module::External, |&(_, file)| Module::File(file))
    }

    fn problems(&self) -> &[BuildProblem] {
        self.problems.all()
    }
}

/// The space of each class and module that a file opens, and whether it is only a wrapper there.
pub fn open_types(file: SourceFile<'_>) -> impl Iterator<Item = (Name, bool)> {
    file.facts.outline().filter_map(|entry| match entry {
        Outline::OpenType { path, is_wrapper } => {
            Some((RULES.realm.descend(path.split("::")), is_wrapper))
        }
        _ => None,
    })
}
