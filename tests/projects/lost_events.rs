//! When inotify drops events, runs out of watches, or has nothing to tell.

use std::fs;

use super::*;
use crate::support::eventually;

#[test]
fn after_each_overflow_the_answer_is_current_and_status_counts_it() {
    let fgd = Fgd::new();
    let project = library();
    project.write("src/app.py", caller("before"));
    let mut mcp = connect(&fgd, project.root());
    assert_eq!(callers(&mut mcp), ["src/app.py#before"]);
    let capacity: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    let pid = fgd.pid().unwrap();
    let mut noise = ["a.log", "b.log"].map(|name| fs::File::create(project.path(name)).unwrap());
    for overflows in 1..=2 {
        Fgd::signal(pid, "STOP");
        // Equal events in a row are merged, so two files take turns.
        (0..2 * capacity)
            .for_each(|event| std::io::Write::write_all(&mut noise[event % 2], b".").unwrap());
        project.write("src/app.py", caller(&format!("after_{overflows}")));
        Fgd::signal(pid, "CONT");
        assert_eq!(callers(&mut mcp), [format!("src/app.py#after_{overflows}")]);
        assert_eq!(status(&fgd, project.root())["overflows"], overflows);
    }
}

#[test]
fn a_root_that_runs_out_of_watches_is_swept_and_says_why_and_others_stay_watched() {
    let fgd = Fgd::new().with_env("FGD_MAX_WATCHES", "3");
    let large = library();
    let small = library();
    let mut mcp = connect(&fgd, large.root());
    index(&fgd, small.root());
    assert!(callers(&mut mcp).is_empty());
    for name in ["first", "second"] {
        large.write("a/b/c/d/app.py", caller(name));
        assert_eq!(callers(&mut mcp), [format!("a/b/c/d/app.py#{name}")]);
    }
    let swept = status(&fgd, large.root());
    assert_eq!(swept["freshness"], "swept");
    assert!(
        swept["sweep_reason"]
            .as_str()
            .unwrap()
            .contains("max_watches"),
        "{swept}"
    );
    assert_eq!(status(&fgd, small.root())["freshness"], "watched");
    assert_eq!(resources::watch_count(&fgd), 1);
}

/// Rewrites app.py through a hard link that is new since the last sweep.
fn write_without_an_event(project: &Project, function: &str) {
    fs::hard_link(project.path("app.py"), project.path("../link.py")).unwrap();
    project.write("../link.py", caller(function));
}

#[test]
fn a_write_through_a_new_outside_hard_link_is_found_by_the_periodic_sweep() {
    let fgd = Fgd::new().with_env("FGD_SWEEP_INTERVAL_S", "1");
    let project = library();
    project.write("app.py", "");
    let mut mcp = connect(&fgd, project.root());
    assert!(callers(&mut mcp).is_empty());
    write_without_an_event(&project, "unseen");
    eventually("the sweep finds it", || {
        callers(&mut mcp) == ["app.py#unseen"]
    });
}

#[test]
fn a_quoted_file_that_changed_without_an_event_is_marked_and_then_indexed() {
    let fgd = Fgd::new();
    let project = library();
    project.write("app.py", caller("before"));
    let mut mcp = connect(&fgd, project.root());
    assert_eq!(callers(&mut mcp), ["app.py#before"]);
    write_without_an_event(&project, "after");
    let answer = ask_for_callers(&mut mcp);
    assert!(warnings(&answer).contains("changed"), "{answer}");
    assert_eq!(callers(&mut mcp), ["app.py#after"]);
}

#[test]
fn a_write_through_one_name_of_a_file_shows_under_its_other_names() {
    let fgd = Fgd::new();
    let project = library();
    project.write("app.py", "");
    project.write("src/keep.py", "");
    let mut mcp = connect(&fgd, project.root());
    assert!(callers(&mut mcp).is_empty());
    fs::hard_link(project.path("app.py"), project.path("src/same.py")).unwrap();
    fs::write(project.path("src/same.py"), caller("inside")).unwrap();
    assert_eq!(callers(&mut mcp), ["app.py#inside", "src/same.py#inside"]);

    fs::hard_link(project.path("app.py"), project.path("../same.py")).unwrap();
    fs::write(project.path("../same.py"), caller("outside")).unwrap();
    assert_eq!(callers(&mut mcp), ["app.py#outside", "src/same.py#outside"]);
}
