mod libraries;
mod overloads;

use fgd_fixture::{Languages, check_calls, check_survives_damage, graph_of, outline};

const CSHARP: Languages = Languages(&[&crate::CSharp]);

const SHOP: &str = r#"
//- Store/Basket.cs
using System.Collections.Generic;
namespace Shop.Store {
    public interface IPriced { int Price(); }
    public class Item : IPriced { public int Price() => 1; }
    public class Holder { public Holder(int size) {} public void Take() {} }
    public class Holder<T> { public T Take() => default; }
    public partial class Basket : Holder {
        public List<Item> Items { get; } = new();         // -> external
        public Basket() : base(3) {}                      // -> Holder.Holder
        public void Add(Item item) {}
        public void Add(string name, int count = 1) {}
        public void Add(long code) {}
    }
    public static class Extensions {
        public static Item Cheapest(this Basket basket) => null;
        public static T Logged<T>(this T value) => value;
    }
}
//- Store/Basket.Totals.cs
namespace Shop.Store;
partial class Basket {
    public async Task<Item> Load() { Add("tea"); }        // -> Store/Basket.cs Basket.Add:11
}
//- Other.cs
namespace Other { class Item { public int Price() => 2; } }
namespace More { class Basket {} }
//- Program.cs
using Shop.Store;
using Decoy = Other.Item;
namespace Shop.App;
class Program {
    async void Pay(IPriced priced, Holder<Item> holder, Dictionary<string, Decoy> byName, dynamic anything) {
        var basket = new Basket();                        // -> Store/Basket.Totals.cs Basket
        basket.Add(basket.Items[0]);                      // -> Store/Basket.cs Basket.Add:10
        basket.Add(7);                                    // -> Store/Basket.cs Basket.Add:12
        basket.Take();                                    // -> Store/Basket.cs Holder.Take:5
        holder?.Take().Price();                           // -> Store/Basket.cs Holder.Take:6; Store/Basket.cs Item.Price
        basket.Logged().Cheapest().Price();               // -> Store/Basket.cs Extensions.Logged; Store/Basket.cs Extensions.Cheapest; Store/Basket.cs Item.Price
        Extensions.Cheapest(basket);                      // -> Store/Basket.cs Extensions.Cheapest
        basket.Items.Where(item => item.Price() > 1);     // -> external; Store/Basket.cs Item.Price
        foreach (var item in basket.Items) item.Price();  // -> Store/Basket.cs Item.Price
        (await basket.Load()).Price();                    // -> Store/Basket.Totals.cs Basket.Load; Store/Basket.cs Item.Price
        priced.Price();                                   // -> Store/Basket.cs IPriced.Price
        if (byName.TryGetValue("a", out var found)) found.Price(); // -> external; Other.cs Item.Price
        if (priced is Item exact) exact.Price();          // -> Store/Basket.cs Item.Price
        anything.Price();                                 // -> ?
    }
}
"#;

#[test]
fn namespaces_partial_classes_overloads_and_extension_methods() {
    check_calls(CSHARP, SHOP);
}

#[test]
fn damaged_source_is_survived() {
    check_survives_damage(CSHARP, SHOP);
}

#[test]
fn tests_are_recognised() {
    let graph = graph_of(
        CSHARP,
        "//- A.cs\nclass Sums {\n[Fact]\nvoid Adds() {}\n}\n",
    );
    assert_eq!(
        outline(&graph, "A.cs"),
        ["class Sums 1-4", "method Sums.Adds 2-3 test"]
    );
}

#[test]
fn types_that_the_context_gives() {
    check_calls(
        CSHARP,
        r#"
//- a.cs
record Item(string Name) { public int Price() => 1; }
class Decoy { public int Price() => 2; }
struct Cents { public Cents(int count) {} }
static class Totals {
    extension(Item item) { public int Twice() => item.Price(); } // -> Item.Price
}
class Till {
    Decoy one;
    Item Make() => new("tea");                             // -> Item
    async Task<Decoy> Load() { return new(); }             // -> Decoy
    void Take(Item item, int count) {}
    void Take(int count) {}
    void Ring(Item item, List<Item> items, int code) {
        one = new();                                       // -> Decoy
        Take(item: new("tea"), 2);                         // -> Till.Take:11; Item
        List<Decoy> all = [new()];                         // -> Decoy
        (item with { Name = "" }).Twice();                 // -> Totals.Twice
        (code switch { 0 => throw null, _ => item }).Price(); // -> Item.Price
        foreach (var each in new[] { item }) each.Price(); // -> Item.Price
        items?[0].Price();                                 // -> Item.Price
        var cheap = from one in items where one.Price() < 2 select one; // -> Item.Price
        cheap.First().Price();                             // -> external; Item.Price
    }
}
"#,
    );
}

