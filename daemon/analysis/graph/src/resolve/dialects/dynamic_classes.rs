//! Classes as untyped code uses them: passed as arguments, named in strings, and completed by their
//! subclasses. See [`Classes::Dynamic`].

use fgd_facts::{Classes, DeclKind, Expr, ExprId, FileId, Name, Namespace, ScopeId, path};

use crate::postings::key;
use crate::resolve::calls::{Call, Callee};
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::types::unify::Inferred;
use crate::resolve::{Decls, Question, Resolver, Tys};
use crate::unit::Origin;

/// A name that more files than this declare is not searched for.
const MAX_NAMESAKE_FILES: usize = 64;

impl<'g> Resolver<'g> {
    pub fn has_dynamic_classes(&self) -> bool {
        self.rules.classes == Classes::Dynamic
    }

    /// What a function returns, given the classes that it or its receiver's constructor was passed.
    ///
    /// ```python
    /// def fetch(model): return Results(model)
    /// fetch(Album).first()   # `first` returns `self.model()`
    /// ```
    pub fn result_for_classes(&mut self, callee: Callee, call: Call<'g>) -> Option<Ty> {
        if !self.has_dynamic_classes() || self.origin(callee.decl.file) != Origin::Project {
            return None;
        }
        let mut given = self.passed_classes(callee, call);
        let kept = self.envs.copied(callee.env).into_iter();
        given.extend(kept.filter(|&(decl, _)| self.peek(decl).kind == DeclKind::Parameter));
        if given.iter().all(|&(param, ty)| self.is_supposed(param, ty)) {
            return None;
        }
        let question = Question::ResultFor(callee.decl, self.envs.intern(&given));
        let result = self.ask(question, |this| {
            this.supposing(&given, |this| this.decl_type(callee.decl))
        });
        result.known()
    }

    /// A new instance remembers the classes that its constructor is passed.
    pub fn with_passed_classes(&mut self, instance: Ty, call: Call<'g>) -> Ty {
        let Ty::Instance { decl, env } = instance else {
            return instance;
        };
        if !self.has_dynamic_classes() || !self.is_project_type(instance) {
            return instance;
        }
        let constructors = self.member(instance, Name::CONSTRUCTOR, Namespace::all());
        let Some(constructor) = self.only_callee(constructors) else {
            return instance;
        };
        let passed = self.passed_classes(constructor, call);
        let env = self.env_with(env, &passed);
        Ty::Instance { decl, env }
    }

    /// The untyped parameters to which `call` gives a class of the project.
    fn passed_classes(&mut self, callee: Callee, call: Call<'g>) -> Inferred {
        let mut passed = Inferred::new();
        for (position, param) in self.pair_arguments(callee, call).pairs {
            let arg = call.args[position];
            if self.decl(param).ty.is_known() || !self.may_be_class(call.file, arg) {
                continue;
            }
            let value = self.value(call.file, arg);
            if matches!(value, Ty::Type(instance) if self.is_project_type(self.only(instance))) {
                passed.push((param, value));
            }
        }
        passed
    }

    /// Spares working out the types of all the other arguments.
    fn may_be_class(&self, file: FileId, arg: ExprId) -> bool {
        match self.expr(file, arg) {
            Expr::Named { value, .. } | Expr::Member { base: value, .. } => {
                self.may_be_class(file, value)
            }
            Expr::Decl(id) => self.facts(file)[id].kind != DeclKind::Variable,
            Expr::Name { .. } => true,
            _ => false,
        }
    }

    /// The class that a string stands for where the prelude's `function` takes `written`.
    ///
    /// ```python
    /// author = models.ForeignKey("people.Author")
    /// ```
    pub fn class_in_string(
        &mut self,
        function: DeclRef,
        written: Ty,
        file: FileId,
        arg: ExprId,
    ) -> Option<Ty> {
        let Ty::Type(wanted) = written else {
            return None;
        };
        if !self.has_dynamic_classes() || self.origin(function.file) != Origin::Prelude {
            return None;
        }
        let facts = self.facts(file);
        let text = match facts[arg] {
            Expr::Named { value, .. } => facts.string(value),
            _ => facts.string(arg),
        }?;
        let mut parts = text.rsplit('.');
        let name = Name::of(parts.next()?);
        let module = parts.next();
        if module.is_none()
            && let in_scope = self.lookup(file, ScopeId::FILE, name, Namespace::all())
            && let class @ Ty::Type(_) = self.value_of(in_scope)
        {
            return Some(class);
        }

        let mut classes = self.project_symbols(name);
        classes.retain(|class| {
            let found = self.peek(*class);
            let path = &self.unit(class.file).source.path;
            let is_in =
                |module| path::stem(path) == module || path.split('/').any(|part| part == module);
            found.kind == DeclKind::Class
                && found.scope == ScopeId::FILE
                && module.is_none_or(is_in)
        });
        if classes.len() > 1 {
            let bound = self.bound(self.only(wanted));
            classes.retain(|class| self.as_ancestor(Ty::plain(*class), bound).is_some());
            self.keep_nearest(file, &mut classes);
        }
        match classes[..] {
            [only] => Some(self.type_of(Ty::plain(only))),
            _ => None,
        }
    }

