//! A handler of a Spring controller renders the template whose name it returns.

use fgd_facts::{Expr, ExprId, Facts, UseId, UseKind};
use fgd_graph::DeclRef;
use fgd_graph::wiring::FrameworkId;

use crate::wire::{Value, Wirer};

const CHANNEL: &str = "thymeleaf template";

pub fn link_views(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        let is_mapping = facts.text(written.name).ends_with("Mapping");
        if written.kind != UseKind::Decorator || !is_mapping {
            continue;
        }
        let handler = DeclRef {
            file: wirer.file,
            id: written.owner,
        };
        if !renders_views(wirer, handler) {
            continue;
        }
        for returned in alternatives(facts, facts[handler.id].value) {
            if let Some(name) = wirer.text(&Value::Expr(wirer.file, returned)) {
                wirer.render(site, CHANNEL, &name, framework);
            }
        }
    }
}

/// What a `@RestController` or a `@ResponseBody` returns is the response itself.
fn renders_views(wirer: &mut Wirer<'_, '_, '_>, handler: DeclRef) -> bool {
    let class = wirer.inspector.enclosing_type(handler);
    let mut has = |decl: DeclRef, annotation: &str| {
        let mut annotations = wirer.facts.annotations_of(decl.id);
        annotations.any(|expr| wirer.is_one_of(decl.file, expr, &[annotation]))
    };
    class.is_some_and(|class| has(class, "org.springframework.stereotype.Controller"))
        && !has(
            handler,
            "org.springframework.web.bind.annotation.ResponseBody",
        )
}

/// The values of a function's `return` statements.
fn alternatives(facts: &Facts, returned: ExprId) -> Vec<ExprId> {
    let mut pending = vec![returned];
    let mut values = Vec::new();
    while let Some(value) = pending.pop() {
        match facts[value] {
            Expr::Union(first, second) | Expr::Cases(first, second) => {
                pending.extend([first, second]);
            }
            _ => values.push(value),
        }
    }
    values
}
