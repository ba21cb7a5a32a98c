use super::check;

#[test]
fn own_methods_then_impls_then_defaults() {
    check(
        r#"
//- src/lib.rs
trait Named { fn name(&self); fn label(&self) {} }
trait Shape: Named {
    fn area(&self);
    fn describe(&self) {
        self.name();            // -> Named::name
    }
}
struct Square;
impl Named for Square { fn name(&self) {} }
impl Shape for Square { fn area(&self) {} }
impl Square { fn area(&self) {} }
fn run<T>(square: &Square, any: T, boxed: Box<dyn Shape + Send>, some: impl Named) where T: Shape {
    square.area();              // -> Square::area:11
    square.name();              // -> Square::name
    square.label();             // -> Named::label
    any.name();                 // -> Named::name
    boxed.area();               // -> Shape::area
    some.label();               // -> Named::label
    T::describe(&any);          // -> Shape::describe
    <Square as Named>::name(square); // -> Square::name
}
"#,
    );
}

pub const EXTENSION_TRAITS: &str = r#"
//- src/lib.rs
mod ext; mod with; mod without;
pub trait Source {}
pub struct File;
impl Source for File {}
impl<T: Source> Source for Box<T> {}
pub struct Timer;
impl Timer { pub fn drain(&self) {} pub fn limit(&self) {} }
//- src/ext.rs
pub trait SourceExt { fn drain(&self) {} }
impl<T: crate::Source> SourceExt for T {}
pub trait FutureExt { fn limit(self) {} }
impl<T: std::future::Future> FutureExt for T {}
pub trait Wide { fn widen(self); }
impl Wide for u8 { fn widen(self) {} }
impl Wide for u32 { fn widen(self) {} }
impl Wide for std::process::Child {
    fn widen(self) {
        self.widen()            // -> external
    }
}
pub mod prelude { pub use super::{FutureExt as _, SourceExt as _, Wide}; }
//- src/with.rs
use crate::{File, Timer, ext::prelude::*};
fn run(file: Box<File>, timer: Box<Timer>, bytes: &[u8], count: u32, child: std::process::Child) {
    file.drain();               // -> src/ext.rs SourceExt::drain
    timer.drain();              // -> src/lib.rs Timer::drain
    timer.limit();              // -> src/lib.rs Timer::limit
    async {}.limit();           // -> src/ext.rs FutureExt::limit
    bytes[0].widen();           // -> src/ext.rs u8::widen
    (count + 1).widen();        // -> src/ext.rs u32::widen
    child.widen();              // -> src/ext.rs Child::widen
}
//- src/without.rs
fn run(byte: u8, file: crate::File) {
    byte.widen();               // -> external
    file.drain();               // -> ?
}
"#;

#[test]
fn extension_traits_need_their_bounds_and_an_import() {
    check(EXTENSION_TRAITS);
}

#[test]
fn type_arguments_choose_between_impls() {
    check(
        r#"
//- src/lib.rs
struct Draft; struct Sent;
struct Mail<S>(S);
type Outbox = Mail<Sent>;
impl Mail<Draft> { fn show(&self) {} }
impl Outbox { fn show(&self) {} }
impl From<Draft> for Sent { fn from(_: Draft) -> Self { Sent } }
impl From<u8> for Sent { fn from(_: u8) -> Self { Sent } }
impl From<Sent> for String { fn from(_: Sent) -> Self { todo!() } }
fn run(draft: Mail<Draft>, unknown: Mail<_>) {
    draft.show();               // -> Mail::show:4
    Mail(Sent).show();          // -> Mail; Mail::show:5
    unknown.show();             // -> ?
    Sent::from(Draft);          // -> Sent::from:6
    Sent::from(1u8);            // -> Sent::from:7
    Sent::from(missing);        // -> ambiguous
    String::from(Sent);         // -> String::from
    String::from("text");       // -> external
}
"#,
    );
}

#[test]
fn deref_and_associated_types() {
    check(
        r#"
//- src/lib.rs
use std::{ops::{Deref, Index}, pin::Pin, sync::{Arc, Mutex}};
struct Cart; struct Line;
impl Cart { fn total(&self) {} fn clone(&self) {} }
impl Line { fn total(&self) {} }
struct Guard<T>(T);
impl<T> Deref for Guard<T> { type Target = T; }
trait Link { type Target; fn follow(&self) -> Self::Target; }
impl Link for Line { type Target = Cart; fn follow(&self) -> Self::Target { Cart } }
fn follow<L: Link>(link: L) -> L::Target { todo!() }
struct Table;
impl Index<u8> for Table { type Output = Cart; fn index(&self, _: u8) -> &Cart { &Cart } }
impl Index<char> for Table { type Output = Line; fn index(&self, _: char) -> &Line { &Line } }
fn run(guard: Guard<Arc<Cart>>, shared: Arc<Mutex<Line>>, pinned: Pin<Box<Line>>, raw: *const Cart) {
    guard.total();              // -> Cart::total
    shared.clone().lock().unwrap().total(); // -> external; external; external; Line::total
    pinned.as_mut().total();    // -> external; Line::total
    (*raw).total();             // -> Cart::total
    follow(Line).total();       // -> follow; Cart::total
    Line.follow().total();      // -> Line::follow; Cart::total
    Line.clone();               // -> external
    Table['a'].total();         // -> Line::total
    Box::new(missing).total();  // -> external; ?
}
"#,
    );
}

#[test]
fn a_method_named_through_its_trait_is_that_of_the_first_argument() {
    check(
        r#"
//- src/lib.rs
trait Priced { fn total(&self); }
struct Cart;
impl Cart { fn total(&self) {} }
impl Priced for Cart { fn total(&self) {} }
fn run<P: Priced>(cart: Cart, any: P) {
    Priced::total(&cart); // -> Cart::total:4
    Priced::total(&any);  // -> Priced::total
}
"#,
    );
}

#[test]
fn deref_is_followed_past_a_function_with_no_receiver_and_by_two_stars() {
    check(
        r#"
//- src/lib.rs
struct Text;
impl Text { fn parse(&self) {} fn show(&self) {} }
struct Key;
impl std::ops::Deref for Key { type Target = Text; fn deref(&self) -> &Text {} }
impl Key {
    fn parse(text: &str) {}
    fn show(&self) {
        self.parse();    // -> Text::parse
        Key::parse("");  // -> Key::parse
        (**self).show(); // -> Text::show
    }
}
"#,
    );
}

#[test]
fn impls_for_types_that_look_alike_prove_nothing() {
    check(
        r#"
//- src/lib.rs
trait Show { fn show(self); }
struct Cart;
impl Show for Cart { fn show(self) {} }
impl Show for &Cart { fn show(self) {} }
impl Show for std::io::Error { fn show(self) {} }
impl Show for std::fmt::Error { fn show(self) {} }
fn run(cart: &Cart, error: std::fmt::Error) {
    cart.show();               // -> Show::show
    error.show();              // -> Show::show
}
"#,
    );
}
