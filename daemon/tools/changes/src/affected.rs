//! Who uses the changed symbols, and which tests reach them.

use fgd_facts::path::Role;
use fgd_facts::{DeclId, Flags, UseKind};
use fgd_graph::{File, Symbol};
use fgd_toolkit::{Context, Limits, Reach, Reached, ToolError, guesses};
use rustc_hash::FxHashSet;

use super::Findings;
use super::comparison::{Comparison, symbol_in};
use fgd_diff::Status;

pub struct Affected<'a> {
    /// The direct users, tests among them, by path and line. Those with a broken use are not
    /// repeated here.
    pub callers: Vec<Reached<'a>>,
    /// Changed and broken tests first, then the nearest.
    pub tests: Vec<Symbol<'a>>,
    /// Other test files that may depend on the changes: through a fixture or a helper, a call whose
    /// receiver is unknown, or an import of a file whose top level changed. By path.
    pub possible_tests: Vec<File<'a>>,
    /// How many calls away the search for tests ended, if it was cut short.
    pub stopped_at: Option<u32>,
}

impl<'a> Affected<'a> {
    pub fn of(
        comparison: &Comparison<'a>,
        findings: &Findings<'a>,
        test_search: usize,
        context: &Context<'_>,
    ) -> Result<Affected<'a>, ToolError> {
        let present = comparison
            .rows
            .iter()
            .filter(|row| row.status != Status::Removed);
        let (mut origins, statuses): (Vec<_>, Vec<_>) = present
            .filter_map(|row| Some((symbol_in(comparison.live, row.symbol)?, row.status)))
            .unzip();
        let changed = origins.len();
        // What calls a broken function no longer reaches the symbol that changed, and fails all the
        // same.
        let broken: Vec<_> = findings
            .broken
            .iter()
            .map(|finding| finding.mention.site.owner())
            .collect();
        origins.extend(&broken);
        let reach = Reach::of(
            &origins,
            Limits {
                depth: 1,
                test_search,
                members: false,
            },
            context,
        )?;

        let broken: FxHashSet<_> = broken.into_iter().collect();
        let direct = reach
            .code
            .iter()
            .chain(&reach.tests)
            .filter(|reached| reached.depth == 1 && reached.origin < changed);
        let is_affected = |reached: &&Reached<'a>| {
            let only_names_it = statuses[reached.origin] == Status::Body
                && reached.usage.site.kind() == UseKind::Type;
            !only_names_it && !broken.contains(&reached.usage.site.owner())
        };
        let mut callers: Vec<_> = direct.filter(is_affected).copied().collect();
        callers.sort_by_key(|reached| {
            (
                reached.symbol.role() == Role::Test,
                reached.usage.site.file.path(),
                reached.usage.site.id,
            )
        });

        let test_around = |symbol: Symbol<'a>| {
            let is_test_file = symbol.decl == DeclId::MODULE && symbol.role() == Role::Test;
            symbol
                .lineage()
                .find(|outer| outer.flags().contains(Flags::TEST))
                .or(is_test_file.then_some(symbol))
        };
        let runnable = reach
            .tests
            .iter()
            .filter(|reached| reached.is_runnable())
            .map(|reached| reached.symbol);
        let mut seen = FxHashSet::default();
        let tests: Vec<_> = origins
            .iter()
            .copied()
            .filter_map(test_around)
            .chain(runnable)
            .filter(|&test| seen.insert(test))
            .collect();

        let mut possible_tests = possible_tests(&origins[..changed], &reach);
        let listed: FxHashSet<_> = tests.iter().map(|test| test.file.id()).collect();
        possible_tests.retain(|file| !listed.contains(&file.id()));
        Ok(Affected {
            callers,
            tests,
            possible_tests,
            stopped_at: reach.stopped_at,
        })
    }
}

fn possible_tests<'a>(changed: &[Symbol<'a>], reach: &Reach<'a>) -> Vec<File<'a>> {
    let functions: Vec<_> = changed
        .iter()
        .copied()
        .filter(|symbol| symbol.kind().is_function())
        .collect();
    let guessed = guesses(&functions)
        .into_iter()
        .filter(|site| site.is_call());
    let top_levels = changed
        .iter()
        .filter(|symbol| symbol.decl == DeclId::MODULE);
    let imports = top_levels
        .flat_map(|module| module.file.importers())
        .map(|import| import.site);
    let users = guessed.chain(imports).map(|site| site.owner());
    let users = users
        .chain(changed.iter().copied())
        .chain(reach.tests.iter().map(|reached| reached.symbol));
    let mut files: Vec<_> = users
        .filter(|user| user.role() == Role::Test)
        .map(|user| user.file)
        .collect();
    files.sort_unstable_by_key(|file| file.path());
    files.dedup();
    files
}
