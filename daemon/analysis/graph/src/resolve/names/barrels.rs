//! The memo that files share: which of the modules behind a barrel declare a name.
//!
//! ```ts
//! export * from "./cart"
//! export * from "./invoice" // and hundreds more
//! ```
//!
//! Without it, each importer would search every one of those modules and depend on them all. An
//! entry is read off the graph without the resolver, so it is the same for every file that asks.
//! An importer depends on just two keys: any glob re-export or submodule, and any top-level use of the name.

use std::sync::{Arc, PoisonError, RwLock};

use fgd_facts::{Expr, ExprId, FileId, GlobImports, Module, Name, Namespace, ScopeId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Graph;
use crate::postings::key;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Resolver};
use crate::unit::Unit;

/// Fewer modules than this are searched one by one.
const MIN_MODULES: usize = 32;
/// Each link of a long chain of re-exports would hold the names of all those after it.
const MAX_LEVELS: usize = 8;

/// The barrels of one snapshot, by space. A space that is no barrel has `None`.
#[derive(Default)]
pub struct Barrels(RwLock<FxHashMap<Name, Option<Arc<Barrel>>>>);

#[derive(Default)]
struct Barrel {
    /// Each top-level name with a space that binds it: sorted by name, then nearest first.
    names: Vec<(Name, Name)>,
    /// The globs whose source takes a resolver to find.
    other_globs: Decls,
}

impl Barrels {
    fn get(&self, graph: &Graph, space: Name) -> Option<Arc<Barrel>> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(barrel) = known.get(&space) {
            return barrel.clone();
        }
        drop(known);
        let barrel = Barrel::of(graph, space).map(Arc::new);
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(space, barrel.clone());
        barrel
    }
}

impl Barrel {
    fn of(graph: &Graph, root: Name) -> Option<Barrel> {
        let mut barrel = Barrel::default();
        let mut spaces = vec![(root, 0)];
        let mut seen = FxHashSet::from_iter([root]);
        let mut next = 0;
        while let Some(&(space, level)) = spaces.get(next) {
            if level > MAX_LEVELS {
                return None;
            }
            for unit in units_of(graph, space) {
                for id in unit.shared_decls(space, Name::GLOB) {
                    match module_named(graph, unit, unit.facts()[id].value) {
                        Some(source) if seen.insert(source) => spaces.push((source, level + 1)),
                        Some(_) => {}
                        None => barrel.other_globs.push(DeclRef { file: unit.id, id }),
                    }
                }
            }
            next += 1;
        }
        if spaces.len() <= MIN_MODULES {
            return None;
        }
        for &(space, _) in &spaces[1..] {
            for unit in units_of(graph, space) {
                let (names, _) = unit.facts().bindings(ScopeId::FILE);
                barrel.names.extend(names.iter().map(|&name| (name, space)));
            }
        }
        barrel.names.sort_by_key(|&(name, _)| name);
        barrel.names.dedup();
        Some(barrel)
    }

    fn spaces_with(&self, name: Name) -> impl Iterator<Item = Name> {
        let first = self.names.partition_point(|&(own, _)| own < name);
        let entries = self.names[first..].iter();
        entries.map_while(move |&(own, space)| (own == name).then_some(space))
    }
}

fn units_of(graph: &Graph, space: Name) -> Vec<&Unit> {
    let files = graph.declared.files(key::files_of(space));
    let mut units: Vec<_> = files.filter_map(|file| graph.unit(file)).collect();
    units.retain(|unit| unit.is_in(space));
    units.sort_unstable_by_key(|unit| &unit.source.path);
    units
}

/// The module of files that a glob's source names, where the facts alone tell.
fn module_named(graph: &Graph, unit: &Unit, source: ExprId) -> Option<Name> {
    let facts = unit.facts();
    let space = match facts[source] {
        Expr::Import(import) => match unit.modules[import.index()] {
            Module::Space(space) => space,
            _ => return None,
        },
        Expr::Module(ScopeId::FILE) => unit.placement.space,
        // mod cart;
        // pub use cart::*;
        Expr::Name {
            name,
            scope: ScopeId::FILE,
            ..
        } => submodule(graph, unit.placement.space, facts.name(name))?,
        // pub use crate::cart::*;
        Expr::Member { base, name, .. } => {
            submodule(graph, module_named(graph, unit, base)?, facts.name(name))?
        }
        _ => return None,
    };
    // A module that is written inside a file has no top level to be read off.
    (!units_of(graph, space).is_empty()).then_some(space)
}

/// The module that the one `mod name;` of a space loads.
fn submodule(graph: &Graph, space: Name, name: Name) -> Option<Name> {
    let mut found = Vec::new();
    for unit in units_of(graph, space) {
        let decls = unit.shared_decls(space, name);
        found.extend(decls.filter_map(|id| unit.submodule(&unit.facts()[id])));
    }
    match found[..] {
        [Module::Space(submodule)] => Some(submodule),
        _ => None,
    }
}

impl Resolver<'_> {
    fn barrel(&mut self, space: Name) -> Option<Arc<Barrel>> {
        // A lazy glob names a namespace, to which any scope of any file may add.
        if self.rules.glob_imports == GlobImports::Lazy {
            return None;
        }
        let globs = key::member(space, Name::GLOB);
        self.graph.declared.files(globs).next()?;
        let barrel = self.barrels.get(self.graph, space)?;
        self.depend(key::any_reexport(self.rules.realm));
        Some(barrel)
    }

    /// The glob re-exports of a space that [`Resolver::barrel_member`] does not cover.
    pub fn globs_to_follow(&mut self, space: Name) -> Decls {
        match self.barrel(space) {
            Some(barrel) => barrel.other_globs.clone(),
            None => self.space_decls(space, Name::GLOB, Namespace::all()),
        }
    }

    /// A member that `space` re-exports, if it is a barrel.
    pub fn barrel_member(
        &mut self,
        viewer: FileId,
        space: Name,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let Some(barrel) = self.barrel(space) else {
            return Ty::Unknown;
        };
        self.depend(key::any_top_level(self.rules.realm, name));
        let mut imported = Ty::Unknown;
        for source in barrel.spaces_with(name) {
            let found = self.direct_member(viewer, source, name, namespace);
            if found.is_declared() {
                return found;
            }
            imported = imported.known().unwrap_or(found);
        }
        imported
    }
}
