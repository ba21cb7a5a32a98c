//! `changes(since, to)` and its two views.

use std::collections::BTreeMap;

use fgd_diff::{Edge, Row, Status};
use fgd_store::{Checkpoint, time};
use fgd_toolkit::text::counted;
use fgd_toolkit::{Answer, Context, Document, Place, Reply, ToolError, Window, line, listed};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::difference::Difference;
use super::stale_notes::{StaleNote, stale_notes};
use super::{live_state, load};
use crate::findings::Findings;
use crate::{Changes, before};

const CYCLE_FILES_SHOWN: usize = 10;
/// As `to`, it means the present, unless a checkpoint has that label.
const LIVE: &str = "live";

impl Changes {
    pub(crate) fn changes_since(
        &self,
        since: &str,
        to: &str,
        window: Window,
        context: &Context<'_>,
    ) -> Result<Reply, ToolError> {
        let notebook = self.notes.notebook(context)?;
        let from = load(&notebook, since, context)?;
        let to = match to {
            "" => None,
            LIVE => load(&notebook, to, context).ok(),
            _ => Some(load(&notebook, to, context)?),
        };
        let old = from.unpack()?;
        let new = match &to {
            Some(to) => to.unpack()?,
            None => live_state(Some(&old), context)?,
        };
        let difference = Difference::between(&old, &new, context);
        let mut present = Present::default();
        if to.is_none() {
            present = Present {
                findings: difference.findings(context)?,
                stale_notes: stale_notes(&notebook, &difference.rows),
                changed_files: before::changed_files(&from.checkpoint.reference, context),
            };
        }
        Ok(Reply::page(window, context, |window| Since {
            from: &from.checkpoint,
            to: to.as_ref().map(|to| &to.checkpoint),
            difference: &difference,
            present: &present,
            window,
        }))
    }
}

/// What is known only when the later side is the live index.
#[derive(Default)]
struct Present<'a> {
    findings: Findings<'a>,
    stale_notes: Vec<StaleNote>,
    /// The files that differ from the checkpoint's commit, each with its status.
    changed_files: Option<Vec<(String, &'static str)>>,
}

struct Since<'s, 'a> {
    from: &'s Checkpoint,
    /// None for the live index.
    to: Option<&'s Checkpoint>,
    difference: &'s Difference<'a>,
    present: &'s Present<'a>,
    window: Window,
}

impl Since<'_, '_> {
    fn longest_list(&self) -> usize {
        let lengths = [
            self.difference.rows.len(),
            self.difference.added_edges.len(),
            self.difference.removed_edges.len(),
            self.difference.appeared.len(),
            self.difference.disappeared.len(),
            self.present.findings.longest_list(),
            self.present.stale_notes.len(),
        ];
        lengths.into_iter().max().unwrap_or(0)
    }

    fn caveat(&self) -> &'static str {
        if self.difference.names_only {
            "a checkpoint from FastGraph: only the names of functions and types are compared"
        } else {
            "a `text` edge is a call whose target is unknown; calls into libraries are not kept"
        }
    }

    fn write_edges(&self, out: &mut Document) {
        let Difference {
            added_edges,
            removed_edges,
            ..
        } = self.difference;
        line!(
            out,
            "{} added, {} removed",
            counted(added_edges.len(), "edge"),
            removed_edges.len()
        );
        let mut signed = Vec::new();
        for (sign, edges) in [('-', removed_edges), ('+', added_edges)] {
            signed.extend(
                self.window
                    .of(edges)
                    .iter()
                    .map(|&(path, edge)| (path, sign, edge)),
            );
        }
        signed.sort_by_key(|&(path, _, edge)| (path, &edge.from));
        let mut heading = None;
        for (path, sign, edge) in signed {
            if heading.replace(path) != Some(path) {
                out.line(Place::file(path));
            }
            let Edge {
                from, relation, to, ..
            } = edge;
            let remark = if edge.is_resolved {
                ""
            } else {
                " (unresolved)"
            };
            line!(out, "  {sign} {from} {relation} {to}{remark}");
        }
    }

    fn write_cycles(&self, verb: &str, cycles: &[&[String]], out: &mut Document) {
        for cycle in self.window.of(cycles) {
            let heading = format!("import cycle of {} {verb}: ", counted(cycle.len(), "file"));
            let files = cycle
                .iter()
                .take(CYCLE_FILES_SHOWN)
                .map(|path| Place::file(path));
            let more = (cycle.len() > CYCLE_FILES_SHOWN).then_some(", …");
            out.line((heading, listed(files), more));
        }
    }

    fn symbols_json(&self, status: Status) -> Value {
        let to_json = |row: &Row<'_>| {
            let kind = &row.symbol.item.fingerprint.kind;
            let key = row.symbol.key();
            match row.origin() {
                Some(origin) => {
                    json!({"kind": kind, "from": origin.key(), "to": key, "body_changed": row.body_changed()})
                }
                None => format!("{kind}\t{key}").into(),
            }
        };
        let rows = self.window.of(&self.difference.rows).iter();
        rows.filter(|row| row.status == status)
            .map(to_json)
            .collect()
    }

    fn edges_json(&self, edges: &[(&str, &Edge)]) -> Value {
        let to_json = |(path, edge): &(&str, &Edge)| {
            let tier = if edge.is_resolved { "resolved" } else { "text" };
            let from = format!("{path}#{}", edge.from);
            json!({"rtype": edge.relation, "from": from, "to": edge.to, "tier": tier})
        };
        self.window.of(edges).iter().map(to_json).collect()
    }
}

