//! Who uses the changed symbols.

use fgd_diff::Status;
use fgd_facts::UseKind;
use fgd_facts::path::Role;
use fgd_toolkit::{Context, Mention, Repeats, ToolError, UsageSearch};
use rustc_hash::FxHashSet;

use crate::comparison::Comparison;
use crate::findings::Findings;

/// One use for each direct user, product code first, by path and line. A user with a broken use is
/// not repeated here.
pub fn of<'a>(
    comparison: &Comparison<'a>,
    findings: &Findings<'a>,
    context: &'a Context<'a>,
) -> Result<Vec<Mention<'a>>, ToolError> {
    let mut uses = Vec::new();
    let mut search = UsageSearch::new(Repeats::Dropped);
    for row in &comparison.rows {
        context.check_cancelled()?;
        let Some(changed) = comparison.live_symbol(row) else {
            continue;
        };
        for usage in search.of(changed) {
            let only_names_it = row.status == Status::Body && usage.site.kind() == UseKind::Type;
            if !only_names_it && usage.site.owner() != changed {
                uses.push(usage);
            }
        }
    }
    // A user is listed with a call, if it has one.
    uses.sort_by_key(|usage| !usage.is_call());
    let mut listed: FxHashSet<_> = findings
        .broken
        .iter()
        .map(|finding| finding.site().owner())
        .collect();
    let mut sites: Vec<_> = uses
        .iter()
        .map(|usage| usage.site)
        .filter(|site| listed.insert(site.owner()))
        .collect();
    sites.sort_by_cached_key(|site| (site.owner().role() == Role::Test, site.file.path(), site.id));
    Ok(sites
        .into_iter()
        .map(|site| Mention::new(site, context))
        .collect())
}
