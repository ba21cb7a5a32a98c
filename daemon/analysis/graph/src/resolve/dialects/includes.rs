//! What a file sees where modules are included as text, and which of several like declarations it
//! means.

use std::cmp::Reverse;

use fgd_facts::{
    DeclKind, Expr, FileId, Flags, Module, Name, Namespace, Overloads, ScopeId, ScopeKind,
    Visibility, path,
};

use crate::postings::key;
use crate::resolve::calls::Call;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Resolver};

/// One bit for each file that the file being resolved includes, directly or not. Worked out when
/// first needed.
#[derive(Default)]
pub struct Included(Vec<u64>);

impl<'g> Resolver<'g> {
    /// Those of `decls`, which share a name and a space, that a name written in `viewer` means.
    ///
    /// A header is compiled as part of the file that includes it, so the view is always that of the
    /// file being resolved. Headers often rely on what their includers include, so where nothing is
    /// in view the declarations are kept if they can only be of one thing.
    pub fn visible_from(&mut self, viewer: FileId, mut decls: Decls) -> Decls {
        if self.unit(viewer).rules.visibility != Visibility::Includes {
            return self.nearest_copy_first(decls);
        }
        let included = self.only_included(decls.clone());
        if !included.is_empty() {
            return included;
        }
        let flags = |decl: &DeclRef| self.facts(decl.file)[decl.id].flags;
        decls.retain(|decl| {
            !flags(decl).contains(Flags::INTERNAL) && !self.is_for_another_platform(*decl)
        });
        // A function that no header declares or defines is not meant for other files.
        let is_function =
            |decl: &DeclRef| self.facts(decl.file)[decl.id].kind == DeclKind::Function;
        if decls
            .iter()
            .all(|decl| is_function(decl) && !flags(decl).intersects(Flags::STUB | Flags::STATIC))
        {
            return Decls::new();
        }
        let mut definitions = decls
            .iter()
            .filter(|decl| !flags(decl).contains(Flags::STUB));
        let first = definitions.next();
        if definitions.all(|other| Some(other.file) == first.map(|first| first.file)) {
            decls
        } else {
            Decls::new()
        }
    }

    /// Modules that are built apart may each have a class of the same full name.
    fn nearest_copy_first(&mut self, mut decls: Decls) -> Decls {
        if decls.len() > 1 && self.rules.overloads == Overloads::Distinct {
            decls.sort_by_key(|decl| {
                let path = &self.unit(decl.file).source.path;
                (
                    Reverse(path::shared_depth(path, &self.home.source.path)),
                    path.matches('/').count(),
                )
            });
        }
        decls
    }

    fn only_included(&mut self, mut decls: Decls) -> Decls {
        // Shared headers are linked to the main platform's, which a file of another platform
        // replaces with its own.
        let is_own_platform = |this: &Self, decl: &DeclRef| {
            this.unit(decl.file).placement.inactive && this.shares_platform(decl.file)
        };
        let is_replaced = self.home.placement.inactive
            && decls.iter().any(|decl| is_own_platform(self, decl))
            && decls.iter().any(|decl| self.is_included(decl.file))
            && !decls
                .iter()
                .any(|decl| is_own_platform(self, decl) && self.is_included(decl.file));
        decls.retain(|decl| {
            if is_replaced {
                is_own_platform(self, decl)
            } else {
                self.is_included(decl.file)
            }
        });
        decls
    }

    /// Whether a declaration is for a platform or configuration other than that of the file being
    /// resolved.
    pub fn is_for_another_platform(&self, decl: DeclRef) -> bool {
        let unit = self.unit(decl.file);
        if self.rules.visibility != Visibility::Includes {
            return unit.is_inactive(&unit.facts()[decl.id]) != self.home.placement.inactive;
        }
        unit.facts()[decl.id].flags.contains(Flags::INACTIVE)
            || (unit.placement.inactive && !self.shares_platform(decl.file))
    }

    /// Whether an inactive file is for the same platform as the one being resolved, going by their
    /// folders.
    fn shares_platform(&self, file: FileId) -> bool {
        let home = &self.home.source.path;
        let needed = home.matches('/').count().min(2);
        self.home.placement.inactive
            && path::shared_depth(home, &self.unit(file).source.path) >= needed
    }

    pub fn is_included(&mut self, file: FileId) -> bool {
        if file == self.home.id || self.graph.is_prelude(file) {
            return true;
        }
        if self.included.0.is_empty() {
            self.included = self.include_closure();
        }
        self.included.0[file.index() / 64] >> (file.index() % 64) & 1 == 1
    }

