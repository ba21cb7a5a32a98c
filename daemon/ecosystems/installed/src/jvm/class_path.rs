//! The jars that a module is compiled against, going by its build files and the poms that Maven or
//! Gradle has downloaded.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use fgd_manifests::jvm::{self, Coordinates, Pom};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Package;
use crate::disk::{self, Disk};

const GRADLE_SCRIPTS: [&str; 2] = ["build.gradle.kts", "build.gradle"];
const GRADLE_CATALOGUE: &str = "gradle/libs.versions.toml";
/// No real chain of parents and imported poms is longer; a cycle ends here.
const MAX_DEPTH: usize = 16;
const MAX_ARTIFACTS: usize = 2000;

/// The folder of the Maven module or Gradle project that holds `folder`.
pub fn module_of<'f>(folder: &'f Path, root: &Path) -> Option<&'f Path> {
    let has_build_file = |above: &&Path| {
        GRADLE_SCRIPTS
            .iter()
            .chain(&["pom.xml"])
            .any(|name| above.join(name).is_file())
    };
    folder
        .ancestors()
        .take_while(|above| above.starts_with(root))
        .find(has_build_file)
}

/// The jars of the module's dependencies and of theirs. As in Maven, the nearest version wins.
pub fn jars(disk: &mut Disk<'_>, module: &Path) -> Vec<(PathBuf, Package)> {
    let mut repositories = Repositories {
        maven: disk::in_home(".m2/repository"),
        gradle: disk::configured_folder("GRADLE_USER_HOME", ".gradle")
            .map(|home| home.join("caches/modules-2/files-2.1")),
        models: FxHashMap::default(),
    };
    let pom = module.join("pom.xml");
    disk.watch(&pom);
    let own = repositories.model(&pom, 0).unwrap_or_default();
    let mut pending: VecDeque<_> = own.dependencies().chain(of_gradle(disk, module)).collect();
    let mut seen = FxHashSet::default();
    let mut jars = Vec::new();
    let mut is_incomplete = false;
    while let Some(wanted) = pending.pop_front() {
        if seen.len() == MAX_ARTIFACTS || !seen.insert(wanted.name()) {
            continue;
        }
        let Some((folder, package)) = repositories.installed(&wanted) else {
            is_incomplete = true;
            continue;
        };
        let model = file_in(&folder, &wanted, "pom")
            .and_then(|pom| repositories.model(&pom, 0))
            .unwrap_or_default();
        for mut dependency in model.dependencies().filter(Coordinates::is_transitive) {
            dependency.version = own.managed_version(&dependency).or(dependency.version);
            pending.push_back(dependency);
        }
        jars.extend(file_in(&folder, &wanted, "jar").map(|jar| (jar, package)));
    }
    if is_incomplete {
        // The build that downloads what is missing also writes one of these.
        disk.watch(&module.join(if pom.is_file() { "target" } else { "build" }));
    }
    jars
}

/// What the scripts of a Gradle project and of those around it name, and their version catalogue.
fn of_gradle(disk: &mut Disk<'_>, module: &Path) -> Vec<Coordinates> {
    let root = disk.root;
    let mut named = Vec::new();
    for folder in module
        .ancestors()
        .take_while(|above| above.starts_with(root))
    {
        let files = GRADLE_SCRIPTS
            .iter()
            .chain(&[GRADLE_CATALOGUE])
            .map(|name| folder.join(name));
        for file in files.filter(|file| file.is_file()) {
            let text = disk.read_watched(&file).unwrap_or_default();
            named.extend(jvm::gradle_coordinates(disk::name_of(&file), &text));
        }
    }
    named
}

/// A pom with what it inherits.
#[derive(Clone, Default)]
struct Model {
    properties: BTreeMap<String, String>,
    /// The first that names an artifact gives its version.
    managed: Vec<Coordinates>,
    dependencies: Vec<Coordinates>,
}

impl Model {
    fn dependencies(&self) -> impl Iterator<Item = Coordinates> {
        self.dependencies.iter().map(|written| {
            let mut dependency = self.expanded(written);
            dependency.version = dependency
                .version
                .take()
                .or_else(|| self.managed_version(&dependency));
            dependency
        })
    }

    fn managed_version(&self, dependency: &Coordinates) -> Option<String> {
        let namesakes = self
            .managed
            .iter()
            .filter(|managed| managed.artifact == dependency.artifact);
        namesakes
            .map(|managed| self.expanded(managed))
            .find(|managed| managed.group == dependency.group)?
            .version
    }

