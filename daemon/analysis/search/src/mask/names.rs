//! What the name of a key, a variable or an option says about its value.

use crate::words::{Piece, for_each_piece, for_each_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Naming {
    /// `db_password`, `apiKey`: the value is a credential, whatever it looks like.
    Credential,
    /// `STRIPE_KEY`: a credential in configuration, but in code as often the key of a map.
    Key,
    /// `token_url`, `login`: a credential may be near.
    Related,
    /// `image`, `version`: the value names something public.
    Public,
    Neutral,
}

/// Every name that is more than [`Naming::Public`] matches this, ignoring case.
pub(super) const FRAGMENTS: &str = "pass|pw|pswd|psk|secret|token|cred|key|auth|salt|pepper|pin\
    |mnemonic|login|connect|sign|hmac|crypt|cipher|cookie";

/// These also end words that were run together, as in `PGPASSWORD`.
#[rustfmt::skip]
const CREDENTIAL_ENDINGS: [&str; 13] = [
    "password", "passwd", "passphrase", "passcode", "secret", "token", "credential", "apikey",
    "secretkey", "accesskey", "privatekey", "storepass", "keypass",
];
#[rustfmt::skip]
const CREDENTIAL_WORDS: [&str; 16] = [
    "pass", "pwd", "pw", "pswd", "psk", "cred", "salt", "pepper", "mnemonic", "authorization",
    "requirepass", "masterauth", "sshpass", "dbpass", "rootpw", "bindpw",
];
#[rustfmt::skip]
const SECRET_KINDS_OF_KEY: [&str; 18] = [
    "api", "access", "private", "auth", "signing", "encryption", "license", "master", "client",
    "app", "account", "shared", "jwt", "hmac", "aes", "ssh", "tls", "subscription",
];
#[rustfmt::skip]
const PUBLIC_KINDS_OF_KEY: [&str; 11] = [
    "primary", "foreign", "sort", "partition", "cache", "public", "routing", "restore", "hot",
    "translation", "topology",
];
#[rustfmt::skip]
const RELATED_WORDS: [&str; 13] = [
    "key", "auth", "authenticate", "login", "connect", "connection", "sign", "signature", "hmac",
    "encrypt", "decrypt", "cipher", "cookie",
];
/// A name that starts or ends so is about a credential, and does not hold one: `max_tokens`,
/// `password_file`.
const LEADING_QUALIFIERS: [&str; 7] = ["max", "min", "num", "is", "has", "use", "invalid"];
#[rustfmt::skip]
const TRAILING_QUALIFIERS: [&str; 48] = [
    "url", "uri", "endpoint", "path", "file", "dir", "type", "kind", "name", "field", "header",
    "label", "length", "size", "count", "limit", "ttl", "timeout", "lifetime", "expiry",
    "expiration", "prefix", "pattern", "regex", "policy", "error", "message", "template", "form",
    "view", "class", "model", "validator", "hasher", "ref", "stdin", "reset", "change", "required",
    "enabled", "provider", "param", "mismatch", "help",
    "id", "parameter", "store", "char",
];
#[rustfmt::skip]
const PUBLIC_WORDS: [&str; 24] = [
    "name", "image", "version", "type", "kind", "format", "description", "title", "host",
    "hostname", "region", "class", "module", "package", "path", "file", "dir", "from", "uses",
    "target", "encoding", "charset", "algorithm", "handler",
];

pub(super) fn judge(name: &str) -> Naming {
    let words = words_of(name);
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return Naming::Neutral;
    };
    let is_among =
        |word: &str, list: &[&str]| list.contains(&word) || list.contains(&singular(word));
    let kind_of_key = words
        .windows(2)
        .find(|pair| singular(&pair[1]) == "key")
        .map(|pair| pair[0].as_str());
    let has_credential = words.iter().any(|word| {
        is_among(word, &CREDENTIAL_WORDS)
            || CREDENTIAL_ENDINGS
                .iter()
                .any(|ending| singular(word).ends_with(ending))
    });
    let is_qualified = is_among(first, &LEADING_QUALIFIERS) || is_among(last, &TRAILING_QUALIFIERS);

    if has_credential || kind_of_key.is_some_and(|kind| SECRET_KINDS_OF_KEY.contains(&kind)) {
        if is_qualified {
            Naming::Related
        } else {
            Naming::Credential
        }
    } else if !is_qualified
        && (matches!(last.as_str(), "auth" | "pin")
            || kind_of_key.is_some_and(|kind| !PUBLIC_KINDS_OF_KEY.contains(&kind)))
    {
        Naming::Key
    } else if words.iter().any(|word| is_among(word, &RELATED_WORDS)) {
        Naming::Related
    } else if is_among(last, &PUBLIC_WORDS) {
        Naming::Public
    } else {
        Naming::Neutral
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

fn words_of(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for_each_word(name, |_, word| {
        for_each_piece(word, |piece, text| {
            if piece == Piece::Part {
                words.push(text.to_ascii_lowercase());
            }
        });
    });
    words
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}

/// The key that starts a line of data, and the offset of its value: `- "port": 80`.
pub(super) fn leading_key(line: &str) -> Option<(&str, usize)> {
    let rest = line.trim_start_matches([' ', '\t', '-', '"', '\'']);
    let after_key = rest.trim_start_matches(is_name_character);
    let key = &rest[..rest.len() - after_key.len()];
    let value = after_key
        .trim_start_matches(['"', '\'', ' '])
        .strip_prefix([':', '='])?;
    // `c2VjcmV0==` is a padded value, and `user:word` has no key.
    let is_key = if after_key.starts_with(':') {
        value.is_empty() || value.starts_with(char::is_whitespace)
    } else {
        !after_key.starts_with('=')
            || !value
                .trim_matches(['=', '"', '\'', ',', '\r', '\n'])
                .is_empty()
    };
    (is_key && !key.is_empty()).then(|| (key, line.len() - value.trim_start().len()))
}
