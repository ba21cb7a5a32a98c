//! Which of two `cfg` twins is preferred: the one that a debug test build for 64-bit Linux with
//! every feature has.

use crate::tokens::Tokens;
use fgd_common::conditions::{self, Part};

/// Whether the predicate that starts at the token `start` holds. `all(a, b)` is read as
/// `(true && a && b)`, and `any(a, b)` as `(false || a || b)`.
pub fn holds(tokens: &Tokens<'_>, start: usize) -> bool {
    let end = if tokens.text(start + 1) == "(" {
        tokens.after(start + 1)
    } else {
        start + 1
    };
    let mut parts = Vec::new();
    let mut operators = Vec::new();
    for index in start..end {
        if tokens.text(index) == ")" {
            operators.pop();
            parts.push(Part::Close);
        } else if tokens.is_name(index) {
            parts.extend(operators.last());
            if tokens.text(index + 1) != "(" {
                parts.push(Part::Operand(is_set(tokens, index)));
                continue;
            }
            let is_all = tokens.text(index) == "all";
            if tokens.text(index) == "not" {
                parts.push(Part::Not);
            }
            parts.extend([Part::Open, Part::Operand(is_all)]);
            operators.push(if is_all { Part::And } else { Part::Or });
        }
    }
    conditions::evaluate(parts)
}

fn is_set(tokens: &Tokens<'_>, option: usize) -> bool {
    match tokens.text(option) {
        "feature" | "target_has_atomic" | "unix" | "test" | "debug_assertions" | "true" => true,
        _ if tokens.text(option + 1) == "=" => matches!(
            tokens.text(option + 2).trim_matches('"'),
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
