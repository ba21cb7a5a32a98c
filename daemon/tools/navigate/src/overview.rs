//! `project_overview`: what a newcomer needs first, in under 2 kB.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use fgd_facts::{DeclKind, UseKind, path};
use fgd_graph::{File, SymbolId};
use fgd_project::Skip;
use fgd_toolkit::catalogue::ProjectOverview;
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{
    Answer, Context, Document, Place, Reply, ToolError, line, listed, ungraphed_languages,
};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::folders::{Layout, Part, scoped_files};

const FOLDERS: usize = 12;
const TOP_LEVEL: usize = 15;
const LAYERS: usize = 10;
const ENTRY_POINTS: usize = 6;
const MOST_USED: usize = 8;
const PROBLEMS: usize = 50;
const SHORT_PATH: usize = 15;
const TEXT_BYTES: usize = 1900;

#[derive(Serialize)]
struct Overview {
    /// Source files in the graph.
    files: usize,
    symbols: usize,
    languages: Map<String, Value>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    languages_without_graph: Map<String, Value>,
    /// Grows with each change.
    index_version: u64,
    top_level: Map<String, Value>,
    entry_points: Vec<String>,
    layering: Map<String, Value>,
    most_used: Vec<Used>,
    parse_errors: Vec<String>,
    parse_errors_total: usize,
    /// Always empty: search holds the whole text of a file.
    content_capped: [(); 0],
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped_large_files: Option<Sample>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<Sample>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hidden_repositories: Vec<String>,
    #[serde(rename = "folders", serialize_with = "serialize_folders")]
    layout: Layout,
}

#[derive(Serialize)]
struct Used {
    symbol: String,
    file: String,
    /// How many other files of the product use it.
    files: usize,
}

#[derive(Serialize)]
struct Sample {
    count: usize,
    sample: Vec<String>,
}

impl Sample {
    fn of(entries: Vec<String>) -> Option<Sample> {
        let count = entries.len();
        (count > 0).then(|| Sample {
            count,
            sample: entries.into_iter().take(5).collect(),
        })
    }
}

pub fn run(_: ProjectOverview, context: &Context<'_>) -> Result<Reply, ToolError> {
    let by_subfolder = context
        .snapshot()
        .memo(Mutex::<FxHashMap<String, Arc<Overview>>>::default);
    let mut by_subfolder = by_subfolder.lock().unwrap_or_else(PoisonError::into_inner);
    let overview = by_subfolder
        .entry(context.subfolder.to_owned())
        .or_insert_with(|| Arc::new(Overview::of(context)));
    Ok(Reply::new(&**overview, context))
}

impl Overview {
    fn of(context: &Context<'_>) -> Overview {
        let (snapshot, files) = (context.snapshot(), scoped_files(context));
        let layout = Layout::of(&files, false, FOLDERS, context);
        let below_root = context.subfolder.len() + usize::from(!context.subfolder.is_empty());
        let top = |file: &'_ File<'_>| {
            file.path()[below_root..]
                .split_once('/')
                .map_or(".", |(top, _)| top)
                .to_owned()
        };
        let top_level = files
            .chunk_by(|a, b| path::parent(a.0.path()) == path::parent(b.0.path()))
            .map(|run| (top(&run[0].0), run.len()));
        let languages =
            files.chunk_by(|a, b| path::extension(a.0.path()) == path::extension(b.0.path()));
        let layers = layout
            .imports
            .iter()
            .filter(|imports| layout.parts[imports.from].product_files > 0)
            .take(LAYERS);
        let layer = |from: usize, to: usize| {
            format!("{} -> {}", layout.parts[from].path, layout.parts[to].path)
        };
        let broken: Vec<_> = files
            .iter()
            .filter(|(file, _)| file.facts().syntax_error.is_some())
            .collect();
        let skipped = if snapshot.counts.skipped > 0 {
            snapshot.skipped().collect()
        } else {
            Vec::new()
        };
        let skipped = skipped.iter().filter(|(path, _)| context.in_scope(path));
        let large = skipped
            .clone()
            .filter(|(_, reason)| *reason == Skip::TooLarge);
        Overview {
            files: files.len(),
            symbols: files.iter().map(|(file, _)| file.symbols().len()).sum(),
            languages: largest(
                languages.map(|run| (run[0].0.language().to_owned(), run.len())),
                usize::MAX,
            ),
            languages_without_graph: largest(
                ungraphed_languages(context)
                    .into_iter()
                    .map(|(name, files)| (name.to_owned(), files)),
                10,
            ),
            index_version: snapshot.generation,
            top_level: largest(top_level, TOP_LEVEL),
            entry_points: entry_points(
                &files,
                below_root,
                context
                    .project
                    .root()
                    .file_name()
                    .and_then(|name| name.to_str()),
            ),
            layering: layers
                .map(|imports| (layer(imports.from, imports.to), imports.count.into()))
                .collect(),
            most_used: most_used(&files, context),
            parse_errors: broken
                .iter()
                .take(PROBLEMS)
                .map(|(file, _)| file.path().to_owned())
                .collect(),
            parse_errors_total: broken.len(),
            content_capped: [],
            skipped_large_files: Sample::of(large.map(|(path, _)| (*path).to_owned()).collect()),
            skipped: Sample::of(
                skipped
                    .map(|(path, reason)| format!("{path} ({reason})"))
                    .collect(),
            ),
            hidden_repositories: snapshot
                .hidden_repositories()
                .filter(|path| context.in_scope(path))
                .take(5)
                .map(str::to_owned)
                .collect(),
            layout,
        }
    }
}

