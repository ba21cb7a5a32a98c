//! Which members override which.

use fgd_facts::{DeclKind, Flags, Form, Overloads, UseKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Symbol;
use super::hierarchy::distinct;
use crate::postings::key;

impl<'g> Symbol<'g> {
    /// The members of supertypes that this one overrides or implements, nearest first.
    pub fn overridden(self) -> Vec<Symbol<'g>> {
        self.overridden_among(Symbol::ancestors)
    }

    /// [`Symbol::overridden`], looking only at the supertypes that `above` gives for its type.
    fn overridden_among(
        self,
        above: impl FnOnce(Symbol<'g>) -> Vec<Symbol<'g>>,
    ) -> Vec<Symbol<'g>> {
        let Some(parent) = self.parent() else {
            return Vec::new();
        };
        if !self.can_override() || !self.has_namesakes() {
            return Vec::new();
        }
        if let implemented @ [_, ..] = &self.implemented_by_key()[..] {
            return implemented.to_vec();
        }
        if parent.adds_traits() {
            // A method in `impl Trait for Type` implements that trait alone.
            return self.counterparts(&parent.named_by(UseKind::Extends));
        }
        let owner = parent.extended();
        let mut overridden = self.counterparts(&above(owner));
        if !overridden.is_empty() && parent != owner {
            // Where such a block has a method of this name, the trait's method is that one's to
            // implement.
            let mut rivals = self.counterparts(&[owner]);
            rivals.retain(|rival| rival.parent().is_some_and(Symbol::adds_traits));
            let taken: Vec<_> = rivals.into_iter().flat_map(Symbol::overridden).collect();
            overridden.retain(|method| !taken.contains(method));
        }
        if self.is_structural() && owner.kind() != DeclKind::Interface {
            let is_met =
                |interface: Symbol<'g>| !owner.nearest_with(&interface.shapes()).is_empty();
            let mut required = self.requirements_shaped(self.shape());
            required.retain(|method| method.parent().is_some_and(is_met));
            overridden.extend(required);
        }
        distinct(overridden)
    }

    /// A method of a literal implements the member that its key stands for.
    ///
    /// ```ts
    /// const player: Player = { mute() {} };
    /// ```
    fn implemented_by_key(self) -> Vec<Symbol<'g>> {
        let name = self.detail().name;
        let mut at_name = self.file.facts().uses_at(name.start);
        if self.kind() != DeclKind::Method || at_name.next().is_none() {
            return Vec::new();
        }
        let mut edges = self.file.edges_in(name);
        edges.retain(|edge| edge.site.data().form == Form::Key && edge.target != self);
        distinct(edges.into_iter().map(|edge| edge.target))
    }

    /// On each path up the hierarchy, the nearest member that this one overrides. Unlike
    /// [`Symbol::overridden`], it costs the same at any depth of a chain.
    pub fn directly_overridden(self) -> Vec<Symbol<'g>> {
        self.overridden_among(|owner| {
            let supertypes = |ty: Symbol<'g>| {
                if ty == owner || self.counterparts(&[ty]).is_empty() {
                    ty.written_supertypes()
                } else {
                    Vec::new()
                }
            };
            owner.closure(supertypes).collect()
        })
    }

    /// The members of subtypes, at any depth, that override or implement this one.
    pub fn overriders(self) -> Vec<Symbol<'g>> {
        let Some(owner) = self.declaring_type() else {
            return Vec::new();
        };
        if !self.can_override() || !self.has_namesakes() {
            return Vec::new();
        }
        let is_requirement = self.is_structural() && owner.kind() == DeclKind::Interface;
        let mut below = owner.closure(Symbol::written_subtypes).peekable();
        if !is_requirement && below.peek().is_none() {
            return Vec::new();
        }
        let realm = self.file.rules().realm;
        let mut namesakes = self.file.graph.symbols_named(self.name());
        namesakes.retain(|&other| {
            other != self && other.can_override() && other.file.rules().realm == realm
        });
        // Looking up from a namesake costs more than looking down, unless the base has very many
        // subtypes.
        let nearest: FxHashSet<_> = below.take(namesakes.len()).collect();
        if !is_requirement && nearest.len() < namesakes.len() {
            let names: FxHashSet<_> = nearest.iter().map(|ty| ty.name_hash()).collect();
            let is_listed = |parent: Symbol<'g>| names.contains(&parent.name_hash());
            namesakes.retain(|other| other.parent().is_some_and(is_listed));
        }
        let mut subtypes = Subtypes::of(owner, nearest);
        let base = self.implementation();
        let overrides = |other: &Symbol<'g>| {
            let above = |ty| Vec::from_iter(subtypes.contains(ty).then_some(owner));
            other.overridden_among(above).contains(&base)
        };
        let bodies = namesakes.into_iter().map(Symbol::implementation);
        distinct(bodies.filter(overrides))
    }

    /// Whether it is one of several functions of one name in one scope, which differ in their
    /// parameters.
    pub fn is_overloaded(self) -> bool {
        let differs = |other: Symbol<'g>| other.parameter_types() != self.parameter_types();
        self.kind().is_function() && self.has_overloads() && self.namesakes_beside().any(differs)
    }

    fn has_overloads(self) -> bool {
        self.file.rules().overloads == Overloads::Distinct
    }

    fn namesakes_in_file(self) -> impl Iterator<Item = Symbol<'g>> {
        let named = self.file.symbols_named(self.name_hash());
        named.filter(move |other| other.decl != self.decl)
    }

    fn namesakes_beside(self) -> impl Iterator<Item = Symbol<'g>> {
        self.namesakes_in_file()
            .filter(move |other| other.detail().parent == self.detail().parent)
    }

    /// Most methods have a name of their own, which spares them every look at the hierarchy.
    pub(super) fn has_namesakes(self) -> bool {
        let declared = &self.file.graph.declared;
        let mut files = declared.files(key::symbols(self.name_hash()));
        files.nth(1).is_some() || self.namesakes_in_file().next().is_some()
    }

    fn adds_traits(self) -> bool {
        self.kind() == DeclKind::Extension && self.has_bases()
    }

    pub(super) fn can_override(self) -> bool {
        let is_member = match self.kind() {
            DeclKind::Method => true,
            DeclKind::Field => !self.is_structural(),
            _ => false,
        };
        is_member && !self.flags().intersects(Flags::PRIVATE | Flags::STATIC)
    }

    /// The members of `types` that have this one's name and, where overloads differ, its
    /// parameters.
    fn counterparts(self, types: &[Symbol<'g>]) -> Vec<Symbol<'g>> {
        let members = types.iter().flat_map(|&ty| self.counterparts_in(ty));
        let bodies = members.map(Symbol::implementation);
        distinct(bodies.filter(|&member| member != self))
    }

    fn counterparts_in(self, ty: Symbol<'g>) -> Vec<Symbol<'g>> {
        let mut members = ty.members();
        members.retain(|member| member.name_hash() == self.name_hash() && member.can_override());
        if !self.has_overloads() {
            return members;
        }
        // A field of a class is only hidden by its namesake in a subclass. An interface's
        // `int Total { get; }` is implemented.
        members.retain(|member| {
            let is_hidden = member.kind() == DeclKind::Field
                && !member.is_in_interface()
                && !member.flags().contains(Flags::ABSTRACT);
            !is_hidden && member.kind() == self.kind() && member.shape() == self.shape()
        });
        let is_exact = |member: &Symbol<'g>| member.parameter_types() == self.parameter_types();
        if members.iter().any(is_exact) {
            members.retain(is_exact);
        } else {
            // Where an overload beside this one has the very parameters, that one is the override.
            members.retain(|member| {
                let mut beside = self.namesakes_beside();
                !beside.any(|other| other.parameter_types() == member.parameter_types())
            });
        }
        members
    }

    /// The last name of each parameter's type, as written.
    fn parameter_types(self) -> Vec<&'g str> {
        let facts = self.file.facts();
        let params = facts.params(self.decl);
        params
            .map(|param| facts.last_name(facts[param].ty))
            .collect()
    }
}

/// Which types lie below one base. Each answer is kept, so a chain is walked once for all its
/// types.
struct Subtypes<'g> {
    /// The base, in all of its parts.
    parts: Vec<Symbol<'g>>,
    is_below: FxHashMap<Symbol<'g>, bool>,
}

impl<'g> Subtypes<'g> {
    fn of(base: Symbol<'g>, known: FxHashSet<Symbol<'g>>) -> Subtypes<'g> {
        Subtypes {
            parts: base.bodies(),
            is_below: known.into_iter().map(|ty| (ty, true)).collect(),
        }
    }

    fn contains(&mut self, ty: Symbol<'g>) -> bool {
        // The types on the way up, each with the supertypes that are left to try.
        let mut path: Vec<(Symbol<'g>, Vec<Symbol<'g>>)> = Vec::new();
        let mut next = ty;
        loop {
            let is_base = !path.is_empty() && self.parts.contains(&next);
            if is_base || self.is_below.get(&next) == Some(&true) {
                self.is_below.extend(path.iter().map(|&(ty, _)| (ty, true)));
                return true;
            }
            if self.is_below.insert(next, false).is_none() {
                path.push((next, next.written_supertypes()));
            }
            next = loop {
                let Some((_, untried)) = path.last_mut() else {
                    return false;
                };
                match untried.pop() {
                    Some(supertype) => break supertype,
                    None => path.pop(),
                };
            };
        }
    }
}
