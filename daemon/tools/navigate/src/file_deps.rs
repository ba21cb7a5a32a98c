//! `file_deps`: what a file imports, and what imports it.

use fgd_facts::path;
use fgd_graph::{File, Import, Site, Verdict};
use fgd_toolkit::catalogue::FileDeps;
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{
    Answer, Context, Document, Place, Reply, Rest, ToolError, Window, find_file, line,
    product_first, shown,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::imports::Statement;

#[derive(Serialize)]
struct Deps<'c> {
    found: bool,
    file: &'c str,
    imports: &'c [Row<'c>],
    imports_total: usize,
    external_imports: &'c [Row<'c>],
    external_imports_total: usize,
    importers: Vec<Row<'c>>,
    importers_total: usize,
    /// The importers take its whole package, and may use none of this file.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    imported_as_package: bool,
    /// Files of its own package, which need no import.
    package_uses: &'c [&'c str],
    package_uses_total: usize,
    package_users: &'c [&'c str],
    package_users_total: usize,
    #[serde(flatten)]
    rest: Rest,
    #[serde(skip)]
    is_complete: bool,
}

struct Row<'c> {
    statement: Statement<'c>,
    other_end: OtherEnd<'c>,
    context: &'c Context<'c>,
}

enum OtherEnd<'c> {
    /// A file, or the folder of a package whose files are imported together.
    Imported(&'c str),
    External,
    /// It should be in the project, and is not.
    Missing,
    Importer,
}

pub fn run(arguments: FileDeps, context: &Context<'_>) -> Result<Reply, ToolError> {
    let file = find_file(&arguments.path, context)?;
    let (imports, external) = imports_of(file, context);
    let importing = file.importers();
    let mut importers: Vec<_> = importing
        .chunk_by(|a, b| a.site.file == b.site.file)
        .collect();
    importers.sort_by_cached_key(|imports| product_first(imports[0].site.file.path()));
    let is_of_package = |import: &Import<'_>| {
        let mut targets = import.site.file.imports();
        targets.retain(|other| other.site == import.site);
        imported_path(&targets) != targets[0].target.path()
    };
    let imported_as_package = importing.first().is_some_and(is_of_package)
        && importing.iter().all(|it| !it.site.has_receiver());
    let (uses, users) = file.package_neighbours();
    let uses: Vec<_> = uses
        .into_iter()
        .filter(|&other| !file.imports_file(other))
        .map(File::path)
        .collect();
    let users: Vec<_> = users
        .into_iter()
        .filter(|other| !other.imports_file(file))
        .map(File::path)
        .collect();
    let longest = imports
        .len()
        .max(external.len())
        .max(importers.len())
        .max(uses.len())
        .max(users.len());
    Ok(Reply::page(
        Window::new(arguments.offset, arguments.limit),
        context,
        |window| {
            let statements = window
                .of(&importers)
                .iter()
                .map(|imports| Statement::new(imports.iter().map(|it| it.site)));
            Deps {
                found: true,
                file: file.path(),
                imports: window.of(&imports),
                imports_total: imports.len(),
                external_imports: window.of(&external),
                external_imports_total: external.len(),
                importers: statements
                    .map(|statement| Row {
                        statement,
                        other_end: OtherEnd::Importer,
                        context,
                    })
                    .collect(),
                importers_total: importers.len(),
                imported_as_package,
                package_uses: window.of(&uses),
                package_uses_total: uses.len(),
                package_users: window.of(&users),
                package_users_total: users.len(),
                rest: window.rest(longest),
                is_complete: context.view.complete,
            }
        },
    ))
}

/// One row for each module of the project that the file imports, and one for each other module.
fn imports_of<'c>(file: File<'c>, context: &'c Context<'c>) -> (Vec<Row<'c>>, Vec<Row<'c>>) {
    let imports = file.imports();
    let inside = imports
        .chunk_by(|a, b| a.site == b.site)
        .map(|targets| (imported_path(targets), targets[0].site));
    let linked: FxHashSet<_> = imports.iter().map(|import| import.site.id).collect();
    let others = file
        .sites()
        .filter(|site| site.kind().is_import() && !linked.contains(&site.id));
    let others =
        others.filter(|site| matches!(site.verdict(), Verdict::External | Verdict::Unknown));
    let row = |statement, other_end| Row {
        statement,
        other_end,
        context,
    };
    let other = |statement: Statement<'c>| {
        let other_end = if statement.site().verdict() == Verdict::Unknown {
            OtherEnd::Missing
        } else {
            OtherEnd::External
        };
        row(statement, other_end)
    };
    (
        grouped(inside)
            .map(|(target, statement)| row(statement, OtherEnd::Imported(target)))
            .collect(),
        grouped(others.map(|site| (site.specifier(), site)))
            .map(|(_, statement)| other(statement))
            .collect(),
    )
}

