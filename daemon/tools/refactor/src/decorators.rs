//! What decorators say of a symbol.

use fgd_facts::{Expr, UseKind};
use fgd_graph::Symbol;

/// Whether a decorator, an annotation or an attribute may hand it to a framework.
pub fn is_registered(symbol: Symbol<'_>) -> bool {
    let facts = symbol.file.facts();
    let written = facts
        .annotations_of(symbol.decl)
        .map(|annotation| match facts[annotation] {
            Expr::Call { callee, .. } => facts.last_name(callee),
            _ => facts.last_name(annotation),
        });
    let name_start = symbol.detail().name.start;
    let head = symbol
        .sites()
        .take_while(|it| it.data().offset < name_start);
    let decorators = head.filter(|site| site.kind() == UseKind::Decorator);
    let mut names = written.chain(decorators.map(|site| site.name()));
    let inert = symbol
        .file
        .rules()
        .conventions
        .implicit_uses
        .inert_annotations;
    // `@Override` registers nothing, though it may be the only sign of a library's method.
    let override_marks = symbol.file.rules().conventions.naming.override_marks;
    let overrides_the_projects_own = |name: &str| {
        override_marks.has(&format!("@{name}")) && !symbol.directly_overridden().is_empty()
    };
    names.any(|name| !inert.has(name) && !overrides_the_projects_own(name))
}
