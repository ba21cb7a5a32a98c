//! The folders that gemspecs and `.rspec` put on Ruby's load path.

use fgd_facts::path;

use crate::script::{self, Token};
use crate::{BuildFiles, Problems};

pub fn is_build_file(file_name: &str) -> bool {
    matches!(path::extension(file_name), "gemspec" | "rspec")
}

/// The folders that the files name. Those that are on the path by default, such as `lib`, need not
/// be among them.
pub fn load_path(files: BuildFiles<'_>, problems: &mut Problems) -> Vec<String> {
    let mut folders = Vec::new();
    for &(file, text) in files {
        let written = match path::extension(file) {
            "rspec" => include_options(text),
            _ => require_paths(&problems.script(file, text, "#")),
        };
        folders.extend(
            written
                .iter()
                .filter_map(|folder| path::join(path::parent(file), folder)),
        );
    }
    folders
}

/// `-I app/lib` and `-Iapp/lib`
fn include_options(options: &str) -> Vec<&str> {
    let mut folders = Vec::new();
    let mut words = options.split_whitespace();
    while let Some(word) = words.next() {
        match word.strip_prefix("-I") {
            Some("") => folders.extend(words.next()),
            attached => folders.extend(attached),
        }
    }
    folders
}

/// `spec.require_paths = ["src"]`, `spec.require_paths = %w[src]` and `spec.require_path = "src"`
fn require_paths<'t>(tokens: &[Token<'t>]) -> Vec<&'t str> {
    let assignments =
        script::after(tokens, "require_paths").chain(script::after(tokens, "require_path"));
    let mut folders = Vec::new();
    for assignment in assignments {
        let list = match assignment {
            [Token::Symbol('='), Token::Text(_), ..] => &assignment[1..2],
            [Token::Symbol('='), Token::Symbol('%'), _, list @ ..]
            | [Token::Symbol('='), list @ ..] => script::bracketed(list),
            _ => &[],
        };
        folders.extend(list.iter().filter_map(|token| match *token {
            Token::Text(folder) | Token::Word(folder) if folder != "freeze" => Some(folder),
            _ => None,
        }));
    }
    folders
}
