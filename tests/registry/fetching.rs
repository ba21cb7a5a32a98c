//! The cache, and where a registry may send us. Every address here is a server or a file of the
//! test's own.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::host::Host;
use super::{connect, entry, registry};
use crate::support::{Fgd, Project};

const GRAPH: &str = r#"{"nodes":[{"id":"cart"}],"edges":[]}"#;

fn hosted() -> (Fgd, Project, Host) {
    let host = Host::start();
    host.serve(
        "/registry.json",
        &registry(&[entry(
            "acme/shop",
            "generic@1",
            &format!("{}/graph.json", host.url()),
            json!({}),
        )]),
    );
    host.serve("/graph.json", GRAPH);
    (Fgd::new(), Project::new(&[]), host)
}

/// Makes every copy three hours old.
fn age_copies(fgd: &Fgd) {
    for copy in fs::read_dir(fgd.home().join("cache/registry")).unwrap() {
        let file = fs::File::options()
            .write(true)
            .open(copy.unwrap().path())
            .unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3 * 3600))
            .unwrap();
    }
}

#[test]
fn clients_share_one_download_and_an_old_copy_is_revalidated() {
    let (fgd, project, host) = hosted();
    let mut mcp = connect(&fgd, &project, &host.url(), "text");
    mcp.answer("project_overview", json!({}));
    assert_eq!(
        host.take_log(),
        [""; 0],
        "only a registry tool touches the network"
    );
    mcp.answer("list_repos", json!({}));
    connect(&fgd, &project, &host.url(), "text").answer("list_repos", json!({}));
    assert_eq!(host.take_log(), ["/registry.json 200"]);

    age_copies(&fgd);
    assert!((0..2).all(|_| mcp.answer("list_repos", json!({})).starts_with("1 graph\n")));
    assert_eq!(host.take_log(), ["/registry.json 304"]);
    age_copies(&fgd);
    host.serve("/registry.json", &registry(&[]));
    assert_eq!(mcp.answer("list_repos", json!({})), "0 graphs");
}

#[test]
fn offline_all_four_tools_answer_from_the_last_good_copy_and_give_its_age() {
    let (fgd, project, host) = hosted();
    let mut mcp = connect(&fgd, &project, &host.url(), "text");
    let shop = json!({"id": "acme/shop"});
    let calls = [
        ("list_repos", json!({})),
        ("find_graph_for_repo", shop.clone()),
        ("get_graph", shop),
        (
            "search_concepts",
            json!({"query": "cart", "id": "acme/shop"}),
        ),
    ];
    let online = calls
        .clone()
        .map(|(tool, arguments)| mcp.answer(tool, arguments));
    fgd.stop();
    age_copies(&fgd);
    host.go_down();
    host.take_log();
    for ((tool, arguments), online) in calls.into_iter().zip(online) {
        let offline = mcp.answer(tool, arguments.clone());
        assert!(
            offline.starts_with("stale: ")
                && offline.contains("from 3 hours ago")
                && offline.ends_with(&online),
            "{offline}"
        );
        assert!(
            connect(&fgd, &project, &host.url(), "json")
                .answer(tool, arguments)
                .contains("\"age_s\":1")
        );
    }
    assert!(
        host.take_log().len() < 12,
        "a server that failed is left to rest"
    );
}

#[test]
fn a_bad_download_never_replaces_a_good_copy() {
    let (fgd, project, host) = hosted();
    let mut mcp = connect(&fgd, &project, &host.url(), "text");
    mcp.answer("list_repos", json!({}));
    age_copies(&fgd);
    host.serve("/registry.json", "<html>Sign in to this network</html>");
    let answer = mcp.answer("list_repos", json!({}));
    assert!(
        answer.contains("not the JSON") && answer.contains("acme/shop"),
        "{answer}"
    );
}

