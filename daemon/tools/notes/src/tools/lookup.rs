//! From an anchor as a user types it to the code that it names.

use fgd_facts::path;
use fgd_toolkit::text::clip;
use fgd_toolkit::{Context, ToolError, lookup_file, lookup_symbols, missing_file, missing_symbol};
use rustc_hash::FxHashSet;

use crate::Anchor;

const MAX_ANCHOR_BYTES: usize = 4096;
const CANDIDATES_SHOWN: usize = 20;

/// The anchors that `written` may mean, the likeliest first; at least one. Bare text is tried as a
/// file, as a folder, then as a symbol.
pub fn find_anchors(written: &str, context: &Context<'_>) -> Result<Vec<Anchor>, ToolError> {
    if written.len() > MAX_ANCHOR_BYTES {
        return Err(ToolError::invalid(format!(
            "An anchor has at most {MAX_ANCHOR_BYTES} bytes. The note goes in `body`."
        )));
    }
    if matches!(written, "" | "project" | "project:" | ".") {
        return Ok(vec![Anchor::Project]);
    }
    // `module:shop` has a prefix, but `module::name` is a symbol.
    let prefixed = written
        .split_once(':')
        .filter(|(_, rest)| !rest.starts_with(':'));
    let anchor = match prefixed.map(|(prefix, name)| (prefix, name.trim())) {
        Some(("file", name)) => file(name, context)?.ok_or_else(|| missing_file(name, context))?,
        Some(("module", name)) => {
            folder(name, context).ok_or_else(|| missing_folder(name, context))?
        }
        Some(("symbol", name)) => return symbols(name, context),
        _ => match file(written, context)?.or_else(|| folder(written, context)) {
            Some(anchor) => anchor,
            None => return symbols(written, context),
        },
    };
    Ok(vec![anchor])
}

fn file(written: &str, context: &Context<'_>) -> Result<Option<Anchor>, ToolError> {
    let readable = || Some(context.snapshot().read(written).ok()?.path);
    Ok(lookup_file(written, context)?
        .or_else(readable)
        .map(Anchor::File))
}

fn folder(written: &str, context: &Context<'_>) -> Option<Anchor> {
    let snapshot = context.snapshot();
    let mut readings = Vec::new();
    if !written.starts_with('/') {
        let relative = written.replace('\\', "/");
        readings.extend(path::join(context.subfolder, &relative));
        readings.extend(path::join("", &relative));
    }
    readings.extend(snapshot.locate(written));
    let has_files =
        |folder: &String| !folder.is_empty() && snapshot.files_in(folder).next().is_some();
    readings.into_iter().find(has_files).map(Anchor::Module)
}

fn missing_folder(written: &str, context: &Context<'_>) -> ToolError {
    let written = clip(written, 300);
    let root = context.project.root().display();
    ToolError::not_found(format!(
        "No folder `{written}` with indexed files. Paths are relative to {root}."
    ))
}

fn symbols(written: &str, context: &Context<'_>) -> Result<Vec<Anchor>, ToolError> {
    let mut anchors: Vec<_> = lookup_symbols(written, context)?
        .into_iter()
        .map(Anchor::of)
        .collect();
    let mut seen = FxHashSet::default();
    anchors.retain(|anchor| seen.insert(anchor.clone()));
    if !anchors.is_empty() {
        return Ok(anchors);
    }
    let error = missing_symbol(written, context);
    let Some(file) = written
        .split_once('#')
        .and_then(|(file, _)| context.graph().file(file))
    else {
        return Err(error);
    };
    let candidates = file
        .symbols()
        .take(CANDIDATES_SHOWN)
        .map(|symbol| Anchor::of(symbol).to_string());
    Err(error.with("candidates", candidates.collect::<Vec<_>>()))
}
