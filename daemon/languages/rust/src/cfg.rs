//! Which of two `cfg` twins is preferred: the one that a debug test build for 64-bit Linux with
//! every feature has.

use std::ops::Range;

use fgd_common::conditions::{self, Part};

use crate::tokens::{TokenKind, Tokens};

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

/// Whether a macro with these `rules` passes on the items that it is given. `None` if it puts no
/// `cfg` on them.
///
/// ```text
/// ($($item:item)*) => { $( #[cfg(unix)] #[cfg(feature = "net")] $item )* }
/// ```
pub fn passes_items(tokens: &Tokens<'_>, rules: Range<usize>) -> Option<bool> {
    let mut passes = None;
    // What the attributes since the last other token say.
    let mut condition = None;
    let mut index = rules.start;
    while index < rules.end {
        if tokens.text(index) == "#" && tokens.text(index + 1) == "[" {
            if tokens.text(index + 2) == "cfg" {
                condition = Some(condition.unwrap_or(true) && holds(tokens, index + 4));
            }
            index = tokens.after(index + 1);
            continue;
        }
        if let Some(is_met) = condition.take()
            && tokens.kind(index) == TokenKind::Metavariable
        {
            passes = Some(passes.unwrap_or(false) || is_met);
        }
        index += 1;
    }
    passes
}

/// The same, going by the name of a macro whose definition is not read, such as `cfg_not_unix!`.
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
