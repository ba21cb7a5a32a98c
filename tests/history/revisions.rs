//! Ranges, shallow clones, and the files that `git status` is wrong about.

use serde_json::json;

use super::{SHOP, changed_symbols, committed, rows};
use crate::support::{Fgd, Mcp, Project};

/// `feature` is checked out and has edited `label`; `main` has gone on to add a function.
fn diverged() -> (Fgd, Project, Mcp) {
    let (fgd, project, mcp) = committed(SHOP);
    project.git(&["branch", "feature"]);
    project.write("later.py", "def only_on_main(): ...\n");
    project.replace(
        "shop/pricing.py",
        "add_tax(cents)",
        "add_tax(cents, rate=1)",
    );
    project.commit("main goes on");
    project.git(&["checkout", "-q", "feature"]);
    project.replace("shop/pricing.py", "price: ", "cost: ");
    project.commit("feature");
    (fgd, project, mcp)
}

#[test]
fn ranges_mean_what_they_do_to_git_diff() {
    let (_fgd, _project, mut mcp) = diverged();
    let mut symbols = |base| changed_symbols(&mcp.json("changes", json!({"base": base})));
    let ours = "body shop/pricing.py label";
    let signature = "signature shop/pricing.py add_tax";
    for base in ["main...HEAD", "main...", "main...feature", "HEAD~1..HEAD"] {
        assert_eq!(symbols(base), [ours], "{base}");
    }
    assert_eq!(
        symbols("main..HEAD"),
        [ours, "removed later.py only_on_main", signature]
    );
    assert_eq!(
        symbols("HEAD...main"),
        ["added later.py only_on_main", signature]
    );

    let theirs = mcp.json("changes", json!({"base": "main~1..main"}));
    assert_eq!(theirs["outcome"], "uncertain");
    assert_eq!(
        rows(&theirs["affected_callers"], &["qualified_name"]),
        ["Cart.total"]
    );
    assert!(
        theirs["changed_symbols"]["modified"][0]["signature"]
            .to_string()
            .contains("rate=1")
    );
}

#[test]
fn a_shallow_clone_without_the_merge_base_is_an_error_that_says_what_to_do() {
    let (fgd, project, _mcp) = diverged();
    project.git(&[
        "clone",
        "-q",
        "--no-local",
        "--depth=1",
        "--no-single-branch",
        ".",
        "../shallow",
    ]);
    let mut mcp = fgd.mcp_json(&project.path("../shallow"));
    assert!(
        mcp.error("changes", json!({"base": "origin/main"}))
            .contains("git fetch --unshallow")
    );
    assert_eq!(
        changed_symbols(&mcp.json("changes", json!({"base": "origin/main.."}))).len(),
        3
    );
}

#[test]
fn edits_that_git_was_told_to_overlook_are_seen() {
    for flag in ["--skip-worktree", "--assume-unchanged"] {
        let (_fgd, project, mut mcp) = committed(SHOP);
        project.git(&["update-index", flag, "shop/pricing.py", "main.py"]);
        assert_eq!(mcp.json("changes", json!({}))["changed_files"], json!({}));
        project.replace("shop/pricing.py", "def add_tax", "def with_tax");
        project.remove("main.py");
        let changes = mcp.json("changes", json!({}));
        assert_eq!(changes["totals"]["broken"], 2, "{flag}");
        // A sparse checkout lacks its skip-worktree files.
        assert_eq!(
            changes["changed_files"]["main.py"] == "deleted",
            flag == "--assume-unchanged"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_file_behind_a_filter_is_neither_changed_when_untouched_nor_cleared_when_edited() {
    let fgd = Fgd::new();
    let project = Project::from_fixture(&format!(
        "{SHOP}//- .gitattributes\npricing.py filter=crypt\n"
    ));
    project.git(&["init", "-q"]);
    project.git(&["config", "filter.crypt.clean", "tr a-z n-za-m"]);
    project.commit("first");
    let mut mcp = fgd.mcp_json(project.root());
    assert_eq!(mcp.json("changes", json!({}))["changed_files"], json!({}));

    project.replace("shop/pricing.py", "def add_tax", "def with_tax");
    let changes = mcp.json("changes", json!({}));
    assert_eq!(changed_symbols(&changes), [""; 0]);
    assert_eq!(changes["outcome"], "uncertain");
    assert!(
        changes["caveat"]
            .to_string()
            .contains("filter's work: shop/pricing.py"),
        "{changes}"
    );
}
