//! Which environment belongs to a folder, and what is installed in it.

use std::path::{Path, PathBuf};

use fgd_manifests::python::{self, normalised};
use rustc_hash::FxHashMap;

use crate::Package;
use crate::disk::{self, Disk};

/// Where environments are made by default, so that a new one is noticed there.
const USUAL_NAMES: [&str; 2] = [".venv", "venv"];
const PIXI_ENVIRONMENT: &str = ".pixi/envs/default";
/// Pipenv and virtualenvwrapper keep environments in these, each with a `.project` file.
const WRAPPER_HOMES: [&str; 2] = [".local/share/virtualenvs", ".virtualenvs"];
const POETRY_HOMES: [&str; 3] = [
    ".cache/pypoetry/virtualenvs",
    "Library/Caches/pypoetry/virtualenvs",
    "AppData/Local/pypoetry/Cache/virtualenvs",
];
/// The packages that bring typeshed's stubs of the standard library with them.
const TYPESHEDS: [&str; 3] = [
    "mypy/typeshed/stdlib",
    "basedpyright/dist/typeshed-fallback/stdlib",
    "jedi/third_party/typeshed/stdlib",
];

pub struct Environment {
    prefix: PathBuf,
    /// The standard library, then `site-packages`.
    pub search_path: Vec<PathBuf>,
    site_packages: PathBuf,
    /// By its name in the form of [`normalised`], the version of each distribution.
    versions: FxHashMap<String, String>,
}

/// The environment that is made for the project in `folder`, if that is one.
pub fn find(disk: &mut Disk<'_>, folder: &Path) -> Option<Environment> {
    let entries = disk::list(folder);
    let marks_project = |entry: &PathBuf| {
        let name = disk::name_of(entry);
        python::is_build_file(name)
            || USUAL_NAMES.contains(&name)
            || matches!(name, "requirements.txt" | "Pipfile" | "manage.py")
    };
    if folder != disk.root && !entries.iter().any(marks_project) {
        return None;
    }
    let usual = USUAL_NAMES.map(|name| folder.join(name));
    let local = usual
        .iter()
        .chain(&entries)
        .find(|entry| is_environment(entry))
        .cloned();
    let prefix = local
        .or_else(|| Some(folder.join(PIXI_ENVIRONMENT)).filter(|prefix| is_environment(prefix)))
        .or_else(|| of_wrapper(folder))
        .or_else(|| of_poetry(folder))
        .or_else(|| of_pyenv(folder));
    let found = prefix
        .as_deref()
        .and_then(|prefix| Environment::open(disk, prefix));
    if found.is_none() {
        // One that is being made has its folder before its `site-packages`.
        usual
            .iter()
            .chain(&prefix)
            .for_each(|prefix| disk.watch(prefix));
    }
    found
}

fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

fn of_wrapper(project: &Path) -> Option<PathBuf> {
    let homes = WRAPPER_HOMES.into_iter().filter_map(disk::in_home);
    let is_for_project = |prefix: &PathBuf| {
        disk::read(&prefix.join(".project")).is_some_and(|owner| Path::new(owner.trim()) == project)
    };
    homes
        .chain(disk::variable_folder("WORKON_HOME"))
        .flat_map(|home| disk::list(&home))
        .find(is_for_project)
}

/// Poetry's environments are called `name-hash-py3.12`. Only a single one of the name is sure to
/// be this checkout's or its like.
fn of_poetry(project: &Path) -> Option<PathBuf> {
    if !project.join("poetry.lock").exists() {
        return None;
    }
    let manifest = disk::read(&project.join("pyproject.toml"))?;
    let distributions =
        python::distributions(&[("pyproject.toml", &manifest)], &mut Default::default());
    let name = distributions.into_values().next()?.name?;
    let is_named = |prefix: &PathBuf| {
        let hashed = disk::name_of(prefix)
            .rsplit_once("-py")
            .map_or("", |(hashed, _)| hashed);
        normalised(hashed)
            .strip_prefix(&name)
            .is_some_and(|hash| hash.len() == "-12345678".len())
    };
    let homes = POETRY_HOMES.into_iter().filter_map(disk::in_home);
    let mut named: Vec<_> = homes
        .flat_map(|home| disk::list(&home))
        .filter(is_named)
        .collect();
    (named.len() == 1).then(|| named.remove(0))
}

fn of_pyenv(project: &Path) -> Option<PathBuf> {
    let pinned = disk::read(&project.join(".python-version"))?;
    let name = pinned
        .lines()
        .next()
        .filter(|name| disk::is_plain_name(name))?;
    let prefix = disk::configured_folder("PYENV_ROOT", ".pyenv")?
        .join("versions")
        .join(name);
    prefix.is_dir().then_some(prefix)
}

impl Environment {
    fn open(disk: &mut Disk<'_>, prefix: &Path) -> Option<Environment> {
        let library =
            library_folders(prefix).find(|library| library.join("site-packages").is_dir())?;
        let site_packages = library.join("site-packages");
        disk.watch(&site_packages);
        let typeshed = TYPESHEDS
            .iter()
            .map(|stubs| site_packages.join(stubs))
            .find(|stubs| stubs.join("os").is_dir());
        let standard = typeshed.or_else(|| standard_library(prefix, &library));
        let distributions = disk::list(&site_packages);
        let versions = distributions.iter().filter_map(|entry| {
            let (name, version) = disk::name_of(entry)
                .strip_suffix(".dist-info")?
                .rsplit_once('-')?;
            Some((normalised(name), version.to_owned()))
        });
        Some(Environment {
            prefix: prefix.to_owned(),
            search_path: standard
                .into_iter()
                .chain([site_packages.clone()])
                .collect(),
            site_packages,
            versions: versions.collect(),
        })
    }

    /// The package that the top-level module `name` in `folder` is a part of.
    pub fn package(&self, folder: &Path, name: &str) -> Package {
        if folder != self.site_packages {
            return Package::new("Python's standard library", "", folder);
        }
        let version = self.versions.get(&normalised(name));
        Package::new(name, version.map_or("", String::as_str), &self.prefix)
    }
}

/// `lib/python3.12`, or `Lib` on Windows.
fn library_folders(prefix: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    disk::list(&prefix.join("lib"))
        .into_iter()
        .chain([prefix.join("Lib")])
}

/// The sources of the interpreter that made an environment. `library` is the environment's own.
fn standard_library(prefix: &Path, library: &Path) -> Option<PathBuf> {
    let settings = disk::read(&prefix.join("pyvenv.cfg")).unwrap_or_default();
    let home = settings
        .lines()
        .filter_map(|line| line.split_once('='))
        .find(|(key, _)| key.trim() == "home");
    let below_prefix = library.strip_prefix(prefix).ok()?;
    // `home` is the folder of the program: the installation's `bin`, or on Windows its top.
    let installations = home
        .into_iter()
        .flat_map(|(_, home)| Path::new(home.trim()).ancestors().take(2));
    let mut candidates = installations
        .chain([prefix])
        .map(|installation| installation.join(below_prefix));
    candidates.find(|folder| folder.join("os.py").is_file())
}
