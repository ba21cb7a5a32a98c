//! What a call runs, and what it yields.

mod fit;
mod implementations;
mod keywords;
mod lambdas;
mod overloads;

use fgd_facts::{DeclKind, Expr, ExprId, Extensions, FileId, Flags, Module, Name, Namespace};

use crate::resolve::types::generics::Inferred;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Question, Resolver, Tys};

/// A call expression.
#[derive(Clone, Copy)]
pub struct Call<'g> {
    pub file: FileId,
    pub expr: ExprId,
    pub callee: ExprId,
    pub args: &'g [ExprId],
}

/// One function that a call may run.
#[derive(Clone, Copy)]
pub struct Callee {
    pub decl: DeclRef,
    pub env: Env,
    pub through_type: bool,
}

impl<'g> Resolver<'g> {
    pub fn call(&self, file: FileId, expr: ExprId) -> Option<Call<'g>> {
        let Expr::Call { callee, args } = self.expr(file, expr) else {
            return None;
        };
        Some(Call {
            file,
            expr,
            callee,
            args: self.exprs(file, args),
        })
    }

    pub fn call_result(&mut self, file: FileId, expr: ExprId) -> Ty {
        let Some(call) = self.call(file, expr) else {
            return Ty::Unknown;
        };
        let callee = self.value(file, call.callee);
        match self.invocable(callee) {
            Ty::Type(instance) => self.construct(self.only(instance), call),
            Ty::Decls { .. } if !self.overloads_agree(call) => Ty::Unknown,
            Ty::Decls { .. } => self
                .chosen(call)
                .map_or(Ty::Unknown, |callee| self.returned(callee, call)),
            Ty::External(name) | Ty::Standard(name) | Ty::Unbound(name)
                if self.names_a_type(file, call.callee) =>
            {
                Ty::External(name)
            }
            _ => Ty::Unknown,
        }
    }

    fn names_a_type(&self, file: FileId, expr: ExprId) -> bool {
        match self.expr(file, expr) {
            Expr::Apply { base, .. } => self.names_a_type(file, base),
            Expr::Name { namespace, .. } | Expr::Member { namespace, .. } => {
                namespace - Namespace::CALL == Namespace::TYPE
            }
            _ => false,
        }
    }

    /// What calling `value` runs: functions, or a type to construct.
    fn invocable(&mut self, value: Ty) -> Ty {
        let inner = |this: &mut Self, value| {
            this.deeper(|this| this.invocable(value))
                .unwrap_or(Ty::Unknown)
        };
        let next = match value {
            Ty::Module(Module::Space(space)) => self.module_value(space, Namespace::CALL),
            Ty::Instance { .. } => self.member(value, self.rules.call_member, Namespace::CALL),
            Ty::Param(_) | Ty::Projection { .. } => {
                let bound = self.bound(value);
                return inner(self, bound);
            }
            Ty::Union(parts) | Ty::Intersection(parts) => return self.first_known(parts, inner),
            _ => return value,
        };
        let next = self.value_of(next);
        if next == value {
            Ty::Unknown
        } else {
            inner(self, next)
        }
    }

    /// The overloads that fit a call best, as [`Ty::Decls`]: the function's, or the constructors of
    /// a type.
    pub fn fitting(&mut self, call: Call<'g>) -> Ty {
        self.ask(Question::Overload(call.file, call.expr), |this| {
            let callee = this.value(call.file, call.callee);
            let functions = match this.invocable(callee) {
                Ty::Type(instance) => this.constructors(this.only(instance)),
                functions if functions != callee => this.with_type_arguments(functions, call),
                functions if this.rules.extensions == Extensions::TraitScoped => this
                    .through_first_argument(functions, call)
                    .unwrap_or(functions),
                functions => functions,
            };
            this.choose_overloads(functions, call)
        })
    }

    /// Type arguments that are written after a value are meant for the functions that calling it
    /// runs.
    fn with_type_arguments(&mut self, functions: Ty, call: Call<'g>) -> Ty {
        match self.expr(call.file, call.callee) {
            Expr::Apply { args, .. } => self.apply(functions, call.file, args),
            _ => functions,
        }
    }

    fn constructors(&mut self, instance: Ty) -> Ty {
        let instance = self.expand(instance);
        self.member(instance, Name::CONSTRUCTOR, Namespace::all())
    }

    /// The function whose signature gives a call its type. Of overloads that cannot be told apart,
    /// the first.
    fn chosen(&mut self, call: Call<'g>) -> Option<Callee> {
        let fitting = self.fitting(call);
        let callee = self.first_callee(fitting)?;
        // A function that is declared to be of some type is seen through that type.
        let decl = self.decl(callee.decl);
        if !(decl.is_symbol() && decl.expected.is_known()) {
            return Some(callee);
        }
        let declared = self.value(callee.decl.file, decl.expected);
        let declared = self.substitute(declared, callee.env);
        let signatures = self.invocable(declared);
        let signatures = self.with_type_arguments(signatures, call);
        let fitting = self.choose_overloads(signatures, call);
        self.first_callee(fitting).or(Some(callee))
    }

    fn first_callee(&self, functions: Ty) -> Option<Callee> {
        let Ty::Decls {
            decls,
            env,
            through_type,
        } = functions
        else {
            return None;
        };
        Some(Callee {
            decl: self.decl_lists.get(decls)[0],
            env,
            through_type,
        })
    }

    fn returned(&mut self, callee: Callee, call: Call<'g>) -> Ty {
        let returned = self.decl_type(callee.decl);
        if !self.is_open(returned, callee.env) {
            return self.substitute(returned, callee.env);
        }
        let inferred = self.infer(callee, call, usize::MAX);
        let env = self.with_defaults(callee.decl, inferred);
        self.substitute(returned, env)
    }

    fn construct(&mut self, instance: Ty, call: Call<'g>) -> Ty {
        let instance = self.expand(instance);
        let Ty::Instance { decl, env } = instance else {
            return instance;
        };
        let mut open = self.generics(decl);
        open.retain(|param| self.env_get(env, *param).is_none());
        let Some(constructor) = (!open.is_empty()).then(|| self.chosen(call)).flatten() else {
            return instance;
        };
        let inferred = self.infer(constructor, call, usize::MAX);
        let args: Inferred = open
            .into_iter()
            .filter_map(|param| Some((param, self.env_get(inferred, param)?)))
            .collect();
        let env = self.env_with(env, &args);
        self.complete(Ty::Instance { decl, env })
    }

    /// The callee's environment with what the arguments say about its type parameters.
    /// Lambdas from position `first_pending` on are left out, since their types depend on the
    /// result.
    fn infer(&mut self, callee: Callee, call: Call<'g>, first_pending: usize) -> Env {
        let mut inferred = Inferred::new();
        let mut pairs = self.pair_arguments(callee, call).pairs;
        pairs.sort_by_key(|&(position, _)| self.is_contextual(call.file, call.args[position]));
        for (position, param) in pairs {
            let arg = call.args[position];
            let written = self.written_type(param, callee, call);
            let is_pending = position >= first_pending && self.is_contextual(call.file, arg);
            if !is_pending && self.decl(param).ty.is_known() && self.is_open(written, callee.env) {
                let actual = self.value(call.file, arg);
                self.unify(written, actual, callee.env, &mut inferred);
            }
        }
        self.env_with(callee.env, &inferred)
    }

    /// What the first argument of a call is if the function is a guard and has said yes.
    pub fn guarded(&mut self, file: FileId, expr: ExprId) -> Ty {
        let Some(call) = self.call(file, expr) else {
            return Ty::Unknown;
        };
        if !self
            .chosen(call)
            .is_some_and(|callee| self.decl(callee.decl).flags.contains(Flags::GUARD))
        {
            return Ty::Unknown;
        }
        let proved = self.value(file, expr);
        let before = call
            .args
            .first()
            .map_or(Ty::Unknown, |&subject| self.value(file, subject));
        let mut cases = if let Ty::Union(cases) = before {
            self.ty_lists.copied(cases)
        } else {
            Tys::from_slice(&[before])
        };
        cases.retain(|case| self.as_ancestor(*case, proved).is_some());
        match proved {
            _ if !cases.is_empty() => self.union(&cases),
            // A shape only adds to what was known.
            Ty::Instance { decl, .. } if self.decl(decl).kind == DeclKind::Object => {
                self.intersection(&[before, proved])
            }
            _ if matches!(before, Ty::Union(_)) => proved,
            _ => self.intersection(&[proved, before]),
        }
    }
}
