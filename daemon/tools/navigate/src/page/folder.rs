//! A folder: what lies in it, and the map of its imports.

use std::collections::BTreeMap;

use fgd_graph::{Cycle, Dependency};
use fgd_toolkit::{Context, ToolError};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::folders::Layout;
use crate::imports::import_cycles;

#[derive(Deserialize)]
pub struct EntriesQuery {
    folder: String,
}

/// The folder's subfolders, each with its number of files, and its files of any kind.
pub fn entries(query: EntriesQuery, context: &Context<'_>) -> Result<Value, ToolError> {
    let mut folders: BTreeMap<&str, usize> = BTreeMap::new();
    let mut files = Vec::new();
    for (path, _) in context.snapshot().files_in(&query.folder) {
        let below = path[query.folder.len()..].trim_start_matches('/');
        match below.split_once('/') {
            Some((name, _)) => *folders.entry(name).or_default() += 1,
            None => files.push(below),
        }
    }
    Ok(json!({"folders": Vec::from_iter(folders), "files": files}))
}

#[derive(Deserialize)]
pub struct MapQuery {
    folder: String,
    /// Leave out the subfolders.
    loose: bool,
    limit: usize,
    /// The paths of two parts, whose imports are to be listed.
    from: String,
    to: String,
}

/// The folder's [`Layout`], the cycles that its files are in, and the imports along one arrow.
pub fn map(query: MapQuery, context: &Context<'_>) -> Result<Value, ToolError> {
    let mut scoped = context.with_view(context.view.clone());
    scoped.subfolder = &query.folder;
    let graph = scoped.graph();
    let layout = Layout::of_every_file(query.loose, query.limit, &scoped);
    let arrow = layout.imports.iter().find(|imports| {
        layout.parts[imports.from].path == query.from && layout.parts[imports.to].path == query.to
    });
    let describe = |cycle: &Cycle| {
        let files = cycle.files.iter().filter_map(|&id| graph.file_by_id(id));
        let paths = Vec::from_iter(files.map(|file| file.path()));
        paths.iter().any(|path| scoped.in_scope(path)).then(|| {
            json!({
                "timing": cycle.timing,
                "files": paths,
                "closed_by": import_rows(&cycle.closing, context),
            })
        })
    };
    let mut answer = json!(layout);
    answer["arrow"] = json!(arrow.map(|arrow| import_rows(&arrow.statements, context)));
    answer["cycles"] = import_cycles(context).iter().filter_map(describe).collect();
    Ok(answer)
}

fn import_rows(dependencies: &[Dependency], context: &Context<'_>) -> Vec<Value> {
    let row = |&dependency: &Dependency| {
        let import = context.graph().import(dependency)?;
        Some(json!({
            "file": import.site.file.path(),
            "line": import.site.line(),
            "resolves_to": import.target.path(),
        }))
    };
    dependencies.iter().filter_map(row).collect()
}
