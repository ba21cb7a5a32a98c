//! Which tests an edit may reach, the nearest first.

mod dependents;
mod test_code;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fgd_diff::Status;
use fgd_facts::{DeclId, path};
use fgd_graph::{File, Symbol};
use fgd_toolkit::{Context, ToolError, anchor};
use rustc_hash::{FxHashMap, FxHashSet};

use self::dependents::{Step, dependents};
use self::test_code::{holds_tests, is_python, is_test_code, namesake_tests, test_around};
use crate::comparison::Comparison;
use crate::findings::Findings;
use crate::some_of;

/// Changes to files with these extensions fail no test.
const PROSE: [&str; 4] = ["md", "rst", "adoc", "markdown"];
/// In untyped Python, two guesses in a row lead from almost any function to most of the suite, and
/// seldom to a test that runs it.
const MAX_LEAPS: u32 = 1;

#[derive(Default)]
pub struct Selection<'a> {
    /// The tests that reach a changed or broken symbol through proved uses.
    pub tests: Vec<Symbol<'a>>,
    /// The other test files that may depend on the changes.
    pub possible_files: Vec<File<'a>>,
    /// The test files that are too many guesses away to be selected.
    remote_files: Vec<File<'a>>,
    /// How far the search had come, if it was cut short.
    pub stopped_at: Option<Distance>,
    /// The code that surely runs the changes and that nothing known runs in turn.
    entry_points: Vec<Symbol<'a>>,
    /// The changed files that are no source, so that nobody knows what reads them.
    other_files: Vec<&'a str>,
}

/// How far a symbol is from the changes. Any path of proved steps is nearer than one with a guess.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    /// Those of the guesses that lead on from Python code which is no part of the tests.
    leaps: u32,
    pub guesses: u32,
    pub steps: u32,
}

impl<'a> Selection<'a> {
    /// Follows at most `allowance` symbols besides those that it starts from.
    pub fn of(
        comparison: &Comparison<'a>,
        findings: &Findings<'a>,
        allowance: usize,
        context: &Context<'_>,
    ) -> Result<Selection<'a>, ToolError> {
        let mut queue = Queue::default();
        let mut added = FxHashSet::default();
        let mut edited_files = FxHashSet::default();
        for row in &comparison.rows {
            let Some(symbol) = comparison.live_symbol(row) else {
                continue;
            };
            queue.push(symbol, Distance::default());
            if edited_files.insert(symbol.file.id()) {
                for test in namesake_tests(symbol.file, comparison.live) {
                    queue.push(test.module(), Distance::default().after(Step::Possible));
                }
            }
            if row.status == Status::Added {
                added.insert(symbol);
            }
        }
        // Code with a broken use no longer reaches the symbol that changed, and fails all the same.
        for finding in &findings.broken {
            queue.push(finding.site().owner(), Distance::default());
        }
        for finding in &findings.suspect {
            queue.push(
                finding.site().owner(),
                Distance::default().after(Step::Possible),
            );
        }

        let mut selection = Selection::default();
        let mut listed_tests = FxHashSet::default();
        let mut listed_files = FxHashSet::default();
        let mut followed = 0;
        while let Some((symbol, distance)) = queue.pop() {
            context.check_cancelled()?;
            if let Some(test) = test_around(symbol) {
                if distance.guesses == 0 && listed_tests.insert(test) {
                    selection.tests.push(test);
                }
                if listed_files.insert(test.file.id()) && distance.guesses > 0 {
                    if distance.leaps <= MAX_LEAPS {
                        selection.possible_files.push(test.file);
                    } else if holds_tests(test.file) {
                        selection.remote_files.push(test.file);
                    }
                }
                // A test is the end of a path, unless another class inherits it.
                if test.declaring_type().unwrap_or(test).subtypes().is_empty()
                    && test.decl != DeclId::MODULE
                {
                    continue;
                }
            }
            if distance.steps > 0 && followed >= allowance {
                selection.stopped_at.get_or_insert(distance);
                continue;
            }
            followed += usize::from(distance.steps > 0);
            let dependents = dependents(symbol, distance, comparison.live);
            if dependents.is_empty()
                && distance.guesses == 0
                && !is_test_code(symbol)
                && !added.contains(&symbol)
            {
                selection.entry_points.push(symbol);
            }
            let guesses_are_leaps = is_python(symbol.file) && !is_test_code(symbol);
            for (dependent, step) in dependents {
                let mut further = distance.after(step);
                further.leaps += u32::from(guesses_are_leaps && step == Step::Possible);
                queue.push(dependent, further);
            }
        }

        let paths = comparison
            .before
            .files
            .iter()
            .map(|file| file.path.as_str());
        let is_other = |path: &&str| {
            comparison.live.file(path).is_none()
                && comparison.before.graph.file(path).is_none()
                && !PROSE.contains(&path::extension(path))
        };
        selection.other_files = paths.filter(is_other).collect();
        Ok(selection)
    }

    /// Every selected file once, the nearest first.
    pub fn files(&self) -> impl Iterator<Item = File<'a>> {
        let mut seen = FxHashSet::default();
        let files = self
            .tests
            .iter()
            .map(|test| test.file)
            .chain(self.possible_files.iter().copied());
        files.filter(move |file| seen.insert(file.id()) && holds_tests(*file))
    }

    /// Why the reach of the edits cannot be bounded. Each is one line.
    pub fn open_ends(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.entry_points.is_empty() {
            let name = |&symbol: &Symbol<'_>| {
                if symbol.decl == DeclId::MODULE {
                    symbol.file.path().to_owned()
                } else {
                    anchor(symbol)
                }
            };
            let names = some_of(&self.entry_points.iter().map(name).collect::<Vec<_>>());
            lines.push(format!(
                "other tests may reach the changes through code with no known caller: {names}"
            ));
        }
        if !self.remote_files.is_empty() {
            let paths: Vec<_> = self.remote_files.iter().map(|file| file.path()).collect();
            lines.push(format!(
                "left out, as only a chain of guesses leads to them: {}",
                some_of(&paths)
            ));
        }
        if !self.other_files.is_empty() {
            lines.push(format!(
                "any test may depend on these, which are no code: {}",
                some_of(&self.other_files)
            ));
        }
        lines
    }
}

impl Distance {
    fn after(self, step: Step) -> Distance {
        Distance {
            guesses: self.guesses + u32::from(step == Step::Possible),
            steps: self.steps + 1,
            ..self
        }
    }
}

/// Gives each symbol once, at its least distance.
#[derive(Default)]
struct Queue<'a> {
    /// With positions in `symbols`, which also keep ties in the order of their arrival.
    waiting: BinaryHeap<Reverse<(Distance, usize)>>,
    symbols: Vec<Symbol<'a>>,
    nearest: FxHashMap<Symbol<'a>, Distance>,
}

impl<'a> Queue<'a> {
    fn push(&mut self, symbol: Symbol<'a>, distance: Distance) {
        if self
            .nearest
            .get(&symbol)
            .is_none_or(|&known| distance < known)
        {
            self.nearest.insert(symbol, distance);
            self.waiting.push(Reverse((distance, self.symbols.len())));
            self.symbols.push(symbol);
        }
    }

    fn pop(&mut self) -> Option<(Symbol<'a>, Distance)> {
        loop {
            let Reverse((distance, position)) = self.waiting.pop()?;
            let symbol = self.symbols[position];
            if self.nearest[&symbol] == distance {
                return Some((symbol, distance));
            }
        }
    }
}
