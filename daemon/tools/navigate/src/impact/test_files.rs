//! The test files to run if some symbols change, each with how it gets there. `changes` selects
//! the same files once they have.

use fgd_facts::DeclId;
use fgd_graph::{File, Symbol};
use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Context, Document, Hint, Place, Selection, Starts, ToolError, Window, anchor, is_request,
    is_requirement, line, shown,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// The tests of a file are named when they are this few, since they can then be run alone.
const NAMED_TESTS: usize = 2;

pub struct TestFiles<'c> {
    /// The proved ones first, then the nearest.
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
            let entrance = selection.entrance(file)?;
            let requesters = requesters
                .entry(entrance)
                .or_insert_with(|| files_that_request(entrance));
            let tests = tests.remove(&file.id()).unwrap_or_default();
            Some(TestFile {
                file: file.path(),
                proved: !tests.is_empty(),
                how: if requesters.contains(file.path()) {
                    Way::Request
                } else if targets.contains(&entrance) {
                    Way::Direct
                } else {
                    Way::Indirect
                },
                through: anchor(entrance),
                entrance,
                tests,
            })
        };
        Ok(TestFiles {
            files: selection.files().filter_map(describe).collect(),
            open_ends: selection.open_ends(),
            is_cut_short: selection.stopped_at.is_some(),
            is_indexed: context.view.complete,
        })
    }

    pub fn write(&self, window: Window, out: &mut Document) {
        let page = window.of(&self.files);
        if self.files.is_empty() {
            out.line("no test is known to reach it");
        } else {
            let files = counted(self.files.len(), "test file");
            line!(out, "{files} to run{}", shown(page.len(), self.files.len()));
        }
        for file in page {
            out.line(("  ", Place::file(file.file), "  ", file.description()));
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
