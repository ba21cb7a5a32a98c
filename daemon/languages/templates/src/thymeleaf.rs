//! Thymeleaf, whose code is in `th:` attributes and between double brackets.

use fgd_common::embedded::brackets::bracketed;
use fgd_common::embedded::markup::{self, Attribute, Braces, Scanner};
use fgd_common::embedded::{Delimiters, LibraryFunction, regions};
use fgd_facts::{Builder, Rules, Span};

use crate::TemplateLanguage;
use crate::tokens::{Token, lower_getters, lower_members, tokens};

pub static THYMELEAF: TemplateLanguage = TemplateLanguage {
    extensions: &[("th.html", "thymeleaf")],
    shared_extensions: &["html"],
    is_own: |file| {
        [" th:", "\tth:", " data-th-"]
            .iter()
            .any(|sign| file.text.contains(sign))
    },
    rules: &Rules::new("jvm"),
    lower,
};

const FRAGMENT: LibraryFunction = LibraryFunction::new("org.thymeleaf", "fragment");

const INLINED: [Delimiters<()>; 2] = [((), "[[", "]]"), ((), "[(", ")]")];

fn lower(builder: &mut Builder<'_>) {
    let source = builder.source();
    for token in Scanner::new(source, Span::from(0..source.len()), Braces::Double) {
        if let markup::Token::Open(tag) = token {
            for attribute in tag.attributes {
                lower_attribute(builder, attribute);
            }
        }
    }
    for inlined in regions(source, &INLINED) {
        lower_expressions(builder, inlined.content.text(source));
    }
}

fn lower_attribute(builder: &mut Builder<'_>, attribute: Attribute) {
    let name = builder.text(attribute.name);
    let prefixes = ["th:", "data-th-", "layout:"];
    let Some(name) = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)) else {
        return;
    };
    let value = builder.text(attribute.value);
    if matches!(name, "replace" | "insert" | "include" | "decorate") {
        // `~{fragments/layout :: header}`
        let reference = value.trim_start_matches(['~', '{', ' ']);
        let template = reference.split([':', '}', '(', ' ']).next().unwrap_or("");
        FRAGMENT.call(builder, builder.span_of(name), template);
    }
    lower_expressions(builder, value);
}

/// Lowers each `${owner.city}`, and each `*{city}`, whose first name is a member too.
fn lower_expressions<'s>(builder: &mut Builder<'s>, mut text: &'s str) -> Option<()> {
    loop {
        let (before, opened) = text.split_at(text.find('{')?);
        if !before.ends_with(['$', '*']) {
            text = &opened[1..];
            continue;
        }
        let code = bracketed(opened)?;
        text = &opened[code.len() + 1..];
        let mut tokens = tokens(code);
        if let (Some(&Token::Name(name)), true) = (tokens.first(), before.ends_with('*')) {
            tokens[0] = Token::Member(name);
        }
        lower_members(builder, &tokens);
        for (index, &token) in tokens.iter().enumerate() {
            if let Token::Member(name) = token
                && tokens.get(index + 1) != Some(&Token::Mark('('))
            {
                lower_getters(builder, name);
            }
        }
    }
}
