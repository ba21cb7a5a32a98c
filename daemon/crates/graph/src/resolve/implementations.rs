//! Joins a prototype or an overload signature to the declaration that has the body.

use std::cmp::Reverse;

use fgd_facts::{DeclKind, Flags, Meaning, Name, Overloads, path};

use super::ancestry::same_type;
use super::ty::{DeclRef, Env, Ty};
use super::{Decls, Question, Resolver};

impl Resolver<'_> {
    /// The implementation of a stub, or the declaration itself when there is no other.
    pub(super) fn implementation(&mut self, stub: DeclRef) -> DeclRef {
        if !self.decl(stub).flags.contains(Flags::STUB) {
            return stub;
        }
        let found = self.ask(Question::Implementation(stub), |this| {
            let best = this.find_implementation(stub);
            this.found(best.as_slice(), Env::EMPTY, false)
        });
        self.decls_of(found).first().copied().unwrap_or(stub)
    }

    fn find_implementation(&mut self, stub: DeclRef) -> Option<DeclRef> {
        let mut bodies = self.namesakes(stub);
        let kind = self.decl(stub).kind;
        bodies.retain(|body| {
            let body = self.decl(*body);
            let is_alike = if kind.is_function() { body.kind.is_function() } else { body.kind == kind };
            is_alike && body.kind != DeclKind::Macro && !body.flags.contains(Flags::STUB)
        });
        if self.rules.overloads == Overloads::Distinct {
            let params = self.params(stub).len();
            bodies.retain(|body| self.params(*body).len() == params);
        }
        if bodies.len() <= 1 {
            return bodies.first().copied();
        }
        let stub_path = &self.unit(stub.file).source.path;
        bodies.into_iter().min_by_key(|&body| {
            let (unit, decl) = (self.unit(body.file), self.decl(body));
            let body_path = &unit.source.path;
            let is_other_file = body.file != stub.file;
            let is_other_stem = path::stem(body_path) != path::stem(stub_path);
            let nearness = Reverse(path::shared_depth(body_path, stub_path));
            (self.differing_parameters(stub, body), unit.is_inactive(decl), is_other_file, is_other_stem, nearness)
        })
    }

    /// The declarations that share the scope and the name of `decl`, wherever they are written.
    pub(super) fn namesakes(&mut self, decl: DeclRef) -> Decls {
        let found = self.decl(decl);
        let name = if found.kind == DeclKind::Constructor { Name::CONSTRUCTOR } else { self.name_of(decl) };
        let mut namesakes = self.own_decls(decl.file, found.scope, name, Meaning::all());
        if let Some(space) =
            self.unit(decl.file).space(found.scope).filter(|_| !found.flags.contains(Flags::FILE_LOCAL))
        {
            namesakes.extend(
                self.space_decls(space, name, Meaning::all())
                    .into_iter()
                    .filter(|other| other.file != decl.file || self.facts(other.file)[other.id].scope != found.scope),
            );
        }
        let owner = self.owner(decl);
        let owner_name = self.name_of(owner);
        if owner_name != Name::EMPTY && found.flags.contains(Flags::STUB) {
            let named = self.found(&[owner], Env::EMPTY, false);
            let named = self.value_of(named);
            for extension in self.extensions_named(owner_name) {
                let written = self.body_decls(extension, name, Meaning::all());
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
            Ty::Type(instance) => same_type(self.only(instance), Ty::Instance { decl: owner, env: Env::EMPTY }),
            target => target == owner_value,
        }
    }

    fn differing_parameters(&mut self, stub: DeclRef, body: DeclRef) -> usize {
        if self.rules.overloads == Overloads::Signatures {
            return 0;
        }
        let pairs = self.params(stub).into_iter().zip(self.params(body));
        pairs.filter(|&(a, b)| !same_type(self.decl_type(a), self.decl_type(b))).count()
    }
}
