//! Which view an action or a `render` runs.

use fgd_facts::{ExprId, Facts, UseId, UseKind, path};
use fgd_graph::wiring::FrameworkId;

use crate::wire::Wirer;

const CHANNEL: &str = "rails view";

pub fn link_views(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    let file = wirer.inspector.path(wirer.file);
    let is_view = below(file, "app/views/").is_some();
    let folder = views_folder(file).unwrap_or_default();
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        let names = match (facts.callee_name(written.expr), written.kind) {
            ("default_render", UseKind::Read) => {
                // Unless its controller chooses another layout, or it answers with no page.
                if file.ends_with("_controller.rb") {
                    let layout = wirer.render(site, CHANNEL, "layouts/application", framework);
                    layout.is_proved = false;
                }
                let action = facts.text(facts[written.owner].name);
                vec![format!("{folder}/{action}")]
            }
            ("render" | "render_to_string", UseKind::Call) => {
                let own = wirer
                    .inspector
                    .named(wirer.file, facts.callee(written.expr));
                if own.is_some() {
                    continue;
                }
                rendered(facts, written.expr, folder, is_view)
            }
            _ => continue,
        };
        for name in names {
            wirer.render(site, CHANNEL, &name, framework);
        }
    }
}

/// The folder below `app/views` in which a name with no slash is looked for.
fn views_folder(file: &str) -> Option<&str> {
    let of_view = below(file, "app/views/").map(path::parent);
    let of_mailer = || below(file, "app/mailers/")?.strip_suffix(".rb");
    let of_controller = || below(file, "app/controllers/")?.strip_suffix("_controller.rb");
    of_view.or_else(of_mailer).or_else(of_controller)
}

fn below<'p>(file: &'p str, folder: &str) -> Option<&'p str> {
    Some(file.rsplit_once(folder)?.1)
}

/// In a view, `render "row"` is the partial `_row`. In a controller it is the view `row`.
fn rendered(facts: &Facts, call: ExprId, folder: &str, is_view: bool) -> Vec<String> {
    let first = facts.positional(call).next().map(|name| (name, is_view));
    let options = facts.entries(call).filter_map(|(key, name)| match key {
        "partial" => Some((name, true)),
        "template" | "action" => Some((name, false)),
        "layout" if is_view => Some((name, true)),
        _ => None,
    });
    let names = first.into_iter().chain(options);
    let paths = names.filter_map(|(name, is_partial)| {
        let name = facts.string(name)?.trim_start_matches('/');
        let (folder, name) = name.rsplit_once('/').unwrap_or((folder, name));
        Some(format!(
            "{folder}/{}{name}",
            if is_partial { "_" } else { "" }
        ))
    });
    paths.collect()
}
