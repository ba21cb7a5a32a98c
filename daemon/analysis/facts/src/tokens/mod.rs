//! Says what stands at any offset of a file, without parsing it again.

mod runs;

use serde::{Deserialize, Serialize};

pub(crate) use self::runs::Runs;
use crate::{DeclId, DeclKind, Facts, UseId};

/// What stands at an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// The name of a symbol. It may be a use too, as a method in an object literal is.
    Declaration(DeclId),
    /// The first of [`Facts::uses_at`].
    Use(UseId),
    /// Anything else that the lowering recorded.
    Lexeme(Lexeme),
    /// Code that the lowering said nothing about. It proves nothing.
    Unknown,
}

/// Text that is neither a symbol's name nor a use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lexeme {
    /// A local variable, a parameter or a type parameter, where it is declared or used.
    Local,
    /// The label of a statement, an argument or a tuple's element.
    Label,
    /// A word of the language itself.
    Keyword,
    /// The `b` of `import a as b`: a new name for what a use on the same line names.
    Alias,
    /// Part of the name of a package or a module, where it is declared or imported.
    ModulePath,
    Comment,
    /// The comment or string that documents a symbol.
    Doc,
    /// A string, a character, a regular expression, or the text between JSX tags.
    String,
    /// Markup around the code.
    Template,
    /// Code that the grammar could not parse, or was not shown: a directive, the input of a macro.
    Unparsed,
    /// Code that a build condition leaves out, and that was not lowered.
    Inactive,
}

impl Lexeme {
    const ALL: [Lexeme; 11] = [
        Self::Local,
        Self::Label,
        Self::Keyword,
        Self::Alias,
        Self::ModulePath,
        Self::Comment,
        Self::Doc,
        Self::String,
        Self::Template,
        Self::Unparsed,
        Self::Inactive,
    ];

    /// Lexemes of one layer do not overlap. A lower layer lies inside a higher one, as a local does
    /// in a format string, or a string in markup.
    pub(crate) fn layer(self) -> usize {
        match self {
            Self::Local | Self::Label | Self::Keyword | Self::Alias | Self::ModulePath => 0,
            Self::Comment | Self::Doc | Self::String => 1,
            Self::Template | Self::Unparsed | Self::Inactive => 2,
        }
    }
}

/// The lexemes of a file, by [`Lexeme::layer`].
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lexemes(pub [Runs; 3]);

impl Facts {
    /// What stands at the byte `offset` of the file's decoded text.
    pub fn token_at(&self, offset: u32) -> Token {
        if let Some(symbol) = self.symbol_named_at(offset) {
            return Token::Declaration(symbol);
        }
        let [words, outer @ ..] = &self.lexemes.0;
        // A call of a local is kept as a use too, so words come first.
        if let Some(word) = words.at(offset) {
            return Token::Lexeme(word);
        }
        if let Some(site) = self.uses_at(offset).next() {
            return Token::Use(site);
        }
        let around = outer.iter().find_map(|layer| layer.at(offset));
        around.map_or(Token::Unknown, Token::Lexeme)
    }

    /// The uses whose name covers `offset`. The shorthand `{ total }` makes two.
    pub fn uses_at(&self, offset: u32) -> impl Iterator<Item = UseId> {
        let end = self.uses.partition_point(|site| site.offset <= offset);
        let before = &self.uses[..end];
        let nearest = before.last().map_or(0, |site| site.offset);
        let first = before.partition_point(|site| site.offset < nearest);
        (first..end)
            .filter(move |&index| self.uses[index].span().contains(offset))
            .map(|index| UseId(index as u32))
    }

    fn symbol_named_at(&self, offset: u32) -> Option<DeclId> {
        let detail = |index: &u32| &self.details[*index as usize];
        let order = &self.details_by_name;
        let end = order.partition_point(|index| detail(index).name.start <= offset);
        let nearest = detail(order[..end].last()?);
        nearest.name.contains(offset).then_some(nearest.decl)
    }

    /// The indexes of the details that declare a name, in the order of those names.
    pub(crate) fn sort_details_by_name(&self) -> Box<[u32]> {
        let declares_name = |index: &u32| {
            let detail = &self.details[*index as usize];
            let decl = &self[detail.decl];
            // The title of `it("adds up")` is a string, and `impl Cart` is a use of the type.
            !detail.name.is_empty() && !decl.is_test_title() && decl.kind != DeclKind::Extension
        };
        let mut order: Vec<u32> = (0..self.details.len() as u32)
            .filter(declares_name)
            .collect();
        order.sort_by_key(|&index| self.details[index as usize].name.start);
        order.into()
    }
}
