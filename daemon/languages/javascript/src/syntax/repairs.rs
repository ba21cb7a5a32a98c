//! Valid code that the grammars refuse, rewritten for them. Every offset stays, and names are read
//! from the source.

use fgd_common::Rewrite;
use fgd_facts::{LowerError, Span};
use fgd_syntax::Tree;
use memchr::memmem;

use super::{Dialect, Kind, is_identifier_char};

/// How far back from a place in the source a repair looks.
const MAX_LOOKBACK: usize = 8192;
/// Text that the TypeScript grammar refuses wherever it stands, and what takes its place.
const REPLACEMENTS: [(&str, &str); 5] = [
    ("export type *", "export      *"),
    ("static accessor ", "static          "),
    ("abstract accessor ", "abstract          "),
    ("abstract:", "_bstract:"),
    ("abstract?:", "_bstract?:"),
];

impl Dialect {
    /// Parses the `regions` of `source` as one script; none means all of it.
    pub fn parse(self, source: &str, regions: &[Span]) -> Result<Tree<Kind>, LowerError> {
        let mut code = self.parsable(source);
        let tree = code.parse(self.grammar(), regions)?;
        if self == Dialect::TypeScript || tree.first_error().is_none() {
            return Ok(tree);
        }
        // The grammars refuse a bare `&` in JSX. Wherever else one may stand, so may a `|`.
        let ampersands: Vec<_> = tree
            .errors()
            .flat_map(|error| lone_ampersands(source, error))
            .collect();
        if ampersands.is_empty() {
            return Ok(tree);
        }
        ampersands
            .into_iter()
            .for_each(|ampersand| code.put(ampersand, "|"));
        let repaired = code.parse(self.grammar(), regions)?;
        let is_better = repaired.errors().count() < tree.errors().count();
        Ok(if is_better { repaired } else { tree })
    }

    /// `source`, with what the grammar stumbles over rewritten in place.
    fn parsable(self, source: &str) -> Rewrite<'_> {
        let mut edited = Rewrite::new(source);
        let mut write =
            |start: usize, text: &str| edited.put(Span::from(start..start + text.len()), text);
        if self == Dialect::JavaScript {
            reserved_export_names(source).for_each(|start| write(start, "_"));
            return edited;
        }
        let starts_type_name =
            |text: &str| text.starts_with(|first: char| first.is_ascii_uppercase() || first == '_');
        for (refused, replacement) in REPLACEMENTS {
            memmem::find_iter(source.as_bytes(), refused)
                .for_each(|start| write(start, replacement));
        }
        for start in memmem::find_iter(source.as_bytes(), "using ")
            .filter(|&start| declares_resource(source, start))
        {
            match source[..start].strip_suffix("await ") {
                Some(before) => write(before.len(), "const      "),
                None => write(start, "const"),
            }
        }
        for end in memmem::find_iter(source.as_bytes(), ">`") {
            if let Some(start) = tag_type_arguments(&source[..end]) {
                write(start, &" ".repeat(end + 1 - start));
            }
        }
        // `import("…")` as a type, where it or its member has type arguments or is one. It becomes
        // one name.
        for start in memmem::find_iter(source.as_bytes(), "import(") {
            let Some(length) = import_type_length(&source[start..]) else {
                continue;
            };
            if source[..start].ends_with("typeof ")
                || source[start + length..]
                    .strip_prefix('.')
                    .is_some_and(starts_type_name)
            {
                write(start, &"_".repeat(length));
            }
        }
        // An escaped backtick in a template literal type.
        for start in memmem::find_iter(source.as_bytes(), "\\`")
            .filter(|&start| !source[..start].ends_with('\\'))
        {
            write(start, "__");
        }
        // The variance in `<in out T>`.
        for (word, blank) in [("in ", "  "), ("out ", "   ")] {
            for start in memmem::find_iter(source.as_bytes(), word) {
                let after = &source[start + word.len()..];
                if starts_type_name(after.strip_prefix("out ").unwrap_or(after))
                    && code_before(source[..start].trim_end_matches("in ")).ends_with(['<', ','])
                {
                    write(start, blank);
                }
            }
        }
        if self != Dialect::TypeScript {
            return edited;
        }
        // A generic call signature on a line of its own, where no semicolon has ended the member
        // above.
        for start in memchr::memchr_iter(b'<', source.as_bytes()) {
            let before = source[..start].trim_end_matches([' ', '\t']);
            if before.ends_with('\n') && before.len() < start {
                let above = code_before(before);
                if above.ends_with(|last| is_identifier_char(last) || ">])}\"'".contains(last))
                    && !above.ends_with("=>")
                {
                    write(start - 1, ";");
                }
            }
        }
        edited
    }
}

