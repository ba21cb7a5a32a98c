use fgd_facts::{DeclId, Detail, Facts, FileId, Name, Rules, Span, UseId};
use rustc_hash::FxHashSet;

use super::{Edge, Site, Symbol, SymbolId};
use crate::links::{Link, Links, Target};
use crate::postings::key;
use crate::unit::Unit;
use crate::{Graph, LinkRole, Verdict};

/// A source file.
#[derive(Clone, Copy)]
pub struct File<'g> {
    pub(super) graph: &'g Graph,
    pub(super) unit: &'g Unit,
    pub(super) links: &'g Links,
}

/// One file's dependency on another.
#[derive(Clone, Copy)]
pub struct Import<'g> {
    /// The import, in the file that depends.
    pub site: Site<'g>,
    pub target: File<'g>,
}

impl<'g> File<'g> {
    pub fn id(self) -> FileId {
        self.unit.id
    }

    pub fn path(self) -> &'g str {
        &self.unit.source.path
    }

    pub fn facts(self) -> &'g Facts {
        self.unit.facts()
    }

    pub fn rules(self) -> &'static Rules {
        self.unit.rules
    }

    /// The name that users know its language by.
    pub fn language(self) -> &'static str {
        self.graph
            .languages
            .find_lowered(self.path(), self.facts())
            .map_or("", |(_, (_, name))| name)
    }

    /// The symbol that stands for the file and owns its top-level code.
    pub fn module(self) -> Symbol<'g> {
        Symbol {
            file: self,
            decl: DeclId::MODULE,
        }
    }

    /// Its symbols in source order, the module left out.
    pub fn symbols(self) -> impl ExactSizeIterator<Item = Symbol<'g>> + DoubleEndedIterator {
        self.facts().details[1..].iter().map(move |detail| Symbol {
            file: self,
            decl: detail.decl,
        })
    }

    /// Its symbols of one name, in source order.
    pub(super) fn symbols_named(self, name: Name) -> impl Iterator<Item = Symbol<'g>> {
        let facts = self.facts();
        let name_of = |detail: &Detail| facts.name(facts[detail.decl].name);
        let details = self
            .unit
            .symbols_by_name
            .find(&facts.details[1..], name_of, name..=name);
        details.map(move |detail| Symbol {
            file: self,
            decl: detail.decl,
        })
    }

    /// Its symbols that belong directly to `parent`, wherever they are written, in source order.
    pub(super) fn symbols_of(self, parent: DeclId) -> impl Iterator<Item = Symbol<'g>> {
        let details = self.unit.symbols_by_parent.find(
            &self.facts().details[1..],
            |it| it.parent,
            parent..=parent,
        );
        details.map(move |detail| Symbol {
            file: self,
            decl: detail.decl,
        })
    }

    /// Every use in the file, in source order.
    pub fn sites(self) -> impl ExactSizeIterator<Item = Site<'g>> {
        (0..self.facts().uses.len() as u32).map(move |id| Site {
            file: self,
            id: UseId(id),
        })
    }

    /// The verdict of each use, in source order.
    pub fn verdicts(self) -> &'g [Verdict] {
        &self.links.verdicts
    }

    /// Every link from the file to a symbol, in source order.
    pub fn edges(self) -> Vec<Edge<'g>> {
        self.edges_where(|_| true)
    }

    /// The links from calls that have more or fewer arguments than their target takes, in source
    /// order.
    pub fn arity_mismatches(self) -> Vec<Edge<'g>> {
        let links = self.links.links.iter();
        self.edges_of(links.filter(|link| link.arity_mismatch), Vec::new())
    }

    /// The links from those uses that `wanted` accepts, in source order.
    pub fn edges_where(self, wanted: impl Fn(Site<'g>) -> bool) -> Vec<Edge<'g>> {
        let links = self.links.links.iter().filter(|link| {
            wanted(Site {
                file: self,
                id: link.site,
            })
        });
        self.edges_of(links, self.joined_edges(&wanted))
    }

    /// The links from the uses inside `span`, in source order.
    pub(super) fn edges_in(self, span: Span) -> Vec<Edge<'g>> {
        let offset = |link: &Link| self.facts()[link.site].offset;
        let links = self
            .links
            .by_offset
            .find(&self.links.links, offset, span.start..=span.end);
        let joined = self.joined_edges(|site| span.contains(site.data().offset));
        self.edges_of(links.filter(|link| span.contains(offset(link))), joined)
    }

    /// The links from those uses of `owner` itself that `wanted` accepts, in source order.
    pub(super) fn edges_from(
        self,
        owner: DeclId,
        wanted: impl Fn(Site<'g>) -> bool,
    ) -> Vec<Edge<'g>> {
        let links = self.links.by_owner.find(
            &self.links.links,
            |link| self.facts()[link.site].owner,
            owner..=owner,
        );
        let links = links.filter(|link| {
            wanted(Site {
                file: self,
                id: link.site,
            })
        });
        self.edges_of(links, Vec::new())
    }

    fn edges_of(
        self,
        links: impl Iterator<Item = &'g Link>,
        mut edges: Vec<Edge<'g>>,
    ) -> Vec<Edge<'g>> {
        let links = links.filter(|link| link.role != LinkRole::Dependency);
        edges.extend(links.filter_map(|link| self.edge(link)));
        let order = |edge: &Edge<'g>| (edge.role, edge.target.file.path(), edge.target.decl);
        edges.sort_unstable_by(|a, b| {
            a.site
                .id
                .cmp(&b.site.id)
                .then_with(|| order(a).cmp(&order(b)))
        });
        edges
    }

    /// Each symbol that the file links to, with the number of its links. In no particular order.
    pub fn targets(self) -> impl Iterator<Item = (SymbolId, usize)> {
        let groups = self.links.links.chunk_by(|a, b| a.target == b.target);
        groups.map(|links| {
            (
                SymbolId {
                    file: links[0].target.file,
                    key: links[0].target.key,
                },
                links.len(),
            )
        })
    }

    /// Its links to one symbol, in source order.
    pub(super) fn edges_to(self, target: Symbol<'g>) -> impl Iterator<Item = Edge<'g>> + use<'g> {
        let links = self
            .links
            .to(Target {
                file: target.file.id(),
                key: target.data().key,
            })
            .iter();
        links.map(move |link| self.edge_to(target, link))
    }

    fn edge(self, link: &Link) -> Option<Edge<'g>> {
        let target = self.graph.symbol(SymbolId {
            file: link.target.file,
            key: link.target.key,
        })?;
        Some(self.edge_to(target, link))
    }

    fn edge_to(self, target: Symbol<'g>, link: &Link) -> Edge<'g> {
        Edge {
            site: Site {
                file: self,
                id: link.site,
            },
            target,
            role: link.role,
            arity_mismatch: link.arity_mismatch,
            framework: link.framework,
        }
    }

    /// The project files that it imports, in source order. One statement can give several.
    pub fn imports(self) -> Vec<Import<'g>> {
        let links = self
            .links
            .links
            .iter()
            .filter(|link| link.role == LinkRole::Dependency);
        let import = |link: &Link| {
            Some(Import {
                site: Site {
                    file: self,
                    id: link.site,
                },
                target: self.graph.file_by_id(link.target.file)?,
            })
        };
        let mut imports: Vec<_> = links.filter_map(import).collect();
        imports.sort_unstable_by_key(|import| (import.site.id, import.target.path()));
        imports
    }

    pub fn imports_file(self, other: File<'g>) -> bool {
        self.imports_of(other).next().is_some()
    }

    /// Its imports that draw on `other`, in source order.
    pub fn imports_of(self, other: File<'g>) -> impl Iterator<Item = Site<'g>> {
        self.edges_to(other.module())
            .filter(|edge| edge.role == LinkRole::Dependency)
            .map(|edge| edge.site)
    }

    /// The other files of its package that it uses, and those that use it: they need no import.
    /// Each by path.
    pub fn package_neighbours(self) -> (Vec<File<'g>>, Vec<File<'g>>) {
        let graph = self.graph;
        let space = self.unit.placement.space;
        if graph.declared.files(key::files_of(space)).nth(1).is_none() {
            return (Vec::new(), Vec::new());
        }
        let neighbours = |ids: FxHashSet<FileId>| {
            let mut files = graph.files_in_order(ids.into_iter());
            files.retain(|file| *file != self && file.unit.placement.space == space);
            files
        };
        let users = self
            .symbols()
            .flat_map(|symbol| graph.used.files(key::decl(self.id(), symbol.data().key)));
        (
            neighbours(self.targets().map(|(target, _)| target.file).collect()),
            neighbours(users.collect()),
        )
    }

    /// The imports of this file, by path and then by line.
    pub fn importers(self) -> Vec<Import<'g>> {
        let edges = self
            .module()
            .links_in(|_| true)
            .into_iter()
            .filter(|edge| edge.role == LinkRole::Dependency);
        edges
            .map(|edge| Import {
                site: edge.site,
                target: self,
            })
            .collect()
    }
}

impl PartialEq for File<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
