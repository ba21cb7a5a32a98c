//! What holds between languages.

use fgd_fixture::{Languages, check_calls};

use crate::ALL;

#[test]
fn every_prelude_parses_cleanly() {
    for language in ALL {
        let extension = language.extensions()[0].0;
        assert_eq!(
            language
                .lower(language.prelude(), extension)
                .unwrap()
                .syntax_error,
            None,
            "{extension}"
        );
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
fn java_sees_a_kotlin_file_as_a_class_and_kotlin_constructs_java_classes() {
    check_calls(
        Languages(ALL),
        r#"
//- java/Till.java
package shop;

import shop.text.PricesKt;
import shop.text.Notes;

public class Till {
    public static Till open() { return null; }
    public Till getTwin() { return null; }
    void ring(Basket basket) {
        PricesKt.format(3);       // -> kotlin/prices.kt format
        PricesKt.shout("a", 1);   // -> kotlin/prices.kt String.shout
        Notes.format(3, 4);       // -> kotlin/Other.kt format
        BasketKt.empty();         // -> kotlin/Basket.kt empty
        basket.setSize(2);        // -> kotlin/Basket.kt Basket.size
    }
}
//- kotlin/prices.kt
package shop.text
fun format(cents: Int) {}
fun String.shout(times: Int) {}
//- kotlin/Other.kt
@file:JvmName("Notes")
package shop.text
fun format(euros: Int, cents: Int) {}
//- kotlin/Basket.kt
package shop
fun empty() {}
class Basket(var size: Int) : Till(), Outside {
    fun pay() {
        Till().ring(this)         // -> java/Till.java Till; java/Till.java Till.ring
        Till.open().ring(this)    // -> java/Till.java Till.open; java/Till.java Till.ring
        twin.ring(this)           // -> java/Till.java Till.ring
    }
}
"#,
    );
}

#[test]
fn a_name_in_another_language_is_never_the_target() {
    check_calls(
        Languages(ALL),
        "//- a.rb\ndef shared; end\n//- a.php\n<?php\nshared(); // -> ?\n//- a.py\n\
         shared() # -> ?\n",
    );
}
