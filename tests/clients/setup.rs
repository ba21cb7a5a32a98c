use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{FGD_MCP, Fgd};

fn write(fgd: &Fgd, path: &str, text: &str) -> PathBuf {
    let file = fgd.user_home().join(path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, text).unwrap();
    file
}

fn read(file: &PathBuf) -> String {
    fs::read_to_string(file).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn each_installed_client_gets_the_entry_in_its_own_shape() {
    let fgd = Fgd::new();
    assert_eq!(fgd.try_run(&["setup"]).code, Some(1));
    let env = json!({"FGD_HOME": fgd.home()});
    let plain = json!({"command": FGD_MCP, "args": [], "env": env});
    let typed = json!({"type": "stdio", "command": FGD_MCP, "args": [], "env": env});
    let expected = [
        (".claude.json", "mcpServers", &typed),
        (
            ".config/Claude/claude_desktop_config.json",
            "mcpServers",
            &plain,
        ),
        (".cursor/mcp.json", "mcpServers", &typed),
        (".config/Code/User/mcp.json", "servers", &typed),
        (".gemini/settings.json", "mcpServers", &plain),
        (
            ".config/opencode/opencode.json",
            "mcp",
            &json!({"type": "local", "command": [FGD_MCP], "environment": env}),
        ),
        (".codeium/windsurf/mcp_config.json", "mcpServers", &plain),
        (".config/zed/settings.json", "context_servers", &plain),
    ];
    let files = expected.map(|(path, ..)| write(&fgd, path, ""));
    fgd.run(&["setup"]);
    for (file, (_, table, entry)) in files.iter().zip(expected) {
        assert_eq!(
            serde_json::from_str::<Value>(&read(file)).unwrap(),
            json!({table: {"fgd": entry}}),
            "{file:?}"
        );
    }
    assert!(!fgd.user_home().join(".codex").exists());
    fgd.run(&["setup", "codex"]);
    let codex = format!(
        "[mcp_servers.fgd]\ncommand = \"{FGD_MCP}\"\nargs = []\n\n[mcp_servers.fgd.env]\n\
         FGD_HOME = {:?}\n",
        fgd.home()
    );
    assert_eq!(read(&fgd.user_home().join(".codex/config.toml")), codex);
}

#[test]
fn only_fgds_entry_changes_a_second_run_changes_nothing_and_removal_restores_every_byte() {
    let commented = "// mine\n{\n\t\"hooks\": [1,   2], /* why */\n\t\"mcpServers\": {\n\
         \t\t// ünï\n\t\t\"other\": {\"command\": \"x\"}, // keep\n\t},\n}\n";
    let strict = "{\n  \"mcpServers\": {\n    \"other\": {\n      \"command\": \"x\"\n    }\n  \
         },\n  \"n\": 1.50\n}";
    let toml = "# mine\nmodel  = 'o'   # why\n\n[mcp_servers.other]\ncommand = \"x\"\n\n[tui]\n\
         theme = \"dark\"\n";
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (client, path, original) in [
        ("gemini", ".gemini/settings.json", commented.into()),
        ("gemini", ".gemini/settings.json", windows(commented)),
        ("cursor", ".cursor/mcp.json", strict.into()),
        (
            "cursor",
            ".cursor/mcp.json",
            r#"{"mcpServers":{"other":{"command":"x"}},"n":1}"#.into(),
        ),
        ("codex", ".codex/config.toml", toml.into()),
        ("codex", ".codex/config.toml", windows(toml)),
    ] {
        let fgd = Fgd::new();
        let file = write(&fgd, path, &original);
        assert!(
            fgd.run(&["setup", client, "--dry-run"])
                .contains("would add")
        );
        assert_eq!(read(&file), original);
        fgd.run(&["setup", client]);
        let added = read(&file);
        assert!(added.contains("fgd-mcp"), "{added}");
        assert!(fgd.run(&["setup", client]).contains("already set up"));
        assert_eq!(
            (read(&file), read(&file.with_added_extension("fgd-backup"))),
            (added, original.clone())
        );
        fgd.run(&["setup", client, "--remove"]);
        assert_eq!(read(&file), original);
    }
}

#[test]
fn an_entry_that_is_there_keeps_the_users_arguments_and_variables() {
    let fgd = Fgd::new();
    let entry = |command| json!({"command": command, "args": ["--root", "x"], "env": {"FGD_HOME": fgd.home(), "A": "b"}});
    let file = write(
        &fgd,
        ".cursor/mcp.json",
        &json!({"mcpServers": {"fgd": entry("/old/fgd-mcp")}}).to_string(),
    );
    assert!(fgd.run(&["setup", "cursor"]).contains("updated"));
    assert_eq!(
        serde_json::from_str::<Value>(&read(&file)).unwrap()["mcpServers"]["fgd"],
        entry(FGD_MCP)
    );
}

#[test]
fn a_file_that_does_not_parse_is_left_alone_and_the_other_clients_are_still_set_up() {
    for (client, path, broken) in [
        (
            "cursor",
            ".cursor/mcp.json",
            "{\"mcpServers\": {\"a\": 1 \"b\": 2}}",
        ),
        ("cursor", ".cursor/mcp.json", "{\"mcpServers\": []}"),
        ("cursor", ".cursor/mcp.json", "[]"),
        ("codex", ".codex/config.toml", "model = \n"),
        ("codex", ".codex/config.toml", "mcp_servers = 3\n"),
    ] {
        let fgd = Fgd::new();
        let file = write(&fgd, path, broken);
        let run = fgd.try_run(&["setup", client, "gemini"]);
        assert!(
            run.code == Some(3)
                && run
                    .stderr
                    .contains(file.file_name().unwrap().to_str().unwrap()),
            "{run:?}"
        );
        assert_eq!(read(&file), broken);
        assert!(run.stdout.contains("Gemini CLI: added"));
    }
}

#[test]
#[cfg(unix)]
fn a_linked_file_stays_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let fgd = Fgd::new();
    let (target, link) = (
        write(&fgd, "dotfiles/claude.json", "{}\n"),
        fgd.user_home().join(".claude.json"),
    );
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    fgd.run(&["setup", "claude-code"]);
    assert!(link.is_symlink() && read(&target).contains("fgd-mcp"));
    assert_eq!(
        fs::metadata(&target).unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert_eq!(fs::read_dir(target.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn the_snippet_for_agents_is_printed_and_nothing_is_written() {
    let fgd = Fgd::new();
    assert!(
        fgd.run(&["setup", "--agents-md"])
            .contains("- call_graph: ")
    );
    assert_eq!(fs::read_dir(fgd.user_home()).unwrap().count(), 0);
}
