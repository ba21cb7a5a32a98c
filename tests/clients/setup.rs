use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{FGD_MCP, Fgd, Mcp, Project, Run};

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
        "[mcp_servers.fgd]\ncommand = \"{FGD_MCP}\"\nargs = []\n\
         omit_tools_from = [\"deferred\"]\n\n[mcp_servers.fgd.env]\nFGD_HOME = {:?}\n",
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
    let target = write(&fgd, "dotfiles/claude.json", "{}\n");
    let link = fgd.user_home().join(".claude.json");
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

/// Every file below a folder, with its text.
fn files_below(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_below(&path));
        } else {
            files.insert(path.clone(), read(&path));
        }
    }
    files
}

#[test]
fn the_file_that_the_client_really_reads_is_the_one_edited() {
    let fgd = Fgd::new();
    let moved = fgd.user_home().join("moved");
    let fgd = fgd.with_env("GEMINI_CLI_HOME", &moved);
    let early = write(&fgd, ".claude/.config.json", "{}");
    write(&fgd, "moved/.gemini/installation_id", "");
    fgd.run(&["setup"]);
    assert!(read(&early).contains("fgd-mcp"));
    assert!(read(&moved.join(".gemini/settings.json")).contains("fgd-mcp"));
    assert!(!fgd.user_home().join(".claude.json").exists());
}

#[test]
fn hooks_and_instructions_need_a_flag_and_removal_leaves_the_files_as_they_were() {
    let users_hook = "{\n  \"hooks\": {\n    \"PostToolUse\": [\n      {\"hooks\": \
         [{\"type\": \"command\", \"command\": \"lint hook\"}]}\n    ]\n  }\n}\n";
    let homes: [&[(&str, &str)]; 3] = [
        &[],
        &[
            (".claude.json", "{}"),
            (".gemini/GEMINI.md", ""),
            (".codex/hooks.json", ""),
        ],
        &[
            (".claude/settings.json", users_hook),
            (".claude/CLAUDE.md", "# Mine\r\nno line end"),
            (".claude.json", "{\n  \"mcpServers\": {}\n}\n"),
            (".codex/AGENTS.md", "Be brief.\n"),
            (".codex/config.toml", "model = 'o'\n"),
            (".gemini/settings.json", r#"{"theme":"dark"}"#),
        ],
    ];
    for files in homes {
        let fgd = Fgd::new();
        for (path, text) in files {
            write(&fgd, path, text);
        }
        let setup = |flags: &[&str]| {
            fgd.run(
                &[
                    &["setup", "claude-code", "codex", "gemini", "opencode"],
                    flags,
                ]
                .concat(),
            );
            files_below(fgd.user_home())
        };
        let count = |files: &BTreeMap<PathBuf, String>, wanted: &str| {
            files.values().filter(|text| text.contains(wanted)).count()
        };
        let original = setup(&["--hooks", "--instructions", "--dry-run"]);
        assert_eq!(original.len(), files.len());
        let plain = setup(&[]);
        assert_eq!(count(&plain, "--home") + count(&plain, "fgd callers"), 0);
        let whole = setup(&["--hooks", "--instructions"]);
        assert_eq!(count(&whole, "--home"), 4, "{whole:#?}");
        // OpenCode shares Claude Code's instruction file.
        assert_eq!(count(&whole, "fgd callers"), 3, "{whole:#?}");
        assert_eq!(setup(&["--hooks", "--instructions"]), whole);
        assert_eq!(setup(&["--remove", "--hooks", "--instructions"]), plain);
        setup(&["--hooks", "--instructions"]);
        assert_eq!(setup(&["--remove"]), original);
    }
}

/// Runs `program setup cursor` with `path` as `PATH`, and returns the program that the entry runs.
fn set_up_with(fgd: &Fgd, program: &Path, path: &Path) -> PathBuf {
    let run = Run::of(
        fgd.command(program)
            .env("PATH", path)
            .args(["setup", "cursor"]),
    );
    assert_eq!(run.code, Some(0), "{run:?}");
    let text = read(&fgd.user_home().join(".cursor/mcp.json"));
    let config: Value = serde_json::from_str(&text).unwrap();
    config["mcpServers"]["fgd"]["command"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn an_entry_outlives_the_cache_that_setup_ran_from_and_removal_takes_the_copy() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let cached = fgd.install_in(".npm/_npx/0a1b/bin");
    let proxy = set_up_with(&fgd, &cached, cached.parent().unwrap());
    fs::remove_dir_all(fgd.user_home().join(".npm")).unwrap();
    Mcp::connect(fgd.command(&proxy).current_dir(shop.root())).assert_knows_the_shop();

    let upgraded = fgd.install_in(".npm/_npx/2c3d/bin");
    Run::of(fgd.command(&upgraded).args(["index", shop.root_str()]));
    let modified = |program: &Path| program.metadata().unwrap().modified().unwrap();
    let copy = proxy.with_file_name(upgraded.file_name().unwrap());
    assert_eq!(modified(&copy), modified(&upgraded));

    fgd.stop();
    fgd.run(&["setup", "--remove"]);
    assert!(!proxy.exists());
}

#[test]
#[cfg(unix)]
fn an_entry_names_the_link_that_an_upgrade_keeps_and_not_the_versions_folder() {
    let fgd = Fgd::new();
    let installed = fgd.install_in(&format!("Cellar/fgd/{}/bin", fgd_proto::VERSION));
    let links = fgd.user_home();
    for name in ["fgd", "fgd-mcp"] {
        std::os::unix::fs::symlink(installed.with_file_name(name), links.join(name)).unwrap();
    }
    assert_eq!(
        set_up_with(&fgd, &links.join("fgd"), links),
        links.join("fgd-mcp")
    );
}
