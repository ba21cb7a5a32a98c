//! The indexed files as a file system, with the links that a package manager would make.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use fgd_facts::path;
use oxc_resolver::{FileMetadata, FileSystem, ResolveError};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::outputs::Outputs;
use super::packages::Packages;

/// Where the project stands in this file system.
const ROOT: &str = if cfg!(windows) {
    r"C:\indexed"
} else {
    "/indexed"
};
/// The endings that a specifier may leave out, in the order that they are tried.
pub const ENDINGS: [&str; 16] = [
    ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".d.mts", ".d.cts",
    ".vue", ".nvue", ".svelte", ".wxs", ".wxml",
];
/// The endings of compiled files, each with those of the files that it may stand for.
pub const COMPILED: [(&str, &[&str]); 4] = [
    (".js", &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
    (".jsx", &[".tsx", ".ts", ".jsx", ".js", ".d.ts"]),
    (".mjs", &[".mts", ".mjs", ".d.mts"]),
    (".cjs", &[".cts", ".cjs", ".d.cts"]),
];
const DECLARATION_ENDINGS: [&str; 3] = [".d.ts", ".d.mts", ".d.cts"];
/// React Native takes `share.ios.ts` for `./share`.
const PLATFORMS: [&str; 6] = ["ios", "android", "native", "web", "windows", "macos"];

#[derive(Default)]
pub struct Tree {
    sources: FxHashSet<Arc<str>>,
    /// By its path without platform and ending, the first of each group of platform files.
    platform_files: FxHashMap<String, Arc<str>>,
    /// Build files, as plain JSON.
    texts: FxHashMap<String, String>,
    folders: FxHashSet<String>,
    /// By their path in a `node_modules`, the folders of packages.
    links: FxHashMap<String, String>,
    /// Set once the compilers' configurations have been read through this tree.
    outputs: OnceLock<Outputs>,
}

impl Tree {
    pub fn new<'a>(
        sources: impl Iterator<Item = &'a str>,
        packages: &Packages,
        compilers: &[(&str, Value)],
    ) -> Tree {
        let mut tree = Tree::default();
        for file in sources {
            let source = Arc::<str>::from(file);
            if let Some(common) = without_platform(file)
                && packages.depends_on_any(file, &["react-native", "expo"])
            {
                tree.platform_files
                    .entry(common.to_owned())
                    .or_insert(source.clone());
            }
            tree.sources.insert(source);
            tree.add_folders(file);
        }
        let compilers = compilers
            .iter()
            .map(|(file, config)| (file.to_string(), config));
        for (file, json) in packages.manifests().chain(compilers) {
            tree.add_folders(&file);
            let text = if json.is_object() {
                json.to_string()
            } else {
                "{}".to_owned()
            };
            tree.texts.insert(file, text);
        }
        for (link, folder) in packages.links() {
            tree.add_folders(link);
            tree.links.insert(link.clone(), folder.clone());
        }
        tree
    }

    fn add_folders(&mut self, file: &str) {
        for folder in path::ancestors(file) {
            if self.folders.contains(folder) {
                break;
            }
            self.folders.insert(folder.to_owned());
        }
    }

    pub fn is_package(&self, folder: &str) -> bool {
        path::join(folder, "package.json").is_some_and(|file| self.texts.contains_key(&file))
    }

    /// The source file at a path that may lack its ending, or have that of the compiled file.
    pub fn source(&self, path: &str) -> Option<&Arc<str>> {
        let compiled = COMPILED
            .iter()
            .find_map(|(ending, sources)| self.with_ending(path.strip_suffix(ending)?, sources));
        compiled
            .or_else(|| self.sources.get(path))
            .or_else(|| self.with_ending(path, &ENDINGS))
            .or_else(|| self.platform_files.get(path))
    }

    pub fn index(&self, folder: &str) -> Option<&Arc<str>> {
        self.source(&path::join(folder, "index")?)
    }

    fn with_ending(&self, stem: &str, endings: &[&str]) -> Option<&Arc<str>> {
        let mut path = String::from(stem);
        endings.iter().find_map(|ending| {
            path.replace_range(stem.len().., ending);
            self.sources.get(path.as_str())
        })
    }

    pub fn platform_group<'f>(&self, file: &'f str) -> Option<(&'f str, bool)> {
        if self.platform_files.is_empty() {
            return None;
        }
        let specific = without_platform(file);
        let common = specific.unwrap_or(without_ending(file));
        self.platform_files
            .contains_key(common)
            .then_some((common, specific.is_some()))
    }

    /// The source file behind a path that a resolver found in either view.
    pub fn source_of(&self, found: &Path) -> Option<Arc<str>> {
        let path = self.followed(&relative(found)?);
        self.installed_source(&path)
            .or_else(|| self.built_source(&path))
            .cloned()
    }

    fn installed_source(&self, path: &str) -> Option<&Arc<str>> {
        // Where there are only platform files, a plain one is made up for imports to find.
        let made_up = || {
            let common = path.strip_suffix(".cts")?;
            self.platform_files.get(common)
        };
        self.sources.get(path).or_else(made_up)
    }

    fn built_source(&self, path: &str) -> Option<&Arc<str>> {
        let stem = without_ending(path);
        if stem == path {
            return None;
        }
        let places = self.outputs.get()?.sources_of(stem, self);
        places.iter().find_map(|place| self.source(place))
    }

    /// `path` with the link in it followed, if it has one.
    fn followed(&self, path: &str) -> String {
        let through_link = |link: &str| path::join(self.links.get(link)?, &path[link.len()..]);
        let may_be_linked = path.contains("node_modules/");
        let mut prefixes = [path].into_iter().chain(path::ancestors(path));
        may_be_linked
            .then(|| prefixes.find_map(through_link))
            .flatten()
            .unwrap_or_else(|| path.to_owned())
    }
}

