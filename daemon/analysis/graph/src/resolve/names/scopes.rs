//! Lexical lookup: from a name in a scope to the declarations that it finds.

use fgd_facts::{
    BareNames, Extensions, Facts, FileId, Flags, Name, Namespace, ScopeId, ScopeKind, Visibility,
};

use crate::postings::key;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Resolver};

/// `start`, then each scope around it.
pub fn scopes_from(facts: &Facts, start: ScopeId) -> impl Iterator<Item = ScopeId> {
    std::iter::successors(Some(start), |&scope| {
        (scope != ScopeId::FILE).then(|| facts[scope].parent)
    })
}

impl Resolver<'_> {
    pub fn lookup(&mut self, file: FileId, start: ScopeId, name: Name, namespace: Namespace) -> Ty {
        let in_scopes = self.lookup_outwards(file, start, name, namespace);
        if in_scopes.is_known() {
            return in_scopes;
        }
        let rules = self.unit(file).rules;
        let ambient = self.lookup_ambient(file, name, namespace);
        // A type of the project that is out of view is likelier than a standard one that lacks its
        // `std::`.
        if rules.visibility == Visibility::Includes
            && (!ambient.is_known() || namespace == Namespace::TYPE)
        {
            return match self.lookup_beyond_includes(file, start, name, namespace) {
                Ty::External(..) | Ty::Unknown if ambient.is_known() => ambient,
                found => found,
            };
        }
        if !ambient.is_known()
            && rules.bare_names == BareNames::Members
            && let Some(unread) = self.lookup_in_unread(file, start, name, namespace)
        {
            return unread;
        }
        ambient
    }

    pub fn lookup_outwards(
        &mut self,
        file: FileId,
        start: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let facts = self.facts(file);
        let rules = self.unit(file).rules;
        for scope in scopes_from(facts, start) {
            let found = match facts[scope].kind {
                ScopeKind::Members if rules.bare_names == BareNames::Members => {
                    let id = facts[scope].owner;
                    self.lookup_in_receiver(DeclRef { file, id }, name, namespace)
                }
                // The body of a Python class sees its own names, and its methods do not.
                ScopeKind::Members if scope != start => continue,
                ScopeKind::Module if rules.visibility == Visibility::Includes => self
                    .lookup_in_includes(file, scope, name, namespace)
                    .known()
                    .unwrap_or_else(|| self.lookup_in_globs(file, scope, name, namespace)),
                ScopeKind::Members | ScopeKind::Module => {
                    self.lookup_in_scope(file, scope, name, namespace)
                }
                // Locals were bound when the file was lowered.
                ScopeKind::Function | ScopeKind::Block => {
                    self.lookup_in_globs(file, scope, name, namespace)
                }
            };
            if found.is_known() {
                return found;
            }
        }
        Ty::Unknown
    }

    /// A bare name as a member of the type or extension `owner`. What only an unread supertype
    /// could supply does not count, since an outer scope may declare it.
    fn lookup_in_receiver(&mut self, owner: DeclRef, name: Name, namespace: Namespace) -> Ty {
        let member = self.member(Ty::Param(owner), name, namespace);
        if member.is_known() && !matches!(member, Ty::External(..)) {
            return member;
        }
        if self.unit(owner.file).rules.extensions == Extensions::OutOfLine {
            return self.lookup_around_target(owner, name, namespace);
        }
        Ty::Unknown
    }

    /// The name as an unread supertype or an unread glob import could supply it.
    ///
    /// ```java
    /// import static org.junit.Assert.*;
    /// class CartTest { void empty() { assertNull(cart); } }
    /// ```
    fn lookup_in_unread(
        &mut self,
        file: FileId,
        start: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Option<Ty> {
        let facts = self.facts(file);
        for scope in scopes_from(facts, start) {
            if facts[scope].kind == ScopeKind::Members {
                let id = facts[scope].owner;
                let inherited = self.member(Ty::Param(DeclRef { file, id }), name, namespace);
                // A name that may be a type is far likelier to be imported than inherited.
                if inherited.is_external() && namespace.contains(Namespace::TYPE) {
                    return Some(Ty::presumed_outside(name, namespace));
                }
                if inherited.is_external() {
                    return Some(inherited);
                }
                continue;
            }
            for glob in self.own_decls(file, scope, Name::GLOB, Namespace::all()) {
                let source = self.decl(glob).value;
                let source = self.value(file, source);
                if self.member(source, name, namespace).is_external() {
                    return Some(Ty::presumed_outside(name, namespace));
                }
            }
        }
        None
    }

    fn lookup_in_scope(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let mut decls = self.own_decls(file, scope, name, namespace);
        decls.retain(|decl| !self.peek(*decl).flags.contains(Flags::EXPORT_ONLY));
        let hides_shared = decls
            .iter()
            .any(|&decl| self.peek(decl).flags.contains(Flags::FILE_LOCAL));
        if !hides_shared && let Some(space) = self.unit(file).space(scope) {
            let shared = self.space_decls(space, name, namespace);
            let shared = self.visible_from(file, shared);
            decls.extend(shared.into_iter().filter(|decl| decl.file != file));
        }
        if decls.is_empty() {
            return self.lookup_in_globs(file, scope, name, namespace);
        }
        self.settle(decls, namespace, Env::EMPTY, false)
    }

    /// The declarations of `name` that one file makes in one scope.
    pub fn own_decls(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Decls {
        let unit = self.unit(file);
        if self.is_foreign(file) {
            self.depend(key::member(unit.identity(scope), name));
        }
        let mut decls = Decls::new();
        for &id in unit.facts().bound(scope, name) {
            if name == Name::CONSTRUCTOR || unit.facts()[id].namespace.intersects(namespace) {
                decls.push(DeclRef { file, id });
            }
        }
        decls
    }

    /// What a file sees without declaring or importing it.
    fn lookup_ambient(&mut self, file: FileId, name: Name, namespace: Namespace) -> Ty {
        self.decl(DeclRef::module(file));
        let placement = &self.unit(file).placement;
        // Another crate needs no import: `serde::Serialize`.
        if namespace.intersects(Namespace::TYPE | Namespace::VALUE)
            && let Some(&(_, module)) = placement.modules.iter().find(|(own, _)| *own == name)
        {
            return self.ambient_module(file, module, name);
        }
        for &space in &placement.open_spaces {
            if let Some(found) = self.space_member(space, name, namespace).known() {
                return found;
            }
        }
        self.builtin(file, name, namespace)
            .known()
            .unwrap_or(Ty::Unbound(name))
    }

    /// A top-level name of the prelude of `file`'s language.
    pub fn builtin(&mut self, file: FileId, name: Name, namespace: Namespace) -> Ty {
        let decls = self.own_decls(self.prelude(file), ScopeId::FILE, name, namespace);
        self.settle(decls, namespace, Env::EMPTY, false)
    }
}
