//! Members, supertypes and subtypes, read off the links when they are asked for.

use fgd_facts::{DeclKind, Flags, Name, UseKind};
use rustc_hash::FxHashSet;

use super::Symbol;
use crate::postings::key;
use crate::{LinkRole, Verdict};

/// The name and the parameter count of a method.
pub(super) type Shape<'g> = (&'g str, usize);

impl<'g> Symbol<'g> {
    /// The type that it is a member of, also when it is written in an extension.
    pub fn declaring_type(self) -> Option<Symbol<'g>> {
        let parent = self.parent()?;
        (parent.kind().is_type() || parent.kind() == DeclKind::Extension).then(|| parent.extended())
    }

    /// Its declaring type, then that type's ancestors.
    pub fn declaring_lineage(self) -> Vec<Symbol<'g>> {
        self.declaring_type()
            .into_iter()
            .flat_map(|ty| std::iter::once(ty).chain(ty.ancestors()))
            .collect()
    }

    /// For an extension of a project type, that type. Otherwise the symbol itself.
    pub(super) fn extended(self) -> Symbol<'g> {
        if self.kind() != DeclKind::Extension {
            return self;
        }
        self.named_by(UseKind::Attaches)
            .into_iter()
            .next()
            .unwrap_or(self)
    }

    pub(super) fn named_by(self, kind: UseKind) -> Vec<Symbol<'g>> {
        let edges = self.file.edges_from(self.decl, |site| site.kind() == kind);
        edges
            .into_iter()
            .filter(|edge| edge.role == LinkRole::Direct)
            .map(|edge| edge.target)
            .collect()
    }

    /// The type's own declaration, its other parts, and its extensions.
    pub(super) fn bodies(self) -> Vec<Symbol<'g>> {
        let graph = self.file.graph;
        let mut bodies = vec![self];
        if self.flags().contains(Flags::OPEN) {
            let space = |symbol: Symbol<'g>| symbol.file.unit.space(symbol.data().body);
            let parts = graph.symbols_named(self.name()).into_iter();
            bodies.extend(parts.filter(|&part| part != self && space(part) == space(self)));
        }
        let parts = bodies.len();
        let extending = key::extensions(self.file.rules().realm, self.name_hash());
        for file in graph.files_in_order(graph.declared.files(extending)) {
            for part in 0..parts {
                let attached = file
                    .edges_to(bodies[part])
                    .filter(|edge| edge.site.kind() == UseKind::Attaches);
                bodies.extend(attached.map(|edge| edge.site.owner()));
            }
        }
        bodies
    }

    /// The members of a type, wherever they are written. Inherited ones are left out.
    pub fn members(self) -> Vec<Symbol<'g>> {
        self.bodies()
            .into_iter()
            .flat_map(|body| body.file.symbols_of(body.decl))
            .collect()
    }

    /// The project types that it directly extends or implements.
    pub fn supertypes(self) -> Vec<Symbol<'g>> {
        let mut supertypes = self.written_supertypes();
        if self.is_structural() && self.kind() != DeclKind::Interface && self.kind().is_type() {
            let shapes = self.shapes();
            let declared = sorted(&shapes)
                .into_iter()
                .flat_map(|shape| self.requirements_shaped(shape));
            let interfaces = distinct(declared.filter_map(Symbol::parent));
            supertypes.extend(
                interfaces
                    .into_iter()
                    .filter(|interface| interface.shapes().is_subset(&shapes)),
            );
        }
        distinct(supertypes)
    }

    /// The project types that it is declared to extend or implement, at any height, nearest first.
    pub fn ancestors(self) -> Vec<Symbol<'g>> {
        self.closure(Symbol::written_supertypes).collect()
    }

    pub(super) fn written_supertypes(self) -> Vec<Symbol<'g>> {
        let bodies = self.bodies().into_iter().filter(|body| body.has_bases());
        bodies
            .flat_map(|body| body.named_by(UseKind::Extends))
            .collect()
    }

    /// The names of the types outside the project that it or an ancestor extends or implements.
    pub fn outside_supertypes(self) -> Vec<&'g str> {
        let bodies = std::iter::once(self)
            .chain(self.ancestors())
            .flat_map(Symbol::bodies)
            .filter(|body| body.has_bases());
        let bases = bodies.flat_map(|body| {
            body.sites()
                .filter(move |site| site.kind() == UseKind::Extends && site.owner() == body)
        });
        bases
            .filter(|site| site.verdict() != Verdict::Resolved)
            .map(|site| site.name())
            .collect()
    }

    pub(super) fn has_bases(self) -> bool {
        !self.file.facts().list(self.data().bases).is_empty()
    }

    /// The types that directly extend or implement it. A type outside the project is shown as its
    /// extension.
    pub fn subtypes(self) -> Vec<Symbol<'g>> {
        let mut subtypes = self.written_subtypes();
        if self.is_structural() && self.kind() == DeclKind::Interface {
            let required = self.shapes();
            // Every implementation has the rarest of the methods, as its own or through an embedded
            // type.
            let rarest = sorted(&required)
                .into_iter()
                .map(|shape| self.methods_shaped(shape))
                .min_by_key(Vec::len);
            let owners = distinct(
                rarest
                    .into_iter()
                    .flatten()
                    .filter_map(Symbol::declaring_type),
            );
            let concrete = owners
                .into_iter()
                .filter(|owner| owner.kind() != DeclKind::Interface);
            subtypes.extend(concrete.flat_map(|owner| owner.nearest_with(&required)));
        }
        distinct(subtypes)
    }

    pub(super) fn written_subtypes(self) -> Vec<Symbol<'g>> {
        let parts = self
            .bodies()
            .into_iter()
            .filter(|body| body.kind() != DeclKind::Extension);
        let extending =
            parts.flat_map(|part| part.links_in(|site| site.kind() == UseKind::Extends));
        extending
            .filter(|edge| edge.role != LinkRole::Dependency)
            .map(|edge| edge.site.owner().extended())
            .collect()
    }

    /// The type itself if it has all these methods; otherwise the types that embed it and do.
    pub(super) fn nearest_with(self, required: &FxHashSet<Shape<'g>>) -> Vec<Symbol<'g>> {
        let has_all = |ty: &Symbol<'g>| required.is_subset(&ty.shapes());
        if has_all(&self) {
            vec![self]
        } else {
            self.closure(Symbol::written_subtypes)
                .filter(has_all)
                .collect()
        }
    }

    /// The shape of each of its methods, inherited ones too.
    pub(super) fn shapes(self) -> FxHashSet<Shape<'g>> {
        let types = std::iter::once(self).chain(self.ancestors());
        types
            .flat_map(Symbol::members)
            .filter(|member| member.kind() == DeclKind::Method)
            .map(Symbol::shape)
            .collect()
    }

    pub(super) fn shape(self) -> Shape<'g> {
        (self.name(), self.file.facts().params(self.decl).count())
    }

    /// The methods of this shape in the symbol's realm.
    fn methods_shaped(self, shape: Shape<'_>) -> Vec<Symbol<'g>> {
        self.methods_under(key::symbols(Name::of(shape.0)), shape)
    }

    /// Those that an interface declares. They are few, even for a name that thousands of types
    /// have.
    pub(super) fn requirements_shaped(self, shape: Shape<'_>) -> Vec<Symbol<'g>> {
        let mut methods = self.methods_under(key::requirements(Name::of(shape.0)), shape);
        methods.retain(|method| method.is_in_interface());
        methods
    }

    fn methods_under(self, key: Name, shape: Shape<'_>) -> Vec<Symbol<'g>> {
        let graph = self.file.graph;
        let name = Name::of(shape.0);
        let files = graph.files_in_order(graph.declared.files(key)).into_iter();
        let named = files
            .filter(|file| file.rules().realm == self.file.rules().realm)
            .flat_map(|file| file.symbols_named(name));
        named
            .filter(|method| method.kind() == DeclKind::Method && method.shape() == shape)
            .collect()
    }

    /// All that `step` reaches from here, nearest first, the symbol itself left out.
    pub(super) fn closure(
        self,
        step: impl Fn(Symbol<'g>) -> Vec<Symbol<'g>>,
    ) -> impl Iterator<Item = Symbol<'g>> {
        let mut reached = vec![self];
        let mut seen = FxHashSet::from_iter([self]);
        let mut expanded = 0;
        let mut given = 0;
        std::iter::from_fn(move || {
            given += 1;
            while given >= reached.len() {
                let symbol = *reached.get(expanded)?;
                reached.extend(step(symbol).into_iter().filter(|&found| seen.insert(found)));
                expanded += 1;
            }
            Some(reached[given])
        })
    }
}

fn sorted<'g>(shapes: &FxHashSet<Shape<'g>>) -> Vec<Shape<'g>> {
    let mut shapes: Vec<_> = shapes.iter().copied().collect();
    shapes.sort_unstable();
    shapes
}

pub(super) fn distinct<'g>(symbols: impl IntoIterator<Item = Symbol<'g>>) -> Vec<Symbol<'g>> {
    let mut seen = FxHashSet::default();
    symbols
        .into_iter()
        .filter(|&symbol| seen.insert(symbol))
        .collect()
}
