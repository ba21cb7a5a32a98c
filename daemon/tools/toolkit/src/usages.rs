//! Who uses a symbol: what is proved, what comes through a base, and what is only a guess.

use fgd_facts::{DeclId, DeclKind, Flags, UseKind};
use fgd_graph::{LinkRole, Site, Symbol};
use rustc_hash::FxHashSet;

/// A use that is proved to reach a symbol.
#[derive(Clone, Copy)]
pub struct Usage<'g> {
    pub site: Site<'g>,
    pub target: Symbol<'g>,
    pub via: Via<'g>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Via<'g> {
    /// Scope, import or type proves the target.
    Resolved,
    /// The use names this method of an interface or a base class, which the target overrides.
    Through(Symbol<'g>),
    /// The use names this implementation of the target, which is an interface's or abstract.
    Implementation(Symbol<'g>),
}

impl<'g> Via<'g> {
    /// The method that the use names, if that is not the target.
    pub fn named(self) -> Option<Symbol<'g>> {
        match self {
            Via::Resolved => None,
            Via::Through(method) | Via::Implementation(method) => Some(method),
        }
    }

    /// The value of `via` in JSON.
    pub fn label(self) -> &'static str {
        match self {
            Via::Resolved => "resolved",
            Via::Through(_) => "base",
            Via::Implementation(_) => "implementation",
        }
    }
}

impl Usage<'_> {
    /// A macro is written like a call, and is shown with the other uses.
    pub fn is_call(&self) -> bool {
        self.site.is_call() && self.site.kind() != UseKind::Macro
    }

    /// The word for a use that is no call.
    pub fn other_use(&self) -> Option<&'static str> {
        (!self.is_call()).then(|| self.site.kind().label())
    }
}

/// The calls and other uses of a symbol: its own by path and line, then those through each method
/// that it overrides or that implements it. Imports are left out.
pub fn usages(symbol: Symbol<'_>) -> Vec<Usage<'_>> {
    let mut usages: Vec<_> = proved_sites(symbol)
        .map(|site| Usage {
            site,
            target: symbol,
            via: Via::Resolved,
        })
        .collect();
    let own = usages.len();
    let bases = symbol.dispatched_from();
    let lineage = if bases.is_empty() {
        Vec::new()
    } else {
        symbol.declaring_lineage()
    };
    for base in bases {
        let sites = proved_sites(base).filter(|site| site.can_dispatch(base, &lineage));
        usages.extend(sites.map(|site| Usage {
            site,
            target: symbol,
            via: Via::Through(base),
        }));
    }
    if is_requirement(symbol) {
        for method in symbol.overriders() {
            usages.extend(proved_sites(method).map(|site| Usage {
                site,
                target: symbol,
                via: Via::Implementation(method),
            }));
        }
    }
    if usages.len() > own {
        // A call on a union can name several of them.
        let mut seen = FxHashSet::default();
        usages.retain(|usage| seen.insert(usage.site) || usage.via == Via::Resolved);
    }
    usages
}

/// Whether it is a member that an interface or an abstract class asks of its implementations.
pub fn is_requirement(symbol: Symbol<'_>) -> bool {
    let is_contract = |ty: Symbol<'_>| matches!(ty.kind(), DeclKind::Interface | DeclKind::Trait);
    symbol.flags().contains(Flags::ABSTRACT) || symbol.parent().is_some_and(is_contract)
}

/// The uses, from outside, of the members of a type, a namespace or a file, by path and line.
/// Constructions are left to [`usages`] of the type.
pub fn member_usages(symbol: Symbol<'_>) -> Vec<Usage<'_>> {
    let members = match symbol.kind() {
        _ if symbol.decl == DeclId::MODULE => symbol.file.symbols().collect(),
        DeclKind::Namespace => symbol.children().collect(),
        kind if kind.is_type() => symbol.members(),
        _ => return Vec::new(),
    };
    let is_inside = |owner: Symbol<'_>| {
        (owner.file == symbol.file && symbol.contains(owner))
            || owner
                .lineage()
                .any(|outer| outer.kind() == DeclKind::Extension && outer.name() == symbol.name())
    };
    let mut usages = Vec::new();
    for target in members {
        let edges = target
            .incoming()
            .into_iter()
            .filter(|edge| edge.site.is_use() && edge.role != LinkRole::Candidate);
        let edges = edges
            .filter(|edge| edge.role == LinkRole::Direct || target.kind() != DeclKind::Constructor);
        let outside = edges.filter(|edge| !is_inside(edge.site.owner()));
        usages.extend(outside.map(|edge| Usage {
            site: edge.site,
            target,
            via: Via::Resolved,
        }));
    }
    usages.sort_by_key(|usage| (usage.site.file.path(), usage.site.id));
    usages
}

/// The places that may use one of the symbols, by path and line: unresolved uses of their names,
/// and calls of one of several overloads, nobody knows which.
pub fn guesses<'g>(symbols: &[Symbol<'g>]) -> Vec<Site<'g>> {
    let mut symbols: Vec<_> = symbols
        .iter()
        .copied()
        .filter(|symbol| symbol.decl != DeclId::MODULE)
        .collect();
    symbols.sort_by_key(|symbol| symbol.name());
    let mut sites: Vec<_> = symbols
        .chunk_by(|a, b| a.name() == b.name())
        .flat_map(Symbol::guessed_uses_of)
        .collect();
    for symbol in symbols.iter().filter(|symbol| symbol.kind().is_function()) {
        sites.extend(
            symbol
                .incoming()
                .iter()
                .filter(|edge| edge.role == LinkRole::Candidate)
                .map(|edge| edge.site),
        );
    }
    sites.retain(|site| site.is_use());
    sites.sort_by_key(|site| (site.file.path(), site.id));
    sites.dedup_by_key(|site| (site.owner(), site.line()));
    sites
}

fn proved_sites(symbol: Symbol<'_>) -> impl Iterator<Item = Site<'_>> {
    let edges = symbol
        .incoming()
        .into_iter()
        .filter(|edge| edge.role != LinkRole::Candidate);
    edges.map(|edge| edge.site).filter(|site| site.is_use())
}
