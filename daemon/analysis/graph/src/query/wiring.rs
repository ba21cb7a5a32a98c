//! Routes, and the edges that lead through a framework's channels.

use fgd_facts::FileId;

use super::{Edge, File, Site, Symbol};
use crate::postings::key;
use crate::wiring::{ChannelLinks, FrameworkId, FrameworkLink, Route, Wiring};
use crate::{Graph, LinkRole};

impl Graph {
    /// Every route, by the path and the line of its declaration.
    pub fn routes(&self) -> &[Route] {
        let mount = || self.frameworks.map(|all| all.routes(self));
        self.joined
            .routes
            .get_or_init(|| mount().unwrap_or_default())
    }

    /// The files in which a framework's rule found something to join, by path.
    pub fn wired_files(&self) -> Vec<(FileId, &Wiring)> {
        let files = self.files_in_order(self.used.files(key::WIRED));
        let wired = files
            .into_iter()
            .map(|file| Some((file.id(), file.wiring()?)));
        wired.flatten().collect()
    }

    pub fn framework_name(&self, framework: FrameworkId) -> &'static str {
        self.frameworks.map_or("", |all| all.name(framework))
    }

    fn channel_links(&self) -> &ChannelLinks {
        let join = || self.frameworks.map(|all| all.join(self));
        self.joined.links.get_or_init(|| join().unwrap_or_default())
    }

    fn joined_edge(&self, file: FileId, link: FrameworkLink) -> Option<Edge<'_>> {
        Some(Edge {
            site: Site {
                file: self.file_by_id(file)?,
                id: link.site,
            },
            target: self.symbol(link.target)?,
            role: LinkRole::of_framework(link.is_proved),
            arity_mismatch: false,
            framework: Some(link.framework),
        })
    }
}

impl<'g> File<'g> {
    pub fn wiring(self) -> Option<&'g Wiring> {
        self.links.wiring.as_deref()
    }

    /// The edges through channels from those of its uses that `wanted` accepts.
    pub(super) fn joined_edges(self, wanted: impl Fn(Site<'g>) -> bool) -> Vec<Edge<'g>> {
        let is_wanted = |id| wanted(Site { file: self, id });
        let mut sites = self.wiring().into_iter().flat_map(Wiring::consuming_sites);
        if !sites.any(is_wanted) {
            return Vec::new();
        }
        let links = &self.graph.channel_links().outgoing;
        let first = links.partition_point(|(file, _)| *file < self.id());
        let own = links[first..]
            .iter()
            .take_while(|(file, _)| *file == self.id());
        own.filter(|(_, link)| is_wanted(link.site))
            .filter_map(|&(file, link)| self.graph.joined_edge(file, link))
            .collect()
    }
}

impl<'g> Symbol<'g> {
    /// Whether it handles a route, an event or a message, so that a framework may call it.
    pub fn is_provided(self) -> bool {
        let graph = self.file.graph;
        let files = graph.used.files(key::provided(self.id()));
        let mut wirings = files.filter_map(|file| graph.file_by_id(file)?.wiring());
        wirings.any(|wiring| wiring.provided().any(|symbol| symbol == self.id()))
    }

    /// The routes that it handles.
    pub fn routes(self) -> Vec<&'g Route> {
        if !self.is_provided() {
            return Vec::new();
        }
        let routes = self.file.graph.routes().iter();
        routes.filter(|route| route.handler == self.id()).collect()
    }

    /// The edges that reach it through a channel.
    pub(super) fn joined_incoming(self) -> Vec<Edge<'g>> {
        if !self.is_provided() {
            return Vec::new();
        }
        let graph = self.file.graph;
        let links = &graph.channel_links().incoming;
        let first = links.partition_point(|(_, link)| link.target < self.id());
        let own = links[first..]
            .iter()
            .take_while(|(_, link)| link.target == self.id());
        own.filter_map(|&(file, link)| graph.joined_edge(file, link))
            .collect()
    }
}

impl Edge<'_> {
    /// The framework whose rule made this edge.
    pub fn rule(self) -> Option<&'static str> {
        Some(self.site.file.graph.framework_name(self.framework?))
    }
}
