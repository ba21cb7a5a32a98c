use fgd_fixture::{Languages, check_calls, check_survives_damage, graph_of, outline};

const SWIFT: Languages = Languages(&[&crate::Swift]);

const SHOP: &str = r#"
//- App/Basket.swift
protocol Priced {
    func price() -> Int
}
extension Priced {
    func label() -> String { "" }
}
struct Item: Priced {
    let name: String
    func price() -> Int { 1 }
}
class Holder {
    init(size: Int) {}
    func take() {}
}
final class Basket: Holder {
    var items: [Item] = []
    var byName: [String: Item] = [:]
    init() { super.init(size: 3) }                // -> Holder.init
    func add(_ item: Item) {}
    func add(named name: String, count: Int = 1) {}
    func add(_ note: String) {}
    func add(_ notes: [String]) {}
    static func open() -> Basket { Basket() }     // -> Basket
}
//- App/Decoy.swift
struct Decoy {
    func price() -> Int { 2 }
    func label() -> String { "" }
    func cheapest() {}
    func take() {}
}
//- App/Basket+Totals.swift
extension Basket {
    func cheapest() -> Item? { items.first }
    func visit(from start: Int, each: (Item) throws -> Void) throws {}
}
//- App/Pay.swift
func pay(priced: any Priced, outside: Outside) throws {
    let basket = Basket.open()                    // -> App/Basket.swift Basket.open
    basket.add(Item(name: "tea"))                 // -> App/Basket.swift Basket.add:19; App/Basket.swift Item
    basket.add(named: "tea")                      // -> App/Basket.swift Basket.add:20
    basket.add("tea")                             // -> App/Basket.swift Basket.add:21
    basket.add(["tea"])                           // -> App/Basket.swift Basket.add:22
    basket.take()                                 // -> App/Basket.swift Holder.take
    guard let item = basket.cheapest() else { return } // -> App/Basket+Totals.swift Basket.cheapest
    item.label()                                  // -> App/Basket.swift Priced.label
    priced.price()                                // -> App/Basket.swift Priced.price
    basket.items.lazy.map { $0.price() }          // -> external; App/Basket.swift Item.price
    for item in basket.byName.values { item.price() } // -> App/Basket.swift Item.price
    basket.byName.forEach { name, item in item.price() } // -> external; App/Basket.swift Item.price
    basket.byName["tea"]?.price()                 // -> App/Basket.swift Item.price
    try basket.visit(from: 0) { $0.price() }      // -> App/Basket+Totals.swift Basket.visit; App/Basket.swift Item.price
    if let decoy = priced as? Decoy { decoy.price() } // -> App/Decoy.swift Decoy.price
    if let first = try? basket.items.first {
        first.price()                             // -> App/Basket.swift Item.price
    }
    outside.price()                               // -> external
}
"#;

#[test]
fn protocols_extensions_labels_and_closures() {
    check_calls(SWIFT, SHOP);
}

#[test]
fn damaged_source_is_survived() {
    check_survives_damage(SWIFT, SHOP);
    assert!(outline(&graph_of(SWIFT, "//- a.swift\n->"), "a.swift").is_empty());
}

#[test]
fn a_leading_dot_takes_its_type_from_the_context() {
    check_calls(
        SWIFT,
        r#"
//- a.swift
struct Card { func charge() {} }
struct Cash { func charge() {} }
enum Refund { case card(Cash) }
enum Payment {
    case card(Card)
    case cash(amount: Cash)
}
enum Size: String {
    case small
    init(named name: String) {}
    func grow() {}
}
func take(_ payment: Payment) {
    take(.card(Card()))                  // -> take; Payment.card; Card
    switch payment {
    case .card(let card): card.charge()  // -> Card.charge
    #if DEBUG
    case let .cash(cash): cash.charge()  // -> Cash.charge
    #endif
    }
    Size(rawValue: "small")?.grow()      // -> Size; Size.grow
    return ()
}
"#,
    );
}

#[test]
fn extensions_add_members_and_conformances_to_any_type() {
    check_calls(
        SWIFT,
        r#"
//- a.swift
protocol Shown { init(text: String) }
extension Shown { func show() {} }
struct Receipt {}
extension Receipt: Shown {}
struct Decoy { func show() {}; func slug() {} }
extension URL { func slug() {} }
class Screen: UIView, Shown {
    init() { super.init(frame: .zero) }  // -> external
}
func print(receipt: Receipt, link: URL, date: Date) {
    receipt.show()                       // -> Shown.show
    link.slug()                          // -> URL.slug
    date.slug()                          // -> external
}
"#,
    );
}

#[test]
fn a_target_is_seen_only_where_it_is_imported() {
    let fixture = r#"
//- Package.swift
let targets = [(name: "Cart"), (name: "Admin"), (name: "App")]
//- Sources/Admin/Open.swift
public func open() {}
//- Sources/Cart/Open.swift
public func open() {}
//- Sources/Cart/Unused.swift
private func close() {}
//- Sources/App/main.swift
import Cart
open()   // -> Sources/Cart/Open.swift open
close()  // -> external
"#;
    check_calls(SWIFT, fixture);
    let graph = graph_of(SWIFT, fixture);
    let imports = graph.file("Sources/App/main.swift").unwrap().imports();
    assert_eq!(
        Vec::from_iter(imports.iter().map(|import| import.target.path())),
        ["Sources/Cart/Open.swift"]
    );
}

#[test]
fn the_first_branch_of_a_condition_is_preferred() {
    check_calls(
        SWIFT,
        "//- a.swift\n#if os(iOS)\nfunc beep() {}\n#else\nfunc beep() {}\n#endif\n\
         beep() // -> beep:2\n",
    );
}

#[test]
fn tests_are_recognised() {
    let source = "//- A.swift\nimport XCTest\nclass Sums: XCTestCase {\nfunc testSum() {}\n}\n\
         @Test func adds() {}\nfunc other() {}\n";
    let expected = [
        "class Sums 2-4 test",
        "method Sums.testSum 3-3 test",
        "function adds 5-5 test",
        "function other 6-6",
    ];
    assert_eq!(outline(&graph_of(SWIFT, source), "A.swift"), expected);
}

#[test]
fn a_closure_chooses_an_overload_by_its_parameters() {
    check_calls(
        SWIFT,
        r#"
//- a.swift
func on(_ body: () -> Void) {}
func on<A, each B>(_ body: (A, repeat each B) -> Void) {}
on {}                        // -> on:1
on { (count: Int) in }       // -> on:2
on { first, second in }      // -> on:2
struct Either {
    func get() -> Int { 1 }
    func get() -> String { "" }
}
let text: String = Either().get() // -> Either; ambiguous
"#,
    );
}

#[test]
fn an_environment_property_has_the_type_that_it_names() {
    check_calls(
        SWIFT,
        r#"
//- Shelf.swift
import SwiftUI
class Library {
    func reload() {}
}
class Account {
    func reload() {}
}
struct Shelf {
    @Environment(Library.self) private var library
    func refresh() {
        library.reload()    // -> Library.reload
    }
}
"#,
    );
}
