//! A file in the middle of a merge or of an edit keeps the graph of its finished self, and is
//! listed as partly parsed.

use super::*;

/// In each, `last` calls `middle`, which calls `first`. `@` is where something is being typed.
const FILES: [(&str, &str); 11] = [
    (
        "a.py",
        "class A:\n  def first(self): pass\n  def middle(self):\n    self.first()\n\
         @\n  def last(self): self.middle()\n",
    ),
    (
        "a.rb",
        "class A\n  def first; end\n  def middle\n    first()\n\
         @\n  end\n  def last; middle(); end\nend\n",
    ),
    (
        "a.ts",
        "class A {\n  first() {}\n  middle() {\n    this.first();\n\
         @\n  }\n  last() { this.middle(); }\n}\n",
    ),
    (
        "a.go",
        "package a\nfunc first() {}\nfunc middle() {\n    first()\n@\n}\n\
         func last() { middle() }\n",
    ),
    (
        "a.rs",
        "struct A;\nimpl A {\n  fn first(&self) {}\n  fn middle(&self) {\n    self.first();\n\
         @\n  }\n  fn last(&self) { self.middle(); }\n}\n",
    ),
    (
        "A.java",
        "class A {\n  void first() {}\n  void middle() {\n    first();\n\
         @\n  }\n  void last() { middle(); }\n}\n",
    ),
    (
        "a.cpp",
        "struct A {\n  void first() {}\n  void middle() {\n    first();\n\
         @\n  }\n  void last() { middle(); }\n};\n",
    ),
    (
        "a.cs",
        "class A {\n  void first() {}\n  void middle() {\n    first();\n\
         @\n  }\n  void last() { middle(); }\n}\n",
    ),
    (
        "b.kt",
        "class B {\n  fun first() {}\n  fun middle() {\n    first()\n\
         @\n  }\n  fun last() { middle() }\n}\n",
    ),
    (
        "a.swift",
        "class A {\n  func first() {}\n  func middle() {\n    first()\n\
         @\n  }\n  func last() { middle() }\n}\n",
    ),
    (
        "a.php",
        "<?php\nclass A {\n  function first() {}\n  function middle() {\n    $this->first();\n\
         @\n  }\n  function last() { $this->middle(); }\n}\n",
    ),
];

/// Every resolved call as `file name`.
fn resolved_calls(fgd: &Fgd, project: &Project) -> Vec<String> {
    let calls = exported_calls(fgd, project.root());
    let calls = calls
        .lines()
        .map(|call| serde_json::from_str::<Value>(call).unwrap());
    calls
        .filter(|call| call["via"] == "resolved")
        .map(|call| format!("{} {}", call["file"], call["name"]))
        .collect()
}

fn conflict(ours: &str, theirs: &str) -> String {
    format!("<<<<<<< HEAD\n{ours}\n||||||| base\n{ours}\n=======\n{theirs}\n>>>>>>> topic")
}

fn replace_line(text: &str, word: &str, by: impl Fn(&str) -> String) -> String {
    let line = text.lines().find(|line| line.contains(word)).unwrap();
    text.replacen(line, &by(line), 1)
}

#[test]
fn conflict_markers_and_half_typed_code_cost_no_call_in_any_language() {
    type Form = fn(&str) -> String;
    let forms: [(&str, Form); 5] = [
        ("a conflict in a body", |text| {
            text.replace('@', &conflict("    one();", "    other();"))
        }),
        ("a conflict in a header", |text| {
            replace_line(&text.replace('@', ""), "middle", |line| {
                conflict(line, &line.replace("middle", "other"))
            })
        }),
        ("an open call", |text| text.replace('@', "    other(1,")),
        ("an open string", |text| {
            text.replace('@', "    other(\"unfinish")
        }),
        ("an open block", |text| {
            text.replace('@', "    if (other) {")
        }),
    ];
    let fgd = Fgd::new();
    let project = Project::new(&[]);
    FILES
        .iter()
        .for_each(|(path, text)| project.write(path, text.replace('@', "")));
    let finished = resolved_calls(&fgd, &project);
    assert_eq!(
        (finished.len(), problems(&fgd, project.root())),
        (2 * FILES.len(), Vec::new())
    );
    for (name, form) in forms {
        FILES
            .iter()
            .for_each(|(path, text)| project.write(path, form(text)));
        assert_eq!(resolved_calls(&fgd, &project), finished, "{name}");
        // To Swift's grammar, markers among statements are operators.
        let mut problems = problems(&fgd, project.root());
        problems.retain(|problem| !problem.starts_with("a.swift"));
        assert_eq!(problems.len(), FILES.len() - 1, "{name}: {problems:?}");
    }
}

#[test]
fn a_method_that_lacks_its_closing_brace_does_not_swallow_the_next() {
    let braced = FILES.iter().filter(|(_, text)| text.contains("@\n  }\n"));
    let fgd = Fgd::new();
    let project = Project::new(&[]);
    braced
        .clone()
        .for_each(|(path, text)| project.write(path, text.replace("@\n  }\n", "")));
    assert_eq!(resolved_calls(&fgd, &project).len(), 2 * braced.count());
}

#[test]
fn both_sides_of_a_conflict_are_callers_on_their_own_lines_and_the_first_marker_is_reported() {
    let fgd = Fgd::new();
    let project = library();
    project.write(
        "app.py",
        format!(
            "from lib import target\n{}\n",
            conflict("def é(): target()", "def b(): target()")
        ),
    );
    let answer = ask_for_callers(&mut connect(&fgd, project.root()));
    let lines: Vec<_> = answer["callers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| (&row["line"], &row["text"]))
        .collect();
    assert_eq!(
        json!(lines),
        json!([[3, "def é(): target()"], [7, "def b(): target()"]])
    );
    assert_eq!(
        problems(&fgd, project.root()),
        ["app.py: partly parsed: syntax error at line 2"]
    );
}
