use super::check;

/// Checks `body` beside two types whose methods share a name.
#[track_caller]
fn check_with_decoy(body: &str) {
    check(&format!(
        "//- Cargo.toml
[package]
name = \"shop\"
edition = \"2021\"
[dependencies]
anyhow = \"1\"
//- src/lib.rs
struct Cart; struct Quote;
impl Cart {{ fn total(&self) {{}} }}
impl Quote {{ fn total(&self) {{}} }}
{body}"
    ));
}

#[test]
fn question_mark_and_await() {
    check_with_decoy(
        r#"
async fn load() -> anyhow::Result<Option<Cart>> { todo!() }
struct Later;
impl std::future::Future for Later { type Output = Quote; }
async fn run() {
    load().await??.total();     // -> load; Cart::total
    Later.await.total();        // -> Quote::total
    async { Cart }.await.total(); // -> Cart::total
    load().total();             // -> load; external
}"#,
    );
}

#[test]
fn patterns() {
    check_with_decoy(
        r#"
enum Order<T> { Open(u8, T), Priced { quote: Quote }, Empty }
struct Pair { cart: Cart, rest: (u8, Quote) }
struct Wrapper(Cart);
fn run(order: &Order<Cart>, Pair { cart, rest: (_, quote) }: Pair, all: Vec<Result<Cart, Quote>>) {
    cart.total();               // -> Cart::total
    quote.total();              // -> Quote::total
    match order {
        Order::Open(_, quote) => quote.total(), // -> Cart::total
        Order::Priced { quote: ref cart } => cart.total(), // -> Quote::total
        Order::Open(.., cart) => cart.total(), // -> ?
        Order::Empty => cart.total(), // -> Cart::total
    }
    if let [Err(cart), ..] = &all[..] && cart.total() { // -> Quote::total
    } else {
        cart.total();           // -> Cart::total
    }
    let Wrapper(quote) = missing else { return };
    quote.total();              // -> Cart::total
}"#,
    );
}

#[test]
fn closures_and_iterators() {
    check_with_decoy(
        r#"
fn quote(_: &Cart) -> Quote { Quote }
fn with<R, F>(action: F) -> R where F: FnOnce(&Cart) -> R { todo!() }
fn run(carts: Vec<Cart>, named: std::collections::BTreeMap<String, Quote>) {
    with(|cart| cart.total());  // -> with; Cart::total
    with(quote).total();        // -> with; Quote::total
    let quotes: Vec<_> = carts.iter().map(|cart| quote(cart)).collect(); // -> external; external; quote; external
    for (_, quote) in quotes.iter().enumerate() { // -> external; external
        quote.total();          // -> Quote::total
    }
    carts.iter().collect::<Vec<_>>()[0].total(); // -> external; external; Cart::total
    for (_, value) in &named {
        value.total();          // -> Quote::total
    }
    let quote = || quote(&Cart); // -> quote
    quote().total();            // -> value; Quote::total
}"#,
    );
}

#[test]
fn variables_take_their_type_from_branches_and_later_statements() {
    check_with_decoy(
        r#"
fn run(flag: bool) {
    let found = if flag { None } else { Some(Cart) }; // -> external
    found.unwrap().total();     // -> external; Cart::total
    let found = loop { break Quote; };
    found.total();              // -> Quote::total
    let mut all = Vec::new();   // -> external
    all.push(Cart);             // -> external
    all[0].total();             // -> Cart::total
    let late;
    late = Quote;
    late.total();               // -> Quote::total
    let pair = (Cart, Quote);
    pair.1.total();             // -> Quote::total
}"#,
    );
}

#[test]
fn a_field_and_a_method_of_one_name() {
    check_with_decoy(
        r#"
struct Till<T> { open: fn() -> Cart, kept: T }
impl<T> Till<T> {
    fn new(kept: T) -> Self { todo!() }
    fn open(&self) -> Quote {
        (self.open)().total();  // -> Cart::total
        self.open().total();    // -> Till::open; Quote::total
        Till::new(Cart).kept.total(); // -> Till::new; Cart::total
    }
}"#,
    );
}

#[test]
fn twins_in_a_block_and_macros_that_unwrap() {
    check(
        r#"
//- src/lib.rs
struct Cart;
impl Cart { fn total(&self) {} }
fn run(found: Result<Cart, ()>) {
    #[cfg(unix)]
    fn open() {}
    #[cfg(windows)]
    fn open() {}
    open();              // -> run::open:5
    tri!(found).total(); // -> Cart::total
    tri!(<Cart as Load>::load()).total(); // -> Load::load; Cart::total
}
trait Load { fn load() -> Result<Cart, ()> {} }
impl Load for Cart {}
"#,
    );
}
