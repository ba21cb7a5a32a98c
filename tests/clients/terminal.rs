//! What the commands do only at a terminal, which `script` provides.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::support::{FGD, Fgd, eventually};

/// Runs a shell command at a terminal, in which `$FGD` is the program, and returns what it showed.
fn at_a_terminal(fgd: &Fgd, command: &str, typed: &str) -> String {
    let mut script = fgd.command("script");
    script.args(["-qec", command, "/dev/null"]);
    script.env("FGD", FGD).env("SHELL", "/bin/sh");
    let mut terminal = script
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keyboard = terminal.stdin.take().unwrap();
    keyboard.write_all(typed.as_bytes()).unwrap();
    let output = terminal.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_browser_is_given_a_private_file_and_never_the_token() {
    let fgd = Fgd::new();
    let opener = fgd.user_home().join("xdg-open");
    fs::write(&opener, "#!/bin/sh\necho \"$*\" > \"$HOME/opened\"\n").unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();
    at_a_terminal(&fgd, r#"PATH="$HOME" "$FGD" ui"#, "");
    let opened = || fs::read_to_string(fgd.user_home().join("opened")).unwrap_or_default();
    eventually("the browser has started", || opened().ends_with('\n'));

    let address: serde_json::Value = serde_json::from_str(&fgd.run(&["ui", "--json"])).unwrap();
    let file = opened().trim_end().to_owned();
    assert!(!file.contains(address["token"].as_str().unwrap()), "{file}");
    let page = fs::read_to_string(&file).unwrap();
    assert!(
        page.contains(address["page_url"].as_str().unwrap()),
        "{page}"
    );
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn setup_offers_hooks_and_instructions_and_adds_only_what_gets_a_yes() {
    let fgd = Fgd::new();
    at_a_terminal(&fgd, r#""$FGD" setup codex"#, "y\n\n");
    assert!(fgd.user_home().join(".codex/hooks.json").exists());
    assert!(!fgd.user_home().join(".codex/AGENTS.md").exists());
}
