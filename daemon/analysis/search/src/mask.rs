//! Hides the values of passwords, tokens and keys in text that is shown or sent.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::kinds::{self, Format};

const MASK: &str = "***";

/// The end of a key that names a credential. `token_url` does and `tokenizer` does not: in doubt,
/// mask.
const KEY: &str = r"(?:(?i:passw(?:or)?d|passphrase|pwd|secret|token|credential|authorization
        | (?:api|access|private|auth|signing|encryption|license|master|client|app)[_.-]?key)
        (?i:s)? (?:[_-][\w-]*|[A-Z0-9]\w*)?
    | (?:\b|_)(?i:pass|auth))";

/// A string literal; its content is captured. One that is not closed ends with its line.
const QUOTED: &str = r#"(?:[A-Za-z@]{0,2}\#?
    (?:"""((?s:.*?))(?:"""|\z) | '''((?s:.*?))(?:'''|\z) | "((?:[^"\\\n]|\\.)*) | '((?:[^'\\\n]|\\.)*) | `([^`]*)))"#;

/// `text`, a line or more of the file at `path`, with each credential's value replaced. Line
/// numbers stay as they are.
pub fn mask_credentials<'t>(path: &str, text: &'t str) -> Cow<'t, str> {
    static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| compile(&literals()));
    static OUTSIDE_CODE: LazyLock<Regex> =
        LazyLock::new(|| compile(&format!("{} | {}", literals(), bare_values())));
    let pattern = if kinds::format(path) == Format::Code {
        &ANYWHERE
    } else {
        &OUTSIDE_CODE
    };
    let found = pattern
        .captures_iter(text.as_bytes())
        .filter_map(|groups| groups.iter().skip(1).flatten().next());
    let mut values: Vec<Range<usize>> = found
        .map(|value| value.range())
        .filter(|value| !value.is_empty())
        .collect();
    values.extend(block_values(text));
    if values.is_empty() {
        return Cow::Borrowed(text);
    }
    values.sort_by_key(|value| value.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for value in values {
        let (start, end) = (
            text.floor_char_boundary(value.start).max(done),
            text.ceil_char_boundary(value.end),
        );
        if start < end {
            masked.extend([&text[done..start], MASK]);
            masked.extend(text[start..end].matches('\n'));
            done = end;
        }
    }
    masked.push_str(&text[done..]);
    Cow::Owned(masked)
}

/// Quoted values of credential keys, and credentials that their own shape gives away.
fn literals() -> String {
    format!(
        r#"{KEY} ["'\]]* [\ \t]* (?: : [\ \t]* | (?: :[\w\ &<>\[\].|'?]+ | \[\d*\] | \ \w+ )? [\ \t]* (?::=|=>|=) [\s(]* ) {QUOTED}
        | \#[\ \t]*define [\ \t]+ \w*? {KEY} [\ \t]+ {QUOTED}
        | (?:PASSWORD|SECRET|TOKEN|_KEY) ["'] [\ \t]* (?: , | \)?[\ \t]*(?:\|\||\?\?|or) ) [\ \t]* {QUOTED}
        | :// [^\s/:@"']* : ([^\s/@"']+) @
        | [?&;] [\w-]*? {KEY} = ([\w%+/.~-]+)
        | \bBearer\ ([\w.~+/=-]{{16,}})
        | \b( (?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza) [\w-]{{16,}} | AKIA[A-Z0-9]{{16}}
            | eyJ[\w-]{{8,}} \. [\w-]{{8,}} \. [\w-]* )
        | PRIVATE\ KEY----- ( (?:[^-]|-[^-])* )"#
    )
}

/// Values as YAML, INI, properties, XML and shell files write them. In code the same text would be
/// an expression.
fn bare_values() -> String {
    format!(
        r#"{KEY} ["']? [\ \t]* [:=] [\ \t]* ( [^\s"'|>{{\[$] [^\r\n]* | \$[^\s{{(A-Z] [^\r\n]* )
        | < [\w:.-]*? {KEY} > ([^<]+)
        | {KEY} ["'] \s+ value= {QUOTED}"#
    )
}

/// The indented lines below a credential's key in YAML: `password: |`.
fn block_values(text: &str) -> impl Iterator<Item = Range<usize>> {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| compile(&format!(r"(?m)^[\ -]*[\w.-]*?{KEY}:\ +[|>][+-]?\ *\r?\n")));
    let indent = |line: &str| line.len() - line.trim_start().len();
    OPENING.find_iter(text.as_bytes()).map(move |opening| {
        let depth = indent(&text[opening.range()]);
        let lines = text[opening.end()..]
            .split_inclusive('\n')
            .take_while(|line| indent(line) > depth);
        let block = &text[opening.end()..][..lines.map(str::len).sum()];
        opening.end() + indent(block)..opening.end() + block.trim_end().len()
    })
}

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern)
        .unicode(false)
        .ignore_whitespace(true)
        .build()
        .expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_credential_keys_are_masked() {
        for (path, text, expected) in [
            (
                "a.yml",
                "  db_password: hunter2 (old)",
                "  db_password: ***",
            ),
            (
                "a.yml",
                "secret: |\n  one\n  two\nport: 1",
                "secret: |\n  ***\n\nport: 1",
            ),
            (
                "a.json",
                r#"{"apiKey": "a\"b", "port": "80"}"#,
                r#"{"apiKey": "***", "port": "80"}"#,
            ),
            ("a.ini", "DB_PASS=hünter", "DB_PASS=***"),
            (
                "a.xml",
                "<password>hunter2</password>",
                "<password>***</password>",
            ),
            (
                "a.py",
                "def f(user='me', password: str = 'hunter2'):",
                "def f(user='me', password: str = '***'):",
            ),
            (
                "a.py",
                "SECRET_KEY = (\n  'hunter2'\n)",
                "SECRET_KEY = (\n  '***'\n)",
            ),
            ("a.py", "TOKEN = '''one\ntwo'''", "TOKEN = '''***\n'''"),
            (
                "a.py",
                "getenv('DB_PASSWORD', 'hunter2')",
                "getenv('DB_PASSWORD', '***')",
            ),
            (
                "a.py",
                "URL = 'postgres://me:hunter2@db/x'",
                "URL = 'postgres://me:***@db/x'",
            ),
            (
                "a.rs",
                r#"const API_TOKEN: &'static str = "hunter2";"#,
                r#"const API_TOKEN: &'static str = "***";"#,
            ),
            (
                "a.go",
                "var authToken string = `hunter2`",
                "var authToken string = `***`",
            ),
            (
                "a.c",
                r#"#define WIFI_PASSWORD "hunter2""#,
                r#"#define WIFI_PASSWORD "***""#,
            ),
            ("a.js", "send('ghp_0123456789abcdefgh')", "send('***')"),
        ] {
            assert_eq!(mask_credentials(path, text), expected);
        }
    }

    #[test]
    fn code_that_only_handles_credentials_is_left_alone() {
        for text in [
            "def check_password(self, password: str, token: Token = None):",
            "token = request.headers.get('X')",
            "tokenizer = 'simple'",
            "if token == 'end':",
            "fields = ['password', 'email']",
            "password = ''",
        ] {
            assert_eq!(mask_credentials("a.py", text), text);
        }
        assert_eq!(
            mask_credentials("a.yml", "token: ${{ secrets.T }}"),
            "token: ${{ secrets.T }}"
        );
    }
}
