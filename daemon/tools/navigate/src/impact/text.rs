//! The text view of `impact_analysis`.

use fgd_toolkit::text::{counted, some_of};
use fgd_toolkit::{
    Answer, Document, Hint, Mention, Place, Reached, anchor, line, listed, shown, write_by_file,
};

use super::page::{Impact, Row};
use crate::unproved::{is_covered, none_found, uses_heading};

/// The importers of a file are named when they are this few.
const NAMED_IMPORTERS: usize = 5;

impl Answer for Impact<'_> {
    fn write(&self, out: &mut Document) {
        let test_files = &self.whole.test_files;
        test_files.write(self.window, self.whole.is_paged, out);
        if !self.whole.only_tests {
            out.blank_line();
            self.write_code(out);
        } else if self.whole.definitions.total > 1 {
            let definitions = self.definitions.definitions.iter();
            let names = Vec::from_iter(definitions.map(|it| anchor(it.symbol)));
            line!(out, "these are the tests of {}", some_of(&names));
        }
        self.rest.write(out);
        self.notes.write(out);
    }
}

impl<'c> Impact<'c> {
    fn write_code(&self, out: &mut Document) {
        let lists = [&self.impact.high, &self.impact.medium, &self.uses];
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
        let is_whole = !self.rest.is_cut() && is_covered(&self.whole.definitions);
        self.unproved
            .write(is_whole.then_some("the direct uses are complete"), out);
    }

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
        } else if all.callers.is_empty() && all.uses.is_empty() {
            out.line("its proved uses are all in tests");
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
        out.row(
            mention.place(),
            (mention.owner().short_label(), reaches, remark),
        );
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
}
