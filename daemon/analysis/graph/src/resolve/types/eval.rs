//! The value of an expression, and the type of a declaration.

use fgd_facts::{DeclKind, Expr, ExprId, FileId, Flags, Module, Name, Namespace, ScopeId};

use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver, Tys};

/// A variable that is assigned in many places takes its type from this many of them.
const MAX_ASSIGNMENTS: usize = 6;

impl Resolver<'_> {
    /// What an expression names: declarations, or for anything but a name its value.
    pub fn bind(&mut self, file: FileId, expr: ExprId) -> Ty {
        self.bind_as(file, expr, Namespace::all())
    }

    /// The same for a position that admits only `wanted`, which matters for the target of an
    /// import.
    pub fn bind_as(&mut self, file: FileId, expr: ExprId, wanted: Namespace) -> Ty {
        let facts = self.facts(file);
        let narrowed = |namespace: Namespace| {
            if namespace.intersects(wanted) {
                namespace & wanted
            } else {
                namespace
            }
        };
        match facts[expr] {
            Expr::Name {
                name,
                scope,
                namespace,
            } => self.ask(Question::Binding(file, expr, narrowed(namespace)), |this| {
                this.lookup(file, scope, facts.name(name), narrowed(namespace))
            }),
            Expr::Member {
                base,
                name,
                namespace,
            } => {
                let base = self.value(file, base);
                self.member(base, facts.name(name), narrowed(namespace))
            }
            Expr::Builtin(name) => self.builtin(file, facts.name(name), wanted),
            Expr::Keyword { call, name } => self.keyword(file, call, facts.name(name)),
            Expr::Decl(id) => {
                self.decl(DeclRef { file, id });
                self.settle(
                    Decls::from_slice(&[DeclRef { file, id }]),
                    wanted,
                    Env::EMPTY,
                    false,
                )
            }
            Expr::Either(first, second) => match self.bind_as(file, first, wanted) {
                found if found.is_known() => found,
                _ => self.bind_as(file, second, wanted),
            },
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
            Expr::Import(import) => self.module(unit.modules[import.index()], Name::EMPTY),
            Expr::Module(scope) => Ty::Module(Module::Space(unit.identity(scope))),
            _ => self.ask(Question::Value(file, expr), |this| {
                this.evaluate(file, expr)
            }),
        }
    }

    fn evaluate(&mut self, file: FileId, expr: ExprId) -> Ty {
        match self.expr(file, expr) {
            Expr::Member {
                base,
                name,
                namespace,
            } => {
                let base = self.value(file, base);
                self.read_member(base, self.facts(file).name(name), namespace)
            }
            Expr::Expected(id) => self.expected(DeclRef { file, id }),
            Expr::Name { .. } | Expr::Builtin(_) | Expr::Decl(_) | Expr::Keyword { .. } => {
                let found = self.bind(file, expr);
                self.value_of(found)
            }
            Expr::Call { .. } => self.call_result(file, expr),
            Expr::Guarded(call) => self.guarded(file, call),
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
                let parts = [self.value(file, first), self.value(file, second)];
                self.union(&parts.map(external_if_unbound))
            }
            Expr::Intersection(first, second) => {
                let parts = [self.value(file, first), self.value(file, second)];
                self.intersection(&parts.map(external_if_unbound))
            }
            Expr::Cases(first, second) => {
                let cases = [self.value(file, first), self.value(file, second)];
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
            Expr::Either(first, second) => match self.value(file, first) {
                ty if ty.is_known() && !ty.is_external() => ty,
                ty => self.value(file, second).known().unwrap_or(ty),
            },
            Expr::Tuple(items) => {
                let items: Tys = self
                    .exprs(file, items)
                    .iter()
                    .map(|&item| self.value(file, item))
                    .collect();
                self.tuple(&items)
            }
            Expr::Item { tuple, index } => {
                let tuple = self.value(file, tuple);
                self.item(tuple, usize::from(index))
            }
            _ => self.value(file, expr),
        }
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
        let excluded = match self.value(file, excluded) {
            Ty::Union(any) => self.ty_lists.copied(any),
            one => Tys::from_slice(&[one]),
        };
        let mut cases = self.ty_lists.copied(cases);
        cases.retain(|case| {
            excluded
                .iter()
                .all(|&ty| self.as_ancestor(*case, ty).is_none())
        });
        self.union(&cases)
    }

    /// The value of a member.
    pub fn read_member(&mut self, base: Ty, name: Name, namespace: Namespace) -> Ty {
        let mut found = self.member(base, name, namespace);
        if matches!(found, Ty::Unknown | Ty::External(_))
            && !base.is_external()
            && namespace.intersects(Namespace::TERM)
            && let any @ Ty::Decls { .. } = self.member(base, Name::ANY_MEMBER, Namespace::VALUE)
        {
            found = any;
        }
        self.value_of(found)
    }

    fn item(&mut self, tuple: Ty, index: usize) -> Ty {
        match tuple {
            Ty::Tuple(items) => self
                .ty_lists
                .get(items)
                .get(index)
                .copied()
                .unwrap_or(Ty::Unknown),
            Ty::Union(_) => self
                .map_parts(tuple, |this, part| this.item(part, index))
                .unwrap_or(Ty::Unknown),
            _ => Ty::Unknown,
        }
    }

    /// A value of the type that an expression writes.
    pub fn annotation(&mut self, file: FileId, ty: ExprId) -> Ty {
        let written = self.value(file, ty);
        self.instance_of(written)
    }

    /// A value of the type `written`. Function types and type literals are their own instances.
    pub fn instance_of(&mut self, written: Ty) -> Ty {
        match written {
            Ty::Unbound(name) | Ty::Standard(name) => Ty::External(name),
            Ty::Type(instance) => self.complete(self.only(instance)),
            Ty::Module(Module::Space(space)) => {
                let value = self.module_value(space, Namespace::TYPE);
                let value = self.value_of(value);
                self.deeper(|this| this.instance_of(value))
                    .unwrap_or(Ty::Unknown)
            }
            _ => self
                .map_parts(written, Self::instance_of)
                .unwrap_or(written),
        }
    }

    /// The value of what a name found.
    pub fn value_of(&mut self, found: Ty) -> Ty {
        let Ty::Decls {
            decls,
            env,
            through_type,
        } = found
        else {
            return found;
        };
        let mut decls = self.decl_lists.copied(decls);
        let first = decls[0];
        let decl = self.decl(first);
        // A namespace adds members to the class or function that shares its name.
        if decls.len() > 1
            && let Some(position) = decls
                .iter()
                .position(|&decl| self.decl(decl).kind == DeclKind::Namespace)
            && decls
                .iter()
                .any(|&decl| self.decl(decl).kind != DeclKind::Namespace)
        {
            let merged = self.found(&[decls[position]], env, false);
            decls.retain(|decl| self.decl(*decl).kind != DeclKind::Namespace);
            let rest = self.found(&decls, env, through_type);
            let parts = [self.value_of(rest), self.value_of(merged)];
            return self.intersection(&parts);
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
            kind if kind.is_type() => self.type_of(Ty::Instance {
                decl: first,
                env: Env::EMPTY,
            }),
            kind if kind.is_function() && !decl.flags.contains(Flags::GETTER) => found,
            DeclKind::Variant if decl.body != ScopeId::FILE => found,
            _ => {
                let ty = self.variable_type(&decls);
                self.substitute(ty, env)
            }
        }
    }

    /// The type that one of the declarations states, or else all that is assigned.
    fn variable_type(&mut self, decls: &[DeclRef]) -> Ty {
        if let Some(&typed) = decls.iter().find(|&&decl| self.decl(decl).ty.is_known()) {
            return self.decl_type(typed);
        }
        let assigned: Tys = decls
            .iter()
            .take(MAX_ASSIGNMENTS)
            .map(|&decl| self.decl_type(decl))
            .collect();
        self.union(&assigned)
    }

    /// The type of a variable, the return type of a function, or what an alias or extension stands
    /// for.
    pub fn decl_type(&mut self, decl: DeclRef) -> Ty {
        let question = Question::DeclType(decl);
        self.ask(question, |this| {
            // Recursive functions are common, and asking again inside each cycle would take
            // exponential time.
            this.memo.insert(question, Ty::Unknown);
            let ty = this.infer_decl_type(decl);
            this.memo.remove(&question);
            ty
        })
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
        self.value(decl.file, found.value)
            .known()
            .unwrap_or(Ty::Unknown)
    }
}

/// In a union of types, a name that nothing declares is still one of the cases.
fn external_if_unbound(ty: Ty) -> Ty {
    if let Ty::Unbound(name) = ty {
        Ty::External(name)
    } else {
        ty
    }
}
