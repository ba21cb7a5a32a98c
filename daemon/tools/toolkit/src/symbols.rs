//! From what a user typed to the definitions that it names.

use std::cmp::Reverse;

use fgd_facts::{DeclKind, FileType, path};
use fgd_graph::{File, Symbol};
use rustc_hash::FxHashSet;

use crate::files::{lookup_file, missing_file, no_graph, ungraphed_languages};
use crate::spelling::{Fit, Spelling};
use crate::suggest::similar_symbols;
use crate::text::{clip, counted, joined};
use crate::{Brief, Context, Document, Hint, Mention, ToolError, anchor, line};

const LONGEST_SPELLING: usize = 2000;
const LEFTOVER_USES: usize = 10;

/// The definitions that `written` names, the likeliest first; an error with suggestions when there
/// is none.
pub fn find_symbols<'c>(
    written: &str,
    context: &'c Context<'c>,
) -> Result<Vec<Symbol<'c>>, ToolError> {
    let found = lookup_symbols(written, context)?;
    if found.is_empty() {
        Err(missing_symbol(written, context))
    } else {
        Ok(found)
    }
}

/// Like [`find_symbols`], but a name that fits nothing gives an empty list.
///
/// A name may be qualified by its type, module or package, or follow a path: `path#name`,
/// `path:name`, `path::name`. `path:line` is the symbol around that line, and a path alone is the
/// file's module. A stub stands for its implementation. Definitions inside the context's subfolder
/// hide those outside it.
pub fn lookup_symbols<'c>(
    written: &str,
    context: &'c Context<'c>,
) -> Result<Vec<Symbol<'c>>, ToolError> {
    let written = bare(written);
    if written.len() > LONGEST_SPELLING {
        return Err(ToolError::invalid(format!(
            "A symbol is at most {LONGEST_SPELLING} bytes. Give its name alone."
        )));
    }
    if written.is_empty() {
        return Err(ToolError::invalid(
            "Give a symbol as name, Class.method or path#name.",
        ));
    }
    if let handlers @ [_, ..] = handlers_of(written, context).as_slice() {
        return Ok(handlers.to_vec());
    }
    let mut found = context.graph().symbols_named(written);
    if found.is_empty() {
        found = match split_path(written, context)? {
            Some((file, name)) => in_file(file, name),
            None => in_project(&Spelling::parse(written), context),
        };
    }
    if found.len() > 1 && written.ends_with(')') {
        let spelling = Spelling::parse(written);
        let has_them = |symbol: &Symbol<'c>| {
            spelling.has_parameters(|| Brief::new(*symbol, context).parameters())
        };
        if found.iter().any(has_them) {
            found.retain(has_them);
        }
    }
    Ok(ranked(found, context))
}

/// The handlers that a request such as `POST /api/items/42` reaches.
fn handlers_of<'c>(written: &str, context: &'c Context<'c>) -> Vec<Symbol<'c>> {
    let Some((method, path)) = fgd_frameworks::is_request(written) else {
        return Vec::new();
    };
    // An absolute path of the project's own is a file.
    if std::path::Path::new(path).starts_with(context.project.root()) && method.is_none() {
        return Vec::new();
    }
    let routes = context.graph().routes();
    let reached = fgd_frameworks::RouteTable::new(routes).by_url(method, path);
    let handlers = reached.routes.iter().map(|&it| routes[it].handler);
    let mut handlers: Vec<_> = handlers
        .filter_map(|id| context.graph().symbol(id))
        .collect();
    handlers.dedup();
    handlers
}

fn bare(written: &str) -> &str {
    let written = written.trim().trim_matches('`');
    written
        .strip_prefix("symbol:")
        .filter(|rest| rest.contains('#'))
        .unwrap_or(written)
}

