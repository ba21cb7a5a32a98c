//! Rails names its controllers, actions and URL helpers by convention.

mod controllers;
mod routes;
mod scope;
mod specs;
mod views;

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclKind, UseId, UseKind};
use fgd_graph::wiring::{Destination, FrameworkId, Request};

pub use self::views::link_views;
use crate::wire::Wirer;

pub fn wire(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let path = wirer.inspector.path(wirer.file);
    if path.ends_with("config/routes.rb") || path.contains("config/routes/") {
        return routes::read(wirer, framework);
    }
    add_path_helpers(wirer, framework);
    link_instance_methods(wirer, framework);
    if path::role(path) == Role::Test {
        specs::wire(wirer, framework);
    }
}

/// A service or a mailer is called as a class, and its base passes the call on to a new instance:
/// `Refund.call` may run `Refund#call`.
fn link_instance_methods(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let file = wirer.file;
    let facts = wirer.facts;
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        let inspector = &mut *wirer.inspector;
        if written.kind == UseKind::Call
            && let Some(receiver) = facts.receiver(written.expr)
            && let Some(class) = inspector.named(file, receiver)
            && inspector.decl(class).kind == DeclKind::Class
            && let Some(method) = inspector.member(class, facts.text(written.name))
            && inspector.owner(method) == class
            && let called = inspector.named(file, facts.callee(written.expr))
            && called.is_none_or(|called| inspector.owner(called) != class)
        {
            wirer.link(site, method, framework, false);
        }
    }
}

/// `edit_quote_path(quote)` names the route `edit_quote`.
fn add_path_helpers(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        let name = facts.text(written.name);
        let route = name.strip_suffix("_path").or(name.strip_suffix("_url"));
        let callee = facts.callee(written.expr);
        if let Some(route) = route
            && matches!(written.kind, UseKind::Call | UseKind::Read)
            && wirer.inspector.named(wirer.file, callee).is_none()
        {
            wirer.wiring.requests.push(Request {
                site,
                destination: Destination::Route(route.to_owned()),
                framework: Some(framework),
                is_proved: facts.receiver(written.expr).is_none(),
            });
        }
    }
}
