//! Evaluates build conditions: `#if`, `//go:build` and `cfg`. A language says only which names are
//! set in the usual build.

/// One token of a condition.
#[derive(Clone, Copy)]
pub enum Part {
    /// A name or a number. Values are not known, so of `VERSION >= 3` only the first counts.
    Operand(bool),
    /// `<`, which asks for an old version and so does not hold.
    Below,
    Not,
    And,
    Or,
    Open,
    Close,
}

/// What has been read inside one pair of parentheses.
#[derive(Clone, Copy, Default)]
struct Group {
    an_alternative_held: bool,
    /// Of the current alternative.
    a_term_failed: bool,
    term: Option<bool>,
    is_negated: bool,
}

impl Group {
    fn holds(self) -> bool {
        self.an_alternative_held || (!self.a_term_failed && self.term_holds())
    }

    fn term_holds(self) -> bool {
        self.term.unwrap_or(false) != self.is_negated
    }
}

pub fn evaluate(parts: impl IntoIterator<Item = Part>) -> bool {
    let mut group = Group::default();
    let mut around = Vec::new();
    for part in parts {
        match part {
            Part::Operand(value) => group.term = group.term.or(Some(value)),
            Part::Below => group.term = Some(false),
            // After an operand it is the start of `!=`.
            Part::Not => group.is_negated ^= group.term.is_none(),
            Part::And => {
                group = Group {
                    an_alternative_held: group.an_alternative_held,
                    a_term_failed: group.a_term_failed || !group.term_holds(),
                    ..Group::default()
                }
            }
            Part::Or => {
                group = Group {
                    an_alternative_held: group.holds(),
                    ..Group::default()
                }
            }
            Part::Open => around.push(std::mem::take(&mut group)),
            Part::Close => {
                let value = group.holds();
                group = around.pop().unwrap_or_default();
                group.term = group.term.or(Some(value));
            }
        }
    }
    group.holds()
}

/// Evaluates a condition of `!`, `&&`, `||` and parentheses. `is_set` is asked about each operand:
/// a name such as `go1.21`, or a name with an argument such as `os(Linux)`.
pub fn holds(condition: &str, is_set: impl Fn(&str) -> bool) -> bool {
    let mut rest = condition;
    evaluate(std::iter::from_fn(|| {
        rest = rest.trim_start_matches(|next: char| !is_in_name(next) && !"!&|()".contains(next));
        let (part, length) = match rest.as_bytes() {
            [] => return None,
            [b'&', b'&', ..] => (Part::And, 2),
            [b'|', b'|', ..] => (Part::Or, 2),
            [b'&' | b'|', ..] => (Part::Operand(false), 1),
            [b'!', ..] => (Part::Not, 1),
            [b'(', ..] => (Part::Open, 1),
            [b')', ..] => (Part::Close, 1),
            _ => {
                let length = operand_length(rest);
                (Part::Operand(is_set(&rest[..length])), length)
            }
        };
        rest = &rest[length..];
        Some(part)
    }))
}

fn operand_length(text: &str) -> usize {
    let after_name = text.trim_start_matches(is_in_name);
    let after = match after_name.strip_prefix('(') {
        Some(argument) => argument.split_once(')').map_or("", |(_, after)| after),
        None => after_name,
    };
    text.len() - after.len()
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_bind_as_in_c() {
        for (condition, expected) in [
            ("on", true),
            ("!on || off", false),
            ("off && off || on", true),
            ("on || off && off", true),
            ("(on || off) && off", false),
            ("!(off || !on) && !!on", true),
            ("os(on) && !os(off)", true),
            ("((on", true),
            ("", false),
        ] {
            let is_set = |operand: &str| matches!(operand, "on" | "os(on)");
            assert_eq!(holds(condition, is_set), expected, "{condition}");
        }
    }
}
