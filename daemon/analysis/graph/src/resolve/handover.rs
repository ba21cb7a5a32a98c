//! Whether something of the project's may have passed through a library on the way to a value.
//!
//! ```python
//! session.query(Cart).one()  # may be a `Cart`, so the library is worth reading
//! requests.get(url).json()   # nothing of the project's went in, so none comes out
//! ```

use fgd_facts::{DeclKind, Expr, ExprId, FileId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::resolve::Resolver;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::unit::Origin;

/// What [`Resolver::follows_handover`] has found for each expression so far.
pub type Handovers = FxHashMap<(FileId, ExprId), bool>;

type Args = SmallVec<[ExprId; 8]>;
type Sources = SmallVec<[(FileId, ExprId); 8]>;

impl Resolver<'_> {
    /// Whether `expr`, or any of the project's code that its value comes from, hands something of
    /// the project's to a library.
    pub(super) fn follows_handover(
        &mut self,
        file: FileId,
        expr: ExprId,
        known: &mut Handovers,
    ) -> bool {
        if !expr.is_known() || self.origin(file) != Origin::Project {
            return false;
        }
        if let Some(&answer) = known.get(&(file, expr)) {
            return answer;
        }
        // A way that leads back here adds nothing.
        known.insert((file, expr), false);
        let answer = self.deeper(|this| {
            this.hands_over(file, expr) || {
                let mut sources = this.sources_of(file, expr).into_iter();
                sources.any(|(file, source)| this.follows_handover(file, source, known))
            }
        });
        let answer = answer == Some(true);
        known.insert((file, expr), answer);
        answer
    }

    /// The operands of an expression, and what gives the declarations that it names their types.
    fn sources_of(&mut self, file: FileId, expr: ExprId) -> Sources {
        let facts = self.facts(file);
        let mut sources = Sources::new();
        // What a callback is expected to be comes from the callee and the other arguments, and the
        // call as a whole would count the callback too.
        let whole = match facts[expr] {
            Expr::Argument { call, .. } => facts[call],
            whole => whole,
        };
        whole.each_operand(facts, |operand| sources.push((file, operand)));
        match facts[expr] {
            Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) => {
                let found = self.bind(file, expr);
                for decl in self.decls_of(found) {
                    self.add_sources_of_type(decl, &mut sources);
                }
            }
            Expr::Expected(id) => {
                sources.push((file, self.decl(DeclRef { file, id }).expected));
            }
            _ => {}
        }
        sources
    }

    fn add_sources_of_type(&mut self, decl: DeclRef, sources: &mut Sources) {
        let found = self.decl(decl);
        if found.ty.is_known() {
            sources.push((decl.file, found.ty));
            return;
        }
        sources.push((decl.file, found.value));
        if found.kind == DeclKind::Parameter {
            let function = self.owner(decl);
            sources.push((decl.file, self.decl(function).expected));
            let providers = self.injection(decl).map(|injection| injection.providers);
            for provider in providers.into_iter().flatten() {
                let provided = self.decl(provider);
                sources.extend([provided.ty, provided.value].map(|it| (provider.file, it)));
            }
        }
    }

    fn hands_over(&mut self, file: FileId, expr: ExprId) -> bool {
        match self.expr(file, expr) {
            Expr::Call { callee: base, args } | Expr::Apply { base, args } => {
                let args = self.exprs(file, args);
                !args.is_empty()
                    && (self.is_outside(file, base) || self.value(file, expr).is_external())
                    && self.passes_own(file, args)
            }
            // `each(carts, (cart) => cart.total())`
            Expr::Argument { call, index } => self.call(file, call).is_some_and(|call| {
                let mut others = Args::from_slice(call.args);
                // The callback does not type its own parameter.
                if usize::from(index) < others.len() {
                    others.remove(usize::from(index));
                }
                (self.is_outside(file, call.callee) || self.value(file, expr).is_external())
                    && self.passes_own(file, &others)
            }),
            // `Cart.create()`, where a library's base class declares `create`.
            Expr::Member { base, .. } => {
                let receiver = self.value(file, base);
                self.mentions_project(receiver) && self.is_outside(file, expr)
            }
            _ => false,
        }
    }

    fn is_outside(&mut self, file: FileId, named: ExprId) -> bool {
        let found = self.bind(file, named);
        found.is_external() || self.is_from_dependency(found)
    }

    fn passes_own(&mut self, file: FileId, args: &[ExprId]) -> bool {
        args.iter().any(|&arg| {
            let value = self.value(file, arg);
            self.mentions_project(value)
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
