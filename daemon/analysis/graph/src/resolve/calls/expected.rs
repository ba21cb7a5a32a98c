//! What its context expects of a lambda or a literal. That gives a lambda's parameters their types,
//! and a literal's keys their members.

use fgd_facts::{DeclKind, Expr, ExprId, FileId, Flags, Namespace, ScopeId};

use crate::postings::key;
use crate::resolve::calls::{Call, Callee};
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::types::unify::Inferred;
use crate::resolve::{Decls, Resolver};

impl<'g> Resolver<'g> {
    /// Whether an argument takes types from the parameter that it is passed to: a lambda, a
    /// literal, or a call that hands what is expected of it on to one.
    pub fn is_contextual(&mut self, file: FileId, arg: ExprId) -> bool {
        match self.expr(file, arg) {
            Expr::Named { value, .. } => self.is_contextual(file, value),
            Expr::Decl(id) => {
                let decl = self.decl(DeclRef { file, id });
                decl.expected.is_known()
                    && (decl.kind.is_function() || decl.kind == DeclKind::Object)
            }
            // `carts.sort(comparing(cart -> cart.total()))`
            Expr::Call { args, .. } => {
                let mut inner = self.exprs(file, args).iter();
                inner.any(|&inner| self.awaits_expected_result(file, inner))
            }
            _ => false,
        }
    }

    fn awaits_expected_result(&mut self, file: FileId, arg: ExprId) -> bool {
        let Expr::Decl(id) = self.expr(file, arg) else {
            return false;
        };
        let expected = self.decl(DeclRef { file, id }).expected;
        let Expr::Argument { call, .. } = self.expr(file, expected) else {
            return false;
        };
        self.call(file, call).is_none()
    }

    /// What a call expects as an argument. In place of the call, `Either(call, result)` also says
    /// what is expected of its result, which decides the type parameters that the other arguments
    /// leave open.
    pub fn expected_argument(&mut self, file: FileId, expr: ExprId, position: usize) -> Ty {
        let (expr, result) = match self.expr(file, expr) {
            Expr::Either(call, result) => (call, result),
            _ => (expr, ExprId::UNKNOWN),
        };
        let Some(call) = self.call(file, expr) else {
            return Ty::Unknown;
        };
        let Some(callee) = self.chosen(call) else {
            return Ty::Unknown;
        };
        let pairs = self.pair_arguments(callee, call).pairs;
        let Some(&(_, param)) = pairs.iter().find(|&&(own, _)| own == position) else {
            return Ty::Unknown;
        };
        let mut written = self.decl_type(param);
        // In `fn each<F: Fn(Cart)>(visit: F)` the bound is the signature.
        if matches!(written, Ty::Param(generic) if self.env_get(callee.env, generic).is_none()) {
            written = self.bound(written);
        }
        if !self.is_open(written, callee.env) {
            return self.substitute(written, callee.env);
        }
        let mut env = self.infer(callee, call, position);
        if result.is_known() {
            env = self.infer_from_result(Callee { env, ..callee }, call, result);
        }
        self.substitute(written, env)
    }

    fn infer_from_result(&mut self, callee: Callee, call: Call<'g>, result: ExprId) -> Env {
        let returned = match self.decl(callee.decl).kind {
            DeclKind::Constructor => {
                let class = self.owner(callee.decl);
                self.self_instance(class)
            }
            _ => self.decl_type(callee.decl),
        };
        let mut inferred = Inferred::new();
        if self.is_open(returned, callee.env) {
            let expected = self.value(call.file, result);
            self.unify(returned, expected, callee.env, &mut inferred);
        }
        self.env_with(callee.env, &inferred)
    }

    /// The type that a lambda's context gives one of its parameters.
    pub fn expected_parameter(&mut self, param: DeclRef) -> Ty {
        let lambda = self.owner(param);
        let expected = self.expected(lambda);
        let Some(signature) = self.signature(expected) else {
            return Ty::Unknown;
        };
        let Some(position) = self.params(lambda).iter().position(|&own| own == param) else {
            // One that is not in the list is the receiver, whose type a signature keeps in `bases`:
            //     fun build(steps: Cart.() -> Unit)
            let receiver = self.bases(signature.decl).first().copied();
            return self.substitute(receiver.unwrap_or(Ty::Unknown), signature.env);
        };
        let params = self.params(signature.decl);
        let rest = params
            .last()
            .filter(|&&last| self.has_flag(last, Flags::REST));
        match params.get(position).or(rest) {
            Some(&source) => self.decl_type_in(source, signature.env),
            None => Ty::Unknown,
        }
    }

    /// What a lambda or literal is expected to be: by itself, as a member of a literal, or as what
    /// a lambda returns.
    pub fn expected(&mut self, decl: DeclRef) -> Ty {
        let expected = self.decl(decl).expected;
        if expected.is_known() {
            return self.value(decl.file, expected);
        }
        let owner = self.owner(decl);
        let around = self.decl(owner);
        let is_member = around.kind == DeclKind::Object;
        let is_result = around.kind.is_function() && self.is_case_of(decl, around.value);
        if owner == decl || !(is_member || is_result) {
            return Ty::Unknown;
        }
        let context = self
            .deeper(|this| this.expected(owner))
            .unwrap_or(Ty::Unknown);
        if is_member {
            let name = self.name_of(decl);
            return self.read_member(context, name, Namespace::TERM);
        }
        match self.signature(context) {
            Some(signature) => self.decl_type_in(signature.decl, signature.env),
            None => Ty::Unknown,
        }
    }

    /// Whether `value`, or one of the values that were joined to make it, is `decl`.
    fn is_case_of(&self, decl: DeclRef, mut value: ExprId) -> bool {
        let is_decl = |expr| self.expr(decl.file, expr) == Expr::Decl(decl.id);
        while let Expr::Union(earlier, last) = self.expr(decl.file, value) {
            value = if is_decl(last) { last } else { earlier };
        }
        is_decl(value)
    }

    /// The function that a value of this type is: by itself, by its call member, or by its one
    /// abstract method.
    pub fn signature(&mut self, ty: Ty) -> Option<Callee> {
        let functions = self.invocable(ty);
        if let Some(callee) = self.first_callee(functions) {
            return Some(callee);
        }
        let ty = self.bound(ty);
        self.ancestry(ty).into_iter().find_map(|ancestor| {
            let Ty::Instance { decl, env } = ancestor else {
                return None;
            };
            Some(Callee {
                decl: self.only_abstract_method(decl)?,
                env,
                through_type: false,
            })
        })
    }

    fn only_abstract_method(&mut self, interface: DeclRef) -> Option<DeclRef> {
        let found = self.decl(interface);
        if found.kind != DeclKind::Interface || found.body == ScopeId::FILE {
            return None;
        }
        let unit = self.unit(interface.file);
        self.depend(key::every_member(unit.identity(found.body)));
        let (_, members) = unit.facts().bindings(found.body);
        let mut methods: Decls = members
            .iter()
            .map(|&member| interface.sibling(member))
            .filter(|&member| self.peek(member).flags.contains(Flags::ABSTRACT))
            .collect();
        // An interface may restate what every object has, as `Comparator` does with `equals`.
        if methods.len() > 1 {
            methods.retain(|method| {
                let name = self.name_of(*method);
                !self.is_method_of_root(name)
            });
        }
        match methods[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}
