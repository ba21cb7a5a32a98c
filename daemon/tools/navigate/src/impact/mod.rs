//! `impact_analysis`: what a change to a symbol can break, and which tests would show it.

mod page;
mod text;

use fgd_facts::path::Role;
use fgd_graph::{File, Symbol};
use fgd_toolkit::catalogue::ImpactAnalysis;
use fgd_toolkit::{
    Account, Context, Definitions, Limits, Reach, Reached, Reply, Roles, ToolError, Window,
    product_first,
};
use rustc_hash::FxHashSet;

use crate::unproved::account_of;

/// How many symbols are followed beyond `max_depth` in search of tests.
const TEST_SEARCH: usize = 48;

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
    let definitions = Definitions::find(&arguments.symbol, context).map_err(with_empty_lists)?;
    let depth = u32::try_from(arguments.max_depth.max(1)).unwrap_or(u32::MAX);
    let limits = Limits {
        depth,
        test_search: TEST_SEARCH / definitions.examined.len(),
        members: true,
    };
    let dependants = definitions
        .examined
        .iter()
        .map(|&symbol| Dependants::of(symbol, limits, context));
    let dependants = dependants.collect::<Result<Vec<_>, _>>()?;
    let account = account_of(&definitions, context)?;
    let importers = importers(&definitions.examined);
    let found = Found {
        symbol: &arguments.symbol,
        definitions,
        dependants,
        account,
        importers,
        context,
    };
    let window = Window::new(arguments.offset, arguments.limit);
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
    account: Account<'c>,
    importers: Vec<&'c str>,
    context: &'c Context<'c>,
}
