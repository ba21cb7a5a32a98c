//! `code_search` in the place of grep.

use serde_json::json;

use super::{Session, assert_has, column};

const CLIENT: &str = r#"
//- src/client.py
def me():
    return get("api/me")

def members():
    return get("api/members")
password = "hunter2hunter2"
//- src/[id]/query.sql
SELECT 1 FROM tag WHERE id = ?;
//- tests/test_client.py
def test_me(): get("api/me")
//- .tool/state.json
{"token": "api/me"}
"#;

#[test]
fn text_is_found_as_written_even_inside_words() {
    let mut session = Session::of(CLIENT);
    let expected = "\
3 matching lines in 2 files
src/client.py
  2 me  return get(\"api/me\")
  5 members  return get(\"api/members\")
tests/test_client.py
  1 def test_me(): get(\"api/me\")";
    for arguments in [
        json!({"query": "api/me"}),
        json!({"query": "\"pi/me\""}),
        json!({"query": "(\"api/m", "mode": "text"}),
    ] {
        assert_eq!(session.text.answer("code_search", arguments), expected);
    }
    let page = json!({"query": "api/me", "offset": 1, "limit": 1});
    let page = session.json.json("code_search", page);
    assert_eq!(column(&page["results"], "line"), ["5"]);
    assert_eq!(page["next_offset"], 2);
}

#[test]
fn a_path_narrows_a_regular_expression() {
    let mut session = Session::of(CLIENT);
    session
        .project
        .write("src/saved.txt", "\u{feff}one\r\napi/me\r\n");
    for (query, path, files) in [
        (
            r"api/me\b",
            "*.py",
            vec!["src/client.py", "tests/test_client.py"],
        ),
        (r"api/me\b", "!src", vec!["tests/test_client.py"]),
        (
            r"(?i)from \w+ where",
            "src/[id]",
            vec!["src/[id]/query.sql"],
        ),
        ("^api/me$", "src", vec!["src/saved.txt"]),
    ] {
        let arguments = json!({"query": query, "mode": "regex", "path": path});
        let answer = session.json.json("code_search", arguments);
        assert_eq!(column(&answer["results"], "file"), files, "{query} {path}");
    }
    for (arguments, cause) in [
        (json!({"query": "(", "mode": "regex"}), "unclosed group"),
        (json!({"query": "me", "path": "nowhere"}), "No file fits"),
    ] {
        assert_has(&session.text.error("code_search", arguments), cause);
    }
}

#[test]
fn a_pattern_cannot_spell_out_a_credential() {
    let mut session = Session::of(CLIENT);
    for query in ["hunter2", "token"] {
        let arguments = json!({"query": query, "mode": "regex"});
        let answer = session.text.answer("code_search", arguments);
        assert_has(&answer, "no line matches");
    }
}
