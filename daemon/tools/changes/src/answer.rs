//! The two views of `changes` against git.

use std::collections::BTreeMap;

use fgd_facts::DeclId;
use fgd_graph::Symbol;
use fgd_toolkit::text::{QUOTE_WIDTH, counted, joined, one_line};
use fgd_toolkit::{Answer, Brief, Context, Listing, Mention, line};
use rustc_hash::FxHashSet;
use serde::ser::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::affected::Affected;
use super::before::{FileStatus, Origin};
use super::comparison::{Comparison, symbol_in};
use super::{Findings, Page};
use fgd_diff::{Row, Status};

pub struct Report<'s, 'a> {
    pub files: &'s [FileStatus<'a>],
    pub comparison: &'s Comparison<'a>,
    pub findings: &'s Findings<'a>,
    pub affected: &'s Affected<'a>,
    pub page: Page,
    pub context: &'a Context<'a>,
}

impl<'a> Report<'_, 'a> {
    fn totals(&self) -> [(&'static str, usize); 7] {
        [
            ("broken", self.findings.broken.len()),
            ("may_be_broken", self.findings.suspect.len()),
            ("changed_files", self.files.len()),
            ("changed_symbols", self.comparison.rows.len()),
            ("affected_callers", self.callers().len()),
            ("tests", self.affected.tests.len()),
            ("possible_tests", self.affected.possible_tests.len()),
        ]
    }

    fn next_offset(&self) -> Option<usize> {
        self.page.next(
            self.totals()
                .iter()
                .map(|(_, total)| *total)
                .max()
                .unwrap_or(0),
        )
    }

    /// The symbols with a broken use, then the other users of what changed.
    fn callers(&self) -> Vec<Mention<'a>> {
        let mut seen = FxHashSet::default();
        let broken = self.findings.broken.iter().map(|finding| finding.mention);
        let broken = broken.filter(|mention| {
            !mention.site.kind().is_import() && seen.insert(mention.site.owner())
        });
        broken
            .chain(
                self.affected
                    .callers
                    .iter()
                    .map(|caller| Mention::new(caller.usage.site, self.context)),
            )
            .collect()
    }

    /// The old and the new signature, when they differ and the old text is known.
    fn signatures(&self, row: &Row<'a>) -> Option<(String, String)> {
        let (before, entry) = (
            self.comparison.before,
            row.before.filter(|_| row.signature_changed())?,
        );
        let text = before.file(entry.path)?.old.as_ref()?.text.as_ref()?;
        let old = one_line(
            entry.path,
            symbol_in(&before.graph, entry)?.detail().header.text(text),
            QUOTE_WIDTH,
        );
        Some((
            old,
            Brief::new(symbol_in(self.comparison.live, row.symbol)?, self.context).signature(),
        ))
    }

    fn row_json(&self, row: &Row<'a>) -> Value {
        let (symbol, fingerprint) = (row.symbol, &row.symbol.item.fingerprint);
        let name = if fingerprint.name.is_empty() {
            symbol.name()
        } else {
            fingerprint.last_name()
        };
        let mut json = json!({"symbol": name, "qualified_name": symbol.name(), "kind": fingerprint.kind, "file": symbol.path,
            "line": symbol.item.line, "change": row.status.label()});
        if let Some(origin) = row.origin() {
            (json["from"], json["body_changed"]) = (origin.key().into(), row.body_changed().into());
        }
        if let Some((old, new)) = self.signatures(row) {
            (json["old_signature"], json["signature"]) = (old.into(), new.into());
        }
        json
    }

    fn write_heading(&self, out: &mut String) {
        let against = match &self.comparison.before.origin {
            Origin::Git { commit: None, .. } => "in a repository with no commit".to_owned(),
            Origin::Git {
                base,
                commit: Some(commit),
                is_merge_base: true,
            } => {
                format!("since the merge base with {base} ({commit:.8})")
            }
            Origin::Git {
                base,
                commit: Some(commit),
                ..
            } => format!("since {base} ({commit:.8})"),
            Origin::FirstSnapshot => "since fgd loaded this project".to_owned(),
            Origin::Nothing => return line!(out, "changes are unknown"),
        };
        let (files, symbols) = (
            counted(self.files.len(), "file"),
            counted(self.comparison.rows.len(), "symbol"),
        );
        match self.files {
            [] => line!(out, "no changes {against}"),
            _ if self.findings.broken.is_empty() => {
                line!(
                    out,
                    "{files} and {symbols} changed {against}; no broken use found"
                )
            }
            _ => line!(out, "{files} and {symbols} changed {against}"),
        }
    }

    fn write_changed(&self, out: &mut String) {
        let (mut files, rows) = (
            BTreeMap::<&str, (Option<&FileStatus<'_>>, &[Row<'a>])>::new(),
            self.page.of(&self.comparison.rows),
        );
        files.extend(
            self.page
                .of(self.files)
                .iter()
                .map(|file| (file.path, (Some(file), &[][..]))),
        );
        for rows in rows.chunk_by(|a, b| a.symbol.path == b.symbol.path) {
            files.entry(rows[0].symbol.path).or_default().1 = rows;
        }
        if !files.is_empty() {
            line!(out, "changed");
        }
        for (path, (file, rows)) in files {
            match file {
                Some(FileStatus {
                    renamed_from: Some(origin),
                    ..
                }) => line!(out, "{path}  renamed from {origin}"),
                Some(FileStatus { status, .. }) => line!(out, "{path}  {status}"),
                None => line!(out, "{path}"),
            }
            let says_more = |row: &&Row<'a>| {
                !row.went_with_its_file || row.signature_changed() || row.body_changed()
            };
            for row in rows.iter().filter(says_more) {
                match self.signatures(row) {
                    // Long signatures may differ only in the part that is cut.
                    Some((old, new)) if old != new => line!(out, "  {row}: {old} -> {new}"),
                    _ => line!(out, "  {row}"),
                }
            }
        }
    }

    fn write_tests(&self, out: &mut String) {
        let Affected {
            tests,
            possible_tests,
            stopped_at,
            ..
        } = self.affected;
        match stopped_at {
            Some(depth) => line!(
                out,
                "{} to run within {}; others may lie further",
                counted(tests.len(), "test"),
                counted(*depth as usize, "call")
            ),
            None if self.comparison.rows.is_empty() => {}
            None if tests.is_empty() => line!(out, "no test is known to reach the changes"),
            None => line!(out, "{} to run", counted(tests.len(), "test")),
        }
        let mut tests = self.page.of(tests).to_vec();
        tests.sort_by_key(|test| (test.file.path(), test.detail().line));
        for tests in tests.chunk_by(|a, b| a.file == b.file) {
            let names = tests
                .iter()
                .filter(|test| test.decl != DeclId::MODULE)
                .map(|&test| Symbol::qualified_name(test));
            line!(
                out,
                "{}",
                format!(
                    "{}  {}",
                    tests[0].file.path(),
                    names.collect::<Vec<_>>().join(", ")
                )
                .trim_end()
            );
        }
        if let files @ [_, ..] = self.page.of(possible_tests) {
            let (count, paths) = (
                counted(possible_tests.len(), "test file"),
                files.iter().map(|file| file.path()),
            );
            line!(
                out,
                "{count} may depend on them through a fixture, an import or an unresolved call: {}",
                joined(paths)
            );
        }
    }
}

