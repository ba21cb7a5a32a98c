//! The files of installed dependencies. No other query lists them or their symbols.

use fgd_facts::{DeclKind, Module, Name};

use super::{File, Symbol};
use crate::postings::key;
use crate::{Graph, Origin};

impl Graph {
    /// Every library that is loaded, in the order of their paths.
    pub fn libraries(&self) -> impl Iterator<Item = File<'_>> {
        let ids = self.libraries.values();
        ids.filter_map(|&id| self.file_by_id(id))
    }

    /// The symbols of libraries with exactly this name, by path and then by line.
    pub fn library_symbols_named(&self, name: &str) -> Vec<Symbol<'_>> {
        let name = Name::of(name);
        let files = self.files_in_order(self.declared.files(key::library_symbols(name)));
        files
            .into_iter()
            .filter(|file| file.origin() == Origin::Library)
            .flat_map(|file| file.symbols_named(name))
            .filter(|symbol| symbol.kind() != DeclKind::Extension)
            .collect()
    }
}

impl<'g> File<'g> {
    pub fn origin(self) -> Origin {
        self.unit.source.origin
    }

    /// What each of its import specifiers names.
    pub fn modules(self) -> &'g [Module] {
        &self.unit.modules
    }
}
