//! Django's settings name code by its dotted path.

use fgd_facts::{DeclKind, Name, ScopeId};
use fgd_graph::DeclRef;
use fgd_graph::wiring::FrameworkId;

use crate::wire::Wirer;

/// A module that sets one of these is a module of settings, whatever it is called.
const SETTINGS: [Name; 6] = [
    Name::of("AUTHENTICATION_BACKENDS"),
    Name::of("INSTALLED_APPS"),
    Name::of("MIDDLEWARE"),
    Name::of("REST_FRAMEWORK"),
    Name::of("ROOT_URLCONF"),
    Name::of("TEMPLATES"),
];

/// The settings whose entries Django runs by itself, each with the text that `django.toml` consumes
/// where it does.
const RUN_LISTS: [(&str, &str); 2] = [("MIDDLEWARE", "request"), ("TEMPLATES", "render")];
const CHANNEL: &str = "django hook";

/// `MIDDLEWARE = ["shop.middleware.Locale"]`
pub fn link_settings(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    let is_set = |&setting: &Name| !facts.bound(ScopeId::FILE, setting).is_empty();
    if !SETTINGS.iter().any(is_set) {
        return;
    }
    for (site, anchor) in facts.anchors() {
        if let Some(dotted) = facts.string(anchor.expr)
            && let Some(named) = wirer.inspector.by_dotted_name(wirer.file, dotted)
            && wirer.inspector.decl(named).kind != DeclKind::Module
        {
            wirer.link(site, named, framework, true);
            provide_if_run(wirer, facts.text(facts[anchor.owner].name), named);
        }
    }
}

fn provide_if_run(wirer: &mut Wirer<'_, '_, '_>, setting: &str, entry: DeclRef) {
    if let Some((_, occasion)) = RUN_LISTS.iter().find(|list| list.0 == setting) {
        wirer.provide(CHANNEL, Name::of(occasion), entry, false);
    }
}
