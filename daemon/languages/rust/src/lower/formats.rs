//! The names that a format string captures, as `println!("at most {LIMIT}")` does.

use std::ops::Range;

use fgd_facts::{DeclKind, Form, Namespace, Specifier, UseKind};

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};
use crate::tokens::is_capitalised;

impl<'s> Lowerer<'s> {
    /// `arguments` are the input of the macro `name`.
    pub(super) fn format_captures(&mut self, name: &'s str, arguments: Node<'_>) {
        let format = format_position(name).and_then(|position| arguments.children().nth(position));
        let Some(format) = format.filter(|format| format.kind() == Kind::Text) else {
            return;
        };
        let assignments = arguments
            .children()
            .filter(|arg| arg.kind() == Kind::Assignment);
        let names = assignments.filter_map(|arg| arg.field(Field::Left));
        let given: Vec<_> = names.map(|name| self.builder.text(name)).collect();
        for captured in captures(self.builder.text(format)) {
            if !given.contains(&captured) {
                self.capture(captured, name);
            }
        }
    }

    fn capture(&mut self, captured: &str, macro_name: &'s str) {
        let span = self.builder.span_of(captured);
        let mut value = self
            .builder
            .quiet_name(captured, span.start, Namespace::VALUE);
        // A name in lower case is a local, which no link leads to.
        if is_capitalised(captured) {
            let home = self.import(Specifier::MacroHome(macro_name));
            let marker =
                self.builder
                    .quiet_member(home, &verbatim_marker(macro_name), Namespace::TYPE);
            let marker = self.builder.only_type(marker);
            value = self.builder.either(marker, value);
        }
        self.builder.record(value, span, UseKind::Read);
        self.builder.written_as(value, Form::InString);
    }

    /// A macro of the project may have the name of a format macro. If it invokes no other macro it
    /// cannot format, and a hidden type beside it says so. `rules` are its tokens.
    ///
    /// ```text
    /// macro_rules! error { ($text:expr) => { Error::new($text) } }
    /// ```
    pub(super) fn mark_if_verbatim(&mut self, name: &str, mut rules: Range<usize>) {
        let tokens = self.tokens;
        let is_invocation = |index| tokens.is_name(index) && tokens.text(index + 1) == "!";
        if format_position(name).is_some() && !rules.any(is_invocation) {
            self.builder
                .binding(DeclKind::Struct, &verbatim_marker(name));
        }
    }
}

fn verbatim_marker(macro_name: &str) -> String {
    format!("{macro_name}!verbatim")
}

/// Which argument is the format string, for the macros of the standard library, `log`, `tracing`
/// and `anyhow`.
fn format_position(name: &str) -> Option<usize> {
    Some(match name.trim_start_matches("debug_") {
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic"
        | "todo" | "unimplemented" | "unreachable" | "trace" | "debug" | "info" | "warn"
        | "error" | "anyhow" | "bail" => 0,
        "write" | "writeln" | "assert" | "ensure" => 1,
        "assert_eq" | "assert_ne" => 2,
        _ => return None,
    })
}

/// The names in `{name}`, `{name:?}` and `{:width$}`.
fn captures(format: &str) -> Vec<&str> {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let mut names = Vec::new();
    let mut rest = format;
    while let Some((before, after)) = rest.split_once('{') {
        if let Some(escaped) = after.strip_prefix('{') {
            rest = escaped;
            continue;
        }
        let (placeholder, following) = after.split_once('}').unwrap_or_default();
        rest = following;
        if before.ends_with("\\u") {
            continue;
        }
        let (argument, specification) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        names.push(argument.trim_end());
        let counts = specification
            .split_inclusive('$')
            .filter_map(|part| part.strip_suffix('$'));
        names.extend(
            counts.filter_map(|part| part.rsplit(|character| !is_in_name(character)).next()),
        );
    }
    names.retain(|name| {
        name.starts_with(|first: char| !first.is_numeric()) && name.chars().all(is_in_name)
    });
    names
}
