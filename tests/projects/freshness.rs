//! A query sees every write that finished before it.

use std::fs::{self, File};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;

use super::*;

#[test]
fn a_thousand_new_callers_are_each_seen_at_once_beside_a_steady_writer() {
    let fgd = Fgd::new();
    let project = library();
    let is_done = AtomicBool::new(false);
    let mut mcp = connect(&fgd, project.root());
    let mut is_seen = |round| {
        project.write("app.py", caller(&format!("round_{round}")));
        callers(&mut mcp) == [format!("app.py#round_{round}")]
    };
    let stale = std::thread::scope(|threads| {
        threads.spawn(|| {
            for round in (0..100_000).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                project.write("busy.py", format!("def busy_{round}(): pass\n"));
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        let stale = (0..1000).find(|&round| !is_seen(round));
        is_done.store(true, Ordering::Relaxed);
        stale
    });
    assert_eq!(stale, None);
}

#[test]
fn every_way_of_saving_gives_the_new_symbols_and_no_others() {
    watched_and_swept(|fgd| {
        let project = library();
        project.write("app.py", caller("first"));
        let mut mcp = connect(fgd, project.root());
        assert_eq!(callers(&mut mcp), ["app.py#first"]);

        project.write("app_tmp.py", caller("renamed_over"));
        project.rename("app_tmp.py", "app.py");
        assert_eq!(callers(&mut mcp), ["app.py#renamed_over"]);

        let mut still_open = File::create(project.path("app.py")).unwrap();
        assert!(callers(&mut mcp).is_empty());
        still_open
            .write_all(caller("truncated").as_bytes())
            .unwrap();
        assert_eq!(callers(&mut mcp), ["app.py#truncated"]);
        drop(still_open);

        project.rename("app.py", "app.py~");
        project.write("app.py", caller("created"));
        assert_eq!(callers(&mut mcp), ["app.py#created"]);

        project.rename("app.py", "App.py");
        assert_eq!(callers(&mut mcp), ["App.py#created"]);
    });
}

#[test]
fn folders_that_are_made_renamed_and_moved_leave_only_current_paths() {
    watched_and_swept(|fgd| {
        let project = library();
        let mut mcp = connect(fgd, project.root());
        assert!(callers(&mut mcp).is_empty());

        project.write("a/b/c/d/app.py", caller("deep"));
        assert_eq!(callers(&mut mcp), ["a/b/c/d/app.py#deep"]);
        project.rename("a/b", "a/z");
        assert_eq!(callers(&mut mcp), ["a/z/c/d/app.py#deep"]);
        project.write("a/z/c/d/app.py", caller("edited"));
        assert_eq!(callers(&mut mcp), ["a/z/c/d/app.py#edited"]);

        project.rename("a", "../away");
        assert!(callers(&mut mcp).is_empty());
        project.rename("../away/z", "back");
        assert_eq!(callers(&mut mcp), ["back/c/d/app.py#edited"]);

        // A folder and a file trade names.
        project.rename("back/c", "back/c.py");
        project.write("back/c.py/d/app.py", caller("inside"));
        assert_eq!(callers(&mut mcp), ["back/c.py/d/app.py#inside"]);
        project.remove("back/c.py");
        project.write("back/c.py", caller("file"));
        assert_eq!(callers(&mut mcp), ["back/c.py#file"]);
    });
}

#[test]
#[cfg(unix)]
fn an_edit_that_keeps_size_and_mtime_is_seen_with_the_daemon_up_or_down() {
    watched_and_swept(|fgd| {
        let project = library();
        let write_dated = |name, seconds| {
            project.write("app.py", caller(name));
            let file = File::options()
                .write(true)
                .open(project.path("app.py"))
                .unwrap();
            file.set_modified(std::time::UNIX_EPOCH + Duration::from_secs(seconds))
                .unwrap();
        };
        let mut mcp = connect(fgd, project.root());
        for (name, seconds, is_down) in [
            ("aaa", 900, false),
            ("bbb", 900, false),
            ("ccc", 900, true),
            ("ddd", 5, true),
        ] {
            if is_down {
                fgd.stop();
            }
            write_dated(name, seconds);
            // Past a clock tick, the stamp is trusted.
            std::thread::sleep(Duration::from_millis(60));
            assert_eq!(callers(&mut mcp), [format!("app.py#{name}")]);
        }
    });
}

#[test]
fn a_branch_switch_of_500_files_equals_a_clean_build_and_parses_nothing_twice() {
    let fgd = Fgd::new();
    let project = library();
    for (branch, padding) in [("main", ""), ("other", "\n\n")] {
        if branch != "main" {
            project.git(&["checkout", "-q", "-b", branch]);
        }
        for file in 0..500 {
            project.write(
                &format!("part{}/m{file}.py", file % 20),
                padding.to_owned() + &caller(&format!("{branch}_{file}")),
            );
        }
        project.commit(branch);
    }
    let on_other = exported_calls(&fgd, project.root());
    project.git(&["checkout", "-q", "main"]);
    assert_equals_a_clean_build(&fgd, project.root());
    assert_ne!(exported_calls(&fgd, project.root()), on_other);

    fgd.stop();
    project.git(&["checkout", "-q", "other"]);
    assert_eq!(exported_calls(&fgd, project.root()), on_other);
    assert_eq!(status(&fgd, project.root())["parsed_files"], 0);
}

#[test]
fn a_change_to_the_callee_alone_or_a_new_rival_moves_the_edges() {
    let fgd = Fgd::new();
    let project = Project::new(&[("lib.py", ""), ("app.py", &caller("app"))]);
    let mut mcp = connect(&fgd, project.root());
    assert!(!knows(&mut mcp, "lib.py#target"));
    project.write("lib.py", LIBRARY);
    assert_eq!(callers(&mut mcp), ["app.py#app"]);
    project.write("rival.py", LIBRARY);
    assert_eq!(callers(&mut mcp), ["app.py#app"]);
    project.write("lib.py", "from rival import target\n");
    assert!(exported_calls(&fgd, project.root()).contains("rival.py"));
    assert_equals_a_clean_build(&fgd, project.root());
}

#[test]
fn a_body_edit_parses_and_links_one_file() {
    let fgd = Fgd::new();
    let project = library();
    write_crowd(&project, 20, "old");
    let debug = [("FASTGRAPH_FORMAT", "json"), ("FASTGRAPH_DEBUG", "1")];
    let mut mcp = fgd.mcp_with(project.root(), &debug);
    index(&fgd, project.root());
    project.write("../saved.py", "def target():\n    print(1)\n");
    project.rename("../saved.py", "lib.py");
    let refresh = ask_for_callers(&mut mcp)["refresh"].take();
    // The writer may have got there before the query did.
    assert!(
        refresh.is_null() || [&refresh["parsed"], &refresh["resolved"]] == [1, 1],
        "{refresh}"
    );
    assert_eq!(status(&fgd, project.root())["parsed_files"], 22);
}

#[test]
fn a_missing_root_is_an_error_and_a_new_one_is_watched_again() {
    watched_and_swept(|fgd| {
        let project = library();
        let root = project.root();
        let recreate = |name| {
            project.write("lib.py", LIBRARY);
            project.write("src/app.py", caller(name));
        };
        recreate("first");
        let mut mcp = connect(fgd, root);
        assert_eq!(callers(&mut mcp), ["src/app.py#first"]);

        fs::remove_dir_all(root).unwrap();
        assert!(
            mcp.error("project_overview", json!({}))
                .contains("does not exist")
        );
        recreate("second");
        assert_eq!(callers(&mut mcp), ["src/app.py#second"]);

        fs::remove_dir_all(root).unwrap();
        recreate("third");
        assert_eq!(callers(&mut mcp), ["src/app.py#third"]);

        fs::rename(root, root.with_file_name("renamed")).unwrap();
        recreate("fourth");
        assert_eq!(callers(&mut mcp), ["src/app.py#fourth"]);
        project.write("src/app.py", caller("fifth"));
        assert_eq!(callers(&mut mcp), ["src/app.py#fifth"]);
    });
}

#[test]
fn an_edit_to_any_ignore_file_applies_by_the_next_query() {
    watched_and_swept(|fgd| {
        let project = library();
        project.write("src/gen/app.py", caller("app"));
        project.git(&["init", "-q"]);
        let mut mcp = connect(fgd, project.root());
        for file in [
            ".gitignore",
            "src/.ignore",
            ".fastgraphignore",
            ".fastgraph/.fastgraphignore",
            ".git/info/exclude",
        ] {
            assert_eq!(callers(&mut mcp), ["src/gen/app.py#app"], "before {file}");
            project.write(file, "gen/\n");
            assert!(callers(&mut mcp).is_empty(), "with {file}");
            project.write(file, "xyz/\n");
        }
        assert_eq!(callers(&mut mcp), ["src/gen/app.py#app"]);
    });
}

#[test]
fn nothing_is_written_inside_a_project() {
    let fgd = Fgd::new();
    let project = Project::shop();
    project.commit("all");
    let modified = || project.root().metadata().unwrap().modified().unwrap();
    let before = modified();
    let mut mcp = fgd.mcp(project.root());
    mcp.assert_knows_the_shop();
    mcp.answer("reindex", json!({"full": true}));
    fgd.stop();
    assert_eq!(
        (
            project.git(&["status", "--porcelain", "--ignored"]),
            modified()
        ),
        (String::new(), before)
    );
}
