//! The answers of the four tools.

use serde_json::{Value, json};

use super::{connect, entry, registry};
use crate::history::rows;
use crate::support::{Fgd, Mcp, Project};

fn small_graph() -> Value {
    json!({"nodes": [{"id": "n1", "kind": "function", "label": "reparse"}, {"id": "n2", "kind": "function", "label": "parseHttpRequest"},
        {"id": "n3", "kind": "concept", "label": "Parse"}], "edges": [{"from": "n1", "to": "n2", "kind": "calls"}]})
}

fn published() -> (Fgd, Project, Mcp) {
    let drift = json!({"tags": ["web"], "status": "ok", "last_synced": "2027-01-01T00:00:00Z", "source_sha": null, "commits_behind": 1});
    let entries = [
        entry("acme/shop", "understand-anything@1", "shop.json", drift),
        entry(
            "acme/nexus",
            "gitnexus@1",
            "nexus.json",
            json!({"commits_behind": 0}),
        ),
        entry(
            "acme/large",
            "code-review-graph@1",
            "large.json",
            json!({"tags": ["web"]}),
        ),
        entry("acme/lost", "generic@1", "lost.json", json!({})),
        entry(
            "acme/old",
            "generic@1",
            "shop.json",
            json!({"status": "renamed", "renamed_to": "acme/shop"}),
        ),
        entry(
            "acme/ship",
            "generic@1",
            "shop.json",
            json!({"status": "revoked"}),
        ),
    ];
    let nexus = json!({"graph": {"nodes": [{"id": "7", "label": "Function", "properties": {"name": "parse_args"}}], "links": []}});
    let node = |id| json!({"id": id, "kind": if id % 10 == 0 { "Class" } else { "Function" }, "name": format!("f{id}"), "qualified_name": format!("a.py::f{id}")});
    let large = json!({"nodes": (1..=2000).map(node).collect::<Value>(), "edges": [{"id": 1, "kind": "CALLS", "source": "a.py::f1", "target": "a.py::f2"}]});
    let fgd = Fgd::new();
    let project = Project::new(&[("registry.json", &format!("\u{feff}{}", registry(&entries)))]);
    for (name, graph) in [
        ("shop.json", small_graph()),
        ("nexus.json", nexus),
        ("large.json", large),
    ] {
        project.write(name, graph.to_string());
    }
    let mcp = connect(&fgd, &project, project.root_str(), "json");
    (fgd, project, mcp)
}

#[test]
fn list_repos_gives_every_entry_in_order_and_combines_filters() {
    let (fgd, project, mut mcp) = published();
    let all = mcp.json("list_repos", json!({"tag": ""}));
    let first = json!({"id": "acme/shop", "format": "understand-anything@1", "description": "Made up", "status": "ok", "tags": ["web"],
        "last_synced": "2027-01-01T00:00:00Z", "graph_url": "shop.json"});
    assert_eq!((&all[0], all.as_array().unwrap().len()), (&first, 6));
    assert_eq!(
        rows(
            &mcp.json(
                "list_repos",
                json!({"tag": "web", "format": "code-review-graph@1", "status": "ok"})
            ),
            &["id"]
        ),
        ["acme/large"]
    );
    assert_eq!(
        rows(
            &mcp.json("list_repos", json!({"limit": 1, "offset": 1})),
            &["id", "total", "next_offset"]
        ),
        ["acme/nexus 6 2"]
    );
    assert!(
        connect(&fgd, &project, ".", "text")
            .answer("list_repos", json!({}))
            .contains("acme/old  generic@1  renamed  renamed to acme/shop")
    );
}

#[test]
fn find_graph_for_repo_takes_an_id_an_address_or_the_projects_remote() {
    let (_fgd, project, mut mcp) = published();
    let shop = json!({"found": true, "id": "acme/shop", "format": "understand-anything@1", "graph_url": "shop.json", "status": "ok",
        "last_synced": "2027-01-01T00:00:00Z", "source_sha": null, "commits_behind": 1, "drift_summary": "behind by 1 commit"});
    assert_eq!(
        mcp.json(
            "find_graph_for_repo",
            json!({"id": "ACME/Shop", "github_url": "acme/nexus"})
        ),
        shop
    );
    assert_eq!(
        mcp.json(
            "find_graph_for_repo",
            json!({"github_url": "www.github.com/acme/nexus/pulls"})
        )["drift_summary"],
        "up to date"
    );
    assert_eq!(
        mcp.json("find_graph_for_repo", json!({"id": "acme/old"}))["id"],
        "acme/shop"
    );
    let unknown = mcp.json("find_graph_for_repo", json!({"id": "acme/shp"}));
    assert_eq!(
        (&unknown["found"], &unknown["suggestions"]),
        (&json!(false), &json!(["acme/shop", "acme/old"]))
    );
    for (arguments, cause) in [
        (json!({"id": "acme/ship"}), "revoked"),
        (json!({"id": "shop"}), "not an id"),
        (
            json!({"github_url": "https://example.com/acme/shop"}),
            "no GitHub repository",
        ),
        (json!({}), "no GitHub remote"),
    ] {
        assert!(
            mcp.error("find_graph_for_repo", arguments).contains(cause),
            "{cause}"
        );
    }
    project.git(&["init", "-q"]);
    project.git(&["remote", "add", "origin", "git@github.com:me/fork.git"]);
    project.git(&[
        "remote",
        "add",
        "upstream",
        "https://github.com/acme/shop.git",
    ]);
    assert_eq!(mcp.json("find_graph_for_repo", json!({})), shop);
}

