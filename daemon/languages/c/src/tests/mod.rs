mod c;
mod classes;
mod includes;
mod namespaces;
mod overloads;
mod preprocessor;
mod symbols;
mod templates;

use fgd_facts::Language;
use fgd_fixture::{Languages, check_calls, check_survives_damage, graph_of};

const C: Languages = Languages(&[&crate::C]);

/// Checks the marks, and that every file parses whole.
#[track_caller]
fn check(fixture: &str) {
    for file in graph_of(C, fixture).files() {
        assert_eq!(file.facts().syntax_error, None, "{}", file.path());
    }
    check_calls(C, fixture);
}

#[test]
fn the_prelude_parses() {
    assert_eq!(
        crate::C
            .lower(crate::C.prelude(), "cpp")
            .unwrap()
            .syntax_error,
        None
    );
}

#[test]
fn damaged_source_updates_like_a_clean_build() {
    for fixture in [
        includes::PROGRAMS,
        preprocessor::BRANCHES,
        preprocessor::ANNOTATIONS,
        classes::MEMBERS,
    ] {
        check_survives_damage(C, fixture);
    }
}

#[test]
fn cycles_end() {
    check(
        r#"
//- a.h
#include "b.h"
#define PING PONG
#define PONG PING
struct Ping : Pong { Pong operator->(); };
namespace left { using namespace right; }
//- b.h
#include "a.h"
struct Pong : Ping { Ping operator->(); };
namespace right { using namespace left; }
//- main.cc
#include "a.h"
void run(Ping ping) {
    ping->missing(); // -> ?
    left::missing(); // -> ?
}
"#,
    );
}

#[test]
fn deep_nesting_is_lowered_without_overflow() {
    for (open, close) in [
        ("(", ")"),
        ("g(", ")"),
        ("{", "}"),
        ("\n#if A\n", "\n#endif\n"),
        ("a::", ""),
        ("1 + ", ""),
    ] {
        let source = format!(
            "void f() {{ {} g() {}; }}",
            open.repeat(3000),
            close.repeat(3000)
        );
        assert!(
            ["c", "cpp"]
                .iter()
                .all(|extension| crate::C.lower(&source, extension).is_ok()),
            "{open}"
        );
    }
}
