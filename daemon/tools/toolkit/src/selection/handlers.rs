//! How a test reaches code through a route.

use fgd_facts::DeclId;
use fgd_graph::wiring::Destination;
use fgd_graph::{LinkRole, Site, Symbol};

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

/// Whether `site` is the product's use of a route's name, as in a link or a redirect. That makes a
/// URL, and runs no handler.
pub fn is_link(site: Site<'_>) -> bool {
    let mut requests = site.file.wiring().into_iter().flat_map(|it| &it.requests);
    let request = requests.find(|request| request.site == site.id);
    request.is_some_and(|it| matches!(it.destination, Destination::Route(_)))
        && !is_test_code(site.owner())
}

/// The test code that gets the URL of a link, and so may follow it: by calling the function that
/// makes it, or by requesting a page that shows it.
pub fn tests_following(link: Site<'_>) -> Vec<Symbol<'_>> {
    let mut tests = Vec::new();
    let mut holders = vec![link.owner()];
    let mut next = 0;
    while let Some(&holder) = holders.get(next) {
        next += 1;
        let is_template = holder.decl == DeclId::MODULE;
        for edge in holder.incoming() {
            let user = edge.site.owner();
            if is_test_code(user) {
                tests.push(user);
            } else if is_template && edge.role != LinkRole::Candidate && !holders.contains(&user) {
                holders.push(user);
            }
        }
    }
    tests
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
