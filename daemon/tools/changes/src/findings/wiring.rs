//! Uses that a framework led to a symbol, and now leads nowhere: a request whose route is gone, or
//! a name in a string whose symbol was renamed.

use fgd_facts::{Name, ScopeId, path};
use fgd_graph::{LinkRole, Site, Symbol};
use fgd_toolkit::anchor;
use rustc_hash::FxHashSet;

use super::Certainty;
use super::search::Search;
use crate::comparison::Comparison;

impl<'a> Search<'_, 'a> {
    /// Few of these are proofs: a framework may have rules that fgd does not know.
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
                let certainty = Certainty::proved_if(self.is_dead_path(site, old));
                self.add(certainty, site, problem, reason);
            }
        }
    }

    /// Whether `site` is a dotted path straight into the Python module of `old`, which no longer
    /// has that name: `patch("shop.mail.send")`.
    fn is_dead_path(&self, site: Site<'a>, old: Symbol<'a>) -> bool {
        let Some(module) = self.comparison.live.file(old.file.path()) else {
            return false;
        };
        let tail = format!("{}.{}", path::stem(module.path()), old.name());
        let written = site.file.facts().string(site.data().expr);
        let suppliers = [Name::of(old.name()), Name::GLOB, Name::of("__getattr__")];
        let is_bound = |&name: &Name| !module.facts().bound(ScopeId::FILE, name).is_empty();
        // `patch(…, create=True)` makes what is missing.
        let may_create = || {
            let mut uses = site.owner().sites();
            uses.any(|other| other.name() == "create" && !other.has_receiver())
        };
        path::extension(module.path()) == "py"
            && old.parent().is_none()
            && written.is_some_and(|dotted| dotted.ends_with(&tail))
            && !suppliers.iter().any(is_bound)
            && !may_create()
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
