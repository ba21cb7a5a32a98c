//! From an anchor as a user types it to the code that it names.

use fgd_facts::path;
use fgd_toolkit::text::clip;
use fgd_toolkit::{Context, ToolError, lookup_file, lookup_symbols, missing_file, missing_symbol};
use rustc_hash::FxHashSet;

use super::Anchor;

const MAX_ANCHOR_BYTES: usize = 4096;
const FILE_CANDIDATES: usize = 20;

/// The anchors that `written` may mean, the likeliest first; at least one. Bare text is tried as a
/// file, as a folder, then as a symbol.
pub fn find_anchors(written: &str, context: &Context<'_>) -> Result<Vec<Anchor>, ToolError> {
    if written.len() > MAX_ANCHOR_BYTES {
        return Err(ToolError::invalid(format!(
            "An anchor has at most {MAX_ANCHOR_BYTES} bytes. The note goes in `body`."
        )));
    }
    let one = |anchor: Option<Anchor>| anchor.map(|anchor| vec![anchor]);
    // `module::name` is a symbol.
    match written
        .split_once(':')
        .filter(|(_, rest)| !rest.starts_with(':'))
        .map(|(prefix, rest)| (prefix, rest.trim()))
    {
        _ if matches!(written, "" | "project" | "project:" | ".") => Ok(vec![Anchor::Project]),
        Some(("file", name)) => {
            one(file(name, context)?).ok_or_else(|| missing_file(name, context))
        }
        Some(("module", name)) => one(folder(name, context)).ok_or_else(|| {
            let root = context.project.root().display();
            ToolError::not_found(format!(
                "No folder `{}` with indexed files. Paths are relative to {root}.",
                clip(name, 300)
            ))
        }),
        Some(("symbol", name)) => symbols(name, context),
        _ => one(file(written, context)?.or_else(|| folder(written, context)))
            .map_or_else(|| symbols(written, context), Ok),
    }
}

fn file(written: &str, context: &Context<'_>) -> Result<Option<Anchor>, ToolError> {
    let readable = || context.snapshot().read(written).ok().map(|text| text.path);
    Ok(lookup_file(written, context)?
        .or_else(readable)
        .map(Anchor::File))
}

fn folder(written: &str, context: &Context<'_>) -> Option<Anchor> {
    let snapshot = context.snapshot();
    let relative = [context.subfolder, ""]
        .into_iter()
        .filter_map(|from| path::join(from, &written.replace('\\', "/")));
    let mut folders = relative
        .filter(|_| !written.starts_with('/'))
        .chain(snapshot.locate(written).ok());
    folders
        .find(|folder| !folder.is_empty() && snapshot.files_in(folder).next().is_some())
        .map(Anchor::Module)
}

fn symbols(written: &str, context: &Context<'_>) -> Result<Vec<Anchor>, ToolError> {
    let mut seen = FxHashSet::default();
    let anchors = lookup_symbols(written, context)?
        .into_iter()
        .map(Anchor::of);
    let anchors: Vec<_> = anchors
        .filter(|anchor| seen.insert(anchor.clone()))
        .collect();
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
    let candidates: Vec<_> = file
        .symbols()
        .take(FILE_CANDIDATES)
        .map(|symbol| Anchor::of(symbol).to_string())
        .collect();
    Err(error.with("candidates", candidates))
}
