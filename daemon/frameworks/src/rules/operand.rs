//! How a rule points at a part of the code that it matched: `0 | path=`, `1.method= | 'GET'`.

use serde::Deserialize;

/// Alternatives, of which the first that is present counts.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Operand(pub Vec<Selector>);

#[derive(Debug, PartialEq)]
pub struct Selector {
    pub start: Start,
    pub steps: Vec<Step>,
}

#[derive(Debug, PartialEq)]
pub enum Start {
    /// The call, annotation or supertype itself. `0` is short for `self.0`.
    Itself,
    /// `target`: what an annotation stands on, or the type that has the supertype.
    Target,
    /// `file`: the module that the code is in.
    File,
    /// `caller`: the symbol that the code is in.
    Caller,
    /// `name`: the last name of the path that matched.
    Name,
    /// `'GET'`
    Literal(String),
}

#[derive(Debug, PartialEq)]
pub enum Step {
    /// `0`: an argument by position, an item of a list, or a parameter of a function.
    Position(usize),
    /// `last`
    Last,
    /// `path=`: an argument by keyword, or an entry of an object or a map.
    Entry(String),
    /// `<0>`
    TypeArgument(usize),
    /// `receiver`: the `app` of `app.get(…)`.
    Receiver,
    /// `then:name`: the call of that name further on in a chain, as in `get(…).name("cart")`.
    Later(String),
    /// `after:name`: the call of that name earlier in a chain.
    Earlier(String),
    /// `origin`: the `Book` that the chain `Book.objects.all()` starts from.
    Origin,
    /// `code`: the function, the class or the module that a value stands for.
    Code,
    /// `with:Route`: the annotation of that name on a declaration.
    Annotation(String),
    /// `class`: the type around a declaration.
    Class,
    /// `spelling`: the name of a declaration, as a string.
    Spelling,
    /// `stem`: the name of the file that holds a declaration, without its extension.
    Stem,
    /// `lowercase`
    Lowercase,
}

impl Operand {
    /// For the operands that a hook has in its code.
    pub fn of(text: &'static str) -> Operand {
        Operand::try_from(text.to_owned()).expect("a hook's operand is well formed")
    }

    pub fn is_given(&self) -> bool {
        !self.0.is_empty()
    }
}

impl TryFrom<String> for Operand {
    type Error = String;

    fn try_from(text: String) -> Result<Operand, String> {
        let selectors = text.split('|').map(|text| selector(text.trim()));
        selectors.collect::<Result<_, _>>().map(Operand)
    }
}

fn selector(text: &str) -> Result<Selector, String> {
    if let Some(literal) = enclosed(text, '\'', '\'') {
        return Ok(Selector {
            start: Start::Literal(literal.to_owned()),
            steps: Vec::new(),
        });
    }
    let mut words = text.split('.').peekable();
    let is_start = |word: &&str| ["self", "target", "file", "caller", "name"].contains(word);
    let start = match words.next_if(is_start) {
        Some("caller") => Start::Caller,
        Some("target") => Start::Target,
        Some("file") => Start::File,
        Some("name") => Start::Name,
        _ => Start::Itself,
    };
    let steps = words.map(|word| step(word).ok_or_else(|| format!("`{word}` selects nothing")));
    Ok(Selector {
        start,
        steps: steps.collect::<Result<_, _>>()?,
    })
}

fn step(word: &str) -> Option<Step> {
    if let Some(key) = word.strip_suffix('=') {
        return Some(Step::Entry(key.to_owned()));
    }
    if let Some(name) = word.strip_prefix("then:") {
        return Some(Step::Later(name.to_owned()));
    }
    if let Some(name) = word.strip_prefix("after:") {
        return Some(Step::Earlier(name.to_owned()));
    }
    if let Some(name) = word.strip_prefix("with:") {
        return Some(Step::Annotation(name.to_owned()));
    }
    if let Some(position) = enclosed(word, '<', '>') {
        return position.parse().ok().map(Step::TypeArgument);
    }
    match word {
        "last" => Some(Step::Last),
        "receiver" => Some(Step::Receiver),
        "origin" => Some(Step::Origin),
        "code" => Some(Step::Code),
        "lowercase" => Some(Step::Lowercase),
        "class" => Some(Step::Class),
        "stem" => Some(Step::Stem),
        "spelling" => Some(Step::Spelling),
        _ => word.parse().ok().map(Step::Position),
    }
}

fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_step_is_named() {
        let misspelt = Operand::try_from("0 | 1.method".to_owned());
        assert_eq!(misspelt, Err("`method` selects nothing".to_owned()));
    }
}
