use fgd_fixture::{check_calls, check_survives_damage, graph_of, outline};

use super::PYTHON;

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

const TYPES: &str = r#"
//- parts.py
from typing import Callable, Generic, Optional, TypeVar
T = TypeVar("T")

class Bolt:
    def fit(self): ...
class Nut:
    def fit(self): ...
    def copy(self):
        return self.__class__()

class Bin(Generic[T]):
    def __init__(self, first: T): ...
    def take(self) -> T: ...
    def each(self, visit: Callable[[T], None]): ...
    def __enter__(self: "Same") -> "Same": ...
class NutBin(Bin[Nut]): ...

def maybe() -> "Optional[Bolt]": ...
def pair() -> tuple[Bolt, Nut]: ...
def made():
    return Nut()                  # -> Nut
//- line.py
from parts import *

class Line:
    spare: Bolt
    def __init__(self, nuts: list[Nut], by_size: dict[int, Bolt]):
        self.nuts = nuts
        self.by_size = by_size

    @property
    def first(self) -> Nut: ...

    def run(self, thing, *rest: Bolt):
        self.spare.fit()                      # -> parts.py Bolt.fit
        self.first.fit()                      # -> parts.py Nut.fit
        [nut.fit() for nut in self.nuts]      # -> parts.py Nut.fit
        for size, bolt in self.by_size.items():   # -> external
            bolt.fit()                        # -> parts.py Bolt.fit
        rest[0].fit()                         # -> parts.py Bolt.fit
        maybe().fit()                         # -> parts.py maybe; parts.py Bolt.fit
        made().copy().fit()                   # -> parts.py made; parts.py Nut.copy; parts.py Nut.fit
        _, second = pair()                    # -> parts.py pair
        second.fit()                          # -> parts.py Nut.fit
        Bin(second).take().fit()              # -> parts.py Bin; parts.py Bin.take; parts.py Nut.fit
        NutBin().each(lambda nut: nut.fit())  # -> parts.py NutBin; parts.py Bin.each; parts.py Nut.fit
        second = self.spare
        second.fit()                          # -> parts.py Bolt.fit
        if isinstance(thing, Nut):            # -> external
            thing.fit()                       # -> parts.py Nut.fit
        thing.fit()                           # -> ?
        if not isinstance(thing, Bolt):       # -> external
            return
        thing.fit()                           # -> parts.py Bolt.fit
"#;

#[test]
fn receivers_are_typed_by_annotations_containers_generics_and_narrowing() {
    check_calls(PYTHON, TYPES);
}

#[test]
fn damaged_source_is_survived() {
    check_survives_damage(PYTHON, TYPES);
}

#[test]
fn inheritance_follows_the_method_resolution_order() {
    check_calls(
        PYTHON,
        r#"
//- a.py
from library import Outside
class Base:
    def save(self): ...
    @classmethod
    def load(cls):
        return cls()              # -> value
    def __enter__(self: T) -> T: ...
class Left(Base): ...
class Right(Base):
    def save(self): ...
class Both(Left, Right):
    def save(self):
        super().save()            # -> external; Right.save
        super(Right, self).save() # -> external; ?
class Foreign(Outside):
    def send(self):
        self.mailer.send()        # -> likely external
Both.load().save()                # -> Base.load; Both.save
with Right() as right:            # -> Right
    right.save()                  # -> Right.save
"#,
    );
}

#[test]
fn calling_the_result_of_a_call_keeps_the_inner_edge() {
    check_calls(
        PYTHON,
        "//- a.py\ndef outer():\n    def inner(): ...\n    return inner\nouter()()  # -> outer\n",
    );
}

#[test]
fn overloads_aliases_and_platform_twins_lead_to_the_definition_that_runs() {
    check_calls(
        PYTHON,
        r#"
//- a.py
import sys
from typing import overload
@overload
def read(size: int) -> str: ...
@overload
def read() -> bytes: ...
def read(size=0): ...
old_read = read
if sys.platform == "win32":
    def lock(): ...
else:
    def lock(): ...
read()      # -> read:7
old_read()  # -> read:7
lock()      # -> lock:12
"#,
    );
}

