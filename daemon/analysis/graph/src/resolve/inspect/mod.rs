//! What a framework's rules may ask of the resolver. Each look is recorded as a dependency, so
//! their results are updated like any link.

mod paths;

use std::rc::Rc;

use fgd_facts::{
    Decl, DeclId, DeclKind, Expr, ExprId, Facts, FileId, Flags, Module, Name, Namespace, Rules,
    ScopeId, Specifier,
};
use rustc_hash::FxHashMap;

use super::Resolver;
use super::types::ty::{DeclRef, Ty};
use crate::SymbolId;
use crate::postings::key;
use crate::wiring::{Injection, Wiring};

pub struct Inspector<'r, 'g> {
    resolver: &'r mut Resolver<'g>,
    /// It serves a question of the resolver's, and shares the limits of that.
    is_nested: bool,
    outside_paths: FxHashMap<(FileId, ExprId), Rc<[String]>>,
}

impl<'g> Resolver<'g> {
    fn inspector(&mut self, is_nested: bool) -> Inspector<'_, 'g> {
        Inspector {
            resolver: self,
            is_nested,
            outside_paths: FxHashMap::default(),
        }
    }

    /// What frameworks make of the file that is being resolved.
    pub fn wiring(&mut self) -> Wiring {
        let frameworks = self.graph.frameworks;
        let wiring = frameworks.map(|all| all.wire(&mut self.inspector(false)));
        wiring.unwrap_or_default()
    }

    pub fn injection(&mut self, param: DeclRef) -> Option<Injection> {
        let frameworks = self.graph.frameworks?;
        let function = self.owner(param);
        let is_test = self.decl(function).flags.contains(Flags::TEST);
        let mut annotations = self.facts(param.file).annotations_of(function.id);
        let default = self.decl(param).value;
        let has_computed_default = matches!(self.expr(param.file, default), Expr::Call { .. });
        if !is_test && !has_computed_default && annotations.next().is_none() {
            return None;
        }
        frameworks.injection(&mut self.inspector(true), param)
    }

    /// The type of a parameter that a framework fills in, as pytest does with a fixture's value.
    pub fn injected_type(&mut self, param: DeclRef) -> Option<Ty> {
        let injection = self.injection(param)?;
        let providers = injection.providers.iter();
        let cases: Vec<_> = providers
            .filter_map(|&provider| self.provided_type(provider, injection.wrappers))
            .collect();
        Some(self.union(&cases))
    }

    fn provided_type(&mut self, provider: DeclRef, wrappers: &[&str]) -> Option<Ty> {
        if !self.decl(provider).kind.is_function() {
            return Some(Ty::plain(provider));
        }
        let returned = self.decl_type(provider);
        let Ty::Instance { decl, env } = returned else {
            return Some(returned);
        };
        let name = self.name_of(decl);
        let is_wrapper = wrappers.iter().any(|&wrapper| Name::of(wrapper) == name);
        let content = self.envs.get(env).first().map(|entry| entry.1);
        Some(if is_wrapper { content? } else { returned })
    }
}

