//! What fgd 0.1.0 stored opens whole. That release wrote the files in `format-1/` for [`PROJECT`],
//! in which `add_tax` had just been renamed, and forgot note 3.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::{recall, remember, rows};
use crate::support::{Fgd, Project};

const PROJECT: &str = r#"
//- shop/__init__.py
"""The shop."""
//- shop/cart.py
from shop.pricing import label


class Cart:
    def total(self, prices):
        return label(sum(prices))
//- shop/pricing.py
RATE = 0.2


def with_tax(cents):
    if cents < 0:
        raise ValueError("a price cannot be negative")
    taxed = cents * (1 + RATE)
    return round(taxed, 2)


def label(cents):
    return "price: " + str(cents)
//- web/views.py
def render(page):
    return "<p>" + page + "</p>"
"#;

/// A daemon whose data folder has the old file.
fn fgd_with_old_notes() -> Fgd {
    let fgd = Fgd::new();
    fgd.run(&["gc"]);
    fgd.stop();
    fs::create_dir_all(fgd.home().join("data")).unwrap();
    fs::write(
        fgd.home().join("data/notes.sqlite"),
        include_bytes!("format-1/notes.sqlite"),
    )
    .unwrap();
    fgd
}

/// Makes the old file one that was written in `folder`.
fn set_place(fgd: &Fgd, folder: &Path, folder_id: Option<String>) {
    let database = rusqlite::Connection::open(fgd.home().join("data/notes.sqlite")).unwrap();
    let values = rusqlite::params![folder.to_str(), folder_id];
    database
        .execute("UPDATE notebooks SET place = ?, folder_id = ?", values)
        .unwrap();
}

fn assert_whole(fgd: &Fgd, project: &Project) {
    let exported = include_str!("format-1/export.md").replace("\r\n", "\n");
    assert_eq!(fgd.run_in(project.root(), &["notes", "export"]), exported);
    let mut mcp = fgd.mcp_json(project.root());
    let notes = &mcp.json("recall", json!({}))["notes"];
    // No note says that its code changed, so the stored hashes still mean what they did.
    assert_eq!(
        rows(notes, &["id", "code_changed"]),
        ["6 null", "5 null", "4 null", "2 null", "1 null"]
    );
    assert_eq!(remember(&mut mcp, "label", "new")["id"], 7);

    project.replace("shop/pricing.py", "def with_tax", "def gross");
    assert_eq!(recall(&mut mcp, json!({"anchor": "gross"})).len(), 1);
    let since = &mcp.json("changes", json!({"since": "release"}))["symbols"];
    assert_eq!(
        rows(&since["renamed"], &["to", "body_changed"]),
        ["shop/pricing.py#gross false"]
    );
    assert_eq!(since["total"], 1);

    project.write(
        "again.md",
        "## symbol:shop/pricing.py#label\n> To be forgotten.\n",
    );
    let imported = fgd.run_in(project.root(), &["notes", "import", "again.md"]);
    assert!(imported.contains("1 left out as forgotten"), "{imported}");
}

#[test]
fn it_opens_in_the_folder_that_wrote_it() {
    let fgd = fgd_with_old_notes();
    let project = Project::from_fixture(PROJECT);
    set_place(&fgd, project.root(), None);
    assert_whole(&fgd, &project);
}

#[test]
fn on_another_machine_it_is_offered_and_adopted() {
    let fgd = fgd_with_old_notes();
    let project = Project::from_fixture(PROJECT);
    let answer = fgd.run_in(project.root(), &["recall"]);
    assert!(
        answer.starts_with("0 notes\n5 notes and 1 checkpoint written in"),
        "{answer}"
    );
    fgd.run_in(project.root(), &["notes", "adopt"]);
    assert_whole(&fgd, &project);
}

/// A repository that has [`PROJECT`] in the folder `back`.
fn repository_around_project() -> Project {
    let project = Project::from_fixture(&PROJECT.replace("//- ", "//- back/"));
    project.commit("first");
    project
}

/// A daemon with the old notes, which were written when `back` was a project of its own.
#[cfg(unix)]
fn fgd_with_notes_of_subfolder(project: &Project) -> Fgd {
    use std::os::unix::fs::MetadataExt;

    let fgd = fgd_with_old_notes();
    let folder = project.path("back").metadata().unwrap();
    let born = folder
        .created()
        .ok()
        .and_then(|born| born.duration_since(std::time::UNIX_EPOCH).ok());
    set_place(
        &fgd,
        &project.path("back"),
        born.map(|born| format!("{}:{}", folder.ino(), born.as_nanos())),
    );
    if born.is_none() {
        // A file system with no birth times gives no proof, so the notes are only offered.
        fgd.run_in(project.root(), &["notes", "adopt"]);
    }
    fgd
}

#[cfg(unix)]
#[test]
fn a_note_of_a_subfolder_follows_a_rename_made_before_it_joined() {
    let project = repository_around_project();
    project.replace("back/shop/pricing.py", "def with_tax", "def gross");
    let fgd = fgd_with_notes_of_subfolder(&project);
    let mut mcp = fgd.mcp_json(project.root());
    assert_eq!(recall(&mut mcp, json!({"anchor": "gross"})).len(), 1);
}

#[test]
fn an_export_of_a_subfolder_is_imported_into_that_subfolder() {
    let fgd = Fgd::new();
    let project = repository_around_project();
    project.write("old.md", include_str!("format-1/export.md"));
    let import = |file| fgd.run_in(project.root(), &["--root", "back", "notes", "import", file]);
    import("old.md");
    let mut mcp = fgd.mcp_json(project.root());
    let recalled = mcp.json("recall", json!({}));
    assert_eq!(recalled["count"], 5);
    assert_eq!(recalled["orphans_hidden"], 0);

    // Today's export has paths from the repository's root, which stay as they are.
    project.write("new.md", fgd.run_in(project.root(), &["notes", "export"]));
    let again = import("new.md");
    assert!(
        again.contains("imported 0 notes; 5 here already"),
        "{again}"
    );
}

#[cfg(unix)]
#[test]
fn the_notes_of_a_subfolder_join_those_of_its_repository() {
    let project = repository_around_project();
    let fgd = fgd_with_notes_of_subfolder(&project);
    let anchors = [
        "module:back/shop",
        "symbol:back/shop/cart.py#Cart.total",
        "file:back/shop/cart.py",
        "module:back",
        "symbol:back/shop/pricing.py#with_tax",
    ];
    for root in ["back", "."] {
        let mut mcp = fgd.mcp_json(&project.path(root));
        assert_eq!(
            rows(&mcp.json("recall", json!({}))["notes"], &["anchor"]),
            anchors
        );
        assert_eq!(
            mcp.json("changes", json!({"since": "release"}))["symbols"]["total"],
            0
        );
        fgd.stop();
    }
}