/// Each `&` that is no part of `&&`, from the start of `error` to the end of its line or beyond.
fn lone_ampersands(source: &str, error: Span) -> impl Iterator<Item = Span> {
    let bytes = source.as_bytes();
    let start = (error.start as usize).saturating_sub(1);
    let after = bytes.get(error.end as usize..).unwrap_or_default();
    let rest_of_line = after
        .iter()
        .take(MAX_LOOKBACK)
        .take_while(|&&byte| byte != b'\n')
        .count();
    let searched = bytes
        .get(start..error.end as usize + rest_of_line)
        .unwrap_or_default();
    memchr::memchr_iter(b'&', searched)
        .map(move |at| start + at)
        .filter(|&at| !source[..at].ends_with('&') && !source[at + 1..].starts_with('&'))
        .map(|at| Span::from(at..at + 1))
}

/// Where a reserved word starts that is the name of an export, as in `export { make as new }`.
fn reserved_export_names(source: &str) -> impl Iterator<Item = usize> {
    const RESERVED: &str = "break case catch class const continue debugger delete do else \
         export extends false finally for function if import in instanceof new null return \
         super switch this throw true try typeof var void while with";
    let is_reserved = |word: &str| RESERVED.split(' ').any(|reserved| reserved == word);
    memmem::find_iter(source.as_bytes(), " as ")
        .filter_map(move |at| {
            let before = &source[..at];
            let after = &source[at + " as ".len()..];
            let above = before.trim_end_matches(is_identifier_char);
            let below = after.trim_start_matches(is_identifier_char);
            if !above.trim_ascii_end().ends_with(['{', ','])
                || !below.trim_ascii_start().starts_with([',', '}'])
            {
                return None;
            }
            let imported = is_reserved(&before[above.len()..]).then_some(above.len());
            let exported =
                is_reserved(&after[..after.len() - below.len()]).then_some(at + " as ".len());
            Some(imported.into_iter().chain(exported))
        })
        .flatten()
}

/// Whether the `using` at `start` is that of `using file = …` or `for (using file of …)`.
fn declares_resource(source: &str, start: usize) -> bool {
    let name = &source[start + "using ".len()..];
    let after = name.trim_start_matches(is_identifier_char);
    after.len() < name.len()
        && !source[..start].ends_with(is_identifier_char)
        && [" = ", ": ", " of "]
            .iter()
            .any(|next| after.starts_with(next))
}

/// Where the type arguments of a template's tag start, as in styled.div<{ wide: boolean }>`…`.
/// `text` ends before their `>`.
fn tag_type_arguments(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, character) in text.char_indices().rev().take(MAX_LOOKBACK) {
        match character {
            // This is the end of a template.
            '`' => return None,
            '{' if text[..at].ends_with('$') => return None,
            '>' if !text[..at].ends_with('=') => depth += 1,
            '<' if depth > 0 => depth -= 1,
            '<' => {
                let follows_tag =
                    text[..at].ends_with(|last| is_identifier_char(last) || last == ')');
                let is_type = text[at + 1..]
                    .trim_ascii_start()
                    .starts_with(|first: char| first == '{' || first.is_uppercase());
                return (follows_tag && is_type).then_some(at);
            }
            _ => {}
        }
    }
    None
}

/// The length of the `import("…")` that `text` starts with.
fn import_type_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix("import(")?.strip_prefix(['"', '\''])?;
    let end = inside
        .find(['"', '\'', '\n'])
        .filter(|&end| inside[..end].is_ascii() && inside[end + 1..].starts_with(')'))?;
    Some(text.len() - inside.len() + end + 2)
}

/// The specifier in a name that [`Dialect::parsable`] has made of `import("…")`.
pub fn disguised_import(source: &str, name: Span) -> Option<Span> {
    import_type_length(name.text(source)).map(|length| {
        Span::new(
            name.start + "import('".len() as u32,
            name.start + length as u32 - 2,
        )
    })
}

/// `text` without the white space and comments at its end, as far as those can be told from behind.
fn code_before(text: &str) -> &str {
    let mut text = &text[text.floor_char_boundary(text.len().saturating_sub(MAX_LOOKBACK))..];
    loop {
        let code = text.trim_ascii_end();
        let ends_line = text[code.len()..].contains('\n');
        let comment = match code.strip_suffix("*/") {
            Some(inside) => memmem::rfind(inside.as_bytes(), b"/*"),
            None if ends_line => {
                let line = code.rfind('\n').map_or(0, |newline| newline + 1);
                code[line..].find("// ").map(|start| line + start)
            }
            None => None,
        };
        match comment {
            Some(start) => text = &code[..start],
            None => return code,
        }
    }
}
