use serde_json::json;

use super::{SHOP, Session, assert_has, column};

#[test]
fn callers_come_with_their_lines_and_apart_from_base_calls_uses_and_guesses() {
    let mut session = Session::of(SHOP);
    let arguments = json!({"symbol": "Cart.total", "direction": "in"});
    // Neither the `super()` call nor the call on a Voucher can end up in Cart.total.
    let expected = "\
Cart.total  method  shop/cart.py:5-6
2 callers
shop/checkout.py
  4 checkout  amount = cart.total()
tests/test_cart.py
  5 test_empty  assert Cart().total() == 0
2 through Priced.total, which it overrides
shop/base.py
  7 Priced.describe  return str(self.total())
shop/report.py
  4 summarise  return item.total()
1 use other than calls (value)
shop/checkout.py
  11 later  return [cart.total]
1 possible caller (same name, target not proved)
shop/report.py
  7 export  return row.total()
checked every occurrence of `total` in the project's code; in doubt: only the 1 possible use";
    assert_eq!(
        session.text.answer("call_graph", arguments.clone()),
        expected
    );

    let answer = session.json.json("call_graph", arguments);
    assert_eq!(
        column(&answer["callers"], "via"),
        ["resolved", "resolved", "base", "base"]
    );
    assert_eq!(answer["callers"][2]["name_path"], "Priced/describe");
    assert_eq!(
        answer["callers"][0]["signature"],
        "def checkout(cart: Cart)"
    );
    assert_eq!(
        [
            &answer["count"],
            &answer["unresolved_incoming"],
            &answer["uses_total"]
        ],
        [4, 1, 1]
    );
    assert_eq!(answer["root"], session.project.root_str());
}

#[test]
fn both_sides_have_levels_and_callees_name_their_overrides() {
    let mut session = Session::of(SHOP);
    let answer = session
        .json
        .json("call_graph", json!({"symbol": "checkout", "depth": 2}));
    assert_eq!(
        column(&answer["in"]["callers"], "symbol"),
        ["pay", "test_pay"]
    );
    assert_eq!(column(&answer["in"]["callers"], "level"), ["1", "2"]);
    assert_eq!(
        column(&answer["out"]["callees"], "qualified_name"),
        ["Cart.total", "tax_on", "Priced.total"]
    );
    assert_eq!(column(&answer["out"]["callees"], "level"), ["1", "2", "2"]);
    assert_eq!(answer["out"]["callees"][0]["evidence"], "imported");

    let overrides = |session: &mut Session, symbol| {
        column(
            &session
                .json
                .json("call_graph", json!({"symbol": symbol, "direction": "out"}))["overrides"],
            "qualified_name",
        )
    };
    assert_eq!(overrides(&mut session, "summarise"), ["Cart.total"]);
    assert!(overrides(&mut session, "Voucher.show").is_empty());
}

#[test]
fn definitions_of_one_name_are_kept_apart() {
    let mut session = Session::of(SHOP);
    let answer = session
        .json
        .json("call_graph", json!({"symbol": "total", "direction": "in"}));
    let definitions = column(&answer["definitions"], "qualified_name");
    let callers_of = |name: &str| {
        let rows = answer["callers"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["via"] == "resolved");
        let own =
            rows.filter(|row| definitions[row["definition"].as_u64().unwrap() as usize] == name);
        column(&own.cloned().collect(), "qualified_name")
    };
    assert_eq!(callers_of("Cart.total"), ["checkout", "test_empty"]);
    assert_eq!(
        callers_of("Priced.total"),
        ["Priced.describe", "Cart.total", "summarise", "Voucher.show"]
    );
}

#[test]
fn a_class_stands_for_its_members() {
    let text = Session::of(SHOP)
        .text
        .answer("call_graph", json!({"symbol": "Cart", "direction": "in"}));
    assert_has(
        &text,
        "2 callers\nshop/checkout.py\n  8 pay  return checkout(Cart())",
    );
    assert_has(
        &text,
        "2 calls of its members\nshop/checkout.py\n  4 checkout",
    );
}

#[test]
fn to_gives_every_shortest_path_and_survives_recursion() {
    let mut session = Session::of(
        "//- app.py
def start():
    left()
    right()
    detour()
def left(): goal()
def right(): goal()
def detour(): left(); start()
def goal(): goal()
def register(): return [start]
",
    );
    let mut paths = |from, to, offset| {
        let answer = session.json.json(
            "call_graph",
            json!({"symbol": from, "to": to, "offset": offset}),
        );
        answer["paths"]
            .as_array()
            .unwrap()
            .iter()
            .map(|path| column(path, "symbol").join(" "))
            .collect::<Vec<_>>()
    };
    assert_eq!(paths("start", "goal", 0), ["start left", "start right"]);
    assert_eq!(paths("start", "goal", 1), ["start right"]);
    assert_eq!(paths("start", "start", 0), ["start detour"]);
    assert_eq!(paths("goal", "goal", 0), ["goal"]);
    assert!(paths("goal", "start", 0).is_empty());
    assert_has(
        &session
            .text
            .answer("call_graph", json!({"symbol": "register", "to": "left"})),
        "[value, no call]",
    );
}

#[test]
fn a_go_method_is_reached_through_its_interface_and_not_through_an_embedded_struct() {
    let mut session = Session::of(
        "//- go.mod
module example.com/app
//- app.go
package app
type Closer interface { Close() }
type Base struct{}
func (Base) Close() {}
type File struct{ Base }
func (File) Close() {}
func viaInterface(c Closer) { c.Close() }
func viaBase(b Base) { b.Close() }
",
    );
    let answer = session.json.json(
        "call_graph",
        json!({"symbol": "(*File).Close", "direction": "in"}),
    );
    assert_eq!(column(&answer["callers"], "symbol"), ["viaInterface"]);
    let info = session
        .json
        .json("symbol_info", json!({"symbol": "Closer.Close"}));
    assert_eq!(
        column(&info["matches"][0]["overridden_by"], "qualified_name"),
        ["Base.Close", "File.Close"]
    );
}

#[test]
fn a_long_chain_of_overrides_is_followed_to_every_caller() {
    const LEVELS: usize = 60;
    let mut source =
        "//- chain.py\ndef log(): ...\nclass Level0:\n    def run(self): ...\n".to_owned();
    for level in 1..=LEVELS {
        let base = level - 1;
        source += &format!("class Level{level}(Level{base}):\n    def run(self): log()\n");
    }
    // `Loud` is the last to be looked at, and only it leads to the callers of `Quiet.run`.
    source += &format!(
        "class Quiet(Level{LEVELS}):
    def run(self): ...
class Loud(Quiet):
    def run(self): log()
class Other(Quiet):
    def start(self): self.run()
def by_base(quiet: Quiet): quiet.run()
def by_name(quiet): Quiet.run(quiet)
def by_root(root: Level0): root.run()
"
    );
    let mut session = Session::of(&source);
    let arguments = json!({"symbol": "log", "direction": "in", "depth": 2, "offset": LEVELS + 1});
    let answer = session.json.json("call_graph", arguments);
    assert_eq!(column(&answer["callers"], "symbol"), ["by_base", "by_root"]);
}
