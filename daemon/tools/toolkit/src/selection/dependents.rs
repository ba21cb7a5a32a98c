//! One step outwards from a symbol: the code that may behave differently when it does.

use fgd_facts::{DeclId, DeclKind, UseKind, path};
use fgd_graph::{File, Graph, LinkRole, Site, Symbol, Verdict};

use super::Distance;
use super::handlers::{actions_of, is_handler, is_link, tests_following};
use super::test_code::{holds_tests, is_python, is_test_code};
use crate::{UsageSearch, guesses, is_request, registers};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Proved,
    Possible,
    /// The weakest guess: a use of the same name whose target is not proved.
    Namesake,
}

/// `distance` is that of `symbol` from the edits.
pub fn dependents<'g>(
    symbol: Symbol<'g>,
    distance: Distance,
    usages: &mut UsageSearch<'g>,
    graph: &'g Graph,
) -> Vec<(Symbol<'g>, Step)> {
    let is_edited = distance.steps == 0;
    let mut proved = Vec::new();
    let mut possible = Vec::new();
    let mut namesakes = Vec::new();
    let mut edges = symbol.incoming();
    // Once tests are known to request a handler, the other users of its router do not count.
    let is_requested = edges
        .iter()
        .any(|edge| is_request(edge.site) && is_test_code(edge.site.owner()));
    let only_registers = |site| is_requested && registers(site, symbol);
    edges.retain(|edge| edge.framework.is_none() || !only_registers(edge.site));
    for edge in edges {
        if is_link(edge.site) {
            possible.extend(tests_following(edge.site));
        } else if edge.role == LinkRole::Candidate {
            possible.push(edge.site.owner());
        } else if edge.framework.is_some() {
            proved.push(edge.site.owner());
        }
    }
    if symbol.decl != DeclId::MODULE {
        for usage in usages.of(symbol) {
            let is_plain_call = usage.is_call() && usage.site.name() == symbol.name();
            if (!is_plain_call && only_registers(usage.site)) || is_link(usage.site) {
                continue;
            }
            let user = usage.site.owner();
            // Naming a type runs nothing, but a test that names one fails when it changes.
            if usage.site.kind() != UseKind::Type || (is_edited && is_test_code(user)) {
                proved.push(user);
            } else if is_handler(user) {
                // The framework makes and validates what a handler takes.
                possible.push(user);
            }
        }
        // A controller's `create` is reached by requests, not by any `create(…)` in the project.
        if (is_edited || symbol.kind().is_function()) && !is_handler(symbol) {
            let fitting = guesses(&[symbol])
                .into_iter()
                .filter(|site| site.suits(symbol));
            namesakes.extend(fitting.map(|site| site.owner()));
        }
    } else if distance.guesses == 0 || is_test_code(symbol) {
        // A file's top level runs when the file is imported. Nearly every test imports nearly
        // everything, so this is not followed on the strength of a guess.
        let imports = symbol.file.importers();
        // Importing a Go package runs none of the tests in its folder.
        let is_suite = is_test_code(symbol) && holds_tests(symbol.file);
        let uses_it = |file: File<'g>| {
            let uses = file.edges_where(Site::is_use);
            uses.iter()
                .any(|edge| edge.target.file == symbol.file && edge.target.decl != DeclId::MODULE)
        };
        let running = imports
            .iter()
            .filter(|import| !is_suite || uses_it(import.site.file));
        possible.extend(running.map(|import| import.site.owner()));
    }
    proved.retain(|&user| user != symbol);
    possible.retain(|&user| user != symbol);
    namesakes.retain(|&user| user != symbol);
    let has_users = !proved.is_empty() || !possible.is_empty() || !namesakes.is_empty();
    // What a class says outside its methods, such as `before_action :sign_in`, holds for its actions.
    let classes = proved.iter().copied().chain(is_edited.then_some(symbol));
    possible.extend(
        classes
            .filter(|class| class.kind().is_type())
            .flat_map(actions_of),
    );
    possible.extend(later_members(symbol, &proved));
    possible.extend(implicit_user(symbol, &proved));
    if is_test_code(symbol) {
        possible.extend(
            tests_served_by(symbol, has_users, graph)
                .into_iter()
                .map(File::module),
        );
    }
    let proved = proved.into_iter().map(|user| (user, Step::Proved));
    proved
        .chain(possible.into_iter().map(|user| (user, Step::Possible)))
        .chain(namesakes.into_iter().map(|user| (user, Step::Namesake)))
        .collect()
}

