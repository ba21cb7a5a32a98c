//! The two views of `changes(since)`.

use std::collections::BTreeMap;

use fgd_toolkit::text::{clip, counted, joined};
use fgd_toolkit::{Answer, line};
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::difference::Difference;
use crate::{Findings, Page};
use fgd_diff::Edge;
use fgd_diff::{Row, Status};
use fgd_notes::{Anchor, Notebook, dotted};
use fgd_store::Checkpoint;
use fgd_store::time;

const CYCLE_FILES_SHOWN: usize = 10;
const NOTE_WIDTH: usize = 400;

pub struct Since<'s, 'a> {
    pub from: &'s Checkpoint,
    /// None for the live index.
    pub to: Option<&'s Checkpoint>,
    pub difference: &'s Difference<'a>,
    pub findings: &'s Findings<'a>,
    pub stale_notes: &'s [StaleNote],
    /// The files that differ from the checkpoint's commit.
    pub git: Option<&'s [(String, &'static str)]>,
    pub page: Page,
}

/// A note whose symbol or file is not where it was at the checkpoint.
#[derive(Serialize)]
pub struct StaleNote {
    id: i64,
    anchor: String,
    kind: String,
    body: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_to: Option<String>,
}

pub fn stale_notes(notebook: &Notebook<'_>, difference: &Difference<'_>) -> Vec<StaleNote> {
    let left = difference
        .rows
        .iter()
        .filter(|row| row.status <= Status::Moved)
        .filter_map(|row| row.before);
    let left: FxHashSet<_> = left
        .flat_map(|entry| {
            [
                (entry.path, dotted(entry.name())),
                (entry.path, String::new()),
            ]
        })
        .collect();
    let has_left = |place: &Anchor| {
        let name = dotted(place.name());
        // A member has no row when it went along with its type.
        let mut owners = name
            .match_indices('.')
            .map(|(at, _)| &name[..at])
            .chain([name.as_str()]);
        owners.any(|owner| left.contains(&(place.path(), owner.to_owned())))
    };
    let stale = notebook
        .notes()
        .filter(|_| !left.is_empty())
        .filter_map(|(note, place)| {
            let earlier = note
                .places()
                .filter(|&earlier| Some(earlier) != place && has_left(earlier))
                .last()?;
            let (body, moved_to) = (
                clip(&note.body, NOTE_WIDTH).into_owned(),
                place.map(Anchor::to_string),
            );
            Some(StaleNote {
                id: note.id,
                anchor: earlier.to_string(),
                kind: note.kind.clone(),
                body,
                moved_to,
            })
        });
    stale.collect()
}

impl Since<'_, '_> {
    fn next_offset(&self) -> Option<usize> {
        let Difference {
            rows,
            added_edges,
            removed_edges,
            appeared,
            disappeared,
            ..
        } = self.difference;
        let lengths = [
            rows.len(),
            added_edges.len(),
            removed_edges.len(),
            appeared.len(),
            disappeared.len(),
        ];
        self.page.next(
            lengths
                .into_iter()
                .chain([self.findings.broken.len(), self.stale_notes.len()])
                .max()
                .unwrap_or(0),
        )
    }

    fn caveat(&self) -> &'static str {
        if self.difference.names_only {
            "a checkpoint from FastGraph: only the names of functions and types are compared"
        } else {
            "a `text` edge is a call whose target is unknown; calls into libraries are not kept"
        }
    }
}

