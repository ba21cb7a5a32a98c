//! Nothing outside the root and no secret inside it reaches an answer or the cache.

use super::*;

const MARKER: &str = "zebrafish";

/// Neither a search, a look-up nor the daemon's files know the marker.
fn assert_nothing_leaked(fgd: &Fgd, mcp: &mut Mcp) {
    let hidden = format!("{MARKER}_hidden");
    for (tool, key) in [
        ("code_search", "query"),
        ("fast_context_search", "query"),
        ("symbol_info", "symbol"),
    ] {
        let reply = mcp.call(tool, json!({key: MARKER}));
        assert!(!reply.text.contains(&hidden), "{tool}: {}", reply.text);
    }
    fgd.stop();
    let stored = std::fs::read(fgd.paths().cache.join("index.sqlite")).unwrap();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("target") && !stored.contains(&hidden) && !fgd.log().contains(&hidden));
}

fn hidden_source() -> String {
    format!("def {MARKER}_hidden(): pass\n")
}

#[test]
#[cfg(unix)]
fn paths_and_links_that_leave_the_root_are_neither_read_nor_indexed() {
    use std::os::unix::fs::symlink;
    let fgd = Fgd::new();
    let project = library();
    project.write("../outside/code.py", hidden_source());
    project.write("swapped/code.py", "");
    symlink("../outside/code.py", project.path("linked.py")).unwrap();
    symlink(project.path("../outside"), project.path("folder")).unwrap();
    index(&fgd, project.root());
    project.remove("swapped");
    symlink("../outside", project.path("swapped")).unwrap();

    let mut mcp = connect(&fgd, project.root());
    let absolute = project.root().with_file_name("outside/code.py");
    let paths = [
        "../outside/code.py",
        "linked.py",
        "folder/code.py",
        "swapped/code.py",
        "folder/absent.py",
    ];
    for path in paths.into_iter().chain(absolute.to_str()) {
        let error = mcp.error("read_code", json!({"target": path}));
        assert!(error.contains("outside the project"), "{path}: {error}");
    }
    assert_eq!(
        problems(&fgd, project.root()),
        ["folder", "linked.py", "swapped"]
            .map(|link| format!("{link}: a link that leads outside the project"))
    );
    assert_nothing_leaked(&fgd, &mut mcp);
}

#[test]
fn secrets_are_never_indexed_or_read_whatever_the_rules_include() {
    let fgd = Fgd::new();
    let project = library();
    let mut secrets = vec![
        ".env",
        "deploy/prod.env",
        ".env.py",
        "tls/server.key",
        "id_rsa",
        "client_secret.json",
        ".aws/tool.py",
    ];
    secrets
        .iter()
        .for_each(|path| project.write(path, hidden_source()));
    project.write(".fastgraphignore", "!*\n");
    #[cfg(unix)]
    for (target, link) in [(".env", "settings.py"), ("lib.py", "other.pem")] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
        secrets.push(link);
    }
    let mut mcp = connect(&fgd, project.root());
    for path in secrets.drain(..) {
        let error = mcp.error("read_code", json!({"target": path}));
        assert!(error.contains("marks it as a secret"), "{path}: {error}");
    }
    assert_nothing_leaked(&fgd, &mut mcp);
}

#[test]
fn a_private_key_is_known_by_its_content() {
    let fgd = Fgd::new();
    let project = library();
    let key = format!("-----BEGIN OPENSSH PRIVATE KEY-----\n{MARKER}_hidden\n");
    project.write("deploy", key);
    let mut mcp = connect(&fgd, project.root());
    let error = mcp.error("read_code", json!({"target": "deploy"}));
    assert!(error.contains("private key"), "{error}");
    assert_nothing_leaked(&fgd, &mut mcp);
}

#[test]
#[cfg(unix)]
fn the_home_directory_its_parent_and_a_credential_folder_are_no_roots_under_any_name() {
    let fgd = Fgd::new();
    let scratch = library();
    let home = fgd.user_home();
    std::fs::create_dir_all(home.join(".ssh/keys")).unwrap();
    let mut mcp = connect(&fgd, scratch.root());
    let refused = [
        ("", "the home directory"),
        ("..", "above the home"),
        (".ssh", "credentials"),
        (".ssh/keys", "credentials"),
    ];
    for (number, (folder, cause)) in refused.into_iter().enumerate() {
        let link = scratch.path(&format!("link{number}"));
        std::os::unix::fs::symlink(home.join(folder), &link).unwrap();
        for root in [home.join(folder), link] {
            let error = mcp.error("project_overview", json!({"root": root}));
            assert!(error.contains(cause), "{root:?}: {error}");
        }
    }
    assert_eq!(project_count(&fgd), 0);
}

#[test]
fn a_repository_of_dotfiles_at_home_is_no_root_and_ignores_nothing_below() {
    let fgd = Fgd::new();
    let folder = fgd.user_home().join("work");
    std::fs::create_dir_all(fgd.user_home().join(".git")).unwrap();
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(fgd.user_home().join(".gitignore"), "*.py\n").unwrap();
    std::fs::write(folder.join("lib.py"), LIBRARY).unwrap();
    fgd.run_in(&folder, &["index"]);
    let status = &fgd.status()["projects"][0];
    assert_eq!(
        [&status["root"], &status["source_files"]],
        [&json!(folder), &json!(1)]
    );
}

#[test]
#[cfg(unix)]
fn the_cache_and_the_list_of_projects_are_for_their_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let fgd = Fgd::new();
    let project = library();
    index(&fgd, project.root());
    let cache = fgd.paths().cache;
    let data = fgd.paths().data;
    for path in [
        cache.join("index.sqlite"),
        data.join("projects.json"),
        cache,
        data,
    ] {
        assert_eq!(
            path.metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{path:?}"
        );
    }
}
