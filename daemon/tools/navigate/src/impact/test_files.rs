//! The test files to run if some symbols change, each with how it gets there. `changes` selects
//! the same files once they have.

use fgd_facts::DeclId;
use fgd_graph::{File, Symbol};
use fgd_toolkit::text::{counted, some_of};
use fgd_toolkit::{
    Context, Document, Hint, Place, Selection, Starts, ToolError, Trail, WeakLink, Window, anchor,
    is_request, is_requirement, line, shown,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::file_list::write_by_folder;

/// The tests of a file are named when they are this few, since they can then be run alone.
const NAMED_TESTS: usize = 2;
/// How many files behind weak links are named, unless the call sets a limit.
const UNLIKELY_FILES: usize = 20;

pub struct TestFiles<'c> {
    /// The proved ones first, then the nearest, and last those behind a weak link.
    pub files: Vec<TestFile<'c>>,
    /// Why tests that are not listed may be affected too.
    pub open_ends: Vec<String>,
    pub is_cut_short: bool,
    is_indexed: bool,
}

#[derive(Serialize)]
pub struct TestFile<'c> {
    file: &'c str,
    proved: bool,
    how: Way,
    /// The symbol by which it enters the product.
    through: String,
    /// What must hold for it to reach the symbols, if a step on the way is weak.
    #[serde(skip_serializing_if = "Option::is_none")]
    only_if: Option<String>,
    #[serde(skip)]
    entrance: Symbol<'c>,
    /// Those that are proved to reach the symbols.
    #[serde(skip)]
    tests: Vec<Symbol<'c>>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Way {
    Direct,
    /// It does not name the symbol, and was chosen for the symbol's file.
    File,
    Request,
    Indirect,
}

impl<'c> TestFiles<'c> {
    /// Follows at most `allowance` symbols.
    pub fn of(
        definitions: &[Symbol<'c>],
        allowance: usize,
        context: &'c Context<'c>,
    ) -> Result<TestFiles<'c>, ToolError> {
        let edited = Vec::from_iter(definitions.iter().copied().flat_map(with_members));
        let targets = FxHashSet::from_iter(edited.iter().copied());
        let starts = Starts {
            edited,
            ..Starts::default()
        };
        let selection = Selection::of(starts, allowance, context)?;
        let mut tests: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &test in &selection.tests {
            tests.entry(test.file.id()).or_default().push(test);
        }
        let mut requesters = FxHashMap::default();
        let describe = |file: File<'c>| {
            let Trail {
                entrance,
                weak_link,
            } = selection.trail(file)?;
            let requesters = requesters
                .entry(entrance)
                .or_insert_with(|| files_that_request(entrance));
            let tests = tests.remove(&file.id()).unwrap_or_default();
            Some(TestFile {
                file: file.path(),
                proved: !tests.is_empty(),
                how: if requesters.contains(file.path()) {
                    Way::Request
                } else if !targets.contains(&entrance) {
                    Way::Indirect
                } else if tests.is_empty() && !file.sites().any(|it| it.name() == entrance.name()) {
                    Way::File
                } else {
                    Way::Direct
                },
                through: anchor(entrance),
                only_if: weak_link.map(condition),
                entrance,
                tests,
            })
        };
        let mut files = Vec::from_iter(selection.files().filter_map(describe));
        files.sort_by_cached_key(|it| it.only_if.clone().map(|name| (name, it.file)));
        let mut open_ends = selection.open_ends();
        let handlers = selection.untested_handlers.iter();
        let routes = handlers.filter_map(|it| Some(it.routes().first()?.request_line()));
        let routes = Vec::from_iter(routes);
        if !routes.is_empty() {
            open_ends.push(format!("no test is known to request {}", some_of(&routes)));
        }
        Ok(TestFiles {
            files,
            open_ends,
            is_cut_short: selection.stopped_at.is_some(),
            is_indexed: context.view.complete,
        })
    }

    /// How many of the files are behind no weak link.
    pub fn likely(&self) -> usize {
        self.files.partition_point(|file| file.only_if.is_none())
    }

    /// Unless it `is_paged`, only the first few of the files behind each weak link are named.
    pub fn write(&self, window: Window, is_paged: bool, out: &mut Document) {
        let (likely, unlikely) = self.files.split_at(self.likely());
        let rows = window.of(likely);
        match likely.len() {
            0 => out.line("no test is known to reach it"),
            total => {
                let files = counted(total, "test file");
                line!(out, "{files} to run{}", shown(rows.len(), total));
            }
        }
        for file in rows {
            out.line(("  ", Place::file(file.file), "  ", file.description()));
        }
        if is_paged {
            write_unlikely(window.after(likely.len()).of(unlikely), usize::MAX, out);
        } else {
            write_unlikely(unlikely, UNLIKELY_FILES, out);
        }
        if self.is_cut_short {
            let further = Hint::default().with("tests", true);
            out.line((
                "the search for tests stopped early; ",
                further,
                " goes to the end",
            ));
        } else if self.open_ends.is_empty() && self.is_indexed {
            out.line("bounded: every call, request and possible call was followed to its end");
        } else if self.is_indexed {
            out.line("every call, request and possible call was followed; still open:");
        }
        for reason in &self.open_ends {
            out.line(reason);
        }
    }
}

