//! Finds the Ruby in an ERB template.

use fgd_common::embedded::{Delimiters, regions};
use fgd_facts::{Builder, Lexeme};
use fgd_syntax::Excerpt;

#[derive(Clone, Copy)]
enum Tag {
    Code,
    Comment,
    /// `<%%` prints `<%`.
    Escaped,
}

const TAGS: [Delimiters<Tag>; 3] = [
    (Tag::Escaped, "<%%", "%>"),
    (Tag::Comment, "<%#", "%>"),
    (Tag::Code, "<%", "%>"),
];

/// The code of all tags, a line each. The comments go to `builder`.
pub fn code<'s>(builder: &mut Builder<'s>) -> Excerpt<'s> {
    let mut code = Excerpt::new(builder.source());
    for tag in regions(builder.source(), &TAGS) {
        match tag.kind {
            Tag::Code => {
                let content = builder.text(tag.content).trim_start_matches(['=', '-']);
                code.wrap("", builder.span_of(content.trim_end_matches('-')), "\n");
            }
            Tag::Comment => builder.lexeme(tag.whole, Lexeme::Comment),
            Tag::Escaped => {}
        }
    }
    code
}
