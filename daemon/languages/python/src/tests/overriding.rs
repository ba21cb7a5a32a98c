//! Walks between methods that override each other.

use fgd_fixture::graph_of;

use super::PYTHON;

#[test]
fn overrides_are_followed_up_down_and_across() {
    let graph = graph_of(
        PYTHON,
        "
//- a.py
class Priced:
    def total(self): ...
class Middle(Priced): ...
class Cart(Middle):
    def total(self): ...
class Counted:
    def total(self): ...
class GiftCart(Cart, Counted):
    def total(self): ...
class Invoice:
    def total(self): ...
GiftCart().total()
Invoice().total()
",
    );
    let [priced, cart, counted, gift, invoice] = graph.symbols_named("total")[..] else {
        panic!("five classes declare `total`");
    };
    assert!(gift.directly_overridden() == [cart, counted]);
    assert!(cart.directly_overridden() == [priced]);
    assert!(priced.overriders() == [cart, gift]);
    assert!(invoice.overriders().is_empty());
}
