mod components;
mod javascript;
mod modules;
mod symbols;
mod typescript;

use fgd_fixture::{Languages, check_calls, check_survives_damage};

const LANGUAGES: Languages = Languages(&[&crate::JavaScript]);

/// Checks the marks of a fixture, and that no damage to it upsets the lowering or an update.
#[track_caller]
fn check(fixture: &str) {
    check_calls(LANGUAGES, fixture);
    check_survives_damage(LANGUAGES, fixture);
}

#[test]
fn the_prelude_parses() {
    use fgd_facts::Language;
    assert_eq!(crate::JavaScript.lower(crate::JavaScript.prelude(), "ts").unwrap().syntax_error, None);
}
