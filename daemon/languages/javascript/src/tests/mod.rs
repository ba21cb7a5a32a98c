mod assertions;
mod components;
mod javascript;
mod libraries;
mod modules;
mod summaries;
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
    assert_eq!(
        crate::JavaScript
            .lower(crate::JavaScript.prelude(), "ts")
            .unwrap()
            .syntax_error,
        None
    );
}

#[test]
fn valid_code_that_the_grammars_refuse_parses() {
    use fgd_facts::Language;
    let sources = [
        (
            "tsx",
            "const Box = styled.div<{ on: () => void; é: Set<1> }>`top: ${top()}`;",
        ),
        ("ts", "const name = `Set<${inner()}>`, tag = `a<B>`;"),
        (
            "ts",
            "async function run() { for (await using a of all) {} using b: Lock = take(); }",
        ),
        (
            "ts",
            "interface Node { abstract: boolean; static?: { abstract?: 1 } }",
        ),
        (
            "ts",
            "abstract class A { static accessor a = 1; abstract accessor b: 1 }",
        ),
        ("js", "export { branch as if, make as new } from './a.js';"),
        ("wxs", "<?xml version=\"1.0\"?>\n<Wix></Wix>"),
    ];
    for (extension, source) in sources {
        assert_eq!(
            crate::JavaScript
                .lower(source, extension)
                .unwrap()
                .syntax_error,
            None,
            "{source}"
        );
    }
}
