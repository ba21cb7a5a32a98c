//! The members that a type and its ancestors declare, and which of them hide which.

use fgd_facts::{DeclKind, Extensions, Flags, Name, Namespace, Overloads, ScopeId, Statics};

use crate::resolve::names::members::MemberQuery;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Resolver};

/// The declarations of one member, and what the type parameters around them stand for.
pub struct Members {
    pub decls: Decls,
    pub env: Env,
}

impl Members {
    pub fn none() -> Members {
        Members {
            decls: Decls::new(),
            env: Env::EMPTY,
        }
    }
}

impl Resolver<'_> {
    /// The member of the nearest ancestor that has it, with the overloads of those above it.
    pub fn inherited_member(&mut self, ancestors: &[Ty], wanted: MemberQuery) -> Ty {
        let mut found = Members::none();
        for (index, &ancestor) in ancestors.iter().enumerate() {
            let own = self.declared_member(ancestor, wanted);
            let Some(&first) = own.decls.first() else {
                continue;
            };
            if self.is_wanted_above(&own.decls, &ancestors[index + 1..], wanted) {
                continue;
            }
            let kind = self.decl(first).kind;
            let is_overload =
                kind == DeclKind::Method && self.rules.overloads == Overloads::Distinct;
            // `self.cart = …` in a subclass keeps the type that a base class declares for `cart`.
            let is_untyped = matches!(kind, DeclKind::Field | DeclKind::Variable)
                && own.decls.iter().all(|&decl| !self.decl(decl).ty.is_known());
            if let Some(&nearest) = found.decls.first() {
                let adds_to_nearest = if self.decl(nearest).kind.is_function() {
                    is_overload
                } else {
                    !is_untyped
                };
                if !adds_to_nearest {
                    continue;
                }
            }
            found.decls.extend(own.decls);
            found.env = self.env_merge(found.env, own.env);
            if !is_overload && !is_untyped {
                break;
            }
        }
        let Members { mut decls, env } = found;
        if decls.len() > 1
            && self.rules.overloads == Overloads::Signatures
            && self.any_on_wanted_side(&decls, wanted)
        {
            decls.retain(|decl| self.has_flag(*decl, Flags::STATIC) == wanted.through_type);
        }
        self.settle(decls, wanted.namespace, env, wanted.through_type)
    }

    /// A static member does not hide an inherited member of instances, nor the other way round.
    ///
    /// ```ts
    /// class Base { create() {} }
    /// class Cart extends Base { static create() {} }
    /// ```
    fn is_wanted_above(&mut self, own: &[DeclRef], above: &[Ty], wanted: MemberQuery) -> bool {
        self.rules.overloads == Overloads::Signatures
            && self.rules.statics == Statics::Shared
            && !self.any_on_wanted_side(own, wanted)
            && above.iter().any(|&ancestor| {
                let inherited = self.declared_member(ancestor, wanted);
                self.any_on_wanted_side(&inherited.decls, wanted)
            })
    }

    fn any_on_wanted_side(&mut self, decls: &[DeclRef], wanted: MemberQuery) -> bool {
        decls
            .iter()
            .any(|&decl| self.has_flag(decl, Flags::STATIC) == wanted.through_type)
    }

    /// The member as one type declares it, in its body or in an extension.
    fn declared_member(&mut self, ty: Ty, wanted: MemberQuery) -> Members {
        if self.rules.statics == Statics::Separate && wanted.namespace == Namespace::CALL {
            return self.methods_on_side(ty, wanted);
        }
        if let Ty::Instance { decl, env } = ty {
            let decls = self.body_decls(decl, wanted.name, wanted.namespace);
            if !decls.is_empty() {
                let own = self.members_of_receiver(decls, env, wanted);
                return self.with_added_overloads(own, ty, wanted);
            }
        }
        self.extension_decls(ty, wanted)
    }

    /// Members that a type's body declares, in whose types `Self` is the receiver.
    pub fn members_of_receiver(&mut self, decls: Decls, env: Env, wanted: MemberQuery) -> Members {
        let owner = self.owner(decls[0]);
        let env = self.env_with(env, &[(owner, wanted.receiver)]);
        Members { decls, env }
    }

    /// Adds the functions of extensions that overload those in the type's body.
    fn with_added_overloads(&mut self, mut own: Members, ty: Ty, wanted: MemberQuery) -> Members {
        if self.rules.overloads == Overloads::Signatures
            || self.rules.extensions == Extensions::OutOfLine
            || wanted.namespace == Namespace::TYPE
        {
            return own;
        }
        let added = self.extension_decls(ty, wanted);
        if added.decls.is_empty() {
            return own;
        }
        // A concrete type that leaves a requirement out runs the default:
        //     protocol Priced { func total() }
        //     extension Priced { func total() {} }
        let receiver = self.bound(wanted.receiver);
        let runs_default = self.has_flag(own.decls[0], Flags::ABSTRACT)
            && self.is_trait(ty)
            && self.is_project_type(receiver)
            && !self.is_trait(receiver);
        let position = if runs_default { 0 } else { own.decls.len() };
        own.decls.insert_from_slice(position, &added.decls);
        own.env = self.env_merge(own.env, added.env);
        own
    }

    /// The declarations of `name` in the body of a type, in all of its parts.
    pub fn body_decls(&mut self, ty: DeclRef, name: Name, namespace: Namespace) -> Decls {
        let body = self.decl(ty).body;
        if body == ScopeId::FILE {
            return Decls::new();
        }
        match self.unit(ty.file).space(body) {
            Some(space) => self.space_decls(space, name, namespace),
            None => self.own_decls(ty.file, body, name, namespace),
        }
    }
}
