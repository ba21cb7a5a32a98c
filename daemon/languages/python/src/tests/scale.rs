//! Shapes that would overflow a naive walk.

use fgd_facts::{Language, LowerError};
use fgd_fixture::graph_of;

use super::PYTHON;

fn callers(source: &str, name: &str) -> usize {
    let count = || {
        graph_of(PYTHON, &format!("//- a.py\n{source}")).symbols_named(name)[0]
            .incoming()
            .len()
    };
    // As much stack as the daemon's workers have.
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(64 << 20)
            .spawn_scoped(scope, count)
            .unwrap()
            .join()
            .unwrap()
    })
}

#[test]
fn a_call_is_found_under_five_thousand_brackets() {
    let source = format!(
        "def f(): ...\ndef g(x):\n    return {}f(){}\n",
        "[".repeat(5_000),
        "]".repeat(5_000)
    );
    assert_eq!(callers(&source, "f"), 1);
}

#[test]
fn deeper_nesting_is_refused() {
    let source = format!("x = {}1{}\n", "(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(
        crate::Python.lower(&source, "py").err(),
        Some(LowerError::TooDeep)
    );
}

#[test]
fn a_long_chain_of_variables_keeps_its_type() {
    let source = format!(
        "class A:\n    def next(self) -> 'A': ...\ndef g(a: A):\n{}",
        "    a = a.next()\n".repeat(5_000)
    );
    assert_eq!(callers(&source, "next"), 5_000);
}
