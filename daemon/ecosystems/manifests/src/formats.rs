//! The formats that build files are written in. One that does not parse is noted, and says nothing.

use std::fmt::Display;

use fgd_facts::BuildProblem;
use roxmltree::{Document, Node, ParsingOptions};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, TableLike};

use crate::script::{self, Token};

/// The build files that could not be followed, sorted by path.
#[derive(Default)]
pub struct Problems(Vec<BuildProblem>);

impl Problems {
    pub fn all(&self) -> &[BuildProblem] {
        &self.0
    }

    /// Whether a build file in a folder above `file` could not be followed.
    pub fn bear_on(&self, file: &str) -> bool {
        self.0.iter().any(|problem| problem.bears_on(file))
    }

    /// Keeps the first problem of each file.
    pub(crate) fn add(&mut self, file: &str, reason: impl Display) {
        if let Err(position) = self.0.binary_search_by_key(&file, |known| &known.path) {
            let problem = BuildProblem {
                path: file.to_owned(),
                reason: reason.to_string(),
            };
            self.0.insert(position, problem);
        }
    }

    /// Notes a merge conflict that the file is in, and says whether there is one.
    pub fn note_conflict(&mut self, file: &str, text: &str) -> bool {
        let marker = text.lines().position(|line| line.starts_with("<<<<<<< "));
        if let Some(index) = marker {
            let line = index + 1;
            self.add(file, format_args!("has a merge conflict at line {line}"));
        }
        marker.is_some()
    }

    fn unparsed(&mut self, file: &str, text: &str, error: impl Display) {
        if !self.note_conflict(file, text) {
            self.add(file, format_args!("does not parse: {error}"));
        }
    }

    /// Reads JSON that may have comments and trailing commas.
    pub(crate) fn json(&mut self, file: &str, text: &str) -> Value {
        jsonc_parser::parse_to_serde_value(text, &Default::default())
            .inspect_err(|error| self.unparsed(file, text, error))
            .unwrap_or_default()
    }

    pub(crate) fn toml(&mut self, file: &str, text: &str) -> DocumentMut {
        text.parse().unwrap_or_else(|error: toml_edit::TomlError| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count()
                + 1;
            let message = error.message().trim_end().replace('\n', "; ");
            self.unparsed(file, text, format_args!("{message} on line {line}"));
            DocumentMut::new()
        })
    }

    pub(crate) fn xml<'t>(&mut self, file: &str, text: &'t str) -> Option<Document<'t>> {
        let options = ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        };
        Document::parse_with_options(text.trim_start(), options)
            .inspect_err(|error| self.unparsed(file, text, error))
            .ok()
    }

    /// The tokens of a build file that is a program, whose line comments start with `comment`.
    pub(crate) fn script<'t>(
        &mut self,
        file: &str,
        text: &'t str,
        comment: &str,
    ) -> Vec<Token<'t>> {
        if self.note_conflict(file, text) {
            return Vec::new();
        }
        script::tokens(text, comment)
    }
}

/// A JSON string, or those in an array.
pub(crate) fn json_strings(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
}

/// The entries of a JSON object; none for anything else.
pub(crate) fn json_entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The item at a dotted key.
pub(crate) fn toml_item<'i>(item: &'i Item, key: &str) -> Option<&'i Item> {
    key.split('.').try_fold(item, |item, part| item.get(part))
}

pub(crate) fn toml_text<'i>(item: &'i Item, key: &str) -> Option<&'i str> {
    toml_item(item, key)?.as_str()
}

/// The string at a dotted key, or those in the array there.
pub(crate) fn toml_strings<'i>(
    item: &'i Item,
    key: &str,
) -> impl Iterator<Item = &'i str> + use<'i> {
    let item = toml_item(item, key);
    let listed = item.and_then(Item::as_array).into_iter().flatten();
    listed
        .filter_map(toml_edit::Value::as_str)
        .chain(item.and_then(Item::as_str))
}

/// The entries of the table at a dotted key.
pub(crate) fn toml_entries<'i>(
    item: &'i Item,
    key: &str,
) -> impl Iterator<Item = (&'i str, &'i Item)> + use<'i> {
    toml_item(item, key)
        .and_then(Item::as_table_like)
        .into_iter()
        .flat_map(TableLike::iter)
}

/// The tables at a dotted key, whether written `[[key]]` or `key = [{ … }]`.
pub(crate) fn toml_tables<'i>(
    item: &'i Item,
    key: &str,
) -> impl Iterator<Item = &'i Item> + use<'i> {
    let array = toml_item(item, key);
    (0..).map_while(move |index| array?.get(index))
}

/// The XML elements of this name directly inside `parent`.
pub(crate) fn children<'a, 't>(
    parent: Node<'a, 't>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 't>> {
    parent
        .children()
        .filter(move |child| child.tag_name().name() == name)
}

pub(crate) fn child_text<'a>(parent: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    children(parent, name).next()?.text().map(str::trim)
}
