//! Which folder an import path names.

use fgd_facts::{
    BuildProblem, Layout, Module, ModuleResolver, Name, Outline, Placement, SourceFile, Specifier,
    path,
};
use fgd_manifests::Problems;
use fgd_manifests::go::{Modules, Source, is_standard};
use rustc_hash::FxHashMap;

use crate::{RULES, constraints};

pub struct Packages {
    /// By folder, the name of the package that importing it gives.
    names: FxHashMap<String, String>,
    modules: Modules,
    problems: Problems,
}

impl Packages {
    pub fn new(layout: &Layout<'_>) -> Packages {
        let mut names: FxHashMap<String, String> = FxHashMap::default();
        let mut files = layout.files.to_vec();
        // A generator in `package main` or an external test may share a library's folder.
        files.sort_by_key(|file| {
            (
                package_name(*file).ends_with("_test"),
                package_name(*file) == "main",
                is_excluded(*file),
            )
        });
        for file in files {
            if !names.contains_key(path::parent(file.path)) {
                names.insert(
                    path::parent(file.path).to_string(),
                    package_name(file).to_string(),
                );
            }
        }
        let mut problems = Problems::default();
        Packages {
            names,
            modules: Modules::new(layout.configs, &mut problems),
            problems,
        }
    }

    fn source(&self, importer: &str, import_path: &str) -> Source {
        let folder = if import_path.starts_with('.') {
            path::join(path::parent(importer), import_path)
        } else {
            match self.modules.find(importer, import_path) {
                Source::Outside => self
                    .vendored(importer, import_path)
                    .or_else(|| self.folder_by_suffix(import_path)),
                source => return source,
            }
        };
        folder.map_or(Source::Outside, Source::Folder)
    }

    fn vendored(&self, importer: &str, import_path: &str) -> Option<String> {
        let module = self.modules.folder_of(importer).unwrap_or_default();
        path::join(module, &format!("vendor/{import_path}"))
            .filter(|folder| self.names.contains_key(folder))
    }

    /// With no `go.mod` the project's own path is not known: `host/owner/repository/rest` is then
    /// its folder `rest`.
    fn folder_by_suffix(&self, import_path: &str) -> Option<String> {
        if !self.modules.is_empty() || is_standard(import_path) {
            return None;
        }
        let rest = import_path.splitn(4, '/').nth(3)?;
        self.names.contains_key(rest).then(|| rest.to_string())
    }

    /// The name that importing a path binds, and the module that it names.
    fn find(&self, importer: &str, import_path: &str) -> (Name, Module) {
        let module = match self.source(importer, import_path) {
            Source::Folder(folder) => match self.names.get(&folder) {
                Some(name) => return (Name::of(name), Module::Space(space(&folder, name))),
                None => Module::Missing,
            },
            Source::Unlinked(folder) if self.names.contains_key(&folder) => Module::Undecided,
            _ => {
                let module = self.modules.folder_of(importer).unwrap_or_default();
                Module::Dependency {
                    key: RULES.realm.descend([module, import_path]),
                    in_prelude: is_standard(import_path),
                }
            }
        };
        (usual_name(import_path), module)
    }
}

impl ModuleResolver for Packages {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let plain = file
            .facts
            .specifiers()
            .filter(|specifier| matches!(specifier, Specifier::Named(_)));
        Placement {
            space: space(path::parent(file.path), package_name(file)),
            modules: plain
                .map(|specifier| self.find(file.path, specifier.text()))
                .collect(),
            inactive: is_excluded(file),
            ..Placement::default()
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        self.find(file.path, specifier.text()).1
    }

    fn problems(&self) -> &[BuildProblem] {
        self.problems.all()
    }
}

fn space(folder: &str, package: &str) -> Name {
    RULES.realm.child(Name::of(folder)).child(Name::of(package))
}

fn package_name<'f>(file: SourceFile<'f>) -> &'f str {
    file.facts.packages().next().unwrap_or("")
}

fn is_excluded(file: SourceFile<'_>) -> bool {
    file.facts.outline().any(|entry| entry == Outline::Inactive)
        || constraints::name_excludes(path::stem(file.path))
}

/// What a package outside the project is most likely called: `yaml` for `host/go-yaml.v3` and for
/// `host/yaml/v3`.
fn usual_name(import_path: &str) -> Name {
    let is_version = |segment: &&str| {
        segment
            .strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let last = import_path
        .rsplit('/')
        .find(|segment| !is_version(segment))
        .unwrap_or(import_path);
    Name::of(
        last.trim_start_matches("go-")
            .split(['.', '-'])
            .next()
            .unwrap_or(last),
    )
}
