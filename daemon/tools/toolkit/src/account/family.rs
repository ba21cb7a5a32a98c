//! The declarations that are one thing to a rename or a removal.

use fgd_facts::{DeclKind, Flags};
use fgd_graph::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_module, word_of};

/// Some definitions, and what overrides, is overridden by or merely declares them.
#[derive(Default)]
pub struct Family<'c> {
    members: Vec<Symbol<'c>>,
    ties: FxHashMap<Symbol<'c>, Tie>,
}

#[derive(Clone, Copy)]
struct Tie {
    /// The index of the definition that it belongs to.
    definition: usize,
    relation: Relation,
}

/// What a member of a family is to the definition that was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// The definition, or a constructor that bears its name.
    Itself,
    /// A prototype or an overload signature.
    Declaration,
    Overridden,
    Overriding,
    /// Another override of the same base, or a member that a call on a union names with it.
    Sibling,
}

impl Relation {
    pub fn label(self) -> Option<&'static str> {
        match self {
            Relation::Itself => None,
            Relation::Declaration => Some("declaration"),
            Relation::Overridden => Some("overridden"),
            Relation::Overriding => Some("overriding"),
            Relation::Sibling => Some("sibling"),
        }
    }
}

impl<'c> Family<'c> {
    /// The definitions, with the members directly above and below them.
    pub fn of(definitions: &[Symbol<'c>]) -> Family<'c> {
        let mut family = Family::default();
        for (definition, &symbol) in definitions.iter().enumerate() {
            family.add(symbol, definition, Relation::Itself);
        }
        for (definition, &symbol) in definitions.iter().enumerate() {
            for base in symbol.overridden() {
                family.add(base, definition, Relation::Overridden);
            }
            for overrider in symbol.overriders() {
                family.add(overrider, definition, Relation::Overriding);
            }
        }
        family
    }

    /// Adds whatever `relatives` gives for any member, until nothing is new.
    pub fn close_over(&mut self, relatives: impl Fn(Symbol<'c>) -> Vec<Symbol<'c>>) {
        let mut next = 0;
        while let Some(&member) = self.members.get(next) {
            let definition = self.ties[&member].definition;
            for relative in relatives(member) {
                self.add(relative, definition, Relation::Sibling);
            }
            next += 1;
        }
    }

    fn add(&mut self, symbol: Symbol<'c>, definition: usize, relation: Relation) {
        if self.contains(symbol) {
            return;
        }
        self.members.push(symbol);
        self.ties.insert(
            symbol,
            Tie {
                definition,
                relation,
            },
        );
        if is_module(symbol) {
            return;
        }
        for stub in symbol.stubs() {
            self.add(stub, definition, Relation::Declaration);
        }
        for part in parts_under_its_name(symbol) {
            self.add(part, definition, relation);
        }
        for part in merged_with(symbol) {
            self.add(part, definition, relation);
        }
    }

    /// The definitions first.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'c>> + Clone {
        self.members.iter().copied()
    }

    pub fn contains(&self, symbol: Symbol<'c>) -> bool {
        self.ties.contains_key(&symbol)
    }

    /// The index of the definition that a member belongs to, and what it is to that.
    pub(super) fn tie(&self, symbol: Symbol<'c>) -> Option<(usize, Relation)> {
        let tie = self.ties.get(&symbol)?;
        Some((tie.definition, tie.relation))
    }
}

/// The `Cart(…)` and `~Cart()` of a class `Cart`, and the setter beside a getter.
fn parts_under_its_name(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
    let mut parts = match symbol.declaring_type() {
        _ if symbol.kind().is_type() => symbol.members(),
        Some(owner) if symbol.flags().contains(Flags::GETTER) => owner.members(),
        _ => return Vec::new(),
    };
    let is_part = |part: &Symbol<'_>| {
        !symbol.kind().is_type()
            || part.kind() == DeclKind::Constructor
            || part.name().starts_with('~')
    };
    parts.retain(|part| word_of(part.name()) == symbol.name() && is_part(part));
    parts
}

/// The `type Role` beside a `const Role`, and each `kind` of `type Shape = { kind } | { kind }`.
fn merged_with(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
    if !symbol.file.rules().conventions.naming.merges_declarations {
        return Vec::new();
    }
    let has_its_name = |other: &Symbol<'_>| other.data().name == symbol.data().name;
    match symbol.parent() {
        None => {
            let namesakes = symbol.file.symbols().filter(has_its_name);
            let is_merged = |other: &Symbol<'_>| {
                other.data().scope == symbol.data().scope
                    && other.kind() != symbol.kind()
                    && !other.data().namespace.is_empty()
            };
            namesakes.filter(is_merged).collect()
        }
        Some(alias) if alias.kind() == DeclKind::TypeAlias => {
            let cases = FxHashSet::from_iter(alias.children().map(|it| it.data().scope));
            let namesakes = Vec::from_iter(alias.children().filter(has_its_name));
            // A key that some case lacks is no member of the union.
            if namesakes.len() == cases.len() {
                namesakes
            } else {
                Vec::new()
            }
        }
        Some(_) => Vec::new(),
    }
}
