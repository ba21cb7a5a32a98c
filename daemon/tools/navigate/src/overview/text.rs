//! The overview as text, with fewer rows the longer its paths are.

use fgd_facts::path;
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Answer, Document, Place, line, listed};
use serde_json::{Map, Value};

use super::application::Application;
use super::{FOLDERS, Overview};
use crate::folders::{Layout, Part};

const SHORT_PATH: usize = 15;
const TEXT_BYTES: usize = 1900;
/// An application has its routes and its models to show as well.
const APPLICATION_BYTES: usize = 600;

impl Answer for Overview {
    fn write(&self, out: &mut Document) {
        let has_more = self.application.routes_total + self.application.models_total > 0;
        let room = TEXT_BYTES + if has_more { APPLICATION_BYTES } else { 0 };
        // Long paths leave room for fewer rows.
        for rows in (1..=FOLDERS).rev() {
            let mut attempt = Document::default();
            self.write_rows(&mut attempt, rows);
            if rows == 1 || attempt.to_string().len() <= room {
                return out.append(attempt);
            }
        }
    }
}

impl Overview {
    fn write_rows(&self, out: &mut Document, rows: usize) {
        let languages = if self.languages.is_empty() {
            String::new()
        } else {
            format!(" ({})", counts(&self.languages))
        };
        line!(
            out,
            "{}{languages}, {}",
            counted(self.files, "source file"),
            counted(self.symbols, "symbol")
        );
        if !self.languages_without_graph.is_empty() {
            line!(
                out,
                "no graph, only text: {}",
                counts(&self.languages_without_graph)
            );
        }
        self.application.write(out, rows);
        self.write_folders(out, rows);
        if !self.entry_points.is_empty() {
            let files = self.entry_points.iter().take(rows.div_ceil(2));
            out.line((
                "entry points: ",
                listed(files.map(|file| Place::file(file))),
            ));
        }
        if !self.most_used.is_empty() {
            line!(
                out,
                "most used, helpers and UI parts last (by how many files)"
            );
            let most_used = self.most_used.iter().take((2 * rows).div_ceil(3));
            for used in most_used {
                out.line((
                    format!("  {} {}  ", used.symbol, used.files),
                    Place::file(&used.file),
                ));
            }
        }
        let skipped = self.skipped.as_ref().map_or((0, [].as_slice()), |skipped| {
            (skipped.count, &skipped.sample)
        });
        for (what, (count, paths)) in [
            ("skipped", skipped),
            (
                "partly parsed",
                (self.parse_errors_total, &self.parse_errors),
            ),
        ] {
            let sample = paths.iter().take(rows.div_ceil(4));
            let more = if count > sample.len() {
                ", … (`fgd status DIR` lists all)"
            } else {
                ""
            };
            if count > 0 {
                line!(out, "{what} {count}: {}{more}", joined(sample));
            }
        }
        if !self.hidden_repositories.is_empty() {
            line!(
                out,
                "repositories inside it that are not indexed here: {}",
                joined(&self.hidden_repositories)
            );
        }
    }

    fn write_folders(&self, out: &mut Document, rows: usize) {
        let Layout {
            parts,
            imports,
            parts_total,
        } = &self.layout;
        let parts = &parts[..parts.len().min(rows)];
        if parts.is_empty() {
            return;
        }
        // An imported folder goes by its last name when no other has that.
        let short = |part: &'_ Part| {
            let name = path::file_name(&part.path);
            let is_unique = parts
                .iter()
                .filter(|other| path::file_name(&other.path) == name)
                .count()
                == 1;
            if is_unique {
                name.to_owned()
            } else {
                part.path.clone()
            }
        };
        line!(
            out,
            "folders (source files) -> what they import most (imports)"
        );
        // A long folder that holds several of them is said once.
        let outer = |part: &'_ Part| {
            let outer = path::parent(&part.path);
            let is_shared = parts
                .iter()
                .filter(|other| path::parent(&other.path) == outer)
                .count()
                > 2;
            if is_shared && outer.len() > SHORT_PATH {
                format!("{outer}/")
            } else {
                String::new()
            }
        };
        let mut rows: Vec<_> = parts
            .iter()
            .enumerate()
            .map(|(index, part)| (outer(part), index, part))
            .collect();
        rows.sort_by(|a, b| b.0.cmp(&a.0));
        for run in rows.chunk_by(|a, b| a.0 == b.0) {
            let indent = if run[0].0.is_empty() { "" } else { "  " };
            if !indent.is_empty() {
                line!(out, "  {}", run[0].0);
            }
            for (outer, index, part) in run {
                let own = imports
                    .iter()
                    .filter(|it| it.from == *index && it.to < parts.len())
                    .take(3);
                let own: Vec<_> = own
                    .map(|it| format!("{} {}", short(&parts[it.to]), it.count))
                    .collect();
                let arrow = if own.is_empty() { "" } else { " -> " };
                line!(
                    out,
                    "  {indent}{} {}{arrow}{}",
                    &part.path[outer.len()..],
                    part.files,
                    joined(&own)
                );
            }
        }
        if *parts_total > parts.len() {
            let rest = self.files - parts.iter().map(|part| part.files).sum::<usize>();
            let others = self.top_level.iter().filter(|(top, _)| {
                !parts
                    .iter()
                    .any(|part| part.path.split('/').any(|it| it == *top))
            });
            let others: Vec<_> = others
                .take(4)
                .map(|(top, files)| format!("{top} {files}"))
                .collect();
            let among = if others.is_empty() { "" } else { ", such as " };
            line!(
                out,
                "  {} in other folders{among}{}",
                counted(rest, "file"),
                joined(&others)
            );
        }
    }
}

/// `python 12, go 3`
fn counts(counts: &Map<String, Value>) -> String {
    joined(counts.iter().map(|(name, count)| format!("{name} {count}"))).to_string()
}

impl Application {
    fn write(&self, out: &mut Document, rows: usize) {
        if !self.frameworks.is_empty() {
            line!(out, "frameworks: {}", joined(&self.frameworks));
        }
        if !self.libraries.is_empty() {
            line!(
                out,
                "libraries (files that import them): {}",
                counts(&self.libraries)
            );
        }
        if self.routes_total > 0 {
            let heading = counted(self.routes_total, "route");
            line!(out, "{heading}, most under: {}", counts(&self.routes));
        }
        let models = &self.models[..self.models.len().min(rows)];
        let Some(first) = models.first() else {
            return;
        };
        let names = joined(models.iter().map(|model| &model.symbol));
        let more = (self.models_total > models.len()).then_some(", …");
        let mut places = std::iter::once(first.file.as_str()).chain(path::ancestors(&first.file));
        let holds_all = |place: &&str| {
            let mut files = models.iter().map(|model| &model.file);
            files.all(|file| file == place || path::is_below(file, place))
        };
        let place = places.find(holds_all).filter(|place| !place.is_empty());
        let place = place.map(|place| (" in ", Place::file(place)));
        let heading = counted(self.models_total, "model").to_string();
        out.line((heading, place, format!(": {names}"), more));
    }
}
