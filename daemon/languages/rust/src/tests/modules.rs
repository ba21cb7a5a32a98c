use super::check;

pub const WORKSPACE: &str = r#"
//- Cargo.toml
[workspace]
members = ["app", "libs/*"]
[workspace.dependencies]
shop-store = { path = "libs/store" }
//- app/Cargo.toml
[package]
name = "app"
edition = "2021"
[dependencies]
shop-store.workspace = true
money = { package = "shop-billing", path = "../libs/billing" }
serde_json = "1"
//- app/src/main.rs
use shop_store::Basket;
fn main() {
    Basket::open().price();     // -> libs/store/src/basket.rs Basket::open; libs/store/src/basket.rs Basket::price
    money::charge();            // -> libs/billing/entry.rs charge
    ::money::charge();          // -> libs/billing/entry.rs charge
    shop_billing::charge();     // -> ?
    serde_json::charge();       // -> external
}
//- libs/store/Cargo.toml
[package]
name = "shop-store"
edition = "2021"
//- libs/store/src/lib.rs
mod basket;
pub use basket::*;
pub fn charge() {}
//- libs/store/src/basket.rs
pub struct Basket;
impl Basket {
    pub fn open() -> Self { Basket }
    pub fn price(&self) {}
}
//- libs/store/tests/outside.rs
fn charge() {}
fn run() {
    shop_store::charge();       // -> libs/store/src/lib.rs charge
    crate::charge();            // -> charge
}
//- libs/billing/Cargo.toml
[package]
name = "shop-billing"
[lib]
path = "entry.rs"
//- libs/billing/entry.rs
pub fn charge() {}
"#;

#[test]
fn workspaces_with_inherited_renamed_and_path_dependencies() {
    check(WORKSPACE);
}

#[test]
fn the_module_tree_follows_declarations() {
    check(
        r#"
//- src/lib.rs
mod net;
#[path = "elsewhere/disk_impl.rs"]
mod disk;
mod outer { pub mod inner; pub fn up() {} }
fn up() {}
fn run() {
    net::tcp::open();           // -> src/net/tcp.rs open
    disk::open();               // -> src/elsewhere/disk_impl.rs open
    disk::part::open();         // -> src/elsewhere/part.rs open
    self::outer::inner::go();   // -> src/outer/inner.rs go
}
//- src/net.rs
pub mod tcp;
fn up() {}
//- src/net/tcp.rs
pub fn open() {
    super::up();                // -> src/net.rs up
    super::super::up();         // -> src/lib.rs up
    crate::up();                // -> src/lib.rs up
}
mod checks {
    use super::*;
    fn run() {
        open();                 // -> open
        super::super::up();     // -> src/net.rs up
    }
}
//- src/disk.rs
pub fn open() {}
//- src/elsewhere/disk_impl.rs
pub mod part;
pub fn open() {}
//- src/elsewhere/part.rs
pub fn open() {}
//- src/outer/inner.rs
pub fn go() {
    super::up();                // -> src/lib.rs outer::up
    super::super::up();         // -> src/lib.rs up
}
//- src/undeclared.rs
fn run() {
    crate::net::tcp::open();    // -> src/net/tcp.rs open
}
"#,
    );
}

#[test]
fn imports_renames_and_namespaces() {
    check(
        r#"
//- src/lib.rs
mod time;
use time::{self as clock, sleep, units::{self, Unit::*}};
use std::mem::swap;
fn run() {
    sleep();                    // -> src/time.rs sleep::sleep
    clock::nap();               // -> src/time.rs sleep::sleep
    units::Unit::Hours(1);      // -> src/time.rs units::Unit::Hours
    Hours(2).seconds();         // -> src/time.rs units::Unit::Hours; src/time.rs units::Unit::seconds
    swap();                     // -> external
    {
        use time::other::sleep;
        sleep();                // -> src/time.rs other::sleep
    }
    time::r#try();              // -> src/time.rs try
}
//- src/time.rs
mod sleep { pub fn sleep() {} }
pub use self::sleep::{sleep, sleep as nap};
pub mod other { pub fn sleep() {} pub fn swap() {} }
pub mod units {
    pub enum Unit { Hours(u8) }
    impl Unit { pub fn seconds(self) {} }
}
pub fn r#try() {}
"#,
    );
}

