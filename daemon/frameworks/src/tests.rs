//! Checks each `rules/*/*.fixture`, a project in the form of [`fgd_fixture`].
//!
//! `=> Cart.total; ?show` at the end of a line lists the edges that frameworks make there, with `?`
//! before one that is only possible. The file `routes.txt` lists every route, and
//! `by-name.txt` each file and symbol that a library reaches by its name.

use std::fs;
use std::path::{Path, PathBuf};

use fgd_fixture::{Graph, Languages, changes, check_updates, split};
use fgd_graph::{File, LinkRole};

use crate::BuiltIn;

#[test]
fn every_framework_agrees_with_its_fixture() {
    let mut faults = Vec::new();
    for rules in rule_files() {
        let path = rules.with_extension("fixture");
        let fixture = fs::read_to_string(&path).unwrap_or_else(|_| panic!("no {path:?}"));
        let name = path.file_name().unwrap().display();
        faults.extend(check(&fixture).iter().map(|it| format!("{name}: {it}")));
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

fn rule_files() -> Vec<PathBuf> {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let ecosystems = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("rules"));
    let files = ecosystems.flat_map(|ecosystem| entries(&ecosystem));
    let is_rule_file = |file: &PathBuf| file.extension().is_some_and(|it| it == "toml");
    files.filter(is_rule_file).collect()
}

fn check(fixture: &str) -> Vec<String> {
    let languages = Languages(fgd_languages::ALL);
    let empty = Graph::new(languages).with_frameworks(&BuiltIn);
    let files = split(fixture);
    let graph = empty.update(changes(languages, &files)).0;
    let mut faults = Vec::new();
    let mut expected_routes = Vec::new();
    for &(path, text) in &files {
        if let Some(file) = graph.file(path) {
            faults.extend(wrong_marks(file, text));
        } else if path == "routes.txt" {
            expected_routes.extend(text.lines().filter(|line| !line.is_empty()));
        } else if path == "by-name.txt" {
            let reached = reached_by_name(&graph);
            if reached != Vec::from_iter(text.split_whitespace()) {
                faults.push(format!("reached by name are {reached:?}"));
            }
        }
    }
    let routes = routes_of(&graph);
    if routes != expected_routes {
        faults.push(format!("the routes are\n{}", routes.join("\n")));
    }
    if faults.is_empty() {
        check_updates(&empty, fixture);
    }
    faults
}

fn wrong_marks(file: File<'_>, text: &str) -> Vec<String> {
    let mut edges = file.edges();
    edges.retain(|edge| edge.framework.is_some());
    let mut faults = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let on_line = edges.iter().filter(|edge| edge.site.line() == number);
        let targets = on_line.map(|edge| match edge.role {
            LinkRole::Candidate => format!("?{}", edge.target.qualified_name()),
            _ => edge.target.qualified_name(),
        });
        let found = targets.collect::<Vec<_>>().join("; ");
        let mut marks = ["# => ", "// => "]
            .iter()
            .filter_map(|it| line.split_once(it));
        let marked = marks.next().map_or("", |(_, mark)| mark.trim());
        if found != marked {
            let path = file.path();
            faults.push(format!("{path}:{number} has `{found}`, not `{marked}`"));
        }
    }
    faults
}

fn reached_by_name(graph: &Graph) -> Vec<String> {
    let mut reached = Vec::new();
    for file in graph.files() {
        if crate::is_loaded_by_name(file) {
            reached.push(file.path().to_owned());
        }
        let called = file.symbols().filter(|&it| crate::is_called_by_name(it));
        reached.extend(called.map(|symbol| symbol.qualified_name()));
    }
    reached
}

fn routes_of(graph: &Graph) -> Vec<String> {
    let lines = graph.routes().iter().map(|route| {
        let handler = graph.symbol(route.handler).unwrap().qualified_name();
        let line = format!("{} -> {handler} {}", route.request_line(), route.name);
        line.trim_end().to_owned()
    });
    lines.collect()
}