impl Answer for Report<'_, '_> {
    fn write_text(&self, out: &mut String) {
        self.write_heading(out);
        self.comparison
            .before
            .caveats
            .iter()
            .for_each(|caveat| line!(out, "{caveat}"));
        self.findings.write_text(self.page, out);
        self.write_changed(out);
        if !self.affected.callers.is_empty() {
            let other = if self.findings.broken.is_empty() {
                "caller"
            } else {
                "other caller"
            };
            line!(out, "{}", counted(self.affected.callers.len(), other));
            let mut listing = Listing::default();
            for caller in self.page.of(&self.affected.callers) {
                listing.mention(out, &Mention::new(caller.usage.site, self.context));
            }
        }
        self.write_tests(out);
        if let Some(next) = self.next_offset() {
            line!(
                out,
                "each list is cut at {}; more with offset={next}",
                self.page.limit
            );
        }
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}

impl Serialize for Report<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (page, before) = (self.page, self.comparison.before);
        let mut symbols: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for row in page.of(&self.comparison.rows) {
            let status = match row.status {
                Status::Removed => "deleted",
                Status::Signature | Status::Body => "modified",
                status => status.label(),
            };
            symbols.entry(status).or_default().push(self.row_json(row));
        }
        let files = page.of(self.files).iter();
        let (source, base, commit) = match &before.origin {
            Origin::Git { base, commit, .. } => ("git", Some(base), commit.as_ref()),
            Origin::FirstSnapshot => ("mtime", None, None),
            Origin::Nothing => ("none", None, None),
        };
        let mut json = json!({
            "broken": page.of(&self.findings.broken),
            "may_be_broken": page.of(&self.findings.suspect),
            "changed_files": files.clone().map(|file| (file.path, file.status)).collect::<BTreeMap<_, _>>(),
            "renamed_from": files.filter_map(|file| Some((file.path, file.renamed_from?))).collect::<BTreeMap<_, _>>(),
            "changed_symbols": symbols,
            "affected_callers": page.of(&self.callers()),
            "tests": page.of(&self.affected.tests).iter().map(|&test| Brief::new(test, self.context)).collect::<Vec<_>>(),
            "possible_tests": page.of(&self.affected.possible_tests).iter().map(|file| file.path()).collect::<Vec<_>>(),
            "totals": self.totals().into_iter().map(|(list, total)| (list.to_owned(), total.into())).collect::<Map<_, _>>(),
            "truncated": self.next_offset().is_some(),
            "source": source,
            "base": base,
            "commit": commit,
        });
        self.next_offset()
            .inspect(|&next| json["next_offset"] = next.into());
        self.affected
            .stopped_at
            .inspect(|&depth| json["tests_searched_to_depth"] = depth.into());
        if !before.caveats.is_empty() {
            json["caveat"] = before.caveats.join("; ").into();
        }
        json.serialize(serializer)
    }
}
