use serde_json::json;

use super::{SHOP, Session, assert_has, column};

#[test]
fn a_symbol_a_range_and_an_outline() {
    let mut session = Session::of(SHOP);
    let mut read = |arguments| session.text.answer("read_code", arguments);
    assert_eq!(
        read(json!({"target": "tax_on"})),
        "tax_on  function  shop/tax.py:3-4\n3\tdef tax_on(amount):\n4\t    return amount // RATE"
    );
    assert_eq!(
        read(json!({"target": "tax.py", "end_line": 1})),
        "shop/tax.py:1-1 of 4\n1\tRATE = 5"
    );
    assert_eq!(
        read(json!({"target": "shop/tax.py:4-99"})),
        "shop/tax.py:4-4 of 4\n4\t    return amount // RATE"
    );
    assert_has(
        &read(json!({"target": "Priced", "max_lines": 2})),
        "    def total(self):\n(cut; the rest is shop/base.py:3-7)",
    );
    assert_eq!(
        read(json!({"target": "cart.py", "structure": true})),
        "shop/cart.py  2 symbols\n4-6 class Cart(Priced)\n  5-6 def total(self)"
    );

    let whole = session
        .json
        .json("read_code", json!({"target": "shop/tax.py"}));
    assert_eq!(whole["content"], session.project.read("shop/tax.py"));
    assert_eq!(
        (&whole["mode"], &whole["indexed"], &whole["truncated"]),
        (&json!("lines"), &json!(true), &json!(false))
    );
    let members = session
        .json
        .json("read_code", json!({"target": "Voucher", "structure": true}));
    assert_eq!(
        column(&members["symbols"], "qualified_name"),
        ["Voucher", "Voucher.show"]
    );
}

#[test]
fn line_ends_are_plain_and_replaced_bytes_are_marked() {
    let mut session = Session::of(SHOP);
    session
        .project
        .write("old.py", b"def greet():\r\n    return 'caf\xe9'\r\n");
    session.project.write("empty.py", "");
    for target in ["greet", "old.py"] {
        let answer = session.json.json("read_code", json!({"target": target}));
        assert_eq!(
            answer["content"].as_str().unwrap().trim_end(),
            "def greet():\n    return 'caf\u{fffd}'"
        );
        assert_eq!(answer["replaced_bytes"], true);
    }
    assert_eq!(
        session
            .json
            .json("read_code", json!({"target": "empty.py"}))["content"],
        ""
    );
}

#[test]
fn a_refusal_names_its_cause() {
    let mut session = Session::of(
        "//- a/util.py\nx = 1\n//- b/util.py\n//- .env\nKEY=1\n//- .gitignore\n/made.py\n\
         //- made.py\n//- lib/made.py\n",
    );
    session.project.write("../outside.py", "x = 1\n");
    session.project.write("blob.py", b"\0\x01");
    let refusals = [
        (
            json!({"target": "nope/dir/util.py"}),
            "Did you mean: a/util.py, b/util.py",
        ),
        (
            json!({"target": "util.py"}),
            "Give one of: a/util.py, b/util.py",
        ),
        (json!({"target": "../outside.py"}), "outside the project"),
        (json!({"target": ".env"}), "secret"),
        (json!({"target": "made.py"}), "ignored"),
        (json!({"target": "blob.py"}), "binary"),
        (
            json!({"target": "a/util.py", "start_line": 9}),
            "has 1 line",
        ),
        (json!({"target": ".gitignore/x"}), "No "),
    ];
    for (arguments, cause) in refusals {
        assert_has(&session.text.error("read_code", arguments), cause);
    }
}

#[test]
fn an_outline_leaves_out_nested_data_until_its_holder_is_asked_about() {
    let mut session = Session::of(
        "//- plans.ts\nexport const PLANS = { free: { seats: 1 } };\n\
         export const TABS = [{ id: 'home' }];\n",
    );
    let mut outline = |target| {
        let arguments = json!({"target": target, "structure": true});
        let answer = session.json.json("read_code", arguments);
        column(&answer["symbols"], "qualified_name").join(" ")
    };
    assert_eq!(outline("plans.ts"), "PLANS PLANS.free TABS");
    assert_eq!(outline("TABS"), "TABS TABS.id");
}
