//! What a test names by a symbol: the action of `get :index`, and the model of `create(:story)`.

use fgd_common::pascal_case;
use fgd_facts::{ScopeId, UseId, UseKind};
use fgd_graph::DeclRef;
use fgd_graph::wiring::FrameworkId;

use super::controllers::controller_named;
use crate::wire::Wirer;

pub fn wire(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    let controller = tested_controller(wirer);
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        let first = facts.positional(written.expr).next();
        let Some(name) = first.and_then(|first| facts.string(first)) else {
            continue;
        };
        let target = match facts.text(written.name) {
            _ if written.kind != UseKind::Call => None,
            "get" | "post" | "put" | "patch" | "delete" | "head" => {
                controller.and_then(|controller| wirer.inspector.member(controller, name))
            }
            "create" | "create_list" | "build" | "build_list" | "build_stubbed" | "Fabricate" => {
                wirer.inspector.in_scope(ScopeId::FILE, &pascal_case(name))
            }
            _ => None,
        };
        if let Some(target) = target {
            wirer.link(site, target, framework, false);
        }
    }
}

/// `spec/controllers/admin/quotes_controller_spec.rb` tests `admin/quotes`.
fn tested_controller(wirer: &mut Wirer<'_, '_, '_>) -> Option<DeclRef> {
    let file = wirer.inspector.path(wirer.file);
    let mut folders = ["/controllers/", "/functional/"].into_iter();
    let (_, below) = folders.find_map(|folder| file.split_once(folder))?;
    let (name, _) = below.rsplit_once('_')?;
    controller_named(wirer, name.trim_end_matches("_controller"))
}
