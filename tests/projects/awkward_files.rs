//! Files that cannot be indexed cost themselves alone, and are listed.

use super::*;

#[test]
fn a_call_nested_5000_deep_is_found_and_a_file_nested_100000_deep_is_reported() {
    let fgd = Fgd::new();
    let project = library();
    for (path, depth) in [("deep.py", 5_000), ("deeper.py", 100_000)] {
        let nested = format!("{}target(){}", "[".repeat(depth), "]".repeat(depth));
        project.write(path, caller("app").replace("target()", &nested));
    }
    assert_eq!(callers(&mut connect(&fgd, project.root())), ["deep.py#app"]);
    assert_eq!(
        problems(&fgd, project.root()),
        ["deeper.py: nested too deeply"]
    );
}

#[test]
fn a_file_that_takes_the_parser_too_much_work_is_reported() {
    let fgd = Fgd::new();
    let project = library();
    // The lexer looks for the end of each of these comments up to the end of the file.
    project.write("noise.js", "/* a ".repeat(100_000));
    index(&fgd, project.root());
    assert_eq!(
        problems(&fgd, project.root()),
        ["noise.js: parsing it takes too much work"]
    );
}

#[test]
fn huge_and_binary_files_are_skipped_with_a_reason_and_never_read() {
    let fgd = Fgd::new();
    let project = library();
    project.write("one_line.js", "f();".repeat(5 << 20));
    project.write("video.ts", b"\x47\x40\x00\x10\x00\x00\xb0\x0d".repeat(1000));
    std::fs::File::create(project.path("asset.json"))
        .unwrap()
        .set_len(200 << 20)
        .unwrap();
    project.write(
        "app.ts",
        "import data from './asset.json';\nexport function start() { return data; }\n",
    );
    let mut mcp = connect(&fgd, project.root());
    assert!(knows(&mut mcp, "start"));
    let expected = [
        "one_line.js: larger than 16 MiB",
        "video.ts: binary",
        "asset.json: larger than 16 MiB",
    ];
    assert_eq!(problems(&fgd, project.root()), expected);
    for (path, reason) in expected.map(|problem| problem.split_once(": ").unwrap()) {
        assert!(
            mcp.error("read_code", json!({"target": path}))
                .contains(reason),
            "{path}"
        );
    }
}

#[test]
fn a_file_at_the_size_limit_is_indexed_and_a_larger_one_gives_mentions() {
    let fgd = Fgd::new();
    let project = library();
    let write = |size: usize| {
        project.write(
            "app.py",
            caller("app") + &"#".repeat(size - caller("app").len()),
        )
    };
    let mut mcp = connect(&fgd, project.root());
    write((16 << 20) + 1);
    for _ in 0..2 {
        let answer = ask_for_callers(&mut mcp);
        assert_eq!(answer["mentions_in"], json!({"code": 2}), "{answer}");
    }
    write(16 << 20);
    assert_eq!(callers(&mut mcp), ["app.py#app"]);
    assert_eq!(ask_for_callers(&mut mcp)["mentions"], json!([]));
}

#[test]
#[cfg(unix)]
fn pipes_sockets_and_loops_of_links_block_nothing_and_index_nothing_twice() {
    use std::os::unix::fs::symlink;
    let fgd = Fgd::new();
    let project = library();
    project.write("src/app.py", caller("app"));
    let pipes = ["pipe.py", "src/.gitignore", ".fastgraphignore"].map(|path| project.path(path));
    assert!(
        fgd.command("mkfifo")
            .args(pipes)
            .status()
            .unwrap()
            .success()
    );
    let _socket = std::os::unix::net::UnixListener::bind(project.path("socket.py")).unwrap();
    for (target, link) in [
        ("..", "src/up"),
        ("b.py", "a.py"),
        ("a.py", "b.py"),
        ("src/app.py", "alias.py"),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    let mut mcp = connect(&fgd, project.root());
    assert_eq!(callers(&mut mcp), ["src/app.py#app"]);
    assert_eq!(
        problems(&fgd, project.root())[..2],
        [
            "pipe.py: not a regular file",
            "socket.py: not a regular file"
        ]
    );
    assert!(
        mcp.error("read_code", json!({"target": "pipe.py"}))
            .contains("not a regular file")
    );
    assert!(
        mcp.answer("read_code", json!({"target": "alias.py"}))
            .contains("def app")
    );
}

#[test]
#[cfg(unix)]
fn an_unreadable_file_or_folder_is_listed_until_it_can_be_read() {
    use std::os::unix::fs::PermissionsExt;
    let fgd = Fgd::new();
    let project = library();
    let paths = ["app.py", "src/app.py"];
    paths
        .iter()
        .for_each(|path| project.write(path, caller("app")));
    let set_mode = |mode| {
        for path in ["app.py", "src"] {
            std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(mode)).unwrap();
        }
    };
    let mut mcp = connect(&fgd, project.root());
    set_mode(0);
    // The superuser reads everything.
    let unreadable = paths
        .iter()
        .filter(|path| std::fs::read(project.path(path)).is_err())
        .count();
    assert_eq!(callers(&mut mcp).len(), 2 - unreadable);
    assert_eq!(
        problems(&fgd, project.root()),
        ["app.py: unreadable", "src: unreadable"][..unreadable]
    );
    set_mode(0o700);
    assert_eq!(callers(&mut mcp).len(), 2);
}

#[test]
fn files_that_vanish_during_indexing_leave_no_trace() {
    let fgd = Fgd::new();
    let project = library();
    project.write("app.py", caller("app"));
    write_crowd(&project, 200, "doomed");
    let mut mcp = connect(&fgd, project.root());
    mcp.answer("activate_project", json!({"root": project.root_str()}));
    project.remove("crowd");
    assert_eq!(callers(&mut mcp), ["app.py#app"]);
    assert!(problems(&fgd, project.root()).is_empty());
}
