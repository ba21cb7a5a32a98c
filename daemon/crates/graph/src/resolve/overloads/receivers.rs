//! What the receiver and the place of a call say about which overload it means.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, FileId, Flags, Meaning};

use crate::resolve::calls::{Call, Callee};
use crate::resolve::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Resolver};

impl<'g> Resolver<'g> {
    pub(super) fn is_accessible(&mut self, function: DeclRef, from: FileId) -> bool {
        let is_private = self.decl(function).flags.contains(Flags::PRIVATE);
        let owner = self.owner(function);
        // A type that is declared in parts shares its private members between their files.
        !is_private || function.file == from || self.decl(owner).flags.contains(Flags::OPEN)
    }

    /// Whether the receiver of a method inherits from outside the project, where it may get overloads of it.
    pub(in crate::resolve) fn may_have_unseen_overloads(&mut self, method: Callee) -> bool {
        let (owner, name) = (self.owner(method.decl), self.name_of(method.decl));
        if self.decl(method.decl).kind != DeclKind::Method || self.rules.root_type.is_none() {
            return false;
        }
        let root = self.rules.root_type.map_or(Ty::Unknown, |root| self.builtin_instance(root, &[]));
        let receiver = self.bound(self.env_get(method.env, owner).unwrap_or(Ty::Param(owner)));
        matches!(self.member(root, name, Meaning::CALL), Ty::Decls { .. })
            || self.ancestry(receiver).iter().any(|ancestor| ancestor.is_external())
    }

    /// Of a method and its twin for read-only receivers, keeps the one that a call inside `caller` runs.
    pub(in crate::resolve) fn choose_by_receiver(&mut self, overloads: &mut Decls, call: Call<'g>, caller: DeclId) {
        let [first, second] = overloads[..] else { return };
        let is_const = |this: &mut Self, decl| this.decl(decl).flags.contains(Flags::CONST);
        if is_const(self, first) != is_const(self, second)
            && let Some(is_read_only) = self.is_read_only(call.file, call.callee, caller, true)
        {
            overloads.retain(|overload| is_const(self, *overload) == is_read_only);
        }
    }

    /// Whether a variable or a path of fields is read-only; for a method's name, whether its receiver is.
    fn is_read_only(&mut self, file: FileId, expr: ExprId, caller: DeclId, is_method: bool) -> Option<bool> {
        let in_const_method = self.facts(file)[caller].flags.contains(Flags::CONST);
        let receiver = match self.expr(file, expr) {
            Expr::This(_) => return Some(in_const_method),
            Expr::Apply { base, .. } => return self.is_read_only(file, base, caller, is_method),
            Expr::Either(_, plain) => return self.is_read_only(file, plain, caller, false),
            Expr::Member { base, .. } => Some(base),
            Expr::Name { .. } | Expr::Decl(_) => None,
            _ => return None,
        };
        if !is_method {
            let found = self.bind(file, expr);
            let variable = self.decl(*self.decls_of(found).first()?);
            if variable.flags.contains(Flags::CONST) || variable.kind != DeclKind::Field {
                return variable.ty.is_known().then_some(variable.flags.contains(Flags::CONST));
            }
        }
        receiver.map_or(Some(in_const_method), |base| self.is_read_only(file, base, caller, false))
    }
}
