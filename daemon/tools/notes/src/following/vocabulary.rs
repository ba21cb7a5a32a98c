//! The words of a piece of code, which tell an edit from another use of the same boilerplate.

use std::collections::BTreeSet;

use fgd_facts::{Name, path};
use serde::{Deserialize, Serialize};

use crate::Anchor;

/// How many words a trail keeps. They are the smallest hashes, and so a fair sample.
const WORDS_KEPT: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary {
    /// The words that both its name and its text have, which say what it is about:
    ///
    /// ```python
    /// def delete_user(key):
    ///     db.delete(db.get(User, key))    # "delete" and "user"
    /// ```
    subject: Vec<u32>,
    words: Vec<u32>,
}

/// The hashes of the words in the text of one symbol or file.
pub struct Words(BTreeSet<u32>);

impl Words {
    /// Leaves out the code's own names, which a rename changes wherever they stand.
    pub fn of(text: &str, place: &Anchor) -> Words {
        let own_names: Vec<_> = names_of(place).collect();
        let others = identifiers(text).filter(|identifier| !own_names.contains(identifier));
        Words(others.flat_map(words_in).collect())
    }
}

impl Vocabulary {
    pub fn new(Words(words): &Words, place: &Anchor) -> Vocabulary {
        let in_names = names_of(place).flat_map(words_in);
        Vocabulary {
            subject: in_names.filter(|word| words.contains(word)).collect(),
            words: words.iter().copied().take(WORDS_KEPT).collect(),
        }
    }

    pub fn has_subject_in(&self, Words(later): &Words) -> bool {
        self.subject.iter().all(|word| later.contains(word))
    }

    pub fn is_all_in(&self, Words(later): &Words) -> bool {
        self.words.iter().all(|word| later.contains(word))
    }
}

fn names_of(place: &Anchor) -> impl Iterator<Item = &str> {
    identifiers(place.name()).chain([path::stem(place.path())])
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark: char| !mark.is_alphanumeric() && mark != '_')
}

/// `findUsers` and `FIND_USER` both give "find" and "user".
fn words_in(identifier: &str) -> impl Iterator<Item = u32> {
    let is_same_word = |left: &u8, right: &u8| {
        let starts_word = left.is_ascii_lowercase() && right.is_ascii_uppercase();
        left.is_ascii_alphabetic() && right.is_ascii_alphabetic() && !starts_word
    };
    let words = identifier
        .as_bytes()
        .chunk_by(is_same_word)
        .filter(|word| word.len() > 1);
    words.map(|word| {
        let word = String::from_utf8_lossy(word).to_ascii_lowercase();
        Name::of(word.trim_end_matches('s')).short()
    })
}
