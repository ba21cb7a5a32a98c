//! The templates of Go's `text/template` and `html/template`.

use fgd_common::embedded::{Delimiters, LibraryFunction, regions};
use fgd_facts::{Builder, Lexeme, Rules, Unclaimed};

use crate::TemplateLanguage;
use crate::tokens::{Token, lower_members, tokens};

pub static GO_TEMPLATE: TemplateLanguage = TemplateLanguage {
    extensions: &[("gohtml", "go template"), ("gotmpl", "go template")],
    shared_extensions: &["html", "htm", "tmpl", "tpl"],
    is_own,
    rules: &Rules::new("go"),
    lower,
};

const DEFINE: LibraryFunction = LibraryFunction::new("html/template", "define");
const INVOKE: LibraryFunction = LibraryFunction::new("html/template", "invoke");

const ACTIONS: [Delimiters<()>; 1] = [((), "{{", "}}")];

/// Other languages write `{{ name }}` too, but none starts with a dot or defines a template so.
fn is_own(file: Unclaimed<'_>) -> bool {
    let is_telling = |action: &str| {
        matches!(
            tokens(action.trim_matches('-'))[..],
            [Token::Member(_), ..]
                | [
                    Token::Name("if" | "range" | "with"),
                    Token::Member(_) | Token::Mark('$'),
                    ..
                ]
                | [Token::Name("define" | "template"), Token::Text(_), ..]
        )
    };
    let actions = || regions(file.text, &ACTIONS).into_iter();
    file.text.contains("{{") && actions().any(|action| is_telling(action.content.text(file.text)))
}

/// A bare name is a key of a `FuncMap` and no symbol, so it stays template text.
fn lower(builder: &mut Builder<'_>) {
    for action in regions(builder.source(), &ACTIONS) {
        let code = builder.text(action.content).trim_matches('-').trim();
        if code.starts_with("/*") {
            builder.lexeme(action.whole, Lexeme::Comment);
            continue;
        }
        let tokens = tokens(code);
        if let [Token::Name(keyword), Token::Text(name), ..] = tokens[..] {
            let site = builder.span_of(keyword);
            match keyword {
                "define" => DEFINE.call(builder, site, name),
                "template" | "block" => INVOKE.call(builder, site, name),
                _ => {}
            }
        }
        lower_members(builder, &tokens);
    }
}
