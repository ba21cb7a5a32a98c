//! The files that an import makes its file depend on.

use fgd_facts::{Expr, ExprId, GlobImports, Module, Name, Namespace};

use super::{Found, Linking};
use crate::links::LinkRole;
use crate::resolve::Resolver;
use crate::resolve::names::modules::Files;
use crate::resolve::types::ty::{DeclRef, Ty};

impl Linking<'_, '_> {
    pub(super) fn link_dependencies(&mut self, named: ExprId, imported: Ty) {
        for file in self.dependencies(named, imported) {
            if file != self.resolver.home.id {
                self.add(DeclRef::module(file), LinkRole::Dependency);
            }
        }
    }

    /// The files that an import draws on directly, without following re-exports.
    fn dependencies(&mut self, named: ExprId, imported: Ty) -> Files {
        let home = self.resolver.home;
        match (imported, home.facts()[named]) {
            (Ty::Module(Module::Space(space)), _) => {
                if home.rules.glob_imports == GlobImports::Eager {
                    return self.resolver.files_of(space);
                }
                self.found.lazy_globs.push((self.id, space));
                Files::new()
            }
            (Ty::Module(Module::File(file)), _) => Files::from_slice(&[file]),
            (_, Expr::Either(first, _)) => self.dependencies(first, imported),
            (_, Expr::Member { base, name, .. }) => self
                .exporting_files(base, home.facts().name(name))
                .unwrap_or_else(|| self.declaring_file(imported)),
            _ => self.declaring_file(imported),
        }
    }

    /// The files of the module `base` from which an import takes `name`.
    fn exporting_files(&mut self, base: ExprId, name: Name) -> Option<Files> {
        let file = self.resolver.home.id;
        let Ty::Module(Module::Space(space)) = self.resolver.value(file, base) else {
            return None;
        };
        let exports = self.resolver.space_decls(space, name, Namespace::all());
        let exports = self.resolver.visible_from(file, exports);
        if let Some(export) = exports.first() {
            return Some(Files::from_slice(&[export.file]));
        }
        // The name comes through a glob, or is missing. A module is one file, or two with its
        // stubs. More are a package, no one file of which is meant.
        let files = self.resolver.files_of(space);
        (files.len() <= 2).then_some(files)
    }

    fn declaring_file(&self, imported: Ty) -> Files {
        let decls = self.resolver.decls_of(imported);
        decls.first().map(|decl| decl.file).into_iter().collect()
    }
}

impl Found {
    /// `using Shop;` depends on those files of `Shop` that other uses reach.
    pub(super) fn link_lazy_globs(&mut self, resolver: &mut Resolver<'_>) {
        if self.lazy_globs.is_empty() {
            return;
        }
        let mut used: Vec<_> = self.links.iter().map(|link| link.target.file).collect();
        used.sort_unstable();
        used.dedup();
        used.retain(|&file| file != resolver.home.id);
        for file in used {
            let unit = resolver.unit(file);
            let mut globs = self.lazy_globs.iter();
            if let Some(&(site, _)) = globs.find(|&&(_, space)| unit.adds_to(space)) {
                self.add(resolver, site, DeclRef::module(file), LinkRole::Dependency);
            }
        }
    }
}
