//! A project's names and text cannot add a line to an answer, or command a terminal.

use serde_json::json;

use super::Session;
#[cfg(unix)]
use crate::support::Project;

#[cfg(unix)]
#[test]
fn control_characters_in_a_path_and_in_source_are_escaped_in_every_view() {
    let mut session = Session::on(Project::new(&[
        ("l.py", "def t(): pass\n"),
        (
            "a\n99 callers\nb.py",
            "from l import t\nt('\u{9b}2J \u{1b}[1m')\n",
        ),
    ]));
    let root = session.project.root();
    let views = [
        session.text.answer("call_graph", json!({"symbol": "t"})),
        session.json.answer("call_graph", json!({"symbol": "t"})),
        session
            .text
            .answer("read_code", json!({"target": "a\n99 callers\nb.py"})),
        session.fgd.run_in(root, &["callers", "t"]),
        session
            .fgd
            .try_run_in(root, &["callers", "x\n99 callers\u{9b}2J"])
            .stderr,
    ];
    for view in views {
        assert!(
            view.contains("\\n99 callers") && view.contains("2J"),
            "{view}"
        );
        assert!(!view.contains(['\u{9b}', '\u{1b}']), "{view:?}");
    }
}

#[test]
fn an_argument_that_a_client_adds_for_itself_is_accepted() {
    let mut session = Session::of(super::SHOP);
    let arguments = json!({"symbol": "tax_on", "wait_for_previous": true});
    super::assert_has(&session.text.answer("call_graph", arguments), "1 caller");
}
