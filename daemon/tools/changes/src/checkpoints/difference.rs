//! What appeared and what vanished between two states.

use std::collections::BTreeSet;

use fgd_diff::{Edge, Entry, FileState, Item, Pairing, Row, State, Status, dotted};
use fgd_graph::Verdict;
use fgd_toolkit::{Context, Mention, ToolError};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::findings::{Certainty, Finding, Findings};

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
    /// Import cycles.
    pub appeared: Vec<&'a [String]>,
    pub disappeared: Vec<&'a [String]>,
}

/// One state, within the call's subfolder, and what it has that the other lacks.
struct Side<'a, 'c> {
    own: &'a State,
    other: &'a State,
    context: &'c Context<'c>,
}

impl<'a> Difference<'a> {
    pub fn between(old: &'a State, new: &'a State, context: &Context<'_>) -> Difference<'a> {
        let earlier = Side {
            own: old,
            other: new,
            context,
        };
        let later = Side {
            own: new,
            other: old,
            context,
        };
        if old.names_only || new.names_only {
            let mut rows: Vec<_> = earlier.own_names().into_iter().map(Row::removed).collect();
            rows.extend(later.own_names().into_iter().map(Row::added));
            rows.sort_by_key(|row| (row.symbol.path, row.symbol.item.line));
            return Difference {
                names_only: true,
                rows,
                ..Difference::default()
            };
        }
        Difference {
            names_only: false,
            rows: Pairing::of(earlier.edited_files(), later.edited_files()).rows(),
            added_edges: later.own_edges(),
            removed_edges: earlier.own_edges(),
            appeared: later.own_cycles(),
            disappeared: earlier.own_cycles(),
        }
    }

    /// The live uses that are unresolved, in a symbol that had an edge to a symbol of that name
    /// which is gone.
    pub fn findings<'c>(&self, context: &'c Context<'c>) -> Result<Findings<'c>, ToolError> {
        let gone = self.rows.iter().filter(|row| row.status <= Status::Moved);
        let gone: FxHashMap<_, _> = gone
            .filter_map(|row| Some((row.before?.key(), row)))
            .collect();
        let mut findings = Findings::default();
        for edges in self.removed_edges.chunk_by(|left, right| left.0 == right.0) {
            context.check_cancelled()?;
            let by_user_and_name = |(_, edge): &(&str, &Edge)| {
                let row = *gone.get(&edge.to)?;
                Some((
                    (edge.from.clone(), row.before?.item.fingerprint.last_name()),
                    row,
                ))
            };
            let lost: FxHashMap<_, _> = edges.iter().filter_map(by_user_and_name).collect();
            let Some(file) = context.graph().file(edges[0].0) else {
                continue;
            };
            let unresolved = file
                .sites()
                .filter(|site| !matches!(site.verdict(), Verdict::Resolved | Verdict::Value));
            for site in unresolved {
                let user = site.owner().qualified_name();
                let Some(row) = lost.get(&(user.clone(), site.name())) else {
                    continue;
                };
                // A checkpoint has no source, so an edited user may have another receiver now.
                let is_edited = |other: &Row<'_>| {
                    other.symbol.path == file.path() && other.symbol.name() == user
                };
                let is_same_use = !site.has_receiver() || !self.rows.iter().any(is_edited);
                let certainty =
                    Certainty::proved_if(site.verdict() == Verdict::Unknown && is_same_use);
                let mention = Mention::new(site, context);
                findings.add(
                    certainty,
                    Finding {
                        mention,
                        problem: row.status.label(),
                        reason: row.reason(),
                    },
                );
            }
        }
        let mut findings = findings.sorted();
        findings.add_leftovers(self.rows.iter().copied(), context)?;
        Ok(findings)
    }
}

impl<'a> Side<'a, '_> {
    fn files(&self) -> impl Iterator<Item = (&'a str, &'a FileState)> {
        let files = self
            .own
            .files
            .iter()
            .map(|(path, file)| (path.as_str(), file));
        files.filter(|(path, _)| self.context.in_scope(path))
    }

    fn edited_files(&self) -> impl Iterator<Item = (&'a str, &'a [Item])> {
        let is_edited = |(path, file): &(&str, &FileState)| {
            self.other
                .files
                .get(*path)
                .is_none_or(|other| other.content != file.content)
        };
        self.files()
            .filter(is_edited)
            .map(|(path, file)| (path, file.outline.as_slice()))
    }

    fn own_edges(&self) -> Vec<(&'a str, &'a Edge)> {
        let mut own_edges = Vec::new();
        for (path, file) in self.files() {
            let others = self
                .other
                .files
                .get(path)
                .map_or(&[][..], |other| &other.edges);
            if file.edges != others {
                let own = file
                    .edges
                    .iter()
                    .filter(|edge| others.binary_search(edge).is_err());
                own_edges.extend(own.map(|edge| (path, edge)));
            }
        }
        own_edges
    }

    fn own_cycles(&self) -> Vec<&'a [String]> {
        let others: BTreeSet<_> = self.other.cycles.iter().collect();
        let in_scope = self
            .own
            .cycles
            .iter()
            .filter(|cycle| cycle.iter().any(|path| self.context.in_scope(path)));
        in_scope
            .filter(|cycle| !others.contains(cycle))
            .map(Vec::as_slice)
            .collect()
    }

    /// The functions and types whose name the other state lacks in that file.
    fn own_names(&self) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        for (path, file) in self.files() {
            let others = self
                .other
                .files
                .get(path)
                .into_iter()
                .flat_map(|other| &other.outline);
            let others: FxHashSet<_> = others.map(|item| dotted(&item.fingerprint.name)).collect();
            // The first item is the file itself.
            for item in file.outline.iter().skip(1) {
                let fingerprint = &item.fingerprint;
                if SHARED_KINDS.contains(&&*fingerprint.kind)
                    && !others.contains(&dotted(&fingerprint.name))
                {
                    entries.push(Entry::member(path, item));
                }
            }
        }
        entries
    }
}
