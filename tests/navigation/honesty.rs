//! An answer is correct, or says that it may not be and why.

use serde_json::json;

use super::{SHOP, Session, assert_has, column};

#[test]
fn a_shared_name_alone_makes_no_edge() {
    let mut session = Session::of(
        "//- store.py
def open(path): ...
class Store:
    def get(self, key): ...
//- app.py
import requests
def main(anything):
    open('builtin')
    requests.get('library')
    {}.get('builtin')
    anything.get('unknown')
//- web.js
export function load(cache) { return cache.get('another language'); }
//- tests/test_store.py
class FakeStore:
    def get(self, key): ...
def test_fake():
    FakeStore().get('mock')
",
    );
    let open = session
        .json
        .json("impact_analysis", json!({"symbol": "open"}));
    assert_eq!(
        (&open["total_affected"], &open["unresolved"]),
        (&json!(0), &json!([]))
    );
    let get = session
        .json
        .json("impact_analysis", json!({"symbol": "Store.get"}));
    assert_eq!(get["total_affected"], 0);
    assert_eq!(
        column(&get["unresolved"], "text"),
        ["anything.get('unknown')"]
    );
    assert_eq!(column(&get["unresolved"], "via"), ["text"]);
    assert_has(
        &session
            .text
            .answer("call_graph", json!({"symbol": "Store.get"})),
        "no proved callers",
    );
}

#[test]
fn a_delegating_method_does_not_call_itself_and_the_call_stays_a_candidate() {
    let mut session = Session::of(
        "//- mail.py
class Notifier:
    def __init__(self, mailer):
        self.mailer = mailer
    def send(self):
        self.mailer.send()
class Mailer:
    def send(self): ...
",
    );
    let own = session
        .json
        .json("call_graph", json!({"symbol": "Notifier.send"}));
    assert_eq!(
        [
            &own["in"]["count"],
            &own["out"]["count"],
            &own["out"]["unresolved_outgoing"]
        ],
        [0, 0, 1]
    );
    let other = session.json.json(
        "call_graph",
        json!({"symbol": "Mailer.send", "direction": "in"}),
    );
    assert_eq!(column(&other["unresolved"], "text"), ["self.mailer.send()"]);
}

#[test]
fn a_broken_file_qualifies_only_the_answers_that_it_bears_on() {
    let mut session = Session::of(SHOP);
    session.project.write("shop/broken.py", "def oops(:\n");
    session.project.write("shop/video.py", [0u8; 64]);
    for tool in ["call_graph", "impact_analysis"] {
        let answer = session.text.answer(tool, json!({"symbol": "tax_on"}));
        assert!(!answer.contains("broken.py"), "{answer}");
        // A source file that cannot be read may hold the name, so there is no all-clear.
        assert_has(&answer, "not searched: shop/video.py");
        assert!(!answer.contains("complete"), "{answer}");
    }
    let cycles = session.text.answer("module_cycles", json!({}));
    assert_has(&cycles, "1 file skipped, 1 file partly parsed");
    let overview = session.text.answer("project_overview", json!({}));
    assert_has(&overview, "partly parsed 1: shop/broken.py");
    let refusal = session
        .text
        .error("file_deps", json!({"path": "shop/video.py"}));
    assert_has(&refusal, "was skipped");
    assert_eq!(session.json.json("reindex", json!({}))["errors"], 2);

    session
        .project
        .write("shop/broken.py", "def oops(: later ) ]\n");
    let later = session
        .text
        .answer("call_graph", json!({"symbol": "later"}));
    assert_has(&later, "no proved callers");
    assert_has(&later, "shop/broken.py");
}

#[test]
fn a_language_without_a_graph_is_searched_and_read_and_never_has_no_callers() {
    let mut session = Session::of(
        "//- app.py\ndef run(): ...\n//- mod/greet.lua\nfunction greet_all() run() end\n",
    );
    for (tool, arguments) in [
        ("call_graph", json!({"symbol": "greet_all"})),
        (
            "impact_analysis",
            json!({"symbol": "mod/greet.lua#greet_all"}),
        ),
        ("file_deps", json!({"path": "greet.lua"})),
    ] {
        let error = session.text.error(tool, arguments);
        assert_has(&error, "language has no graph");
        assert_has(&error, "lua");
    }
    assert_has(
        &session.text.answer("call_graph", json!({"symbol": "run"})),
        "no proved callers\nno callees in the project\n1 mention (code 1)\nmod/greet.lua",
    );
    assert_has(
        &session
            .text
            .answer("code_search", json!({"query": "greet_all"})),
        "mod/greet.lua",
    );
    assert_has(
        &session
            .text
            .answer("read_code", json!({"target": "greet.lua"})),
        "function greet_all()",
    );
    assert_eq!(
        session.json.json("project_overview", json!({}))["languages_without_graph"],
        json!({"lua": 1})
    );
}

#[test]
fn the_old_name_of_a_renamed_function_shows_where_it_is_still_used() {
    let mut session = Session::of(SHOP);
    session
        .project
        .replace("shop/tax.py", "def tax_on", "def levy_on");
    let error = session
        .text
        .error("call_graph", json!({"symbol": "tax_on"}));
    assert_has(&error, "6 Cart.total  return tax_on(super().total())");
}

#[test]
fn no_callers_says_what_may_call_it_all_the_same() {
    let mut session = Session::of(
        "//- app.py
import unknown_web
@unknown_web.route('/')
def index(): ...
class Page(unknown_web.View):
    def render_it(self): ...
",
    );
    assert_has(
        &session
            .text
            .answer("call_graph", json!({"symbol": "index"})),
        "its decorator route may register it",
    );
    assert_has(
        &session
            .text
            .answer("call_graph", json!({"symbol": "render_it"})),
        "may call it through View",
    );
}

#[test]
fn credentials_are_masked_in_every_answer() {
    let mut session = Session::of(
        "//- db.py
API_TOKEN = 'hunter2'
def connect(
    password='hunter2',
): ...
def main():
    connect(password='hunter2')
    connect(
        password='hunter2',
    )
",
    );
    let calls = [
        ("symbol_info", json!({"symbol": "API_TOKEN"})),
        ("symbol_info", json!({"symbol": "connect"})),
        ("call_graph", json!({"symbol": "connect"})),
        ("impact_analysis", json!({"symbol": "connect"})),
        ("code_search", json!({"query": "password"})),
        ("read_code", json!({"target": "db.py", "structure": true})),
    ];
    for (tool, arguments) in calls {
        for answer in [
            session.text.answer(tool, arguments.clone()),
            session.json.answer(tool, arguments),
        ] {
            assert!(
                answer.contains("***") && !answer.contains("hunter2"),
                "{tool}: {answer}"
            );
        }
    }
    assert_has(
        &session.text.answer("read_code", json!({"target": "db.py"})),
        "API_TOKEN = '***'",
    );
}

#[test]
#[cfg(unix)]
fn a_call_that_is_imported_through_a_linked_folder_is_possible() {
    let project = crate::support::Project::from_fixture(
        "//- lib/mail.py\ndef send(): ...\n//- svc/app.py\nfrom shared.mail import send\nsend()\n",
    );
    std::os::unix::fs::symlink("../lib", project.path("svc/shared")).unwrap();
    let question = json!({"symbol": "send", "direction": "in"});
    let answer = Session::on(project).json.json("call_graph", question);
    assert!(
        column(&answer["unresolved"], "line").contains(&"2".to_owned()),
        "{answer}"
    );
}
