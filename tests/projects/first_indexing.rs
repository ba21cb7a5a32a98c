//! Answers while an index is being built or is catching up.

use super::*;
use crate::support::eventually;

const FILES: usize = 400;

/// Asks without waiting until an answer is complete. Every earlier one must say that it is not.
fn assert_each_answer_is_whole_or_marked(fgd: &Fgd, project: &Project, version: &str) {
    let impatient = [
        ("FASTGRAPH_FORMAT", "json"),
        ("FASTGRAPH_INDEX_BUDGET_S", "0.01"),
    ];
    let mut mcp = fgd.mcp_with(project.root(), &impatient);
    let mut gave_a_count = false;
    eventually("an answer is complete", || {
        let reply = mcp.call("call_graph", json!({"symbol": "target", "direction": "in"}));
        if reply.text.contains("incomplete") {
            gave_a_count |= reply.text.contains("files are still being indexed");
            return false;
        }
        let answer: Value = serde_json::from_str(&reply.text).unwrap();
        assert_eq!(answer["total"], FILES, "{}", reply.text);
        assert!(
            answer["callers"][0]["symbol"]
                .as_str()
                .unwrap()
                .starts_with(version),
            "{answer}"
        );
        true
    });
    assert!(gave_a_count);
}

#[test]
fn during_first_indexing_and_catch_up_an_answer_is_marked_incomplete_with_the_files_left() {
    let fgd = Fgd::new();
    let project = library();
    fgd.configure("[daemon]\nthreads = 1\n");
    write_crowd(&project, FILES, "first");
    assert_each_answer_is_whole_or_marked(&fgd, &project, "first");
    fgd.stop();
    write_crowd(&project, FILES, "second");
    assert_each_answer_is_whole_or_marked(&fgd, &project, "second");
    assert_equals_a_clean_build(&fgd, project.root());
}

#[test]
fn kills_at_random_points_of_indexing_end_in_a_clean_build() {
    let fgd = Fgd::new();
    let project = library();
    let mut random = fastrand::Rng::with_seed(7);
    for version in 0..6 {
        write_crowd(
            &project,
            FILES / 4 + 30 * version,
            &format!("v{}", version / 2),
        );
        connect(&fgd, project.root())
            .answer("activate_project", json!({"root": project.root_str()}));
        std::thread::sleep(std::time::Duration::from_millis(random.u64(..900)));
        fgd.kill();
    }
    assert_equals_a_clean_build(&fgd, project.root());
    assert!(
        problems(&fgd, project.root()).is_empty(),
        "a kill blames no file"
    );
}
