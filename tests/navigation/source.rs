//! Source that comes with an answer.

use serde_json::json;

use super::{SHOP, Session, assert_has, column};

#[test]
fn one_call_reads_several_targets_and_a_miss_costs_only_itself() {
    let mut session = Session::of(SHOP);
    let targets = json!({"targets": ["tax_on", "zzqx", "shop/cart.py:4-4"]});
    let text = session.text.answer("read_code", targets.clone());
    assert_has(
        &text,
        "3\tdef tax_on(amount):\n4\t    return amount // RATE\n\nNo symbol `zzqx`.",
    );
    assert_has(&text, "shop/cart.py:4-4 of 6\n4\tclass Cart(Priced):");
    let answer = session.json.json("read_code", targets);
    assert_eq!(
        column(&answer["results"], "found"),
        ["true", "false", "true"]
    );
    assert_has(
        &session.text.error("read_code", json!({})),
        "needs `target`",
    );
}

#[test]
fn a_budget_cuts_the_long_target_and_keeps_the_short_one_whole() {
    let mut session = Session::of(SHOP);
    let long = format!("def long():\n{}", "    step()\n".repeat(150));
    session.project.write("long.py", long);
    let arguments = json!({"target": "long", "targets": ["tax_on"], "source_bytes": 300});
    let text = session.text.answer("read_code", arguments);
    assert_has(&text, "(cut; the rest is long.py:19-151)");
    assert!(text.ends_with("return amount // RATE"), "{text}");
}

#[test]
fn a_call_graph_and_a_search_bring_the_bodies() {
    let mut session = Session::of(SHOP);
    let plain = json!({"symbol": "checkout", "depth": 2});
    assert!(session.json.json("call_graph", plain)["source"].is_null());
    let arguments =
        json!({"symbol": "checkout", "direction": "out", "depth": 2, "source_bytes": 4000});
    let answer = session.json.json("call_graph", arguments);
    assert_eq!(
        column(&answer["source"], "symbol"),
        ["checkout", "Cart.total", "tax_on"]
    );
    let question = json!({"query": "tax on an amount", "source_bytes": 2000});
    let text = session.text.answer("fast_context_search", question);
    assert_has(&text, "\n4\t    return amount // RATE");
}

#[test]
fn a_path_shows_each_call_however_far_down_its_body() {
    let mut session = Session::of(SHOP);
    let steps = "    print('one of many steps')\n".repeat(300);
    let start = format!("from shop.checkout import pay\ndef start():\n{steps}    pay()\n");
    session.project.write("start.py", start);
    let arguments = json!({"symbol": "start", "to": "tax_on", "source_bytes": 3000});
    let text = session.text.answer("call_graph", arguments);
    for line in [
        "303\t    pay()",
        "8\t    return checkout(Cart())",
        "3\tdef tax_on",
    ] {
        assert_has(&text, line);
    }
    assert!(text.len() < 3500, "{text}");
}

#[test]
fn an_outline_keeps_decorators() {
    let mut session = Session::of(
        "//- api.py\n@app.get(\n    '/items',\n)\n# cached\n@cache\ndef items(): ...\n\
         //- Api.java\nclass Api {\n  /** Lists. */\n  @Get(\"/a\")\n  void list() {}\n}\n",
    );
    let arguments = json!({"targets": ["api.py", "Api.java"], "structure": true});
    let text = session.text.answer("read_code", arguments);
    assert_has(&text, "1-6 @app.get('/items') @cache def items()");
    assert_has(&text, " @Get(\"/a\") void list()");
}

#[test]
fn a_folder_is_listed_or_outlined_under_a_budget() {
    let mut session = Session::of(SHOP);
    assert_eq!(
        session.text.answer("read_code", json!({"target": "."})),
        "./  7 files\nshop/  __init__.py, base.py, cart.py, checkout.py, report.py, tax.py\n\
         tests/  test_cart.py"
    );
    let mut outline = |offset: usize| {
        let arguments =
            json!({"target": "shop/", "structure": true, "source_bytes": 250, "offset": offset});
        session.text.answer("read_code", arguments)
    };
    let first = outline(0);
    assert_has(&first, "shop/cart.py  2 symbols\n");
    assert!(first.ends_with("more: offset=3"), "{first}");
    assert_has(&outline(3), "def checkout(cart: Cart)");
}
