//! Values that follow the name of a credential.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::names::{self, FRAGMENTS, Naming, is_name_character};
use super::values::{is_harmless, is_placeholder};
use super::{Syntax, compile, first_group, is_in_string_or_comment, line_after, line_before};

/// Longer runs of letters are data, not names.
const LONGEST_NAME: usize = 96;

/// Adds to `hidden` the values of the names that start inside `within`.
pub(super) fn find(
    text: &str,
    within: Range<usize>,
    syntax: Syntax,
    hidden: &mut Vec<Range<usize>>,
) {
    static FRAGMENT: LazyLock<Regex> = LazyLock::new(|| compile(&format!("(?i){FRAGMENTS}")));
    let searched = &text.as_bytes()[..within.end];
    let mut next = within.start;
    while let Some(fragment) = FRAGMENT.find_at(searched, next.min(within.end)) {
        let name = Name::around(text, fragment.range(), syntax);
        let known = hidden.len();
        name.find_values(hidden);
        next = hidden[known..]
            .iter()
            .map(|value| value.end)
            .fold(name.end, usize::max);
    }
}

struct Name<'t> {
    text: &'t str,
    start: usize,
    end: usize,
    syntax: Syntax,
}

impl<'t> Name<'t> {
    fn around(text: &'t str, fragment: Range<usize>, syntax: Syntax) -> Name<'t> {
        // In code a dot ends a name: `token.text` is no token.
        let belongs = |byte: &&u8| {
            is_name_character(char::from(**byte)) && (syntax != Syntax::Code || **byte != b'.')
        };
        let before = text.as_bytes()[..fragment.start].iter().rev();
        let after = text.as_bytes()[fragment.end..].iter();
        Name {
            text,
            start: fragment.start - before.take(LONGEST_NAME).take_while(belongs).count(),
            end: fragment.end + after.take(LONGEST_NAME).take_while(belongs).count(),
            syntax,
        }
    }

    fn as_str(&self) -> &'t str {
        &self.text[self.start..self.end]
    }

    fn find_values(&self, hidden: &mut Vec<Range<usize>>) {
        let is_credential = match names::judge(self.as_str()) {
            Naming::Credential => true,
            Naming::Key => self.syntax == Syntax::Data,
            Naming::Related => false,
            Naming::Public | Naming::Neutral => return,
        };
        if is_credential {
            let mut values = self.literals();
            if values.is_empty() {
                values.extend(self.bare_value());
            }
            values.retain(|value| {
                self.text
                    .get(value.clone())
                    .is_none_or(|value| !is_placeholder(value))
            });
            hidden.append(&mut values);
        }
        if self.syntax != Syntax::Data {
            self.find_odd_words(hidden);
        }
    }

    /// The end of a match of `pattern` that starts where the name ends.
    fn followed_by(&self, pattern: &Regex) -> Option<usize> {
        let found = pattern.find(&self.text.as_bytes()[self.end..])?;
        Some(self.end + found.end())
    }