#[test]
fn every_branch_of_a_condition_is_read() {
    check_calls(
        CSHARP,
        r#"
//- a.cs
class Till {
#if WINDOWS
    void Beep() { Open(); }  // -> Till.Open
#elif LINUX
    void Beep() { Open(); }  // -> Till.Open
#else
    void Beep() { Open(); }  // -> Till.Open
#endif
#if WINDOWS
    void Open(int drawer = 0) {
#else
    void Open() {
#endif
        Beep();              // -> Till.Beep:7
    }
}
"#,
    );
}

#[test]
fn usings_bring_extensions_into_view_and_yield_to_outer_namespaces() {
    let fixture = r#"
//- A.cs
namespace A;
static class Text { public static void Slug(this Uri link) {} public static void Hidden(this Uri link) {} }
//- B.cs
namespace B;
static class Text { public static void Slug(this Uri link) {} }
class Clock { public static void Tick() {} }
//- Unused.cs
namespace B;
class Unused {}
//- C.cs
namespace C;
static class Text { public static void Everywhere(this Uri link) {} }
//- Usings.cs
global using C;
//- Clock.cs
namespace Shop;
class Clock { public static void Tick() {} }
//- Program.cs
using B;
namespace Shop.App;
class Program {
    void Run(Uri link) {
        link.Slug();        // -> B.cs Text.Slug
        link.Hidden();      // -> external
        link.Everywhere();  // -> C.cs Text.Everywhere
        Clock.Tick();       // -> Clock.cs Clock.Tick
    }
}
"#;
    check_calls(CSHARP, fixture);
    let graph = graph_of(CSHARP, fixture);
    let imports = graph.file("Program.cs").unwrap().imports();
    assert_eq!(
        Vec::from_iter(imports.iter().map(|import| import.target.path())),
        ["B.cs"]
    );
}

#[test]
fn type_arguments_and_nullable_values_choose_overloads() {
    check_calls(
        CSHARP,
        r#"
//- a.cs
class Json {
    static T Read<T>(string text) => default;
    static object Read(string text) => null;
    static void Write(bool value) {}
    static void Write(bool? value) {}
    static void Write(object value) {}
    static void Count(int? value) {}
    static void Count(string value) {}
    void Run(bool? maybe) {
        Read<Json>("").Run(true);  // -> Json.Read:2; Json.Run
        Read("");                  // -> Json.Read:3
        Write(true);               // -> Json.Write:4
        Write(maybe);              // -> Json.Write:5
        Write(maybe.Value);        // -> Json.Write:4
        Write(maybe ?? false);     // -> Json.Write:4
        Count(1);                  // -> Json.Count:7
    }
}
"#,
    );
}

#[test]
fn a_stand_in_for_another_platform_is_only_a_candidate() {
    check_calls(
        CSHARP,
        r#"
//- a.cs
#if PORTABLE || (NET20 && !DEBUG)
class Console { public static void Beep() {} }
static class Polyfills {
    public static void Escape(this Uri link) { Console.Beep(); } // -> Console.Beep
}
#endif
#if !(PORTABLE || NET20) && NET6_0_OR_GREATER
class Bell { public static void Ring() {} }
#endif
class Token { public void Value(int key) {} }
class Text : Token { public object Value { get; } }
class Till {
    void Run(Uri link, Text text) {
        Console.Beep();  // -> ambiguous
        link.Escape();   // -> ambiguous
        Bell.Ring();     // -> Bell.Ring
        text.Value(1);   // -> Token.Value
    }
}
"#,
    );
}

#[test]
fn a_call_that_lacks_an_argument_is_an_arity_mismatch_of_the_nearest_override() {
    let fixture = r#"
//- a.cs
interface IPriced { int Price(int count); }
class Item : IPriced {
    public int Price(int count) => Price(); // -> Item.Price
}
"#;
    check_calls(CSHARP, fixture);
    assert!(graph_of(CSHARP, fixture).symbols_named("Price")[1].incoming()[0].arity_mismatch);
}

#[test]
fn a_type_beside_a_namespace_block_is_global() {
    let fixture = r#"
//- Guard.cs
namespace Checks { class Rule { public static void Run() {} } }
static class Guard { public static void Run() {} }
//- Till.cs
namespace Shop;
class Till {
    void Open() {
        Guard.Run();        // -> Guard.cs Guard.Run
        Checks.Rule.Run();  // -> Guard.cs Rule.Run
    }
}
"#;
    check_calls(CSHARP, fixture);
}
