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
mod page;
mod search;
mod withheld;

use fgd_facts::{DeclId, path};
use fgd_graph::{File, Symbol};
use fgd_toolkit::catalogue::Unused;
use fgd_toolkit::text::{clip, joined};
use fgd_toolkit::{Context, Reply, ToolError, Window, missing_file};

use self::marks::{Liveness, Marks};
use self::packages::Packages;
use self::page::Page;
use self::search::Outcome;
use self::withheld::Withheld;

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
    let mut findings = Findings {
        libraries: packages.libraries(),
        lists_routine: !folder.is_empty(),
        ..Findings::default()
    };
    let bears_on_it = |it: &&str| is_wanted(it) || path::is_below(&folder, path::parent(it));
    findings.libraries.retain(bears_on_it);
    // While files are missing from the graph, any of them may hold a use.
    if context.view.complete {
        let outcome = search::settle(&product, &others, &packages, context)?;
        for &file in product.iter().filter(|it| is_wanted(it.path())) {
            findings.add(file, kind.as_deref(), &outcome);
        }
        findings.withheld.sort_by_key(|it| it.reason);
    }
    let window = Window::new(arguments.offset, arguments.limit);
    Ok(Reply::page(window, context, |window| {
        Page::new(&findings, window, context)
    }))
}

#[derive(Default)]
struct Findings<'c> {
    unused: Vec<Symbol<'c>>,
    test_only: Vec<Symbol<'c>>,
    withheld: Vec<Withheld<'c>>,
    /// `withheld` also has what frameworks and libraries keep live as a matter of course.
    lists_routine: bool,
    /// How many symbols were judged.
    checked: usize,
    /// The build files of the packages whose published names count as used.
    libraries: Vec<&'c str>,
}

impl<'c> Findings<'c> {
    fn add(&mut self, file: File<'c>, kind: Option<&str>, outcome: &Outcome<'_, 'c>) {
        let marks = &outcome.marks;
        for symbol in std::iter::once(file.module()).chain(file.symbols()) {
            if !marks.is_listable(symbol) || kind.is_some_and(|kind| kind != kind_of(symbol)) {
                continue;
            }
            self.checked += usize::from(symbol != file.module());
            match marks.of(symbol) {
                Liveness::Live => {
                    let withheld = Withheld::of(symbol, self.lists_routine, outcome);
                    self.withheld.extend(withheld);
                }
                // With a kind, what lies in a dead file or class would otherwise never be shown.
                _ if kind.is_none() && !is_outermost(symbol, marks) => {}
                Liveness::Dead => self.unused.push(symbol),
                Liveness::Tested if is_test_support(file.path()) => {}
                Liveness::Tested => self.test_only.push(symbol),
            }
        }
    }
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
