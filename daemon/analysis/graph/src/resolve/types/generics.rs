//! Type parameters: giving them arguments and substituting them.

use fgd_facts::{DeclKind, Expr, FileId, Flags, List, Module, Name, Namespace};

use crate::resolve::names::scopes::scopes_from;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::types::unify::Inferred;
use crate::resolve::{Decls, Question, Resolver};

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
                let exported = self.module_value(space, Namespace::all());
                let exported = self.value_of(exported);
                self.deeper(|this| this.apply(exported, file, args))
                    .unwrap_or(Ty::Unknown)
            }
            Ty::Intersection(_) => self
                .map_parts(base, |this, part| this.apply(part, file, args))
                .unwrap_or(base),
            _ => self.as_wrapper(base),
        }
    }

    fn bind_arguments(&mut self, generic: DeclRef, env: Env, file: FileId, args: List) -> Env {
        let mut params = self.generics(generic).into_iter();
        let mut bound = Inferred::new();
        for &arg in self.exprs(file, args) {
            let param = match self.expr(file, arg) {
                // `Iterator<Item = T>` names an associated type.
                Expr::Named { name, .. } => {
                    let name = self.facts(file).name(name);
                    let found = self.member(Ty::plain(generic), name, Namespace::TYPE);
                    self.decls_of(found).first().copied()
                }
                _ => params.next(),
            };
            if let Some(param) = param
                && let Some(argument) = self.annotation(file, arg).known()
            {
                bound.push((param, argument));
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
        let params = self.generics(decl).into_iter();
        let bound: Inferred = params.zip(args.iter().copied()).collect();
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
            if self.decl(param).value.is_known() && self.env_get(env, param).is_none() {
                // A default can lead back to its own type: `interface Tree<Child = Tree>`.
                let default = self.ask(Question::Default(param), |this| {
                    let written = this.decl(param).value;
                    this.annotation(param.file, written)
                });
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
                self.decl_type_in(decl, env)
            }
            _ => instance,
        }
    }

    /// [`Resolver::decl_type`], with what `env` says of its type parameters.
    pub fn decl_type_in(&mut self, decl: DeclRef, env: Env) -> Ty {
        let written = self.decl_type(decl);
        self.substitute(written, env)
    }

    /// A value of the associated type `decl`, which its trait leaves open.
    pub fn associated_type(&mut self, decl: DeclRef, env: Env) -> Ty {
        if let Some(given) = self.env_get(env, decl) {
            return given;
        }
        let owner = self.owner(decl);
        let base = self.env_get(env, owner).unwrap_or(Ty::Param(owner));
        // The bound in `T: Iterator<Item = Cart>` gives it too.
        let bounds = match self.bound(base) {
            Ty::Intersection(parts) => parts,
            only => self.ty_lists.intern(&[only]),
        };
        let given = self.first_known(bounds, |this, bound| match bound {
            Ty::Instance { env, .. } => this.env_get(env, decl).unwrap_or(Ty::Unknown),
            _ => Ty::Unknown,
        });
        given.known().unwrap_or_else(|| Ty::Projection {
            decl,
            base: self.ty_lists.intern(&[base]),
        })
    }

    pub fn substitute(&mut self, ty: Ty, env: Env) -> Ty {
        match ty {
            _ if env == Env::EMPTY || !ty.is_declared() => ty,
            Ty::Nothing | Ty::Module(_) => ty,
            Ty::Param(param) => self.env_get(env, param).unwrap_or(ty),
            // A library's types repeat their parts, and each repetition would double the work:
            // `interface Table<C> { config: C & Columns<C> }`
            _ if self.is_laborious() => self.ask(Question::Substitute(ty, env), |this| {
                this.substitute_inside(ty, env)
            }),
            _ => self
                .deeper(|this| this.substitute_inside(ty, env))
                .unwrap_or(Ty::Unknown),
        }
    }

    fn substitute_inside(&mut self, ty: Ty, env: Env) -> Ty {
        match ty {
            Ty::Instance { decl, env: own } => {
                let mut own = self.substitute_env(own, env);
                if self.decl(decl).kind == DeclKind::Object {
                    let mut around = self.envs.copied(env);
                    around.retain(|(param, _)| self.is_around(*param, decl));
                    own = self.env_with(own, &around);
                }
                Ty::Instance { decl, env: own }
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
                match self.substitute(written, env) {
                    actual if actual == written => ty,
                    actual if self.decl(decl).kind == DeclKind::Field => {
                        self.project_field(actual, decl)
                    }
                    actual => self.project(actual, decl),
                }
            }
            _ => self
                .map_parts(ty, |this, part| this.substitute(part, env))
                .unwrap_or(ty),
        }
    }

    /// Whether the members of `literal` can mention `param`, a type parameter or a receiver.
    fn is_around(&mut self, param: DeclRef, literal: DeclRef) -> bool {
        if param.file != literal.file {
            return false;
        }
        let facts = self.facts(literal.file);
        let declared = self.decl(param);
        if declared.kind != DeclKind::TypeParameter {
            return !self.has_flag(literal, Flags::MAPPED);
        }
        scopes_from(facts, facts[literal.id].scope).any(|scope| scope == declared.scope)
    }

    /// A value of the type that `base` has for the associated type `decl`.
    pub fn project(&mut self, base: Ty, decl: DeclRef) -> Ty {
        let name = self.name_of(decl);
        let found = self.member(base, name, Namespace::TYPE);
        match self.value_of(found) {
            associated if associated.is_external() => Ty::Unknown,
            associated => self.instance_of(associated),
        }
    }

    fn substitute_env(&mut self, own: Env, env: Env) -> Env {
        let mut entries = self.envs.copied(own);
        for (_, argument) in &mut entries {
            *argument = self.substitute(*argument, env);
        }
        self.envs.intern(&entries)
    }
}
