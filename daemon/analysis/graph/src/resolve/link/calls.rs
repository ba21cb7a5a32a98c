//! Links a use that found declarations: which of them a call runs, and what else it reaches.

use fgd_facts::{DeclKind, Expr, ExprId, Flags, Overloads, ScopeId};

use super::Linking;
use crate::links::{LinkRole, Verdict};
use crate::resolve::Decls;
use crate::resolve::calls::{Call, Callee};
use crate::resolve::types::ty::{DeclRef, Ty};

impl<'g> Linking<'_, 'g> {
    pub(super) fn link_decls(&mut self, found: Ty, call: Option<Call<'g>>) -> Verdict {
        let decls = self.resolver.decls_of(found);
        let first = decls[0];
        if !decls.iter().any(|&it| self.resolver.is_in_view(it)) {
            return Verdict::External;
        }
        if !self.is_link_target(first) {
            return match call {
                Some(call) if self.resolver.is_overloaded_by_project(&decls) => {
                    self.link_call(found, call)
                }
                _ => Verdict::External,
            };
        }
        let decl = self.resolver.decl(first);
        let is_function = decl.kind.is_function() && !decl.flags.contains(Flags::GETTER);
        let Some(call) = call else {
            if is_function && self.has_overloads() && decls.len() > 1 {
                return self.link_function_value(&decls);
            }
            return self.link_first_symbol(&decls);
        };
        match decl.kind {
            _ if is_function => self.link_call(found, call),
            DeclKind::Variant | DeclKind::Macro => self.link_call(found, call),
            // A file that is a component runs when its tag is written.
            DeclKind::Module => self.link_target(first),
            DeclKind::TypeAlias if self.has_overloads() => self.link_aliased_type(found, call),
            kind if kind.is_type() && kind != DeclKind::Object => {
                self.link_constructors(call);
                self.link_first_symbol(&decls)
            }
            _ => {
                self.link_first_symbol(&decls);
                self.link_call_operator(call);
                self.link_held_function(first, call)
            }
        }
    }

    fn has_overloads(&self) -> bool {
        self.resolver.rules.overloads == Overloads::Distinct
    }

    /// A variable that is assigned in several places, or a type in several parts, is a symbol at
    /// one of them.
    fn link_first_symbol(&mut self, decls: &[DeclRef]) -> Verdict {
        match decls.iter().find(|&&it| self.resolver.decl(it).is_symbol()) {
            Some(&symbol) => self.link_target(symbol),
            None => Verdict::Value,
        }
    }

    /// Calling a value runs the `invoke` or `callAsFunction` that its type declares.
    fn link_call_operator(&mut self, call: Call<'g>) {
        if !self.resolver.has_open_overloads() {
            return;
        }
        if let Ty::Instance { .. } = self.resolver.value(call.file, call.callee) {
            let fitting = self.resolver.fitting(call);
            if let Some(operator) = self.resolver.only_callee(fitting) {
                self.add_body(operator.decl, LinkRole::Implied);
            }
        }
    }

    fn link_call(&mut self, found: Ty, call: Call<'g>) -> Verdict {
        let fitting = self.resolver.fitting(call).known().unwrap_or(found);
        let Some(first) = self.resolver.first_callee(fitting) else {
            return Verdict::Unknown;
        };
        let named = self.resolver.decls_of(found);
        // `#define total cart_total` is on the way to the function.
        if self.resolver.decl(named[0]).kind == DeclKind::Macro && named[0] != first.decl {
            self.add(named[0], LinkRole::Implied);
        }
        let mut overloads = self.resolver.decls_of(fitting);
        overloads.retain(|overload| self.resolver.is_in_view(*overload));
        if !overloads.iter().any(|&it| self.is_link_target(it)) {
            return Verdict::External;
        }
        if self.has_overloads() {
            self.resolver
                .choose_by_qualifiers(&mut overloads, call, self.site.owner);
        }

        let callee = first.overload(overloads[0]);
        let is_macro = self.resolver.decl(callee.decl).kind == DeclKind::Macro;
        let arity_mismatch = !is_macro && !self.resolver.pair_arguments(callee, call).fits;
        if arity_mismatch && let Some(verdict) = self.link_instead_of(callee, call) {
            return verdict;
        }
        let caller = self.caller();
        if (overloads.len() == 1 && self.resolver.yields_to_unseen(callee, call))
            || (callee.decl == caller && self.resolver.is_adapter(caller))
        {
            return Verdict::External;
        }

        if self.resolver.has_open_overloads() {
            if arity_mismatch {
                // When nothing fits, a method and those that it overrides are still one function.
                overloads = self.resolver.distinct_overloads(&overloads);
            }
            if call.args.is_empty() && overloads.len() == 1 {
                let by_result = self.resolver.overloads_by_result(&named);
                overloads = by_result.unwrap_or(overloads);
            }
            if self.resolver.is_polyfill(callee.decl, caller) {
                return self.link_candidates(&overloads);
            }
        }
        if self.has_overloads() && overloads.len() > 1 {
            return self.link_candidates(&overloads);
        }
        self.link_cfg_variants(named, callee.decl);
        self.link_callee(callee.decl, arity_mismatch)
    }

    fn caller(&self) -> DeclRef {
        DeclRef {
            file: self.resolver.home.id,
            id: self.site.owner,
        }
    }

    /// What a call means if not `callee`, which does not take its arguments.
    fn link_instead_of(&mut self, callee: Callee, call: Call<'g>) -> Option<Verdict> {
        if self.has_overloads()
            && let Some(function) = self.top_level_function(call)
        {
            return Some(self.link_target(function));
        }
        // A class does not run the initializer that its protocol asks for. This one is from a
        // superclass out of sight.
        let decl = self.resolver.decl(callee.decl);
        let is_requirement =
            decl.kind == DeclKind::Constructor && decl.flags.contains(Flags::ABSTRACT);
        let is_unseen = is_requirement || self.resolver.may_have_unseen_overloads(callee);
        is_unseen.then_some(Verdict::External)
    }

    /// What a bare name calls when the member that it finds first does not take the arguments.
    ///
    /// ```kotlin
    /// class Cart { fun print() = print(total) }
    /// ```
    fn top_level_function(&mut self, call: Call<'g>) -> Option<DeclRef> {
        let resolver = &mut *self.resolver;
        let facts = resolver.facts(call.file);
        let written = match facts[call.callee] {
            Expr::Either(first, _) => facts[first],
            written => written,
        };
        let Expr::Name {
            name, namespace, ..
        } = written
        else {
            return None;
        };
        let name = facts.name(name);
        let candidates = [
            resolver.lookup(call.file, ScopeId::FILE, name, namespace),
            resolver.builtin(call.file, name, namespace),
        ];
        candidates.into_iter().find_map(|functions| {
            let fitting = resolver.choose_overloads(functions, call);
            let callee = resolver.only_callee(fitting)?;
            let pairing = resolver.pair_arguments(callee, call);
            pairing.fits.then_some(callee.decl)
        })
    }

    /// Links those of `namesakes` that take the place of `chosen` on some platform.
    fn link_cfg_variants(&mut self, namesakes: Decls, chosen: DeclRef) {
        let active = self.resolver.decl(chosen);
        for other in namesakes {
            let decl = self.resolver.decl(other);
            let is_overload = self.has_overloads()
                && decl.kind == active.kind
                && self.resolver.is_left_out(other) == self.resolver.is_left_out(chosen);
            if other != chosen
                && !is_overload
                && self.resolver.unit(other.file).is_inactive(other.id)
            {
                self.add_body(other, LinkRole::Implied);
            }
        }
    }

    /// A function that is named and not called could be any of its overloads.
    fn link_function_value(&mut self, functions: &[DeclRef]) -> Verdict {
        match self.resolver.distinct_overloads(functions)[..] {
            [only] => self.link_target(only),
            ref several => self.link_candidates(several),
        }
    }

    /// Calling an alias of a type constructs that type.
    fn link_aliased_type(&mut self, alias: Ty, call: Call<'g>) -> Verdict {
        self.add_body(self.resolver.decls_of(alias)[0], LinkRole::Implied);
        let written = self.resolver.value_of(alias);
        let instance = self.resolver.instance_of(written);
        self.link_constructed(instance, call)
    }

    pub(super) fn link_constructed(&mut self, instance: Ty, call: Call<'g>) -> Verdict {
        match instance {
            Ty::Instance { decl, .. } if self.is_link_target(decl) => {
                self.link_constructors(call);
                self.link_target(decl)
            }
            Ty::Instance { .. } | Ty::External(..) => Verdict::External,
            _ => Verdict::Unknown,
        }
    }

    fn link_constructors(&mut self, call: Call<'g>) {
        let fitting = self.resolver.fitting(call);
        let Some(constructor) = self.resolver.only_callee(fitting) else {
            self.link_candidates(&self.resolver.decls_of(fitting));
            return;
        };
        let fits = self.resolver.pair_arguments(constructor, call).fits;
        if let Some(link) = self.add_body(constructor.decl, LinkRole::Implied) {
            link.arity_mismatch = !fits;
        }
    }

    /// `URL(cart: cart)` may run a constructor that the project adds to the library's type.
    pub(super) fn link_added_constructor(
        &mut self,
        named: ExprId,
        call: Call<'g>,
    ) -> Option<Verdict> {
        let is_bare = matches!(self.resolver.expr(call.file, named), Expr::Name { .. });
        if !is_bare || !self.resolver.has_open_overloads() {
            return None;
        }
        let constructor = self.resolver.added_constructor(call)?;
        Some(self.link_target(constructor))
    }
}
