//! A note stays with its code.

use serde_json::json;

use super::{SHOP, committed, recall, remember, rows};
use crate::support::Mcp;

/// Where the newest note is, whether it resolves, and whether its code has changed.
fn place(mcp: &mut Mcp) -> String {
    rows(
        &mcp.json("recall", json!({"include_orphans": true}))["notes"],
        &["anchor", "anchor_resolved", "code_changed"],
    )
    .remove(0)
}

#[test]
fn a_note_follows_a_rename_a_move_and_an_edit_and_says_when_the_code_changed() {
    let (fgd, project, mut mcp) = committed(SHOP);
    remember(&mut mcp, "add_tax", "rounds");
    project.replace("shop/pricing.py", "def add_tax", "\n\ndef with_tax");
    assert_eq!(place(&mut mcp), "symbol:shop/pricing.py#with_tax true null");
    assert_eq!(
        recall(&mut mcp, json!({"anchor": "add_tax"})),
        ["rounds"],
        "the old name still finds it"
    );

    fgd.stop();
    project.rename("shop/pricing.py", "money/tax.py");
    assert_eq!(place(&mut mcp), "symbol:money/tax.py#with_tax true null");
    project.replace("money/tax.py", "def with_tax", "def taxed_price");
    project.replace("money/tax.py", ", 2)", ", 3)");
    assert_eq!(place(&mut mcp), "symbol:money/tax.py#taxed_price true true");
    assert!(
        fgd.mcp(project.root())
            .answer("symbol_info", json!({"symbol": "taxed_price"}))
            .contains("[code changed since]: rounds")
    );
}

#[test]
fn notes_on_a_file_and_a_method_follow_a_class_that_is_renamed_with_its_file() {
    let class = "class Cart { Cart() {} int total(int[] items) { int sum = 0; for (int item : \
         items) sum += item; return sum; } }";
    let (_fgd, project, mut mcp) = committed(&format!("//- Cart.java\n{class}\n"));
    for anchor in ["Cart.total", "Cart", "Cart.java"] {
        remember(&mut mcp, anchor, "note");
    }
    project.remove("Cart.java");
    project.write("Basket.java", class.replace("Cart", "Basket"));
    let anchors = rows(&mcp.json("recall", json!({}))["notes"], &["anchor"]);
    assert_eq!(
        anchors,
        [
            "file:Basket.java",
            "symbol:Basket.java#Basket",
            "symbol:Basket.java#Basket.total"
        ]
    );
}

#[test]
fn a_note_never_passes_to_an_old_twin_or_to_one_of_two_new_ones() {
    let function = |name: &str| {
        format!(
            "def {name}(items):\n    return [item.price * 2 for item in items if item.price > 0]\n"
        )
    };
    let (_fgd, project, mut mcp) = committed(&format!(
        "//- a.py\n{}{}//- b.py\n{}",
        function("noted"),
        function("twin"),
        function("noted")
    ));
    remember(&mut mcp, "a.py#noted", "mine");
    for names in [&["twin"][..], &["twin", "left", "right"]] {
        project.write(
            "a.py",
            names.iter().map(|name| function(name)).collect::<String>(),
        );
        assert_eq!(place(&mut mcp), "symbol:a.py#noted false null");
    }
    let recalled = mcp.json("recall", json!({"anchor": "a.py"}));
    assert_eq!(
        (&recalled["count"], &recalled["orphans_hidden"]),
        (&json!(0), &json!(1))
    );
    assert_eq!(
        recall(&mut mcp, json!({"anchor": "symbol:a.py#noted"})),
        ["mine"]
    );
}

#[test]
fn a_note_goes_with_each_branch_and_waits_on_one_that_lacks_its_symbol() {
    let (_fgd, project, mut mcp) = committed(SHOP);
    remember(&mut mcp, "add_tax", "rounds");
    project.git(&["checkout", "-qb", "renamed"]);
    project.replace("shop/pricing.py", "def add_tax", "def with_tax");
    project.commit("rename");
    project.git(&["checkout", "-qb", "without"]);
    project.write(
        "shop/pricing.py",
        "def unrelated(text):\n    return text.upper()\n",
    );
    project.commit("remove");
    for (branch, expected) in [
        ("without", "add_tax false"),
        ("renamed", "with_tax true"),
        ("main", "add_tax true"),
        ("renamed", "with_tax true"),
    ] {
        project.git(&["checkout", "-q", branch]);
        assert_eq!(
            place(&mut mcp),
            format!("symbol:shop/pricing.py#{expected} null"),
            "{branch}"
        );
    }
}

const DELETE_USER: &str = "
def delete_user(db, key):
    row = db.query(User).filter_by(id=key).first()
    if row is None:
        raise NotFound(key)
    db.delete(row)
    db.commit()
    return row
";

#[test]
fn a_note_does_not_pass_to_other_code_with_the_same_boilerplate() {
    let (_fgd, project, mut mcp) = committed(&format!("//- api.py{DELETE_USER}"));
    remember(&mut mcp, "delete_user", "purges the audit log");
    let other_subject = DELETE_USER
        .replace("user", "invoice")
        .replace("User", "Invoice");
    let other_action = DELETE_USER
        .replace("delete_", "get_")
        .replace("    db.delete(row)\n", "");
    for text in [&other_subject, &other_action] {
        for file in ["api.py", "elsewhere.py"] {
            project.write("api.py", "");
            project.write(file, text);
            assert_eq!(
                place(&mut mcp),
                "symbol:api.py#delete_user false null",
                "{text}"
            );
        }
    }
}

#[test]
fn a_note_follows_a_rename_with_a_move_and_other_answers_say_so() {
    let duplicate = DELETE_USER.replace("delete_user", "always_here");
    let (fgd, project, mut mcp) =
        committed(&format!("//- api.py{DELETE_USER}//- old.py{duplicate}"));
    remember(&mut mcp, "delete_user", "purges the audit log");
    project.write("api.py", "");
    assert_eq!(place(&mut mcp), "symbol:api.py#delete_user false null");
    project.write(
        "users/store.py",
        DELETE_USER.replace("delete_user", "erase"),
    );
    assert_eq!(place(&mut mcp), "symbol:users/store.py#erase true null");

    fgd.stop();
    project.remove("users");
    let edited = DELETE_USER.replace("    return", "    db.flush()\n    return");
    project.write("accounts.py", edited.replace("delete_user", "close"));
    let answer = fgd
        .mcp(project.root())
        .answer("symbol_info", json!({"symbol": "close"}));
    let remarks = "[followed from symbol:api.py#delete_user] [code changed since]";
    assert!(answer.contains(remarks), "{answer}");
}
