//! Type parameters: giving them arguments, substituting them, and inferring them from values.

use fgd_facts::{DeclKind, Expr, FileId, Flags, List, Module, Name, Namespace};
use smallvec::SmallVec;

use crate::postings::key;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Resolver};

const MAX_UNIFIED_MEMBERS: usize = 24;

pub type Inferred = SmallVec<[(DeclRef, Ty); 4]>;

impl Resolver<'_> {
    /// The type parameters of a type or function, in order.
    pub fn generics(&mut self, decl: DeclRef) -> Decls {
        let written = self.decl(decl).generics;
        let mut params = Decls::new();
        for &param in self.exprs(decl.file, written) {
            if let Ty::Type(instance) = self.value(decl.file, param)
                && let Ty::Param(param) = self.only(instance)
                && !params.contains(&param)
            {
                params.push(param);
            }
        }
        params
    }

    /// `base<args>`.
    pub fn apply(&mut self, base: Ty, file: FileId, args: List) -> Ty {
        match base {
            Ty::Type(instance) => {
                let Ty::Instance { decl, env } = self.only(instance) else {
                    return base;
                };
                let env = self.bind_arguments(decl, env, file, args);
                self.type_of(Ty::Instance { decl, env })
            }
            Ty::Decls {
                decls,
                mut env,
                through_type,
            } => {
                for function in self.decl_lists.copied(decls) {
                    env = self.bind_arguments(function, env, file, args);
                }
                Ty::Decls {
                    decls,
                    env,
                    through_type,
                }
            }
            Ty::Module(Module::Space(space)) => {
                let value = self.module_value(space, Namespace::all());
                let value = self.value_of(value);
                self.deeper(|this| this.apply(value, file, args))
                    .unwrap_or(Ty::Unknown)
            }
            Ty::Intersection(_) => self
                .map_parts(base, |this, part| this.apply(part, file, args))
                .unwrap_or(base),
            _ => base,
        }
    }

    fn bind_arguments(&mut self, generic: DeclRef, env: Env, file: FileId, args: List) -> Env {
        let mut params = self.generics(generic).into_iter();
        let mut bound = Inferred::new();
        for &arg in self.exprs(file, args) {
            let param = match self.expr(file, arg) {
                // `Iterator<Item = T>` names an associated type.
                Expr::Named { name, .. } => {
                    let instance = Ty::Instance {
                        decl: generic,
                        env: Env::EMPTY,
                    };
                    let found = self.member(instance, self.facts(file).name(name), Namespace::TYPE);
                    self.decls_of(found).first().copied()
                }
                _ => params.next(),
            };
            if let Some(param) = param {
                bound.extend(self.annotation(file, arg).known().map(|arg| (param, arg)));
            }
        }
        let bound = self.envs.intern(&bound);
        self.env_merge(bound, env)
    }

    /// A value of a prelude type.
    pub fn builtin_instance(&mut self, name: Name, args: &[Ty]) -> Ty {
        let found = self.builtin(self.home.id, name, Namespace::TYPE);
        let Some(&decl) = self.decls_of(found).first() else {
            return Ty::Unknown;
        };
        let bound: Inferred = self
            .generics(decl)
            .into_iter()
            .zip(args.iter().copied())
            .collect();
        let env = self.envs.intern(&bound);
        self.expand(Ty::Instance { decl, env })
    }

    /// Gives type parameters that were left out their defaults, and expands an alias.
    pub fn complete(&mut self, instance: Ty) -> Ty {
        let Ty::Instance { decl, env } = instance else {
            return instance;
        };
        let env = self.with_defaults(decl, env);
        self.expand(Ty::Instance { decl, env })
    }

    /// `env`, with the defaults of those type parameters of `generic` that it leaves open.
    pub fn with_defaults(&mut self, generic: DeclRef, mut env: Env) -> Env {
        for param in self.generics(generic) {
            let default = self.decl(param).value;
            if default.is_known() && self.env_get(env, param).is_none() {
                let default = self
                    .deeper(|this| this.annotation(param.file, default))
                    .unwrap_or(Ty::Unknown);
                let default = self.substitute(default, env);
                env = self.env_with(env, &[(param, default)]);
            }
        }
        env
    }

    /// What an instance of a type alias really is.
    pub fn expand(&mut self, instance: Ty) -> Ty {
        match instance {
            Ty::Instance { decl, env } if self.decl(decl).kind == DeclKind::TypeAlias => {
                let target = self.decl_type(decl);
                self.substitute(target, env)
            }
            _ => instance,
        }
    }

    /// A value of the associated type `decl`, which its trait leaves open.
    pub fn associated_type(&mut self, decl: DeclRef, env: Env) -> Ty {
        let owner = self.owner(decl);
        let base = self.env_get(env, owner).unwrap_or(Ty::Param(owner));
        let bound = self.bound(base);
        let parts = if let Ty::Intersection(parts) = bound {
            parts
        } else {
            self.ty_lists.intern(&[bound])
        };
        let given = self.first_known(parts, |this, part| match part {
            Ty::Instance { env, .. } => this.env_get(env, decl).unwrap_or(Ty::Unknown),
            _ => Ty::Unknown,
        });
        let given = self.env_get(env, decl).or(given.known());
        given.unwrap_or_else(|| Ty::Projection {
            decl,
            base: self.ty_lists.intern(&[base]),
        })
    }

    pub fn substitute(&mut self, ty: Ty, env: Env) -> Ty {
        if env == Env::EMPTY {
            return ty;
        }
        match ty {
            Ty::Unknown
            | Ty::Nothing
            | Ty::Unbound(_)
            | Ty::External(_)
            | Ty::Standard(_)
            | Ty::Module(_) => ty,
            Ty::Param(param) => self.env_get(env, param).unwrap_or(ty),
            _ => self
                .deeper(|this| this.substitute_inside(ty, env))
                .unwrap_or(Ty::Unknown),
        }
    }

    fn substitute_inside(&mut self, ty: Ty, env: Env) -> Ty {
        match ty {
            Ty::Instance { decl, env: own } => {
                let own = self.substitute_env(own, env);
                // A literal's members can mention any type parameter around it.
                let is_literal = self.decl(decl).kind == DeclKind::Object;
                Ty::Instance {
                    decl,
                    env: if is_literal {
                        self.env_merge(own, env)
                    } else {
                        own
                    },
                }
            }
            Ty::Decls {
                decls,
                env: own,
                through_type,
            } => {
                let own = self.substitute_env(own, env);
                Ty::Decls {
                    decls,
                    env: self.env_merge(own, env),
                    through_type,
                }
            }
            Ty::Type(instance) => {
                let instance = self.substitute(self.only(instance), env);
                self.type_of(instance)
            }
            Ty::Projection { decl, base } => {
                let written = self.only(base);
                let actual = self.substitute(written, env);
                if actual == written {
                    return ty;
                }
                let name = self.name_of(decl);
                let found = self.member(actual, name, Namespace::TYPE);
                let associated = self.value_of(found);
                if associated.is_external() {
                    Ty::Unknown
                } else {
                    self.instance_of(associated)
                }
            }
            _ => self
                .map_parts(ty, |this, part| this.substitute(part, env))
                .unwrap_or(ty),
        }
    }

    fn substitute_env(&mut self, own: Env, env: Env) -> Env {
        let mut entries = self.envs.copied(own);
        entries
            .iter_mut()
            .for_each(|entry| entry.1 = self.substitute(entry.1, env));
        self.envs.intern(&entries)
    }

    /// Whether `ty` may mention a type parameter that `env` leaves open.
    pub fn is_open(&mut self, ty: Ty, env: Env) -> bool {
        let any = |this: &mut Self, parts: &[Ty]| {
            this.deeper(|this| parts.iter().any(|&part| this.is_open(part, env)))
                .unwrap_or(false)
        };
        match ty {
            Ty::Param(param) => {
                self.env_get(env, param).is_none()
                    && self.decl(param).kind == DeclKind::TypeParameter
            }
            Ty::Instance { decl, env: own } => {
                let args: SmallVec<[Ty; 4]> =
                    self.envs.get(own).iter().map(|entry| entry.1).collect();
                self.decl(decl).kind == DeclKind::Object || any(self, &args)
            }
            Ty::Decls { .. } => true,
            Ty::Type(parts)
            | Ty::Projection { base: parts, .. }
            | Ty::Tuple(parts)
            | Ty::Union(parts)
            | Ty::Intersection(parts) => any(self, &self.ty_lists.copied(parts)),
            _ => false,
        }
    }

    /// Learns what the open type parameters in `written` stand for, given that `actual` is such a
    /// value.
    pub fn unify(&mut self, written: Ty, actual: Ty, env: Env, inferred: &mut Inferred) {
        if actual.is_known() && actual != Ty::Nothing && self.is_open(written, env) {
            self.deeper(|this| this.unify_open(written, actual, env, inferred));
        }
    }

    fn unify_open(&mut self, written: Ty, actual: Ty, env: Env, inferred: &mut Inferred) {
        match (written, actual) {
            (Ty::Param(param), _) if inferred.iter().any(|entry| entry.0 == param) => {}
            (Ty::Param(param), _) => {
                inferred.push((param, actual));
                for bound in self.bases(param) {
                    self.unify(bound, actual, env, inferred);
                }
            }
            (Ty::Type(written), Ty::Type(actual)) => {
                self.unify(self.only(written), self.only(actual), env, inferred)
            }
            (Ty::Tuple(written), Ty::Tuple(actual)) => {
                for (written, actual) in self
                    .ty_lists
                    .copied(written)
                    .into_iter()
                    .zip(self.ty_lists.copied(actual))
                {
                    self.unify(written, actual, env, inferred);
                }
            }
            (Ty::Union(parts) | Ty::Intersection(parts), _) => {
                // In `T | Promise<T>` the case with more structure is tried first.
                let mut parts = self.ty_lists.copied(parts);
                parts.sort_by_key(|part| matches!(part, Ty::Param(_)));
                parts
                    .into_iter()
                    .for_each(|part| self.unify(part, actual, env, inferred));
            }
            (Ty::Decls { .. }, _) | (Ty::Instance { .. }, Ty::Decls { .. }) => {
                self.unify_functions(written, actual, env, inferred);
            }
            (Ty::Instance { .. }, Ty::Tuple(items))
                if self.as_ancestor(actual, written).is_none() =>
            {
                let element = self.union(&self.ty_lists.copied(items));
                let sequence = self.builtin_instance(Name::of("Tuple"), &[element]);
                self.unify(written, sequence, env, inferred);
            }
            (Ty::Instance { .. }, Ty::Instance { decl, .. })
                if self.decl(decl).kind == DeclKind::Object
                    && self.as_ancestor(actual, written).is_none() =>
            {
                self.unify_members(written, actual, decl, env, inferred);
            }
            (Ty::Instance { env: args, .. }, _) => {
                let seen = self.as_ancestor(actual, written);
                // What a result is expected to be may be a supertype of what it is.
                if seen.is_none()
                    && matches!(actual, Ty::Instance { .. })
                    && let Some((wider, _)) = self.as_ancestor(written, actual)
                {
                    return self.unify(wider, actual, env, inferred);
                }
                for (param, arg) in self.envs.copied(args) {
                    let actual_arg = match seen {
                        _ if self.decl(param).kind == DeclKind::TypeAlias => {
                            let base = self.ty_lists.intern(&[Ty::Param(param)]);
                            let with_actual = self.envs.intern(&[(param, actual)]);
                            Some(self.substitute(Ty::Projection { decl: param, base }, with_actual))
                        }
                        Some((
                            Ty::Instance {
                                env: actual_args, ..
                            },
                            _,
                        )) => self.env_get(actual_args, param),
                        _ => None,
                    };
                    self.unify(arg, actual_arg.unwrap_or(Ty::Unknown), env, inferred);
                }
            }
            _ => {}
        }
    }

    /// Unifies the members of the literal `actual`, which `literal` declares, with those that
    /// `written` asks for.
    fn unify_members(
        &mut self,
        written: Ty,
        actual: Ty,
        literal: DeclRef,
        env: Env,
        inferred: &mut Inferred,
    ) {
        let (unit, body) = (self.unit(literal.file), self.decl(literal).body);
        self.depend(key::every_member(unit.identity(body)));
        for &name in unit
            .facts()
            .bindings(body)
            .0
            .iter()
            .take(MAX_UNIFIED_MEMBERS)
        {
            let wanted = self.read_member(written, name, Namespace::TERM);
            if self.is_open(wanted, env) {
                let given = self.read_member(actual, name, Namespace::TERM);
                self.unify(wanted, given, env, inferred);
            }
        }
    }

    fn unify_functions(&mut self, written: Ty, actual: Ty, env: Env, inferred: &mut Inferred) {
        let Some((signature, signature_env)) = self.signature(written) else {
            return;
        };
        let returned = self.decl_type(signature);
        let returned = self.substitute(returned, signature_env);
        if let Ty::Type(constructed) = actual {
            return self.unify(returned, self.only(constructed), env, inferred);
        }
        let Some((function, function_env)) = self.signature(actual) else {
            return;
        };
        for (expected, param) in self
            .params(signature)
            .into_iter()
            .zip(self.params(function))
        {
            if self.decl(param).ty.is_known() {
                let [expected, param] =
                    [(expected, signature_env), (param, function_env)].map(|(decl, env)| {
                        let ty = self.decl_type(decl);
                        self.substitute(ty, env)
                    });
                self.unify(expected, param, env, inferred);
            }
        }
        let [wants_guard, is_guard] =
            [signature, function].map(|decl| self.decl(decl).flags.contains(Flags::GUARD));
        if wants_guard == is_guard && self.is_open(returned, env) {
            let result = self.decl_type(function);
            let result = self.substitute(result, function_env);
            self.unify(returned, result, env, inferred);
        }
    }
}
