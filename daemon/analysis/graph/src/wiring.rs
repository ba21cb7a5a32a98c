//! What frameworks add to the graph: links, routes, and the two sides of each channel.
//!
//! The graph stores these and knows no framework. A [`Frameworks`] works them out.

use std::sync::OnceLock;

use fgd_facts::{FileId, Name, UseId};
use serde::{Deserialize, Serialize};

use crate::{DeclRef, Graph, Inspector, SymbolId};

pub trait Frameworks: Sync {
    /// The name of its rule file, which labels its edges.
    fn name(&self, framework: FrameworkId) -> &'static str;

    /// Reads one file while it is resolved. It may look at other files only through `inspector`.
    fn wire(&self, inspector: &mut Inspector<'_, '_>) -> Wiring;

    /// What fills in a parameter of a test or of a decorated function, which has no written type.
    fn injection(&self, inspector: &mut Inspector<'_, '_>, param: DeclRef) -> Option<Injection>;

    /// Applies the mounts of all files to their routes. It runs when a query first needs them.
    fn routes(&self, graph: &Graph) -> Vec<Route>;

    /// Connects the requests and consumers of all files to what they reach. It runs when a query
    /// first needs such a link.
    fn join(&self, graph: &Graph) -> ChannelLinks;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FrameworkId(pub u8);

/// A parameter gets what one of some functions returns.
pub struct Injection {
    pub providers: Vec<DeclRef>,
    /// Standard types such as `Iterator<T>`, of which the parameter gets the `T`.
    pub wrappers: &'static [&'static str],
}

/// What frameworks make of one file.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wiring {
    /// They move to the file's other links, so they are not stored here.
    #[serde(skip)]
    pub links: Vec<FrameworkLink>,
    pub routes: Vec<RouteDeclaration>,
    pub mounts: Vec<Mount>,
    pub requests: Vec<Request>,
    pub providers: Vec<Provider>,
    pub consumers: Vec<Consumer>,
}

impl Wiring {
    /// The symbols that code in any file may reach through a channel.
    pub(crate) fn provided(&self) -> impl Iterator<Item = SymbolId> {
        let handlers = self.routes.iter().map(|route| route.handler);
        handlers.chain(self.providers.iter().map(|provider| provider.symbol))
    }

    /// The places from which a channel may lead on.
    pub(crate) fn consuming_sites(&self) -> impl Iterator<Item = UseId> {
        let requests = self.requests.iter().map(|request| request.site);
        requests.chain(self.consumers.iter().map(|consumer| consumer.site))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameworkLink {
    pub site: UseId,
    pub target: SymbolId,
    pub framework: FrameworkId,
    pub is_proved: bool,
}

/// A route as its file states it, before its router is mounted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RouteDeclaration {
    pub framework: FrameworkId,
    pub place: Place,
    pub path: String,
    pub join: PathJoin,
    /// In upper case. None stands for any.
    pub methods: Vec<String>,
    pub name: String,
    pub handler: SymbolId,
}

/// How a framework puts prefixes and a path together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PathJoin {
    /// With one slash before each part.
    #[default]
    Slash,
    /// As they are written.
    Verbatim,
    /// The prefixes are a pattern such as `{controller}/{action}`, and the path has its values:
    /// `controller=Home&action=Index`.
    Values,
}

/// A router, or a view of it under a prefix.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub router: Name,
    pub prefix: String,
    /// Goes before the names of routes.
    pub namespace: String,
}

impl Place {
    pub fn at(router: Name) -> Place {
        Place {
            router,
            ..Place::default()
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    pub parent: Place,
    pub child: Name,
    pub prefix: String,
    pub namespace: String,
    /// `prefix` takes the place of the child's own.
    pub replaces_prefix: bool,
    /// The paths below the child that do not get `prefix`.
    pub except: Vec<String>,
    /// It counts only when nothing else mounts the child.
    pub is_fallback: bool,
}

impl Mount {
    pub fn plain(parent: Place, child: Name) -> Mount {
        Mount {
            parent,
            child,
            ..Mount::default()
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub site: UseId,
    pub destination: Destination,
    /// The client's, where a rule knows it.
    pub framework: Option<FrameworkId>,
    pub is_proved: bool,
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Destination {
    Url {
        method: Option<String>,
        url: String,
    },
    /// By its name, as in Django's `reverse("cart")`.
    Route(String),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Provider {
    pub key: Name,
    pub symbol: SymbolId,
    pub is_proved: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Consumer {
    pub key: Name,
    pub site: UseId,
    pub framework: FrameworkId,
    pub is_proved: bool,
}

/// A route with every mount and prefix applied.
#[derive(Debug, PartialEq)]
pub struct Route {
    pub framework: FrameworkId,
    /// In upper case. None stands for any.
    pub methods: Vec<String>,
    pub pattern: String,
    pub name: String,
    pub handler: SymbolId,
}

/// What the wiring of all files adds up to. Each part is worked out when it is first needed.
#[derive(Default)]
pub(crate) struct Joined {
    pub routes: OnceLock<Vec<Route>>,
    pub links: OnceLock<ChannelLinks>,
}

/// The links that lead through a channel.
#[derive(Default)]
pub struct ChannelLinks {
    /// Sorted by target.
    pub(crate) incoming: Vec<(FileId, FrameworkLink)>,
    /// The same, sorted by file and site.
    pub(crate) outgoing: Vec<(FileId, FrameworkLink)>,
}

impl ChannelLinks {
    pub fn new(mut links: Vec<(FileId, FrameworkLink)>) -> ChannelLinks {
        links.sort_by_key(|&(file, link)| (file, link.site, link.target, !link.is_proved));
        links.dedup_by_key(|&mut (file, link)| (file, link.site, link.target));
        let mut incoming = links.clone();
        incoming.sort_by_key(|(_, link)| link.target);
        ChannelLinks {
            incoming,
            outgoing: links,
        }
    }
}

impl Route {
    /// `GET,POST /items/{id}`, or `* /items/{id}` for any method.
    pub fn request_line(&self) -> String {
        match self.methods.as_slice() {
            [] => format!("* {}", self.pattern),
            methods => format!("{} {}", methods.join(","), self.pattern),
        }
    }
}
