use fgd_fixture::{graph_of, outline, symbol_in};

use super::{RUST, check};

const SHOP: &str = r#"
//- src/lib.rs
//! The shop.
/// What is bought.
#[derive(Clone)]
pub struct Cart { size: u8 }
enum State { Open }
trait Priced { fn total(&self); }
impl Priced for Cart {
    fn total(&self) {}
}
const LIMIT: u8 = 1;
macro_rules! sum { () => {}; }
#[tokio::test]
async fn pays() {}
#[cfg(test)]
mod checks { fn helper() {} }
"#;

#[test]
fn symbols_and_tests() {
    let expected = [
        "struct Cart 3-4",
        "field Cart::size 4-4",
        "enum State 5-5",
        "variant State::Open 5-5",
        "trait Priced 6-6",
        "method Priced::total 6-6",
        "impl Cart 7-9",
        "method Cart::total 8-8",
        "variable LIMIT 10-10",
        "macro sum 11-11",
        "function pays 12-13 test",
        "namespace checks 14-15 test",
        "function checks::helper 15-15 test",
    ];
    assert_eq!(outline(&graph_of(RUST, SHOP), "src/lib.rs"), expected);
}

#[test]
fn docs_headers_and_the_hierarchy() {
    let graph = graph_of(RUST, SHOP);
    let source = SHOP.split_once(".rs\n").unwrap().1;
    let symbol = |name| symbol_in(&graph, "src/lib.rs", name);
    assert!(
        symbol("Cart")
            .detail()
            .doc
            .text(source)
            .ends_with("/// What is bought.")
    );
    assert_eq!(
        symbol("Cart").detail().header.text(source),
        "pub struct Cart "
    );
    assert!(symbol("Cart").supertypes() == [symbol("Priced")]);
    assert!(symbol("Priced::total").overriders() == [symbol("Cart::total")]);
}

#[test]
fn uses_that_are_no_calls() {
    check(
        r#"
//- derive/Cargo.toml
[package]
name = "shop-derive"
//- derive/src/lib.rs
#[proc_macro_derive(Priced)]
pub fn priced() {}
#[macro_export]
macro_rules! cents { () => {}; }
//- Cargo.toml
[package]
name = "shop"
[dependencies]
shop-derive = { path = "derive" }
//- src/lib.rs
use shop_derive::Priced;
const LIMIT: u8 = 1;
enum State { Open }
#[derive(Clone, Priced)]        // ~> derive/src/lib.rs priced
struct Cart { size: u8 }
fn notify() {}
fn run(cart: &Cart) {           // ~> Cart
    let _ = (LIMIT, notify, cart.size); // ~> LIMIT; notify; Cart::size
    if let State::Open = missing {} // ~> State; State::Open
    let Cart { size } = cart;   // ~> Cart; Cart::size
    Cart { size };              // -> Cart ~> Cart::size
    shop_derive::cents!();      // ~> derive/src/lib.rs cents
}
"#,
    );
}
