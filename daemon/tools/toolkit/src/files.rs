//! From a path as a user typed it to a file of the project, and what is known of files outside the
//! graph.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use fgd_facts::{FileType, path};
use fgd_graph::File;
use fgd_project::ReadError;

use crate::suggest::{Likeness, SUGGESTIONS};
use crate::text::{clip, joined};
use crate::{Context, Document, ToolError, line};

const CANDIDATES: usize = 10;

/// The source file that `written` names. The error says whether it is missing, skipped, or in a
/// language with no graph.
pub fn find_file<'c>(written: &str, context: &'c Context<'c>) -> Result<File<'c>, ToolError> {
    let path = lookup_file(written, context)?.ok_or_else(|| missing_file(written, context))?;
    context
        .graph()
        .file(&path)
        .ok_or_else(|| no_graph(&path, context))
}

/// The root-relative path of the kept file that `written` names: as a path from the subfolder or
/// the root, as an absolute path, or as the end of exactly one path. Several such files are an
/// error that lists them.
pub fn lookup_file(written: &str, context: &Context<'_>) -> Result<Option<String>, ToolError> {
    let written = written.trim();
    let snapshot = context.snapshot();
    if let Some(path) = exact_file(written, context) {
        return Ok(Some(path));
    }
    if Path::new(written).is_absolute() {
        return Ok(snapshot
            .locate(written)
            .ok()
            .filter(|path| snapshot.file(path).is_some()));
    }
    let ending = format!("/{}", written.replace('\\', "/"));
    let mut matches: Vec<_> = snapshot
        .files()
        .map(|(path, _)| path)
        .filter(|path| path.ends_with(&ending))
        .collect();
    // A file that is there under this very path, though not kept, is never traded for another.
    if !matches.is_empty() && snapshot.locate(written) != Err(ReadError::NotFound) {
        return Ok(None);
    }
    if matches.iter().any(|path| context.in_scope(path)) {
        matches.retain(|path| context.in_scope(path));
    }
    if matches.len() <= 1 {
        return Ok(matches.pop().map(str::to_owned));
    }
    matches.sort_by_key(|path| path::role(path));
    let shown = &matches[..matches.len().min(CANDIDATES)];
    let more = if matches.len() > shown.len() {
        ", …"
    } else {
        ""
    };
    let message = format!(
        "{} files end with `{written}`. Give one of: {}{more}",
        matches.len(),
        joined(shown)
    );
    Err(ToolError::invalid(message)
        .with("found", false)
        .with("ambiguous", true)
        .with("path", written)
        .with("candidates", shown))
}

/// The kept file at this path from the subfolder or from the root.
pub fn exact_file(written: &str, context: &Context<'_>) -> Option<String> {
    let relative = (!written.starts_with('/')).then(|| written.replace('\\', "/"))?;
    let mut paths = [context.subfolder, ""]
        .into_iter()
        .filter_map(|folder| path::join(folder, &relative));
    paths.find(|path| context.snapshot().file(path).is_some())
}

/// The error for a path that names no kept file: why it is refused, or the files that it may have
/// meant.
pub fn missing_file(written: &str, context: &Context<'_>) -> ToolError {
    let written = written.trim();
    let shown = clip(written, 300);
    let mut message = Document::default();
    let reason = context.snapshot().read(written).err();
    let similar = if reason == Some(ReadError::NotFound) {
        similar_files(&shown, context)
    } else {
        Vec::new()
    };
    match reason {
        Some(ReadError::NotFound) if similar.is_empty() => {
            line!(
                &mut message,
                "No file `{shown}`. Paths are relative to {}.",
                context.project.root().display()
            );
        }
        Some(ReadError::NotFound) => line!(
            &mut message,
            "No file `{shown}`. Did you mean: {}",
            joined(&similar)
        ),
        Some(reason) => line!(&mut message, "Cannot use `{shown}`: {reason}."),
        None => line!(&mut message, "`{shown}` is not in the index."),
    }
    context.caveats(false).write(&mut message);
    let hint = message.to_string();
    let is_refused = reason.is_some_and(|reason| reason != ReadError::NotFound);
    let error = if is_refused {
        ToolError::invalid(message).with("found", false)
    } else {
        ToolError::not_found(message)
    };
    error
        .with("path", &shown)
        .with("hint", hint)
        .with("suggestions", similar)
}

fn similar_files<'c>(written: &str, context: &'c Context<'_>) -> Vec<&'c str> {
    let likeness = Likeness::to(path::stem(written));
    let rank = |file: &'c str| {
        let distance = likeness.distance(path::stem(file))?
            + usize::from(path::extension(file) != path::extension(written));
        let shared = path::parent(file)
            .split('/')
            .filter(|folder| written.split('/').any(|ours| ours == *folder));
        Some((distance, Reverse(shared.count()), path::role(file), file))
    };
    let mut similar: Vec<_> = context
        .snapshot()
        .files()
        .filter_map(|(file, _)| rank(file))
        .collect();
    similar.sort_unstable();
    similar
        .into_iter()
        .take(SUGGESTIONS)
        .map(|ranked| ranked.3)
        .collect()
}

/// The error for a kept file that is not in the graph.
pub fn no_graph(file: &str, context: &Context<'_>) -> ToolError {
    const INSTEAD: &str = "Its text can still be searched.";
    let skip = context.snapshot().file(file).and_then(|kept| kept.skip);
    let message = match (
        skip,
        context.graph().languages().of(file),
        FileType::of(file).language(),
    ) {
        (Some(reason), ..) => {
            format!("{file} was skipped ({reason}), so its symbols, calls and imports are unknown.")
        }
        (None, Some(_), _) => format!("{file} is not indexed yet. Ask again shortly."),
        (None, None, Some(language)) => {
            format!(
                "{file} is {language}, and this language has no graph: its calls and imports \
                 are unknown. {INSTEAD}"
            )
        }
        (None, None, None) => format!("{file} is not source code, so it has no graph. {INSTEAD}"),
    };
    ToolError::not_found(message)
        .with("path", file)
        .with("no_graph", true)
}

/// The languages of the project that have no graph, each with its number of files, largest first.
pub fn ungraphed_languages(context: &Context<'_>) -> Vec<(&'static str, usize)> {
    struct Ungraphed(Vec<(&'static str, usize)>);
    let snapshot = context.snapshot();
    let count = || {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let outside = snapshot
            .files()
            .filter(|(path, _)| snapshot.graph.languages().of(path).is_none());
        outside
            .filter_map(|(path, _)| FileType::of(path).language())
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, files)| Reverse(files));
        Ungraphed(counts)
    };
    snapshot.memo(count).0.clone()
}
