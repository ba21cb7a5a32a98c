//! What a call runs, and what it yields.

pub mod arguments;
mod conversions;
mod entries;
mod expected;
pub mod fit;
mod implementations;
mod keywords;
mod overloads;
mod ranking;

use fgd_facts::{DeclKind, Expr, ExprId, Extensions, FileId, Flags, Module, Name, Namespace};

use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::types::unify::Inferred;
use crate::resolve::{Question, Resolver};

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

impl Callee {
    /// Another overload that the same name found.
    pub fn overload(self, decl: DeclRef) -> Callee {
        Callee { decl, ..self }
    }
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
        if let Some(entry) = self.literal_entry(call) {
            return entry;
        }
        let callee = self.value(file, call.callee);
        match self.invocable(callee) {
            Ty::Type(instance) => self.construct(self.only(instance), call),
            Ty::Decls { .. } if !self.overloads_agree(call) => Ty::Unknown,
            Ty::Decls { .. } => self
                .chosen(call)
                .map_or(Ty::Unknown, |callee| self.returned(callee, call)),
            ty @ (Ty::External(..) | Ty::Standard(_) | Ty::Unbound(_))
                if self.names_a_type(file, call.callee) =>
            {
                let instance = self.instance_of(ty);
                // `new Observable(cart)` may pass on the members of what it is given.
                if call.args.is_empty() {
                    instance
                } else {
                    self.as_wrapper(instance)
                }
            }
            _ => Ty::Unknown,
        }
    }

    /// Whether the syntax says that a callee is a type, as `new` does.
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
        match self.value_of(next) {
            next if next == value => Ty::Unknown,
            next => inner(self, next),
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
        let decl = self.decl(callee.decl);
        if !decl.is_symbol() || !decl.expected.is_known() {
            return Some(callee);
        }
        // `const open: Opener = (id) => …` is seen through its declared type.
        let declared = self.value(callee.decl.file, decl.expected);
        let declared = self.substitute(declared, callee.env);
        let signatures = self.invocable(declared);
        let signatures = self.with_type_arguments(signatures, call);
        let fitting = self.choose_overloads(signatures, call);
        self.first_callee(fitting).or(Some(callee))
    }

    pub fn first_callee(&self, functions: Ty) -> Option<Callee> {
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

    /// The function, if `functions` are just one.
    pub fn only_callee(&self, functions: Ty) -> Option<Callee> {
        match functions {
            Ty::Decls { decls, .. } if self.decl_lists.get(decls).len() == 1 => {
                self.first_callee(functions)
            }
            _ => None,
        }
    }

    fn returned(&mut self, callee: Callee, call: Call<'g>) -> Ty {
        let returned = self
            .result_for_classes(callee, call)
            .unwrap_or_else(|| self.decl_type(callee.decl));
        if !self.is_open(returned, callee.env) {
            return self.substitute(returned, callee.env);
        }
        let inferred = self.infer(callee, call, call.args.len());
        let env = self.with_defaults(callee.decl, inferred);
        self.substitute(returned, env)
    }

    /// The instance that a constructor call makes, with the type arguments that it implies.
    fn construct(&mut self, instance: Ty, call: Call<'g>) -> Ty {
        let instance = self.expand(instance);
        let instance = self.with_passed_classes(instance, call);
        let Ty::Instance { decl, env } = instance else {
            return instance;
        };
        let mut open = self.generics(decl);
        open.retain(|param| self.env_get(env, *param).is_none());
        if open.is_empty() {
            return instance;
        }
        let Some(constructor) = self.chosen(call) else {
            return instance;
        };
        let inferred = self.infer(constructor, call, call.args.len());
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
            let is_pending = position >= first_pending && self.is_contextual(call.file, arg);
            if is_pending || !self.decl(param).ty.is_known() {
                continue;
            }
            let written = self.written_type(param, callee, call);
            if self.is_open(written, callee.env) {
                let actual = self
                    .class_in_string(callee.decl, written, call.file, arg)
                    .unwrap_or_else(|| self.value(call.file, arg));
                self.unify(written, actual, callee.env, &mut inferred);
            }
        }
        self.env_with(callee.env, &inferred)
    }

    /// What the first argument of a call is if the function is a guard and has said yes.
    ///
    /// ```ts
    /// function isCart(item: unknown): item is Cart
    /// ```
    pub fn guarded(&mut self, file: FileId, expr: ExprId) -> Ty {
        let Some(call) = self.call(file, expr) else {
            return Ty::Unknown;
        };
        let callee = self.chosen(call);
        if !callee.is_some_and(|callee| self.has_flag(callee.decl, Flags::GUARD)) {
            return Ty::Unknown;
        }
        let proved = self.value(file, expr);
        let subject = call.args.first().copied().unwrap_or(ExprId::UNKNOWN);
        let before = self.value(file, subject);
        let mut cases = self.cases(before);
        cases.retain(|case| self.as_ancestor(*case, proved).is_some());
        if !cases.is_empty() {
            return self.union(&cases);
        }
        // `item is { total: number }` only adds to what was known.
        if self.type_kind(proved) == Some(DeclKind::Object) {
            return self.intersection(&[before, proved]);
        }
        match before {
            Ty::Union(_) => proved,
            _ => self.intersection(&[proved, before]),
        }
    }
}
