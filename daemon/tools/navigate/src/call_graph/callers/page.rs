//! One page of the callers, which is also their JSON view.

use std::ops::Range;

use fgd_graph::Symbol;
use fgd_toolkit::{
    AttachedNotes, Context, DefinitionList, Medium, Mention, Occurrence, Rest, Usage, Via, Window,
    anchor,
};
use serde::Serialize;

use super::{Incoming, Section};
use crate::unproved::Unproved;

/// How many rows that are not proved a first page holds, unless the call sets a limit.
const FIRST_DOUBTS: usize = 8;
/// How many of those may be mentions when there are proved callers.
const FIRST_MENTIONS: usize = 2;
const IMPORTERS: usize = 8;

#[derive(Serialize)]
pub struct Callers<'a, 'c> {
    symbol: &'c str,
    found: bool,
    #[serde(flatten)]
    pub definitions: DefinitionList<'c>,
    /// One for each line that calls.
    pub(super) callers: Vec<Row<'c>>,
    count: usize,
    pub(super) total: usize,
    pub(super) uses: Vec<Row<'c>>,
    pub(super) uses_total: usize,
    #[serde(flatten)]
    pub(super) unproved: Unproved<'a, 'c>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) imported_by: Vec<&'c str>,
    #[serde(flatten)]
    pub(super) rest: Rest,
    #[serde(flatten)]
    pub(super) notes: AttachedNotes,
    #[serde(skip)]
    pub(super) incoming: &'a Incoming<'c>,
    /// By definition, its rows on this page.
    #[serde(skip)]
    pub(super) ranges: Vec<Range<usize>>,
}

#[derive(Serialize)]
pub(super) struct Row<'c> {
    #[serde(flatten)]
    pub(super) mention: Mention<'c>,
    #[serde(flatten)]
    via: Via<'c>,
    /// What it uses, when that is not the definition itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(rename = "use", skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    level: usize,
    definition: usize,
}

impl<'c> Row<'c> {
    fn new(
        usage: Usage<'c>,
        section: Section<'c>,
        definition: usize,
        context: &'c Context<'c>,
    ) -> Row<'c> {
        let is_indirect = matches!(
            section,
            Section::Level(_) | Section::MemberCalls | Section::MemberUses
        );
        Row {
            mention: Mention::new(usage.site, context),
            via: usage.via,
            target: is_indirect.then(|| anchor(usage.target)),
            kind: usage.other_use(),
            level: if let Section::Level(level) = section {
                level
            } else {
                1
            },
            definition,
        }
    }
}

impl<'c> Incoming<'c> {
    fn first_doubts(&self, proved: usize) -> usize {
        if proved == 0 {
            return FIRST_DOUBTS;
        }
        let all = self.account.possible.len() + self.account.live_mentions().len();
        if self.account.live_mentions().len() <= FIRST_MENTIONS {
            // So few rows take no more room than the way to their page would.
            return FIRST_DOUBTS.min(all);
        }
        // Beside proved callers, many strings and lines of configuration are only counted.
        let is_program = |it: &&Occurrence<'_>| it.medium() <= Some(Medium::Code);
        let mentions = self.account.live_mentions().iter().take(FIRST_MENTIONS);
        FIRST_DOUBTS.min(self.account.possible.len() + mentions.filter(is_program).count())
    }

    pub fn page(&self, symbol: &'c str, mut window: Window, is_limited: bool) -> Callers<'_, 'c> {
        let context = self.context;
        let lengths: Vec<_> = self.groups.iter().map(|group| group.usages.len()).collect();
        let proved: usize = lengths.iter().sum();
        if !is_limited && window.offset == 0 {
            window.limit = window.limit.min(proved + self.first_doubts(proved));
        }
        let ranges = window.shared(&lengths);
        let mut rows = Vec::new();
        for (definition, (group, range)) in self.groups.iter().zip(&ranges).enumerate() {
            for (section, all) in &group.sections {
                let row = |&usage| Row::new(usage, *section, definition, context);
                rows.extend(group.usages[overlap(all, range)].iter().map(row));
            }
        }
        let (callers, uses): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|row| row.kind.is_none());
        let total = self.calls().count();
        let account = &self.account;
        let before_mentions = proved + account.possible.len();
        let is_unused = proved == 0 && account.is_settled();
        Callers {
            symbol,
            found: true,
            definitions: self.definitions.briefs(context),
            count: callers.len(),
            callers,
            total,
            uses,
            uses_total: proved - total,
            unproved: Unproved::new(
                self.definitions.examined[0],
                account,
                window.after(proved),
                window.after(before_mentions),
            ),
            imported_by: if is_unused {
                importers(self.definitions.examined[0])
            } else {
                Vec::new()
            },
            rest: window.rest(before_mentions + account.live_mentions().len()),
            notes: AttachedNotes::of(&self.definitions.examined, context),
            incoming: self,
            ranges,
        }
    }
}

pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let end = a.end.min(b.end);
    a.start.max(b.start).min(end)..end
}

fn importers(symbol: Symbol<'_>) -> Vec<&str> {
    let mut files: Vec<_> = symbol
        .file
        .importers()
        .iter()
        .map(|import| import.site.file.path())
        .collect();
    files.dedup();
    files.truncate(IMPORTERS);
    files
}
