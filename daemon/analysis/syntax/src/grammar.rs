use std::marker::PhantomData;

use fgd_facts::Lexeme;

/// The node kinds and fields that a lowering cares about. Declared with [`crate::vocabulary`].
pub trait Vocabulary: Copy + PartialEq + 'static {
    type Field: Copy + Into<u8>;
    /// Each kind with its name in the grammar and whether it is a named node. Index 0 is `Other`,
    /// index 1 `Error`.
    const KINDS: &'static [(Self, &'static str, bool)];
    const FIELDS: &'static [&'static str];
    /// The named nodes whose whole text is a lexeme.
    const LEXEMES: &'static [(Lexeme, &'static str)];
}

/// Declares the enums `Kind` and `Field` for one or more grammars.
///
/// Named nodes that are not listed are `Kind::Other`. Tokens that are not listed, operators too,
/// are left out of the tree, and so are comments. `A = "a" | "b"` gives two names one kind.
///
/// `lexemes` lists the named nodes that are recorded as a [`Lexeme`] without the lowering's help.
/// Comments, and tokens that are words, need no listing.
///
/// ```text
/// vocabulary! {
///     nodes { Call = "call", Text = "string" | "concatenated_string" }
///     tokens { Async = "async" }
///     fields { Function = "function" }
///     lexemes { String = "string_content", Keyword = "true" | "false" }
/// }
/// ```
#[macro_export]
macro_rules! vocabulary {
    (
        nodes { $($node:ident = $($node_name:literal)|+),* $(,)? }
        tokens { $($token:ident = $($token_name:literal)|+),* $(,)? }
        fields { $($field:ident = $field_name:literal),* $(,)? }
        lexemes { $($lexeme:ident = $($lexeme_name:literal)|+),* $(,)? }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { Other, Error, $($node,)* $($token,)* }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field { $($field,)* }

        impl From<Field> for u8 {
            #[inline]
            fn from(field: Field) -> u8 {
                field as u8
            }
        }

        impl $crate::Vocabulary for Kind {
            type Field = Field;
            const KINDS: &'static [(Kind, &'static str, bool)] = &[
                (Kind::Other, "", true),
                (Kind::Error, "ERROR", true),
                $($((Kind::$node, $node_name, true),)+)*
                $($((Kind::$token, $token_name, false),)+)*
            ];
            const FIELDS: &'static [&'static str] = &[$($field_name,)*];
            const LEXEMES: &'static [($crate::Lexeme, &'static str)] =
                &[$($(($crate::Lexeme::$lexeme, $lexeme_name),)+)*];
        }
    };
}

/// A tree-sitter grammar, read through the vocabulary `K`.
pub struct Grammar<K> {
    pub(crate) tables: Tables,
    vocabulary: PhantomData<fn() -> K>,
}

pub(crate) struct Tables {
    pub language: tree_sitter::Language,
    /// By tree-sitter's kind id.
    pub kinds: Vec<KindEntry>,
    /// By tree-sitter's field id.
    pub fields: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(crate) struct KindEntry {
    /// The index in [`Vocabulary::KINDS`].
    pub kind: u16,
    pub named: bool,
    pub lexeme: Option<Lexeme>,
}

pub(crate) const NO_FIELD: u8 = u8::MAX;
pub(crate) const ERROR: KindEntry = KindEntry {
    kind: 1,
    named: true,
    lexeme: Some(Lexeme::Unparsed),
};

impl<K: Vocabulary> Grammar<K> {
    pub fn new(language: impl Into<tree_sitter::Language>) -> Grammar<K> {
        let language = language.into();
        let kinds = (0..language.node_kind_count() as u16)
            .map(|id| {
                let name = language.node_kind_for_id(id).unwrap_or("");
                let named = language.node_kind_is_named(id);
                let kind = K::KINDS
                    .iter()
                    .position(|entry| entry.2 == named && entry.1 == name)
                    .unwrap_or(0);
                KindEntry {
                    kind: kind as u16,
                    named,
                    lexeme: lexeme_of::<K>(name, named),
                }
            })
            .collect();
        let fields = (0..=language.field_count() as u16)
            .map(|id| {
                let name = language.field_name_for_id(id);
                K::FIELDS
                    .iter()
                    .position(|&field| Some(field) == name)
                    .map_or(NO_FIELD, |field| field as u8)
            })
            .collect();
        Grammar {
            tables: Tables {
                language,
                kinds,
                fields,
            },
            vocabulary: PhantomData,
        }
    }
}

fn lexeme_of<K: Vocabulary>(kind_name: &str, is_named: bool) -> Option<Lexeme> {
    if !is_named {
        return kind_name
            .contains(char::is_alphabetic)
            .then_some(Lexeme::Keyword);
    }
    if kind_name.ends_with("comment") {
        return Some(Lexeme::Comment);
    }
    let listed = K::LEXEMES.iter().find(|entry| entry.1 == kind_name);
    listed.map(|entry| entry.0)
}
