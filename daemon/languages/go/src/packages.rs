//! Which folder an import path names. Every `go.mod` in the project counts, as if one `go.work`
//! listed them all.

use std::cmp::Reverse;

use fgd_facts::{
    Layout, Module, ModuleResolver, Name, Outline, Placement, SourceFile, Specifier, path,
};
use rustc_hash::FxHashMap;

use crate::{RULES, constraints};

pub struct Packages {
    /// By folder, the name of the package that importing it gives.
    names: FxHashMap<String, String>,
    /// Import path prefixes with their folders, from `module` lines and local `replace` directives.
    modules: Vec<(String, String)>,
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
        let modules = layout
            .configs
            .iter()
            .flat_map(|&(manifest, text)| prefixes(path::parent(manifest), text));
        Packages {
            names,
            modules: modules.collect(),
        }
    }

    fn folder(&self, importer: &str, import_path: &str) -> Option<String> {
        if import_path.starts_with('.') {
            return path::join(path::parent(importer), import_path);
        }
        let matches = self.modules.iter().filter_map(|(prefix, folder)| {
            let rest = import_path
                .strip_prefix(prefix.as_str())
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            let nearness = path::shared_depth(&format!("{folder}/"), importer);
            Some((
                (Reverse(prefix.len()), Reverse(nearness)),
                path::join(folder, rest)?,
            ))
        });
        let vendored = || {
            Some(format!("vendor/{import_path}")).filter(|folder| self.names.contains_key(folder))
        };
        matches
            .min()
            .map(|(_, folder)| folder)
            .or_else(vendored)
            .or_else(|| self.folder_by_suffix(import_path))
    }

    /// With no `go.mod` the project's own path is not known: `host/owner/repository/rest` is then
    /// its folder `rest`.
    fn folder_by_suffix(&self, import_path: &str) -> Option<String> {
        let rest = import_path
            .splitn(4, '/')
            .nth(3)
            .filter(|_| self.modules.is_empty() && !is_standard(import_path))?;
        self.names.contains_key(rest).then(|| rest.to_string())
    }

    /// The module that an import path names, and the name that importing it binds.
    fn find(&self, importer: &str, import_path: &str) -> (Name, Module) {
        let folder = self.folder(importer, import_path);
        match folder
            .as_ref()
            .and_then(|folder| self.names.get_key_value(folder))
        {
            Some((folder, name)) => (Name::of(name), Module::Space(space(folder, name))),
            None if folder.is_some() => (usual_name(import_path), Module::Missing),
            None if is_standard(import_path) => (usual_name(import_path), Module::Standard),
            None => (usual_name(import_path), Module::External),
        }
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
}

fn prefixes(folder: &str, manifest: &str) -> Vec<(String, String)> {
    let prefix = |line: &str| {
        let words: Vec<&str> = line
            .split("//")
            .next()?
            .split_whitespace()
            .map(|word| word.trim_matches('"'))
            .collect();
        match words.strip_prefix(&["replace"]).unwrap_or(&words) {
            ["module", module] => Some((module.to_string(), folder.to_string())),
            [module, .., "=>", local] if local.starts_with('.') => {
                Some((module.to_string(), path::join(folder, local)?))
            }
            _ => None,
        }
    };
    manifest.lines().filter_map(prefix).collect()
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

fn is_standard(import_path: &str) -> bool {
    !import_path
        .split('/')
        .next()
        .is_some_and(|host| host.contains('.'))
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
