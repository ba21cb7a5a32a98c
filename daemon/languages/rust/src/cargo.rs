//! The packages of a project, and the crates that each can name.

use fgd_facts::path;
use rustc_hash::FxHashMap;
use toml_edit::{DocumentMut, Item, TableLike};

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

pub struct Package<'a> {
    pub folder: &'a str,
    /// The root file of its library, which may not exist.
    pub library: String,
    /// In the 2015 edition, imports start at the crate root.
    pub is_2015: bool,
    /// The name of each crate that it can use, with the index of its package if that is in the
    /// project.
    pub crates: Vec<(String, Option<usize>)>,
}

struct Manifests<'a> {
    by_folder: FxHashMap<&'a str, DocumentMut>,
    /// The folders that hold a package, sorted.
    folders: Vec<&'a str>,
    by_name: FxHashMap<String, Vec<usize>>,
}

/// The packages, sorted by folder. One whose manifest is half typed keeps its place, with no
/// dependencies.
pub fn packages<'a>(configs: &[(&'a str, &str)]) -> Vec<Package<'a>> {
    let by_folder: FxHashMap<_, DocumentMut> = configs
        .iter()
        .map(|(file, text)| (path::parent(file), text.parse().unwrap_or_default()))
        .collect();
    let is_package = |manifest: &DocumentMut| {
        manifest.contains_key("package") || !manifest.contains_key("workspace")
    };
    let mut folders: Vec<_> = by_folder
        .iter()
        .filter(|entry| is_package(entry.1))
        .map(|entry| *entry.0)
        .collect();
    folders.sort_unstable();
    let mut manifests = Manifests {
        by_folder,
        folders,
        by_name: FxHashMap::default(),
    };
    for index in 0..manifests.folders.len() {
        manifests
            .by_name
            .entry(manifests.package_name(index).into())
            .or_default()
            .push(index);
    }
    (0..manifests.folders.len())
        .map(|index| manifests.package(index))
        .collect()
}

impl<'a> Manifests<'a> {
    fn manifest(&self, package: usize) -> &Item {
        self.by_folder[self.folders[package]].as_item()
    }

    fn package_name(&self, package: usize) -> &str {
        text(self.manifest(package), &["package", "name"])
            .unwrap_or(path::file_name(self.folders[package]))
    }

    fn crate_name(&self, package: usize) -> String {
        text(self.manifest(package), &["lib", "name"])
            .unwrap_or(self.package_name(package))
            .replace('-', "_")
    }

    fn package(&self, index: usize) -> Package<'a> {
        let (folder, manifest) = (self.folders[index], self.manifest(index));
        let targets = entries(manifest.get("target")).map(|(_, target)| target);
        let tables = [manifest]
            .into_iter()
            .chain(targets)
            .flat_map(|owner| DEPENDENCY_TABLES.map(|table| owner.get(table)));
        let mut crates = vec![(self.crate_name(index), Some(index))];
        crates.extend(
            tables
                .flat_map(entries)
                .map(|(key, dependency)| self.dependency(folder, key, dependency)),
        );
        let library = text(manifest, &["lib", "path"]).unwrap_or("src/lib.rs");
        let edition = manifest
            .get("package")
            .and_then(|package| package.get("edition"));
        let is_2015 = edition.is_none_or(|edition| edition.as_str() == Some("2015"));
        Package {
            folder,
            library: path::join(folder, library).unwrap_or_default(),
            is_2015,
            crates,
        }
    }

    fn dependency(&self, folder: &str, key: &str, written: &Item) -> (String, Option<usize>) {
        let manifest = format!("{folder}/Cargo.toml");
        let inherited = |workspace| {
            let shared = self
                .by_folder
                .get(workspace)?
                .get("workspace")?
                .get("dependencies")?
                .get(key)?;
            Some((workspace, shared))
        };
        let inherited = written
            .get("workspace")
            .and_then(|_| path::ancestors(&manifest).find_map(inherited));
        let (base, dependency) = inherited.unwrap_or((folder, written));
        let renamed = text(dependency, &["package"]);
        let package = match text(dependency, &["path"]) {
            Some(relative) => path::join(base, relative)
                .and_then(|folder| self.folders.binary_search(&folder.as_str()).ok()),
            // A package of the project that has the name is what `[patch]` or a vendor folder
            // supplies.
            None => self.by_name.get(renamed.unwrap_or(key)).and_then(|named| {
                let others = named
                    .iter()
                    .copied()
                    .filter(|&package| self.folders[package] != folder);
                others.max_by_key(|&package| path::shared_depth(self.folders[package], &manifest))
            }),
        };
        let own_name = package
            .filter(|_| renamed.is_none())
            .map(|package| self.crate_name(package));
        (own_name.unwrap_or_else(|| key.replace('-', "_")), package)
    }
}

fn text<'i>(item: &'i Item, keys: &[&str]) -> Option<&'i str> {
    keys.iter()
        .try_fold(item, |item, key| item.get(key))?
        .as_str()
}

fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table
        .and_then(Item::as_table_like)
        .into_iter()
        .flat_map(TableLike::iter)
}
