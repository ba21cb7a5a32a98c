//! Laravel's routes, and the methods that it finds by their names and folders.

mod eloquent;
mod resources;
mod routes;

use fgd_facts::{DeclId, DeclKind, Name, path};
use fgd_graph::DeclRef;
use fgd_graph::wiring::FrameworkId;

use crate::wire::{Value, Wirer};

pub fn wire(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    eloquent::link_scopes(wirer, framework);
    routes::read(wirer, framework);
    for (id, decl) in (0..).map(DeclId).zip(&wirer.facts.decls) {
        if decl.kind == DeclKind::Method && wirer.facts.text(decl.name).starts_with("handle") {
            provide_listener(
                wirer,
                DeclRef {
                    file: wirer.file,
                    id,
                },
            );
        }
    }
    for folder in path::parent(wirer.inspector.path(wirer.file)).split('/') {
        let provide = match folder {
            "Middleware" => provide_middleware,
            "Policies" => provide_ability,
            _ => continue,
        };
        for class in wirer.classes() {
            for method in wirer.methods_of(class) {
                provide(wirer, method);
            }
        }
    }
}

/// `handle(OrderShipped $event)` listens for the class of its parameter.
fn provide_listener(wirer: &mut Wirer<'_, '_, '_>, method: DeclRef) {
    if let Some(parameter) = wirer.items(Value::Decl(method)).first()
        && let Some(event) = wirer.class_of(parameter)
    {
        let key = wirer.inspector.identity(event);
        wirer.provide("laravel event", key, method, true);
    }
}

fn provide_middleware(wirer: &mut Wirer<'_, '_, '_>, method: DeclRef) {
    if wirer.inspector.name(method) == "handle" {
        wirer.provide("laravel hook", Name::of("request"), method, false);
    }
}

/// `authorize('update', $post)` runs the `update` of some policy.
fn provide_ability(wirer: &mut Wirer<'_, '_, '_>, method: DeclRef) {
    let ability = Name::of(wirer.inspector.name(method));
    wirer.provide("laravel ability", ability, method, false);
}
