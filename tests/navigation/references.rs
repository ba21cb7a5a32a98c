//! Every line that grep finds for a name is accounted for.

use serde_json::{Value, json};

use super::{SHOP, Session, assert_has, column};

const STORE: &str = r#"
//- store.py
class Stock:
    def __init__(self):
        self.level = 0

    def restock(self):
        """Raises the level."""
        self.level += 5
        return self.level

class Tank:
    level = 1
//- app.py
from store import Stock, Tank

def report(stock: Stock, tank: Tank, anything):
    level = stock.level  # level now
    print(level, tank.level, anything.level)
    return getattr(stock, "level")
//- templates/page.hbs
<p>é {{ stock.level }}</p>
//- .github/workflows/check.yml
env: { STORE_URL: x, level: high }
//- README.md
Set STORE_URL, and watch the level.
//- vendor/other/lib.py
level = 3
"#;

/// `file:line` of each row.
fn places(rows: &Value) -> Vec<String> {
    let places = column(rows, "file").into_iter().zip(column(rows, "line"));
    places
        .map(|(file, line)| format!("{file}:{line}"))
        .collect()
}

#[test]
fn each_occurrence_is_in_exactly_one_class() {
    let mut session = Session::of(STORE);
    let answer = session
        .json
        .json("references", json!({"symbol": "Stock.level", "all": true}));
    assert_eq!(
        places(&answer["references"]),
        ["store.py:3", "store.py:7", "app.py:4", "store.py:8"]
    );
    assert_eq!(
        column(&answer["references"], "role"),
        ["definition", "write", "read", "read"]
    );
    assert_eq!(places(&answer["unresolved"]), ["app.py:5"]);
    assert_eq!(
        column(&answer["mentions"], "in"),
        ["template", "string", "config", "comment", "doc", "doc"]
    );
    assert_eq!(answer["mentions"][0]["column"], 15);
    assert_eq!(
        places(&answer["elsewhere"]),
        ["app.py:4", "app.py:5", "app.py:5", "store.py:11"]
    );
    assert_eq!(answer["not_searched"], json!(["vendor"]));
}

#[test]
fn comments_docs_and_namesakes_are_only_counted_unless_asked_for() {
    let mut session = Session::of(STORE);
    let answer = session
        .text
        .answer("references", json!({"symbol": "Stock.level"}));
    assert_has(
        &answer,
        "1 write\nstore.py\n  7 Stock.restock  self.level += 5",
    );
    assert_has(
        &answer,
        "3 in comments and docs\n4 proved to be something else, such as Tank.level\n",
    );
    assert!(!answer.contains("README"), "{answer}");
}

#[test]
fn access_keeps_the_reads_or_the_writes() {
    let mut session = Session::of(STORE);
    let mut with = |access| {
        let arguments = json!({"symbol": "Stock.level", "access": access});
        places(&session.json.json("references", arguments)["references"])
    };
    assert_eq!(with("write"), ["store.py:3", "store.py:7"]);
    assert_eq!(with("read"), ["store.py:7", "app.py:4", "store.py:8"]);
}

#[test]
fn a_generated_setter_writes_its_field() {
    let mut session = Session::of(
        "//- Cart.java\nimport lombok.Data;\n@Data class Cart { int total; }\n\
         //- Till.java\nclass Till { void ring(Cart cart) {\ncart.setTotal(1);\ncart.getTotal();\n} }\n",
    );
    let mut with = |access| {
        let arguments = json!({"symbol": "Cart.total", "access": access});
        places(&session.json.json("references", arguments)["references"])
    };
    assert_eq!(with("write"), ["Cart.java:2", "Till.java:2"]);
    assert_eq!(with("read"), ["Till.java:3"]);
}

#[test]
fn pages_go_on_through_every_list() {
    let mut session = Session::of(STORE);
    let mut rows = 0;
    let mut offset = json!(0);
    while !offset.is_null() {
        let arguments = json!({"symbol": "Stock.level", "all": true, "limit": 4, "offset": offset});
        let page = session.json.json("references", arguments);
        let lists = ["references", "unresolved", "mentions", "elsewhere"];
        rows += lists
            .map(|list| places(&page[list]).len())
            .iter()
            .sum::<usize>();
        offset = page["next_offset"].clone();
    }
    assert_eq!(rows, 15);
}

