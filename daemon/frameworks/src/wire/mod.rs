//! Applies the rules to one file.

mod channels;
mod file_routes;
mod holders;
mod requests;
mod resources;
mod routers;
mod routes;
mod strings;
mod subjects;
mod symbols;
mod templates;
mod values;

use fgd_facts::{Facts, FileId, UseId};
use fgd_graph::wiring::{FrameworkId, FrameworkLink, Wiring};
use fgd_graph::{DeclRef, Inspector};
use rustc_hash::FxHashSet;

use self::holders::Holders;
pub use self::requests::method_in;
use self::routers::Routers;
pub use self::strings::HOLE;
pub use self::subjects::{Subject, SubjectKind};
pub use self::values::Value;
use crate::hooks;
use crate::rules::{Rule, RuleSet};

/// How many names, calls and wrappers are followed to find a value.
const MAX_STEPS: usize = 12;

/// The state while one file is wired.
pub struct Wirer<'w, 'r, 'g> {
    pub inspector: &'w mut Inspector<'r, 'g>,
    pub file: FileId,
    pub facts: &'g Facts,
    pub wiring: Wiring,
    /// The calls whose meaning a hook has found, so that they are taken for no requests.
    pub claimed: FxHashSet<UseId>,
    rules: &'static RuleSet,
    routers: Routers,
    holders: Option<Holders>,
}

pub fn wire_file(inspector: &mut Inspector<'_, '_>) -> Wiring {
    let file = inspector.file();
    let Some(mut wirer) = Wirer::new(inspector, file) else {
        return Wiring::default();
    };
    let mut unmatched = Vec::new();
    for subject in wirer.subjects() {
        let mut is_applied = false;
        for (rule, path) in wirer.rules_for(&subject) {
            is_applied |= wirer.apply(rule, &subject.matched_as(path));
        }
        if !is_applied {
            unmatched.push(subject);
        }
    }
    for &(hook, framework) in &wirer.rules.hooks {
        hooks::run(hook, framework, &mut wirer);
    }
    unmatched.retain(|subject| !wirer.claimed.contains(&subject.site));
    for subject in &unmatched {
        wirer.likely_request(subject);
        wirer.pass_routers(subject);
    }
    wirer.add_file_routes();
    wirer.add_file_prefix();
    wirer.add_template_names();
    wirer.wiring
}

impl<'w, 'r, 'g> Wirer<'w, 'r, 'g> {
    /// `None` where the language of `file` has no rules.
    pub fn new(inspector: &'w mut Inspector<'r, 'g>, file: FileId) -> Option<Self> {
        Some(Wirer {
            rules: RuleSet::of(inspector.rules(file).realm)?,
            facts: inspector.facts(file),
            file,
            inspector,
            wiring: Wiring::default(),
            claimed: FxHashSet::default(),
            routers: Routers::default(),
            holders: None,
        })
    }

    /// Whether the code has what the rule needs.
    fn apply(&mut self, rule: &Rule, subject: &Subject) -> bool {
        let mut is_applied = false;
        if rule.router.is_some() {
            // The routes that are added to a router find it through their receivers.
            self.routers.are_in_use = true;
            is_applied = true;
        }
        if let Some(route) = &rule.route {
            is_applied |= self.add_routes(route, rule, subject).is_some();
        }
        if let Some(mount) = &rule.mount {
            is_applied |= self.add_mount(mount, subject).is_some();
        }
        if let Some(request) = &rule.request {
            is_applied |= self.add_request(request, rule, subject).is_some();
        }
        if let Some(symbols) = &rule.link {
            for target in self.symbols(symbols, subject) {
                let site = self.site_of(target, symbols, subject);
                self.link(site, target, rule.framework, !rule.likely);
                is_applied = true;
            }
        }
        if let Some(provide) = &rule.provide {
            is_applied |= self.add_providers(provide, rule, subject);
        }
        if let Some(key) = &rule.consume {
            is_applied |= self.add_consumers(key, rule, subject);
        }
        is_applied
    }

    /// Records that the framework takes `site` to `target`.
    pub fn link(&mut self, site: UseId, target: DeclRef, framework: FrameworkId, is_proved: bool) {
        if let Some(target) = self.inspector.symbol(target) {
            self.wiring.links.push(FrameworkLink {
                site,
                target,
                framework,
                is_proved,
            });
        }
    }
}
