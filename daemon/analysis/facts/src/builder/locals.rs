//! Binds names to the locals of enclosing functions, so that the resolver never needs a position.

use super::{Builder, Origin};
use crate::{
    Closures, DeclId, Expr, ExprId, Facts, Name, Namespace, ScopeId, ScopeKind, Span, Sym,
};

/// Narrowed and differently meant bindings that one lookup steps over before it gives up on a
/// scope.
const MAX_SKIPPED: usize = 256;

impl Builder<'_> {
    pub(super) fn bind_locals(&mut self) {
        let locals = Locals::new(self);
        let bind = |(&expr, origin): (&Expr, &Origin)| match expr {
            Expr::Name {
                name,
                scope,
                namespace,
            } => {
                let bound = locals.bind(name, scope, namespace, origin.offset);
                match namespace {
                    Namespace::CALL | Namespace::TYPE => self
                        .narrowed_definition(&locals, bound, namespace)
                        .unwrap_or(bound),
                    _ => bound,
                }
            }
            _ => expr,
        };
        self.facts.exprs = self
            .facts
            .exprs
            .iter()
            .zip(&self.origins)
            .map(bind)
            .collect();
        // Narrowing a global or a field makes a local of its name. Its uses still name the global.
        for site in &mut self.facts.uses {
            while let Expr::Decl(decl) = self.facts.exprs[site.expr.index()]
                && let Some(&before) = self.flow.narrowings.get(&decl)
                && before < site.expr
            {
                site.expr = before;
            }
        }
    }

    /// The global or the nested definition that `bound` only narrows. After `if registered(Cart):`,
    /// `Cart()` still calls the class.
    fn narrowed_definition(
        &self,
        locals: &Locals<'_>,
        mut bound: Expr,
        namespace: Namespace,
    ) -> Option<Expr> {
        let mut latest = ExprId(u32::MAX);
        while let Expr::Decl(decl) = bound
            && !self.facts[decl].is_symbol()
        {
            let &before = self
                .flow
                .narrowings
                .get(&decl)
                .filter(|&&before| before < latest)?;
            let Expr::Name { name, scope, .. } = self.facts[before] else {
                return None;
            };
            bound = locals.bind(name, scope, namespace, self.origins[before.index()].offset);
            latest = before;
        }
        Some(bound)
    }
}

struct Locals<'b> {
    facts: &'b Facts,
    visible: &'b [Span],
    implicit_members: bool,
    closures: Closures,
    /// (scope, first offset, declaration), grouped by name and then sorted.
    entries: Vec<(ScopeId, u32, DeclId)>,
    name_starts: Vec<u32>,
    /// For each scope, where the resolver starts looking for a name that is no local.
    lookup_scopes: Vec<ScopeId>,
}

impl<'b> Locals<'b> {
    fn new(builder: &'b Builder<'_>) -> Locals<'b> {
        let facts = &builder.facts;
        let mut has_glob = vec![false; facts.scopes.len()];
        let mut keyed = Vec::with_capacity(facts.decls.len());
        for (id, decl) in facts.decls.iter().enumerate() {
            has_glob[decl.scope.index()] |= facts.name(decl.name) == Name::GLOB;
            if facts[decl.scope].kind != ScopeKind::Module && decl.name != Sym::default() {
                keyed.push((
                    decl.name,
                    decl.scope,
                    builder.visible[id].start,
                    DeclId(id as u32),
                ));
            }
        }
        keyed.sort_unstable();
        let mut name_starts = Vec::with_capacity(facts.names.len() + 1);
        for (position, entry) in keyed.iter().enumerate() {
            name_starts.resize(entry.0.index() + 1, position as u32);
        }
        name_starts.resize(facts.names.len() + 1, keyed.len() as u32);

        let mut lookup_scopes: Vec<ScopeId> = Vec::with_capacity(facts.scopes.len());
        for (id, scope) in facts.scopes.iter().enumerate() {
            let searched = match scope.kind {
                ScopeKind::Module => true,
                ScopeKind::Members => builder.implicit_members,
                ScopeKind::Function | ScopeKind::Block => has_glob[id],
            };
            lookup_scopes.push(if searched {
                ScopeId(id as u32)
            } else {
                lookup_scopes[scope.parent.index()]
            });
        }
        let entries = keyed
            .into_iter()
            .map(|(_, scope, from, decl)| (scope, from, decl))
            .collect();
        let implicit_members = builder.implicit_members;
        Locals {
            facts,
            visible: &builder.visible,
            implicit_members,
            closures: builder.closures,
            entries,
            name_starts,
            lookup_scopes,
        }
    }

    /// What the name written at `offset` in `start` is: a local, or a name for the resolver.
    fn bind(&self, name: Sym, start: ScopeId, namespace: Namespace, offset: u32) -> Expr {
        let unbound = |scope| Expr::Name {
            name,
            scope,
            namespace,
        };
        let named = &self.entries
            [self.name_starts[name.index()] as usize..self.name_starts[name.index() + 1] as usize];
        let mut scope = start;
        let mut runs_later = false;
        while !named.is_empty() && self.facts[scope].kind != ScopeKind::Module {
            let from_scope = &named[named.partition_point(|entry| entry.0 < scope)..];
            let here = &from_scope[..from_scope.partition_point(|entry| entry.0 == scope)];
            let kind = self.facts[scope].kind;
            if kind.is_local() {
                if let Some(decl) = self.pick(here, namespace, offset, runs_later) {
                    return Expr::Decl(decl);
                }
            } else if (self.implicit_members || scope == start)
                && self.pick(here, namespace, offset, true).is_some()
            {
                if self.implicit_members {
                    break;
                }
                // `name = name` in a class body reads the outer one.
                if self.pick(here, namespace, offset, false).is_some() {
                    return unbound(scope);
                }
            }
            runs_later |= kind == ScopeKind::Function && self.closures == Closures::SeeLaterLocals;
            scope = self.facts[scope].parent;
        }
        unbound(self.lookup_scopes[start.index()])
    }

    /// The latest binding before `offset`. Code that runs later also sees the first one after it.
    fn pick(
        &self,
        here: &[(ScopeId, u32, DeclId)],
        namespace: Namespace,
        offset: u32,
        runs_later: bool,
    ) -> Option<DeclId> {
        let (before, after) = here.split_at(here.partition_point(|entry| entry.1 <= offset));
        let fits = |decl: &DeclId| self.facts[*decl].namespace.intersects(namespace);
        let until = |decl: &DeclId| self.visible[decl.index()].end;
        let mut earlier = before.iter().rev().take(MAX_SKIPPED).map(|entry| entry.2);
        let mut later = after
            .iter()
            .take(if runs_later { MAX_SKIPPED } else { 0 })
            .map(|entry| entry.2);
        earlier
            .find(|decl| fits(decl) && offset < until(decl))
            .or_else(|| later.find(|decl| fits(decl) && until(decl) == u32::MAX))
    }
}
