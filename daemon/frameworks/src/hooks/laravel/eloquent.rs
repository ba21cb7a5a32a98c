//! On an Eloquent model, `Trip::upcoming()` runs `scopeUpcoming`, and `$trip->full_name` runs
//! `getFullNameAttribute`.

use fgd_common::pascal_case;
use fgd_facts::{Expr, ExprId, UseId, UseKind};
use fgd_graph::DeclRef;
use fgd_graph::wiring::FrameworkId;

use crate::wire::Wirer;

pub fn link_scopes(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        let Some(receiver) = facts.receiver(written.expr) else {
            continue;
        };
        let Some(model) = queried_model(wirer, receiver) else {
            continue;
        };
        let name = pascal_case(facts.text(written.name));
        let declared = match written.kind {
            UseKind::Call => format!("scope{name}"),
            _ if written.access.writes() => format!("set{name}Attribute"),
            _ => format!("get{name}Attribute"),
        };
        if let Some(method) = wirer.inspector.member(model, &declared) {
            wirer.link(site, method, framework, true);
        }
    }
}

/// The model that a chain such as `Trip::where(…)->latest()` starts from.
fn queried_model(wirer: &mut Wirer<'_, '_, '_>, receiver: ExprId) -> Option<DeclRef> {
    let facts = wirer.facts;
    let mut links = std::iter::successors(Some(receiver), |&link| match facts[link] {
        Expr::Call { .. } => facts.receiver(link),
        _ => None,
    });
    let (start, class) =
        links.find_map(|link| Some((link, wirer.inspector.class_of(wirer.file, link)?)))?;
    let bases = wirer.inspector.outside_paths(wirer.file, start);
    let is_model = |base: &String| base.starts_with("Illuminate.");
    bases.iter().any(is_model).then_some(class)
}
