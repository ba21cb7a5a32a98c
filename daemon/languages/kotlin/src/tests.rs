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
    let graph = graph_of(
        KOTLIN,
        "//- A.kt\nclass Sums {\n@Test\nfun `adds up`() {}\n}\n",
    );
    assert_eq!(
        outline(&graph, "A.kt"),
        ["class Sums 1-4", "method Sums.adds up 2-3 test"]
    );
}

#[test]
fn what_the_grammar_misreads_is_read() {
    let fixture = r#"
//- a.kt
class Item { fun price() = 1 }
class Decoy { fun price() = 2; var size = 0; private set }
fun <T> make(seed: Int): T = TODO()          // -> ?
@Preview(of = Decoy::class)                  // ~> Decoy
@Composable
private fun Screen() { Item().price() }      // -> Item; Item.price
@Target(Kind.CLASS)
annotation class Preview
class Till
@Inject
internal constructor(val item: Item) {
    fun ring(dynamic: Item, any: Any, fallback: Item?) {
        val open = dynamic
        open.price()                         // -> Item.price
        (fallback ?: make<Item>(1)).price()  // -> make; Item.price
        make<Decoy>(1).price()               // -> make; Decoy.price
        when (any) {
            is Item if item.price() > 0 -> Screen() // -> Item.price; Screen
            else -> "@Not { an } ${ "annotation" }"
        }
    }
}
"#;
    check_calls(KOTLIN, fixture);
    check_survives_damage(KOTLIN, fixture);
    let graph = graph_of(KOTLIN, fixture);
    assert_eq!(graph.file("a.kt").unwrap().facts().syntax_error, None);
    assert!(outline(&graph, "a.kt").contains(&"function Screen 4-6".to_owned()));
}

#[test]
fn an_extension_must_be_in_view() {
    let fixture = r#"
//- a/Text.kt
package a
fun Outside.slug() {}
fun Outside.unused() {}
private fun Outside.hidden() {}
//- b/Text.kt
package b
fun Outside.slug() {}
fun <T> T.logged(): T = this
//- b/Unused.kt
package b
class Unused
//- a/Same.kt
package a
fun same(text: Outside) {
    text.slug()     // -> a/Text.kt Outside.slug
    text.hidden()   // -> external
}
//- Named.kt
package c
import b.slug
fun named(text: Outside) {
    text.slug()     // -> b/Text.kt Outside.slug
    text.unused()   // -> external
}
//- Glob.kt
package c
import b.*
fun glob(text: Outside) = text.logged().slug() // -> b/Text.kt logged; b/Text.kt Outside.slug
"#;
    check_calls(KOTLIN, fixture);
    let graph = graph_of(KOTLIN, fixture);
    for path in ["Named.kt", "Glob.kt"] {
        let imports = graph.file(path).unwrap().imports();
        assert_eq!(
            Vec::from_iter(imports.iter().map(|import| import.target.path())),
            ["b/Text.kt"]
        );
    }
}

#[test]
fn generated_members_labels_and_outer_functions() {
    check_calls(
        KOTLIN,
        r#"
//- a.kt
data class Item(val name: String) {
    fun price() = 1
    fun isFree() = isFree(price())             // -> isFree; Item.price
    companion object
}
class Decoy { fun price() = 2 }
enum class Size { SMALL; fun price() = 3 }
fun isFree(cents: Int) = true
fun Item.Companion.none(): Item = Item("")     // -> Item
fun Item.compare(decoy: Decoy) {
    with(decoy) { this@compare.price() }       // -> external; Item.price
    copy(name = "tea").price()                 // -> value; Item.price
    Size.entries.forEach { it.price() }        // -> external; Size.price
    Item.none().price()                        // -> Item.none; Item.price
    val make = ::build                         // ~> build
}
val fill: Decoy.() -> Unit = { price() }       // -> Decoy.price
fun <T> total(one: T) where T : Item = one.price() // -> Item.price
fun build(size: Int = 0, block: Item.() -> Unit) {}
fun build(size: Int = 0, note: String = "", block: Item.() -> Unit) {}
fun find(name: String) {}
fun find(cents: Double) {}
fun <T> find(type: Class<T>): T = TODO()       // -> ?
fun pay(outside: Outside) {
    find(outside.toDouble())                   // -> find:22; external
    find(Item::class.java).price()             // -> find:23; Item.price
}
val built = build { price() }                  // -> build:19; Item.price
"#,
    );
}

#[test]
fn a_value_is_called_through_its_invoke() {
    let fixture = r#"
//- a.kt
class Item { fun price() = 1 }
class Load { operator fun invoke(id: Int) = Item() }  // -> Item
class Decoy { fun load(id: Int) = this }
class Screen(private val load: Load) {
    fun show() = load(1).price()                      // -> value; Item.price
}
"#;
    check_calls(KOTLIN, fixture);
    assert_eq!(
        graph_of(KOTLIN, fixture).symbols_named("invoke")[0]
            .incoming()
            .len(),
        1
    );
}

#[test]
fn an_override_has_the_defaults_of_its_base() {
    check_calls(
        KOTLIN,
        r#"
//- Engine.kt
interface Engine {
    fun run(script: String, isLocal: Boolean = false)
}
class Graal : Engine {
    private var path: String = ""
    override fun run(script: String, isLocal: Boolean) {}
    fun getPath(): String = path
}
fun use(graal: Graal, engine: Engine) {
    graal.run("a")      // -> Graal.run
    engine.run("a")     // -> Engine.run
    graal.getPath()     // -> Graal.getPath
}
"#,
    );
}

#[test]
fn a_view_model_delegate_gives_its_type_argument() {
    check_calls(
        KOTLIN,
        r#"
//- Screen.kt
import androidx.fragment.app.viewModels
class Cart {
    fun refresh() {}
}
class User {
    fun refresh() {}
}
class Screen {
    private val cart by viewModels<Cart>()   // -> external
    fun show() = cart.refresh()              // -> Cart.refresh
}
"#,
    );
}
