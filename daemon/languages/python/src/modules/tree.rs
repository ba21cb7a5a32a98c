//! The project's modules and packages, and the folders that hold top-level ones.

use std::collections::{BTreeMap, BTreeSet};

use fgd_facts::{Layout, Name, path};
use fgd_manifests::python::Distribution;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::RULES;

/// A module's space is its path, so `a/b.py` and `a/b/__init__.py` are both `a.b`.
#[derive(Default)]
pub struct Tree {
    /// Every module and every folder that holds one.
    spaces: FxHashSet<Name>,
    /// The spaces that a file stands for: modules, and packages with an `__init__.py`.
    regular: FxHashSet<Name>,
    /// The folders that build files or convention put on `sys.path`.
    source_roots: BTreeSet<String>,
    /// By the name of a top-level module, the folders that hold one and may be on `sys.path`.
    holders: FxHashMap<Name, Vec<String>>,
    /// The portions of namespace packages, each with the space of its package's first portion.
    portions: FxHashMap<String, Name>,
}

impl Tree {
    pub fn new(layout: &Layout<'_>, distributions: &BTreeMap<String, Distribution>) -> Tree {
        let mut tree = Tree::default();
        let declared = distributions
            .values()
            .flat_map(|distribution| distribution.roots.iter().cloned());
        tree.source_roots = declared.collect();
        let usual = distributions
            .keys()
            .filter_map(|folder| path::join(folder, "src"));
        tree.source_roots.extend(usual.chain(["src".to_owned()]));
        tree.join_portions(layout);
        tree.regular = layout
            .files
            .iter()
            .map(|file| tree.space_of_file(file.path))
            .collect();
        tree.spaces = tree.regular.clone();
        let mut last_folder = None;
        for file in layout.files {
            let folder = path::parent(file.path);
            if last_folder.replace(folder) != Some(folder) {
                let above: Vec<_> = path::ancestors(file.path)
                    .map(|above| tree.space_of(above))
                    .collect();
                tree.spaces.extend(above);
            }
            tree.add_holders(file.path, distributions);
        }
        tree
    }

    /// `core/src/acme` and `api/src/acme` are one package if neither has an `__init__.py`, and no
    /// module is in both.
    fn join_portions(&mut self, layout: &Layout<'_>) {
        let mut packages: BTreeMap<&str, Vec<(&str, &str)>> = BTreeMap::new();
        for file in layout.files {
            let mut folders = path::ancestors(file.path);
            if let Some(portion) = folders.find(|folder| {
                !folder.is_empty() && self.source_roots.contains(path::parent(folder))
            }) {
                let files = packages.entry(path::file_name(portion)).or_default();
                files.push((portion, &file.path[portion.len() + 1..]));
            }
        }
        for files in packages.values() {
            let modules: FxHashSet<&str> = files.iter().map(|&(_, module)| module).collect();
            if modules.len() == files.len() && !modules.contains("__init__.py") {
                let first = files[0].0;
                let others = files.iter().filter(|(portion, _)| *portion != first);
                let space = RULES.realm.descend(first.split('/'));
                self.portions
                    .extend(others.map(|(portion, _)| (portion.to_string(), space)));
            }
        }
    }

    /// Notes each folder above `file` from which it can be imported.
    fn add_holders(&mut self, file: &str, distributions: &BTreeMap<String, Distribution>) {
        let mut top_level = file;
        for folder in path::ancestors(file) {
            let is_file = top_level == file;
            let name = if is_file {
                path::stem(file)
            } else {
                path::file_name(top_level)
            };
            let starts_package = top_level == path::parent(file)
                && path::stem(file) == "__init__"
                && !self.is_package(folder);
            let is_usual_root =
                (is_file && path::file_name(folder) == "lib") || path::file_name(folder) == "src";
            let is_installed = is_file
                && distributions
                    .get(folder)
                    .is_some_and(|own| own.name == Some(name.to_owned()));
            if starts_package || is_usual_root || is_installed || self.source_roots.contains(folder)
            {
                let holders = self.holders.entry(Name::of(name)).or_default();
                if !holders.iter().rev().any(|known| known == folder) {
                    holders.push(folder.to_owned());
                }
            }
            top_level = folder;
        }
    }

    pub fn space_of(&self, folder: &str) -> Name {
        if !self.portions.is_empty() {
            for portion in [folder].into_iter().chain(path::ancestors(folder)) {
                if let Some(space) = self.portions.get(portion) {
                    return space.descend(folder[portion.len()..].split('/'));
                }
            }
        }
        RULES.realm.descend(folder.split('/'))
    }

    pub fn space_of_file(&self, file: &str) -> Name {
        let package = self.space_of(path::parent(file));
        match path::stem(file) {
            "__init__" => package,
            module => package.child(Name::of(module)),
        }
    }

    /// The space that the top-level module `name` has, or would have, in the folder `root`.
    pub fn space_in(&self, root: &str, name: &str) -> Name {
        if self.portions.is_empty() {
            return self.space_of(root).child(Name::of(name));
        }
        self.space_of(&path::join(root, name).unwrap_or_default())
    }

    pub fn has(&self, space: Name) -> bool {
        self.spaces.contains(&space)
    }

    /// Whether a file stands for the space, unlike for a namespace package.
    pub fn is_regular(&self, space: Name) -> bool {
        self.regular.contains(&space)
    }

    /// Whether a folder has an `__init__.py` and is no source root.
    pub fn is_package(&self, folder: &str) -> bool {
        self.is_regular(self.space_of(folder)) && !self.is_source_root(folder)
    }

    pub fn is_source_root(&self, folder: &str) -> bool {
        self.source_roots.contains(folder)
    }

    pub fn holders(&self, top_level: &str) -> impl Iterator<Item = &str> {
        self.holders
            .get(&Name::of(top_level))
            .into_iter()
            .flatten()
            .map(String::as_str)
    }
}
