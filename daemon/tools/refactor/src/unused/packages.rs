//! Which packages are libraries, and what those publish.

use fgd_facts::path::{self, Role};
use fgd_facts::{Flags, Span};
use fgd_graph::{File, Symbol};
use fgd_toolkit::Context;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::conventions::Family;

/// A package with a route for every so many files is a web application, even if it can be installed.
const FILES_FOR_A_ROUTE: usize = 4;

pub struct Packages<'c> {
    by_folder: FxHashMap<(Family, &'c str), Package<'c>>,
}

#[derive(Default)]
struct Package<'c> {
    /// Empty for the files that have no build file above them.
    manifest: &'c str,
    text: String,
    files: usize,
    routes: usize,
    has_main: bool,
    is_library: bool,
    /// The paths that a `package.json` gives to those who import it.
    exported_paths: Vec<String>,
}

impl<'c> Packages<'c> {
    pub fn of(context: &'c Context<'c>) -> Packages<'c> {
        let mut by_folder: FxHashMap<_, Package<'c>> = FxHashMap::default();
        let snapshot = context.snapshot();
        for (file, _) in snapshot.files() {
            let Some(family) = Family::of_manifest(path::file_name(file)) else {
                continue;
            };
            let package = by_folder.entry((family, path::parent(file))).or_default();
            package.manifest = file;
            package.text += &snapshot.text(file).map(|it| it.text).unwrap_or_default();
        }
        let mut packages = Packages { by_folder };
        let graph = context.graph();
        let is_product = |file: &File<'_>| path::role(file.path()) <= Role::Other;
        for file in graph.files().filter(is_product) {
            packages.around_mut(file).files += 1;
        }
        let handlers = graph
            .routes()
            .iter()
            .filter_map(|it| graph.symbol(it.handler));
        for file in handlers.map(|handler| handler.file).filter(is_product) {
            packages.around_mut(file).routes += 1;
        }
        let mains = ["main", "Main"]
            .into_iter()
            .flat_map(|it| graph.symbols_named(it));
        for file in mains.map(|main| main.file).filter(is_product) {
            packages.around_mut(file).has_main = true;
        }
        for ((family, _), package) in &mut packages.by_folder {
            package.classify(*family);
        }
        packages
    }

    fn key(&self, file: File<'c>) -> (Family, &'c str) {
        let family = Family::of(file);
        let mut keys = path::ancestors(file.path()).map(|folder| (family, folder));
        keys.find(|key| self.by_folder.contains_key(key))
            .unwrap_or((family, ""))
    }

    fn around_mut(&mut self, file: File<'c>) -> &mut Package<'c> {
        let key = self.key(file);
        self.by_folder.entry(key).or_default()
    }

    fn around(&self, file: File<'c>) -> Option<&Package<'c>> {
        self.by_folder.get(&self.key(file))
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

    /// Whether a build file lies in the folder, beside which tools keep their settings.
    pub fn is_package_root(&self, folder: &str) -> bool {
        let mut packages = Family::ALL
            .iter()
            .filter_map(|&it| self.by_folder.get(&(it, folder)));
        packages.any(|package| !package.manifest.is_empty())
    }

    /// Whether the file is one that a JavaScript package names as a way in. The name is that of a
    /// built file, so `dist/cart.js` stands for any `cart.ts`.
    pub fn is_interface(&self, file: File<'c>) -> bool {
        let module = |file: &'_ str| path::file_name(file).split('.').next().map(str::to_owned);
        let below_package = &file.path()[self.key(file).1.len()..];
        let names_it = |exported: &String| {
            let is_index = path::stem(file.path()) == "index";
            let folder = path::file_name(path::parent(below_package));
            // Only the topmost `index` is meant, unless the path has its folder too.
            let is_at_top = matches!(folder, "" | "src" | "lib" | "source");
            exported.contains('*')
                || (is_index && (is_at_top || exported.contains(folder)))
                || (!is_index && module(exported) == module(file.path()))
        };
        self.around(file)
            .is_some_and(|it| it.exported_paths.iter().any(names_it))
    }

    /// Whether code outside the project may name it.
    pub fn publishes(&self, symbol: Symbol<'c>, context: &Context<'_>) -> bool {
        let file = symbol.file;
        if !self.around(file).is_some_and(|package| package.is_library) {
            return false;
        }
        let name = symbol.name();
        let has_modifier = |wanted: &[&str]| {
            let Some(text) = context.text(file.path()) else {
                return true;
            };
            let detail = symbol.detail();
            let head = Span::new(detail.span.start, detail.name.start).text(&text);
            head.split_whitespace().any(|word| wanted.contains(&word))
        };
        let is_hidden = symbol
            .flags()
            .intersects(Flags::PRIVATE | Flags::FILE_LOCAL);
        match Family::of(file) {
            Family::Python => !name.starts_with('_') || symbol.parent().is_some(),
            // Its top-level names are published through the files that `is_interface` accepts.
            Family::JavaScript => symbol.parent().is_some() && !is_hidden,
            Family::Go => {
                name.starts_with(char::is_uppercase)
                    && !path::parent(file.path())
                        .split('/')
                        .any(|it| it == "internal")
                    && !file.facts().packages().any(|package| package == "main")
            }
            Family::Rust => has_modifier(&["pub", "#[macro_export]"]),
            Family::Jvm if file.language() != "java" => !is_hidden && !has_modifier(&["private"]),
            Family::Jvm | Family::DotNet => has_modifier(&["public", "protected"]),
            // What is in a `public extension` needs no modifier of its own.
            Family::Swift => {
                !is_hidden && (symbol.parent().is_some() || has_modifier(&["public", "open"]))
            }
            Family::C => !symbol.flags().contains(Flags::INTERNAL) || file.path().contains(".h"),
            Family::Php | Family::Ruby | Family::Other => !is_hidden,
        }
    }
}

impl Package<'_> {
    fn classify(&mut self, family: Family) {
        let says = |words: &[&str]| {
            let squeezed = String::from_iter(self.text.split_whitespace());
            words.iter().any(|word| squeezed.contains(word))
        };
        let serves_routes = self.routes > 0 && self.routes * FILES_FOR_A_ROUTE >= self.files;
        let is_application = match family {
            Family::JavaScript => {
                let manifest = serde_json::from_str(&self.text).unwrap_or(Value::Null);
                for key in [
                    "main", "module", "types", "typings", "browser", "exports", "bin",
                ] {
                    add_strings(&manifest[key], &mut self.exported_paths);
                }
                // The packages of a workspace are private, and their importers are in the graph.
                if manifest["private"] == true {
                    self.exported_paths.retain(|path| !path.contains('*'));
                }
                manifest["private"] == true || self.exported_paths.is_empty()
            }
            Family::Python => {
                !says(&["[build-system]", "setup(", "[metadata]"]) || says(&["package-mode=false"])
            }
            Family::Ruby => !says(&["Gem::Specification"]),
            Family::Php => !says(&["\"autoload\""]) || says(&["\"type\":\"project\""]),
            Family::Rust => {
                says(&["publish=false"]) || (self.has_main && !says(&["[lib]", "description"]))
            }
            Family::Jvm | Family::DotNet | Family::Swift if !self.manifest.is_empty() => says(&[
                "spring-boot-maven-plugin",
                "org.springframework.boot\"",
                "org.springframework.boot'",
                "android.application",
                "mainClass",
                "Exe</OutputType>",
                "Sdk.Web",
            ]),
            Family::C => self.has_main && !says(&["add_library", "lib_LTLIBRARIES"]),
            // Go says by folder and by package which names are for others.
            Family::Go => false,
            _ => self.has_main,
        };
        self.is_library = !is_application && !serves_routes;
    }
}

fn add_strings(value: &Value, strings: &mut Vec<String>) {
    match value {
        Value::String(text) => strings.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|it| add_strings(it, strings)),
        Value::Object(entries) => entries.values().for_each(|it| add_strings(it, strings)),
        _ => {}
    }
}
