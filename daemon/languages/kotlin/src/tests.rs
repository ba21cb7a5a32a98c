use fgd_fixture::{Languages, check_calls, check_survives_damage, graph_of, outline};

const KOTLIN: Languages = Languages(&[&crate::Kotlin]);

const SHOP: &str = r#"
//- store/Basket.kt
package shop.store

interface Priced {
    fun price(): Int
}
class Item(val name: String) : Priced {
    override fun price() = 1
}
class Basket(val items: List<Item> = listOf()) {   // -> external
    fun add(item: Item) {}
    fun add(name: String, count: Int = 1) {}
    companion object {
        fun open() = Basket()                      // -> Basket
    }
}
object Till {
    fun ring() {}
}
fun Basket.cheapest(): Item = items.first()        // -> external
fun basket(owner: String = "", fill: Basket.() -> Unit): Basket = Basket.open()  // -> Basket.open
//- other/Item.kt
package other

class Item {
    fun price() = 2
}
fun add(name: String) {}
//- Main.kt
package shop

import shop.store.*
import other.Item as Decoy

fun pay(priced: Priced, decoy: Decoy?, anything: Outside) {
    val basket = basket {                          // -> store/Basket.kt basket
        add("tea")                                 // -> store/Basket.kt Basket.add:11
    }
    basket.add(basket.cheapest())                  // -> store/Basket.kt Basket.add:10; store/Basket.kt Basket.cheapest
    basket.items.map { it.price() }                // -> external; store/Basket.kt Item.price
    for (item in basket.items) item.price()        // -> store/Basket.kt Item.price
    decoy?.let { found -> found.price() }          // -> external; other/Item.kt Item.price
    priced.price()                                 // -> store/Basket.kt Priced.price
    if (priced is Item) priced.price()             // -> store/Basket.kt Item.price
    val one = listOf<Item>(anything)               // -> external
    one[0].price()                                 // -> store/Basket.kt Item.price
    Till.ring()                                    // -> store/Basket.kt Till.ring
    anything.price()                               // -> external
}
"#;

#[test]
fn packages_companions_extensions_and_lambda_receivers() {
    check_calls(KOTLIN, SHOP);
}

#[test]
fn damaged_source_is_survived() {
    check_survives_damage(KOTLIN, SHOP);
}

#[test]
fn tests_are_recognised() {
    let graph = graph_of(KOTLIN, "//- A.kt\nclass Sums {\n@Test\nfun `adds up`() {}\n}\n");
    assert_eq!(outline(&graph, "A.kt"), ["class Sums 1-4", "method Sums.adds up 2-3 test"]);
}
