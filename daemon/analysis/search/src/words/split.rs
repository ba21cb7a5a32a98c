//! Finding the words of a text and the pieces of a word.

/// An identifier with more parts than this is searched by its parts alone: such names are many and
/// rarely typed.
const MOST_PARTS_KEPT_WHOLE: usize = 5;

/// Calls `visit` with each run of letters, digits, underscores and non-ASCII characters, and its
/// offset.
#[inline]
pub(crate) fn for_each_word<'t>(text: &'t str, mut visit: impl FnMut(usize, &'t str)) {
    // Edges are read off a bit mask, 64 bytes at a time, which spares a mispredicted branch at each
    // end of each word.
    let mut start = None;
    for (index, block) in text.as_bytes().chunks(64).enumerate() {
        let mask = word_mask(block);
        let mut edges = mask ^ (mask << 1 | u64::from(start.is_some()));
        while edges != 0 {
            let edge = index * 64 + edges.trailing_zeros() as usize;
            edges &= edges - 1;
            match start.take() {
                Some(start) => visit(start, &text[start..edge]),
                None => start = Some(edge),
            }
        }
    }
    if let Some(start) = start {
        visit(start, &text[start..]);
    }
}

/// Hashes the first `length` bytes of `text`. It reads sixteen at a time and masks off the rest,
/// since a branch on the length would be mispredicted at nearly every word.
#[inline]
pub(crate) fn hash_prefix(mut text: &[u8], mut length: usize) -> u64 {
    let mut hash = 0x243F_6A88_85A3_08D3;
    loop {
        let chunk = text.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..text.len()].copy_from_slice(text);
            padded
        });
        let chunk = u128::from_le_bytes(chunk) & (u128::MAX >> (128 - 8 * length.clamp(1, 16)));
        let low = chunk as u64 ^ hash;
        let high = (chunk >> 64) as u64 ^ 0x9E37_79B9_7F4A_7C15;
        let product = u128::from(low) * u128::from(high);
        hash = product as u64 ^ (product >> 64) as u64;
        if length <= 16 {
            return hash;
        }
        text = &text[16..];
        length -= 16;
    }
}

/// One bit for each byte that belongs to a word.
#[inline]
fn word_mask(block: &[u8]) -> u64 {
    let mut flags = [0_u8; 64];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
        *flag =
            u8::from(is_letter | (byte.wrapping_sub(b'0') < 10) | (byte == b'_') | (byte >= 0x80));
    }
    // The product gathers the low bit of each of eight bytes into the top byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags
        .as_chunks()
        .0
        .iter()
        .rev()
        .fold(0, |mask, eight| mask << 8 | gather(eight))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    /// A plain word, or one part of an identifier.
    Part,
    /// An identifier of several parts. It comes after them.
    Whole,
    /// One character of a script that is written without spaces.
    Ideograph,
    /// Two such characters in a row. It comes after the second.
    Pair,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Lower,
    Upper,
    Digit,
    Underscore,
    Ideograph,
    Separator,
}

#[inline]
fn class(character: char) -> Class {
    match character {
        'a'..='z' => Class::Lower,
        'A'..='Z' => Class::Upper,
        '0'..='9' => Class::Digit,
        '_' => Class::Underscore,
        '\u{300}'..='\u{36f}' => Class::Lower,
        _ if !character.is_alphanumeric() => Class::Separator,
        '\u{e00}'..='\u{eff}'
        | '\u{3005}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9f}'
        | '\u{20000}'..='\u{323af}' => Class::Ideograph,
        _ if character.is_uppercase() => Class::Upper,
        _ => Class::Lower,
    }
}

/// Calls `visit` with the pieces of one word of [`for_each_word`].
pub(crate) fn for_each_piece<'t>(word: &'t str, mut visit: impl FnMut(Piece, &'t str)) {
    if word.is_ascii() {
        return split_identifier(word, &mut visit);
    }
    let mut start = 0;
    let mut last_ideograph = None;
    for (offset, character) in word.char_indices() {
        let class = class(character);
        let end = offset + character.len_utf8();
        if matches!(class, Class::Ideograph | Class::Separator) {
            split_identifier(&word[start..offset], &mut visit);
            start = end;
        }
        if class == Class::Ideograph {
            visit(Piece::Ideograph, &word[offset..end]);
            if let Some(last) = last_ideograph {
                visit(Piece::Pair, &word[last..end]);
            }
        }
        last_ideograph = (class == Class::Ideograph).then_some(offset);
    }
    split_identifier(&word[start..], &mut visit);
}

fn split_identifier<'t>(identifier: &'t str, visit: &mut impl FnMut(Piece, &'t str)) {
    if identifier.starts_with(|first: char| first.is_ascii_digit()) {
        // Status codes and the like are worth finding; long numbers and hashes would swell the
        // index.
        if identifier.len() <= 5 && !identifier.starts_with("0x") {
            visit(Piece::Part, identifier);
        }
        return;
    }
    let mut start = 0;
    let mut parts = 0;
    let mut previous = Class::Underscore;
    for (offset, character) in identifier.char_indices().chain([(identifier.len(), '_')]) {
        let current = class(character);
        let is_boundary = match (previous, current) {
            (Class::Upper, Class::Upper) => {
                starts_a_word(&identifier[offset + character.len_utf8()..])
            }
            (Class::Upper, Class::Lower) => false,
            _ => previous != current,
        };
        if is_boundary {
            if previous != Class::Underscore {
                parts += 1;
                if previous != Class::Digit || offset - start <= 5 {
                    visit(Piece::Part, &identifier[start..offset]);
                }
            }
            start = offset;
        }
        previous = current;
    }
    if (2..=MOST_PARTS_KEPT_WHOLE).contains(&parts) {
        visit(Piece::Whole, identifier);
    }
}

/// Whether the capital before `rest` starts a word, as in `HTTPServer`, or ends one, as in `URLs`.
fn starts_a_word(rest: &str) -> bool {
    let mut lower = rest
        .chars()
        .take_while(|&character| class(character) == Class::Lower);
    lower
        .next()
        .is_some_and(|first| first != 's' || lower.next().is_some())
}
