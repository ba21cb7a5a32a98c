use serde_json::json;

use super::{Session, assert_has, column};
use crate::support::Project;

/// Well under the 25,000 tokens at which clients refuse an answer.
const MAX_ANSWER_BYTES: usize = 48_000;

fn project_with_callers(files: usize, each: usize) -> Project {
    let project = Project::new(&[("core.py", "def hot(): ...\n")]);
    for file in 0..files {
        let callers: String = (0..each)
            .map(|caller| format!("def use_{file}_{caller}(): hot()\n"))
            .collect();
        project.write(
            &format!("users/m{file}.py"),
            format!("from core import hot\n{callers}"),
        );
    }
    project
}

#[test]
fn fifty_thousand_callers_give_a_capped_answer_with_the_total_and_an_offset() {
    let mut session = Session::on(project_with_callers(50, 1000));
    let first = session
        .text
        .answer("call_graph", json!({"symbol": "hot", "direction": "in"}));
    assert_has(&first, "50000 callers, 30 shown");
    assert_has(&first, "more: offset=30");
    for tool in ["call_graph", "impact_analysis"] {
        let arguments = json!({"symbol": "hot", "limit": 1_000_000});
        let text = session.text.answer(tool, arguments.clone());
        assert!(
            text.len() <= MAX_ANSWER_BYTES && text.contains("50000") && text.contains("offset="),
            "{text}"
        );
        assert!(session.json.json(tool, arguments).to_string().len() <= MAX_ANSWER_BYTES);
    }
    let last = session.json.json(
        "call_graph",
        json!({"symbol": "hot", "direction": "in", "offset": 49_999}),
    );
    assert_eq!(last["count"], 1);
    assert_eq!(last["uses"][0]["use"], "import");
}

#[test]
fn following_the_offsets_gives_every_row_once_also_when_bytes_cut_the_pages() {
    let mut session = Session::on(project_with_callers(70, 10));
    let lists = [
        (
            "call_graph",
            json!({"symbol": "hot", "direction": "in", "limit": 5000}),
            "/callers",
            "symbol",
            700,
        ),
        (
            "impact_analysis",
            json!({"symbol": "hot", "limit": 5000}),
            "/impact/HIGH",
            "name",
            700,
        ),
        (
            "file_deps",
            json!({"path": "core.py"}),
            "/importers",
            "file",
            70,
        ),
        (
            "read_code",
            json!({"target": "users/m1.py", "structure": true, "limit": 3}),
            "/symbols",
            "symbol",
            10,
        ),
        (
            "code_search",
            json!({"query": "use", "kind": "function", "limit": 5000}),
            "/results",
            "symbol",
            700,
        ),
    ];
    for (tool, mut arguments, list, key, total) in lists {
        let mut rows = Vec::new();
        let mut pages = 0;
        while pages == 0 || !arguments["offset"].is_null() {
            let page = session.json.json(tool, arguments.clone());
            rows.extend(column(page.pointer(list).unwrap(), key));
            (arguments["offset"], pages) = (page["next_offset"].clone(), pages + 1);
        }
        let given = rows.len();
        rows.sort();
        rows.dedup();
        assert!(
            pages > 1 && given == total && rows.len() == total,
            "{tool}: {pages} pages, {given} rows"
        );
    }
}

#[test]
fn long_lines_and_long_files_stay_within_the_cap() {
    let line = format!("def wide(): return hot(), '{}'\n", "\\\"漢".repeat(100_000));
    let project = Project::new(&[
        ("wide.py", &format!("def hot(): ...\n{line}")),
        ("long.txt", &"row\n".repeat(300_000)),
    ]);
    let mut session = Session::on(project);
    assert!(
        session
            .text
            .answer("call_graph", json!({"symbol": "hot"}))
            .len()
            < 600
    );
    assert_has(
        &session.text.answer("read_code", json!({"target": "wide"})),
        "(line 2 is cut after",
    );
    assert_has(
        &session
            .text
            .answer("read_code", json!({"target": "long.txt"})),
        "the rest is long.txt:401-300000",
    );
    for target in ["wide", "long.txt:1-300000"] {
        let answer = session.json.json("read_code", json!({"target": target}));
        assert!(
            answer["truncated"] == true
                && answer.get("cut").is_none()
                && answer.to_string().len() <= MAX_ANSWER_BYTES
        );
    }
}

#[test]
fn a_very_long_chain_that_starts_in_a_dependency_is_indexed() {
    let step = |number: u32| format!("def step_{number}(): return step_{}()\n", number - 1);
    let steps: String = (1..=1000).map(step).collect();
    let mut session = Session::of(&format!(
        "//- app.py\nimport boxes\nclass Cart:\n    def total(self): ...\n\
         def step_0(): return boxes.wrap(Cart())\n{steps}step_1000().total()\n"
    ));
    let question = json!({"symbol": "Cart.total", "direction": "in"});
    let answer = session.json.json("call_graph", question);
    assert_eq!(answer["unresolved_total"], 1);
}
