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
    let tests = "1 test file to run\n  tests/test_cart.py  uses Cart.total (test_empty, test_pay)";
    assert!(text.starts_with(tests), "{text}");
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
        "//- app.py\ndef core(): pass\n{callers}//- test_far.py\nfrom app import mid7\n\
         def test_far(): mid7()\n"
    ));
    let mut text = |depth| {
        session.text.answer(
            "impact_analysis",
            json!({"symbol": "core", "max_depth": depth}),
        )
    };
    assert_has(&text(2), "stopped early; tests=true goes to the end");
    assert_has(&text(3), "test_far.py  via mid7 (test_far)");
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

const SERVICE: &str = r#"
//- app/__init__.py
//- app/rules.py
def clean(text): return text.strip()
def rank(text): return len(text)
//- app/main.py
from fastapi import FastAPI
from app.rules import clean

app = FastAPI()

def store(text): return clean(text)
def prepare(text): return store(text)

@app.post("/notes")
def add_note(text: str): return prepare(text)
//- tests/test_http.py
from fastapi.testclient import TestClient
from app.main import app

def test_add():
    TestClient(app).post("/notes")
//- tests/test_order.py
from app.rules import rank

def test_rank(): rank("a")
//- tests/test_other.py
def test_nothing(): pass
"#;

#[test]
fn one_call_gives_the_test_files_of_several_symbols_through_requests() {
    let mut session = Session::of(SERVICE);
    let arguments = json!({"symbols": ["clean", "rank"], "tests": true});
    let expected = "\
2 test files to run
  tests/test_order.py  uses rank (test_rank)
  tests/test_http.py  requests add_note (test_add)
bounded: every call, request and possible call was followed to its end
these are the tests of app/rules.py#clean, app/rules.py#rank";
    assert_eq!(
        session.text.answer("impact_analysis", arguments.clone()),
        expected
    );
    let answer = session.json.json("impact_analysis", arguments);
    assert_eq!(column(&answer["test_files"], "how"), ["direct", "request"]);
    assert_has(
        &session.text.error("impact_analysis", json!({})),
        "needs `symbol`",
    );
}

#[test]
fn files_that_rest_on_a_name_stand_apart_and_an_untested_route_leaves_the_list_open() {
    let mut session = Session::of(SERVICE);
    session.project.remove("tests/test_http.py");
    let form = "from app.rules import clean\nclass Form:\n    def save(self): clean('')\n";
    session.project.write("app/form.py", form);
    let guess = "def test_any(row): row.save()\n";
    session.project.write("tests/test_any.py", guess);
    let arguments = json!({"symbol": "clean", "tests": true});
    let text = session.text.answer("impact_analysis", arguments);
    assert_has(
        &text,
        "only if an unproved namesake is Form.save\n  tests/  test_any.py\n",
    );
    assert_has(&text, "no test is known to request POST /notes");
    assert!(!text.contains("bounded"), "{text}");
}

#[test]
fn a_test_of_a_client_is_not_taken_for_a_test_of_the_handler() {
    let mut session = Session::of(&format!(
        "{SERVICE}//- web/notes.js\nexport function send() {{ fetch('/notes', {{ method: 'POST' }}); }}\n\
         //- web/notes.test.js\nimport {{ send }} from './notes';\ntest('sends', () => send());\n"
    ));
    let arguments = json!({"symbol": "clean", "tests": true});
    let text = session.text.answer("impact_analysis", arguments);
    assert!(text.starts_with("1 test file to run"), "{text}");
    assert_has(
        &text,
        "redirect or client to add_note\n  web/  notes.test.js",
    );
}

#[test]
fn the_importers_of_a_package_do_not_run_its_tests() {
    let mut session = Session::of(
        "//- go.mod\nmodule shop\n//- model/sum.go\npackage model\nfunc Sum() {}\nfunc Other() {}\n\
         //- model/sum_test.go\npackage model\nimport \"testing\"\nfunc TestSum(t *testing.T) { Sum() }\n\
         //- api/api_test.go\npackage api\nimport (\"testing\"; \"shop/model\")\n\
         func TestOther(t *testing.T) { model.Other() }\n",
    );
    let arguments = json!({"symbol": "Sum"});
    let answer = session.json.json("impact_analysis", arguments);
    assert_eq!(column(&answer["test_files"], "file"), ["model/sum_test.go"]);
}
