//! Cargo packages: their crate roots, and the crates that each can name.

use std::collections::BTreeMap;

use fgd_facts::{Name, path};
use toml_edit::{DocumentMut, Item};

use crate::formats::{toml_entries, toml_item, toml_strings, toml_tables, toml_text};
use crate::{BuildFiles, Problems};

pub const BUILD_FILE: &str = "Cargo.toml";

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];
/// The kinds of target beside the library, each with the folder in which Cargo finds them itself.
const TARGET_FOLDERS: [(&str, &str); 4] = [
    ("bin", "src/bin"),
    ("test", "tests"),
    ("example", "examples"),
    ("bench", "benches"),
];

pub struct Package {
    pub folder: String,
    /// The root file of its library, which may not exist.
    pub library: String,
    /// The root files that the manifest gives to other targets.
    roots: Vec<String>,
    /// The folders in which Cargo finds further targets.
    searched: Vec<String>,
    /// In the 2015 edition, imports start at the crate root.
    pub is_2015: bool,
    /// Its library is a procedural macro.
    pub is_macro: bool,
    /// Its own library is the first.
    pub crates: Vec<Crate>,
}

pub struct Crate {
    /// As the package's code spells it.
    pub name: String,
    pub source: Source,
}

pub enum Source {
    /// The index of a package of the project.
    Package(usize),
    /// The name of a package that comes from a registry, a repository or a folder outside.
    Outside(String),
}

/// A package in `Cargo.lock`.
pub struct Locked {
    pub name: String,
    pub version: String,
    /// Each is a name, with a version after it if the lock has several.
    pub dependencies: Vec<String>,
}

struct Manifests<'a> {
    by_folder: BTreeMap<&'a str, DocumentMut>,
    /// The folders that hold a package, sorted.
    folders: Vec<&'a str>,
}

/// The packages, sorted by folder. One whose manifest is half typed keeps its place, with no
/// dependencies.
pub fn packages(files: BuildFiles<'_>, problems: &mut Problems) -> Vec<Package> {
    let by_folder: BTreeMap<_, _> = files
        .iter()
        .map(|(file, text)| (path::parent(file), problems.toml(file, text)))
        .collect();
    let folders = by_folder
        .iter()
        .filter(|(_, manifest)| {
            manifest.contains_key("package") || !manifest.contains_key("workspace")
        })
        .map(|(&folder, _)| folder)
        .collect();
    let manifests = Manifests { by_folder, folders };
    (0..manifests.folders.len())
        .map(|index| manifests.package(index))
        .collect()
}

/// The key under which the package in `folder` asks for the published package `name`.
pub fn dependency_key(folder: &str, name: &str) -> Name {
    Name::of(BUILD_FILE).descend([folder, name])
}

pub fn locked(lock_file: &str) -> Vec<Locked> {
    let lock: DocumentMut = lock_file.parse().unwrap_or_default();
    toml_tables(lock.as_item(), "package")
        .map(Locked::read)
        .collect()
}

/// The name and the version of the package of a manifest. An inherited version is empty.
pub fn identity(manifest: &str) -> Locked {
    let manifest: DocumentMut = manifest.parse().unwrap_or_default();
    Locked::read(manifest.get("package").unwrap_or(&Item::None))
}

impl Locked {
    fn read(package: &Item) -> Locked {
        let text = |key| toml_text(package, key).unwrap_or_default().to_owned();
        Locked {
            name: text("name"),
            version: text("version"),
            dependencies: toml_strings(package, "dependencies")
                .map(str::to_owned)
                .collect(),
        }
    }
}

impl Package {
    /// Whether a target starts from `file`.
    pub fn is_root(&self, file: &str) -> bool {
        let is_searched = |folder: &str| self.searched.iter().any(|searched| searched == folder);
        let folder = path::parent(file);
        file == self.library
            || self.roots.iter().any(|root| root == file)
            || is_searched(folder)
            || (path::stem(file) == "main" && is_searched(path::parent(folder)))
    }
}

