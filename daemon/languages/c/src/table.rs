//! Tables that another file includes in the middle of a declaration, such as an `ops.def` with a
//! line `OP("inc", op_inc),` for each entry. No grammar parses those, so only their names are read.

use fgd_facts::{Builder, ExprId, Facts, Lexeme, Namespace, Span, Specifier};

use crate::RULES;
use crate::tokens::{Shape, Tokens};

pub const SHARED_EXTENSIONS: &[&str] = &["def", "inc"];
/// The extension that a table is read as.
pub const EXTENSION: &str = "c.def";

/// Whether `text` is a list of macro calls or of initialisers. Code with statements is not, since
/// its names may be locals.
pub fn is_table(text: &str) -> bool {
    let mut shapes = Tokens::of_file(text).map(|token| token.shape);
    let mut code = shapes.by_ref().filter(|&shape| shape != Shape::Directive);
    let starts_like_table = matches!(
        [code.next(), code.next()],
        [Some(Shape::Word), Some(Shape::Mark(b'(' | b','))] | [Some(Shape::Mark(b'{' | b'[')), _]
    );
    starts_like_table && code.all(|shape| shape != Shape::Mark(b';'))
}

pub fn lower(source: &str) -> Facts {
    let mut builder = Builder::new(source, &RULES);
    // The table sees whatever the file that includes it does.
    builder.import_of(Specifier::OwnScript);
    let mut previous = Shape::End;
    let mut gap_start = 0;
    for token in Tokens::of_file(source) {
        let gap = builder.text(Span::new(gap_start, token.span.start));
        builder.lexeme(builder.span_of(gap.trim()), Lexeme::Comment);
        match (token.shape, previous) {
            (Shape::Word, Shape::Mark(b'.') | Shape::Arrow | Shape::Scope) => {
                builder.member(ExprId::UNKNOWN, token.span, Namespace::all());
            }
            (Shape::Word, _) => _ = builder.name(token.span, Namespace::all()),
            (Shape::Text, _) => builder.lexeme(token.span, Lexeme::String),
            (Shape::Directive, _) => builder.lexeme(token.span, Lexeme::Unparsed),
            _ => {}
        }
        previous = token.shape;
        gap_start = token.span.end;
    }
    builder.lexeme(gap_start as usize..source.len(), Lexeme::Comment);
    builder.finish()
}
