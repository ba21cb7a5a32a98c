use serde_json::json;

use super::{SHOP, Session, assert_has, column};

#[test]
fn every_spelling_names_the_same_symbol() {
    let mut session = Session::of(SHOP);
    let absolute = format!(
        "{}#Cart.total",
        session.project.path("shop/cart.py").display()
    );
    let spellings = "Cart.total Cart::total Cart/total /Cart/total[1] Cart#total Cart.total() \
         cart.Cart.total shop.cart.Cart.total shop/cart.py#Cart.total cart.py#total \
         ./shop/cart.py:total shop/cart.py::Cart::total shop/cart.py:6 \
         symbol:shop/cart.py#Cart.total Cart[T].total";
    for spelling in spellings.split_whitespace().chain([absolute.as_str()]) {
        let answer = session
            .json
            .json("symbol_info", json!({"symbol": spelling}));
        assert_eq!(
            column(&answer["matches"], "qualified_name"),
            ["Cart.total"],
            "{spelling}"
        );
    }
    assert_has(
        &session
            .text
            .answer("symbol_info", json!({"symbol": "tax.tax_on"})),
        "shop/tax.py:3-4",
    );
    assert_has(
        &session
            .text
            .answer("symbol_info", json!({"symbol": "Cart.describe"})),
        "Priced.describe  method",
    );
}

#[test]
fn a_miss_suggests_and_never_substitutes() {
    let mut session = Session::of(SHOP);
    for (wrong, meant) in [
        ("chekout", "checkout"),
        ("TaxOn", "tax_on"),
        ("Crat.total", "Cart.total"),
        ("shop/tax.py#pay", "pay"),
    ] {
        assert_has(
            &session.text.error("symbol_info", json!({"symbol": wrong})),
            &format!("Did you mean:\n  {meant}  "),
        );
    }
    assert!(
        !session
            .text
            .error("symbol_info", json!({"symbol": "zzqx_nothing"}))
            .contains("Did you mean")
    );
    assert_has(
        &session
            .text
            .error("symbol_info", json!({"symbol": "nope/cart.py#Cart"})),
        "Did you mean: shop/cart.py",
    );
    assert_has(
        &session.text.error("symbol_info", json!({"symbol": " "})),
        "path#name",
    );
}

#[test]
fn the_hierarchy_is_listed_both_ways() {
    let mut session = Session::of(SHOP);
    let mut list = |symbol, key| {
        column(
            &session.json.json("symbol_info", json!({"symbol": symbol}))["matches"][0][key],
            "qualified_name",
        )
    };
    assert_eq!(list("Priced", "subtypes"), ["Cart", "Voucher"]);
    assert_eq!(list("Cart", "supertypes"), ["Priced"]);
    assert_eq!(list("Cart.total", "overrides"), ["Priced.total"]);
    assert_eq!(list("Priced.total", "overridden_by"), ["Cart.total"]);
    let described = &session
        .json
        .json("symbol_info", json!({"symbol": "Priced.total"}))["matches"][0];
    assert_eq!(described["doc"], "The price in cents.");
    let callees = &session
        .json
        .json("symbol_info", json!({"symbol": "describe"}))["matches"][0]["callees"];
    assert_eq!(column(callees, "target"), ["str", "self.total"]);
}

#[test]
fn overload_stubs_are_joined_to_their_implementation_and_a_path_picks_the_function() {
    let mut session = Session::of(
        "//- map.ts
/** Applies a function. */
export function map(value: string): string;
export function map(value: number): number;
export function map(value: any) {
  return value;
}
export class List { map() {} }
",
    );
    let info = session
        .json
        .json("symbol_info", json!({"symbol": "map.ts#map"}));
    assert_eq!(column(&info["matches"], "lines"), ["4-6"]);
    assert_eq!(info["matches"][0]["doc"], "Applies a function.");
    assert_eq!(
        column(&info["matches"][0]["declarations"], "lines"),
        ["2-2", "3-3"]
    );
    let body = session.json.json("read_code", json!({"target": "map"}));
    assert_eq!(
        (
            &body["lines"],
            column(&body["other_matches"], "qualified_name")
        ),
        (&json!("4-6"), vec!["List.map".to_owned()])
    );
}