impl Manifests<'_> {
    fn manifest(&self, package: usize) -> &Item {
        self.by_folder[self.folders[package]].as_item()
    }

    fn crate_name(&self, package: usize) -> String {
        let manifest = self.manifest(package);
        toml_text(manifest, "lib.name")
            .or(toml_text(manifest, "package.name"))
            .unwrap_or(path::file_name(self.folders[package]))
            .replace('-', "_")
    }

    /// The folder and the manifest of the root of the workspace that a package is in.
    fn workspace(&self, package: usize) -> (&str, &Item) {
        let folder = self.folders[package];
        let start = toml_text(self.manifest(package), "package.workspace").unwrap_or_default();
        let start = path::join(folder, &format!("{start}/{BUILD_FILE}")).unwrap_or_default();
        path::ancestors(&start)
            .filter_map(|above| self.by_folder.get_key_value(above))
            .find(|(_, manifest)| manifest.contains_key("workspace"))
            .map_or((folder, self.manifest(package)), |(root, manifest)| {
                (root, manifest.as_item())
            })
    }

    fn package(&self, index: usize) -> Package {
        let folder = self.folders[index];
        let manifest = self.manifest(index);
        let place = |relative: &str| path::join(folder, relative).unwrap_or_default();

        let mut crates = vec![Crate {
            name: self.crate_name(index),
            source: Source::Package(index),
        }];
        let platforms = toml_entries(manifest, "target").map(|(_, platform)| platform);
        for owner in [manifest].into_iter().chain(platforms) {
            let written = DEPENDENCY_TABLES
                .iter()
                .flat_map(|table| toml_entries(owner, table));
            crates.extend(written.map(|(key, dependency)| self.dependency(index, key, dependency)));
        }

        let build_script = toml_text(manifest, "package.build").unwrap_or("build.rs");
        let mut roots = vec![place("src/main.rs"), place(build_script)];
        let mut searched = Vec::new();
        for (kind, usual) in TARGET_FOLDERS {
            for target in toml_tables(manifest, kind) {
                let name = toml_text(target, "name").unwrap_or_default();
                match toml_text(target, "path") {
                    Some(written) => roots.push(place(written)),
                    None => roots.extend(
                        [".rs", "/main.rs"].map(|ending| place(&format!("{usual}/{name}{ending}"))),
                    ),
                }
            }
            let switch = format!(
                "package.auto{}",
                path::file_name(usual).replace("bin", "bins")
            );
            if toml_item(manifest, &switch).and_then(Item::as_bool) != Some(false) {
                searched.push(place(usual));
            }
        }

        let edition = match toml_item(manifest, "package.edition") {
            Some(own) if own.is_str() => own.as_str(),
            Some(_) => toml_text(self.workspace(index).1, "workspace.package.edition"),
            None => Some("2015"),
        };
        Package {
            folder: folder.to_owned(),
            library: place(toml_text(manifest, "lib.path").unwrap_or("src/lib.rs")),
            roots,
            searched,
            is_2015: edition == Some("2015"),
            is_macro: toml_item(manifest, "lib.proc-macro").and_then(Item::as_bool) == Some(true),
            crates,
        }
    }

    fn dependency(&self, package: usize, key: &str, written: &Item) -> Crate {
        let (root, workspace) = self.workspace(package);
        let inherited = written
            .get("workspace")
            .and_then(|_| toml_item(workspace, "workspace.dependencies")?.get(key));
        let base = if inherited.is_some() {
            root
        } else {
            self.folders[package]
        };
        let dependency = inherited.unwrap_or(written);
        let renamed = toml_text(dependency, "package");
        let name = renamed.unwrap_or(key);
        let folder = match toml_text(dependency, "path") {
            Some(relative) => path::join(base, relative),
            None => patched_path(workspace, name).and_then(|relative| path::join(root, relative)),
        };
        let own = folder.and_then(|folder| self.folders.binary_search(&folder.as_str()).ok());
        Crate {
            name: match own {
                Some(own) if renamed.is_none() => self.crate_name(own),
                _ => key.replace('-', "_"),
            },
            source: own.map_or_else(|| Source::Outside(name.to_owned()), Source::Package),
        }
    }
}

/// The folder that `[patch]` or `[replace]` puts in the place of a published package.
fn patched_path<'m>(workspace: &'m Item, name: &str) -> Option<&'m str> {
    let patches = toml_entries(workspace, "patch")
        .filter_map(|(_, source)| source.as_table_like())
        .flat_map(|source| source.iter());
    patches
        .chain(toml_entries(workspace, "replace"))
        .find_map(|(key, patch)| {
            // `[replace]` has keys such as "log:0.4.20".
            let patched = toml_text(patch, "package").or(key.split([':', '@']).next());
            (patched == Some(name)).then(|| toml_text(patch, "path"))?
        })
}
