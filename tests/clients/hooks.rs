//! `fgd hook`, given what the clients send.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{FGD, Fgd, Project, eventually};

const CART: &str = "def total(items): ...\n\ndef discount(): ...\n";
const APP: &str = "import cart\n\ndef checkout():\n    cart.total([])\n    cart.discount()\n";

fn committed_project() -> Project {
    let project = Project::new(&[("cart.py", CART), ("app.py", APP)]);
    project.commit("start");
    project
}

/// What the hook prints for `input`. It must succeed, and complain of nothing.
fn hook_output(fgd: &Fgd, input: &str) -> String {
    let mut command = fgd.command(FGD);
    command.arg("hook").stdin(Stdio::piped());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut hook = command.spawn().unwrap();
    let stdin = hook.stdin.as_mut().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    let output = hook.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
    String::from_utf8(output.stdout).unwrap()
}

fn remark(fgd: &Fgd, project: &Project, session: &str, tool: &str, input: Value) -> Option<String> {
    let event = json!({
        "hook_event_name": "PostToolUse",
        "session_id": session,
        "cwd": project.root(),
        "tool_name": tool,
        "tool_input": input,
    });
    let output = hook_output(fgd, &event.to_string());
    if output.is_empty() {
        return None;
    }
    let reply = &serde_json::from_str::<Value>(&output).unwrap()["hookSpecificOutput"];
    assert_eq!(reply["hookEventName"], "PostToolUse");
    Some(reply["additionalContext"].as_str().unwrap().to_owned())
}

#[test]
fn after_an_edit_each_broken_use_is_told_once_to_each_conversation() {
    let fgd = Fgd::new();
    let project = committed_project();
    fgd.run(&["index", project.root_str()]);
    let edit = |session, text: &str| {
        project.write("cart.py", text);
        let input = json!({"file_path": project.path("cart.py")});
        remark(&fgd, &project, session, "Edit", input)
    };
    assert_eq!(edit("first", &format!("# harmless\n{CART}")), None);

    let told = edit("first", "def total(items): ...\n").unwrap();
    assert!(
        told.contains("broke 1 use:\napp.py:5  cart.discount()"),
        "{told}"
    );
    assert_eq!(edit("first", "\ndef total(items): ...\n"), None);

    let told = edit("first", "def total(items, tax): ...\n").unwrap();
    assert!(
        told.contains("app.py:4") && !told.contains("app.py:5"),
        "{told}"
    );
    let told = edit("second", "def total(items, tax): ...\n").unwrap();
    assert!(
        told.contains("app.py:4") && told.contains("app.py:5"),
        "{told}"
    );
}

#[test]
fn the_hook_follows_edits_to_further_files_and_commits() {
    let fgd = Fgd::new();
    let project = committed_project();
    fgd.run(&["index", project.root_str()]);
    let told = |session: &str| {
        let input = json!({"file_path": project.path("cart.py")});
        remark(&fgd, &project, session, "Edit", input).unwrap_or_default()
    };
    // A file whose stamp is new counts as written in any case.
    std::thread::sleep(std::time::Duration::from_millis(50));
    fgd.run(&["reindex", "--root", project.root_str()]);
    assert_eq!(told("untouched"), "");
    project.write("app.py", format!("{APP}    cart.total([])\n"));
    assert_eq!(told("one file"), "");
    project.write("cart.py", "def total(items): ...\n");
    assert!(told("two files").contains("broke 1 use:\napp.py:5"));
    project.write("cart.py", CART);
    assert_eq!(told("undone"), "");

    project.write("cart.py", "def total(items): ...\n");
    project.commit("without discounts");
    assert_eq!(told("committed"), "");
    std::fs::remove_file(project.path("cart.py")).unwrap();
    assert!(told("deleted").contains("app.py:"));
}

#[test]
fn after_a_search_for_a_symbol_its_definition_and_callers_are_told() {
    let fgd = Fgd::new();
    let project = committed_project();
    let search = |tool, input| remark(&fgd, &project, "session", tool, input);
    eventually("a hook has had the project indexed", || {
        search("Grep", json!({"pattern": "total"})).is_some()
    });
    let told = search("Bash", json!({"command": "rg -n 'total\\(' ."})).unwrap();
    let expected = "fgd: `total` is function total (cart.py:1-1).\n\
         Calls, resolved by type: checkout (app.py:4).";
    assert_eq!(told, expected);
    let from_elsewhere = json!({
        "cwd": fgd.user_home(),
        "tool_name": "Grep",
        "tool_input": {"pattern": "total", "path": project.root()},
    });
    assert!(hook_output(&fgd, &from_elsewhere.to_string()).contains("Paths start at"));
    for pattern in ["nowhere", "TOTAL", "cart", "tot.*"] {
        assert_eq!(search("grep_search", json!({"pattern": pattern})), None);
    }
}

#[test]
fn with_nothing_to_go_on_it_is_silent_and_starts_no_daemon() {
    let fgd = Fgd::new();
    for input in ["", "not json", "[]", r#"{"tool_name": "Edit", "cwd": 3}"#] {
        assert_eq!(hook_output(&fgd, input), "");
    }
    let command = json!({"command": "cargo test"});
    assert_eq!(
        remark(&fgd, &committed_project(), "", "Bash", command),
        None
    );
    let outside_git = Project::shop();
    assert_eq!(remark(&fgd, &outside_git, "", "Write", json!({})), None);
    assert!(!fgd.home().exists());
}
