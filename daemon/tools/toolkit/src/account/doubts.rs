//! The part of an account that is not proved, as every answer shows it.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Account, Medium, Occurrence};
use crate::text::{counted, joined};
use crate::{Document, Place, line, listed, shown};

/// How many paths that were not searched the JSON view lists, and how many the text names.
const UNSEARCHED_LISTED: usize = 100;
const UNSEARCHED_NAMED: usize = 3;
const CAUSES: usize = 2;
/// Causes are looked for in the files of the likeliest possible uses only.
const FILES_ASKED_FOR_CAUSES: usize = 20;

/// One page of the possible uses and the mentions. Flatten it into the answer.
#[derive(Serialize)]
pub struct Doubts<'a, 'c> {
    unresolved: &'a [Occurrence<'c>],
    unresolved_total: usize,
    /// What kept the possible uses from being proved, where the user can mend it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unresolved_because: Vec<String>,
    mentions: &'a [Occurrence<'c>],
    /// Outside comments and docs.
    mentions_total: usize,
    mentions_in: Tally,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    not_searched: &'a [&'c str],
    #[serde(skip)]
    account: &'a Account<'c>,
}

/// How many mentions stand in each medium.
pub struct Tally(BTreeMap<Medium, usize>);

impl<'a, 'c> Doubts<'a, 'c> {
    /// `unresolved` and `mentions` are the rows of the account that are on this page.
    pub fn new(
        account: &'a Account<'c>,
        unresolved: &'a [Occurrence<'c>],
        mentions: &'a [Occurrence<'c>],
    ) -> Self {
        let unsearched = account.not_searched.len().min(UNSEARCHED_LISTED);
        Doubts {
            unresolved,
            unresolved_total: account.possible.len(),
            unresolved_because: causes(&account.possible),
            mentions,
            mentions_total: account.live_mentions().len(),
            mentions_in: Tally::of(&account.mentions),
            not_searched: &account.not_searched[..unsearched],
            account,
        }
    }

    /// Writes the possible uses, which are called `noun`, and the mentions that may be uses.
    pub fn write(&self, noun: &str, out: &mut Document) {
        if self.unresolved_total > 0 {
            let heading = counted(self.unresolved_total, noun);
            let shown = shown(self.unresolved.len(), self.unresolved_total);
            let is_by_name = self.account.possible.iter().all(|it| it.rule.is_none());
            let why = if is_by_name { "same name, " } else { "" };
            line!(out, "{heading}{shown} ({why}target not proved)");
            Occurrence::write_all(self.unresolved, out);
            for cause in &self.unresolved_because {
                line!(out, "not proved because {cause}");
            }
        }
        let live = self.account.live_mentions();
        let is_live = |it: &&Occurrence<'_>| it.medium().is_some_and(Medium::may_run);
        let rows = Vec::from_iter(self.mentions.iter().filter(is_live));
        if !live.is_empty() {
            let heading = counted(live.len(), "mention");
            let shown = shown(rows.len(), live.len());
            line!(out, "{heading} ({}){shown}", Tally::of(live).text());
            Occurrence::write_all(rows, out);
        }
    }

    /// Writes the mentions in comments and docs: their number, and any that are on the page.
    pub fn write_inert(&self, out: &mut Document) {
        let inert = &self.account.mentions[self.mentions_total..];
        if !inert.is_empty() {
            line!(out, "{} in comments and docs", inert.len());
            let is_inert = |it: &&Occurrence<'_>| !it.medium().is_some_and(Medium::may_run);
            Occurrence::write_all(self.mentions.iter().filter(is_inert), out);
        }
    }

    /// See [`Account::write_verdict`].
    pub fn write_verdict(&self, all_clear: &str, out: &mut Document) {
        self.account.write_verdict(all_clear, out);
    }

    /// Names the project's own files that were not read. Dependencies and build output are no cause
    /// for doubt, so only JSON lists them.
    pub fn write_not_searched(&self, out: &mut Document) {
        let paths = &self.account.own_not_searched;
        if paths.is_empty() {
            return;
        }
        let named = paths
            .iter()
            .take(UNSEARCHED_NAMED)
            .copied()
            .map(Place::file);
        let more = paths.len().saturating_sub(UNSEARCHED_NAMED);
        let more = (more > 0).then(|| format!(" and {more} more"));
        out.line(("not searched: ", listed(named), more));
    }
}

/// The broken build files above the possible uses, and the imports of the name that lead nowhere.
fn causes(possible: &[Occurrence<'_>]) -> Vec<String> {
    let mut causes = Vec::new();
    let by_file = possible.chunk_by(|a, b| a.path == b.path);
    for in_file in by_file.take(FILES_ASKED_FOR_CAUSES) {
        let Some(file) = in_file[0].file else {
            continue;
        };
        let problems = file.build_problems();
        let problems = problems.map(|problem| format!("{} {}", problem.path, problem.reason));
        let imports = file.unresolved_imports().into_iter();
        let imports = imports
            .filter(|import| in_file.iter().any(|it| it.line == import.line()))
            .map(|import| format!("the import of {} is not resolved", import.specifier()));
        for cause in problems.chain(imports) {
            if causes.len() < CAUSES && !causes.contains(&cause) {
                causes.push(cause);
            }
        }
    }
    causes
}

impl Tally {
    pub fn of(mentions: &[Occurrence<'_>]) -> Tally {
        let mut counts = BTreeMap::new();
        for medium in mentions.iter().filter_map(Occurrence::medium) {
            *counts.entry(medium).or_default() += 1;
        }
        Tally(counts)
    }

    /// `template 2, string 5`.
    pub fn text(&self) -> String {
        let counts = self.0.iter();
        joined(counts.map(|(medium, count)| format!("{} {count}", medium.label()))).to_string()
    }
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(medium, count)| (medium.label(), count)))
    }
}