/// The sums by key, largest first.
fn largest(counts: impl Iterator<Item = (String, usize)>, limit: usize) -> Map<String, Value> {
    let mut sums: BTreeMap<String, usize> = BTreeMap::new();
    counts.for_each(|(key, count)| *sums.entry(key).or_default() += count);
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|&(_, sum)| Reverse(sum));
    sums.into_iter()
        .take(limit)
        .map(|(key, sum)| (key, sum.into()))
        .collect()
}

/// Files with a `main`, and files near the top that are named like the start of a program or a
/// library.
fn entry_points(
    files: &[(File<'_>, bool)],
    below_root: usize,
    project: Option<&str>,
) -> Vec<String> {
    const PROGRAMS: [&str; 8] = [
        "main", "__main__", "app", "cli", "manage", "server", "wsgi", "program",
    ];
    const LIBRARIES: [&str; 3] = ["index", "lib", "__init__"];
    let product = || {
        files
            .iter()
            .filter(|(_, is_product)| *is_product)
            .map(|(file, _)| *file)
    };
    let depth = |file: File<'_>| {
        let folders = path::parent(&file.path()[below_root..]).split('/');
        let is_container = |(level, folder): &(usize, &str)| match *folder {
            "" | "src" | "lib" | "bin" | "cmd" => true,
            "packages" | "crates" | "apps" => *level == 0,
            _ => false,
        };
        folders
            .enumerate()
            .filter(|folder| !is_container(folder))
            .count()
    };
    let has_main = |file: File<'_>| {
        file.symbols()
            .any(|it| it.kind().is_function() && it.name().eq_ignore_ascii_case("main"))
    };
    let ranked = product().filter_map(|file| {
        let is_named = |names: &[&str]| {
            names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(path::stem(file.path())))
        };
        let kind = match (
            is_named(&PROGRAMS),
            is_named(&LIBRARIES) || is_named(project.as_slice()),
        ) {
            (true, _) if depth(file) <= 1 || has_main(file) => 0,
            (_, true) if depth(file) <= 1 => 1,
            _ if has_main(file) => 2,
            _ => return None,
        };
        let is_chore = ["scripts/", "tools/", "deps/"]
            .iter()
            .any(|folder| file.path().contains(folder));
        Some((
            is_chore,
            kind,
            depth(file),
            Reverse(file.module().using_files()),
            file.path(),
        ))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_unstable();
    ranked
        .into_iter()
        .take(ENTRY_POINTS)
        .map(|entry| entry.4.to_owned())
        .collect()
}

/// The types and free functions that most files of the product use.
fn most_used(files: &[(File<'_>, bool)], context: &Context<'_>) -> Vec<Used> {
    let mut users: FxHashMap<SymbolId, usize> = FxHashMap::default();
    for (file, _) in files.iter().filter(|(_, is_product)| *is_product) {
        file.targets()
            .filter(|(target, _)| target.file != file.id())
            .for_each(|(target, _)| *users.entry(target).or_default() += 1);
    }
    let mut users = Vec::from_iter(users);
    users.sort_unstable_by_key(|&(_, files)| Reverse(files));
    let mut used = Vec::new();
    for (id, files) in users {
        if used
            .get(MOST_USED - 1)
            .is_some_and(|last: &Used| last.files > files)
        {
            break;
        }
        let Some(symbol) = context
            .graph()
            .symbol(id)
            .filter(|symbol| context.in_scope(symbol.file.path()))
        else {
            continue;
        };
        let is_major = symbol.kind().is_type() || symbol.kind() == DeclKind::Function;
        let is_annotation = || {
            symbol.kind().is_type()
                && symbol
                    .incoming()
                    .iter()
                    .any(|edge| edge.site.kind() == UseKind::Decorator)
        };
        if is_major && !is_annotation() {
            used.push(Used {
                symbol: symbol.qualified_name(),
                file: symbol.file.path().to_owned(),
                files,
            });
        }
    }
    used.sort_by(|a, b| (b.files, &a.file, &a.symbol).cmp(&(a.files, &b.file, &b.symbol)));
    // Twins for other platforms have the same name and users.
    used.dedup_by(|a, b| a.symbol == b.symbol);
    used.truncate(MOST_USED);
    used
}

fn serialize_folders<S: serde::Serializer>(
    layout: &Layout,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(layout.parts.iter().map(|part| (&part.path, part.files)))
}

impl Answer for Overview {
    fn write(&self, out: &mut Document) {
        // Long paths leave room for fewer rows.
        for rows in (1..=FOLDERS).rev() {
            let mut attempt = Document::default();
            self.write_rows(&mut attempt, rows);
            if rows == 1 || attempt.to_string().len() <= TEXT_BYTES {
                return out.append(attempt);
            }
        }
    }
}

impl Overview {
    fn write_rows(&self, out: &mut Document, rows: usize) {
        let counts = |counts: &Map<String, Value>| {
            joined(counts.iter().map(|(name, files)| format!("{name} {files}"))).to_string()
        };
        let languages = if self.languages.is_empty() {
            String::new()
        } else {
            format!(" ({})", counts(&self.languages))
        };
        line!(
            out,
            "{}{languages}, {}",
            counted(self.files, "source file"),
            counted(self.symbols, "symbol")
        );
        if !self.languages_without_graph.is_empty() {
            line!(
                out,
                "no graph, only text: {}",
                counts(&self.languages_without_graph)
            );
        }
        self.write_folders(out, rows);
        if !self.entry_points.is_empty() {
            let files = self.entry_points.iter().take(rows.div_ceil(2));
            out.line((
                "entry points: ",
                listed(files.map(|file| Place::file(file))),
            ));
        }
        if !self.most_used.is_empty() {
            line!(out, "most used (by how many files)");
            let most_used = self.most_used.iter().take((2 * rows).div_ceil(3));
            for used in most_used {
                out.line((
                    format!("  {} {}  ", used.symbol, used.files),
                    Place::file(&used.file),
                ));
            }
        }
        let skipped = self.skipped.as_ref().map_or((0, [].as_slice()), |skipped| {
            (skipped.count, &skipped.sample)
        });
        for (what, (count, paths)) in [
            ("skipped", skipped),
            (
                "partly parsed",
                (self.parse_errors_total, &self.parse_errors),
            ),
        ] {
            let sample = paths.iter().take(rows.div_ceil(4));
            let more = if count > sample.len() {
                ", … (`fgd status DIR` lists all)"
            } else {
                ""
            };
            if count > 0 {
                line!(out, "{what} {count}: {}{more}", joined(sample));
            }
        }
        if !self.hidden_repositories.is_empty() {
            line!(
                out,
                "repositories inside it that are not indexed here: {}",
                joined(&self.hidden_repositories)
            );
        }
    }

    fn write_folders(&self, out: &mut Document, rows: usize) {
        let Layout {
            parts,
            imports,
            parts_total,
        } = &self.layout;
        let parts = &parts[..parts.len().min(rows)];
        if parts.is_empty() {
            return;
        }
        // An imported folder goes by its last name when no other has that.
        let short = |part: &'_ Part| {
            let name = path::file_name(&part.path);
            let is_unique = parts
                .iter()
                .filter(|other| path::file_name(&other.path) == name)
                .count()
                == 1;
            if is_unique {
                name.to_owned()
            } else {
                part.path.clone()
            }
        };
        line!(
            out,
            "folders (source files) -> what they import most (imports)"
        );
        // A long folder that holds several of them is said once.
        let outer = |part: &'_ Part| {
            let outer = path::parent(&part.path);
            let is_shared = parts
                .iter()
                .filter(|other| path::parent(&other.path) == outer)
                .count()
                > 2;
            if is_shared && outer.len() > SHORT_PATH {
                format!("{outer}/")
            } else {
                String::new()
            }
        };
        let mut rows: Vec<_> = parts
            .iter()
            .enumerate()
            .map(|(index, part)| (outer(part), index, part))
            .collect();
        rows.sort_by(|a, b| b.0.cmp(&a.0));
        for run in rows.chunk_by(|a, b| a.0 == b.0) {
            let indent = if run[0].0.is_empty() { "" } else { "  " };
            if !indent.is_empty() {
                line!(out, "  {}", run[0].0);
            }
            for (outer, index, part) in run {
                let own = imports
                    .iter()
                    .filter(|it| it.from == *index && it.to < parts.len())
                    .take(3);
                let own: Vec<_> = own
                    .map(|it| format!("{} {}", short(&parts[it.to]), it.count))
                    .collect();
                let arrow = if own.is_empty() { "" } else { " -> " };
                line!(
                    out,
                    "  {indent}{} {}{arrow}{}",
                    &part.path[outer.len()..],
                    part.files,
                    joined(&own)
                );
            }
        }
        if *parts_total > parts.len() {
            let rest = self.files - parts.iter().map(|part| part.files).sum::<usize>();
            let others = self.top_level.iter().filter(|(top, _)| {
                !parts
                    .iter()
                    .any(|part| part.path.split('/').any(|it| it == *top))
            });
            let others: Vec<_> = others
                .take(4)
                .map(|(top, files)| format!("{top} {files}"))
                .collect();
            let among = if others.is_empty() { "" } else { ", such as " };
            line!(
                out,
                "  {} in other folders{among}{}",
                counted(rest, "file"),
                joined(&others)
            );
        }
    }
}
