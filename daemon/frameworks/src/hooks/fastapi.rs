//! A parameter with `Depends(provider)` gets what the provider returns.

use fgd_facts::{Expr, ExprId, FileId, UseId, UseKind};
use fgd_graph::DeclRef;
use fgd_graph::wiring::{FrameworkId, Injection};

use super::PYTHON_GENERATORS;
use crate::wire::{Value, Wirer};

const DEPENDS: &[&str] = &[
    "fastapi.Depends",
    "fastapi.Security",
    "fastapi.params.Depends",
];

/// With `CurrentUser = Annotated[User, Depends(load_user)]`, a parameter `user: CurrentUser` runs
/// `load_user` and does not name it.
pub fn link_dependencies(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        if written.kind != UseKind::Type || !facts[written.owner].kind.is_function() {
            continue;
        }
        let Some(alias) = wirer.inspector.named(wirer.file, written.expr) else {
            continue;
        };
        for annotation in wirer.annotations(alias) {
            if let Some(provider) = provider_in(wirer, annotation.file, annotation.expr) {
                wirer.link(site, provider, framework, true);
            }
        }
    }
}

/// `db=Depends(open_db)`
pub fn injection(wirer: &mut Wirer<'_, '_, '_>, param: DeclRef) -> Option<Injection> {
    let default = wirer.inspector.decl(param).value;
    Some(Injection {
        providers: vec![provider_in(wirer, param.file, default)?],
        wrappers: PYTHON_GENERATORS,
    })
}

fn provider_in(wirer: &mut Wirer<'_, '_, '_>, file: FileId, call: ExprId) -> Option<DeclRef> {
    let facts = wirer.inspector.facts(file);
    if !matches!(facts[call], Expr::Call { .. }) || !wirer.is_one_of(file, call, DEPENDS) {
        return None;
    }
    let argument = facts.positional(call).next()?;
    wirer.declaration(&Value::Expr(file, argument))
}
