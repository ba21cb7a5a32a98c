//! Rails names its controllers, actions and URL helpers by convention.

mod routes;
mod views;

use fgd_facts::{UseId, UseKind};
use fgd_graph::wiring::{Destination, FrameworkId, Request};

pub use self::views::link_views;
use crate::wire::Wirer;

pub fn wire(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let path = wirer.inspector.path(wirer.file);
    if path.ends_with("config/routes.rb") || path.contains("config/routes/") {
        // Here `get "/quotes"` declares a route, and sends no request.
        wirer.wiring.requests.clear();
        return routes::read(wirer, framework);
    }
    // `edit_quote_path(quote)` names the route `edit_quote`.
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
