//! `code_search` for names: whole, half-typed, and of files.

use serde_json::{Value, json};

use super::assert_has;
use crate::support::{Fgd, Project};

const FORMS: &str = r#"
//- site/forms.py
GracePeriod = 3

class Form:
    def is_valid(self): ...
    def is_valid_for_upload(self): ...
    def full_clean(self): ...

def expire(age):
    print("GracePeriod has passed")
    return age > GracePeriod
//- site/values.py
def val(full, cl):
    "Is val full, or cl?"
"#;

/// The first row of each answer.
fn first_rows<const N: usize>(calls: [Value; N]) -> [String; N] {
    let fgd = Fgd::new();
    let project = Project::from_fixture(FORMS);
    let mut mcp = fgd.mcp(project.root());
    calls.map(|arguments| {
        let answer = mcp.answer("code_search", arguments);
        answer.lines().skip(1).take(2).collect()
    })
}

#[test]
fn a_half_typed_name_finds_its_shortest_completion_first() {
    let [valid, clean, qualified] =
        first_rows(["is_val", "full_cl", "Form.FULL"].map(|query| json!({"query": query})));
    assert_has(&valid, "4 Form.is_valid ");
    assert_has(&clean, "Form.full_clean");
    assert_has(&qualified, "Form.full_clean");
}

#[test]
fn a_use_of_a_name_is_quoted_rather_than_a_string_that_holds_it() {
    let [row] = first_rows([json!({"query": "GracePeriod", "kind": "function"})]);
    assert_has(&row, "return age > GracePeriod");
}

#[test]
fn the_kind_module_finds_source_files() {
    let [row] = first_rows([json!({"query": "value", "kind": "module"})]);
    assert_has(&row, "site/values.py  1 values");
}