impl<'g> Inspector<'_, 'g> {
    fn resolve(&mut self, work: impl Fn(&mut Resolver<'g>) -> Ty) -> Ty {
        if self.is_nested {
            return work(self.resolver);
        }
        self.resolver.within_limits(work).unwrap_or(Ty::Unknown)
    }

    /// The member of what a name found.
    fn member_of_found(&mut self, found: Ty, name: Name) -> Ty {
        self.resolve(|resolver| {
            let holder = resolver.value_of(found);
            resolver.member(holder, name, Namespace::all())
        })
    }

    /// The file that is being resolved.
    pub fn file(&self) -> FileId {
        self.resolver.home.id
    }

    /// Of another file, only what a [`Inspector::decl`] leads to may be read.
    pub fn facts(&self, file: FileId) -> &'g Facts {
        self.resolver.facts(file)
    }

    pub fn path(&self, file: FileId) -> &'g str {
        &self.resolver.unit(file).source.path
    }

    pub fn rules(&self, file: FileId) -> &'static Rules {
        self.resolver.unit(file).rules
    }

    pub fn decl(&mut self, decl: DeclRef) -> &'g Decl {
        self.resolver.decl(decl)
    }

    pub fn name(&mut self, decl: DeclRef) -> &'g str {
        self.facts(decl.file).text(self.decl(decl).name)
    }

    /// Names a declaration across edits.
    pub fn identity(&mut self, decl: DeclRef) -> Name {
        key::decl(decl.file, self.decl(decl).key)
    }

    pub fn symbol(&mut self, decl: DeclRef) -> Option<SymbolId> {
        let found = self.decl(decl);
        found.is_symbol().then_some(SymbolId {
            file: decl.file,
            key: found.key,
        })
    }

    /// The declaration whose body holds `decl`.
    pub fn owner(&mut self, decl: DeclRef) -> DeclRef {
        self.resolver.owner(decl)
    }

    pub fn enclosing_type(&mut self, mut decl: DeclRef) -> Option<DeclRef> {
        while decl.id != DeclId::MODULE {
            decl = self.owner(decl);
            if self.decl(decl).kind.is_type() {
                return Some(decl);
            }
        }
        None
    }

    /// The project's declaration or module that `expr` names.
    pub fn named(&mut self, file: FileId, expr: ExprId) -> Option<DeclRef> {
        let is_name = matches!(
            self.facts(file)[expr],
            Expr::Name { .. }
                | Expr::Member { .. }
                | Expr::Decl(_)
                | Expr::Either(..)
                | Expr::Import(_)
        );
        let found = is_name.then(|| self.resolve(|resolver| resolver.bind(file, expr)))?;
        self.own_declaration(found)
    }

    fn own_declaration(&mut self, found: Ty) -> Option<DeclRef> {
        let decl = match found {
            Ty::Module(Module::Space(space)) => {
                // `module.exports = router`
                let value = self.resolve(|resolver| resolver.module_value(space, Namespace::all()));
                match self.resolver.decls_of(value).first() {
                    Some(&exported) => exported,
                    None => DeclRef::module(*self.resolver.files_of(space).first()?),
                }
            }
            _ => *self.resolver.decls_of(found).first()?,
        };
        self.is_own(decl).then_some(decl)
    }

    fn is_own(&self, decl: DeclRef) -> bool {
        self.resolver.origin(decl.file).is_link_target()
    }

    /// The project's class that the value of `expr` is, or is an instance of.
    pub fn class_of(&mut self, file: FileId, expr: ExprId) -> Option<DeclRef> {
        let value = self.resolve(|resolver| resolver.value(file, expr));
        self.class_in(value)
    }

    /// A class itself, or the class of a variable or a parameter.
    pub fn class_of_declaration(&mut self, decl: DeclRef) -> Option<DeclRef> {
        if self.decl(decl).kind.is_type() {
            return Some(decl);
        }
        let ty = self.resolve(|resolver| resolver.decl_type(decl));
        self.class_in(ty)
    }

    fn class_in(&mut self, value: Ty) -> Option<DeclRef> {
        match value {
            Ty::Type(instance) => self.class_in(self.resolver.only(instance)),
            Ty::Instance { decl, .. } if self.is_own(decl) => Some(decl),
            // `Class<Order>`
            Ty::Instance { decl, env } if self.name(decl).ends_with("Class") => {
                self.class_in(self.resolver.envs.get(env).first()?.1)
            }
            Ty::Param(decl) if self.decl(decl).kind.is_type() => Some(decl),
            _ => None,
        }
    }

    /// The project's own supertypes of a class, nearest first.
    pub fn supertypes(&mut self, class: DeclRef) -> Vec<DeclRef> {
        let ancestors = self.resolve(|resolver| {
            let ancestors = resolver.ancestry(Ty::plain(class));
            resolver.tuple(&ancestors)
        });
        let above = self.resolver.items(ancestors).into_iter().skip(1);
        above.filter_map(|ty| self.class_in(ty)).collect()
    }

    /// The project's own member of a class, an object or a module, inherited or imported too.
    pub fn member(&mut self, holder: DeclRef, name: &str) -> Option<DeclRef> {
        let name = Name::of(name);
        let found = match self.decl(holder).kind {
            DeclKind::Module => {
                let everywhere = Namespace::all();
                self.resolve(|resolver| {
                    resolver.lookup(holder.file, ScopeId::FILE, name, everywhere)
                })
            }
            kind if kind.is_type() => {
                self.resolve(|resolver| resolver.member(Ty::plain(holder), name, Namespace::TERM))
            }
            _ => return None,
        };
        self.own_declaration(found)
    }

    /// What a path such as `shop::Cart` names in a scope of the file that is being resolved.
    pub fn in_scope(&mut self, scope: ScopeId, path: &str) -> Option<DeclRef> {
        let mut names = path.split("::").map(Name::of);
        let file = self.file();
        let first = names.next()?;
        let mut found =
            self.resolve(|resolver| resolver.lookup(file, scope, first, Namespace::all()));
        for name in names {
            found = self.member_of_found(found, name);
        }
        self.own_declaration(found)
    }

    /// What other files import from `file` under this name.
    pub fn export(&mut self, file: FileId, name: &str) -> Option<DeclRef> {
        let module = Ty::Module(Module::Space(self.resolver.unit(file).placement.space));
        let found =
            self.resolve(|resolver| resolver.member(module, Name::of(name), Namespace::all()));
        self.own_declaration(found)
    }

    /// The text of a build file.
    pub fn build_file(&mut self, path: &str) -> Option<&'g str> {
        self.resolver.depend(key::LAYOUT);
        self.resolver.graph.configs.get(path).map(|text| &**text)
    }

    pub fn top_level_functions(&mut self, file: FileId) -> Vec<DeclRef> {
        self.members_of_kind(DeclRef::module(file), DeclKind::is_function)
    }

    /// Those that the body of a type or a module declares, in source order.
    pub fn members_of_kind(
        &mut self,
        holder: DeclRef,
        is_wanted: fn(DeclKind) -> bool,
    ) -> Vec<DeclRef> {
        let body = self.decl(holder).body;
        let unit = self.resolver.unit(holder.file);
        self.resolver.depend(key::every_member(unit.identity(body)));
        let (_, ids) = unit.facts().bindings(body);
        let mut members: Vec<_> = ids.iter().map(|&id| holder.sibling(id)).collect();
        members.retain(|member| is_wanted(unit.facts()[member.id].kind));
        members.sort_by_key(|member| member.id);
        for &member in &members {
            self.decl(member);
        }
        members
    }

    /// The definition that a prototype stands for.
    pub fn implementation(&mut self, function: DeclRef) -> DeclRef {
        let found = self
            .resolver
            .within_limits(|resolver| resolver.implementation(function));
        found.unwrap_or(function)
    }

    pub fn file_at(&mut self, path: &str) -> Option<FileId> {
        self.resolver.depend(key::LAYOUT);
        self.resolver.graph.ids.get(path).copied()
    }

    /// What `shop.cart.Cart.total` names, where `shop.cart` is a module as `file` would import it.
    pub fn by_dotted_name(&mut self, file: FileId, dotted: &str) -> Option<DeclRef> {
        let is_name_part = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
        if dotted.is_empty() || !dotted.chars().all(is_name_part) {
            return None;
        }
        self.resolver.depend(key::LAYOUT);
        let unit = self.resolver.unit(file);
        let modules = self.resolver.graph.module_resolvers[unit.source.language].as_deref()?;
        let dots = dotted.rmatch_indices('.').map(|(offset, _)| offset);
        let (mut found, members) = [dotted.len()].into_iter().chain(dots).find_map(|end| {
            let specifier = Specifier::Named(&dotted[..end]);
            match modules.resolve(unit.source.view(file), specifier) {
                module @ Module::Space(space) if !self.resolver.files_of(space).is_empty() => {
                    Some((Ty::Module(module), &dotted[end..]))
                }
                _ => None,
            }
        })?;
        for name in members.split('.').skip(1).map(Name::of) {
            found = self.member_of_found(found, name);
        }
        self.own_declaration(found)
    }
}
