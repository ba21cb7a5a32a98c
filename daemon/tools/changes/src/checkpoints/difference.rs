//! What appeared and what vanished between two states.

use std::collections::BTreeSet;

use fgd_toolkit::{Context, Mention};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Findings;
use fgd_diff::{Edge, FileState, State};
use fgd_diff::{Entry, Pairing, Row, Status};
use fgd_notes::dotted;

/// The kinds that FastGraph and fgd list alike.
const SHARED_KINDS: [&str; 8] = [
    "class",
    "interface",
    "struct",
    "trait",
    "enum",
    "function",
    "method",
    "constructor",
];

#[derive(Default)]
pub struct Difference<'a> {
    pub names_only: bool,
    pub rows: Vec<Row<'a>>,
    /// Each with the path of its file.
    pub added_edges: Vec<(&'a str, &'a Edge)>,
    pub removed_edges: Vec<(&'a str, &'a Edge)>,
    pub appeared: Vec<&'a [String]>,
    pub disappeared: Vec<&'a [String]>,
}

impl<'a> Difference<'a> {
    pub fn between(old: &'a State, new: &'a State, context: &Context<'_>) -> Difference<'a> {
        let files = |state: &'a State| {
            state
                .files
                .iter()
                .map(|(path, file)| (path.as_str(), file))
                .filter(|(path, _)| context.in_scope(path))
        };
        if old.names_only || new.names_only {
            return Difference {
                names_only: true,
                rows: by_name(files(old), files(new)),
                ..Difference::default()
            };
        }
        let edited = |state, other: &'a State| {
            let differs = move |(path, file): &(&str, &FileState)| {
                other
                    .files
                    .get(*path)
                    .is_none_or(|other| other.content != file.content)
            };
            files(state)
                .filter(differs)
                .map(|(path, file)| (path, file.outline.as_slice()))
        };
        let edges_beyond = |state, other: &'a State| {
            let beyond = |(path, file): (&'a str, &'a FileState)| {
                let others = other.files.get(path).map_or(&[][..], |other| &other.edges);
                let own = if file.edges == others {
                    &[][..]
                } else {
                    &file.edges
                };
                own.iter()
                    .filter(|edge| others.binary_search(edge).is_err())
                    .map(move |edge| (path, edge))
            };
            files(state).flat_map(beyond).collect()
        };
        let cycles_beyond = |state: &'a State, other: &'a State| {
            let others: BTreeSet<_> = other.cycles.iter().collect();
            let own = state
                .cycles
                .iter()
                .filter(|cycle| cycle.iter().any(|path| context.in_scope(path)));
            own.filter(|cycle| !others.contains(cycle))
                .map(Vec::as_slice)
                .collect()
        };
        Difference {
            names_only: false,
            rows: Pairing::of(edited(old, new), edited(new, old)).rows(),
            added_edges: edges_beyond(new, old),
            removed_edges: edges_beyond(old, new),
            appeared: cycles_beyond(new, old),
            disappeared: cycles_beyond(old, new),
        }
    }

    /// The live uses that are unresolved, in a symbol that had an edge to a symbol of that name
    /// which is gone.
    pub fn findings<'c>(&self, context: &'c Context<'c>) -> Findings<'c> {
        let gone = self.rows.iter().filter(|row| row.status <= Status::Moved);
        let gone: FxHashMap<_, _> = gone
            .filter_map(|row| {
                Some((
                    row.before?.key(),
                    (row, row.before?.item.fingerprint.last_name()),
                ))
            })
            .collect();
        let mut findings = Findings::default();
        for edges in self.removed_edges.chunk_by(|a, b| a.0 == b.0) {
            let lost = edges.iter().filter_map(|(_, edge)| {
                gone.get(&edge.to)
                    .map(|&(row, name)| ((edge.from.clone(), name), row))
            });
            let lost: FxHashMap<_, _> = lost.collect();
            let file = context
                .graph()
                .file(edges[0].0)
                .filter(|_| !lost.is_empty());
            for site in file
                .iter()
                .flat_map(|file| file.sites())
                .filter(|site| site.verdict() == fgd_graph::Verdict::Unknown)
            {
                if let Some(row) = lost.get(&(site.owner().qualified_name(), site.name())) {
                    findings.add(
                        true,
                        Mention::new(site, context),
                        row.status.label(),
                        row.reason(),
                    );
                }
            }
        }
        findings.sorted()
    }
}

fn by_name<'a>(
    old: impl Iterator<Item = (&'a str, &'a FileState)>,
    new: impl Iterator<Item = (&'a str, &'a FileState)>,
) -> Vec<Row<'a>> {
    let entries = |(path, file): (&'a str, &'a FileState)| {
        file.outline
            .iter()
            .skip(1)
            .map(move |item| Entry::member(path, item))
    };
    let (old, new): (Vec<_>, Vec<_>) = (
        old.flat_map(entries).collect(),
        new.flat_map(entries).collect(),
    );
    let mut rows = Vec::new();
    for (own, other, row) in [
        (&old, &new, Row::removed as fn(Entry<'a>) -> Row<'a>),
        (&new, &old, Row::added),
    ] {
        let others: FxHashSet<_> = other
            .iter()
            .map(|entry| (entry.path, dotted(entry.name())))
            .collect();
        let own = own
            .iter()
            .filter(|entry| SHARED_KINDS.contains(&&*entry.item.fingerprint.kind));
        let own = own.filter(|entry| !others.contains(&(entry.path, dotted(entry.name()))));
        rows.extend(own.copied().map(row));
    }
    rows.sort_by_key(|row| (row.symbol.path, row.symbol.item.line));
    rows
}
