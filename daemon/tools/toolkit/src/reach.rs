//! What a change can break: the code that uses some symbols, the code that uses that, and the tests
//! among it.

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclId, DeclKind, FileId, Flags, UseKind};
use fgd_graph::{File, Symbol};
use rustc_hash::FxHashSet;

use crate::{Context, Repeats, ToolError, Usage, UsageSearch, member_usages};

/// How far a search goes.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Steps that are always taken. Direct users are one step away.
    pub depth: u32,
    /// How many symbols are followed beyond `depth` in search of tests. A step is taken whole or
    /// not at all.
    pub test_search: usize,
    /// Whether a type or a file stands for its members too.
    pub members: bool,
}

/// A symbol that depends on the ones asked about. Guesses never count.
#[derive(Clone, Copy)]
pub struct Reached<'g> {
    /// Among tests, what can be run: the innermost test around the use, if there is one.
    pub symbol: Symbol<'g>,
    pub depth: u32,
    /// The first use that leads from it towards them, a call if there is one.
    pub usage: Usage<'g>,
    /// Which of the symbols asked about it leads to.
    pub origin: usize,
}

#[derive(Default)]
pub struct Reach<'g> {
    /// Product code within the depth, nearest first.
    pub code: Vec<Reached<'g>>,
    /// Test code, nearest first.
    pub tests: Vec<Reached<'g>>,
    /// The last step that was taken, when more lie beyond it.
    pub stopped_at: Option<u32>,
}

/// Gives roles to a series of places, working each file's out once for each run of places in it.
#[derive(Default)]
pub struct Roles(Option<(FileId, Role)>);

impl Roles {
    pub fn of_file(&mut self, file: File<'_>) -> Role {
        let known = self.0.filter(|(last, _)| *last == file.id());
        self.0
            .insert(known.unwrap_or_else(|| (file.id(), path::role(file.path()))))
            .1
    }
}

impl<'g> Reach<'g> {
    /// Searches breadth first from `origins`. Fails only when the call is cancelled.
    pub fn of(
        origins: &[Symbol<'g>],
        limits: Limits,
        context: &Context<'_>,
    ) -> Result<Reach<'g>, ToolError> {
        let mut reach = Reach::default();
        let mut followed: FxHashSet<_> = origins.iter().copied().collect();
        let mut listed = FxHashSet::default();
        let mut roles = Roles::default();
        let mut frontier: Vec<_> = origins.iter().copied().enumerate().collect();
        let mut depth = 0;
        let mut allowance = limits.test_search;
        let mut search = UsageSearch::new(Repeats::Dropped);
        while !frontier.is_empty() {
            if depth >= limits.depth {
                let Some(left) = allowance.checked_sub(frontier.len()) else {
                    reach.stopped_at = Some(depth);
                    break;
                };
                allowance = left;
            }
            depth += 1;
            let mut step = Vec::new();
            for (origin, symbol) in std::mem::take(&mut frontier) {
                context.check_cancelled()?;
                let of_members = if depth == 1 && limits.members {
                    member_usages(symbol)
                } else {
                    Vec::new()
                };
                let uses = search.of(symbol).into_iter().chain(of_members);
                let uses = uses
                    .filter(|usage| (depth == 1 || runs(usage)) && usage.site.owner() != symbol);
                step.extend(uses.map(|usage| (origin, usage)));
            }
            // A symbol is listed with its strongest use.
            step.sort_by_key(|(_, usage)| (!usage.is_call(), usage.via != crate::Via::Resolved));
            for (origin, usage) in step {
                let owner = usage.site.owner();
                let is_test_code = roles.of_file(owner.file) == Role::Test || owner.is_test();
                if runs(&usage) && is_followed(owner, usage.target) && followed.insert(owner) {
                    frontier.push((origin, owner));
                }
                let test = || owner.lineage().find(|&outer| is_test_case(outer));
                let symbol = is_test_code.then(test).flatten().unwrap_or(owner);
                let is_wanted = is_test_code || depth <= limits.depth;
                if is_wanted && (depth == 1 || !origins.contains(&symbol)) && listed.insert(symbol)
                {
                    let list = if is_test_code {
                        &mut reach.tests
                    } else {
                        &mut reach.code
                    };
                    list.push(Reached {
                        symbol,
                        depth,
                        usage,
                        origin,
                    });
                }
            }
        }
        Ok(reach)
    }
}

impl Reached<'_> {
    /// Among tests: whether a test runner runs it, as it does no helper or fixture.
    pub fn is_runnable(&self) -> bool {
        self.symbol.decl == DeclId::MODULE || is_test_case(self.symbol)
    }
}

/// For test code. A method `test…` may be a test through a base class that its own file says
/// nothing about.
fn is_test_case(symbol: Symbol<'_>) -> bool {
    symbol.flags().contains(Flags::TEST)
        || (symbol.kind() == DeclKind::Method && symbol.name().starts_with("test"))
}

/// Whether the use makes its owner behave differently when the target does. Naming a type doesn't.
fn runs(usage: &Usage<'_>) -> bool {
    !matches!(usage.site.kind(), UseKind::Type | UseKind::Extends)
}

/// Nothing calls a file's top level or a test. A class whose body names its own member passes
/// nothing on to its users.
fn is_followed<'g>(user: Symbol<'g>, used: Symbol<'g>) -> bool {
    user.decl != DeclId::MODULE
        && !user.flags().contains(Flags::TEST)
        && !(user.kind().is_type() && user.contains(used))
}
