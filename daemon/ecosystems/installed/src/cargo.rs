//! The crates that `Cargo.lock` pins, in Cargo's registry or in `vendor`.

use std::path::{Path, PathBuf};

use fgd_facts::path;
use fgd_manifests::cargo::{self, BUILD_FILE, Locked};
use rustc_hash::FxHashMap;

use crate::disk::{self, Disk};
use crate::library::Content;
use crate::{Library, Package, Request};

const LOCK_FILE: &str = "Cargo.lock";

#[derive(Default)]
pub struct Crates {
    /// By the folder of each workspace.
    locks: FxHashMap<PathBuf, Vec<Locked>>,
}

impl Crates {
    pub fn find(&mut self, disk: &mut Disk<'_>, request: Request<'_>) -> Option<Library> {
        let origin = request.origin_folder(disk);
        let Some(workspace) = disk.find_upwards(&origin, LOCK_FILE) else {
            disk.watch(&disk.absolute(LOCK_FILE));
            return None;
        };
        let lock = self.locks.entry(workspace.to_owned()).or_insert_with(|| {
            cargo::locked(
                &disk
                    .read_watched(&workspace.join(LOCK_FILE))
                    .unwrap_or_default(),
            )
        });
        let manifest_in = |folder: &str| disk.absolute(folder).join(BUILD_FILE);
        let folder =
            path::ancestors(request.importer).find(|folder| manifest_in(folder).is_file())?;
        let importer = cargo::identity(&disk::read(&manifest_in(folder))?);
        let wanted = lock
            .iter()
            .filter(|locked| cargo::dependency_key(folder, &locked.name) == request.key);
        let used = version_in_use(lock, &importer, wanted.collect())?;
        if !disk::is_plain_name(&used.name) || !disk::is_plain_name(&used.version) {
            return None;
        }
        let found = sources(workspace, used)
            .into_iter()
            .find_map(|folder| library(&folder, used));
        if found.is_none() {
            registries()
                .iter()
                .for_each(|registry| disk.watch(registry));
        }
        found
    }
}

/// Where a lock has several versions of a crate, each dependent names its own: `"syn 2.0.1"`.
fn version_in_use<'l>(
    lock: &'l [Locked],
    importer: &Locked,
    versions: Vec<&'l Locked>,
) -> Option<&'l Locked> {
    if let [only] = versions[..] {
        return Some(only);
    }
    let is_importer = |locked: &&Locked| {
        locked.name == importer.name
            && (importer.version.is_empty() || locked.version == importer.version)
    };
    let dependencies = &lock.iter().find(is_importer)?.dependencies;
    versions.into_iter().find(|locked| {
        let pinned = [locked.name.as_str(), &locked.version];
        dependencies
            .iter()
            .any(|written| written.split(' ').take(2).eq(pinned))
    })
}

fn registries() -> Vec<PathBuf> {
    let home = disk::configured_folder("CARGO_HOME", ".cargo");
    home.map(|home| disk::list(&home.join("registry/src")))
        .unwrap_or_default()
}

/// The folders that may hold a crate's sources.
fn sources(workspace: &Path, locked: &Locked) -> Vec<PathBuf> {
    let versioned = format!("{}-{}", locked.name, locked.version);
    let vendored = [&versioned, &locked.name].map(|name| workspace.join("vendor").join(name));
    let published = registries()
        .into_iter()
        .map(|registry| registry.join(&versioned));
    vendored.into_iter().chain(published).collect()
}

fn library(folder: &Path, locked: &Locked) -> Option<Library> {
    let file = disk::spelled(&folder.join(BUILD_FILE));
    let text = disk::read(Path::new(&file))?;
    let package = cargo::packages(&[(&file, &text)], &mut Default::default()).pop()?;
    let root = PathBuf::from(package.library);
    // A procedural macro declares nothing that code can call.
    if package.is_macro || !root.starts_with(folder) {
        return None;
    }
    let installed = Package::new(&locked.name, &locked.version, folder.parent()?);
    Some(Library::new(
        folder,
        installed,
        Content::Crate {
            root,
            manifest: (file, text),
        },
    ))
}
