use serde_json::{Value, json};

use super::{SHOP, Session, assert_has};

impl Session {
    fn export(&self, options: &[&str]) -> String {
        self.fgd.run(
            &[
                &["export", "--root", self.project.root_str(), "--format"],
                options,
            ]
            .concat(),
        )
    }
}

#[test]
fn calls_has_a_line_for_each_call_into_the_project() {
    let exported = Session::of(SHOP).export(&["calls"]);
    let calls: Vec<Value> = exported
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let at = |file: &str, line: u32| {
        calls
            .iter()
            .filter(|call| call["file"] == file && call["line"] == line)
            .collect::<Vec<_>>()
    };
    let resolved = json!({
        "file": "shop/checkout.py", "line": 4, "name": "total", "target_file": "shop/cart.py", "target_line": 5, "via": "resolved",
    });
    assert_eq!(at("shop/checkout.py", 4), [&resolved]);
    assert_eq!(
        at("shop/report.py", 7)
            .iter()
            .map(|call| &call["via"])
            .collect::<Vec<_>>(),
        ["text", "text"]
    );
    // A method that is only read, and a builtin beside a call into the project.
    assert_eq!(
        (
            at("shop/checkout.py", 11).len(),
            at("shop/base.py", 7).len()
        ),
        (0, 1)
    );
}

#[test]
fn a_neighbourhood_is_drawn_to_the_depth_asked() {
    let session = Session::of(SHOP);
    let near = session.export(&["mermaid", "--symbol", "checkout"]);
    let expected = "\
flowchart LR
  n0[\"checkout<br>shop/checkout.py:3\"]
  style n0 stroke-width:3px
  n1[\"pay<br>shop/checkout.py:7\"]
  n2[\"Cart.total<br>shop/cart.py:5\"]
  n1 --> n0
  n0 --> n2
";
    assert_eq!(near, expected);
    assert_has(
        &session.export(&["dot", "--symbol", "checkout", "--depth", "2"]),
        "[label=\"tax_on\\nshop/tax.py:3\"]",
    );
    assert_has(
        &session.export(&["dot", "--symbol", "Cart.total"]),
        "[label=\"through Priced.total\", style=dashed]",
    );
}

#[test]
fn folders_are_drawn_with_their_cycles() {
    let session =
        Session::of("//- a/x.py\nimport b.x\n//- b/x.py\nimport a.x\n//- c/x.py\nimport a.x\n");
    let dot = session.export(&["dot"]);
    assert_eq!(
        (
            dot.matches(" -> ").count(),
            dot.matches("color=red").count()
        ),
        (3, 2),
        "{dot}"
    );
}

#[cfg(unix)]
#[test]
fn names_with_quotes_and_markup_stay_text() {
    let session = Session::of("//- <b>\"x\\N&lt;`%%{a}]/one.py\ndef __main__(): ...\n");
    assert_has(
        &session.export(&["dot"]),
        r#"[label="<b>\"x\\N&amp;lt;`%%{a}]/one.py"]"#,
    );
    let mermaid = session.export(&["mermaid", "--symbol", "__main__"]);
    assert_has(
        &mermaid,
        "n0[\"#95;#95;main#95;#95;<br>#60;b#62;#34;x#92;N#38;lt#59;#96;#37;#37;#123;a#125;#93;/one.py:1\"]",
    );
}
