use serde_json::{Value, json};

use crate::support::{FGD, Fgd, Project, Run};

fn shop_repository() -> Project {
    let shop = Project::shop();
    shop.commit("start");
    shop
}

#[test]
fn fgd_mcp_as_a_command_is_the_proxy() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut command = fgd.command(crate::support::FGD);
    command.args(["mcp", "--root", shop.root_str()]);
    crate::support::Mcp::connect(&mut command).assert_knows_the_shop();
}

#[test]
fn places_are_path_and_line_from_where_the_user_stands() {
    let fgd = Fgd::new();
    let shop = shop_repository();
    let callers = |folder: &std::path::Path| {
        fgd.run_in(folder, &["callers", "total", "--root", shop.root_str()])
            .replace('\\', "/")
    };
    let from_root = callers(shop.root());
    assert!(
        from_root.contains("  app.py:4 checkout") && from_root.contains(" shop/cart.py:1"),
        "{from_root}"
    );
    let from_below = callers(&shop.path("shop"));
    assert!(
        from_below.contains("  ../app.py:4 checkout") && from_below.contains(" cart.py:1"),
        "{from_below}"
    );
    assert!(
        callers(fgd.user_home())
            .contains(&format!("{}/app.py:4", shop.root_str().replace('\\', "/")))
    );
}

#[test]
fn source_text_is_printed_as_it_is() {
    let fgd = Fgd::new();
    let shop = shop_repository();
    let body = "    '''\napp.py\n  12 is not a place\n'''";
    shop.write("shop/odd.py", format!("def odd():\n{body}\n"));
    assert!(
        fgd.run_in(&shop.path("shop"), &["read", "odd"])
            .contains("2\t    '''\n3\tapp.py\n4\t  12 is not a place\n5\t'''")
    );
}

#[test]
fn each_tool_has_a_command_that_answers() {
    let fgd = Fgd::new();
    let shop = shop_repository();
    shop.replace("shop/cart.py", "1", "2");
    for (command, expected) in [
        ("search where is the cart total", "cart.py"),
        ("overview", "shop"),
        ("find total --limit 1", "cart.py:1"),
        ("symbol total", "def total()"),
        ("read app.py --start-line 4", "return total()"),
        ("callees checkout", "total"),
        ("calls test_checkout --to total", "checkout"),
        ("impact total", "test_app.py"),
        ("deps app.py", "cart.py"),
        ("cycles", "cycle"),
        ("reindex --full", "symbols"),
        ("changes", "total"),
        ("checkpoint before", "before"),
        ("checkpoints list", "before"),
        ("checkpoints delete before", "before"),
        ("remember total in-cents --kind WARNING", "total"),
        ("recall shop", "in-cents"),
        ("notes list", "in-cents"),
        ("forget 1", "in-cents"),
        (r#"call symbol_info {"symbol":"checkout"}"#, "app.py"),
        ("export --format calls", r#""target_file":"shop/cart.py""#),
        ("export --format dot --symbol total", "digraph"),
        ("status", "ready"),
        ("status .", "python 4"),
    ] {
        let output = fgd.run_in(shop.root(), &command.split(' ').collect::<Vec<_>>());
        assert!(
            output.contains(expected) && !output.contains('\u{1b}'),
            "fgd {command}: {output}"
        );
    }
}

#[test]
fn changes_can_print_just_the_test_files() {
    let fgd = Fgd::new();
    let shop = shop_repository();
    assert_eq!(fgd.run_in(shop.root(), &["changes", "--tests"]), "");
    shop.replace("shop/cart.py", "1", "2");
    assert_eq!(
        fgd.run_in(shop.root(), &["changes", "--tests"])
            .replace('\\', "/"),
        "tests/test_app.py\n"
    );
}

#[test]
fn exit_codes_tell_missing_from_wrong_from_failed() {
    let fgd = Fgd::new();
    let shop = shop_repository();
    let run = |arguments: &[&str]| fgd.try_run_in(shop.root(), arguments);
    let missing = run(&["callers", "totl"]);
    assert!(
        missing.code == Some(1) && missing.stdout.is_empty() && missing.stderr.contains("total"),
        "{missing:?}"
    );
    assert_eq!(run(&["callers"]).code, Some(2));
    assert_eq!(run(&["call", "call_graph", "{"]).code, Some(2));
    assert_eq!(run(&["index", "no-such-folder"]).code, Some(2));
}

#[test]
fn json_output_is_json_for_answers_and_for_failures() {
    let fgd = Fgd::new();
    let shop = shop_repository();
    let json = |arguments: &[&str]| {
        serde_json::from_str::<Value>(&fgd.try_run_in(shop.root(), arguments).stdout).unwrap()
    };
    assert_eq!(
        json(&["callers", "total", "--json"])["callers"][0]["file"],
        "app.py"
    );
    assert_eq!(json(&["--json", "callers", "nothing"])["ok"], json!(false));
    assert_eq!(json(&["index", "--json"])["source_files"], 4);
}

#[test]
fn colour_can_be_forced_and_a_closed_pipe_is_quiet() {
    let fgd = Fgd::new();
    let shop = shop_repository();
    let callers = || {
        let mut command = fgd.command(FGD);
        command.args(["callers", "total"]).current_dir(shop.root());
        command
    };
    assert!(
        Run::of(callers().env("CLICOLOR_FORCE", "1"))
            .stdout
            .contains('\u{1b}')
    );
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(callers().stdout(writer));
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
}

#[test]
fn completions_know_the_tools_flags() {
    let fgd = Fgd::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            fgd.run(&["completions", shell]).contains("max-depth"),
            "{shell}"
        );
    }
}

#[test]
fn status_of_a_project_gives_the_reason_for_each_skipped_file() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    shop.write("video.py", [0u8; 64]);
    assert!(
        fgd.try_run(&["index", shop.root_str()])
            .stderr
            .contains("1 file skipped")
    );
    let status = fgd.run(&["status", shop.root_str()]);
    assert!(
        status
            .lines()
            .any(|line| line.contains("video.py") && line.contains("binary")),
        "{status}"
    );
}

#[test]
fn doctor_passes_a_sound_installation_and_names_the_cure_for_a_broken_one() {
    let fgd = Fgd::new();
    fgd.run(&["setup", "cursor"]);
    assert!(fgd.run(&["doctor"]).contains("ok    Cursor"));
    let gone = json!({"mcpServers": {"fgd": {"command": fgd.user_home().join("gone")}}});
    std::fs::write(fgd.user_home().join(".cursor/mcp.json"), gone.to_string()).unwrap();
    fgd.configure("colour = true\n");
    let run = fgd.try_run(&["doctor"]);
    assert!(
        run.code == Some(3)
            && run.stdout.contains("fgd setup cursor")
            && run.stdout.contains("line 1"),
        "{run:?}"
    );
}