#[test]
fn search_gives_names_then_content_and_checks_its_arguments() {
    let mut session = Session::of(SHOP);
    let named = session.json.json("code_search", json!({"query": "tax_on"}));
    assert_eq!(
        [&named["results"][0]["file"], &named["results"][0]["match"]],
        ["shop/tax.py", "name"]
    );
    assert_has(
        &session
            .text
            .answer("code_search", json!({"query": "price in cents"})),
        "3 Priced.total  \"\"\"The price in cents.",
    );
    assert_has(
        &session.text.answer("code_search", json!({"query": "zzqx"})),
        "nothing matches",
    );
    assert_has(
        &session
            .text
            .error("code_search", json!({"query": "cart", "kind": "klass"})),
        "class",
    );
}

#[test]
fn a_subfolder_narrows_definitions_and_search_but_not_callers() {
    let mut session = Session::of(
        "//- one/util.py\ndef shared(): ...\n//- two/util.py\ndef shared(): ...\n\
         //- main.py\nfrom two.util import shared\ndef main(): shared()\n",
    );
    let root = session.project.path("two");
    let text = session
        .text
        .answer("call_graph", json!({"symbol": "shared", "root": root}));
    assert_has(
        &text,
        "(narrowed to two/)\nshared  function  two/util.py:1\n1 caller\nmain.py",
    );
    assert_eq!(
        column(
            &session
                .json
                .json("code_search", json!({"query": "shared", "root": root}))["results"],
            "file"
        ),
        ["two/util.py"]
    );
    assert_eq!(
        session
            .json
            .json("read_code", json!({"target": "util.py", "root": root}))["file"],
        "two/util.py"
    );
    assert_eq!(
        session.json.json("project_overview", json!({"root": root}))["files"],
        1
    );
    assert_eq!(session.json.json("project_overview", json!({}))["files"], 3);
}

#[test]
fn notes_are_attached_unless_memory_is_off() {
    let mut session = Session::of(SHOP);
    session.text.answer(
        "remember",
        json!({"anchor": "Cart.total", "body": "Rounds down.", "kind": "warning"}),
    );
    for tool in ["symbol_info", "call_graph", "impact_analysis"] {
        assert_has(
            &session.text.answer(tool, json!({"symbol": "Cart.total"})),
            "Rounds down.",
        );
    }
    let mut forgetful = session
        .fgd
        .mcp_with(session.project.root(), &[("FASTGRAPH_MEMORY", "0")]);
    assert!(
        !forgetful
            .answer("symbol_info", json!({"symbol": "Cart.total"}))
            .contains("Rounds down.")
    );
}

#[test]
fn a_parameter_list_picks_an_overload_and_the_projects_name_may_lead() {
    let mut session = Session::of(
        "//- app/Joiner.java\npackage app;\n\
         class Joiner {\n  void on(char c) {}\n  void on(java.util.List<String> all, int n) {}\n\
         }\n",
    );
    let mut first_line = |symbol| {
        session
            .text
            .answer("symbol_info", json!({"symbol": symbol}))
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        first_line("app.Joiner#on(char)"),
        "Joiner.on(char c)  method  app/Joiner.java:3"
    );
    assert_eq!(
        first_line("project.app.Joiner.on(java.util.List<String>, int)"),
        "Joiner.on(java.util.List<String> all, int n)  method  app/Joiner.java:4"
    );
    assert_has(&first_line("Joiner.on()"), "2 definitions");
    session
        .text
        .error("symbol_info", json!({"symbol": "library.app.Joiner.on"}));
}
