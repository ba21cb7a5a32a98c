use std::sync::{Arc, OnceLock};

use fgd_facts::{
    Conformance, Decl, DeclId, DeclKind, Expr, Extensions, Facts, FileId, Flags, Module,
    ModuleResolver, Name, Placement, Rules, ScopeId, ScopeKind, SourceFile, Specifier,
};

use crate::extension_index;
use crate::lookup::Lookup;
use crate::postings::{distinct, key};

/// Where a file comes from. Each method is one question whose answer depends on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Project,
    /// A language's built-in summary of its standard library.
    Prelude,
    /// The declarations of an installed dependency.
    Library,
}

impl Origin {
    /// Whether an update can change it, so that what is read of it must be recorded.
    pub(crate) fn can_change(self) -> bool {
        self != Origin::Prelude
    }

    /// Whether its own uses are linked, and uses are linked to its symbols.
    pub(crate) fn is_link_target(self) -> bool {
        self == Origin::Project
    }

    /// Whether its types have just the members, and its functions just the parameters, that it
    /// declares. A prelude has only what calls chain through.
    pub(crate) fn is_complete(self) -> bool {
        self != Origin::Prelude
    }
}

/// A file as the graph is given it.
#[derive(Clone)]
pub(crate) struct Source {
    pub path: Arc<str>,
    /// The index of its language, which is also the id of that language's prelude.
    pub language: usize,
    pub facts: Arc<Facts>,
    pub origin: Origin,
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
    /// See [`extension_index`].
    extensions: Vec<(Name, DeclId)>,
    symbols_by_key: OnceLock<Vec<(u32, DeclId)>>,
    pub symbols_by_name: Lookup,
    pub symbols_by_parent: Lookup,
}

impl Unit {
    /// Where a module resolver puts a file, and what it finds for the file's imports.
    pub fn place(
        file: SourceFile<'_>,
        module_resolver: &dyn ModuleResolver,
    ) -> (Placement, Vec<Module>) {
        let specifiers = file.facts.specifiers();
        let modules = specifiers.map(|specifier| module_resolver.resolve(file, specifier));
        (module_resolver.place(file), modules.collect())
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
        for (id, scope) in facts.scopes.iter().enumerate().skip(1) {
            if scope.kind.is_local() {
                continue;
            }
            let owner = &facts[scope.owner];
            let is_shared = scope.kind == ScopeKind::Module || owner.flags.contains(Flags::OPEN);
            if is_shared && owner.kind != DeclKind::Extension {
                // One that is declared inside a function is shared with nobody.
                let private = || key::decl(FileId(0), owner.key).child(Name::of(&source.path));
                let outer = space_of(&spaces, owner.scope).unwrap_or_else(private);
                let space = match facts.name(owner.name) {
                    Name::FACADE => placement.facade,
                    name => outer.child(name),
                };
                spaces.push((ScopeId(id as u32), space));
            }
        }
        let extensions = extension_index::entries(&source, rules);
        Unit {
            id,
            source,
            rules,
            placement,
            modules,
            spaces,
            extensions,
            symbols_by_key: OnceLock::new(),
            symbols_by_name: Lookup::default(),
            symbols_by_parent: Lookup::default(),
        }
    }

    /// The module that `decl` loads, if it is like Rust's `mod cart;`.
    pub fn submodule(&self, decl: &Decl) -> Option<Module> {
        let facts = self.facts();
        let Expr::Import(import) = facts[decl.value] else {
            return None;
        };
        let is_submodule = matches!(facts.specifier(import), Specifier::Submodule(_));
        is_submodule.then(|| self.modules[import.index()])
    }

    #[inline]
    pub fn facts(&self) -> &Facts {
        &self.source.facts
    }

    #[inline]
    pub fn space(&self, scope: ScopeId) -> Option<Name> {
        space_of(&self.spaces, scope)
    }

    /// Whether other files find its top level through `space`.
    pub fn is_in(&self, space: Name) -> bool {
        self.placement.space == space || self.placement.also_in.contains(&space)
    }

    /// Whether it is written in `space`, or has a namespace that is.
    pub fn adds_to(&self, space: Name) -> bool {
        self.spaces.iter().any(|&(_, own)| own == space)
    }

    /// Each scope that other files look in, with each space through which they do.
    fn shared_scopes(&self) -> impl Iterator<Item = (ScopeId, Name)> {
        let also_in = self.placement.also_in.iter();
        let own = self.spaces.iter().copied();
        own.chain(also_in.map(|&space| (ScopeId::FILE, space)))
    }

    pub fn scopes_of(&self, space: Name) -> impl Iterator<Item = ScopeId> {
        self.shared_scopes()
            .filter_map(move |(scope, own)| (own == space).then_some(scope))
    }

    /// Its declarations of `name` that other files find through `space`.
    pub fn shared_decls(&self, space: Name, name: Name) -> impl Iterator<Item = DeclId> {
        let facts = self.facts();
        self.scopes_of(space)
            .flat_map(move |scope| facts.bound(scope, name).iter().copied())
            .filter(|&decl| !facts[decl].flags.contains(Flags::FILE_LOCAL))
    }

    /// Names a scope across edits: its space, or else its file and owner.
    pub fn identity(&self, scope: ScopeId) -> Name {
        self.space(scope)
            .unwrap_or_else(|| key::decl(self.id, self.facts()[self.facts()[scope].owner].key))
    }

    pub fn is_inactive(&self, decl: DeclId) -> bool {
        self.placement.inactive || self.facts().is_left_out(decl, &self.placement.ruled_out)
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
        self.modules.iter().filter_map(|module| match *module {
            Module::File(file) => Some(file),
            _ => None,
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
        let mut keys: Vec<Name> = self.placement_keys().collect();
        for (scope, space) in self.shared_scopes() {
            let (names, decls) = facts.bindings(scope);
            for (&name, &decl) in names.iter().zip(decls) {
                if self.is_shared(&facts[decl]) {
                    keys.push(key::member(space, name));
                }
            }
        }
        for &(target, _) in &self.extensions {
            keys.push(key::extensions(self.rules.realm, target));
        }
        let is_structural = self.rules.conformance == Conformance::Structural;
        for detail in &facts.details[1..] {
            let name = facts.name(facts[detail.decl].name);
            if self.source.origin == Origin::Library {
                keys.push(key::library_symbols(name));
                continue;
            }
            keys.push(key::symbols(name));
            let holder = facts[detail.parent].kind;
            if is_structural && holder == DeclKind::Interface {
                keys.push(key::requirements(name));
            }
            match (self.rules.extensions, holder) {
                (Extensions::Imported, DeclKind::Extension)
                | (Extensions::TraitScoped, DeclKind::Trait) => {
                    keys.push(key::added_members(name));
                }
                _ => {}
            }
        }
        distinct(keys.into_iter())
    }

    pub fn placement_keys(&self) -> impl Iterator<Item = Name> {
        let placement = &self.placement;
        let parents = placement.parents.iter().copied().map(key::files_below);
        let spaces = placement.also_in.iter().copied().chain([placement.space]);
        parents.chain(spaces.map(key::files_of))
    }
}

#[inline]
fn space_of(spaces: &[(ScopeId, Name)], scope: ScopeId) -> Option<Name> {
    spaces
        .binary_search_by_key(&scope, |entry| entry.0)
        .ok()
        .map(|found| spaces[found].1)
}
