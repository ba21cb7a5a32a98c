//! One index for each checkout, however it is named and whatever it holds.

use super::*;
use crate::support::eventually;

#[test]
fn a_worktree_has_its_own_index_and_parses_only_what_differs() {
    let fgd = Fgd::new();
    let project = library();
    write_crowd(&project, 3, "shared");
    project.commit("all");
    index(&fgd, project.root());
    let mut main = connect(&fgd, project.root());
    let shared = callers(&mut main);
    for place in ["trees/inside", "../beside"] {
        project.git(&["worktree", "add", "-q", "--detach", place]);
        project.write(&format!("{place}/extra.py"), caller("extra") + "# " + place);
        project.remove(&format!("{place}/crowd/part0"));
        let mut worktree = connect(&fgd, &project.path(place));
        assert_eq!(
            callers(&mut worktree),
            [&shared[1], &shared[2], "extra.py#extra"]
        );
        assert_eq!(status(&fgd, &project.path(place))["parsed_files"], 1);
        assert_eq!(callers(&mut main), shared);
    }
    assert_eq!(project_count(&fgd), 3);
}

#[test]
fn a_subfolder_opens_its_repository_whatever_was_registered_before() {
    let fgd = Fgd::new();
    let project = Project::new(&[("shop/lib.py", LIBRARY)]);
    project.write("app.py", caller("app").replace("from lib", "from shop.lib"));
    let mut mcp = connect(&fgd, &project.path("shop"));
    assert!(callers(&mut mcp).is_empty());
    project.commit("all");
    assert_eq!(callers(&mut mcp), ["app.py#app"]);

    let fresh = Fgd::new();
    let answer = ask_for_callers(&mut connect(&fresh, &project.path("shop")));
    assert_eq!(answer["root"], project.root_str());
    assert_eq!(answer["subfolder"], "shop");
    assert_eq!(project_count(&fresh), 1);
}

#[test]
fn a_subfolder_of_a_repository_that_is_too_large_is_a_project_from_the_first_call() {
    let fgd = Fgd::new().with_env("FGD_MAX_FILES", "10");
    let project = Project::new(&[("shop/lib.py", LIBRARY), ("shop/app.py", &caller("app"))]);
    write_crowd(&project, 10, "other");
    project.commit("all");
    let mut mcp = connect(&fgd, &project.path("shop"));
    assert_eq!(callers(&mut mcp), ["app.py#app"]);
}

#[test]
fn a_path_inside_a_nested_worktree_is_answered_from_that_worktree() {
    let fgd = Fgd::new();
    let project = library();
    project.commit("all");
    project.git(&["worktree", "add", "-q", "--detach", ".claude/trees/one"]);
    project.write(".claude/trees/one/app.py", caller("only_here"));
    let mut mcp = connect(&fgd, project.root());
    let absolute = project.path(".claude/trees/one/app.py");
    for target in [json!(".claude/trees/one/app.py"), json!(absolute)] {
        let code = mcp.answer("read_code", json!({"target": target}));
        assert!(code.contains("only_here"), "{code}");
    }
    let symbol = ".claude/trees/one/lib.py#target";
    let answer = mcp.json("call_graph", json!({"symbol": symbol, "direction": "in"}));
    assert_eq!(answer["root"], json!(project.path(".claude/trees/one")));
    assert_eq!(answer["callers"][0]["symbol"], "only_here");
    assert!(callers(&mut mcp).is_empty());
}

#[test]
fn a_submodule_is_indexed_with_its_parent_and_its_worktree_is_not() {
    let fgd = Fgd::new();
    let project = library();
    let module = Project::new(&[("use.py", &caller("in_module"))]);
    module.commit("all");
    project.commit("all");
    project.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        module.root_str(),
        "module",
    ]);
    project.git(&[
        "-C",
        "module",
        "worktree",
        "add",
        "-q",
        "--detach",
        "../module-tree",
    ]);
    assert_eq!(
        callers(&mut connect(&fgd, project.root())),
        ["module/use.py#in_module"]
    );
    index(&fgd, &project.path("module"));
    assert_eq!(
        project_count(&fgd),
        2,
        "a repository of its own is a project of its own when it is named"
    );
}

#[test]
fn ignored_clones_are_named_and_an_include_rule_brings_one_back() {
    let fgd = Fgd::new();
    let project = library();
    project.write(".gitignore", "clones/\n");
    for clone in ["one", "two"] {
        project.write(&format!("clones/{clone}/use.py"), caller(clone));
        project.git(&["init", "-q", &format!("clones/{clone}")]);
    }
    let mut mcp = connect(&fgd, project.root());
    assert!(warnings(&ask_for_callers(&mut mcp)).contains("hide whole repositories: clones"));
    assert!(
        status(&fgd, project.root())["notices"]
            .to_string()
            .contains("clones")
    );
    assert!(callers(&mut mcp).is_empty());
    project.write(".fastgraphignore", "!/clones/one\n");
    assert_eq!(callers(&mut mcp), ["clones/one/use.py#one"]);
}

