//! The form in which a word is indexed.

use frostem::{Algorithm, Stemmer};

/// Longer runs of letters are data, not words.
const LONGEST_WORD: usize = 64;

/// Gives `read` the piece lower-cased, stemmed and abbreviated. `None` for one that is not worth
/// indexing.
pub(crate) fn normal_form<T>(piece: &str, read: impl FnOnce(&str) -> T) -> Option<T> {
    if piece.len() > LONGEST_WORD {
        return None;
    }
    if !piece.is_ascii() {
        return Some(read(&piece.replace('_', "").to_lowercase()));
    }
    let mut buffer = [0; LONGEST_WORD];
    let mut length = 0;
    for byte in piece.bytes().filter(|&byte| byte != b'_') {
        buffer[length] = byte.to_ascii_lowercase();
        length += 1;
    }
    let word = str::from_utf8(&buffer[..length])
        .ok()
        .filter(|word| word.len() > 1 && !is_stop_word(word))?;
    Some(read(abbreviation(
        &Stemmer::new(Algorithm::English).stem(word),
    )))
}

#[rustfmt::skip]
fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "an" | "and" | "are" | "as" | "at" | "be" | "been" | "but" | "by" | "can" | "did" | "do" | "does" | "doesn"
            | "don" | "for" | "from" | "has" | "have" | "how" | "if" | "in" | "into" | "is" | "isn" | "it" | "its"
            | "my" | "not" | "of" | "on" | "or" | "our" | "self" | "should" | "so" | "such" | "than" | "that" | "the"
            | "their" | "them" | "there" | "these" | "they" | "this" | "those" | "to" | "was" | "we" | "were"
            | "what" | "when" | "where" | "which" | "who" | "why" | "will" | "with" | "would" | "you" | "your"
    )
}

/// Whether a word says that something is asked about or changed, and not what.
#[rustfmt::skip]
pub(crate) fn is_filler(word: &str) -> bool {
    matches!(
        word.to_ascii_lowercase().as_str(),
        "add" | "added" | "adding" | "after" | "allow" | "always" | "avoid" | "better" | "bug" | "cannot" | "causes"
            | "correct" | "correctly" | "crash" | "crashes" | "ensure" | "fails" | "fix" | "fixed" | "fixes" | "handle"
            | "handled" | "handling" | "implement" | "implementation" | "implemented" | "improve" | "incorrect"
            | "incorrectly" | "instead" | "issue" | "logic" | "make" | "more" | "no" | "now" | "only" | "prevent"
            | "proper" | "properly" | "refactor" | "remove" | "removed" | "some" | "support" | "use" | "used" | "using"
            | "without" | "work" | "works" | "wrong"
    )
}

/// One spelling for a stem and the ways in which programmers shorten it.
fn abbreviation(stem: &str) -> &str {
    match stem {
        "address" => "addr",
        "applic" => "app",
        "argument" => "arg",
        "asynchron" => "async",
        "attribut" => "attr",
        "authent" => "auth",
        "buffer" => "buf",
        "command" => "cmd",
        "configur" | "conf" | "cfg" => "config",
        "connect" => "conn",
        "context" => "ctx",
        "databas" => "db",
        "dictionari" => "dict",
        "directori" => "dir",
        "document" => "doc",
        "environ" => "env",
        "error" => "err",
        "execut" => "exec",
        "express" => "expr",
        "function" => "func",
        "indic" | "idx" => "index",
        "inform" => "info",
        "initi" | "initial" | "initialis" => "init",
        "length" => "len",
        "librari" => "lib",
        "maximum" => "max",
        "memori" => "mem",
        "messag" => "msg",
        "minimum" => "min",
        "number" => "num",
        "object" => "obj",
        "option" => "opt",
        "packag" => "pkg",
        "paramet" => "param",
        "passwd" => "password",
        "refer" | "referenc" => "ref",
        "repositori" => "repo",
        "request" => "req",
        "respons" => "resp",
        "sourc" => "src",
        "statement" => "stmt",
        "string" => "str",
        "synchron" => "sync",
        "temporari" | "temp" => "tmp",
        "transact" => "txn",
        "utiliti" => "util",
        "variabl" => "var",
        _ => stem,
    }
}
