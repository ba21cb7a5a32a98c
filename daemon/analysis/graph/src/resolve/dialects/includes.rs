//! [`Visibility::Includes`]: what a file sees where modules are included as text, and which of
//! several like declarations it means.

use fgd_facts::{
    DeclKind, Expr, FileId, Flags, Module, Name, Namespace, ScopeId, ScopeKind, Visibility, path,
};

use crate::postings::key;
use crate::resolve::calls::Call;
use crate::resolve::names::scopes::scopes_from;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Resolver};
use crate::unit::Origin;

/// One bit for each file that the file being resolved includes, directly or not. Worked out when
/// first needed.
#[derive(Default)]
pub struct Included(Vec<u64>);

impl Included {
    fn contains(&self, file: FileId) -> bool {
        self.0[file.index() / 64] & 1 << (file.index() % 64) != 0
    }

    fn insert(&mut self, file: FileId) {
        self.0[file.index() / 64] |= 1 << (file.index() % 64);
    }
}

impl<'g> Resolver<'g> {
    /// A header is compiled as part of the file that includes it, so the view is always that of the
    /// file being resolved. Headers often rely on what their includers include, so where nothing is
    /// in view the declarations are kept if they can only be of one thing.
    pub fn visible_through_includes(&mut self, mut decls: Decls) -> Decls {
        let included = self.only_included(decls.clone());
        if !included.is_empty() {
            return included;
        }
        let flags = |decl: &DeclRef| self.peek(*decl).flags;
        decls.retain(|decl| {
            !flags(decl).contains(Flags::INTERNAL) && !self.is_for_another_platform(*decl)
        });
        // A function that no header declares or defines is not meant for other files.
        let is_unannounced = |decl: &DeclRef| {
            self.peek(*decl).kind == DeclKind::Function
                && !flags(decl).intersects(Flags::STUB | Flags::STATIC)
        };
        let mut defining_files = decls
            .iter()
            .filter(|decl| !flags(decl).contains(Flags::STUB))
            .map(|decl| decl.file);
        let first = defining_files.next();
        let is_one_thing = defining_files.all(|file| Some(file) == first);
        if !is_one_thing || decls.iter().all(is_unannounced) {
            decls.clear();
        }
        decls
    }

    fn only_included(&mut self, mut decls: Decls) -> Decls {
        // Shared headers are linked to the main platform's, which a file of another platform
        // replaces with its own: `win/poll.c` means `win/io.h`, though it reaches `unix/io.h`.
        if self.home.placement.inactive {
            let mut own = decls.clone();
            own.retain(|decl| {
                self.unit(decl.file).placement.inactive && self.shares_platform(decl.file)
            });
            let mut is_included = |decl: &DeclRef| self.is_included(decl.file);
            if !own.is_empty()
                && decls.iter().any(&mut is_included)
                && !own.iter().any(&mut is_included)
            {
                return own;
            }
        }
        decls.retain(|decl| self.is_included(decl.file));
        decls
    }

    /// Whether a declaration is for a platform or configuration other than that of the file being
    /// resolved.
    pub fn is_for_another_platform(&self, decl: DeclRef) -> bool {
        let unit = self.unit(decl.file);
        let found = self.peek(decl);
        if self.rules.visibility != Visibility::Includes {
            return unit.is_inactive(decl.id) != self.home.placement.inactive;
        }
        found.flags.contains(Flags::INACTIVE)
            || (unit.placement.inactive && !self.shares_platform(decl.file))
    }

    /// Whether a condition inside its file leaves a declaration out, whatever holds for the file.
    pub fn is_left_out(&mut self, decl: DeclRef) -> bool {
        self.decl(decl);
        let unit = self.unit(decl.file);
        unit.facts().is_left_out(decl.id, &unit.placement.ruled_out)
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
        if file == self.home.id || self.origin(file) == Origin::Prelude {
            return true;
        }
        if self.included.0.is_empty() {
            self.included = self.include_closure();
        }
        self.included.contains(file)
    }

