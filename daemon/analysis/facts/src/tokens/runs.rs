//! Sorted, disjoint spans at about two bytes each, which can still be searched.

use serde::{Deserialize, Serialize};

use super::Lexeme;
use crate::Span;

/// A search decodes at most this many spans.
const BLOCK: usize = 32;
const LEXEME_BITS: u32 = 4;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Runs {
    /// For each span two varints: its distance from the one before, and its length with its lexeme.
    bytes: Box<[u8]>,
    /// For each block of spans, where it starts in the source and in `bytes`.
    blocks: Box<[(u32, u32)]>,
}

impl Runs {
    /// `spans` are sorted by their starts. Where two overlap, the earlier one has the overlap.
    pub fn new(spans: impl Iterator<Item = (Span, Lexeme)>) -> Runs {
        let mut bytes = Vec::new();
        let mut blocks = Vec::new();
        let mut previous_end = 0;
        let mut count = 0_usize;
        for (span, lexeme) in spans {
            let start = span.start.max(previous_end);
            if start >= span.end {
                continue;
            }
            if count.is_multiple_of(BLOCK) {
                blocks.push((start, bytes.len() as u32));
                previous_end = start;
            }
            let length = u64::from(span.end - start);
            write(&mut bytes, u64::from(start - previous_end));
            write(&mut bytes, length << LEXEME_BITS | lexeme as u64);
            previous_end = span.end;
            count += 1;
        }
        Runs {
            bytes: bytes.as_slice().into(),
            blocks: blocks.as_slice().into(),
        }
    }

    pub fn at(&self, offset: u32) -> Option<Lexeme> {
        let following = self.blocks.partition_point(|block| block.0 <= offset);
        let &(start, first_byte) = self.blocks[..following].last()?;
        let end_byte = self
            .blocks
            .get(following)
            .map_or(self.bytes.len(), |next| next.1 as usize);
        let mut rest = &self.bytes[first_byte as usize..end_byte];
        let mut position = u64::from(start);
        loop {
            position += read(&mut rest)?;
            if position > u64::from(offset) {
                return None;
            }
            let packed = read(&mut rest)?;
            position += packed >> LEXEME_BITS;
            if position > u64::from(offset) {
                let lexeme = packed % (1 << LEXEME_BITS);
                return Lexeme::ALL.get(lexeme as usize).copied();
            }
        }
    }
}

fn write(bytes: &mut Vec<u8>, number: u64) {
    *bytes = postcard::to_extend(&number, std::mem::take(bytes)).expect("a vector has room");
}

fn read(bytes: &mut &[u8]) -> Option<u64> {
    let (number, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_offset_finds_the_first_span_that_holds_it() {
        // Spans that touch, overlap, are empty or far apart, over several blocks.
        let spans: Vec<_> = (0..150_u32)
            .zip(Lexeme::ALL.into_iter().cycle())
            .map(|(step, lexeme)| {
                (
                    Span::new(step * step + 3, step * step + 3 + step * 7 % 90),
                    lexeme,
                )
            })
            .collect();
        let runs = Runs::new(spans.iter().copied());
        for offset in 0..23_000 {
            let holder = spans.iter().find(|(span, _)| span.contains(offset));
            assert_eq!(runs.at(offset), holder.map(|entry| entry.1), "at {offset}");
        }
    }
}