#[test]
fn an_ignored_subfolder_is_a_project_of_its_own_and_a_kept_one_is_not() {
    let fgd = Fgd::new();
    let project = library();
    project.write("src/app.py", caller("app"));
    project.write("node_modules/dep/inner.py", "def inner(): pass\n");
    index(&fgd, project.root());
    index(&fgd, &project.path("src"));
    assert_eq!(project_count(&fgd), 1);
    assert!(knows(
        &mut connect(&fgd, &project.path("node_modules/dep")),
        "inner"
    ));
    assert_eq!(project_count(&fgd), 2);
}

#[test]
#[cfg(unix)]
fn every_spelling_of_a_root_is_one_index() {
    let fgd = Fgd::new();
    let scratch = Project::new(&[("my project/lib.py", LIBRARY), ("my project/src/a.py", "")]);
    std::os::unix::fs::symlink(scratch.path("my project"), scratch.path("link")).unwrap();
    let base = scratch.root_str();
    let mut mcp = connect(&fgd, &scratch.path("link"));
    let uri = format!("file://{base}/my%20project");
    for root in ["my project", "my project/", "my project/src/..", "link/."]
        .map(|end| format!("{base}/{end}"))
        .iter()
        .chain([&uri])
    {
        let answer = mcp.json("symbol_info", json!({"symbol": "target", "root": root}));
        assert_eq!(answer["root"], format!("{base}/my project"));
    }
    assert_eq!(project_count(&fgd), 1);
}

#[test]
fn every_path_in_an_answer_works_as_an_argument() {
    let fgd = Fgd::new().with_home_below("状态 é%20#");
    let project = library();
    let long = format!("{}app.py", "a-rather-long-folder-name/".repeat(12));
    let paths = [
        "模块/购物车.py",
        "with space/my file.py",
        "cafe\u{301}/re\u{301}sume\u{301}.py",
        "[id]/$x.py",
        &long,
    ];
    paths
        .iter()
        .for_each(|path| project.write(path, caller("app")));
    index(&fgd, project.root());
    let mut mcp = connect(&fgd, project.root());
    let found = callers(&mut mcp);
    assert_eq!(found.len(), paths.len());
    for symbol in found {
        assert!(knows(&mut mcp, &symbol), "{symbol}");
        assert!(
            mcp.answer(
                "read_code",
                json!({"target": symbol.trim_end_matches("#app")})
            )
            .contains("target()")
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_unicode_is_listed_as_skipped() {
    use std::os::unix::ffi::OsStrExt;
    let fgd = Fgd::new();
    let project = library();
    index(&fgd, project.root());
    let path = project
        .root()
        .join(std::ffi::OsStr::from_bytes(b"caf\xe9.py"));
    std::fs::write(&path, caller("app")).unwrap();
    index(&fgd, project.root());
    assert_eq!(
        problems(&fgd, project.root()),
        ["caf\u{fffd}.py: its name is not valid Unicode"]
    );
    std::fs::remove_file(path).unwrap();
    index(&fgd, project.root());
    assert!(problems(&fgd, project.root()).is_empty());
}

#[test]
fn projects_stay_registered_and_are_loaded_after_a_restart_until_they_are_removed() {
    let fgd = Fgd::new();
    let kept = library();
    let other = library();
    index(&fgd, kept.root());
    fgd.kill();
    kept.write("app.py", caller("app"));
    index(&fgd, other.root());
    eventually("it has caught up unasked", || {
        status(&fgd, kept.root())["source_files"] == 2
    });
    fgd.run(&["remove", kept.root_str()]);
    fgd.stop();
    index(&fgd, other.root());
    assert_eq!(project_count(&fgd), 1);
}

#[test]
fn a_damaged_list_of_projects_is_kept_aside_and_a_newer_one_is_not_rewritten() {
    let fgd = Fgd::new();
    let project = library();
    let list = fgd.paths().data.join("projects.json");
    std::fs::create_dir_all(fgd.paths().data).unwrap();
    let newer = r#"{"version": 2, "roots": {}}"#;
    for (text, kept_as) in [(newer, "json"), (r#"{"version": 1, "proj"#, "json.damaged")] {
        std::fs::write(&list, text).unwrap();
        index(&fgd, project.root());
        fgd.stop();
        assert_eq!(
            std::fs::read_to_string(list.with_extension(kept_as)).unwrap(),
            text
        );
    }
}
