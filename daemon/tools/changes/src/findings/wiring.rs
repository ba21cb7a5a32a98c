//! Uses that a framework led to a symbol, and now leads nowhere: a request whose route is gone, or
//! a name in a string whose symbol was renamed.

use fgd_graph::{LinkRole, Site, Symbol};
use fgd_toolkit::anchor;
use rustc_hash::FxHashSet;

use super::Certainty;
use super::search::Search;
use crate::comparison::Comparison;

impl<'a> Search<'_, 'a> {
    /// None of these is a proof: a framework may have rules that fgd does not know.
    pub fn lost_framework_edges(&mut self) {
        let Comparison { before, live, .. } = *self.comparison;
        // A route can go while its handler stays as it is, when a prefix is edited elsewhere.
        let live_routes: FxHashSet<_> = live
            .routes()
            .iter()
            .map(|route| route.request_line())
            .collect();
        for route in before.graph.routes() {
            let request = route.request_line();
            if !live_routes.contains(&request)
                && let Some(handler) = before.graph.symbol(route.handler)
            {
                self.report_lost_edges(handler, "route", &format!("the route {request} is gone"));
            }
        }
        let comparison = self.comparison;
        for old in comparison
            .rows
            .iter()
            .filter_map(|row| comparison.old_symbol(row))
        {
            let reason = format!("the framework no longer leads these to {}", anchor(old));
            self.report_lost_edges(old, "framework", &reason);
        }
    }

    fn report_lost_edges(&mut self, old: Symbol<'a>, problem: &'static str, reason: &str) {
        for edge in old.incoming() {
            if edge.framework.is_some()
                && edge.role != LinkRole::Candidate
                && let Some(site) = self.later_site_or_anchor(edge.site)
                && self
                    .live_edges
                    .of(site)
                    .iter()
                    .all(|edge| edge.framework.is_none())
            {
                self.add(Certainty::Possible, site, problem, reason);
            }
        }
    }

    /// In an edited file, a string is found again by its text and the symbol around it.
    fn later_site_or_anchor(&self, earlier: Site<'a>) -> Option<Site<'a>> {
        self.comparison.later_site(earlier).or_else(|| {
            let owner = self.comparison.later(earlier.owner())?;
            let file = owner.file;
            let mut anchors = file.facts().anchors().map(|(id, _)| Site { file, id });
            anchors.find(|site| site.owner() == owner && site.name() == earlier.name())
        })
    }
}
