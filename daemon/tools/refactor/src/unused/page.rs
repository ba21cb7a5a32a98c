//! One page of the answer.

use fgd_facts::DeclId;
use fgd_graph::Symbol;
use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Answer, Brief, Context, Document, Hint, Place, Rest, Window, line, listed, shown,
};
use serde::Serialize;

use super::withheld::Withheld;
use super::{Findings, kind_of};

const NAMED_LIBRARIES: usize = 4;

#[derive(Serialize)]
pub struct Page<'a, 'c> {
    unused: Vec<Row<'c>>,
    total: usize,
    test_only: Vec<Row<'c>>,
    test_only_total: usize,
    withheld: Vec<WithheldRow<'c>>,
    withheld_total: usize,
    checked: usize,
    #[serde(skip)]
    lists_routine: bool,
    /// The build files of the packages whose published names count as used.
    libraries: &'a [&'c str],
    #[serde(flatten)]
    rest: Rest,
    #[serde(skip)]
    is_complete: bool,
}

#[derive(Serialize)]
struct Row<'c> {
    file: &'c str,
    lines: String,
    /// Empty for a whole file.
    symbol: &'c str,
    qualified_name: String,
    kind: &'static str,
    #[serde(skip)]
    brief: Brief<'c>,
}

#[derive(Serialize)]
struct WithheldRow<'c> {
    #[serde(flatten)]
    row: Row<'c>,
    reason: &'static str,
    is_tested: bool,
    /// `path:line`
    #[serde(skip_serializing_if = "Option::is_none")]
    seen_at: Option<String>,
    #[serde(skip)]
    place: Option<Place>,
}

impl<'a, 'c> Page<'a, 'c> {
    pub(super) fn new(
        findings: &'a Findings<'c>,
        window: Window,
        context: &'c Context<'c>,
    ) -> Self {
        let Findings {
            unused,
            test_only,
            withheld,
            ..
        } = findings;
        let row = |&symbol| Row::new(symbol, context);
        let withheld_row = |it: &Withheld<'c>| WithheldRow {
            row: Row::new(it.symbol, context),
            reason: it.reason.text(),
            is_tested: it.is_tested,
            seen_at: it.seen_at.map(|(path, line)| format!("{path}:{line}")),
            place: it.seen_at.map(|(path, line)| Place::at(path, line)),
        };
        let proved = unused.len() + test_only.len();
        Page {
            unused: window.of(unused).iter().map(row).collect(),
            total: unused.len(),
            test_only: (window.after(unused.len()).of(test_only).iter().map(row)).collect(),
            test_only_total: test_only.len(),
            withheld: (window.after(proved).of(withheld).iter().map(withheld_row)).collect(),
            withheld_total: withheld.len(),
            checked: findings.checked,
            lists_routine: findings.lists_routine,
            libraries: &findings.libraries,
            rest: window.rest(proved + withheld.len()),
            is_complete: context.view.complete,
        }
    }

    fn write_withheld(&self, out: &mut Document) {
        if self.withheld_total > 0 {
            let shown = shown(self.withheld.len(), self.withheld_total);
            line!(out, "{} with no use found{shown}", self.withheld_total);
        }
        for group in self.withheld.chunk_by(|a, b| a.reason == b.reason) {
            line!(out, "but {}:", group[0].reason);
            for WithheldRow {
                row,
                is_tested,
                place,
                ..
            } in group
            {
                let tested = is_tested.then_some("  [tests use it]");
                let seen = place.clone().map(|place| ("  see ", place));
                let at = Place::at(row.file, row.brief.short_lines());
                out.row(at, (&row.qualified_name, tested, seen));
            }
        }
    }

    fn write_coverage(&self, out: &mut Document) {
        let checked = counted(self.checked, "symbol");
        let has_rows = self.total + self.test_only_total + self.withheld_total > 0;
        let rest = if has_rows {
            "each of the rest is"
        } else {
            "each is"
        };
        let what =
            format!("checked {checked}, fields and variants aside; {rest} used by live code");
        if self.lists_routine {
            return out.line((what, " or run by the language or a framework"));
        }
        let listing = (" (", Hint::parameter("path"), " lists those)");
        out.line((
            what,
            " or open to a framework or a library's users",
            listing,
        ));
    }
}

impl<'c> Row<'c> {
    fn new(symbol: Symbol<'c>, context: &'c Context<'c>) -> Row<'c> {
        let brief = Brief::new(symbol, context);
        let is_file = symbol.decl == DeclId::MODULE;
        Row {
            file: symbol.file.path(),
            lines: brief.lines(),
            symbol: if is_file { "" } else { symbol.name() },
            qualified_name: if is_file {
                String::new()
            } else {
                brief.label()
            },
            kind: kind_of(symbol),
            brief,
        }
    }
}

impl Answer for Page<'_, '_> {
    fn write(&self, out: &mut Document) {
        if !self.is_complete {
            return line!(out, "nothing can be called unused until indexing ends");
        }
        if self.total + self.test_only_total + self.withheld_total == 0 {
            line!(out, "nothing is unused");
        } else if self.total == 0 {
            line!(out, "nothing is proved to be unused");
        }
        write_list("unused", &self.unused, self.total, out);
        write_list(
            "used only by tests",
            &self.test_only,
            self.test_only_total,
            out,
        );
        self.write_withheld(out);
        self.write_coverage(out);
        if !self.libraries.is_empty() {
            let named = self.libraries.iter().take(NAMED_LIBRARIES);
            let named = listed(named.copied().map(Place::file));
            let more = (self.libraries.len() > NAMED_LIBRARIES).then_some(", …");
            out.line(("what these libraries publish counts as used: ", named, more));
        }
        self.rest.write(out);
    }
}

fn write_list(heading: &str, rows: &[Row<'_>], total: usize, out: &mut Document) {
    if total > 0 {
        line!(out, "{total} {heading}{}", shown(rows.len(), total));
    }
    for row in rows {
        if row.symbol.is_empty() {
            out.line((Place::file(row.file), "  (whole file)"));
        } else {
            let place = Place::at(row.file, row.brief.short_lines());
            out.row(place, (&row.qualified_name, "  ", row.kind));
        }
    }
}