impl Answer for Since<'_, '_> {
    fn write_text(&self, out: &mut String) {
        let (
            Difference {
                rows,
                added_edges,
                removed_edges,
                appeared,
                disappeared,
                names_only,
            },
            page,
        ) = (self.difference, self.page);
        let to = self.to.map_or("now", |to| &to.label);
        line!(
            out,
            "{} changed from {} ({} UTC) to {to}",
            counted(rows.len(), "symbol"),
            self.from.label,
            time::short(self.from.created_at)
        );
        self.findings.write_text(page, out);
        if !self.findings.broken.is_empty() {
            line!(out, "changed");
        }
        for rows in page
            .of(rows)
            .chunk_by(|a, b| a.symbol.path == b.symbol.path)
        {
            line!(out, "{}", rows[0].symbol.path);
            rows.iter().for_each(|row| line!(out, "  {row}"));
        }
        match names_only {
            true => line!(out, "{}", self.caveat()),
            false => line!(
                out,
                "{} added, {} removed",
                counted(added_edges.len(), "edge"),
                removed_edges.len()
            ),
        }
        let signed = [('-', removed_edges), ('+', added_edges)]
            .into_iter()
            .flat_map(|(sign, edges)| {
                page.of(edges)
                    .iter()
                    .map(move |&(path, edge)| (path, sign, edge))
            });
        let mut edges: Vec<_> = signed.collect();
        edges.sort_by_key(|&(path, _, edge)| (path, &edge.from));
        for edges in edges.chunk_by(|a, b| a.0 == b.0) {
            line!(out, "{}", edges[0].0);
            for (
                _,
                sign,
                Edge {
                    from,
                    relation,
                    to,
                    is_resolved,
                },
            ) in edges
            {
                line!(
                    out,
                    "  {sign} {from} {relation} {to}{}",
                    if *is_resolved { "" } else { " (unresolved)" }
                );
            }
        }
        for (verb, cycles) in [("appeared", appeared), ("vanished", disappeared)] {
            for cycle in page.of(cycles) {
                let more = if cycle.len() > CYCLE_FILES_SHOWN {
                    ", …"
                } else {
                    ""
                };
                line!(
                    out,
                    "import cycle of {} {verb}: {}{more}",
                    counted(cycle.len(), "file"),
                    joined(cycle.iter().take(CYCLE_FILES_SHOWN))
                );
            }
        }
        for StaleNote {
            id,
            anchor,
            moved_to,
            ..
        } in page.of(self.stale_notes)
        {
            line!(
                out,
                "note {id} on {anchor} {}",
                moved_to
                    .as_ref()
                    .map_or("is an orphan".to_owned(), |place| format!(
                        "followed to {place}"
                    ))
            );
        }
        if let Some(next) = self.next_offset() {
            line!(
                out,
                "each list is cut at {}; more with offset={next}",
                page.limit
            );
        }
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}

impl Serialize for Since<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (
            Difference {
                rows,
                added_edges,
                removed_edges,
                appeared,
                disappeared,
                ..
            },
            page,
        ) = (self.difference, self.page);
        let is_cut = |length: usize| page.next(length).is_some();
        let symbols = |status: Status| {
            let to_json = |row: &Row<'_>| match (row.origin(), &row.symbol.item.fingerprint.kind) {
                (Some(origin), kind) => {
                    json!({"kind": kind, "from": origin.key(), "to": row.symbol.key(), "body_changed": row.body_changed()})
                }
                (None, kind) => format!("{kind}\t{}", row.symbol.key()).into(),
            };
            page.of(rows)
                .iter()
                .filter(|row| row.status == status)
                .map(to_json)
                .collect::<Value>()
        };
        let edges = |edges: &[(&str, &Edge)]| {
            let to_json = |(path, edge): &(&str, &Edge)| {
                let tier = if edge.is_resolved { "resolved" } else { "text" };
                json!({"rtype": edge.relation, "from": format!("{path}#{}", edge.from), "to": edge.to, "tier": tier})
            };
            page.of(edges).iter().map(to_json).collect::<Value>()
        };
        let from = self.from;
        let mut json = json!({
            "ok": true,
            "since": {"label": from.label, "id": from.id, "ref": from.reference, "created_at": from.created_at},
            "to": self.to.map_or(json!({"label": "live"}), |to| json!({"label": to.label, "id": to.id})),
            "symbols": {
                "added": symbols(Status::Added), "removed": symbols(Status::Removed), "renamed": symbols(Status::Renamed),
                "moved": symbols(Status::Moved), "signature_changed": symbols(Status::Signature),
                "body_changed": symbols(Status::Body), "total": rows.len(), "truncated": is_cut(rows.len()),
            },
            "call_edges": {
                "added": edges(added_edges), "removed": edges(removed_edges), "total_added": added_edges.len(),
                "total_removed": removed_edges.len(), "truncated": is_cut(added_edges.len().max(removed_edges.len())),
            },
            "module_cycles": {"appeared": page.of(appeared), "disappeared": page.of(disappeared)},
            "caveat": self.caveat(),
        });
        match self.to {
            Some(_) => {
                json["note"] =
                    "broken uses, notes and git are compared with the live index only".into()
            }
            None => json["broken"] = json!(page.of(&self.findings.broken)),
        }
        if !self.stale_notes.is_empty() {
            json["stale_notes"] = json!(page.of(self.stale_notes));
        }
        if let Some(files) = self.git {
            let changed: BTreeMap<_, _> = page.of(files).iter().cloned().collect();
            json["git"] = json!({"ref": from.reference, "changed_files": changed, "truncated": is_cut(files.len())});
        }
        self.next_offset()
            .inspect(|&next| json["next_offset"] = next.into());
        json.serialize(serializer)
    }
}
