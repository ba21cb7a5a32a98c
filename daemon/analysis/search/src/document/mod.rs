//! One file's inverted index: for each term, the passages that hold it.

mod layout;
mod postings;
mod writer;

use fgd_facts::{DeclId, DeclKind, Facts, Span};
use serde::{Deserialize, Serialize};

pub(crate) use self::postings::Postings;
use self::postings::{Entries, bucket_of};
use crate::kinds;
use crate::words::Term;

/// Depends on a file's content and extension alone.
#[derive(Debug, Default, PartialEq)]
pub struct Document {
    head: Head,
    /// The terms in ascending order, each with its postings.
    entries: Box<[u8]>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Head {
    passages: Box<[Passage]>,
    /// Where each equal slice of the range of terms starts in the entries.
    buckets: Box<[u32]>,
    term_count: u32,
    length: u32,
    text_end: u32,
    is_generated: bool,
}

/// A stretch of text that belongs to one symbol and to none inside it, or a few paragraphs that
/// belong to no symbol.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Passage {
    start: u32,
    /// [`DeclId::MODULE`] outside every symbol. For a stub, its implementation if that is in the
    /// same file.
    pub owner: DeclId,
    pub kind: DeclKind,
    pub is_test: bool,
    /// The owner is a prototype, whose body is in another file.
    is_stub: bool,
    /// How many terms the owner's name has, if it stands in this passage.
    pub name_length: u8,
    /// How many terms it has, in fours.
    length: u8,
}

impl Passage {
    pub fn length(&self) -> f32 {
        f32::from(self.length) * 4.0
    }

    pub fn is_function_body(&self) -> bool {
        self.kind.is_function() && !self.is_stub
    }

    /// Functions and types are looked for more often than prototypes, fields, variables and loose
    /// text.
    pub fn prior(&self) -> f32 {
        if !self.is_stub && (self.kind.is_type() || self.kind.is_function()) {
            1.0
        } else {
            0.75
        }
    }
}

impl Document {
    /// Of a generated or minified file, only the names of its symbols are indexed.
    pub fn new(path: &str, text: &str, facts: Option<&Facts>) -> Document {
        writer::write(
            text,
            &layout::runs(text, facts),
            facts,
            kinds::is_generated(path, text),
        )
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            postcard::to_stdvec(&self.head).expect("a head holds nothing that postcard refuses");
        bytes.extend_from_slice(&self.entries);
        bytes
    }

    /// Reads what [`Document::to_bytes`] of the same [`crate::VERSION`] wrote. Damaged bytes never
    /// cause a panic, but only the store's checksum can tell that they are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Option<Document> {
        let (head, entries) = postcard::take_from_bytes::<Head>(bytes).ok()?;
        (head.term_count as usize <= entries.len()).then(|| Document {
            head,
            entries: entries.into(),
        })
    }

    #[inline]
    pub(crate) fn postings(&self, term: Term) -> Option<Postings<'_>> {
        let start = *self
            .head
            .buckets
            .get(bucket_of(term, self.head.buckets.len()))?;
        let (found, postings) =
            Entries(self.entries.get(start as usize..)?).find(|entry| entry.0 >= term)?;
        (found == term).then_some(postings)
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = Term> {
        Entries(&self.entries).map(|entry| entry.0)
    }

    pub(crate) fn term_count(&self) -> usize {
        self.head.term_count as usize
    }

    /// How many terms it has, repeats counted.
    pub(crate) fn length(&self) -> u32 {
        self.head.length
    }

    pub(crate) fn is_generated(&self) -> bool {
        self.head.is_generated
    }

    pub(crate) fn passages(&self) -> &[Passage] {
        &self.head.passages
    }

    pub(crate) fn span(&self, passage: usize) -> Span {
        let start_of = |index: usize| {
            self.head
                .passages
                .get(index)
                .map_or(self.head.text_end, |found| found.start)
        };
        Span::new(start_of(passage), start_of(passage + 1))
    }
}