impl Answer for Since<'_, '_> {
    fn write(&self, out: &mut Document) {
        let symbols = counted(self.difference.rows.len(), "symbol");
        let time = time::short(self.from.created_at);
        let to = self.to.map_or("now", |to| &to.label);
        line!(
            out,
            "{symbols} changed from {} ({time} UTC) to {to}",
            self.from.label
        );
        self.present.findings.write(self.window, out);
        if self.present.findings.longest_list() > 0 {
            out.line("changed");
        }
        let rows = self.window.of(&self.difference.rows);
        for in_file in rows.chunk_by(|left, right| left.symbol.path == right.symbol.path) {
            out.line(Place::file(in_file[0].symbol.path));
            for row in in_file {
                line!(out, "  {row}");
            }
        }
        if self.difference.names_only {
            out.line(self.caveat());
        } else {
            self.write_edges(out);
        }
        self.write_cycles("appeared", &self.difference.appeared, out);
        self.write_cycles("vanished", &self.difference.disappeared, out);
        for note in self.window.of(&self.present.stale_notes) {
            note.write(out);
        }
        self.window.rest(self.longest_list()).write(out);
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}

impl Serialize for Since<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Since {
            from,
            difference,
            present,
            window,
            ..
        } = *self;
        let Difference {
            rows,
            added_edges,
            removed_edges,
            ..
        } = difference;
        let is_cut = |length: usize| window.end() < length;
        let mut json = json!({
            "ok": true,
            "since": {
                "label": from.label,
                "id": from.id,
                "ref": from.reference,
                "created_at": from.created_at,
            },
            "to": {"label": LIVE},
            "symbols": {
                "added": self.symbols_json(Status::Added),
                "removed": self.symbols_json(Status::Removed),
                "renamed": self.symbols_json(Status::Renamed),
                "moved": self.symbols_json(Status::Moved),
                "signature_changed": self.symbols_json(Status::Signature),
                "body_changed": self.symbols_json(Status::Body),
                "total": rows.len(),
                "truncated": is_cut(rows.len()),
            },
            "call_edges": {
                "added": self.edges_json(added_edges),
                "removed": self.edges_json(removed_edges),
                "total_added": added_edges.len(),
                "total_removed": removed_edges.len(),
                "truncated": is_cut(added_edges.len().max(removed_edges.len())),
            },
            "module_cycles": {
                "appeared": window.of(&difference.appeared),
                "disappeared": window.of(&difference.disappeared),
            },
            "caveat": self.caveat(),
        });
        if let Some(to) = self.to {
            json["to"] = json!({"label": to.label, "id": to.id});
            json["note"] =
                "broken uses, notes and git are compared with the live index only".into();
        } else {
            present.findings.add_to_json(window, &mut json);
        }
        if !present.stale_notes.is_empty() {
            json["stale_notes"] = json!(window.of(&present.stale_notes));
        }
        if let Some(files) = &present.changed_files {
            let shown: BTreeMap<_, _> = window.of(files).iter().cloned().collect();
            let truncated = is_cut(files.len());
            json["git"] =
                json!({"ref": from.reference, "changed_files": shown, "truncated": truncated});
        }
        if is_cut(self.longest_list()) {
            json["next_offset"] = window.end().into();
        }
        json.serialize(serializer)
    }
}
