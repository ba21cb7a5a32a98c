//! Short names for folders, from a bundler's configuration or by a framework's convention.

use fgd_facts::{Layout, path};
use fgd_manifests::Problems;
use fgd_manifests::node::{self, Packages};
use rustc_hash::FxHashMap;

use super::conventions::Conventions;
use crate::syntax::{Dialect, Field, Kind, Node, unquoted};

/// The tools whose configuration is a script with an `alias` table in it.
const TOOLS: [&str; 18] = [
    "astro", "babel", "craco", "electron", "esbuild", "farm", "next", "nuxt", "quasar", "rolldown",
    "rollup", "rsbuild", "rspack", "svelte", "vite", "vitest", "vue", "webpack",
];

/// `vite.config.ts`, `webpack.base.conf.js`, `webpack.prod.js` and their like.
pub fn is_bundler_config(file_name: &str) -> bool {
    let Some((tool, rest)) = file_name.split_once('.') else {
        return false;
    };
    let is_script = matches!(
        path::extension(rest),
        "js" | "mjs" | "cjs" | "ts" | "mts" | "cts"
    );
    is_script && TOOLS.contains(&tool) && (rest.contains("conf") || tool == "webpack")
}

struct Alias {
    name: String,
    /// The paths that it may stand for, likeliest first.
    targets: Vec<String>,
}

pub struct Aliases {
    /// By the folder that they hold in, in the order that they are tried.
    by_folder: FxHashMap<String, Vec<Alias>>,
}

impl Aliases {
    pub fn new(
        layout: &Layout<'_>,
        packages: &Packages,
        conventions: &Conventions,
        problems: &mut Problems,
    ) -> Aliases {
        let mut by_folder: FxHashMap<String, Vec<Alias>> = FxHashMap::default();
        for &(file, text) in layout.configs {
            if !is_bundler_config(path::file_name(file)) || problems.note_conflict(file, text) {
                continue;
            }
            // `build/webpack.base.js` configures the package around its folder.
            let folder = path::parent(file);
            let is_aside = matches!(
                path::file_name(folder),
                "build" | "config" | "configs" | "webpack" | "scripts"
            );
            let scope = if is_aside {
                packages.folder_of(file)
            } else {
                folder
            };
            for (name, written) in written_aliases(text) {
                let targets = [folder, scope]
                    .iter()
                    .filter_map(|base| path::join(base, &written))
                    .collect();
                by_folder
                    .entry(scope.to_owned())
                    .or_default()
                    .push(Alias { name, targets });
            }
        }
        for (root, name, folders) in conventions.aliases() {
            by_folder.entry(root.to_owned()).or_default().push(Alias {
                name: name.to_owned(),
                targets: folders
                    .iter()
                    .filter_map(|folder| path::join(root, folder))
                    .collect(),
            });
        }
        Aliases { by_folder }
    }

    /// The paths that `specifier` may stand for, by the nearest rules first.
    pub fn paths(&self, importer: &str, specifier: &str) -> Vec<String> {
        let mut paths = Vec::new();
        if node::is_relative(specifier) {
            return paths;
        }
        let aliases = path::ancestors(importer).filter_map(|folder| self.by_folder.get(folder));
        for alias in aliases.flatten() {
            if let Some(rest) = specifier.strip_prefix(&alias.name)
                && (rest.is_empty() || rest.starts_with('/'))
            {
                paths.extend(
                    alias
                        .targets
                        .iter()
                        .filter_map(|target| path::join(target, rest)),
                );
            }
        }
        // The root of a site or a mini program is some folder above the file.
        if specifier.starts_with('/') {
            paths.extend(path::ancestors(importer).filter_map(|root| path::join(root, specifier)));
        }
        paths
    }
}

/// Each name and path in `alias: { name: path }`, `alias: [{ find, replacement }]` and
/// `alias.set(name, path)`.
fn written_aliases(text: &str) -> Vec<(String, String)> {
    if !text.contains("alias") {
        return Vec::new();
    }
    let Ok(tree) = Dialect::TypeScript.grammar().parse(text) else {
        return Vec::new();
    };
    let tables = descendants(tree.root()).filter_map(|node| value_named(node, "alias", text));
    let entries = tables.flat_map(Node::children).filter_map(|entry| {
        let part = |name| {
            entry
                .children()
                .find_map(|part| value_named(part, name, text))
        };
        entry
            .field(Field::Key)
            .or(part("find"))
            .zip(entry.field(Field::Value).or(part("replacement")))
    });
    let chained = descendants(tree.root()).filter_map(|call| {
        let callee = call.field(Field::Function)?.span().text(text);
        let mut arguments = call.field(Field::Arguments)?.children();
        (callee.ends_with("set") && callee.contains(".alias"))
            .then(|| arguments.next().zip(arguments.next()))?
    });
    let written = |(name, target): (Node<'_>, Node<'_>)| {
        let name = unquoted(name).text(text).trim_end_matches(['/', '*', '$']);
        Some((name.to_owned(), written_path(target, text)?))
    };
    entries.chain(chained).filter_map(written).collect()
}

/// The configuration is not run: a path is taken to be the strings in its expression, joined.
fn written_path(target: Node<'_>, text: &str) -> Option<String> {
    let strings =
        descendants(target).filter(|node| matches!(node.kind(), Kind::String | Kind::Template));
    // Of `${root}/src`, only what follows the substitution is known.
    let parts: Vec<_> = strings
        .filter_map(|part| unquoted(part).text(text).rsplit('}').next())
        .collect();
    let is_package = match parts[..] {
        [] => return None,
        [only] if target.kind() == Kind::String => {
            !only.starts_with(['.', '/']) && !only.starts_with("src")
        }
        _ => {
            target.span().text(text).starts_with("require.resolve")
                || parts.iter().any(|part| part.contains("node_modules"))
        }
    };
    (!is_package).then(|| parts.join("/").trim_end_matches("/*").to_owned())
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
