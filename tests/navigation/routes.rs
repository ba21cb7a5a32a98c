use serde_json::json;

use super::{Session, column};

const ITEMS: &str = r#"
//- app/__init__.py
//- app/items.py
from fastapi import APIRouter

router = APIRouter(prefix="/items")

@router.get("/{item_id}")
def read_item(item_id: int): ...

@router.post("/", name="create")
def add_item(): ...
//- app/main.py
from fastapi import FastAPI
from . import items

app = FastAPI()
app.include_router(items.router, prefix="/api")
//- web/items.ts
export function add() {
  return fetch("/api/items", { method: "POST" });
}
"#;

#[test]
fn routes_are_listed_whole_and_found_by_words_or_a_request() {
    let mut session = Session::of(ITEMS);
    let expected = "\
2 routes
app/items.py
  5-6 GET /api/items/{item_id}  read_item
  8-9 POST /api/items/  add_item  [create]";
    assert_eq!(session.text.answer("routes", json!({})), expected);
    for (query, handlers) in [
        ("GET /api/items/42", vec!["read_item"]),
        ("/api", vec!["read_item", "add_item"]),
        ("post items", vec!["add_item"]),
        ("DELETE /api/items/42", vec![]),
    ] {
        let answer = session.json.json("routes", json!({"query": query}));
        assert_eq!(column(&answer["routes"], "symbol"), handlers, "{query}");
    }
}

#[test]
fn a_request_is_a_symbol_that_its_clients_call() {
    let mut session = Session::of(ITEMS);
    let question = json!({"symbol": "POST /api/items", "direction": "in"});
    let answer = session.json.json("call_graph", question);
    assert_eq!(column(&answer["definitions"], "symbol"), ["add_item"]);
    assert_eq!(column(&answer["callers"], "file"), ["web/items.ts"]);
}

#[test]
fn an_edited_mount_moves_the_routes_of_another_file() {
    let mut session = Session::of(ITEMS);
    session.json.json("routes", json!({}));
    let main = "from fastapi import FastAPI\nfrom . import items\n\
                FastAPI().include_router(items.router, prefix='/v2')\n";
    session.project.write("app/main.py", main);
    let answer = session.json.json("routes", json!({}));
    let patterns = column(&answer["routes"], "pattern");
    assert_eq!(patterns, ["/v2/items/{item_id}", "/v2/items/"]);
}
