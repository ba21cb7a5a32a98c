//! Which tests an edit may reach, the nearest first.

mod dependents;
mod handlers;
mod namesakes;
mod test_code;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fgd_facts::{DeclId, FileId};
use fgd_graph::{File, Graph, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use self::dependents::{Step, dependents};
use self::handlers::{handlers_registered_in, is_handler, requesting_product, requesting_tests};
use self::namesakes::namesake_tests;
use self::test_code::{holds_tests, is_python, is_test_code, test_around};
use crate::text::some_of;
use crate::{Context, Repeats, ToolError, UsageSearch, anchor};

/// In untyped Python, two guesses in a row lead from almost any function to most of the suite, and
/// seldom to a test that runs it.
const MAX_LEAPS: u32 = 1;

/// Where a search for tests starts.
#[derive(Default)]
pub struct Starts<'a> {
    /// The symbols that have changed, or are about to.
    pub edited: Vec<Symbol<'a>>,
    /// Those of them that are new, so that having no caller is no surprise.
    pub added: FxHashSet<Symbol<'a>>,
    /// Code with a broken use no longer reaches the symbol that changed, and fails all the same.
    pub broken: Vec<Symbol<'a>>,
    /// Code with a use that may be broken, or that led to a symbol which is gone.
    pub suspect: Vec<Symbol<'a>>,
    /// The files that have lost a symbol.
    pub shrunk_files: Vec<File<'a>>,
    /// The changed files that are no source, so that nobody knows what reads them.
    pub other_files: Vec<&'a str>,
}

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
    other_files: Vec<&'a str>,
    /// By test file, its nearest path to the changes.
    trails: FxHashMap<FileId, Trail<'a>>,
    /// The routes' handlers that lead to the changes, and that no test is known to request or call.
    pub untested_handlers: Vec<Symbol<'a>>,
}

/// What is remembered of a path from a test to the changes.
#[derive(Clone, Copy)]
pub struct Trail<'a> {
    /// The first symbol of the product on it.
    pub entrance: Symbol<'a>,
    /// Of its weak links, the one nearest to the changes.
    pub weak_link: Option<WeakLink<'a>>,
}

