//! Which files make one module.
//!
//! A target that `Package.swift` names has the files under `Sources/Name` or `Tests/Name`, and is
//! seen by those that import it. Xcode projects are not read: other files are grouped by their top
//! folder, and the groups see each other.

use std::collections::BTreeSet;
use std::sync::Arc;

use fgd_facts::{Layout, Module, ModuleResolver, Name, Placement, SourceFile, Specifier, path};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::RULES;

/// A file sees this many groups beside its own.
const MAX_GROUPS: usize = 64;

pub struct Modules {
    /// By the folder of each package, every `name:` in its manifest.
    packages: FxHashMap<String, FxHashSet<String>>,
    targets: Arc<[(Name, Module)]>,
    /// Product code first.
    groups: Vec<Name>,
}

impl Modules {
    pub fn new(layout: &Layout<'_>) -> Modules {
        let packages = layout
            .configs
            .iter()
            .map(|(file, text)| (path::parent(file).to_owned(), names_in(text)));
        let mut modules = Modules {
            packages: packages.collect(),
            targets: Arc::default(),
            groups: Vec::new(),
        };
        let homes: BTreeSet<_> = layout
            .files
            .iter()
            .map(|file| modules.home(file.path))
            .collect();
        let (targets, mut groups): (Vec<_>, Vec<_>) =
            homes.into_iter().partition(|(_, is_target)| *is_target);
        let target = |(folder, _): (&str, bool)| {
            (
                Name::of(path::file_name(folder)),
                Module::Space(space_of(folder)),
            )
        };
        modules.targets = targets.into_iter().map(target).collect();
        groups.sort_by_cached_key(|(folder, _)| path::role(&format!("{folder}/_")));
        modules.groups = groups
            .into_iter()
            .take(MAX_GROUPS)
            .map(|(folder, _)| space_of(folder))
            .collect();
        modules
    }

    /// The folder of a file's target or group, and whether it is a target.
    fn home<'p>(&self, file: &'p str) -> (&'p str, bool) {
        let mut folders = path::ancestors(file);
        let (package, names) = folders
            .find_map(|folder| Some((folder, self.packages.get(folder)?)))
            .unzip();
        let package = package.unwrap_or("");
        let below: Vec<_> = path::ancestors(file)
            .take_while(|folder| *folder != package)
            .collect();
        let is_named =
            |folder: &str| names.is_some_and(|names| names.contains(path::file_name(folder)));
        match below[..] {
            [.., target, top]
                if is_named(target)
                    && matches!(path::file_name(top), "Sources" | "Source" | "Tests" | "src") =>
            {
                (target, true)
            }
            [.., top] => (top, false),
            [] => (package, false),
        }
    }
}

impl ModuleResolver for Modules {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let space = space_of(self.home(file.path).0);
        let open_spaces = self
            .groups
            .iter()
            .copied()
            .filter(|&group| group != space)
            .collect();
        Placement {
            space,
            open_spaces,
            ..Placement::default()
        }
    }

    fn resolve(&self, _file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        self.targets
            .iter()
            .find(|target| target.0 == Name::of(specifier.text()))
            .map_or(Module::External, |target| target.1)
    }
}

fn names_in(manifest: &str) -> FxHashSet<String> {
    let name = |rest: &str| {
        Some(
            rest.trim_start()
                .strip_prefix('"')?
                .split_once('"')?
                .0
                .to_owned(),
        )
    };
    manifest.split("name:").skip(1).filter_map(name).collect()
}

fn space_of(folder: &str) -> Name {
    RULES.realm.child(Name::of(folder))
}