    fn include_closure(&self) -> Included {
        let mut included = vec![0_u64; self.graph.units.len().div_ceil(64)];
        let mut queue = vec![self.home.id];
        while let Some(file) = queue.pop() {
            for header in self.unit(file).includes() {
                let (word, bit) = (
                    &mut included[header.index() / 64],
                    1 << (header.index() % 64),
                );
                if *word & bit == 0 {
                    *word |= bit;
                    queue.push(header);
                }
            }
        }
        Included(included)
    }

    /// What the translation unit declares in the space of one of the scopes of `file`.
    pub fn lookup_in_includes(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let Some(space) = self.unit(file).space(scope) else {
            return Ty::Unknown;
        };
        // A source file that is included, as in a unity build, keeps nothing to itself.
        let sources = self
            .home
            .placement
            .modules
            .iter()
            .filter_map(|entry| match entry.1 {
                Module::File(source) => Some(source),
                _ => None,
            });
        let mut decls = self.private_decls(file, space, name, namespace);
        for source in sources
            .chain([self.home.id])
            .filter(|&source| source != file)
        {
            decls.extend(self.private_decls(source, space, name, namespace));
        }
        let mut shared = self.space_decls(space, name, namespace);
        shared.sort_by_key(|decl| decl.file != file);
        decls.extend(self.only_included(shared));
        // A stand-in for a standard function, made for another platform, hides nothing on this one.
        if !decls.is_empty()
            && decls.iter().all(|&decl| self.is_for_another_platform(decl))
            && namespace == Namespace::CALL
            && let Some(standard) = self.builtin(file, name, namespace).known()
        {
            return standard;
        }
        if !decls.is_empty() {
            return self.settle(decls, namespace, Env::EMPTY, false);
        }
        // What is left is a namespace, or a name from a `using namespace` in a header.
        let found = self.member(Ty::Module(Module::Space(space)), name, namespace);
        if self
            .decls_of(found)
            .iter()
            .all(|decl| self.is_included(decl.file))
        {
            found
        } else {
            Ty::Unknown
        }
    }

    /// A function that a bare name finds in the namespace of one of the call's arguments.
    pub fn lookup_by_arguments(&mut self, call: Call<'g>) -> Ty {
        let Expr::Name { name, .. } = self.expr(call.file, call.callee) else {
            return Ty::Unknown;
        };
        let name = self.facts(call.file).name(name);
        for &arg in call.args {
            let value = self.value(call.file, arg);
            let Ty::Instance { decl, env } = self.bound(value) else {
                continue;
            };
            let inner = self.envs.copied(env).into_iter().filter_map(|(_, ty)| {
                if let Ty::Instance { decl, .. } = ty {
                    Some(decl)
                } else {
                    None
                }
            });
            for ty in inner.chain([decl]) {
                let scope = self.decl(ty).scope;
                if scope != ScopeId::FILE
                    && let Some(found) = self
                        .lookup_in_includes(ty.file, scope, name, Namespace::CALL)
                        .known()
                {
                    return self.choose_overloads(found, call);
                }
            }
        }
        Ty::Unknown
    }

    fn private_decls(
        &mut self,
        file: FileId,
        space: Name,
        name: Name,
        namespace: Namespace,
    ) -> Decls {
        self.depend(key::member(space, name));
        let mut decls = Decls::new();
        for &(scope, _) in self
            .unit(file)
            .spaces
            .iter()
            .filter(|entry| entry.1 == space)
        {
            decls.extend(self.own_decls(file, scope, name, namespace));
        }
        decls.retain(|decl| self.facts(file)[decl.id].flags.contains(Flags::FILE_LOCAL));
        decls
    }

    /// What a name that nothing included declares can only mean. With no such declaration anywhere,
    /// it is a library's.
    pub fn lookup_beyond_includes(
        &mut self,
        file: FileId,
        start: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let unit = self.unit(file);
        let parent =
            |&scope: &ScopeId| (scope != ScopeId::FILE).then(|| unit.facts()[scope].parent);
        let modules = std::iter::successors(Some(start), parent)
            .filter(|&scope| unit.facts()[scope].kind == ScopeKind::Module);
        for space in modules.filter_map(|scope| unit.space(scope)) {
            let decls = self.space_decls(space, name, namespace);
            if !decls.is_empty() {
                let decls = self.visible_from(file, decls);
                return self.settle(decls, namespace, Env::EMPTY, false);
            }
        }
        Ty::External(name)
    }
}
