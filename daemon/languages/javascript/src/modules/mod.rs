//! Which file an import names. Each file is a space of its own, which it shares only with its
//! declaration file.

mod aliases;
mod components;
mod files;
mod packages;

use fgd_facts::{
    Layout, Module, ModuleResolver, Name, Outline, Placement, SourceFile, Specifier, path,
};
use serde_json::Value;

use self::aliases::Aliases;
use self::components::Components;
use self::files::Files;
use self::packages::Packages;
use crate::{GLOBAL_BLOCK, RULES};

/// The libraries of which the prelude declares the functions that types flow through.
const DECLARED_LIBRARIES: [&str; 3] = ["react", "vue", "svelte/store"];
/// Every lookup of an undeclared name searches each `declare global` block, so only this many
/// count.
const MAX_GLOBAL_BLOCKS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum ConfigKind {
    Package,
    Compiler,
    Bundler,
    /// The list of pages, which marks the root of a uni-app project.
    Pages,
}

impl ConfigKind {
    pub fn of(file_name: &str) -> Option<ConfigKind> {
        match file_name.split_once('.')? {
            ("package", "json") => Some(ConfigKind::Package),
            ("pages", "json") => Some(ConfigKind::Pages),
            ("tsconfig" | "jsconfig", rest) if rest.ends_with("json") => Some(ConfigKind::Compiler),
            ("vite" | "vitest" | "webpack" | "vue" | "svelte" | "nuxt", rest) => {
                (rest.starts_with("config.") && rest.ends_with(['s']))
                    .then_some(ConfigKind::Bundler)
            }
            _ => None,
        }
    }
}

pub struct Modules {
    files: Files,
    packages: Packages,
    aliases: Aliases,
    components: Components,
    global_spaces: Vec<Name>,
}

impl Modules {
    pub fn new(layout: &Layout<'_>) -> Modules {
        let files = Files::new(layout);
        let packages = Packages::new(layout);
        let aliases = Aliases::new(layout, &packages);
        let having = |entry| {
            layout
                .files
                .iter()
                .filter(move |file| file.facts.outline().any(|own| own == entry))
        };
        let blocks = having(Outline::GlobalBlock)
            .filter_map(|file| Some(files.space(file.path)?.child(Name::of(GLOBAL_BLOCK))));
        let whole_files = having(Outline::GlobalFile).next().map(|_| RULES.realm);
        let global_spaces = whole_files
            .into_iter()
            .chain(blocks.take(MAX_GLOBAL_BLOCKS))
            .collect();
        Modules {
            components: Components::new(layout, &files),
            files,
            packages,
            aliases,
            global_spaces,
        }
    }

    /// The module at a path: a file, or a folder with an entry.
    fn at(&self, path: &str) -> Option<Name> {
        self.files
            .file(path)
            .or_else(|| self.packages.entry(path, &self.files))
            .or_else(|| self.files.index(path))
    }

    fn find(&self, importer: &str, specifier: &str) -> Option<Name> {
        if is_relative(specifier) {
            let path = path::join(path::parent(importer), specifier)?;
            let names_a_folder = matches!(path::file_name(specifier), "" | "." | "..");
            return names_a_folder
                .then(|| self.files.index(&path))
                .flatten()
                .or_else(|| self.at(&path));
        }
        self.aliases
            .resolve(importer, specifier, |path| self.at(path))
            .or_else(|| self.packages.resolve(importer, specifier, &self.files))
    }
}

impl ModuleResolver for Modules {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let space = self.files.space(file.path).unwrap_or(RULES.realm);
        Placement {
            space,
            open_spaces: self.global_spaces.clone(),
            ..Placement::default()
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        let specifier = match specifier {
            Specifier::OwnScript => {
                let script = format!("{}.js", files::without_ending(file.path));
                return self
                    .files
                    .file(&script)
                    .map_or(Module::Missing, Module::Space);
            }
            Specifier::Component(tag) => {
                let found = self.components.find(file.path, tag);
                return found.map_or(Module::Undecided, Module::Space);
            }
            written => written.text(),
        };
        // With a query or a loader, a bundler makes something else of the file.
        if specifier.contains(['?', '!']) {
            return Module::External;
        }
        if let Some(space) = self.find(file.path, specifier) {
            return Module::Space(space);
        }
        let is_own = is_relative(specifier)
            || ["@/", "~/", "#", "$lib/"]
                .iter()
                .any(|prefix| specifier.starts_with(prefix))
            || self.packages.is_own(file.path, specifier);
        match is_own && !files::is_asset(specifier) {
            true => Module::Missing,
            false if DECLARED_LIBRARIES.contains(&specifier) => Module::Standard,
            false => Module::External,
        }
    }
}

fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// The configuration files of one kind, with their text.
fn configs<'a>(layout: &Layout<'a>, kind: ConfigKind) -> impl Iterator<Item = (&'a str, &'a str)> {
    layout
        .configs
        .iter()
        .copied()
        .filter(move |(path, _)| ConfigKind::of(path::file_name(path)) == Some(kind))
}

/// Reads JSON that may have comments and trailing commas. A file that is broken says nothing.
fn read_json(text: &str) -> Value {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap_or_default()
}

/// What the `*` of `pattern` stands for in `text`. A pattern without one matches only itself.
fn wildcard<'t>(pattern: &str, text: &'t str) -> Option<&'t str> {
    match pattern.split_once('*') {
        Some((prefix, suffix)) => text.strip_prefix(prefix)?.strip_suffix(suffix),
        None => (pattern == text).then_some(""),
    }
}

/// Of the entries whose pattern matches `text`, the most exact, with what its `*` stands for.
fn best_match<'t, T>(
    entries: impl Iterator<Item = (&'t String, T)>,
    text: &'t str,
) -> Option<(T, &'t str)> {
    let matches = entries.filter_map(|(pattern, entry)| Some((entry, wildcard(pattern, text)?)));
    matches.min_by_key(|(_, matched)| matched.len())
}
