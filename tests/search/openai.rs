//! The model loop, through the `openai` backend.

use serde_json::json;

use super::server::{Response, Server};
use super::{assert_has, assert_no_secret, hits, search, search_with, shop};
use crate::support::{Fgd, eventually};

fn greps() -> Response {
    let rg = |pattern| json!({"type": "rg", "pattern": pattern, "path": "/codebase"});
    Response::runs(&[rg("def total"), rg("zeppelin")])
}

fn names_cart() -> Response {
    Response::answers(&[("/codebase/shop/cart.py", "6-9")])
}

#[test]
fn a_model_named_in_the_users_configuration_explores_and_answers() {
    let fgd = Fgd::new();
    let project = shop();
    let server = Server::replying(vec![greps(), names_cart()]);
    let address = format!("base_url = \"{}/v1/\"", server.url);
    fgd.configure(format!(
        "[search]\nbackend = \"openai\"\nmodel = \"tiny\"\napi_key = \"made-up-key\"\n{address}\n"
    ));
    let answer = search(&mut fgd.mcp(project.root()), "where is tax applied");
    assert_eq!(hits(&project, &answer), ["shop/cart.py (L6-9)"]);
    assert_has(
        &answer,
        "6 Cart.total  def total(self):\n\ngrep keywords: def total\n\n\
         [config] tree_depth=3, tree_size=0.",
    );
    assert_has(&answer, "max_turns=3, max_results=10, timeout_ms=30000");

    let [first, second] = &server.requests()[..] else {
        panic!("two requests")
    };
    assert_eq!(
        (&*first.path, &*first.headers["authorization"]),
        ("/v1/chat/completions", "Bearer made-up-key")
    );
    let body = second.json();
    let opening = &first.texts()[1];
    assert!(
        opening.starts_with(
            "Problem Statement: where is tax applied\n\nRepo Map (tree -L 3 /codebase):"
        )
    );
    assert_has(opening, "├── shop\n│   ├── cart.py\n");
    assert_has(opening, "/codebase/shop/pricing.py (L3-6)");
    assert!(
        !opening.contains(project.root_str()) && !opening.contains("scratch"),
        "{opening}"
    );
    assert_eq!(
        (&body["model"], &body["tools"][1]["function"]["name"]),
        (&json!("tiny"), &json!("answer"))
    );
    let call = &body["messages"][2]["tool_calls"][0];
    let result = &body["messages"][3];
    assert_eq!(
        (&result["role"], &result["tool_call_id"]),
        (&json!("tool"), &call["id"])
    );
    assert_has(call["function"]["arguments"].as_str().unwrap(), "def total");
    assert_has(
        &second.texts()[3],
        "<command1_result>\n/codebase/shop/cart.py:6:    def total(self):\n</command1_result>",
    );
}

#[test]
fn the_models_turn_goes_back_as_it_came_and_each_call_gets_a_result() {
    let call = |id, pattern| {
        let arguments =
            json!({"command1": {"type": "rg", "pattern": pattern, "path": "/codebase"}});
        let function = json!({"name": "restricted_exec", "arguments": arguments.to_string()});
        json!({"id": id, "type": "function", "function": function, "extra_content": {"signature": id}})
    };
    let calls = [call("abcDEF123", "def total"), call("abcDEF456", "RATE")];
    let turn = json!({"role": "assistant", "content": null, "reasoning_content": "Look.", "tool_calls": calls});
    let server = Server::replying(vec![Response::chat(turn.clone()), names_cart()]);
    let fgd = Fgd::new();
    let project = shop();
    let mut mcp = fgd.mcp_with(project.root(), &server.as_openai());
    search_with(&mut mcp, json!({"query": "tax", "max_turns": 1}));

    let body = server.requests()[1].json();
    let [_, _, sent, first, last] = &body["messages"].as_array().unwrap()[..] else {
        panic!("no message of the user's follows a tool's: {body}")
    };
    assert_eq!(*sent, turn);
    assert_eq!(
        [&first["tool_call_id"], &last["tool_call_id"]],
        ["abcDEF123", "abcDEF456"]
    );
    assert_has(last["content"].as_str().unwrap(), "RATE = 0.2");
}

