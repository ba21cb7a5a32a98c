//! Gives each route its whole pattern, by following its router up through the mounts.

use fgd_facts::{FileId, Name};
use fgd_graph::wiring::{Mount, PathJoin, Place, Route, Wiring};
use rustc_hash::FxHashMap;

use super::templates::filled_patterns;

/// A router that is mounted in more ways than this is listed under the first ones.
const MAX_MOUNT_POINTS: usize = 32;

/// In the order of their files and lines.
pub fn whole_routes(files: &[(FileId, &Wiring)]) -> Vec<Route> {
    let tree = MountTree::new(files);
    let mut routes: Vec<Route> = Vec::new();
    for (_, wiring) in files {
        for declared in &wiring.routes {
            let first = routes.len();
            for point in tree.mount_points(&declared.place, &declared.path) {
                for pattern in point.patterns(declared.join) {
                    let route = Route {
                        framework: declared.framework,
                        methods: declared.methods.clone(),
                        pattern,
                        name: whole_name(&point.namespaces, &declared.name),
                        handler: declared.handler,
                    };
                    if !routes[first..].contains(&route) {
                        routes.push(route);
                    }
                }
            }
        }
    }
    routes
}

struct MountTree<'w> {
    by_child: FxHashMap<Name, Vec<&'w Mount>>,
}

/// One way from a router up to a root. Each list starts with the innermost.
#[derive(Clone, Default)]
struct MountPoint<'w> {
    parts: Vec<&'w str>,
    namespaces: Vec<&'w str>,
    routers: Vec<Name>,
}

impl<'w> MountTree<'w> {
    fn new(files: &[(FileId, &'w Wiring)]) -> MountTree<'w> {
        let mut by_child: FxHashMap<Name, Vec<&Mount>> = FxHashMap::default();
        for mount in files.iter().flat_map(|(_, wiring)| &wiring.mounts) {
            let mounts = by_child.entry(mount.child).or_default();
            if mount.parent.router != mount.child && !mounts.contains(&mount) {
                mounts.push(mount);
            }
        }
        for mounts in by_child.values_mut() {
            if mounts.iter().any(|mount| !mount.is_fallback) {
                mounts.retain(|mount| !mount.is_fallback);
            }
        }
        MountTree { by_child }
    }

    fn mount_points(&self, place: &'w Place, path: &'w str) -> Vec<MountPoint<'w>> {
        let start = MountPoint {
            parts: vec![path],
            ..MountPoint::default()
        };
        let mut points = Vec::new();
        self.climb(place, start, &mut points);
        points
    }

    fn climb(&self, place: &'w Place, mut below: MountPoint<'w>, found: &mut Vec<MountPoint<'w>>) {
        below.routers.push(place.router);
        below.namespaces.push(&place.namespace);
        let mounts = self.by_child.get(&place.router).into_iter().flatten();
        let mut is_root = true;
        for mount in mounts.filter(|mount| !below.routers.contains(&mount.parent.router)) {
            if found.len() >= MAX_MOUNT_POINTS {
                return;
            }
            is_root = false;
            let mut point = below.clone();
            if !mount.replaces_prefix {
                point.parts.push(&place.prefix);
            }
            if !mount.except.iter().any(|path| point.is_at(path)) {
                point.parts.push(&mount.prefix);
            }
            point.namespaces.push(&mount.namespace);
            self.climb(&mount.parent, point, found);
        }
        if is_root {
            below.parts.push(&place.prefix);
            found.push(below);
        }
    }
}

impl MountPoint<'_> {
    fn patterns(&self, join: PathJoin) -> Vec<String> {
        match join {
            PathJoin::Slash => vec![with_slashes(&self.parts)],
            PathJoin::Verbatim => vec![verbatim(&self.parts)],
            // With no template above it, no request reaches the handler.
            PathJoin::Values if self.parts[1..].iter().all(|part| part.is_empty()) => Vec::new(),
            PathJoin::Values => filled_patterns(&with_slashes(&self.parts[1..]), self.parts[0]),
        }
    }

    fn is_at(&self, path: &str) -> bool {
        with_slashes(&self.parts).trim_matches('/') == path.trim_matches('/')
    }
}

/// `parts` starts with the innermost.
fn with_slashes(parts: &[&str]) -> String {
    let parts = parts.iter().rev();
    parts.fold("/".to_owned(), |all, part| join_with_slash(&all, part))
}

fn verbatim(parts: &[&str]) -> String {
    parts.iter().rev().fold(String::new(), |all, part| {
        // Only the first of several regular expressions keeps its anchor.
        let anchor = if all.is_empty() { "" } else { "^" };
        all + part.strip_prefix(anchor).unwrap_or(part)
    })
}

/// Two parts of a path with one slash between them.
pub fn join_with_slash(outer: &str, inner: &str) -> String {
    if inner.is_empty() {
        return outer.to_owned();
    }
    let outer = outer.trim_end_matches('/');
    format!("{outer}/{}", inner.trim_start_matches('/'))
}

/// `shop:cart` is `shop.cart` too: frameworks differ in the separator, and names are compared
/// without it.
fn whole_name(namespaces: &[&str], name: &str) -> String {
    if name.is_empty() {
        return String::new();
    }
    let parts = namespaces.iter().rev().chain([&name]);
    let parts = parts.map(|part| part.trim_end_matches(['.', ':']));
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    parts.join(".")
}
