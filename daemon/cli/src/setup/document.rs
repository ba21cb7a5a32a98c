//! A client's configuration, edited in place so that comments, order and layout survive.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::Serialize;
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::file::UserFile;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// JSON with comments and trailing commas, which is what the editors accept.
const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Document {
    tree: Tree,
    /// The content as it was parsed.
    pub value: Value,
    marked: bool,
}

enum Tree {
    Json(CstRootNode),
    Toml { document: DocumentMut, crlf: bool },
}

impl Document {
    /// TOML or JSON, as the file's name says.
    pub fn parse(file: &Path, whole: &str) -> anyhow::Result<Document> {
        let text = whole.trim_start_matches(BYTE_ORDER_MARK);
        let (tree, value) = if file
            .extension()
            .is_some_and(|extension| extension == "toml")
        {
            let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
                anyhow!(
                    "{} on line {}",
                    error.message(),
                    fgd_client::line_at(text, error.span())
                )
            })?;
            (
                Tree::Toml {
                    document,
                    crlf: text.contains("\r\n"),
                },
                toml_edit::de::from_str(text)?,
            )
        } else {
            let value: Option<Value> =
                jsonc_parser::parse_to_serde_value(text, &JSON_WITH_COMMENTS)?;
            (
                Tree::Json(CstRootNode::parse(text, &JSON_WITH_COMMENTS)?),
                value.unwrap_or_default(),
            )
        };
        Ok(Document {
            tree,
            value,
            marked: text.len() < whole.len(),
        })
    }

    /// What was at `path` when the document was parsed; null if nothing.
    pub fn get(&self, path: &[&str]) -> &Value {
        path.iter().fold(&self.value, |value, key| &value[key])
    }

    /// Sets the value at `path`, or removes it, creating the tables on the way.
    pub fn put(&mut self, path: &[&str], value: Option<&Value>) -> anyhow::Result<()> {
        let (key, tables) = path.split_last().context("the path is empty")?;
        let obstacle = || format!("`{}` is not a table of settings", tables.join("."));
        match &mut self.tree {
            Tree::Json(root) => {
                match value.and_then(|value| added_on_one_line(&root.to_string(), path, value)) {
                    Some(text) => *root = CstRootNode::parse(&text, &JSON_WITH_COMMENTS)?,
                    None => put_json(json_table(root, tables).with_context(obstacle)?, key, value),
                }
            }
            Tree::Toml { document, .. } => {
                let table = toml_table(document, tables).with_context(obstacle)?;
                match value
                    .map(|value| value.serialize(toml_edit::ser::ValueSerializer::new()))
                    .transpose()?
                {
                    Some(toml_edit::Value::InlineTable(entry)) => {
                        table.insert(key, Item::Table(entry.into_table()))
                    }
                    Some(value) => table.insert(key, Item::Value(value)),
                    None => table.remove(key),
                };
            }
        }
        Ok(())
    }

    /// Adds an item to the JSON list at `path`, creating the list if need be.
    pub fn push(&mut self, path: &[&str], item: &Value) -> anyhow::Result<()> {
        if self.get(path).is_null() {
            return self.put(path, Some(&json!([item])));
        }
        self.list(path)?.append(json_input(item));
        Ok(())
    }

    pub fn remove_item(&mut self, path: &[&str], index: usize) -> anyhow::Result<()> {
        if let Some(item) = self.list(path)?.elements().into_iter().nth(index) {
            item.remove();
        }
        Ok(())
    }

    fn list(&self, path: &[&str]) -> anyhow::Result<CstArray> {
        if let Tree::Json(root) = &self.tree
            && let Some((key, tables)) = path.split_last()
            && let Some(list) = json_table(root, tables).and_then(|table| table.array_value(key))
        {
            return Ok(list);
        }
        bail!("`{}` is not a list", path.join("."))
    }

    /// The text without the tables and lists along `path` that setup made and that are now empty.
    pub fn prune(&self, path: &[&str], file: &UserFile) -> anyhow::Result<String> {
        let original = file.original.as_deref().unwrap_or_default();
        let original = Document::parse(&file.path, original).ok();
        let mut text = self.text();
        for depth in (1..=path.len()).rev() {
            let path = &path[..depth];
            let mut document = Document::parse(&file.path, &text)?;
            let is_empty = [json!({}), json!([])].contains(document.get(path));
            let is_the_users = original
                .as_ref()
                .is_some_and(|old| !old.get(path).is_null());
            if is_empty && !is_the_users {
                document.put(path, None)?;
                text = document.text();
            }
        }
        Ok(text)
    }

    pub fn text(&self) -> String {
        let text = match &self.tree {
            Tree::Json(root) => root.to_string(),
            // toml_edit writes line feeds whatever it read.
            Tree::Toml {
                document,
                crlf: true,
            } => document
                .to_string()
                .replace("\r\n", "\n")
                .replace('\n', "\r\n"),
            Tree::Toml {
                document,
                crlf: false,
            } => document.to_string(),
        };
        if self.marked {
            format!("{BYTE_ORDER_MARK}{text}")
        } else {
            text
        }
    }
}

/// The text with a new key, if that goes into an object on one line, which the library would lay
/// out afresh.
fn added_on_one_line(text: &str, mut path: &[&str], value: &Value) -> Option<String> {
    let root = parse_to_ast(text, &CollectOptions::default(), &JSON_WITH_COMMENTS)
        .ok()?
        .value?;
    let mut table = root.as_object()?;
    while let Some(property) = table.get(path.first()?) {
        table = property.value.as_object()?;
        path = &path[1..];
    }
    if table.text(text).contains('\n') {
        return None;
    }
    let end = table.properties.last()?.value.end();
    let value = path[1..]
        .iter()
        .rfold(value.clone(), |inner, key| json!({*key: inner}));
    Some(format!(
        "{},{}:{value}{}",
        &text[..end],
        json!(path[0]),
        &text[end..]
    ))
}

fn json_table(root: &CstRootNode, path: &[&str]) -> Option<CstObject> {
    path.iter()
        .try_fold(root.object_value_or_create()?, |table, key| {
            table.object_value_or_create(key)
        })
}

fn put_json(table: CstObject, key: &str, value: Option<&Value>) {
    match (table.get(key), value.map(json_input)) {
        (Some(property), Some(value)) => property.set_value(value),
        (Some(property), None) => property.remove(),
        (None, Some(value)) => drop(table.append(key, value)),
        (None, None) => {}
    }
}

fn json_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(switch) => CstInputValue::Bool(*switch),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(json_input).collect()),
        Value::Object(map) => CstInputValue::Object(
            map.iter()
                .map(|(key, item)| (key.clone(), json_input(item)))
                .collect(),
        ),
    }
}

fn toml_table<'d>(document: &'d mut DocumentMut, path: &[&str]) -> Option<&'d mut dyn TableLike> {
    path.iter().try_fold(
        document.as_table_mut() as &mut dyn TableLike,
        |table, key| {
            if !table.contains_key(key) {
                let mut headless = Table::new();
                headless.set_implicit(true);
                table.insert(key, Item::Table(headless));
            }
            table.get_mut(key)?.as_table_like_mut()
        },
    )
}
