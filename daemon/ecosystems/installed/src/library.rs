//! The files that declare one module of a dependency, and their place among the modules.

use std::fmt;
use std::path::{Path, PathBuf};

use fgd_facts::{Facts, FileId, Language, Layout, Module, Name, Placement, SourceFile, path};
use serde::{Deserialize, Serialize};

use crate::{disk, dotnet, jvm, python};

const LIBRARIES: Name = Name::of("<libraries>");

pub struct Library {
    /// Libraries with the same path are the same.
    pub path: String,
    pub package: Package,
    /// The module is a `declare module "name"` in the library's file.
    pub block: Option<String>,
    pub(crate) content: Content,
}

/// What a package manager installed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    /// Empty if it is not known.
    pub version: String,
    /// The environment, cache or toolchain that holds it.
    pub store: String,
}

pub(crate) enum Content {
    /// A file that is a module by itself.
    File(PathBuf),
    PythonPackage {
        folder: PathBuf,
        dotted: String,
    },
    /// The files of a Go package.
    GoPackage(PathBuf),
    /// The files of a PHP namespace.
    Namespace(Vec<PathBuf>),
    Crate {
        root: PathBuf,
        manifest: (String, String),
    },
    JavaPackage(jvm::Classes),
    Assemblies(dotnet::Types),
}

/// One file of a library.
pub enum Part {
    OnDisk(PathBuf),
    /// Source text for declarations that have none, such as those of class files.
    Written {
        path: String,
        text: String,
    },
}

impl Part {
    /// In bytes.
    pub fn size(&self) -> u64 {
        match self {
            Part::OnDisk(path) => path.metadata().map_or(0, |metadata| metadata.len()),
            Part::Written { text, .. } => text.len() as u64,
        }
    }

    /// As the graph spells it.
    pub fn path(&self) -> String {
        match self {
            Part::OnDisk(path) => disk::spelled(path),
            Part::Written { path, .. } => path.clone(),
        }
    }
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.name, self.version).trim_end())
    }
}

impl Package {
    pub(crate) fn new(name: &str, version: &str, store: &Path) -> Package {
        Package {
            name: name.to_owned(),
            version: version.to_owned(),
            store: disk::spelled(store),
        }
    }
}

impl Library {
    pub(crate) fn new(path: &Path, package: Package, content: Content) -> Library {
        Library {
            path: disk::spelled(path),
            package,
            block: None,
            content,
        }
    }

    /// Its files, starting with the one that an import of it names. `language` is the importer's.
    pub fn parts(&self, language: &dyn Language) -> Vec<Part> {
        let files = match &self.content {
            Content::PythonPackage { folder, dotted } => {
                return python::package_parts(folder, dotted);
            }
            Content::JavaPackage(classes) => return classes.parts(&self.path),
            Content::Assemblies(types) => return types.parts(),
            Content::File(file) => vec![file.clone()],
            Content::Namespace(files) => files.clone(),
            Content::GoPackage(folder) => go_files(folder, language),
            Content::Crate { root, .. } => {
                let mut files = disk::list_deep(root.parent().unwrap_or(root), "rs");
                files.sort_by_key(|file| file != root);
                files
            }
        };
        files.into_iter().map(Part::OnDisk).collect()
    }

    /// The place of each of `files`, which are its lowered parts, and what their imports name.
    pub fn link(
        &self,
        language: &dyn Language,
        files: &[SourceFile<'_>],
    ) -> Vec<(Placement, Vec<Module>)> {
        let mut sorted = files.to_vec();
        sorted.sort_unstable_by_key(|file| file.path);
        let configs = match &self.content {
            Content::Crate {
                manifest: (file, text),
                ..
            } => vec![(file.as_str(), text.as_str())],
            _ => Vec::new(),
        };
        let rules = language.module_resolver(&Layout {
            files: &sorted,
            configs: &configs,
        });
        let link_file = |&file: &SourceFile<'_>| {
            let placement = match self.content {
                Content::File(_) | Content::PythonPackage { .. } => Placement {
                    space: LIBRARIES.child(Name::of(&self.path)),
                    ..Placement::default()
                },
                _ => rules.place(file),
            };
            let link_import = |specifier| match rules.resolve(file, specifier) {
                module if self.is_self_contained() => module,
                Module::Space(own) if own == placement.space => Module::Space(own),
                Module::Standard
                | Module::Dependency {
                    in_prelude: true, ..
                } => Module::Standard,
                Module::External | Module::File(_) => Module::External,
                // The module rules have seen only these files, so the finder must say.
                _ => Module::Dependency {
                    key: LIBRARIES.descend([path::parent(file.path), specifier.text()]),
                    in_prelude: false,
                },
            };
            let modules = file.facts.specifiers().map(link_import).collect();
            (placement, modules)
        };
        files.iter().map(link_file).collect()
    }

    /// Whether the language's module rules can tell its own modules from others by its files alone.
    fn is_self_contained(&self) -> bool {
        matches!(
            self.content,
            Content::GoPackage(_) | Content::Crate { .. } | Content::JavaPackage(_)
        )
    }
}

/// The files of a package, less its tests and those whose name is for another platform.
fn go_files(folder: &Path, language: &dyn Language) -> Vec<PathBuf> {
    let rules = language.module_resolver(&Layout {
        files: &[],
        configs: &[],
    });
    let unread = Facts::default();
    let is_built = |name: &str| {
        let file = SourceFile {
            id: FileId::default(),
            path: name,
            facts: &unread,
        };
        name.ends_with(".go") && !name.ends_with("_test.go") && !rules.place(file).inactive
    };
    let mut files = disk::list(folder);
    files.retain(|file| is_built(disk::name_of(file)));
    files
}
