//! Steps over the brackets, strings and comments of code whose syntax is like C's.

/// The bytes of `code` that no bracket or string encloses, with their offsets. An opening bracket
/// is one of them.
pub fn outside_brackets(code: &str) -> impl Iterator<Item = (usize, u8)> {
    let outside = steps(code).filter(|step| step.depth == 0);
    outside.map(|step| (step.offset, step.byte))
}

/// `code` before and after the first of `separators` that no bracket or string encloses.
pub fn split_outside<'c>(code: &'c str, separators: &[&str]) -> Option<(&'c str, &'c str)> {
    outside_brackets(code).find_map(|(offset, _)| {
        let rest = code.get(offset..)?;
        separators
            .iter()
            .find_map(|separator| Some((&code[..offset], rest.strip_prefix(separator)?)))
    })
}

/// The parts of `code` between each `separator` that no bracket or string encloses.
pub fn parts_outside<'c>(code: &'c str, separator: &str) -> impl Iterator<Item = &'c str> {
    let mut rest = Some(code);
    std::iter::from_fn(move || {
        let unread = rest?;
        let split = split_outside(unread, &[separator]);
        rest = split.map(|(_, after)| after);
        Some(split.map_or(unread, |(before, _)| before))
    })
}

/// What stands inside the bracket that `code` starts with, if that is closed.
pub fn bracketed(code: &str) -> Option<&str> {
    let closes = |step: &Step| step.depth == 1 && matches!(step.byte, b')' | b']' | b'}');
    let inside = code.strip_prefix(['(', '[', '{'])?;
    Some(&inside[..steps(code).find(closes)?.offset - 1])
}

/// The length of the string or comment that `code` starts with, and otherwise 1.
pub fn token_length(code: &[u8]) -> usize {
    match code {
        [b'\\', _, ..] => 2,
        [b'/', b'/', ..] => memchr::memchr(b'\n', code).unwrap_or(code.len()),
        [b'/', b'*', inside @ ..] => {
            memchr::memmem::find(inside, b"*/").map_or(code.len(), |end| end + 4)
        }
        [quote @ (b'"' | b'\'' | b'`'), rest @ ..] => 1 + string_length(rest, *quote).unwrap_or(0),
        _ => 1,
    }
}

/// A byte of code, or the first of a string or a comment.
struct Step {
    offset: usize,
    byte: u8,
    /// How many brackets are open before it.
    depth: usize,
}

fn steps(code: &str) -> impl Iterator<Item = Step> {
    let bytes = code.as_bytes();
    let mut depth = 0_usize;
    let mut offset = 0;
    std::iter::from_fn(move || {
        let byte = *bytes.get(offset)?;
        let step = Step {
            offset,
            byte,
            depth,
        };
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        offset += token_length(&bytes[offset..]);
        Some(step)
    })
}

/// The length of a string's text and closing quote. Only a template runs over several lines.
fn string_length(text: &[u8], quote: u8) -> Option<usize> {
    let mut offset = 0;
    loop {
        match *text.get(offset)? {
            b'\\' => offset += 2,
            b'\n' if quote != b'`' => return None,
            byte if byte == quote => return Some(offset + 1),
            _ => offset += 1,
        }
    }
}
