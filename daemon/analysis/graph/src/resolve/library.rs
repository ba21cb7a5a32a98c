//! Which libraries a file needs. Links never lead into one, so the uses are resolved again when
//! somebody asks.

use std::cell::Cell;

use fgd_facts::{Expr, Extensions, Form, Name, Use, UseId};

use crate::postings::key;
use crate::resolve::types::ty::Ty;
use crate::resolve::{Barrels, Resolver};
use crate::unit::Unit;
use crate::{Graph, Purpose, Verdict, Wanted};

/// The uses of `unit` for which libraries are worth reading.
pub fn needy_uses(
    graph: &Graph,
    unit: &Unit,
    verdicts: &[Verdict],
    purpose: Purpose<'_>,
    barrels: &Barrels,
) -> Vec<UseId> {
    let facts = unit.facts();
    let mut resolver = None;
    let is_needy = |&id: &UseId| {
        let site = &facts[id];
        let verdict = verdicts[id.index()];
        let name = facts.name(site.name);
        if let Purpose::Showing(names) = purpose {
            return verdict != Verdict::Resolved && names.contains(&name);
        }
        if !is_undecided(site, verdict) || !is_project_name(graph, name) {
            return false;
        }
        let resolver = resolver.get_or_insert_with(|| Resolver::new(graph, unit, barrels));
        resolver.within_limits(|this| this.may_lead_to_project(site, verdict)) == Some(true)
    };
    let uses = (0..facts.uses.len() as u32).map(UseId);
    uses.filter(is_needy).collect()
}

/// The unread dependencies that stand in the way of `uses`.
pub fn wanted_by(
    graph: &Graph,
    unit: &Unit,
    verdicts: &[Verdict],
    uses: &[UseId],
    purpose: Purpose<'_>,
    barrels: &Barrels,
) -> Vec<Wanted> {
    let mut resolver = Resolver::new(graph, unit, barrels);
    resolver.reads_summaries = matches!(purpose, Purpose::Linking);
    for &id in uses {
        let site = &unit.facts()[id];
        resolver.within_limits(|resolver| match purpose {
            Purpose::Linking => resolver.explore(site, verdicts[id.index()]),
            Purpose::Showing(_) => {
                resolver.named_by(site);
            }
        });
    }
    resolver.wanted
}

/// Whether a library's types could yet lead the use to a symbol that has its name.
fn is_undecided(site: &Use, verdict: Verdict) -> bool {
    let is_unproved = verdict.is_open() || verdict == Verdict::Ambiguous;
    is_unproved && !site.kind.is_import() && site.form != Form::Keyword
}

fn is_project_name(graph: &Graph, name: Name) -> bool {
    graph.declared.files(key::symbols(name)).next().is_some()
}

impl Resolver<'_> {
    /// Whether reading a dependency could give one of the file's uses a link. The file comes to
    /// depend on the names that would make it so if the project declared them.
    pub(super) fn may_gain_from_libraries(&mut self, verdicts: &[Verdict]) -> bool {
        if self.wanted.is_empty() {
            return false;
        }
        let facts = self.home.facts();
        let mut may_gain = false;
        for (site, &verdict) in facts.uses.iter().zip(verdicts) {
            if !is_undecided(site, verdict) {
                continue;
            }
            let name = facts.name(site.name);
            if is_project_name(self.graph, name) {
                may_gain = true;
            } else {
                self.depend(key::symbols(name));
            }
        }
        may_gain
    }

    /// Whether an unread library on the way to a use could lead it to the project.
    fn may_lead_to_project(&mut self, site: &Use, verdict: Verdict) -> bool {
        // A library's own types pick an overload, and the project's extensions of them.
        let extends_libraries = matches!(
            self.rules.extensions,
            Extensions::Imported | Extensions::TraitScoped
        );
        if extends_libraries || verdict == Verdict::Ambiguous {
            return true;
        }
        // In a memo of its own, all that was evaluated lies on the way to this use.
        let may_lead = Cell::new(false);
        self.wanted.clear();
        self.supposing(&[], |this| {
            this.explore(site, verdict);
            may_lead.set(!this.wanted.is_empty() && this.has_handed_over());
            Ty::Unknown
        });
        may_lead.get()
    }

    /// Works out as much of a use as decides whether it is the project's. For a member that is the
    /// receiver: one that turns out to be a library's needs no search through its ancestors.
    fn explore(&mut self, site: &Use, verdict: Verdict) {
        let file = self.home.id;
        let call = self.call(file, site.expr);
        let named = call.map_or(site.expr, |call| call.callee);
        match (call, self.expr(file, named)) {
            (Some(call), _) if verdict == Verdict::Ambiguous => self.fitting(call),
            (_, Expr::Member { base, .. }) => self.value(file, base),
            _ => self.named_by(site).found,
        };
    }
}
