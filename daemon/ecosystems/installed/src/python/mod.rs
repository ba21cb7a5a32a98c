//! The modules of a project's virtual environment, and of its Python's standard library.

mod environment;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fgd_facts::path;
use rustc_hash::FxHashMap;

use self::environment::Environment;
use crate::disk::{self, Disk};
use crate::library::Content;
use crate::{Library, Part, Request};

/// A stub comes before the source beside it.
const ENDINGS: [&str; 2] = ["pyi", "py"];
const STUBS_SUFFIX: &str = "-stubs";

#[derive(Default)]
pub struct Environments {
    /// By a folder of the project, the environment that its files run in.
    by_folder: FxHashMap<PathBuf, Option<Arc<Environment>>>,
}

impl Environments {
    pub fn find(&mut self, disk: &mut Disk<'_>, request: Request<'_>) -> Option<Library> {
        if request.in_prelude {
            return None;
        }
        let environment = self.of_folder(disk, &request.origin_folder(disk))?;
        let names = absolute_names(
            &environment,
            &disk.absolute(request.importer),
            request.specifier,
        )?;
        let (top_level, below) = names.split_first()?;
        if !names.iter().all(|name| disk::is_plain_name(name)) {
            return None;
        }
        // Type checkers take `django-stubs/db` before `django/db`, and the source for what stubs lack.
        let packages = [format!("{top_level}{STUBS_SUFFIX}"), top_level.clone()];
        for folder in &environment.search_path {
            for package in &packages {
                let mut module = folder.join(package);
                module.extend(below);
                if let Some(content) = content_at(&module, &names) {
                    return Some(Library::new(
                        &module,
                        environment.package(folder, package),
                        content,
                    ));
                }
            }
        }
        None
    }

    fn of_folder(&mut self, disk: &mut Disk<'_>, folder: &Path) -> Option<Arc<Environment>> {
        if let Some(known) = self.by_folder.get(folder) {
            return known.clone();
        }
        let mut found = environment::find(disk, folder).map(Arc::new);
        if found.is_none() && folder != disk.root {
            found = self.of_folder(disk, folder.parent()?);
        }
        self.by_folder.insert(folder.to_owned(), found.clone());
        found
    }
}

/// The parts of the dotted name that `specifier` stands for in the file `importer`.
fn absolute_names(
    environment: &Environment,
    importer: &Path,
    specifier: &str,
) -> Option<Vec<String>> {
    let dotted = specifier.trim_start_matches('.');
    let mut names = Vec::new();
    if dotted.len() < specifier.len() {
        let package = importer.ancestors().nth(specifier.len() - dotted.len())?;
        let folders = environment.search_path.iter();
        let below = folders.filter_map(|folder| package.strip_prefix(folder).ok());
        let below = below.min_by_key(|below| below.as_os_str().len())?;
        names.extend(below.iter().map(|name| {
            name.to_string_lossy()
                .trim_end_matches(STUBS_SUFFIX)
                .to_owned()
        }));
    }
    names.extend(
        dotted
            .split('.')
            .filter(|name| !name.is_empty())
            .map(str::to_owned),
    );
    Some(names)
}

/// A regular package, or else a module, or else a namespace package.
fn content_at(module: &Path, names: &[String]) -> Option<Content> {
    let package = || Content::PythonPackage {
        folder: module.to_owned(),
        dotted: names.join("."),
    };
    if source_of(&module.join("__init__")).is_some() {
        return Some(package());
    }
    source_of(module)
        .map(Content::File)
        .or_else(|| module.is_dir().then(package))
}

fn source_of(module: &Path) -> Option<PathBuf> {
    ENDINGS
        .iter()
        .map(|ending| module.with_extension(ending))
        .find(|file| file.is_file())
}

/// The package's `__init__`, and a file that binds each of its submodules, as importing one does.
pub fn package_parts(folder: &Path, dotted: &str) -> Vec<Part> {
    let entries = disk::list(folder);
    let modules = entries.iter().filter_map(|entry| {
        let name = disk::name_of(entry);
        let is_module = ENDINGS.contains(&path::extension(name)) || entry.is_dir();
        let stem = path::stem(name);
        let is_identifier = stem
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_')
            && !stem.starts_with(|first: char| first.is_ascii_digit());
        (is_module && is_identifier && !stem.is_empty() && !stem.starts_with("__")).then_some(stem)
    });
    let mut modules: Vec<&str> = modules.collect();
    modules.dedup();
    let imports = modules
        .iter()
        .map(|module| format!("import {dotted}.{module} as {module}\n"));
    let submodules = Part::Written {
        // It sorts after `__init__`, whose names come first.
        path: format!("{}/~submodules.py", disk::spelled(folder)),
        text: imports.collect(),
    };
    let own = source_of(&folder.join("__init__")).map(Part::OnDisk);
    own.into_iter().chain([submodules]).collect()
}
