//! Which of two `cfg` twins is preferred: the one that a debug test build for 64-bit Linux with
//! every feature has.

use crate::tokens::Tokens;

const MAX_NESTING: usize = 32;

/// Whether the predicate that starts at the token `start` holds.
pub fn holds(tokens: &Tokens<'_>, start: usize) -> bool {
    evaluate(tokens, start, 0)
}

fn evaluate(tokens: &Tokens<'_>, start: usize, depth: usize) -> bool {
    let operands = tokens
        .trees(tokens.inside(start + 1))
        .filter(|&operand| tokens.is_name(operand));
    let mut operands =
        operands.map(|operand| depth < MAX_NESTING && evaluate(tokens, operand, depth + 1));
    match tokens.text(start) {
        "all" => operands.all(|holds| holds),
        "any" => operands.any(|holds| holds),
        "not" => !operands.any(|holds| holds),
        "feature" | "target_has_atomic" | "unix" | "test" | "debug_assertions" | "true" => true,
        _ if tokens.text(start + 1) == "=" => matches!(
            tokens.text(start + 2).trim_matches('"'),
            "linux" | "unix" | "x86_64" | "gnu" | "64" | "little" | "unknown" | "unwind" | "sse2"
        ),
        _ => false,
    }
}

/// The same for a macro that wraps items in a `cfg` and is named after it, such as `cfg_not_unix!`.
pub fn wrapper_holds(name: &str) -> bool {
    let Some(predicate) = name.strip_prefix("cfg_") else {
        return true;
    };
    let has = |words: &[&str]| predicate.split('_').any(|word| words.contains(&word));
    has(&["not", "no"])
        == has(&[
            "windows", "macos", "wasi", "wasm", "wasm32", "loom", "miri", "docs", "unstable",
        ])
}
