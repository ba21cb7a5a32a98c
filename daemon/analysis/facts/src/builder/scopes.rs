//! Opens scopes, and finds those around the current position.

use super::Builder;
use crate::{DeclId, DeclKind, Scope, ScopeId, ScopeKind, Span};

impl Builder<'_> {
    #[inline]
    pub fn scope(&self) -> ScopeId {
        self.scope
    }

    /// Makes `scope` current, and returns the one that was.
    #[inline]
    pub fn set_scope(&mut self, scope: ScopeId) -> ScopeId {
        std::mem::replace(&mut self.scope, scope)
    }

    /// Opens the body of `decl` inside the current scope, and returns that scope for
    /// [`Builder::set_scope`].
    ///
    /// A function's type parameters and parameters go in its body. A type's type parameters go in a
    /// block that is opened between declaring the type and opening its body.
    pub fn open_body(&mut self, decl: DeclId, span: impl Into<Span>) -> ScopeId {
        let kind = match self.facts[decl].kind {
            DeclKind::Namespace => ScopeKind::Module,
            kind if kind.is_type() || kind == DeclKind::Extension => ScopeKind::Members,
            _ => ScopeKind::Function,
        };
        let outer = self.open(kind, decl, span.into());
        self.decl(decl).body = self.scope;
        outer
    }

    /// Opens a block inside the current scope, and returns that scope for [`Builder::set_scope`].
    pub fn open_block(&mut self, span: impl Into<Span>) -> ScopeId {
        self.open(ScopeKind::Block, self.facts[self.scope].owner, span.into())
    }

    fn open(&mut self, kind: ScopeKind, owner: DeclId, span: Span) -> ScopeId {
        self.facts.scopes.push(Scope {
            kind,
            parent: self.scope,
            owner,
        });
        self.scope_spans.push(span);
        self.set_scope(ScopeId(self.facts.scopes.len() as u32 - 1))
    }

    /// The innermost scope around the current position that `wanted` accepts.
    pub fn enclosing(&self, wanted: impl Fn(&Scope) -> bool) -> Option<ScopeId> {
        let parent = |&scope: &ScopeId| (scope != ScopeId::FILE).then(|| self.facts[scope].parent);
        std::iter::successors(Some(self.scope), parent).find(|&scope| wanted(&self.facts[scope]))
    }

    /// The innermost type, object or extension around the current position.
    pub fn enclosing_type(&self) -> Option<DeclId> {
        self.enclosing(|scope| scope.kind == ScopeKind::Members)
            .map(|scope| self.facts[scope].owner)
    }

    /// The innermost scope opened so far that holds `offset`.
    pub fn scope_at(&self, offset: u32) -> ScopeId {
        let innermost = self
            .scope_spans
            .iter()
            .rposition(|span| span.contains(offset));
        ScopeId(innermost.unwrap_or(0) as u32)
    }
}
