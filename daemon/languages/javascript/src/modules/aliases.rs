//! Short names for folders: from `tsconfig.json`, from a bundler's configuration, and by a
//! framework's convention.

use fgd_facts::{Layout, Name, path};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::packages::Packages;
use super::{ConfigKind, best_match, configs, read_json};
use crate::syntax::{Dialect, Field, Kind, Node, unquoted};

const MAX_EXTENDS: usize = 32;

/// The rules of one configuration file: patterns, each with the root-relative paths that it stands
/// for.
type Table = Vec<(String, Vec<String>)>;

pub struct Aliases {
    /// The tables of each folder, in the order that they are tried.
    tables: FxHashMap<String, Vec<Table>>,
}

impl Aliases {
    pub fn new(layout: &Layout<'_>, packages: &Packages) -> Aliases {
        let mut tables: FxHashMap<String, Vec<Table>> = FxHashMap::default();
        let mut add =
            |folder: &str, table: Table| tables.entry(folder.to_string()).or_default().push(table);
        let compilers: FxHashMap<_, _> = configs(layout, ConfigKind::Compiler)
            .map(|(file, text)| (file, read_json(text)))
            .collect();
        let mut files: Vec<&str> = compilers.keys().copied().collect();
        files.sort_by_key(|file| (file.len(), *file));
        for file in files {
            compiler_tables(file, &compilers, packages)
                .into_iter()
                .for_each(|table| add(path::parent(file), table));
        }
        for (file, text) in configs(layout, ConfigKind::Bundler) {
            add(path::parent(file), bundler_table(path::parent(file), text));
        }
        let roots = [ConfigKind::Package, ConfigKind::Pages, ConfigKind::Bundler]
            .into_iter()
            .flat_map(|kind| configs(layout, kind));
        for folder in roots
            .map(|(file, _)| path::parent(file))
            .chain([""])
            .collect::<FxHashSet<_>>()
        {
            add(folder, conventional_table(folder));
        }
        Aliases { tables }
    }

    /// The first path that the nearest rules give for `specifier` at which `find` finds a module.
    pub fn resolve(
        &self,
        importer: &str,
        specifier: &str,
        find: impl Fn(&str) -> Option<Name>,
    ) -> Option<Name> {
        if specifier.starts_with('/') {
            // The root of a site or a mini program is some folder above the file.
            return path::ancestors(importer)
                .find_map(|folder| find(&path::join(folder, specifier)?));
        }
        path::ancestors(importer)
            .filter_map(|folder| self.tables.get(folder))
            .flatten()
            .find_map(|table| {
                let (targets, matched) = best_match(
                    table.iter().map(|(pattern, targets)| (pattern, targets)),
                    specifier,
                )?;
                targets
                    .iter()
                    .find_map(|target| find(&path::join("", &target.replace('*', matched))?))
            })
    }
}

/// The `paths` and the `baseUrl` of a compiler configuration, its own or inherited.
fn compiler_tables(file: &str, all: &FxHashMap<&str, Value>, packages: &Packages) -> Vec<Table> {
    let (mut chain, mut pending) = (Vec::new(), vec![file.to_string()]);
    while let Some(next) = pending.pop().filter(|_| chain.len() < MAX_EXTENDS) {
        let spellings = [
            next.clone(),
            format!("{next}.json"),
            format!("{next}/tsconfig.json"),
        ];
        let Some((&found, config)) = spellings
            .iter()
            .find_map(|file| all.get_key_value(file.as_str()))
        else {
            continue;
        };
        chain.push((path::parent(found), &config["compilerOptions"]));
        pending.extend(strings(&config["extends"]).filter_map(|base| {
            match packages.locate(found, base) {
                Some((folder, rest)) => path::join(folder, rest),
                None => path::join(path::parent(found), base),
            }
        }));
    }
    let place = |folder: &str, target: &str| match target.strip_prefix("${configDir}") {
        Some(rest) => path::join(path::parent(file), rest),
        None => path::join(folder, target),
    };
    let base = chain
        .iter()
        .find_map(|(folder, options)| place(folder, options["baseUrl"].as_str()?));
    let paths = chain
        .iter()
        .find_map(|(folder, options)| Some((*folder, options["paths"].as_object()?)));
    let paths = paths.map(|(folder, paths)| {
        let folder = base.as_deref().unwrap_or(folder);
        let targets = |written| {
            strings(written)
                .filter_map(|target| place(folder, target))
                .collect()
        };
        paths
            .iter()
            .map(|(pattern, written)| (pattern.clone(), targets(written)))
            .collect()
    });
    paths
        .into_iter()
        .chain(base.map(|base| vec![("*".to_string(), vec![format!("{base}/*")])]))
        .collect()
}

/// A string, or those in an array.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
}

/// What Vue CLI, Nuxt, uni-app and SvelteKit give a project without being told.
fn conventional_table(folder: &str) -> Table {
    let rule = |pattern: &str, below: &[&str]| {
        (
            pattern.to_string(),
            below
                .iter()
                .map(|below| format!("{folder}/{below}/*"))
                .collect(),
        )
    };
    let mut table = Table::from(
        ["@/*", "~/*", "@@/*", "~~/*"].map(|pattern| rule(pattern, &["src", "", "app"])),
    );
    table.extend([rule("$lib/*", &["src/lib"]), rule("$lib", &["src/lib"])]);
    table
}

/// Each `alias: { name: path }` and `alias: [{ find, replacement }]`. The configuration is not run:
/// a path is taken to be the strings in its expression, joined below the configuration's folder.
fn bundler_table(folder: &str, text: &str) -> Table {
    let Ok(tree) = Dialect::TypeScript.grammar().parse(text) else {
        return Table::new();
    };
    let mut table = Table::new();
    let mut add = |name: Node<'_>, target: Node<'_>| {
        let parts: Vec<_> = descendants(target)
            .filter(|node| node.kind() == Kind::String)
            .map(|part| unquoted(part).text(text))
            .collect();
        let is_package = target.kind() == Kind::String
            && !parts[0].starts_with(['.', '/'])
            && !parts[0].starts_with("src");
        if let Some(target) =
            path::join(folder, &parts.join("/")).filter(|_| !parts.is_empty() && !is_package)
        {
            let (name, target) = (
                unquoted(name).text(text).trim_end_matches(['/', '*', '$']),
                target.trim_end_matches("/*"),
            );
            table.extend([
                (name.to_string(), vec![target.to_string()]),
                (format!("{name}/*"), vec![format!("{target}/*")]),
            ]);
        }
    };
    for entry in descendants(tree.root())
        .filter_map(|node| value_named(node, "alias", text))
        .flat_map(Node::children)
    {
        let part = |name| {
            entry
                .children()
                .find_map(|part| value_named(part, name, text))
        };
        if let (Some(name), Some(target)) = (
            entry.field(Field::Key).or(part("find")),
            entry.field(Field::Value).or(part("replacement")),
        ) {
            add(name, target);
        }
    }
    table
}

/// The value of a property or variable, if it has this name.
fn value_named<'t>(node: Node<'t>, name: &str, text: &str) -> Option<Node<'t>> {
    node.field(Field::Key)
        .or(node.field(Field::Name))
        .filter(|key| unquoted(*key).text(text) == name)?;
    node.field(Field::Value)
}

/// `root` and the nodes below it, in source order.
fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        let first = pending.len();
        pending.extend(node.children());
        pending[first..].reverse();
        Some(node)
    })
}
