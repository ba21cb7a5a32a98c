//! Credentials that their own form, or the command around them, gives away in any file.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::values::is_placeholder;
use super::{compile, first_group};

/// More than the longest private key in PEM form.
const KEY_REACH: usize = 8192;

/// Each alternative captures the credential.
const SHAPES: &str = r#"
    # Addresses: scheme://user:x@host, user:x@tcp(host), user/x@//host
      :// [^\s/:@"']* : ([^\s/"']+) @
    | \w : ([^\s:"']+) @ (?:tcp|unix) \(
    | jdbc:oracle:\w+:\w+ / ([^\s@]+) @
    # Headers
    | \b (?:Bearer|Basic) \ ([\w.~+/-]* [0-9=] [\w.~+/=-]*)
    # Commands
    | \b (?:curl|wget) \b [^\n]{0,200}? \s (?:-u|--user) [\ =]? ["']? [^\s:]+ : ([^\s"']+)
    | \b (?:mysql|mariadb) \w* \b [^\n]{0,200}? \s -p ["']? ([^\s"']+)
    | \b (?:sshpass|docker\ login|mongo(?:sh|dump)?|sqlcmd) \b [^\n]{0,200}? \s -[pP] \ * ["']? ([^\s"']+)
    | \b redis-cli \b [^\n]{0,200}? \s -a \ + ["']? ([^\s"']+)
    | \b echo \ + ["']? ([^\s"']+) ["']? \ * \| [^\n]{0,100}? (?:passw|sudo\ -S)
    | (?i:identified) \ (?:(?i:with)\ \w+\ )? (?i:by) \ ["'] ([^"'\n]+)
    # Calls that take a user and a password
    | (?: [lL]ogin | [aA]uth | Credentials? | getConnection ) \ ?=?\ ? \( (?:[^(),\n]+,\ *)?
        ["'][^"'\n]*["'] ,\ * ["']([^"'\n]+)["'] \)
    # Tokens of well-known services, JSON web tokens and password hashes
    | \b( (?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza) [\w-]{16,}
        | A[KS]IA[A-Z0-9]{16} | AGE-SECRET-KEY-\w+ | eyJ[\w-]{8,} \. [\w-]{8,} \. [\w-]* )
    | ( \$ (?:2[aby]|apr1|argon2\w+) \$ [^\s"']{8,} )
    | (?: hooks\.slack\.com/services | discord(?:app)?\.com/api/webhooks ) / ([\w/-]+)
"#;

pub(super) fn find(text: &str, lines: Range<usize>, hidden: &mut Vec<Range<usize>>) {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(SHAPES));
    let found = PATTERN.captures_iter(&text.as_bytes()[lines.clone()]);
    let values = found.filter_map(|groups| first_group(&groups, lines.start));
    hidden.extend(values.filter(|value| !text.get(value.clone()).is_some_and(is_placeholder)));
    find_key_bodies(text, lines, hidden);
}

/// What lies between the first and the last line of a private key in PEM form.
fn find_key_bodies(text: &str, lines: Range<usize>, hidden: &mut Vec<Range<usize>>) {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| compile(r"-----BEGIN\ [A-Z0-9\ ]*PRIVATE\ KEY(?:\ BLOCK)?-----"));
    let start = lines.start.saturating_sub(KEY_REACH);
    for opening in OPENING.find_iter(&text.as_bytes()[start..lines.end]) {
        let body_start = start + opening.end();
        let rest = &text[body_start..text.floor_char_boundary(body_start + KEY_REACH)];
        let body = rest.split("-----").next().unwrap_or_default();
        // Code that reads keys names the first line too, and goes on with brackets.
        let body = body.split(['(', ')', '{', '}']).next().unwrap_or_default();
        if body.contains(char::is_alphanumeric) {
            let indent = body.len() - body.trim_start().len();
            hidden.push(body_start + indent..body_start + body.trim_end().len());
        }
    }
}

/// Whether a file with this text is itself a private key, whatever its name. A file that only holds
/// one among other things is not: there the key is masked.
pub fn is_private_key(text: &str) -> bool {
    static KEY_FILE: LazyLock<Regex> = LazyLock::new(|| {
        compile(
            r#"^\s* (?:
                # PEM, perhaps after comments, certificates or the attributes that OpenSSL writes
                (?: (?: \#[^\n]* | Bag\ Attributes | Key\ Attributes[^\n]* | \ +\w+:[^\n]*
                      | -----BEGIN\ [A-Z\ ]+-----[^-]+-----END\ [A-Z\ ]+----- ) \s*\n )*
                (?: -----BEGIN\ [A-Z0-9\ ]*PRIVATE\ KEY | AGE-SECRET-KEY- )
              | ----\ BEGIN\ SSH2\ ENCRYPTED\ PRIVATE\ KEY | PuTTY-User-Key-File-
                # A service account's key, and a JSON web key with its private part
              | \{ [^{}]* "private_key" \s*:\s* "-----BEGIN
              | \{ [^{}]* (?: "kty" [^{}]* "d" \s*: | "d" \s*: [^{}]* "kty" ) )"#,
        )
    });
    KEY_FILE.is_match(&text.as_bytes()[..text.len().min(2 * KEY_REACH)])
}
