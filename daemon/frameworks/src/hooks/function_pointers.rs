//! A call through a field may run each function that an initialiser puts in that field.
//!
//! ```c
//! static const struct verb verbs[] = { { "push", do_push }, { .run = do_pull } };
//! verbs[i].run(1);
//! ```

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, UseId, UseKind};
use fgd_graph::DeclRef;
use fgd_graph::wiring::{Consumer, FrameworkId, Provider};

use crate::wire::Wirer;

pub fn link_tables(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let facts = wirer.facts;
    let file = wirer.file;
    for (id, variable) in (0..).map(DeclId).zip(&facts.decls) {
        if !facts.items(variable.value).is_empty()
            && let Some(class) = wirer.inspector.class_of_declaration(DeclRef { file, id })
        {
            provide(wirer, class, variable.value);
        }
    }
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        if written.kind == UseKind::Call
            && facts.receiver(written.expr).is_some()
            && let Some(field) = wirer.inspector.named(file, facts.callee(written.expr))
            && wirer.inspector.decl(field).kind == DeclKind::Field
        {
            let key = wirer.inspector.identity(field);
            wirer.wiring.consumers.push(Consumer {
                key,
                site,
                framework,
                is_proved: false,
            });
        }
    }
}

/// `initialiser` is that of a `class`, or of an array of them.
fn provide(wirer: &mut Wirer<'_, '_, '_>, class: DeclRef, initialiser: ExprId) {
    let facts = wirer.facts;
    let items = facts.items(initialiser);
    if matches!(facts[initialiser], Expr::Tuple(_)) {
        return items.iter().for_each(|&row| provide(wirer, class, row));
    }
    let fields = wirer
        .inspector
        .members_of_kind(class, |kind| kind == DeclKind::Field);
    let mut position = 0;
    for &item in items {
        let mut value = item;
        // The items after a designated one go on from there.
        if let Expr::Named { name, value: named } = facts[item] {
            let is_named = |&field: &DeclRef| wirer.inspector.name(field) == facts.text(name);
            position = fields.iter().position(is_named).unwrap_or(fields.len());
            value = named;
        }
        if let Some(&field) = fields.get(position) {
            provide_field(wirer, field, value);
        }
        position += 1;
    }
}

fn provide_field(wirer: &mut Wirer<'_, '_, '_>, field: DeclRef, value: ExprId) -> Option<()> {
    if !wirer.facts.items(value).is_empty() {
        let class = wirer.inspector.class_of_declaration(field)?;
        provide(wirer, class, value);
        return Some(());
    }
    let function = wirer.inspector.named(wirer.file, value)?;
    if wirer.inspector.decl(function).kind == DeclKind::Function {
        let function = wirer.inspector.implementation(function);
        let provider = Provider {
            key: wirer.inspector.identity(field),
            symbol: wirer.inspector.symbol(function)?,
            is_proved: false,
        };
        wirer.wiring.providers.push(provider);
    }
    Some(())
}
