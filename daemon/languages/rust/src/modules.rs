//! The module tree. A file's space is its path, since several crates may declare one file as a
//! module.

use std::sync::Arc;

use fgd_facts::{
    BuildProblem, Layout, Module, ModuleResolver, Name, Outline, Placement, SourceFile, Specifier,
    Submodule, path,
};
use fgd_manifests::Problems;
use fgd_manifests::cargo::{self, Source};
use rustc_hash::FxHashMap;

use crate::RULES;
use crate::conditions::Conditions;

/// No real module tree is deeper; a cycle of `#[path]` ends here.
const MAX_DEPTH: usize = 64;

pub struct Modules {
    /// By the space of each file.
    files: FxHashMap<Name, File>,
    packages: Vec<Package>,
    /// The module that defines a macro, by the crate root and the macro's name.
    macros: FxHashMap<(Name, Name), Macro>,
    conditions: Conditions,
    problems: Problems,
}

#[derive(Default)]
struct File {
    parent: Option<Parent>,
    package: Option<usize>,
    is_inactive: bool,
    /// A target starts from it.
    is_root: bool,
    /// A `#[path]` loads it.
    is_named_by_path: bool,
}

/// The place of a `mod name;`.
struct Parent {
    file: Name,
    within: String,
    is_active: bool,
}

struct Package {
    crates: Arc<[(Name, Module)]>,
    is_2015: bool,
}

#[derive(Clone, Copy)]
struct Macro {
    module: Name,
    is_exported: bool,
}

