//! What is renamed: the definition, and every declaration that must keep the same name.

use fgd_facts::DeclKind;
use fgd_graph::Symbol;
use fgd_toolkit::{
    Brief, Context, Definitions, Document, Family, ToolError, find_symbols, word_of,
};
use rustc_hash::FxHashSet;

use super::names::{naming_of, without_marks};
use super::relatives::{Ties, relatives};

/// How many definitions the refusal of an ambiguous name lists.
const CANDIDATES: usize = 10;

pub struct Target<'c> {
    pub symbol: Symbol<'c>,
    /// The old name, without marks such as `#`.
    pub name: &'c str,
    pub definitions: Definitions<'c>,
    pub family: Family<'c>,
    /// The members of the family that only share a use with the rest: the same key in another row
    /// of a table, or in another case of a union. They are renamed only on request.
    siblings: FxHashSet<Symbol<'c>>,
}

impl<'c> Target<'c> {
    pub fn find(written: &str, context: &'c Context<'c>) -> Result<Target<'c>, ToolError> {
        let found = find_symbols(written, context)?;
        let symbol = found[0];
        let word = word_of(symbol.name());
        let spelling = context
            .text(symbol.file.path())
            .is_some_and(|source| word_of(symbol.detail().name.text(&source)) == word);
        if matches!(symbol.kind(), DeclKind::Module | DeclKind::Namespace) || !spelling {
            let kind = symbol.kind().label();
            return Err(ToolError::invalid(format!(
                "The {kind} `{word}` cannot be renamed: its name comes from a path, or is not \
                 written where it is defined."
            )));
        }
        // A name alone stands for all the overloads of one function.
        let is_beside =
            |other: &Symbol<'c>| other.file == symbol.file && other.parent() == symbol.parent();
        let definitions = Vec::from_iter(found.iter().copied().filter(is_beside));
        let mut family = Family::of(&definitions);
        family.close_over(|member| relatives(member, Ties::Declared));
        let declared = family.symbols().count();
        family.close_over(|member| relatives(member, Ties::Shared));
        let siblings = family.symbols().skip(declared).collect();
        if found.iter().any(|&other| !family.contains(other)) {
            return Err(ambiguous(written, &found, context));
        }
        Ok(Target {
            symbol,
            name: without_marks(symbol.name(), naming_of(symbol)),
            definitions: Definitions::of(definitions),
            family,
            siblings,
        })
    }

    pub fn has_siblings(&self) -> bool {
        !self.siblings.is_empty()
    }

    pub fn is_sibling(&self, symbol: Symbol<'c>) -> bool {
        self.siblings.contains(&symbol)
    }

    pub fn take_siblings_along(&mut self) {
        self.siblings.clear();
    }

    /// Whether it belongs to a type or an object, and is reached through one.
    pub fn is_member(&self) -> bool {
        is_member(self.symbol)
    }
}

pub fn is_member(symbol: Symbol<'_>) -> bool {
    let holds_members =
        |parent: Symbol<'_>| !parent.kind().is_function() && parent.kind() != DeclKind::Namespace;
    matches!(symbol.kind(), DeclKind::Field | DeclKind::Method)
        || symbol.parent().is_some_and(holds_members)
}

fn ambiguous<'c>(written: &str, found: &[Symbol<'c>], context: &'c Context<'c>) -> ToolError {
    let mut message = Document::from(format!(
        "`{written}` has {} definitions. Pick one as path#name or path:line.",
        found.len()
    ));
    let shown = Vec::from_iter(
        found
            .iter()
            .take(CANDIDATES)
            .map(|&symbol| Brief::new(symbol, context)),
    );
    for &brief in &shown {
        message.line(("  ", brief));
    }
    ToolError::invalid(message)
        .with("ambiguous", true)
        .with("candidates", shown)
}
