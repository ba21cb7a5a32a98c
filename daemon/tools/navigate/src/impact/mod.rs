//! `impact_analysis`: what a change to a symbol can break, and which tests would show it.

mod page;
mod test_files;
mod text;

use fgd_facts::path::Role;
use fgd_graph::{File, Symbol};
use fgd_toolkit::catalogue::ImpactAnalysis;
use fgd_toolkit::{
    Account, Context, Definitions, Format, Limits, Reach, Reached, Reply, Roles, ToolError, Window,
    named_symbols, product_first,
};
use rustc_hash::FxHashSet;

use self::test_files::TestFiles;
use crate::unproved::account_of;

/// How many symbols are followed beyond `max_depth` for the rows of single tests, which only JSON
/// has.
const TEST_ROW_SEARCH: usize = 48;
/// How many symbols are followed in search of test files, unless the call asks for those.
const QUICK_TEST_SEARCH: usize = 8;
/// Who asks for more steps than these has time for a search for tests that goes to the end.
const USUAL_DEPTH: u32 = 2;
/// The default limits of a list, and of the test files when they are all that is asked for.
const ROWS: usize = 40;
const TEST_FILES: usize = 150;

/// What depends on one definition. Each list is nearest first.
struct Dependants<'c> {
    callers: Vec<Reached<'c>>,
    uses: Vec<Reached<'c>>,
    indirect: Vec<Reached<'c>>,
    tests: Vec<Reached<'c>>,
    /// The last step at which tests were looked for, if more lie beyond.
    stopped_at: Option<u32>,
    overriders: Vec<Symbol<'c>>,
}

impl<'c> Dependants<'c> {
    fn of(
        symbol: Symbol<'c>,
        limits: Limits,
        context: &Context<'_>,
    ) -> Result<Dependants<'c>, ToolError> {
        let Reach {
            mut code,
            mut tests,
            stopped_at,
        } = Reach::of(&[symbol], limits, context)?;
        let place = |reached: &Reached<'c>| (reached.usage.site.file.path(), reached.usage.site.id);
        let mut roles = Roles::default();
        code.sort_by_cached_key(|reached| {
            (
                reached.depth,
                roles.of_file(reached.symbol.file).max(Role::Other),
                place(reached),
            )
        });
        // What can be run comes before the helpers and fixtures that lie among the tests.
        tests.sort_by_cached_key(|reached| (!reached.is_runnable(), reached.depth, place(reached)));
        let indirect = code.split_off(code.partition_point(|reached| reached.depth == 1));
        let (callers, uses) = code
            .into_iter()
            .partition(|reached| reached.usage.is_call());
        let mut overriders = symbol.overriders();
        overriders.sort_by_cached_key(|method| product_first(method.file.path()));
        Ok(Dependants {
            callers,
            uses,
            indirect,
            tests,
            stopped_at,
            overriders,
        })
    }

    fn all(&self) -> impl Iterator<Item = &Reached<'c>> {
        [&self.callers, &self.uses, &self.indirect, &self.tests]
            .into_iter()
            .flatten()
    }
}

pub fn run(arguments: ImpactAnalysis, context: &Context<'_>) -> Result<Reply, ToolError> {
    let written = named_symbols(arguments.symbol.as_deref(), &arguments.symbols)?;
    let named = written.iter().map(|it| Definitions::find(it, context));
    let named: Vec<_> = named.collect::<Result<_, _>>().map_err(with_empty_lists)?;
    let mut account = Account::default();
    for definitions in &named {
        account.merge(account_of(definitions, context)?);
    }
    let definitions = Definitions::joined(named);
    let depth = u32::try_from(arguments.max_depth.max(1)).unwrap_or(u32::MAX);
    let limits = Limits {
        depth,
        test_search: match context.settings.format {
            Format::Json => TEST_ROW_SEARCH / definitions.examined.len(),
            Format::Text | Format::Document => 0,
        },
        members: true,
    };
    let dependants = definitions
        .examined
        .iter()
        .map(|&symbol| Dependants::of(symbol, limits, context));
    let allowance = if arguments.tests || depth > USUAL_DEPTH {
        usize::MAX
    } else {
        QUICK_TEST_SEARCH
    };
    let found = Found {
        symbol: &written.join(", "),
        dependants: dependants.collect::<Result<_, _>>()?,
        test_files: TestFiles::of(&definitions.examined, allowance, context)?,
        only_tests: arguments.tests,
        is_paged: arguments.limit.is_some(),
        importers: importers(&definitions.examined),
        definitions,
        account,
        context,
    };
    let rows = if arguments.tests { TEST_FILES } else { ROWS };
    let window = Window::new(arguments.offset, arguments.limit.unwrap_or(rows));
    Ok(Reply::page(window, context, |window| found.page(window)))
}

/// A miss keeps the shape of an answer in JSON.
fn with_empty_lists(error: ToolError) -> ToolError {
    if error.kind != fgd_toolkit::ErrorKind::NotFound {
        return error;
    }
    let hint = error.message.clone();
    let none = [(); 0].as_slice();
    let error = error
        .with("error", "not_found")
        .with("hint", hint)
        .with("impact", serde_json::json!({"HIGH": [], "MEDIUM": []}));
    error
        .with("tests", none)
        .with("import_dependents", none)
        .with("total_affected", 0)
}

fn importers<'c>(symbols: &[Symbol<'c>]) -> Vec<&'c str> {
    let mut seen = FxHashSet::default();
    let files = symbols
        .iter()
        .map(|symbol| symbol.file)
        .filter(|file| seen.insert(file.id()));
    let mut importers: Vec<_> = files
        .flat_map(File::importers)
        .map(|import| import.site.file.path())
        .collect();
    importers.sort_unstable();
    importers.dedup();
    importers.sort_by_cached_key(|path| product_first(path));
    importers
}

struct Found<'c> {
    symbol: &'c str,
    definitions: Definitions<'c>,
    dependants: Vec<Dependants<'c>>,
    test_files: TestFiles<'c>,
    /// The text leaves out all but the tests.
    only_tests: bool,
    /// The call has set a limit, so the text pages through the unlikely test files too.
    is_paged: bool,
    account: Account<'c>,
    importers: Vec<&'c str>,
    context: &'c Context<'c>,
}
