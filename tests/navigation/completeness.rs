//! What lets a reader stop after one list of uses.

use serde_json::json;

use super::{SHOP, Session, assert_has, column};

#[test]
fn an_all_clear_is_given_only_while_the_account_supports_it() {
    let mut session = Session::of(&format!("{SHOP}//- static/vendor/lib.js\ntax_on()\n"));
    let ask = |session: &mut Session, limit: usize| {
        let arguments = json!({"symbol": "tax_on", "limit": limit});
        session.text.answer("references", arguments)
    };
    let answer = ask(&mut session, 50);
    assert_has(&answer, "shop/tax.py:3-4\n  def tax_on(amount)\n");
    let all_clear =
        "complete: checked every occurrence of `tax_on` in the project (3), and none is in doubt";
    assert!(answer.ends_with(all_clear), "{answer}");
    assert!(!answer.contains("vendor"), "{answer}");
    assert!(!ask(&mut session, 1).contains("checked every"));

    session.project.write("jobs.yml", "run: tax_on\n");
    let answer = ask(&mut session, 50);
    assert_has(&answer, "(4); in doubt: only the 1 mention");
    assert!(!answer.contains("complete"), "{answer}");

    // What the user has left out is still their own code.
    session.project.write(".fastgraphignore", "jobs.yml\n");
    let answer = ask(&mut session, 50);
    assert!(answer.ends_with("not searched: jobs.yml"), "{answer}");
}

#[test]
fn the_writers_are_complete_though_a_read_is_in_doubt() {
    let mut session = Session::of(
        "//- app.py\nclass Stock:\n    level = 0\ndef fill(stock: Stock): stock.level = 9\n\
         def show(row): print(row.level)\n",
    );
    let arguments = json!({"symbol": "Stock.level", "access": "write"});
    let answer = session.text.answer("references", arguments);
    assert_has(&answer, "1 left out, which do not write it\ncomplete: ");
}

#[test]
fn an_override_is_not_called_unused_when_its_base_has_uses() {
    let mut session = Session::of(
        "//- app.py\nclass Base:\n    def tick(self): pass\n    def run(self): self.tick()\n\
         class Radio(Base):\n    def tick(self): pass\n",
    );
    let answer = session.text.answer("references", json!({"symbol": "tick"}));
    assert_has(
        &answer,
        "no uses of its own; those of Base.tick may reach it",
    );
}

#[test]
fn one_call_takes_several_names_and_a_miss_costs_only_itself() {
    let mut session = Session::of(SHOP);
    let arguments = json!({"symbol": "pay", "symbols": ["zzqx", "RATE"]});
    let answer = session.json.json("references", arguments.clone());
    assert_eq!(
        column(&answer["results"], "found"),
        ["true", "false", "true"]
    );
    let text = session.text.answer("references", arguments);
    // The name of the test around a use is left out.
    assert_has(&text, "tests/test_cart.py\n  8 pay()");
    assert_has(&text, "4 tax_on  return amount // RATE");
}

#[test]
fn a_key_says_what_it_sits_under() {
    let mut session = Session::of(
        r#"
//- links.ts
export async function reset(db) {
  await db.link.update({
    where: { note: "}", // )
      seenAt: null },
    data: {
      ...(db.fresh ? { seenAt: 1 } : {}),
    },
  });
  const blank: Input = {
    seenAt: 2,
  };
  return db.find({ seenAt: 3 });
}
//- links.php
<?php
$link->update([
    'meta' => [
        'seenAt' => 4,
    ],
]);
"#,
    );
    let answer = session.json.json("references", json!({"symbol": "seenAt"}));
    assert_eq!(
        column(&answer["unresolved"], "under"),
        [
            "db.link.update > where",
            "db.link.update > data",
            "blank",
            "null"
        ]
    );
    let text = session
        .text
        .answer("references", json!({"symbol": "seenAt"}));
    assert_has(&text, "[under $link->update > meta]");
}

#[test]
fn many_requests_to_a_handler_are_counted_by_file() {
    let requests = "fetch('/notes');\n".repeat(12);
    let mut session = Session::of(&format!(
        "//- main.py\nfrom fastapi import FastAPI\napp = FastAPI()\n@app.get('/notes')\n\
         def index(): pass\n//- web.js\n{requests}"
    ));
    let answer = session
        .text
        .answer("references", json!({"symbol": "index"}));
    assert_has(&answer, "12 requests to its routes");
    assert_has(&answer, "web.js (12)");
    let listed = json!({"symbol": "index", "all": true});
    assert_has(&session.text.answer("references", listed), "  12 ");
}
