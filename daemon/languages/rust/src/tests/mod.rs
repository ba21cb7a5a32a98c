mod libraries;
mod macros;
mod modules;
mod symbols;
mod traits;
mod values;

use fgd_fixture::{Languages, check_calls, check_survives_damage};

const RUST: Languages = Languages(&[&crate::Rust]);

#[track_caller]
fn check(fixture: &str) {
    check_calls(RUST, fixture);
}

#[test]
fn the_prelude_parses() {
    use fgd_facts::Language;
    assert_eq!(
        crate::Rust
            .lower(crate::Rust.prelude(), "rs")
            .unwrap()
            .syntax_error,
        None
    );
}

#[test]
fn damaged_source_and_manifests_update_like_a_clean_build() {
    for fixture in [
        modules::WORKSPACE,
        macros::INVOCATIONS,
        macros::EXPANSIONS,
        traits::EXTENSION_TRAITS,
    ] {
        check_survives_damage(RUST, fixture);
    }
}

#[test]
fn cycles_end() {
    check(
        r#"
//- src/lib.rs
#[path = "ring.rs"] mod ring;
mod a { pub use super::b::*; pub use super::b::missing; }
mod b { pub use super::a::*; pub use super::a::missing; }
struct Ping; struct Pong;
impl std::ops::Deref for Ping { type Target = Pong; }
impl std::ops::Deref for Pong { type Target = Ping; }
trait Left { fn left(&self) {} }
trait Right {}
impl<T: Right> Left for T {}
impl<T: Left> Right for T {}
type Knot = Knot;
macro_rules! again { ($name:ident) => { again!($name); }; }
again!(once);
fn run(knot: Knot) {
    a::missing(); // -> ?
    Ping.left();  // -> ?
    knot.left();  // -> ?
}
//- src/ring.rs
#[path = "lib.rs"] mod back;
"#,
    );
}

#[test]
fn deep_nesting_is_lowered_without_overflow() {
    use fgd_facts::Language;
    for (open, close) in [
        ("m!(", ")"),
        ("cfg_a! { ", "}"),
        ("(", ")"),
        ("mod a {", "}"),
        ("|a| ", ""),
    ] {
        let source = format!(
            "fn f() {{ {} g() {} }}",
            open.repeat(3000),
            close.repeat(3000)
        );
        assert!(crate::Rust.lower(&source, "rs").is_ok(), "{open}");
    }
}
