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
        if folder == "Middleware" {
            for class in wirer.classes() {
                wirer.provide("laravel hook", Name::of("request"), class, false);
            }
        } else if folder == "Policies" {
            for class in wirer.classes() {
                provide_abilities(wirer, class);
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

/// `authorize('update', $post)` runs the `update` of some policy.
fn provide_abilities(wirer: &mut Wirer<'_, '_, '_>, policy: DeclRef) {
    for method in wirer.methods_of(policy) {
        let ability = Name::of(wirer.inspector.name(method));
        wirer.provide("laravel ability", ability, method, false);
    }
}
