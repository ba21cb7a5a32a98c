//! MSBuild projects: which references which, and the `<Using>` items of each.

use std::collections::BTreeMap;

use fgd_facts::path;
use roxmltree::Node;

use crate::{BuildFiles, Problems, Targets};

/// MSBuild imports the nearest of each of these into every project below it.
const SHARED_FILES: [&str; 2] = ["Directory.Build.props", "Directory.Build.targets"];
/// No real chain of imports is longer; a cycle ends here.
const MAX_IMPORTS: usize = 16;

pub fn is_build_file(file_name: &str) -> bool {
    matches!(path::extension(file_name), "csproj" | "props" | "targets")
}

pub struct Projects {
    pub targets: Targets,
    /// By the folder of each project.
    pub usings: BTreeMap<String, Vec<Using>>,
    /// By the folder of each project.
    pub root_namespaces: BTreeMap<String, String>,
}

/// `<Using Include="Shop.Orders" Alias="Orders" />`
#[derive(Clone)]
pub struct Using {
    /// A namespace, or the full name of a type.
    pub name: String,
    pub alias: Option<String>,
}

/// What MSBuild has made of a project so far.
struct Evaluation<'a, 'p> {
    files: BuildFiles<'a>,
    problems: &'p mut Problems,
    folder: &'a str,
    imported: Vec<&'a str>,
    references: Vec<String>,
    usings: Vec<Using>,
    root_namespace: String,
}

impl Projects {
    pub fn new(files: BuildFiles<'_>, problems: &mut Problems) -> Projects {
        let mut references: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        let mut usings: BTreeMap<String, Vec<Using>> = BTreeMap::new();
        let mut root_namespaces = BTreeMap::new();
        for &(file, _) in files {
            if path::extension(file) != "csproj" {
                continue;
            }
            let folder = path::parent(file);
            let mut project = Evaluation {
                files,
                problems,
                folder,
                imported: Vec::new(),
                references: Vec::new(),
                usings: Vec::new(),
                root_namespace: path::stem(file).to_owned(),
            };
            let [props, targets] = SHARED_FILES;
            project.import_nearest(props, file);
            project.import(file);
            project.import_nearest(targets, file);
            references
                .entry(folder)
                .or_default()
                .extend(project.references);
            usings
                .entry(folder.to_owned())
                .or_default()
                .extend(project.usings);
            root_namespaces.insert(folder.to_owned(), project.root_namespace);
        }
        Projects {
            targets: Targets::new(&references),
            usings,
            root_namespaces,
        }
    }
}

impl Evaluation<'_, '_> {
    /// Imports the first file called `name` in a folder above `start`.
    fn import_nearest(&mut self, name: &str, start: &str) {
        let mut candidates = path::ancestors(start).filter_map(|folder| path::join(folder, name));
        candidates.any(|candidate| self.import(&candidate));
    }

    /// Says whether the file exists.
    fn import(&mut self, file: &str) -> bool {
        let Ok(index) = self.files.binary_search_by_key(&file, |entry| entry.0) else {
            return false;
        };
        let (file, text) = self.files[index];
        if self.imported.len() < MAX_IMPORTS && !self.imported.contains(&file) {
            self.imported.push(file);
            if let Some(document) = self.problems.xml(file, text) {
                document
                    .descendants()
                    .for_each(|element| self.apply(file, element));
            }
        }
        true
    }

    fn apply(&mut self, file: &str, element: Node<'_, '_>) {
        let list = |attribute| {
            let written = element.attribute(attribute).unwrap_or_default();
            written
                .split(';')
                .map(str::trim)
                .filter(|item| !item.is_empty())
        };
        match element.tag_name().name() {
            "ProjectReference" => {
                let projects = list("Include").filter_map(|item| locate(item, self.folder, file));
                self.references
                    .extend(projects.map(|project| path::parent(&project).to_owned()));
            }
            "Using" => {
                self.usings
                    .retain(|using| !list("Remove").any(|name| name == using.name));
                self.usings.extend(list("Include").map(|name| Using {
                    name: name.to_owned(),
                    alias: element.attribute("Alias").map(str::to_owned),
                }));
            }
            "RootNamespace" => {
                if let Some(name) = element.text().filter(|name| !name.contains('$')) {
                    self.root_namespace = name.trim().to_owned();
                }
            }
            "Import" => {
                let written = element.attribute("Project").unwrap_or_default();
                let folder = path::parent(file);
                if written.contains("FileAbove") && !folder.is_empty() {
                    self.import_nearest(path::file_name(file), folder);
                } else if let Some(imported) = locate(written, folder, file) {
                    self.import(&imported);
                }
            }
            _ => {}
        }
    }
}

/// The path that `file` writes as `written`, which is relative to `base`.
fn locate(written: &str, base: &str, file: &str) -> Option<String> {
    let written = written.replace('\\', "/");
    match written.strip_prefix("$(MSBuildThisFileDirectory)") {
        Some(relative) => path::join(path::parent(file), relative),
        None => path::join(base, &written),
    }
}
