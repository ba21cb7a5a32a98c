//! Which methods override which, and which calls can end up in an override.

use fgd_facts::{Conformance, DeclKind, Expr, Flags, Overloads, UseKind};
use rustc_hash::FxHashSet;

use super::hierarchy::distinct;
use super::{Site, Symbol};
use crate::postings::key;

impl<'g> Symbol<'g> {
    /// The methods of supertypes that this method overrides or implements, nearest first.
    pub fn overridden(self) -> Vec<Symbol<'g>> {
        let Some(parent) = self
            .parent()
            .filter(|_| self.can_override() && self.has_namesakes())
        else {
            return Vec::new();
        };
        if parent.adds_traits() {
            // A method in `impl Trait for Type` implements that trait alone.
            return self.counterparts(parent.named_by(UseKind::Extends));
        }
        let owner = parent.extended();
        let mut overridden = self.counterparts(owner.ancestors());
        if !overridden.is_empty() && parent != owner {
            // Where such a block has a method of this name, the trait's method is that one's to
            // implement.
            let rivals = self
                .counterparts(vec![owner])
                .into_iter()
                .filter(|rival| rival.parent().is_some_and(Symbol::adds_traits));
            let taken: Vec<_> = rivals.flat_map(Symbol::overridden).collect();
            overridden.retain(|method| !taken.contains(method));
        }
        if self.file.rules().conformance == Conformance::Structural
            && owner.kind() != DeclKind::Interface
        {
            let is_met =
                |interface: Symbol<'g>| !owner.nearest_with(&interface.shapes()).is_empty();
            overridden.extend(
                self.requirements_shaped(self.shape())
                    .into_iter()
                    .filter(|it| it.parent().is_some_and(is_met)),
            );
        }
        distinct(overridden)
    }

    /// The methods whose calls may run this one instead.
    pub fn dispatched_from(self) -> Vec<Symbol<'g>> {
        let mut overridden = self.overridden();
        overridden.retain(|method| method.dispatches());
        overridden
    }

    /// Whether a call of this method may run an override. A method of an embedded struct is only
    /// hidden by one.
    pub fn dispatches(self) -> bool {
        let in_interface = || {
            self.parent()
                .is_some_and(|parent| parent.kind() == DeclKind::Interface)
        };
        self.can_override()
            && (self.file.rules().conformance != Conformance::Structural || in_interface())
    }

    /// The methods of subtypes, at any depth, that override or implement this method.
    pub fn overriders(self) -> Vec<Symbol<'g>> {
        let Some(owner) = self
            .declaring_type()
            .filter(|_| self.can_override() && self.has_namesakes())
        else {
            return Vec::new();
        };
        let is_structural = self.file.rules().conformance == Conformance::Structural
            && owner.kind() == DeclKind::Interface;
        let mut below = owner.closure(Symbol::written_subtypes).peekable();
        if !is_structural && below.peek().is_none() {
            return Vec::new();
        }
        let mut namesakes = self.file.graph.symbols_named(self.name());
        namesakes.retain(|&other| {
            other != self
                && other.can_override()
                && other.file.rules().realm == self.file.rules().realm
        });
        // Looking up from a namesake costs more than looking down, unless the base has very many
        // subtypes.
        let nearest: FxHashSet<_> = below.take(namesakes.len()).collect();
        if !is_structural && nearest.len() < namesakes.len() {
            let names: FxHashSet<_> = nearest.iter().map(|ty| ty.name_hash()).collect();
            namesakes.retain(|other| {
                other
                    .parent()
                    .is_some_and(|parent| names.contains(&parent.name_hash()))
            });
        }
        let base = self.implementation();
        // A method of a type that is known to lie below is spared the walk through all its
        // ancestors.
        let is_below = |method: &Symbol<'g>| {
            let ty = if self.file.rules().conformance == Conformance::Structural {
                method.declaring_type()
            } else {
                method.parent()
            };
            !is_structural && ty.is_some_and(|ty| nearest.contains(&ty))
        };
        let overrides = |other: &Symbol<'g>| {
            if is_below(other) {
                other.counterparts(vec![owner])
            } else {
                other.overridden()
            }
            .contains(&base)
        };
        distinct(
            namesakes
                .into_iter()
                .map(Symbol::implementation)
                .filter(overrides),
        )
    }

    /// Whether it is one of several functions of one name in one scope, which differ in their
    /// parameters.
    pub fn is_overloaded(self) -> bool {
        let is_overload = |other: Symbol<'g>| {
            other.detail().parent == self.detail().parent
                && other.parameter_types() != self.parameter_types()
        };
        self.kind().is_function()
            && self.file.rules().overloads == Overloads::Distinct
            && self.namesakes_in_file().any(is_overload)
    }

    fn namesakes_in_file(self) -> impl Iterator<Item = Symbol<'g>> {
        self.file
            .symbols_named(self.name_hash())
            .filter(move |other| other.decl != self.decl)
    }

    /// Most methods have a name of their own, which spares them every look at the hierarchy.
    fn has_namesakes(self) -> bool {
        self.file
            .graph
            .declared
            .files(key::symbols(self.name_hash()))
            .nth(1)
            .is_some()
            || self.namesakes_in_file().next().is_some()
    }

    fn adds_traits(self) -> bool {
        self.kind() == DeclKind::Extension && self.has_bases()
    }

    fn can_override(self) -> bool {
        self.kind() == DeclKind::Method && !self.flags().intersects(Flags::PRIVATE | Flags::STATIC)
    }

    /// The methods of `types` that have this one's name and, where overloads differ, its
    /// parameters.
    fn counterparts(self, types: Vec<Symbol<'g>>) -> Vec<Symbol<'g>> {
        let has_overloads = self.file.rules().overloads == Overloads::Distinct;
        let counterparts = types.into_iter().flat_map(|ty| {
            let mut methods = ty.members();
            methods
                .retain(|method| method.name_hash() == self.name_hash() && method.can_override());
            if has_overloads {
                methods.retain(|method| method.shape() == self.shape());
                if methods
                    .iter()
                    .any(|method| method.parameter_types() == self.parameter_types())
                {
                    methods.retain(|method| method.parameter_types() == self.parameter_types());
                } else {
                    // Where an overload beside this one has the very parameters, that one is the
                    // override.
                    let beside = || {
                        self.namesakes_in_file()
                            .filter(|it| it.detail().parent == self.detail().parent)
                    };
                    methods.retain(|method| {
                        !beside().any(|it| it.parameter_types() == method.parameter_types())
                    });
                }
            }
            methods
        });
        distinct(
            counterparts
                .map(Symbol::implementation)
                .filter(|&method| method != self),
        )
    }

    /// The last name of each parameter's type, as written.
    fn parameter_types(self) -> Vec<&'g str> {
        let facts = self.file.facts();
        facts
            .params(self.decl)
            .map(|param| facts.last_name(facts[param].ty))
            .collect()
    }
}