    fn keep_nearest(&self, file: FileId, decls: &mut Decls) {
        let path_of = |file| &*self.unit(file).source.path;
        let nearness = |decl: &DeclRef| path::shared_depth(path_of(decl.file), path_of(file));
        let nearest = decls.iter().map(nearness).max();
        decls.retain(|decl| Some(nearness(decl)) == nearest);
    }

    /// The symbols called `name` in all of the project's files in this realm.
    fn project_symbols(&mut self, name: Name) -> Decls {
        let mut symbols = Decls::new();
        let files = self.files_under(key::symbols(name));
        if files.len() > MAX_NAMESAKE_FILES {
            return symbols;
        }
        for file in files {
            let unit = self.unit(file);
            if unit.source.origin != Origin::Project || unit.rules.realm != self.rules.realm {
                continue;
            }
            let facts = unit.facts();
            let ids = facts.details[1..].iter().map(|detail| detail.decl);
            let named = ids.filter(|&id| facts.name(facts[id].name) == name);
            symbols.extend(named.map(|id| DeclRef { file, id }));
        }
        symbols
    }

    /// The member of `self` that its class lacks, if just one subclass declares it.
    ///
    /// ```python
    /// class Saving:
    ///     def save(self): self.validate()
    /// ```
    pub fn member_from_below(&mut self, receiver: Ty, name: Name) -> Ty {
        match self.members_below(receiver, name)[..] {
            [only] => only,
            _ => Ty::Unknown,
        }
    }

    /// What subclasses give to an attribute of `self` that its class leaves out or sets to `None`.
    pub fn value_from_below(&mut self, receiver: Ty, name: Name) -> Ty {
        let members = self.members_below(receiver, name).into_iter();
        let values: Tys = members.map(|member| self.value_of(member)).collect();
        if !values.iter().all(|value| value.is_known()) {
            return Ty::Unknown;
        }
        self.union(&values)
    }

    fn members_below(&mut self, receiver: Ty, name: Name) -> Tys {
        let mut members = Tys::new();
        let instance = match receiver {
            Ty::Type(instance) => self.only(instance),
            instance => instance,
        };
        let Ty::Param(class) = instance else {
            return members;
        };
        if !self.has_dynamic_classes() || self.decl(class).kind != DeclKind::Class {
            return members;
        }
        for member in self.project_symbols(name) {
            let owner = self.owner(member);
            let is_subclass = owner != class
                && self.decl(owner).kind == DeclKind::Class
                && self
                    .as_ancestor(Ty::plain(owner), Ty::plain(class))
                    .is_some();
            if is_subclass {
                let decls = self.body_decls(owner, name, Namespace::all());
                members.push(self.settle(decls, Namespace::all(), Env::EMPTY, false));
            }
        }
        members
    }

    /// Binds [`fgd_facts::Rules::owner_parameter`] in the type of a field, which `env` goes with.
    ///
    /// ```python
    /// class Post(Model):
    ///     objects = PostManager()   # a manager of posts
    /// ```
    pub fn owned_by_receiver(&mut self, ty: Ty, field: DeclRef, env: Env) -> Ty {
        let Some(name) = self.rules.owner_parameter else {
            return ty;
        };
        let Ty::Instance { decl, env: own } = ty else {
            let parts = self.map_parts(ty, |this, part| this.owned_by_receiver(part, field, env));
            return parts.unwrap_or(ty);
        };
        let class = self.owner(field);
        let Some(receiver) = self.env_get(env, class) else {
            return ty;
        };
        for ancestor in self.ancestry(ty) {
            if let Ty::Instance { decl: above, env } = ancestor
                && self.origin(above.file) == Origin::Prelude
                && let [param] = self.generics(above)[..]
                && self.name_of(param) == name
                && self
                    .env_get(env, param)
                    .is_none_or(|bound| bound == Ty::Param(param))
            {
                let env = self.env_with(own, &[(param, receiver)]);
                return Ty::Instance { decl, env };
            }
        }
        ty
    }

    /// What an instance knows of its owner and of its constructor's arguments holds for its
    /// supertypes too, though no list of bases passes it on.
    pub fn with_context_of(&mut self, ancestor: Ty, instance_env: Env) -> Ty {
        let Ty::Instance { decl, env } = ancestor else {
            return ancestor;
        };
        if instance_env == Env::EMPTY || !self.has_dynamic_classes() {
            return ancestor;
        }
        let mut context = self.envs.copied(instance_env);
        context.retain(|(param, _)| {
            self.decl(*param).kind == DeclKind::Parameter
                || Some(self.name_of(*param)) == self.rules.owner_parameter
        });
        let env = self.env_with(env, &context);
        Ty::Instance { decl, env }
    }
}