#[test]
fn the_question_survives_a_server_that_drops_old_messages() {
    let server = Server::replying(vec![greps(), names_cart()]);
    let fgd = Fgd::new();
    let project = shop();
    search(
        &mut fgd.mcp_with(project.root(), &server.as_openai()),
        "who rounds the tax",
    );
    assert_eq!(server.requests().len(), 2);
    for texts in server.requests().iter().map(|request| request.texts()) {
        assert_has(&texts[0], "who rounds the tax");
        assert!(texts.last().unwrap().ends_with("who rounds the tax"));
    }
}

#[test]
fn a_request_goes_through_the_proxy_of_the_client_that_asks() {
    let fgd = Fgd::new();
    let project = shop();
    for proxy in [(); 2].map(|()| Server::replying(vec![names_cart()])) {
        let variables = [
            ("FC_BACKEND", "openai"),
            ("FC_BASE_URL", "http://model.invalid/v1"),
            ("FC_MODEL", "tiny"),
            ("FC_CACHE_DISABLED", "1"),
            ("http_proxy", &proxy.url),
        ];
        search(&mut fgd.mcp_with(project.root(), &variables), "tax");
        let paths: Vec<_> = proxy
            .requests()
            .into_iter()
            .map(|request| request.path)
            .collect();
        assert_eq!(paths, ["http://model.invalid/v1/chat/completions"]);
    }
}

#[test]
fn every_file_and_range_of_an_answer_is_verified() {
    let claims = [
        ("/codebase/shop/absent.py", "1-2"),
        ("/codebase/../outside.py", "1-1"),
        ("/codebase/.env", "1-1"),
        ("/codebase/docs/pricing.md", "1-1"),
        ("/codebase/shop/pricing.py", "3-900"),
        ("shop/pricing.py", "4-5"),
        ("/codebase/shop/gateway.py", "700-800"),
        ("/codebase/shop/cart.py", "1-1"),
    ];
    let fgd = Fgd::new();
    let project = shop();
    let server = Server::replying(vec![Response::answers(&claims)]);
    project.write("../outside.py", "x = 1\n");
    let arguments = json!({"query": "tax", "max_results": 2, "exclude_paths": ["docs"]});
    let answer = search_with(
        &mut fgd.mcp_with(project.root(), &server.as_openai()),
        arguments,
    );
    assert_eq!(
        hits(&project, &answer),
        ["shop/pricing.py (L3-6)", "shop/gateway.py ()"]
    );
}

