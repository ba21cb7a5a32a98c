//! Starting, finding and stopping the one daemon.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{FGD_MCP, Fgd, Mcp, Project};

/// A proxy with no `fgd` beside it or on its `PATH`.
pub fn lone_proxy(fgd: &Fgd, project: &Project) -> (TempDir, Mcp) {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let proxy = folder.path().join(Path::new(FGD_MCP).file_name().unwrap());
    fs::hard_link(FGD_MCP, &proxy).unwrap();
    let mcp = Mcp::connect(
        fgd.command(proxy)
            .env("PATH", folder.path())
            .current_dir(project.root()),
    );
    (folder, mcp)
}

#[test]
fn status_and_stop_start_no_daemon() {
    let fgd = Fgd::new();
    assert_eq!(
        (&fgd.status()["pid"], &fgd.status()["projects"]),
        (&json!(null), &json!([]))
    );
    assert!(fgd.run(&["stop"]).contains("not running"));
    assert!(!fgd.home().exists());
}

#[test]
fn the_proxy_answers_what_was_asked_and_exits_when_its_input_ends_while_the_daemon_stays() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = fgd.mcp(shop.root());
    mcp.assert_knows_the_shop();
    let last = mcp.start_call("symbol_info", json!({"symbol": "total"}));
    mcp.close_input();
    assert!(mcp.finish_call(last).text.contains("cart.py"));
    mcp.wait_for_end_of_output();
    assert!(mcp.process.wait().unwrap().success());
    assert_eq!(fgd.status()["projects"][0]["root"], shop.root_str());
}

#[test]
fn thirty_two_proxies_that_start_together_share_one_daemon() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut clients: Vec<_> = (0..32).map(|_| fgd.mcp(shop.root())).collect();
    std::thread::scope(|threads| {
        for mcp in &mut clients {
            threads.spawn(|| mcp.assert_knows_the_shop());
        }
    });
    assert_eq!(fgd.log().matches("listens on").count(), 1, "{}", fgd.log());
    crate::support::eventually("status counts them", || fgd.status()["clients"] == 32);
}

#[test]
fn calls_that_arrive_while_the_daemon_exits_are_answered() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut steady = fgd.mcp(shop.root());
    for _ in 0..10 {
        steady.assert_knows_the_shop();
        std::thread::scope(|threads| {
            let stop = threads.spawn(|| fgd.stop());
            threads.spawn(|| fgd.mcp(shop.root()).assert_knows_the_shop());
            while !stop.is_finished() {
                steady.assert_knows_the_shop();
            }
        });
    }
}

#[test]
fn a_second_daemon_says_that_one_is_running() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    fgd.run(&["index", shop.root_str()]);
    let pid = fgd.pid();
    let second = fgd.try_run(&["serve"]);
    assert!(
        second.code == Some(3) && second.stderr.contains("running already"),
        "{second:?}"
    );
    assert_eq!(fgd.pid(), pid);
}

#[test]
fn a_daemon_that_cannot_be_started_fails_each_call_with_the_cure_and_still_lists_the_tools() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let (_folder, mut mcp) = lone_proxy(&fgd, &shop);
    assert_eq!(mcp.tools(), fgd.mcp(shop.root()).tools());
    let error = mcp.error("project_overview", json!({}));
    assert!(
        error.contains("cannot start the daemon") && error.contains("FGD_HOME"),
        "{error}"
    );
}

#[test]
fn a_removed_project_can_be_renamed_and_deleted_and_a_vanished_one_is_collected() {
    let fgd = Fgd::new();
    let removed = Project::shop();
    let vanished = Project::shop();
    fgd.run(&["index", removed.root_str()]);
    fgd.run(&["index", vanished.root_str()]);
    fgd.run(&["remove", removed.root_str()]);
    fs::rename(removed.root(), removed.root().with_file_name("renamed")).unwrap();
    fs::remove_dir_all(vanished.root()).unwrap();
    assert!(fgd.run(&["gc"]).contains(vanished.root_str()));
    assert_eq!(fgd.status()["projects"], json!([]));
    assert_eq!(fgd.try_run(&["remove", removed.root_str()]).code, Some(1));
}

