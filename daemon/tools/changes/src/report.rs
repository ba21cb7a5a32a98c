//! The two views of `changes` against git.

use std::collections::BTreeMap;

use fgd_diff::{Entry, Row, Status};
use fgd_facts::DeclId;
use fgd_toolkit::text::{QUOTE_WIDTH, counted, one_line};
use fgd_toolkit::{
    Answer, Brief, Context, Distance, Document, Mention, Place, Selection, Window, line, listed,
};
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::before::{FileStatus, Origin, Version};
use crate::comparison::Comparison;
use crate::findings::Findings;

pub struct Report<'s, 'a> {
    pub files: &'s [FileStatus<'a>],
    pub comparison: &'s Comparison<'a>,
    pub findings: &'s Findings<'a>,
    /// Those with no broken use.
    pub callers: &'s [Mention<'a>],
    pub selection: &'s Selection<'a>,
    /// The same part of each list.
    pub window: Window,
    pub context: &'a Context<'a>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Broken,
    /// Nothing is proved broken, but the answer has a reason to look further.
    Uncertain,
    Clear,
}

impl<'a> Report<'_, 'a> {
    fn outcome(&self) -> Outcome {
        if !self.findings.broken.is_empty() {
            return Outcome::Broken;
        }
        let is_in_doubt = !self.findings.is_clear()
            || !self.comparison.before.doubts.is_empty()
            || !self.context.view.complete;
        if is_in_doubt {
            Outcome::Uncertain
        } else {
            Outcome::Clear
        }
    }

    fn totals(&self) -> [(&'static str, usize); 7] {
        [
            ("broken", self.findings.broken.len()),
            ("may_be_broken", self.findings.suspect.len()),
            ("changed_files", self.files.len()),
            ("changed_symbols", self.comparison.rows.len()),
            ("affected_callers", self.all_callers().len()),
            ("tests", self.selection.tests.len()),
            ("possible_tests", self.selection.possible_files.len()),
        ]
    }

    fn longest_list(&self) -> usize {
        let lengths = self.totals().map(|(_, total)| total);
        lengths
            .into_iter()
            .fold(self.findings.longest_list(), usize::max)
    }

    /// The symbols with a broken use, then the other users of what changed.
    fn all_callers(&self) -> Vec<Mention<'a>> {
        let mut seen = FxHashSet::default();
        let broken = self.findings.broken.iter().map(|finding| finding.mention);
        let broken = broken.filter(|mention| {
            !mention.site.kind().is_import() && seen.insert(mention.site.owner())
        });
        broken.chain(self.callers.iter().copied()).collect()
    }

    /// The old and the new signature, when they differ and the old text is known.
    fn signatures(&self, row: &Row<'a>) -> Option<(String, String)> {
        if !row.signature_changed() {
            return None;
        }
        let before = self.comparison.before;
        let header = |version: &Version, entry: Entry<'_>| {
            let header = version.facts.as_ref()?.detail(entry.item.decl)?.header;
            Some(one_line(
                entry.path,
                header.text(version.text.as_ref()?),
                QUOTE_WIDTH,
            ))
        };
        let earlier = row.before?;
        let old = header(before.file(earlier.path)?.old.as_ref()?, earlier)?;
        let new = if before.ends_at_present() {
            Brief::new(self.comparison.live_symbol(row)?, self.context).signature()
        } else {
            header(before.file(row.symbol.path)?.new.as_ref()?, row.symbol)?
        };
        Some((old, new))
    }

    /// What is said of the comparison itself.
    fn caveats(&self) -> Vec<&'a str> {
        let before = self.comparison.before;
        let limits = match &before.origin {
            Origin::FirstSnapshot { limits } => Some(limits),
            _ => None,
        };
        limits
            .into_iter()
            .chain(&before.doubts)
            .map(String::as_str)
            .collect()
    }

    fn write_headline(&self, out: &mut Document) {
        let span = match &self.comparison.before.origin {
            Origin::Nothing => return out.line("changes are unknown"),
            Origin::FirstSnapshot { .. } => "since fgd loaded this project".to_owned(),
            Origin::Git { commit: None, .. } => "in a repository with no commit".to_owned(),
            Origin::Git {
                base,
                commit: Some(commit),
                is_merge_base,
                later_commit,
            } => match later_commit {
                Some(later) => format!("in {base} ({commit:.8} to {later:.8})"),
                None if base.contains("..") => format!("in {base} (since {commit:.8})"),
                None if *is_merge_base => format!("since the merge base with {base} ({commit:.8})"),
                None => format!("since {base} ({commit:.8})"),
            },
        };
        let files = counted(self.files.len(), "file");
        let symbols = counted(self.comparison.rows.len(), "symbol");
        match (self.files.is_empty(), self.outcome()) {
            (true, Outcome::Clear) => line!(out, "no changes {span}"),
            (true, _) => line!(out, "no changes seen {span}, but see below"),
            (_, Outcome::Broken) => line!(out, "{files} and {symbols} changed {span}"),
            (_, Outcome::Uncertain) => line!(
                out,
                "{files} and {symbols} changed {span}; check what follows"
            ),
            (_, Outcome::Clear) => line!(
                out,
                "{files} and {symbols} changed {span}; no broken use found"
            ),
        }
    }

    fn write_changed(&self, out: &mut Document) {
        let mut by_path: BTreeMap<&str, (Option<&FileStatus<'_>>, Vec<&Row<'a>>)> = BTreeMap::new();
        for file in self.window.of(self.files) {
            by_path.entry(file.path).or_default().0 = Some(file);
        }
        for row in self.window.of(&self.comparison.rows) {
            let says_more =
                !row.went_with_its_file || row.signature_changed() || row.body_changed();
            if says_more {
                by_path.entry(row.symbol.path).or_default().1.push(row);
            }
        }
        if !by_path.is_empty() {
            out.line("changed");
        }
        for (path, (file, rows)) in by_path {
            let status = file.map(|file| match file.renamed_from {
                Some(origin) => format!("  renamed from {origin}"),
                None => format!("  {}", file.status),
            });
            out.line((Place::file(path), status));
            for row in rows {
                match self.signatures(row) {
                    // Long signatures may differ only in the part that is cut.
                    Some((old, new)) if old != new => line!(out, "  {row}: {old} -> {new}"),
                    _ => line!(out, "  {row}"),
                }
            }
        }
    }

    fn write_tests(&self, out: &mut Document) {
        let Selection {
            tests,
            possible_files,
            stopped_at,
            ..
        } = self.selection;
        let whole_files = tests.iter().filter(|test| test.decl == DeclId::MODULE);
        let whole_files: FxHashSet<_> = whole_files.map(|test| test.file.id()).collect();
        let single_tests = tests
            .iter()
            .filter(|test| !whole_files.contains(&test.file.id()))
            .count();
        let amount = match (single_tests, whole_files.len()) {
            (_, 0) => counted(single_tests, "test").to_string(),
            (0, files) => counted(files, "test file").to_string(),
            (_, files) => format!(
                "{} and {}",
                counted(single_tests, "test"),
                counted(files, "whole file")
            ),
        };
        if !tests.is_empty() {
            line!(out, "{amount} to run");
        } else if !self.comparison.rows.is_empty() && stopped_at.is_none() {
            out.line("no test is proved to reach the changes");
        }

        // Each file stands where its nearest test does.
        let shown = self.window.of(tests);
        let mut written = FxHashSet::default();
        for file in shown
            .iter()
            .map(|test| test.file)
            .filter(|file| written.insert(file.id()))
        {
            let in_file = shown.iter().filter(|test| test.file == file);
            let names: Vec<_> = in_file.map(|test| test.qualified_name()).collect();
            let names = if whole_files.contains(&file.id()) {
                "(whole file)".to_owned()
            } else {
                names.join(", ")
            };
            out.line((Place::file(file.path()), "  ", names));
        }
        if let files @ [_, ..] = self.window.of(possible_files) {
            let heading = format!(
                "{} may reach them: ",
                counted(possible_files.len(), "other test file")
            );
            out.line((
                heading,
                listed(files.iter().map(|file| Place::file(file.path()))),
            ));
        }
        if stopped_at.is_some() {
            out.line("the search for tests stopped early; `fgd changes --tests` goes to the end");
        }
        for reason in self.selection.open_ends() {
            out.line(reason);
        }
    }

    fn row_json(&self, row: &Row<'a>) -> Value {
        let symbol = row.symbol;
        let fingerprint = &symbol.item.fingerprint;
        let is_file = fingerprint.name.is_empty();
        let mut json = json!({
            "symbol": if is_file { symbol.name() } else { fingerprint.last_name() },
            "qualified_name": symbol.name(),
            "kind": fingerprint.kind,
            "file": symbol.path,
            "line": symbol.item.line,
            "change": row.status.label(),
        });
        if let Some(origin) = row.origin() {
            json["from"] = origin.key().into();
            json["body_changed"] = row.body_changed().into();
        }
        if let Some((old, new)) = self.signatures(row) {
            json["old_signature"] = old.into();
            json["signature"] = new.into();
        }
        json
    }

    fn symbols_json(&self) -> Value {
        let mut by_status: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for row in self.window.of(&self.comparison.rows) {
            let status = match row.status {
                Status::Removed => "deleted",
                Status::Signature | Status::Body => "modified",
                status => status.label(),
            };
            by_status
                .entry(status)
                .or_default()
                .push(self.row_json(row));
        }
        json!(by_status)
    }
}

