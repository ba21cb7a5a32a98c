//! Composer packages: which requires which, and where each one's autoloader looks.

use std::collections::{BTreeMap, BTreeSet};

use fgd_facts::path;

use crate::formats::{json_entries, json_strings};
use crate::{BuildFiles, Problems, Targets};

pub const BUILD_FILE: &str = "composer.json";

pub struct Packages {
    pub targets: Targets,
    /// By the folder of each package.
    autoloaders: BTreeMap<String, Autoloader>,
    /// The first parts of the names of all packages that are required.
    vendors: BTreeSet<String>,
}

#[derive(Default)]
struct Autoloader {
    /// PSR-4 and PSR-0 namespace prefixes, each ending with a backslash.
    prefixes: Vec<String>,
    /// The folders and files of every kind of rule.
    paths: Vec<String>,
}

impl Packages {
    pub fn new(files: BuildFiles<'_>, problems: &mut Problems) -> Packages {
        let manifests: Vec<_> = files
            .iter()
            .map(|(file, text)| (path::parent(file), problems.json(file, text)))
            .collect();
        let by_name: BTreeMap<&str, &str> = manifests
            .iter()
            .filter_map(|(folder, manifest)| Some((manifest["name"].as_str()?, *folder)))
            .collect();
        let mut dependencies = BTreeMap::new();
        let mut autoloaders = BTreeMap::new();
        let mut vendors = BTreeSet::new();
        for (folder, manifest) in &manifests {
            let required: Vec<&str> = ["require", "require-dev", "replace"]
                .iter()
                .flat_map(|table| json_entries(&manifest[table]))
                .map(|(name, _)| name.as_str())
                .collect();
            vendors.extend(
                required
                    .iter()
                    .filter_map(|name| Some(name.split_once('/')?.0.to_owned())),
            );
            let own = required
                .iter()
                .filter_map(|name| Some(by_name.get(name)?.to_string()));
            dependencies.insert(*folder, own.collect());

            let mut autoloader = Autoloader::default();
            let sections = [&manifest["autoload"], &manifest["autoload-dev"]];
            for (_, rules) in sections.into_iter().flat_map(json_entries) {
                let mapped = json_entries(rules).flat_map(|(_, paths)| json_strings(paths));
                let paths = mapped.chain(json_strings(rules));
                autoloader
                    .paths
                    .extend(paths.filter_map(|written| path::join(folder, written)));
                let prefixes = json_entries(rules).map(|(prefix, _)| prefix.clone());
                autoloader
                    .prefixes
                    .extend(prefixes.filter(|prefix| prefix.ends_with('\\')));
            }
            autoloaders.insert(folder.to_string(), autoloader);
        }
        Packages {
            targets: Targets::new(&dependencies),
            autoloaders,
            vendors,
        }
    }

    /// Whether any package requires one whose name starts with `vendor/`.
    pub fn requires_from(&self, vendor: &str) -> bool {
        self.vendors.contains(vendor)
    }

    /// Whether the package of `file` loads `namespace` from other folders, as it would for a stub
    /// or an old copy of one of its classes.
    pub fn is_passed_over(&self, file: &str, namespace: &str) -> bool {
        let Some(package) = self.targets.folder_of(file) else {
            return false;
        };
        let Autoloader { prefixes, paths } = &self.autoloaders[package];
        let namespace = format!("{namespace}\\");
        prefixes.iter().any(|prefix| namespace.starts_with(prefix))
            && !paths
                .iter()
                .any(|loaded| loaded == file || path::is_below(file, loaded))
    }
}
