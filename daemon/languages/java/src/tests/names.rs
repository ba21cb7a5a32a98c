//! Which declaration a name finds.

use super::check;

pub const IMPORTS: &str = r#"
//- src/shop/Cart.java
package shop;
public class Cart {
    public static Cart open() {}
    public void total() {}
    public static class Line { public void total() {} }
}
//- src/shop/Prices.java
package shop;
public class Prices { public static void round() {} }
//- src/legacy/Cart.java
package legacy;
public class Cart {
    public static Cart open() {}
    public void total() {}
}
//- src/legacy/Ledger.java
package legacy;
public class Ledger { public static void round() {} }
//- elsewhere/Till.java
package app;
class Till { static void ring() {} }
//- src/app/Main.java
package app;
import legacy.*;
import shop.Cart;
import shop.Cart.Line;
import org.vendor.Invoice;
import static shop.Cart.open;
import static shop.Prices.*;
class Main {
    void run(Line line, Invoice invoice) {
        open().total();             // -> src/shop/Cart.java Cart.open; src/shop/Cart.java Cart.total
        new Cart();                 // -> src/shop/Cart.java Cart
        legacy.Cart.open();         // -> src/legacy/Cart.java Cart.open
        line.total();               // -> src/shop/Cart.java Cart.Line.total
        round();                    // -> src/shop/Prices.java Prices.round
        Ledger.round();             // -> src/legacy/Ledger.java Ledger.round
        Till.ring();                // -> elsewhere/Till.java Till.ring
        invoice.total();            // -> external
    }
}
"#;

#[test]
fn packages_and_imports() {
    check(IMPORTS);
}

#[test]
fn nested_classes_and_receivers() {
    check(
        r#"
//- Shop.java
interface Greeter { default void greet() {} }
class Base { void close() {} void greet() {} }
class Shop extends Base implements Greeter {
    void open() {}
    void close() {}
    public void greet() {
        Greeter.super.greet();  // -> Greeter.greet
        super.close();          // -> Base.close
    }
    class Till {
        void close() {}
        void run() {
            open();             // -> Shop.open
            close();            // -> Shop.Till.close
            Shop.this.close();  // -> Shop.close
            Shop.super.close(); // -> Base.close
        }
    }
    void run(Shop other) {
        other.new Till().close(); // -> Shop.Till; Shop.Till.close
        new Base() {              // -> Base
            void run() { close(); open(); } // -> Base.close; Shop.open
        };
    }
}
"#,
    );
}

#[test]
fn a_field_a_method_and_a_local_may_share_a_name() {
    check(
        r#"
//- Shop.java
class Cart { void add() {} }
class Bag { void add() {} }
class Shop {
    Cart items;
    Bag items() {}
    void run() {
        items.add();      // -> Cart.add
        items().add();    // -> Shop.items; Bag.add
        Bag items = null;
        items.add();      // -> Bag.add
        this.items.add(); // -> Cart.add
    }
}
"#,
    );
}

#[test]
fn constructors_enums_and_records() {
    check(
        r#"
//- Shop.java
class Base {
    Base(int size) {}
    Base(String name) {}
}
class Shop extends Base {
    Shop() { this(1); }                 // -> Shop.Shop:7
    Shop(int size) { super("a"); }      // -> Base.Base:3
    enum State { OPEN; void show() {} }
    record Line(State state) { void show() {} }
    void run(Line line) {
        State.OPEN.show();              // -> Shop.State.show
        line.state().show();            // -> Shop.Line.state; Shop.State.show
        State.values()[0].show();       // -> value; Shop.State.show
    }
}
"#,
    );
}
