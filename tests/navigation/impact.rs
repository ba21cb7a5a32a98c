use serde_json::{Value, json};

use super::{SHOP, Session, assert_has, column};

#[test]
fn impact_has_levels_uses_and_the_tests_that_reach_the_symbol() {
    let mut session = Session::of(SHOP);
    let answer = session
        .json
        .json("impact_analysis", json!({"symbol": "Cart.total"}));
    assert_eq!(
        column(&answer["impact"]["HIGH"], "name"),
        ["describe", "checkout", "summarise"]
    );
    assert_eq!(column(&answer["impact"]["MEDIUM"], "name"), ["pay"]);
    assert_eq!(column(&answer["uses"], "name"), ["later"]);
    // The second lies beyond max_depth.
    assert_eq!(column(&answer["tests"], "name"), ["test_empty", "test_pay"]);
    assert_eq!(
        answer["import_dependents"],
        json!(["shop/checkout.py", "tests/test_cart.py"])
    );
    // Seven symbols and two files: the guess is not among them.
    assert_eq!(
        [&answer["total_affected"], &answer["unresolved_incoming"]],
        [9, 1]
    );

    let text = session
        .text
        .answer("impact_analysis", json!({"symbol": "Cart.total"}));
    assert_has(
        &text,
        "4 summarise  return item.total()  [through Priced.total]",
    );
    assert_has(
        &text,
        "2 tests in 1 file\n  tests/test_cart.py  test_empty:5, test_pay:8",
    );
}

#[test]
fn a_constant_affects_its_readers_and_a_base_method_its_overrides() {
    let mut session = Session::of(SHOP);
    let constant = session
        .json
        .json("impact_analysis", json!({"symbol": "RATE"}));
    assert_eq!(column(&constant["uses"], "name"), ["tax_on"]);
    assert_eq!(
        column(&constant["impact"]["MEDIUM"], "qualified_name"),
        ["Cart.total"]
    );
    let base = session.json.json(
        "impact_analysis",
        json!({"symbol": "Priced.total", "max_depth": 1}),
    );
    assert_eq!(
        column(&base["overridden_by"], "qualified_name"),
        ["Cart.total"]
    );
    assert_eq!(base["impact"]["MEDIUM"], json!([]));
}

#[test]
fn a_file_stands_for_its_symbols_and_a_miss_keeps_the_shape() {
    let mut session = Session::of(SHOP);
    let file = session
        .json
        .json("impact_analysis", json!({"symbol": "shop/tax.py"}));
    assert_eq!(
        column(&file["impact"]["HIGH"], "qualified_name"),
        ["Cart.total"]
    );
    let miss: Value = serde_json::from_str(
        &session
            .json
            .error("impact_analysis", json!({"symbol": "tax_no"})),
    )
    .unwrap();
    assert_eq!(
        (&miss["error"], &miss["tests"]),
        (&json!("not_found"), &json!([]))
    );
    assert_eq!(miss["suggestions"], json!(["shop/tax.py#tax_on"]));
}

#[test]
fn a_search_for_tests_that_stops_early_says_so() {
    let callers: String = (0..200)
        .map(|number| format!("def near{number}(): core()\ndef mid{number}(): near{number}()\n"))
        .collect();
    let mut session = Session::of(&format!(
        "//- app.py\ndef core(): pass\n{callers}//- test_app.py\nfrom app import mid7\n\
         def test_far(): mid7()\n"
    ));
    let mut text = |depth| {
        session.text.answer(
            "impact_analysis",
            json!({"symbol": "core", "max_depth": depth}),
        )
    };
    assert_has(&text(2), "no test is proved to reach it within 2 steps");
    assert_has(&text(3), "test_app.py  test_far:2");
}

#[test]
fn a_class_that_names_its_own_method_does_not_spread_the_impact_to_its_users() {
    let code = "//- app.py\nclass Rows:\n    def drop(self): pass\n    drop.alters = True\n\
         def load(): return Rows()\n";
    let answer = Session::of(code)
        .json
        .json("impact_analysis", json!({"symbol": "Rows.drop"}));
    assert_eq!(column(&answer["uses"], "name"), ["Rows"]);
    assert_eq!(answer["impact"]["MEDIUM"], json!([]));
}