#[test]
fn a_server_error_is_retried_and_a_missing_or_oversized_graph_is_not() {
    let (fgd, project, host) = hosted();
    let mut mcp = connect(&fgd, &project, &host.url(), "text");
    mcp.answer("list_repos", json!({}));
    let endless = " ".repeat(51 << 20);
    for (head, body, cause, requests) in [
        ("503 Service Unavailable", "", "answered 503", 3),
        ("404 Not Found", "", "answered 404", 1),
        (
            "200 OK\r\ncontent-length: 9000000000",
            "",
            "larger than 50 MiB",
            1,
        ),
        ("200 OK", &endless, "larger than 50 MiB", 1),
        (
            "302 Found\r\nlocation: /graph.json",
            "",
            "redirects more than 5 times",
            6,
        ),
    ] {
        host.take_log();
        host.reply("/graph.json", head, body);
        assert!(
            mcp.error("get_graph", json!({"id": "acme/shop"}))
                .contains(cause),
            "{head}"
        );
        assert_eq!(
            host.take_log()
                .iter()
                .filter(|request| request.starts_with("/graph.json"))
                .count(),
            requests,
            "{head}"
        );
    }
}

#[test]
fn a_registry_on_loopback_cannot_lead_to_another_server() {
    let ((fgd, project, host), other) = (hosted(), Host::start());
    let elsewhere = format!("{}/graph.json", other.url());
    let urls = [
        ("a/own", "/own"),
        ("a/direct", &elsewhere),
        ("a/secure", &elsewhere.replace("http", "https")),
        ("a/redirected", "/away"),
    ];
    host.serve(
        "/registry.json",
        &registry(&urls.map(|(id, url)| entry(id, "generic@1", url, json!({})))),
    );
    host.reply("/own", "301 Moved\r\nlocation: /graph.json", "");
    host.reply("/away", &format!("302 Found\r\nlocation: {elsewhere}"), "");
    let mut mcp = connect(&fgd, &project, &host.url(), "text");
    assert_eq!(mcp.answer("get_graph", json!({"id": "a/own"})), GRAPH);
    for (id, _) in &urls[1..] {
        assert!(
            mcp.error("get_graph", json!({"id": id}))
                .contains("refused, because"),
            "{id}"
        );
    }
    assert_eq!(other.take_log(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_registry_in_a_file_may_name_files_in_its_own_folder_only() {
    let fgd = Fgd::new();
    let project = Project::new(&[("registry/graphs/a b.json", GRAPH), ("private.json", GRAPH)]);
    std::os::unix::fs::symlink(
        project.path("private.json"),
        project.path("registry/link.json"),
    )
    .unwrap();
    let root = project.root_str();
    let inside = [
        "graphs/a b.json".to_owned(),
        format!("file://{root}/registry/graphs/a%20b.json"),
    ];
    let outside = [
        "../private.json".to_owned(),
        "link.json".to_owned(),
        format!("{root}/private.json"),
        format!("file://{root}/private.json"),
    ];
    let mut mcp = connect(&fgd, &project, &format!("file://{root}/registry"), "text");
    for url in inside.iter().chain(&outside) {
        project.write(
            "registry/registry.json",
            registry(&[entry("a/b", "generic@1", url, json!({}))]),
        );
        let reply = mcp.call("get_graph", json!({"id": "a/b"}));
        assert!(
            if inside.contains(url) {
                reply.text == GRAPH
            } else {
                reply.text.contains("inside the registry's folder")
            },
            "{url}: {reply:?}"
        );
    }
}

#[test]
fn a_download_goes_through_the_proxy_of_the_client_that_asks() {
    let (fgd, project, first_proxy) = hosted();
    let second_proxy = Host::start();
    let address = "http://registry.invalid/registry.json";
    second_proxy.serve(
        address,
        &registry(&[entry("acme/far", "generic@1", "", json!({}))]),
    );
    let connect = |proxy: &Host| {
        let variables = [
            ("UNDERSTAND_QUICKLY_REGISTRY", address),
            ("HTTP_PROXY", &proxy.url()),
        ];
        fgd.mcp_with(project.root(), &variables)
    };
    connect(&first_proxy).answer("project_overview", json!({}));
    assert!(
        connect(&second_proxy)
            .answer("list_repos", json!({}))
            .contains("acme/far")
    );
    assert_eq!(first_proxy.take_log(), [""; 0]);
}
