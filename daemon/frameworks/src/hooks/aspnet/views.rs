//! Where ASP.NET looks for the view that `View()` or a partial names.

use fgd_facts::{UseId, UseKind, path};
use fgd_graph::DeclRef;
use fgd_graph::wiring::FrameworkId;

use crate::wire::Wirer;

const RENDERERS: &str = "View PartialView Partial PartialAsync RenderPartial RenderPartialAsync";

pub fn link_views(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        let callee = facts.callee_name(written.expr);
        if written.kind != UseKind::Call
            || !RENDERERS.split(' ').any(|known| known == callee)
            || wirer
                .inspector
                .named(wirer.file, facts.callee(written.expr))
                .is_some()
        {
            continue;
        }
        let first = facts.positional(written.expr).next();
        // `View()` and `View(order)` take the name of their action.
        let action = facts.text(facts[written.owner].name);
        let name = first.and_then(|it| facts.string(it)).unwrap_or(action);
        let candidates = candidates(wirer.inspector.path(wirer.file), name);
        if let Some(file) = candidates.iter().find_map(|it| wirer.inspector.file_at(it)) {
            wirer.link(site, DeclRef::module(file), framework, true);
        }
    }
}

/// The paths that the view `name` may have, the likeliest first.
fn candidates(caller: &str, name: &str) -> Vec<String> {
    let name = name
        .trim_start_matches(['~', '/'])
        .trim_end_matches(".cshtml");
    let controller = path::stem(caller).strip_suffix("Controller");
    let own = controller.map(|controller| format!("Views/{controller}/"));
    let folders = [
        own.as_deref().unwrap_or(""),
        "",
        "Views/Shared/",
        "Pages/Shared/",
    ];
    let views = folders.map(|folder| format!("{folder}{name}.cshtml"));
    let roots = path::ancestors(caller);
    let paths = roots.flat_map(|root| views.iter().filter_map(move |view| path::join(root, view)));
    paths.collect()
}
