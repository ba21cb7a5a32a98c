use serde_json::json;

use crate::support::{Fgd, Project, tool_count};

#[test]
fn the_file_gives_defaults_and_a_clients_environment_wins() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    fgd.configure(
        "[tools]\nformat = \"json\"\nprofile = \"lean\"\n[daemon]\nalways_sweep = true\n",
    );
    let mut mcp = fgd.mcp(shop.root());
    assert_eq!(
        mcp.json("call_graph", json!({"symbol": "total"}))["symbol"],
        "total"
    );
    assert!(!mcp.tool_names().contains(&"read_code".into()));
    assert!(
        fgd.mcp_with(shop.root(), &[("FASTGRAPH_PROFILE", "full")])
            .tool_names()
            .contains(&"read_code".into())
    );
    assert_eq!(fgd.status()["projects"][0]["freshness"], "swept");
}

#[test]
fn a_mistake_names_its_line_and_quotes_no_key() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    for (text, expected) in [
        (
            "[daemon]\nthreads = 2\nthreds = 3\n",
            "line 3: unknown field `threds`",
        ),
        (
            "\n[tools]\n\nprofile = \"tiny\"\n",
            "line 4: unknown variant `tiny`",
        ),
        ("[daemon]\nthreads = 0\n", "line 2"),
        ("[search]\napi_key = \"made-up-key\n", "line 2"),
    ] {
        fgd.configure(text);
        let run = fgd.try_run(&["index", shop.root_str()]);
        assert!(
            run.code == Some(3) && run.stderr.contains(expected) && !run.stderr.contains("made-up"),
            "{run:?}"
        );
        let mut mcp = fgd.mcp(shop.root());
        assert_eq!(mcp.tools().len(), tool_count(&[]));
        assert!(mcp.error("project_overview", json!({})).contains(expected));
    }
}

#[test]
fn the_file_may_be_saved_as_editors_save_it() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let text = "\u{feff}# réglages\r\n[tools]\r\nprofile = \"lean\"";
    for bytes in [
        text.into(),
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    ] {
        fgd.configure(bytes);
        assert_eq!(
            fgd.mcp(shop.root()).tools().len(),
            tool_count(&[("FASTGRAPH_PROFILE", "lean")])
        );
    }
}

#[test]
fn the_documented_example_is_valid() {
    let fgd = Fgd::new();
    let page = include_str!("../../docs/configuration.md");
    fgd.configure(
        page.split("```toml")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap(),
    );
    fgd_client::Config::load(&fgd.paths()).unwrap();
}

#[test]
fn a_configured_key_is_not_sent_to_another_address() {
    let fgd = Fgd::new();
    fgd.configure("[search]\nbase_url = \"https://one.example/v1\"\napi_key = \"made-up-key\"\n");
    let config = fgd_client::Config::load(&fgd.paths()).unwrap();
    assert_eq!(config.complete([].into())["FC_API_KEY"], "made-up-key");
    let elsewhere =
        config.complete([("FC_BASE_URL".into(), "https://two.example/v1".into())].into());
    assert!(!elsewhere.contains_key("FC_API_KEY"));
}
