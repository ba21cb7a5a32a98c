//! The packages of the JDK, and of the jars that Maven or Gradle has downloaded.

mod class_path;
mod signatures;
mod stubs;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use fgd_facts::path;
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use crate::disk::{self, Disk};
use crate::library::Content;
use crate::{Library, Package, Part, Request};

/// No real class file is larger.
const MAX_CLASS_BYTES: u64 = 4 << 20;
/// The JDK's own packages start with one of these.
const JDK_ROOTS: [&str; 6] = [
    "java.", "javax.", "jdk.", "org.w3c.", "org.xml.", "com.sun.",
];

#[derive(Default)]
pub struct ClassPaths {
    jdk: Option<Index>,
    /// By the folder of a module.
    of_modules: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// By the path of a jar.
    jars: FxHashMap<PathBuf, Index>,
}

/// What an archive holds.
#[derive(Default)]
struct Index {
    archive: PathBuf,
    package: Option<Package>,
    /// By the dotted name of a Java package, the entries of its classes.
    entries: FxHashMap<String, Vec<String>>,
}

/// The classes of one Java package.
pub struct Classes {
    archive: PathBuf,
    name: String,
    entries: Vec<String>,
}

impl ClassPaths {
    pub fn find(&mut self, disk: &mut Disk<'_>, request: Request<'_>) -> Option<Library> {
        let name = request.specifier;
        if JDK_ROOTS.iter().any(|root| name.starts_with(root)) {
            let jdk = self
                .jdk
                .get_or_insert_with(|| Index::of_jdk(disk).unwrap_or_default());
            if let Some(library) = jdk.library(name) {
                return Some(library);
            }
        }
        let origin = request.origin_folder(disk);
        let module = class_path::module_of(&origin, disk.root)?;
        if !self.of_modules.contains_key(module) {
            let mut paths = Vec::new();
            for (jar, package) in class_path::jars(disk, module) {
                self.jars
                    .entry(jar.clone())
                    .or_insert_with(|| Index::of_jar(&jar, package));
                paths.push(jar);
            }
            self.of_modules.insert(module.to_owned(), paths);
        }
        self.of_modules[module]
            .iter()
            .find_map(|jar| self.jars[jar].library(name))
    }
}

impl Index {
    fn of_jar(jar: &Path, package: Package) -> Index {
        let mut index = Index::empty(jar, package);
        for entry in entry_names(jar) {
            if entry.ends_with(".class") && !entry.starts_with("META-INF/") {
                index.add(path::parent(&entry), &entry);
            }
        }
        index
    }

    /// `lib/ct.sym` has the classes that `javac --release` compiles against. An entry is called
    /// `BCD/java.sql/java/sql/Date.sig`, with one letter for each release that it is in.
    fn of_jdk(disk: &mut Disk<'_>) -> Option<Index> {
        let mut homes = disk::variable_folder("JAVA_HOME")
            .into_iter()
            .chain(disk::installation_of("javac"));
        let home = homes.find(|home| home.join("lib/ct.sym").is_file())?;
        let release = disk.read_watched(&home.join("release")).unwrap_or_default();
        let version = release
            .lines()
            .find_map(|line| line.strip_prefix("JAVA_VERSION="));
        let package = Package::new(
            "the JDK",
            version.unwrap_or_default().trim_matches('"'),
            &home,
        );

        let archive = home.join("lib/ct.sym");
        let mut entries = entry_names(&archive);
        entries.retain(|entry| entry.ends_with(".sig"));
        let releases_of = |entry: &str| entry.split('/').next().unwrap_or_default().to_owned();
        let latest = entries
            .iter()
            .filter_map(|entry| releases_of(entry).chars().max())
            .max()?;
        let mut index = Index::empty(&archive, package);
        for entry in entries
            .iter()
            .filter(|entry| releases_of(entry).contains(latest))
        {
            index.add(path::parent(entry.splitn(3, '/').last()?), entry);
        }
        Some(index)
    }

    fn empty(archive: &Path, package: Package) -> Index {
        Index {
            archive: archive.to_owned(),
            package: Some(package),
            entries: FxHashMap::default(),
        }
    }

    fn add(&mut self, folder: &str, entry: &str) {
        self.entries
            .entry(folder.replace('/', "."))
            .or_default()
            .push(entry.to_owned());
    }

    fn library(&self, name: &str) -> Option<Library> {
        let classes = Classes {
            archive: self.archive.clone(),
            name: name.to_owned(),
            entries: self.entries.get(name)?.clone(),
        };
        let place = self.archive.join(name.replace('.', "/"));
        Some(Library::new(
            &place,
            self.package.clone()?,
            Content::JavaPackage(classes),
        ))
    }
}

impl Classes {
    /// One file of Java in the folder `place` that declares them all.
    pub fn parts(&self, place: &str) -> Vec<Part> {
        let Some(mut archive) = open(&self.archive) else {
            return Vec::new();
        };
        let mut classes = BTreeMap::new();
        for name in &self.entries {
            let mut bytes = Vec::new();
            if let Ok(entry) = archive.by_name(name)
                && entry.take(MAX_CLASS_BYTES).read_to_end(&mut bytes).is_ok()
            {
                classes.insert(name, bytes);
            }
        }
        vec![Part::Written {
            path: format!("{place}/classes.java"),
            text: stubs::package(&self.name, classes.values().map(Vec::as_slice)),
        }]
    }
}

fn open(archive: &Path) -> Option<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(File::open(archive).ok()?)).ok()
}

fn entry_names(archive: &Path) -> Vec<String> {
    let names =
        open(archive).map(|archive| archive.file_names().flatten().map(String::from).collect());
    names.unwrap_or_default()
}
