//! Finds the Python in a Jupyter notebook, where it stands in the strings of a JSON document.

use fgd_facts::{Builder, Lexeme, Span};
use fgd_syntax::Excerpt;
use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;

/// The magics that run the Python which follows them.
const TRANSPARENT_MAGICS: [&str; 4] = ["time", "timeit", "capture", "prun"];

/// Whether the notebook's metadata names no other language.
pub fn is_in_python(text: &str) -> bool {
    let Some(notebook) = parse(text) else {
        return false;
    };
    let setting = |section, key| {
        let section = notebook.get_object("metadata")?.get_object(section)?;
        Some(&section.get_string(key)?.value)
    };
    let language = setting("kernelspec", "language").or(setting("language_info", "name"));
    language.is_none_or(|language| language.to_ascii_lowercase().contains("python"))
}

/// The code of each cell. The rest of the file goes to `builder`, as documentation.
pub fn cells<'s>(builder: &mut Builder<'s>) -> Vec<Excerpt<'s>> {
    let source = builder.source();
    let notebook = parse(source);
    let cells = notebook
        .iter()
        .filter_map(|object| object.get_array("cells"));
    let mut excerpts = Vec::new();
    let mut prose_start = 0;
    for cell in cells.flat_map(|cells| &cells.elements) {
        if let Some(code) = code_of(cell) {
            builder.lexeme(prose_start..code.start(), Lexeme::Doc);
            prose_start = code.end();
            excerpts.push(excerpt(&lines_of(code, source), builder));
        }
    }
    builder.lexeme(prose_start..source.len(), Lexeme::Doc);
    excerpts
}

fn parse(text: &str) -> Option<Object<'_>> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    match parsed.ok()?.value? {
        Value::Object(notebook) => Some(notebook),
        _ => None,
    }
}

fn code_of<'a, 's>(cell: &'a Value<'s>) -> Option<&'a Value<'s>> {
    let cell = cell.as_object()?;
    let is_code = cell.get_string("cell_type")?.value == "code";
    is_code.then_some(&cell.get("source")?.value)
}

/// The lines of a cell as the file spells them, without their ends. The cell is one string, or a
/// list of them.
fn lines_of<'s>(code: &Value<'_>, source: &'s str) -> Vec<&'s str> {
    let strings = match code {
        Value::Array(list) => &list.elements[..],
        string => std::slice::from_ref(string),
    };
    let mut lines = Vec::new();
    for string in strings.iter().filter_map(Value::as_string_lit) {
        let text = &source[string.start() + 1..string.end() - 1];
        let mut line_start = 0;
        for (offset, _) in escapes(text).filter(|&(_, letter)| letter == b'n') {
            lines.push(&text[line_start..offset]);
            line_start = offset + 2;
        }
        if line_start < text.len() {
            lines.push(&text[line_start..]);
        }
    }
    lines
}

/// Where each backslash of a JSON string stands, with the letter that it escapes.
fn escapes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut bytes = text.bytes().enumerate();
    std::iter::from_fn(move || {
        let (offset, _) = bytes.find(|&(_, byte)| byte == b'\\')?;
        Some((offset, bytes.next()?.1))
    })
}

fn excerpt<'s>(lines: &[&'s str], builder: &mut Builder<'s>) -> Excerpt<'s> {
    let mut code = Excerpt::new(builder.source());
    // `%%bash` gives the whole cell to another program.
    let cell_magic = lines.first().and_then(|line| line.strip_prefix("%%"));
    let cell_magic = cell_magic.and_then(|rest| rest.split([' ', '\\']).next());
    let is_foreign = cell_magic.is_some_and(|name| !TRANSPARENT_MAGICS.contains(&name));
    let mut is_continued = false;
    for line in lines {
        let statement = line.trim_start_matches("\\t").trim_start();
        let indent = &line[..line.len() - statement.len()];
        let is_command = is_foreign || is_continued || is_command(statement);
        is_continued = is_command && statement.ends_with("\\\\");
        if !is_command {
            unescape(line, builder, &mut code);
        } else if let Some(python) = timed_code(statement).filter(|python| !python.is_empty()) {
            unescape(indent, builder, &mut code);
            unescape(python, builder, &mut code);
        } else {
            builder.lexeme(builder.span_of(line), Lexeme::Unparsed);
            if statement.starts_with(['%', '!']) && !is_foreign {
                unescape(indent, builder, &mut code);
                code.glue("pass");
            }
        }
        code.glue("\n");
    }
    code
}

/// `!ls`, `%cd data`, `files = !ls` and `load?` are IPython's. A line that goes on with `% 2` or
/// `!= 2` is not.
fn is_command(statement: &str) -> bool {
    let in_name = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    let after_name = statement.trim_start_matches(in_name);
    let command = after_name.strip_prefix(" = ").unwrap_or(statement);
    let is_shell = command.starts_with('!') && !command.starts_with("!=");
    let is_magic = command.starts_with('%') && !command.starts_with("% ");
    is_shell || is_magic || matches!(after_name, "?" | "??") || statement.starts_with('?')
}

/// The `load()` of `%time load()`.
fn timed_code(statement: &str) -> Option<&str> {
    let (magic, code) = statement.strip_prefix('%')?.split_once(' ')?;
    let has_options = code.starts_with('-');
    (TRANSPARENT_MAGICS.contains(&magic) && !has_options).then(|| code.trim_start())
}

fn unescape<'s>(line: &'s str, builder: &Builder<'s>, code: &mut Excerpt<'s>) {
    let Span { start, end } = builder.span_of(line);
    let mut plain_start = start;
    for (offset, letter) in escapes(line) {
        let backslash = start + offset as u32;
        code.code(Span::new(plain_start, backslash));
        // What is kept of `\u00e9` is a word too, which no other name is mistaken for.
        plain_start = backslash + 1;
        if !matches!(letter, b'"' | b'\\' | b'/' | b'u') {
            code.glue(if letter == b't' { "\t" } else { "" });
            plain_start += 1;
        }
    }
    code.code(Span::new(plain_start, end));
}
