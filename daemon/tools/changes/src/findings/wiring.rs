//! Uses that a framework led to a symbol, and now leads nowhere: a request whose route is gone, or
//! a name in a string whose symbol was renamed.

use fgd_facts::{Form, Name, ScopeId, Span, path};
use fgd_graph::wiring::Route;
use fgd_graph::{LinkRole, Site, Symbol};
use fgd_toolkit::anchor;
use rustc_hash::FxHashSet;

use super::Certainty;
use super::search::{Search, may_override_a_library};
use crate::comparison::Comparison;

impl<'a> Search<'_, 'a> {
    /// Few of these are proofs: a framework may have rules that fgd does not know.
    pub fn lost_framework_edges(&mut self) {
        self.lost_routes();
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

    /// A route can go while its handler stays as it is, when a prefix is edited elsewhere.
    fn lost_routes(&mut self) {
        let Comparison { before, live, .. } = *self.comparison;
        if before.graph.routes() == live.routes() {
            return;
        }
        let live_routes: FxHashSet<_> = live.routes().iter().map(Route::request_line).collect();
        for route in before.graph.routes() {
            let request = route.request_line();
            if !live_routes.contains(&request)
                && let Some(handler) = before.graph.symbol(route.handler)
            {
                self.report_lost_edges(handler, "route", &format!("the route {request} is gone"));
            }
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
                let certainty = Certainty::proved_if(self.is_dead_name(edge.site, site, old));
                self.add(certainty, site, problem, reason);
            }
        }
    }

    /// Whether the string at `site`, which was `earlier`, spells a name that its holder has lost:
    /// `patch("shop.mail.send")`, `[Pages::class, 'show']` or `#[serde(default = "port")]`.
    fn is_dead_name(&self, earlier: Site<'a>, site: Site<'a>, old: Symbol<'a>) -> bool {
        let later = self.comparison.later(old);
        let is_gone = later.is_none_or(|later| later.name() != old.name());
        let is_spelled = site.data().form == Form::InString && site.name() == old.name();
        // `patch(…, create=True)` makes what is missing.
        let may_create = || {
            let mut uses = site.owner().sites();
            uses.any(|other| other.name() == "create" && !other.has_receiver())
        };
        if !is_gone || !is_spelled || wording(earlier) != wording(site) || may_create() {
            return false;
        }
        match old.declaring_type() {
            Some(owner) => {
                let may_be_inherited = !owner.outside_supertypes().is_empty()
                    && (later.is_none() || may_override_a_library(old));
                !may_be_inherited && !self.doubts.about_member(owner, old)
            }
            None => self.has_left_its_module(site, old),
        }
    }

    fn has_left_its_module(&self, site: Site<'a>, old: Symbol<'a>) -> bool {
        let Some(module) = self.comparison.live.file(old.file.path()) else {
            return false;
        };
        let is_bound = |name| !module.facts().bound(ScopeId::FILE, name).is_empty();
        if is_bound(Name::of(old.name())) || self.doubts.about_bare_name(old, site) {
            return false;
        }
        if path::extension(module.path()) != "py" {
            return true;
        }
        // `patch("shop.views.send")` goes by another module, which may have a `send` of its own.
        let (name_before, string) = wording(site);
        let holder = string.rsplit('.').nth(1).unwrap_or(name_before);
        holder == path::stem(module.path())
            && !is_bound(Name::GLOB)
            && !is_bound(Name::of("__getattr__"))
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

/// What says where a name in a string is looked up: the name before it, and the whole string.
fn wording(site: Site<'_>) -> (&str, &str) {
    let facts = site.file.facts();
    let before = facts.uses_in(Span::new(0, site.data().offset)).last();
    let name_before = before.map_or("", |written| facts.text(written.name));
    (
        name_before,
        facts.string(site.data().expr).unwrap_or_default(),
    )
}