impl Answer for Report<'_, '_> {
    fn write(&self, out: &mut Document) {
        self.write_headline(out);
        for caveat in self.caveats() {
            out.line(caveat);
        }
        self.findings.write(self.window, out);
        self.write_changed(out);
        if !self.callers.is_empty() {
            let noun = if self.findings.broken.is_empty() {
                "caller"
            } else {
                "other caller"
            };
            line!(out, "{}", counted(self.callers.len(), noun));
            for caller in self.window.of(self.callers) {
                caller.write(out);
            }
        }
        self.write_tests(out);
        self.window.rest(self.longest_list()).write(out);
    }
}

impl Serialize for Report<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Report {
            window, selection, ..
        } = *self;
        let mut json = json!({"outcome": self.outcome()});
        self.findings.add_to_json(window, &mut json);

        let files = window.of(self.files);
        let statuses: BTreeMap<_, _> = files.iter().map(|file| (file.path, file.status)).collect();
        let origins: BTreeMap<_, _> = files
            .iter()
            .filter_map(|file| Some((file.path, file.renamed_from?)))
            .collect();
        json["changed_files"] = json!(statuses);
        json["renamed_from"] = json!(origins);
        json["changed_symbols"] = self.symbols_json();
        json["affected_callers"] = json!(window.of(&self.all_callers()));
        json["tests"] = window
            .of(&selection.tests)
            .iter()
            .map(|&test| json!(Brief::new(test, self.context)))
            .collect();
        json["possible_tests"] = window
            .of(&selection.possible_files)
            .iter()
            .map(|file| file.path())
            .collect();
        if let Some(Distance { steps, .. }) = selection.stopped_at {
            json["tests_searched_to_depth"] = steps.into();
        }
        json["tests_unbounded"] = selection.open_ends().into();

        let totals = self
            .totals()
            .map(|(list, total)| (list.to_owned(), total.into()));
        json["totals"] = Map::from_iter(totals).into();
        let is_cut = window.end() < self.longest_list();
        json["truncated"] = is_cut.into();
        if is_cut {
            json["next_offset"] = window.end().into();
        }
        let (source, base, commit) = match &self.comparison.before.origin {
            Origin::Git { base, commit, .. } => ("git", Some(base), commit.as_ref()),
            Origin::FirstSnapshot { .. } => ("mtime", None, None),
            Origin::Nothing => ("none", None, None),
        };
        json["source"] = source.into();
        json["base"] = json!(base);
        json["commit"] = json!(commit);
        if let caveats @ [_, ..] = &self.caveats()[..] {
            json["caveat"] = caveats.join("; ").into();
        }
        json.serialize(serializer)
    }
}
