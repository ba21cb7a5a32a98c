//! A trace: the tree of what one function leads to, through interfaces, events and requests. It
//! grows along the cheapest path first, so that rows and source go to the main flow.

mod steps;
mod text;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fgd_facts::path::Role;
use fgd_graph::{Edge, LinkRole, Site, Symbol};
use fgd_toolkit::{Context, MAX_SOURCE_BYTES, Passage, ToolError, is_request, registers};
use rustc_hash::FxHashSet;

use self::steps::{Step, steps_from, unproved_calls};

/// The helpers' bodies may take one part in this many of the budget.
const HELPERS_SHARE: usize = 6;
/// A body that does not fit is cut if this much room is left, and otherwise left out.
const WORTH_CUTTING: usize = 1500;

/// How far a trace goes.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub depth: usize,
    pub rows: usize,
    pub source_bytes: usize,
}

pub struct Trace<'c> {
    root: Symbol<'c>,
    /// The cheapest first, so each comes after its parent.
    nodes: Vec<Node<'c>>,
    /// The calls in the flow whose target may be a function of the project, and is not known.
    unproved: Vec<Site<'c>>,
    context: &'c Context<'c>,
    root_is_cut: bool,
}

#[derive(Clone, Copy)]
struct Node<'c> {
    step: Step<'c>,
    /// Its position in `nodes`; none for the root.
    parent: Option<usize>,
    depth: usize,
    has_source: bool,
    /// It leads to steps that the bounds left out.
    is_cut: bool,
}