/// The file that `written` starts with, and what follows it.
fn split_path<'c, 'w>(
    written: &'w str,
    context: &'c Context<'c>,
) -> Result<Option<(File<'c>, &'w str)>, ToolError> {
    let splits = written
        .match_indices(['#', ':'])
        .map(|(at, _)| (&written[..at], &written[at + 1..]));
    for (file, name) in splits
        .chain([(written, "")])
        .filter(|(file, _)| !path::extension(file).is_empty())
        .take(4)
    {
        let is_source = context.graph().languages().of(file).is_some();
        // A template or a notebook is source by its content.
        let is_code = is_source || FileType::of(file).language().is_some();
        if !is_code && !context.graph().languages().may_read(file) {
            continue;
        }
        match lookup_file(file, context)? {
            Some(path) if !is_code && context.graph().file(&path).is_none() => {}
            Some(path) => {
                let file = context
                    .graph()
                    .file(&path)
                    .ok_or_else(|| no_graph(&path, context))?;
                return Ok(Some((file, name.trim_start_matches(':'))));
            }
            // `Console.go` and `Class.c` may well be methods.
            None if is_source && (!name.is_empty() || file.contains('/')) => {
                return Err(missing_file(file, context));
            }
            None => {}
        }
    }
    Ok(None)
}

fn in_file<'c>(file: File<'c>, name: &str) -> Vec<Symbol<'c>> {
    if name.is_empty() {
        return vec![file.module()];
    }
    if let Some(line) = name
        .trim_start_matches('L')
        .split([':', '-'])
        .next()
        .and_then(|line| line.parse().ok())
    {
        return vec![symbol_at(file, line)];
    }
    let named = |name: &str| -> Vec<_> {
        file.symbols()
            .filter(|symbol| symbol.name() == name && symbol.kind() != DeclKind::Extension)
            .collect()
    };
    let spelling = Spelling::parse(name);
    let mut found = best_fits(&spelling, named(&spelling.name), Fit::Whole);
    if found.is_empty() {
        found.extend(
            file.symbols()
                .filter(|symbol| name.ends_with(symbol.name()) && symbol.qualified_name() == name),
        );
    }
    if found.is_empty() && name == file.module().name() {
        found.push(file.module());
    }
    found
}

/// The innermost symbol around a line, or the one that is declared on it; the module when there is
/// none.
pub fn symbol_at(file: File<'_>, line: u32) -> Symbol<'_> {
    let around = |symbol: &Symbol<'_>| {
        (symbol.detail().first_line..=symbol.detail().last_line).contains(&line)
    };
    let mut symbols = file
        .symbols()
        .filter(|symbol| symbol.kind() != DeclKind::Extension);
    let declared = symbols.find(|symbol| symbol.detail().line == line);
    declared
        .or_else(|| file.symbols().rfind(around))
        .unwrap_or(file.module())
}

/// The symbols that a spelling fits, of those that `symbols_named` gives.
fn qualified<'c>(
    spelling: &Spelling,
    symbols_named: impl Fn(&str) -> Vec<Symbol<'c>>,
) -> Vec<Symbol<'c>> {
    let named = symbols_named(&spelling.name);
    let mut found = best_fits(spelling, named.clone(), Fit::End);
    if found.is_empty()
        && !named.is_empty()
        && let Some(owner) = spelling.owner()
    {
        // A member that the named type inherits.
        for ty in best_fits(&owner, symbols_named(&owner.name), Fit::End) {
            let declared_in = |ty| {
                named
                    .iter()
                    .copied()
                    .filter(move |member| member.declaring_type() == Some(ty))
            };
            let nearest = ty
                .ancestors()
                .into_iter()
                .find(|&above| declared_in(above).next().is_some());
            found.extend(nearest.into_iter().flat_map(declared_in));
        }
    }
    found
}

fn in_project<'c>(spelling: &Spelling, context: &'c Context<'c>) -> Vec<Symbol<'c>> {
    let found = qualified(spelling, |name| context.graph().symbols_named(name));
    if found.is_empty()
        && let Some(project) = context
            .project
            .root()
            .file_name()
            .and_then(|name| name.to_str())
        && let Some(inside) = spelling.inside(project)
    {
        return in_project(&inside, context);
    }
    found
}

