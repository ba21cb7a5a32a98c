//! What `call_graph` and `impact_analysis` say beyond the proved uses of a symbol.

use fgd_facts::{DeclId, DeclKind, UseKind};
use fgd_graph::{Site, Symbol};
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Account, Context, Definitions, Document, Doubts, Family, ToolError, Window};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// What is not proved of the definitions' name, with one row for each line.
pub fn account_of<'c>(
    definitions: &Definitions<'c>,
    context: &'c Context<'c>,
) -> Result<Account<'c>, ToolError> {
    // A file stands for its symbols, which do not go by its name.
    if definitions.examined[0].decl == DeclId::MODULE {
        return Ok(Account::default());
    }
    let mut account = Account::of_doubts(&Family::of(&definitions.examined), context)?;
    for list in [&mut account.possible, &mut account.mentions] {
        list.dedup_by_key(|it| (it.path, it.line));
    }
    Ok(account)
}

/// The places that may belong to the answer. They count in none of its totals.
#[derive(Serialize)]
pub struct Unproved<'a, 'c> {
    #[serde(skip_serializing_if = "is_zero")]
    unresolved_incoming: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
    #[serde(flatten)]
    doubts: Doubts<'a, 'c>,
    #[serde(skip)]
    noun: &'static str,
}

impl<'a, 'c> Unproved<'a, 'c> {
    /// `possible` and `mentions` are the parts of those two lists that are on the page.
    pub fn new(
        symbol: Symbol<'_>,
        account: &'a Account<'c>,
        possible: Window,
        mentions: Window,
    ) -> Self {
        let total = account.possible.len();
        Unproved {
            unresolved_incoming: total,
            hint: (total > 0).then_some("guesses: same name, target not proved"),
            noun: user_noun(symbol),
            doubts: Doubts::new(
                account,
                possible.of(&account.possible),
                mentions.of(account.live_mentions()),
            ),
        }
    }

    /// `all_clear` heads the verdict on the account, where the answer may give one.
    pub fn write(&self, all_clear: Option<&str>, out: &mut Document) {
        self.doubts.write(&format!("possible {}", self.noun), out);
        self.doubts.write_not_searched(out);
        if let Some(all_clear) = all_clear {
            self.doubts.write_verdict(all_clear, out);
        }
    }
}

/// Whether the account of their names covers all that an answer lists for the definitions. It does
/// not cover the members of a type or a file.
pub fn is_covered(definitions: &Definitions<'_>) -> bool {
    let has_members = |symbol: &Symbol<'_>| {
        symbol.kind().is_type() || matches!(symbol.kind(), DeclKind::Module | DeclKind::Namespace)
    };
    definitions.is_whole() && !definitions.examined.iter().any(has_members)
}

/// Whether it only holds a value, as a field or a constant does, so that it has uses and no callers.
pub fn is_data(symbol: Symbol<'_>) -> bool {
    !symbol.kind().is_function() && !symbol.kind().is_type() && symbol.decl != DeclId::MODULE
}

/// Heads the uses of a symbol that are no calls.
pub fn uses_heading(symbol: Symbol<'_>, count: usize) -> String {
    let other = if is_data(symbol) {
        ""
    } else {
        " other than calls"
    };
    format!("{}{other}", counted(count, "use"))
}

fn user_noun(symbol: Symbol<'_>) -> &'static str {
    if is_data(symbol) { "use" } else { "caller" }
}

pub fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Says that nothing is proved to use a symbol, with every reason why something may all the same.
pub fn none_found(symbol: Symbol<'_>, account: &Account<'_>, context: &Context<'_>) -> String {
    let mut reasons = Vec::new();
    if symbol.is_test() {
        reasons.push("it is a test".to_owned());
    } else if symbol.is_provided() {
        reasons.push("a framework calls it".to_owned());
    } else {
        let mut outside = match symbol.declaring_type() {
            Some(owner) if symbol.kind().is_function() => owner.outside_supertypes(),
            _ => Vec::new(),
        };
        let mut seen = FxHashSet::default();
        outside.retain(|name| seen.insert(*name));
        if !outside.is_empty() {
            let bases = joined(outside.iter().take(3));
            reasons.push(format!("outside code may call it through {bases}"));
        }
        let is_in_head = |site: &Site<'_>| site.data().offset < symbol.detail().name.start;
        let mut head = symbol.sites().take_while(is_in_head);
        if let Some(decorator) = head.find(|site| site.kind() == UseKind::Decorator) {
            reasons.push(format!(
                "its decorator {} may register it",
                decorator.name()
            ));
        }
    }
    let noun = user_noun(symbol);
    let verdict = if !context.view.complete {
        format!("{noun}s not known yet")
    } else if account.is_settled() && !symbol.is_provided() {
        format!("no {noun}s")
    } else {
        format!("no proved {noun}s")
    };
    reasons.insert(0, verdict);
    reasons.join("; ")
}
