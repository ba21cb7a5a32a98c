//! The least that a tree-sitter indexer must do: walk a tree, read and parse each source file on
//! every core, and keep nothing. Its run time is the floor that cold indexing is measured against.

use std::path::Path;

use rayon::prelude::*;
use tree_sitter::{Language, Parser};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MAX_FILE_BYTES: usize = 16 << 20;

fn language(path: &Path) -> Option<Language> {
    let grammar = match path.extension()?.to_str()? {
        "py" | "pyi" => tree_sitter_python::LANGUAGE,
        "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
        "js" | "mjs" | "cjs" | "jsx" => tree_sitter_javascript::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "rs" => tree_sitter_rust::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "c" | "h" => tree_sitter_c::LANGUAGE,
        "cc" | "cpp" | "cxx" | "hh" | "hpp" => tree_sitter_cpp::LANGUAGE,
        "cs" => tree_sitter_c_sharp::LANGUAGE,
        "kt" | "kts" => tree_sitter_kotlin_ng::LANGUAGE,
        "php" => tree_sitter_php::LANGUAGE_PHP,
        "rb" | "rake" => tree_sitter_ruby::LANGUAGE,
        "swift" => tree_sitter_swift::LANGUAGE,
        _ => return None,
    };
    Some(grammar.into())
}

fn parse(parser: &mut Parser, path: &Path, language: &Language) -> Option<usize> {
    let source = std::fs::read(path)
        .ok()
        .filter(|bytes| bytes.len() <= MAX_FILE_BYTES)?;
    parser.set_language(language).ok()?;
    parser.parse(&source, None).map(|_| source.len())
}

fn main() {
    let root = std::env::args().nth(1).expect("usage: parse-floor DIR");
    let files: Vec<_> = ignore::WalkBuilder::new(root)
        .require_git(false)
        .build()
        .flatten()
        .filter_map(|entry| language(entry.path()).map(|language| (entry.into_path(), language)))
        .collect();
    let sizes: Vec<usize> = files
        .par_iter()
        .with_max_len(16)
        .map_init(Parser::new, |parser, (path, language)| {
            parse(parser, path, language)
        })
        .flatten()
        .collect();
    println!(
        "{} files, {:.1} MB",
        sizes.len(),
        sizes.iter().sum::<usize>() as f64 / 1e6
    );
}