impl<'c> Context<'c> {
    /// The declarations that a name fits in the dependencies that have been read, those nearest the
    /// top of their package first.
    pub fn library_symbols(&'c self, written: &str) -> Vec<Symbol<'c>> {
        let spelling = Spelling::parse(bare(written));
        let mut found = qualified(&spelling, |name| self.graph().library_symbols_named(name));
        found.sort_by_cached_key(|symbol| {
            (
                symbol.lineage().count(),
                symbol.file.path().matches('/').count(),
            )
        });
        found
    }
}

/// The symbols that the spelling fits best. All that fit at least as well as `enough` count as
/// equal.
fn best_fits<'c>(spelling: &Spelling, named: Vec<Symbol<'c>>, enough: Fit) -> Vec<Symbol<'c>> {
    let fits = named
        .into_iter()
        .filter_map(|symbol| Some((spelling.fit(symbol)?.max(enough), symbol)));
    let fits: Vec<_> = fits.collect();
    let best = fits.iter().map(|(fit, _)| *fit).min();
    fits.into_iter()
        .filter(|(fit, _)| Some(*fit) == best)
        .map(|(_, symbol)| symbol)
        .collect()
}

fn ranked<'c>(found: Vec<Symbol<'c>>, context: &Context<'_>) -> Vec<Symbol<'c>> {
    let mut seen = FxHashSet::default();
    let mut found: Vec<_> = found
        .into_iter()
        .map(Symbol::implementation)
        .filter(|&it| seen.insert(it))
        .collect();
    if found.len() > 1 {
        // Where a constructor has its class's name, the class stands for it.
        found.retain(|it| {
            it.kind() != DeclKind::Constructor
                || !it.declaring_type().is_some_and(|ty| seen.contains(&ty))
        });
        // `describe("total", …)` is a title, and no rival of the function that it tests.
        let is_title = |it: &Symbol<'_>| it.data().is_test_title();
        if !found.iter().all(is_title) {
            found.retain(|it| !is_title(it));
        }
        if found
            .iter()
            .any(|symbol| context.in_scope(symbol.file.path()))
        {
            found.retain(|symbol| context.in_scope(symbol.file.path()));
        }
        found.sort_by_cached_key(|symbol| {
            let is_data = !symbol.kind().is_function() && !symbol.kind().is_type();
            (
                symbol.role().max(path::Role::Other),
                is_data,
                symbol.role(),
                Reverse(symbol.using_files()),
            )
        });
    }
    found
}

/// The error for a name that fits nothing: what it may have meant, where it is still used, and what
/// was not examined.
pub fn missing_symbol(written: &str, context: &Context<'_>) -> ToolError {
    let written = bare(written);
    let (file, name) = split_path(written, context)
        .ok()
        .flatten()
        .map_or((None, written), |(file, name)| (Some(file), name));
    let spelling = Spelling::parse(name);
    let similar = similar_symbols(&spelling, file, context);
    let mut message = Document::default();
    line!(
        &mut message,
        "No symbol `{}`.{}",
        clip(written, 200),
        if similar.is_empty() {
            ""
        } else {
            " Did you mean:"
        }
    );
    for &symbol in &similar {
        message.line(("  ", Brief::new(symbol, context)));
    }

    let is_nowhere = context.graph().symbols_named(&spelling.name).is_empty();
    let mut leftovers = if is_nowhere {
        context.graph().unknown_uses(&spelling.name)
    } else {
        Vec::new()
    };
    let used = leftovers.len();
    leftovers.truncate(LEFTOVER_USES);
    let leftovers: Vec<_> = leftovers
        .into_iter()
        .map(|site| Mention::new(site, context))
        .collect();
    if used > 0 {
        line!(
            &mut message,
            "{} of that name, which nothing here defines (renamed, removed or external):",
            counted(used, "use")
        );
        for mention in &leftovers {
            mention.write(&mut message);
        }
    }
    let ungraphed = ungraphed_languages(context);
    if !ungraphed.is_empty() {
        let languages = joined(
            ungraphed
                .iter()
                .take(5)
                .map(|(name, files)| format!("{name} ({})", counted(*files, "file"))),
        );
        line!(
            &mut message,
            "Not examined, because the language has no graph: {languages}."
        );
    }
    context.caveats(true).write(&mut message);
    let search = if context.settings.profile.lean {
        "fast_context_search"
    } else {
        "code_search"
    };
    message.line((
        Hint::tool("references"),
        " finds any exact word, and ",
        Hint::tool(search),
        " partial names.",
    ));
    let suggestions: Vec<_> = similar.into_iter().map(anchor).collect();
    ToolError::not_found(message)
        .with("symbol", clip(written, 200))
        .with("suggestions", suggestions)
        .with("unresolved", leftovers)
}
