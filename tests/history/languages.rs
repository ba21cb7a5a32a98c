//! In each language, renaming a definition alone lists every use left behind, and nothing else.
//!
//! `old_name` is renamed where it follows the fixture's `definition`. Each line that must be listed
//! ends in `LEFT`, and each fixture has a namesake whose callers must not be.

use serde_json::json;

use super::{committed, rows};

#[track_caller]
fn check_rename(file: &str, definition: &str, fixture: &str) {
    let (_fgd, project, mut mcp) = committed(fixture);
    project.replace(
        file,
        definition,
        &definition
            .replace("old_name", "new_name")
            .replace("OldName", "NewName"),
    );
    let mut expected = Vec::new();
    for (path, text) in fixture
        .split("//- ")
        .filter_map(|file| file.split_once('\n'))
    {
        let marked = text
            .lines()
            .zip(1..)
            .filter(|(line, _)| line.contains("LEFT"));
        expected.extend(marked.map(|(_, number)| format!("renamed {path} {number}")));
    }
    let changes = mcp.json("changes", json!({}));
    let mut listed = rows(&changes["broken"], &["problem", "file", "line"]);
    listed.sort();
    expected.sort();
    assert!(!expected.is_empty());
    assert_eq!(listed, expected, "{changes:#}");
}

#[test]
fn python() {
    check_rename(
        "lib.py",
        "def old_name",
        "
//- lib.py
def old_name(x):
    return x + 1
def twice(x):
    return old_name(x) * 2  # LEFT
//- other.py
def old_name(x): ...
old_name(1)
//- app.py
import lib
from lib import old_name as alias  # LEFT
def run():
    lib.old_name(1)  # LEFT
    return [alias(x) for x in range(3)]  # LEFT
",
    );
}

#[test]
fn typescript() {
    check_rename(
        "cart.ts",
        "old_name(): number",
        "
//- cart.ts
export class Cart {
  old_name(): number { return 1; }
  twice() { return this.old_name() * 2; } // LEFT
}
export class Other { old_name() { return 2; } }
//- view.tsx
import { Cart, Other } from './cart';
export function View(props: { cart: Cart }) {
  new Other().old_name();
  return <b>{props.cart.old_name()}</b>; // LEFT
}
",
    );
}

#[test]
fn javascript_vue_and_svelte() {
    check_rename(
        "lib.js",
        "function old_name",
        "
//- lib.js
export function old_name(x) { return x + 1; }
//- index.js
export * from './lib.js';
//- other.js
function old_name() {}
old_name();
//- app.js
import * as lib from './index.js';
setTimeout(() => lib.old_name(1)); // LEFT
//- Page.vue
<script setup>
import { old_name } from './lib.js'; // LEFT
old_name(2); // LEFT
</script>
//- Page.svelte
<script>
import { old_name } from './lib.js'; // LEFT
old_name(3); // LEFT
</script>
",
    );
}

#[test]
fn go() {
    check_rename(
        "lib/a.go",
        "func OldName",
        r#"
//- go.mod
module example.com/shop
//- lib/a.go
package lib
func OldName(x int) int { return x + 1 }
type T struct{}
func (T) OldName() {}
//- lib/b.go
package lib
func Twice() int {
    T{}.OldName()
    return OldName(1) * 2 // LEFT
}
//- main.go
package main
import "example.com/shop/lib"
func main() { lib.OldName(1) } // LEFT
"#,
    );
}

#[test]
fn rust() {
    check_rename(
        "src/cart.rs",
        "fn old_name(&self) -> u32",
        r#"
//- Cargo.toml
[package]
name = "shop"
//- src/cart.rs
pub struct Cart;
impl Cart {
    pub fn old_name(&self) -> u32 { 1 }
    pub fn twice(&self) -> u32 { self.old_name() * 2 } // LEFT
}
pub fn old_name() {}
//- src/main.rs
mod cart;
use cart::Cart;
fn run(cart: &Cart) {
    cart::old_name();
    println!("{}", cart.old_name()); // LEFT
    Cart::old_name(cart); // LEFT
}
"#,
    );
}

#[test]
fn java() {
    check_rename(
        "shop/Cart.java",
        "int old_name(int",
        "
//- shop/Cart.java
package shop;
public class Cart {
    public int old_name(int x) { return x + 1; }
    public int old_name() { return 0; }
    int twice() { return old_name(1) * 2; } // LEFT
}
//- app/App.java
package app;
import shop.Cart;
class App {
    void run(Cart cart) {
        cart.old_name();
        cart.old_name(2); // LEFT
    }
}
",
    );
}

#[test]
fn c_with_the_prototype_left_in_its_header() {
    check_rename(
        "lib.c",
        "int old_name",
        r#"
//- lib.h
int old_name(int x); // LEFT
//- lib.c
#include "lib.h"
int old_name(int x) { return x + 1; }
int twice(int x) { return old_name(x) * 2; } // LEFT
//- other.c
static int old_name(int x) { return 0; }
int other(void) { return old_name(1); }
//- main.c
#include "lib.h"
int main(void) { return old_name(1); } // LEFT
"#,
    );
}

#[test]
fn cpp() {
    check_rename(
        "cart.cpp",
        "Cart::old_name",
        r#"
//- cart.hpp
namespace shop {
struct Cart {
    int old_name() const; // LEFT
};
struct Other { int old_name() const { return 0; } };
}
//- cart.cpp
#include "cart.hpp"
int shop::Cart::old_name() const { return 1; }
//- main.cpp
#include "cart.hpp"
int run(shop::Cart *cart, shop::Other other) {
    other.old_name();
    return cart->old_name(); // LEFT
}
"#,
    );
}

#[test]
fn a_method_of_a_vue_component() {
    check_rename(
        "Cart.vue",
        "old_name(x) {",
        r#"
//- Cart.vue
<template>
  <b :title="old_name(1)" /> <!-- LEFT -->
</template>
<script>
export default {
  methods: {
    old_name(x) { return x + 1; },
    twice() { return this.old_name(2) * 2; }, // LEFT
  },
};
</script>
//- Other.vue
<template><b @click="old_name()" /></template>
<script setup>
function old_name() {}
</script>
"#,
    );
}

#[test]
fn a_function_of_a_svelte_component() {
    check_rename(
        "Cart.svelte",
        "function old_name",
        r#"
//- Cart.svelte
<script>
  function old_name(x) { return x + 1; }
  old_name(1); // LEFT
</script>
<button on:click={() => old_name(2)} /> <!-- LEFT -->
//- Other.svelte
<script>
  function old_name() {}
</script>
{old_name()}
"#,
    );
}
