//! A test that is named after a file tests it, even if it loads it by a name in a string, starts it
//! as a process, or does not yet use what the edit added.

use fgd_facts::path::{self, Role};
use fgd_graph::{File, Graph, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

const SUFFIXES: [&str; 9] = [
    "_test", "_tests", "_spec", ".test", ".spec", "Test", "Tests", "Spec", "IT",
];

/// The nearest files in the same language that are named as the tests of the files of `edited`, each
/// with the first edited symbol of its namesake.
pub fn namesake_tests<'g>(
    edited: impl Iterator<Item = Symbol<'g>>,
    graph: &'g Graph,
) -> Vec<(File<'g>, Symbol<'g>)> {
    let mut seen = FxHashSet::default();
    let mut sources: Vec<_> = edited
        .filter(|symbol| seen.insert(symbol.file.id()))
        .collect();
    sources.retain(|source| path::role(source.file.path()) != Role::Test);
    if sources.is_empty() {
        return Vec::new();
    }
    let mut by_subject: FxHashMap<&str, Vec<File<'g>>> = FxHashMap::default();
    for source in &sources {
        by_subject.extend(names_of(source.file.path()).map(|name| (name, Vec::new())));
    }
    for file in graph.files() {
        for subject in subjects_of(file.path()) {
            by_subject
                .entry(subject)
                .and_modify(|tests| tests.push(file));
        }
    }
    let mut found = Vec::new();
    for source in sources {
        let tests = names_of(source.file.path()).flat_map(|name| &by_subject[name]);
        let tests: Vec<_> = tests
            .filter(|test| test.rules().realm == source.file.rules().realm)
            .collect();
        let nearness = |test: &File<'_>| path::shared_depth(test.path(), source.file.path());
        let nearest = tests.iter().map(|test| nearness(test)).max();
        let tests = tests
            .into_iter()
            .filter(|test| Some(nearness(test)) == nearest);
        found.extend(tests.map(|&test| (test, source)));
    }
    found
}

/// What its tests may call a file. Those of `quotes_controller.rb` are often `quotes_spec.rb`.
fn names_of(source: &str) -> impl Iterator<Item = &str> {
    let name = match path::stem(source) {
        "__init__" => path::file_name(path::parent(source)),
        stem => stem,
    };
    std::iter::once(name).chain(name.strip_suffix("_controller"))
}

/// `Basket`, for both `BasketTests.cs` and `BasketTests/AddItem.cs`.
fn subjects_of(test: &str) -> impl Iterator<Item = &str> {
    let names = [path::stem(test), path::file_name(path::parent(test))];
    names.into_iter().filter_map(|name| {
        let mut suffixes = SUFFIXES.iter();
        name.strip_prefix("test_")
            .or_else(|| suffixes.find_map(|suffix| name.strip_suffix(suffix)))
    })
}
