//! What libraries load or call for its name alone. No edge shows that, and it holds whether or not
//! the project uses the library, so it can only keep something from being called unused.

use fgd_facts::{DeclId, Flags, Names, path};
use fgd_graph::{File, Symbol};

use crate::rules::{ByName, RuleSet};

pub fn is_loaded_by_name(file: File<'_>) -> bool {
    let stem = path::stem(file.path());
    rules_of(file).iter().any(|rule| {
        let mut folders = path::parent(file.path()).split('/');
        Names(&rule.files).has(stem) || folders.any(|folder| Names(&rule.folders).has(folder))
    })
}

pub fn is_called_by_name(symbol: Symbol<'_>) -> bool {
    let is_named_in = |names: &str| Names(names).has(symbol.name());
    let mut rules = rules_of(symbol.file).iter();
    if symbol.declaring_type().is_none() {
        return rules.any(|rule| is_named_in(&rule.functions));
    }
    let facts = symbol.file.facts();
    let is_optional = |param: DeclId| facts[param].flags.intersects(Flags::OPTIONAL | Flags::REST);
    let needs_no_argument = facts.params(symbol.decl).all(is_optional);
    rules
        .any(|rule| is_named_in(&rule.methods) || (needs_no_argument && is_named_in(&rule.getters)))
}

fn rules_of(file: File<'_>) -> &'static [ByName] {
    RuleSet::of(file.rules().realm).map_or(&[], |rules| &rules.by_name)
}
