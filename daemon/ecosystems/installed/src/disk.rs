//! The little that finding libraries needs of the disk and the environment.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// No manifest, lock file or class map is larger.
const MAX_TEXT_BYTES: u64 = 32 << 20;

pub struct Disk<'a> {
    pub root: &'a Path,
    watch: &'a mut (dyn FnMut(&Path) + Send),
}

impl<'a> Disk<'a> {
    pub fn new(root: &'a Path, watch: &'a mut (dyn FnMut(&Path) + Send)) -> Disk<'a> {
        Disk { root, watch }
    }

    /// `path` is in the project, or absolute already.
    pub fn absolute(&self, path: &str) -> PathBuf {
        self.root.join(path).components().collect()
    }

    /// Has all libraries found anew when `path` comes, goes or changes.
    pub fn watch(&mut self, path: &Path) {
        (self.watch)(path);
    }

    pub fn read_watched(&mut self, path: &Path) -> Option<String> {
        self.watch(path);
        read(path)
    }

    /// The nearest folder at or above `start` that holds a file called `name`.
    pub fn find_upwards<'p>(&self, start: &'p Path, name: &str) -> Option<&'p Path> {
        start.ancestors().find(|folder| folder.join(name).is_file())
    }
}

pub fn read(path: &Path) -> Option<String> {
    let text = String::from_utf8(read_bytes(path, MAX_TEXT_BYTES)?).ok()?;
    Some(text.trim_start_matches('\u{feff}').to_owned())
}

pub fn read_bytes(path: &Path, limit: u64) -> Option<Vec<u8>> {
    // Reading a pipe or a device might never end.
    let metadata = path.metadata().ok()?;
    (metadata.is_file() && metadata.len() <= limit).then(|| std::fs::read(path).ok())?
}

/// The entries of a folder, sorted.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort_unstable();
    paths
}

/// The files with this extension in a folder and those inside it, sorted. Links are not followed.
pub fn list_deep(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.push(path);
            } else if has_extension(&path, extension) {
                files.push(path);
            }
        }
    }
    files.sort_unstable();
    files
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

pub fn name_of(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

/// A path as the graph spells it.
pub fn spelled(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Whether a part of an import can be joined to a folder without leaving it.
pub fn is_plain_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':'])
}

/// The folder that an environment variable names, or else `default` in the user's home.
pub fn configured_folder(variable: &str, default: &str) -> Option<PathBuf> {
    variable_folder(variable).or_else(|| in_home(default))
}

/// The first folder in an environment variable.
pub fn variable_folder(variable: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os(variable)?).find(|folder| folder.is_absolute())
}

pub fn in_home(path: &str) -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(path))
}

/// Where a program on `PATH` really is.
pub fn program(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?)
        .find_map(|folder| dunce::canonicalize(folder.join(&file)).ok())
}

/// The folder above the `bin` that holds a program.
pub fn installation_of(name: &str) -> Option<PathBuf> {
    Some(program(name)?.parent()?.parent()?.to_owned())
}

/// The numbers in a version, by which versions sort.
pub fn version_order(version: &str) -> Vec<u64> {
    let numbers = version.split(|letter: char| !letter.is_ascii_digit());
    numbers.filter_map(|number| number.parse().ok()).collect()
}
