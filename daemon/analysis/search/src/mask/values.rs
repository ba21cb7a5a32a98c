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
const NUMBERED_WORDS: [&str; 61] = [
    "aarch", "aes", "alpine", "amd", "apache", "arg", "argon", "arm", "armv", "base", "beta",
    "alpha", "boto", "cp", "ec", "ecma", "ed", "es", "float", "gcc", "hs", "html", "http", "int",
    "ipv", "iso", "java", "jdk", "jinja", "junit", "latin", "log", "manylinux", "mb", "md", "mysql",
    "net", "node", "oauth", "openjdk", "pbkdf", "php", "pkcs", "psycopg", "py", "python", "rc",
    "rfc", "rs", "sha", "slf", "sqlite", "tlsv", "ubuntu", "uint", "urllib", "utf", "win",
    "woff", "gplv", "pep",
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
        let is_value = |word: &Range<usize>| {
            syntax != Syntax::Code
                || !line.contains([' ', '('])
                || is_in_string_or_comment(line_before(text, offset + word.start))
        };
        let mut words: Vec<_> = random_words(line).filter(is_value).collect();
        if syntax == Syntax::Data {
            words.extend(doubtful_words(line));
        }
        hidden.extend(
            words
                .into_iter()
                .map(|word| offset + word.start..offset + word.end),
        );
    }
}

fn random_words(line: &str) -> impl Iterator<Item = Range<usize>> {
    static LONG_WORD: LazyLock<Regex> =
        LazyLock::new(|| compile(&format!(r"[\w+/-]{{{SHORTEST_RANDOM},}}")));
    LONG_WORD.find_iter(line.as_bytes()).flat_map(move |found| {
        let word = &line[found.range()];
        // Base64 has slashes of its own. Of a path, only the random step is hidden.
        let is_base64 =
            word.contains(char::is_uppercase) && is_random(&word.replace(['/', '+', '-', '_'], ""));
        let steps = pieces(word, move |character| !is_base64 && character == '/');
        let random =
            steps.filter(move |step| is_base64 || runs(&word[step.clone()]).any(is_random));
        random.map(move |step| found.start() + step.start..found.start() + step.end)
    })
}

/// The words in a line of data, after its key, that are not plainly harmless.
fn doubtful_words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (key, value_start) = leading_key(line).unwrap_or_default();
    let is_public = names::judge(key) == Naming::Public;
    let is_structure = |character| " \t\"'`,;:=/\\|()[]{}<>".contains(character);
    pieces(line, is_structure).filter(move |word| {
        // `beautifulsoup4>=4.3` names a package.
        let is_requirement = line[word.end..].starts_with(">=");
        !is_public
            && word.start >= value_start
            && !is_requirement
            && !is_harmless(&line[word.clone()])
    })
}

/// What stands between separators, which must be ASCII.
fn pieces(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    text.split(is_separator).map(move |piece| {
        let start = next;
        next += piece.len() + 1;
        start..start + piece.len()
    })
}

/// Whether `text` is made of ordinary words, small numbers and punctuation.
pub(super) fn is_harmless(text: &str) -> bool {
    // `open!sesame`
    let has_inner_mark = text.as_bytes().windows(3).any(|three| {
        three[0].is_ascii_alphanumeric() && three[1] == b'!' && three[2].is_ascii_alphanumeric()
    });
    let is_colour = text.strip_prefix('#').is_some_and(|digits| {
        matches!(digits.len(), 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    });
    is_colour || (!has_inner_mark && runs(text).all(is_harmless_run))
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
                | (?i:basic|bearer) \ ? | (?i:token) \x20
                | [0-9] | [~^<>=]* \d+ \. \d+ (?:\.\d+)?
                | \$ (?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d) | \$\{ [\w.]+ (?::?\?[^}]*|:-?)? \} | \$\( .*
                | \$?\{\{ .* | \#?\{ \$? [\w.\[\]]* \} | %s | %\(\w+\)s | %[\w():]+% | <% .* | <[\w\ -]+>
                | ![A-Z]\w+ )$",
        )
    });
    PLACEHOLDER.is_match(value.as_bytes())
}
