//! The import of `.fastgraph/memory.sqlite`. FastGraph 0.3.0 wrote the file in `fastgraph-memory/`
//! for the project beside it, and gave the answers in `expected.json`.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use super::{recall, remember, rows};
use crate::support::{Fgd, Project};

const MEMORY: &str = ".fastgraph/memory.sqlite";

fn project() -> Project {
    let project = Project::new(&[
        ("main.py", include_str!("fastgraph-memory/project/main.py")),
        (
            "shop/cart.py",
            include_str!("fastgraph-memory/project/shop/cart.py"),
        ),
        (
            "shop/pricing.py",
            include_str!("fastgraph-memory/project/shop/pricing.py"),
        ),
    ]);
    project.write(MEMORY, include_bytes!("fastgraph-memory/memory.sqlite"));
    project
}

fn folder_content(project: &Project) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
    let paths = fs::read_dir(project.path(".fastgraph"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn the_nine_notes_and_the_checkpoint_give_fastgraphs_own_answers() {
    let fgd = Fgd::new();
    let project = project();
    let expected: Value =
        serde_json::from_str(include_str!("fastgraph-memory/expected.json")).unwrap();
    let before = folder_content(&project);
    let mut mcp = fgd.mcp_json(project.root());
    let recalled = mcp.json("recall", json!({"include_orphans": true}));
    for (key, value) in expected["recall_with_orphans"].as_object().unwrap() {
        assert_eq!(&recalled[key], value, "{key}");
    }
    for (anchor, ids) in expected["recall_ids_by_anchor"].as_object().unwrap() {
        let found = rows(
            &mcp.json("recall", json!({"anchor": anchor}))["notes"],
            &["id"],
        );
        assert_eq!(
            format!("[{}]", found.join(",")),
            ids.to_string(),
            "{anchor}"
        );
    }
    let changes = mcp.json("changes", json!({"since": "before-rename"}));
    let expected = &expected["changes_since_before_rename"];
    for pointer in [
        "/since",
        "/symbols/added",
        "/symbols/removed",
        "/module_cycles",
        "/stale_notes",
    ] {
        assert_eq!(
            changes.pointer(pointer),
            expected.pointer(pointer),
            "{pointer}"
        );
    }
    assert_eq!(remember(&mut mcp, "project", "new")["id"], 12);
    assert_eq!(folder_content(&project), before);
}

#[test]
fn what_was_forgotten_stays_forgotten_and_a_note_in_the_log_comes_in_once() {
    let fgd = Fgd::new();
    let project = project();
    let mut mcp = fgd.mcp_json(project.root());
    mcp.json("forget", json!({"id": 10}));
    fgd.run_in(project.root(), &["checkpoints", "delete", "before-rename"]);
    fgd.stop();

    project.write(
        "src/lib.rs",
        "struct Controller<'a>(&'a str);\nimpl Controller<'_> { fn print(&self) {} }\n",
    );
    let running = rusqlite::Connection::open(project.path(MEMORY)).unwrap();
    let insert = "INSERT INTO notes VALUES (NULL, 'symbol', ?, 'todo', ?, '', 1800000000)";
    running
        .execute(insert, ["src/lib.rs#Controller<'_>::print", "in the log"])
        .unwrap();
    running
        .execute(insert, ["shop/cart.py#cart", "on the module symbol"])
        .unwrap();
    assert!(
        fs::metadata(project.path(&format!("{MEMORY}-wal")))
            .unwrap()
            .len()
            > 0
    );

    assert_eq!(
        recall(&mut mcp, json!({"anchor": "Controller::print"})),
        ["in the log"]
    );
    assert_eq!(
        recall(&mut mcp, json!({"anchor": "shop/cart.py", "kind": "todo"})),
        ["on the module symbol"]
    );
    drop(running);
    let all = recall(&mut mcp, json!({"include_orphans": true}));
    assert!(
        all.len() == 10 && !all.contains(&"Standard library only.".to_owned()),
        "{all:?}"
    );
    assert!(
        mcp.error("changes", json!({"since": "before-rename"}))
            .contains("No checkpoint")
    );
}

#[test]
fn a_file_that_cannot_be_imported_is_reported_and_stops_nothing() {
    let fgd = Fgd::new();
    let project = project();
    project.write(MEMORY, "not a database".repeat(100));
    let mut mcp = fgd.mcp(project.root());
    mcp.answer("remember", json!({"anchor": "project", "body": "works"}));
    let recalled = mcp.answer("recall", json!({}));
    assert!(
        recalled.contains("memory.sqlite was not imported") && recalled.contains("works"),
        "{recalled}"
    );
}
