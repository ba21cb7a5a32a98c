//! `changes` in every kind of checkout.

use serde_json::json;

use super::{SHOP, changed_symbols, committed, rows};
use crate::support::{Fgd, Project};

#[test]
fn staged_unstaged_and_untracked_edits_are_told_apart_by_kind() {
    let (_fgd, project, mut mcp) = committed(SHOP);
    assert_eq!(mcp.json("changes", json!({}))["changed_files"], json!({}));
    project.replace("shop/pricing.py", "price: ", "cost: ");
    project.replace("shop/pricing.py", "0.2", "0.25");
    project.git(&["add", "-A"]);
    project.replace(
        "shop/cart.py",
        "def total(self)",
        "def total(self, tax=True)",
    );
    project.append(
        "shop/cart.py",
        "\n    def clear(self):\n        self.items.clear()\n",
    );
    project.write("new file é.py", "def fresh(): ...\n");
    project.write(".env", "PASSWORD=1\n");
    project.remove("main.py");

    let changes = mcp.json("changes", json!({}));
    let files = json!({"main.py": "deleted", "new file é.py": "added", "shop/cart.py": "modified", "shop/pricing.py": "modified"});
    assert_eq!(
        (&changes["changed_files"], &changes["source"]),
        (&files, &json!("git"))
    );
    let symbols = [
        "added new file é.py fresh",
        "added shop/cart.py Cart.clear",
        "body shop/pricing.py RATE",
        "body shop/pricing.py label",
        "removed main.py main",
        "signature shop/cart.py Cart.total",
    ];
    assert_eq!(changed_symbols(&changes), symbols);
    assert_eq!(
        rows(&changes["affected_callers"], &["qualified_name"]),
        ["add_tax", "test_empty"]
    );
    assert_eq!(rows(&changes["tests"], &["qualified_name"]), ["test_empty"]);

    let page = mcp.json("changes", json!({"limit": 4}));
    assert_eq!(
        (
            &page["truncated"],
            &page["totals"]["changed_symbols"],
            &page["next_offset"]
        ),
        (&json!(true), &json!(6), &json!(4))
    );
    assert_eq!(
        changed_symbols(&mcp.json("changes", json!({"offset": 4}))),
        &symbols[2..4]
    );
}

#[test]
fn line_endings_blank_lines_and_order_change_no_symbol() {
    let (_fgd, project, mut mcp) =
        committed("//- a.py\ndef one():\n    return 1\ndef two(a, b):\n    return 2\n");
    project.write(
        "a.py",
        "\r\ndef two(\r\n    a,\r\n    b,\r\n):\r\n\r\n    return 2\r\n\r\n\
             def one():\r\n    return 1",
    );
    let changes = mcp.json("changes", json!({}));
    assert_eq!(
        (changed_symbols(&changes).len(), &changes["changed_files"]),
        (0, &json!({"a.py": "modified"}))
    );
}

#[test]
fn a_renamed_file_a_moved_function_and_a_renamed_class_are_recognised() {
    let (_fgd, project, mut mcp) = committed(&format!("{SHOP}//- notes.txt\nwords\n"));
    project.git(&["mv", "main.py", "start.py"]);
    project.rename("notes.txt", "docs/notes.txt");
    let pricing = project.read("shop/pricing.py");
    let (rest, label) = pricing.split_at(pricing.find("def label").unwrap());
    project.write(
        "shop/pricing.py",
        rest.replace("add_tax", "with_tax").replace(", 2)", ", 3)"),
    );
    project.append("shop/cart.py", label);
    project.replace("shop/cart.py", "class Cart", "class Basket");

    let changes = mcp.json("changes", json!({}));
    assert_eq!(
        changes["renamed_from"],
        json!({"docs/notes.txt": "notes.txt", "start.py": "main.py"})
    );
    let symbols = [
        "moved shop/cart.py label",
        "moved start.py main",
        "renamed shop/cart.py Basket",
        "renamed shop/pricing.py with_tax",
    ];
    assert_eq!(changed_symbols(&changes), symbols);
}

#[test]
fn a_branch_is_compared_from_the_merge_base_and_a_commit_with_itself() {
    let (_fgd, project, mut mcp) = committed(SHOP);
    project.git(&["branch", "feature"]);
    project.write("later.py", "def only_on_main(): ...\n");
    project.commit("main goes on");
    let tip = project.git(&["rev-parse", "HEAD"]);
    project.git(&["checkout", "-q", "feature"]);
    project.replace("shop/pricing.py", "price: ", "cost: ");
    project.write("brief.py", "def added_and_deleted(): ...\n");
    project.commit("feature");
    project.remove("brief.py");
    project.write("draft.py", "def draft(): ...\n");

    let ours = ["added draft.py draft", "body shop/pricing.py label"];
    assert_eq!(
        changed_symbols(&mcp.json("changes", json!({"base": "main"}))),
        ours
    );
    let against_tip = changed_symbols(&mcp.json("changes", json!({"base": tip.trim()})));
    assert_eq!(
        against_tip,
        [ours[0], ours[1], "removed later.py only_on_main"]
    );
}

#[test]
fn a_root_below_the_git_root_sees_its_own_edits() {
    let (fgd, project, _mcp) =
        committed("//- outer.py\ndef outer(): ...\n//- a [b]/lib.py\ndef f():\n    return 1\n");
    project.replace("outer.py", "outer", "renamed");
    project.replace("a [b]/lib.py", "1", "2");
    let changes = fgd
        .mcp_json(&project.path("a [b]"))
        .json("changes", json!({}));
    let symbols = changed_symbols(&changes);
    assert!(
        symbols.len() == 1 && symbols[0].starts_with("body ") && symbols[0].ends_with("lib.py f"),
        "{changes}"
    );
}

