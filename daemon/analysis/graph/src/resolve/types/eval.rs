//! The value of an expression, and the type of a declaration.

use fgd_facts::{
    DeclKind, Expr, ExprId, FileId, Flags, Module, Name, Namespace, ScopeId, ScopeKind,
};

use crate::resolve::types::outside::Provenance;
use crate::resolve::types::pool::Slice;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver, Tys};

impl Resolver<'_> {
    /// What an expression names: declarations, or for anything but a name its value.
    pub fn bind(&mut self, file: FileId, expr: ExprId) -> Ty {
        self.bind_as(file, expr, Namespace::all())
    }

    /// The same for a position that admits only `wanted`, which matters for the target of an
    /// import.
    pub fn bind_as(&mut self, file: FileId, expr: ExprId, wanted: Namespace) -> Ty {
        let facts = self.facts(file);
        match facts[expr] {
            Expr::Name {
                name,
                scope,
                namespace,
            } => {
                let namespace = narrowed(namespace, wanted);
                self.ask(Question::Binding(file, expr, namespace), |this| {
                    this.lookup(file, scope, facts.name(name), namespace)
                })
            }
            Expr::Member {
                base,
                name,
                namespace,
            } => {
                let base = self.value(file, base);
                self.member(base, facts.name(name), narrowed(namespace, wanted))
            }
            Expr::Builtin(name) => self.builtin(file, facts.name(name), wanted),
            Expr::Keyword { call, name } => self.keyword(file, call, facts.name(name)),
            Expr::Decl(id) => {
                let decl = DeclRef { file, id };
                self.decl(decl);
                self.settle(Decls::from_slice(&[decl]), wanted, Env::EMPTY, false)
            }
            Expr::Either(first, second) => self
                .bind_as(file, first, wanted)
                .known()
                .unwrap_or_else(|| self.bind_as(file, second, wanted)),
            _ => self.value(file, expr),
        }
    }

    pub fn value(&mut self, file: FileId, expr: ExprId) -> Ty {
        let unit = self.unit(file);
        match unit.facts()[expr] {
            Expr::Unknown | Expr::Spread => Ty::Unknown,
            Expr::Nothing => Ty::Nothing,
            Expr::Text { value, .. }
            | Expr::Template { value, .. }
            | Expr::Collection { value, .. } => self.value(file, value),
            Expr::This(id) => Ty::Param(DeclRef { file, id }),
            Expr::Super(id) => Ty::Super(DeclRef { file, id }),
            Expr::Import(import) => self.imported_module(file, import),
            Expr::Module(scope) => Ty::Module(Module::Space(unit.identity(scope))),
            _ => self.ask(Question::Value(file, expr), |this| {
                this.evaluate(file, expr)
            }),
        }
    }

    fn evaluate(&mut self, file: FileId, expr: ExprId) -> Ty {
        let facts = self.facts(file);
        match facts[expr] {
            Expr::Member {
                base,
                name,
                namespace,
            } => {
                let base = self.value(file, base);
                self.read_member(base, facts.name(name), namespace)
            }
            Expr::Name { .. } | Expr::Builtin(_) | Expr::Decl(_) | Expr::Keyword { .. } => {
                let found = self.bind(file, expr);
                self.value_of(found)
            }
            Expr::Expected(id) => self.expected(DeclRef { file, id }),
            Expr::Call { .. } => self.call_result(file, expr),
            Expr::Guarded(call) => self.guarded(file, call),
            Expr::Deferred(member) => self.deferred(file, member),
            Expr::Argument { call, index } => {
                self.expected_argument(file, call, usize::from(index))
            }
            Expr::Named { value, .. } => self.value(file, value),
            Expr::Apply { base, args } => {
                let base = self.value(file, base);
                self.apply(base, file, args)
            }
            Expr::Instance(ty) => self.annotation(file, ty),
            Expr::TypeOf(value) => {
                let value = self.value(file, value);
                self.type_of(value)
            }
            Expr::Union(first, second) => {
                let parts = [first, second].map(|part| self.part(file, part));
                self.union(&parts)
            }
            Expr::Intersection(first, second) => {
                let parts = [first, second].map(|part| self.part(file, part));
                self.intersection(&parts)
            }
            Expr::Cases(first, second) => {
                let cases = [first, second].map(|case| self.value(file, case));
                if cases.iter().all(|case| case.is_known()) {
                    self.union(&cases)
                } else {
                    Ty::Unknown
                }
            }
            Expr::OnlyType(operand) => {
                let value = self.value(file, operand);
                self.only_type(value)
            }
            Expr::Without(value, excluded) => self.without(file, value, excluded),
            Expr::Either(first, second) => self.either(file, first, second),
            Expr::Tuple(items) => {
                let items = facts.list(items).iter();
                let items: Tys = items.map(|&item| self.value(file, item)).collect();
                self.tuple(&items)
            }
            Expr::Item { tuple, index } => {
                let tuple = self.value(file, tuple);
                self.item(tuple, usize::from(index))
            }
            _ => self.value(file, expr),
        }
    }

    /// In `Cart | Missing`, a name that nothing declares is still one of the parts.
    fn part(&mut self, file: FileId, expr: ExprId) -> Ty {
        match self.value(file, expr) {
            Ty::Unbound(name) => self.undeclared_instance(name),
            part => part,
        }
    }

    fn either(&mut self, file: FileId, first: ExprId, second: ExprId) -> Ty {
        let preferred = self.value(file, first);
        if preferred.is_declared() {
            return preferred;
        }
        let fallback = match self.value(file, second) {
            // A type that nothing declares goes by its plainer name: `ILogger`, for `ILogger<Cart>`.
            plain @ Ty::Unbound(_) if matches!(preferred, Ty::Unbound(_)) => plain,
            other => other.known().unwrap_or(preferred),
        };
        // A lowering may guess that `Depends(open_cart)` constructs a `Depends`. That proves
        // nothing about the members of the result.
        if matches!(self.expr(file, first), Expr::Call { .. }) && !preferred.is_known() {
            return self.as_wrapper(fallback);
        }
        fallback
    }

    fn only_type(&mut self, value: Ty) -> Ty {
        match value {
            Ty::Type(_) => value,
            _ => self
                .map_parts(value, Self::only_type)
                .unwrap_or(Ty::Unknown),
        }
    }

    fn without(&mut self, file: FileId, value: ExprId, excluded: ExprId) -> Ty {
        let Ty::Union(cases) = self.value(file, value) else {
            return Ty::Unknown;
        };
        let excluded = self.value(file, excluded);
        let mut cases = self.ty_lists.copied(cases);
        for ty in self.cases(excluded) {
            cases.retain(|case| self.as_ancestor(*case, ty).is_none());
        }
        self.union(&cases)
    }

    /// The value of a member.
    pub fn read_member(&mut self, base: Ty, name: Name, namespace: Namespace) -> Ty {
        if let Some(values) = self.member_of_literals(base, name, namespace) {
            return values;
        }
        let found = self.member(base, name, namespace);
        // `carts.first`, where `carts` is a `{ [name: string]: Cart }`.
        if matches!(found, Ty::Unknown | Ty::External(..))
            && !base.is_external()
            && namespace.intersects(Namespace::TERM)
            && let any @ Ty::Decls { .. } = self.member(base, Name::ANY_MEMBER, Namespace::VALUE)
        {
            return self.value_of(any);
        }
        let value = self.value_of(found);
        if found.is_known() && value != Ty::Nothing {
            return value;
        }
        self.value_from_below(base, name).known().unwrap_or(value)
    }

    fn item(&mut self, tuple: Ty, index: usize) -> Ty {
        let item = match tuple {
            Ty::Tuple(items) => self.ty_lists.get(items).get(index).copied(),
            Ty::Union(_) => self.map_parts(tuple, |this, case| this.item(case, index)),
            Ty::Projection { .. } => {
                let bound = self.bound(tuple);
                self.deeper(|this| this.item(bound, index))
            }
            _ => None,
        };
        item.unwrap_or(Ty::Unknown)
    }

    /// A value of the type that an expression writes.
    pub fn annotation(&mut self, file: FileId, ty: ExprId) -> Ty {
        match self.value(file, ty) {
            // A prelude names standard types that it does not declare: `const console: Host`.
            Ty::Unbound(name) if !self.origin(file).is_complete() => {
                Ty::External(name, Provenance::Instance)
            }
            written => self.instance_of(written),
        }
    }

    /// A value of the type `written`. Function types and type literals are their own instances.
    pub fn instance_of(&mut self, written: Ty) -> Ty {
        match written {
            Ty::Unbound(name) => self.undeclared_instance(name),
            Ty::External(_, Provenance::Value) => written,
            Ty::External(name, _) | Ty::Standard(name) => Ty::External(name, Provenance::Instance),
            Ty::Type(instance) => self.complete(self.only(instance)),
            Ty::Module(Module::Space(space)) => {
                let exported = self.module_value(space, Namespace::TYPE);
                let exported = self.value_of(exported);
                self.deeper(|this| this.instance_of(exported))
                    .unwrap_or(Ty::Unknown)
            }
            _ => self
                .map_parts(written, Self::instance_of)
                .unwrap_or(written),
        }
    }

    /// The value of what a name found.
    pub fn value_of(&mut self, found: Ty) -> Ty {
        let Ty::Decls { decls, env, .. } = found else {
            return found;
        };
        if self.decl_lists.get(decls).len() > 1
            && let Some(merged) = self.merged_with_namespace(found)
        {
            return merged;
        }
        let first = self.decl_lists.get(decls)[0];
        let decl = self.decl(first);
        if matches!(
            decl.kind,
            DeclKind::Field | DeclKind::Method | DeclKind::Object
        ) && let [(member, mapped)] = *self.envs.get(env)
            && member == first
            && self.facts(first.file)[decl.scope].kind == ScopeKind::Members
        {
            return mapped;
        }
        match decl.kind {
            DeclKind::Module | DeclKind::Namespace => {
                Ty::Module(Module::Space(self.unit(first.file).identity(decl.body)))
            }
            DeclKind::Object => Ty::Instance { decl: first, env },
            DeclKind::TypeParameter => self.type_of(Ty::Param(first)),
            DeclKind::TypeAlias if !decl.ty.is_known() => {
                let instance = self.associated_type(first, env);
                self.type_of(instance)
            }
            DeclKind::TypeAlias => self.type_of(Ty::Instance { decl: first, env }),
            kind if kind.is_type() => self.type_of(Ty::plain(first)),
            kind if kind.is_function() && !decl.flags.contains(Flags::GETTER) => found,
            DeclKind::Variant if decl.body != ScopeId::FILE => found,
            DeclKind::Field => {
                let ty = self.variable_type(decls);
                let ty = self.substitute(ty, env);
                self.owned_by_receiver(ty, first, env)
            }
            _ => {
                let ty = self.variable_type(decls);
                self.substitute(ty, env)
            }
        }
    }

    /// A namespace adds members to the class or function that shares its name.
    ///
    /// ```ts
    /// function cart() {}
    /// namespace cart { export const limit = 9 }
    /// ```
    fn merged_with_namespace(&mut self, found: Ty) -> Option<Ty> {
        let Ty::Decls {
            decls,
            env,
            through_type,
        } = found
        else {
            return None;
        };
        let is_namespace = |decl: &DeclRef| self.peek(*decl).kind == DeclKind::Namespace;
        let decls = self.decl_lists.get(decls).iter().copied();
        let namespace = decls.clone().find(is_namespace)?;
        let others: Decls = decls.filter(|decl| !is_namespace(decl)).collect();
        let others = self.found(&others, env, through_type).known()?;
        let namespace = self.found(&[namespace], env, false);
        let parts = [others, namespace].map(|part| self.value_of(part));
        Some(self.intersection(&parts))
    }

    /// The type that one of the declarations states, or else all that is assigned.
    fn variable_type(&mut self, decls: Slice<DeclRef>) -> Ty {
        if let [only] = *self.decl_lists.get(decls) {
            return self.decl_type(only);
        }
        self.ask(Question::Assigned(decls), |this| {
            let decls = this.decl_lists.copied(decls);
            if let Some(&typed) = decls.iter().find(|&&decl| this.decl(decl).ty.is_known()) {
                return this.decl_type(typed);
            }
            let assigned: Tys = decls.iter().map(|&decl| this.decl_type(decl)).collect();
            this.union(&assigned)
        })
    }

    /// The type of a variable, the return type of a function, or what an alias or extension stands
    /// for.
    pub fn decl_type(&mut self, decl: DeclRef) -> Ty {
        self.ask(Question::DeclType(decl), |this| this.infer_decl_type(decl))
    }

    fn infer_decl_type(&mut self, decl: DeclRef) -> Ty {
        let found = self.decl(decl);
        if found.ty.is_known() {
            return match self.annotation(decl.file, found.ty) {
                Ty::Unknown => self.value(decl.file, found.value),
                declared => declared,
            };
        }
        if found.kind == DeclKind::Parameter
            && let Some(expected) = self.expected_parameter(decl).known()
        {
            return expected;
        }
        if found.kind == DeclKind::Parameter
            && let Some(injected) = self.injected_type(decl).and_then(Ty::known)
        {
            return injected;
        }
        match self.value(decl.file, found.value) {
            Ty::Unbound(_) => Ty::Unknown,
            inferred => inferred,
        }
    }
}

fn narrowed(namespace: Namespace, wanted: Namespace) -> Namespace {
    if namespace.intersects(wanted) {
        namespace & wanted
    } else {
        namespace
    }
}
