//! `remember`, `recall`, `forget` and `fgd notes`.

use serde_json::{Value, json};

use super::{SHOP, committed, recall, remember, rows};

#[test]
fn bare_anchors_become_canonical_and_wider_ones_give_what_is_below_them() {
    let (_fgd, _project, mut mcp) = committed(SHOP);
    let anchors = [
        ("Cart.total", "symbol:shop/cart.py#Cart.total"),
        ("cart.py", "file:shop/cart.py"),
        ("shop/", "module:shop"),
        ("", "project:"),
        ("symbol:main.py#main", "symbol:main.py#main"),
    ];
    for (written, canonical) in anchors {
        assert_eq!(remember(&mut mcp, written, canonical)["anchor"], canonical);
    }
    let [total, file, folder, project, main] = anchors.map(|(_, canonical)| canonical);
    assert_eq!(
        recall(&mut mcp, json!({})),
        [main, project, folder, file, total]
    );
    assert_eq!(
        recall(&mut mcp, json!({"anchor": "module:shop"})),
        [folder, file, total]
    );
    assert_eq!(
        recall(&mut mcp, json!({"anchor": "file:shop/cart.py"})),
        [file, total]
    );
    assert_eq!(recall(&mut mcp, json!({"anchor": "total"})), [total]);
    assert_eq!(recall(&mut mcp, json!({"anchor": "project"})), [project]);
    assert_eq!(
        recall(&mut mcp, json!({"query": "SHOP cart"})),
        [file, total]
    );
    assert_eq!(
        recall(&mut mcp, json!({"limit": 2, "offset": 1})),
        [project, folder]
    );
    assert_eq!(recall(&mut mcp, json!({"kind": "todo"})), [""; 0]);
}

#[test]
fn a_repeated_note_is_stored_once_and_an_id_is_never_used_again() {
    let (fgd, _project, mut mcp) = committed(SHOP);
    let note = json!({"anchor": "add_tax", "body": " it's 100%; \"DROP TABLE notes\" ", "kind": "WARNING", "source": "T-1"});
    assert_eq!(mcp.json("remember", note.clone())["id"], 1);
    let again = mcp.json("remember", note.clone());
    assert_eq!((&again["id"], &again["deduped"]), (&json!(1), &json!(true)));

    let forgotten = mcp.json("forget", json!({"id": 1}));
    assert_eq!(
        rows(&json!([forgotten["removed"]]), &["kind", "source", "body"]),
        ["warning T-1 it's 100%; \"DROP TABLE notes\""]
    );
    assert!(mcp.error("forget", json!({"id": 1})).contains("no note 1"));
    fgd.stop();
    assert_eq!(mcp.json("remember", note)["id"], 2);
}

#[test]
fn a_bad_note_is_refused_with_its_cause() {
    let (_fgd, project, mut mcp) = committed(&format!(
        "{SHOP}//- other.py\ndef main(): ...\n//- .env\nKEY=1\n"
    ));
    project.write("../outside.txt", "text");
    let mut refusal =
        |anchor: &str, body: &str| mcp.error("remember", json!({"anchor": anchor, "body": body}));
    assert!(refusal("main", "x").contains("symbol:other.py#main"));
    assert!(refusal("symbol:shop/cart.py#Nothing", "x").contains("symbol:shop/cart.py#Cart.total"));
    assert!(refusal("file:.env", "x").contains("secret"));
    assert!(refusal("file:../outside.txt", "x").contains("outside"));
    assert!(refusal("module:nowhere", "x").contains("No folder"));
    assert!(refusal("project", &"é".repeat(20_001)).contains("20001 characters"));
    assert!(refusal("project", " \n").contains("body"));
    assert_eq!(recall(&mut mcp, json!({})), [""; 0]);
    remember(&mut mcp, "project", &"é".repeat(20_000));
}

