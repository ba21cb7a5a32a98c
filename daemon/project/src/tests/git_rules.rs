//! What git ignores is left out, and nothing else is on git's account.

use std::sync::Arc;

use super::{Scratch, view};
use crate::disk::rules::Repository;
use crate::{Options, Projects};

fn repository() -> (Scratch, Projects) {
    let scratch = Scratch::new();
    scratch.git(&["init", "-q"]);
    let projects = scratch.open("home", Options::default());
    (scratch, projects)
}

fn kept(projects: &Projects, scratch: &Scratch) -> Vec<String> {
    let snapshot = view(projects, &scratch.root).snapshot;
    snapshot.files().map(|(path, _)| path.to_owned()).collect()
}

#[test]
#[cfg(unix)]
fn patterns_mean_what_they_mean_to_git() {
    let (scratch, projects) = repository();
    let files =
        "a.py|A.py|a1.py|a-.py|a].py|a.{py,c}|[a|#a|!a|a |a\t|Icon|a/b|a/b.py|a/c/b.py|c/a/b";
    files.split('|').for_each(|path| scratch.write(path, ""));
    let patterns = "*.{py,c}|{a|a[[:digit:]].py|a[![:alpha:]].py|a[^1].py|a[\\]].py|a[1\\-b].py|\
        a[]1].py|[a|\\[a|\\#a|#a|\\!a|a\\ |a.py  |a\t|Icon\r\r|a.py\r|a/**|**/b|a/**/b.py|a**|\
        a/*|/a/b|a/|A.py|*\n!*/\n!*.py|a/\n!a/b|a\\|a[[:punct:]].py|***/b|a/***";
    for ignores_case in ["false", "true"] {
        scratch.git(&["config", "core.ignoreCase", ignores_case]);
        for pattern in patterns.split('|') {
            scratch.write(".gitignore", &format!("{pattern}\n"));
            let listed = scratch.git(&["ls-files", "-z", "--others", "--exclude-standard"]);
            let listed: Vec<_> = listed.split_terminator('\0').collect();
            assert_eq!(kept(&projects, &scratch), listed, "{pattern:?}");
        }
    }
}

#[test]
fn a_file_is_kept_for_as_long_as_git_tracks_it() {
    let (scratch, projects) = repository();
    scratch.write(".git/info/exclude", "lib/\n*.gen.py\n");
    for path in [
        "a.gen.py",
        "b.gen.py",
        "lib/deep/own.py",
        "lib/deep/local.py",
    ] {
        scratch.write(path, "");
    }
    assert!(kept(&projects, &scratch).is_empty());
    scratch.git(&["add", "-f", "a.gen.py", "lib/deep/own.py"]);
    assert_eq!(kept(&projects, &scratch), ["a.gen.py", "lib/deep/own.py"]);
    scratch.git(&["rm", "-q", "--cached", "a.gen.py"]);
    assert_eq!(kept(&projects, &scratch), ["lib/deep/own.py"]);
}

#[test]
fn a_new_index_that_tracks_the_same_paths_is_no_change_to_the_rules() {
    let (scratch, _) = repository();
    let stage = |path, text| {
        scratch.write(path, text);
        scratch.git(&["add", "-f", path]);
    };
    stage("a.py", "");
    // Git's files are trusted only once they are older than a tick of the clock.
    let mut loads = std::iter::repeat_with(|| Repository::at(&scratch.root));
    let known = loads.find(|loaded| loaded.is_current()).unwrap();
    stage("a.py", "edited");
    assert!(!known.is_current());
    assert!(Arc::ptr_eq(&known, &known.reloaded()));
    stage("b.py", "");
    assert!(!Arc::ptr_eq(&known, &known.reloaded()));
}

#[test]
fn a_nested_clone_has_its_own_rules_and_not_its_parents() {
    let (scratch, projects) = repository();
    scratch.write(".git/info/exclude", "lib/\n");
    assert!(kept(&projects, &scratch).is_empty());
    scratch.git(&["init", "-q", "sub"]);
    scratch.write("sub/lib/a.py", "");
    scratch.write("sub/mine.py", "");
    assert_eq!(kept(&projects, &scratch), ["sub/lib/a.py", "sub/mine.py"]);
    scratch.write("sub/.git/info/exclude", "mine.py\n");
    assert_eq!(kept(&projects, &scratch), ["sub/lib/a.py"]);
}

#[test]
fn the_configured_global_ignore_file_is_followed_as_it_changes() {
    let (scratch, projects) = repository();
    scratch.write("a.py", "");
    scratch.write("b.py", "");
    scratch.write("../global", "a.py\n");
    assert_eq!(kept(&projects, &scratch), ["a.py", "b.py"]);
    scratch.git(&["config", "core.excludesFile", "../global"]);
    assert_eq!(kept(&projects, &scratch), ["b.py"]);
    scratch.write("../global", "b.py\n");
    assert_eq!(kept(&projects, &scratch), ["a.py"]);
}

#[test]
fn a_tracked_folder_named_like_vendored_code_is_source_unless_its_files_say_otherwise() {
    let (scratch, projects) = repository();
    for path in [
        "third-party/pager.py",
        "vendor/zlib/LICENSE",
        "vendor/zlib/zlib.c",
    ] {
        scratch.write(path, "");
    }
    scratch.write("dist/bundle.js", "needle()");
    scratch.git(&["add", "-f", "."]);
    assert_eq!(kept(&projects, &scratch), ["third-party/pager.py"]);
    let snapshot = view(&projects, &scratch.root).snapshot;
    assert_eq!(snapshot.not_searched(), ["vendor"]);
    assert_eq!(snapshot.files_with_word("needle"), ["dist/bundle.js"]);
}