/// What a resolver sees of the tree.
#[derive(Default)]
pub struct View {
    tree: Arc<Tree>,
    /// What a build would make of the sources is there too.
    is_built: bool,
}

impl View {
    pub fn installed(tree: &Arc<Tree>) -> View {
        View {
            tree: tree.clone(),
            is_built: false,
        }
    }

    pub fn built(tree: &Arc<Tree>, outputs: Outputs) -> View {
        tree.outputs.get_or_init(|| outputs);
        View {
            tree: tree.clone(),
            is_built: true,
        }
    }

    fn is_file(&self, path: &str) -> bool {
        let tree = &self.tree;
        tree.texts.contains_key(path)
            || tree.installed_source(path).is_some()
            || (self.is_built && tree.built_source(path).is_some())
    }

    fn is_folder(&self, path: &str) -> bool {
        let tree = &self.tree;
        let is_output = |outputs: &Outputs| {
            let places = outputs.sources_of(path, tree);
            places.iter().any(|place| tree.folders.contains(place))
        };
        tree.folders.contains(path) || (self.is_built && tree.outputs.get().is_some_and(is_output))
    }

    fn link(&self, path: &Path) -> Option<&String> {
        self.tree.links.get(&relative(path)?)
    }
}

impl FileSystem for View {
    fn new() -> View {
        View::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        let text = relative(path).and_then(|path| self.tree.texts.get(&self.tree.followed(&path)));
        text.cloned().ok_or_else(not_found)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let folder = FileMetadata::new(false, true, false);
        match relative(path).map(|path| self.tree.followed(&path)) {
            Some(path) if self.tree.folders.contains(&path) => Ok(folder),
            Some(path) if self.is_file(&path) => Ok(FileMetadata::new(true, false, false)),
            Some(path) if self.is_folder(&path) => Ok(folder),
            None if Path::new(ROOT).starts_with(path) => Ok(folder),
            _ => Err(not_found()),
        }
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        match self.link(path) {
            Some(_) => Ok(FileMetadata::new(false, false, true)),
            None => self.metadata(path),
        }
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        Ok(absolute(self.link(path).ok_or_else(not_found)?))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let inside = relative(path).map(|path| absolute(&self.tree.followed(&path)));
        Ok(inside.unwrap_or_else(|| path.to_owned()))
    }
}

fn not_found() -> io::Error {
    io::ErrorKind::NotFound.into()
}

pub fn absolute(path: &str) -> PathBuf {
    let mut absolute = PathBuf::from(ROOT);
    absolute.extend(path.split('/').filter(|segment| !segment.is_empty()));
    absolute
}

pub fn relative(path: &Path) -> Option<String> {
    let below = path.strip_prefix(ROOT).ok()?.to_str()?;
    Some(below.replace(std::path::MAIN_SEPARATOR, "/"))
}

pub fn is_declaration(path: &str) -> bool {
    DECLARATION_ENDINGS
        .iter()
        .any(|ending| path.ends_with(ending))
}

/// `path` without the ending of a source or declaration file.
pub fn without_ending(path: &str) -> &str {
    DECLARATION_ENDINGS
        .iter()
        .chain(&ENDINGS)
        .find_map(|ending| path.strip_suffix(ending))
        .unwrap_or(path)
}

/// `share` for `share.ios.ts`.
fn without_platform(file: &str) -> Option<&str> {
    let (common, platform) = without_ending(file).rsplit_once('.')?;
    PLATFORMS.contains(&platform).then_some(common)
}
