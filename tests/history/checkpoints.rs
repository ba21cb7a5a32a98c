use serde_json::json;

use super::{SHOP, committed, remember, rows};
use crate::support::{Fgd, Project};

#[test]
fn an_edit_to_one_string_is_one_changed_body_and_no_edge() {
    let (_fgd, project, mut mcp) = committed(SHOP);
    let saved = mcp.json("checkpoint", json!({"label": "start"}));
    assert_eq!(saved["ref"], project.git(&["rev-parse", "HEAD"]).trim());
    project.replace("shop/pricing.py", "price: ", "price:  ");
    let changes = mcp.json("changes", json!({"since": "start"}));
    assert_eq!(
        (
            &changes["symbols"]["body_changed"],
            &changes["symbols"]["total"]
        ),
        (&json!(["function\tshop/pricing.py#label"]), &json!(1))
    );
    assert_eq!(
        (
            &changes["call_edges"]["added"],
            &changes["call_edges"]["removed"]
        ),
        (&json!([]), &json!([]))
    );
    assert_eq!(
        changes["git"]["changed_files"],
        json!({"shop/pricing.py": "modified"})
    );
}

#[test]
fn symbols_edges_and_cycles_appear_and_vanish_between_checkpoints() {
    let (fgd, project, mut mcp) = committed(SHOP);
    mcp.json("checkpoint", json!({"label": "a"}));
    project.append(
        "shop/pricing.py",
        "\nfrom shop.cart import Cart\ndef empty():\n    return Cart().total()\n",
    );
    mcp.json("checkpoint", json!({"label": "b"}));
    project.git(&["checkout", "-q", "."]);
    fgd.stop();

    let forward = mcp.json("changes", json!({"since": "a", "to": "b"}));
    assert_eq!(
        forward["symbols"]["added"],
        json!(["function\tshop/pricing.py#empty"])
    );
    let edges = rows(
        &forward["call_edges"]["added"],
        &["rtype", "from", "to", "tier"],
    );
    assert!(
        edges.contains(&"calls shop/pricing.py#empty shop/cart.py#Cart.total resolved".to_owned()),
        "{edges:?}"
    );
    assert_eq!(
        forward["module_cycles"],
        json!({"appeared": [["shop/cart.py", "shop/pricing.py"]], "disappeared": []})
    );

    let back = mcp.json("changes", json!({"since": "b"}));
    assert_eq!(back["symbols"]["removed"], forward["symbols"]["added"]);
    assert_eq!(
        back["call_edges"]["removed"],
        forward["call_edges"]["added"]
    );
    assert_eq!(
        back["module_cycles"]["disappeared"],
        forward["module_cycles"]["appeared"]
    );
}

#[test]
fn a_rename_since_a_checkpoint_gives_the_broken_call_and_the_note_that_followed() {
    let fgd = Fgd::new();
    let project = Project::from_fixture(SHOP);
    let mut mcp = fgd.mcp_json(project.root());
    remember(&mut mcp, "add_tax", "rounds");
    mcp.json("checkpoint", json!({"label": "start"}));
    project.replace("shop/pricing.py", "def add_tax", "def with_tax");
    let changes = mcp.json("changes", json!({"since": "start"}));
    assert_eq!(
        rows(&changes["symbols"]["renamed"], &["from", "to"]),
        ["shop/pricing.py#add_tax shop/pricing.py#with_tax"]
    );
    assert_eq!(
        rows(&changes["broken"], &["file", "line"]),
        ["shop/cart.py 9"]
    );
    assert_eq!(
        rows(&changes["stale_notes"], &["id", "moved_to"]),
        ["1 symbol:shop/pricing.py#with_tax"]
    );
}

#[test]
fn a_repeated_call_adds_nothing_the_newest_label_wins_and_the_command_line_deletes() {
    let (fgd, project, mut mcp) = committed(SHOP);
    let first = mcp.json("checkpoint", json!({"label": "work"}))["id"].take();
    assert_eq!(
        mcp.json("checkpoint", json!({"label": "work"}))["id"],
        first
    );
    project.write("more.py", "def more(): ...\n");
    assert_ne!(
        mcp.json("checkpoint", json!({"label": "work"}))["id"],
        first
    );
    assert_eq!(
        mcp.json("changes", json!({"since": "work"}))["symbols"]["total"],
        0
    );
    assert!(
        mcp.error("changes", json!({"since": "wrok"}))
            .contains("The newest are: work")
    );

    assert!(
        fgd.run_in(project.root(), &["checkpoints", "list"])
            .starts_with("2 checkpoints\n")
    );
    assert!(
        fgd.run_in(project.root(), &["checkpoints", "delete", "work"])
            .starts_with("2 checkpoints deleted")
    );
    assert!(
        mcp.error("changes", json!({"since": "work"}))
            .contains("none yet")
    );
}

#[test]
fn a_blank_label_an_empty_project_and_an_incomplete_index_are_refused() {
    let fgd = Fgd::new();
    let project = Project::new(&[("readme.txt", "no code")]);
    let mut mcp = fgd.mcp(project.root());
    assert!(
        mcp.error("checkpoint", json!({"label": " "}))
            .contains("label")
    );
    assert!(
        mcp.error("checkpoint", json!({"label": "a"}))
            .contains("no source files")
    );

    let large = Project::new(&[]);
    (0..300).for_each(|file| {
        large.write(
            &format!("m{file}.py"),
            format!("def f{file}(): g()\n").repeat(300),
        )
    });
    let mut impatient = fgd.mcp_with(large.root(), &[("FASTGRAPH_INDEX_BUDGET_S", "0")]);
    assert!(
        impatient
            .error("checkpoint", json!({"label": "a"}))
            .contains("incomplete")
    );
}

#[test]
fn the_last_checkpoint_counts_after_the_clock_steps_back() {
    let (fgd, project, mut mcp) = committed(SHOP);
    mcp.json("checkpoint", json!({"label": "base"}));
    let database = rusqlite::Connection::open(fgd.home().join("data/notes.sqlite")).unwrap();
    database
        .execute("UPDATE checkpoints SET created_at = created_at + 3600", [])
        .unwrap();
    project.append("main.py", "def later(): ...\n");
    mcp.json("checkpoint", json!({"label": "base"}));
    assert_eq!(
        mcp.json("changes", json!({"since": "base"}))["symbols"]["total"],
        0
    );
}
