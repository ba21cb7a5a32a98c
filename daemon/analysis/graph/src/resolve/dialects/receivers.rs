//! What the receiver and the place of a call say about which overload it means.

use fgd_facts::{DeclKind, FileId, Flags, Namespace, OverloadSets};

use crate::resolve::Resolver;
use crate::resolve::calls::{Call, Callee};
use crate::resolve::names::extensions::Applies;
use crate::resolve::types::ancestry::same_type;
use crate::resolve::types::ty::{DeclRef, Env, Ty};

impl<'g> Resolver<'g> {
    pub fn is_accessible(&mut self, function: DeclRef, from: FileId) -> bool {
        let is_private = self.decl(function).flags.contains(Flags::PRIVATE);
        let owner = self.owner(function);
        // A type that is declared in parts shares its private members between their files.
        !is_private || function.file == from || self.decl(owner).flags.contains(Flags::OPEN)
    }

    /// Whether the receiver of a method inherits from outside the project, where it may get
    /// overloads of it.
    pub fn may_have_unseen_overloads(&mut self, method: Callee) -> bool {
        let (owner, name) = (self.owner(method.decl), self.name_of(method.decl));
        if self.decl(method.decl).kind != DeclKind::Method
            || self.rules.overload_sets == OverloadSets::Closed
        {
            return false;
        }
        let root = self
            .rules
            .root_type
            .map_or(Ty::Unknown, |root| self.builtin_instance(root, &[]));
        let receiver = self.bound(self.env_get(method.env, owner).unwrap_or(Ty::Param(owner)));
        matches!(self.member(root, name, Namespace::CALL), Ty::Decls { .. })
            || self
                .ancestry(receiver)
                .iter()
                .any(|ancestor| ancestor.is_external())
    }

    /// `Trait::method(value)` runs the method that the type of `value` has for that trait.
    pub fn through_first_argument(&mut self, functions: Ty, call: Call<'g>) -> Option<Ty> {
        let Ty::Decls {
            decls,
            through_type: true,
            ..
        } = functions
        else {
            return None;
        };
        let &[method] = self.decl_lists.get(decls) else {
            return None;
        };
        let (owner, name) = (self.owner(method), self.name_of(method));
        if self.decl(owner).kind != DeclKind::Trait
            || !self.decl(method).flags.contains(Flags::RECEIVER)
        {
            return None;
        }
        let receiver = self.value(call.file, *call.args.first()?);
        let (ty, named) = (
            self.bound(receiver),
            Ty::Instance {
                decl: owner,
                env: Env::EMPTY,
            },
        );
        let mut extensions = self.extensions_for(ty);
        extensions.retain(|extension| {
            self.bases(*extension)
                .into_iter()
                .any(|added| same_type(added, named))
                && self.extension_env(*extension, ty, receiver).0 != Applies::No
        });
        let [extension] = extensions[..] else {
            return None;
        };
        let (written, env) = (
            self.body_decls(extension, name, Namespace::CALL),
            self.extension_env(extension, ty, receiver).1,
        );
        self.found(&written, env, true).known()
    }
}
