//! [`OverloadSets::Open`]: a library's type may hold overloads beside those in sight, so a function
//! of the project is the target only if it suits the call.

use fgd_facts::{DeclKind, Expr, Flags, List, Name, Namespace, OverloadSets};

use crate::resolve::calls::fit::Fit;
use crate::resolve::calls::{Call, Callee};
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Decls, Resolver};

impl<'g> Resolver<'g> {
    pub fn has_open_overloads(&self) -> bool {
        self.rules.overload_sets == OverloadSets::Open
    }

    /// Whether the receiver of a method inherits from outside the project, where it may get
    /// overloads of it.
    pub fn may_have_unseen_overloads(&mut self, method: Callee) -> bool {
        if !self.has_open_overloads() || self.decl(method.decl).kind != DeclKind::Method {
            return false;
        }
        let name = self.name_of(method.decl);
        if self.is_method_of_root(name) {
            return true;
        }
        let owner = self.owner(method.decl);
        let receiver = self.env_get(method.env, owner).unwrap_or(Ty::Param(owner));
        let receiver = self.bound(receiver);
        let ancestors = self.ancestry(receiver);
        ancestors.iter().any(|ancestor| ancestor.is_external())
    }

    /// Whether a function that the project adds to a type from outside does not suit a call, which
    /// then is of one of the type's own.
    ///
    /// ```swift
    /// extension URL { init(cart: Cart) { … } }
    /// URL(string: address)
    /// ```
    pub fn yields_to_unseen(&mut self, callee: Callee, call: Call<'g>) -> bool {
        let extension = self.owner(callee.decl);
        if !self.has_open_overloads() || self.decl(extension).kind != DeclKind::Extension {
            return false;
        }
        let target = self.decl_type(extension);
        let is_abridged = self
            .type_origin(target)
            .is_some_and(|origin| !origin.is_complete());
        if !target.is_external() && !is_abridged {
            return false;
        }
        let pairing = self.pair_arguments(callee, call);
        if !pairing.fits {
            return true;
        }
        // Such a type has many constructors, so unlabelled arguments must be known to suit.
        let is_constructor = self.decl(callee.decl).kind == DeclKind::Constructor;
        let is_keyword = |&arg| matches!(self.expr(call.file, arg), Expr::Named { .. });
        let too_poor = if is_constructor && !call.args.iter().any(is_keyword) {
            Fit::Maybe
        } else {
            Fit::No
        };
        self.candidate(callee, &pairing, call).worst_fit() >= too_poor
    }

    /// The constructor that a call of a type from outside runs, if it is one that the project adds.
    pub fn added_constructor(&mut self, call: Call<'g>) -> Option<DeclRef> {
        let instance = self.annotation(call.file, call.callee);
        let constructors = self.member(instance, Name::CONSTRUCTOR, Namespace::all());
        let fitting = self.choose_overloads(constructors, call);
        let callee = self.only_callee(fitting)?;
        let is_added = self.origin(callee.decl.file).is_link_target();
        (is_added && !self.yields_to_unseen(callee, call)).then_some(callee.decl)
    }

    /// Those of `functions` that take nothing, if two differ in their result alone. What is
    /// expected of the call decides between them.
    ///
    /// ```swift
    /// func decode() -> Cart
    /// func decode() -> Invoice
    /// ```
    pub fn overloads_by_result(&mut self, functions: &[DeclRef]) -> Option<Decls> {
        let mut plain = Decls::from_slice(functions);
        plain.retain(|function| {
            let decl = self.decl(*function);
            let takes_nothing = decl.params == List::default() && decl.generics == List::default();
            takes_nothing && decl.kind == DeclKind::Method && decl.flags.is_empty()
        });
        let mut place = |function: DeclRef| (function.file, self.decl(function).scope);
        let has_pair = plain
            .windows(2)
            .any(|pair| place(pair[0]) == place(pair[1]));
        has_pair.then_some(plain)
    }

    /// Whether only another platform has the function, to make up for what a library lacks there.
    /// The caller then runs the library's wherever it can.
    ///
    /// ```csharp
    /// #if NET20
    /// static class Polyfills { static bool Any<T>(this IEnumerable<T> items) … }
    /// ```
    pub fn is_polyfill(&mut self, function: DeclRef, caller: DeclRef) -> bool {
        let body = self.implementation(function);
        let owner = self.owner(function);
        self.has_flag(body, Flags::INACTIVE)
            && !self.has_flag(caller, Flags::INACTIVE)
            && (self.has_flag(owner, Flags::INACTIVE)
                || self.decl(owner).kind == DeclKind::Extension)
    }
}
