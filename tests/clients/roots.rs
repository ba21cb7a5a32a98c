//! Which project an answer is about.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{FGD_MCP, Fgd, Mcp, Project, Run, tool_count};

fn proxy(fgd: &Fgd) -> Command {
    let mut command = fgd.command(FGD_MCP);
    command.env("FASTGRAPH_FORMAT", "json");
    command
}

fn with_roots(command: &mut Command, roots: Option<&[&str]>) -> Mcp {
    let mut mcp = Mcp::spawn(command);
    mcp.roots = roots.map(|roots| roots.iter().map(|root| uri(root)).collect());
    mcp.initialize(json!({"roots": {"listChanged": true}}));
    mcp
}

fn uri(folder: &str) -> String {
    format!(
        "file:///{}",
        folder
            .replace('\\', "/")
            .trim_start_matches('/')
            .replace(' ', "%20")
    )
}

fn root_of(mcp: &mut Mcp, arguments: Value) -> Value {
    mcp.json("module_cycles", arguments)["root"].take()
}

#[test]
fn the_root_is_the_argument_then_the_activated_one_the_flag_the_variable_the_clients_and_the_repository()
 {
    let fgd = Fgd::new();
    let [argument, activated, flag, variable, clients, around] =
        std::array::from_fn(|_| Project::shop());
    around.commit("start");
    let mut command = proxy(&fgd);
    command.current_dir(around.path("shop"));
    assert_eq!(
        root_of(&mut Mcp::connect(&mut command), json!({})),
        around.root_str()
    );
    let connect = |command: &mut Command| with_roots(command, Some(&[clients.root_str()]));
    assert_eq!(
        root_of(&mut connect(&mut command), json!({})),
        clients.root_str()
    );
    assert_eq!(
        root_of(
            &mut connect(command.env("FASTGRAPH_ROOT", variable.root())),
            json!({})
        ),
        variable.root_str()
    );

    let mut mcp = connect(command.args(["--root", flag.root_str()]));
    assert_eq!(root_of(&mut mcp, json!({})), flag.root_str());
    mcp.answer("activate_project", json!({"root": activated.root()}));
    assert_eq!(
        root_of(&mut mcp, json!({"root": argument.root()})),
        argument.root_str()
    );
    mcp.error(
        "activate_project",
        json!({"root": activated.path("nowhere")}),
    );
    mcp.error("activate_project", json!({"root": ""}));
    assert_eq!(root_of(&mut mcp, json!({})), activated.root_str());
}

#[test]
fn a_change_of_the_clients_roots_is_followed() {
    let fgd = Fgd::new();
    let first = Project::shop();
    let second = Project::new(&[("a folder/a.py", "")]);
    let mut mcp = with_roots(&mut proxy(&fgd), Some(&[first.root_str()]));
    assert_eq!(root_of(&mut mcp, json!({})), first.root_str());
    mcp.roots = Some(vec![uri(second.path("a folder").to_str().unwrap())]);
    mcp.notify("notifications/roots/list_changed", json!({}));
    assert_eq!(root_of(&mut mcp, json!({})), json!(second.path("a folder")));
}

#[test]
fn a_client_that_never_lists_its_roots_is_asked_once_and_answered() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = with_roots(proxy(&fgd).current_dir(shop.root()), None);
    mcp.assert_knows_the_shop();
    mcp.assert_knows_the_shop();
    assert_eq!(
        mcp.unclaimed
            .iter()
            .filter(|message| message["method"] == "roots/list")
            .count(),
        1
    );
}

#[test]
fn roots_that_are_listed_late_serve_the_calls_that_follow() {
    let fgd = Fgd::new();
    let [started_in, listed] = std::array::from_fn(|_| Project::shop());
    let mut mcp = with_roots(proxy(&fgd).current_dir(started_in.root()), None);
    assert_eq!(root_of(&mut mcp, json!({})), started_in.root_str());
    let question = mcp.wait_for(|message| message["method"] == "roots/list");
    let roots = json!({"roots": [{"uri": uri(listed.root_str())}]});
    mcp.send_line(json!({"jsonrpc": "2.0", "id": question["id"], "result": roots}).to_string());
    assert_eq!(root_of(&mut mcp, json!({})), listed.root_str());
}

