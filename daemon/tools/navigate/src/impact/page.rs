//! One page of the answer, which is also its JSON view.

use fgd_toolkit::{
    AttachedNotes, Brief, Context, DefinitionList, Format, Mention, Reached, Rest, Window, anchor,
};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::test_files::TestFile;
use super::{Dependants, Found};
use crate::unproved::Unproved;

/// How many possible callers, and how many mentions, are shown. `references` pages through all.
const DOUBTS: usize = 5;

impl<'c> Found<'c> {
    pub(super) fn page(&self, window: Window) -> Impact<'_> {
        let context = self.context;
        let totals = self.totals();
        let overriders = self.cut(window, |it| &it.overriders).into_iter();
        let overriders = overriders.map(|(definition, method)| Overrider {
            brief: Brief::new(method, context),
            definition,
        });
        let affected = self.dependants.iter().flat_map(Dependants::all);
        let affected = FxHashSet::from_iter(affected.map(|it| it.symbol));
        let doubts = Window {
            offset: 0,
            limit: if window.offset == 0 { DOUBTS } else { 0 },
        };
        Impact {
            symbol: self.symbol,
            found: true,
            definitions: self.definitions.briefs(context),
            impact: Levels {
                high: self.rows(window, |it| &it.callers),
                medium: self.rows(window, |it| &it.indirect),
            },
            uses: self.rows(window, |it| &it.uses),
            overridden_by: overriders.collect(),
            tests: self.rows(window, |it| &it.tests),
            tests_searched_to_depth: self.dependants.iter().filter_map(|it| it.stopped_at).min(),
            test_files: window.of(&self.test_files.files),
            tests_unbounded: &self.test_files.open_ends,
            test_files_cut_short: self.test_files.is_cut_short,
            import_dependents: window.of(&self.importers),
            total_affected: affected.len() + self.importers.len(),
            unproved: Unproved::new(self.definitions.examined[0], &self.account, doubts, doubts),
            rest: window.rest(self.longest_list(&totals)),
            totals,
            notes: AttachedNotes::of(&self.definitions.examined, context),
            whole: self,
            window,
        }
    }

    fn totals(&self) -> Totals {
        let sum = |length: fn(&Dependants<'c>) -> usize| self.dependants.iter().map(length).sum();
        Totals {
            high: sum(|it| it.callers.len()),
            medium: sum(|it| it.indirect.len()),
            uses: sum(|it| it.uses.len()),
            overridden_by: sum(|it| it.overriders.len()),
            tests: sum(|it| it.tests.len()),
            test_files: self.test_files.files.len(),
            import_dependents: self.importers.len(),
        }
    }

    /// Of those that the view lists. The text only counts the importers and the single tests.
    fn longest_list(&self, totals: &Totals) -> usize {
        let code = [
            totals.high,
            totals.medium,
            totals.uses,
            totals.overridden_by,
        ];
        let code = code.into_iter().fold(0, usize::max);
        let others = match self.context.settings.format {
            Format::Json => code.max(totals.tests).max(totals.import_dependents),
            Format::Text | Format::Document if self.only_tests => 0,
            Format::Text | Format::Document => code,
        };
        if self.is_paged || self.context.settings.format == Format::Json {
            others.max(totals.test_files)
        } else {
            others.max(self.test_files.likely())
        }
    }

    /// One list of every definition, cut to the window. Each item comes with its definition's index.
    fn cut<T: Copy>(
        &self,
        window: Window,
        list: impl for<'d> Fn(&'d Dependants<'c>) -> &'d [T],
    ) -> Vec<(usize, T)> {
        let lists = Vec::from_iter(self.dependants.iter().map(list));
        let lengths = Vec::from_iter(lists.iter().map(|list| list.len()));
        let mut items = Vec::new();
        for (definition, range) in window.shared(&lengths).into_iter().enumerate() {
            let shown = lists[definition][range].iter();
            items.extend(shown.map(|&item| (definition, item)));
        }
        items
    }

    fn rows(
        &self,
        window: Window,
        list: impl for<'d> Fn(&'d Dependants<'c>) -> &'d [Reached<'c>],
    ) -> Vec<Row<'c>> {
        let row = |(definition, reached)| Row {
            reached,
            definition,
            context: self.context,
        };
        self.cut(window, list).into_iter().map(row).collect()
    }
}

#[derive(Serialize)]
pub(super) struct Impact<'c> {
    symbol: &'c str,
    found: bool,
    #[serde(flatten)]
    pub definitions: DefinitionList<'c>,
    pub impact: Levels<'c>,
    pub uses: Vec<Row<'c>>,
    pub overridden_by: Vec<Overrider<'c>>,
    tests: Vec<Row<'c>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests_searched_to_depth: Option<u32>,
    test_files: &'c [TestFile<'c>],
    tests_unbounded: &'c [String],
    test_files_cut_short: bool,
    import_dependents: &'c [&'c str],
    total_affected: usize,
    totals: Totals,
    #[serde(flatten)]
    pub unproved: Unproved<'c, 'c>,
    #[serde(flatten)]
    pub rest: Rest,
    #[serde(flatten)]
    pub notes: AttachedNotes,
    #[serde(skip)]
    pub whole: &'c Found<'c>,
    #[serde(skip)]
    pub window: Window,
}

#[derive(Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Levels<'c> {
    pub high: Vec<Row<'c>>,
    pub medium: Vec<Row<'c>>,
}

#[derive(Serialize)]
struct Totals {
    #[serde(rename = "HIGH")]
    high: usize,
    #[serde(rename = "MEDIUM")]
    medium: usize,
    uses: usize,
    overridden_by: usize,
    tests: usize,
    test_files: usize,
    import_dependents: usize,
}

#[derive(Serialize)]
pub(super) struct Overrider<'c> {
    #[serde(flatten)]
    pub brief: Brief<'c>,
    pub definition: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'c> {
    pub reached: Reached<'c>,
    pub definition: usize,
    context: &'c Context<'c>,
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Reached {
            symbol,
            usage,
            depth,
            ..
        } = self.reached;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", symbol.name())?;
        Brief::new(symbol, self.context).write_entries(&mut map)?;
        map.serialize_entry("line", &usage.site.line())?;
        map.serialize_entry("text", &Mention::new(usage.site, self.context).text())?;
        map.serialize_entry("via", usage.via.label())?;
        if let Some(base) = usage.via.named() {
            map.serialize_entry("through", &anchor(base))?;
        }
        if let Some(rule) = usage.via.rule() {
            map.serialize_entry("rule", rule)?;
        }
        if let Some(kind) = usage.other_use() {
            map.serialize_entry("use", kind)?;
        }
        map.serialize_entry("target", &anchor(usage.target))?;
        map.serialize_entry("depth", &depth)?;
        map.serialize_entry("definition", &self.definition)?;
        map.end()
    }
}
