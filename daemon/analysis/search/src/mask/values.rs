//! What a word's own spelling says: plainly harmless, random, or neither.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::names::{self, Naming, leading_key};
use super::nested::lines_with_offsets;
use super::{Syntax, compile, is_in_string_or_comment, line_before};

/// `s3`, `utf8`, `10ms`: too short to be a credential.
const LONGEST_ABBREVIATION: usize = 4;
const LONGEST_NUMBER: usize = 8;
const LONGEST_WORD: usize = 24;
const SHORTEST_RANDOM: usize = 20;

/// Words that ordinarily have a number after them. `python3` and `hunter2` differ in nothing else.
#[rustfmt::skip]
const NUMBERED_WORDS: [&str; 58] = [
    "aarch", "aes", "alpine", "amd", "apache", "arg", "argon", "arm", "armv", "base", "beta",
    "alpha", "boto", "cp", "ec", "ecma", "ed", "es", "float", "gcc", "hs", "html", "http", "int",
    "ipv", "iso", "java", "jdk", "jinja", "junit", "latin", "log", "manylinux", "mb", "md", "mysql",
    "net", "node", "oauth", "openjdk", "pbkdf", "php", "pkcs", "psycopg", "py", "python", "rc",
    "rfc", "rs", "sha", "slf", "sqlite", "tlsv", "ubuntu", "uint", "urllib", "utf", "win",
];

/// Adds the words of `lines` that may not be quoted: in data all but the plainly harmless, and
/// elsewhere the random ones.
pub(super) fn find(
    text: &str,
    lines: Range<usize>,
    syntax: Syntax,
    hidden: &mut Vec<Range<usize>>,
) {
    for (offset, line) in lines_with_offsets(text, lines) {
        let is_strict = syntax == Syntax::Data;
        let (key, value_start) = is_strict
            .then(|| leading_key(line))
            .flatten()
            .unwrap_or_default();
        let is_strict = is_strict && names::judge(key) != Naming::Public;
        for (start, word) in words(line) {
            let is_hidden = if is_strict && start >= value_start {
                !is_harmless(word)
            } else if word.len() < SHORTEST_RANDOM || !runs(word).any(is_random) {
                false
            } else {
                let before = line_before(text, offset + start);
                syntax != Syntax::Code
                    || is_in_string_or_comment(before)
                    || !line.contains([' ', '('])
            };
            if is_hidden {
                hidden.push(offset + start..offset + start + word.len());
            }
        }
    }
}

/// What stands between white space and the punctuation that gives data its structure.
fn words(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_structure = |character: char| {
        matches!(
            character,
            ' ' | '\t'
                | '"'
                | '\''
                | '`'
                | ','
                | ';'
                | ':'
                | '='
                | '/'
                | '\\'
                | '|'
                | '('
                | ')'
                | '['
                | ']'
                | '{'
                | '}'
                | '<'
                | '>'
        )
    };
    let mut next = 0;
    line.split(is_structure).map(move |word| {
        let start = next;
        next += word.len() + 1;
        (start, word)
    })
}

/// Whether `text` is made of ordinary words, small numbers and punctuation.
pub(super) fn is_harmless(text: &str) -> bool {
    // `open!sesame`
    let has_inner_mark = text.as_bytes().windows(3).any(|three| {
        three[0].is_ascii_alphanumeric() && three[1] == b'!' && three[2].is_ascii_alphanumeric()
    });
    !has_inner_mark && runs(text).all(is_harmless_run)
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric())
}

fn is_harmless_run(run: &str) -> bool {
    if run.len() <= LONGEST_ABBREVIATION {
        return true;
    }
    let parts = parts(run);
    let is_choppy = parts.len() >= 4 && 5 * parts.len() > 2 * run.len();
    let is_ordinary = |(index, part): (usize, &&str)| {
        if !is_number(part) {
            return is_pronounceable(part);
        }
        match index.checked_sub(1).map(|before| parts[before]) {
            // `8080`, `512Mi`, and the `01T10` of a date
            None => part.len() <= LONGEST_NUMBER && parts.get(1).is_none_or(|unit| unit.len() <= 3),
            Some(word) if word.len() == 1 => part.len() <= 3,
            Some(word) => NUMBERED_WORDS
                .iter()
                .any(|known| word.eq_ignore_ascii_case(known)),
        }
    };
    !is_choppy && parts.iter().enumerate().all(is_ordinary)
}

fn is_pronounceable(word: &str) -> bool {
    let mut consonants = word.split(|letter| "aeiouyAEIOUY".contains(letter));
    word.len() <= LONGEST_WORD && consonants.all(|cluster| cluster.len() <= 6)
}

/// Whether letters and digits alternate as they do in hexadecimal or Base64.
fn is_random(run: &str) -> bool {
    if run.len() < SHORTEST_RANDOM {
        return false;
    }
    let parts = parts(run);
    let numbers = parts.iter().filter(|part| is_number(part)).count();
    5 * parts.len() > 2 * run.len() || (numbers >= 3 && 4 * parts.len() > run.len())
}

fn is_number(part: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_digit())
}

/// A run of ASCII letters and digits, cut around numbers and where a capital follows a small letter.
fn parts(run: &str) -> Vec<&str> {
    let belong_together = |left: &u8, right: &u8| {
        left.is_ascii_digit() == right.is_ascii_digit()
            && !(left.is_ascii_lowercase() && right.is_ascii_uppercase())
    };
    let parts = run.as_bytes().chunk_by(belong_together);
    parts.filter_map(|part| str::from_utf8(part).ok()).collect()
}

/// Whether a credential's value only stands for one, or is of a kind that no credential is.
pub(super) fn is_placeholder(value: &str) -> bool {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        compile(
            r"^(?: [[:punct:]\s]* | (?i:true|false|yes|no|on|off|null|none|nil|read|write|inherit) ,?
                | [0-9] | [~^<>=]* \d+ \. \d+ (?:\.\d+)?
                | \$ (?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d) | \$\{ [\w.]+ (?::?\?[^}]*|:-?)? \} | \$\( .*
                | \$?\{\{ .* | \#?\{ [\w.\[\]]* \} | %s | %\(\w+\)s | %[\w():]+% | <% .* | <[\w\ -]+>
                | ![A-Z]\w+ )$",
        )
    });
    PLACEHOLDER.is_match(value.as_bytes())
}
