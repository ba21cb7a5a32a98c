//! What the daemon holds on to, as /proc shows it.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::support::eventually;

fn process_folder(fgd: &Fgd) -> PathBuf {
    format!("/proc/{}", fgd.pid().unwrap()).into()
}

fn read_each(folder: PathBuf, file: &str) -> impl Iterator<Item = String> {
    let path = move |entry: fs::DirEntry| {
        if file.is_empty() {
            entry.path()
        } else {
            entry.path().join(file)
        }
    };
    folder
        .read_dir()
        .unwrap()
        .flatten()
        .filter_map(move |entry| fs::read_to_string(path(entry)).ok())
}

pub fn watch_count(fgd: &Fgd) -> usize {
    read_each(process_folder(fgd).join("fdinfo"), "")
        .map(|info| info.matches("inotify wd:").count())
        .sum()
}

#[test]
fn an_ignored_folder_costs_no_watch_and_a_removed_project_gives_back_its_own() {
    let fgd = Fgd::new();
    let project = library();
    project.write(".gitignore", "/cache\n");
    project.write("src/app.py", "");
    (0..1000)
        .for_each(|folder| fs::create_dir_all(project.path(&format!("cache/{folder}"))).unwrap());
    index(&fgd, project.root());
    assert_eq!(watch_count(&fgd), 2);
    for (rules, watches) in [("", 1003), ("/cache\n", 2)] {
        project.write(".gitignore", rules);
        index(&fgd, project.root());
        assert_eq!(watch_count(&fgd), watches);
    }
    fgd.run(&["remove", project.root_str()]);
    eventually("the watches are gone", || watch_count(&fgd) == 0);
}

#[test]
fn edits_over_twenty_roots_leave_threads_and_descriptors_level_and_then_the_daemon_sleeps() {
    let fgd = Fgd::new();
    let projects = [(); 20].map(|()| library());
    let mut mcp = connect(&fgd, projects[0].root());
    let mut edit_each = |round| {
        for project in &projects {
            project.write(
                &format!("folder{round}/app.py"),
                caller(&format!("round_{round}")),
            );
            mcp.answer(
                "symbol_info",
                json!({"symbol": format!("round_{round}"), "root": project.root_str()}),
            );
            project.remove(&format!("folder{round}"));
        }
    };
    (0..2).for_each(&mut edit_each);
    let process = process_folder(&fgd);
    let count = |what| process.join(what).read_dir().unwrap().count();
    let threads = count("task");
    let descriptors = count("fd");
    (2..25).for_each(&mut edit_each);
    eventually("all is level", || {
        count("task") <= threads + 4 && count("fd") <= descriptors + 8 && watch_count(&fgd) == 20
    });

    // Each line of this kind counts how often one thread has been woken.
    let wakings = || {
        let counts = |status: String| {
            status
                .lines()
                .filter(|line| line.contains("ctxt_switches"))
                .collect::<String>()
        };
        read_each(process.join("task"), "status")
            .map(counts)
            .collect::<Vec<_>>()
    };
    eventually("no thread wakes for a second", || {
        let before = wakings();
        std::thread::sleep(std::time::Duration::from_secs(1));
        before == wakings()
    });
}

#[test]
fn a_deleted_worktree_is_unloaded_unasked() {
    let fgd = Fgd::new();
    let project = library();
    project.commit("all");
    project.git(&["worktree", "add", "-q", "--detach", "../tree"]);
    index(&fgd, &project.path("../tree"));
    let is_loaded = || {
        let mut threads = read_each(process_folder(&fgd).join("task"), "comm");
        threads.any(|name| name.trim() == "fgd-writer")
    };
    assert!(is_loaded());
    project.git(&["worktree", "remove", "--force", "../tree"]);
    eventually("its writer has ended", || !is_loaded());
}

#[test]
fn a_file_that_keeps_growing_is_left_for_the_next_call() {
    let fgd = Fgd::new();
    let project = library();
    project.write("app.py", caller("app"));
    index(&fgd, project.root());
    for step in 1..=8 {
        project.append("app.py", &format!("def step_{step}(): pass\n"));
        // Once this later file is indexed, a round has seen the change before it.
        project.write(&format!("marker_{step}.txt"), "");
        eventually("a round has run", || {
            status(&fgd, project.root())["files"] == 2 + step
        });
    }
    let parsed = status(&fgd, project.root())["parsed_files"].as_u64();
    assert!(parsed <= Some(2 + 3), "{parsed:?}");
    assert!(knows(&mut connect(&fgd, project.root()), "step_8"));
}
