//! The packages of Go's standard library, of the module cache and of `vendor`.

use std::path::{Path, PathBuf};

use fgd_manifests::go::{ModFile, Replacement, Version, below_module, is_standard};
use rustc_hash::FxHashMap;

use crate::disk::{self, Disk};
use crate::library::Content;
use crate::{Library, Package, Request};

const USUAL_ROOTS: [&str; 3] = ["/usr/local/go", "/usr/lib/go", r"C:\Program Files\Go"];

#[derive(Default)]
pub struct Modules {
    /// By its folder, each `go.mod` that has been read.
    main_modules: FxHashMap<PathBuf, ModFile>,
}

impl Modules {
    pub fn find(&mut self, disk: &mut Disk<'_>, request: Request<'_>) -> Option<Library> {
        let import_path = request.specifier;
        if !import_path.split('/').all(disk::is_plain_name) {
            return None;
        }
        if is_standard(import_path) {
            return standard_package(disk, import_path);
        }
        let origin = request.origin_folder(disk);
        let main = disk.find_upwards(&origin, "go.mod")?;
        let file = self.main_modules.entry(main.to_owned()).or_insert_with(|| {
            ModFile::parse(&disk.read_watched(&main.join("go.mod")).unwrap_or_default())
        });
        let required = file
            .requires
            .iter()
            .filter_map(|required| Some((required, below_module(import_path, &required.module)?)));
        let (required, rest) = required.min_by_key(|(_, rest)| rest.len())?;

        let vendor = main.join("vendor");
        disk.watch(&vendor.join("modules.txt"));
        if vendor.join(import_path).is_dir() {
            return Some(library(vendor.join(import_path), required, &vendor));
        }
        let used = match file
            .replaces
            .iter()
            .find(|(module, _)| *module == required.module)
        {
            Some((_, Replacement::Module(other))) => other,
            Some((_, Replacement::Folder(_))) => return None,
            None => required,
        };
        let cache = module_cache()?;
        let name = escaped(&format!("{}@{}", used.module, used.version));
        if !name.split('/').all(disk::is_plain_name) {
            return None;
        }
        let module = cache.join(name);
        if !module.is_dir() {
            disk.watch(&module);
            return None;
        }
        Some(library(
            module.join(rest.trim_start_matches('/')),
            used,
            &cache,
        ))
    }
}

fn library(folder: PathBuf, module: &Version, store: &Path) -> Library {
    let package = Package::new(&module.module, &module.version, store);
    Library::new(&folder.clone(), package, Content::GoPackage(folder))
}

fn standard_package(disk: &mut Disk<'_>, import_path: &str) -> Option<Library> {
    // The compiler provides these.
    if matches!(import_path, "C" | "unsafe") {
        return None;
    }
    let mut roots = disk::variable_folder("GOROOT")
        .into_iter()
        .chain(disk::installation_of("go"))
        .chain(USUAL_ROOTS.map(PathBuf::from));
    let root = roots.find(|root| root.join("src/fmt").is_dir())?;
    let release = disk.read_watched(&root.join("VERSION")).unwrap_or_default();
    let standard = Version {
        module: "Go's standard library".to_owned(),
        version: release.lines().next().unwrap_or_default().to_owned(),
    };
    let folder = root.join("src").join(import_path);
    folder.is_dir().then(|| library(folder, &standard, &root))
}

fn module_cache() -> Option<PathBuf> {
    disk::variable_folder("GOMODCACHE")
        .or_else(|| Some(disk::configured_folder("GOPATH", "go")?.join("pkg/mod")))
}

/// The cache writes a capital letter as `!` and the small one: `github.com/!burnt!sushi`.
fn escaped(path: &str) -> String {
    let mut escaped = String::new();
    for letter in path.chars() {
        if letter.is_ascii_uppercase() {
            escaped.push('!');
        }
        escaped.push(letter.to_ascii_lowercase());
    }
    escaped
}