    fn include_closure(&self) -> Included {
        let mut included = Included(vec![0; self.graph.units.len().div_ceil(64)]);
        let mut queue = vec![self.home.id];
        while let Some(file) = queue.pop() {
            for header in self.unit(file).includes() {
                if !included.contains(header) {
                    included.insert(header);
                    queue.push(header);
                }
            }
        }
        included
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
        let mut decls = self.private_decls(file, space, name, namespace);
        // After `#include "cart.c"`, as in a unity build, that file keeps nothing to itself.
        let modules = self.home.placement.modules.iter();
        let sources = modules.filter_map(|(_, module)| match *module {
            Module::File(source) => Some(source),
            _ => None,
        });
        for source in sources.chain([self.home.id]) {
            if source != file {
                decls.extend(self.private_decls(source, space, name, namespace));
            }
        }
        let mut shared = self.space_decls(space, name, namespace);
        shared.sort_by_key(|decl| decl.file != file);
        decls.extend(self.only_included(shared));
        if decls.is_empty() {
            // What is left is a namespace, or a name from a `using namespace` in a header.
            let found = self.member(Ty::Module(Module::Space(space)), name, namespace);
            let decls = self.decls_of(found);
            let is_in_view = decls.iter().all(|decl| self.is_included(decl.file));
            return if is_in_view { found } else { Ty::Unknown };
        }
        // A `strndup` that is made for Windows hides nothing on this platform.
        if namespace == Namespace::CALL
            && decls.iter().all(|&decl| self.is_for_another_platform(decl))
            && let Some(standard) = self.builtin(file, name, namespace).known()
        {
            return standard;
        }
        self.settle(decls, namespace, Env::EMPTY, false)
    }

    /// Argument-dependent lookup: `swap(a, b)` also looks in the namespaces of its arguments' types
    /// and of their type arguments.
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
            let arguments = self.envs.copied(env).into_iter();
            let inner = arguments.filter_map(|(_, argument)| argument.instance_decl());
            for ty in inner.chain([decl]) {
                let scope = self.decl(ty).scope;
                if scope == ScopeId::FILE {
                    continue;
                }
                let found = self.lookup_in_includes(ty.file, scope, name, Namespace::CALL);
                if found.is_known() {
                    return self.choose_overloads(found, call);
                }
            }
        }
        Ty::Unknown
    }

    /// A member that is defined out of line sees what it would see where it is declared.
    ///
    /// ```cpp
    /// void shop::Cart::clear() { log(); } // may be shop::log
    /// ```
    pub fn lookup_around_target(
        &mut self,
        extension: DeclRef,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let found = self.decl(extension);
        if found.kind != DeclKind::Extension {
            return Ty::Unknown;
        }
        match self.value(extension.file, found.ty) {
            module @ Ty::Module(_) => self.member(module, name, namespace),
            Ty::Type(instance) => {
                let Some(target) = self.only(instance).instance_decl() else {
                    return Ty::Unknown;
                };
                let scope = self.decl(target).scope;
                self.deeper(|this| this.lookup_outwards(target.file, scope, name, namespace))
                    .unwrap_or(Ty::Unknown)
            }
            _ => Ty::Unknown,
        }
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
        for scope in self.unit(file).scopes_of(space) {
            decls.extend(self.own_decls(file, scope, name, namespace));
        }
        decls.retain(|decl| self.peek(*decl).flags.contains(Flags::FILE_LOCAL));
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
        let spaces = scopes_from(unit.facts(), start)
            .filter(|&scope| unit.facts()[scope].kind == ScopeKind::Module)
            .filter_map(|scope| unit.space(scope));
        for space in spaces {
            let decls = self.space_decls(space, name, namespace);
            if !decls.is_empty() {
                let decls = self.visible_from(file, decls);
                return self.settle(decls, namespace, Env::EMPTY, false);
            }
        }
        Ty::presumed_outside(name, namespace)
    }
}
