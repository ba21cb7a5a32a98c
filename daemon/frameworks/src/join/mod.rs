//! Connects what files provide with what files consume, across a project.

mod mounts;
mod table;
mod templates;
mod url;

use fgd_graph::Graph;
use fgd_graph::wiring::{ChannelLinks, FrameworkLink, Provider};
use rustc_hash::FxHashMap;

pub use self::mounts::{join_with_slash, whole_routes};
pub use self::table::{Matches, RouteTable};
pub use self::url::{METHODS, is_request};

pub fn join(graph: &Graph) -> ChannelLinks {
    let files = graph.wired_files();
    let routes = graph.routes();
    let table = RouteTable::new(routes);
    // Tests send the same few requests many times over.
    let mut matched = FxHashMap::default();
    let mut providers: FxHashMap<_, Vec<&Provider>> = FxHashMap::default();
    for provider in files.iter().flat_map(|(_, wiring)| &wiring.providers) {
        providers.entry(provider.key).or_default().push(provider);
    }

    let mut links = Vec::new();

    for &(file, wiring) in &files {
        for consumer in &wiring.consumers {
            for provider in providers.get(&consumer.key).into_iter().flatten() {
                let link = FrameworkLink {
                    site: consumer.site,
                    target: provider.symbol,
                    framework: consumer.framework,
                    is_proved: consumer.is_proved && provider.is_proved,
                };
                links.push((file, link));
            }
        }
        for request in &wiring.requests {
            let destination = &request.destination;
            let matches = matched
                .entry(destination)
                .or_insert_with(|| table.routes_to(destination));
            for &position in &matches.routes {
                let route = &routes[position];
                let link = FrameworkLink {
                    site: request.site,
                    target: route.handler,
                    framework: request.framework.unwrap_or(route.framework),
                    is_proved: request.is_proved && matches.is_certain,
                };
                links.push((file, link));
            }
        }
    }
    ChannelLinks::new(links)
}
