//! Tells, without reading a text, that it lacks a whole word.
//!
//! It is a split-block Bloom filter over the text's runs of ASCII letters, digits and `_`. However
//! a caller defines a word, each such run inside an occurrence is a whole run of the text too.

use crate::words::{for_each_word, hash_prefix};

/// A key sets one bit in each lane of one block.
type Block = [u32; 8];

/// With this share of its bits set, a filter passes about one absent word in 500.
const MAX_DENSITY: f64 = 0.42;
const MAX_BLOCKS: usize = 1 << 18;
/// The key of every text that is not all ASCII. No run is spelled like it.
const NOT_ASCII: &[u8] = b"\xff";

/// The words of one text. The default holds none.
#[derive(Debug, Default, PartialEq)]
pub struct WordFilter {
    /// Their number is zero or a power of two.
    blocks: Box<[Block]>,
}

/// A word, hashed once for any number of filters.
pub struct WordProbe {
    keys: Vec<Key>,
}

struct Key {
    position: usize,
    bits: Block,
}

impl WordFilter {
    pub fn new(text: &str) -> WordFilter {
        // The number of distinct words is not known yet, so the filter starts roomy and shrinks.
        let count = (text.len() / 64).next_power_of_two().min(MAX_BLOCKS);
        let mut blocks = vec![Block::default(); count];
        for_each_key(text, |key| {
            let block = &mut blocks[key.position & (count - 1)];
            *block = union(block, &key.bits);
        });
        while let Some(smaller) = halved(&blocks) {
            blocks = smaller;
        }
        WordFilter {
            blocks: blocks.into(),
        }
    }

    /// False only if the text lacks the word.
    #[inline]
    pub fn may_hold(&self, probe: &WordProbe) -> bool {
        let Some(last) = self.blocks.len().checked_sub(1) else {
            return false;
        };
        probe.keys.iter().all(|key| {
            let block = &self.blocks[key.position & last];
            // With no branch for each lane, the processor can run ahead to the next filter.
            let lanes = block.iter().zip(&key.bits);
            lanes.fold(0, |missing, (lane, bit)| missing | (bit & !lane)) == 0
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let lanes = self.blocks.as_flattened().iter();
        lanes.flat_map(|lane| lane.to_le_bytes()).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> WordFilter {
        let block = |bytes: &[u8; size_of::<Block>()]| {
            let (lanes, _) = bytes.as_chunks();
            std::array::from_fn(|lane| u32::from_le_bytes(lanes[lane]))
        };
        WordFilter {
            blocks: bytes.as_chunks().0.iter().map(block).collect(),
        }
    }
}

impl WordProbe {
    pub fn new(word: &str) -> WordProbe {
        let mut keys = Vec::new();
        for_each_key(word, |key| keys.push(key));
        WordProbe { keys }
    }
}

impl Key {
    /// The key of the run that makes up the first `length` bytes of `text`.
    #[inline]
    fn of(text: &[u8], length: usize) -> Key {
        let hash = hash_prefix(text, length);
        // The low bits choose the block, and forty mixed ones choose a bit in each lane.
        let mixed = hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 24;
        Key {
            position: hash as usize,
            bits: std::array::from_fn(|lane| 1 << ((mixed >> (5 * lane)) & 31)),
        }
    }
}

fn for_each_key(text: &str, mut visit: impl FnMut(Key)) {
    // Numbers would fill the filter of a data file, and no name starts with a digit.
    let mut visit_run = |rest: &[u8], length| {
        if length > 0 && !rest[0].is_ascii_digit() {
            visit(Key::of(rest, length));
        }
    };
    let is_ascii = text.is_ascii();
    for_each_word(text, |offset, word| {
        if is_ascii || word.is_ascii() {
            return visit_run(&text.as_bytes()[offset..], word.len());
        }
        for run in word.as_bytes().split(|byte| !byte.is_ascii()) {
            visit_run(run, run.len());
        }
    });
    if !is_ascii {
        visit_run(NOT_ASCII, NOT_ASCII.len());
    }
}

/// The same keys in half the blocks, unless that would be too dense.
fn halved(blocks: &[Block]) -> Option<Vec<Block>> {
    if blocks.len() < 2 {
        return None;
    }
    let (low, high) = blocks.split_at(blocks.len() / 2);
    let pairs = low.iter().zip(high);
    let merged: Vec<Block> = pairs.map(|(low, high)| union(low, high)).collect();
    let lanes = merged.as_flattened();
    let set_bits: u32 = lanes.iter().map(|lane| lane.count_ones()).sum();
    let density = f64::from(set_bits) / (32 * lanes.len()) as f64;
    (density <= MAX_DENSITY).then_some(merged)
}

fn union(left: &Block, right: &Block) -> Block {
    std::array::from_fn(|lane| left[lane] | right[lane])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_of_any_shape_is_never_missed() {
        let text = "if cart.valid? then $total = größe(data-id, 名前, 404) <=> x end";
        let filter = WordFilter::from_bytes(&WordFilter::new(text).to_bytes());
        for word in "if valid? $total total größe data-id 名前 404 <=> end".split(' ') {
            assert!(filter.may_hold(&WordProbe::new(word)), "{word}");
        }
        for word in ["car", "Cart", "data-key"] {
            assert!(!filter.may_hold(&WordProbe::new(word)), "{word}");
        }
        assert!(!WordFilter::new("plain").may_hold(&WordProbe::new("名前")));
    }

    #[test]
    fn a_filter_takes_a_few_bytes_for_each_distinct_word_and_passes_few_others() {
        for count in [30, 700, 1000, 20_000] {
            let text: String = (0..count).map(|id| format!("name_{id} ")).collect();
            let filter = WordFilter::new(&text.repeat(5));
            let holds = |id: &usize| filter.may_hold(&WordProbe::new(&format!("name_{id}")));
            assert_eq!((0..count).filter(holds).count(), count);
            assert!((count..count + 10_000).filter(holds).count() < 60);
            assert!(filter.to_bytes().len() <= 5 * count);
        }
    }
}
