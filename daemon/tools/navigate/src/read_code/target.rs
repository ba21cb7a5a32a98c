//! What a target names: a file, some of its lines, a folder, or symbols.

use fgd_facts::{DeclId, path};
use fgd_graph::Symbol;
use fgd_project::ReadError;
use fgd_toolkit::{
    Context, ToolError, exact_file, lookup_file, lookup_symbols, missing_file, missing_symbol,
};

pub enum Target<'c> {
    File(String),
    /// Empty for the root.
    Folder(String),
    /// Never empty.
    Symbols(Vec<Symbol<'c>>),
}

#[derive(Clone, Copy)]
pub struct LineRange {
    pub start: usize,
    /// Without one, a screenful or so is read.
    pub end: Option<usize>,
}

/// Splits `path:14-22`, as answers print it. `path:14` is a symbol, unless the file has none.
pub fn split_range<'w>(written: &'w str, context: &Context<'_>) -> Option<(&'w str, LineRange)> {
    let (file, lines) = written.rsplit_once(':')?;
    let (start, end) = match lines.split_once('-') {
        Some((start, end)) => (start, Some(end.parse().ok()?)),
        None if !has_symbols(file, context) => (lines, None),
        None => return None,
    };
    let start = start.parse().ok()?;
    Some((file, LineRange { start, end }))
}

fn has_symbols(written: &str, context: &Context<'_>) -> bool {
    let graph = context.graph();
    graph.file(written).is_some() || graph.languages().of(written).is_some()
}

pub fn find_target<'c>(written: &str, context: &'c Context<'c>) -> Result<Target<'c>, ToolError> {
    if written.is_empty() {
        return Err(ToolError::invalid(
            "`target` is blank. Give a file path or a symbol.",
        ));
    }
    if let Some(file) = exact_file(written, context) {
        return Ok(Target::File(file));
    }
    // Without a slash, a name is a symbol's before it is a folder's.
    let folder = exact_folder(written, context);
    if (written.contains(['/', '\\']) || written == ".")
        && let Some(folder) = folder
    {
        return Ok(Target::Folder(folder));
    }
    let symbols = match lookup_symbols(written, context) {
        Ok(symbols)
            if symbols
                .first()
                .is_some_and(|symbol| symbol.decl != DeclId::MODULE) =>
        {
            return Ok(Target::Symbols(symbols));
        }
        other => other,
    };
    if let Some(folder) = folder {
        return Ok(Target::Folder(folder));
    }
    if let Some(file) = lookup_file(written, context)? {
        return Ok(Target::File(file));
    }
    match context.snapshot().read(written) {
        Ok(text) => return Ok(Target::File(text.path)),
        Err(ReadError::NotFound) => {}
        Err(_) => return Err(missing_file(written, context)),
    }
    let is_like_a_path = !written.contains('#')
        && written.contains(['/', '\\'])
        && !path::extension(written).is_empty();
    match symbols?.first() {
        Some(module) => Ok(Target::File(module.file.path().to_owned())),
        None if is_like_a_path || context.graph().languages().of(written).is_some() => {
            Err(missing_file(written, context))
        }
        None => Err(missing_symbol(written, context)),
    }
}

/// The folder with kept files at this path, which is absolute or starts at the subfolder or the
/// root.
fn exact_folder(written: &str, context: &Context<'_>) -> Option<String> {
    let snapshot = context.snapshot();
    let has_files = |folder: &String| snapshot.files_in(folder).next().is_some();
    if std::path::Path::new(written).is_absolute() {
        return snapshot.locate(written).ok().filter(has_files);
    }
    let relative = written.replace('\\', "/");
    let bases = [context.subfolder, ""].into_iter();
    bases
        .filter_map(|base| path::join(base, &relative))
        .find(has_files)
}
