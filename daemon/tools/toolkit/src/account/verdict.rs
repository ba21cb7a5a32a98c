//! The line that tells a reader whether a list of uses needs a second look.

use super::Account;
use crate::text::{counted, joined};
use crate::{Document, line};

impl Account<'_> {
    /// Says that every occurrence of the name is accounted for, and which of them are still open.
    /// It says nothing where that is not known. `all_clear` heads the line when none is open.
    pub fn write_verdict(&self, all_clear: &str, out: &mut Document) {
        let is_searched = self.words.iter().any(|word| !word.is_empty());
        if self.is_partial || !is_searched || !self.own_not_searched.is_empty() {
            return;
        }
        let words = Vec::from_iter(self.words.iter().map(|word| format!("`{word}`")));
        let extent = match self.occurrences {
            Some(count) => format!("the project ({count})"),
            None => "the project's code".to_owned(),
        };
        let checked = format!("checked every occurrence of {} in {extent}", joined(&words));
        let open = [
            (self.possible.len(), "possible use"),
            (self.live_mentions().len(), "mention"),
        ];
        let open = open.into_iter().filter(|(count, _)| *count > 0);
        let open = Vec::from_iter(open.map(|(count, noun)| counted(count, noun).to_string()));
        let unnamed = self
            .is_called_unnamed
            .then_some("; it can also be run without being named");
        if !open.is_empty() {
            let open = open.join(" and ");
            out.line((checked, format!("; in doubt: only the {open}"), unnamed));
        } else if self.is_called_unnamed {
            out.line((checked, ", and none is in doubt", unnamed));
        } else {
            line!(out, "{all_clear}: {checked}, and none is in doubt");
        }
    }
}
