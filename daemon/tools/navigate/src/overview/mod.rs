//! `project_overview`: what a newcomer needs first, in about 2 kB.

mod application;
mod landmarks;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use fgd_facts::path;
use fgd_graph::File;
use fgd_project::Skip;
use fgd_toolkit::catalogue::ProjectOverview;
use fgd_toolkit::{Context, Reply, ToolError, ungraphed_languages};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Map, Value};

use self::application::Application;
use self::landmarks::{Used, entry_points, most_used};
use crate::folders::{Layout, scoped_files};

const FOLDERS: usize = 12;
const TOP_LEVEL: usize = 15;
const LAYERS: usize = 10;
const PROBLEMS: usize = 50;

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
    #[serde(flatten)]
    application: Application,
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
        let snapshot = context.snapshot();
        let files = scoped_files(context);
        let product = files.iter().filter(|(_, is_product)| *is_product);
        let product = Vec::from_iter(product.map(|&(file, _)| file));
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
            application: Application::of(&product, context),
            entry_points: entry_points(&product, context),
            layering: layers
                .map(|imports| (layer(imports.from, imports.to), imports.count.into()))
                .collect(),
            most_used: most_used(&product, context),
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

fn serialize_folders<S: serde::Serializer>(
    layout: &Layout,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(layout.parts.iter().map(|part| (&part.path, part.files)))
}
