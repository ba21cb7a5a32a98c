//! `base.name`: the members of values, types and modules.

use fgd_facts::{DeclKind, Extensions, Module, Name, Namespace, OutsideMembers, ScopeId};

use crate::resolve::names::extensions::Applies;
use crate::resolve::types::outside::Provenance;
use crate::resolve::types::pool::Slice;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Question, Resolver};
use crate::unit::Origin;

/// The prelude types that hold the members of tuples and of functions, where a language has any.
pub const TUPLE: Name = Name::of("Tuple");
const FUNCTION: Name = Name::of("Function");
/// A prelude type with this member stands for several types, of which some may be the project's.
const OPEN_ENDED: Name = Name::of("__getattr__");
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
pub struct MemberQuery {
    pub name: Name,
    pub namespace: Namespace,
    /// What `Self` is in the member's types.
    pub receiver: Ty,
    pub through_type: bool,
}

impl MemberQuery {
    fn on(self, receiver: Ty) -> MemberQuery {
        MemberQuery { receiver, ..self }
    }

    fn through_type(self) -> MemberQuery {
        MemberQuery {
            through_type: true,
            ..self
        }
    }
}

impl Resolver<'_> {
    pub fn member(&mut self, base: Ty, name: Name, namespace: Namespace) -> Ty {
        if matches!(base, Ty::Unknown | Ty::Nothing) {
            return Ty::Unknown;
        }
        let wanted = MemberQuery {
            name,
            namespace,
            receiver: base,
            through_type: false,
        };
        self.ask(Question::Member(base, name, namespace), |this| {
            this.find_member(base, wanted)
        })
    }

    fn member_of(&mut self, base: Ty, wanted: MemberQuery) -> Ty {
        self.deeper(|this| this.find_member(base, wanted))
            .unwrap_or(Ty::Unknown)
    }

    fn find_member(&mut self, base: Ty, wanted: MemberQuery) -> Ty {
        let MemberQuery {
            name, namespace, ..
        } = wanted;
        match base {
            Ty::Module(Module::Space(space)) => self.module_member(space, name, namespace),
            Ty::Summarised { summary, rest } => {
                self.summarised_member(summary, rest, name, namespace)
            }
            Ty::Unknown | Ty::Nothing | Ty::Unbound(_) | Ty::TooWide | Ty::Module(_) => Ty::Unknown,
            Ty::External(_, provenance) => self.external_member(base, provenance, wanted),
            Ty::Standard(own) => self
                .extension_member(Ty::External(own, Provenance::Scope), wanted.through_type())
                .known()
                .unwrap_or_else(|| self.standard_member(name, namespace)),
            Ty::Type(instance) => {
                let instance = self.expand(self.only(instance));
                self.member_of(instance, wanted.on(instance).through_type())
            }
            Ty::Instance { .. } => self.instance_member(base, wanted),
            Ty::Super(decl) => self.super_member(decl, wanted),
            Ty::Param(_) | Ty::Projection { .. } => self.bound_member(base, wanted),
            Ty::Union(cases) => {
                self.first_known(cases, |this, case| this.member_of(case, wanted.on(case)))
            }
            Ty::Intersection(parts) => {
                self.first_known(parts, |this, part| this.member_of(part, wanted))
            }
            Ty::Tuple(items) => self.tuple_member(items, wanted),
            Ty::Decls { .. } if name == self.rules.call_member => base,
            Ty::Decls { .. } => {
                let function = self.builtin_instance(FUNCTION, &[]);
                self.member_of(function, wanted)
            }
        }
    }

    /// The member of a value whose type is a type parameter or `Self`.
    fn bound_member(&mut self, base: Ty, wanted: MemberQuery) -> Ty {
        let bound = self.bound(base);
        let found = self.member_of(bound, wanted);
        if found.is_declared() {
            return found;
        }
        // A bound from outside the project is likelier to have the member than an unproved
        // extension.
        let least = if found.is_known() {
            Applies::Yes
        } else {
            Applies::Maybe
        };
        let added = self.blanket_member(base, wanted, least);
        let found = added.known().or(found.known());
        found.unwrap_or_else(|| self.member_from_below(base, wanted.name))
    }

    fn tuple_member(&mut self, items: Slice<Ty>, wanted: MemberQuery) -> Ty {
        let items = self.ty_lists.copied(items);
        if let Some(position) = POSITIONS.iter().position(|&name| name == wanted.name) {
            return items.get(position).copied().unwrap_or(Ty::Unknown);
        }
        let element = self.union(&items);
        let tuple = self.builtin_instance(TUPLE, &[element]);
        self.member_of(tuple, wanted)
    }

    fn instance_member(&mut self, instance: Ty, wanted: MemberQuery) -> Ty {
        let ancestors = self.ancestry(instance);
        if let Some(found) = self.inherited_member(&ancestors, wanted).known() {
            return found;
        }
        for &ancestor in &ancestors {
            if let Some(found) = self.mapped_member(ancestor, wanted) {
                return found;
            }
            if let Some(found) = self.trait_member(ancestor, wanted).known() {
                return found;
            }
        }
        if let Some(found) = self.blanket_member(instance, wanted, Applies::Yes).known() {
            return found;
        }
        let dereferenced = self.dereferenced_member(instance, wanted);
        if let Some(found) = dereferenced
            && found.is_declared()
        {
            return found;
        }
        let unproved = self.blanket_member(instance, wanted, Applies::Maybe);
        if let Some(found) = unproved.known().or(dereferenced) {
            return found;
        }
        if let Some(root) = self.root_instance()
            && let Some(found) = self.inherited_member(&[root], wanted).known()
        {
            return found;
        }
        self.unseen_member(&ancestors, wanted)
    }

    /// A member that no ancestor declares, as one of them whose declarations are incomplete may
    /// have it.
    fn unseen_member(&mut self, ancestors: &[Ty], wanted: MemberQuery) -> Ty {
        let own = ancestors[0];
        let is_project_class = self.is_project_type(own) && !self.is_trait(own);
        let holder = ancestors.iter().find(|&&ancestor| match ancestor {
            // A summary's type literal only joins a few members to the project's type.
            Ty::Instance { decl, .. }
                if self.decl(decl).kind == DeclKind::Object && self.is_in_summary(decl) =>
            {
                false
            }
            // `class Owner implements Serializable` gains no members by that.
            Ty::Instance { decl, .. } if !self.origin(decl.file).is_complete() => {
                !(is_project_class && self.is_marker_interface(decl))
            }
            _ => ancestor.is_external(),
        });
        // `self.render()` may be a method that only a subclass defines.
        let may_be_below = self.rules.outside_members == OutsideMembers::Forwarded
            && is_project_class
            && matches!(wanted.receiver, Ty::Param(_));
        let provenance = match holder {
            None => return Ty::Unknown,
            Some(Ty::External(_, Provenance::Value)) => Provenance::Doubtful,
            Some(&holder) if self.is_stand_in(holder, wanted.receiver) => Provenance::Doubtful,
            Some(_) if may_be_below => Provenance::Doubtful,
            Some(_) => Provenance::Value,
        };
        Ty::External(wanted.name, provenance)
    }

    /// Whether the prelude type `holder` only stands in for the real type of `receiver`, as `Model`
    /// does for the target of a `ForeignKey` that was not found.
    fn is_stand_in(&mut self, holder: Ty, receiver: Ty) -> bool {
        let Some(decl) = holder.instance_decl() else {
            return false;
        };
        if !self.has_dynamic_classes() || self.origin(decl.file) != Origin::Prelude {
            return false;
        }
        matches!(receiver, Ty::Param(param) if param.file == decl.file)
            || !self
                .body_decls(decl, OPEN_ENDED, Namespace::all())
                .is_empty()
    }

    fn is_marker_interface(&mut self, ty: DeclRef) -> bool {
        let decl = self.decl(ty);
        let (members, _) = self.facts(ty.file).bindings(decl.body);
        decl.kind == DeclKind::Interface && (decl.body == ScopeId::FILE || members.is_empty())
    }

    /// The member of what `instance` dereferences to, if it does: `Box<Cart>` has those of `Cart`.
    fn dereferenced_member(&mut self, instance: Ty, wanted: MemberQuery) -> Option<Ty> {
        let deref = self.rules.deref_member?;
        if deref == wanted.name || wanted.through_type {
            return None;
        }
        let declared @ Ty::Decls { .. } = self.member(instance, deref, Namespace::all()) else {
            return None;
        };
        let target = self.value_of(declared);
        let target = self.instance_of(target);
        (target != instance).then(|| self.member(target, wanted.name, wanted.namespace))
    }

    fn external_member(&mut self, ty: Ty, base: Provenance, wanted: MemberQuery) -> Ty {
        let mut added = self.extension_member(ty, wanted);
        if !added.is_known() && self.rules.extensions == Extensions::TraitScoped {
            added = self.blanket_member(ty, wanted, Applies::Maybe);
        }
        added
            .known()
            .unwrap_or_else(|| self.outside_member(base, wanted.name, wanted.namespace))
    }

    fn super_member(&mut self, decl: DeclRef, wanted: MemberQuery) -> Ty {
        let own = self.self_instance(decl);
        let ancestors = self.ancestry(own);
        let above = &ancestors[1..];
        // A supertype that is not read may have the member, and it would be found first.
        let first_unread = above.iter().position(|ancestor| ancestor.is_external());
        let (read, unread) = above.split_at(first_unread.unwrap_or(above.len()));
        let found = self.inherited_member(read, wanted.on(Ty::Param(decl)));
        if found.is_known() || (unread.is_empty() && !read.is_empty()) {
            return found;
        }
        match unread.first() {
            Some(base) if base.is_nameless() => Ty::External(wanted.name, Provenance::Doubtful),
            _ => Ty::External(wanted.name, Provenance::Value),
        }
    }
}
