//! Spares the grammar the bodies of a library's functions, which are most of its text and say
//! nothing that the signature does not.

use crate::tokens::Tokens;

/// `source` with the inside of each body blanked. Offsets and lines stay as they are.
pub fn without_bodies(source: &str) -> String {
    let tokens = Tokens::new(source);
    let mut text = String::with_capacity(source.len());
    let mut index = 0;
    while index < tokens.all().end {
        let Some(open) = body_of(&tokens, index) else {
            index += 1;
            continue;
        };
        index = tokens.after(open);
        let inside = tokens.span(open).end as usize..tokens.span(index - 1).start as usize;
        text.push_str(&source[text.len()..inside.start]);
        let blanked = source[inside].bytes();
        text.extend(blanked.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    text.push_str(&source[text.len()..]);
    text
}

/// The token that opens the body of the function that starts at `keyword`.
fn body_of(tokens: &Tokens<'_>, keyword: usize) -> Option<usize> {
    if tokens.text(keyword) != "fn" || !tokens.is_name(keyword + 1) {
        return None;
    }
    let mut header = tokens.trees(keyword + 2..tokens.all().end);
    let end = header.find(|&token| matches!(tokens.text(token), "{" | "}" | ";" | "fn"))?;
    // In `fn grid() -> Grid<{ 2 * N }>` the braces hold a type's argument.
    let is_argument = matches!(tokens.text(tokens.after(end)), ">" | ",");
    (tokens.is_group(end) && !is_argument).then_some(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bodies_are_blanked() {
        let source = "trait A { fn a(); fn b() -> [u8; 2] { é(\n) } } struct B { c: fn() }";
        let blanked = "trait A { fn a(); fn b() -> [u8; 2] {    \n  } } struct B { c: fn() }";
        assert_eq!(without_bodies(source), blanked);
        let constant = "fn grid() -> Grid<{ N }>;";
        assert_eq!(without_bodies(constant), constant);
    }
}
