//! Splits a JSDoc comment into its tags, without reading their types.

use fgd_facts::Span;

use crate::syntax::is_identifier_char;

/// The tags of one comment.
#[derive(Default)]
pub struct Doc<'s> {
    tags: Vec<Tag<'s>>,
}

/// `@name {ty} subject`, or `@name {ty} [subject=default]`.
#[derive(Clone, Copy)]
pub struct Tag<'s> {
    pub name: &'s str,
    /// From the `@` to the end of the subject.
    pub span: Span,
    pub ty: Span,
    pub subject: Span,
    pub is_bracketed: bool,
}

impl<'s> Doc<'s> {
    pub fn parse(source: &'s str, comment: Span) -> Doc<'s> {
        let mut doc = Doc::default();
        let text = comment.text(source);
        if !text.starts_with("/**") {
            return doc;
        }
        let text = text.strip_suffix("*/").unwrap_or(text);
        let offset_of = |rest: &str| comment.start + (text.len() - rest.len()) as u32;
        let mut rest = text;
        while let Some(at) = memchr::memchr(b'@', rest.as_bytes()) {
            let is_tag = rest[..at].ends_with([' ', '\t', '\n', '*']);
            let start = offset_of(&rest[at..]);
            let after_sign = &rest[at + 1..];
            rest = after_sign.trim_start_matches(|character: char| character.is_ascii_alphabetic());
            if !is_tag {
                continue;
            }
            let name = &after_sign[..after_sign.len() - rest.len()];
            let mut ty = Span::default();
            if let Some(inside) = skip_margin(rest).strip_prefix('{') {
                let length = closing_brace(inside);
                ty = Span::new(offset_of(inside), offset_of(&inside[length..]));
                rest = inside.get(length + 1..).unwrap_or("");
            }
            let word = skip_margin(rest);
            let is_bracketed = word.starts_with('[');
            let word = &word[usize::from(is_bracketed)..];
            let after = word
                .trim_start_matches(|character| is_identifier_char(character) || character == '.');
            let subject = Span::new(offset_of(word), offset_of(after));
            doc.tags.push(Tag {
                name,
                span: Span::new(start, subject.end),
                ty,
                subject,
                is_bracketed,
            });
        }
        doc
    }

    pub fn tags(&self) -> &[Tag<'s>] {
        &self.tags
    }

    pub fn get(&self, name: &str) -> Option<Tag<'s>> {
        self.tags.iter().find(|tag| tag.name == name).copied()
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

impl Tag<'_> {
    pub fn is_parameter(&self) -> bool {
        matches!(self.name, "param" | "arg" | "argument")
    }

    /// Whether it starts the definition of a type, to which the tags after it belong.
    pub fn defines_type(&self) -> bool {
        matches!(self.name, "typedef" | "callback")
    }
}

/// Skips white space, and the `*` that starts a line.
pub fn skip_margin(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t', '\r']);
        let Some(line) = text.strip_prefix('\n') else {
            return text;
        };
        let line = line.trim_start_matches([' ', '\t']);
        text = line.strip_prefix('*').unwrap_or(line);
    }
}

/// Where the brace that was opened just before `text` closes; its end if it never does.
fn closing_brace(text: &str) -> usize {
    let mut depth = 0_usize;
    let closes = |&at: &usize| {
        let is_open = text.as_bytes()[at] == b'{';
        let is_last = !is_open && depth == 0;
        depth = if is_open {
            depth + 1
        } else {
            depth.saturating_sub(1)
        };
        is_last
    };
    memchr::memchr2_iter(b'{', b'}', text.as_bytes())
        .find(closes)
        .unwrap_or(text.len())
}
