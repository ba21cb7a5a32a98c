//! Supertypes, subtypes and overriding, read off the links when they are asked for.

use fgd_facts::{DeclKind, Flags, Overloads, UseKind};
use rustc_hash::FxHashSet;

use super::Symbol;
use crate::LinkRole;

impl<'g> Symbol<'g> {
    /// The type that it is a member of, also when it is written in an extension.
    pub fn declaring_type(self) -> Option<Symbol<'g>> {
        let parent = self.parent()?;
        (parent.kind().is_type() || parent.kind() == DeclKind::Extension).then(|| parent.extended())
    }

    /// For an extension of a project type, that type. Otherwise the symbol itself.
    fn extended(self) -> Symbol<'g> {
        if self.kind() != DeclKind::Extension {
            return self;
        }
        self.named_by(UseKind::Attaches).into_iter().next().unwrap_or(self)
    }

    fn named_by(self, kind: UseKind) -> Vec<Symbol<'g>> {
        let edges = self.file.edges_where(|site| site.kind() == kind && site.data().owner == self.decl);
        edges.into_iter().filter(|edge| edge.role == LinkRole::Direct).map(|edge| edge.target).collect()
    }

    fn naming(self, kind: UseKind) -> impl Iterator<Item = Symbol<'g>> {
        self.incoming().into_iter().filter(move |edge| edge.site.kind() == kind).map(|edge| edge.site.owner())
    }

    /// The type's own declaration, its other parts, and its extensions.
    fn bodies(self) -> Vec<Symbol<'g>> {
        let mut bodies = vec![self];
        if self.flags().contains(Flags::OPEN) {
            let space = |symbol: Symbol<'g>| symbol.file.unit.space(symbol.data().body);
            let parts = self.file.graph.symbols_named(self.name()).into_iter();
            bodies.extend(parts.filter(|&part| part != self && space(part) == space(self)));
        }
        bodies.extend(bodies.clone().into_iter().flat_map(|body| body.naming(UseKind::Attaches)));
        bodies
    }

    /// The members of a type, wherever they are written. Inherited ones are left out.
    pub fn members(self) -> Vec<Symbol<'g>> {
        let symbols = |body: Symbol<'g>| body.file.symbols().filter(move |member| member.detail().parent == body.decl);
        self.bodies().into_iter().flat_map(symbols).collect()
    }

    /// The project types that it directly extends or implements.
    pub fn supertypes(self) -> Vec<Symbol<'g>> {
        let mut supertypes = self.written_supertypes();
        if self.file.rules().structural_interfaces && self.kind() != DeclKind::Interface && self.kind().is_type() {
            let methods = self.method_names();
            let mut names: Vec<_> = methods.iter().copied().collect();
            names.sort_unstable();
            let declarers = distinct(names.into_iter().flat_map(|name| self.types_with_method(name)));
            let interfaces = declarers.into_iter().filter(|declarer| declarer.kind() == DeclKind::Interface);
            supertypes.extend(interfaces.filter(|interface| interface.method_names().is_subset(&methods)));
        }
        distinct(supertypes)
    }

    fn written_supertypes(self) -> Vec<Symbol<'g>> {
        self.bodies().into_iter().flat_map(|body| body.named_by(UseKind::Extends)).collect()
    }

    /// The types that directly extend or implement it. A type outside the project is shown as its extension.
    pub fn subtypes(self) -> Vec<Symbol<'g>> {
        let extending = self.bodies().into_iter().flat_map(|body| body.naming(UseKind::Extends));
        let mut subtypes: Vec<_> = extending.map(Symbol::extended).collect();
        if self.file.rules().structural_interfaces && self.kind() == DeclKind::Interface {
            let required = self.method_names();
            let mut names: Vec<_> = required.iter().copied().collect();
            names.sort_unstable();
            let declarers = distinct(names.into_iter().flat_map(|name| self.types_with_method(name)));
            let concrete = declarers.into_iter().filter(|declarer| declarer.kind() != DeclKind::Interface);
            subtypes.extend(concrete.filter(|candidate| required.is_subset(&candidate.method_names())));
        }
        distinct(subtypes)
    }

    /// The name and the parameter count of each of its methods, inherited ones too.
    fn method_names(self) -> FxHashSet<(&'g str, usize)> {
        let types = std::iter::once(self).chain(self.closure(Symbol::written_supertypes));
        let methods = types.flat_map(Symbol::members).filter(|member| member.kind() == DeclKind::Method);
        methods.map(|method| (method.name(), method.arity())).collect()
    }

    fn types_with_method(self, (name, arity): (&str, usize)) -> Vec<Symbol<'g>> {
        let methods = self.file.graph.symbols_named(name).into_iter().filter(|method| {
            method.kind() == DeclKind::Method
                && method.arity() == arity
                && method.file.rules().realm == self.file.rules().realm
        });
        methods.filter_map(Symbol::declaring_type).collect()
    }

    fn arity(self) -> usize {
        self.file.facts().params(self.decl).count()
    }

    /// The methods of supertypes that this method overrides or implements, nearest first.
    pub fn overridden(self) -> Vec<Symbol<'g>> {
        let Some(parent) = self.parent().filter(|_| self.can_override()) else { return Vec::new() };
        // A method in `impl Trait for Type` implements that trait alone.
        let traits = if parent.kind() == DeclKind::Extension { parent.named_by(UseKind::Extends) } else { Vec::new() };
        let adds_traits =
            parent.kind() == DeclKind::Extension && !parent.file.facts().list(parent.data().bases).is_empty();
        let above = if adds_traits { traits } else { parent.extended().closure(Symbol::supertypes) };
        self.counterparts(above)
    }

    /// The methods of subtypes, at any depth, that override or implement this method.
    pub fn overriders(self) -> Vec<Symbol<'g>> {
        let Some(owner) = self.declaring_type().filter(|_| self.can_override()) else { return Vec::new() };
        // Start from the methods of this name: there are far fewer of them than subtypes of a common base.
        let namesakes = self.file.graph.symbols_named(self.name()).into_iter();
        let namesakes: Vec<_> = namesakes.filter(|&other| other != self && other.can_override()).collect();
        if namesakes.is_empty() {
            return namesakes;
        }
        let below: FxHashSet<_> = owner.closure(Symbol::subtypes).into_iter().collect();
        let owners = namesakes.into_iter().filter_map(Symbol::declaring_type).filter(|owner| below.contains(owner));
        self.counterparts(distinct(owners))
    }

    fn can_override(self) -> bool {
        self.kind() == DeclKind::Method && !self.flags().intersects(Flags::PRIVATE | Flags::STATIC)
    }

    /// The methods of `types` that have this one's name and, where overloads differ, its parameters.
    fn counterparts(self, types: Vec<Symbol<'g>>) -> Vec<Symbol<'g>> {
        let has_overloads = self.file.rules().overloads == Overloads::Distinct;
        let counterparts = types.into_iter().flat_map(|ty| {
            let mut methods = ty.members();
            methods.retain(|method| method.name_hash() == self.name_hash() && method.can_override());
            if has_overloads {
                methods.retain(|method| method.arity() == self.arity());
                if methods.iter().any(|method| method.parameter_types() == self.parameter_types()) {
                    methods.retain(|method| method.parameter_types() == self.parameter_types());
                }
            }
            methods
        });
        distinct(counterparts.map(Symbol::implementation).filter(|&method| method != self))
    }

    /// The last name of each parameter's type, as written.
    fn parameter_types(self) -> Vec<&'g str> {
        let facts = self.file.facts();
        facts.params(self.decl).map(|param| facts.last_name(facts[param].ty)).collect()
    }

    /// All that `step` reaches from here, nearest first, the symbol itself left out.
    fn closure(self, step: impl Fn(Symbol<'g>) -> Vec<Symbol<'g>>) -> Vec<Symbol<'g>> {
        let (mut reached, mut seen, mut next) = (vec![self], FxHashSet::from_iter([self]), 0);
        while let Some(&symbol) = reached.get(next) {
            reached.extend(step(symbol).into_iter().filter(|&found| seen.insert(found)));
            next += 1;
        }
        reached.split_off(1)
    }
}

fn distinct<'g>(symbols: impl IntoIterator<Item = Symbol<'g>>) -> Vec<Symbol<'g>> {
    let mut seen = FxHashSet::default();
    symbols.into_iter().filter(|&symbol| seen.insert(symbol)).collect()
}
