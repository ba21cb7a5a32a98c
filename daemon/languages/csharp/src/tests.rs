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
    let graph = graph_of(CSHARP, "//- A.cs\nclass Sums {\n[Fact]\nvoid Adds() {}\n}\n");
    assert_eq!(outline(&graph, "A.cs"), ["class Sums 1-4", "method Sums.Adds 2-3 test"]);
}
