use std::marker::PhantomData;

use fgd_facts::{Lexeme, Span};

use crate::Vocabulary;
use crate::grammar::ERROR;

/// The nodes of a parse in pre-order.
pub struct Tree<K> {
    pub(crate) flat: Flat,
    pub(crate) vocabulary: PhantomData<fn() -> K>,
}

#[derive(Default)]
pub(crate) struct Flat {
    pub slots: Vec<Slot>,
    pub comments: Vec<Span>,
    /// Those that are no comments.
    pub lexemes: Vec<(Span, Lexeme)>,

    pub edits: Vec<(Span, Lexeme)>,
    pub first_error: Option<u32>,
    /// The slots that were cut off for their depth, in source order.
    pub cuts: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub span: Span,
    /// The slots that it takes, itself and its descendants.
    pub size: u32,
    pub kind: u16,
    pub field: u8,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Token,
    Named,
    /// Its parent sees a childless node of no known kind.
    Cut,
}

impl<K: Vocabulary> Tree<K> {
    pub fn root(&self) -> Node<'_, K> {
        self.node(0)
    }

    pub(crate) fn node(&self, index: u32) -> Node<'_, K> {
        let from_here = &self.flat.slots[index as usize..];
        let slot = &from_here[0];
        Node {
            slots: &from_here[..slot.size as usize],
            kind: K::KINDS[usize::from(slot.kind)].0,
        }
    }

    /// Where the first syntax error starts.
    pub fn first_error(&self) -> Option<u32> {
        self.flat.first_error
    }

    /// The text that the grammar could not parse.
    pub fn errors(&self) -> impl Iterator<Item = Span> {
        let errors = self
            .flat
            .slots
            .iter()
            .filter(|slot| slot.kind == ERROR.kind);
        errors.map(|slot| slot.span)
    }

    /// Notes the spans in which the parsed text differs from the file, and what they count as.
    pub fn with_edits(mut self, edits: &[(Span, Lexeme)]) -> Tree<K> {
        self.flat.edits = edits.to_vec();
        self
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t, K> {
    /// The node itself, then its descendants.
    slots: &'t [Slot],
    kind: K,
}

impl<'t, K: Vocabulary> Node<'t, K> {
    #[inline]
    pub fn kind(self) -> K {
        self.kind
    }

    /// The node itself, if it is of this kind.
    #[inline]
    pub fn of_kind(self, kind: K) -> Option<Node<'t, K>> {
        (self.kind == kind).then_some(self)
    }

    #[inline]
    pub fn span(self) -> Span {
        self.slots[0].span
    }

    #[inline]
    pub fn start(self) -> u32 {
        self.span().start
    }

    #[inline]
    pub fn end(self) -> u32 {
        self.span().end
    }

    /// Whether it fills `field` of its parent.
    #[inline]
    pub fn is_field(self, field: K::Field) -> bool {
        self.slots[0].field == field.into()
    }

    /// The named children, and the tokens that the vocabulary keeps.
    #[inline]
    pub fn parts(self) -> impl Iterator<Item = Node<'t, K>> + Clone {
        let mut rest = &self.slots[1..];
        std::iter::from_fn(move || {
            let slot = rest.first()?;
            let (slots, after) = rest.split_at(slot.size as usize);
            rest = after;
            Some(match slot.shape {
                Shape::Cut => Node {
                    slots: &slots[..1],
                    kind: K::KINDS[0].0,
                },
                Shape::Token | Shape::Named => Node {
                    slots,
                    kind: K::KINDS[usize::from(slot.kind)].0,
                },
            })
        })
    }

    /// The named children.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Node<'t, K>> + Clone {
        self.parts()
            .filter(|part| part.slots[0].shape != Shape::Token)
    }

    #[inline]
    pub fn first_child(self) -> Option<Node<'t, K>> {
        self.children().next()
    }

    #[inline]
    pub fn last_child(self) -> Option<Node<'t, K>> {
        self.children().last()
    }

    /// The first named child or token of this kind.
    #[inline]
    pub fn child(self, kind: K) -> Option<Node<'t, K>> {
        self.parts().find(|part| part.kind == kind)
    }

    #[inline]
    pub fn has(self, kind: K) -> bool {
        self.child(kind).is_some()
    }

    #[inline]
    pub fn field(self, field: K::Field) -> Option<Node<'t, K>> {
        self.fields(field).next()
    }

    /// The part in `field` if this node is a `wrapper`, and otherwise the node itself: both
    /// `List<T>` and `List` give `List`.
    #[inline]
    pub fn unwrapped(self, wrapper: K, field: K::Field) -> Node<'t, K> {
        let inner = self.of_kind(wrapper).and_then(|node| node.field(field));
        inner.unwrap_or(self)
    }

    #[inline]
    pub fn fields(self, field: K::Field) -> impl Iterator<Item = Node<'t, K>> + Clone {
        self.parts().filter(move |part| part.is_field(field))
    }
}

impl<K: Vocabulary> From<Node<'_, K>> for Span {
    #[inline]
    fn from(node: Node<'_, K>) -> Span {
        node.span()
    }
}