/// Sends a request of revision 2026-07-28, and repeats it with `roots` as the answer to the
/// server's question, or with no answer.
fn ask_with_roots(mcp: &mut Mcp, method: &str, mut params: Value, roots: Option<&str>) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"},
    });
    let question = mcp.request(method, params.clone());
    assert_eq!(question["resultType"], "input_required", "{question}");
    assert_eq!(question["inputRequests"]["roots"]["method"], "roots/list");
    params["requestState"] = question["requestState"].clone();
    if let Some(root) = roots {
        params["inputResponses"] = json!({"roots": {"roots": [{"uri": uri(root)}]}});
    }
    mcp.request(method, params)
}

#[test]
fn under_the_revision_without_a_handshake_each_call_asks_for_the_roots() {
    let fgd = Fgd::new();
    let [checkout, worktree] = std::array::from_fn(|_| Project::shop());
    let mut mcp = Mcp::spawn(proxy(&fgd).current_dir(checkout.root()));
    let root_in = |content: &Value| {
        serde_json::from_str::<Value>(content[0]["text"].as_str().unwrap()).unwrap()["root"].take()
    };
    for (roots, expected) in [
        (Some(checkout.root_str()), &checkout),
        (Some(worktree.root_str()), &worktree),
        (None, &checkout),
    ] {
        let call = json!({"name": "module_cycles", "arguments": {}});
        let result = ask_with_roots(&mut mcp, "tools/call", call, roots);
        assert_eq!(root_in(&result["content"]), expected.root_str());
        let read = json!({"uri": "fastgraph://overview"});
        let result = ask_with_roots(&mut mcp, "resources/read", read, roots);
        assert_eq!(root_in(&result["contents"]), expected.root_str());
    }
}

#[test]
fn the_home_directory_or_a_placeholder_indexes_nothing_and_says_how_to_name_a_project() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let home = fgd.user_home().to_str().unwrap();
    let connections = [
        Mcp::connect(&mut proxy(&fgd)),
        with_roots(&mut proxy(&fgd), Some(&[home])),
        Mcp::connect(proxy(&fgd).args(["--root", "${workspaceFolder}"])),
        Mcp::connect(proxy(&fgd).current_dir(fgd.user_home().parent().unwrap())),
    ];
    for mut mcp in connections {
        assert_eq!(mcp.tools().len(), tool_count(&[]));
        let error = mcp.error("project_overview", json!({}));
        assert!(error.contains("`root`"), "{error}");
        assert!(
            fgd.status()["projects"]
                .as_array()
                .unwrap()
                .iter()
                .all(|project| project["root"] == shop.root_str())
        );
        mcp.answer("activate_project", json!({"root": shop.root()}));
        mcp.assert_knows_the_shop();
    }
}

#[test]
fn a_root_flag_that_is_no_folder_ends_the_proxy_with_the_reason() {
    let run = Run::of(Fgd::new().command(FGD_MCP).args(["--root", "nowhere"]));
    assert!(
        run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains("nowhere"),
        "{run:?}"
    );
}

#[test]
fn each_connection_has_its_own_root_and_an_answer_about_another_names_it() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let other = Project::new(&[("other.py", "def total(): ...\n")]);
    let mut staying = fgd.mcp(shop.root());
    let mut moving = fgd.mcp(shop.root());
    moving.answer("activate_project", json!({"root": other.root()}));
    assert!(
        moving
            .answer("symbol_info", json!({"symbol": "total"}))
            .contains("other.py")
    );
    staying.assert_knows_the_shop();
    assert!(
        staying
            .answer(
                "symbol_info",
                json!({"symbol": "total", "root": other.root()})
            )
            .contains(other.root_str())
    );
    assert!(
        !staying
            .answer("symbol_info", json!({"symbol": "total"}))
            .contains(shop.root_str())
    );
}

#[test]
fn a_subfolder_narrows_its_project_and_is_no_new_index() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = fgd.mcp(shop.root());
    assert!(
        mcp.answer("code_search", json!({"query": "checkout"}))
            .contains("\napp.py")
    );
    let narrowed = mcp.answer("code_search", json!({"query": "checkout", "root": "tests"}));
    assert!(
        narrowed.contains("test_app.py") && !narrowed.contains("\napp.py"),
        "{narrowed}"
    );
    assert_eq!(fgd.status()["projects"].as_array().unwrap().len(), 1);
}
