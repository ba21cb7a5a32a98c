//! What a call yields, and what it expects of the lambdas passed to it.

use fgd_facts::{DeclKind, Expr, ExprId, FileId, Flags, Meaning, Module, Name, ScopeId};

use super::generics::Inferred;
use super::ty::{DeclRef, Env, Ty};
use super::{Decls, Question, Resolver};
use crate::postings::key;

/// A call expression.
#[derive(Clone, Copy)]
pub(super) struct Call<'g> {
    pub file: FileId,
    pub expr: ExprId,
    pub callee: ExprId,
    pub args: &'g [ExprId],
}

/// One function that a call may run.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub decl: DeclRef,
    pub env: Env,
    pub through_type: bool,
}

impl<'g> Resolver<'g> {
    pub(super) fn call(&self, file: FileId, expr: ExprId) -> Option<Call<'g>> {
        let Expr::Call { callee, args } = self.expr(file, expr) else { return None };
        Some(Call { file, expr, callee, args: self.exprs(file, args) })
    }

    pub(super) fn call_result(&mut self, file: FileId, expr: ExprId) -> Ty {
        let Some(call) = self.call(file, expr) else { return Ty::Unknown };
        let callee = self.value(file, call.callee);
        match self.invocable(callee) {
            Ty::Type(instance) => self.construct(self.only(instance), call),
            Ty::Decls { .. } => self.chosen(call).map_or(Ty::Unknown, |callee| self.returned(callee, call)),
            Ty::External(name) | Ty::Standard(name) | Ty::Unbound(name) if self.names_a_type(file, call.callee) => {
                Ty::External(name)
            }
            _ => Ty::Unknown,
        }
    }

    fn names_a_type(&self, file: FileId, expr: ExprId) -> bool {
        match self.expr(file, expr) {
            Expr::Apply { base, .. } => self.names_a_type(file, base),
            Expr::Name { meaning, .. } | Expr::Member { meaning, .. } => meaning == Meaning::TYPE,
            _ => false,
        }
    }

    /// What calling `value` runs: functions, or a type to construct.
    fn invocable(&mut self, value: Ty) -> Ty {
        let inner = |this: &mut Self, value| this.deeper(|this| this.invocable(value)).unwrap_or(Ty::Unknown);
        let next = match value {
            Ty::Module(Module::Space(space)) => self.module_value(space, Meaning::CALL),
            Ty::Instance { .. } => self.member(value, self.rules.call_member, Meaning::CALL),
            Ty::Param(_) | Ty::Projection { .. } => {
                let bound = self.bound(value);
                return inner(self, bound);
            }
            Ty::Union(parts) | Ty::Intersection(parts) => return self.first_known(parts, inner),
            _ => return value,
        };
        let next = self.value_of(next);
        if next == value { Ty::Unknown } else { inner(self, next) }
    }

    /// The overloads that fit a call best, as [`Ty::Decls`]: the function's, or the constructors of a type.
    pub(super) fn fitting(&mut self, call: Call<'g>) -> Ty {
        self.ask(Question::Overload(call.file, call.expr), |this| {
            let callee = this.value(call.file, call.callee);
            let functions = match this.invocable(callee) {
                Ty::Type(instance) => this.constructors(this.only(instance)),
                functions => functions,
            };
            this.choose_overloads(functions, call)
        })
    }

    fn constructors(&mut self, instance: Ty) -> Ty {
        let instance = self.expand(instance);
        self.member(instance, Name::CONSTRUCTOR, Meaning::all())
    }

    /// The function whose signature gives a call its type. Of overloads that cannot be told apart, the first.
    fn chosen(&mut self, call: Call<'g>) -> Option<Callee> {
        let Ty::Decls { decls, env, through_type } = self.fitting(call) else { return None };
        Some(Callee { decl: self.decl_lists.get(decls)[0], env, through_type })
    }

    fn returned(&mut self, callee: Callee, call: Call<'g>) -> Ty {
        let returned = self.decl_type(callee.decl);
        let env = if self.is_open(returned, callee.env) { self.infer(callee, call, usize::MAX) } else { callee.env };
        self.substitute(returned, env)
    }

    fn construct(&mut self, instance: Ty, call: Call<'g>) -> Ty {
        let instance = self.expand(instance);
        let Ty::Instance { decl, env } = instance else { return instance };
        let mut open = self.generics(decl);
        open.retain(|param| self.env_get(env, *param).is_none());
        let Some(constructor) = (!open.is_empty()).then(|| self.chosen(call)).flatten() else { return instance };
        let inferred = self.infer(constructor, call, usize::MAX);
        let args: Inferred =
            open.into_iter().filter_map(|param| Some((param, self.env_get(inferred, param)?))).collect();
        let env = self.env_with(env, &args);
        self.complete(Ty::Instance { decl, env })
    }

    /// The callee's environment with what the arguments say about its type parameters.
    /// Lambdas from position `first_pending` on are left out, since their types depend on the result.
    fn infer(&mut self, callee: Callee, call: Call<'g>, first_pending: usize) -> Env {
        let mut inferred = Inferred::new();
        let mut pairs = self.pair_arguments(callee, call).pairs;
        pairs.sort_by_key(|&(position, _)| self.is_contextual(call.file, call.args[position]));
        for (position, param) in pairs {
            let arg = call.args[position];
            let written = self.decl_type(param);
            let is_pending = position >= first_pending && self.is_contextual(call.file, arg);
            if !is_pending && self.decl(param).ty.is_known() && self.is_open(written, callee.env) {
                let actual = self.value(call.file, arg);
                self.unify(written, actual, callee.env, &mut inferred);
            }
        }
        self.env_with(callee.env, &inferred)
    }

    /// Whether an argument is a lambda or literal that takes types from the parameter that it is passed to.
    fn is_contextual(&mut self, file: FileId, arg: ExprId) -> bool {
        match self.expr(file, arg) {
            Expr::Named { value, .. } => self.is_contextual(file, value),
            Expr::Decl(id) => {
                let decl = self.decl(DeclRef { file, id });
                decl.expected.is_known() && (decl.kind.is_function() || decl.kind == DeclKind::Object)
            }
            _ => false,
        }
    }

    pub(super) fn guarded(&mut self, file: FileId, expr: ExprId) -> Ty {
        let callee = self.call(file, expr).and_then(|call| self.chosen(call));
        let is_guard = callee.is_some_and(|callee| self.decl(callee.decl).flags.contains(Flags::GUARD));
        if is_guard { self.value(file, expr) } else { Ty::Unknown }
    }

    pub(super) fn expected_argument(&mut self, file: FileId, expr: ExprId, position: usize) -> Ty {
        let Some(call) = self.call(file, expr) else { return Ty::Unknown };
        let Some(callee) = self.chosen(call) else { return Ty::Unknown };
        let pairs = self.pair_arguments(callee, call).pairs;
        let Some(&(_, param)) = pairs.iter().find(|pair| pair.0 == position) else { return Ty::Unknown };
        let mut written = self.decl_type(param);
        if matches!(written, Ty::Param(generic) if self.env_get(callee.env, generic).is_none()) {
            written = self.bound(written);
        }
        let env = self.infer(callee, call, position);
        self.substitute(written, env)
    }

    /// The type that a lambda's context gives one of its parameters.
    pub(super) fn expected_parameter(&mut self, param: DeclRef) -> Ty {
        let lambda = self.owner(param);
        let expected = self.expected(lambda);
        let Some((signature, env)) = self.signature(expected) else { return Ty::Unknown };
        let Some(position) = self.params(lambda).iter().position(|&own| own == param) else { return Ty::Unknown };
        let params = self.params(signature);
        let rest = params.last().filter(|&&last| self.decl(last).flags.contains(Flags::REST));
        let Some(&source) = params.get(position).or(rest) else { return Ty::Unknown };
        let ty = self.decl_type(source);
        self.substitute(ty, env)
    }

    /// What a lambda or literal is expected to be, by itself or as a member of a literal.
    fn expected(&mut self, decl: DeclRef) -> Ty {
        let expected = self.decl(decl).expected;
        if expected.is_known() {
            return self.value(decl.file, expected);
        }
        let owner = self.owner(decl);
        if owner == decl || self.decl(owner).kind != DeclKind::Object {
            return Ty::Unknown;
        }
        let (literal, name) = (self.deeper(|this| this.expected(owner)).unwrap_or(Ty::Unknown), self.name_of(decl));
        let member = self.member(literal, name, Meaning::TERM);
        self.value_of(member)
    }

    /// The function that a value of this type is: by itself, by its call member, or by its one abstract method.
    pub(super) fn signature(&mut self, ty: Ty) -> Option<(DeclRef, Env)> {
        if let Ty::Decls { decls, env, .. } = self.invocable(ty) {
            return Some((self.decl_lists.get(decls)[0], env));
        }
        let ty = self.bound(ty);
        self.ancestry(ty).into_iter().find_map(|ancestor| {
            let Ty::Instance { decl, env } = ancestor else { return None };
            self.only_abstract_method(decl).map(|method| (method, env))
        })
    }

    fn only_abstract_method(&mut self, interface: DeclRef) -> Option<DeclRef> {
        let found = self.decl(interface);
        if found.kind != DeclKind::Interface || found.body == ScopeId::FILE {
            return None;
        }
        let unit = self.unit(interface.file);
        self.depend(key::every_member(unit.identity(found.body)));
        let members = unit.facts().bindings(found.body).1.iter();
        let abstracts = members.filter(|&&member| unit.facts()[member].flags.contains(Flags::ABSTRACT));
        let mut methods: Decls = abstracts.map(|&member| interface.sibling(member)).collect();
        // An interface may restate what every object has.
        if let Some(root) = self.rules.root_type.filter(|_| methods.len() > 1) {
            let root = self.builtin_instance(root, &[]);
            methods.retain(|method| {
                let name = self.name_of(*method);
                !matches!(self.member(root, name, Meaning::CALL), Ty::Decls { .. })
            });
        }
        if let [only] = methods[..] { Some(only) } else { None }
    }
}
