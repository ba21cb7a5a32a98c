//! `fast_context_search`. Every model backend here is a scripted server on this machine, and every
//! key is made up.

mod commands;
mod local;
mod names;
mod openai;
mod server;
mod windsurf;

use serde_json::{Value, json};

use crate::support::{Mcp, Project};

const SHOP: &str = r#"
//- shop/cart.py
from shop.pricing import add_tax

class Cart:
    """What a customer is about to buy."""

    def total(self):
        """Sums the lines."""
        amount = sum(line.price for line in self.lines)
        return add_tax(amount)

    def clear(self):
        # 清空购物车里的商品
        self.lines = []
//- shop/pricing.py
RATE = 0.2

def add_tax(amount):
    """Applies value added tax and rounds to cents."""
    taxed = amount * (1 + RATE)
    return round(taxed, 2)
//- shop/gateway.py
API_TOKEN = "made-up-token-in-code"

def charge(card, password="made-up-default"):
    raise RuntimeError("card was declined by the gateway")
//- tests/test_pricing.py
from shop.pricing import add_tax

def test_tax_is_rounded_to_cents():
    assert add_tax(1) == 1.2
//- docs/pricing.md
# Tax

Prices are shown with tax, rounded to cents.
//- deploy/database.yml
database:
  replicas: 2
  password: made-up-yaml-password
//- .env
GATEWAY=made-up-env-secret
//- .gitignore
scratch/
//- scratch/notes.py
made_up_ignored = "tax"
"#;

fn shop() -> Project {
    Project::from_fixture(SHOP)
}

#[track_caller]
fn search(mcp: &mut Mcp, query: &str) -> String {
    search_with(mcp, json!({"query": query}))
}

#[track_caller]
fn search_with(mcp: &mut Mcp, arguments: Value) -> String {
    mcp.answer("fast_context_search", arguments)
}

/// Each hit as `path (ranges)`, relative to the project.
fn hits(project: &Project, answer: &str) -> Vec<String> {
    let hits = answer
        .lines()
        .filter_map(|line| line.strip_prefix("  [")?.split_once("] "));
    hits.map(|(_, hit)| {
        hit.strip_prefix(project.root_str())
            .expect("an absolute path")[1..]
            .replace('\\', "/")
    })
    .collect()
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}

/// Every secret and every ignored word of the shop starts so.
#[track_caller]
fn assert_no_secret(text: &str) {
    assert!(
        !text.contains("made-up") && !text.contains("made_up"),
        "{text}"
    );
}
