//! Following a request down in one call.

use serde_json::json;

use super::{Session, assert_has, column};

fn tags() -> Session {
    let other_users: String = (0..5)
        .map(|n| format!("//- other{n}.go\npackage main\nfunc other{n}() {{ reply() }}\n"))
        .collect();
    Session::of(&format!(
        r#"
//- go.mod
module tags
//- main.go
package main
import "net/http"
func main() {{
	http.HandleFunc("POST /tags", handleAddTag)
}}
func handleAddTag(w http.ResponseWriter, r *http.Request) {{
	deps.Store().AddTag("new")
	reply()
}}
func reply() {{ encode() }}
func encode() {{ println("ok") }}
//- store.go
package main
type Store interface {{ AddTag(name string) }}
type Deps struct {{ store Store }}
var deps Deps
func (d Deps) Store() Store {{ return d.store }}
type sqlStore struct{{}}
func (s sqlStore) AddTag(name string) {{ insert(name) }}
func insert(name string) {{ println("INSERT INTO tag", name) }}
//- web.js
function submit() {{ return fetch("/tags", {{ method: "POST" }}); }}
{other_users}"#
    ))
}

#[test]
fn a_trace_goes_through_interfaces_and_stops_at_helpers() {
    let mut session = tags();
    let arguments = json!({"symbol": "POST /tags", "direction": "out", "source_bytes": 8000});
    let text = session.text.answer("call_graph", arguments);
    assert_has(&text, "registered at main.go:4 ");
    assert_has(&text, "requested from web.js:1 submit");
    let tree = "
  7 sqlStore.AddTag  store.go:7  [through Store]
    7 insert  store.go:8
  8 reply  main.go:10  [helper]
traced to the end";
    assert_has(&text, tree);
    assert_has(&text, "INSERT INTO tag");
    assert!(!text.contains("func encode"), "{text}");
}

#[test]
fn a_trace_crosses_a_request_and_says_where_it_is_cut() {
    let mut session = tags();
    let arguments =
        json!({"symbol": "submit", "direction": "out", "source_bytes": 8000, "depth": 2});
    let steps = &session.json.json("call_graph", arguments.clone())["traces"][0];
    assert_eq!(column(steps, "symbol"), ["handleAddTag", "AddTag", "reply"]);
    assert_eq!(column(steps, "goes_on"), ["false", "true", "false"]);
    let text = session.text.answer("call_graph", arguments);
    assert_has(&text, "the trace was cut");
}

#[test]
fn a_search_that_finds_a_handler_gives_the_call_that_traces_it() {
    let question = json!({"query": "handle add tag", "names": ["handleAddTag"]});
    let text = tags().text.answer("fast_context_search", question);
    assert_has(
        &text,
        "To trace POST /tags: call_graph(symbol=main.go#handleAddTag, direction=out, ",
    );
}

#[test]
fn routes_that_a_query_finds_come_with_the_call_that_traces_one() {
    let mut session = tags();
    let other =
        "package main\nimport \"net/http\"\nfunc init() { http.HandleFunc(\"/\", reply) }\n";
    session.project.write("home.go", other);
    let text = session.text.answer("routes", json!({"query": "tags"}));
    assert_has(&text, "to trace one: call_graph(symbol=HANDLER, ");
}

#[test]
fn a_trace_enters_decorators_and_functions_that_a_library_wraps() {
    let mut session = Session::of(
        r#"
//- views.py
def authorize(view): return check_key(view)
def check_key(view): return print(view)
@authorize
def pause(request): pass
//- comments.ts
import { procedure, useMutation } from "rpc";
const add = procedure.mutation(async (input) => save(input));
function save(input) { console.log(input); }
export function form() { return useMutation(add); }
//- comments.test.ts
describe("form", () => {});
"#,
    );
    let mut trace = |symbol: &str| {
        let arguments = json!({"symbol": symbol, "direction": "out", "source_bytes": 8000});
        session.text.answer("call_graph", arguments)
    };
    assert_has(&trace("pause"), "3 authorize  views.py:1\n    1 check_key");
    let text = trace("form");
    assert_has(&text, "4 add  comments.ts:2\n    2 save");
    assert!(!text.contains("2 definitions"), "{text}");
}
