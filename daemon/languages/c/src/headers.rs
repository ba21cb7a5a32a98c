//! Which file an `#include` names, with no include path to go by.

use std::cmp::Reverse;

use fgd_facts::path::{self, Role};
use fgd_facts::{
    FileId, Layout, Module, ModuleResolver, Name, Outline, Placement, SourceFile, Specifier,
};
use rustc_hash::FxHashMap;

use crate::RULES;
use crate::platforms::{self, Platform};

const SYSTEM_FOLDERS: [&str; 3] = ["sys", "netinet", "arpa"];
const SYSTEM_HEADERS: &str = "assert complex ctype dirent dlfcn elf endian err errno fcntl \
     features fenv float fnmatch getopt glob grp iconv inttypes io limits link locale malloc \
     math memory netdb poll pthread pwd regex sched search semaphore setjmp signal stdarg \
     stdatomic stdbool stddef stdint stdio stdlib string strings syslog termios threads time \
     unistd utime wchar wctype windows";

pub struct Headers {
    by_file_name: FxHashMap<Name, Vec<Header>>,
    /// For each table, the files that include it.
    includers: FxHashMap<FileId, Vec<FileId>>,
}

struct Header {
    id: FileId,
    path: Box<str>,
    platform: Platform,
    role: Role,
}

impl Headers {
    pub fn new(layout: &Layout<'_>) -> Headers {
        let mut by_file_name: FxHashMap<Name, Vec<Header>> = FxHashMap::default();
        for &SourceFile { id, path, .. } in layout.files {
            let header = Header {
                id,
                path: path.into(),
                platform: platforms::of_path(path),
                role: path::role(path),
            };
            by_file_name
                .entry(Name::of(path::file_name(path)))
                .or_default()
                .push(header);
        }
        let mut headers = Headers {
            by_file_name,
            includers: FxHashMap::default(),
        };
        for file in layout.files {
            for entry in file.facts.outline() {
                if let Outline::Embeds(written) = entry
                    && let Some(table) = headers.find(file.path, written, true)
                {
                    headers.includers.entry(table).or_default().push(file.id);
                }
            }
        }
        headers
    }

    fn find(&self, includer: &str, written: &str, is_quoted: bool) -> Option<FileId> {
        let namesakes = self.by_file_name.get(&Name::of(path::file_name(written)))?;
        if is_quoted
            && let Some(beside) = path::join(path::parent(includer), written)
            && let Ok(found) = namesakes.binary_search_by(|header| (*header.path).cmp(&beside))
        {
            return Some(namesakes[found].id);
        }
        let written = written.trim_start_matches(['.', '/']);
        let is_system = is_system_header(written);
        let ranked = namesakes
            .iter()
            .filter(|header| &*header.path != includer)
            .filter_map(|header| {
                // The folder that would have to be on the include path.
                let root = header
                    .path
                    .strip_suffix(written)
                    .filter(|root| root.is_empty() || root.ends_with('/'))?;
                let owner = owner_of(root);
                let is_above = includer.starts_with(owner);
                // Only a C library has its own `stdio.h`.
                if is_system && !(is_above && root.ends_with("include/")) {
                    return None;
                }
                let rank = match is_above {
                    true => (
                        Reverse(Some(owner.len())),
                        false,
                        false,
                        Reverse(0),
                        Platform::Any,
                        root.len(),
                    ),
                    false => {
                        let nearness = Reverse(path::shared_depth(&header.path, includer));
                        let is_aside = header.role >= Role::Auxiliary;
                        (
                            Reverse(None),
                            header.platform == Platform::Other,
                            is_aside,
                            nearness,
                            header.platform,
                            root.len(),
                        )
                    }
                };
                Some((rank, header.id))
            });
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, id)| id)
    }
}

impl ModuleResolver for Headers {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let sources = file
            .facts
            .specifiers()
            .filter(|specifier| crate::is_source(path::extension(specifier.text())));
        let sources = sources.map(|source| self.resolve(file, source));
        let includers = self.includers.get(&file.id).into_iter().flatten();
        let includers = includers.map(|&includer| Module::File(includer));
        Placement {
            space: RULES.realm,
            parents: file
                .facts
                .packages()
                .map(|namespace| RULES.realm.descend(namespace.split("::")))
                .collect(),
            modules: sources
                .chain(includers)
                .map(|source| (Name::GLOB, source))
                .collect(),
            inactive: platforms::of_path(file.path) == Platform::Other,
            ..Placement::default()
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        if specifier == Specifier::Standard {
            return Module::Standard;
        }
        if specifier == Specifier::OwnScript {
            let includer = self.includers.get(&file.id).and_then(|all| all.first());
            return includer.map_or(Module::Undecided, |&file| Module::File(file));
        }
        let is_quoted = matches!(specifier, Specifier::Beside(_));
        self.find(file.path, specifier.text(), is_quoted)
            .map_or(Module::External, Module::File)
    }
}

/// The folder whose code an include folder serves: `a/` for `a/include/` and for
/// `a/include/public/`.
fn owner_of(root: &str) -> &str {
    let mut offset = 0;
    for folder in root.split_inclusive('/') {
        if matches!(folder, "include/" | "inc/" | "includes/") {
            break;
        }
        offset += folder.len();
    }
    &root[..offset]
}

fn is_system_header(written: &str) -> bool {
    match written.split_once('/') {
        Some((folder, _)) => SYSTEM_FOLDERS.contains(&folder),
        None => written
            .strip_suffix(".h")
            .is_some_and(|stem| SYSTEM_HEADERS.split(' ').any(|known| known == stem)),
    }
}
