//! Joins a prototype or an overload signature to the declaration that has the body.

use std::cmp::Reverse;

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclKind, Expr, Flags, Name, Namespace, Overloads, Visibility};

use crate::resolve::types::ancestry::same_type;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver};

/// A use is linked to this many of the other bodies of its target.
const MAX_TWINS: usize = 32;

impl Resolver<'_> {
    /// The implementation of a stub, or the declaration itself when there is no other or no telling
    /// which.
    pub fn implementation(&mut self, stub: DeclRef) -> DeclRef {
        self.implementations(stub)[0]
    }

    /// [`Resolver::implementation`], then the bodies that another build could link in its place.
    pub fn implementations(&mut self, stub: DeclRef) -> Decls {
        let found = self.decl(stub);
        if !found.flags.contains(Flags::STUB) {
            return Decls::from_slice(&[stub]);
        }
        if let Expr::Decl(original) = self.expr(stub.file, found.expected) {
            return Decls::from_slice(&[stub.sibling(original)]);
        }
        let found = self.ask(Question::Implementation(stub), |this| {
            let ranked = this.rank_bodies(stub);
            this.found(&ranked, Env::EMPTY, false)
        });
        Some(self.decls_of(found))
            .filter(|ranked| !ranked.is_empty())
            .unwrap_or_else(|| Decls::from_slice(&[stub]))
    }

    fn rank_bodies(&mut self, stub: DeclRef) -> Decls {
        let mut bodies = self.namesakes(stub);
        bodies.retain(|body| self.could_implement(*body, stub));
        if self.rules.overloads == Overloads::Distinct && bodies.len() > 1 {
            let fewest = bodies
                .iter()
                .map(|&body| self.differences(stub, body))
                .min();
            bodies.retain(|body| Some(self.differences(stub, *body)) == fewest);
        }
        if bodies.len() <= 1 {
            return bodies;
        }
        let (stub_path, home_path) = (&self.unit(stub.file).source.path, &self.home.source.path);
        let rank = |this: &Self, body: DeclRef| {
            let body_path = &this.unit(body.file).source.path;
            (
                this.is_for_another_platform(body),
                (body.file != this.home.id, body.file != stub.file),
                path::role(body_path) >= Role::Auxiliary
                    && path::role(body_path) != path::role(home_path),
                Reverse(path::shared_depth(body_path, stub_path)),
                path::stem(body_path) != path::stem(stub_path),
                Reverse(path::shared_depth(body_path, home_path)),
            )
        };
        bodies.sort_by_cached_key(|&body| rank(self, body));
        if self.rules.visibility != Visibility::Includes {
            bodies.truncate(1);
        } else if bodies[0].file != bodies[1].file && rank(self, bodies[0]) == rank(self, bodies[1])
        {
            bodies.insert(0, stub);
        } else {
            // The rest are twins only if they are for other platforms; otherwise they belong to
            // other programs.
            let best = bodies[0];
            bodies.retain(|body| *body == best || self.is_for_another_platform(*body));
        }
        bodies.truncate(MAX_TWINS);
        bodies
    }

    /// In how many ways the heads of two functions with like parameters are not known to be the
    /// same.
    fn differences(&mut self, stub: DeclRef, body: DeclRef) -> usize {
        let pairs = self.params(stub).into_iter().zip(self.params(body));
        let differing = pairs.filter(|&(a, b)| {
            let (a, b) = (self.decl_type(a), self.decl_type(b));
            !self.is_same_parameter(a, b) && !self.are_copies(a, b)
        });
        differing.count() + self.qualifier_differences(stub, body)
    }

    fn could_implement(&mut self, body: DeclRef, stub: DeclRef) -> bool {
        let (found, wanted) = (self.decl(body), self.decl(stub));
        let is_alike = if wanted.kind.is_function() {
            found.kind.is_function()
        } else {
            found.kind == wanted.kind
        };
        let differs_in_receiver =
            wanted.kind.is_function() && (found.flags ^ wanted.flags).contains(Flags::CONST);
        if !is_alike
            || differs_in_receiver
            || found.kind == DeclKind::Macro
            || found.flags.contains(Flags::STUB)
        {
            return false;
        }
        let is_internal = found.flags.contains(Flags::INTERNAL)
            || (found.kind == DeclKind::Function && found.flags.contains(Flags::STATIC));
        if self.rules.visibility == Visibility::Includes
            && is_internal
            && body.file != stub.file
            && !self.is_included(body.file)
        {
            return false;
        }
        self.rules.overloads == Overloads::Signatures || self.has_like_parameters(stub, body)
    }

    pub fn has_like_parameters(&mut self, stub: DeclRef, body: DeclRef) -> bool {
        let (declared, defined) = (self.params(stub), self.params(body));
        // A prototype that takes anything at all says nothing.
        if matches!(declared[..], [only] if self.decl(only).flags.contains(Flags::REST) && !self.decl(only).ty.is_known())
        {
            return true;
        }
        declared.len() == defined.len()
            && declared.into_iter().zip(defined).all(|(a, b)| {
                let (a, b) = (self.decl_type(a), self.decl_type(b));
                let is_vague = |ty: Ty| !matches!(ty, Ty::Instance { .. });
                is_vague(a) || is_vague(b) || self.is_same_parameter(a, b) || self.are_copies(a, b)
            })
    }

    /// Whether two types of the project have one name, as those of two platforms' headers do.
    fn are_copies(&mut self, a: Ty, b: Ty) -> bool {
        let (Ty::Instance { decl: a, .. }, Ty::Instance { decl: b, .. }) = (a, b) else {
            return false;
        };
        a.file != b.file && self.name_of(a) == self.name_of(b)
    }

    /// The declarations that share the scope and the name of `decl`, wherever they are written.
    pub fn namesakes(&mut self, decl: DeclRef) -> Decls {
        let found = self.decl(decl);
        let name = if found.kind == DeclKind::Constructor {
            Name::CONSTRUCTOR
        } else {
            self.name_of(decl)
        };
        let mut namesakes = self.own_decls(decl.file, found.scope, name, Namespace::all());
        if let Some(space) = self
            .unit(decl.file)
            .space(found.scope)
            .filter(|_| !found.flags.contains(Flags::FILE_LOCAL))
        {
            namesakes.extend(
                self.space_decls(space, name, Namespace::all())
                    .into_iter()
                    .filter(|other| {
                        other.file != decl.file
                            || self.facts(other.file)[other.id].scope != found.scope
                    }),
            );
        }
        let owner = self.owner(decl);
        let owner_name = self.name_of(owner);
        if owner_name != Name::EMPTY && found.flags.contains(Flags::STUB) {
            let named = self.found(&[owner], Env::EMPTY, false);
            let named = self.value_of(named);
            for extension in self.extensions_named(owner_name) {
                let written = self.body_decls(extension, name, Namespace::all());
                if !written.is_empty() && self.extends(extension, owner, named) {
                    namesakes.extend(written);
                }
            }
        }
        namesakes
    }

    fn extends(&mut self, extension: DeclRef, owner: DeclRef, owner_value: Ty) -> bool {
        let target = self.decl(extension).ty;
        match self.value(extension.file, target) {
            Ty::Type(instance) => same_type(
                self.expand(self.only(instance)),
                Ty::Instance {
                    decl: owner,
                    env: Env::EMPTY,
                },
            ),
            target => target == owner_value,
        }
    }
}
