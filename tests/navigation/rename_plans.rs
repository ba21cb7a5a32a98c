//! What `rename` edits, what it leaves alone, and what it refuses.

use serde_json::json;

use super::{SHOP, Session, assert_has, column};

/// Renames `symbol` to `to`. In the fixture, `«old|new»` marks each text that must change, and
/// nothing else may.
#[track_caller]
pub fn check(symbol: &str, to: &str, fixture: &str) {
    check_including("none", symbol, to, fixture);
}

#[track_caller]
pub fn check_including(include: &str, symbol: &str, to: &str, fixture: &str) {
    let side = |index: usize| -> String {
        let parts = fixture
            .split(['«', '»'])
            .zip([false, true].into_iter().cycle());
        let chosen = parts.map(|(part, is_marked)| match part.split('|').nth(index) {
            Some(side) if is_marked => side,
            _ => part,
        });
        chosen.collect()
    };
    let mut session = Session::of(&side(0));
    let arguments = json!({"symbol": symbol, "to": to, "apply": true, "include": include});
    assert_has(&session.text.answer("rename", arguments), "renamed ");
    for file in side(1).split("//- ").skip(1) {
        let (path, expected) = file.split_once('\n').unwrap();
        assert_eq!(session.project.read(path), expected, "{path}");
    }
}

#[test]
fn an_override_family_changes_together_and_namesakes_stay() {
    check(
        "Cart.total",
        "amount",
        "//- a.py
class Priced:
    def «total|amount»(self): ...
class Cart(Priced):
    def «total|amount»(self): return super().«total|amount»()
class Voucher(Priced):
    def «total|amount»(self): ...
class Score:
    def total(self): ...
def main(voucher: Voucher, score: Score, anything):
    total = voucher.«total|amount»()  # total
    return total + score.total() + anything.total()
",
    );
}

#[test]
fn imports_change_and_their_aliases_stay() {
    check(
        "pay",
        "settle",
        "//- till.py
def «pay|settle»(): ...
//- app.py
from till import «pay|settle», «pay|settle» as charge
«pay|settle»(); charge()
",
    );
}

#[test]
fn a_variable_that_holds_a_function_parts_from_it_unless_they_share_the_name() {
    check(
        "charge",
        "bill",
        "//- a.ts
function pay() {}
export const «charge|bill» = pay;
//- b.ts
import { «charge|bill» } from './a';
«charge|bill»();
",
    );
    check(
        "till.py#pay",
        "settle",
        "//- till.py
def «pay|settle»(): ...
//- a.py
import till
«pay|settle» = till.«pay|settle»
«pay|settle»()
",
    );
}

#[test]
fn a_fixture_takes_along_the_parameters_that_ask_for_it() {
    check(
        "account",
        "wallet",
        "//- test_a.py
import pytest
@pytest.fixture
def «account|wallet»(): ...
def test_pay(«account|wallet»):
    assert «account|wallet»
def helper(account):
    return account
",
    );
}

#[test]
fn a_keyword_argument_follows_its_field() {
    check(
        "Item.price",
        "cost",
        "//- a.py
from dataclasses import dataclass
@dataclass
class Item:
    «price|cost»: int
def make(price):
    return Item(«price|cost»=price).«price|cost»
",
    );
}

#[test]
fn shorthand_is_spelled_out_on_the_side_that_changes() {
    check(
        "Item.price",
        "cost",
        "//- a.ts
interface Item { «price|cost»: number }
export function make(price: number): Item { return { «price|cost: price» }; }
export function show(item: Item) { const { «price|cost: price» } = item; return price; }
",
    );
    check(
        "limit",
        "most",
        "//- a.ts
const «limit|most» = 3;
export const options = () => send({ «limit|limit: most» });
",
    );
    check(
        "Item::price",
        "cost",
        "//- src/lib.rs
pub struct Item { «price|cost»: u32 }
pub fn make(price: u32) -> Item { Item { «price|cost: price» } }
",
    );
}

#[test]
fn a_parameter_that_declares_a_field_changes_with_it() {
    check(
        "Cart.tax",
        "levy",
        "//- a.ts
export class Cart {
  constructor(private «tax|levy»: number) { check(«tax|levy»); }
  add(tax: number) { return tax + this.«tax|levy»; }
}
",
    );
}

#[test]
fn both_tags_of_a_component_change() {
    check(
        "Card",
        "Panel",
        "//- a.tsx
function «Card|Panel»() { return null; }
export const Page = () => <«Card|Panel»>Card</«Card|Panel»>;
",
    );
}

#[test]
fn a_java_class_takes_its_constructor_and_its_file_along() {
    check(
        "Cart",
        "Basket",
        "//- shop/«Cart|Basket».java
package shop;
public class «Cart|Basket» { public «Cart|Basket»() {} }
//- App.java
import shop.«Cart|Basket»;
class App { Object cart = new «Cart|Basket»(); }
",
    );
}

#[test]
fn prototypes_destructors_and_sigils_are_kept_right() {
    check(
        "Cart",
        "Basket",
        "//- cart.h
class «Cart|Basket» { public: «Cart|Basket»(); ~«Cart|Basket»(); };
//- cart.cc
#include \"cart.h\"
«Cart|Basket»::«Cart|Basket»() {}
«Cart|Basket»::~«Cart|Basket»() {}
",
    );
    check(
        "Cart.total",
        "amount",
        "//- a.php
<?php
class Cart { public $«total|amount»; function f($total) { return $this->«total|amount» + $total; } }
",
    );
}

