//! Which of a file's uses a library could decide, and which libraries those uses need.

use fgd_facts::{Expr, Form, Name, Use, UseId};

use crate::postings::key;
use crate::resolve::handover::Handovers;
use crate::resolve::{Barrels, Resolver};
use crate::unit::Unit;
use crate::{Graph, Purpose, Verdict, Wanted};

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

impl Resolver<'_> {
    /// The uses of the file to which reading a dependency could give a link.
    pub(super) fn needy_uses(&mut self, verdicts: &[Verdict]) -> Vec<UseId> {
        if self.wanted.is_empty() {
            return Vec::new();
        }
        let facts = self.home.facts();
        let mut handovers = Handovers::default();
        let mut needy = Vec::new();
        for ((id, site), &verdict) in (0..).map(UseId).zip(&facts.uses).zip(verdicts) {
            if is_undecided(site, verdict)
                && self.is_project_name(facts.name(site.name))
                && self.may_lead_to_project(site, verdict, &mut handovers)
            {
                needy.push(id);
            }
        }
        needy
    }

    fn is_project_name(&mut self, name: Name) -> bool {
        let is_declared = self.has_files_under(key::symbols(name));
        // Only the first symbol of a name makes a difference, and common names have many.
        if !is_declared {
            self.depend(key::symbols(name));
        }
        is_declared
    }

    fn has_files_under(&self, key: Name) -> bool {
        self.graph.declared.files(key).next().is_some()
    }

    /// Whether an unread library on the way to a use could lead it to the project.
    fn may_lead_to_project(&mut self, site: &Use, verdict: Verdict, known: &mut Handovers) -> bool {
        // A library's own types pick an overload, and the project's extensions of them.
        let facts = self.home.facts();
        let name = facts.name(site.name);
        if verdict == Verdict::Ambiguous || self.has_files_under(key::added_members(name)) {
            return true;
        }
        let file = self.home.id;
        let start = facts.receiver(site.expr).unwrap_or(facts.callee(site.expr));
        self.within_limits(|this| this.follows_handover(file, start, known)) == Some(true)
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