#[test]
fn the_last_round_demands_an_answer_and_what_was_read_is_salvaged() {
    let reads = r#"{command1: {type": "readfile", "file": "/codebase/shop/cart.py", start_line: 6, "end_line": 9,},"#;
    let wasted = Response::calls("restricted_exec", r#"{"command1": {}}"#);
    let server = Server::replying(vec![wasted, Response::calls("restricted_exec", reads)]);
    let fgd = Fgd::new();
    let project = shop();
    let answer = search_with(
        &mut fgd.mcp_with(project.root(), &server.as_openai()),
        json!({"query": "tax", "max_turns": 1}),
    );
    assert_has(&answer, "salvaged");
    assert_eq!(hits(&project, &answer), ["shop/cart.py (L6-9)"]);
    let [_, second, last] = &server.requests()[..] else {
        panic!("the wasted round is not counted")
    };
    assert_eq!(second.texts().len(), 4);
    assert_has(&last.texts()[5], "6:    def total(self):");
    assert_has(&last.texts()[5], "Call `answer` now");
}

#[test]
fn each_failure_gives_the_local_results_with_a_code_and_a_hint_and_no_key() {
    let fgd = Fgd::new();
    let project = shop();
    let echo = r#"{"error": {"message": "bad key made-up-key"}}"#;
    for (response, code, attempts) in [
        (
            Response::status(401, echo),
            "AUTH_ERROR: HTTP 401 bad key ***",
            1,
        ),
        (Response::status(403, echo), "AUTH_ERROR", 1),
        (Response::status(413, ""), "PAYLOAD_TOO_LARGE", 1),
        (
            Response::status(400, "the request exceeds the available context size"),
            "PAYLOAD_TOO_LARGE",
            1,
        ),
        (Response::status(429, ""), "RATE_LIMITED", 1),
        (Response::status(503, echo), "SERVER_ERROR", 3),
        (
            Response::status(200, b"\xff<html>".to_vec()),
            "NETWORK_ERROR",
            1,
        ),
        (
            Response::says("I like /codebase/turtles.py"),
            "NO_ANSWER",
            1,
        ),
        (Response::Silence, "TIMEOUT", 1),
    ] {
        let timeout = if matches!(response, Response::Silence) {
            "1000"
        } else {
            "60000"
        };
        let server = Server::replying(vec![response]);
        let variables = [
            server.as_openai(),
            vec![("FC_API_KEY", "made-up-key"), ("FC_TIMEOUT_MS", timeout)],
        ]
        .concat();
        let answer = search(&mut fgd.mcp_with(project.root(), &variables), "tax rounded");
        assert_has(&answer, &format!("these are the local results. {code}"));
        assert_has(&answer, "\n[hint] ");
        assert_no_secret(&answer);
        assert_eq!(hits(&project, &answer)[0], "shop/pricing.py (L3-6)");
        eventually("each attempt is recorded", || {
            server.requests().len() == attempts
        });
    }
    assert_no_secret(&fgd.log());
}

#[test]
fn a_history_that_is_too_large_is_trimmed_and_a_map_that_is_too_large_is_lowered() {
    let fgd = Fgd::new();
    let project = shop();
    (0..200).for_each(|number| project.write(&format!("data/rows/{number:0>180}.txt"), ""));
    let server = Server::replying(vec![
        greps(),
        greps(),
        Response::status(413, ""),
        names_cart(),
    ]);
    let answer = search(
        &mut fgd.mcp_with(project.root(), &server.as_openai()),
        "tax",
    );
    assert_eq!(hits(&project, &answer), ["shop/cart.py (L6-9)"]);
    assert_has(&answer, "tree_depth=2 (lowered from 3 to fit)");
    assert_eq!(
        server
            .requests()
            .iter()
            .map(|request| request.texts().len())
            .collect::<Vec<_>>(),
        [2, 4, 6, 4]
    );
}

#[test]
fn an_answer_is_cached_until_the_project_changes() {
    let fgd = Fgd::new();
    let project = shop();
    let server = Server::replying(vec![names_cart()]);
    let mut mcp = fgd.mcp_with(project.root(), &server.as_openai());
    let mut is_cached = |query| search(&mut mcp, query).contains("cache_hit=true");
    assert_eq!(
        [is_cached("tax"), is_cached("tax"), is_cached("cart")],
        [false, true, false]
    );
    project.append("docs/pricing.md", "More.\n");
    assert_eq!([is_cached("tax"), is_cached("tax")], [false, true]);
    search(
        &mut fgd.mcp_with(
            project.root(),
            &[server.as_openai(), vec![("FC_CACHE_DISABLED", "Yes")]].concat(),
        ),
        "tax",
    );
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn a_search_reports_progress_and_hangs_up_when_cancelled() {
    let fgd = Fgd::new();
    let project = shop();
    fgd.run(&["index", project.root_str()]);
    let server = Server::replying(vec![greps(), Response::Silence, names_cart()]);
    let mut mcp = fgd.mcp_with(
        project.root(),
        &[server.as_openai(), vec![("FC_TIMEOUT_MS", "300000")]].concat(),
    );
    let call = mcp.start_call("fast_context_search", json!({"query": "tax"}));
    mcp.wait_for(|message| message["method"] == "notifications/progress");
    eventually("the model is asked again", || server.requests().len() == 2);
    mcp.cancel(call);
    // The server takes no other request until the silent one is dropped.
    assert_eq!(
        hits(&project, &search(&mut mcp, "cart")),
        ["shop/cart.py (L6-9)"]
    );
}

#[test]
fn settings_that_make_no_sense_are_named() {
    let fgd = Fgd::new();
    let project = shop();
    for (variables, cause) in [
        (
            &[("FC_BACKEND", "oracle")][..],
            "Use local, openai or windsurf",
        ),
        (&[("FC_BACKEND", "openai")], "needs FC_BASE_URL"),
    ] {
        assert_has(
            &fgd.mcp_with(project.root(), variables)
                .error("fast_context_search", json!({"query": "tax"})),
            cause,
        );
    }
}
