mod names;
mod overloads;
mod symbols;
mod values;

use fgd_facts::Language;
use fgd_fixture::{Languages, check_calls, check_survives_damage};

const JAVA: Languages = Languages(&[&crate::Java]);

#[track_caller]
fn check(fixture: &str) {
    check_calls(JAVA, fixture);
}

#[test]
fn the_prelude_parses() {
    assert_eq!(
        crate::Java
            .lower(crate::Java.prelude(), "java")
            .unwrap()
            .syntax_error,
        None
    );
}

#[test]
fn damaged_source_updates_like_a_clean_build() {
    for fixture in [names::IMPORTS, values::LAMBDAS, symbols::SHOP] {
        check_survives_damage(JAVA, fixture);
    }
}

#[test]
fn cycles_end() {
    check(
        r#"
//- Ring.java
class Ping extends Pong {}
class Pong extends Ping {}
class Ring<A extends B, B extends A> extends Ring.Inner {
    void run(Ping ping, A a) {
        ping.missing(); // -> ?
        a.missing();    // -> ?
    }
}
"#,
    );
}

#[test]
fn deep_nesting_is_lowered_without_overflow() {
    for (open, close) in [("(", ")"), ("g(", ")"), ("a -> ", ""), ("1 + ", "")] {
        let source = format!(
            "class A {{ Object a = {} g() {}; }}",
            open.repeat(3000),
            close.repeat(3000)
        );
        assert!(crate::Java.lower(&source, "java").is_ok(), "{open}");
    }
}

#[test]
fn comment_marks_inside_literals_hide_no_code() {
    let source = "class A { String a = \"/* \\\" //\"; char b = '\"'; String c = \"\"\"\n /* \" \
         \n\"\"\"; /* \" */ int d = 4 / 2; } // '";
    let comments = crate::comments::blank(source).1;
    assert_eq!(
        comments
            .iter()
            .map(|comment| comment.text(source))
            .collect::<Vec<_>>(),
        ["/* \" */", "// '"]
    );
    assert!(
        crate::Java
            .lower("class A {} /* open", "java")
            .unwrap()
            .syntax_error
            .is_some()
    );
}