impl<'g> Site<'g> {
    /// Whether this use of `method` runs no override, being written with `super` or with the name
    /// of the class.
    pub fn is_static_call(self, method: Symbol<'g>) -> bool {
        let (facts, Expr::Member { base: receiver, .. }) = (self.file.facts(), self.named()) else {
            return false;
        };
        let is_class =
            |ty: Symbol<'g>| ty.kind() != DeclKind::Trait && facts.last_name(receiver) == ty.name();
        match facts[receiver] {
            Expr::Super(_) => true,
            _ => {
                self.file.rules().conformance != Conformance::Structural
                    && method.parent().is_some_and(is_class)
            }
        }
    }

    /// Whether this use of the method `base` may run the override with this
    /// [`Symbol::declaring_lineage`]. On the receiver of an unrelated class, it cannot.
    pub fn can_dispatch(self, base: Symbol<'g>, lineage: &[Symbol<'g>]) -> bool {
        let facts = self.file.facts();
        let is_related = |ty: Symbol<'g>| !ty.kind().is_type() || lineage.contains(&ty);
        match self.named() {
            _ if self.is_static_call(base) => false,
            Expr::Member { base: receiver, .. } => match facts[receiver] {
                Expr::This(decl) if facts[decl].is_symbol() => is_related(
                    Symbol {
                        file: self.file,
                        decl,
                    }
                    .extended(),
                ),
                _ => true,
            },
            _ => {
                let mut around = self
                    .owner()
                    .lineage()
                    .filter_map(Symbol::declaring_type)
                    .peekable();
                around.peek().is_none() || around.any(is_related)
            }
        }
    }
}
