//! The uses of many symbols in a row, as a search through callers needs them.
//!
//! Along a chain of overrides, each method has the uses of all those above it. Looking them up for
//! each method would take the square of the chain's length, so a long chain is mapped once.

use std::cell::LazyCell;
use std::collections::VecDeque;

use fgd_graph::{Site, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Usage, Via, is_requirement, proved_edges, proved_sites};

/// A name's overrides are mapped once this many have been looked at one by one.
const WORTH_MAPPING: usize = 512;

pub struct UsageSearch<'g> {
    repeats: Repeats,
    /// By name, how many bases and implementations have been looked at.
    effort: FxHashMap<&'g str, usize>,
    mapped: FxHashMap<&'g str, Overrides<'g>>,
}

/// What becomes of a use that reaches several overrides.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    /// It is given for each of them.
    Kept,
    /// It is given for the first, and may be left out for the others.
    Dropped,
}

/// The methods of one name.
#[derive(Default)]
struct Overrides<'g> {
    upwards: Chains<'g>,
    downwards: Chains<'g>,
}

#[derive(Default)]
struct Chains<'g>(FxHashMap<Symbol<'g>, Link<'g>>);

#[derive(Default)]
struct Link<'g> {
    /// The methods beyond this one. Those with no uses left are skipped as they are met.
    next: Vec<Symbol<'g>>,
    sites: Vec<Site<'g>>,
}

impl<'g> UsageSearch<'g> {
    pub fn new(repeats: Repeats) -> UsageSearch<'g> {
        UsageSearch {
            repeats,
            effort: FxHashMap::default(),
            mapped: FxHashMap::default(),
        }
    }

    /// See [`super::usages`].
    pub fn of(&mut self, symbol: Symbol<'g>) -> Vec<Usage<'g>> {
        let mut usages = Vec::from_iter(proved_edges(symbol).map(Usage::from));
        let inherited = match self.mapped.get_mut(symbol.name()) {
            Some(overrides) => overrides.usages(symbol, self.repeats),
            None => self.look_up(symbol),
        };
        if !inherited.is_empty() {
            // A call on a union can name several of them.
            let mut seen = FxHashSet::from_iter(usages.iter().map(|usage| usage.site));
            usages.extend(inherited.into_iter().filter(|it| seen.insert(it.site)));
        }
        usages
    }

    /// The uses of the methods that `symbol` overrides, and of those that implement it.
    fn look_up(&mut self, symbol: Symbol<'g>) -> Vec<Usage<'g>> {
        let bases = symbol.dispatched_from();
        let implementations = match is_requirement(symbol) {
            true => symbol.overriders(),
            false => Vec::new(),
        };
        let lineage = LazyCell::new(|| symbol.declaring_lineage());
        let mut usages = Vec::new();
        for &base in &bases {
            let sites = proved_sites(base);
            let sites = sites.filter(|site| site.can_dispatch(base, |ty| lineage.contains(&ty)));
            usages.extend(sites.map(|site| usage(site, symbol, Via::Through(base))));
        }
        for &method in &implementations {
            let via = Via::Implementation(method);
            usages.extend(proved_sites(method).map(|site| usage(site, symbol, via)));
        }
        self.count_effort(symbol, bases.len() + implementations.len());
        usages
    }

    fn count_effort(&mut self, symbol: Symbol<'g>, methods: usize) {
        if methods == 0 {
            return;
        }
        let effort = self.effort.entry(symbol.name()).or_default();
        // One wide look-up is no sign that more will follow.
        if *effort > WORTH_MAPPING {
            self.mapped.insert(symbol.name(), Overrides::of(symbol));
        }
        *effort += methods;
    }
}

impl<'g> Overrides<'g> {
    fn of(symbol: Symbol<'g>) -> Overrides<'g> {
        let mut upwards = Chains::default();
        let mut downwards = Chains::default();
        for method in symbol.namesakes() {
            for base in method.directly_overridden() {
                upwards.connect(method, base);
                downwards.connect(base, method.implementation());
            }
        }
        for (&base, link) in upwards.0.iter_mut().filter(|(base, _)| base.dispatches()) {
            let sites = proved_sites(base).filter(|site| !site.is_static_call(base));
            link.sites = sites.collect();
        }
        for (&method, link) in &mut downwards.0 {
            link.sites = proved_sites(method).collect();
        }
        Overrides { upwards, downwards }
    }

    fn usages(&mut self, symbol: Symbol<'g>, repeats: Repeats) -> Vec<Usage<'g>> {
        let lineage = LazyCell::new(|| symbol.declaring_lineage());
        let mut usages = Vec::new();
        let mut give = |site: Site<'g>, via| {
            usages.push(usage(site, symbol, via));
            // Searches pass over a symbol's use of itself, so that one is still due to the others.
            repeats == Repeats::Dropped && site.owner() != symbol
        };
        self.upwards.visit(symbol, |base, site| {
            site.can_dispatch(base, |ty| lineage.contains(&ty)) && give(site, Via::Through(base))
        });
        if is_requirement(symbol) {
            self.downwards.visit(symbol, |method, site| {
                give(site, Via::Implementation(method))
            });
        }
        usages
    }
}

impl<'g> Chains<'g> {
    fn connect(&mut self, from: Symbol<'g>, to: Symbol<'g>) {
        self.0.entry(from).or_default().next.push(to);
        self.0.entry(to).or_default();
    }

    /// Offers the uses of each method beyond `start`, nearest first. One that is taken is not
    /// offered again.
    fn visit(&mut self, start: Symbol<'g>, mut take: impl FnMut(Symbol<'g>, Site<'g>) -> bool) {
        let mut seen = FxHashSet::from_iter([start]);
        let mut waiting = VecDeque::from([start]);
        while let Some(method) = waiting.pop_front() {
            let Some(link) = self.0.get_mut(&method) else {
                continue;
            };
            if method != start {
                link.sites.retain(|&site| !take(method, site));
            }
            waiting.extend(link.next.iter().filter(|&&next| seen.insert(next)));
            self.shorten(method);
        }
    }

    /// Leads `method` past its neighbours that have no uses, like path splitting in union-find.
    fn shorten(&mut self, method: Symbol<'g>) {
        let mut seen = FxHashSet::from_iter([method]);
        let mut shortened = Vec::new();
        for neighbour in &self.0[&method].next {
            let link = &self.0[neighbour];
            let onward = match link.sites.is_empty() {
                true => &link.next[..],
                false => std::slice::from_ref(neighbour),
            };
            shortened.extend(onward.iter().filter(|&&next| seen.insert(next)));
        }
        self.0.entry(method).or_default().next = shortened;
    }
}

fn usage<'g>(site: Site<'g>, target: Symbol<'g>, via: Via<'g>) -> Usage<'g> {
    Usage { site, target, via }
}
