//! How a test reaches code through a route.

use fgd_graph::Symbol;

use super::test_code::is_test_code;
use crate::{is_request, registers};

/// The test code that sends a request to `handler`.
pub fn requesting_tests(handler: Symbol<'_>) -> Vec<Symbol<'_>> {
    senders(handler).filter(|&it| is_test_code(it)).collect()
}

/// The other code that does.
pub fn requesting_product(handler: Symbol<'_>) -> Vec<Symbol<'_>> {
    if !handler.is_provided() {
        return Vec::new();
    }
    senders(handler).filter(|&it| !is_test_code(it)).collect()
}

fn senders(handler: Symbol<'_>) -> impl Iterator<Item = Symbol<'_>> {
    let edges = handler.incoming().into_iter();
    edges
        .filter(|edge| is_request(edge.site))
        .map(|edge| edge.site.owner())
}

/// The handlers that `symbol` gives their routes.
pub fn handlers_registered_in(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
    if symbol
        .file
        .wiring()
        .is_none_or(|wiring| wiring.routes.is_empty())
    {
        return Vec::new();
    }
    let mut edges = symbol.outgoing();
    edges.retain(|edge| edge.site.owner() == symbol && registers(edge.site, edge.target));
    edges.into_iter().map(|edge| edge.target).collect()
}

/// The actions of a controller, which its filters and its attributes apply to.
pub fn actions_of(class: Symbol<'_>) -> impl Iterator<Item = Symbol<'_>> {
    class
        .members()
        .into_iter()
        .filter(|&member| is_handler(member))
}

pub fn is_handler(symbol: Symbol<'_>) -> bool {
    !symbol.routes().is_empty()
}