/// The file that one import draws on, or the folder of a package that it takes whole.
fn imported_path<'c>(targets: &[Import<'c>]) -> &'c str {
    let first = targets[0].target.path();
    match path::parent(first) {
        _ if targets
            .iter()
            .all(|import| path::stem(import.target.path()) == path::stem(first)) =>
        {
            first
        }
        "" => ".",
        folder => folder,
    }
}

/// The sites of each key, in the order in which the keys first come.
fn grouped<'c>(
    sites: impl Iterator<Item = (&'c str, Site<'c>)>,
) -> impl Iterator<Item = (&'c str, Statement<'c>)> {
    let mut groups = Vec::new();
    let mut positions = FxHashMap::default();
    for (key, site) in sites {
        let position = *positions.entry(key).or_insert(groups.len());
        groups.resize(groups.len().max(position + 1), (key, Vec::new()));
        groups[position].1.push(site);
    }
    groups
        .into_iter()
        .map(|(key, sites)| (key, Statement::new(sites.into_iter())))
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let site = self.statement.site();
        let text = self.statement.text(self.context);
        let mut map = serializer.serialize_map(None)?;
        if let OtherEnd::Importer = self.other_end {
            map.serialize_entry("file", site.file.path())?;
            map.serialize_entry("import", &text)?;
        } else {
            let target = if let OtherEnd::Imported(target) = self.other_end {
                Some(target)
            } else {
                None
            };
            map.serialize_entry("text", &text)?;
            map.serialize_entry("resolves_to", &target)?;
        }
        if let OtherEnd::Missing = self.other_end {
            map.serialize_entry("unresolved", &true)?;
        }
        map.serialize_entry("line", &site.line())?;
        map.serialize_entry("names", &self.statement.names())?;
        map.serialize_entry("timing", &site.timing())?;
        map.end()
    }
}

impl Answer for Deps<'_> {
    fn write(&self, out: &mut Document) {
        out.line(Place::file(self.file));
        line!(
            out,
            "imports {} from the project{}",
            self.imports_total,
            shown(self.imports.len(), self.imports_total)
        );
        for Row {
            statement,
            other_end,
            ..
        } in self.imports
        {
            if let OtherEnd::Imported(target) = other_end {
                let import = Place::at(self.file, statement.site().line()).under(self.file);
                out.line((
                    "  ",
                    import,
                    " ",
                    Place::file(target),
                    statement.details().to_string(),
                ));
            }
        }
        if self.external_imports_total > 0 {
            let modules = self.external_imports.iter().map(
                |Row {
                     statement,
                     other_end,
                     ..
                 }| match other_end {
                    OtherEnd::Missing => {
                        format!(
                            "{} (line {}, not resolved)",
                            statement.site().specifier(),
                            statement.site().line()
                        )
                    }
                    _ => statement.site().specifier().to_owned(),
                },
            );
            let total = self.external_imports_total;
            line!(
                out,
                "external {total}{}: {}",
                shown(self.external_imports.len(), total),
                joined(modules)
            );
        }
        match self.importers_total {
            0 if self.is_complete => line!(out, "imported by no file"),
            0 => line!(out, "importers not known yet"),
            total => {
                let package = if self.imported_as_package {
                    "its package is "
                } else {
                    ""
                };
                line!(
                    out,
                    "{package}imported by {}{}",
                    counted(total, "file"),
                    shown(self.importers.len(), total)
                );
            }
        }
        for Row { statement, .. } in &self.importers {
            let site = statement.site();
            out.line((
                "  ",
                Place::at(site.file.path(), site.line()),
                statement.details().to_string(),
            ));
        }
        let neighbours = [
            ("uses", self.package_uses, self.package_uses_total),
            ("used by", self.package_users, self.package_users_total),
        ];
        for (verb, files, total) in neighbours.into_iter().filter(|list| list.2 > 0) {
            let is_beside = files
                .iter()
                .all(|file| path::parent(file) == path::parent(self.file));
            let names = joined(files.iter().map(|file| {
                if is_beside {
                    path::file_name(file)
                } else {
                    file
                }
            }));
            let place = if is_beside { " beside it" } else { "" };
            line!(
                out,
                "{verb} {}{place} with no import{}: {names}",
                counted(total, "file"),
                shown(files.len(), total)
            );
        }
        self.rest.write(out);
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}