impl Modules {
    pub fn new(layout: &Layout<'_>) -> Modules {
        let mut problems = Problems::default();
        let packages = cargo::packages(layout.configs, &mut problems);
        let package_of = |file: &str| {
            path::ancestors(file).find_map(|folder| {
                packages
                    .binary_search_by_key(&folder, |package| &package.folder)
                    .ok()
            })
        };
        let unlinked = |file: &SourceFile<'_>| {
            let is_inactive = file.facts.outline().any(|entry| entry == Outline::Inactive);
            let package = package_of(file.path);
            let unlinked = File {
                package,
                is_inactive,
                is_root: package.is_some_and(|own| packages[own].is_root(file.path)),
                ..File::default()
            };
            (space_of(file.path), unlinked)
        };
        let files = layout.files.iter().map(unlinked).collect();
        let mut modules = Modules {
            files,
            packages: Vec::new(),
            macros: FxHashMap::default(),
            conditions: Conditions::new(layout, package_of),
            problems,
        };
        for package in &packages {
            let crates = package.crates.iter().map(|used| {
                let module = match &used.source {
                    Source::Package(own) => {
                        let root = space_of(&packages[*own].library);
                        if modules.files.contains_key(&root) {
                            Module::Space(root)
                        } else {
                            Module::Standard
                        }
                    }
                    Source::Outside(name) => Module::Dependency {
                        key: cargo::dependency_key(&package.folder, name),
                        // Dependencies tend to mean by `Result` or `Mutex` what the standard library means.
                        in_prelude: true,
                    },
                };
                (Name::of(&used.name), module)
            });
            modules.packages.push(Package {
                crates: crates.chain(standard_crates()).collect(),
                is_2015: package.is_2015,
            });
        }
        layout
            .files
            .iter()
            .for_each(|file| modules.mark_named_by_path(file));
        layout
            .files
            .iter()
            .for_each(|file| modules.adopt_children(file));
        for file in layout.files {
            if !modules.files[&space_of(file.path)].is_root {
                modules.adopt_orphan(file.path);
            }
        }
        // Of two definitions, the one that is compiled comes first.
        let mut by_activity: Vec<_> = layout.files.iter().collect();
        by_activity.sort_by_cached_key(|file| modules.is_inactive(space_of(file.path)));
        by_activity
            .into_iter()
            .for_each(|file| modules.add_macros(file));
        modules
    }

    fn mark_named_by_path(&mut self, file: &SourceFile<'_>) {
        for entry in file.facts.outline() {
            if let Outline::Submodule { module, .. } = entry
                && module.path.is_some()
                && let Some(child) = self.child(file.path, module)
                && let Some(child) = self.files.get_mut(&child)
            {
                child.is_named_by_path = true;
            }
        }
    }

    fn adopt_children(&mut self, file: &SourceFile<'_>) {
        for entry in file.facts.outline() {
            let Outline::Submodule {
                module,
                is_active,
                conditions,
            } = entry
            else {
                continue;
            };
            let is_active = is_active
                && conditions
                    .split_whitespace()
                    .all(|name| self.holds(file.path, name));
            let child = self
                .child(file.path, module)
                .and_then(|child| self.files.get_mut(&child));
            if let Some(child) = child.filter(|child| {
                child
                    .parent
                    .as_ref()
                    .is_none_or(|known| is_active && !known.is_active)
            }) {
                child.parent = Some(Parent {
                    file: space_of(file.path),
                    within: module.within.into(),
                    is_active,
                });
            }
        }
    }

    /// A file under `src` that no `mod` names is declared by a macro, or is about to be declared.
    fn adopt_orphan(&mut self, file: &str) {
        let folder = path::parent(if path::stem(file) == "mod" {
            path::parent(file)
        } else {
            file
        });
        let is_root = matches!(path::stem(file), "lib" | "main")
            || !folder.split('/').any(|name| name == "src");
        let candidates = [".rs", "/mod.rs", "/lib.rs", "/main.rs"]
            .map(|ending| space_of(&[folder, ending].concat()));
        let parent = candidates
            .into_iter()
            .find(|candidate| !is_root && self.files.contains_key(candidate));
        if let Some(orphan) = self
            .files
            .get_mut(&space_of(file))
            .filter(|file| file.parent.is_none())
        {
            orphan.parent = parent.map(|file| Parent {
                file,
                within: String::new(),
                is_active: true,
            });
        }
    }

    fn add_macros(&mut self, file: &SourceFile<'_>) {
        for entry in file.facts.outline() {
            if let Outline::Macro {
                within,
                name,
                is_exported,
            } = entry
            {
                let space = space_of(file.path);
                let defined = Macro {
                    module: space.descend(within.split('/')),
                    is_exported,
                };
                self.macros
                    .entry((self.root(space), Name::of(name)))
                    .or_insert(defined);
            }
        }
    }

    /// The file that a `mod name;` in `file` loads.
    fn child(&self, file: &str, module: Submodule<&str>) -> Option<Name> {
        let Submodule {
            within,
            name,
            path: written,
        } = module;
        let own = self.files.get(&space_of(file))?;
        let stem = path::stem(file);
        // Crate roots, `mod.rs` and files that `#[path]` loads have their modules beside them.
        let is_beside = own.is_root
            || own.is_named_by_path
            || stem == "mod"
            || (written.is_some() && within.is_empty());
        let folders: &[&str] = match stem {
            _ if is_beside => &[""],
            // It may be the root of a crate that no manifest declares.
            "lib" | "main" if own.package.is_none() => &["", stem],
            _ => &[stem, ""],
        };
        let names = match written {
            Some(written) => vec![written.to_owned()],
            None => vec![format!("{name}.rs"), format!("{name}/mod.rs")],
        };
        let candidates = folders.iter().flat_map(|folder| {
            names
                .iter()
                .map(move |name| format!("{folder}/{within}/{name}"))
        });
        candidates
            .filter_map(|relative| path::join(path::parent(file), &relative))
            .filter(|found| found != file)
            .map(|found| space_of(&found))
            .find(|space| self.files.contains_key(space))
    }

    /// The places of the `mod` declarations from a file up to its crate root.
    fn parents(&self, file: Name) -> impl Iterator<Item = &Parent> {
        let parent = |file: Name| self.files.get(&file)?.parent.as_ref();
        std::iter::successors(parent(file), move |below| parent(below.file)).take(MAX_DEPTH)
    }

    fn root(&self, file: Name) -> Name {
        self.parents(file).last().map_or(file, |root| root.file)
    }

    fn is_inactive(&self, file: Name) -> bool {
        let is_marked = |file: Name| self.files.get(&file).is_some_and(|file| file.is_inactive);
        is_marked(file)
            || self
                .parents(file)
                .any(|parent| !parent.is_active || is_marked(parent.file))
    }

    /// Whether the macro `name` passes on the items that `file` gives it.
    fn holds(&self, file: &str, name: &str) -> bool {
        let package = self
            .files
            .get(&space_of(file))
            .and_then(|file| file.package);
        self.conditions.holds(package, name)
    }

    /// The module `steps` above the parent of `file`.
    fn ancestor(&self, file: Name, steps: usize) -> Option<Name> {
        let mut modules = self.parents(file).flat_map(|parent| {
            let inline =
                path::ancestors(&parent.within).skip(usize::from(parent.within.is_empty()));
            [parent.within.as_str()]
                .into_iter()
                .chain(inline)
                .map(|within| parent.file.descend(within.split('/')))
        });
        modules.nth(steps)
    }

    fn package(&self, file: Name) -> Option<&Package> {
        self.packages.get(self.files.get(&file)?.package?)
    }

    fn crates(&self, file: Name) -> impl Iterator<Item = (Name, Module)> {
        self.package(file)
            .into_iter()
            .flat_map(|package| package.crates.iter().copied())
    }

    /// `#[macro_use]` is taken for granted: a macro is seen throughout its crate, and if exported,
    /// by dependents.
    fn macro_home(&self, file: Name, name: Name) -> Module {
        let exported = |(_, module)| match module {
            Module::Space(root) => self
                .macros
                .get(&(root, name))
                .filter(|defined| defined.is_exported),
            _ => None,
        };
        let defined = self
            .macros
            .get(&(self.root(file), name))
            .or_else(|| self.crates(file).find_map(exported));
        defined.map_or(Module::External, |defined| Module::Space(defined.module))
    }
}

