//! Calls of what a variable or a field holds.

use fgd_facts::{DeclKind, Expr, ExprId, FileId, Flags, Namespace};

use super::Linking;
use crate::links::{LinkRole, Verdict};
use crate::resolve::Resolver;
use crate::resolve::calls::Call;
use crate::resolve::types::ty::{DeclRef, Ty};

/// How many calls, members and constants may lie between a constant and the import that it is made
/// from.
const MAX_STEPS_TO_IMPORT: usize = 32;

impl<'g> Linking<'_, 'g> {
    /// A constant that a library made is the project's definition of that function. The function
    /// that it wraps is reached too.
    ///
    /// ```ts
    /// const Row = memo(PlainRow);
    /// ```
    pub(super) fn link_held_function(&mut self, holder: DeclRef, call: Call<'g>) -> Verdict {
        let decl = self.resolver.decl(holder);
        if !decl.is_symbol() {
            self.link_destructured_member(holder);
            return Verdict::Value;
        }
        if !decl.flags.contains(Flags::FIXED)
            || !self.resolver.is_made_by_dependency(holder.file, decl.value)
        {
            return Verdict::Value;
        }
        let fitting = self.resolver.fitting(call);
        if let Some(wrapped) = self.resolver.only_callee(fitting) {
            self.add_body(wrapped.decl, LinkRole::Implied);
        }
        Verdict::Resolved
    }

    /// Calling a local that a pattern took out of an object calls that member.
    ///
    /// ```ts
    /// function Row({ onRemove = ignore }: Props) { onRemove() }
    /// ```
    fn link_destructured_member(&mut self, local: DeclRef) {
        let decl = self.resolver.decl(local);
        if !decl.flags.contains(Flags::FIXED) {
            return;
        }
        let facts = self.resolver.facts(local.file);
        let taken = match facts[decl.value] {
            Expr::Either(member, _) => member,
            _ => decl.value,
        };
        if matches!(facts[taken], Expr::Member { .. }) {
            let member = self.resolver.bind(local.file, taken);
            if let Some(member) = self.resolver.first_callee(member) {
                self.add_body(member.decl, LinkRole::Implied);
            }
        }
    }

    /// After `const start = tasks.run`, `start()` is a call of `run` and also a use of `start`.
    pub(super) fn link_renaming_constant(&mut self, named: ExprId, found: Ty) {
        let resolver = &mut *self.resolver;
        let home = resolver.home;
        let Some(target) = resolver.first_callee(found) else {
            return;
        };
        let name = home.facts().name(self.site.name);
        if resolver.name_of(target.decl) == name {
            return;
        }
        let as_value = match home.facts()[named] {
            Expr::Name { scope, .. } => resolver.lookup(home.id, scope, name, Namespace::VALUE),
            Expr::Member { base, .. } => {
                let base = resolver.value(home.id, base);
                resolver.member(base, name, Namespace::VALUE)
            }
            _ => return,
        };
        if let Some(constant) = resolver.first_callee(as_value)
            && resolver.has_flag(constant.decl, Flags::FIXED)
        {
            self.add(constant.decl, LinkRole::Implied);
        }
    }

    /// `cart.total`, for the `total` of `const { total } = cart`. Anything else is itself.
    pub(super) fn through_local_alias(&self, named: ExprId) -> ExprId {
        let facts = self.resolver.home.facts();
        match facts[named] {
            Expr::Decl(local) if facts[local].kind == DeclKind::Alias => facts[local].value,
            _ => named,
        }
    }
}

impl Resolver<'_> {
    /// Whether a chain of calls and members starts in a dependency, or ends in one's function.
    fn is_made_by_dependency(&mut self, mut file: FileId, mut value: ExprId) -> bool {
        for _ in 0..MAX_STEPS_TO_IMPORT {
            let expr = self.expr(file, value);
            if let Expr::Call { callee: inner, .. } | Expr::Apply { base: inner, .. } = expr {
                value = inner;
                continue;
            }
            let found = self.bind(file, value);
            if self.is_from_dependency(found) {
                return true;
            }
            let declared = self.first_callee(found).map(|first| first.decl);
            match (declared, expr) {
                (Some(constant), _) if self.has_flag(constant, Flags::FIXED) => {
                    file = constant.file;
                    value = self.decl(constant).value;
                }
                (None, Expr::Member { base, .. }) => value = base,
                _ => return false,
            }
        }
        false
    }
}
