//! From the disk to an answer: freshness, roots, awkward files, storage and confinement.

mod awkward_files;
mod confinement;
mod dependencies;
mod first_indexing;
mod freshness;
mod half_done;
mod large_shapes;
#[cfg(target_os = "linux")]
mod lost_events;
#[cfg(target_os = "linux")]
mod mounts;
#[cfg(target_os = "linux")]
mod resources;
mod roots;
mod saved_forms;
mod storage;

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Fgd, Mcp, Project};

const LIBRARY: &str = "def target():\n    pass\n";

/// A project whose lib.py defines `target`.
fn library() -> Project {
    Project::new(&[("lib.py", LIBRARY)])
}

/// A module whose one function calls `target`.
fn caller(name: &str) -> String {
    format!("from lib import target\n\ndef {name}():\n    target()\n")
}

/// A library with so many callers that indexing them takes a while. `version` changes every one of
/// them.
fn write_crowd(project: &Project, files: usize, version: &str) {
    for file in 0..files {
        let step = |step| {
            format!("def step_{file}_{step}(a, b):\n    return [step_{file}_0(a + 1, b[{step}])]\n")
        };
        let steps: String = (0..40).map(step).collect();
        project.write(
            &format!("crowd/part{}/m{file}.py", file % 16),
            caller(&format!("{version}_{file}")) + &steps,
        );
    }
}

/// The callers of `target` as `path#name`, sorted, from an answer that claims to be complete.
#[track_caller]
fn callers(mcp: &mut Mcp) -> Vec<String> {
    let answer = ask_for_callers(mcp);
    assert!(!warnings(&answer).contains("incomplete"), "{answer}");
    let row = |row: &Value| {
        format!(
            "{}#{}",
            row["file"].as_str().unwrap(),
            row["symbol"].as_str().unwrap()
        )
    };
    let mut callers: Vec<_> = answer["callers"]
        .as_array()
        .into_iter()
        .flatten()
        .map(row)
        .collect();
    callers.sort();
    callers
}

#[track_caller]
fn ask_for_callers(mcp: &mut Mcp) -> Value {
    mcp.json(
        "call_graph",
        json!({"symbol": "lib.py#target", "direction": "in"}),
    )
}

fn warnings(answer: &Value) -> String {
    answer["warnings"].to_string()
}

fn knows(mcp: &mut Mcp, symbol: &str) -> bool {
    !mcp.call("symbol_info", json!({"symbol": symbol})).is_error
}

/// A connection with JSON answers that waits for indexing however slow the machine is.
fn connect(fgd: &Fgd, root: &Path) -> Mcp {
    fgd.mcp_with(
        root,
        &[
            ("FASTGRAPH_FORMAT", "json"),
            ("FASTGRAPH_INDEX_BUDGET_S", "100"),
        ],
    )
}

/// Runs a test on a daemon that watches, where the system allows, and on one that sweeps.
fn watched_and_swept(test: impl Fn(&Fgd)) {
    test(&Fgd::new());
    test(&Fgd::new().with_env("FGD_SWEEP", "1"));
}

#[track_caller]
fn index(fgd: &Fgd, root: &Path) {
    fgd.run(&["index", root.to_str().unwrap()]);
}

#[track_caller]
fn status(fgd: &Fgd, root: &Path) -> Value {
    let report: Value =
        serde_json::from_str(&fgd.run(&["status", "--json", root.to_str().unwrap()])).unwrap();
    report["projects"][0].clone()
}

/// What status says is wrong with files, as `path: reason`.
fn problems(fgd: &Fgd, root: &Path) -> Vec<String> {
    let line = |problem: &Value| {
        format!(
            "{}: {}",
            problem["path"].as_str().unwrap(),
            problem["reason"].as_str().unwrap()
        )
    };
    status(fgd, root)["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

fn project_count(fgd: &Fgd) -> usize {
    fgd.status()["projects"].as_array().unwrap().len()
}

#[track_caller]
fn exported_calls(fgd: &Fgd, root: &Path) -> String {
    fgd.run(&[
        "export",
        "--format",
        "calls",
        "--root",
        root.to_str().unwrap(),
    ])
}

#[track_caller]
fn assert_equals_a_clean_build(fgd: &Fgd, root: &Path) {
    let calls = exported_calls(fgd, root);
    assert!(
        !calls.is_empty() && calls == exported_calls(&Fgd::new(), root),
        "the index differs from a clean build"
    );
}
