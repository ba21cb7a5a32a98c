//! What a person at a shell reads and types: places that lead somewhere, and advice in commands and
//! flags.

use crate::support::{Fgd, Project};

fn run_in(fgd: &Fgd, project: &Project, folder: &str, command: &str) -> String {
    fgd.run_in(
        &project.path(folder),
        &command.split(' ').collect::<Vec<_>>(),
    )
    .replace('\\', "/")
}

#[test]
fn a_printed_place_can_be_pasted_back() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    shop.write("cart.py", "def decoy(): ...\n");
    shop.commit("start");
    let run = |command| run_in(&fgd, &shop, "shop", command);
    assert!(run("symbol ../app.py:4").starts_with("checkout  function  ../app.py:3"));
    assert!(run("callers cart.py#total").contains("../app.py:4 checkout"));
    assert!(run("read cart.py").contains("def total"));
    assert!(run("read shop/cart.py").contains("def total"));
}

#[test]
fn an_import_is_placed_in_the_file_that_holds_it() {
    let project = Project::new(&[
        ("pkg/a.py", "import pkg.b\nimport pkg.c\n"),
        ("pkg/b.py", "import pkg.a\n"),
        ("pkg/c.py", ""),
        ("b.py", ""),
    ]);
    project.commit("start");
    let fgd = Fgd::new();
    let imports = run_in(&fgd, &project, "pkg", "deps a.py");
    assert!(
        imports.contains("  a.py:1 b.py") && imports.contains("  a.py:2 c.py"),
        "{imports}"
    );
    let cycle = run_in(&fgd, &project, "", "cycles");
    assert!(
        cycle.contains("pkg/a.py:1 -> pkg/b.py") || cycle.contains("pkg/b.py:1 -> pkg/a.py"),
        "{cycle}"
    );
}

#[test]
fn the_files_to_test_are_all_listed_from_where_the_user_stands() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    for number in 0..60 {
        shop.write(
            &format!("tests/test_{number}.py"),
            "from shop.cart import total\ndef test_it():\n    total()\n",
        );
    }
    shop.commit("start");
    shop.replace("shop/cart.py", "1", "2");
    let files = run_in(&fgd, &shop, "tests", "changes --tests");
    assert!(
        files.lines().count() == 61 && files.lines().any(|file| file == "test_app.py"),
        "{files}"
    );
    assert_eq!(
        fgd.try_run_in(shop.root(), &["changes", "--tests", "--since", "a"])
            .code,
        Some(2)
    );
}

#[test]
fn advice_is_given_in_commands_and_flags() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    assert!(run_in(&fgd, &shop, "", "find checkout --limit 1").contains("--offset 1"));
    assert!(run_in(&fgd, &shop, "", "checkpoint a$b").contains("fgd changes --since 'a$b'"));
    assert!(fgd.try_run(&["overview"]).stderr.contains("--root"));
}
