//! Folder listings, drawn from the index's list of files.

use super::workspace::{VIRTUAL_ROOT, Workspace, relative};

/// The deepest tree that fits in `room` bytes, and its depth. Depth 0 is as much of the top level
/// as fits.
pub(super) fn map(workspace: Workspace<'_>, deepest: usize, room: usize) -> (usize, String) {
    let folder = workspace.scope.context.subfolder;
    let files = workspace.files_in(folder).unwrap_or_default();
    let mut trees = (1..=deepest)
        .rev()
        .map(|depth| (depth, draw(VIRTUAL_ROOT, folder, &files, depth)));
    trees
        .find(|(_, tree)| tree.len() <= room)
        .unwrap_or_else(|| {
            let mut tree = draw(VIRTUAL_ROOT, folder, &files, 1);
            tree.truncate(
                tree[..tree.floor_char_boundary(room)]
                    .rfind('\n')
                    .unwrap_or(0),
            );
            (0, tree + "\n...\n")
        })
}

/// The tree of `files`, which are sorted and below `folder`, without dot entries.
pub(super) fn draw(heading: &str, folder: &str, files: &[&str], depth: usize) -> String {
    let mut out = format!("{heading}\n");
    draw_below(&mut out, "", folder, files, depth);
    out
}

fn draw_below(out: &mut String, indent: &str, folder: &str, files: &[&str], depth: usize) {
    let mut entries = entries(folder, files)
        .filter(|entry| !entry.name.starts_with('.'))
        .peekable();
    while let Some(entry) = entries.next() {
        let (branch, trunk) = if entries.peek().is_some() {
            ("├── ", "│   ")
        } else {
            ("└── ", "    ")
        };
        out.extend([indent, branch, entry.name, "\n"]);
        if depth > 1 && entry.is_folder() {
            draw_below(
                out,
                &format!("{indent}{trunk}"),
                entry.path,
                entry.files,
                depth - 1,
            );
        }
    }
}

pub(super) struct Entry<'f> {
    pub name: &'f str,
    pub path: &'f str,
    /// The file itself, or all that are below the folder.
    pub files: &'f [&'f str],
}

impl Entry<'_> {
    pub fn is_folder(&self) -> bool {
        self.files[0] != self.path
    }
}

/// What is directly inside `folder`.
pub(super) fn entries<'f>(
    folder: &'f str,
    files: &'f [&'f str],
) -> impl Iterator<Item = Entry<'f>> {
    let name = move |path: &'f str| relative(path, folder).split('/').next().unwrap_or_default();
    files
        .chunk_by(move |first, second| name(first) == name(second))
        .map(move |files| {
            let first = files[0];
            let name = name(files[0]);
            Entry {
                name,
                path: &first[..first.len() - relative(first, folder).len() + name.len()],
                files,
            }
        })
}
