//! Glob imports: `from cart import *`, `use cart::*`, `export * from "./cart"`.

use std::collections::VecDeque;

use fgd_facts::{FileId, Flags, Module, Name, Namespace, ScopeId};
use rustc_hash::FxHashSet;

use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Question, Resolver};

impl Resolver<'_> {
    /// A name that one of the glob imports of a scope brings in.
    pub fn lookup_in_globs(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let mut globs = self.own_decls(file, scope, Name::GLOB, Namespace::all());
        globs.retain(|glob| !self.peek(*glob).flags.contains(Flags::EXPORT_ONLY));
        if globs.is_empty() {
            return Ty::Unknown;
        }
        let sources = self.ask(Question::ScopeGlobs(file, scope), |this| {
            this.glob_closure(globs.clone())
        });
        self.member_of_any(file, sources, name, namespace)
    }

    /// The glob imports that hold for all of a file: its own outside functions, and those that are
    /// made for it elsewhere, as by C#'s `global using`.
    pub fn globs_in_force(&mut self, file: FileId) -> Decls {
        let unit = self.unit(file);
        self.decl(DeclRef::module(file));
        let mut globs = self.space_decls(unit.rules.realm, Name::GLOB, Namespace::all());
        for &space in &unit.placement.open_spaces {
            if space != unit.rules.realm {
                globs.extend(self.space_decls(space, Name::GLOB, Namespace::all()));
            }
        }
        for &(scope, _) in &unit.spaces {
            globs.extend(self.own_decls(file, scope, Name::GLOB, Namespace::all()));
        }
        globs
    }

    /// A member that a module has through its glob re-exports.
    pub fn reexported_member(&mut self, space: Name, name: Name, namespace: Namespace) -> Ty {
        let viewer = self.home.id;
        let in_barrel = self.barrel_member(viewer, space, name, namespace);
        if in_barrel.is_known() {
            return in_barrel;
        }
        let sources = self.ask(Question::SpaceGlobs(space), |this| {
            let globs = this.globs_to_follow(space);
            this.glob_closure(globs)
        });
        self.member_of_any(viewer, sources, name, namespace)
    }

    /// Everything that these glob imports draw from, through any number of further ones, as a
    /// tuple. A barrel stands for the modules behind it.
    fn glob_closure(&mut self, globs: Decls) -> Ty {
        let mut sources = Vec::new();
        let mut seen = FxHashSet::default();
        let mut queue = VecDeque::from_iter(globs);
        while let Some(glob) = queue.pop_front() {
            let target = self.decl(glob).value;
            let source = self.value(glob.file, target);
            if !source.is_known() || matches!(source, Ty::External(..)) || !seen.insert(source) {
                continue;
            }
            sources.push(source);
            if let Ty::Module(Module::Space(space)) = source {
                queue.extend(self.globs_to_follow(space));
            }
        }
        self.tuple(&sources)
    }

    /// The first of the `sources` of glob imports that has the name.
    fn member_of_any(
        &mut self,
        viewer: FileId,
        sources: Ty,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let mut imported = Ty::Unknown;
        for source in self.items(sources) {
            let found = match source {
                Ty::Module(Module::Space(space)) => self
                    .direct_member(viewer, space, name, namespace)
                    .known()
                    .unwrap_or_else(|| self.barrel_member(viewer, space, name, namespace)),
                _ => self.member(source, name, namespace),
            };
            if found.is_declared() {
                return found;
            }
            // A module that was read does import the name from outside. Any other source only may
            // have it.
            if matches!(source, Ty::Module(_)) && !imported.is_known() {
                imported = found;
            }
        }
        imported
    }
}
