//! The project's graph as `code-review-graph@1`. It is walked twice and never held: once to measure
//! it against the registry's limits, once to write it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufWriter, Write};

use fgd_facts::path::Role;
use fgd_facts::{DeclId, DeclKind, Flags, UseKind};
use fgd_git::Checkout;
use fgd_graph::{File, LinkRole, Site, Symbol};
use fgd_toolkit::{Context, ToolError};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::json;

use crate::download::MAX_DOCUMENT_BYTES;

const MAX_NODES: usize = 100_000;
const MAX_EDGES: usize = 500_000;
const MAX_LABEL: usize = 4096;
/// Room for the stats, the metadata, and ids that are longer than when they were measured.
const SPARE_BYTES: usize = 64 << 10;
/// Left out, in this order, while the graph is over a limit.
const OPTIONAL_EDGES: [&str; 2] = ["TESTED_BY", "REFERENCES"];

const LICENCE: &str = "Registering this file with understand-quickly lets everyone redistribute \
     it and train models on it, and for the registry's owners that cannot be taken back. fgd \
     submits nothing.";

/// Writes the graph, or nothing when it is over a limit. Returns a notice for the user.
pub fn export_graph(context: &Context<'_>, out: &mut dyn Write) -> Result<String, ToolError> {
    if let Some(reason) = context.view.incompleteness() {
        return Err(ToolError::failed(format!(
            "Nothing was exported: the index is {reason}"
        )));
    }
    let export = Export::new(context);
    let mut sizes = export.measure()?;
    let mut omitted = Vec::new();
    for kind in OPTIONAL_EDGES {
        if sizes.excess().is_some() && sizes.edges.remove(kind).is_some() {
            omitted.push(kind);
        }
    }
    if let Some(excess) = sizes.excess() {
        return Err(ToolError::invalid(format!(
            "Nothing was exported: the graph has {excess}. Export one folder with --root, or \
             list what is not needed in .fastgraphignore."
        )));
    }
    let written = export.write(
        &sizes,
        &omitted,
        &mut BufWriter::with_capacity(1 << 16, out),
    );
    written
        .map_err(|error| ToolError::failed(format!("The export could not be written: {error}.")))?;
    let mut caveats = fgd_toolkit::Document::default();
    context.caveats(true).write(&mut caveats);
    let mut notice = String::from_iter(caveats.to_string().lines().flat_map(|line| [line, "\n"]));
    if !omitted.is_empty() {
        notice += &format!(
            "{} edges were left out to stay within the registry's limits.\n",
            omitted.join(" and ")
        );
    }
    Ok(format!(
        "{notice}Exported {} nodes and {} edges. {LICENCE}",
        count(&sizes.nodes),
        count(&sizes.edges)
    ))
}

struct Export<'c> {
    context: &'c Context<'c>,
    /// Numbers the later of the symbols that share a qualified name in a file.
    repeats: FxHashMap<Symbol<'c>, usize>,
}

#[derive(Serialize)]
struct Node<'c> {
    id: usize,
    kind: &'static str,
    name: &'c str,
    qualified_name: String,
    file_path: &'c str,
    line_start: u32,
    line_end: u32,
    language: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent_name: Option<&'c str>,
    is_test: bool,
    symbol_kind: &'static str,
}

#[derive(Serialize)]
struct Edge<'c> {
    id: usize,
    kind: &'static str,
    source: String,
    target: String,
    file_path: &'c str,
    line: u32,
    confidence: f32,
    confidence_tier: &'static str,
}

/// For each kind, how many there are and their bytes.
type Tally = BTreeMap<&'static str, (usize, usize)>;

#[derive(Default)]
struct Sizes {
    nodes: Tally,
    edges: Tally,
    longest_label: usize,
}

fn count(tally: &Tally) -> usize {
    tally.values().map(|(count, _)| count).sum()
}

impl Sizes {
    fn excess(&self) -> Option<String> {
        let bytes = self
            .nodes
            .values()
            .chain(self.edges.values())
            .map(|(_, bytes)| bytes)
            .sum::<usize>()
            + SPARE_BYTES;
        let limits = [
            (count(&self.nodes), MAX_NODES, "nodes"),
            (count(&self.edges), MAX_EDGES, "edges"),
            (bytes, MAX_DOCUMENT_BYTES, "bytes"),
            (self.longest_label, MAX_LABEL, "bytes in one name"),
        ];
        let (found, limit, what) = limits.into_iter().find(|(found, limit, _)| found > limit)?;
        Some(format!(
            "{found} {what}, and the registry takes at most {limit}"
        ))
    }
}

