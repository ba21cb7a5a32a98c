use std::sync::{Arc, OnceLock};

use fgd_facts::{
    Conformance, Decl, DeclId, DeclKind, Facts, FileId, Flags, ImportId, Module, ModuleResolver,
    Name, Placement, Rules, ScopeId, ScopeKind, SourceFile,
};

use crate::lookup::Lookup;
use crate::postings::{distinct, key};

/// A file as the graph is given it.
#[derive(Clone)]
pub(crate) struct Source {
    pub path: Arc<str>,
    /// The index of its language, which is also the id of that language's prelude.
    pub language: usize,
    pub facts: Arc<Facts>,
}

impl Source {
    pub fn view(&self, id: FileId) -> SourceFile<'_> {
        SourceFile {
            id,
            path: &self.path,
            facts: &self.facts,
        }
    }
}

/// A file in its place among the project's modules.
pub(crate) struct Unit {
    pub id: FileId,
    pub source: Source,
    pub rules: &'static Rules,
    pub placement: Placement,
    /// What each of its import specifiers names.
    pub modules: Vec<Module>,
    /// The scopes that other files can add to, each with its space, sorted by scope.
    pub spaces: Vec<(ScopeId, Name)>,
    /// Its extensions, sorted by the name of their target.
    extensions: Vec<(Name, DeclId)>,
    symbols_by_key: OnceLock<Vec<(u32, DeclId)>>,
    pub symbols_by_name: Lookup,
    pub symbols_by_parent: Lookup,
}

impl Unit {
    /// Where a module resolver puts a file, and what it finds for the file's imports.
    pub fn link(
        file: SourceFile<'_>,
        module_resolver: &dyn ModuleResolver,
    ) -> (Placement, Vec<Module>) {
        let imports = (0..file.facts.imports.len() as u32).map(ImportId);
        (
            module_resolver.place(file),
            imports
                .map(|import| module_resolver.resolve(file, file.facts.specifier(import)))
                .collect(),
        )
    }

    pub fn new(
        id: FileId,
        source: Source,
        rules: &'static Rules,
        placement: Placement,
        modules: Vec<Module>,
    ) -> Unit {
        let facts = &*source.facts;
        let mut spaces = vec![(ScopeId::FILE, placement.space)];
        let mut extensions = Vec::new();
        for (id, scope) in facts
            .scopes
            .iter()
            .enumerate()
            .skip(1)
            .filter(|(_, scope)| !scope.kind.is_local())
        {
            let owner = &facts[scope.owner];
            if owner.kind == DeclKind::Extension {
                extensions.push((facts.name(owner.name), scope.owner));
            } else if scope.kind == ScopeKind::Module || owner.flags.contains(Flags::OPEN) {
                // One that is declared inside a function is shared with nobody.
                let private = || key::decl(FileId(0), owner.key).child(Name::of(&source.path));
                let outer = space_of(&spaces, owner.scope).unwrap_or_else(private);
                let name = facts.name(owner.name);
                spaces.push((
                    ScopeId(id as u32),
                    if name == Name::FACADE {
                        placement.facade
                    } else {
                        outer.child(name)
                    },
                ));
            }
        }
        extensions.sort_unstable();
        let (symbols_by_key, symbols_by_name, symbols_by_parent) = Default::default();
        Unit {
            id,
            source,
            rules,
            placement,
            modules,
            spaces,
            extensions,
            symbols_by_key,
            symbols_by_name,
            symbols_by_parent,
        }
    }

    #[inline]
    pub fn facts(&self) -> &Facts {
        &self.source.facts
    }

    #[inline]
    pub fn space(&self, scope: ScopeId) -> Option<Name> {
        space_of(&self.spaces, scope)
    }

    /// Names a scope across edits: its space, or else its file and owner.
    pub fn identity(&self, scope: ScopeId) -> Name {
        self.space(scope)
            .unwrap_or_else(|| key::decl(self.id, self.facts()[self.facts()[scope].owner].key))
    }

    pub fn is_inactive(&self, decl: &Decl) -> bool {
        self.placement.inactive || decl.flags.contains(Flags::INACTIVE)
    }

    /// Whether other files find the declaration by its name.
    pub fn is_shared(&self, decl: &Decl) -> bool {
        let only_reopens = decl.flags.contains(Flags::OPEN)
            && self.facts().list(decl.bases).is_empty()
            && self
                .space(decl.body)
                .is_some_and(|space| self.placement.reopened.binary_search(&space).is_ok());
        !only_reopens && !decl.flags.contains(Flags::FILE_LOCAL)
    }

    pub fn extensions(&self) -> &[(Name, DeclId)] {
        &self.extensions
    }

    pub fn extensions_of(&self, target: Name) -> impl Iterator<Item = DeclId> {
        let from_first =
            &self.extensions[self.extensions.partition_point(|entry| entry.0 < target)..];
        from_first
            .iter()
            .take_while(move |entry| entry.0 == target)
            .map(|entry| entry.1)
    }

    /// The files that it includes as text.
    pub fn includes(&self) -> impl Iterator<Item = FileId> {
        self.modules.iter().filter_map(|module| {
            if let Module::File(file) = module {
                Some(*file)
            } else {
                None
            }
        })
    }

    pub fn symbol_with_key(&self, key: u32) -> Option<DeclId> {
        let symbols = self.symbols_by_key.get_or_init(|| {
            let facts = self.facts();
            let mut symbols: Vec<_> = facts
                .details
                .iter()
                .map(|detail| (facts[detail.decl].key, detail.decl))
                .collect();
            symbols.sort_unstable();
            symbols
        });
        symbols
            .binary_search_by_key(&key, |entry| entry.0)
            .ok()
            .map(|found| symbols[found].1)
    }

    /// The keys under which other files and queries find this one.
    pub fn declared_keys(&self) -> Vec<u32> {
        let facts = self.facts();
        let members = self.spaces.iter().flat_map(|&(scope, space)| {
            let (names, decls) = facts.bindings(scope);
            let shared = names
                .iter()
                .zip(decls)
                .filter(|(_, decl)| self.is_shared(&facts[**decl]));
            shared.map(move |(&name, _)| key::member(space, name))
        });
        let symbols = facts.details[1..]
            .iter()
            .map(|detail| key::symbols(facts.name(facts[detail.decl].name)));
        let extensions = self
            .extensions
            .iter()
            .map(|&(target, _)| key::extensions(self.rules.realm, target));
        let details = if self.rules.conformance == Conformance::Structural {
            &facts.details[1..]
        } else {
            &[]
        };
        let required = details
            .iter()
            .filter(|detail| facts[detail.parent].kind == DeclKind::Interface);
        let required =
            required.map(|detail| key::requirements(facts.name(facts[detail.decl].name)));
        distinct(
            members
                .chain(symbols)
                .chain(extensions)
                .chain(required)
                .chain(self.placement_keys()),
        )
    }

    pub fn placement_keys(&self) -> impl Iterator<Item = Name> {
        let parents = self
            .placement
            .parents
            .iter()
            .map(|&parent| key::files_below(parent));
        parents.chain([key::files_of(self.placement.space)])
    }
}

#[inline]
fn space_of(spaces: &[(ScopeId, Name)], scope: ScopeId) -> Option<Name> {
    spaces
        .binary_search_by_key(&scope, |entry| entry.0)
        .ok()
        .map(|found| spaces[found].1)
}
