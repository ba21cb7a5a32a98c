//! What each symbol and each use of the old graph is in the live one. Ids mean nothing across the
//! two; paths do.

mod sites;

use std::cell::RefCell;

use fgd_diff::{Entry, Pairing, Row};
use fgd_facts::{DeclId, DeclKind};
use fgd_graph::{File, Graph, Site, Symbol};
use rustc_hash::FxHashMap;

use self::sites::SitePairs;
use crate::before::{Before, ChangedFile};

pub struct Comparison<'a> {
    pub before: &'a Before,
    pub live: &'a Graph,
    pub pairing: Pairing<'a>,
    pub rows: Vec<Row<'a>>,
    /// These three are for the examined files alone. Any other file is the same on both sides.
    later_symbols: FxHashMap<Symbol<'a>, Symbol<'a>>,
    earlier_symbols: FxHashMap<Symbol<'a>, Symbol<'a>>,
    sites: RefCell<SitePairs>,
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Before, live: &'a Graph) -> Comparison<'a> {
        let pairing = before.pairing();
        let mut comparison = Comparison {
            before,
            live,
            rows: pairing.rows(),
            pairing,
            later_symbols: FxHashMap::default(),
            earlier_symbols: FxHashMap::default(),
            sites: RefCell::default(),
        };
        if before.ends_at_present() {
            let symbols = |(old, new)| symbol_in(&before.graph, old).zip(symbol_in(live, new));
            comparison.later_symbols = comparison.pairing.pairs().filter_map(symbols).collect();
            let pairs = comparison.later_symbols.iter();
            comparison.earlier_symbols = pairs.map(|(&old, &new)| (new, old)).collect();
        }
        comparison
    }

    /// The examined files, as one of the two graphs has them.
    pub fn changed_in(&self, graph: &'a Graph) -> impl Iterator<Item = File<'a>> + use<'a> {
        let examined = self.before.files.iter().filter(|file| file.is_examined());
        examined.filter_map(|file| graph.file(&file.path))
    }

    /// The file as the other graph has it, if it has not changed.
    fn unchanged(&self, file: File<'a>, other: &'a Graph) -> Option<File<'a>> {
        if self
            .before
            .file(file.path())
            .is_some_and(ChangedFile::is_examined)
        {
            return None;
        }
        let other = other.file(file.path())?;
        // Outside git, a file beyond the call's subfolder may differ too.
        let is_same = std::ptr::eq(other.facts(), file.facts()) || other.facts() == file.facts();
        is_same.then_some(other)
    }

    /// The symbol that a row was about before the edits.
    pub fn old_symbol(&self, row: &Row<'a>) -> Option<Symbol<'a>> {
        symbol_in(&self.before.graph, row.before?)
    }

    /// The symbol of the live index that a row is about.
    pub fn live_symbol(&self, row: &Row<'a>) -> Option<Symbol<'a>> {
        if row.status == fgd_diff::Status::Removed {
            return None;
        }
        if self.before.ends_at_present() || row.symbol.item.decl == DeclId::MODULE {
            return symbol_in(self.live, row.symbol);
        }
        let mut symbols = self.live.file(row.symbol.path)?.symbols();
        symbols.find(|symbol| symbol.qualified_name() == row.symbol.name())
    }

    /// What an old symbol has become.
    pub fn later(&self, old: Symbol<'a>) -> Option<Symbol<'a>> {
        if let Some(&later) = self.later_symbols.get(&old) {
            return Some(later);
        }
        Some(Symbol {
            file: self.unchanged(old.file, self.live)?,
            ..old
        })
    }

    pub fn later_site(&self, old: Site<'a>) -> Option<Site<'a>> {
        let owner = listed_owner(old);
        let Some(&later) = self.later_symbols.get(&owner) else {
            let file = self.unchanged(old.file, self.live)?;
            return Some(Site { file, ..old });
        };
        let mut sites = self.sites.borrow_mut();
        sites.pair(owner, later);
        sites.old.partner(old, later.file)
    }

    pub fn earlier_site(&self, new: Site<'a>) -> Option<Site<'a>> {
        let owner = listed_owner(new);
        let Some(&earlier) = self.earlier_symbols.get(&owner) else {
            let file = self.unchanged(new.file, &self.before.graph)?;
            return Some(Site { file, ..new });
        };
        let mut sites = self.sites.borrow_mut();
        sites.pair(earlier, owner);
        sites.live.partner(new, earlier.file)
    }
}

fn symbol_in<'g>(graph: &'g Graph, entry: Entry<'_>) -> Option<Symbol<'g>> {
    Some(Symbol {
        file: graph.file(entry.path)?,
        decl: entry.item.decl,
    })
}

/// The innermost symbol around a use that an outline lists.
pub fn listed_owner(site: Site<'_>) -> Symbol<'_> {
    let mut around = site.owner().lineage();
    around
        .find(|outer| outer.kind() != DeclKind::Extension)
        .unwrap_or(site.file.module())
}
