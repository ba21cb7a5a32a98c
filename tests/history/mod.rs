//! `changes`, checkpoints and notes.

mod broken;
mod changes;
mod checkpoints;
mod ci;
mod durability;
mod fastgraph;
mod following;
mod format_1;
mod identity;
mod languages;
mod notes;
mod proofs;
mod revisions;
mod selection;

use serde_json::{Value, json};

use crate::support::{Fgd, Mcp, Project};

const SHOP: &str = r#"
//- shop/__init__.py
//- shop/pricing.py
RATE = 0.2

def add_tax(cents):
    if cents < 0:
        raise ValueError("a price cannot be negative")
    taxed = cents * (1 + RATE)
    return round(taxed, 2)

def label(cents):
    return "price: " + str(cents)
//- shop/cart.py
from shop.pricing import add_tax

class Cart:
    def __init__(self):
        self.items = []

    def total(self):
        net = sum(cents for _, cents in self.items)
        return add_tax(net)
//- main.py
from shop.cart import Cart

def main():
    print(Cart().total())
//- tests/test_cart.py
from shop.cart import Cart

def test_empty():
    assert Cart().total() == 0

def test_unrelated():
    assert 1 + 1 == 2
"#;

/// A daemon, a committed project, and a JSON connection to it.
fn committed(fixture: &str) -> (Fgd, Project, Mcp) {
    let fgd = Fgd::new();
    let project = Project::from_fixture(fixture);
    project.commit("first");
    let mcp = fgd.mcp_json(project.root());
    (fgd, project, mcp)
}

/// For each row of a list, the values of these keys, joined by spaces.
pub fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let row = |row: &Value| {
        keys.iter()
            .map(|key| text(&row[key]))
            .collect::<Vec<_>>()
            .join(" ")
    };
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .iter()
        .map(row)
        .collect()
}

/// Each changed symbol as `change file name`, sorted.
fn changed_symbols(changes: &Value) -> Vec<String> {
    let lists = changes["changed_symbols"].as_object().unwrap().values();
    let mut symbols: Vec<_> = lists
        .flat_map(|list| rows(list, &["change", "file", "qualified_name"]))
        .collect();
    symbols.sort();
    symbols
}

fn remember(mcp: &mut Mcp, anchor: &str, body: &str) -> Value {
    mcp.json("remember", json!({"anchor": anchor, "body": body}))
}

/// The bodies of the notes that `recall` gives.
fn recall(mcp: &mut Mcp, arguments: Value) -> Vec<String> {
    rows(&mcp.json("recall", arguments)["notes"], &["body"])
}