#[test]
fn navigation_answers_carry_the_notes_on_their_symbol_and_its_file() {
    let (fgd, project, mut mcp) = committed(SHOP);
    for anchor in ["add_tax", "label", "shop/pricing.py", "shop"] {
        remember(&mut mcp, anchor, &format!("on {anchor}"));
    }
    let mut text = fgd.mcp(project.root());
    let mut forgetful = fgd.mcp_with(project.root(), &[("FASTGRAPH_MEMORY", "0")]);
    for (tool, key) in [
        ("symbol_info", "symbol"),
        ("read_code", "target"),
        ("call_graph", "symbol"),
        ("impact_analysis", "symbol"),
    ] {
        let answer = text.answer(tool, json!({key: "add_tax"}));
        let bodies: Vec<_> = answer
            .lines()
            .filter_map(|line| Some(line.strip_prefix("note ")?.rsplit_once(": ")?.1))
            .collect();
        assert_eq!(bodies, ["on shop/pricing.py", "on add_tax"], "{tool}");
        assert!(
            !forgetful
                .answer(tool, json!({key: "add_tax"}))
                .contains("note ")
        );
    }
}

#[test]
fn notes_travel_as_text_and_merge_without_duplicates_or_revivals() {
    let (fgd, project, mut mcp) = committed(SHOP);
    mcp.json(
        "remember",
        json!({"anchor": "add_tax", "body": "Two lines:\n\n## not a heading", "kind": "adr", "source": "T-1"}),
    );
    remember(&mut mcp, "shop", "No input or output.");
    project.replace("shop/pricing.py", "def add_tax", "def with_tax");
    let exported = fgd.run_in(project.root(), &["notes", "export"]);
    assert!(
        exported.contains("\n## symbol:shop/pricing.py#with_tax\nkind: adr\n"),
        "{exported}"
    );
    assert!(
        fgd.run_in(project.root(), &["notes", "list"])
            .contains("No input or output.")
    );

    let (their_fgd, theirs, mut their_mcp) = committed(SHOP);
    theirs.write("notes.md", &exported);
    let import = || their_fgd.try_run_in(theirs.root(), &["notes", "import", "notes.md"]);
    assert!(import().stdout.starts_with("imported 2 notes"));
    assert!(
        import()
            .stdout
            .starts_with("imported 0 notes; 2 here already")
    );
    let keys = ["kind", "body", "source", "created_at"];
    assert_eq!(
        rows(&their_mcp.json("recall", json!({}))["notes"], &keys),
        rows(&mcp.json("recall", json!({}))["notes"], &keys)
    );
    assert_eq!(
        recall(&mut their_mcp, json!({"anchor": "add_tax"})).len(),
        1,
        "their branch has the old name"
    );

    their_mcp.json("forget", json!({"id": 2}));
    assert!(import().stdout.contains("1 left out as forgotten"));
    theirs.write("notes.md", "## project:\n> sound\n<<<<<<< HEAD\n");
    assert!(import().stderr.contains("line 3: a merge conflict"));
    let listed: Value =
        serde_json::from_str(&their_fgd.run_in(theirs.root(), &["notes", "list", "--json"]))
            .unwrap();
    assert_eq!(listed["count"], 1);
}

#[test]
fn an_import_reads_what_editors_save_and_names_the_line_that_is_not_unicode() {
    let (fgd, project, mut mcp) = committed(SHOP);
    let import = || fgd.try_run_in(project.root(), &["notes", "import", "notes.md"]);
    project.write("notes.md", b"## project:\n> caf\xe9\n");
    assert!(import().stderr.contains("line 2 of notes.md is not UTF-8"));
    assert_eq!(recall(&mut mcp, json!({})), [""; 0]);

    let text = "\u{feff}## project:\r\n> café \u{1b}[2J\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        project.write("notes.md", bytes);
        assert_eq!(import().code, Some(0));
        assert_eq!(recall(&mut mcp, json!({})), ["café \u{1b}[2J"]);
    }
    for command in ["list", "export"] {
        assert!(
            !fgd.run_in(project.root(), &["notes", command])
                .contains('\u{1b}')
        );
    }
}