/// The members of a class that run after `symbol` without calling it: all of them after a
/// constructor that a container calls, and a controller's actions after one of its hooks.
fn later_members<'g>(symbol: Symbol<'g>, users: &[Symbol<'g>]) -> Vec<Symbol<'g>> {
    let Some(class) = symbol.declaring_type() else {
        return Vec::new();
    };
    if symbol.kind() == DeclKind::Constructor {
        let mut members = class.members();
        members.retain(|member| member.kind() == DeclKind::Method && !is_test_code(*member));
        let is_injected = users.iter().all(|&user| is_test_code(user)) && !is_python(symbol.file);
        return if is_injected { members } else { Vec::new() };
    }
    // `@ModelAttribute` or `@InitBinder`
    let is_annotated = symbol
        .file
        .facts()
        .annotations_of(symbol.decl)
        .next()
        .is_some();
    if is_annotated && users.is_empty() && !is_handler(symbol) {
        return actions_of(class).collect();
    }
    Vec::new()
}

/// The symbol whose users run this one without naming it.
fn implicit_user<'g>(symbol: Symbol<'g>, users: &[Symbol<'g>]) -> Option<Symbol<'g>> {
    let is_named = !users.is_empty();
    if let Some(owner) = symbol.declaring_type() {
        // The language calls `__eq__` and `operator+`, and a library's base class calls `save` and
        // reads `fields`.
        let is_special = symbol.name().starts_with("__") || symbol.name().starts_with("operator");
        let is_hook = !is_named || is_special || may_serve_a_library(symbol, owner, users);
        return (is_hook && symbol.kind() != DeclKind::Constructor || !is_named).then_some(owner);
    }
    match symbol.parent() {
        // A closure leaves its function as a value, as a decorator's wrapper does.
        Some(outer) if outer.kind().is_function() || outer.kind().is_type() => Some(outer),
        // `handlers = register(on_save)` has its effect when the file loads.
        None if symbol.kind() == DeclKind::Variable && !is_named => Some(symbol.file.module()),
        _ => None,
    }
}

/// Whether a library's base class may call a member that has `users` in the project too.
fn may_serve_a_library(member: Symbol<'_>, owner: Symbol<'_>, users: &[Symbol<'_>]) -> bool {
    let is_override = |site: Site<'_>| {
        site.name() == "Override"
            || (site.name() == member.name() && site.verdict() != Verdict::Resolved)
    };
    // Python's libraries read plain attributes too. Elsewhere, a member that the product itself
    // uses is its own unless it says otherwise, or every method of a model would select its tests.
    let is_own = !is_python(member.file)
        && (is_handler(member) || users.iter().any(|&user| !is_test_code(user)))
        && !member.sites().any(is_override);
    !is_own && !owner.outside_supertypes().is_empty()
}

/// The test files for which the runner may run a helper, such as `setUp` or a fixture.
fn tests_served_by<'g>(helper: Symbol<'g>, has_users: bool, graph: &'g Graph) -> Vec<File<'g>> {
    if has_users {
        return Vec::new();
    }
    if holds_tests(helper.file) {
        return vec![helper.file];
    }
    if !helper.file.importers().is_empty() {
        return Vec::new();
    }
    // Nothing imports a file like conftest.py: the runner loads it for its whole folder.
    let folder = path::parent(helper.file.path());
    graph
        .files()
        .filter(|file| path::is_below(file.path(), folder) && holds_tests(*file))
        .collect()
}
