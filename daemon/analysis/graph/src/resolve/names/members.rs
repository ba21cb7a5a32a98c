//! `base.name`: the members of values, types and modules.

use fgd_facts::{
    DeclKind, Extensions, Flags, Module, Name, Namespace, Overloads, ScopeId, Statics,
};

use crate::resolve::names::extensions::Applies;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver};

/// The prelude types that hold the members of tuples and of functions, where a language has any.
const TUPLE: Name = Name::of("Tuple");
const FUNCTION: Name = Name::of("Function");
/// The items of a tuple, as its members.
const POSITIONS: [Name; 6] = [
    Name::of("0"),
    Name::of("1"),
    Name::of("2"),
    Name::of("3"),
    Name::of("4"),
    Name::of("5"),
];

/// One look for a member.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub name: Name,
    pub namespace: Namespace,
    /// What `Self` is in the member's types.
    pub receiver: Ty,
    pub through_type: bool,
}

impl Resolver<'_> {
    pub fn member(&mut self, base: Ty, name: Name, namespace: Namespace) -> Ty {
        if matches!(base, Ty::Unknown | Ty::Nothing) {
            return Ty::Unknown;
        }
        self.ask(Question::Member(base, name, namespace), |this| {
            this.member_of(
                base,
                Wanted {
                    name,
                    namespace,
                    receiver: base,
                    through_type: false,
                },
            )
        })
    }

    pub fn member_of(&mut self, base: Ty, wanted: Wanted) -> Ty {
        self.deeper(|this| this.find_member(base, wanted))
            .unwrap_or(Ty::Unknown)
    }

    fn find_member(&mut self, base: Ty, wanted: Wanted) -> Ty {
        let Wanted {
            name, namespace, ..
        } = wanted;
        match base {
            Ty::Unknown | Ty::Nothing | Ty::Unbound(_) => Ty::Unknown,
            Ty::Module(Module::Space(space)) => self.space_member(space, name, namespace),
            Ty::Module(_) => Ty::Unknown,
            Ty::External(_) => self.external_member(base, wanted),
            Ty::Standard(own) => {
                match self
                    .extension_member(
                        Ty::External(own),
                        Wanted {
                            through_type: true,
                            ..wanted
                        },
                    )
                    .known()
                {
                    Some(added) => added,
                    None => self.standard_member(name, namespace),
                }
            }
            Ty::Type(instance) => {
                let instance = self.expand(self.only(instance));
                self.member_of(
                    instance,
                    Wanted {
                        receiver: instance,
                        through_type: true,
                        ..wanted
                    },
                )
            }
            Ty::Instance { .. } => self.instance_member(base, wanted),
            Ty::Super(decl) => self.super_member(decl, wanted),
            Ty::Param(_) | Ty::Projection { .. } => {
                let bound = self.bound(base);
                match self.member_of(bound, wanted).known() {
                    Some(found) if !found.is_external() => found,
                    found => {
                        // A bound from outside the project is likelier to have the member than an
                        // unproved extension.
                        let least = if found.is_some() {
                            Applies::Yes
                        } else {
                            Applies::Maybe
                        };
                        self.blanket_member(base, wanted, least)
                            .known()
                            .or(found)
                            .unwrap_or(Ty::Unknown)
                    }
                }
            }
            Ty::Union(parts) => self.first_known(parts, |this, part| {
                this.member_of(
                    part,
                    Wanted {
                        receiver: part,
                        ..wanted
                    },
                )
            }),
            Ty::Intersection(parts) => {
                self.first_known(parts, |this, part| this.member_of(part, wanted))
            }
            Ty::Tuple(items) => {
                let items = self.ty_lists.copied(items);
                if let Some(position) = POSITIONS.iter().position(|&position| position == name) {
                    return items.get(position).copied().unwrap_or(Ty::Unknown);
                }
                let element = self.union(&items);
                let tuple = self.builtin_instance(TUPLE, &[element]);
                self.member_of(tuple, wanted)
            }
            Ty::Decls { .. } if name == self.rules.call_member => base,
            Ty::Decls { .. } => {
                let function = self.builtin_instance(FUNCTION, &[]);
                self.member_of(function, wanted)
            }
        }
    }

    fn instance_member(&mut self, instance: Ty, wanted: Wanted) -> Ty {
        let ancestors = self.ancestry(instance);
        if let Some(found) = self.inherited_member(&ancestors, wanted).known() {
            return found;
        }
        for &ancestor in &ancestors {
            if let Some(found) = self.trait_member(ancestor, wanted).known() {
                return found;
            }
        }
        if let Some(found) = self.blanket_member(instance, wanted, Applies::Yes).known() {
            return found;
        }
        let behind = self.member_behind(instance, wanted);
        if let Some(found) = behind.filter(|found| found.is_known() && !found.is_external()) {
            return found;
        }
        if let Some(found) = self
            .blanket_member(instance, wanted, Applies::Maybe)
            .known()
            .or(behind)
        {
            return found;
        }
        let root = self
            .rules
            .root_type
            .map(|root| self.builtin_instance(root, &[]));
        if let Some(found) = root.and_then(|root| self.inherited_member(&[root], wanted).known()) {
            return found;
        }
        // The prelude declares only the members that calls chain through.
        let is_outside = |ancestor: &Ty| match ancestor {
            Ty::Instance { decl, .. } => self.graph.is_prelude(decl.file),
            other => other.is_external(),
        };
        if ancestors.iter().any(is_outside) {
            Ty::External(wanted.name)
        } else {
            Ty::Unknown
        }
    }

    /// The member of what `instance` dereferences to, if it does.
    fn member_behind(&mut self, instance: Ty, wanted: Wanted) -> Option<Ty> {
        let deref = self
            .rules
            .deref_member
            .filter(|&deref| deref != wanted.name && !wanted.through_type)?;
        let declared = self.member(instance, deref, Namespace::all());
        if !matches!(declared, Ty::Decls { .. }) {
            return None;
        }
        let target = self.value_of(declared);
        let target = self.instance_of(target);
        (target != instance).then(|| self.member(target, wanted.name, wanted.namespace))
    }

    fn external_member(&mut self, ty: Ty, wanted: Wanted) -> Ty {
        let mut added = self.extension_member(ty, wanted);
        if !added.is_known() && self.rules.extensions == Extensions::TraitScoped {
            added = self.blanket_member(ty, wanted, Applies::Maybe);
        }
        added.known().unwrap_or(Ty::External(wanted.name))
    }

    fn super_member(&mut self, decl: DeclRef, wanted: Wanted) -> Ty {
        let own = self.self_instance(decl);
        let ancestors = self.ancestry(own);
        let above = ancestors.get(1..).unwrap_or_default();
        // A supertype that cannot be seen into may have the member, and it would be found first.
        let seen = above
            .iter()
            .take_while(|ancestor| !ancestor.is_external())
            .count();
        match self.inherited_member(
            &above[..seen],
            Wanted {
                receiver: Ty::Param(decl),
                ..wanted
            },
        ) {
            found if found.is_known() => found,
            _ if seen < above.len() || above.is_empty() => Ty::External(wanted.name),
            _ => Ty::Unknown,
        }
    }

    /// The member of the nearest ancestor that has it, with the overloads of those above it.
    pub fn inherited_member(&mut self, ancestors: &[Ty], wanted: Wanted) -> Ty {
        let (mut decls, mut env) = (Decls::new(), Env::EMPTY);
        for (index, &ancestor) in ancestors.iter().enumerate() {
            let (own, own_env) = self.declared_member(ancestor, wanted);
            let Some(&first) = own.first() else { continue };
            if self.is_wanted_above(&own, &ancestors[index + 1..], wanted) {
                continue;
            }
            let first = self.decl(first);
            let is_overload =
                first.kind == DeclKind::Method && self.rules.overloads == Overloads::Distinct;
            let is_data = matches!(first.kind, DeclKind::Field | DeclKind::Variable);
            let is_untyped = is_data && own.iter().all(|&decl| !self.decl(decl).ty.is_known());
            match decls
                .first()
                .map(|&nearest| self.decl(nearest).kind.is_function())
            {
                Some(true) if !is_overload => continue,
                // An assignment in a subclass keeps the type that a base class declares.
                Some(false) if is_untyped => continue,
                _ => {}
            }
            decls.extend(own);
            env = self.env_merge(env, own_env);
            if !(is_overload || is_untyped) {
                break;
            }
        }
        if decls.len() > 1 && self.rules.overloads == Overloads::Signatures {
            let is_static =
                |this: &mut Self, decl: DeclRef| this.decl(decl).flags.contains(Flags::STATIC);
            if decls
                .iter()
                .any(|&decl| is_static(self, decl) == wanted.through_type)
            {
                decls.retain(|decl| is_static(self, *decl) == wanted.through_type);
            }
        }
        self.settle(decls, wanted.namespace, env, wanted.through_type)
    }

    /// A static member does not hide an inherited member of instances, nor the other way round.
    fn is_wanted_above(&mut self, own: &[DeclRef], above: &[Ty], wanted: Wanted) -> bool {
        let has_side = |this: &mut Self, decls: &[DeclRef]| {
            decls
                .iter()
                .any(|&decl| this.decl(decl).flags.contains(Flags::STATIC) == wanted.through_type)
        };
        self.rules.overloads == Overloads::Signatures
            && self.rules.statics != Statics::Separate
            && !has_side(self, own)
            && above.iter().any(|&ancestor| {
                let (inherited, _) = self.declared_member(ancestor, wanted);
                has_side(self, &inherited)
            })
    }

    /// The member as one type declares it, in its body or in an extension, and what its type
    /// parameters stand for.
    fn declared_member(&mut self, ty: Ty, wanted: Wanted) -> (Decls, Env) {
        if self.rules.statics == Statics::Separate && wanted.namespace == Namespace::CALL {
            return self.methods_on_side(ty, wanted);
        }
        if let Ty::Instance { decl, env } = ty {
            let decls = self.body_decls(decl, wanted.name, wanted.namespace);
            if let Some(&first) = decls.first() {
                let owner = self.owner(first);
                let env = self.env_with(env, &[(owner, wanted.receiver)]);
                return self.with_added_overloads(decls, env, ty, wanted);
            }
        }
        self.extension_decls(ty, wanted)
    }

    /// Where a function of an extension is one more overload of those in the type's body, all of
    /// them.
    fn with_added_overloads(
        &mut self,
        own: Decls,
        env: Env,
        ty: Ty,
        wanted: Wanted,
    ) -> (Decls, Env) {
        // With textual includes, an extension only defines what the body declares.
        if self.rules.overloads != Overloads::Distinct
            || self.rules.extensions == Extensions::OutOfLine
            || wanted.namespace == Namespace::TYPE
        {
            return (own, env);
        }
        let (added, added_env) = self.extension_decls(ty, wanted);
        if added.is_empty() {
            return (own, env);
        }
        // A concrete type that leaves a requirement out runs the default that an extension of the
        // interface gives.
        let receiver = self.bound(wanted.receiver);
        let is_default = self.decl(own[0]).flags.contains(Flags::ABSTRACT)
            && self.is_trait(ty)
            && self.is_project_type(receiver)
            && !self.is_trait(receiver);
        let (first, second) = if is_default {
            (added, own)
        } else {
            (own, added)
        };
        (
            first.into_iter().chain(second).collect(),
            self.env_merge(env, added_env),
        )
    }

    /// The declarations of `name` in the body of a type, in all of its parts.
    pub fn body_decls(&mut self, ty: DeclRef, name: Name, namespace: Namespace) -> Decls {
        let body = self.decl(ty).body;
        match self.unit(ty.file).space(body) {
            _ if body == ScopeId::FILE => Decls::new(),
            Some(space) => self.space_decls(space, name, namespace),
            None => self.own_decls(ty.file, body, name, namespace),
        }
    }
}
