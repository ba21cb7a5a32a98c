//! The main folders of a project and the imports between them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclKind, FileType};
use fgd_graph::{Components, Dependency, File, Timing};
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
    /// It is the files that lie in the folder itself, without its subfolders.
    pub is_loose: bool,
}

/// The imports from one part into another, which are indexes into [`Layout::parts`].
#[derive(Serialize)]
pub struct Imports {
    pub from: usize,
    pub to: usize,
    pub count: usize,
    /// The second imports the first again, directly or not. Type-only imports don't count for this.
    pub in_cycle: bool,
    #[serde(skip)]
    pub statements: Vec<Dependency>,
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

impl<'c> Folder<'c> {
    /// A file as a part of its own. The more files use it, the earlier it comes.
    fn of_file(index: usize, files: &[(File<'c>, bool)]) -> Folder<'c> {
        let (file, is_product) = files[index];
        let weight = 1 + file.module().using_files();
        Folder {
            path: file.path(),
            files: vec![index],
            product_files: if is_product { weight } else { 0 },
            is_open: false,
        }
    }

    fn to_part(&self, files: &[(File<'_>, bool)]) -> Part {
        let path = if self.path.is_empty() { "." } else { self.path };
        Part {
            path: path.to_owned(),
            files: self.files.len(),
            product_files: self.product_files.min(self.files.len()),
            is_file: files[self.files[0]].0.path() == self.path,
            is_loose: self.is_open,
        }
    }
}

impl Layout {
    /// With `to_files`, a project of one or two folders is laid out by the product's files.
    pub fn of(
        files: &[(File<'_>, bool)],
        to_files: bool,
        limit: usize,
        context: &Context<'_>,
    ) -> Layout {
        let mut folders = main_folders(files, context.subfolder);
        if to_files && are_few(&folders) {
            let product = (0..files.len()).filter(|&index| files[index].1);
            folders = product.map(|index| Folder::of_file(index, files)).collect();
        }
        Layout::of_folders(folders, files, limit, context)
    }

    /// The layout that a picture shows.
    pub fn for_map(context: &Context<'_>) -> Layout {
        Layout::of(&scoped_files(context), true, MAPPED_PARTS, context)
    }

    /// A layout in which each source file in scope, be it a test, belongs to a part. With
    /// `only_loose`, those in subfolders are out of scope.
    pub fn of_every_file(only_loose: bool, limit: usize, context: &Context<'_>) -> Layout {
        let mut files = scoped_files(context);
        if only_loose {
            files.retain(|(file, _)| path::parent(file.path()) == context.subfolder);
        }
        let mut folders = main_folders(&files, context.subfolder);
        if are_few(&folders) {
            let is_split = |folder: &mut Folder<'_>| {
                folder.product_files > 0 || folder.path == context.subfolder
            };
            let split = Vec::from_iter(folders.extract_if(.., is_split));
            let members = split.into_iter().flat_map(|folder| folder.files);
            folders.extend(members.map(|index| Folder::of_file(index, &files)));
        }
        Layout::of_folders(folders, &files, limit, context)
    }

    fn of_folders(
        mut folders: Vec<Folder<'_>>,
        files: &[(File<'_>, bool)],
        limit: usize,
        context: &Context<'_>,
    ) -> Layout {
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
            for &index in &folder.files {
                let (file, is_product) = files[index];
                // The tests that lie beside the product would tie everything to everything.
                if is_product || folder.product_files == 0 {
                    part_of[file.id().index()] = Some(part);
                }
            }
        }
        Layout {
            parts: folders.iter().map(|folder| folder.to_part(files)).collect(),
            imports: imports_between(&part_of, context),
            parts_total,
        }
    }
}

/// Whether so few hold the product that a map of them would say nothing.
fn are_few(folders: &[Folder<'_>]) -> bool {
    let with_product = folders.iter().filter(|folder| folder.product_files > 0);
    with_product.count() <= 2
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
            let file = files[index].0.path();
            let start = outer.path.len() + usize::from(!outer.path.is_empty());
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

fn imports_between(part_of: &[Option<usize>], context: &Context<'_>) -> Vec<Imports> {
    let mut by_pair: BTreeMap<(usize, usize), Vec<Dependency>> = BTreeMap::new();
    for &dependency in dependencies(context).iter() {
        if let Some(from) = part_of[dependency.from.index()]
            && let Some(to) = part_of[dependency.to.index()]
            && from != to
        {
            by_pair.entry((from, to)).or_default().push(dependency);
        }
    }
    let runs =
        |statements: &[Dependency]| statements.iter().any(|it| it.timing != Timing::TypeOnly);
    let running = by_pair.iter().filter(|(_, statements)| runs(statements));
    let running = running.map(|(&pair, _)| pair);
    let parts = part_of.iter().flatten().max().map_or(0, |last| last + 1);
    let component = Components::of(parts, &Vec::from_iter(0..parts), running).component;
    let mut imports = Vec::new();
    for ((from, to), mut statements) in by_pair {
        // The import of a package is one import, however many files that has.
        statements.dedup_by_key(|it| (it.from, it.site));
        imports.push(Imports {
            from,
            to,
            count: statements.len(),
            in_cycle: runs(&statements) && component[from] == component[to],
            statements,
        });
    }
    imports.sort_by_key(|imports| Reverse(imports.count));
    imports
}