#[test]
fn a_word_that_no_symbol_has_is_answered_with_its_occurrences() {
    let mut session = Session::of(STORE);
    let answer = session
        .json
        .json("references", json!({"symbol": "STORE_URL"}));
    assert_eq!(
        places(&answer["mentions"]),
        [".github/workflows/check.yml:1"]
    );
    assert_eq!(answer["mentions_in"], json!({"config": 1, "doc": 1}));
    let miss = session
        .text
        .error("references", json!({"symbol": "restok"}));
    assert_has(&miss, "Stock.restock");
}

#[test]
fn an_alias_adds_references_that_grep_cannot_find() {
    let mut session =
        Session::of("//- a.py\ndef pay(): ...\n//- b.py\nfrom a import pay as settle\nsettle()\n");
    let answer = session.json.json("references", json!({"symbol": "pay"}));
    assert_eq!(
        places(&answer["references"]),
        ["a.py:1", "b.py:2", "b.py:1"]
    );
}

#[test]
fn a_variable_that_is_another_name_for_a_function_has_its_own_uses() {
    let mut session = Session::of(
        "//- a.py\ndef pay(): ...\ncharge = pay\n//- b.py\nfrom a import charge\ncharge()\n",
    );
    for symbol in ["charge", "pay"] {
        let answer = session
            .json
            .json("call_graph", json!({"symbol": symbol, "direction": "in"}));
        assert_eq!(places(&answer["callers"]), ["b.py:2"], "{symbol}");
    }
}

#[test]
fn overridden_members_and_their_uses_are_labelled() {
    let answer = Session::of(SHOP)
        .text
        .answer("references", json!({"symbol": "Cart.total"}));
    assert_has(&answer, "def total(self):  [overridden]");
    assert_has(&answer, "return item.total()  [through Priced.total]");
}

#[test]
fn no_callers_is_said_only_when_nothing_but_comments_and_docs_names_it() {
    let mut session = Session::of(STORE);
    let question = json!({"symbol": "restock"});
    session.project.append("README.md", "Call restock.\n");
    for tool in ["call_graph", "impact_analysis"] {
        assert_has(&session.text.answer(tool, question.clone()), "\nno callers");
    }
    session
        .project
        .append("templates/page.hbs", "{{ stock.restock }}\n");
    for tool in ["call_graph", "impact_analysis"] {
        let answer = session.text.answer(tool, question.clone());
        assert_has(&answer, "no proved callers");
        assert_has(
            &answer,
            "templates/page.hbs\n  2 {{ stock.restock }}  [template]",
        );
    }
}

#[test]
fn a_call_narrowed_to_a_subfolder_counts_the_uses_outside_it() {
    let mut session = Session::of(SHOP);
    session.project.write("page.hbs", "{{ pay }}\n");
    let arguments = json!({"symbol": "pay", "root": session.project.path("shop")});
    let answer = session.json.json("references", arguments);
    assert!(
        places(&answer["references"]).contains(&"tests/test_cart.py:8".into()),
        "{answer}"
    );
    assert_eq!(places(&answer["mentions"]), ["page.hbs:1"]);
}

#[test]
fn calls_go_through_an_interface_in_both_directions() {
    let mut session = Session::of(
        "//- store.ts
export interface Store { save(): void }
export class Disk implements Store { save() { flush(); } }
function flush() {}
export function any(store: Store) { store.save(); }
export function one(disk: Disk) { disk.save(); }
",
    );
    let up = session.json.json(
        "call_graph",
        json!({"symbol": "Store.save", "direction": "in"}),
    );
    assert_eq!(column(&up["callers"], "symbol"), ["any", "one"]);
    assert_eq!(
        column(&up["callers"], "via"),
        ["resolved", "implementation"]
    );
    let down = json!({"symbol": "any", "direction": "out", "depth": 2});
    let down = session.json.json("call_graph", down);
    assert_eq!(column(&down["callees"], "symbol"), ["save", "flush"]);
}
