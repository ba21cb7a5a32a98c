//! Where control goes from one function, and which of those places matter to a reader.

use fgd_facts::path::Role;
use fgd_facts::{DeclKind, Expr, ExprId, UseKind};
use fgd_graph::{LinkRole, Site, Symbol, Verdict};
use fgd_search::tokens;
use fgd_toolkit::{Usage, Via, is_requirement};
use rustc_hash::FxHashSet;

use crate::call_graph::callees::{overrides_of, used_by};

/// A function that this many files of the product use serves many flows, and explains none.
const HELPER_USERS: usize = 5;
/// With this many, a word in common is a coincidence, as when `TagModal` shows a `Modal`.
const UTILITY_USERS: usize = 12;
/// The users of a function are not told apart when more files than this use it.
const COUNTED_USERS: usize = 100;
/// Of more guesses for one call than this, most are wrong, so none is followed.
const FOLLOWED_GUESSES: usize = 3;
const WILD_GUESS_COST: u32 = 8;
const ACCESSOR_LINES: u32 = 4;
/// Words that many unrelated functions have in their names.
const PLAIN_WORDS: [&str; 12] = [
    "get", "set", "is", "to", "by", "of", "from", "for", "new", "use", "handle", "id",
];

#[derive(Clone, Copy)]
pub struct Step<'c> {
    pub usage: Usage<'c>,
    pub is_proved: bool,
    /// It is named, but not followed.
    pub is_helper: bool,
    /// How far it leads from the matter in hand; at least 1.
    pub cost: u32,
}

/// The functions that `caller` calls, passes on or reaches through a framework, in source order.
/// Accessors are left out.
pub fn steps_from(caller: Symbol<'_>) -> Vec<Step<'_>> {
    let runs = |usage: &Usage<'_>| {
        let is_applied = matches!(usage.site.kind(), UseKind::Read | UseKind::Decorator);
        usage.is_call() || (is_applied && holds_code(usage.target))
    };
    let proved = used_by(caller).filter(runs).flat_map(implementations);
    let guessed = guessed_by(caller).into_iter();
    let mut found = Vec::from_iter(proved.map(|usage| (usage, true)));
    found.extend(guessed.map(|usage| (usage, false)));
    let mut seen = FxHashSet::default();
    found.retain(|(Usage { target, via, .. }, _)| {
        let is_code = !target.kind().is_type() || via.rule().is_some();
        let is_stray_test = target.role() == Role::Test && caller.role() != Role::Test;
        let is_inside = caller.kind().is_function() && caller.contains(*target);
        is_code
            && !is_stray_test
            && !is_inside
            && (via.rule().is_some() || !is_accessor(*target))
            && seen.insert(*target)
    });
    found.sort_by_key(|(usage, _)| usage.site.data().offset);
    let is_only_step = found.len() == 1;
    let steps = found.iter().map(|&(usage, is_proved)| {
        let rivals = || found.iter().filter(|it| it.0.site == usage.site).count();
        if !is_proved && rivals() > FOLLOWED_GUESSES {
            return Step {
                usage,
                is_proved,
                is_helper: true,
                cost: WILD_GUESS_COST,
            };
        }
        let users = product_users(usage.via.named().unwrap_or(usage.target));
        let continues = is_only_step
            || usage.via.rule().is_some()
            || caller.name() == usage.target.name()
            || (users < UTILITY_USERS && shares_a_word(caller.name(), usage.target.name()));
        let detour = if continues {
            0
        } else {
            1 + users.max(1).ilog2()
        };
        Step {
            usage,
            is_proved,
            is_helper: !continues && users >= HELPER_USERS,
            cost: 1 + detour + u32::from(!is_proved),
        }
    });
    steps.collect()
}

/// A function, or a value that a library makes of one.
///
/// ```ts
/// const addComment = procedure.mutation(async ({ input }) => save(input));
/// ```
fn holds_code(symbol: Symbol<'_>) -> bool {
    let facts = symbol.file.facts();
    let is_function = |&arg: &ExprId| match facts[arg] {
        Expr::Decl(decl) => facts[decl].kind.is_function(),
        _ => false,
    };
    match facts[symbol.data().value] {
        _ if symbol.kind().is_function() => true,
        Expr::Call { args, .. } => facts.list(args).iter().any(is_function),
        _ => false,
    }
}

/// The calls in `caller` that may be of a function of the project, and are not followed.
pub fn unproved_calls(caller: Symbol<'_>) -> impl Iterator<Item = Site<'_>> {
    let is_open = |site: &Site<'_>| {
        site.is_call() && matches!(site.verdict(), Verdict::Unknown | Verdict::Ambiguous)
    };
    caller.sites().filter(is_open)
}

/// What may run for a call: the implementations of an interface's method, or else the target and
/// its overrides.
fn implementations(call: Usage<'_>) -> Vec<Usage<'_>> {
    let mut bodies = overrides_of(&call);
    bodies.retain(|it| !is_bodiless(it.target) && it.target.role() != Role::Test);
    if bodies.is_empty() || !is_bodiless(call.target) {
        bodies.insert(0, call);
    }
    bodies
}

/// Where a request, an event or a call of one of several overloads may lead.
fn guessed_by(caller: Symbol<'_>) -> Vec<Usage<'_>> {
    let edges = caller.outgoing().into_iter();
    let candidates = edges.filter(|edge| {
        edge.role == LinkRole::Candidate && (edge.framework.is_some() || edge.site.is_call())
    });
    let mut guesses = Vec::from_iter(candidates.map(Usage::from));
    for site in unproved_calls(caller) {
        guesses.extend(site.likely_targets().into_iter().map(|target| Usage {
            site,
            target,
            via: Via::Resolved,
        }));
    }
    guesses
}

/// A member of a few lines that calls and writes nothing, or a constructor that only stores its
/// arguments. A method that a framework implements, as for a repository's interface, is none.
fn is_accessor(symbol: Symbol<'_>) -> bool {
    if symbol.parent().is_none() || is_requirement(symbol) || symbol.sites().any(Site::is_call) {
        return false;
    }
    let detail = symbol.detail();
    let is_short = detail.last_line.saturating_sub(detail.line) < ACCESSOR_LINES;
    let writes = symbol.sites().any(|site| site.data().access.writes());
    symbol.kind() == DeclKind::Constructor || (is_short && !writes)
}

fn is_bodiless(method: Symbol<'_>) -> bool {
    is_requirement(method) && !method.sites().any(Site::is_call)
}

fn product_users(symbol: Symbol<'_>) -> usize {
    if symbol.using_files() > COUNTED_USERS {
        return symbol.using_files();
    }
    let files = symbol.incoming().into_iter().map(|edge| edge.site.file);
    let paths = FxHashSet::from_iter(files.map(|file| file.path()));
    let is_product = |path: &&str| fgd_facts::path::role(path) != Role::Test;
    paths.into_iter().filter(is_product).count()
}

/// The layers of one flow repeat its words: `handleAddTag`, `addTag`, `insertTag`.
fn shares_a_word(caller: &str, callee: &str) -> bool {
    let words = tokens(caller);
    let is_shared = |word: &String| !PLAIN_WORDS.contains(&word.as_str()) && words.contains(word);
    tokens(callee).iter().any(is_shared)
}
