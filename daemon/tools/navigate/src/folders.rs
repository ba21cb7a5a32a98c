//! The main folders of a project and the imports between them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclKind, FileType};
use fgd_graph::{Components, File, Timing};
use fgd_toolkit::Context;
use serde::Serialize;

use crate::imports::dependencies;

/// Folders are opened until this many hold the product.
const ENOUGH_FOLDERS: usize = 6;
/// A folder of this many files says little until it is opened.
const LARGE_FOLDER: usize = 100;
/// A map is readable up to this many parts.
const MAPPED_PARTS: usize = 40;

#[derive(Serialize)]
pub struct Layout {
    /// The product's first, then the largest first.
    pub parts: Vec<Part>,
    /// The heaviest first.
    pub imports: Vec<Imports>,
    pub parts_total: usize,
}

#[derive(Clone, Serialize)]
pub struct Part {
    /// `.` for the files at the root.
    pub path: String,
    pub files: usize,
    /// Those that are no tests, examples, documentation or mere data.
    pub product_files: usize,
    pub is_file: bool,
}

/// The imports from one part into another, which are indexes into [`Layout::parts`].
#[derive(Serialize)]
pub struct Imports {
    pub from: usize,
    pub to: usize,
    pub count: usize,
    /// The second imports the first again, directly or not. Type-only imports don't count for this.
    pub in_cycle: bool,
}

/// The source files in the context's scope by path, each with whether it counts as the product.
pub fn scoped_files<'c>(context: &'c Context<'_>) -> Vec<(File<'c>, bool)> {
    let files = context
        .graph()
        .files()
        .filter(|file| context.in_scope(file.path()));
    let is_product = |file: File<'_>| path::role(file.path()) <= Role::Other && has_logic(file);
    let mut files: Vec<_> = files.map(|file| (file, is_product(file))).collect();
    if !files.iter().any(|(_, is_product)| *is_product) {
        files
            .iter_mut()
            .for_each(|(_, is_product)| *is_product = true);
    }
    files
}

/// A table of translations is source too, and neither uses nor defines anything. A template only
/// shows what other code has done.
fn has_logic(file: File<'_>) -> bool {
    if FileType::of(file.path()) == FileType::Markup || file.language() == "blade" {
        return false;
    }
    let defines =
        |kind: DeclKind| kind.is_function() || (kind.is_type() && kind != DeclKind::Object);
    file.facts().uses.iter().any(|site| site.access.reads())
        || file.symbols().any(|symbol| defines(symbol.kind()))
}

/// A folder and the files that are counted for it, as indexes into the scoped files.
struct Folder<'c> {
    path: &'c str,
    files: Vec<usize>,
    product_files: usize,
    is_open: bool,
}

