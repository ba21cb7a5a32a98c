//! Dependencies of which a prelude has a summary.
//!
//! ```ts
//! declare module "zustand" { function create<T>(init: () => T): Store<T> }
//! ```
//!
//! A summary says how the project's own types pass through a library, in terms that the resolver
//! can follow. It comes before the installed declarations, so a fresh clone gets the same answers.

use fgd_facts::{DeclKind, FileId, ImportId, Module, Name, Namespace, ScopeId, ScopeKind};

use crate::resolve::Resolver;
use crate::resolve::names::scopes::scopes_from;
use crate::resolve::types::outside::Provenance;
use crate::resolve::types::pool::Slice;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::unit::Origin;

impl Resolver<'_> {
    /// What one of the imports of `file` names.
    pub fn imported_module(&mut self, file: FileId, import: ImportId) -> Ty {
        let module = self.unit(file).modules[import.index()];
        let imported = self.module(file, module, Name::EMPTY);
        let rest = match module {
            Module::Dependency { .. } if self.reads_summaries => imported,
            // One summary may draw on another.
            _ if self.origin(file) == Origin::Prelude => {
                Ty::External(Name::EMPTY, Provenance::Scope)
            }
            _ => return imported,
        };
        match self.summary_of(file, import) {
            Some(summary) => self.summarised(summary, rest),
            None => imported,
        }
    }

    fn summary_of(&self, file: FileId, import: ImportId) -> Option<Name> {
        let specifier = self.facts(file).specifier(import).text();
        self.summary_in(file, self.prelude_space(file), Name::of(specifier))
    }

    /// A dependency that `file` knows as `name` without importing it, as Rust knows a crate.
    pub fn ambient_module(&mut self, file: FileId, module: Module, name: Name) -> Ty {
        let rest = self.module(file, module, name);
        if self.reads_summaries
            && matches!(module, Module::Dependency { .. })
            && let Some(summary) = self.summary_in(file, self.prelude_space(file), name)
        {
            return self.summarised(summary, rest);
        }
        rest
    }

    fn prelude_space(&self, file: FileId) -> Name {
        self.unit(self.prelude(file)).placement.space
    }

    /// The space of the summary `name` inside the space `outer` of the prelude of `file`.
    fn summary_in(&self, file: FileId, outer: Name, name: Name) -> Option<Name> {
        let prelude = self.unit(self.prelude(file));
        let facts = prelude.facts();
        let space = outer.child(name);
        let scope = facts[prelude.scopes_of(space).next()?];
        let binds_no_name = facts[scope.owner].namespace.is_empty();
        (scope.kind == ScopeKind::Module && binds_no_name).then_some(space)
    }

    fn summarised(&mut self, summary: Name, rest: Ty) -> Ty {
        Ty::Summarised {
            summary,
            rest: self.ty_lists.intern(&[rest]),
        }
    }

    pub fn summarised_member(
        &mut self,
        summary: Name,
        rest: Slice<Ty>,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        // The `extract` of `axum::extract::State` has a summary of its own.
        if namespace.contains(Namespace::TYPE)
            && let Some(inner) = self.summary_in(self.home.id, summary, name)
        {
            let rest = self.member(self.only(rest), name, namespace);
            return self.summarised(inner, rest);
        }
        let summarised = self.space_member(summary, name, namespace);
        if summarised.is_declared() {
            return summarised;
        }
        // `import React from "react"` is the module.
        if self.rules.default_export == Some(name) {
            return Ty::Summarised { summary, rest };
        }
        self.member(self.only(rest), name, namespace)
    }

    pub fn is_in_summary(&self, decl: DeclRef) -> bool {
        let facts = self.facts(decl.file);
        let is_summary = |scope: ScopeId| {
            let owner = &facts[facts[scope].owner];
            owner.kind == DeclKind::Namespace && owner.namespace.is_empty()
        };
        self.origin(decl.file) == Origin::Prelude
            && scopes_from(facts, facts[decl.id].scope).any(is_summary)
    }
}
