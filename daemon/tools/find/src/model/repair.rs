//! Reads the JSON that models write, which is often nearly right.

use serde_json::{Deserializer, Map, Value};

/// The object at the start of `text`, as it is or after [`repair`]. Whatever follows it is ignored.
pub(super) fn object(text: &str) -> Option<Map<String, Value>> {
    let first = |text: &str| Deserializer::from_str(text).into_iter().next()?.ok();
    first(text).or_else(|| first(&repair(text)))
}

/// Quotes bare and half-quoted keys, drops trailing commas, escapes what a string may not hold, and
/// closes what a cut-off reply left open.
fn repair(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 16);
    let mut closers = Vec::new();
    let mut characters = text.trim_start().chars().peekable();
    let is_in_key = |character: &char| character.is_ascii_alphanumeric() || *character == '_';
    let close = |out: &mut String, closer| {
        out.truncate(out.trim_end_matches(',').len());
        out.push(closer);
    };
    while let Some(character) = characters.next() {
        match character {
            '"' => copy_string(&mut characters, &mut out),
            '{' | '[' => {
                closers.push(if character == '{' { '}' } else { ']' });
                out.push(character);
            }
            '}' | ']' => {
                close(&mut out, closers.pop().unwrap_or(character));
                if closers.is_empty() {
                    break;
                }
            }
            _ if is_in_key(&character)
                && closers.last() == Some(&'}')
                && out.ends_with(['{', ',']) =>
            {
                out.extend(['"', character]);
                out.extend(std::iter::from_fn(|| characters.next_if(is_in_key)));
                characters.next_if_eq(&'"');
                out.push('"');
            }
            _ if character.is_whitespace() => {}
            _ => out.push(character),
        }
    }
    for closer in closers.into_iter().rev() {
        close(&mut out, closer);
    }
    out
}

fn copy_string(characters: &mut std::iter::Peekable<std::str::Chars<'_>>, out: &mut String) {
    out.push('"');
    while let Some(character) = characters.next().filter(|&character| character != '"') {
        match character {
            // Any other escape is a regular expression's, as `\(` or `\b`.
            '\\' => out.extend([
                '\\',
                characters
                    .next_if(|next| "\"\\/nrtu".contains(*next))
                    .unwrap_or('\\'),
            ]),
            '\0'..'\x20' => out.push_str(&format!("\\u{:04x}", character as u32)),
            _ => out.push(character),
        }
    }
    out.push('"');
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn common_slips_are_repaired() {
        let expected = json!({"a": {"type": "rg", "pattern": "f\\(x, }", "include": ["*.py"]}});
        for text in [
            r#"{"a": {"type": "rg", "pattern": "f\\(x, }", "include": ["*.py"]}} and so on }"#,
            r#"{a: {type": "rg", pattern: "f\(x, }", "include": ["*.py",],},}"#,
            r#"{"a": {"type": "rg", "pattern": "f\\(x, }", "include": ["*.py"#,
        ] {
            assert_eq!(
                object(text).map(Value::Object).as_ref(),
                Some(&expected),
                "{text}"
            );
        }
    }

    #[test]
    fn repair_leaves_the_meaning_of_good_json_alone() {
        fn value(random: &mut fastrand::Rng, depth: u32) -> Value {
            let pieces = ["a", "\"", "\\", "{", "}", ",", ":", " ", "\n", "车", "]"];
            let text = |random: &mut fastrand::Rng| {
                (0..random.usize(..6))
                    .map(|_| pieces[random.usize(..11)])
                    .collect()
            };
            // The outermost value is an object, and the innermost hold no others.
            let shape = match depth {
                0 => 0,
                1..4 => random.u32(..6),
                _ => random.u32(2..6),
            };
            match shape {
                0 => (0..random.usize(..4))
                    .map(|_| (text(random), value(random, depth + 1)))
                    .collect::<Map<_, _>>()
                    .into(),
                1 => (0..random.usize(..4))
                    .map(|_| value(random, depth + 1))
                    .collect(),
                2 => random.i32(..).into(),
                3 => random.bool().into(),
                _ => Value::String(text(random)),
            }
        }
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..fgd_fixture::fuzz_rounds(2000) {
            let original = value(&mut random, 0);
            assert_eq!(
                serde_json::from_str::<Value>(&repair(&format!("{original:#}"))).unwrap(),
                original
            );
        }
    }
}