impl Layout {
    /// With `to_files`, a project of one or two folders is laid out by file.
    pub fn of(
        files: &[(File<'_>, bool)],
        to_files: bool,
        limit: usize,
        context: &Context<'_>,
    ) -> Layout {
        let mut folders = main_folders(files, context.subfolder);
        let is_by_file = to_files
            && folders
                .iter()
                .filter(|folder| folder.product_files > 0)
                .count()
                <= 2;
        if is_by_file {
            let product = files
                .iter()
                .enumerate()
                .filter(|(_, (_, is_product))| *is_product);
            let alone = |(index, (file, _)): (usize, &(File<'_>, bool))| Folder {
                path: "",
                files: vec![index],
                product_files: 1 + file.module().using_files(),
                is_open: true,
            };
            folders = product.map(alone).collect();
        }
        folders.sort_by_key(|folder| {
            (
                Reverse(folder.product_files),
                Reverse(folder.files.len()),
                folder.path,
            )
        });
        let parts_total = folders.len();
        folders.truncate(limit);
        let mut part_of = vec![None; context.graph().file_id_limit()];
        for (part, folder) in folders.iter().enumerate() {
            // The tests that lie beside the product would tie everything to everything.
            let counted = folder
                .files
                .iter()
                .filter(|&&index| files[index].1 || folder.product_files == 0);
            counted.for_each(|&index| part_of[files[index].0.id().index()] = Some(part));
        }
        let part = |folder: &Folder<'_>| {
            let path = if is_by_file {
                files[folder.files[0]].0.path()
            } else {
                folder.path
            };
            Part {
                path: if path.is_empty() {
                    ".".to_owned()
                } else {
                    path.to_owned()
                },
                files: folder.files.len(),
                product_files: folder.product_files.min(folder.files.len()),
                is_file: is_by_file,
            }
        };
        Layout {
            parts: folders.iter().map(part).collect(),
            imports: imports_between(&part_of, folders.len(), context),
            parts_total,
        }
    }

    /// The layout that a picture shows.
    pub fn for_map(context: &Context<'_>) -> Layout {
        Layout::of(&scoped_files(context), true, MAPPED_PARTS, context)
    }
}

/// Opens the folder with most of the product, again and again.
fn main_folders<'c>(files: &[(File<'c>, bool)], root: &'c str) -> Vec<Folder<'c>> {
    let folder = |path, members: Vec<usize>, is_open| Folder {
        path,
        product_files: members.iter().filter(|&&index| files[index].1).count(),
        files: members,
        is_open,
    };
    let mut folders = vec![folder(root, (0..files.len()).collect(), false)];
    let product = folders[0].product_files;
    loop {
        let closed = folders
            .iter()
            .enumerate()
            .filter(|(_, folder)| !folder.is_open && folder.product_files > 0);
        let Some((largest, size)) = closed
            .map(|(index, folder)| (index, folder.product_files))
            .max_by_key(|it| it.1)
        else {
            break;
        };
        let is_enough = folders
            .iter()
            .filter(|folder| folder.product_files > 0)
            .count()
            >= ENOUGH_FOLDERS;
        let percent_to_open = match size {
            _ if !is_enough => 20,
            LARGE_FOLDER.. => 25,
            _ => 60,
        };
        if size * 100 < product * percent_to_open {
            break;
        }
        let outer = folders.swap_remove(largest);
        let mut inner: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for index in outer.files {
            let (file, start) = (
                files[index].0.path(),
                outer.path.len() + usize::from(!outer.path.is_empty()),
            );
            let below: Option<Range<usize>> =
                file[start..].find('/').map(|length| 0..start + length);
            inner
                .entry(below.map_or(outer.path, |below| &file[below]))
                .or_default()
                .push(index);
        }
        folders.extend(
            inner
                .into_iter()
                .map(|(path, members)| folder(path, members, path == outer.path)),
        );
    }
    folders.retain(|folder| !folder.files.is_empty());
    folders
}

fn imports_between(part_of: &[Option<usize>], parts: usize, context: &Context<'_>) -> Vec<Imports> {
    let mut counts = vec![(0, false); parts * parts];
    let mut last = None;
    for dependency in dependencies(context).iter() {
        let (Some(from), Some(to)) = (
            part_of[dependency.from.index()],
            part_of[dependency.to.index()],
        ) else {
            continue;
        };
        // The import of a package is one import, however many files that has.
        if from != to
            && last.replace((dependency.from, dependency.site, to))
                != Some((dependency.from, dependency.site, to))
        {
            let (count, runs) = &mut counts[from * parts + to];
            (*count, *runs) = (*count + 1, *runs || dependency.timing != Timing::TypeOnly);
        }
    }
    let pairs = || {
        counts
            .iter()
            .enumerate()
            .map(|(pair, &(count, runs))| (pair / parts, pair % parts, count, runs))
    };
    let running = pairs()
        .filter(|pair| pair.3)
        .map(|(from, to, ..)| (from, to));
    let component = Components::of(parts, &Vec::from_iter(0..parts), running).component;
    let imports = pairs().filter(|pair| pair.2 > 0);
    let imports = imports.map(|(from, to, count, runs)| Imports {
        from,
        to,
        count,
        in_cycle: runs && component[from] == component[to],
    });
    let mut imports: Vec<_> = imports.collect();
    imports.sort_by_key(|imports| Reverse(imports.count));
    imports
}

/// The folders in the context's scope and the imports between them, as JSON for the page.
pub fn folder_map(context: &Context<'_>) -> serde_json::Value {
    serde_json::json!(Layout::for_map(context))
}
