//! `unused`: the code that nothing live reaches.
//!
//! `marks` follows the proved uses from the code that is known to run. What that leaves is a
//! candidate, and stays live all the same if a convention (`holds`, `files`, `packages`) or an
//! unproved occurrence of its name (`evidence`) says that something may use it.

mod conventions;
mod evidence;
mod files;
mod holds;
mod marks;
mod packages;
mod search;

use fgd_facts::{DeclId, path};
use fgd_graph::{File, Symbol};
use fgd_toolkit::catalogue::Unused;
use fgd_toolkit::text::{clip, joined};
use fgd_toolkit::{
    Answer, Brief, Context, Document, Place, Reply, Rest, ToolError, Window, line, listed,
    missing_file, shown,
};
use serde::Serialize;

use self::marks::{Liveness, Marks};
use self::packages::Packages;

const KINDS: [&str; 11] = [
    "file",
    "function",
    "method",
    "class",
    "interface",
    "struct",
    "trait",
    "enum",
    "type",
    "variable",
    "macro",
];
const NAMED_LIBRARIES: usize = 4;

pub fn run(arguments: Unused, context: &Context<'_>) -> Result<Reply, ToolError> {
    let kind = checked_kind(arguments.kind.as_deref())?;
    let folder = match arguments.path.as_deref() {
        Some(written) => located(written, context)?,
        None => context.subfolder.to_owned(),
    };
    let is_wanted = |file: &str| file == folder || path::is_below(file, &folder);
    let is_product = |file: &File<'_>| path::role(file.path()) <= path::Role::Other;
    let (product, others): (Vec<_>, Vec<_>) = context.graph().files().partition(is_product);
    let packages = Packages::of(&product, context);
    let mut found = [Vec::new(), Vec::new()];
    // While files are missing from the graph, any of them may hold a use.
    if context.view.complete {
        let marks = search::settle(&product, &others, &packages, context)?;
        for file in product.iter().filter(|it| is_wanted(it.path())) {
            for symbol in std::iter::once(file.module()).chain(file.symbols()) {
                if marks.of(symbol) == Liveness::Live || !marks.is_listable(symbol) {
                    continue;
                }
                let is_of_kind = kind.as_ref().is_none_or(|kind| kind == kind_of(symbol));
                // With a kind, what lies in a dead file or class would otherwise never be shown.
                let is_shown = kind.is_some() || is_outermost(symbol, &marks);
                match marks.of(symbol) {
                    _ if !is_of_kind || !is_shown => {}
                    Liveness::Dead => found[0].push(symbol),
                    Liveness::Tested if is_test_support(file.path()) => {}
                    Liveness::Tested => found[1].push(symbol),
                    Liveness::Live => {}
                }
            }
        }
    }
    let [unused, test_only] = &found;
    let mut libraries = packages.libraries();
    libraries
        .retain(|library| is_wanted(library) || path::is_below(&folder, path::parent(library)));
    let window = Window::new(arguments.offset, arguments.limit);
    let row = |&symbol| Row::new(symbol, context);
    Ok(Reply::page(window, context, |window| Page {
        unused: window.of(unused).iter().map(row).collect(),
        total: unused.len(),
        test_only: (window.after(unused.len()).of(test_only).iter().map(row)).collect(),
        test_only_total: test_only.len(),
        libraries: &libraries,
        rest: window.rest(unused.len() + test_only.len()),
        is_complete: context.view.complete,
    }))
}

fn checked_kind(written: Option<&str>) -> Result<Option<String>, ToolError> {
    match written.map(|kind| kind.trim().to_lowercase()) {
        Some(kind) if !KINDS.contains(&kind.as_str()) => Err(ToolError::invalid(format!(
            "`kind` is one of {}, not `{}`.",
            joined(KINDS),
            clip(&kind, 40)
        ))),
        kind => Ok(kind),
    }
}

/// The file or folder that `written` names, from the subfolder or from the root.
fn located(written: &str, context: &Context<'_>) -> Result<String, ToolError> {
    let from_subfolder = std::path::Path::new(context.subfolder).join(written);
    let snapshot = context.snapshot();
    let found = snapshot.locate(&from_subfolder.to_string_lossy());
    let found = found.or_else(|_| snapshot.locate(written));
    found.map_err(|_| missing_file(written, context))
}

fn kind_of(symbol: Symbol<'_>) -> &'static str {
    match symbol.decl {
        DeclId::MODULE => "file",
        _ => symbol.kind().label(),
    }
}

/// That only tests use it is no news.
fn is_test_support(file: &str) -> bool {
    let mut folders = path::parent(file).split('/');
    folders.any(|it| {
        matches!(
            it,
            "testing" | "testutil" | "test-utils" | "test_utils" | "mocks"
        )
    })
}

/// Whether no row for the file or the type around it says the same.
fn is_outermost<'c>(symbol: Symbol<'c>, marks: &Marks<'c>) -> bool {
    let module = symbol.file.module();
    let mut around = symbol.declaring_type().into_iter().chain([module]);
    symbol == module || !around.any(|it| marks.is_listable(it) && marks.of(it) == marks.of(symbol))
}

#[derive(Serialize)]
struct Page<'c> {
    unused: Vec<Row<'c>>,
    total: usize,
    test_only: Vec<Row<'c>>,
    test_only_total: usize,
    /// The build files of the packages whose published names count as used.
    libraries: &'c [&'c str],
    #[serde(flatten)]
    rest: Rest,
    #[serde(skip)]
    is_complete: bool,
}

#[derive(Serialize)]
struct Row<'c> {
    file: &'c str,
    lines: String,
    /// Empty for a whole file.
    symbol: &'c str,
    qualified_name: String,
    kind: &'static str,
    #[serde(skip)]
    brief: Brief<'c>,
}

impl<'c> Row<'c> {
    fn new(symbol: Symbol<'c>, context: &'c Context<'c>) -> Row<'c> {
        let brief = Brief::new(symbol, context);
        let is_file = symbol.decl == DeclId::MODULE;
        Row {
            file: symbol.file.path(),
            lines: brief.lines(),
            symbol: if is_file { "" } else { symbol.name() },
            qualified_name: if is_file {
                String::new()
            } else {
                brief.label()
            },
            kind: kind_of(symbol),
            brief,
        }
    }
}

impl Answer for Page<'_> {
    fn write(&self, out: &mut Document) {
        if !self.is_complete {
            return line!(out, "nothing can be called unused until indexing ends");
        }
        if self.total == 0 {
            line!(out, "nothing is proved to be unused");
        }
        write_list("unused", &self.unused, self.total, out);
        write_list(
            "used only by tests",
            &self.test_only,
            self.test_only_total,
            out,
        );
        if !self.libraries.is_empty() {
            let named = self.libraries.iter().take(NAMED_LIBRARIES);
            let named = listed(named.copied().map(Place::file));
            let more = (self.libraries.len() > NAMED_LIBRARIES).then_some(", …");
            out.line(("what these libraries publish counts as used: ", named, more));
        }
        self.rest.write(out);
    }
}

fn write_list(heading: &str, rows: &[Row<'_>], total: usize, out: &mut Document) {
    if total > 0 {
        line!(out, "{total} {heading}{}", shown(rows.len(), total));
    }
    for row in rows {
        if row.symbol.is_empty() {
            out.line((Place::file(row.file), "  (whole file)"));
        } else {
            let place = Place::at(row.file, row.brief.short_lines());
            out.row(place, (&row.qualified_name, "  ", row.kind));
        }
    }
}
