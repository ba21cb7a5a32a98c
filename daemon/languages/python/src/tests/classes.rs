use fgd_fixture::{check_calls, graph_of};

use super::PYTHON;

#[test]
fn a_class_that_is_passed_decides_the_result() {
    check_calls(
        PYTHON,
        r#"
//- db.py
class Results:
    def __init__(self, model):
        self.model = model
    def __iter__(self):
        yield self.model()      # -> value

def fetch(model):
    return Results(model)       # -> db.py Results
//- app.py
from db import fetch
class Album:
    def store(self): ...
class Track:
    def store(self): ...

def save(anything):
    for album in fetch(Album):  # -> db.py fetch
        album.store()           # -> app.py Album.store
    tracks = fetch(Track)       # -> db.py fetch
    listed = list(tracks)       # -> external
    listed[0].store()           # -> app.py Track.store
    for other in fetch(anything):   # -> db.py fetch
        other.store()           # -> ?
"#,
    );
}

#[test]
fn subclasses_complete_their_base() {
    check_calls(
        PYTHON,
        r#"
//- base.py
class Saving:
    store = None
    def save(self):
        self.validate()     # -> forms.py Signup.validate
        self.render()       # -> ?
        self.store.write()  # -> forms.py Disk.write
    def adopt(self, given):
        self.backup = given
        self.backup.write() # -> ?
//- forms.py
from base import Saving
class Disk:
    def write(self): ...
class Signup(Saving):
    store = Disk()          # -> forms.py Disk
    backup = store
    def validate(self): ...
    def render(self): ...
class Login(Saving):
    def render(self): ...
class Token:
    def validate(self): ...
"#,
    );
}

#[test]
fn a_constant_key_picks_its_entry() {
    check_calls(
        PYTHON,
        r#"
//- stores.py
class Disk:
    def save(self): ...
class Cloud:
    def save(self): ...

STORES = {
    "disk": Disk(),     # -> stores.py Disk
    "cloud": Cloud(),   # -> stores.py Cloud
}
STORES["cloud"].save()  # -> stores.py Cloud.save
"#,
    );
}

#[test]
fn arguments_say_which_targets_are_likely() {
    let graph = graph_of(
        PYTHON,
        r#"
//- shop.py
class Invoice:
    def total(self): ...
class Cart:
    def total(self): ...

def show(other, item):
    item.total()
//- app.py
from shop import Cart, Invoice, show
show(Invoice(), item=Cart())
"#,
    );
    let site = graph.unknown_uses("total")[0];
    let likely = site.likely_targets().into_iter();
    let names: Vec<_> = likely.map(|target| target.qualified_name()).collect();
    assert_eq!(names, ["Cart.total"]);
}

#[test]
fn an_empty_container_has_the_type_of_what_is_put_in() {
    check_calls(
        PYTHON,
        r#"
//- shop.py
from contextvars import ContextVar
class Cart:
    def total(self): ...
class Invoice:
    def total(self): ...
current = ContextVar("cart", default=Cart())  # -> external; Cart
class Shop:
    def __init__(self):
        self.invoices = {}
    def bill(self, name):
        self.invoices[name] = Invoice()       # -> Invoice
    def carts(self):
        carts = []
        carts.append(Cart())                  # -> external; Cart
        return carts
    def close(self, name, others):
        self.carts()[0].total()               # -> Shop.carts; Cart.total
        self.invoices[name].total()           # -> Invoice.total
        current.get().total()                 # -> external; Cart.total
        carts = []
        carts = others
        carts.append(Cart())                  # -> ?; Cart
        carts[0].total()                      # -> ?
"#,
    );
}

#[test]
fn a_method_that_needs_arguments_is_no_property() {
    check_calls(
        PYTHON,
        r#"
//- shop.py
from checks import needs_attribute
class Cart:
    def total(self): ...
class Shop:
    @needs_attribute
    def find(self, name) -> Cart: ...
def run(shop: Shop):
    shop.find("tea").total()    # -> Shop.find; Cart.total
"#,
    );
}
