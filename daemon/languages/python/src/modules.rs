//! Which file an import names. A module's space is its path, so `a/b.py` and `a/b/__init__.py` are
//! both `a.b`.

use std::sync::LazyLock;

use fgd_facts::{Layout, Module, ModuleResolver, Name, Placement, SourceFile, Specifier, path};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::RULES;

/// The standard modules whose classes the prelude declares.
const DECLARED_MODULES: [&str; 10] = [
    "asyncio",
    "builtins",
    "collections",
    "contextlib",
    "contextvars",
    "copy",
    "queue",
    "typing",
    "typing_extensions",
    "weakref",
];

static STANDARD_MODULES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    include_str!("standard_modules.txt")
        .split_ascii_whitespace()
        .collect()
});

pub struct Modules {
    /// Every module and every folder that holds one.
    spaces: FxHashSet<Name>,
    /// The spaces that a file stands for: modules, and packages with an `__init__.py`.
    regular: FxHashSet<Name>,
    /// By the name of a top-level package, the folders that hold such a package.
    package_roots: FxHashMap<Name, Vec<String>>,
}

impl Modules {
    pub fn new(layout: &Layout<'_>) -> Modules {
        let regular: FxHashSet<Name> = layout
            .files
            .iter()
            .map(|file| space_of_file(file.path))
            .collect();
        let mut spaces = regular.clone();
        let mut package_roots: FxHashMap<Name, Vec<String>> = FxHashMap::default();
        let mut last_folder = None;
        for file in layout.files {
            let folder = path::parent(file.path);
            if last_folder.replace(folder) != Some(folder) {
                spaces.extend(path::ancestors(file.path).map(space_of));
            }
            let above = path::parent(folder);
            let top_level = match path::stem(file.path) {
                "__init__" if !folder.is_empty() && !regular.contains(&space_of(above)) => {
                    (path::file_name(folder), above)
                }
                module if matches!(path::file_name(folder), "src" | "lib") => (module, folder),
                _ => continue,
            };
            package_roots
                .entry(Name::of(top_level.0))
                .or_default()
                .push(top_level.1.to_string());
        }
        Modules {
            spaces,
            regular,
            package_roots,
        }
    }

    /// The folders that `sys.path` is likely to hold for this file: those above it that are no
    /// package, then those that hold a top-level package of this name, nearest first.
    fn roots<'a>(&'a self, file: &'a str, top_level: &str) -> impl Iterator<Item = &'a str> {
        let above = path::ancestors(file)
            .filter(|folder| folder.is_empty() || !self.regular.contains(&space_of(folder)));
        let mut elsewhere: Vec<&str> = self
            .package_roots
            .get(&Name::of(top_level))
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        let is_test_data =
            |root: &str| path::role(&format!("{root}/_.py")) >= path::Role::Auxiliary;
        let nearness = |root: &str| path::shared_depth(&format!("{root}/"), file);
        elsewhere.retain(|root| !is_test_data(root) || nearness(root) > 0);
        elsewhere.sort_by_key(|root| std::cmp::Reverse(nearness(root)));
        above.chain(elsewhere)
    }

    fn absolute(&self, file: &str, dotted: &str) -> Module {
        let top_level = dotted.split('.').next().unwrap_or(dotted);
        if DECLARED_MODULES.contains(&top_level) {
            return Module::Standard;
        }
        if STANDARD_MODULES.contains(top_level) {
            return Module::External;
        }
        let mut packages: Vec<Name> = self
            .roots(file, top_level)
            .map(|root| space_of(root).descend([top_level]))
            .collect();
        // When the root is itself a package its name is not known, so a path that exists below it
        // is taken to be it.
        if dotted.contains('.') && self.regular.contains(&RULES.realm) {
            packages.extend(
                self.regular
                    .contains(&RULES.realm.descend(dotted.split('.').skip(1)))
                    .then_some(RULES.realm),
            );
        }
        let module = |package: &Name| package.descend(dotted.split('.').skip(1));
        let is_regular = |package: &&Name| self.regular.contains(package);
        // A folder with no `__init__.py` is a package too, but loses to any regular one.
        let mut by_rank = packages
            .iter()
            .filter(is_regular)
            .chain(&packages)
            .map(module);
        match by_rank.find(|module| self.spaces.contains(module)) {
            Some(module) => Module::Space(module),
            None if packages.iter().any(|package| is_regular(&package)) => Module::Missing,
            None => Module::External,
        }
    }
}

impl ModuleResolver for Modules {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let parents = path::ancestors(file.path)
            .map(space_of)
            .filter(|space| !self.regular.contains(space))
            .collect();
        Placement {
            space: space_of_file(file.path),
            parents,
            ..Placement::default()
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        let specifier = specifier.text();
        let dotted = specifier.trim_start_matches('.');
        let Some(levels_up) = (specifier.len() - dotted.len()).checked_sub(1) else {
            return self.absolute(file.path, dotted);
        };
        let module = path::ancestors(file.path)
            .nth(levels_up)
            .map(|folder| space_of(folder).descend(dotted.split('.')));
        module
            .filter(|module| self.spaces.contains(module))
            .map_or(Module::Missing, Module::Space)
    }
}

fn space_of(folder: &str) -> Name {
    RULES.realm.descend(folder.split('/'))
}

fn space_of_file(file: &str) -> Name {
    let module = path::stem(file);
    space_of(path::parent(file)).descend((module != "__init__").then_some(module))
}
