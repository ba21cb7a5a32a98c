//! The names that a format string captures, as `println!("at most {LIMIT}")` does.

use fgd_facts::{Form, Namespace};

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// `arguments` are the input of the macro `name`.
    pub(super) fn format_captures(&mut self, name: &str, arguments: Node<'_>) {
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
                let value = self
                    .builder
                    .name(self.builder.span_of(captured), Namespace::VALUE);
                self.builder.written_as(value, Form::InString);
            }
        }
    }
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
