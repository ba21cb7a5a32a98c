//! What a rename does with one occurrence of the old name.

use fgd_facts::{Flags, Form, Token};
use fgd_graph::{LinkRole, Site, Symbol};
use fgd_toolkit::{Class, Occurrence};

use super::locals::{Followers, names_a_copy};
use super::target::{Target, is_member};

/// Which of the names that one word stands for change. The shorthand `{ total }` stands for two.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Whole,
    Key,
    Value,
}

impl Change {
    pub fn text(self, old: &str, new: &str) -> String {
        match self {
            Change::Whole => new.to_owned(),
            Change::Key => format!("{new}: {old}"),
            Change::Value => format!("{old}: {new}"),
        }
    }

    /// For an occurrence that is not proved, and that the caller says is the symbol.
    pub fn presumed(at: &Occurrence<'_>, target: &Target<'_>) -> Change {
        let has = |form| site_with(at, form).is_some();
        if !has(Form::ShorthandKey) && !has(Form::ShorthandValue) {
            Change::Whole
        } else if has(Form::ShorthandValue) && !target.is_member() {
            Change::Value
        } else {
            Change::Key
        }
    }

    /// What must change at an occurrence in code, if anything is proved to.
    pub fn proved<'c>(
        at: &Occurrence<'c>,
        target: &Target<'c>,
        followers: &Followers<'_, 'c>,
    ) -> Option<Change> {
        let is_reference = matches!(at.class, Class::Reference { .. });
        let names_it = |site: Site<'c>| {
            let reaches_it = (is_reference && at.site == Some(site))
                || proved_targets(site).any(|it| target.family.contains(it));
            if reaches_it {
                !names_a_copy(site, at, target)
            } else {
                calls_through_it(site, target)
            }
        };
        let key = site_with(at, Form::ShorthandKey);
        let value = site_with(at, Form::ShorthandValue);
        if key.is_none() && value.is_none() {
            let changes = at.site.map_or(is_reference, names_it) || followers.has(at);
            return changes.then_some(Change::Whole);
        }
        let declared = declared_at(at).filter(|&it| target.family.contains(it));
        let key_changes = key.is_some_and(names_it) || declared.is_some_and(is_member);
        // `const { pay } = require("./till")` imports it under its own name.
        let is_import = key.is_some_and(|key| key.kind().is_import());
        let value_changes = value.is_some_and(names_it)
            || declared.is_some_and(|it| !is_member(it))
            || (key_changes && is_import)
            || followers.has(at);
        match (key_changes, value_changes) {
            (true, true) => Some(Change::Whole),
            (true, false) => Some(Change::Key),
            (false, true) => Some(Change::Value),
            (false, false) => None,
        }
    }
}

/// Whether a reference is, or may be, to a sibling of the target alone. A key that fits several
/// cases of a union belongs to one of them, while a read is of them all.
pub fn belongs_to_a_sibling<'c>(reference: &Occurrence<'c>, target: &Target<'c>) -> bool {
    if !target.has_siblings() {
        return false;
    }
    let is_sibling = |symbol: Symbol<'c>| target.is_sibling(symbol);
    let Class::Reference {
        target: reached, ..
    } = reference.class
    else {
        return false;
    };
    let Some(site) = reference.site else {
        return is_sibling(reached);
    };
    let is_key = site.data().form != Form::Plain && site.data().access.writes();
    let mut reached = proved_targets(site).chain([reached]);
    if is_key {
        reached.any(is_sibling)
    } else {
        reached.all(is_sibling)
    }
}

/// After `export const { pay } = till`, `pay()` links to the function and names the constant.
fn calls_through_it<'c>(site: Site<'c>, target: &Target<'c>) -> bool {
    let mut family = target.family.symbols();
    family.any(|it| it.flags().contains(Flags::FIXED))
        && site
            .named_constant()
            .and_then(|constant| constant.symbol())
            .is_some_and(|constant| target.family.contains(constant))
}

fn proved_targets(site: Site<'_>) -> impl Iterator<Item = Symbol<'_>> {
    let edges = site.edges().into_iter();
    edges
        .filter(|edge| edge.role != LinkRole::Candidate)
        .map(|edge| edge.target)
}

fn site_with<'c>(at: &Occurrence<'c>, form: Form) -> Option<Site<'c>> {
    let file = at.file?;
    let mut sites = file.facts().uses_at(at.offset).map(|id| Site { file, id });
    sites.find(|site| site.data().form == form)
}

pub fn declared_at<'c>(at: &Occurrence<'c>) -> Option<Symbol<'c>> {
    let file = at.file?;
    match file.facts().token_at(at.offset) {
        Token::Declaration(decl) => Some(Symbol { file, decl }),
        _ => None,
    }
}
