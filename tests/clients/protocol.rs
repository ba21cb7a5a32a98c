use std::io::Read;

use serde_json::{Value, json};

use crate::support::{FGD_MCP, Fgd, Mcp, Project, SilentRegistry, tool_count};

#[test]
fn the_handshake_and_the_tool_list_need_no_daemon_and_are_small() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = fgd.mcp(shop.root());
    let list = mcp.request("tools/list", json!({}));
    assert_eq!(list["tools"].as_array().unwrap().len(), tool_count(&[]));
    let size = list.to_string().len();
    assert!(size < 11_000, "{size}");
    let mut lean = fgd.mcp_with(shop.root(), &[("FASTGRAPH_PROFILE", "lean")]);
    let size = lean.request("tools/list", json!({})).to_string().len();
    assert!(size < 5_000, "{size}");
    assert!(mcp.hello["instructions"].as_str().unwrap().len() <= 1500);
    assert!(!fgd.home().exists());
}

#[test]
fn schemas_suit_the_strictest_client() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    for tool in fgd
        .mcp_with(shop.root(), &[("FC_BACKEND", "windsurf")])
        .tools()
    {
        let schema = &tool["inputSchema"];
        assert_eq!(schema["type"], "object");
        for property in schema["properties"].as_object().unwrap().values() {
            let kind = property["type"].as_str().unwrap();
            assert!(
                ["string", "integer", "boolean"].contains(&kind)
                    || property["items"] == json!({"type": "string"})
            );
            let plain = [
                "type",
                "description",
                "default",
                "enum",
                "items",
                "minimum",
                "maximum",
            ];
            assert!(
                property
                    .as_object()
                    .unwrap()
                    .keys()
                    .all(|key| plain.contains(&key.as_str())),
                "{property}"
            );
        }
        let writes = ["remember", "forget", "checkpoint", "rename"]
            .contains(&tool["name"].as_str().unwrap());
        assert_eq!(tool["annotations"]["readOnlyHint"], !writes);
    }
}

#[test]
fn nulls_blanks_and_quoted_values_are_read_as_a_model_means_them() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = fgd.mcp(shop.root());
    let plain = mcp.answer(
        "call_graph",
        json!({"symbol": "total", "direction": "in", "depth": 2}),
    );
    let loose = json!({"symbol": "total", "direction": "IN", "depth": "2", "limit": null, "to": "", "root": null, "offset": 0.0});
    assert_eq!(mcp.answer("call_graph", loose), plain);
}

#[test]
fn a_bad_call_names_its_cause_and_the_connection_lives() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = fgd.mcp(shop.root());
    for (tool, arguments, expected) in [
        (
            "callgraph",
            json!({}),
            "no tool `callgraph`. The tools are: fast_context_search",
        ),
        ("call_graph", json!({}), "needs `symbol`"),
        (
            "call_graph",
            json!({"name": "total"}),
            "no parameter `name`. It takes: symbol",
        ),
        ("call_graph", json!({"symbol": 5}), "takes a string, not 5"),
        (
            "call_graph",
            json!({"symbol": "total", "depth": -1}),
            "0 or more, not -1",
        ),
        (
            "call_graph",
            json!({"symbol": "total", "direction": "up"}),
            "one of in, out, both",
        ),
        (
            "fast_context_search",
            json!({"query": "x", "max_results": 31}),
            "from 1 to 30",
        ),
        (
            "call_graph",
            json!({"symbol": "x".repeat(2 << 20)}),
            "the limit is 1 MiB",
        ),
        (
            "call_graph",
            json!({"symbol": "total", "root": shop.path("nowhere")}),
            "does not exist",
        ),
    ] {
        let error = mcp.error(tool, arguments);
        assert!(error.contains(expected) && error.len() < 600, "{error}");
    }
    mcp.assert_knows_the_shop();
}

