//! Finds a word as `grep -w` does.

use memchr::memmem::Finder;

/// The offset and the line of each occurrence that no letter, digit or underscore touches.
pub fn whole_words(text: &str, word: &Finder<'_>) -> Vec<(usize, u32)> {
    let is_part_of_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut found = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for start in word.find_iter(text.as_bytes()) {
        let end = start + word.needle().len();
        let runs_on = |character: char| is_part_of_word(character) && !is_unspaced(character);
        if text[..start].ends_with(runs_on) || text[end..].starts_with(runs_on) {
            continue;
        }
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..start]).count() as u32;
        counted_to = start;
        found.push((start, line));
    }
    found
}

/// Chinese and Japanese put no space around a quoted name: `调用total函数`.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_ends_at_anything_but_a_letter_a_digit_or_an_underscore() {
        let text = "total subtotal total_ total2 étotal\n${total}\r\n\n用total函";
        assert_eq!(
            whole_words(text, &Finder::new("total")),
            [(0, 1), (39, 2), (51, 4)]
        );
    }
}
