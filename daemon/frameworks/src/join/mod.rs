//! Connects what files provide with what files consume, across a project.

mod mounts;
mod table;
mod templates;
mod url;

use fgd_graph::Graph;
use fgd_graph::wiring::{FrameworkLink, Joined, Provider};
use rustc_hash::FxHashMap;

pub use self::mounts::join_with_slash;
pub use self::table::{Matches, RouteTable};
pub use self::url::{METHODS, is_request};

pub fn join(graph: &Graph) -> Joined {
    let files = graph.wired_files();
    let routes = mounts::whole_routes(&files);
    let table = RouteTable::new(&routes);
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
            let matches = table.routes_to(&request.destination);
            for position in matches.routes {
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
    Joined::new(routes, links)
}