    fn expanded(&self, written: &Coordinates) -> Coordinates {
        Coordinates {
            group: written
                .group
                .as_deref()
                .and_then(|group| self.expand(group)),
            version: written
                .version
                .as_deref()
                .and_then(|version| self.expand(version)),
            ..written.clone()
        }
    }

    /// `text` with each `${property}` replaced. `None` if one is not set.
    fn expand(&self, text: &str) -> Option<String> {
        let mut text = text.to_owned();
        for _ in 0..MAX_DEPTH {
            let Some((before, rest)) = text.split_once("${") else {
                return Some(text);
            };
            let (name, after) = rest.split_once('}')?;
            text = [before, self.properties.get(name)?, after].concat();
        }
        None
    }
}

struct Repositories {
    maven: Option<PathBuf>,
    gradle: Option<PathBuf>,
    /// By the path of a pom.
    models: FxHashMap<PathBuf, Rc<Model>>,
}

impl Repositories {
    /// The folder of the wanted version. Where a plugin or a range picks it, that of the newest.
    fn installed(&self, wanted: &Coordinates) -> Option<(PathBuf, Package)> {
        let group = wanted.group.as_deref()?;
        if !group
            .split('.')
            .chain([&*wanted.artifact])
            .all(disk::is_plain_name)
        {
            return None;
        }
        let in_maven = self
            .maven
            .iter()
            .map(|store| (store, group.replace('.', "/")));
        let in_gradle = self.gradle.iter().map(|store| (store, group.to_owned()));
        let versions = in_maven.chain(in_gradle).flat_map(|(store, group)| {
            let folders = disk::list(&store.join(group).join(&wanted.artifact));
            folders
                .into_iter()
                .filter(|folder| folder.is_dir())
                .map(move |folder| (folder, store))
        });
        let pinned = wanted
            .version
            .as_deref()
            .filter(|version| !version.contains(['[', '(', '+']));
        let (folder, store) = versions
            .filter(|(folder, _)| pinned.is_none_or(|version| disk::name_of(folder) == version))
            .max_by_key(|(folder, _)| disk::version_order(disk::name_of(folder)))?;
        let package = Package::new(&wanted.name(), disk::name_of(&folder), store);
        Some((folder, package))
    }

    fn published_model(&mut self, wanted: &Coordinates, depth: usize) -> Option<Rc<Model>> {
        let (folder, _) = self.installed(wanted)?;
        self.model(&file_in(&folder, wanted, "pom")?, depth)
    }

    fn model(&mut self, file: &Path, depth: usize) -> Option<Rc<Model>> {
        if let Some(known) = self.models.get(file) {
            return Some(known.clone());
        }
        if depth == MAX_DEPTH {
            return None;
        }
        let pom = Pom::parse(&disk::read(file)?)?;
        let inherited = pom.parent.as_ref().and_then(|parent| {
            let above = file.parent()?.parent()?.join("pom.xml");
            let is_parent = Pom::parse(&disk::read(&above).unwrap_or_default())
                .is_some_and(|pom| pom.own.artifact == parent.artifact);
            if is_parent {
                self.model(&above, depth + 1)
            } else {
                self.published_model(parent, depth + 1)
            }
        });
        let mut model = inherited.map(Rc::unwrap_or_clone).unwrap_or_default();
        model.properties.extend(pom.properties);
        model.dependencies.splice(0..0, pom.dependencies);
        let (imports, managed): (Vec<_>, Vec<_>) =
            pom.managed.into_iter().partition(Coordinates::is_import);
        model.managed.splice(0..0, managed);
        for import in imports {
            if let Some(bill) = self.published_model(&model.expanded(&import), depth + 1) {
                model
                    .managed
                    .extend(bill.managed.iter().map(|managed| bill.expanded(managed)));
            }
        }
        let model = Rc::new(model);
        self.models.insert(file.to_owned(), model.clone());
        Some(model)
    }
}

/// An artifact's file in the folder of its version. Gradle keeps each in a folder of its own there.
fn file_in(folder: &Path, artifact: &Coordinates, extension: &str) -> Option<PathBuf> {
    let name = format!(
        "{}-{}.{extension}",
        artifact.artifact,
        disk::name_of(folder)
    );
    disk::list_deep(folder, extension)
        .into_iter()
        .find(|file| disk::name_of(file) == name)
}
