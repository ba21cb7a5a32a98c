//! The project as a model sees it: the files of the search's scope under `/codebase`, with
//! credentials masked.

use fgd_facts::path;
use fgd_project::Text;
use fgd_toolkit::Document;

use crate::report::FoundFile;
use crate::scope::Scope;

pub(super) const VIRTUAL_ROOT: &str = "/codebase";

#[derive(Clone, Copy)]
pub(super) struct Workspace<'a> {
    pub scope: &'a Scope<'a>,
}

impl<'a> Workspace<'a> {
    /// The root-relative path for one that the model wrote. It never touches the disk.
    pub fn resolve(self, written: &str) -> Result<String, String> {
        let context = self.scope.context;
        let path = written.trim().replace('\\', "/");
        let below = |root: &str| {
            path.strip_prefix(root)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let resolved = if let Some(rest) = below(VIRTUAL_ROOT) {
            path::join(context.subfolder, rest)
        } else if let Some(rest) =
            below(&context.project.root().to_string_lossy().replace('\\', "/"))
        {
            path::join("", rest)
        } else if path.is_empty() || path.starts_with('/') || path.get(1..2) == Some(":") {
            None
        } else {
            path::join(context.subfolder, &path)
        };
        let inside = resolved.filter(|path| path == context.subfolder || context.in_scope(path));
        inside.ok_or_else(|| format!("{written:?} is not inside {VIRTUAL_ROOT}"))
    }

    /// The model's name for a root-relative path.
    pub fn shown(self, path: &str) -> String {
        match relative(path, self.scope.context.subfolder) {
            "" => VIRTUAL_ROOT.to_owned(),
            rest => format!("{VIRTUAL_ROOT}/{rest}"),
        }
    }

    pub fn is_file(self, path: &str) -> bool {
        self.scope.includes(path) && self.scope.context.snapshot().file(path).is_some()
    }

    /// The files below a folder, by their root-relative paths; an error if there is none.
    pub fn files_in(self, folder: &str) -> Result<Vec<&'a str>, String> {
        let files: Vec<_> = self.scope.files_in(folder).collect();
        if files.is_empty() {
            Err(format!("there is no folder {}", self.shown(folder)))
        } else {
            Ok(files)
        }
    }

    /// A file as it is on disk, so mask it before it is sent. Secret, ignored and excluded files
    /// look like absent ones.
    pub fn read_unmasked(self, path: &str) -> Result<Text, String> {
        let absent = || format!("there is no file {}", self.shown(path));
        if !self.is_file(path) {
            return Err(absent());
        }
        let text = self.scope.context.snapshot().read(path);
        let text = text.map_err(|error| format!("cannot read {}: {error}", self.shown(path)))?;
        if self.scope.includes(&text.path) {
            Ok(text)
        } else {
            Err(absent())
        }
    }

    pub fn list_hits(self, files: &[FoundFile]) -> String {
        let mut out = Document::default();
        for file in files {
            file.write(&self.shown(&file.path), &mut out);
        }
        format!("{out}\n").trim_start().to_owned()
    }
}

/// `path` as seen from `folder`, which it is inside.
pub(super) fn relative<'p>(path: &'p str, folder: &str) -> &'p str {
    path.strip_prefix(folder)
        .unwrap_or(path)
        .trim_start_matches('/')
}
