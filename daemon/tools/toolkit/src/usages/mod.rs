//! Who uses a symbol: what is proved, what comes through a base, and what is only a guess.

mod search;

use fgd_facts::{DeclId, DeclKind, Flags, Form, UseKind};
use fgd_graph::{Edge, LinkRole, Site, Symbol};
use serde::ser::{Serialize, SerializeMap, Serializer};

pub use self::search::{Repeats, UsageSearch};
use crate::anchor;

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
    /// The rule of this framework leads from the use to the target.
    Framework(&'static str),
}

impl<'g> Via<'g> {
    /// The method that the use names, if that is not the target.
    pub fn named(self) -> Option<Symbol<'g>> {
        match self {
            Via::Resolved | Via::Framework(_) => None,
            Via::Through(method) | Via::Implementation(method) => Some(method),
        }
    }

    /// The name of the framework's rule, if one made the edge.
    pub fn rule(self) -> Option<&'static str> {
        match self {
            Via::Framework(rule) => Some(rule),
            _ => None,
        }
    }

    /// What a row says in brackets about a use that does not simply name its target.
    pub fn remark(self) -> Option<String> {
        let through = self
            .named()
            .map(|base| format!("through {}", base.qualified_name()));
        through.or_else(|| self.rule().map(|rule| format!("via {rule}")))
    }

    /// The value of `via` in JSON.
    pub fn label(self) -> &'static str {
        match self {
            Via::Resolved => "resolved",
            Via::Through(_) => "base",
            Via::Implementation(_) => "implementation",
            Via::Framework(_) => "framework",
        }
    }
}

/// `via`, and `through` or `rule` where there is one. Flatten it into a row.
impl Serialize for Via<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("via", self.label())?;
        if let Some(base) = self.named() {
            map.serialize_entry("through", &anchor(base))?;
        }
        if let Some(rule) = self.rule() {
            map.serialize_entry("rule", rule)?;
        }
        map.end()
    }
}

impl<'g> From<Edge<'g>> for Usage<'g> {
    fn from(edge: Edge<'g>) -> Usage<'g> {
        Usage {
            site: edge.site,
            target: edge.target,
            via: edge.rule().map_or(Via::Resolved, Via::Framework),
        }
    }
}

impl Usage<'_> {
    /// A macro is written like a call, and is shown with the other uses. A framework calls the
    /// function that fills in a parameter, but `patch("shop.mail.send")` only names one.
    pub fn is_call(&self) -> bool {
        let is_injected = self.via.rule().is_some()
            && self.target.kind().is_function()
            && self.site.data().form != Form::InString;
        is_injected || (self.site.is_call() && self.site.kind() != UseKind::Macro)
    }

    /// The word for a use that is no call.
    pub fn other_use(&self) -> Option<&'static str> {
        (!self.is_call()).then(|| self.site.kind().label())
    }
}

/// The calls and other uses of a symbol: its own by path and line, then those through each method
/// that it overrides or that implements it. Imports are left out. For many symbols, use a
/// [`UsageSearch`].
pub fn usages(symbol: Symbol<'_>) -> Vec<Usage<'_>> {
    UsageSearch::new(Repeats::Kept).of(symbol)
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
        usages.extend(outside.map(Usage::from));
    }
    usages.sort_by_key(|usage| (usage.site.file.path(), usage.site.id));
    usages
}

/// The places that may use one of the symbols, by path and line: unresolved uses of their names,
/// calls of one of several overloads, and what a framework may lead to them.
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
    for symbol in symbols {
        let edges = symbol.incoming().into_iter();
        let candidates = edges.filter(|edge| {
            edge.role == LinkRole::Candidate
                && (symbol.kind().is_function() || edge.framework.is_some())
        });
        sites.extend(candidates.map(|edge| edge.site));
    }
    sites.retain(|site| site.is_use());
    sites.sort_by_key(|site| (site.file.path(), site.id));
    sites.dedup_by_key(|site| (site.owner(), site.line()));
    sites
}

fn proved_edges(symbol: Symbol<'_>) -> impl Iterator<Item = Edge<'_>> {
    let edges = symbol.incoming().into_iter();
    edges.filter(|edge| edge.role != LinkRole::Candidate && edge.site.is_use())
}

fn proved_sites(symbol: Symbol<'_>) -> impl Iterator<Item = Site<'_>> {
    proved_edges(symbol).map(|edge| edge.site)
}