/// A step that a test seldom takes, with the symbol that it leads to.
#[derive(Clone, Copy)]
pub enum WeakLink<'a> {
    /// A use of the same name, whose target is not proved.
    Namesake(Symbol<'a>),
    /// A request that the product sends: a link, a redirect, or a client that tests mostly mock.
    Relay(Symbol<'a>),
}

impl<'a> Trail<'a> {
    fn at(entrance: Symbol<'a>) -> Trail<'a> {
        Trail {
            entrance,
            weak_link: None,
        }
    }
}

/// How far a symbol is from the changes. Weak links count before guesses, and guesses before steps.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    /// Those of the guesses that lead on from Python code which is no part of the tests.
    leaps: u32,
    weak_links: u32,
    pub guesses: u32,
    pub steps: u32,
}

impl<'a> Selection<'a> {
    /// Follows at most `allowance` symbols besides those that it starts from.
    pub fn of(
        starts: Starts<'a>,
        allowance: usize,
        context: &'a Context<'_>,
    ) -> Result<Selection<'a>, ToolError> {
        let graph = context.graph();
        let mut queue = Queue::of(&starts, graph);
        let mut selection = Selection {
            other_files: starts.other_files,
            ..Selection::default()
        };
        let mut listed_tests = FxHashSet::default();
        let mut listed_files = FxHashSet::default();
        let mut usages = UsageSearch::new(Repeats::Kept);
        let mut followed = 0;
        while let Some((symbol, distance, trail)) = queue.pop() {
            context.check_cancelled()?;
            if let Some(test) = test_around(symbol) {
                selection.trails.entry(test.file.id()).or_insert(trail);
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
            let dependents = dependents(symbol, distance, &mut usages, graph);
            if dependents.is_empty()
                && distance.guesses == 0
                && !is_test_code(symbol)
                && !starts.added.contains(&symbol)
            {
                selection.entry_points.push(symbol);
            }
            let is_tested = |&(user, step): &_| step != Step::Namesake && is_test_code(user);
            if distance.weak_links == 0 && is_handler(symbol) && !dependents.iter().any(is_tested) {
                selection.untested_handlers.push(symbol);
            }
            queue.push_dependents(symbol, distance, trail, dependents);
        }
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

    /// The nearest path from a selected file to the changes.
    pub fn trail(&self, file: File<'a>) -> Option<Trail<'a>> {
        self.trails.get(&file.id()).copied()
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

/// The test code that an edit may affect, though no use leads from there to the edit.
fn concerned_tests(edited: Symbol<'_>, is_new: bool) -> Vec<Symbol<'_>> {
    // A new member can hide an inherited one, or be found by reflection.
    if is_new && let Some(class) = edited.declaring_type() {
        let users = class.incoming().into_iter().map(|edge| edge.site.owner());
        return users.filter(|&user| is_test_code(user)).collect();
    }
    // Where routes are declared, an edit may change the middleware or the order of any of them.
    let handlers = handlers_registered_in(edited).into_iter();
    handlers.flat_map(requesting_tests).collect()
}

impl Distance {
    fn after(self, step: Step) -> Distance {
        Distance {
            guesses: self.guesses + u32::from(step != Step::Proved),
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
    symbols: Vec<(Symbol<'a>, Trail<'a>)>,
    nearest: FxHashMap<Symbol<'a>, Distance>,
}

impl<'a> Queue<'a> {
    fn of(starts: &Starts<'a>, graph: &'a Graph) -> Queue<'a> {
        let mut queue = Queue::default();
        let guessed = Distance::default().after(Step::Possible);
        for &symbol in &starts.edited {
            queue.push(symbol, Distance::default(), Trail::at(symbol));
        }
        let shrunk = starts.shrunk_files.iter().map(|file| file.module());
        let sources = starts.edited.iter().copied().chain(shrunk);
        for (test, source) in namesake_tests(sources, graph) {
            queue.push(test.module(), guessed, Trail::at(source));
        }
        for &symbol in &starts.edited {
            for test in concerned_tests(symbol, starts.added.contains(&symbol)) {
                queue.push(test, guessed, Trail::at(symbol));
            }
        }
        for &symbol in &starts.broken {
            queue.push(symbol, Distance::default(), Trail::at(symbol));
        }
        for &symbol in &starts.suspect {
            queue.push(symbol, guessed, Trail::at(symbol));
        }
        queue
    }

    /// `distance` and `trail` are those of `symbol`.
    fn push_dependents(
        &mut self,
        symbol: Symbol<'a>,
        distance: Distance,
        trail: Trail<'a>,
        dependents: Vec<(Symbol<'a>, Step)>,
    ) {
        let guesses_are_leaps = is_python(symbol.file) && !is_test_code(symbol);
        let relays = requesting_product(symbol);
        for (dependent, step) in dependents {
            let mut further = distance.after(step);
            further.leaps += u32::from(guesses_are_leaps && step != Step::Proved);
            let mut trail = trail;
            if !is_test_code(dependent) {
                trail.entrance = dependent;
            }
            let weak_link = if relays.contains(&dependent) {
                Some(WeakLink::Relay(symbol))
            } else {
                (step == Step::Namesake).then_some(WeakLink::Namesake(symbol))
            };
            further.weak_links += u32::from(weak_link.is_some());
            trail.weak_link = trail.weak_link.or(weak_link);
            self.push(dependent, further, trail);
        }
    }

    fn push(&mut self, symbol: Symbol<'a>, distance: Distance, trail: Trail<'a>) {
        if self
            .nearest
            .get(&symbol)
            .is_none_or(|&known| distance < known)
        {
            self.nearest.insert(symbol, distance);
            self.waiting.push(Reverse((distance, self.symbols.len())));
            self.symbols.push((symbol, trail));
        }
    }

    fn pop(&mut self) -> Option<(Symbol<'a>, Distance, Trail<'a>)> {
        loop {
            let Reverse((distance, position)) = self.waiting.pop()?;
            let (symbol, trail) = self.symbols[position];
            if self.nearest[&symbol] == distance {
                return Some((symbol, distance, trail));
            }
        }
    }
}
