use fgd_fixture::graph_of;

use super::{RUST, check};

pub const INVOCATIONS: &str = r#"
//- src/lib.rs
#[macro_use] mod helpers;
struct Quote;
impl Quote { fn total(&self) {} }
cfg_shop! {
    pub struct Cart;
    impl Cart {
        cfg_prices! { fn total(&self) {} }
        async fn next(&self) -> Option<Quote> { None }
    }
}
thread_local!(static CURRENT: Cart = Cart);
bitflags::bitflags! { struct Mode: u8 { const FAST = 1; } }
impl Mode { fn total(&self) {} }
pin_project! { struct Timed { #[pin] cart: Cart, quote: Quote } }
async fn run(cart: Cart, mode: Mode, timed: std::pin::Pin<&mut Timed>) {
    assert_eq!(cart.total(), { let cart = Quote; cart.total() }); // -> Cart::total; Quote::total
    vec![Quote; 2][0].total();  // -> Quote::total
    info!(target: "shop", sum = %cart.total(), "// not a comment"); // -> Cart::total
    json!({ "sum": cart.total(), "rest": [helpers::log()] }); // -> Cart::total; src/helpers.rs log
    matches!(cart.total(), Some(_)); // -> Cart::total
    quote! { cart.total() };
    CURRENT.with(|current| current.total()); // -> external; Cart::total
    mode.total();               // -> Mode::total
    timed.project().quote.total(); // -> value; Quote::total
    timed.project().cart.get_mut().total(); // -> value; external; Cart::total
    select! {
        Some(cart) = cart.next(), if mode.total() => { // -> Cart::next; Mode::total
            cart.total()        // -> Quote::total
        }
        _ = cart.next() => cart.total(), // -> Cart::next; Cart::total
        else => {}
    }
    let (first, _) = join!(cart.next(), cart.next()); // -> Cart::next; Cart::next
    first?.total();             // -> Quote::total
    trace!();                   // ~> src/helpers.rs trace
}
//- src/helpers.rs
pub fn log() {}
macro_rules! trace {
    () => { $crate::helpers::log() }; // -> log
}
"#;

#[test]
fn items_and_calls_inside_invocations() {
    check(INVOCATIONS);
}

pub const EXPANSIONS: &str = r#"
//- src/lib.rs
pub struct RowId; pub struct PageId;
macro_rules! id_impls {
    ($($name:ty),*) => {$(
        impl $name { pub fn next(self) -> $name { self } }
    )*};
}
id_impls!(RowId, PageId);
impl RowId { fn show(self) {} }
impl PageId { fn show(self) {} }
macro_rules! getter {
    ($name:ident) => { getter!(#[inline] $name -> RowId); };
    ($(#[$meta:meta])* $vis:vis $name:ident -> $id:ty) => { $(#[$meta])* $vis fn $name() -> $id { todo!() } };
}
getter!(first_row);
getter!(pub first_page -> PageId);
macro_rules! with_fixture {
    ($($items:tt)*) => { mod suite { fn fixture() {} $($items)* } };
}
with_fixture! {
    fn run() {
        fixture();              // -> suite::fixture
        crate::first_row().next().show(); // -> first_row:14; RowId::next:4; RowId::show
        crate::first_page().next().show(); // -> first_page:15; PageId::next:4; PageId::show
    }
}
"#;

#[test]
fn a_macro_of_the_same_file_declares_its_items() {
    check(EXPANSIONS);
}

#[test]
fn a_macro_with_a_language_of_its_own_spoils_nothing() {
    let fixture = r#"
//- src/lib.rs
fn before() {}
machine! { pub state Idle -> Busy on <start> / "}" { 'a' ~ 'b: } }
fn run() {
    html!(<div class="a">{ before() }</div> if else); // -> before
    after();                    // -> after
}
fn after() {}
"#;
    check(fixture);
    let graph = fgd_fixture::graph_of(super::RUST, fixture);
    assert_eq!(graph.file("src/lib.rs").unwrap().facts().syntax_error, None);
}

#[test]
fn a_chain_in_a_pattern_guard_goes_on_past_an_index() {
    check(
        r#"
//- src/lib.rs
struct Line;
impl Line { fn is_paid(&self) -> bool {} }
struct Cart { lines: Vec<Line> }
impl Cart {
    fn is_paid(&self, at: Option<usize>) -> bool {
        matches!(at, Some(at) if self.lines[at].is_paid()) // -> Line::is_paid
    }
}
"#,
    );
}

#[test]
fn a_macro_that_only_has_the_name_of_a_format_macro_captures_nothing() {
    let graph = graph_of(
        RUST,
        r#"
//- src/lib.rs
macro_rules! error { ($text:expr) => { $text } }
macro_rules! warn { ($($text:tt)*) => { eprintln!($($text)*) } }
mod limits;
//- src/limits.rs
const LIMIT: u32 = 3;
fn run() {
    error!("over {LIMIT}");
    warn!("over {LIMIT}");
    println!("over {LIMIT}");
}
"#,
    );
    let edges = graph.file("src/limits.rs").unwrap().edges();
    let uses = edges.iter().filter(|edge| edge.target.name() == "LIMIT");
    let lines: Vec<_> = uses.map(|edge| edge.site.line()).collect();
    assert_eq!(lines, [4, 5]);
}
