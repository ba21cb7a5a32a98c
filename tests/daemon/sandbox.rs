//! Where the daemon cannot be reached or started, a client runs an engine of its own.

use std::fs;

use serde_json::json;

use crate::support::{Fgd, Project};

/// Leaves no way to make the lock or the socket, whoever runs the test.
fn deny_the_daemon(fgd: &Fgd) {
    let _ = fs::remove_dir_all(fgd.paths().run);
    fs::create_dir_all(fgd.home()).unwrap();
    fs::write(fgd.paths().run, "").unwrap();
}

#[test]
fn commands_and_the_proxy_answer_and_see_edits_without_a_daemon() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    deny_the_daemon(&fgd);
    let callers = fgd.run_in(shop.root(), &["callers", "total"]);
    assert!(callers.contains("checkout"), "{callers}");

    let mut mcp = fgd.mcp(shop.root());
    mcp.assert_knows_the_shop();
    shop.write("added.py", "def brand_new(): ...\n");
    let added = mcp.answer("symbol_info", json!({"symbol": "brand_new"}));
    assert!(added.contains("added.py"), "{added}");
    assert!(!fgd.paths().data.exists(), "nothing is registered");
}

#[test]
fn a_private_engine_reads_the_cache_and_the_notes_and_changes_no_index() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    fgd.run(&["index", shop.root_str()]);
    fgd.run_in(shop.root(), &["remember", "total", "in cents"]);
    fgd.stop();
    deny_the_daemon(&fgd);
    let cache = fgd.paths().cache.join("index.sqlite");
    let saved = fs::read(&cache).unwrap();
    shop.write("added.py", "def brand_new(): ...\n");

    let mut mcp = fgd.mcp_json(shop.root());
    let status = mcp.json("reindex", json!({}));
    assert_eq!(status["parsed"], 1, "{status}");
    assert_eq!(mcp.json("recall", json!({}))["count"], 1);
    assert!(fs::read(&cache).unwrap() == saved);
}

#[test]
fn what_needs_the_daemon_or_a_writable_home_fails_with_the_cause() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    fs::write(fgd.home(), "a file where the folder should be").unwrap();
    let commands: [&[&str]; 5] = [
        &["remember", "total", "never stored"],
        &["index"],
        &["remove"],
        &["gc"],
        &["ui", "--no-open"],
    ];
    for command in commands {
        let run = fgd.try_run_in(shop.root(), command);
        let names_the_cause = run.stderr.contains(fgd.home().to_str().unwrap());
        assert!(run.code == Some(3) && names_the_cause, "{run:?}");
    }
}
