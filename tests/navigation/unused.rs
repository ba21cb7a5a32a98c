//! `unused`. In each fixture, what is live stands beside what is dead.

use serde_json::json;

use super::{Session, assert_has, column};

/// Symbols are given by name, and whole files by path.
#[track_caller]
fn check(fixture: &str, unused: &[&str], test_only: &[&str]) {
    let answer = Session::of(fixture).json.json("unused", json!({}));
    let names = |list: &str| {
        let rows = column(&answer[list], "symbol").into_iter();
        let rows = rows.zip(column(&answer[list], "file"));
        Vec::from_iter(rows.map(|(symbol, file)| if symbol.is_empty() { file } else { symbol }))
    };
    assert_eq!(names("unused"), unused);
    assert_eq!(names("test_only"), test_only);
}

const PYTHON: &str = r#"
//- shop/main.py
from flask import Flask
from shop.cart import Cart, Page, Visitor

app = Flask(__name__)

@app.get("/")
def home(anything):
    Page(), Visitor().visit("sum"), anything.guessed()
    return Cart().total()
//- shop/cart.py
from html.parser import HTMLParser

class Cart:
    def total(self): ...
    def guessed(self): ...
    def in_template(self): ...
    def __len__(self): ...
    def dead_method(self):
        return dead_helper()  # dead_method is named in a comment

def dead_helper(): ...

def tested(): ...

class DeadInvoice:
    def total(self): ...

class Page(HTMLParser):
    def handle_data(self, data): ...

class Visitor:
    def visit(self, kind):
        getattr(self, "on" + kind)()
    def onsum(self): ...
//- shop/old.py
def dead_ping(): dead_pong()
def dead_pong(): dead_ping()
//- shop/tasks_by_name.py
def run(): ...
//- shop/__init__.py
from shop import main, tax
//- shop/tax.py
//- deploy.yaml
worker: shop.tasks_by_name
//- templates/cart.html
<p>{{ cart.in_template }}</p>
//- tests/test_cart.py
from shop.cart import tested
def test_it(): tested()
"#;

#[test]
fn what_only_dead_code_uses_is_dead_and_what_may_be_used_is_not() {
    check(
        PYTHON,
        &["dead_method", "dead_helper", "DeadInvoice", "shop/old.py"],
        &["tested"],
    );
}

#[test]
fn a_path_and_a_kind_narrow_the_list_and_wrong_ones_are_named() {
    let mut session = Session::of(PYTHON);
    assert_eq!(
        session
            .text
            .answer("unused", json!({"path": "shop/cart.py", "kind": "Class"})),
        "1 unused\nshop/cart.py\n  15-16 DeadInvoice  class\nchecked 4 symbols, fields and variants \
         aside; each of the rest is used by live code or run by the language or a framework"
    );
    assert_has(
        &session.text.error("unused", json!({"kind": "x"})),
        "one of file, function",
    );
    assert_has(
        &session.text.error("unused", json!({"path": "nope"})),
        "No file `nope`",
    );
}

#[test]
fn a_package_publishes_what_its_entry_exports() {
    check(
        r#"
//- package.json
{"name": "shop", "main": "dist/index.js"}
//- src/index.ts
export * from "./cart";
export { taxOn } from "./tax";
export const load = () => import("./lazy");
//- src/cart.ts
export class Cart { total() {} }
function deadLocal() {}
//- src/tax.ts
export function taxOn() {}
export function deadExport() {}
//- src/lazy.ts
export default function Lazy() {}
//- src/old.ts
export function deadToo() {}
//- src/widgets/index.ts
export { Menu } from "./menu";
//- src/widgets/menu.ts
export class Menu { open() {} }
//- migrations/001_start.ts
export function up() {}
//- vite.config.ts
import * as widgets from "./src/widgets";
import { useCart } from "./src/store";
export default { widgets, cart: useCart(), entry: "src/kit/index.ts" };
//- src/store.ts
function store() {}
export const useCart = store;
//- src/kit/index.ts
export * from "./button";
//- src/kit/button.ts
export function Button() {}
"#,
        &["deadLocal", "src/old.ts", "deadExport"],
        &[],
    );
}

