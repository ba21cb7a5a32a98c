//! The one flow engine, through each language that drives it.

use fgd_fixture::{Languages, check_calls, graph_of};

use crate::ALL;

/// For each line with a call of `run`, the classes whose method it may be.
#[track_caller]
fn check_receivers(fixture: &str, expected: &[&str]) {
    let graph = graph_of(Languages(ALL), fixture);
    let file = graph.files().next().unwrap();
    let edges = file.edges();
    let calls = file
        .sites()
        .filter(|site| site.name() == "run" && site.is_call());
    let receivers = calls.map(|site| {
        let reached = edges.iter().filter(|edge| edge.site == site);
        let mut classes: Vec<_> = reached
            .map(|edge| edge.target.qualified_name()[..1].to_owned())
            .collect();
        classes.sort();
        classes.concat()
    });
    assert_eq!(Vec::from_iter(receivers), expected);
}

#[test]
fn python_joins_assignments_and_narrows() {
    let fixture = "
//- a.py
class A:
    def run(self): ...
class B:
    def run(self): ...
class C:
    def run(self): ...
def any_name(thing) -> TypeGuard[C]: ...
def branches(flag):
    item = A()
    if flag:
        item = C()
        return
    item.run()
    if flag:
        item = B()
    else:
        item.run()
    item.run()
    if flag:
        item = B()
    else:
        item = C()
    item.run()
def loops(flags):
    item = A()
    for flag in flags:
        item.run()
        if flag:
            item = B()
            continue
    item.run()
def handlers():
    try:
        item = A()
    except Exception:
        item = B()
    item.run()
def tests(item):
    if isinstance(item, A) or isinstance(item, B):
        item.run()
    if isinstance(item, A) or unknown(item):
        item.run()
    if not any_name(item):
        return
    item.run()
";
    check_receivers(
        fixture,
        &["A", "A", "AB", "BC", "AB", "AB", "AB", "AB", "", "C"],
    );
}

#[test]
fn php_and_ruby_forget_an_assignment_before_a_return() {
    let php = "
//- a.php
<?php
class A { function run() {} }
class B { function run() {} }
function ship($flag) {
    $item = new A();
    if ($flag) { $item = new B(); return; }
    $item->run();
    switch ($flag) { case 1: $item = new B(); break; }
    $item->run();
}
";
    check_receivers(php, &["A", "AB"]);
    let ruby = "
//- a.rb
class A; def run; end; end
class B; def run; end; end
def ship(flag, other)
  item = A.new
  if flag
    item = B.new
    return
  end
  item.run
  item = B.new if flag
  item.run
  return unless other.is_a?(B)
  other.run
end
";
    check_receivers(ruby, &["A", "AB", "B"]);
}

#[test]
fn either_of_two_type_tests_narrows_to_both() {
    let typescript = "
//- a.ts
class A { run() {} }
class B { run() {} }
function measure(item: unknown) {
  if (!(item instanceof A || item instanceof B)) return;
  item.run();
}
";
    check_receivers(typescript, &["AB"]);
}

#[test]
fn python_knows_typing_by_its_imports_and_not_by_spelling() {
    check_calls(
        Languages(ALL),
        r#"
//- magic.py
class Wand:
    def zap(self): ...
class Spell:
    def zap(self): ...
class Optional:
    def zap(self): ...
def cast(kind, power) -> Spell: ...
//- compat.py
from typing import Union
//- app.py
import typing as ty
from compat import Union
from magic import Optional, Spell, Wand, cast
Registry: dict[str, Spell] = {}
def attack(thing, own: Optional[Wand], passed_on: Union[Wand, None]):
    ty.cast(Wand, thing).zap()   # -> external; magic.py Wand.zap
    cast(Wand, 3).zap()          # -> magic.py cast; magic.py Spell.zap
    own.zap()                    # -> magic.py Optional.zap
    passed_on.zap()              # -> magic.py Wand.zap
    Registry[thing].zap()        # -> magic.py Spell.zap
"#,
    );
}

#[test]
fn a_class_that_a_condition_was_given_can_still_be_called() {
    check_calls(
        Languages(ALL),
        "
//- a.py
class Cart: ...
def registered(kind): ...
def make():
    if registered(Cart):  # -> registered
        return Cart()     # -> Cart
    return Cart()         # -> Cart
",
    );
}
