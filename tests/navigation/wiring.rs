//! What frameworks do, as the navigation tools show it.

use serde_json::json;

use super::{Session, assert_has, column};

const API: &str = r#"
//- api/__init__.py
//- api/main.py
from fastapi import Depends, FastAPI
from api.store import open_store, save

app = FastAPI()

@app.post("/api/items")
def create_item(store=Depends(open_store)):
    return save(store)

@app.get("/health")
def health(): ...
//- api/store.py
from sqlalchemy.orm import DeclarativeBase

class Item(DeclarativeBase):
    price = 0

def connect(): ...

def open_store():
    return connect()

def save(store):
    return Item()
//- web/Sidebar/Main.tsx
export function Main() {}
//- tests/test_items.py
from unittest.mock import patch
from fastapi.testclient import TestClient
from api.main import app

def test_create():
    with patch("api.store.save"):
        TestClient(app).post("/api/items")

def test_untyped(cache):
    cache.post("/api/items")
"#;

#[test]
fn a_request_is_traced_from_its_senders_to_the_bottom() {
    let mut session = Session::of(API);
    let request = json!({"symbol": "POST /api/items"});
    let answer = session.json.json("call_graph", request.clone());
    let callers = &answer["in"]["callers"];
    assert_eq!(column(callers, "symbol"), ["test_create"]);
    assert_eq!(column(callers, "via"), ["framework"]);
    assert_eq!(column(callers, "rule"), ["fastapi"]);
    assert_eq!(
        column(&answer["in"]["unresolved"], "symbol"),
        ["test_untyped"]
    );
    assert_eq!(
        column(&answer["out"]["callees"], "symbol"),
        ["open_store", "save", "connect", "Item"]
    );
    let text = session.text.answer("call_graph", request);
    assert_has(&text, "\nhandles POST /api/items\n1 caller\n");
    assert_has(&text, "-> open_store (api/store.py:8, via fastapi)");
}

#[test]
fn depth_and_paths_go_through_frameworks() {
    let mut session = Session::of(API);
    let upward = json!({"symbol": "connect", "direction": "in", "depth": 3});
    assert_eq!(
        column(
            &session.json.json("call_graph", upward)["callers"],
            "symbol"
        ),
        ["open_store", "create_item", "test_create"]
    );
    let path = json!({"symbol": "test_create", "to": "connect"});
    assert_eq!(
        column(&session.json.json("call_graph", path)["paths"][0], "via"),
        ["framework", "framework", "resolved"]
    );
}

#[test]
fn a_handler_is_never_said_to_have_no_callers_and_a_field_has_uses() {
    let mut session = Session::of(API);
    for tool in ["call_graph", "impact_analysis", "references"] {
        let text = session.text.answer(tool, json!({"symbol": "health"}));
        assert_has(&text, "handles GET /health\n");
        assert_has(&text, "\nno proved ");
        assert_has(&text, "it can also be run without being named");
    }
    assert_eq!(
        session
            .text
            .answer("call_graph", json!({"symbol": "price"})),
        "Item.price  field  api/store.py:4\nno uses\nthe direct uses are complete: checked every \
         occurrence of `price` in the project's code, and none is in doubt\n\
         its file is imported by api/main.py"
    );
}

#[test]
fn a_string_that_a_framework_follows_is_a_reference_and_no_mention() {
    let answer = Session::of(API)
        .json
        .json("references", json!({"symbol": "save"}));
    let rows = answer["references"].as_array().unwrap();
    let patched = rows.iter().find(|row| row["via"] == "framework").unwrap();
    assert_eq!(patched["rule"], "mock");
    assert_eq!(patched["line"], 6);
    assert_eq!(answer["mentions_total"], 0);
}

#[test]
fn the_overview_names_frameworks_routes_models_and_the_real_entry_point() {
    let answer = Session::of(API).json.json("project_overview", json!({}));
    assert_eq!(answer["frameworks"], json!(["fastapi"]));
    assert_eq!(answer["routes"], json!({"/api": 1, "/health": 1}));
    assert_eq!(column(&answer["models"], "symbol"), ["Item"]);
    assert_eq!(answer["entry_points"], json!(["api/main.py"]));

    let blinker = "//- app.py\nfrom blinker import signal\nstarted = signal('a')\nstarted.send()\n";
    let answer = Session::of(blinker)
        .json
        .json("project_overview", json!({}));
    assert!(!answer.to_string().contains("django"), "{answer}");
}
