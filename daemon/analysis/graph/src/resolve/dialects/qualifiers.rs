//! Chooses between overloads that differ only in what types here leave out: being read-only, or a
//! temporary.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, FileId, Flags};

use crate::resolve::calls::Call;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Resolver};

/// An expression, in the body of the function `caller`.
#[derive(Clone, Copy)]
struct Operand {
    file: FileId,
    caller: DeclId,
    expr: ExprId,
    /// The question is about what it points to.
    is_followed: bool,
}

impl Operand {
    fn part(self, expr: ExprId) -> Operand {
        Operand {
            expr,
            is_followed: false,
            ..self
        }
    }
}

impl<'g> Resolver<'g> {
    /// Of two overloads that differ in one qualifier, keeps the one that a call inside `caller`
    /// runs.
    ///
    /// ```cpp
    /// Item& front();
    /// const Item& front() const;
    /// ```
    pub fn choose_by_qualifiers(&mut self, overloads: &mut Decls, call: Call<'g>, caller: DeclId) {
        let [first, second] = overloads[..] else {
            return;
        };
        match self.runs_first(first, second, call, caller) {
            Some(true) => overloads.retain(|overload| *overload == first),
            Some(false) => overloads.retain(|overload| *overload == second),
            None => {}
        }
    }

    fn runs_first(
        &mut self,
        first: DeclRef,
        second: DeclRef,
        call: Call<'g>,
        caller: DeclId,
    ) -> Option<bool> {
        let callee = Operand {
            file: call.file,
            caller,
            expr: call.callee,
            is_followed: false,
        };
        if self.differ_in_const(first, second) {
            let is_read_only = self.has_read_only_receiver(callee)?;
            return Some(is_read_only == self.has_flag(first, Flags::CONST));
        }
        let params = self.params(first).into_iter().zip(self.params(second));
        let ((ours, theirs), &arg) = params
            .zip(call.args)
            .find(|&((ours, theirs), _)| self.differ_in_const(ours, theirs))?;
        let [our_type, their_type] = [ours, theirs].map(|param| self.decl_type(param));
        if self.qualifier_differences(first, second) != 1
            || !self.is_same_parameter(our_type, their_type)
        {
            return None;
        }
        // The overload that may change its argument is preferred wherever it applies.
        if self.has_flag(ours, Flags::CONST) {
            self.binds_to(theirs, callee.part(arg)).map(|binds| !binds)
        } else {
            self.binds_to(ours, callee.part(arg))
        }
    }

    fn differ_in_const(&mut self, first: DeclRef, second: DeclRef) -> bool {
        self.has_flag(first, Flags::CONST) != self.has_flag(second, Flags::CONST)
    }

    /// How many of the receiver and the parameters are read-only in one function and not in the
    /// other.
    pub fn qualifier_differences(&mut self, first: DeclRef, second: DeclRef) -> usize {
        let params = self.params(first).into_iter().zip(self.params(second));
        params
            .chain([(first, second)])
            .filter(|&(ours, theirs)| self.differ_in_const(ours, theirs))
            .count()
    }

    /// Whether an argument can go to a parameter that may change it.
    fn binds_to(&mut self, param: DeclRef, arg: Operand) -> Option<bool> {
        let actual = self.value(arg.file, arg.expr);
        let expected = self.decl_type(param);
        if !self.decl(param).flags.contains(Flags::TEMPORARY) || matches!(expected, Ty::Param(_)) {
            return self.is_read_only(arg).map(|is_read_only| !is_read_only);
        }
        if self.fit(actual, expected).is_loose() {
            return Some(true);
        }
        match self.call(arg.file, arg.expr) {
            Some(call) if matches!(self.value(call.file, call.callee), Ty::Type(_)) => Some(true),
            Some(call) => self.result_has(Flags::TEMPORARY, call, arg.caller),
            None if !actual.is_known() => None,
            None => Some(matches!(self.expr(arg.file, arg.expr), Expr::Instance(_))),
        }
    }

    fn has_read_only_receiver(&mut self, member: Operand) -> Option<bool> {
        match self.expr(member.file, member.expr) {
            Expr::Apply { base, .. } => self.has_read_only_receiver(member.part(base)),
            Expr::Member { base, .. } => self.is_read_only(member.part(base)),
            Expr::Name { .. } => Some(
                self.facts(member.file)[member.caller]
                    .flags
                    .contains(Flags::CONST),
            ),
            _ => None,
        }
    }

    fn is_read_only(&mut self, operand: Operand) -> Option<bool> {
        let Operand {
            file, expr, caller, ..
        } = operand;
        self.deeper(|this| match this.expr(file, expr) {
            Expr::This(_) => Some(this.facts(file)[caller].flags.contains(Flags::CONST)),
            // `cart->total` is lowered as either the result of `operator->` or the pointer.
            Expr::Either(_, pointer) => this.is_read_only(Operand {
                expr: pointer,
                is_followed: true,
                ..operand
            }),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) => {
                this.is_read_only_variable(operand)
            }
            Expr::Call { callee, .. } => {
                let call = this.call(file, expr)?;
                if matches!(this.value(file, callee), Ty::Type(_)) {
                    return Some(false);
                }
                let fitting = this.fitting(call);
                match *this.decls_of(fitting).first()? {
                    standard if !this.origin(standard.file).is_complete() => this
                        .is_read_only_element(Operand {
                            expr: callee,
                            ..operand
                        }),
                    _ => this.result_has(Flags::CONST_RESULT, call, caller),
                }
            }
            _ => None,
        })?
    }

    fn is_read_only_variable(&mut self, operand: Operand) -> Option<bool> {
        let found = self.bind(operand.file, operand.expr);
        let decl = *self.decls_of(found).first()?;
        let variable = self.decl(decl);
        match variable.kind {
            kind if kind.is_function() || !self.origin(decl.file).is_complete() => {
                self.is_read_only_element(operand)
            }
            _ if variable.flags.contains(Flags::CONST) => Some(true),
            DeclKind::Field if !operand.is_followed => self.has_read_only_receiver(operand),
            _ if variable.ty.is_known() => Some(false),
            // A copy of a pointer reaches what the original does; a copy of anything else can be
            // changed.
            _ if decl.file == operand.file => self
                .is_read_only(Operand {
                    expr: variable.value,
                    ..operand
                })
                .filter(|&is_read_only| operand.is_followed || !is_read_only),
            _ => None,
        }
    }

    /// What a container hands out is as read-only as the container. What that points to need not
    /// be.
    fn is_read_only_element(&mut self, member: Operand) -> Option<bool> {
        let Expr::Member { base, .. } = self.expr(member.file, member.expr) else {
            return None;
        };
        self.is_read_only(member.part(base))
            .filter(|&is_read_only| !(is_read_only && member.is_followed))
    }

    /// Whether the function that a call runs has `flag`, if all that it may run agree.
    fn result_has(&mut self, flag: Flags, call: Call<'g>, caller: DeclId) -> Option<bool> {
        let fitting = self.fitting(call);
        let mut overloads = self.decls_of(fitting);
        self.choose_by_qualifiers(&mut overloads, call, caller);
        let mut verdicts = overloads
            .into_iter()
            .map(|overload| self.decl(overload).flags.contains(flag));
        let first = verdicts.next()?;
        verdicts.all(|other| other == first).then_some(first)
    }
}
