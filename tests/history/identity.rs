//! Which project a notebook belongs to.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::{SHOP, committed, recall, remember, rows};
use crate::support::{Fgd, Project};

/// The bodies of a folder's notes, then `adopt` for each notebook that it is offered.
fn seen_from(fgd: &Fgd, folder: &Path) -> Vec<String> {
    let answer = fgd
        .mcp_json(folder)
        .json("recall", json!({"include_orphans": true}));
    let mut seen = rows(&answer["notes"], &["body"]);
    seen.extend(
        answer["adoptable"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|_| "adopt".to_owned()),
    );
    seen
}

/// A committed project with one note, and a clone of it in `../clone`.
fn noted_and_cloned() -> (Fgd, Project) {
    let (fgd, project, mut mcp) = committed(SHOP);
    remember(&mut mcp, "add_tax", "rounds");
    project.git(&["clone", "-q", ".", "../clone"]);
    (fgd, project)
}

#[test]
fn worktrees_and_subfolders_share_notes_and_a_second_clone_does_not() {
    let (fgd, project, mut mcp) = committed(SHOP);
    project.git(&["worktree", "add", "-q", "../second"]);
    project.git(&["clone", "-q", ".", "../clone"]);
    assert_eq!(recall(&mut mcp, json!({})), [""; 0]);
    remember(
        &mut fgd.mcp_json(&project.path("../second/shop")),
        "add_tax",
        "from the worktree",
    );
    remember(&mut mcp, "label", "from the main one");
    for folder in [".", "shop", "../second"] {
        assert_eq!(
            seen_from(&fgd, &project.path(folder)),
            ["from the main one", "from the worktree"]
        );
    }
    assert_eq!(seen_from(&fgd, &project.path("../clone")), [""; 0]);
}

#[test]
fn a_renamed_folder_keeps_its_notes_whatever_its_clones_read() {
    let (fgd, project) = noted_and_cloned();
    let clone = project.root().with_file_name("clone");
    let renamed = project.root().with_file_name("renamed");
    fs::rename(project.root(), &renamed).unwrap();
    assert_eq!(seen_from(&fgd, &clone), [""; 0]);
    fs::rename(&clone, project.root()).unwrap();
    assert_eq!(seen_from(&fgd, project.root()), [""; 0]);
    assert_eq!(seen_from(&fgd, &renamed), ["rounds"]);
}

#[test]
fn a_clone_is_offered_the_notes_of_a_vanished_original_and_adopts_a_copy() {
    let (fgd, project) = noted_and_cloned();
    let clone = project.root().with_file_name("clone");
    let drive = project.root().with_file_name("unplugged");
    fs::create_dir(&drive).unwrap();
    fs::rename(project.root(), drive.join("project")).unwrap();

    let stored = fs::read(fgd.home().join("data/notes.sqlite")).unwrap();
    assert_eq!(seen_from(&fgd, &clone), ["adopt"]);
    let mut text = fgd.mcp(&clone);
    assert!(
        text.answer("call_graph", json!({"symbol": "add_tax"}))
            .contains("`fgd notes adopt 1`")
    );
    assert!(
        !text
            .answer("call_graph", json!({"symbol": "main"}))
            .contains("adopt")
    );
    assert_eq!(
        fs::read(fgd.home().join("data/notes.sqlite")).unwrap(),
        stored
    );

    fgd.run_in(&clone, &["notes", "adopt", "1"]);
    assert_eq!(seen_from(&fgd, &clone), ["rounds"]);
    fgd.run_in(&clone, &["forget", "1"]);
    fs::rename(drive.join("project"), project.root()).unwrap();
    assert_eq!(seen_from(&fgd, project.root()), ["rounds"]);
}

#[test]
fn a_declined_offer_is_not_made_again_and_can_still_be_adopted_by_its_folder() {
    let (fgd, project) = noted_and_cloned();
    let clone = project.root().with_file_name("clone");
    fs::remove_dir_all(project.root()).unwrap();
    fgd.run_in(&clone, &["notes", "adopt", "--decline"]);
    assert_eq!(seen_from(&fgd, &clone), [""; 0]);
    assert!(
        fgd.try_run_in(&clone, &["notes", "adopt"])
            .stderr
            .contains(project.root_str())
    );
    fgd.run_in(&clone, &["notes", "adopt", project.root_str()]);
    assert_eq!(seen_from(&fgd, &clone), ["rounds"]);
}

#[test]
fn a_new_clone_at_the_old_path_has_the_notes() {
    let (fgd, project) = noted_and_cloned();
    fs::remove_dir_all(project.root()).unwrap();
    fs::rename(project.root().with_file_name("clone"), project.root()).unwrap();
    assert_eq!(seen_from(&fgd, project.root()), ["rounds"]);
}

#[test]
fn another_repository_gets_no_notes_at_the_old_path_or_from_the_same_template() {
    let (fgd, project) = noted_and_cloned();
    project.remove(".git");
    project.commit("same files, new history");
    assert_eq!(seen_from(&fgd, project.root()), ["adopt"]);

    fs::remove_dir_all(project.root()).unwrap();
    project.write("blog.py", "def post(): ...\n");
    project.commit("unrelated");
    assert_eq!(seen_from(&fgd, project.root()), [""; 0]);

    let from_template = Project::from_fixture(SHOP);
    from_template.commit("another customer");
    assert_eq!(seen_from(&fgd, from_template.root()), [""; 0]);
}

#[test]
fn without_git_a_moved_folder_has_its_notes_and_a_copy_is_offered_them() {
    let fgd = Fgd::new();
    let project = Project::from_fixture(SHOP);
    remember(&mut fgd.mcp_json(project.root()), "add_tax", "rounds");
    let moved = project.root().with_file_name("moved");
    fs::rename(project.root(), &moved).unwrap();
    assert_eq!(seen_from(&fgd, &moved), ["rounds"]);

    let copy = Project::from_fixture(SHOP);
    copy.append("main.py", "# edited after the move\n");
    let unrelated = Project::new(&[("main.py", "def main(): ...\n")]);
    drop(project);
    assert_eq!(seen_from(&fgd, unrelated.root()), [""; 0]);
    assert_eq!(seen_from(&fgd, copy.root()), ["adopt"]);
}