#[test]
fn uses_that_are_not_calls_are_linked() {
    check_calls(
        PYTHON,
        r#"
//- a.py
LIMIT = 3
class Job: ...
def retry(function): ...
@retry                      # ~> retry
def run(job: Job):          # ~> Job
    handlers = [run, LIMIT] # ~> run; LIMIT
"#,
    );
}

#[test]
fn symbols_have_kinds_spans_and_test_marks() {
    let source = "//- a.py\nclass Cart:\n    def __init__(self):\n        self.lines = \
         []\n        self.lines = []\n@mark\ndef test_cart():\n    pass\n";
    let expected = [
        "class Cart 1-4",
        "constructor Cart.__init__ 2-4",
        "field Cart.lines 3-3",
        "function test_cart 5-7 test",
    ];
    assert_eq!(outline(&graph_of(PYTHON, source), "a.py"), expected);
}

const FLOW: &str = r#"
//- pens.py
import weakref
from enum import Enum
from typing import Generator

class Pen:
    def write(self): ...
class Quill(Pen):
    def write(self): ...

class Ink(Enum):
    RED = 1
    def write(self): ...

def arms(pen: Pen, old, other):
    if old:
        pen = Quill()                 # -> Quill
        pen.write()                   # -> Quill.write
        return
    pen.write()                       # -> Pen.write
    if other:
        pen = Quill()                 # -> Quill
    elif old:
        pen.write()                   # -> Pen.write
    if old:
        spare = Quill()               # -> Quill
    else:
        spare = other
    spare.write()                     # -> Quill.write

def chain(thing, old):
    if old:
        pass
    elif not isinstance(thing, Pen):  # -> external
        return
    else:
        thing.write()                 # -> Pen.write
    thing.write()                     # -> ?
    if type(thing) is Quill:          # -> external
        thing.write()                 # -> Quill.write

def others(tool: Ink | Pen | str, pens: list[Pen] | None):
    if isinstance(tool, (str, Ink)):  # -> external
        pass
    else:
        tool.write()                  # -> Pen.write
    held = [] if pens is None else list(pens)   # -> external
    held[0].write()                   # -> Pen.write

class Desk:
    pen: Pen
    def use(self, drawer):
        if isinstance(drawer.top, Quill):   # -> external
            drawer.top.write()        # -> Quill.write
        drawer.top.write()            # -> ?
        self.pen.write()              # -> Pen.write
        self.pen = Quill()            # -> Quill
        self.pen.write()              # -> Quill.write

    def trade(self) -> Generator[Pen, Quill, None]:
        given = yield self.pen
        given.write()                 # -> Quill.write
        Ink.RED.write()               # -> Ink.write
        held = weakref.ref(given)     # -> external
        held().write()                # -> value; Quill.write
"#;

#[test]
fn a_variable_is_what_the_arms_that_reach_it_have_made_it() {
    check_calls(PYTHON, FLOW);
    check_survives_damage(PYTHON, FLOW);
}

#[test]
fn type_parameters_may_have_defaults() {
    let fixture = r#"
//- boxes.py
class Lid:
    def lift(self): ...
class Seal:
    def lift(self): ...
class Box[
    T: Lid = Lid,
    U = dict[str, tuple[int, int]],
]:
    def open(self, lid: T, sizes=[1]) -> U:
        lid.lift()            # -> Lid.lift

def unpack[V = int](box: Box[Lid, Seal]):
    box.open(None).lift()     # -> Box.open; Seal.lift
"#;
    check_calls(PYTHON, fixture);
    assert_eq!(
        graph_of(PYTHON, fixture)
            .file("boxes.py")
            .unwrap()
            .facts()
            .syntax_error,
        None
    );
}
