//! The declaration files in `node_modules`, found as TypeScript finds them.

use std::path::{Path, PathBuf};

use fgd_facts::path;
use oxc_resolver::{ResolveError, ResolveOptions, Resolver};
use rustc_hash::FxHashSet;

use crate::disk::{self, Disk};
use crate::library::Content;
use crate::{Library, Package, Request};

const FOLDER: &str = "node_modules";
/// npm, pnpm and the two Yarns each write one of these with every install.
const INSTALL_MARKERS: [&str; 4] = [
    ".package-lock.json",
    ".modules.yaml",
    ".yarn-state.yml",
    ".yarn-integrity",
];

pub struct Modules {
    resolver: Resolver,
    /// The folders from which the installs above them are watched.
    watched: FxHashSet<PathBuf>,
}

impl Default for Modules {
    fn default() -> Modules {
        Modules {
            resolver: Resolver::new(ResolveOptions {
                condition_names: vec!["import".to_owned(), "require".to_owned(), "node".to_owned()],
                builtin_modules: true,
                node_path: false,
                ..ResolveOptions::default()
            }),
            watched: FxHashSet::default(),
        }
    }
}

impl Modules {
    pub fn find(&mut self, disk: &mut Disk<'_>, request: Request<'_>) -> Option<Library> {
        if request.in_prelude {
            return None;
        }
        self.watch_installs(disk, &request.origin_folder(disk));
        let importer = disk.absolute(request.importer);
        let specifier = request.specifier;
        let is_built_in = matches!(
            self.resolver.resolve(disk.root, specifier),
            Err(ResolveError::Builtin { .. })
        );
        if !is_built_in {
            return self.declarations(&importer, specifier);
        }
        // `@types/node` has `declare module "fs/promises"` in `fs/promises.d.ts`.
        let file = format!("@types/node/{}", specifier.trim_start_matches("node:"));
        Some(Library {
            block: Some(specifier.to_owned()),
            ..self.declarations(&disk.absolute(request.origin), &file)?
        })
    }

    fn declarations(&self, importer: &Path, specifier: &str) -> Option<Library> {
        let found = self.resolver.resolve_dts(importer, specifier).ok()?;
        let file = found.path();
        // What a link leads to outside every `node_modules` is no installed package.
        let store = file
            .ancestors()
            .filter(|folder| folder.ends_with(FOLDER))
            .last()?;
        if !matches!(
            path::extension(disk::name_of(file)),
            "ts" | "mts" | "cts" | "tsx"
        ) {
            return None;
        }
        if computes_types(&disk::read(file)?) {
            return None;
        }
        let manifest = found.package_json();
        let name = manifest
            .and_then(|manifest| manifest.name())
            .unwrap_or(specifier);
        let version = manifest
            .and_then(|manifest| manifest.version())
            .unwrap_or_default();
        Some(Library::new(
            file,
            Package::new(name, version, store),
            Content::File(file.to_owned()),
        ))
    }

    /// Watches the nearest install at or above `start`. With none, it watches where one would go.
    fn watch_installs(&mut self, disk: &mut Disk<'_>, start: &Path) {
        if !self.watched.insert(start.to_owned()) {
            return;
        }
        let mut markers = start
            .ancestors()
            .flat_map(|folder| INSTALL_MARKERS.map(|marker| folder.join(FOLDER).join(marker)));
        if let Some(marker) = markers.find(|marker| marker.exists()) {
            disk.watch(&marker);
            return;
        }
        let packages = start
            .ancestors()
            .filter(|folder| folder.join("package.json").exists());
        for package in packages {
            disk.watch(&package.join(FOLDER));
        }
    }
}

/// Whether declarations infer or map types, as those of zod and Drizzle do. Their types lead back
/// to themselves in so many ways that each of their values takes the resolver to its limits.
fn computes_types(declarations: &str) -> bool {
    let is_comment = |line: &&str| line.trim_start().starts_with(['*', '/']);
    let mut code = declarations.lines().filter(|line| !is_comment(line));
    code.any(|line| line.contains("infer ") || line.contains(" in keyof "))
}
