//! Which packages are libraries, and what those publish.

use fgd_facts::{Declared, Name, Names, Packaging, Span, path};
use fgd_graph::{File, Symbol};
use fgd_toolkit::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conventions;

/// A package with a route for every so many files is a web application, even if it can be installed.
const FILES_FOR_A_ROUTE: usize = 4;

pub struct Packages<'c> {
    /// By realm and folder.
    by_folder: FxHashMap<(Name, &'c str), Package<'c>>,
    /// The folder of each product file's package, by file id.
    folders: Vec<&'c str>,
}

struct Package<'c> {
    packaging: &'static Packaging,
    /// Empty for the files that have no build file above them.
    manifest: &'c str,
    text: String,
    files: usize,
    routes: usize,
    has_main: bool,
    is_library: bool,
    /// The paths that the build file gives to those who import it.
    entry_paths: Vec<String>,
}

impl<'c> Packages<'c> {
    pub fn of(product: &[File<'c>], context: &'c Context<'c>) -> Packages<'c> {
        let graph = context.graph();
        let mut packages = Packages {
            by_folder: with_build_files(context),
            folders: vec![""; graph.file_id_limit()],
        };
        let mut routes = vec![0; graph.file_id_limit()];
        for route in graph.routes() {
            routes[route.handler.file.index()] += 1;
        }
        let mains = ["main", "Main"]
            .map(|name| graph.symbols_named(name))
            .concat();
        let with_main = FxHashSet::from_iter(mains.iter().map(|main| main.file.id()));
        for &file in product {
            let packaging = &conventions::of(file).packaging;
            // A template belongs to no package.
            if packaging.build_files.words().next().is_none() {
                continue;
            }
            let realm = file.rules().realm;
            let mut above = path::ancestors(file.path());
            let folder = above.find(|&folder| packages.by_folder.contains_key(&(realm, folder)));
            let folder = folder.unwrap_or_default();
            packages.folders[file.id().index()] = folder;
            let package = packages.by_folder.entry((realm, folder));
            let package = package.or_insert_with(|| Package::new(packaging));
            package.files += 1;
            package.routes += routes[file.id().index()];
            package.has_main |= with_main.contains(&file.id());
        }
        packages.by_folder.values_mut().for_each(Package::classify);
        packages
    }

    fn around(&self, file: File<'c>) -> Option<&Package<'c>> {
        let folder = self.folders[file.id().index()];
        self.by_folder.get(&(file.rules().realm, folder))
    }

    /// Their build files, by path.
    pub fn libraries(&self) -> Vec<&'c str> {
        let libraries = self
            .by_folder
            .values()
            .filter(|it| it.is_library && it.files > 0);
        let mut manifests = Vec::from_iter(libraries.map(|it| it.manifest));
        manifests.retain(|manifest| !manifest.is_empty());
        manifests.sort_unstable();
        manifests
    }

    /// The folders with a build file, beside which tools keep their settings.
    pub fn roots(&self) -> FxHashSet<&'c str> {
        let manifests = self.by_folder.values().map(|package| package.manifest);
        let written = manifests.filter(|manifest| !manifest.is_empty());
        written.map(path::parent).collect()
    }

    /// Whether the file is one that its package names as a way in. The name is that of a built
    /// file, so `dist/cart.js` stands for any `cart.ts`.
    pub fn is_interface(&self, file: File<'c>) -> bool {
        let module = |file: &'_ str| path::file_name(file).split('.').next().map(str::to_owned);
        let below_package = &file.path()[self.folders[file.id().index()].len()..];
        let names_it = |exported: &String| {
            let is_index = conventions::is_index(file);
            let folder = path::file_name(path::parent(below_package));
            // Only the topmost `index` is meant, unless the path has its folder too.
            let is_at_top = matches!(folder, "" | "src" | "lib" | "source");
            exported.contains('*')
                || (is_index && (is_at_top || exported.contains(folder)))
                || (!is_index && module(exported) == module(file.path()))
        };
        self.around(file)
            .is_some_and(|it| it.entry_paths.iter().any(names_it))
    }

    /// Whether it is a way into a package that is no library, and another package imports it.
    pub fn is_internal_interface(&self, file: File<'c>) -> bool {
        let folder = self.folders[file.id().index()];
        let is_outside = |importer: File<'_>| !path::is_below(importer.path(), folder);
        self.around(file).is_some_and(|package| !package.is_library)
            && self.is_interface(file)
            && !conventions::is_conventional(file)
            && file
                .importers()
                .iter()
                .any(|import| is_outside(import.site.file))
    }

    /// Whether code outside the project may name it.
    pub fn publishes(&self, symbol: Symbol<'c>, context: &Context<'_>) -> bool {
        let file = symbol.file;
        if !self.around(file).is_some_and(|package| package.is_library) {
            return false;
        }
        let has_modifier = |wanted: Names<'_>| {
            let Some(text) = context.text(file.path()) else {
                return true;
            };
            let detail = symbol.detail();
            let head = Span::new(detail.span.start, detail.name.start).text(&text);
            head.split_whitespace().any(|word| wanted.has(word))
        };
        (conventions::of(file).packaging.publishes)(&Declared {
            name: symbol.name(),
            flags: symbol.flags(),
            is_top_level: symbol.parent().is_none(),
            path: file.path(),
            facts: file.facts(),
            has_modifier: &has_modifier,
        })
    }
}

fn with_build_files<'c>(context: &'c Context<'c>) -> FxHashMap<(Name, &'c str), Package<'c>> {
    let mut kinds = Vec::new();
    for language in context.graph().languages().0 {
        let rules = language.rules();
        let names = rules.conventions.packaging.build_files.words();
        kinds.extend(names.map(|name| (name, path::extension(name), rules)));
    }
    let snapshot = context.snapshot();
    let mut packages = FxHashMap::default();
    for (file, _) in snapshot.files() {
        let name = path::file_name(file);
        let extension = path::extension(name);
        let mut likely = kinds.iter().filter(|kind| kind.1 == extension);
        let Some((_, _, rules)) = likely.find(|kind| Names(kind.0).has(name)) else {
            continue;
        };
        let package = packages.entry((rules.realm, path::parent(file)));
        let package = package.or_insert_with(|| Package::new(&rules.conventions.packaging));
        package.manifest = file;
        package.text += &snapshot.text(file).map(|it| it.text).unwrap_or_default();
    }
    packages
}

impl Package<'_> {
    fn new(packaging: &'static Packaging) -> Self {
        Package {
            packaging,
            manifest: "",
            text: String::new(),
            files: 0,
            routes: 0,
            has_main: false,
            is_library: false,
            entry_paths: Vec::new(),
        }
    }

    fn classify(&mut self) {
        let has_build_file = !self.manifest.is_empty();
        let described = fgd_facts::Package {
            build: has_build_file.then_some(&self.text),
            has_main: self.has_main,
        };
        let serves_routes = self.routes > 0 && self.routes * FILES_FOR_A_ROUTE >= self.files;
        self.is_library = !serves_routes && !(self.packaging.is_application)(&described);
        self.entry_paths = (self.packaging.entry_paths)(&described);
    }
}