#[test]
fn compiled_languages_keep_their_starts_their_overrides_and_their_interfaces() {
    check(
        r#"
//- c/main.c
static void used(void) {}
static void dead_c(void) {}
int main(void) { used(); }
//- cs/Program.cs
class Program { static void Main() {} static void DeadCs() {} public override string ToString() => ""; }
//- go/go.mod
module example.com/shop
//- go/shop.go
package shop
func init() { used() }
func used() {}
func Published() {}
func deadGo() {}
//- java/App.java
interface Job { void work(); }
class Mail implements Job { public void work() {} void deadJava() {} }
class App { public static void main(String[] args) { Job job = new Mail(); job.work(); } }
//- kotlin/Main.kt
fun main() {}
fun deadKotlin() {}
//- rust/Cargo.toml
[package]
name = "shop"
//- rust/src/lib.rs
pub struct Cart;
impl Drop for Cart { fn drop(&mut self) {} }
impl Cart { pub fn total(&self) {} fn dead_rust(&self) {} }
fn tested() {}
#[test]
fn it_works() { tested(); }
//- swift/Shop.swift
public func published() {}
private func deadSwift() {}
"#,
        &[
            "dead_c",
            "DeadCs",
            "deadGo",
            "deadJava",
            "deadKotlin",
            "dead_rust",
            "deadSwift",
        ],
        &["tested"],
    );
}

#[test]
fn symbols_and_strings_keep_methods_of_php_and_ruby() {
    check(
        r#"
//- index.php
<?php
class Cart { function total() {} function byName() {} function deadPhp() {} }
(new Cart())->total();
register('byName');
//- run.rb
require_relative "lib/order"
Order.new.ship
//- lib/order.rb
class Order
  before :check
  def check; end
  def ship; end
  def dead_ruby; end
end
"#,
        &["dead_ruby"],
        &[],
    );
}

#[test]
fn a_variant_for_another_platform_lives_with_the_one_that_is_used() {
    check(
        r#"
//- go.mod
module example.com/app
//- main.go
package main
func main() { umask(0) }
func deadGo() {}
//- mask.go
//go:build unix

package main
var umask = func(mask int) int { return mask }
//- fallback.go
//go:build !unix

package main
func umask(mask int) int { return 0 }
"#,
        &["deadGo"],
        &[],
    );
}

#[test]
fn what_has_no_use_and_may_be_live_is_shown_with_the_reason() {
    let mut session = Session::of(PYTHON);
    let answer = session
        .text
        .answer("unused", json!({"path": "shop/cart.py"}));
    for part in [
        "Cart.guessed  see shop/main.py:8",
        "Cart.in_template  see templates/cart.html:1",
        "its name may be computed:",
        "Visitor.onsum",
        "through a supertype:",
        "Page.handle_data",
    ] {
        assert_has(&answer, part);
    }
    let whole = session.json.json("unused", json!({}));
    assert_eq!(
        column(&whole["withheld"], "symbol"),
        ["guessed", "in_template", "onsum"]
    );
}

#[test]
fn a_workspace_package_keeps_only_what_the_others_use() {
    check(
        r#"
//- package.json
{"private": true, "workspaces": ["web", "lib"]}
//- lib/package.json
{"name": "@shop/lib", "main": "index.ts"}
//- lib/index.ts
export * from "./money";
//- lib/money.ts
export function round() {}
declare module "editor" { interface Commands { undo(): void } }
export function deadExport() {}
//- web/package.json
{"private": true, "dependencies": {"@shop/lib": "*"}}
//- web/main.ts
import { round } from "@shop/lib";
round();
"#,
        &["deadExport"],
        &[],
    );
}

#[test]
fn a_method_behind_an_interface_is_as_live_as_the_calls_through_that() {
    check(
        r#"
//- go.mod
module example.com/app
//- main.go
package main
type Store interface { Load(); Reset(); Close() }
type disk struct{}
func (disk) Load() {}
func (disk) Reset() {}
func (disk) Close() {}
func (disk) TableName() {}
func open() Store { return disk{} }
func main() { open().Load() }
//- main_test.go
package main
func TestReset() { open().Reset() }
"#,
        &[],
        &["Reset", "Reset"],
    );
}

#[test]
fn a_getter_with_a_parameter_is_no_property_and_an_embedded_file_is_data() {
    check(
        r#"
//- index.php
<?php
require 'Carts.php';
new Carts(file_get_contents('sample.go'));
//- Carts.php
<?php
class Carts { function getTotal() {} function getById($id) {} }
//- sample.go
package sample
func example() {}
"#,
        &["getById"],
        &[],
    );
}

#[test]
fn an_override_mark_keeps_nothing_live_and_an_all_clear_is_plain() {
    let fixture = "//- App.java
interface Store { void load(); void wipe(); }
class Disk implements Store { @Override public void load() {} @Override public void wipe() {} }
class App { public static void main(String[] args) { Store store = new Disk(); store.load(); } }
";
    check(fixture, &["wipe", "wipe"], &[]);
    let mut session = Session::of(&fixture.replace("store.load();", "store.load(); store.wipe();"));
    assert_has(
        &session.text.answer("unused", json!({})),
        "nothing is unused",
    );
}

#[test]
fn a_private_method_is_not_handed_over_with_its_class() {
    check(
        "//- main.ts
import { register } from 'container';
class Mailer { send() { this.sign(); } private sign() {} private deadPrivate() {} }
register(Mailer);
",
        &["deadPrivate"],
        &[],
    );
}
