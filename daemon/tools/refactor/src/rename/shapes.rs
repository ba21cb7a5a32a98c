//! Where a value fits a type by its members alone, nothing links the two.

use fgd_facts::{DeclKind, Name, Namespace};
use fgd_graph::Symbol;

use super::names::naming_of;
use super::target::{Target, is_member};

/// Whether `other` is a namesake in an interface that the target's type or object may be passed
/// as, or the reverse.
///
/// ```ts
/// interface Clock { now(): number }
/// const fake = { now() { return 0 } };
/// ```
pub fn may_be_matched_with<'c>(other: Symbol<'c>, target: &Target<'c>) -> bool {
    let fits = |own: Symbol<'c>| {
        own.file.rules().realm == other.file.rules().realm
            && is_member(own)
            && (may_meet(own, other) || may_meet(other, own))
    };
    naming_of(other).types_match_by_shape && is_member(other) && target.family.symbols().any(fits)
}

/// Whether `required` is of an interface, all of whose members stand beside `offered` too.
fn may_meet(offered: Symbol<'_>, required: Symbol<'_>) -> bool {
    if owner_kind(required) != DeclKind::Interface || owner_kind(offered) == DeclKind::Interface {
        return false;
    }
    let on_offer = names_beside(offered);
    let mut asked = names_beside(required).into_iter();
    asked.all(|name| on_offer.contains(&name))
}

pub fn owner_kind(member: Symbol<'_>) -> DeclKind {
    let facts = member.file.facts();
    facts[facts[member.data().scope].owner].kind
}

fn names_beside(member: Symbol<'_>) -> Vec<Name> {
    let facts = member.file.facts();
    let (_, members) = facts.bindings(member.data().scope);
    // The hidden members that tell the cases of a union apart are no terms.
    let written = members
        .iter()
        .filter(|&&it| facts[it].namespace.intersects(Namespace::TERM));
    written.map(|&it| facts.name(facts[it].name)).collect()
}
