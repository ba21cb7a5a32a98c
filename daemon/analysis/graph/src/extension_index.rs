//! The names under which other files find the extensions of a file.
//!
//! As a rule that is the name of the extended type. But libraries implement thousands of traits for
//! `Vec` or for every type, of which a file has few in scope, so those are found by their trait.

use fgd_facts::{DeclId, DeclKind, Extensions, Facts, Name, Rules, Scope};

use crate::unit::{Origin, Source};

/// The extensions in libraries of a type that a library declares.
pub fn of_library_type(target: Name) -> Name {
    target.with(1)
}

/// The extensions in libraries that give `target` this trait.
pub fn giving_trait(target: Name, added: Name) -> Name {
    target.with(2).child(added)
}

/// The traits in libraries that declare this member.
pub fn traits_with(member: Name) -> Name {
    member.with(3)
}

/// Sorted by name.
pub fn entries(source: &Source, rules: &Rules) -> Vec<(Name, DeclId)> {
    let facts = &*source.facts;
    let is_by_trait =
        source.origin == Origin::Library && rules.extensions == Extensions::TraitScoped;
    let mut entries = Vec::new();
    for scope in facts.scopes[1..].iter().filter(|it| !it.kind.is_local()) {
        let owner = &facts[scope.owner];
        if is_by_trait {
            add_by_trait(facts, scope, &mut entries);
        } else if owner.kind == DeclKind::Extension {
            entries.push((facts.name(owner.name), scope.owner));
        }
    }
    entries.sort_unstable();
    entries
}

fn add_by_trait(facts: &Facts, scope: &Scope, entries: &mut Vec<(Name, DeclId)>) {
    let owner = &facts[scope.owner];
    let name = facts.name(owner.name);
    let mut add = |heading| entries.push((heading, scope.owner));
    match owner.kind {
        DeclKind::Extension => {
            if name != Name::EMPTY {
                add(of_library_type(name));
            }
            for &added in facts.list(owner.bases) {
                add(giving_trait(name, Name::of(facts.last_name(added))));
            }
        }
        DeclKind::Trait => {
            let (members, _) = facts.bindings(owner.body);
            members.iter().for_each(|&member| add(traits_with(member)));
        }
        _ => {}
    }
}
