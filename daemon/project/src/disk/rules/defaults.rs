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
        /// The top of a checkout.
        const GIT = 1 << 2;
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
            (".git", _) => Signs::GIT,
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

/// What a folder holds, by its name and its neighbours.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FolderKind {
    Source,
    /// The project's own, but settings more often than source.
    Hidden,
    Output,
    /// It lies where vendored code does, under such a name. Its files must tell.
    NamedLikeVendored,
    Dependencies,
}

/// `beside` are the signs of the folder's parent.
pub(super) fn folder_kind(folder: &str, beside: Signs) -> FolderKind {
    let parent = path::parent(folder);
    let is_beside_manifest = parent.is_empty() || beside.contains(Signs::MANIFEST);
    let is_asset_folder = |name| matches!(name, "static" | "assets" | "public" | "js" | "wwwroot");
    match path::file_name(folder) {
        "target" if beside.contains(Signs::WRITES_TARGET) => FolderKind::Output,
        "build" if beside.contains(Signs::WRITES_BUILD) => FolderKind::Output,
        // A published package may have no other code.
        "dist" if is_beside_manifest && beside.contains(Signs::CODE) => FolderKind::Output,
        "vendor" if parent.split('/').any(is_asset_folder) => FolderKind::Dependencies,
        "vendor" if is_beside_manifest => FolderKind::NamedLikeVendored,
        // Deeper down, as in `src/integrations/third-party`, it is a topic like any other.
        "third_party" | "third-party" if is_beside_manifest => FolderKind::NamedLikeVendored,
        "_vendor" => FolderKind::NamedLikeVendored,
        name => kind_by_name(name),
    }
}

#[rustfmt::skip]
fn kind_by_name(name: &str) -> FolderKind {
    match name {
        "node_modules" | "bower_components" | "jspm_packages" | "site-packages" | "Pods"
        | ".venv" | ".tox" | ".nox" | ".pixi" | ".terraform" | ".pnpm-store" | ".npm" | ".m2" => {
            FolderKind::Dependencies
        }
        "__pycache__" | "htmlcov" | "DerivedData" | "CMakeFiles" | ".next" | ".nuxt" | ".output"
        | ".svelte-kit" | ".angular" | ".docusaurus" | ".turbo" | ".nx" | ".yarn" | ".gradle"
        | ".build" | ".dart_tool" | ".stack-work" | ".direnv" | ".vs" | ".history" => {
            FolderKind::Output
        }
        ".github" | ".gitlab" | ".circleci" | ".buildkite" | ".ci" | ".devcontainer" | ".husky"
        | ".storybook" | ".vitepress" | ".vuepress" | ".server" | ".client" | ".well-known" => {
            FolderKind::Source
        }
        _ if matches!(path::extension(name), "egg-info" | "dist-info") => FolderKind::Output,
        _ if name.starts_with('.') && name.ends_with("cache") => FolderKind::Output,
        _ if name.starts_with('.') => FolderKind::Hidden,
        _ => FolderKind::Source,
    }
}

/// Whether a file shows that the code around it came from another project.
pub(super) fn marks_vendored(file: &str) -> bool {
    let name = path::file_name(file).to_ascii_lowercase();
    let is_licence = ["license", "licence", "copying"]
        .iter()
        .any(|start| name.starts_with(start));
    is_licence || is_minified(&name) || matches!(&*name, "modules.txt" | "autoload.php")
}

/// Whether a folder is output by the signs inside it.
pub(super) fn is_output(folder: &str, inside: Signs) -> bool {
    let name = path::file_name(folder);
    inside.contains(Signs::GENERATED)
        || (inside.contains(Signs::CMAKE_CACHE) && !inside.contains(Signs::CMAKE_LISTS))
        || (inside.contains(Signs::OUTPUT)
            && matches!(name, "build" | "_build" | "out" | "obj" | "coverage"))
}

pub(crate) fn is_never_source(folder_name: &str) -> bool {
    kind_by_name(folder_name) != FolderKind::Source
}

/// Whether a file is a log, a build product or an editor's leftover.
pub(super) fn is_scrap(name: &str) -> bool {
    let by_extension = match path::extension(name) {
        "pyc" | "pyo" | "o" | "class" | "swp" | "swo" | "swx" | "tmp" | "orig" | "log" => true,
        "map" => matches!(
            path::extension(path::stem(name)),
            "js" | "mjs" | "cjs" | "css" | "ts"
        ),
        _ => is_minified(name),
    };
    by_extension
        || name.ends_with('~')
        || name.starts_with(".#")
        || name.contains(".tmp.")
        || matches!(name, ".DS_Store" | "nohup.out")
}

fn is_minified(name: &str) -> bool {
    matches!(path::extension(name), "js" | "mjs" | "cjs" | "css")
        && path::stem(name).ends_with(".min")
}

/// The stores of version control and of FastGraph. No rule brings one back.
pub(super) fn is_store(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".jj" | ".fastgraph")
}