impl<'c> Export<'c> {
    fn new(context: &'c Context<'c>) -> Export<'c> {
        let mut export = Export {
            context,
            repeats: FxHashMap::default(),
        };
        for file in export.files() {
            let mut seen: FxHashMap<String, usize> = FxHashMap::default();
            for symbol in nodes_of(file).skip(1) {
                let number = *seen
                    .entry(symbol.qualified_name())
                    .and_modify(|number| *number += 1)
                    .or_insert(1);
                export
                    .repeats
                    .extend((number > 1).then_some((symbol, number)));
            }
        }
        export
    }

    fn files(&self) -> impl Iterator<Item = File<'c>> + use<'c> {
        let context = self.context;
        context
            .graph()
            .files()
            .filter(move |file| context.in_scope(file.path()))
    }

    fn measure(&self) -> Result<Sizes, ToolError> {
        fn add(tally: &mut Tally, kind: &'static str, row: &impl Serialize) {
            let (count, bytes) = tally.entry(kind).or_default();
            *count += 1;
            *bytes += serde_json::to_vec(row).map_or(0, |json| json.len()) + ",\n".len();
        }
        let mut sizes = Sizes::default();
        for file in self.files() {
            self.context.check_cancelled()?;
            for node in nodes_of(file)
                .map(|symbol| self.node(symbol, count(&sizes.nodes)))
                .collect::<Vec<_>>()
            {
                sizes.longest_label = sizes.longest_label.max(node.qualified_name.len());
                add(&mut sizes.nodes, node.kind, &node);
            }
            for edge in self.edges(file) {
                let edge = Edge {
                    id: count(&sizes.edges),
                    ..edge
                };
                add(&mut sizes.edges, edge.kind, &edge);
            }
        }
        Ok(sizes)
    }

    fn write(&self, sizes: &Sizes, omitted: &[&str], out: &mut impl Write) -> io::Result<()> {
        let mut metadata = json!({"generator": "fgd", "tool_version": env!("CARGO_PKG_VERSION"),
            "generated_at": format!("{:.0}", jiff::Timestamp::now())});
        let commit = Checkout::around(self.context.project.root())
            .and_then(|checkout| checkout.head().ok()?);
        if let Some(commit) = commit.filter(|commit| commit.len() == 40) {
            metadata["commit"] = commit.into();
        }
        if !omitted.is_empty() {
            metadata["omitted_edge_kinds"] = omitted.into();
        }
        let by_kind = |tally: &Tally| {
            tally
                .iter()
                .map(|(kind, (count, _))| (*kind, *count))
                .collect::<BTreeMap<_, _>>()
        };
        let stats = json!({"total_nodes": count(&sizes.nodes), "total_edges": count(&sizes.edges),
            "nodes_by_kind": by_kind(&sizes.nodes), "edges_by_kind": by_kind(&sizes.edges),
            "languages": self.files().map(File::language).collect::<BTreeSet<_>>(), "files_count": self.files().count()});

        write!(
            out,
            "{{\"metadata\":{metadata},\n\"stats\":{stats},\n\"nodes\":"
        )?;
        write_list(
            self.files()
                .flat_map(nodes_of)
                .zip(1..)
                .map(|(symbol, id)| self.node(symbol, id)),
            out,
        )?;
        write!(out, ",\n\"edges\":")?;
        let edges = self
            .files()
            .flat_map(|file| self.edges(file))
            .filter(|edge| !omitted.contains(&edge.kind));
        write_list(edges.zip(1..).map(|(edge, id)| Edge { id, ..edge }), out)?;
        writeln!(out, "}}")?;
        out.flush()
    }

    fn node(&self, symbol: Symbol<'c>, id: usize) -> Node<'c> {
        let is_file = symbol.decl == DeclId::MODULE;
        Node {
            id,
            kind: kind_of(symbol).unwrap_or("File"),
            name: if is_file {
                fgd_facts::path::file_name(symbol.file.path())
            } else {
                symbol.name()
            },
            qualified_name: self.name(symbol),
            file_path: symbol.file.path(),
            line_start: symbol.detail().first_line,
            line_end: symbol.detail().last_line,
            language: symbol.file.language(),
            parent_name: symbol.parent().map(Symbol::name),
            is_test: symbol.role() == Role::Test,
            symbol_kind: symbol.kind().label(),
        }
    }

    fn name(&self, symbol: Symbol<'c>) -> String {
        let path = symbol.file.path();
        match self.repeats.get(&symbol) {
            _ if symbol.decl == DeclId::MODULE => path.to_owned(),
            Some(number) => format!("{path}::{}#{number}", symbol.qualified_name()),
            None => format!("{path}::{}", symbol.qualified_name()),
        }
    }

    /// The edges that are written in a file, one of a kind between two nodes. Their ids are still
    /// 0.
    fn edges(&self, file: File<'c>) -> Vec<Edge<'c>> {
        let mut edges = Vec::new();
        let mut seen = FxHashSet::default();
        let mut add = |kind, source: Symbol<'c>, target: Symbol<'c>, line, role| {
            let in_scope = [source, target]
                .iter()
                .all(|end| self.context.in_scope(end.file.path()));
            if in_scope && seen.insert((kind, source, target)) {
                let (confidence, confidence_tier) = match role {
                    LinkRole::Direct | LinkRole::Dependency => (1.0, "EXTRACTED"),
                    LinkRole::Implied => (0.9, "INFERRED"),
                    LinkRole::Candidate => (0.5, "AMBIGUOUS"),
                };
                let source = self.name(source);
                let target = self.name(target);
                edges.push(Edge {
                    id: 0,
                    kind,
                    source,
                    target,
                    file_path: file.path(),
                    line,
                    confidence,
                    confidence_tier,
                });
            }
        };
        for symbol in nodes_of(file).skip(1) {
            let holder = symbol.parent().map_or(file.module(), node_around);
            add(
                "CONTAINS",
                holder,
                symbol,
                symbol.detail().line,
                LinkRole::Direct,
            );
        }
        for import in file.imports() {
            add(
                "IMPORTS_FROM",
                file.module(),
                import.target.module(),
                import.site.line(),
                LinkRole::Dependency,
            );
        }
        for edge in file
            .edges()
            .into_iter()
            .filter(|edge| kind_of(edge.target).is_some())
        {
            let source = node_around(edge.site.owner());
            let line = edge.site.line();
            let Some(kind) = edge_kind(edge.site, source, edge.target) else {
                continue;
            };
            add(kind, source, edge.target, line, edge.role);
            if kind == "CALLS"
                && kind_of(source) == Some("Test")
                && edge.target.role() != Role::Test
            {
                add("TESTED_BY", edge.target, source, line, edge.role);
            }
        }
        edges
    }
}

/// The format's name for a use of `target` in `source`. An import is an edge between files instead.
fn edge_kind(site: Site<'_>, source: Symbol<'_>, target: Symbol<'_>) -> Option<&'static str> {
    let is_contract =
        |symbol: Symbol<'_>| matches!(symbol.kind(), DeclKind::Interface | DeclKind::Trait);
    match site.kind() {
        UseKind::Import | UseKind::TypeImport | UseKind::Declares | UseKind::Attaches => None,
        UseKind::Extends if is_contract(target) && !is_contract(source) => Some("IMPLEMENTS"),
        UseKind::Extends => Some("INHERITS"),
        _ if site.is_call() => Some("CALLS"),
        _ => Some("REFERENCES"),
    }
}

/// The file, then its functions and types.
fn nodes_of(file: File<'_>) -> impl Iterator<Item = Symbol<'_>> {
    std::iter::once(file.module()).chain(file.symbols().filter(|&symbol| kind_of(symbol).is_some()))
}

/// The format has no node for a variable, a namespace or an `impl` block.
fn kind_of(symbol: Symbol<'_>) -> Option<&'static str> {
    match symbol.kind() {
        DeclKind::Class | DeclKind::Struct => Some("Class"),
        DeclKind::Interface | DeclKind::Trait | DeclKind::Enum | DeclKind::TypeAlias => {
            Some("Type")
        }
        kind if kind.is_function() && symbol.flags().contains(Flags::TEST) => Some("Test"),
        kind => kind.is_function().then_some("Function"),
    }
}

/// The innermost node around a symbol. An `impl` block stands for its type.
fn node_around(symbol: Symbol<'_>) -> Symbol<'_> {
    let outward = symbol
        .lineage()
        .flat_map(|outer| [Some(outer), outer.declaring_type()])
        .flatten();
    outward
        .into_iter()
        .find(|&outer| kind_of(outer).is_some())
        .unwrap_or(symbol.file.module())
}

/// One row to a line, so that a committed export gives readable diffs.
fn write_list(rows: impl Iterator<Item = impl Serialize>, out: &mut impl Write) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, row) in rows.enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &row)?;
    }
    out.write_all(b"\n]")
}
