//! Whole-word search covers all of a project's own text, and names what it does not cover.

use super::{Scratch, view};
use crate::disk::text::MAX_SEARCHED_BYTES;
use crate::{MAX_FILE_BYTES, Options, ReadError};

#[test]
fn text_outside_the_index_is_searched_and_other_peoples_code_is_named() {
    let scratch = Scratch::new();
    let own = [
        ".tools/release.py",
        "app.py",
        "debug.log",
        "locale/de.po",
        "views/cart.html.erb",
        "web/app.min.js",
    ];
    let passed_over = [
        "env/lib.py",
        "node_modules/a/b.js",
        "old/a.py",
        "vendor/a.go",
    ];
    for path in own.iter().chain(&passed_over).chain(&[".env", "local.py"]) {
        scratch.write(path, "needle()\n");
    }
    scratch.write("longer.py", "needles = my_needle\n");
    scratch.write("image.png", "\0\0\0\0\0 needle");
    scratch.write("env/pyvenv.cfg", "");
    scratch.write(".gitignore", "local.py\n");
    scratch.write(".fastgraphignore", "old/\n");
    let projects = scratch.open("home", Options::default());
    let snapshot = view(&projects, &scratch.root).snapshot;
    assert_eq!(snapshot.files_with_word("needle"), own);
    assert_eq!(
        snapshot.not_searched(),
        ["env", "node_modules", "old", "vendor"]
    );
    for path in own {
        assert_eq!(
            snapshot.text_with_word(path, "needle").unwrap().text,
            "needle()\n"
        );
    }
    for path in [".env", "local.py", "vendor/a.go"] {
        assert_eq!(
            snapshot.text_with_word(path, "needle"),
            Err(ReadError::NotFound)
        );
    }
}

#[test]
fn every_edit_is_seen_even_if_the_size_stays() {
    for always_sweep in [false, true] {
        let scratch = Scratch::new();
        let options = Options {
            always_sweep,
            ..Options::default()
        };
        let projects = scratch.open("home", options);
        let paths = [".hidden/a.txt", "app.py", "yarn.lock"];
        for version in 0..10 {
            let word = format!("word{version}");
            paths.iter().for_each(|path| scratch.write(path, &word));
            let snapshot = view(&projects, &scratch.root).snapshot;
            assert_eq!(snapshot.files_with_word(&word), paths);
        }
    }
}

#[test]
fn a_file_over_the_size_limit_gives_its_lines_with_the_word() {
    let scratch = Scratch::new();
    let filler = " ".repeat(MAX_FILE_BYTES as usize);
    scratch.write("huge.py", &format!("first\n{filler}\nneedle()\n"));
    let projects = scratch.open("home", Options::default());
    let snapshot = view(&projects, &scratch.root).snapshot;
    assert_eq!(snapshot.too_large().collect::<Vec<_>>(), ["huge.py"]);
    assert_eq!(snapshot.files_with_word("needle"), ["huge.py"]);
    let found = snapshot.text_with_word("huge.py", "needle").unwrap();
    assert_eq!(found.text, "\n\nneedle()\n");
}

#[test]
fn text_that_outgrows_the_search_is_named_and_a_large_binary_is_not() {
    let scratch = Scratch::new();
    let projects = scratch.open("home", Options::default());
    let text = "needle\n".repeat(1000);
    let files = [
        ("data.csv", &*text),
        ("debug.log", &*text),
        ("disk.img", ""),
    ];
    files
        .iter()
        .for_each(|(path, text)| scratch.write(path, text));
    assert!(
        view(&projects, &scratch.root)
            .snapshot
            .not_searched()
            .is_empty()
    );
    for (path, _) in files {
        let file = std::fs::File::options()
            .write(true)
            .open(scratch.root.join(path));
        file.unwrap().set_len(MAX_SEARCHED_BYTES + 1).unwrap();
    }
    let snapshot = view(&projects, &scratch.root).snapshot;
    assert_eq!(snapshot.not_searched(), ["data.csv", "debug.log"]);
}

#[test]
#[cfg(unix)]
fn a_link_is_named_unless_its_target_is_searched() {
    let scratch = Scratch::new();
    for path in [".shared/a.py", "ignored/a.py", "../outside/a.py"] {
        scratch.write(path, "needle()\n");
    }
    scratch.write(".gitignore", "ignored/\n");
    for (link, target) in [
        ("own", ".shared"),
        ("local", "ignored"),
        ("far", "../outside"),
    ] {
        std::os::unix::fs::symlink(target, scratch.root.join(link)).unwrap();
    }
    let projects = scratch.open("home", Options::default());
    let snapshot = view(&projects, &scratch.root).snapshot;
    assert_eq!(snapshot.files_with_word("needle"), [".shared/a.py"]);
    assert_eq!(snapshot.not_searched(), ["far", "local"]);
    assert_eq!(snapshot.read("far/a.py"), Err(ReadError::Outside));
}
