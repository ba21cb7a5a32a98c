//! What each symbol and each use of the old graph is in the live one. Ids mean nothing across the
//! two; paths do.

use fgd_facts::UseKind;
use fgd_graph::{File, Graph, Site, Symbol};
use rustc_hash::FxHashMap;

use super::before::Before;
use fgd_diff::{Entry, Pairing, Row};

pub struct Comparison<'a> {
    pub before: &'a Before,
    pub live: &'a Graph,
    pub pairing: Pairing<'a>,
    pub rows: Vec<Row<'a>>,
    /// These three are for the examined files alone. Any other file is the same on both sides.
    symbols: FxHashMap<Symbol<'a>, Symbol<'a>>,
    later_sites: FxHashMap<Site<'a>, Site<'a>>,
    earlier_sites: FxHashMap<Site<'a>, Site<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Before, live: &'a Graph) -> Comparison<'a> {
        let pairing = before.pairing();
        let symbols = pairing
            .pairs()
            .filter_map(|(old, new)| symbol_in(&before.graph, old).zip(symbol_in(live, new)))
            .collect();
        let (later_sites, earlier_sites) = Default::default();
        let mut comparison = Comparison {
            before,
            live,
            rows: pairing.rows(),
            pairing,
            symbols,
            later_sites,
            earlier_sites,
        };
        comparison.later_sites = comparison.pair_sites();
        comparison.earlier_sites = comparison
            .later_sites
            .iter()
            .map(|(&old, &new)| (new, old))
            .collect();
        comparison
    }

    /// Uses of one name in one symbol are the same uses, in order, as long as their number is the
    /// same.
    fn pair_sites(&self) -> FxHashMap<Site<'a>, Site<'a>> {
        type Key<'a> = (Symbol<'a>, &'a str, UseKind);
        let mut groups: FxHashMap<Key<'a>, [Vec<Site<'a>>; 2]> = FxHashMap::default();
        for site in self.changed_in(&self.before.graph).flat_map(File::sites) {
            if let Some(owner) = self.later(listed_owner(site)) {
                groups.entry((owner, site.name(), site.kind())).or_default()[0].push(site);
            }
        }
        for site in self.changed_in(self.live).flat_map(File::sites) {
            if let Some([_, new]) = groups.get_mut(&(listed_owner(site), site.name(), site.kind()))
            {
                new.push(site);
            }
        }
        groups
            .into_values()
            .filter(|[old, new]| old.len() == new.len())
            .flat_map(|[old, new]| old.into_iter().zip(new))
            .collect()
    }

    /// The examined files, as one of the two graphs has them.
    pub fn changed_in(&self, graph: &'a Graph) -> impl Iterator<Item = File<'a>> + use<'a> {
        self.before
            .files
            .iter()
            .filter(|file| file.is_examined())
            .filter_map(|file| graph.file(&file.path))
    }

    /// The file as the other graph has it, if it has not changed.
    fn unchanged(&self, file: File<'a>, other: &'a Graph) -> Option<File<'a>> {
        let is_changed = self
            .before
            .file(file.path())
            .is_some_and(|changed| changed.is_examined());
        // Outside git, a file beyond the call's subfolder may differ too.
        let is_same = |other: &File<'_>| {
            std::ptr::eq(other.facts(), file.facts()) || other.facts() == file.facts()
        };
        other
            .file(file.path())
            .filter(|other| !is_changed && is_same(other))
    }

    /// What an old symbol has become.
    pub fn later(&self, old: Symbol<'a>) -> Option<Symbol<'a>> {
        self.symbols.get(&old).copied().or_else(|| {
            Some(Symbol {
                file: self.unchanged(old.file, self.live)?,
                ..old
            })
        })
    }

    pub fn later_site(&self, old: Site<'a>) -> Option<Site<'a>> {
        self.later_sites.get(&old).copied().or_else(|| {
            Some(Site {
                file: self.unchanged(old.file, self.live)?,
                ..old
            })
        })
    }

    pub fn earlier_site(&self, new: Site<'a>) -> Option<Site<'a>> {
        self.earlier_sites.get(&new).copied().or_else(|| {
            Some(Site {
                file: self.unchanged(new.file, &self.before.graph)?,
                ..new
            })
        })
    }
}

pub fn symbol_in<'g>(graph: &'g Graph, entry: Entry<'_>) -> Option<Symbol<'g>> {
    Some(Symbol {
        file: graph.file(entry.path)?,
        decl: entry.item.decl,
    })
}

/// The innermost symbol around a use that an outline lists.
pub fn listed_owner(site: Site<'_>) -> Symbol<'_> {
    site.owner()
        .lineage()
        .find(|outer| outer.kind() != fgd_facts::DeclKind::Extension)
        .unwrap_or(site.file.module())
}
