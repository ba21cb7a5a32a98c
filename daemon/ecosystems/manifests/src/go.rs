//! `go.mod` and `go.work`: which folder an import path names for the files of one module.

use std::collections::BTreeMap;

use fgd_facts::path;

use crate::{BuildFiles, Problems, named};

pub fn is_build_file(file_name: &str) -> bool {
    matches!(file_name, "go.mod" | "go.work")
}

/// A `go.mod` or a `go.work`.
#[derive(Default)]
pub struct ModFile {
    /// The module's own path.
    pub module: Option<String>,
    pub requires: Vec<Version>,
    /// Module paths, each with what stands in for it.
    pub replaces: Vec<(String, Replacement)>,
    /// The folders of a workspace's modules, as written.
    pub uses: Vec<String>,
}

#[derive(Clone)]
pub struct Version {
    pub module: String,
    pub version: String,
}

pub enum Replacement {
    /// As written.
    Folder(String),
    Module(Version),
}

pub struct Modules {
    /// By folder.
    modules: BTreeMap<String, ModFile>,
    /// By folder.
    workspaces: BTreeMap<String, ModFile>,
}

#[derive(PartialEq)]
pub enum Source {
    /// A folder that the importer is built with. It may hold no package.
    Folder(String),
    /// A folder of a module that the importer is not set to be built with. A `go.work` outside the
    /// project may still join the two modules.
    Unlinked(String),
    Outside,
}

impl ModFile {
    pub fn parse(text: &str) -> ModFile {
        let mut file = ModFile::default();
        let mut block = None;
        for line in text.lines() {
            let code = line.split_once("//").map_or(line, |(code, _)| code).trim();
            if code == ")" {
                block = None;
            } else if let Some(verb) = code.strip_suffix('(') {
                block = Some(verb.trim_end());
            } else {
                let words = code
                    .split_whitespace()
                    .map(|word| word.trim_matches(['"', '`']));
                file.add(&block.into_iter().chain(words).collect::<Vec<_>>());
            }
        }
        file
    }

    fn add(&mut self, directive: &[&str]) {
        let pinned = |module: &str, version: &str| Version {
            module: module.to_owned(),
            version: version.to_owned(),
        };
        match *directive {
            ["module", module] => self.module = Some(module.to_owned()),
            ["use", folder] => self.uses.push(folder.replace('\\', "/")),
            ["require", module, version] => self.requires.push(pinned(module, version)),
            ["replace", module, .., "=>", folder] => {
                let replacement = Replacement::Folder(folder.replace('\\', "/"));
                self.replaces.push((module.to_owned(), replacement));
            }
            ["replace", module, .., "=>", other, version] => {
                let replacement = Replacement::Module(pinned(other, version));
                self.replaces.push((module.to_owned(), replacement));
            }
            _ => {}
        }
    }
}

impl Modules {
    pub fn new(files: BuildFiles<'_>, problems: &mut Problems) -> Modules {
        let mut read = |name| {
            let parse = |(file, text)| {
                problems.note_conflict(file, text);
                let parsed = ModFile::parse(text);
                if name == "go.mod" && parsed.module.is_none() && !parsed.requires.is_empty() {
                    problems.add(file, "has no module directive");
                }
                (path::parent(file).to_owned(), parsed)
            };
            named(files, name).map(parse).collect()
        };
        Modules {
            modules: read("go.mod"),
            workspaces: read("go.work"),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.modules.is_empty()
    }

    /// The folder of the module that holds `file`.
    pub fn folder_of<'f>(&self, file: &'f str) -> Option<&'f str> {
        path::ancestors(file).find(|folder| self.modules.contains_key(*folder))
    }

    /// The module with the longest path that `import_path` starts with supplies the package.
    pub fn find(&self, importer: &str, import_path: &str) -> Source {
        let own = self.folder_of(importer);
        let below = |module: &str| below_module(import_path, module);
        let linked = own
            .map(|own| self.linked(own, importer))
            .unwrap_or_default();
        let linked = linked
            .iter()
            .filter_map(|(module, folder)| Some((below(module)?, folder)))
            .min_by_key(|(rest, _)| rest.len());
        let required = own.into_iter().flat_map(|own| &self.modules[own].requires);
        let required = required
            .filter_map(|required| below(&required.module))
            .min_by_key(|rest| rest.len());
        if let Some((rest, folder)) = linked
            && required.is_none_or(|required| rest.len() <= required.len())
        {
            let folder = folder.as_ref().and_then(|folder| path::join(folder, rest));
            return folder.map_or(Source::Outside, Source::Folder);
        }
        let namesakes = self.modules.iter().filter_map(|(folder, file)| {
            let rest = below(file.module.as_ref()?)?;
            let is_required_one = required.is_none_or(|required| rest.len() <= required.len());
            is_required_one.then(|| path::join(folder, rest))?
        });
        let mut namesakes: Vec<String> = namesakes.collect();
        namesakes.dedup();
        match namesakes.pop() {
            None => Source::Outside,
            // No published version is asked for, so nothing else can be meant.
            Some(only) if namesakes.is_empty() && required.is_none() => Source::Folder(only),
            Some(folder) => Source::Unlinked(folder),
        }
    }

    /// The module paths that the build files of the module in `own` settle, most binding first,
    /// each with its folder if that is in the project.
    fn linked<'a>(&'a self, own: &'a str, importer: &str) -> Vec<(&'a str, Option<String>)> {
        let mut main_modules = vec![own.to_owned()];
        let mut replacing = Vec::new();
        let workspace =
            path::ancestors(importer).find_map(|folder| self.workspaces.get_key_value(folder));
        if let Some((folder, workspace)) = workspace {
            let used: Vec<_> = workspace
                .uses
                .iter()
                .filter_map(|used| path::join(folder, used))
                .collect();
            if used.iter().any(|used| used == own) {
                main_modules.extend(used);
                replacing.push((folder, workspace));
            }
        }
        let main_modules: Vec<_> = main_modules
            .iter()
            .filter_map(|folder| self.modules.get_key_value(folder))
            .collect();
        let mut linked: Vec<_> = main_modules
            .iter()
            .filter_map(|(folder, file)| Some((file.module.as_deref()?, Some(folder.to_string()))))
            .collect();
        for (folder, file) in replacing.into_iter().chain(main_modules) {
            linked.extend(file.replaces.iter().map(|(module, replacement)| {
                let local = match replacement {
                    Replacement::Folder(written) if written.starts_with('.') => {
                        path::join(folder, written)
                    }
                    _ => None,
                };
                (module.as_str(), local)
            }));
        }
        linked
    }
}

/// What follows the path of `module` in `import_path`, if that names one of its packages.
pub fn below_module<'i>(import_path: &'i str, module: &str) -> Option<&'i str> {
    import_path
        .strip_prefix(module)
        .filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn is_standard(import_path: &str) -> bool {
    let first = import_path
        .split_once('/')
        .map_or(import_path, |(first, _)| first);
    !first.contains('.')
}