#[test]
fn imports_of_the_2015_edition_start_at_the_root() {
    check(
        r#"
//- Cargo.toml
[package]
name = "old"
//- src/lib.rs
mod parse;
mod util { pub fn trim() {} }
//- src/parse.rs
use util::trim;
fn run() {
    trim();                     // -> src/lib.rs util::trim
    ::util::trim();             // -> src/lib.rs util::trim
}
"#,
    );
}

#[test]
fn of_cfg_twins_the_one_for_linux_is_the_target() {
    check(
        r#"
//- src/lib.rs
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(unix, path = "unix.rs")]
mod sys;
#[cfg(not(unix))]
fn check<S>(socket: S) {}
#[cfg(all(unix, feature = "net"))]
fn check<S: std::os::fd::AsFd>(socket: S) {}
cfg_not_time! { type Driver = Other; fn tick() {} }
cfg_time! {
    struct Driver;
    impl Driver { fn park(&self) {} }
    fn tick() {}
}
cfg_if::cfg_if! {
    if #[cfg(target_os = "macos")] { fn poll() {} }
    else if #[cfg(unix)] { fn poll() {} }
    else { fn poll() {} }
}
cfg_select! {
    windows => { fn wait() {} }
    _ => { fn wait() {} }
}
struct Other;
fn run(driver: Driver) {
    sys::open();                // -> src/unix.rs open
    check(1);                   // -> check:7
    tick();                     // -> tick:12
    driver.park();              // -> Driver::park
    poll();                     // -> poll:16
    wait();                     // -> wait:21
}
//- src/unix.rs
pub fn open() {}
//- src/windows.rs
pub fn open() {}
"#,
    );
}

#[test]
fn names_are_found_through_a_wide_barrel() {
    let mut fixture = "//- Cargo.toml\n[package]\nname = \"shop\"\nedition = \"2021\"\n".to_owned();
    let mut barrel = "//- src/parts/mod.rs\npub use crate::inline::*;\n".to_owned();
    for part in 0..39 {
        let way = ["", "self::", "crate::parts::"][part % 3];
        barrel += &format!("mod part{part};\npub use {way}part{part}::*;\n");
        fixture += &format!("//- src/parts/part{part}.rs\npub fn open{part}() {{}}\n");
    }
    fixture += &barrel;
    fixture += "//- src/parts/hidden.rs
pub fn hidden() {}
//- src/app.rs
use crate::parts::{close, hidden, open0, open1, open2};
fn run() {
    open0();    // -> src/parts/part0.rs open0
    open1();    // -> src/parts/part1.rs open1
    open2();    // -> src/parts/part2.rs open2
    close();    // -> src/lib.rs inline::close
    hidden();   // -> ?
}
//- src/lib.rs
mod app;
mod parts;
mod inline { pub fn close() {} }
";
    check(&fixture);
}

#[test]
fn a_macro_that_adds_a_cfg_is_judged_by_its_definition() {
    check(
        r#"
//- src/macros.rs
macro_rules! cfg_dump { ($($item:item)*) => { $( #[cfg(unix)] #[cfg(dump)] $item )* } }
macro_rules! cfg_not_dump { ($($item:item)*) => { $( #[cfg(not(dump))] $item )* } }
//- src/lib.rs
mod macros;
cfg_dump! {
    fn trace() {}
    mod real;
    use real::report;
}
cfg_not_dump! {
    fn trace() {}
    mod mock;
    use mock::report;
}
fn run() {
    trace();                    // -> trace:8
    report();                   // -> src/mock.rs report
}
//- src/real.rs
pub fn report() {}
//- src/mock.rs
pub fn report() {}
"#,
    );
}
