//! The text view of the callers.

use fgd_facts::UseKind;
use fgd_graph::Symbol;
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{
    Answer, Document, Hint, Mention, Passage, Place, Usage, is_requirement, line, listed, shown,
};
use rustc_hash::FxHashSet;

use super::Section;
use super::page::{Callers, overlap};
use crate::unproved::{is_covered, none_found, uses_heading};

impl Answer for Callers<'_, '_> {
    fn write(&self, out: &mut Document) {
        self.definitions.write_each(
            out,
            |index| self.has_rows(index),
            |out, index| self.write_group(out, index),
        );
        self.write_rest(out, Hint::default());
    }
}

impl Callers<'_, '_> {
    pub fn has_rows(&self, definition: usize) -> bool {
        !self.ranges[definition].is_empty()
    }

    /// The bodies of the callers on this page, then of the other users.
    pub fn passages(&self) -> impl Iterator<Item = Passage> {
        let rows = self.callers.iter().chain(&self.uses);
        let sites = rows.map(|row| row.mention.site);
        sites.filter(|site| site.is_use()).map(Passage::around)
    }

    /// What follows the definitions. `arguments` go with the offset of the next page.
    pub fn write_rest(&self, out: &mut Document, arguments: Hint) {
        let is_whole = !self.rest.is_cut() && is_covered(self.incoming.definitions);
        self.unproved
            .write(is_whole.then_some("the direct uses are complete"), out);
        if !self.imported_by.is_empty() {
            let files = self.imported_by.iter().copied().map(Place::file);
            out.line(("its file is imported by ", listed(files)));
        }
        self.rest.write_with(out, arguments);
        self.notes.write(out);
    }

    pub fn write_group(&self, out: &mut Document, index: usize) {
        let group = &self.incoming.groups[index];
        let context = self.incoming.context;
        let symbol = self.incoming.definitions.examined[index];
        if group
            .sections
            .iter()
            .all(|(section, _)| *section == Section::Imports)
        {
            line!(
                out,
                "{}",
                none_found(symbol, &self.incoming.account, context)
            );
        }
        for (section, rows) in &group.sections {
            let all = &group.usages[rows.clone()];
            let page = &group.usages[overlap(rows, &self.ranges[index])];
            line!(
                out,
                "{}{}",
                heading(symbol, *section, all),
                shown(page.len(), all.len())
            );
            for usage in page {
                let mention = Mention::new(usage.site, context);
                let label = match section {
                    Section::Through(_) => None,
                    _ => usage.via.remark(),
                };
                mention.write_labelled(out, label);
            }
        }
    }
}

fn heading(symbol: Symbol<'_>, section: Section<'_>, usages: &[Usage<'_>]) -> String {
    let count = usages.len();
    let kinds = || {
        let mut kinds: Vec<UseKind> = usages.iter().map(|usage| usage.site.kind()).collect();
        kinds.sort_unstable();
        kinds.dedup();
        joined(kinds.iter().map(|kind| kind.label())).to_string()
    };
    match section {
        Section::Calls => match usages
            .iter()
            .map(|usage| usage.site.owner())
            .collect::<FxHashSet<_>>()
            .len()
        {
            callers if callers == count => counted(count, "caller").to_string(),
            callers => format!("{count} calls from {}", counted(callers, "caller")),
        },
        Section::Through(base) => {
            let verb = if is_requirement(base) {
                "implements"
            } else {
                "overrides"
            };
            format!("{count} through {}, which it {verb}", base.qualified_name())
        }
        Section::Implementations => format!("{count} through types that implement it"),
        Section::Imports => counted(count, "import").to_string(),
        Section::Level(level) => format!("{} at level {level}", counted(count, "caller")),
        Section::Uses => format!("{} ({})", uses_heading(symbol, count), kinds()),
        Section::MemberCalls => format!("{} of its members", counted(count, "call")),
        Section::MemberUses => format!(
            "{} of its members ({})",
            counted(count, "other use"),
            kinds()
        ),
    }
}
