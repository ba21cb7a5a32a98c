//! Build files that are programs: Gradle scripts, `Package.swift`, `setup.py` and gemspecs.
//!
//! They are not run. What they spell out as literals is read from their tokens.

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'t> {
    Word(&'t str),
    /// A string, without its quotes.
    Text(&'t str),
    Symbol(char),
}

impl<'t> Token<'t> {
    pub fn text(&self) -> Option<&'t str> {
        match *self {
            Token::Text(text) => Some(text),
            _ => None,
        }
    }

    /// How the token changes the depth of brackets.
    fn nesting(self) -> isize {
        match self {
            Token::Symbol('(' | '[' | '{') => 1,
            Token::Symbol(')' | ']' | '}') => -1,
            _ => 0,
        }
    }
}

/// Line comments start with `comment`. Where that is `//`, there are block comments too.
pub fn tokens<'t>(source: &'t str, comment: &str) -> Vec<Token<'t>> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let after = |text: &'t str, end: &str| text.split_once(end).map_or("", |(_, rest)| rest);
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        if rest.starts_with(comment) {
            rest = after(rest, "\n");
        } else if comment == "//" && rest.starts_with("/*") {
            rest = after(rest, "*/");
        } else if matches!(first, '"' | '\'') {
            let (text, following) = string(rest, first);
            tokens.push(Token::Text(text));
            rest = following;
        } else if is_word(first) {
            let length = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
            tokens.push(Token::Word(&rest[..length]));
            rest = &rest[length..];
        } else {
            tokens.push(Token::Symbol(first));
            rest = &rest[first.len_utf8()..];
        }
        rest = rest.trim_start();
    }
    tokens
}

/// The string that `source` starts with, and what follows it. An open one ends with its line.
fn string(source: &str, quote: char) -> (&str, &str) {
    let triple = if quote == '"' { "\"\"\"" } else { "'''" };
    if let Some(inside) = source.strip_prefix(triple) {
        return inside.split_once(triple).unwrap_or((inside, ""));
    }
    let inside = &source[1..];
    let mut letters = inside.char_indices();
    while let Some((offset, letter)) = letters.next() {
        if letter == quote || letter == '\n' {
            return (&inside[..offset], &inside[offset + 1..]);
        }
        if letter == '\\' {
            letters.next();
        }
    }
    (inside, "")
}

/// What follows each occurrence of `word`.
pub fn after<'a, 't>(
    tokens: &'a [Token<'t>],
    word: &'a str,
) -> impl Iterator<Item = &'a [Token<'t>]> {
    (0..tokens.len())
        .filter(move |&index| matches!(tokens[index], Token::Word(found) if found == word))
        .map(|index| &tokens[index + 1..])
}

/// The tokens inside the brackets that `tokens` starts with; none if it starts otherwise.
pub fn bracketed<'a, 't>(tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += token.nesting();
        depth <= 0
    });
    tokens
        .get(1..end.unwrap_or(tokens.len()))
        .unwrap_or_default()
}

/// The parts of a list between its own commas.
pub fn items<'a, 't>(list: &'a [Token<'t>]) -> impl Iterator<Item = &'a [Token<'t>]> {
    let mut depth = 0;
    list.split(move |&token| {
        depth += token.nesting();
        depth == 0 && token == Token::Symbol(',')
    })
}

/// The value of the argument `label: value` or `label = value`.
pub fn argument<'a, 't>(arguments: &'a [Token<'t>], label: &str) -> Option<&'a [Token<'t>]> {
    items(arguments).find_map(|item| match item {
        [Token::Word(name), Token::Symbol(':' | '='), value @ ..] if *name == label => Some(value),
        _ => None,
    })
}

/// The value of a labelled argument, if it is one string.
pub fn text_argument<'t>(arguments: &[Token<'t>], label: &str) -> Option<&'t str> {
    match argument(arguments, label)? {
        [Token::Text(text)] => Some(text),
        _ => None,
    }
}
