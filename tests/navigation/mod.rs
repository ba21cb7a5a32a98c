//! The navigation tools, through the proxy.

mod callers;
mod completeness;
mod escapes;
mod exact_search;
mod exports;
mod honesty;
mod impact;
mod imports;
mod limits;
mod reading;
mod references;
mod rename_keys;
mod rename_plans;
mod rename_writing;
mod routes;
mod source;
mod symbols;
mod traces;
mod unused;
mod wiring;

use serde_json::Value;

use crate::support::{Fgd, Mcp, Project};

const SHOP: &str = r#"
//- shop/__init__.py
//- shop/base.py
class Priced:
    def total(self):
        """The price in cents."""
        return 0

    def describe(self):
        return str(self.total())
//- shop/cart.py
from shop.base import Priced
from shop.tax import tax_on

class Cart(Priced):
    def total(self):
        return tax_on(super().total())
//- shop/tax.py
RATE = 5

def tax_on(amount):
    return amount // RATE
//- shop/checkout.py
from shop.cart import Cart

def checkout(cart: Cart):
    amount = cart.total()
    return amount

def pay():
    return checkout(Cart())

def later(cart: Cart):
    return [cart.total]
//- shop/report.py
from shop.base import Priced

def summarise(item: Priced):
    return item.total()

def export(row):
    return row.total()

class Voucher(Priced):
    def show(self):
        return self.total()
//- tests/test_cart.py
from shop.cart import Cart
from shop.checkout import pay

def test_empty():
    assert Cart().total() == 0

def test_pay():
    pay()

def test_nothing():
    pass
"#;

/// A project with one connection for each view. The fields drop in this order.
struct Session {
    text: Mcp,
    json: Mcp,
    fgd: Fgd,
    project: Project,
}

impl Session {
    fn of(fixture: &str) -> Session {
        Session::on(Project::from_fixture(fixture))
    }

    fn on(project: Project) -> Session {
        let fgd = Fgd::new();
        fgd.run(&["index", project.root_str()]);
        Session {
            text: fgd.mcp(project.root()),
            json: fgd.mcp_json(project.root()),
            fgd,
            project,
        }
    }
}

/// One key of each row of a list, as text.
#[track_caller]
fn column(rows: &Value, key: &str) -> Vec<String> {
    let rows = rows.as_array().unwrap_or_else(|| panic!("no list: {rows}"));
    rows.iter()
        .map(|row| {
            row[key]
                .as_str()
                .map_or_else(|| row[key].to_string(), str::to_owned)
        })
        .collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
