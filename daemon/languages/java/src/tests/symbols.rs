use fgd_fixture::{graph_of, outline, symbol_in};

use super::{JAVA, check};

pub const SHOP: &str = r#"
//- Shop.java
interface Priced { int total(int tax); }
/** What is bought. */
@Deprecated
class Cart implements Priced, java.io.Serializable {
    int size, limit;
    Cart() {}
    public int total(int tax) {}
    public int total(String currency) {}
}
enum State { OPEN }
class Checks {
    @Test void pays() {}
    @org.junit.jupiter.params.ParameterizedTest void refunds() {}
    void helper() {}
}
class Older extends junit.framework.TestCase { void testPays() {} }
"#;

#[test]
fn symbols_and_tests() {
    let expected = [
        "interface Priced 1-1",
        "method Priced.total 1-1",
        "class Cart 3-9",
        "field Cart.size 5-5",
        "field Cart.limit 5-5",
        "constructor Cart.Cart 6-6",
        "method Cart.total 7-7",
        "method Cart.total 8-8",
        "enum State 10-10",
        "variant State.OPEN 10-10",
        "class Checks 11-15",
        "method Checks.pays 12-12 test",
        "method Checks.refunds 13-13 test",
        "method Checks.helper 14-14",
        "class Older 16-16 test",
        "method Older.testPays 16-16 test",
    ];
    assert_eq!(outline(&graph_of(JAVA, SHOP), "Shop.java"), expected);
}

#[test]
fn docs_headers_and_the_hierarchy() {
    let graph = graph_of(JAVA, SHOP);
    let source = SHOP.split_once(".java\n").unwrap().1;
    let symbol = |name| symbol_in(&graph, "Shop.java", name);
    assert_eq!(
        symbol("Cart").detail().doc.text(source),
        "/** What is bought. */"
    );
    assert!(
        symbol("Cart")
            .detail()
            .header
            .text(source)
            .starts_with("class Cart implements")
    );
    assert!(symbol("Cart").supertypes() == [symbol("Priced")]);
    assert_eq!(symbol("Cart").outside_supertypes(), ["Serializable"]);
    let overriders = symbol("Priced.total").overriders();
    assert_eq!(
        overriders
            .iter()
            .map(|method| method.detail().line)
            .collect::<Vec<_>>(),
        [7]
    );
}

#[test]
fn uses_that_are_no_calls() {
    check(
        r#"
//- Shop.java
@interface Audited { int level(); }
enum State { OPEN }
enum Door { OPEN }
class Fault extends Exception {}
class Shop {
    static final int LIMIT = 1;
    @Audited(level = LIMIT)               // ~> Audited; Audited.level; Shop.LIMIT
    void run(Door door) throws Fault {    // ~> Door; Fault
        switch (door) { case OPEN: }      // ~> Door.OPEN
        Object type = State.class;        // ~> State
        Runnable task = this::close;      // ~> Shop.close
    }
    void close() {}
}
"#,
    );
}
