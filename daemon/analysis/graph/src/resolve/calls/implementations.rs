//! Joins a prototype or an overload signature to the declaration that has the body.

use std::cmp::Reverse;

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclKind, Expr, Flags, Name, Namespace, Overloads, Visibility};

use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver};

/// A use is linked to this many cfg variants of its target.
const MAX_VARIANTS: usize = 32;

/// How unlikely it is that a body is the one for a stub. Earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    is_for_another_platform: bool,
    is_outside_caller_file: bool,
    is_outside_stub_file: bool,
    /// It is in a test or an example, and the caller is not.
    is_in_another_role: bool,
    folders_shared_with_stub: Reverse<usize>,
    /// `cart.h` goes with `cart.c`.
    has_another_stem: bool,
    folders_shared_with_caller: Reverse<usize>,
}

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
        let ranked = self.ask(Question::Implementation(stub), |this| {
            let ranked = this.rank_bodies(stub);
            this.found(&ranked, Env::EMPTY, false)
        });
        match ranked {
            Ty::Decls { .. } => self.decls_of(ranked),
            _ => Decls::from_slice(&[stub]),
        }
    }

    fn rank_bodies(&mut self, stub: DeclRef) -> Decls {
        let mut bodies = self.namesakes(stub);
        bodies.retain(|body| self.could_implement(*body, stub));
        if self.rules.overloads == Overloads::Distinct && bodies.len() > 1 {
            let differences = bodies.iter().map(|&body| self.differences(stub, body));
            let fewest = differences.min();
            bodies.retain(|body| Some(self.differences(stub, *body)) == fewest);
        }
        if bodies.len() <= 1 {
            return bodies;
        }
        bodies.sort_by_cached_key(|&body| self.distance(stub, body));
        let best = bodies[0];
        let is_tied = best.file != bodies[1].file
            && self.distance(stub, best) == self.distance(stub, bodies[1]);
        if self.rules.visibility != Visibility::Includes {
            bodies.truncate(1);
        } else if is_tied {
            bodies.insert(0, stub);
        } else {
            // The rest are cfg variants only if they are for other platforms. Otherwise they belong
            // to other programs.
            bodies.retain(|body| *body == best || self.is_for_another_platform(*body));
        }
        bodies.truncate(MAX_VARIANTS);
        bodies
    }

    fn distance(&self, stub: DeclRef, body: DeclRef) -> Distance {
        let stub_path = &self.unit(stub.file).source.path;
        let body_path = &self.unit(body.file).source.path;
        let caller_path = &self.home.source.path;
        let role = path::role(body_path);
        Distance {
            is_for_another_platform: self.is_for_another_platform(body),
            is_outside_caller_file: body.file != self.home.id,
            is_outside_stub_file: body.file != stub.file,
            is_in_another_role: role >= Role::Auxiliary && role != path::role(caller_path),
            folders_shared_with_stub: Reverse(path::shared_depth(body_path, stub_path)),
            has_another_stem: path::stem(body_path) != path::stem(stub_path),
            folders_shared_with_caller: Reverse(path::shared_depth(body_path, caller_path)),
        }
    }

    /// In how many ways the heads of two functions with like parameters are not known to be the
    /// same.
    fn differences(&mut self, stub: DeclRef, body: DeclRef) -> usize {
        let mut count = self.qualifier_differences(stub, body);
        for [declared, defined] in self.parameter_types(stub, body) {
            count += usize::from(!self.is_same_or_copy(declared, defined));
        }
        count
    }

    fn parameter_types(&mut self, stub: DeclRef, body: DeclRef) -> Vec<[Ty; 2]> {
        let pairs = self.params(stub).into_iter().zip(self.params(body));
        pairs
            .map(|(declared, defined)| [self.decl_type(declared), self.decl_type(defined)])
            .collect()
    }

    fn could_implement(&mut self, body: DeclRef, stub: DeclRef) -> bool {
        let found = self.decl(body);
        let wanted = self.decl(stub);
        let is_alike = if wanted.kind.is_function() {
            let has_same_receiver = !(found.flags ^ wanted.flags).contains(Flags::CONST);
            found.kind.is_function() && found.kind != DeclKind::Macro && has_same_receiver
        } else {
            found.kind == wanted.kind
        };
        if !is_alike || found.flags.contains(Flags::STUB) {
            return false;
        }
        // `static void reset() {}` serves only its own translation unit.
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
        let declared = self.params(stub);
        // C's `int total();` takes anything at all, and says nothing.
        if let [only] = declared[..]
            && self.has_flag(only, Flags::REST)
            && !self.decl(only).ty.is_known()
        {
            return true;
        }
        if declared.len() != self.params(body).len() {
            return false;
        }
        self.parameter_types(stub, body).into_iter().all(|pair| {
            let is_vague = pair.iter().any(|ty| ty.instance_decl().is_none());
            is_vague || self.is_same_or_copy(pair[0], pair[1])
        })
    }

    /// Types of one name in two files count as the same, as those of two platforms' headers are.
    fn is_same_or_copy(&mut self, first: Ty, second: Ty) -> bool {
        if self.is_same_parameter(first, second) {
            return true;
        }
        let Some((first, second)) = first.instance_decl().zip(second.instance_decl()) else {
            return false;
        };
        first.file != second.file && self.name_of(first) == self.name_of(second)
    }

    /// The declarations that share the scope and the name of `stub`, wherever they are written.
    fn namesakes(&mut self, stub: DeclRef) -> Decls {
        let found = self.decl(stub);
        let name = match found.kind {
            DeclKind::Constructor => Name::CONSTRUCTOR,
            _ => self.name_of(stub),
        };
        let mut namesakes = self.own_decls(stub.file, found.scope, name, Namespace::all());
        if !found.flags.contains(Flags::FILE_LOCAL)
            && let Some(space) = self.unit(stub.file).space(found.scope)
        {
            for other in self.space_decls(space, name, Namespace::all()) {
                if other.file != stub.file || self.peek(other).scope != found.scope {
                    namesakes.push(other);
                }
            }
        }
        // `void Cart::clear() {}` is written in an extension of the stub's owner.
        let owner = self.owner(stub);
        let owner_name = self.name_of(owner);
        if owner_name != Name::EMPTY {
            for extension in self.extensions_named(owner_name) {
                let written = self.body_decls(extension, name, Namespace::all());
                if !written.is_empty() && self.extends(extension, owner) {
                    namesakes.extend(written);
                }
            }
        }
        namesakes
    }

    /// Whether the target of an extension is the type or namespace `owner`.
    fn extends(&mut self, extension: DeclRef, owner: DeclRef) -> bool {
        let written = self.decl(extension).ty;
        let target = self.value(extension.file, written);
        if let Ty::Type(instance) = target {
            return self.expand(self.only(instance)).instance_decl() == Some(owner);
        }
        let named = self.found(&[owner], Env::EMPTY, false);
        target == self.value_of(named)
    }
}
