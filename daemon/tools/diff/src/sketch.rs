use serde::{Deserialize, Serialize};

const SIZE: usize = 24;

/// A bottom-k MinHash sketch. It is the smallest hashes of a set, sorted: enough to estimate how much two sets share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sketch(Vec<u32>);

impl Sketch {
    pub fn add(&mut self, hash: u32) {
        if self.0.len() == SIZE && hash >= self.0[SIZE - 1] {
            return;
        }
        if let Err(position) = self.0.binary_search(&hash) {
            self.0.truncate(SIZE - 1);
            self.0.insert(position, hash);
        }
    }

    /// Adds each run of three tokens. A token is a word or one mark.
    pub fn add_text(&mut self, text: &str) {
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
        let tokens = text
            .as_bytes()
            .chunk_by(|left, right| is_word(left) && is_word(right));
        let mut first = 0_u64;
        let mut second = 0_u64;
        for token in tokens.filter(|token| !token[0].is_ascii_whitespace()) {
            let third = xxhash_rust::xxh3::xxh3_64(token);
            self.add(((first.rotate_left(2) ^ second.rotate_left(1) ^ third) >> 40) as u32);
            first = second;
            second = third;
        }
    }

    pub fn merge(&mut self, other: &Sketch) {
        other.0.iter().for_each(|&hash| self.add(hash));
    }

    pub fn hashes(&self) -> &[u32] {
        &self.0
    }

    /// Whether the set is large enough for a resemblance to be more than chance.
    pub fn is_telling(&self) -> bool {
        self.0.len() >= SIZE / 2
    }

    /// The share of the union that is in both sets, from 0 to 1.
    pub fn similarity(&self, other: &Sketch) -> f32 {
        let mut ours = self.0.iter().peekable();
        let mut theirs = other.0.iter().peekable();
        let mut sampled = 0;
        let mut shared = 0;
        // The smallest hashes of the union are a fair sample of it.
        while sampled < SIZE
            && let Some(&least) = ours.peek().into_iter().chain(theirs.peek()).min()
        {
            let is_ours = ours.next_if_eq(&least).is_some();
            let is_theirs = theirs.next_if_eq(&least).is_some();
            shared += usize::from(is_ours && is_theirs);
            sampled += 1;
        }
        shared as f32 / sampled.max(1) as f32
    }
}
