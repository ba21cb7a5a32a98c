//! The types of arguments that decide between overloads.

use fgd_fixture::check_calls;

use super::CSHARP;

#[test]
fn a_lambda_suits_the_delegate_that_takes_its_result() {
    check_calls(
        CSHARP,
        r#"
//- Retry.cs
class Retry {
    void Run(Action work) {}
    void Run(Func<int> work) {}
    void Run(Func<Task> work) {}
    void Main(Task pending) {
        Run(() => { var count = 1; });      // -> Retry.Run:2
        Run(() => { return 1; });           // -> Retry.Run:3
        Run(async () => { await pending; }); // -> Retry.Run:4
    }
}
"#,
    );
}

#[test]
fn anonymous_objects_slices_and_nullable_structs_have_types() {
    check_calls(
        CSHARP,
        r#"
//- Shop.cs
struct Money { public Money Twice() => this; }
class Order { public Money Price; }
class Shop {
    void Show(object source) {}
    void Show(IDictionary<string, object> source) {}
    void Parse(string text) {}
    void Parse(ReadOnlySpan<char> text) {}
    void Parse(ReadOnlySpan<byte> bytes) {}
    void Main(Order order, Money? tip, string line, byte[] bytes) {
        var row = new { Tip = tip, order.Price };
        Show(row);                 // -> Shop.Show:4
        row.Tip.Value.Twice();     // -> Money.Twice
        row.Price.Twice();         // -> Money.Twice ~> Order.Price
        Parse(line[1..]);          // -> Shop.Parse:6
        Parse(line.AsSpan());      // -> Shop.Parse:7; external
        Parse(bytes);              // -> Shop.Parse:8
    }
}
"#,
    );
}

#[test]
fn a_method_of_an_extension_block_is_static_too() {
    check_calls(
        CSHARP,
        r#"
//- Carts.cs
class Cart {}
static class Carts {
    extension(Cart cart) {
        public int Total(int tax) => Total(cart, "none");  // -> Carts.Total:5
        public int Total(string coupon) => Total(1.5);     // -> Carts.Total:7
    }
    static int Total(double rate) => 0;
}
class Shop {
    void Main(Cart cart) {
        cart.Total(1);             // -> Carts.Total:4
        Carts.Total(cart, 1);      // -> Carts.Total:4
    }
}
"#,
    );
}

#[test]
fn of_two_signatures_for_one_body_the_compiled_one_is_read() {
    check_calls(
        CSHARP,
        r#"
//- Reader.cs
class Reader : StreamReader {
#if NETFRAMEWORK
    public override Task<string> ReadLineAsync()
#else
    public override ValueTask<string> ReadLineAsync(CancellationToken cancellation)
#endif
    { return default; }
    void Main(CancellationToken cancellation) {
        ReadLineAsync(cancellation);   // -> Reader.ReadLineAsync:5
        ReadLineAsync();               // -> external
    }
}
"#,
    );
}
