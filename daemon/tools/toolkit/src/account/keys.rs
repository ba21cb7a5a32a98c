//! Where the key of a literal sits, which its own line does not show.
//!
//! ```text
//! prisma.link.update({
//!   where: { id },
//!   data: {
//!     title: null,     // under `prisma.link.update > data`
//! ```

use fgd_facts::{Facts, Lexeme, Token};

/// How many bytes before a key are looked at.
const REACH: usize = 4000;
const MOST_HOLDERS: usize = 4;

/// The keys around the one at `start..end`, after the call that the literal is passed to. `None` if
/// that is no key, or if its line shows all of them.
pub fn holders(source: &str, start: usize, end: usize, facts: &Facts) -> Option<String> {
    if !is_key(source.get(..start)?, source.get(end..)?) {
        return None;
    }
    let mut holders = Vec::new();
    let mut outermost = start;
    for opener in open_brackets(source, start, facts) {
        let before = &source[..opener];
        let is_call = source[opener..].starts_with('(');
        if !is_call && let Some(key) = key_before(before) {
            holders.push(key);
            outermost = opener;
            continue;
        }
        // `update(`, Go's `Link{`, or `const data = {`.
        let name = match last_name(before) {
            "" => assigned_name(before),
            name => name,
        };
        if !name.is_empty() {
            holders.push(name);
            outermost = opener;
            break;
        }
        // An argument, an element or a branch of a condition sits under whatever holds that.
        if !before
            .trim_end()
            .ends_with(['(', '[', ',', '?', ':', '&', '|', '.'])
        {
            break;
        }
    }
    if !source[outermost..start].contains('\n') {
        return None;
    }
    if holders.len() > MOST_HOLDERS {
        holders.splice(1..=holders.len() - MOST_HOLDERS + 1, ["…"]);
    }
    holders.reverse();
    Some(holders.join(" > "))
}

/// `title:`, `"title":` or `'title' =>`, first on its line or in its list.
fn is_key(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches(['"', '\'']);
    let after = after.trim_start_matches(['"', '\'']);
    let is_first = before
        .trim_end_matches([' ', '\t'])
        .ends_with(['\n', '{', '[', ',']);
    let has_colon = after.starts_with(':') && !after.starts_with("::");
    is_first && (has_colon || after.trim_start().starts_with("=>"))
}

/// The offsets of the brackets that are open at `offset`, innermost first.
fn open_brackets(source: &str, offset: usize, facts: &Facts) -> impl Iterator<Item = usize> {
    let is_text = |at: usize| {
        matches!(
            facts.token_at(at as u32),
            Token::Lexeme(Lexeme::String | Lexeme::Comment | Lexeme::Doc)
        )
    };
    let mut closed = 0;
    let offsets = (offset.saturating_sub(REACH)..offset).rev();
    offsets.filter(move |&at| {
        match source.as_bytes()[at] {
            b')' | b']' | b'}' if !is_text(at) => closed += 1,
            b'(' | b'[' | b'{' if !is_text(at) => {
                if closed == 0 {
                    return true;
                }
                closed -= 1;
            }
            _ => {}
        }
        false
    })
}

/// The `data` of text that ends with `data: `, `"data": ` or `'data' => `.
fn key_before(text: &str) -> Option<&str> {
    let text = text.trim_end();
    let key = match text.strip_suffix("=>") {
        // Without quotes, it is the parameter of an arrow function.
        Some(key) => key.trim_end().strip_suffix(['"', '\''])?,
        None => text.strip_suffix(':')?.trim_end_matches(['"', '\'']),
    };
    Some(last_name(key)).filter(|name| !name.is_empty())
}

/// The `data` of text that ends with `data = ` or `data: Input = `.
fn assigned_name(text: &str) -> &str {
    let target = text.trim_end().strip_suffix('=').unwrap_or_default();
    let line = target.rsplit('\n').next().unwrap_or(target);
    last_name(line.split(": ").next().unwrap_or(line).trim_end())
}

/// The name that `text` ends with, with its receivers: `prisma.link.update`, `$link->update`.
fn last_name(text: &str) -> &str {
    let is_letter = |character: char| character.is_alphanumeric() || "_$".contains(character);
    if !text.ends_with(is_letter) {
        return "";
    }
    let rest = text.trim_end_matches(|it: char| is_letter(it) || ".:->".contains(it));
    text[rest.len()..].trim_start_matches(['.', ':', '-', '>'])
}
