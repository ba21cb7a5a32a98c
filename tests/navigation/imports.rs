use serde_json::json;

use super::{SHOP, Session, assert_has, column};
use crate::support::Project;

const TANGLE: &str = "
//- app/__init__.py
//- app/a.py
import json
from app.b import (
    beta,
)
from .gone import lost
def alpha(): ...
//- app/b.py
from app.a import alpha
def beta(): ...
//- app/early.py
def go():
    from app.late import stop
//- app/late.py
from app.early import go
def stop(): ...
//- app/model.py
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from app.view import View
class Model: ...
//- app/view.py
from app.model import Model
class View: ...
";

#[test]
fn file_deps_goes_both_ways_and_marks_what_is_not_resolved() {
    let mut session = Session::of(TANGLE);
    let expected = "\
app/a.py
imports 1 from the project
  3 app/b.py  beta
external 2: json, .gone (line 5, not resolved)
imported by 1 file
  app/b.py:1  alpha";
    assert_eq!(
        session.text.answer("file_deps", json!({"path": "a.py"})),
        expected
    );
    let answer = session.json.json("file_deps", json!({"path": "a.py"}));
    assert_eq!(column(&answer["imports"], "text"), ["beta from app.b"]);
    assert_eq!(
        column(&answer["importers"], "import"),
        ["from app.a import alpha"]
    );
}

#[test]
fn cycles_are_kept_apart_by_the_imports_that_close_them() {
    let mut session = Session::of(TANGLE);
    let answer = session.json.json("module_cycles", json!({}));
    assert_eq!(
        (&answer["count"], &answer["cycles"][0]["files"]),
        (&json!(1), &json!(["app/a.py", "app/b.py"]))
    );
    let closing = |kind: &str| {
        answer[kind]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|cycle| column(&cycle["closed_by"], "import"))
            .collect::<Vec<_>>()
    };
    assert_eq!(closing("cycles"), ["from app.a import alpha"]);
    assert_eq!(
        closing("function_level_cycles"),
        ["from app.late import stop"]
    );
    assert_eq!(closing("type_only_cycles"), ["from app.view import View"]);

    session
        .project
        .replace("app/b.py", "from app.a import alpha", "");
    let text = session.text.answer("module_cycles", json!({}));
    assert_has(&text, "no cycles of top-level imports");
    assert_has(
        &text,
        "closed by early.py:2 -> late.py  stop  [function-level]",
    );
}

#[test]
fn a_go_package_is_imported_whole_and_its_files_need_no_import() {
    let mut session = Session::of(
        "//- go.mod\nmodule example.com/app\n//- main.go\npackage main\n\
         import \"example.com/app/db\"\nfunc main() { db.Open() }\n//- db/open.go\npackage db\n\
         func Open() { dial() }\n//- db/dial.go\npackage db\nfunc dial() {}\n",
    );
    assert_eq!(
        column(
            &session.json.json("file_deps", json!({"path": "main.go"}))["imports"],
            "resolves_to"
        ),
        ["db"]
    );
    let text = session.text.answer("file_deps", json!({"path": "dial.go"}));
    assert_has(&text, "its package is imported by 1 file");
    assert_has(&text, "used by 1 file beside it with no import: open.go");
}

#[test]
fn the_overview_looks_inside_a_lone_source_folder_and_follows_edits() {
    let mut session = Session::of(SHOP);
    assert_eq!(
        session.json.json("project_overview", json!({}))["top_level"],
        json!({"shop": 6, "tests": 1})
    );
    session.project.remove("shop");
    session.project.write(
        "src/app/main.py",
        "from app.db.pool import connect\ndef main(): connect()\n",
    );
    session
        .project
        .write("src/app/db/pool.py", "def connect(): ...\n");
    let answer = session.json.json("project_overview", json!({}));
    assert_eq!(answer["layering"], json!({"src/app -> src/app/db": 1}));
    assert_eq!(answer["entry_points"], json!(["src/app/main.py"]));
    assert_eq!(column(&answer["most_used"], "symbol"), ["connect"]);
}

#[test]
fn the_overview_stays_under_two_kilobytes_however_long_the_paths() {
    let project = Project::new(&[]);
    let folder =
        |number: usize| format!("a_folder_with_quite_a_long_name_of_its_own_{}", number % 40);
    for number in 0..40 {
        let imports: String = (1..5)
            .map(|step| {
                format!(
                    "from {}.main import Thing as T{step}\n",
                    folder(number + step)
                )
            })
            .collect();
        project.write(
            &format!("{}/main.py", folder(number)),
            imports + "class Thing: ...\ndef broken(:\n",
        );
    }
    let text = Session::on(project)
        .text
        .answer("project_overview", json!({}));
    assert!(
        text.len() < 2000 && text.contains("entry points") && text.contains("in other folders"),
        "{text}"
    );
}
