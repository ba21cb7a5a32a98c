//! The imports of a whole project as one graph, and its cycles.

use fgd_facts::{FileId, UseId};

use super::{Import, Site, Timing};
use crate::{Graph, LinkRole};

/// One file's dependency on another, by the import that takes effect first. It borrows nothing, so
/// it can be cached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub from: FileId,
    pub to: FileId,
    pub timing: Timing,
    pub site: UseId,
}

/// Files that all import each other, directly or not.
#[derive(Clone, Debug)]
pub struct Cycle {
    /// The latest kind of import that it needs. With [`Timing::Load`], the files wait for each
    /// other as they load.
    pub timing: Timing,
    /// In the order of their paths.
    pub files: Vec<FileId>,
    /// Every dependency among them, by path.
    pub dependencies: Vec<Dependency>,
    /// Those of them without which no cycle of this timing would be left.
    pub closing: Vec<Dependency>,
}

impl Graph {
    /// Every pair of files of which the first imports the second, by path and then by line.
    pub fn dependencies(&self) -> Vec<Dependency> {
        let mut all = Vec::new();
        for file in self.files() {
            let first = all.len();
            for links in file
                .links
                .links
                .chunk_by(|link, next| link.target == next.target)
            {
                let imports = links
                    .iter()
                    .filter(|link| link.role == LinkRole::Dependency);
                let earliest = imports
                    .map(|link| {
                        (
                            Site {
                                file,
                                id: link.site,
                            }
                            .timing(),
                            link.site,
                        )
                    })
                    .min();
                all.extend(earliest.map(|(timing, site)| Dependency {
                    from: file.id(),
                    to: links[0].target.file,
                    timing,
                    site,
                }));
            }
            all[first..].sort_unstable_by_key(|dependency| {
                (
                    dependency.site,
                    self.file_by_id(dependency.to).map(|to| to.path()),
                )
            });
        }
        all
    }

    pub fn import(&self, dependency: Dependency) -> Option<Import<'_>> {
        let site = Site {
            file: self.file_by_id(dependency.from)?,
            id: dependency.site,
        };
        Some(Import {
            site,
            target: self.file_by_id(dependency.to)?,
        })
    }

    /// The cycles among [`Graph::dependencies`]: by timing, then largest first. A cycle that later
    /// imports make larger is given again at that timing.
    pub fn import_cycles(&self, dependencies: &[Dependency]) -> Vec<Cycle> {
        let files: Vec<usize> = self.ids.values().map(|id| id.index()).collect();
        let mut cycles = Vec::new();
        let mut earlier: Option<Vec<usize>> = None;
        for timing in [Timing::Load, Timing::Function, Timing::TypeOnly] {
            let counted = || {
                dependencies
                    .iter()
                    .filter(|dependency| dependency.timing <= timing)
            };
            let edges =
                counted().map(|dependency| (dependency.from.index(), dependency.to.index()));
            let Components {
                component,
                finished,
            } = Components::of(self.file_id_limit(), &files, edges);
            // Every dependency that counted before leads down this order; those that lead up close
            // the cycles.
            let order = earlier.as_ref().unwrap_or(&finished);
            let mut found: Vec<Option<Cycle>> = vec![None; files.len()];
            for &dependency in
                counted().filter(|edge| component[edge.from.index()] == component[edge.to.index()])
            {
                let empty = || Cycle {
                    timing,
                    files: Vec::new(),
                    dependencies: Vec::new(),
                    closing: Vec::new(),
                };
                let cycle = found[component[dependency.from.index()]].get_or_insert_with(empty);
                if cycle.files.last() != Some(&dependency.from) {
                    cycle.files.push(dependency.from);
                }
                cycle.dependencies.push(dependency);
                if order[dependency.to.index()] > order[dependency.from.index()] {
                    cycle.closing.push(dependency);
                }
            }
            cycles.extend(
                found
                    .into_iter()
                    .flatten()
                    .filter(|cycle| !cycle.closing.is_empty()),
            );
            earlier = Some(component);
        }
        let first_path = |cycle: &Cycle| self.file_by_id(cycle.files[0]).map(|file| file.path());
        cycles.sort_by_key(|cycle| {
            (
                cycle.timing,
                std::cmp::Reverse(cycle.files.len()),
                first_path(cycle),
            )
        });
        cycles
    }
}

/// The strongly connected components of a directed graph, by Tarjan's algorithm without recursion.
pub struct Components {
    /// By node. No edge leads to a component with a higher number.
    pub component: Vec<usize>,
    /// By node, when the search left it. Only an edge that closes a cycle leads to a node that was
    /// left later.
    finished: Vec<usize>,
}

impl Components {
    /// Nodes are numbers below `limit`; the search starts from each of `roots` in turn. The edges
    /// from one node must be adjacent.
    pub fn of(
        limit: usize,
        roots: &[usize],
        edges: impl Iterator<Item = (usize, usize)>,
    ) -> Components {
        const NONE: usize = usize::MAX;
        let mut targets = Vec::new();
        // By node, the range of `targets` that it has yet to follow.
        let mut unvisited = vec![0..0; limit];
        for (from, to) in edges {
            if unvisited[from].is_empty() {
                unvisited[from].start = targets.len();
            }
            targets.push(to);
            unvisited[from].end = targets.len();
        }
        let mut component = vec![NONE; limit];
        let mut finished = vec![0; limit];
        // By node, the earliest position in `open` that it reaches.
        let mut lowest = vec![NONE; limit];
        // The nodes that were entered and have no component yet.
        let mut open = Vec::new();
        let mut path = Vec::new();
        let mut components = 0;
        let mut clock = 0;
        for &root in roots {
            let mut entering = (lowest[root] == NONE).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    lowest[node] = open.len();
                    path.push((node, open.len()));
                    open.push(node);
                }
                let Some(&(node, position)) = path.last() else {
                    break;
                };
                match targets[unvisited[node].clone()].first() {
                    Some(&next) if lowest[next] == NONE => entering = Some(next),
                    Some(&next) => {
                        unvisited[node].start += 1;
                        if component[next] == NONE {
                            lowest[node] = lowest[node].min(lowest[next]);
                        }
                    }
                    None => {
                        path.pop();
                        finished[node] = clock;
                        clock += 1;
                        if lowest[node] == position {
                            open.drain(position..)
                                .for_each(|member| component[member] = components);
                            components += 1;
                        }
                    }
                }
            }
        }
        Components {
            component,
            finished,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_are_the_nodes_that_reach_each_other_in_every_graph_of_four_nodes() {
        for bits in 0..1_u32 << 16 {
            let has = |from: usize, to: usize| bits >> (4 * from + to) & 1 == 1;
            let pairs = || (0..4).flat_map(|from| (0..4).map(move |to| (from, to)));
            let mut reaches: [[bool; 4]; 4] =
                std::array::from_fn(|from| std::array::from_fn(|to| from == to || has(from, to)));
            for between in 0..4 {
                for (from, to) in pairs() {
                    reaches[from][to] |= reaches[from][between] && reaches[between][to];
                }
            }
            let Components {
                component,
                finished,
            } = Components::of(4, &[0, 1, 2, 3], pairs().filter(|&(a, b)| has(a, b)));
            for (a, b) in pairs() {
                assert_eq!(
                    component[a] == component[b],
                    reaches[a][b] && reaches[b][a],
                    "{bits:b}"
                );
                assert!(!has(a, b) || component[a] >= component[b], "{bits:b}");
                assert!(
                    !has(a, b) || finished[a] >= finished[b] || reaches[b][a],
                    "{bits:b}"
                );
            }
        }
    }
}
