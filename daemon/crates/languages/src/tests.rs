//! What holds between languages.

use fgd_fixture::{Languages, check_calls};

use crate::ALL;

#[test]
fn every_prelude_parses_cleanly() {
    for language in ALL {
        let extension = language.extensions()[0].0;
        assert_eq!(language.lower(language.prelude(), extension).unwrap().syntax_error, None, "{extension}");
    }
}

#[test]
fn kotlin_and_java_call_each_other() {
    check_calls(
        Languages(ALL),
        r#"
//- java/shop/Till.java
package shop;

import shop.model.Basket;

public class Till {
    public Drawer getDrawer() { return null; }
    public void ring(String note) {}
    public void ring(int cents) {}
    void pay(Basket basket) {
        basket.getOwner().greet();   // -> kotlin/Basket.kt Basket.owner; kotlin/Basket.kt Owner.greet
        Basket.Companion.open();     // -> kotlin/Basket.kt Basket.open
    }
    public static class Drawer { public void close() {} }
}
//- kotlin/Basket.kt
package shop.model

import shop.Till

class Owner {
    fun greet() {}
}
class Basket(val owner: Owner) {
    fun pay(till: Till) {
        till.ring("thanks")          // -> java/shop/Till.java Till.ring:7
        till.drawer.close()          // -> java/shop/Till.java Till.Drawer.close
    }
    companion object {
        fun open() {}
    }
}
"#,
    );
}

#[test]
fn a_name_in_another_language_is_never_the_target() {
    check_calls(
        Languages(ALL),
        "//- a.rb\ndef shared; end\n//- a.php\n<?php\nshared(); // -> ?\n//- a.py\nshared() # -> ?\n",
    );
}