impl TestFile<'_> {
    /// `requests Cart.show (3 tests)`, or `perhaps via checkout`.
    fn description(&self) -> String {
        let perhaps = if self.proved { "" } else { "perhaps " };
        let verb = match self.how {
            Way::Direct => "uses",
            Way::File => "tests the file of",
            Way::Request => "requests",
            Way::Indirect => "via",
        };
        let entrance = match self.entrance.decl {
            DeclId::MODULE => self.entrance.file.path().to_owned(),
            // Which implementation a test runs is not known.
            _ if self.how == Way::Indirect => {
                let mut bases = self.entrance.overridden().into_iter();
                let requirement = bases.find(|&base| is_requirement(base));
                requirement.unwrap_or(self.entrance).qualified_name()
            }
            _ => self.entrance.qualified_name(),
        };
        let is_whole_file = self.tests.iter().any(|test| test.decl == DeclId::MODULE);
        let tests = match self.tests.len() {
            _ if is_whole_file || !self.proved => String::new(),
            1..=NAMED_TESTS => {
                let names = Vec::from_iter(self.tests.iter().map(|test| test.name()));
                format!(" ({})", names.join(", "))
            }
            count => format!(" ({count} tests)"),
        };
        format!("{perhaps}{verb} {entrance}{tests}")
    }
}

/// Names at most `room` files, those of the smallest groups first.
fn write_unlikely(files: &[TestFile<'_>], mut room: usize, out: &mut Document) {
    let mut groups = Vec::from_iter(files.chunk_by(|one, next| one.only_if == next.only_if));
    groups.sort_by_key(|group| group.len());
    let mut unnamed = files.len();
    for group in groups {
        let Some(left) = room.checked_sub(group.len()) else {
            break;
        };
        room = left;
        unnamed -= group.len();
        let condition = group[0].only_if.as_deref().unwrap_or_default();
        line!(out, "{} more only if {condition}", group.len());
        let paths = Vec::from_iter(group.iter().map(|it| it.file));
        write_by_folder(out, "  ", &paths);
    }
    if unnamed > 0 {
        out.line((
            format!("{unnamed} unlikely ones lie behind mere namesakes, links or clients; a high "),
            Hint::parameter("limit"),
            " lists them",
        ));
    }
}

fn condition(link: WeakLink<'_>) -> String {
    match link {
        WeakLink::Namesake(symbol) => {
            format!("an unproved namesake is {}", symbol.qualified_name())
        }
        WeakLink::Relay(handler) => format!(
            "they follow a link, redirect or client to {}",
            handler.qualified_name()
        ),
    }
}

/// A type or a file stands for all that is in it.
fn with_members(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
    if symbol.decl == DeclId::MODULE {
        return symbol.file.symbols().collect();
    }
    let mut symbols = vec![symbol];
    if symbol.kind().is_type() {
        symbols.extend(symbol.members());
    }
    symbols
}

fn files_that_request(handler: Symbol<'_>) -> FxHashSet<&str> {
    if !handler.is_provided() {
        return FxHashSet::default();
    }
    let sites = handler.incoming().into_iter().map(|edge| edge.site);
    let requests = sites.filter(|&site| is_request(site));
    requests.map(|site| site.file.path()).collect()
}
