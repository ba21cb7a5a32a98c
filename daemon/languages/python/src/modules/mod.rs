//! Which file an import names, going by the folders that `sys.path` holds when the file runs.

mod tree;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fgd_facts::path::{self, Role};
use fgd_facts::{
    BuildProblem, Expr, Layout, Module, ModuleResolver, Name, Outline, Placement, SourceFile,
    Specifier,
};
use fgd_manifests::Problems;
use fgd_manifests::python::{self, Distribution};
use rustc_hash::FxHashSet;

use self::tree::Tree;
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
/// Python has these built in or loaded before a script starts, so no file can take their place.
const PRELOADED_MODULES: [&str; 18] = [
    "abc",
    "atexit",
    "builtins",
    "codecs",
    "encodings",
    "errno",
    "gc",
    "io",
    "itertools",
    "marshal",
    "os",
    "posix",
    "pwd",
    "runpy",
    "site",
    "stat",
    "sys",
    "time",
];

static STANDARD_MODULES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    include_str!("../standard_modules.txt")
        .split_ascii_whitespace()
        .collect()
});

pub struct Modules {
    tree: Tree,
    /// By folder.
    distributions: BTreeMap<String, Distribution>,
    /// The dotted names that build files give to folders, each with that folder's space.
    renamed: Vec<(String, Name)>,
    problems: Problems,
}

/// An absolute import, and the file that it is in.
#[derive(Clone, Copy)]
struct Import<'a> {
    file: SourceFile<'a>,
    dotted: &'a str,
    top_level: &'a str,
}

impl Import<'_> {
    /// The module that it names if its top-level package is `package`.
    fn within(self, package: Name) -> Name {
        package.descend(self.dotted.split('.').skip(1))
    }
}

impl Modules {
    pub fn new(layout: &Layout<'_>) -> Modules {
        let mut problems = Problems::default();
        let distributions = python::distributions(layout.configs, &mut problems);
        let files = layout.files.iter().copied();
        let files: Vec<_> = files.filter(is_importable).collect();
        let tree = Tree::new(
            &Layout {
                files: &files,
                ..*layout
            },
            &distributions,
        );
        let renamed = distributions
            .values()
            .flat_map(|distribution| &distribution.renamed);
        Modules {
            renamed: renamed
                .map(|(name, folder)| (name.clone(), tree.space_of(folder)))
                .collect(),
            tree,
            distributions,
            problems,
        }
    }

    fn absolute(&self, import: Import<'_>) -> Module {
        let in_prelude = DECLARED_MODULES.contains(&import.top_level);
        let own = if in_prelude || STANDARD_MODULES.contains(import.top_level) {
            self.in_place_of_standard(import)
        } else {
            self.in_renamed_folder(import)
                .or_else(|| self.in_roots(import))
        };
        own.unwrap_or_else(|| {
            let distribution = self.distribution_of(import.file.path);
            let environment = Name::of(distribution.map_or("", |(folder, _)| folder));
            Module::Dependency {
                key: RULES
                    .realm
                    .child(environment)
                    .child(Name::of(import.dotted)),
                in_prelude,
            }
        })
    }

    /// A script's folder comes before the standard library, so `code.py` beside it hides `code`.
    fn in_place_of_standard(&self, import: Import<'_>) -> Option<Module> {
        let SourceFile {
            path: file, facts, ..
        } = import.file;
        let folder = path::parent(file);
        let package = self.tree.space_in(folder, import.top_level);
        if !self.tree.is_regular(package)
            || path::stem(file) == import.top_level
            || self.tree.is_regular(self.tree.space_of(folder))
            || PRELOADED_MODULES.contains(&import.top_level)
            || facts
                .specifiers()
                .any(|other| other.text().starts_with('.'))
        {
            return None;
        }
        if folder.is_empty() || facts.outline().any(|entry| entry == Outline::Script) {
            return Some(self.existing(import.within(package)));
        }
        // The folder may hold scripts, or be a namespace package.
        let is_installed = path::ancestors(file).any(|above| self.tree.is_source_root(above));
        (!is_installed).then_some(Module::Undecided)
    }

    fn in_renamed_folder(&self, import: Import<'_>) -> Option<Module> {
        let matches = self.renamed.iter().filter_map(|(name, space)| {
            let rest = import.dotted.strip_prefix(name)?;
            (rest.is_empty() || rest.starts_with('.')).then_some((rest, space))
        });
        let (rest, space) = matches.min_by_key(|(rest, _)| rest.len())?;
        self.tree
            .has(*space)
            .then(|| self.existing(space.descend(rest.split('.'))))
    }