#[test]
fn get_graph_gives_a_small_graph_whole_and_a_large_one_in_pages() {
    let (_fgd, _project, mut mcp) = published();
    assert_eq!(
        mcp.json("get_graph", json!({"id": "acme/shop"})),
        small_graph()
    );
    let summary = mcp.json("get_graph", json!({"id": "acme/large"}));
    assert_eq!(
        (&summary["node_kinds"], &summary["next_offset"]),
        (&json!({"Function": 1800, "Class": 200}), &json!(50))
    );
    let page = mcp.json(
        "get_graph",
        json!({"id": "acme/large", "kind": "class", "query": "f19", "limit": 2, "offset": 1}),
    );
    assert_eq!(
        (rows(&page["nodes"], &["name"]).join(" "), &page["total"]),
        ("f1900 f1910".to_owned(), &json!(11))
    );
    assert_eq!(
        rows(
            &mcp.json("get_graph", json!({"id": "acme/large", "node": "a.py::f2"}))["edges"],
            &["source"]
        ),
        ["a.py::f1"]
    );
    let longest = mcp.json("get_graph", json!({"id": "acme/large", "limit": 2000}));
    assert_eq!(
        longest["next_offset"],
        longest["nodes"].as_array().unwrap().len()
    );
    for (id, cause) in [
        ("acme/ship", "revoked"),
        ("acme/lost", "cannot be fetched"),
        ("acme/shp", "Did you mean: acme/shop"),
    ] {
        assert!(
            mcp.error("get_graph", json!({"id": id})).contains(cause),
            "{id}"
        );
    }
}

#[test]
fn search_concepts_ranks_the_nodes_of_one_graph() {
    let (_fgd, project, mut mcp) = published();
    let found = mcp.json(
        "search_concepts",
        json!({"query": "parse", "id": "acme/shop"}),
    );
    assert_eq!(
        (&found["source"], &found["scanned"]),
        (&json!("graph"), &json!(1))
    );
    let hits = rows(
        &found["results"][0]["hits"],
        &["node_id", "matched_field", "matched_value"],
    );
    assert_eq!(
        hits,
        [
            "n3 label Parse",
            "n2 label parseHttpRequest",
            "n1 label reparse"
        ]
    );
    let by_words = mcp.json(
        "search_concepts",
        json!({"query": "parsing the requests", "id": "acme/shop"}),
    );
    assert_eq!(rows(&by_words["results"][0]["hits"], &["node_id"]), ["n2"]);
    let nodes = [
        ("get", "a.py::SessionCookie.get"),
        ("SessionCookie", "a.py::SessionCookie"),
    ];
    let nodes = nodes.map(|(name, qualified)| json!({"name": name, "qualified_name": qualified}));
    project.write("large.json", json!({"nodes": nodes}).to_string());
    let by_name = mcp.json(
        "search_concepts",
        json!({"query": "session cookie", "id": "acme/large"}),
    );
    assert_eq!(
        rows(&by_name["results"][0]["hits"], &["name"]),
        ["SessionCookie", "get"]
    );
    assert!(
        mcp.error("search_concepts", json!({"query": " "}))
            .contains("query")
    );
}

#[test]
fn search_concepts_uses_the_stats_and_falls_back_when_they_miss_are_missing_or_are_malformed() {
    let (_fgd, project, mut mcp) = published();
    let stats =
        json!({"concepts": [{"term": "cart", "entries": 2, "samples": ["acme/shop", "acme/nexus"]}]}).to_string();
    for text in [
        None,
        Some("{\"concepts\": 7}"),
        Some("<html>"),
        Some(&stats),
    ] {
        if let Some(text) = text {
            project.write("stats.json", text);
        }
        let found = mcp.json("search_concepts", json!({"query": "parse"}));
        assert_eq!(
            rows(&json!([found]), &["source", "scanned", "truncated"]),
            ["fanout 4 false"]
        );
        assert_eq!(
            rows(&found["results"], &["id", "total"]),
            ["acme/shop 3", "acme/nexus 1", "acme/lost 0"]
        );
        assert!(found["results"][2]["error"].is_string());
        assert_eq!(found["stats_error"].is_null(), text == Some(&stats));
    }
    let matches =
        json!([{"term": "cart", "count": 2, "entries": 2, "samples": ["acme/shop", "acme/nexus"]}]);
    assert_eq!(
        mcp.json("search_concepts", json!({"query": "CAR"})),
        json!({"query": "CAR", "source": "stats", "matches": matches})
    );
}

#[test]
fn a_registry_that_cannot_be_read_is_an_error_that_says_why() {
    let (_fgd, project, mut mcp) = published();
    for (text, cause) in [
        ("{", "not the JSON"),
        ("{}", "no `entries` array"),
        (
            r#"{"schema_version": 2, "entries": []}"#,
            "schema_version is 2",
        ),
    ] {
        project.write("registry.json", text);
        assert!(mcp.error("list_repos", json!({})).contains(cause), "{text}");
    }
}