impl<'c> Trace<'c> {
    pub fn of(
        root: Symbol<'c>,
        bounds: Bounds,
        context: &'c Context<'c>,
    ) -> Result<Trace<'c>, ToolError> {
        let mut trace = Trace {
            root,
            nodes: Vec::new(),
            unproved: Vec::new(),
            context,
            root_is_cut: false,
        };
        let mut frontier = Frontier::default();
        let mut listed = FxHashSet::from_iter([root]);
        trace.follow(None, 0, &mut frontier);
        while let Some((cost, node)) = frontier.pop() {
            context.check_cancelled()?;
            if listed.contains(&node.symbol()) {
                continue;
            }
            if trace.nodes.len() >= bounds.rows || node.depth > bounds.depth {
                match node.parent {
                    _ if node.step.is_helper => {}
                    Some(parent) => trace.nodes[parent].is_cut = true,
                    None => trace.root_is_cut = true,
                }
                continue;
            }
            listed.insert(node.symbol());
            trace.nodes.push(node);
            if !node.step.is_helper {
                trace.follow(Some(trace.nodes.len() - 1), cost, &mut frontier);
            }
        }
        trace.choose_source(bounds.source_bytes.min(MAX_SOURCE_BYTES));
        Ok(trace)
    }

    /// Adds the steps from a node, or from the root, to the frontier.
    fn follow(&mut self, parent: Option<usize>, cost: u32, frontier: &mut Frontier<'c>) {
        let caller = parent.map_or(self.root, |it| self.nodes[it].symbol());
        let steps = steps_from(caller);
        let is_followed = |site: &Site<'c>| steps.iter().any(|step| step.usage.site == *site);
        let graph = self.context.graph();
        let may_be_own = |site: &Site<'c>| {
            let namesakes = graph.symbols_named(site.name());
            let is_callable = |it: Symbol<'c>| it.kind().is_function() && it.role() != Role::Test;
            namesakes
                .into_iter()
                .any(|it| is_callable(it) && site.could_mean(it) && site.suits(it))
        };
        let unproved = unproved_calls(caller).filter(|site| !is_followed(site));
        self.unproved.extend(unproved.filter(may_be_own));
        for step in steps {
            let node = Node {
                step,
                parent,
                depth: parent.map_or(1, |it| self.nodes[it].depth + 1),
                has_source: false,
                is_cut: false,
            };
            frontier.push(cost + step.cost, node);
        }
    }

    /// Whole bodies explain more than many cut ones. The flow comes first, and what it leaves is
    /// not all spent on helpers.
    fn choose_source(&mut self, budget: usize) {
        let size_of = |symbol| Passage::body(symbol).size(self.context);
        let mut room = budget.saturating_sub(size_of(self.root).min(budget / 2));
        for node in self.nodes.iter_mut().filter(|it| !it.step.is_helper) {
            let size = size_of(node.symbol());
            node.has_source = size <= room || room >= WORTH_CUTTING;
            if node.has_source {
                room = room.saturating_sub(size.min(budget / 2));
            }
        }
        room = room.min(budget / HELPERS_SHARE);
        // What the end of the flow calls, such as `save`, says more than what its start does.
        let mut helpers = Vec::from_iter(self.nodes.iter_mut().filter(|it| it.step.is_helper));
        helpers.sort_by_key(|node| Reverse(node.depth));
        for node in helpers {
            if let Some(left) = room.checked_sub(size_of(node.symbol())) {
                node.has_source = true;
                room = left;
            }
        }
    }

    /// The positions of the nodes as a reader meets them: each before those that it leads to.
    fn in_reading_order(&self) -> Vec<usize> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        let mut waiting = Vec::new();
        let mut last_first = Vec::from_iter(0..self.nodes.len());
        last_first.sort_by_key(|&it| Reverse((self.nodes[it].step.usage.site.id, it)));
        for position in last_first {
            match self.nodes[position].parent {
                Some(parent) => children[parent].push(position),
                None => waiting.push(position),
            }
        }
        let mut order = Vec::new();
        while let Some(position) = waiting.pop() {
            order.push(position);
            waiting.append(&mut children[position]);
        }
        order
    }

    pub fn passages(&self) -> Vec<Passage> {
        let nodes = self.in_reading_order().into_iter().map(|it| self.nodes[it]);
        let shown = nodes.filter(|node| node.has_source);
        shown.map(|node| Passage::body(node.symbol())).collect()
    }

    /// The lines that make the root a route's handler, by its own name or else by its class's.
    fn registrations(&self) -> Vec<Site<'c>> {
        let mut named = [Some(self.root), self.root.declaring_type()]
            .into_iter()
            .flatten();
        let sites = named.find_map(|symbol| {
            let sites = product_edges(symbol).map(|edge| edge.site);
            let sites = sites.filter(|&site| registers(site, self.root));
            let mut sites = Vec::from_iter(sites);
            sites.dedup_by_key(|site| (site.file.id(), site.line()));
            (!sites.is_empty()).then_some(sites)
        });
        sites.unwrap_or_default()
    }

    /// The places in the product that send a request to the root, and those that may.
    fn senders(&self) -> (Vec<Site<'c>>, Vec<Site<'c>>) {
        let requests = product_edges(self.root).filter(|edge| is_request(edge.site));
        let (possible, proved): (Vec<_>, Vec<_>) =
            requests.partition(|edge| edge.role == LinkRole::Candidate);
        let sites = |edges: Vec<Edge<'c>>| edges.iter().map(|edge| edge.site).collect();
        (sites(proved), sites(possible))
    }
}

fn product_edges(symbol: Symbol<'_>) -> impl Iterator<Item = Edge<'_>> {
    let edges = symbol.incoming().into_iter();
    edges.filter(|edge| edge.site.is_use() && edge.site.owner().role() != Role::Test)
}

impl<'c> Node<'c> {
    fn symbol(self) -> Symbol<'c> {
        self.step.usage.target
    }
}

/// Gives the cheapest node first, and equal ones in the order of their arrival.
#[derive(Default)]
struct Frontier<'c> {
    waiting: BinaryHeap<Reverse<(u32, usize)>>,
    nodes: Vec<Node<'c>>,
}

impl<'c> Frontier<'c> {
    fn push(&mut self, cost: u32, node: Node<'c>) {
        self.waiting.push(Reverse((cost, self.nodes.len())));
        self.nodes.push(node);
    }

    fn pop(&mut self) -> Option<(u32, Node<'c>)> {
        let Reverse((cost, position)) = self.waiting.pop()?;
        Some((cost, self.nodes[position]))
    }
}