impl ModuleResolver for Modules {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let space = space_of(file.path);
        let package = self.package(space);
        let ruled_out = file.facts.outline().filter_map(|entry| match entry {
            Outline::UsesCondition(name) if !self.holds(file.path, name) => Some(Name::of(name)),
            _ => None,
        });
        Placement {
            ruled_out: ruled_out.collect(),
            space,
            open_spaces: package
                .filter(|package| package.is_2015)
                .map(|_| self.root(space))
                .into_iter()
                .collect(),
            modules: package.map_or_else(
                || standard_crates().collect(),
                |package| package.crates.clone(),
            ),
            inactive: self.is_inactive(space),
            ..Placement::default()
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        let space = space_of(file.path);
        let found = match specifier {
            Specifier::MacroHome(name) => return self.macro_home(space, Name::of(name)),
            Specifier::Crate(name) => {
                let mut crates = self.crates(space).chain(standard_crates());
                let known = crates.find(|known| known.0 == Name::of(name));
                // In the 2015 edition, `::name` starts at the crate root; the lowering tries that next.
                return known.map_or(Module::Undecided, |known| known.1);
            }
            Specifier::Ancestor(steps) => self.ancestor(space, steps as usize),
            Specifier::CrateRoot => Some(self.root(space)),
            Specifier::Submodule(module) => self.child(file.path, module),
            _ => return Module::Standard,
        };
        found.map_or(Module::Missing, Module::Space)
    }

    fn problems(&self) -> &[BuildProblem] {
        self.problems.all()
    }
}

fn standard_crates() -> impl Iterator<Item = (Name, Module)> {
    ["std", "core", "alloc", "proc_macro"]
        .into_iter()
        .map(|name| (Name::of(name), Module::Standard))
}

fn space_of(file: &str) -> Name {
    RULES.realm.child(Name::of(file))
}
