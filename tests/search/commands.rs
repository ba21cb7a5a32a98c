//! What a model's commands show it, and what they keep from it.

use serde_json::{Value, json};

use super::server::{Response, Server};
use super::{assert_has, assert_no_secret, search_with, shop};
use crate::support::{Fgd, Project};

/// The output of each command.
fn run(
    project: &Project,
    arguments: Value,
    variables: &[(&str, &str)],
    commands: &[Value],
) -> Vec<String> {
    let fgd = Fgd::new();
    let server = Server::replying(vec![Response::runs(commands), Response::answers(&[])]);
    let variables = [
        &server.as_openai(),
        &[("FC_MAX_COMMANDS", "20")][..],
        variables,
    ]
    .concat();
    fgd.run(&["index", project.root_str()]);
    assert_has(
        &search_with(&mut fgd.mcp_with(project.root(), &variables), arguments),
        " files found.",
    );
    let texts = server.requests()[1].texts();
    assert_no_secret(&texts.concat());
    let output = |slot| {
        let (_, rest) = texts[3]
            .split_once(&format!("<command{slot}_result>\n"))
            .unwrap();
        rest.split_once(&format!("\n</command{slot}_result>"))
            .unwrap()
            .0
            .to_owned()
    };
    (1..=commands.len()).map(output).collect()
}

#[track_caller]
fn check(project: &Project, arguments: Value, cases: &[(Value, &str)]) {
    let commands: Vec<_> = cases.iter().map(|case| case.0.clone()).collect();
    for (output, (command, expected)) in run(project, arguments, &[], &commands).iter().zip(cases) {
        assert_eq!(output, expected, "{command}");
    }
}

#[test]
fn each_command_gives_its_output() {
    let cases = [
        (
            json!({"type": "rg", "pattern": "^RATE", "path": "/codebase/shop/pricing.py"}),
            "1:RATE = 0.2",
        ),
        (
            json!({"type": "rg", "pattern": "import add", "path": ".", "include": ["*.py"], "exclude": ["tests/**"]}),
            "/codebase/shop/cart.py:1:from shop.pricing import add_tax",
        ),
        (
            json!({"type": "rg", "pattern": "--help", "path": "/codebase"}),
            "(no matches)",
        ),
        (
            json!({"type": "readfile", "file": "\\codebase\\shop\\pricing.py", "start_line": "6"}),
            "6:    return round(taxed, 2)",
        ),
        (
            json!({"type": "tree", "path": "/codebase/docs"}),
            "/codebase/docs\n└── pricing.md",
        ),
        (
            json!({"type": "ls", "path": "/codebase"}),
            "deploy/\ndocs/\nshop/\ntests/",
        ),
        (
            json!({"type": "ls", "path": "docs", "long_format": true}),
            "        52 pricing.md",
        ),
        (
            json!({"type": "glob", "pattern": "**/pricing.*", "path": "/codebase"}),
            "/codebase/docs/pricing.md\n/codebase/shop/pricing.py",
        ),
        (
            json!({"type": "glob", "pattern": "d*", "type_filter": "directory"}),
            "/codebase/deploy\n/codebase/docs",
        ),
        (
            json!({"type": "symbol", "name": "Cart.total"}),
            "/codebase/shop/cart.py:6-9 method Cart.total",
        ),
        (
            json!({"type": "callers", "name": "add_tax"}),
            "/codebase/shop/cart.py:9 Cart.total (L6-9) uses add_tax\n\
             /codebase/tests/test_pricing.py:4 test_tax_is_rounded_to_cents (L3-4) uses add_tax",
        ),
        (
            json!({"type": "search", "query": "replicas"}),
            "/codebase/deploy/database.yml (L1-3)\n      2  replicas: 2",
        ),
        (
            json!({"type": "readfile"}),
            "Error: `file` is required, as a string",
        ),
        (
            json!({"type": "bash"}),
            "Error: there is no command \"bash\"",
        ),
    ];
    check(&shop(), json!({"query": "tax"}), &cases);
}

#[test]
fn commands_see_no_secret_ignored_excluded_or_outside_file() {
    let project = shop();
    project.write("../outside.py", "made_up_outside = 1\n");
    #[cfg(unix)]
    for (target, link) in [
        ("../outside.py", "away.py"),
        (".env", "settings.py"),
        ("..", "up"),
    ] {
        std::os::unix::fs::symlink(project.path(target), project.path(link)).unwrap();
    }
    let read = |file: &str| json!({"type": "readfile", "file": file});
    let cases = [
        (
            read("/codebase/.env"),
            "Error: there is no file /codebase/.env",
        ),
        (
            read("scratch/notes.py"),
            "Error: there is no file /codebase/scratch/notes.py",
        ),
        (
            read("shop/cart.py"),
            "Error: there is no file /codebase/shop/cart.py",
        ),
        (
            read("/codebase/../outside.py"),
            "Error: \"/codebase/../outside.py\" is not inside /codebase",
        ),
        (
            read("deploy/database.yml"),
            "1:database:\n2:  replicas: 2\n3:  password: ***",
        ),
        (
            json!({"type": "rg", "pattern": "made.up", "path": "/codebase"}),
            "(no matches)",
        ),
        (
            json!({"type": "glob", "pattern": "**/{cart,outside,notes}.py"}),
            "(no matches)",
        ),
        (json!({"type": "symbol", "name": "Cart"}), "(no matches)"),
    ];
    let arguments =
        json!({"query": "gateway token password: made-up-in-query", "exclude_paths": ["cart.py"]});
    check(&project, arguments.clone(), &cases);

    let outside = project.root().with_file_name("outside.py");
    let escapes = [
        "away.py",
        "settings.py",
        "up/outside.py",
        outside.to_str().unwrap(),
    ]
    .map(read);
    assert!(
        run(&project, arguments, &[], &escapes)
            .iter()
            .all(|output| output.starts_with("Error: "))
    );
}

#[test]
fn a_subfolder_becomes_the_root() {
    let project = shop();
    project.commit("start");
    let cases = [
        (
            json!({"type": "ls", "path": "/codebase"}),
            "cart.py\ngateway.py\npricing.py",
        ),
        (
            json!({"type": "ls", "path": "../docs"}),
            "Error: \"../docs\" is not inside /codebase",
        ),
        (
            json!({"type": "callers", "name": "add_tax"}),
            "/codebase/cart.py:9 Cart.total (L6-9) uses add_tax",
        ),
    ];
    check(
        &project,
        json!({"query": "tax", "project_path": project.path("shop")}),
        &cases,
    );
}

#[test]
fn the_limits_on_lines_width_and_commands_are_enforced() {
    let limits = [
        ("FC_RESULT_MAX_LINES", "1"),
        ("FC_LINE_MAX_CHARS", "40"),
        ("FC_MAX_COMMANDS", "1"),
    ];
    let commands = [
        json!({"type": "readfile", "file": "shop/pricing.py", "start_line": 4}),
        json!({"type": "ls"}),
    ];
    let expected = [
        "4:    \"\"\"Applies value added tax and rou…\n... (lines truncated) ...",
        "Error: a round runs 1 commands at most",
    ];
    assert_eq!(
        run(&shop(), json!({"query": "tax"}), &limits, &commands),
        expected
    );
}
