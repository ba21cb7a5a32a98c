use fgd_fixture::{Languages, check_calls};

const PYTHON: Languages = Languages(&[&crate::Python]);

#[test]
fn method_on_a_value_returned_through_a_reexport() {
    check_calls(
        PYTHON,
        r#"
//- store/__init__.py
from .basket import open_basket as start
//- store/basket.py
class Basket:
    def price(self): ...

def open_basket() -> Basket: ...
//- decoy.py
class Quote:
    def price(self): ...
//- app.py
from store import start

def pay(anything):
    basket = start()   # -> store/basket.py open_basket
    basket.price()     # -> store/basket.py Basket.price
    anything.price()   # -> ?
    anything()         # -> value
    print(basket)      # -> external
"#,
    );
}