#[test]
fn the_log_is_rotated_and_holds_no_arguments() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    fgd.configure("[daemon]\nlog_level = \"debug\"\n");
    fs::create_dir_all(fgd.paths().run).unwrap();
    fs::write(fgd.paths().log_file(), "an old line\n".repeat(300_000)).unwrap();
    fgd.mcp_with(shop.root(), &[("FC_API_KEY", "made-up-key")])
        .call("code_search", json!({"query": "made-up-query"}));
    let log = fgd.log();
    assert!(
        log.contains("code_search") && !log.contains("an old line") && !log.contains("made-up"),
        "{log}"
    );
    assert!(fgd.run(&["logs", "-n", "40"]).starts_with("an old line\n"));
    assert_eq!(fgd.run(&["logs", "-n", "1"]).lines().count(), 1);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::support::eventually;

    #[test]
    fn the_proxy_exits_when_its_client_is_killed_though_the_pipe_stays_open() {
        let fgd = Fgd::new();
        let mut mcp =
            Mcp::connect(
                fgd.command("sh")
                    .args(["-c", r#"exec 3<&0; "$0" <&3 & wait"#, FGD_MCP]),
            );
        mcp.process.kill().unwrap();
        mcp.wait_for_end_of_output();
    }

    #[test]
    fn leftovers_of_a_killed_daemon_are_no_obstacle_and_a_pid_in_a_file_is_not_signalled() {
        let fgd = Fgd::new();
        let shop = Project::shop();
        let mut bystander = fgd.mcp(shop.root());
        bystander.assert_knows_the_shop();
        fgd.kill();
        assert!(fgd.paths().endpoint().exists());
        fs::write(
            fgd.paths().run.join("fgd.lock"),
            bystander.process.id().to_string(),
        )
        .unwrap();
        assert!(fgd.run(&["stop"]).contains("not running"));
        bystander.assert_knows_the_shop();
    }

    #[test]
    fn clients_with_different_environments_find_one_short_private_endpoint() {
        let fgd = Fgd::new().with_home_below(&"a long näme ".repeat(12));
        let shop = Project::shop();
        fgd.mcp_with(shop.root(), &[("TMPDIR", shop.root_str())])
            .assert_knows_the_shop();
        fgd.mcp_with(shop.root(), &[("XDG_RUNTIME_DIR", shop.root_str())])
            .assert_knows_the_shop();
        assert_eq!(fgd.log().matches("listens on").count(), 1);
        let endpoint = fgd.paths().endpoint();
        assert!(endpoint.as_os_str().len() <= 100);
        for path in [
            &endpoint,
            endpoint.parent().unwrap(),
            &fgd.paths().log_file(),
        ] {
            assert_eq!(
                fs::metadata(path).unwrap().permissions().mode() & 0o077,
                0,
                "{}",
                path.display()
            );
        }
        fgd.stop();
        assert!(!endpoint.exists());
    }

    #[test]
    fn a_daemon_whose_socket_was_deleted_makes_way() {
        let fgd = Fgd::new();
        let shop = Project::shop();
        fgd.run(&["index", shop.root_str()]);
        fs::remove_file(fgd.paths().endpoint()).unwrap();
        fgd.mcp(shop.root()).assert_knows_the_shop();
    }

    #[test]
    fn sigterm_stops_the_daemon_in_good_order() {
        let fgd = Fgd::new();
        let shop = Project::shop();
        fgd.run(&["index", shop.root_str()]);
        Fgd::signal(fgd.pid().unwrap(), "TERM");
        eventually("the daemon has stopped", || {
            fgd.log().ends_with("stopped\n")
        });
        assert!(!fgd.paths().endpoint().exists());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_daemon_keeps_nothing_of_the_client_that_started_it() {
        let fgd = Fgd::new();
        let shop = Project::shop();
        let mut client = fgd.command("sh");
        client
            .args(["-c", r#"exec "$0" 7>>../client.lock"#, FGD_MCP])
            .current_dir(shop.root());
        let mut mcp = Mcp::connect(
            client
                .env("FASTGRAPH_FORMAT", "json")
                .env("FC_API_KEY", "made-up"),
        );
        mcp.json("project_overview", json!({}));

        let process = Path::new("/proc").join(fgd.pid().unwrap().to_string());
        assert_eq!(fs::read_link(process.join("cwd")).unwrap(), Path::new("/"));
        let environment =
            String::from_utf8_lossy(&fs::read(process.join("environ")).unwrap()).into_owned();
        assert!(!environment.contains("FASTGRAPH_") && !environment.contains("made-up"));
        let mut files = fs::read_dir(process.join("fd"))
            .unwrap()
            .filter_map(|file| fs::read_link(file.ok()?.path()).ok());
        assert!(!files.any(|file| file.ends_with("client.lock")));
        assert!(
            !fgd.mcp(shop.root())
                .answer("project_overview", json!({}))
                .starts_with('{')
        );
        mcp.close_input();
        mcp.wait_for_end_of_output();
    }
}
