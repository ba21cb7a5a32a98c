//! Why an answer may not be the whole truth.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use crate::text::{counted, joined};
use crate::{Context, Document, Hint, line};

const CHANGED_FILES: usize = 5;

/// What qualifies an answer or a miss. Flatten it into the JSON view.
pub struct Caveats<'a> {
    context: &'a Context<'a>,
    every_file: bool,
}

impl Context<'_> {
    /// `every_file` is [`crate::Answer::rests_on_every_file`].
    pub fn caveats(&self, every_file: bool) -> Caveats<'_> {
        Caveats {
            context: self,
            every_file,
        }
    }
}

impl Caveats<'_> {
    pub fn write(&self, out: &mut Document) {
        let context = self.context;
        let root = context.project.root().display();
        match (context.other_root, context.subfolder) {
            (false, "") => {}
            (false, folder) => line!(out, "(narrowed to {folder}/)"),
            (true, "") => line!(out, "root {root}"),
            (true, folder) => line!(out, "root {root} (narrowed to {folder}/)"),
        }
        for warning in self.warnings() {
            out.append(warning);
        }
        if context.settings.debug {
            line!(out, "refresh {}", self.refresh());
        }
    }

    /// Each is one line.
    fn warnings(&self) -> Vec<Document> {
        let view = &self.context.view;
        let notices = view
            .incompleteness()
            .into_iter()
            .chain(view.notices.clone());
        let mut warnings: Vec<_> = notices.map(Document::from).collect();
        let gaps = Vec::from_iter(self.gaps());
        if !gaps.is_empty() {
            let gaps = gaps
                .iter()
                .map(|gap| format!("{} {}", counted(gap.files, "file"), gap.label));
            warnings.push(Document::from((
                format!("{} (see ", joined(gaps)),
                Hint::tool("project_overview"),
                "): uses there may be missing",
            )));
        }
        let changed = self.context.changed_files();
        if !changed.is_empty() {
            warnings.push(Document::from(format!(
                "changed during this call, so not quoted; ask again: {}",
                joined(changed.iter().take(CHANGED_FILES))
            )));
        }
        warnings
    }

    fn gaps(&self) -> impl Iterator<Item = Gap> {
        let counts = &self.context.snapshot().counts;
        let gaps = [
            Gap {
                key: "skipped_files",
                label: "skipped",
                files: counts.skipped,
            },
            Gap {
                key: "partly_parsed_files",
                label: "partly parsed",
                files: counts.partly_parsed,
            },
        ];
        gaps.into_iter()
            .filter(|gap| self.every_file && gap.files > 0)
    }

    fn refresh(&self) -> Value {
        let view = &self.context.view;
        let mut refresh = json!(view.refresh.unwrap_or_default());
        if let Some(hint) = view.incompleteness() {
            refresh["pending_files"] = view.pending_files.into();
            refresh["hint"] = hint.into();
        }
        refresh
    }
}

/// Files that the graph does not know in full.
struct Gap {
    key: &'static str,
    label: &'static str,
    files: usize,
}

impl Serialize for Caveats<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let context = self.context;
        let view = &context.view;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("root", &context.project.root().to_string_lossy())?;
        if !context.subfolder.is_empty() {
            map.serialize_entry("subfolder", context.subfolder)?;
        }
        if !view.complete {
            map.serialize_entry("incomplete", &true)?;
        }
        let did_work = view
            .refresh
            .is_some_and(|refresh| refresh.parsed + refresh.deleted + refresh.errors > 0);
        if context.settings.debug || !view.complete || did_work {
            map.serialize_entry("refresh", &self.refresh())?;
        }
        for gap in self.gaps() {
            map.serialize_entry(gap.key, &gap.files)?;
        }
        let warnings = Vec::from_iter(self.warnings().iter().map(Document::to_string));
        if !warnings.is_empty() {
            map.serialize_entry("warnings", &warnings)?;
        }
        map.end()
    }
}
