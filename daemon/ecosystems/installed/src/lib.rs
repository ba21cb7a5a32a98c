//! Finds the dependencies that are installed on this machine. It runs no tool and downloads nothing.
//!
//! The graph asks for a module when the project's code first reaches into it. A [`Finder`] answers
//! with a [`Library`]: the few files that declare that module, whose own imports may be asked for
//! in turn.

mod cargo;
mod composer;
mod disk;
mod dotnet;
mod go;
mod jvm;
mod library;
mod node;
mod python;

use std::path::{Path, PathBuf};

use fgd_facts::{Name, path};

use self::disk::Disk;
pub use self::library::{Library, Package, Part};

/// A module that a file wants.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The key of its [`fgd_facts::Module::Dependency`].
    pub key: Name,
    /// A path in the project, or the absolute path of a library's file.
    pub importer: &'a str,
    /// The file of the project that led here. Its build files say which versions are in use.
    pub origin: &'a str,
    /// As the import spells it. Empty for a crate, which needs no import.
    pub specifier: &'a str,
    /// The prelude stands in for the module.
    pub in_prelude: bool,
}

/// Remembers what it has seen of the disk, so it is for one round of loading.
pub struct Finder<'a> {
    disk: Disk<'a>,
    python: python::Environments,
    node: node::Modules,
    go: go::Modules,
    cargo: cargo::Crates,
    composer: composer::Vendors,
    jvm: jvm::ClassPaths,
    dotnet: dotnet::References,
}

impl<'a> Finder<'a> {
    /// `watch` is given each path whose change means an install or an upgrade, before it is read.
    pub fn new(root: &'a Path, watch: &'a mut (dyn FnMut(&Path) + Send)) -> Finder<'a> {
        Finder {
            disk: Disk::new(root, watch),
            python: Default::default(),
            node: Default::default(),
            go: Default::default(),
            cargo: Default::default(),
            composer: Default::default(),
            jvm: Default::default(),
            dotnet: Default::default(),
        }
    }

    /// `language` is the importer's, by the name that users see.
    pub fn find(&mut self, language: &str, request: Request<'_>) -> Option<Library> {
        let disk = &mut self.disk;
        match language {
            "python" => self.python.find(disk, request),
            "typescript" | "tsx" | "javascript" | "vue" | "svelte" => self.node.find(disk, request),
            "go" => self.go.find(disk, request),
            "rust" => self.cargo.find(disk, request),
            "php" => self.composer.find(disk, request),
            "java" | "kotlin" => self.jvm.find(disk, request),
            "csharp" => self.dotnet.find(disk, request),
            _ => None,
        }
    }
}

impl Request<'_> {
    /// The absolute path of the folder that holds the origin.
    fn origin_folder(&self, disk: &Disk<'_>) -> PathBuf {
        disk.absolute(path::parent(self.origin))
    }
}
