//! Notes are the user's data.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use super::{SHOP, committed, recall, remember, rows};

/// Set FGD_KILLS for a longer run.
#[test]
fn no_acknowledged_note_is_lost_or_doubled_when_the_daemon_is_killed_during_writes() {
    let (fgd, project, _) = committed(SHOP);
    let mut random = fastrand::Rng::with_seed(4);
    let mut acknowledged = BTreeSet::new();
    let mut interrupted = 0;
    let kills = std::env::var("FGD_KILLS").map_or(8, |kills| kills.parse().unwrap());
    for round in 0..kills {
        let mut mcp = fgd.mcp_json(project.root());
        let mut write = |number: usize| {
            mcp.start_call(
                "remember",
                json!({"anchor": "add_tax", "body": format!("{round}-{number}")}),
            )
        };
        let calls: Vec<_> = (0..20).map(&mut write).collect();
        // From the first reply on, the daemon is up and the other writes are under way.
        let first = mcp.wait_for(|message| message["result"].is_object());
        mcp.unclaimed.push(first);
        std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
        fgd.kill();
        let replies: Vec<_> = calls
            .into_iter()
            .map(|call| mcp.finish_call(call))
            .collect();
        interrupted += usize::from(replies.iter().any(|reply| reply.is_error));
        for (number, reply) in replies
            .iter()
            .enumerate()
            .filter(|(_, reply)| !reply.is_error)
        {
            acknowledged.insert(format!(
                "{} {round}-{number}",
                serde_json::from_str::<Value>(&reply.text).unwrap()["id"]
            ));
        }
    }
    let listed: Value =
        serde_json::from_str(&fgd.run_in(project.root(), &["notes", "list", "--json"])).unwrap();
    let stored = BTreeSet::from_iter(rows(&listed["notes"], &["id", "body"]));
    println!(
        "{kills} kills, {interrupted} with failed calls; {} acknowledged, {} stored",
        acknowledged.len(),
        stored.len()
    );
    assert!(
        acknowledged.len() >= kills && stored.is_superset(&acknowledged),
        "{:?}",
        acknowledged.difference(&stored)
    );
    assert_eq!(
        BTreeSet::from_iter(rows(&listed["notes"], &["body"])).len(),
        stored.len()
    );
}

#[test]
fn notes_outlive_a_reindex_unregistering_and_the_loss_of_the_cache() {
    let (fgd, project, mut mcp) = committed(SHOP);
    remember(&mut mcp, "add_tax", "rounds");
    mcp.json("checkpoint", json!({"label": "kept"}));
    mcp.json("reindex", json!({"full": true}));
    fgd.run(&["remove", project.root_str()]);
    fgd.run(&["gc"]);
    fgd.stop();
    fs::remove_dir_all(fgd.home().join("cache")).unwrap();
    assert_eq!(recall(&mut mcp, json!({"anchor": "add_tax"})), ["rounds"]);
    assert_eq!(
        mcp.json("changes", json!({"since": "kept"}))["symbols"]["total"],
        0
    );
    assert_eq!(project.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_damaged_notes_file_is_reported_and_kept_and_a_restored_one_is_used() {
    let (fgd, _project, mut mcp) = committed(SHOP);
    remember(&mut mcp, "add_tax", "rounds");
    let path = fgd.home().join("data/notes.sqlite");
    let sound = fs::read(&path).unwrap();
    let mut scribbled = sound.clone();
    scribbled[4096..].fill(0xab);
    for damaged in [
        sound[..sound.len() / 2].to_vec(),
        Vec::new(),
        b"not a database".repeat(500),
        scribbled,
    ] {
        fs::write(&path, &damaged).unwrap();
        assert!(
            mcp.error("recall", json!({}))
                .contains("notes.sqlite is damaged")
        );
        assert!(
            mcp.error("remember", json!({"anchor": "label", "body": "x"}))
                .contains("is damaged")
        );
        assert!(
            mcp.answer("symbol_info", json!({"symbol": "add_tax"}))
                .contains("is damaged")
        );
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
    fs::write(&path, sound).unwrap();
    assert_eq!(recall(&mut mcp, json!({})), ["rounds"]);
}

#[test]
fn a_write_that_waits_for_the_disk_holds_up_no_reader() {
    let (fgd, project, mut mcp) = committed(SHOP);
    remember(&mut mcp, "add_tax", "rounds");
    let mut reader = fgd.mcp(project.root());
    let database = rusqlite::Connection::open(fgd.home().join("data/notes.sqlite")).unwrap();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    let write = mcp.start_call("remember", json!({"anchor": "label", "body": "waits"}));
    for _ in 0..20 {
        assert!(
            reader
                .answer("call_graph", json!({"symbol": "add_tax"}))
                .contains("rounds")
        );
    }
    database.execute_batch("ROLLBACK").unwrap();
    // Had the readers queued behind it, the write would have given up waiting before this.
    assert!(!mcp.finish_call(write).is_error);
}
