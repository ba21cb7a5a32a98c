use std::fmt::Write;
use std::fs;

use fastrand::Rng;

use super::{Scratch, view};
use crate::{Options, Snapshot};

const FOLDERS: [&str; 8] = [
    "", "a/", "a/b/", "a/b/c/", "a/.e/", "d/", "target/", "d/dist/",
];
const MODULES: [&str; 6] = ["one", "two", "a.one", "a.b.two", "d.one", "target.two"];
const NAMES: [&str; 4] = ["load", "save", "check", "run"];

#[test]
fn after_random_edits_a_watched_index_equals_a_clean_build() {
    (0..4).for_each(|seed| check(seed, false));
}

#[test]
fn after_random_edits_a_swept_index_equals_a_clean_build() {
    (4..8).for_each(|seed| check(seed, true));
}

fn check(seed: u64, always_sweep: bool) {
    let scratch = Scratch::new();
    let mut random = Rng::with_seed(seed);
    let options = Options {
        always_sweep,
        threads: 2,
        ..Options::default()
    };
    let mut projects = scratch.open("home", options.clone());
    let mut steps = Vec::new();
    let mut edges_seen = 0;
    for round in 0..fgd_fixture::fuzz_rounds(50) {
        // A stamp counts only once it is a clock tick old.
        if always_sweep && random.bool() {
            std::thread::sleep(std::time::Duration::from_millis(40));
            view(&projects, &scratch.root);
        }
        let restarts = random.u8(..10) == 0;
        if restarts {
            projects.flush();
        }
        let count = if round == 0 { 30 } else { random.usize(1..5) };
        steps.extend((0..count).map(|_| change(&scratch, &mut random)));
        if restarts {
            projects = scratch.open("home", options.clone());
        }
        let kept = describe(&view(&projects, &scratch.root).snapshot);
        let clean = scratch.open(
            &format!("clean{round}"),
            Options {
                always_sweep: true,
                ..options.clone()
            },
        );
        assert_eq!(
            kept,
            describe(&view(&clean, &scratch.root).snapshot),
            "seed {seed}, after {steps:#?}"
        );
        edges_seen += kept.matches(" -> ").count();
    }
    assert!(edges_seen > 50, "the edits should make calls that resolve");
}

/// Makes one change, or tries to, and says which.
fn change(scratch: &Scratch, random: &mut Rng) -> String {
    let folder = |random: &mut Rng| random.choice(FOLDERS).unwrap().to_owned();
    let file = |random: &mut Rng| {
        folder(random) + random.choice(["one.py", "two.py", "__init__.py"]).unwrap()
    };
    let at = |path: &str| scratch.root.join(path);
    let path = file(random);
    let other = file(random);
    let from = random.choice(&FOLDERS[1..]).unwrap();
    let to = random.choice(&FOLDERS[1..]).unwrap();
    match random.u8(..24) {
        0..=10 => {
            scratch.write(&path, &source(random));
            format!("write {path}")
        }
        11 | 12 => {
            scratch.write("saving.py", &source(random));
            format!("save {path}: {:?}", fs::rename(at("saving.py"), at(&path)))
        }
        13 | 14 => format!(
            "rename {path} to {other}: {:?}",
            fs::rename(at(&path), at(&other))
        ),
        15 => format!("delete {path}: {:?}", fs::remove_file(at(&path))),
        16 | 17 => {
            let _ = random.bool().then(|| fs::remove_dir_all(at(to)));
            format!("move {from} to {to}: {:?}", fs::rename(at(from), at(to)))
        }
        18 => format!("delete {from}: {:?}", fs::remove_dir_all(at(from))),
        19 => {
            scratch.write(
                &path,
                random.choice(["\0\0\0\0binary", "def broken(:\n"]).unwrap(),
            );
            format!("spoil {path}")
        }
        _ => {
            let name = random
                .choice([
                    ".gitignore",
                    ".ignore",
                    ".fastgraphignore",
                    "Cargo.toml",
                    "pyvenv.cfg",
                ])
                .unwrap();
            let path = if name == ".fastgraphignore" {
                String::new()
            } else {
                folder(random)
            } + name;
            let rule = random
                .choice(["b/", "/two.py", "!target", "!a/b/c", "*.py\n!one.py", "d"])
                .unwrap();
            if fs::remove_file(at(&path)).is_err() || random.bool() {
                scratch.write(&path, rule);
            }
            format!("toggle {path} with {rule}")
        }
    }
}

fn source(random: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..random.usize(1..5) {
        let [name, other] = [(); 2].map(|()| random.choice(NAMES).unwrap());
        let module = random.choice(MODULES).unwrap();
        text += &match random.u8(..5) {
            0 => format!("from {module} import {name}\n"),
            1 => format!("from {module} import *\n"),
            2 => format!("class Box:\n    def {name}(self):\n        return self.{other}()\n"),
            _ => format!("def {name}():\n    {other}().{name}()\n    return Box()\n"),
        };
    }
    text
}

fn describe(snapshot: &Snapshot) -> String {
    let mut text = format!(
        "{:?}\n{:?}\n",
        snapshot.counts,
        snapshot.search.paths().collect::<Vec<_>>()
    );
    writeln!(text, "{:?}", snapshot.not_searched()).unwrap();
    for name in NAMES {
        writeln!(text, "{name} {:?}", snapshot.files_with_word(name)).unwrap();
    }
    for (path, file) in snapshot.files() {
        writeln!(text, "{path} {} {:?} {:?}", file.size, file.hash, file.skip).unwrap();
    }
    for file in snapshot.graph.files() {
        let symbols: Vec<_> = file.symbols().map(|symbol| symbol.name()).collect();
        writeln!(text, "{} {symbols:?} {:?}", file.path(), file.verdicts()).unwrap();
        for edge in file.edges() {
            writeln!(
                text,
                "{} -> {}:{}",
                edge.site.line(),
                edge.target.file.path(),
                edge.target.detail().line
            )
            .unwrap();
        }
    }
    text
}
