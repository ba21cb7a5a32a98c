//! Read-only views of a graph: files, symbols, the places that use them, and the type hierarchy.

mod aliases;
mod cycles;
mod dispatch;
mod file;
mod hierarchy;
mod libraries;
mod likely;
mod overriding;
mod problems;
mod site;
mod symbol;
mod wiring;

use fgd_facts::{DeclKind, FileId, Name, UseId};

pub use self::aliases::Constant;
pub use self::cycles::{Components, Cycle, Dependency};
pub use self::file::{File, Import};
pub use self::site::{Edge, Site, Timing};
pub use self::symbol::{Symbol, SymbolId};
use crate::postings::key;
use crate::{Graph, Languages};

impl Graph {
    pub fn languages(&self) -> Languages {
        self.languages
    }

    /// Every source file, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = File<'_>> {
        self.ids.values().filter_map(|&id| self.file_by_id(id))
    }

    pub fn file_count(&self) -> usize {
        self.ids.len()
    }

    pub fn file(&self, path: &str) -> Option<File<'_>> {
        self.file_by_id(*self.ids.get(path)?)
    }

    /// An id is valid in the graph that it came from, and in later ones for as long as the file
    /// exists.
    pub fn file_by_id(&self, id: FileId) -> Option<File<'_>> {
        Some(File {
            graph: self,
            unit: self.unit(id)?,
            links: self.links_of(id)?,
        })
    }

    /// One more than the highest file id, for tables indexed by it.
    pub fn file_id_limit(&self) -> usize {
        self.units.len()
    }

    pub fn symbol(&self, id: SymbolId) -> Option<Symbol<'_>> {
        let file = self.file_by_id(id.file)?;
        Some(Symbol {
            file,
            decl: file.unit.symbol_with_key(id.key)?,
        })
    }

    /// The symbols with exactly this name, by path and then by line. Modules and extensions are not
    /// among them.
    pub fn symbols_named(&self, name: &str) -> Vec<Symbol<'_>> {
        let name = Name::of(name);
        let files = self.files_in_order(self.declared.files(key::symbols(name)));
        let named = files.into_iter().flat_map(|file| file.symbols_named(name));
        named
            .filter(|symbol| symbol.kind() != DeclKind::Extension)
            .collect()
    }

    /// Whether some symbol has this name. Rarely true for one that none has.
    pub fn may_declare(&self, name: &str) -> bool {
        self.declared
            .files(key::symbols(Name::of(name)))
            .next()
            .is_some()
    }

    /// The uses of this name whose verdict is [open](crate::Verdict::is_open), by path and then by
    /// line.
    pub fn unknown_uses(&self, name: &str) -> Vec<Site<'_>> {
        let name = Name::of(name);
        let files = self.files_in_order(self.used.files(key::unknown(name)));
        let mut sites = Vec::new();
        for file in files {
            let facts = file.facts();
            for (index, (site, verdict)) in facts.uses.iter().zip(file.verdicts()).enumerate() {
                // The name is nearly never the one, while a verdict is hard to predict.
                if facts.name(site.name) == name && verdict.is_open() {
                    let id = UseId(index as u32);
                    sites.push(Site { file, id });
                }
            }
        }
        sites
    }

    fn files_in_order(&self, ids: impl Iterator<Item = FileId>) -> Vec<File<'_>> {
        let mut files: Vec<_> = ids.filter_map(|id| self.file_by_id(id)).collect();
        files.sort_unstable_by_key(|file| file.path());
        files
    }
}
