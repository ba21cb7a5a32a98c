//! The conventions that a rule cannot express. A rule file turns its hook on by name.

mod aspnet;
mod django;
mod fastapi;
mod function_pointers;
mod laravel;
mod pytest;
mod rails;
mod thymeleaf;

use fgd_graph::wiring::{FrameworkId, Injection};
use fgd_graph::{DeclRef, Inspector};

use crate::rules::{Hook, RuleSet};
use crate::wire::Wirer;

pub fn run(hook: Hook, framework: FrameworkId, wirer: &mut Wirer<'_, '_, '_>) {
    match hook {
        Hook::DjangoSettings => django::link_settings(wirer, framework),
        Hook::PytestFixtures => pytest::link_fixtures(wirer, framework),
        Hook::FastapiDependencies => fastapi::link_dependencies(wirer, framework),
        Hook::Laravel => laravel::wire(wirer, framework),
        Hook::Rails => rails::wire(wirer, framework),
        Hook::RailsViews => rails::link_views(wirer, framework),
        Hook::SpringViews => thymeleaf::link_views(wirer, framework),
        Hook::AspnetControllers => aspnet::wire_controllers(wirer, framework),
        Hook::Razor => aspnet::wire_razor(wirer, framework),
        Hook::FunctionPointers => function_pointers::link_tables(wirer, framework),
    }
}

pub fn injection(inspector: &mut Inspector<'_, '_>, param: DeclRef) -> Option<Injection> {
    let hooks = &RuleSet::of(inspector.rules(param.file).realm)?.hooks;
    let mut wirer = Wirer::new(inspector, param.file)?;
    hooks.iter().find_map(|(hook, _)| match hook {
        Hook::PytestFixtures => pytest::injection(&mut wirer, param),
        Hook::FastapiDependencies => fastapi::injection(&mut wirer, param),
        _ => None,
    })
}

/// A Python provider that yields its value cleans up afterwards.
const PYTHON_GENERATORS: &[&str] = &[
    "Generator",
    "Iterator",
    "AsyncGenerator",
    "AsyncIterator",
    "Coroutine",
    "Awaitable",
];
