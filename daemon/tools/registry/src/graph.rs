//! A published graph in any of the registry's formats. Nodes stay text until they are looked at, so
//! a graph of 50 MiB costs little more than that.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::reader::{not_json, plain};

const NODE_LISTS: [&str; 4] = ["nodes", "entities", "concepts", "items"];
const EDGE_LISTS: [&str; 4] = ["edges", "links", "relationships", "relations"];

type Fields<'t> = BTreeMap<Cow<'t, str>, &'t RawValue>;

pub struct Graph<'t> {
    pub nodes: Vec<&'t RawValue>,
    pub edges: Vec<&'t RawValue>,
    pub top: Fields<'t>,
}

impl<'t> Graph<'t> {
    pub fn parse(text: &'t [u8]) -> Result<Graph<'t>, String> {
        let whole: &RawValue = serde_json::from_slice(text).map_err(not_json)?;
        let top: Fields<'t> = read(whole).unwrap_or_default();
        // gitnexus keeps its lists one level down.
        let nested: Fields<'t> = top
            .get("graph")
            .and_then(|graph| read(graph))
            .unwrap_or_default();
        let first_of = |names: [&str; 4]| {
            [&top, &nested]
                .into_iter()
                .flat_map(|fields| names.map(|name| fields.get(name)))
                .find_map(|list| read(list?))
        };
        let every_list = || {
            let lists = top
                .iter()
                .filter(|(name, _)| !EDGE_LISTS.contains(&name.as_ref()))
                .map(|(_, list)| *list);
            // A bundle has no nodes, but its manifest may list files.
            let manifest: Fields<'t> = top
                .get("manifest")
                .and_then(|manifest| read(manifest))
                .unwrap_or_default();
            lists
                .chain([whole])
                .chain(manifest.into_values())
                .filter_map(read::<Vec<_>>)
                .flatten()
                .collect()
        };
        let nodes = first_of(NODE_LISTS).unwrap_or_else(every_list);
        let edges = first_of(EDGE_LISTS).unwrap_or_default();
        Ok(Graph { nodes, edges, top })
    }
}

fn read<'t, T: Deserialize<'t>>(json: &'t RawValue) -> Option<T> {
    serde_json::from_str(json.get()).ok()
}

/// A node or an edge.
#[derive(serde::Serialize)]
pub struct Item(Value);

impl Item {
    pub fn of(json: &RawValue) -> Item {
        Item(read(json).unwrap_or_default())
    }

    fn field(&self, name: &str) -> Option<&Value> {
        self.0
            .get(name)
            .or_else(|| self.0.get("properties")?.get(name))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.field(name)?.as_str()
    }

    /// The first of these fields that is a string or a number.
    pub fn first(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| match self.field(name)? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        })
    }

    pub fn kind(&self) -> String {
        self.first(&["kind", "type", "label"]).unwrap_or_default()
    }

    /// What edges call a node by.
    pub fn key(&self) -> String {
        self.first(&["qualified_name", "id", "name", "path"])
            .unwrap_or_default()
    }

    pub fn name(&self) -> Option<String> {
        self.first(&["name", "label"])
    }

    pub fn file(&self) -> Option<String> {
        self.first(&["file_path", "filePath", "path", "file"])
    }

    pub fn line(&self) -> Option<u64> {
        ["line_start", "startLine", "line"]
            .iter()
            .find_map(|name| self.field(name)?.as_u64())
    }

    /// A node as the text view shows it: its key, then what the key does not say.
    pub fn row(&self) -> String {
        let key = self.key();
        let news = [self.name(), self.file()]
            .into_iter()
            .flatten()
            .filter(|part| !key.contains(part));
        let parts = [key.clone(), self.kind()]
            .into_iter()
            .chain(news)
            .chain(self.line().map(|line| format!("line {line}")));
        let mut parts: Vec<_> = parts
            .filter(|part| !part.is_empty())
            .map(|part| plain(&part))
            .collect();
        parts.dedup();
        parts.join("  ")
    }

    /// An edge's source and target.
    pub fn ends(&self) -> [String; 2] {
        [["source", "from", "sourceId"], ["target", "to", "targetId"]]
            .map(|names| self.first(&names).unwrap_or_default())
    }
}
