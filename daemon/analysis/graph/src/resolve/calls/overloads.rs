//! Narrows the functions of one name to those that a call can mean.

use fgd_facts::{DeclKind, Expr, FileId, Flags, Generics, Overloads, Visibility};

use crate::resolve::calls::ranking::MAX_COMPARED;
use crate::resolve::calls::{Call, Callee};
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Resolver};

impl<'g> Resolver<'g> {
    /// Those of `functions` that suit the call best: one, unless the arguments do not decide.
    pub fn choose_overloads(&mut self, functions: Ty, call: Call<'g>) -> Ty {
        let Some(first) = self.first_callee(functions) else {
            return Ty::Unknown;
        };
        let mut decls = self.decls_of(functions);
        decls.retain(|decl| {
            let kind = self.decl(*decl).kind;
            kind.is_function() || kind == DeclKind::Variant
        });
        // A macro is expanded before any function is looked for.
        if decls.len() > 1 && self.decl(decls[0]).kind == DeclKind::Macro {
            decls.truncate(1);
        }
        if decls.len() > 1 && self.rules.generics == Generics::Bounded {
            self.narrow_by_type_arguments(&mut decls, call);
        }
        if decls.len() > 1 {
            decls = self.narrow_by_arguments(decls, first, call);
        }
        self.found(&decls, first.env, first.through_type)
    }

    /// Written type arguments rule out the overloads that take another number of them. Where there
    /// are none, a plain function comes before a generic one with like parameters.
    fn narrow_by_type_arguments(&mut self, overloads: &mut Decls, call: Call<'g>) {
        let Expr::Apply { args, .. } = self.expr(call.file, call.callee) else {
            return overloads.sort_by_cached_key(|&overload| !self.generics(overload).is_empty());
        };
        let written = self.exprs(call.file, args).len();
        let mut takes_as_many = |overload: &DeclRef| self.generics(*overload).len() == written;
        if overloads.iter().any(&mut takes_as_many) {
            overloads.retain(|overload| takes_as_many(overload));
        }
    }

    fn narrow_by_arguments(&mut self, overloads: Decls, first: Callee, call: Call<'g>) -> Decls {
        // `emplace(args...)` may mean another overload in each instantiation.
        let is_spread = |&arg| self.expr(call.file, arg) == Expr::Spread;
        if self.rules.generics == Generics::Templates && call.args.iter().any(is_spread) {
            return self.distinct_overloads(&overloads);
        }
        let mut paired = Vec::new();
        for &decl in &overloads {
            let pairing = self.pair_arguments(first.overload(decl), call);
            if pairing.fits && self.decl(decl).kind != DeclKind::Macro {
                paired.push((decl, pairing));
            }
        }
        let mut is_accessible = |decl| self.is_accessible(decl, call.file);
        if paired.iter().any(|&(decl, _)| is_accessible(decl)) {
            paired.retain(|&(decl, _)| is_accessible(decl));
        }
        match paired[..] {
            [] => overloads,
            [(only, _)] => Decls::from_slice(&[only]),
            _ => {
                let candidates = paired
                    .iter()
                    .map(|(decl, pairing)| self.candidate(first.overload(*decl), pairing, call))
                    .collect();
                self.best(candidates)
            }
        }
    }

    fn is_accessible(&mut self, function: DeclRef, from: FileId) -> bool {
        if function.file == from || !self.has_flag(function, Flags::PRIVATE) {
            return true;
        }
        // A type that is declared in parts shares its private members between their files.
        let owner = self.owner(function);
        self.has_flag(owner, Flags::OPEN)
    }

    /// `functions` without those that an earlier one overrides, declares or is a cfg variant of.
    pub fn distinct_overloads(&mut self, functions: &[DeclRef]) -> Decls {
        let mut distinct = Decls::new();
        for &function in functions.iter().take(MAX_COMPARED) {
            if !distinct
                .iter()
                .any(|&nearer| self.restates(nearer, function))
            {
                distinct.push(function);
            }
        }
        distinct
    }

    fn restates(&mut self, nearer: DeclRef, function: DeclRef) -> bool {
        let nearer_kind = self.decl(nearer).kind;
        let kind = self.decl(function).kind;
        if nearer_kind == DeclKind::Macro || kind == DeclKind::Macro || !kind.is_function() {
            return true;
        }
        let overrides = nearer_kind == DeclKind::Method
            && self.owner(nearer) != self.owner(function)
            && self.params(nearer).len() == self.params(function).len();
        let has_prototypes = self.rules.visibility == Visibility::Includes;
        overrides || (has_prototypes && self.has_like_parameters(nearer, function))
    }

    /// Whether the overloads that a call may mean all give it one type.
    pub fn overloads_agree(&mut self, call: Call<'g>) -> bool {
        if self.rules.overloads == Overloads::Signatures {
            return true;
        }
        let fitting = self.fitting(call);
        self.decls_of(fitting).windows(2).all(|pair| {
            let first = self.decl_type(pair[0]);
            let second = self.decl_type(pair[1]);
            self.is_same_parameter(first, second)
        })
    }
}
