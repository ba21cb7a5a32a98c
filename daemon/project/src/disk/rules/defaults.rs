//! What is left out when no ignore file says so: dependencies, build output and editors' scraps.
//!
//! A name that source folders have too, such as `build`, is not enough: there must be a sign beside
//! or inside it.

use fgd_facts::path;
use fgd_graph::Languages;

bitflags::bitflags! {
    /// What the entries of a folder say about it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Signs: u16 {
        const GITIGNORE = 1;
        const IGNORE = 1 << 1;
        const GIT_FILE = 1 << 2;
        /// A source file or a folder other than `dist`.
        const CODE = 1 << 3;
        const MANIFEST = 1 << 4;
        /// The manifest of a tool that writes to `target`.
        const WRITES_TARGET = 1 << 5;
        /// The manifest of a tool that writes to `build`.
        const WRITES_BUILD = 1 << 6;
        /// A virtual environment or a cache, by its own word.
        const GENERATED = 1 << 7;
        const CMAKE_CACHE = 1 << 8;
        const CMAKE_LISTS = 1 << 9;
        /// What builds and coverage tools leave in their output folder.
        const OUTPUT = 1 << 10;
    }
}

impl Signs {
    pub fn of_entry(name: &str, is_folder: bool, languages: Languages) -> Signs {
        match (name, is_folder) {
            (".gitignore", false) => Signs::GITIGNORE,
            (".ignore", false) => Signs::IGNORE,
            (".git", false) => Signs::GIT_FILE,
            ("Cargo.toml" | "pom.xml" | "build.sbt", false) => {
                Signs::MANIFEST | Signs::WRITES_TARGET
            }
            ("build.gradle" | "build.gradle.kts", false) => Signs::MANIFEST | Signs::WRITES_BUILD,
            (
                "package.json" | "pyproject.toml" | "setup.py" | "go.mod" | "composer.json"
                | "Gemfile",
                false,
            ) => Signs::MANIFEST,
            ("pyvenv.cfg" | "CACHEDIR.TAG" | ".rustc_info.json", false) | ("conda-meta", true) => {
                Signs::GENERATED
            }
            ("CMakeCache.txt", false) => Signs::CMAKE_CACHE,
            ("CMakeLists.txt", false) => Signs::CMAKE_LISTS,
            (
                "lcov.info" | "coverage-final.json" | "asset-manifest.json" | "project.assets.json",
                false,
            )
            | ("build.ninja", false)
            | ("lcov-report" | "doctrees", true) => Signs::OUTPUT,
            (_, true) if name.starts_with("bdist.") || name.starts_with("temp.") => Signs::OUTPUT,
            ("dist", true) => Signs::empty(),
            (_, true) if !is_never_source(name) => Signs::CODE,
            (_, false) if languages.of(name).is_some() => Signs::CODE,
            _ => Signs::empty(),
        }
    }
}

/// `beside` are the signs of the folder's parent.
pub(super) fn ignores_folder(folder: &str, beside: Signs) -> bool {
    let parent = path::parent(folder);
    let is_beside_manifest = parent.is_empty() || beside.contains(Signs::MANIFEST);
    let is_asset_folder = |name| matches!(name, "static" | "assets" | "public" | "js" | "wwwroot");
    match path::file_name(folder) {
        "target" => beside.contains(Signs::WRITES_TARGET),
        "build" => beside.contains(Signs::WRITES_BUILD),
        // A published package may have no other code.
        "dist" => is_beside_manifest && beside.contains(Signs::CODE),
        "vendor" => is_beside_manifest || parent.split('/').any(is_asset_folder),
        "third_party" | "third-party" | "_vendor" => true,
        name => is_never_source(name),
    }
}

/// Whether a folder is output by the signs inside it.
pub(super) fn is_output(folder: &str, inside: Signs) -> bool {
    let name = path::file_name(folder);
    inside.contains(Signs::GENERATED)
        || (inside.contains(Signs::CMAKE_CACHE) && !inside.contains(Signs::CMAKE_LISTS))
        || (inside.contains(Signs::OUTPUT)
            && matches!(name, "build" | "_build" | "out" | "obj" | "coverage"))
}

#[rustfmt::skip]
pub(crate) fn is_never_source(folder_name: &str) -> bool {
    match folder_name {
        "node_modules" | "bower_components" | "jspm_packages" | "__pycache__" | "site-packages" | "htmlcov" | "Pods"
        | "DerivedData" | "CMakeFiles" => true,
        ".github" | ".gitlab" | ".circleci" | ".buildkite" | ".ci" | ".devcontainer" | ".husky" | ".storybook"
        | ".vitepress" | ".vuepress" | ".server" | ".client" | ".well-known" => false,
        name => name.starts_with('.') || matches!(path::extension(name), "egg-info" | "dist-info"),
    }
}

pub(super) fn ignores_file(name: &str) -> bool {
    let is_scrap = name.ends_with('~')
        || name.starts_with(".#")
        || name == ".DS_Store"
        || name.contains(".tmp.");
    let is_minified = || path::stem(name).ends_with(".min");
    is_scrap
        || match path::extension(name) {
            "pyc" | "pyo" | "o" | "class" | "swp" | "swo" | "swx" | "tmp" | "orig" | "log" => true,
            "js" | "mjs" | "cjs" | "css" => is_minified(),
            "map" => matches!(
                path::extension(path::stem(name)),
                "js" | "mjs" | "cjs" | "css" | "ts"
            ),
            _ => false,
        }
}

/// The stores of version control and of FastGraph. No rule brings one back.
pub(super) fn is_store(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".jj" | ".fastgraph")
}
