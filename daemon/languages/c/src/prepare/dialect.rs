//! Tells whether a `.h` file is C++.

use crate::tokens::{Shape, Token};

pub fn looks_like_cpp(source: &str, tokens: &[Token]) -> bool {
    let first = tokens.first().map_or("", |first| first.span.text(source));
    matches!(first, "class" | "namespace" | "template")
        || (0..tokens.len()).any(|at| is_cpp_syntax(source, &tokens[at..]))
}

/// Whether the second of `tokens` is a word in a form that C does not have.
fn is_cpp_syntax(source: &str, tokens: &[Token]) -> bool {
    let [before, word, next, after, rest @ ..] = tokens else {
        return false;
    };
    if word.shape != Shape::Word {
        return false;
    }
    match (word.span.text(source), next.shape, after.shape) {
        // `std::string`, but not the attribute `[[gnu::cold]]`.
        (_, Shape::Scope, Shape::Word) => before.shape != Shape::Mark(b'['),
        // In C, `struct class` and `struct namespace` are tags like any other.
        ("template", Shape::Mark(b'<'), _)
        | ("namespace", Shape::Mark(b'{'), _)
        | ("class" | "namespace", Shape::Word, Shape::Word | Shape::Mark(b'{' | b':' | b';')) => {
            before.span.text(source) != "struct"
        }
        // `const Cart& cart`
        (_, Shape::Mark(b'&'), Shape::Word | Shape::Mark(b',' | b')')) => {
            before.span.text(source) == "const"
        }
        // `int total() const;`
        ("const", Shape::Mark(b';' | b'{'), _) => before.shape == Shape::Mark(b')'),
        // `void add(int count = 1)`
        (_, Shape::Mark(b'='), Shape::Word | Shape::Number) => {
            before.shape == Shape::Word
                && rest
                    .first()
                    .is_some_and(|last| last.shape == Shape::Mark(b')'))
        }
        ("public" | "protected" | "virtual", Shape::Mark(b':') | Shape::Word, Shape::Word) => true,
        // `SHOP_BEGIN_NAMESPACE` on a line of its own.
        (name, ..) => word.starts_line && next.starts_line && name.contains("NAMESPACE"),
    }
}
