//! The cache is disposable, shared and never in the way.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::support::eventually;

fn database(fgd: &Fgd) -> PathBuf {
    fgd.paths().cache.join("index.sqlite")
}

#[test]
fn a_restart_parses_nothing_even_after_a_kill() {
    let fgd = Fgd::new();
    let project = library();
    write_crowd(&project, 80, "app");
    index(&fgd, project.root());
    let calls = exported_calls(&fgd, project.root());
    fgd.kill();
    assert_eq!(exported_calls(&fgd, project.root()), calls);
    let status = status(&fgd, project.root());
    assert_eq!(
        [&status["parsed_files"], &status["notices"]],
        [&json!(0), &json!([])]
    );
    assert_eq!(
        connect(&fgd, project.root()).json("reindex", json!({"full": true}))["parsed"],
        81
    );
}

#[test]
fn a_damaged_cache_is_rebuilt_and_says_so_and_notes_survive() {
    fn edit(path: &Path, sql: &str) {
        rusqlite::Connection::open(path)
            .unwrap()
            .execute_batch(sql)
            .unwrap();
    }
    type Damage = fn(&Path);
    let damages: [(&str, Damage); 8] = [
        ("cut in half", |path| {
            fs::write(
                path,
                &fs::read(path).unwrap()[..path.metadata().unwrap().len() as usize / 2],
            )
            .unwrap()
        }),
        ("emptied", |path| fs::write(path, "").unwrap()),
        ("overwritten", |path| {
            fs::write(path, "not a database ".repeat(5000)).unwrap()
        }),
        ("deleted", |path| {
            fs::remove_dir_all(path.parent().unwrap()).unwrap()
        }),
        ("another version", |path| {
            edit(path, "PRAGMA user_version = 2")
        }),
        ("a table gone", |path| edit(path, "DROP TABLE content")),
        ("facts swapped", |path| {
            edit(
                path,
                "UPDATE content SET value = (SELECT max(value) FROM content)",
            )
        }),
        ("links garbled", |path| {
            edit(
                path,
                "UPDATE manifest SET links = randomblob(length(links))",
            )
        }),
    ];
    let fgd = Fgd::new();
    let project = library();
    write_crowd(&project, 5, "app");
    let mut mcp = connect(&fgd, project.root());
    let expected = callers(&mut mcp);
    mcp.answer(
        "remember",
        json!({"anchor": "lib.py#target", "body": "Kept through it all."}),
    );
    for (name, damage) in damages {
        fgd.stop();
        damage(&database(&fgd));
        let answer = ask_for_callers(&mut mcp);
        assert!(warnings(&answer).contains("rebuilt"), "{name}: {answer}");
        assert!(
            answer.to_string().contains("Kept through it all."),
            "{name}: {answer}"
        );
        assert_eq!(callers(&mut mcp), expected, "{name}");
        fgd.stop();
        assert!(
            !warnings(&ask_for_callers(&mut mcp)).contains("rebuilt"),
            "{name}, once mended"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_cache_that_is_deleted_under_a_running_daemon_is_written_again() {
    let fgd = Fgd::new();
    let project = library();
    write_crowd(&project, 5, "app");
    index(&fgd, project.root());
    fs::remove_dir_all(fgd.paths().cache).unwrap();
    index(&fgd, project.root());
    fgd.kill();
    index(&fgd, project.root());
    assert_eq!(status(&fgd, project.root())["parsed_files"], 0);
}

#[test]
fn eight_clients_and_the_command_line_meet_no_lock_while_files_change() {
    let fgd = Fgd::new();
    let project = library();
    std::thread::scope(|threads| {
        for client in 0..8 {
            let mut mcp = connect(&fgd, project.root());
            let project = &project;
            threads.spawn(move || {
                for round in 0..25 {
                    let path = format!("client{client}.py");
                    let name = format!("round_{client}_{round}");
                    project.write(&path, caller(&name));
                    assert!(callers(&mut mcp).contains(&format!("{path}#{name}")));
                }
            });
        }
        for _ in 0..5 {
            index(&fgd, project.root());
            fgd.run(&["gc"]);
        }
    });
    assert_equals_a_clean_build(&fgd, project.root());
}

/// A limit on the size of the daemon's files stands in for a full disk: writes fail midway in the
/// same manner.
#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_clear_error_for_saving_alone_and_work_resumes_when_space_returns() {
    let fgd = Fgd::new();
    let project = library();
    let first = library();
    write_crowd(&project, 200, "app");
    // The daemon inherits that the signal for a refused write is ignored.
    let mut start = fgd.command("sh");
    start.args([
        "-c",
        r#"trap '' XFSZ; exec "$0" index "$1""#,
        crate::support::FGD,
        first.root_str(),
    ]);
    assert!(start.output().unwrap().status.success());
    let pid = format!("--pid={}", fgd.pid().unwrap());
    let limit = |size: &str| {
        assert!(
            fgd.command("prlimit")
                .args([&pid, size])
                .status()
                .unwrap()
                .success()
        )
    };

    limit("--fsize=300000:");
    let run = fgd.try_run(&["index", project.root_str()]);
    assert!(
        run.code != Some(0)
            && run.stderr.contains("index.sqlite")
            && run.stderr.contains("Free space"),
        "{run:?}"
    );
    let answer = ask_for_callers(&mut connect(&fgd, project.root()));
    assert!(
        answer["total"] == 200 && warnings(&answer).contains("not saved"),
        "{answer}"
    );

    limit("--fsize=unlimited:");
    index(&fgd, project.root());
    assert_eq!(status(&fgd, project.root())["notices"], json!([]));
    fgd.kill();
    assert_equals_a_clean_build(&fgd, project.root());
    assert_eq!(status(&fgd, project.root())["parsed_files"], 0);
}

#[test]
fn the_write_ahead_log_is_emptied_while_clients_keep_asking() {
    let fgd = Fgd::new();
    let project = library();
    write_crowd(&project, 100, "app");
    index(&fgd, project.root());
    let mut mcp = connect(&fgd, project.root());
    let log = database(&fgd).with_extension("sqlite-wal");
    eventually("the log is empty", || {
        ask_for_callers(&mut mcp)["total"] == 100 && log.metadata().unwrap().len() == 0
    });
}

#[test]
fn gc_collects_the_index_of_a_vanished_root_and_keeps_the_others() {
    let fgd = Fgd::new();
    let kept = library();
    let doomed = library();
    write_crowd(&doomed, 100, "app");
    index(&fgd, kept.root());
    index(&fgd, doomed.root());
    fgd.run(&["gc"]);
    let full_size = database(&fgd).metadata().unwrap().len();
    let gone = doomed.root_str().to_owned();
    drop(doomed);
    assert!(fgd.run(&["gc"]).contains(&gone));
    assert!(database(&fgd).metadata().unwrap().len() < full_size / 2);
    fgd.kill();
    index(&fgd, kept.root());
    assert_eq!(
        (
            project_count(&fgd),
            &status(&fgd, kept.root())["parsed_files"]
        ),
        (1, &json!(0))
    );
}

#[test]
fn past_the_memory_budget_the_least_recently_used_project_is_unloaded_and_comes_back_current() {
    let fgd = Fgd::new().with_env("FGD_MEMORY_BUDGET_MB", "1");
    let old = library();
    let recent = library();
    write_crowd(&recent, 200, "app");
    index(&fgd, old.root());
    index(&fgd, recent.root());
    eventually("the older one is unloaded", || {
        status(&fgd, old.root())["state"] == "unloaded"
    });
    assert_eq!(status(&fgd, recent.root())["state"], "ready");
    old.write("app.py", caller("meanwhile"));
    assert_eq!(
        callers(&mut connect(&fgd, old.root())),
        ["app.py#meanwhile"]
    );
    assert_eq!(status(&fgd, old.root())["parsed_files"], 1);
}

#[test]
fn a_tree_over_the_file_budget_is_stopped_with_advice_until_it_is_followed() {
    let fgd = Fgd::new().with_env("FGD_MAX_FILES", "50");
    let project = library();
    let mut mcp = connect(&fgd, project.root());
    assert!(knows(&mut mcp, "target"));
    (0..500).for_each(|file| project.write(&format!("data/{}/{file}.txt", file % 10), ""));
    let error = mcp.error("project_overview", json!({}));
    assert!(
        ["more than 50", "under data", ".fastgraphignore"]
            .iter()
            .all(|part| error.contains(part)),
        "{error}"
    );
    assert_eq!(status(&fgd, project.root())["state"], "failed");
    project.write(".fastgraphignore", "data/\n");
    assert!(knows(&mut mcp, "target"));
}
