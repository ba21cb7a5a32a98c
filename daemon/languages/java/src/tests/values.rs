//! Where the type of a receiver comes from.

use super::check;

pub const LAMBDAS: &str = r#"
//- Shop.java
import java.util.*;
class Item { void show() {} Price price() {} }
class Price { void show() {} }
interface Visitor<T> { void visit(T value); }
class Shop {
    Visitor<Price> field = price -> price.show();   // -> Price.show
    Visitor<Item> make() { return item -> item.show(); } // -> Item.show
    void each(Visitor<Item> visitor) {}
    void run(List<Item> items, Map<Item, Price> prices) {
        each(item -> item.show());                  // -> Shop.each; Item.show
        prices.forEach((item, price) -> price.show()); // -> external; Price.show
        items.stream()                              // -> external
            .map(item -> item.price())              // -> external; Item.price
            .forEach(price -> price.show());        // -> external; Price.show
        items.stream()                              // -> external
            .map(Item::price)                       // -> external ~> Item.price
            .findFirst().get().show();              // -> external; external; Price.show
    }
}
"#;

#[test]
fn lambdas_and_method_references() {
    check(LAMBDAS);
}

#[test]
fn generics_and_collections() {
    check(
        r#"
//- Shop.java
import java.util.*;
class Item { void show() {} }
class Price { void show() {} }
class Box<T> { Box(T value) {} T get() {} static <U> Box<U> of(U value) {} }
class Shelf extends Box<Item> {}
class Shop<P extends Price> {
    void run(Shelf shelf, P price, Map<String, List<? extends Item>> stock, Price[][] grid) {
        shelf.get().show();             // -> Box.get; Item.show
        price.show();                   // -> Price.show
        Box.of(price).get().show();     // -> Box.of; Box.get; Price.show
        Box.<Item>of(null).get().show(); // -> Box.of; Box.get; Item.show
        new Box<>(price).get().show();  // -> Box; Box.get; Price.show
        stock.get("a").get(0).show();   // -> external; external; Item.show
        for (var entry : stock.entrySet()) // -> external
            for (var item : entry.getValue()) // -> external
                item.show();            // -> Item.show
        grid[0][1].show();              // -> Price.show
    }
}
"#,
    );
}

#[test]
fn statements_and_patterns_that_bind() {
    check(
        r#"
//- Shop.java
class Item { void show() {} }
class Fault extends Exception { void show() {} }
class Shop {
    void run(Object any, Item... items) {
        ((Item) any).show();                     // -> Item.show
        if (any instanceof Fault fault) fault.show(); // -> Fault.show
        try (var item = new Item()) {            // -> Item
            item.show();                         // -> Item.show
        } catch (Fault item) {
            item.show();                         // -> Fault.show
        }
        (any == null ? null : items[0]).show();  // -> Item.show
        var chosen = switch (1) { case 1 -> items[0]; default -> null; };
        chosen.show();                           // -> Item.show
        missing.show();                          // -> ?
    }
}
"#,
    );
}

#[test]
fn lomboks_accessors_are_uses_of_their_fields() {
    check(
        r#"
//- Customer.java
import lombok.Data;
class Address { void label() {} }
class Host { void label() {} }
@Data
class Customer {
    private Address address;
    private boolean active;
    private Host host;
    Host getHost() { return host; }
}
class Mailer {
    void send(Customer customer) {
        customer.getAddress().label();  // -> Customer.address; Address.label
        customer.isActive();            // -> Customer.active
        customer.setActive(true);       // -> Customer.active
        customer.getHost();             // -> Customer.getHost
    }
}
"#,
    );
}
