use serde::{Deserialize, Serialize};

const SIZE: usize = 24;

/// The smallest hashes of a set, sorted: enough to estimate how much two sets share.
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
        let tokens = text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
        let (mut first, mut second) = (0_u64, 0_u64);
        for token in tokens.filter(|token| !token[0].is_ascii_whitespace()) {
            let third = xxhash_rust::xxh3::xxh3_64(token);
            self.add(((first.rotate_left(2) ^ second.rotate_left(1) ^ third) >> 40) as u32);
            (first, second) = (second, third);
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
        let (mut ours, mut theirs, mut sampled, mut shared) = (0, 0, 0, 0);
        while sampled < SIZE {
            let (a, b) = (self.0.get(ours), other.0.get(theirs));
            let Some(least) = a.into_iter().chain(b).min() else {
                break;
            };
            ours += usize::from(a == Some(least));
            theirs += usize::from(b == Some(least));
            shared += usize::from(a == b);
            sampled += 1;
        }
        shared as f32 / sampled.max(1) as f32
    }
}
