//! Where a program starts, and the symbols that its code is built around.

use std::cmp::Reverse;

use fgd_facts::{DeclKind, Outline, UseKind, path};
use fgd_graph::{File, Symbol, SymbolId};
use fgd_toolkit::Context;
use rustc_hash::FxHashMap;
use serde::Serialize;

const ENTRY_POINTS: usize = 6;
const MOST_USED: usize = 8;
/// How many of the most used symbols are looked at to find the few that matter.
const EXAMINED: usize = 300;

const PROGRAMS: [&str; 12] = [
    "main",
    "__main__",
    "app",
    "App",
    "cli",
    "manage",
    "server",
    "wsgi",
    "asgi",
    "Program",
    "artisan",
    "application",
];
/// The files from which a web framework finds the rest.
const WEB_ROOTS: [&str; 9] = [
    "app/layout.tsx",
    "app/layout.js",
    "pages/_app.tsx",
    "pages/_app.js",
    "public/index.php",
    "routes/web.php",
    "routes/api.php",
    "config/routes.rb",
    "urls.py",
];
const LIBRARIES: [&str; 3] = ["index", "lib", "__init__"];
const BUILD_FILES: [&str; 7] = [
    "package.json",
    "pyproject.toml",
    "setup.py",
    "Cargo.toml",
    "go.mod",
    "composer.json",
    "Gemfile",
];

/// Why a file counts as an entry point, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Start {
    /// It is named like a program, or is the root of a framework's pages or routes.
    Program,
    Library,
    Script,
}

/// Sorts the likeliest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry<'c> {
    is_chore: bool,
    start: Start,
    depth_in_package: usize,
    depth: usize,
    path: &'c str,
}

pub fn entry_points(product: &[File<'_>], context: &Context<'_>) -> Vec<String> {
    let entries = product.iter().filter_map(|&file| {
        let (start, depth_in_package) = start_of(file, context)?;
        let mut folders = path::parent(file.path()).split('/');
        Some(Entry {
            is_chore: folders.any(|it| matches!(it, "scripts" | "tools" | "deps" | "dev")),
            start,
            depth_in_package,
            depth: file.path().matches('/').count(),
            path: file.path(),
        })
    });
    let mut entries = Vec::from_iter(entries);
    entries.sort_unstable();
    // Beside real programs, chores and the `index` of each inner package are noise.
    if entries
        .first()
        .is_some_and(|it| it.start == Start::Program && !it.is_chore)
    {
        entries.retain(|it| !it.is_chore && (it.start != Start::Library || it.depth <= 2));
    }
    let best = entries.into_iter().take(ENTRY_POINTS);
    best.map(|entry| entry.path.to_owned()).collect()
}

/// With how many folders deep the file lies in its package.
fn start_of(file: File<'_>, context: &Context<'_>) -> Option<(Start, usize)> {
    let stem = path::stem(file.path());
    let project = context.project.root().file_name();
    let is_main = |it: Symbol<'_>| {
        let main = if file.language() == "csharp" {
            "Main"
        } else {
            "main"
        };
        it.kind().is_function() && it.name() == main
    };
    let runs =
        file.symbols().any(is_main) || file.facts().outline().any(|it| it == Outline::Script);
    let is_web_root = WEB_ROOTS.iter().any(|end| {
        let above = file.path().strip_suffix(end);
        above.is_some_and(|it| it.is_empty() || it.ends_with('/'))
    });
    let start = if PROGRAMS.contains(&stem) || is_web_root {
        Start::Program
    } else if LIBRARIES.contains(&stem)
        || project.is_some_and(|name| name.eq_ignore_ascii_case(stem))
    {
        Start::Library
    } else if runs {
        Start::Script
    } else {
        return None;
    };
    let depth = depth_in_package(file.path(), context);
    let is_setting = path::parent(file.path()).ends_with("config") && !is_web_root;
    // A Python package is a folder of its own, while `src/store/app.ts` is just a module.
    let is_served = matches!(
        path::file_name(path::parent(file.path())),
        "server" | "backend"
    );
    let deepest = usize::from(file.language() == "python" || is_web_root || is_served);
    (runs || (depth <= deepest && !is_setting)).then_some((start, depth))
}

fn depth_in_package(file: &str, context: &Context<'_>) -> usize {
    let has_build_file = |folder: &&str| {
        let mut paths = BUILD_FILES
            .iter()
            .filter_map(|name| path::join(folder, name));
        *folder == context.subfolder || paths.any(|it| context.snapshot().file(&it).is_some())
    };
    let package = path::ancestors(file)
        .find(has_build_file)
        .unwrap_or_default();
    let folders = path::parent(file)[package.len()..].split('/');
    let is_container = |folder: &&str| matches!(*folder, "" | "src" | "lib" | "bin" | "cmd");
    folders.filter(|folder| !is_container(folder)).count()
}

#[derive(Serialize)]
pub struct Used {
    pub symbol: String,
    pub file: String,
    /// How many other files of the product use it.
    pub files: usize,
}

/// The types and free functions that most files of the product use. Small helpers and components
/// are used everywhere and explain nothing, so they only fill the places that are left.
pub fn most_used(product: &[File<'_>], context: &Context<'_>) -> Vec<Used> {
    let mut users: FxHashMap<SymbolId, usize> = FxHashMap::default();
    for file in product {
        for (target, _) in file.targets().filter(|(it, _)| it.file != file.id()) {
            *users.entry(target).or_default() += 1;
        }
    }
    let mut users = Vec::from_iter(users);
    users.sort_unstable_by_key(|&(id, files)| (Reverse(files), id));
    let symbols = users.into_iter().filter_map(|(id, files)| {
        let symbol = context.graph().symbol(id)?;
        let is_major = symbol.kind().is_type() || symbol.kind() == DeclKind::Function;
        (is_major && context.in_scope(symbol.file.path())).then_some((symbol, files))
    });
    let mut symbols = Vec::from_iter(symbols.take(EXAMINED));
    symbols.sort_by_cached_key(|&(symbol, files)| {
        let is_minor = files < 2 || is_helper(symbol);
        (is_minor, Reverse(files), symbol.file.path(), symbol.name())
    });
    // Variants for other platforms have the same name and users.
    symbols.dedup_by_key(|(symbol, _)| symbol.qualified_name());
    let kept = symbols
        .into_iter()
        .filter(|&(symbol, _)| !is_annotation(symbol));
    let used = kept.take(MOST_USED).map(|(symbol, files)| Used {
        symbol: symbol.qualified_name(),
        file: symbol.file.path().to_owned(),
        files,
    });
    used.collect()
}

/// A piece of the user interface, a table of constants, or a function that calls nothing in another file.
fn is_helper(symbol: Symbol<'_>) -> bool {
    let is_view = matches!(
        path::extension(symbol.file.path()),
        "tsx" | "jsx" | "vue" | "svelte"
    );
    let is_leaf = || {
        let mut edges = symbol.outgoing().into_iter();
        !edges.any(|edge| edge.site.is_call() && edge.target.file != symbol.file)
    };
    let is_hook = symbol
        .name()
        .strip_prefix("use")
        .is_some_and(|it| it.starts_with(char::is_uppercase));
    let is_table = symbol.kind() == DeclKind::Object;
    is_view || is_hook || is_table || (symbol.kind() == DeclKind::Function && is_leaf())
}

fn is_annotation(symbol: Symbol<'_>) -> bool {
    let is_decorator = |edge: &fgd_graph::Edge<'_>| edge.site.kind() == UseKind::Decorator;
    symbol.incoming().iter().any(is_decorator)
}
