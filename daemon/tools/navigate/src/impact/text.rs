//! The text view of `impact_analysis`.

use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Answer, Document, Hint, Mention, Place, Reached, line, listed, shown, write_by_file,
};
use rustc_hash::FxHashSet;

use super::Dependants;
use super::page::{Impact, Row};
use crate::unproved::{none_found, uses_heading};

/// The importers of a file are named when they are this few.
const NAMED_IMPORTERS: usize = 5;

impl Answer for Impact<'_> {
    fn write(&self, out: &mut Document) {
        let lists = [
            &self.impact.high,
            &self.impact.medium,
            &self.uses,
            &self.tests,
        ];
        let has_rows = |index| {
            lists
                .iter()
                .copied()
                .flatten()
                .any(|row| row.definition == index)
                || self.overridden_by.iter().any(|row| row.definition == index)
        };
        self.definitions.write_each(out, has_rows, |out, index| {
            self.write_dependants(out, index)
        });
        match self.whole.importers.len() {
            0 => {}
            1..=NAMED_IMPORTERS => {
                let files = self.whole.importers.iter().copied().map(Place::file);
                out.line(("its file is imported by ", listed(files)));
            }
            count => out.line((
                format!("its file is imported by {count} files ("),
                Hint::tool("file_deps"),
                " lists them)",
            )),
        }
        self.unproved
            .write(self.total_affected > self.whole.importers.len(), out);
        self.rest.write(out);
        self.notes.write(out);
    }
}

impl<'c> Impact<'c> {
    fn write_dependants(&self, out: &mut Document, index: usize) {
        let whole = self.whole;
        let symbol = whole.definitions.examined[index];
        let all = &whole.dependants[index];
        let own = |rows: &[Row<'c>]| {
            let rows = rows.iter().filter(|row| row.definition == index);
            Vec::from_iter(rows.map(|row| row.reached))
        };
        if all.all().next().is_none() {
            out.line(none_found(symbol, &whole.account, whole.context));
        }
        let mut write_section = |heading: String, total: usize, rows: &[Row<'c>]| {
            if total > 0 {
                let rows = own(rows);
                line!(out, "{heading}{}", shown(rows.len(), total));
                rows.into_iter().for_each(|row| self.write_row(out, row));
            }
        };
        let callers = all.callers.len();
        let heading = format!("HIGH: {}", counted(callers, "direct caller"));
        write_section(heading, callers, &self.impact.high);
        let uses = all.uses.len();
        write_section(uses_heading(symbol, uses), uses, &self.uses);
        let indirect = all.indirect.len();
        let heading = format!("MEDIUM: {indirect} indirect");
        write_section(heading, indirect, &self.impact.medium);
        self.write_overriders(out, index);
        self.write_tests(out, all, own(&self.tests));
    }

    fn write_row(&self, out: &mut Document, Reached { usage, depth, .. }: Reached<'c>) {
        let mention = Mention::new(usage.site, self.whole.context);
        if depth == 1 {
            return mention.write_labelled(out, usage.via.remark());
        }
        let reaches = format!("  -> {}", usage.target.qualified_name());
        let remark = match usage.via.named() {
            Some(_) => Some("by dispatch".to_owned()),
            None => usage.via.remark(),
        };
        let remark = remark.map(|remark| format!("  [{remark}]"));
        out.row(mention.place(), (mention.owner().label(), reaches, remark));
    }

    fn write_overriders(&self, out: &mut Document, index: usize) {
        let total = self.whole.dependants[index].overriders.len();
        if total == 0 {
            return;
        }
        let rows = self.overridden_by.iter();
        let rows = rows.filter(|row| row.definition == index);
        let methods = rows.map(|row| row.brief.symbol);
        let shown = shown(methods.clone().count(), total);
        line!(out, "overridden by {total}{shown}");
        write_by_file(out, methods.map(|method| (method, method.detail().line)));
    }

    fn write_tests(&self, out: &mut Document, all: &Dependants<'_>, mut tests: Vec<Reached<'_>>) {
        let within = all.stopped_at.map(|depth| {
            let steps = counted(depth as usize, "step");
            (
                format!(" within {steps} ("),
                Hint::parameter("max_depth"),
                " looks further)",
            )
        });
        let total = all.tests.len();
        if total == 0 {
            if all.all().next().is_some() {
                out.line(("no test is proved to reach it", within));
            }
            return;
        }
        let files: FxHashSet<_> = all.tests.iter().map(|test| test.symbol.file.id()).collect();
        let helpers = all.tests.iter().filter(|test| !test.is_runnable()).count();
        let and_helpers = if helpers > 0 {
            format!(" and {}", counted(helpers, "helper"))
        } else {
            String::new()
        };
        let runnable = counted(total - helpers, "test");
        let heading = format!(
            "{runnable}{and_helpers} in {}",
            counted(files.len(), "file")
        );
        out.line((heading, within, shown(tests.len(), total).to_string()));
        tests.sort_by_key(|test| (test.symbol.file.path(), test.usage.site.id));
        write_by_file(
            out,
            tests
                .iter()
                .map(|test| (test.symbol, test.usage.site.line())),
        );
    }
}
