//! The namespaces that Composer's autoloader finds in `vendor`.

use std::path::{Path, PathBuf};

use fgd_manifests::composer::BUILD_FILE;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::disk::{self, Disk};
use crate::library::Content;
use crate::{Library, Package, Request};

#[derive(Default)]
pub struct Vendors {
    /// By the folder of each.
    autoloaders: FxHashMap<PathBuf, Autoloader>,
}

/// Paths start in `vendor`.
struct Autoloader {
    /// PSR-4 prefixes, each with a folder.
    prefixes: Vec<(String, String)>,
    /// By namespace, the files in the class map.
    mapped: FxHashMap<String, Vec<String>>,
    installed: Value,
}

impl Vendors {
    pub fn find(&mut self, disk: &mut Disk<'_>, request: Request<'_>) -> Option<Library> {
        let namespace = request.specifier;
        if !namespace.split('\\').all(disk::is_plain_name) {
            return None;
        }
        let origin = request.origin_folder(disk);
        let projects: Vec<_> = origin
            .ancestors()
            .filter(|folder| folder.join(BUILD_FILE).is_file())
            .collect();
        let installed = projects
            .iter()
            .find(|project| project.join("vendor/composer").is_dir());
        let vendor = installed.or(projects.last())?.join("vendor");
        let autoloader = self
            .autoloaders
            .entry(vendor.clone())
            .or_insert_with(|| Autoloader::read(disk, &vendor));

        let mut files: Vec<PathBuf> = autoloader
            .mapped
            .get(namespace)
            .into_iter()
            .flatten()
            .map(|file| vendor.join(file))
            .collect();
        for (prefix, folder) in &autoloader.prefixes {
            if let Some(rest) = format!("{namespace}\\").strip_prefix(prefix) {
                files.extend(disk::list(
                    &vendor.join(folder).join(rest.replace('\\', "/")),
                ));
            }
        }
        files.retain(|file| disk::has_extension(file, "php"));
        files.sort_unstable();
        files.dedup();
        let package = autoloader.package(files.first()?, &vendor)?;
        Some(Library::new(
            &vendor.join(namespace.replace('\\', "/")),
            package,
            Content::Namespace(files),
        ))
    }
}

impl Autoloader {
    fn read(disk: &mut Disk<'_>, vendor: &Path) -> Autoloader {
        let installed = disk
            .read_watched(&vendor.join("composer/installed.json"))
            .unwrap_or_default();
        let mut mapped: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for (class, file) in table(&vendor.join("composer/autoload_classmap.php")) {
            if let Some((namespace, _)) = class.rsplit_once('\\') {
                mapped.entry(namespace.to_owned()).or_default().push(file);
            }
        }
        Autoloader {
            prefixes: table(&vendor.join("composer/autoload_psr4.php")),
            mapped,
            installed: serde_json::from_str(&installed).unwrap_or_default(),
        }
    }

    fn package(&self, file: &Path, vendor: &Path) -> Option<Package> {
        let name: PathBuf = file.strip_prefix(vendor).ok()?.iter().take(2).collect();
        let name = disk::spelled(&name);
        let mut packages = self.installed["packages"].as_array().into_iter().flatten();
        let version = packages
            .find(|package| package["name"] == *name)
            .and_then(|package| package["version"].as_str());
        Some(Package::new(&name, version.unwrap_or_default(), vendor))
    }
}

/// Each key with each of its paths in `vendor`, from the lines that Composer writes:
/// `'Psr\\Log\\' => array($vendorDir . '/psr/log/src'),`
fn table(file: &Path) -> Vec<(String, String)> {
    let mut entries = Vec::new();
    for line in disk::read(file).unwrap_or_default().lines() {
        let Some(key) = line.split('\'').nth(1) else {
            continue;
        };
        let paths = line
            .split("$vendorDir . '/")
            .skip(1)
            .filter_map(|rest| rest.split('\'').next());
        let inside = paths.filter(|path| {
            path.trim_end_matches('/')
                .split('/')
                .all(disk::is_plain_name)
        });
        entries.extend(inside.map(|path| (key.replace("\\\\", "\\"), path.to_owned())));
    }
    entries
}