#[test]
fn malformed_input_gets_an_error_and_the_connection_lives() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    fgd.configure("[daemon]\nlog_level = \"debug\"\n");
    let mut mcp = Mcp::spawn(
        fgd.command(FGD_MCP)
            .env("RUST_LOG", "trace")
            .current_dir(shop.root()),
    );
    mcp.notify("notifications/initialized", json!({}));
    let early = mcp.start("no/such/method", json!({}));
    assert!(mcp.reply_to(early)["error"].is_object());
    mcp.initialize(json!({}));

    let overlong = vec![b'x'; 17 << 20];
    let lines: [(&[u8], i32); 6] = [
        (b"not json", -32700),
        (b"\xff\xfe", -32700),
        (b"[]", -32600),
        (br#"{"id":"a","method":"ping"}"#, -32600),
        (
            br#"{"jsonrpc":"2.0","id":"b","method":"no/such/method"}"#,
            -32601,
        ),
        (&overlong, -32600),
    ];
    for (line, code) in lines {
        mcp.send_line(line);
        assert_eq!(
            mcp.wait_for(|message| message["error"].is_object())["error"]["code"],
            code
        );
    }
    mcp.send_line("");
    mcp.notify("notifications/unheard-of", json!({}));
    mcp.assert_knows_the_shop();
    let is_progress = |message: &Value| message["method"] == "notifications/progress";
    assert!(mcp.unclaimed.iter().all(is_progress), "{:?}", mcp.unclaimed);
}

#[test]
fn a_client_without_a_handshake_is_served() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = Mcp::spawn(fgd.command(FGD_MCP).current_dir(shop.root()));
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"},
    });
    let result = mcp.request(
        "tools/call",
        json!({"name": "symbol_info", "arguments": {"symbol": "total"}, "_meta": meta}),
    );
    assert!(
        result["content"][0]["text"]
            .as_str()
            .unwrap()
            .contains("cart.py"),
        "{result}"
    );
}

#[test]
fn a_slow_call_holds_up_no_other_and_cancelling_stops_its_work() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let registry = SilentRegistry::new();
    let mut mcp = fgd.mcp_with(
        shop.root(),
        &[("UNDERSTAND_QUICKLY_REGISTRY", &registry.url())],
    );
    fgd.configure("[daemon]\nlog_level = \"debug\"\n");
    let slow = mcp.start_call("list_repos", json!({}));
    let mut request = registry.next_request();
    mcp.assert_knows_the_shop();
    mcp.cancel(slow);
    assert_eq!(request.read(&mut [0]).unwrap_or(0), 0);
    // The daemon hangs up on a timeout too, so the log must say which it was.
    crate::support::eventually("the work has ended", || {
        fgd.log().contains("list_repos was cancelled")
    });
    mcp.assert_knows_the_shop();
}

#[test]
#[cfg(unix)]
fn progress_reaches_the_client_and_only_rises() {
    use fgd_proto::rpc::event::Kind;
    use fgd_proto::rpc::{Answer, Progress};

    let fgd = Fgd::new();
    let shop = Project::shop();
    let step = |(done, total)| {
        Kind::Progress(Progress {
            done,
            total,
            message: "reading".into(),
        })
    };
    let events = [(0, 0), (5, 9), (5, 9), (1, 3)]
        .map(step)
        .into_iter()
        .chain([Kind::Answer(Answer::default())]);
    let _daemon =
        crate::daemon::scripted::Scripted::start(&fgd, fgd_proto::VERSION, events.collect());
    let mut mcp = fgd.mcp(shop.root());
    let call = mcp.start_call("reindex", json!({}));
    mcp.finish_call(call);
    let reports: Vec<_> = mcp
        .unclaimed
        .iter()
        .map(|report| &report["params"])
        .collect();
    assert_eq!(reports.len(), 4, "all come before the answer");
    assert_eq!(
        (&reports[1]["progressToken"], &reports[1]["total"]),
        (&json!(call), &json!(9.0))
    );
    assert!(reports.is_sorted_by(|one, next| one["progress"].as_f64() < next["progress"].as_f64()));
}

#[test]
fn the_resource_is_the_overview_and_the_prompt_is_the_instructions() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = fgd.mcp(shop.root());
    let uri = mcp.request("resources/list", json!({}))["resources"][0]["uri"].take();
    assert_eq!(uri, "fastgraph://overview");
    let content = mcp.request("resources/read", json!({"uri": uri}))["contents"][0].take();
    assert_eq!(content["mimeType"], "application/json");
    assert_eq!(
        serde_json::from_str::<Value>(content["text"].as_str().unwrap()).unwrap()["languages"]["python"],
        4
    );

    assert_eq!(
        mcp.request("prompts/list", json!({}))["prompts"][0]["name"],
        "fastgraph-workflow"
    );
    let prompt = mcp.request("prompts/get", json!({"name": "fastgraph-workflow"}));
    assert_eq!(
        prompt["messages"][0]["content"]["text"],
        mcp.hello["instructions"]
    );
}
