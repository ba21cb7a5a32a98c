use std::hash::{Hash, Hasher};

use fgd_facts::path::{self, Role};
use fgd_facts::{Decl, DeclId, DeclKind, Detail, FileId, Flags, Name, UseId, UseKind};
use serde::{Deserialize, Serialize};

use super::{Edge, File, Site};
use crate::postings::key;
use crate::{LinkRole, Verdict};

/// A declaration that users can ask about.
#[derive(Clone, Copy, PartialEq)]
pub struct Symbol<'g> {
    pub file: File<'g>,
    pub decl: DeclId,
}

/// Names a symbol without borrowing the graph. It survives edits that keep the symbol's qualified
/// name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SymbolId {
    pub file: FileId,
    pub key: u32,
}

impl<'g> Symbol<'g> {
    pub fn id(self) -> SymbolId {
        SymbolId {
            file: self.file.id(),
            key: self.data().key,
        }
    }

    pub fn data(self) -> &'g Decl {
        &self.file.facts()[self.decl]
    }

    /// Its lines and spans.
    pub fn detail(self) -> &'g Detail {
        self.file
            .facts()
            .detail(self.decl)
            .expect("a symbol has a detail")
    }

    pub fn kind(self) -> DeclKind {
        self.data().kind
    }

    pub fn flags(self) -> Flags {
        self.data().flags
    }

    /// A module is named after the stem of its file.
    pub fn name(self) -> &'g str {
        if self.decl == DeclId::MODULE {
            path::stem(self.file.path())
        } else {
            self.file.facts().text(self.data().name)
        }
    }

    pub(super) fn name_hash(self) -> Name {
        self.file.facts().name(self.data().name)
    }

    /// Every symbol of the project that has its name, itself included.
    pub fn namesakes(self) -> Vec<Symbol<'g>> {
        self.file.graph.symbols_named(self.name())
    }

    /// The symbol that it is declared in; none at the top level.
    pub fn parent(self) -> Option<Symbol<'g>> {
        let parent = self.detail().parent;
        (parent != DeclId::MODULE).then_some(Symbol {
            file: self.file,
            decl: parent,
        })
    }

    /// The symbol, then those around it, innermost first.
    pub fn lineage(self) -> impl Iterator<Item = Symbol<'g>> + Clone {
        std::iter::successors(Some(self), |symbol| symbol.parent())
    }

    /// The names from the outermost symbol to this one, without package or file.
    pub fn name_parts(self) -> Vec<&'g str> {
        let mut parts: Vec<_> = self
            .lineage()
            .map(Symbol::name)
            .filter(|name| !name.is_empty())
            .collect();
        parts.reverse();
        parts
    }

    /// `Cart.total`, or `Cart::total` where the language writes so.
    pub fn qualified_name(self) -> String {
        self.name_parts().join(self.file.rules().separator)
    }

    /// Whether it is a test, or inside one, by the language's conventions.
    pub fn is_test(self) -> bool {
        self.lineage()
            .any(|symbol| symbol.flags().contains(Flags::TEST))
    }

    /// Whether it, or its whole file, is for another platform or configuration.
    pub fn is_inactive(self) -> bool {
        self.file.unit.is_inactive(self.decl)
    }

    /// The role of its file; [`Role::Test`] also for a test inside a product file.
    pub fn role(self) -> Role {
        if self.is_test() {
            Role::Test
        } else {
            path::role(self.file.path())
        }
    }

    /// Whether `other` is this symbol or is declared inside it.
    pub fn contains(self, other: Symbol<'g>) -> bool {
        (self.decl == DeclId::MODULE && self.file == other.file)
            || other.lineage().any(|outer| outer == self)
    }

    /// The symbols that are declared directly inside it, in source order.
    pub fn children(self) -> impl Iterator<Item = Symbol<'g>> {
        let details = &self.file.facts().details;
        let span = self.detail().span;
        let inside = details[1..]
            [details[1..].partition_point(|detail| detail.span.start < span.start)..]
            .iter();
        let inside = inside.take_while(move |detail| detail.span.start < span.end);
        let children = inside.filter(move |detail| detail.parent == self.decl);
        children.map(move |detail| Symbol {
            file: self.file,
            decl: detail.decl,
        })
    }

    /// Every use that reaches it, by path and then by line.
    pub fn incoming(self) -> Vec<Edge<'g>> {
        let mut edges = self.links_in(|_| true);
        edges.retain(|edge| edge.role != LinkRole::Dependency);
        edges.extend(self.joined_incoming());
        let linked = edges.len();
        edges.extend(self.incoming_as_alias());
        if edges.len() > linked || edges.iter().any(|edge| edge.framework.is_some()) {
            edges.sort_by_key(|edge| (edge.site.file.path(), edge.site.data().offset));
        }
        edges
    }

    /// How many files use it: a cheap measure of how central it is.
    pub fn using_files(self) -> usize {
        self.file
            .graph
            .used
            .files(key::decl(self.file.id(), self.data().key))
            .count()
    }

    /// The links to it from those uses that `wanted` accepts, by path and then by line.
    pub(super) fn links_in(self, wanted: impl Fn(Site<'g>) -> bool) -> Vec<Edge<'g>> {
        let graph = self.file.graph;
        let mut edges = Vec::new();
        for file in
            graph.files_in_order(graph.used.files(key::decl(self.file.id(), self.data().key)))
        {
            edges.extend(file.edges_to(self).filter(|edge| wanted(edge.site)));
        }
        edges
    }

    /// The prototypes and overload signatures of which it is the implementation.
    pub fn stubs(self) -> Vec<Symbol<'g>> {
        if !self.has_namesakes() {
            return Vec::new();
        }
        self.links_in(|site| site.kind() == UseKind::Declares)
            .iter()
            .map(|edge| edge.site.owner())
            .collect()
    }

    /// The unresolved uses of its name that could be of it.
    pub fn guessed_uses(self) -> Vec<Site<'g>> {
        Symbol::guessed_uses_of(&[self])
    }

    /// The unresolved uses that could be of one of these symbols, which share a name.
    pub fn guessed_uses_of(namesakes: &[Symbol<'g>]) -> Vec<Site<'g>> {
        let Some(first) = namesakes.first() else {
            return Vec::new();
        };
        let mut sites = first.file.graph.unknown_uses(first.name());
        sites.retain(|site| namesakes.iter().any(|&symbol| site.could_mean(symbol)));
        sites
    }

    /// The uses written anywhere inside it, in source order.
    pub fn sites(self) -> impl Iterator<Item = Site<'g>> {
        let uses = &self.file.facts().uses;
        let span = self.detail().span;
        let first = uses.partition_point(|site| site.offset < span.start);
        let end = uses.partition_point(|site| site.offset < span.end);
        (first as u32..end as u32).map(move |id| Site {
            file: self.file,
            id: UseId(id),
        })
    }

    /// The links from the uses written anywhere inside it, in source order.
    pub fn outgoing(self) -> Vec<Edge<'g>> {
        self.file.edges_in(self.detail().span)
    }

    /// For a prototype or an overload signature, the declaration with the body. Otherwise the
    /// symbol itself.
    pub fn implementation(self) -> Symbol<'g> {
        if !self.flags().contains(Flags::STUB) {
            return self;
        }
        let declares = |site: Site<'g>| {
            site.kind() == UseKind::Declares && site.verdict() == Verdict::Resolved
        };
        self.file
            .edges_from(self.decl, declares)
            .first()
            .map_or(self, |edge| edge.target)
    }
}

impl Eq for Symbol<'_> {}

impl Hash for Symbol<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file.id(), self.decl).hash(state);
    }
}
