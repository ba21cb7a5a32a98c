//! Who uses the changed symbols, and which tests reach them.

use fgd_answer::{Context, Limits, Reach, Reached, ToolError};
use fgd_facts::path::Role;
use fgd_facts::{DeclId, Flags};
use fgd_graph::Symbol;
use rustc_hash::FxHashSet;

use super::Findings;
use super::comparison::{Comparison, symbol_in};
use crate::shapes::Status;

pub struct Affected<'a> {
    /// The direct users, tests among them, by path and line. Those with a broken use are not repeated here.
    pub callers: Vec<Reached<'a>>,
    /// Changed and broken tests first, then the nearest.
    pub tests: Vec<Symbol<'a>>,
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
        let present = comparison.rows.iter().filter(|row| row.status != Status::Removed);
        let mut origins: Vec<_> = present.filter_map(|row| symbol_in(comparison.live, row.symbol)).collect();
        let changed = origins.len();
        // What calls a broken function no longer reaches the symbol that changed, and fails all the same.
        let broken: Vec<_> = findings.broken.iter().map(|finding| finding.mention.site.owner()).collect();
        origins.extend(&broken);
        let reach = Reach::of(&origins, Limits { depth: 1, test_search, members: false }, context)?;

        let broken: FxHashSet<_> = broken.into_iter().collect();
        let direct =
            reach.code.iter().chain(&reach.tests).filter(|reached| reached.depth == 1 && reached.origin < changed);
        let mut callers: Vec<_> =
            direct.filter(|reached| !broken.contains(&reached.usage.site.owner())).copied().collect();
        callers.sort_by_key(|reached| {
            (reached.symbol.role() == Role::Test, reached.usage.site.file.path(), reached.usage.site.id)
        });

        let test_around = |symbol: Symbol<'a>| {
            let is_test_file = symbol.decl == DeclId::MODULE && symbol.role() == Role::Test;
            symbol.lineage().find(|outer| outer.flags().contains(Flags::TEST)).or(is_test_file.then_some(symbol))
        };
        let tests =
            origins.iter().copied().filter_map(test_around).chain(reach.tests.iter().map(|reached| reached.symbol));
        let mut seen = FxHashSet::default();
        Ok(Affected { callers, tests: tests.filter(|&test| seen.insert(test)).collect(), stopped_at: reach.stopped_at })
    }
}
