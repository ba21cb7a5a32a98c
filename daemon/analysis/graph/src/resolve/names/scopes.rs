//! Lexical lookup: from a name in a scope to the declarations that it finds.

use fgd_facts::{
    BareNames, DeclKind, Extensions, FileId, Flags, Name, Namespace, Overloads, ScopeId, ScopeKind,
    Visibility,
};

use crate::postings::key;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver};

impl Resolver<'_> {
    pub fn lookup(&mut self, file: FileId, start: ScopeId, name: Name, namespace: Namespace) -> Ty {
        let in_scopes = self.lookup_outwards(file, start, name, namespace);
        if in_scopes.is_known() {
            return in_scopes;
        }
        let rules = self.unit(file).rules;
        let outside = self.lookup_outside(file, name, namespace);
        if rules.visibility == Visibility::Includes
            && (!outside.is_known() || namespace == Namespace::TYPE)
        {
            // A type of the project that is out of view is likelier than a standard one that lacks
            // its namespace.
            return match self.lookup_beyond_includes(file, start, name, namespace) {
                Ty::External(_) | Ty::Unknown if outside.is_known() => outside,
                found => found,
            };
        }
        if !outside.is_known()
            && rules.bare_names == BareNames::Members
            && self.sees_outside_members(file, start, name, namespace)
        {
            return Ty::External(name);
        }
        outside
    }

    fn lookup_outwards(
        &mut self,
        file: FileId,
        start: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let (facts, rules) = (self.facts(file), self.unit(file).rules);
        let mut scope = start;
        loop {
            let owner = DeclRef {
                file,
                id: facts[scope].owner,
            };
            let found = match facts[scope].kind {
                ScopeKind::Members if rules.bare_names == BareNames::Members => {
                    match self.member(Ty::Param(owner), name, namespace) {
                        // A name that no supertype in sight has may still be in an outer scope.
                        member if member.is_known() && !matches!(member, Ty::External(_)) => member,
                        _ if rules.extensions == Extensions::OutOfLine => {
                            self.lookup_around_target(owner, name, namespace)
                        }
                        _ => Ty::Unknown,
                    }
                }
                ScopeKind::Members if scope != start => Ty::Unknown,
                ScopeKind::Module if rules.visibility == Visibility::Includes => {
                    let found = self.lookup_in_includes(file, scope, name, namespace);
                    found
                        .known()
                        .unwrap_or_else(|| self.lookup_in_globs(file, scope, name, namespace))
                }
                ScopeKind::Members | ScopeKind::Module => {
                    self.lookup_in_scope(file, scope, name, namespace)
                }
                ScopeKind::Function | ScopeKind::Block => {
                    self.lookup_in_globs(file, scope, name, namespace)
                }
            };
            if found.is_known() || scope == ScopeId::FILE {
                return found;
            }
            scope = facts[scope].parent;
        }
    }

    /// A member that is defined out of line sees what it would see where it is declared.
    fn lookup_around_target(&mut self, extension: DeclRef, name: Name, namespace: Namespace) -> Ty {
        let found = self.decl(extension);
        if found.kind != DeclKind::Extension {
            return Ty::Unknown;
        }
        match self.value(extension.file, found.ty) {
            module @ Ty::Module(_) => self.member(module, name, namespace),
            Ty::Type(instance) => {
                let Ty::Instance { decl, .. } = self.only(instance) else {
                    return Ty::Unknown;
                };
                let scope = self.decl(decl).scope;
                self.deeper(|this| this.lookup_outwards(decl.file, scope, name, namespace))
                    .unwrap_or(Ty::Unknown)
            }
            _ => Ty::Unknown,
        }
    }

    /// Whether a supertype or a glob import that is outside the project could supply a name.
    fn sees_outside_members(
        &mut self,
        file: FileId,
        start: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> bool {
        let facts = self.facts(file);
        let mut scopes = std::iter::successors(Some(start), |&scope| {
            (scope != ScopeId::FILE).then(|| facts[scope].parent)
        });
        scopes.any(|scope| match facts[scope].kind {
            ScopeKind::Members => self
                .member(
                    Ty::Param(DeclRef {
                        file,
                        id: facts[scope].owner,
                    }),
                    name,
                    namespace,
                )
                .is_external(),
            _ => self
                .own_decls(file, scope, Name::GLOB, Namespace::all())
                .into_iter()
                .any(|glob| {
                    let source = self.decl(glob).value;
                    let source = self.value(file, source);
                    self.member(source, name, namespace).is_external()
                }),
        })
    }

    fn lookup_in_scope(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let facts = self.facts(file);
        let mut decls = self.own_decls(file, scope, name, namespace);
        decls.retain(|decl| !facts[decl.id].flags.contains(Flags::EXPORT_ONLY));
        let is_private = decls
            .iter()
            .any(|decl| facts[decl.id].flags.contains(Flags::FILE_LOCAL));
        if let Some(space) = self.unit(file).space(scope).filter(|_| !is_private) {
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
        let fitting = unit.facts().bound(scope, name).iter().filter(|&&id| {
            name == Name::CONSTRUCTOR || unit.facts()[id].namespace.intersects(namespace)
        });
        fitting.map(|&id| DeclRef { file, id }).collect()
    }

    fn lookup_in_globs(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let globs = self.own_decls(file, scope, Name::GLOB, Namespace::all());
        if globs.is_empty() {
            return Ty::Unknown;
        }
        let sources = self.ask_guarded(Question::ScopeGlobs(file, scope), |this| {
            let facts = this.facts(file);
            let imported = globs
                .into_iter()
                .filter(|glob| !facts[glob.id].flags.contains(Flags::EXPORT_ONLY));
            this.glob_closure(imported.collect())
        });
        self.member_of_any(file, sources, name, namespace)
    }

    /// What a file sees without declaring or importing it.
    fn lookup_outside(&mut self, file: FileId, name: Name, namespace: Namespace) -> Ty {
        self.decl(Self::module_decl(file));
        let placement = &self.unit(file).placement;
        let may_be_module = namespace.intersects(Namespace::TYPE | Namespace::VALUE);
        if let Some(&(_, module)) = placement
            .modules
            .iter()
            .find(|entry| may_be_module && entry.0 == name)
        {
            return self.module(module, name);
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

    /// Decides between the declarations of one name: definitions, then what an import names, then
    /// variables.
    pub fn settle(
        &mut self,
        mut decls: Decls,
        namespace: Namespace,
        env: Env,
        through_type: bool,
    ) -> Ty {
        let kind = |this: &Self, decl: DeclRef| this.facts(decl.file)[decl.id].kind;
        if decls.len() > 1 {
            decls.sort_by_key(|&found| {
                let decl = &self.facts(found.file)[found.id];
                let is_data = matches!(decl.kind, DeclKind::Variable | DeclKind::Field);
                // Where a value is wanted, a field comes before a method or a type that only shares
                // its name.
                let is_only_value = is_data
                    && namespace.contains(Namespace::VALUE)
                    && decl.namespace != Namespace::all();
                let precedence = match decl.kind {
                    _ if is_only_value => 0,
                    DeclKind::Macro if decl.namespace.contains(Namespace::CALL) => 0,
                    DeclKind::Alias => 2,
                    _ if is_data => 3,
                    _ => 1,
                };
                (self.is_for_another_platform(found), precedence)
            });
            if self.rules.overloads == Overloads::Distinct {
                self.import_overloads(&mut decls, namespace);
            }
        }
        while let Some(&alias) = decls
            .first()
            .filter(|&&first| kind(self, first) == DeclKind::Alias)
        {
            if let Some(target) = self.alias_target(alias, namespace).known() {
                return target;
            }
            decls.remove(0);
        }
        decls.retain(|decl| kind(self, *decl) != DeclKind::Alias);
        self.found(&decls, env, through_type)
    }

    /// Replaces each alias of functions by those functions, so that they overload the rest.
    fn import_overloads(&mut self, decls: &mut Decls, namespace: Namespace) {
        for decl in std::mem::take(decls) {
            let is_alias = self.facts(decl.file)[decl.id].kind == DeclKind::Alias;
            let target = if is_alias {
                self.alias_target(decl, namespace)
            } else {
                Ty::Unknown
            };
            match self.decls_of(target) {
                functions
                    if functions
                        .first()
                        .is_some_and(|&first| self.decl(first).kind.is_function()) =>
                {
                    decls.extend(functions)
                }
                _ => decls.push(decl),
            }
        }
    }

    fn alias_target(&mut self, alias: DeclRef, namespace: Namespace) -> Ty {
        self.ask_guarded(Question::AliasTarget(alias, namespace), |this| {
            let target = this.decl(alias).value;
            match this.bind_as(alias.file, target, namespace) {
                // The whole of a dependency goes by the name that it was imported under.
                Ty::External(Name::EMPTY) => Ty::External(this.name_of(alias)),
                target => target,
            }
        })
    }
}
