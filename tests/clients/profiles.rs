use serde_json::json;

use crate::support::{Fgd, Project};

const LEAN: (&str, &str) = ("FASTGRAPH_PROFILE", "LEAN");
const NO_MEMORY: (&str, &str) = ("FASTGRAPH_MEMORY", "No");

#[test]
fn clients_with_different_profiles_share_one_daemon() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut lean = fgd.mcp_with(shop.root(), &[LEAN, NO_MEMORY]);
    let mut full = fgd.mcp(shop.root());
    assert!(lean.tools().len() < full.tools().len());
    assert_eq!(full.tools().len(), crate::support::tool_count(&[]));
    assert!(
        lean.error("read_code", json!({"target": "total"}))
            .contains("FASTGRAPH_PROFILE=lean")
    );
    assert!(
        lean.error("changes", json!({"since": "start"}))
            .contains("FASTGRAPH_MEMORY")
    );
    full.answer("remember", json!({"anchor": "total", "body": "in cents"}));
    assert!(
        full.answer("impact_analysis", json!({"symbol": "total"}))
            .contains("in cents")
    );
    assert!(
        !lean
            .answer("impact_analysis", json!({"symbol": "total"}))
            .contains("in cents")
    );
    assert_eq!(fgd.log().matches("listens on").count(), 1);
}

#[test]
fn no_text_names_a_tool_that_the_profile_lacks() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    shop.write("schema.sql", "select 1;\n");
    shop.commit("start");
    shop.replace("shop/cart.py", "total", "sum_up");
    for variables in [&[][..], &[LEAN], &[NO_MEMORY], &[LEAN, NO_MEMORY]] {
        let mut mcp = fgd.mcp_with(shop.root(), variables);
        let offered = mcp.tool_names();
        let mut text = format!("{} {}", json!(mcp.tools()), mcp.hello);
        for (tool, arguments) in [
            ("nothing", json!({})),
            ("project_overview", json!({})),
            ("call_graph", json!({"symbol": "zzqx"})),
            ("impact_analysis", json!({"symbol": "checkout"})),
            ("file_deps", json!({"path": "schema.sql"})),
            ("fast_context_search", json!({"query": "zzqx"})),
            ("changes", json!({})),
            ("changes", json!({"since": "never"})),
        ] {
            text += &format!(" {}", mcp.call(tool, arguments).text);
        }
        for tool in fgd_proto::catalogue::all().filter(|tool| !offered.contains(&tool.name.into()))
        {
            assert!(
                !text
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                    .any(|word| word == tool.name),
                "{variables:?} is told of {}: {text}",
                tool.name
            );
        }
    }
}

#[test]
fn the_key_tool_is_listed_only_with_its_backend() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let listed = |variables| {
        fgd.mcp_with(shop.root(), variables)
            .tool_names()
            .contains(&"extract_windsurf_key".into())
    };
    assert!(!listed(&[]) && listed(&[("FC_BACKEND", "windsurf")]));
    fgd.configure("[search]\nbackend = \"windsurf\"\n");
    assert!(listed(&[]) && !listed(&[("FC_HIDE_EXTRACT_WINDSURF_KEY_TOOL", "yes")]));
}

#[test]
fn debug_adds_the_refresh_to_one_connections_answers() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    fgd.run(&["index", shop.root_str()]);
    let refresh = |debug| {
        let variables = [("FASTGRAPH_FORMAT", "json"), ("FASTGRAPH_DEBUG", debug)];
        fgd.mcp_with(shop.root(), &variables)
            .json("module_cycles", json!({}))["refresh"]
            .is_object()
    };
    assert!(refresh("1") && !refresh("0"));
}

#[test]
fn only_the_core_tools_are_marked_as_always_loaded() {
    let fgd = Fgd::new();
    let tools = fgd.mcp(fgd.user_home()).tools();
    let marked: Vec<_> = tools
        .iter()
        .filter(|tool| tool["_meta"]["anthropic/alwaysLoad"] == true)
        .map(|tool| tool["name"].as_str().unwrap())
        .collect();
    assert!(
        marked.contains(&"call_graph") && marked.contains(&"changes"),
        "{marked:?}"
    );
    assert!(!marked.contains(&"list_repos"), "{marked:?}");
}
