//! `get_graph`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fgd_toolkit::catalogue::GetGraph;
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Answer, Document, Format, Hint, MAX_ANSWER_BYTES, Reply, ToolError, line};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::graph::{Graph, Item};
use crate::reader::{Reader, fitting, plain};
use crate::search::Matcher;

/// Up to this size, without its spacing, a graph is returned whole.
const WHOLE_BYTES: usize = 24_000;
const PAGE_BYTES: usize = MAX_ANSWER_BYTES - 6000;
const METADATA_BYTES: usize = 2000;
const KINDS_SHOWN: usize = 12;

pub fn get_graph(arguments: GetGraph, reader: &Reader<'_>) -> Result<Reply, ToolError> {
    let index = reader.index()?;
    let entry = index.require(&arguments.id)?;
    let failed = |cause| {
        let id = plain(entry.id());
        let status = plain(entry.status());
        let failure = format!("The graph of {id} (status {status}) cannot be fetched: {cause}. ");
        ToolError::failed((failure, Hint::tool("list_repos"), " shows the others."))
    };
    let text = reader.graph(entry).map_err(failed)?;
    let GetGraph { limit, offset, .. } = &arguments;
    let kind = arguments.kind.as_deref().unwrap_or_default();
    let query = arguments.query.as_deref().unwrap_or_default();
    let node = &arguments.node.clone().unwrap_or_default();
    let is_filtered =
        !(kind.is_empty() && query.is_empty() && node.is_empty()) || *offset > 0 || limit.is_some();
    if !is_filtered && let Some(whole) = whole(&text, reader) {
        return Ok(whole);
    }

    let graph = Graph::parse(&text).map_err(failed)?;
    let matcher = match query.trim() {
        "" => None,
        _ => Some(Matcher::new(query)?),
    };
    let fits_query = |item: &Item| match &matcher {
        Some(matcher) => matcher.best(item).is_some(),
        None => true,
    };
    let is_of_kind = |item: &Item| kind.is_empty() || item.kind().eq_ignore_ascii_case(kind);
    let mut matching = Vec::new();
    let node_kinds = count_kinds(&graph.nodes, |json, item| {
        if node.is_empty() && is_of_kind(item) && fits_query(item) {
            matching.push(json);
        }
    });
    let edge_kinds = count_kinds(&graph.edges, |json, item| {
        if !node.is_empty() && is_of_kind(item) && item.ends().contains(node) {
            matching.push(json);
        }
    });
    let is_the_node = |item: &Item| item.key() == *node || item.text("id") == Some(node);
    if !node.is_empty()
        && matching.is_empty()
        && !graph.nodes.iter().any(|json| is_the_node(&Item::of(json)))
    {
        return Err(ToolError::not_found(format!(
            "The graph has no node `{}`. Find its full name with `query`.",
            plain(node)
        )));
    }
    let page = matching
        .iter()
        .skip(*offset)
        .take(limit.unwrap_or(50).max(1));
    let items = fitting(page.map(|json| Item::of(json)), PAGE_BYTES);
    let metadata = ["metadata", "manifest"]
        .iter()
        .find_map(|key| graph.top.get(*key).copied());
    Ok(reader.reply(&Summary {
        summary: true,
        entry: entry.pick(&["id", "format", "graph_url", "status", "source_sha"]),
        metadata: metadata
            .filter(|json| json.get().len() <= METADATA_BYTES)
            .map(Item::of),
        nodes_count: graph.nodes.len(),
        edges_count: graph.edges.len(),
        node_kinds,
        edge_kinds,
        total: matching.len(),
        next_offset: Some(offset.saturating_add(items.len())).filter(|&next| next < matching.len()),
        page: if node.is_empty() {
            Page::Nodes(items)
        } else {
            Page::Edges(items)
        },
    }))
}

/// The graph as compact JSON, in either view, if it is small.
fn whole(text: &[u8], reader: &Reader<'_>) -> Option<Reply> {
    if text.len() > 8 * WHOLE_BYTES {
        return None;
    }
    let mut graph: Value = serde_json::from_slice(text).ok()?;
    if graph.to_string().len() > WHOLE_BYTES {
        return None;
    }
    let stale = reader.stale();
    if stale.is_empty() {
        return Some(Reply::json(&graph));
    }
    if reader.caller.settings.format == Format::Json {
        graph
            .as_object_mut()?
            .insert("stale".into(), serde_json::json!(stale));
        return Some(Reply::json(&graph));
    }
    let mut out = Document::default();
    stale.iter().for_each(|stale| line!(&mut out, "{stale}"));
    out.line(graph.to_string());
    Some(Reply::document(out))
}

/// The commonest kinds. `visit` sees each item, so that it is parsed once.
fn count_kinds<'t>(
    items: &[&'t RawValue],
    mut visit: impl FnMut(&'t RawValue, &Item),
) -> Map<String, Value> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for json in items {
        let item = Item::of(json);
        *counts.entry(item.kind()).or_default() += 1;
        visit(json, &item);
    }
    counts.remove("");
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts
        .into_iter()
        .take(KINDS_SHOWN)
        .map(|(kind, count)| (plain(&kind), count.into()))
        .collect()
}

#[derive(Serialize)]
struct Summary {
    summary: bool,
    #[serde(flatten)]
    entry: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<Item>,
    nodes_count: usize,
    edges_count: usize,
    node_kinds: Map<String, Value>,
    edge_kinds: Map<String, Value>,
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Page {
    Nodes(Vec<Item>),
    Edges(Vec<Item>),
}

impl Answer for Summary {
    fn write(&self, out: &mut Document) {
        line!(
            out,
            "{}",
            self.entry
                .values()
                .filter_map(Value::as_str)
                .map(plain)
                .collect::<Vec<_>>()
                .join("  ")
        );
        for (count, noun, kinds) in [
            (self.nodes_count, "node", &self.node_kinds),
            (self.edges_count, "edge", &self.edge_kinds),
        ] {
            let kinds: Vec<_> = kinds
                .iter()
                .map(|(kind, count)| format!("{kind} {count}"))
                .collect();
            line!(
                out,
                "{}{}{}",
                counted(count, noun),
                if kinds.is_empty() { "" } else { ": " },
                joined(&kinds)
            );
        }
        match &self.page {
            Page::Nodes(nodes) => {
                line!(
                    out,
                    "{} of {} (filter with kind or query; node gives one node's edges)",
                    nodes.len(),
                    counted(self.total, "matching node")
                );
                nodes.iter().for_each(|node| line!(out, "  {}", node.row()));
            }
            Page::Edges(edges) => {
                line!(
                    out,
                    "{} of {}",
                    edges.len(),
                    counted(self.total, "matching edge")
                );
                for edge in edges {
                    let [source, target] = edge.ends().map(|end| plain(&end));
                    line!(out, "  {source} {} {target}", plain(&edge.kind()));
                }
            }
        }
        if let Some(next) = self.next_offset {
            out.line(("more: ", Hint::default().with("offset", next)));
        }
    }
}
