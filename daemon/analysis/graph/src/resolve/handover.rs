//! Whether something of the project's may have passed through a library on the way to a value.
//!
//! ```python
//! session.query(Cart).one()  # may be a `Cart`, so the library is worth reading
//! requests.get(url).json()   # nothing of the project's went in, so none comes out
//! ```

use fgd_facts::{Expr, ExprId, FileId};
use rustc_hash::FxHashSet;

use crate::resolve::Resolver;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::unit::Origin;

impl Resolver<'_> {
    /// Whether any expression in the memo hands over something of the project's. Looking at an
    /// argument adds the expressions behind it, so they count as well.
    pub(super) fn has_handed_over(&mut self) -> bool {
        let mut seen = FxHashSet::default();
        loop {
            let mut fresh = self.evaluated();
            fresh.retain(|&(file, expr)| {
                self.origin(file) == Origin::Project && seen.insert((file, expr))
            });
            if fresh.is_empty() {
                return false;
            }
            if fresh
                .iter()
                .any(|&(file, expr)| self.hands_over(file, expr))
            {
                return true;
            }
        }
    }

    fn hands_over(&mut self, file: FileId, expr: ExprId) -> bool {
        match self.expr(file, expr) {
            Expr::Call { args, .. } | Expr::Apply { args, .. } => {
                self.passes_own(file, self.exprs(file, args), None)
            }
            // `each(carts, (cart) => cart.total())`: the callback does not type its own parameter.
            Expr::Argument { call, index } => self
                .call(file, call)
                .is_some_and(|it| self.passes_own(file, it.args, Some(usize::from(index)))),
            // `Cart.create()`, where a library's base class declares `create`.
            Expr::Member { base, .. } => {
                let receiver = self.value(file, base);
                let member = self.bind(file, expr);
                self.mentions_project(receiver)
                    && (member.is_external() || self.is_from_dependency(member))
            }
            _ => false,
        }
    }

    fn passes_own(&mut self, file: FileId, args: &[ExprId], skipped: Option<usize>) -> bool {
        let mut args = args.iter().enumerate();
        args.any(|(index, &arg)| {
            Some(index) != skipped && {
                let value = self.value(file, arg);
                self.mentions_project(value)
            }
        })
    }

    fn mentions_project(&self, ty: Ty) -> bool {
        let is_own = |decl: DeclRef| self.origin(decl.file) == Origin::Project;
        let binds_own = |env: Env| {
            let mut bound = self.envs.get(env).iter();
            bound.any(|&(_, ty)| self.mentions_project(ty))
        };
        match ty {
            Ty::Instance { decl, env } => is_own(decl) || binds_own(env),
            Ty::Decls { decls, env, .. } => {
                self.decl_lists.get(decls).iter().any(|&it| is_own(it)) || binds_own(env)
            }
            Ty::Param(decl) | Ty::Super(decl) | Ty::Projection { decl, .. } => is_own(decl),
            Ty::Type(parts) | Ty::Tuple(parts) | Ty::Union(parts) | Ty::Intersection(parts) => {
                let mut parts = self.ty_lists.get(parts).iter();
                parts.any(|&part| self.mentions_project(part))
            }
            _ => false,
        }
    }
}
