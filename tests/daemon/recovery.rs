//! A client outlives its daemon.

use std::io::Write;
use std::path::Path;

use fgd_proto::rpc::Answer;
use fgd_proto::rpc::event::Kind;
use serde_json::json;

use super::scripted::Scripted;
use crate::support::{FGD, Fgd, Project, Run, SilentRegistry};

fn saying(text: &str) -> Vec<Kind> {
    vec![Kind::Answer(Answer::success(text.into()))]
}

#[test]
fn a_proxy_keeps_its_activated_root_through_a_killed_and_a_stopped_daemon() {
    let fgd = Fgd::new();
    let first = Project::new(&[]);
    let shop = Project::shop();
    let mut mcp = fgd.mcp(first.root());
    mcp.answer("activate_project", json!({"root": shop.root()}));
    fgd.kill();
    mcp.assert_knows_the_shop();
    fgd.stop();
    mcp.assert_knows_the_shop();
}

#[test]
fn a_write_after_the_daemon_died_goes_to_the_next_one() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = fgd.mcp_json(shop.root());
    mcp.assert_knows_the_shop();
    fgd.kill();
    mcp.answer("remember", json!({"anchor": "total", "body": "in cents"}));
    assert_eq!(mcp.json("recall", json!({}))["count"], 1);
}

#[test]
fn a_read_is_answered_though_the_daemon_dies_during_it() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let registry = SilentRegistry::new();
    let mut mcp = fgd.mcp_with(
        shop.root(),
        &[("UNDERSTAND_QUICKLY_REGISTRY", &registry.url())],
    );
    let call = mcp.start_call("list_repos", json!({}));
    let _first = registry.next_request();
    fgd.kill();
    let body = r#"{"schema_version":1,"entries":[]}"#;
    write!(
        registry.next_request(),
        "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    let reply = mcp.finish_call(call);
    assert!(!reply.is_error, "{reply:?}");
}

#[test]
fn a_read_is_tried_twice_and_a_write_once() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let daemon = Scripted::start(&fgd, fgd_proto::VERSION, Vec::new());
    let mut mcp = fgd.mcp(shop.root());
    mcp.error("recall", json!({}));
    let error = mcp.error("forget", json!({"id": 1}));
    assert!(error.contains("may or may not have been stored"), "{error}");
    assert_eq!(daemon.requests(), ["recall", "recall", "forget"]);
}

#[test]
fn a_hung_daemon_is_replaced() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = fgd.mcp(shop.root());
    mcp.assert_knows_the_shop();
    let hung = fgd.pid().unwrap();
    Fgd::signal(hung, "STOP");
    mcp.assert_knows_the_shop();
    assert_ne!(fgd.pid().unwrap(), hung);
}

#[test]
fn an_older_daemon_is_replaced_once() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let old = Scripted::start(&fgd, "0.0.1", saying("from the old daemon"));
    fgd.mcp(shop.root()).assert_knows_the_shop();
    let pid = fgd.pid();
    fgd.mcp(shop.root()).assert_knows_the_shop();
    assert_eq!((old.requests(), fgd.pid()), (vec!["stop".to_owned()], pid));
}

#[test]
fn a_later_build_of_the_same_version_replaces_the_daemon_and_an_earlier_one_does_not() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let later = fgd.install_in("later/bin");
    let index_with = |program: &Path| {
        let run = Run::of(fgd.command(program).args(["index", shop.root_str()]));
        assert_eq!(run.code, Some(0), "{run:?}");
        fgd.pid()
    };
    let first = index_with(FGD.as_ref());
    let second = index_with(&later);
    assert_ne!(second, first);
    assert_eq!(index_with(FGD.as_ref()), second);
    assert_eq!(index_with(&later), second);
}

#[test]
fn a_newer_daemon_is_used_and_left_running() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let new = Scripted::start(&fgd, "999.0.0", saying("from the new daemon"));
    assert_eq!(
        fgd.mcp(shop.root()).answer("project_overview", json!({})),
        "from the new daemon"
    );
    assert_eq!(new.requests(), ["project_overview"]);
}

#[test]
fn an_older_daemon_stays_when_no_newer_one_is_installed() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let old = Scripted::start(&fgd, "0.0.1", saying("from the old daemon"));
    let (_folder, mut mcp) = super::life_cycle::lone_proxy(&fgd, &shop);
    assert_eq!(
        mcp.answer("project_overview", json!({})),
        "from the old daemon"
    );
    assert_eq!(old.requests(), ["project_overview"]);
}
