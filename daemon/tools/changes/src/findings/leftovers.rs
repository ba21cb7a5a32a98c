//! Where an old name is still written outside the uses that the graph knows: in templates, strings,
//! configuration and code that was not parsed.

use std::collections::{BTreeMap, BTreeSet};

use fgd_diff::{Row, Status};
use fgd_facts::{DeclKind, path};
use fgd_toolkit::text::{counted, some_of};
use fgd_toolkit::{Account, Context, Document, Medium, Occurrence, Tally, ToolError, Window, line};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::Findings;

/// Each name costs a search of the project, so a sweeping change is not followed to the end.
const MAX_NAMES: usize = 500;

#[derive(Default)]
pub struct Leftovers<'a> {
    /// Code with an old name whose target is not proved, and that is no finding already.
    possible: Vec<Occurrence<'a>>,
    /// Those of the rarest names first, and those in comments and docs last.
    mentions: Vec<Occurrence<'a>>,
    /// How many of the mentions may be uses.
    live_mentions: usize,
    not_searched: BTreeSet<&'a str>,
    names_not_searched: usize,
}

impl<'a> Findings<'a> {
    /// Accounts for the old names of these rows.
    pub fn add_leftovers<'r>(
        &mut self,
        rows: impl Iterator<Item = Row<'r>>,
        context: &'a Context<'a>,
    ) -> Result<(), ToolError> {
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for row in rows.filter(|row| row.status < Status::Body) {
            let Some(before) = row.before else { continue };
            let fingerprint = &before.item.fingerprint;
            if !fingerprint.name.is_empty() && fingerprint.kind != DeclKind::Constructor.label() {
                by_name
                    .entry(fingerprint.last_name())
                    .or_default()
                    .push(row);
            }
        }
        let findings = self.broken.iter().chain(&self.suspect);
        let listed: FxHashSet<_> = findings
            .map(|finding| (finding.site().file.path(), finding.site().line()))
            .collect();

        let leftovers = &mut self.leftovers;
        leftovers.names_not_searched = by_name.len().saturating_sub(MAX_NAMES);
        let mut accounts = Vec::new();
        for (name, rows) in by_name.into_iter().take(MAX_NAMES) {
            let mut account = Account::of_word(name, context)?;
            let is_left_behind = |found: &Occurrence<'_>| {
                !listed.contains(&(found.path, found.line))
                    && rows.iter().any(|row| may_be_affected(found, row))
            };
            account.possible.retain(is_left_behind);
            account.mentions.retain(is_left_behind);
            accounts.push(account);
        }
        accounts.sort_by_key(|account| account.possible.len() + account.live_mentions().len());
        for account in accounts {
            leftovers.live_mentions += account.live_mentions().len();
            leftovers.possible.extend(account.possible);
            leftovers.mentions.extend(account.mentions);
            leftovers.not_searched.extend(account.not_searched);
        }
        leftovers
            .mentions
            .sort_by_key(|found| !found.medium().is_some_and(Medium::may_run));
        Ok(())
    }
}

/// Whether what happened to the row's symbol matters to this occurrence of its name.
fn may_be_affected(found: &Occurrence<'_>, row: &Row<'_>) -> bool {
    let is_unread_code = matches!(found.medium(), Some(Medium::Code | Medium::Template));
    match (row.status, row.before) {
        (Status::Removed | Status::Renamed, _) => true,
        // `mock.patch("shop.pricing.add_tax")` names the file that it left.
        (Status::Moved, Some(before)) => {
            found.medium().is_some() && found.text().contains(path::stem(before.path))
        }
        _ => is_unread_code && matches!(&*row.symbol.item.fingerprint.kind, "function" | "method"),
    }
}

impl Leftovers<'_> {
    /// Whether no occurrence may be a use.
    pub fn is_settled(&self) -> bool {
        self.longest_list() == 0 && self.names_not_searched == 0
    }

    pub fn longest_list(&self) -> usize {
        self.possible.len().max(self.live_mentions)
    }

    pub fn write(&self, window: Window, out: &mut Document) {
        if !self.possible.is_empty() {
            line!(
                out,
                "{} of an old name (target not proved)",
                counted(self.possible.len(), "possible use")
            );
            Occurrence::write_all(window.of(&self.possible), out);
        }
        let (live, inert) = self.mentions.split_at(self.live_mentions);
        if !live.is_empty() {
            line!(
                out,
                "{} of an old name ({})",
                counted(live.len(), "mention"),
                Tally::of(live).text()
            );
            Occurrence::write_all(window.of(live), out);
        }
        if !inert.is_empty() {
            line!(
                out,
                "{} of an old name in comments and docs",
                counted(inert.len(), "mention")
            );
        }
        if !self.not_searched.is_empty() {
            line!(
                out,
                "not searched: {}",
                some_of(&Vec::from_iter(&self.not_searched))
            );
        }
        if self.names_not_searched > 0 {
            line!(
                out,
                "{} not searched for in text",
                counted(self.names_not_searched, "further old name")
            );
        }
    }

    pub fn add_to_json(&self, window: Window, answer: &mut Value) {
        answer["unresolved"] = json!(window.of(&self.possible));
        answer["unresolved_total"] = self.possible.len().into();
        answer["mentions"] = json!(window.of(&self.mentions));
        answer["mentions_total"] = self.live_mentions.into();
        answer["mentions_in"] = json!(Tally::of(&self.mentions));
        if !self.not_searched.is_empty() {
            answer["not_searched"] = json!(self.not_searched);
        }
        if self.names_not_searched > 0 {
            answer["names_not_searched"] = self.names_not_searched.into();
        }
    }
}