    /// The contents of the string literals that the name is given.
    fn literals(&self) -> Vec<Range<usize>> {
        static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
            compile(
                r#"^(?: (?: ["'\]]+ | [\ \t]* :[\w\ &<>\[\].|'?]{1,40}? | \[\d*\] | \ +\w+ )?
                        [\ \t]* (?: := | => | \|\|= | \?\?= | = ) \s* [(\[]? \s*
                    | ["']? [\ \t]* : [\ \t]* \[? \s*
                    | ["'] [)\]]? [\ \t]* (?: \|\| | \?\? | \?: | or ) [\ \t]*
                    | [\ \t]* (?: \|\| | \?\? ) [\ \t]*
                    | ["']? ,? \s+ ["']? (?i:(?:parameter)?value) ["']? [\ \t]* [:=] [\ \t]* )"#,
            )
        });
        static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| compile(r"^(?: \(\s* | [\ \t]+ )"));
        static NEXT_ITEM: LazyLock<Regex> = LazyLock::new(|| compile(r#"^["'] \s* , \s*"#));

        let before = line_before(self.text, self.start);
        // In `input("Password: ")` the quote closes a literal.
        let is_in_sentence = self.syntax == Syntax::Code
            && !self.text[self.end..].starts_with(['"', '\''])
            && is_inside_literal(before);
        let starts = [
            self.followed_by(&ASSIGNMENT),
            self.takes_argument(before)
                .then(|| self.followed_by(&ARGUMENT))
                .flatten(),
            self.is_first_of_pair(before)
                .then(|| self.followed_by(&NEXT_ITEM))
                .flatten(),
        ];
        let closes_sentence = |start: usize| {
            is_in_sentence && self.text[start..].starts_with(open_quote(before).unwrap_or('"'))
        };
        starts
            .into_iter()
            .flatten()
            .filter(|&start| !closes_sentence(start))
            .map(|start| literals_from(self.text, start))
            .find(|literals| !literals.is_empty())
            .unwrap_or_default()
    }

    /// `setPassword("x")`, `.password("x")`, `#define PASSWORD "x"`, SQL's `PASSWORD 'x'`.
    fn takes_argument(&self, before: &str) -> bool {
        let name = self.as_str().to_ascii_lowercase();
        name.starts_with("set")
            || name.starts_with("with")
            || before.contains("#define")
            || matches!(name.as_str(), "password" | "secret" | "apikey" | "api_key")
            || (self.syntax == Syntax::Data && before.trim().is_empty())
    }

    /// `put("password", "x")` and `["--password", "x"]`, but not `["password", "email"]`.
    fn is_first_of_pair(&self, before: &str) -> bool {
        static SETTER: LazyLock<Regex> = LazyLock::new(|| {
            compile(
                r#"(?i) (?: put|set|add|get|env|define|fetch|header|property ) \w* \( \s* ["'] [\w.]* $"#,
            )
        });
        self.as_str().starts_with("--") || SETTER.is_match(before.as_bytes())
    }

    /// A value without quotes.
    fn bare_value(&self) -> Option<Range<usize>> {
        static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
            compile(
                r#"^(?: \s+ value: | (?:\\?["']|\*\*)? [\ \t]* [:?]?[:=] ) (?:\*\*)? [\ \t]* (?:\\")?"#,
            )
        });
        static ELEMENT: LazyLock<Regex> = LazyLock::new(|| {
            compile(
                r#"^(?: ["']?> | </(?:key|name)> \s* <(?:string|value)> ) (?:<!\[CDATA\[)? ([^<]+) (?:</|\]\]>)"#,
            )
        });
        static OPTION: LazyLock<Regex> =
            LazyLock::new(|| compile(r#"^(?: [\ \t]+ | \r?\n\ *-\ ) ["']? ([^\s"'-][^\s"']*)"#));
        static LAST_WORD: LazyLock<Regex> =
            LazyLock::new(|| compile(r"^[\ \t]+ ([^\s=:]\S*) [\ \t\r]* (?:\n|$)"));

        let before = line_before(self.text, self.start);
        let captured = |pattern: &Regex| {
            first_group(
                &pattern.captures(&self.text.as_bytes()[self.end..])?,
                self.end,
            )
        };
        if let Some(start) = self.followed_by(&ASSIGNMENT) {
            self.assigned_value(before, start)
        } else if self.as_str().starts_with("--") {
            captured(&OPTION)
        } else if self.syntax != Syntax::Data || before.ends_with('/') {
            None
        } else if before.contains('<') {
            captured(&ELEMENT)
        } else if before.contains([':', '#', '"', '\'']) {
            None
        } else {
            // `ENV DB_PASSWORD x`, `requirepass x`
            captured(&LAST_WORD)
        }
    }

    fn assigned_value(&self, before: &str, start: usize) -> Option<Range<usize>> {
        let rest = self.text[start..].split('\n').next()?.trim_end();
        let ends_word = |character: char| {
            character.is_whitespace()
                || "\"'`;\\".contains(character)
                || (character == '&' && before.ends_with(['?', '&']))
        };
        let word = rest.split(ends_word).next()?;
        let starts_line = before.trim_start_matches([' ', '\t', '-']).is_empty();
        let is_tight = &self.text[self.end..start] == "=";
        let length = match self.syntax {
            _ if is_placeholder(word) => return None,
            Syntax::Data if starts_line || rest.starts_with(['[', '{']) => rest.len(),
            Syntax::Data => word.len(),
            Syntax::Prose if is_tight || word == rest || !is_harmless(word) => word.len(),
            // `"Server=db;Password=x"`, `// password: hunter2`
            Syntax::Code if is_tight && is_inside_literal(before) => word.len(),
            Syntax::Code if is_in_string_or_comment(before) && !is_harmless(word) => word.len(),
            // A line of an embedded file: `DB_PASSWORD=hunter2`.
            Syntax::Code if is_tight && starts_line && word == rest && !is_harmless(word) => {
                word.strip_suffix([',', ')']).map_or(word.len(), |_| 0)
            }
            Syntax::Prose | Syntax::Code => return None,
        };
        Some(start..start + length)
    }

    /// Quoted words later on the line that are no ordinary words: `login("ann", "hunter2")`.
    fn find_odd_words(&self, hidden: &mut Vec<Range<usize>>) {
        static QUOTED_WORD: LazyLock<Regex> =
            LazyLock::new(|| compile(r#"(?:^|[\s(\[{,=:>]) b? ["'`] ([^\s"'`]{5,}) ["'`]"#));
        /// In prose: "the password is hunter2".
        static STATED_WORD: LazyLock<Regex> = LazyLock::new(|| compile(r"^\ is:?\ (\S+)"));
        let rest = line_after(self.text, self.end).as_bytes();
        let words = QUOTED_WORD
            .captures_iter(rest)
            .chain(STATED_WORD.captures(rest));
        for word in words.filter_map(|groups| first_group(&groups, self.end)) {
            let lead = self.text[..word.start].trim_end_matches(['"', '\'', '=', ':', ' ']);
            let key = &lead[lead.trim_end_matches(is_name_character).len()..];
            let is_odd = self
                .text
                .get(word.clone())
                .is_some_and(|word| !is_harmless(word));
            if is_odd && names::judge(key) != Naming::Public {
                hidden.push(word);
            }
        }
    }
}

fn is_inside_literal(before: &str) -> bool {
    open_quote(before).is_some()
}

/// The quote of the literal that is open at the end of `before`.
fn open_quote(before: &str) -> Option<char> {
    let quotes = before
        .chars()
        .filter(|character| "\"'`".contains(*character));
    quotes.fold(None, |open, quote| match open {
        None => Some(quote),
        Some(open) if open == quote => None,
        Some(_) => open,
    })
}

/// The contents of the literal at `start`, and of those that are joined to it or listed with it.
fn literals_from(text: &str, start: usize) -> Vec<Range<usize>> {
    /// One that is not closed ends with its line, or with the text if it may span lines.
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        compile(
            r#"^ [A-Za-z@]{0,2} \#?
            (?: """((?s:.*?))(?:"""|\z) | '''((?s:.*?))(?:'''|\z)
              | "((?:[^"\\\n]|\\.)*)"? | '((?:[^'\\\n]|\\.)*)'? | `([^`]*)`? )"#,
        )
    });
    let is_list = text[..start].trim_end().ends_with('[');
    let mut literals = Vec::new();
    let mut next = start;
    while let Some(groups) = LITERAL.captures(&text.as_bytes()[next..]) {
        literals.extend(first_group(&groups, next));
        let rest = &text[next + groups.get_match().end()..];
        let after_gap = rest.trim_start_matches(|character: char| {
            character.is_whitespace() || "+.\\".contains(character) || (is_list && character == ',')
        });
        // The next line may instead start with a quoted key, or be a docstring.
        let is_joined = is_list
            || text[..start].trim_end().ends_with('(')
            || !rest[..rest.len() - after_gap.len()].trim().is_empty();
        if !is_joined {
            break;
        }
        next = text.len() - after_gap.len();
    }
    literals
}