#[test]
fn what_is_not_proved_is_edited_only_as_include_says() {
    let mut session = Session::of(SHOP);
    session.project.write("page.html", "{{ cart.total }}\n");
    let rename =
        |include| json!({"symbol": "Cart.total", "to": "price", "apply": true, "include": include});

    let preview = session
        .json
        .json("rename", json!({"symbol": "Cart.total", "to": "price"}));
    assert_eq!(
        column(&preview["unresolved"], "text"),
        ["return row.total()"]
    );
    assert_eq!(column(&preview["mentions"], "file"), ["page.html"]);
    let first =
        json!({"file": "shop/base.py", "line": 2, "column": 9, "old": "total", "new": "price"});
    assert_eq!(preview["edits"][0], first);
    assert_has(
        &session.text.error("rename", rename(json!(null))),
        "return row.total()",
    );
    assert_has(
        &session.text.error("rename", rename(json!("page.html:9"))),
        "is no possible use",
    );
    assert_has(&session.project.read("shop/base.py"), "def total");

    session.project.commit("start");
    let answer = session
        .text
        .answer("rename", rename(json!(["page.html:1"])));
    assert_has(&answer, "left alone: 1 possible use, 0 mentions");
    assert_has(&answer, "return row.total()");
    assert_eq!(session.project.read("page.html"), "{{ cart.price }}\n");
}

#[test]
fn the_answer_accounts_for_what_is_left_of_the_old_name() {
    let mut session = Session::of(
        "//- a.py
def pay(): ...  # pay
def refund(): ...
//- b.py
def pay(): ...
",
    );
    let mut rename = |symbol: &str| {
        let arguments =
            json!({"symbol": symbol, "to": format!("{}2", &symbol[5..]), "apply": true});
        session.text.answer("rename", arguments)
    };
    assert_has(
        &rename("a.py#pay"),
        "1 edit in 1 file: a.py\nevery pay that grep still finds (2):\n\
         1 proved to be something else, in b.py\n1 in comments and docs",
    );
    assert_has(&rename("a.py#refund"), "refund is now written nowhere");
}

#[test]
fn a_refusal_names_its_cause() {
    let mut session = Session::of(
        "//- a.py
import json, web
def pay(): ...
def refund(): ...
def main(amount):
    return pay(), len(amount)
class Base:
    def close(self): ...
class Cart(Base):
    def total(self): ...
    def __len__(self): ...
class Page(web.View):
    def get(self): ...
    def post(self): return super().post()
def twin(): ...
//- b.py
def twin(): ...
//- rows.go
package rows
type Rows []int
func (rows Rows) Swap(left, right int) {}
//- src/lib.rs
pub struct Money;
impl std::fmt::Display for Money { fn fmt(&self) {} }
",
    );
    for (symbol, to, cause) in [
        ("pay", "2x", "no identifier"),
        ("pay", "x(); y", "no identifier"),
        ("pay", "lambda", "reserved word"),
        ("pay", "refund", "is taken"),
        ("Cart.total", "close", "is taken"),
        ("pay", "amount", "hide the other"),
        ("pay", "len", "hide the other"),
        ("pay", "json", "hide the other"),
        ("__len__", "size", "calls it by that name"),
        ("Page.get", "fetch", "View, outside the project"),
        ("Page.post", "send", "outside the project"),
        ("Money::fmt", "show", "implements Display"),
        ("Rows.Swap", "Exchange", "calls it by that name"),
        ("twin", "single", "2 definitions"),
        ("b.py", "c", "comes from a path"),
    ] {
        assert_has(
            &session
                .text
                .error("rename", json!({"symbol": symbol, "to": to})),
            cause,
        );
    }
}

#[test]
fn what_is_passed_on_under_a_key_keeps_that_name() {
    check(
        "useToggle.flip",
        "turn",
        "//- a.ts
import { useCallback } from 'react';
export function useToggle() {
  const «flip|turn» = useCallback(() => {}, []);
  «flip|turn»();
  return { «flip|flip: turn» };
}
export function press() { const { flip } = useToggle(); flip(); useToggle().flip(); }
",
    );
    check(
        "Cell.onSave",
        "onDone",
        "//- a.ts
export function Cell({ «onSave|onDone: onSave» }: { «onSave|onDone»: () => void }) { onSave(); }
",
    );
}

#[test]
fn what_a_library_may_know_by_its_name_is_renamed_with_a_caution() {
    let mut session =
        Session::of("//- a.py\nimport click\n@click.command()\ndef sync_all(): ...\n");
    let arguments = json!({"symbol": "sync_all", "to": "pull", "apply": true});
    assert_has(
        &session.text.answer("rename", arguments),
        "may register it under its name",
    );

    let mut session =
        Session::of("//- a.py\nimport web\nclass Page(web.View):\n    template = 1\n");
    let preview = session
        .text
        .answer("rename", json!({"symbol": "Page.template", "to": "layout"}));
    assert_has(&preview, "outside the project, does not read or set it");
}
