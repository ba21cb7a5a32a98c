//! The text of ignore files, compiled.

use std::str::Chars;
use std::sync::{Arc, LazyLock};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::ContentHash;
use crate::recycler::Recycler;

/// Compiling takes milliseconds, and each sweep meets every ignore file again.
static COMPILED: LazyLock<Recycler<(ContentHash, bool), Gitignore>> =
    LazyLock::new(Recycler::default);

/// Lines in the syntax of `.gitignore`.
#[derive(Clone)]
pub(super) struct Patterns(Arc<Gitignore>);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ruling {
    Ignore,
    Include,
}

impl Patterns {
    pub fn new(text: &str) -> Patterns {
        Patterns::with_case(text, false)
    }

    pub fn with_case(text: &str, ignores_case: bool) -> Patterns {
        let key = (ContentHash::of(text.as_bytes()), ignores_case);
        let compile = || {
            let mut builder = GitignoreBuilder::new(".");
            builder.allow_unclosed_class(false);
            let _ = builder.case_insensitive(ignores_case);
            for glob in text.lines().filter_map(to_glob) {
                // As in git, a malformed line matches nothing.
                let _ = builder.add_line(None, &glob);
            }
            COMPILED.share(key, builder.build().unwrap_or_else(|_| Gitignore::empty()))
        };
        Patterns(COMPILED.get(&key).unwrap_or_else(compile))
    }

    /// What the last matching line says. `path` is relative to the ignore file's folder.
    pub fn ruling(&self, path: &str, is_folder: bool) -> Option<Ruling> {
        match self.0.matched(path, is_folder) {
            Match::None => None,
            Match::Ignore(_) => Some(Ruling::Ignore),
            Match::Whitelist(_) => Some(Ruling::Include),
        }
    }
}

/// One of git's patterns in the dialect of the `ignore` crate, which reads `{a,b}` as a choice and
/// knows neither `[[:digit:]]` nor an escape in a class. `None` for a malformed one.
fn to_glob(line: &str) -> Option<String> {
    let mut glob = String::with_capacity(line.len());
    let mut rest = line.chars();
    while let Some(character) = rest.next() {
        match character {
            '\\' => glob.extend([character, rest.next()?]),
            '{' | '}' => glob.extend(['\\', character]),
            '*' if glob.ends_with("**") && !glob.ends_with("\\**") => {}
            '[' => glob += &to_class(&mut rest)?,
            _ => glob.push(character),
        }
    }
    Some(glob)
}

/// Takes a class from after its `[` to its `]`.
fn to_class(rest: &mut Chars<'_>) -> Option<String> {
    let is_negated = rest.as_str().starts_with(['!', '^']);
    if is_negated {
        rest.next();
    }
    let mut members = String::new();
    loop {
        if let Some(named) = rest.as_str().strip_prefix("[:")
            && let Some((name, after)) = named.split_once(":]")
        {
            members += named_class(name)?;
            *rest = after.chars();
            continue;
        }
        match rest.next()? {
            ']' if !members.is_empty() => break,
            '\\' => match rest.next()? {
                // Only at the start do these stand for themselves.
                special @ (']' | '-') => members.insert(0, special),
                escaped => members.push(escaped),
            },
            member => members.push(member),
        }
    }
    Some(format!("[{}{members}]", if is_negated { "!" } else { "" }))
}

fn named_class(name: &str) -> Option<&'static str> {
    Some(match name {
        "alnum" => "0-9A-Za-z",
        "alpha" => "A-Za-z",
        "blank" => " \t",
        "cntrl" => "\x01-\x1f\x7f",
        "digit" => "0-9",
        "graph" => "\"-~!",
        "lower" => "a-z",
        "print" => " -~",
        "punct" => ":-@!-/[-`{-~",
        "space" => " \t-\r",
        "upper" => "A-Z",
        "xdigit" => "0-9A-Fa-f",
        _ => return None,
    })
}

/// FastGraph wrote these lines into every ignore file that it made. They are not the user's, and
/// the defaults judge such paths by better signs.
#[rustfmt::skip]
const GENERATED_LINES: &[&str] = &[
    "node_modules/", "dist/", "build/", "out/", "target/", "vendor/", "third_party/", "*.min.js",
    "*.min.css", "*.map", "__pycache__/", "*.pyc", "*.egg-info/", ".venv/", "venv/", "env/",
    ".pytest_cache/", ".mypy_cache/", ".ruff_cache/", ".next/", ".nuxt/", ".svelte-kit/",
    ".turbo/", "coverage/", ".cache/", ".gradle/",
];
const GENERATED_HEADER: &str = "# FastGraph ";

/// FastGraph's own file in the syntax of `.gitignore`. There `*` crosses folders and a trailing `/`
/// means nothing.
pub(super) fn from_fastgraph_syntax(text: &str) -> String {
    let mut lines = String::new();
    let mut generated = match text.starts_with(GENERATED_HEADER) {
        true => GENERATED_LINES.to_vec(),
        false => Vec::new(),
    };
    for line in text.lines().map(str::trim) {
        // A line that comes a second time is the user's.
        if let Some(index) = generated.iter().position(|known| *known == line) {
            generated.remove(index);
            continue;
        }
        let line = line.trim_end_matches('/');
        for (index, segment) in line.split('/').enumerate() {
            let crosses_folders = line.contains('/') && segment.starts_with('*') && segment != "**";
            lines.extend([
                if index > 0 { "/" } else { "" },
                if crosses_folders { "**/" } else { "" },
                segment,
            ]);
        }
        lines.push('\n');
    }
    lines
}

/// Patterns for the folders on the way to what `text` includes, so that `!node_modules/lib` needs
/// no rule for `node_modules`. A rule that starts with `**` opens no way, or every ignored folder
/// would be walked.
pub(super) fn ways_to_includes(text: &str) -> String {
    let includes = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix('!'))
        .map(|rule| rule.trim_matches('/'));
    let mut ways = String::new();
    for rule in includes.filter(|rule| !rule.starts_with("**")) {
        ways.extend(
            rule.match_indices('/')
                .flat_map(|(end, _)| ["/", &rule[..end], "\n"]),
        );
    }
    ways
}