#[test]
fn a_worktree_has_its_own_changes() {
    let (fgd, project, mut mcp) = committed(SHOP);
    project.git(&["worktree", "add", "-q", "../second"]);
    project.replace("../second/shop/pricing.py", "price: ", "cost: ");
    let changes = fgd
        .mcp_json(&project.path("../second"))
        .json("changes", json!({}));
    assert_eq!(changed_symbols(&changes), ["body shop/pricing.py label"]);
    assert_eq!(mcp.json("changes", json!({}))["changed_files"], json!({}));
}

#[test]
fn before_the_first_commit_everything_is_added() {
    let fgd = Fgd::new();
    let project = Project::from_fixture("//- a.py\ndef a(): ...\n//- b.py\ndef b(): ...\n");
    project.git(&["init", "-q"]);
    project.git(&["add", "a.py"]);
    let mut mcp = fgd.mcp_json(project.root());
    assert_eq!(
        changed_symbols(&mcp.json("changes", json!({}))),
        ["added a.py a", "added b.py b"]
    );
    assert!(
        mcp.error("changes", json!({"base": "main"}))
            .contains("no revision `main`")
    );
}

#[test]
fn outside_git_and_in_an_ignored_folder_the_first_index_is_the_baseline() {
    let fgd = Fgd::new();
    let loose = Project::from_fixture(SHOP);
    let ignored = Project::from_fixture(&format!(
        "{}//- .gitignore\nscratch/\n",
        SHOP.replace("//- ", "//- scratch/")
    ));
    ignored.commit("ignore it");
    for (project, folder) in [(&loose, ""), (&ignored, "scratch/")] {
        let mut mcp = fgd.mcp_json(&project.path(folder));
        fgd.run(&["index", project.path(folder).to_str().unwrap()]);
        project.replace(
            &format!("{folder}shop/pricing.py"),
            "def add_tax",
            "def apply_the_tax",
        );
        let changes = mcp.json("changes", json!({}));
        assert_eq!(
            changed_symbols(&changes),
            ["renamed shop/pricing.py apply_the_tax"],
            "{changes}"
        );
        assert_eq!(
            rows(&changes["broken"], &["file", "line"]),
            ["shop/cart.py 1", "shop/cart.py 9"]
        );
        assert!(
            mcp.error("changes", json!({"base": "HEAD"}))
                .contains("git does not track")
        );
    }
}

#[test]
fn a_merge_conflict_is_compared_with_our_side() {
    let (_fgd, project, mut mcp) = committed("//- a.py\ndef f():\n    return 1\n");
    project.replace("a.py", "1", "2");
    project.git(&["stash", "-q"]);
    project.replace("a.py", "1", "3");
    project.commit("ours");
    let _ = std::process::Command::new("git")
        .current_dir(project.root())
        .args(["stash", "pop"])
        .output();
    assert!(project.read("a.py").contains("<<<<<<<"));
    project.write("a.py", "def f():\n    return 4\n");
    assert_eq!(
        changed_symbols(&mcp.json("changes", json!({}))),
        ["body a.py f"]
    );
}

#[test]
fn an_unknown_revision_is_an_error_and_an_option_is_never_obeyed() {
    let (_fgd, project, mut mcp) = committed(SHOP);
    let option = format!("--output={}", project.path("../written").display());
    for base in [
        "nowhere",
        &option,
        "-p",
        "main..-p",
        "HEAD:main.py",
        "HEAD~9",
        "@{upstream}",
        "a\nb",
    ] {
        assert!(
            mcp.error("changes", json!({"base": base}))
                .contains("git knows no revision"),
            "{base}"
        );
    }
    assert!(!project.path("../written").exists());
}

#[cfg(unix)]
#[test]
fn no_program_that_the_repository_names_is_run_and_its_index_is_not_written() {
    let (_fgd, project, mut mcp) = committed(&format!(
        "{SHOP}//- .gitattributes\n*.py filter=a=b diff=mine\n"
    ));
    let trace = project.path("../ran");
    for key in [
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.mine.textconv",
        "filter.a=b.clean",
    ] {
        project.git(&[
            "config",
            key,
            &format!("echo {key} >> '{}'; cat", trace.display()),
        ]);
    }
    project.git(&["config", "filter.a=b.required", "true"]);
    // An edit that keeps the size makes git compare contents, through the filter.
    project.replace("shop/pricing.py", "price: ", "PRICE: ");
    project.write("main.py", project.read("main.py"));
    let index = std::fs::read(project.path(".git/index")).unwrap();
    for arguments in [json!({}), json!({"base": "main"})] {
        assert_eq!(
            changed_symbols(&mcp.json("changes", arguments)),
            ["body shop/pricing.py label"]
        );
    }
    assert!(!trace.exists(), "{}", project.read("../ran"));
    assert_eq!(std::fs::read(project.path(".git/index")).unwrap(), index);

    project.git(&["-c", "core.fsmonitor=", "diff", "--stat"]);
    assert!(
        project.read("../ran").contains("filter.a=b.clean"),
        "plain git runs it"
    );
}

#[test]
fn naming_a_class_in_an_annotation_is_no_call_of_its_body() {
    let typed = "//- typed.py\nfrom shop.cart import Cart\ndef show(cart: Cart): ...\n";
    let (_fgd, project, mut mcp) = committed(&format!("{SHOP}{typed}"));
    project.replace(
        "shop/cart.py",
        "class Cart:",
        "class Cart:\n    'Holds items.'",
    );
    assert_eq!(
        rows(
            &mcp.json("changes", json!({}))["affected_callers"],
            &["qualified_name"]
        ),
        ["main", "test_empty"]
    );
}
