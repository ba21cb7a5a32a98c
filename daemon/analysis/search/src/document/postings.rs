//! The bytes of a document's entries.
//!
//! An entry is a term (four bytes), the size of its postings, and the postings. A posting is one
//! number: how many passages on from the last, a bit for "in the name", and two bits of frequency.
//! Most take one byte.

use crate::words::Term;

/// What the two bits of frequency stand for. BM25 saturates, so finer steps would change little.
const FREQUENCIES: [f32; 4] = [1.0, 2.0, 3.5, 7.0];

#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub passage: usize,
    pub frequency: f32,
    pub in_name: bool,
}

/// The passages of one document that hold one term, in order.
#[derive(Clone, Copy)]
pub(crate) struct Postings<'d> {
    bytes: &'d [u8],
    passage: u32,
}

impl Iterator for Postings<'_> {
    type Item = Posting;

    #[inline]
    fn next(&mut self) -> Option<Posting> {
        let number = read_number(&mut self.bytes)?;
        self.passage = self.passage.wrapping_add(number >> 3);
        let frequency = FREQUENCIES[number as usize & 3];
        let in_name = number & 4 != 0;
        Some(Posting {
            passage: self.passage as usize,
            frequency,
            in_name,
        })
    }
}

pub(super) struct Entries<'d>(pub &'d [u8]);

impl<'d> Iterator for Entries<'d> {
    type Item = (Term, Postings<'d>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (term, mut rest) = self.0.split_first_chunk()?;
        let size = read_number(&mut rest)?;
        let (bytes, rest) = rest.split_at_checked(size as usize)?;
        self.0 = rest;
        Some((
            Term(u32::from_le_bytes(*term)),
            Postings { bytes, passage: 0 },
        ))
    }
}

#[inline]
pub(super) fn write_posting(out: &mut Vec<u8>, step: u32, count: u32, in_name: bool) {
    let frequency = u32::from(count > 1) + u32::from(count > 2) + u32::from(count > 4);
    write_number(out, step << 3 | u32::from(in_name) << 2 | frequency);
}

#[inline]
pub(super) fn write_entry(out: &mut Vec<u8>, term: Term, postings: &[u8]) {
    out.extend_from_slice(&term.0.to_le_bytes());
    write_number(out, postings.len() as u32);
    out.extend_from_slice(postings);
}

/// Terms are hashes, so equal slices of their range hold about as many each.
#[inline]
pub(super) fn bucket_of(term: Term, buckets: usize) -> usize {
    ((u64::from(term.0) * buckets as u64) >> 32) as usize
}

#[inline]
fn write_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
fn read_number(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    let mut shift = 0;
    loop {
        let byte = *bytes.split_off_first()?;
        number |= u32::from(byte & 0x7f).checked_shl(shift)?;
        if byte < 0x80 {
            return Some(number);
        }
        shift += 7;
    }
}