    fn in_roots(&self, import: Import<'_>) -> Option<Module> {
        let file = import.file.path;
        let own_space = self.tree.space_of_file(file);
        let package_in = |root: &str| self.tree.space_in(root, import.top_level);
        // In `celery.py`, `from celery import Celery` means the library.
        let is_other = |package: &Name| {
            *package != own_space || path::stem(file) == "__init__" || !is_importable(&import.file)
        };
        let own: Vec<Name> = self
            .own_roots(file)
            .map(package_in)
            .filter(is_other)
            .collect();
        let others = self.other_roots(import);
        let has_module = |package: Name| self.tree.has(import.within(package));

        // A folder with no `__init__.py` is a package too, but loses to any regular one.
        for wants_regular in [true, false] {
            let fits = |package: Name| {
                has_module(package) && self.tree.is_regular(package) == wants_regular
            };
            if let Some(&package) = own
                .iter()
                .find(|&&package| fits(package) && self.is_meant(import, package))
            {
                return Some(Module::Space(import.within(package)));
            }
            let mut fitting = others
                .iter()
                .filter(|(_, root)| fits(package_in(root)) && is_other(&package_in(root)));
            if let Some((rank, root)) = fitting.next() {
                let is_tied = fitting.any(|(other_rank, other)| {
                    other_rank == rank && package_in(other) != package_in(root)
                });
                return Some(if is_tied {
                    Module::Undecided
                } else {
                    Module::Space(import.within(package_in(root)))
                });
            }
        }
        // When the root is itself a package its name is not known, so a path that exists below it
        // is taken to be it.
        if import.dotted.contains('.')
            && self.tree.is_regular(RULES.realm)
            && self.tree.is_regular(import.within(RULES.realm))
        {
            return Some(Module::Space(import.within(RULES.realm)));
        }
        let mut packages = own.into_iter().chain(
            others
                .iter()
                .map(|(_, root)| package_in(root))
                .filter(is_other),
        );
        let is_in_sources = others
            .iter()
            .any(|(_, root)| self.tree.is_source_root(root));
        if packages.any(|package| self.tree.is_regular(package)) {
            Some(Module::Missing)
        } else {
            is_in_sources.then_some(Module::Undecided)
        }
    }

    /// The folders above a file that are no package, then those that its build files name.
    fn own_roots<'a>(&'a self, file: &'a str) -> impl Iterator<Item = &'a str> {
        let above = path::ancestors(file)
            .filter(|folder| folder.is_empty() || !self.tree.is_package(folder));
        let distributions =
            path::ancestors(file).filter_map(|folder| self.distributions.get(folder));
        let declared = distributions.flat_map(|distribution| &distribution.roots);
        above.chain(declared.map(String::as_str))
    }

    /// The other folders that hold such a top-level module, each with its rank, best first: those of
    /// the distributions that the file's own requires, then the nearest.
    fn other_roots<'a>(&'a self, import: Import<'_>) -> Vec<((bool, usize), &'a str)> {
        let file = import.file.path;
        let requires = self
            .distribution_of(file)
            .map_or(&[][..], |(_, own)| &own.requires);
        let mut ranked = Vec::new();
        for root in self.tree.holders(import.top_level) {
            let inside = format!("{root}/_.py");
            let name = self
                .distribution_of(&inside)
                .and_then(|(_, other)| other.name.as_ref());
            let is_required = name.is_some_and(|name| requires.contains(name));
            let nearness = path::nearness(root, file);
            // A test's stand-in may bear the name of a real dependency.
            if is_required || nearness > 0 || path::role(&inside) < Role::Auxiliary {
                ranked.push(((is_required, nearness), root));
            }
        }
        ranked.sort_by_key(|&(rank, _)| std::cmp::Reverse(rank));
        ranked
    }

    /// Whether the file means the folder `package`, and not an installed package of its name, as
    /// `from alembic import op` does beside a folder of migrations called `alembic`.
    fn is_meant(&self, import: Import<'_>, package: Name) -> bool {
        if self.tree.is_regular(package) || import.dotted != import.top_level {
            return true;
        }
        let facts = import.file.facts;
        let members = facts.exprs.iter().filter_map(|&expr| match expr {
            Expr::Member { base, name, .. } => match facts[base] {
                Expr::Import(source) if facts.specifier(source).text() == import.dotted => {
                    Some(facts.text(name))
                }
                _ => None,
            },
            _ => None,
        });
        let submodules = facts.specifiers().filter_map(|other| {
            let below = other
                .text()
                .strip_prefix(import.dotted)?
                .strip_prefix('.')?;
            below.split('.').next()
        });
        members
            .chain(submodules)
            .any(|name| self.tree.has(package.child(Name::of(name))))
    }

    fn distribution_of<'f>(&self, file: &'f str) -> Option<(&'f str, &Distribution)> {
        path::ancestors(file).find_map(|folder| Some((folder, self.distributions.get(folder)?)))
    }

    fn existing(&self, module: Name) -> Module {
        if self.tree.has(module) {
            Module::Space(module)
        } else {
            Module::Missing
        }
    }
}

/// A notebook, or a script without `.py`, is no module.
fn is_importable(file: &SourceFile<'_>) -> bool {
    file.facts.read_as.is_none()
}

impl ModuleResolver for Modules {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        if !is_importable(&file) {
            return Placement {
                space: Name::of("<script>").child(Name::of(file.path)),
                ..Placement::default()
            };
        }
        let folders = path::ancestors(file.path).map(|folder| self.tree.space_of(folder));
        Placement {
            space: self.tree.space_of_file(file.path),
            parents: folders
                .filter(|&space| !self.tree.is_regular(space))
                .collect(),
            ..Placement::default()
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        let written = specifier.text();
        let dotted = written.trim_start_matches('.');
        let Some(levels_up) = (written.len() - dotted.len()).checked_sub(1) else {
            let top_level = dotted.split('.').next().unwrap_or(dotted);
            let module = self.absolute(Import {
                file,
                dotted,
                top_level,
            });
            return match (specifier, module) {
                (Specifier::Described(_), Module::Dependency { .. }) => Module::Standard,
                (Specifier::Described(_), _) => Module::Undecided,
                _ => module,
            };
        };
        match path::ancestors(file.path).nth(levels_up) {
            Some(folder) => self.existing(self.tree.space_of(folder).descend(dotted.split('.'))),
            None => Module::Missing,
        }
    }

    fn problems(&self) -> &[BuildProblem] {
        self.problems.all()
    }
}
