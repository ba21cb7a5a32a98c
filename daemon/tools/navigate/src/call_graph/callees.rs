//! The callees side: each symbol that is called or used, once, with the first line that does so.

use fgd_facts::DeclKind;
use fgd_graph::{LinkRole, Site, Symbol, Verdict};
use fgd_toolkit::{Context, Definitions, ToolError, Usage, Via};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Outgoing<'c> {
    pub(super) context: &'c Context<'c>,
    pub(super) definitions: &'c Definitions<'c>,
    /// By definition, its rows in the order of their sections.
    pub(super) groups: Vec<Vec<(Section, Usage<'c>)>>,
    /// Unresolved calls of a name that the project defines, and requests that may reach a route.
    pub(super) guesses: Vec<Site<'c>>,
    /// The names of the other calls: of libraries, and of whatever a variable holds.
    pub(super) outside: Vec<&'c str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Section {
    Level(usize),
    Uses,
    Overrides,
}

/// The proved uses, inside `symbol`, of what is outside it, and its calls of itself.
pub(super) fn used_by(symbol: Symbol<'_>) -> impl Iterator<Item = Usage<'_>> {
    let elsewhere = if symbol.kind().is_type() {
        symbol.members()
    } else {
        Vec::new()
    };
    let elsewhere: Vec<_> = elsewhere
        .into_iter()
        .filter(|&member| !symbol.contains(member))
        .collect();
    let edges = std::iter::once(symbol)
        .chain(elsewhere)
        .flat_map(Symbol::outgoing);
    let edges = edges.filter(|edge| edge.role != LinkRole::Candidate && edge.site.is_use());
    edges.map(Usage::from).filter(move |usage| {
        let is_own = symbol.contains(usage.target)
            || (symbol.kind().is_type() && usage.target.declaring_type() == Some(symbol));
        !is_own || (symbol.kind().is_function() && usage.is_call())
    })
}

/// The methods that may run in place of the one that a call names.
pub(super) fn overrides_of<'c>(call: &Usage<'c>) -> Vec<Usage<'c>> {
    let Usage {
        site, target: base, ..
    } = *call;
    if !base.dispatches() || site.is_static_call(base) {
        return Vec::new();
    }
    let methods = base.overriders().into_iter();
    methods
        .filter(|method| site.can_dispatch(base, |ty| method.declaring_lineage().contains(&ty)))
        .map(|target| Usage {
            site,
            target,
            via: Via::Through(base),
        })
        .collect()
}

fn rows_of<'c>(
    symbol: Symbol<'c>,
    depth: usize,
    context: &Context<'_>,
) -> Result<Vec<(Section, Usage<'c>)>, ToolError> {
    let (mut calls, uses): (Vec<_>, Vec<_>) = used_by(symbol).partition(Usage::is_call);
    let mut rows = Vec::new();
    let mut overrides = Vec::new();
    let mut seen = FxHashSet::default();
    let mut followed = FxHashSet::default();
    for level in 1..=depth {
        context.check_cancelled()?;
        calls.retain(|usage| seen.insert(usage.target));
        // A construction is shown as its class, and leads on through its constructor.
        let constructed: FxHashSet<_> = calls
            .iter()
            .filter(|it| it.target.kind().is_type())
            .map(|it| it.site)
            .collect();
        let is_implied = |it: &Usage<'_>| {
            it.target.kind() == DeclKind::Constructor && constructed.contains(&it.site)
        };
        rows.extend(
            calls
                .iter()
                .filter(|usage| !is_implied(usage))
                .map(|&usage| (Section::Level(level), usage)),
        );
        let first_override = overrides.len();
        overrides.extend(calls.iter().flat_map(overrides_of));
        if level == depth || calls.is_empty() {
            break;
        }
        // A call of an interface's method goes on in each implementation.
        let next = calls.iter().chain(&overrides[first_override..]);
        calls = next
            .map(|usage| usage.target)
            .filter(|&target| !target.kind().is_type() && followed.insert(target))
            .flat_map(used_by)
            .filter(Usage::is_call)
            .collect();
    }
    rows.extend(
        uses.into_iter()
            .filter(|usage| seen.insert(usage.target))
            .map(|usage| (Section::Uses, usage)),
    );
    rows.extend(
        overrides
            .into_iter()
            .filter(|usage| seen.insert(usage.target))
            .map(|usage| (Section::Overrides, usage)),
    );
    // Calls stay in the order of the code. The other lists are shown by the file of each target.
    let mut first_uses = FxHashMap::default();
    rows.sort_by_cached_key(|&(section, usage)| {
        let is_call = matches!(section, Section::Level(_));
        let file = (!is_call).then(|| usage.target.file.id());
        let next = first_uses.len();
        (section, *first_uses.entry((section, file)).or_insert(next))
    });
    Ok(rows)
}

impl<'c> Outgoing<'c> {
    pub fn of(
        definitions: &'c Definitions<'c>,
        depth: usize,
        context: &'c Context<'c>,
    ) -> Result<Self, ToolError> {
        let groups = definitions
            .examined
            .iter()
            .map(|&symbol| rows_of(symbol, depth, context));
        let mut guesses = Vec::new();
        let mut outside = Vec::new();
        let mut seen = FxHashSet::default();
        let edges = definitions
            .examined
            .iter()
            .flat_map(|symbol| symbol.outgoing());
        let wired = edges.filter(|edge| edge.framework.is_some());
        let wired = FxHashMap::from_iter(wired.map(|edge| (edge.site, edge.role)));
        for site in definitions
            .examined
            .iter()
            .flat_map(|symbol| symbol.sites())
            .filter(|site| site.is_call())
        {
            match site.verdict() {
                _ if wired.get(&site) == Some(&LinkRole::Candidate) => guesses.push(site),
                _ if wired.contains_key(&site) => {}
                Verdict::Resolved => {}
                Verdict::Unknown | Verdict::Ambiguous
                    if context.graph().may_declare(site.name()) =>
                {
                    guesses.push(site)
                }
                _ => outside.extend(seen.insert(site.name()).then(|| site.name())),
            }
        }
        let groups: Vec<_> = groups.collect::<Result<_, _>>()?;
        let listed: FxHashSet<_> = groups
            .iter()
            .flatten()
            .map(|(_, usage)| usage.site.name())
            .collect();
        outside.retain(|name| !listed.contains(name) && !name.is_empty());
        Ok(Outgoing {
            context,
            definitions,
            groups,
            guesses,
            outside,
        })
    }

    /// Every proved call, nearest first for each definition.
    pub fn calls(&self) -> impl Iterator<Item = Usage<'c>> {
        self.groups
            .iter()
            .flatten()
            .filter(|(section, _)| matches!(section, Section::Level(_)))
            .map(|(_, usage)| *usage)
    }
}
