//! Code inside other files. Which language reads such a file is decided among them all.

mod angular;
mod razor;
mod scripts;
mod server_views;
mod untyped;

use fgd_facts::{Lexeme, Token};
use fgd_fixture::{Languages, check_calls, check_survives_damage, graph_of};

use crate::ALL;

/// Checks the marks, that every file parses, and that damage is survived.
#[track_caller]
fn check(fixture: &str) {
    check_calls(Languages(ALL), fixture);
    for file in graph_of(Languages(ALL), fixture).files() {
        assert_eq!(file.facts().syntax_error, None, "{}", file.path());
    }
    check_survives_damage(Languages(ALL), fixture);
}

/// The language that reads a file.
fn language_of(path: &str, text: &str) -> Option<&'static str> {
    let graph = graph_of(Languages(ALL), &format!("//- a.md\n//- {path}\n{text}"));
    graph.file(path).map(|file| file.language())
}

/// What each occurrence of `word` in a file is. A use is `None`.
fn lexemes(path: &str, text: &str, word: &str) -> Vec<Option<Lexeme>> {
    let graph = graph_of(Languages(ALL), &format!("//- {path}\n{text}"));
    let facts = graph.file(path).unwrap().facts();
    let lexeme = |(offset, _)| match facts.token_at(offset as u32) {
        Token::Lexeme(lexeme) => Some(lexeme),
        Token::Use(_) => None,
        other => panic!("{other:?} at {offset}"),
    };
    text.match_indices(word).map(lexeme).collect()
}

#[test]
fn content_decides_where_the_name_does_not() {
    let files = [
        ("docs/index.html", "<p>{ plain }</p>", None),
        ("site/a.html", "---\n---\n{% if liquid %}", None),
        ("site/a.html", "<p>{{ handlebars }}</p>", None),
        ("notes.txt", "{% raw %}", None),
        ("site/a.html", "{% extends 'b.html' %}", Some("jinja")),
        ("templates/mail.txt", "Dear {{ name }}", Some("jinja")),
        ("templates/a.html", "{{ .Title }}", Some("go template")),
        ("templates/a.html", "<p th:text='x'>", Some("thymeleaf")),
        ("cart.html", "<p [title]=\"name\">", Some("angular")),
        ("cart.component.html", "{{ name }}", Some("angular")),
        ("trip.blade.php", "{{ $name }}", Some("blade")),
        ("bin/run", "#!/bin/sh\npython a.py", None),
        ("bin/run", "#!/usr/bin/env node\n", Some("javascript")),
        ("artisan", "#!/usr/bin/env php\n<?php", Some("php")),
        ("ops.def", "OP(add)\n", Some("c")),
        ("api.def", "LIBRARY api\nEXPORTS\n  open\n", None),
        ("body.inc", "STEP(1) { int open = 1; }", None),
        ("a.ipynb", "{\"cells\": []}", Some("notebook")),
        ("a.ipynb", "{\"cells\": [", None),
        (
            "a.ipynb",
            r#"{"metadata": {"kernelspec": {"language": "R"}}}"#,
            None,
        ),
    ];
    for (path, text, language) in files {
        assert_eq!(language_of(path, text), language, "{path}: {text}");
    }
}

#[test]
fn the_rest_of_a_template_is_text_or_a_comment() {
    let templates = [
        ("a.erb", "total <%# total %> <%= cart.total %>"),
        ("a.blade.php", "total {{-- total --}} {{ $cart->total }}"),
        ("a.jinja", "total {# total #} {{ cart.total }}"),
        ("a.gohtml", "total {{/* total */}} {{ .total }}"),
        ("a.razor", "total @* total *@ @cart.total"),
    ];
    for (path, text) in templates {
        let expected = [Some(Lexeme::Template), Some(Lexeme::Comment), None];
        assert_eq!(lexemes(path, text, "total"), expected, "{path}");
    }
}
