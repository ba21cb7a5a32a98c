//! The project's own packages, and the entries that their `package.json` gives.

use fgd_facts::path::{self, Role};
use fgd_facts::{Layout, Name};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::files::{Files, is_declaration, without_ending};
use super::{ConfigKind, best_match, configs, read_json};

/// Folders that hold what a build makes of the sources.
const OUTPUT_FOLDERS: [&str; 13] = [
    "dist", "build", "lib", "out", "esm", "es", "cjs", "commonjs", "types", "dts", "src", "node",
    "esm5",
];

pub struct Packages {
    /// Each `package.json`, by its folder.
    manifests: FxHashMap<String, Value>,
    /// The folders of the packages of each name.
    folders: FxHashMap<String, Vec<String>>,
}

impl Packages {
    pub fn new(layout: &Layout<'_>) -> Packages {
        let mut packages = Packages {
            manifests: FxHashMap::default(),
            folders: FxHashMap::default(),
        };
        for (file, text) in configs(layout, ConfigKind::Package) {
            let (folder, manifest) = (path::parent(file).to_string(), read_json(text));
            if let Some(name) = manifest["name"].as_str() {
                packages
                    .folders
                    .entry(name.to_string())
                    .or_default()
                    .push(folder.clone());
            }
            packages.manifests.insert(folder, manifest);
        }
        packages
    }

    pub fn is_own(&self, importer: &str, specifier: &str) -> bool {
        self.locate(importer, specifier).is_some()
    }

    /// The folder of the nearest package that `specifier` starts with, and the rest of it, which
    /// starts with `/`.
    pub fn locate<'a>(&'a self, importer: &str, specifier: &'a str) -> Option<(&'a str, &'a str)> {
        let slash = specifier
            .match_indices('/')
            .nth(usize::from(specifier.starts_with('@')));
        let (name, rest) = specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at));
        let is_inside = |folder: &str| path::ancestors(importer).any(|above| above == folder);
        // A sample or a test's stand-in may bear the name of a real dependency.
        let is_shared = |folder: &str| path::role(&format!("{folder}/_")) < Role::Auxiliary;
        let visible = self
            .folders
            .get(name)?
            .iter()
            .filter(|folder| is_inside(folder) || is_shared(folder));
        let nearness = |folder: &&String| {
            (
                is_inside(folder),
                path::shared_depth(&format!("{folder}/"), importer),
            )
        };
        Some((visible.rev().max_by_key(nearness)?, rest))
    }

    pub fn resolve(&self, importer: &str, specifier: &str, files: &Files) -> Option<Name> {
        if specifier.starts_with('#') {
            let (folder, manifest) = path::ancestors(importer)
                .find_map(|folder| self.manifests.get_key_value(folder))?;
            return mapped(folder, &manifest["imports"], specifier, files);
        }
        let (folder, rest) = self.locate(importer, specifier)?;
        mapped(
            folder,
            &self.manifests[folder]["exports"],
            &format!(".{rest}"),
            files,
        )
        .or_else(|| {
            let path = path::join(folder, rest)?;
            let file = (!rest.is_empty()).then(|| files.file(&path)).flatten();
            file.or_else(|| self.entry(&path, files))
                .or_else(|| files.index(&path))
                .or_else(|| source_of(folder, rest, files))
        })
    }

    /// The main file of the package in `folder`.
    pub fn entry(&self, folder: &str, files: &Files) -> Option<Name> {
        let manifest = self.manifests.get(folder)?;
        let fields = ["source", "svelte", "main", "module", "types", "typings"];
        first_present(
            folder,
            fields
                .iter()
                .filter_map(|&field| manifest[field].as_str().map(String::from))
                .collect(),
            files,
        )
    }
}

/// The file that an `exports` or `imports` table gives for `key`, under any condition.
fn mapped(folder: &str, table: &Value, key: &str, files: &Files) -> Option<Name> {
    let (entry, matched) = match table.as_object() {
        Some(table) if table.keys().any(|key| key.starts_with(['.', '#'])) => {
            best_match(table.iter(), key)?
        }
        _ => (key == ".").then_some((table, ""))?,
    };
    let (mut targets, mut pending) = (Vec::new(), vec![entry]);
    while let Some(entry) = pending.pop() {
        match entry {
            Value::String(target) => targets.push(target.replace('*', matched)),
            Value::Array(choices) => pending.extend(choices.iter().rev()),
            Value::Object(conditions) => {
                // A variant for one kind of host comes after those for all.
                let is_special = |condition: &str| {
                    matches!(
                        condition,
                        "browser" | "react-native" | "worker" | "deno" | "bun"
                    )
                };
                for special in [true, false] {
                    pending.extend(
                        conditions
                            .iter()
                            .rev()
                            .filter(|entry| is_special(entry.0) == special)
                            .map(|entry| entry.1),
                    );
                }
            }
            _ => {}
        }
    }
    first_present(folder, targets, files)
}

/// The first target that is in the project, itself or as its source. Code comes before
/// declarations.
fn first_present(folder: &str, mut targets: Vec<String>, files: &Files) -> Option<Name> {
    targets.sort_by_key(|target| is_declaration(target));
    let present = |target: &String| {
        files
            .file_or_index(&path::join(folder, target)?)
            .or_else(|| source_of(folder, target, files))
    };
    targets.iter().find_map(present)
}

/// The source that a build would make `target` from.
fn source_of(folder: &str, target: &str, files: &Files) -> Option<Name> {
    let mut rest = without_ending(target)
        .trim_start_matches("./")
        .trim_start_matches('/');
    loop {
        let found = ["src", "src/lib", "source", ""].iter().find_map(|sources| {
            files.file_or_index(&path::join(folder, &format!("{sources}/{rest}"))?)
        });
        match rest.split_once('/') {
            Some((first, below)) if found.is_none() && OUTPUT_FOLDERS.contains(&first) => {
                rest = below
            }
            _ => return found,
        }
    }
}
