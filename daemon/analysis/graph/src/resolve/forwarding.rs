//! A link leads past a constant or a key that only passes a function on. A rename must know which
//! name a use is written with, and that is worked out only when a query asks.

use fgd_facts::{DeclKind, Expr, ExprId, FileId, Flags, Module, Name, Namespace, Use};

use crate::Graph;
use crate::resolve::names::scopes::scopes_from;
use crate::resolve::types::ty::Ty;
use crate::resolve::{Barrels, DeclRef, Decls, Resolver};
use crate::unit::Unit;

/// The constant, or the key of a literal, that the use at `site` in `unit` names.
///
/// ```ts
/// const api = { pay };   api.pay();
/// const { pay } = till;  pay();
/// ```
pub fn constant_named_by(graph: &Graph, unit: &Unit, site: &Use) -> Option<DeclRef> {
    let facts = unit.facts();
    let mut named = site.expr;
    while let Expr::Call { callee: inner, .. } | Expr::Apply { base: inner, .. } = facts[named] {
        named = inner;
    }
    if let Expr::Decl(id) = facts[named]
        && facts[id].kind == DeclKind::Alias
        && !facts[id].namespace.contains(Namespace::VALUE)
    {
        return Some(DeclRef { file: unit.id, id });
    }
    let barrels = Barrels::default();
    let mut resolver = Resolver::new(graph, unit, &barrels);
    resolver.within_limits(|resolver| {
        if let Some(key) = resolver.key_behind(unit.id, named) {
            return Some(key);
        }
        let as_value = match facts[named] {
            Expr::Member { base, name, .. } => {
                let base = resolver.value(unit.id, base);
                resolver.member(base, facts.name(name), Namespace::VALUE)
            }
            Expr::Name { name, scope, .. } => {
                resolver.lookup(unit.id, scope, facts.name(name), Namespace::VALUE)
            }
            _ => resolver.bind_as(unit.id, named, Namespace::VALUE),
        };
        let first = *resolver.decls_of(as_value).first()?;
        resolver.has_flag(first, Flags::FIXED).then_some(first)
    })?
}

impl Resolver<'_> {
    /// The forwarding key that an expression names, itself or through imports.
    fn key_behind(&mut self, file: FileId, named: ExprId) -> Option<DeclRef> {
        let facts = self.facts(file);
        let import = match facts[named] {
            Expr::Decl(id) => DeclRef { file, id },
            Expr::Name { name, scope, .. } => {
                let mut scopes = scopes_from(facts, scope);
                let id = *scopes.find_map(|scope| facts.bound(scope, facts.name(name)).first())?;
                DeclRef { file, id }
            }
            Expr::Member { base, name, .. } => {
                let name = facts.name(name);
                let base = self.value(file, base);
                let exports = match base {
                    Ty::Module(Module::Space(space)) => {
                        self.space_decls(space, name, Namespace::VALUE)
                    }
                    _ => Decls::new(),
                };
                match self.visible_from(file, exports).first() {
                    Some(&export) => export,
                    None => return self.forwarding_key(base, name),
                }
            }
            _ => return None,
        };
        let decl = self.decl(import);
        if decl.kind != DeclKind::Alias {
            return None;
        }
        self.deeper(|this| this.key_behind(import.file, decl.value))?
    }

    /// The key `name` of an object, if it is only another name for something.
    fn forwarding_key(&mut self, object: Ty, name: Name) -> Option<DeclRef> {
        let inside = |this: &mut Self, ty| this.deeper(|it| it.forwarding_key(ty, name))?;
        match object {
            Ty::Union(parts) | Ty::Intersection(parts) => {
                let mut parts = self.ty_lists.copied(parts).into_iter();
                parts.find_map(|part| inside(self, part))
            }
            Ty::Param(_) | Ty::Projection { .. } => {
                let bound = self.bound(object);
                inside(self, bound)
            }
            // `module.exports = api`. The keys of `module.exports = { pay }` are exports instead.
            Ty::Module(Module::Space(space)) => {
                let exported = self.module_value(space, Namespace::all());
                let holder = *self.decls_of(exported).first()?;
                if !self.decl(holder).is_symbol() {
                    return None;
                }
                let exported = self.value_of(exported);
                inside(self, exported)
            }
            Ty::Instance { .. } => {
                let ancestors = self.ancestry(object).into_iter();
                let key = ancestors.filter_map(Ty::instance_decl).find_map(|ty| {
                    let key = *self.body_decls(ty, name, Namespace::VALUE).first()?;
                    Some((ty, key))
                });
                let (literal, key) = key?;
                let is_forwarding = self.decl(literal).kind == DeclKind::Object
                    && self.decl(key).kind == DeclKind::Alias;
                is_forwarding.then_some(key)
            }
            _ => None,
        }
    }
}
