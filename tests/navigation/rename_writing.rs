//! How `rename` writes: all files or none, and nothing but the name.

use std::fs;

#[cfg(unix)]
use crate::support::FGD;
use crate::support::{Fgd, Project, Run};

const APPLY: [&str; 4] = ["rename", "pay", "settle", "--apply"];

fn till() -> Project {
    let project = Project::new(&[
        ("a.py", "from till import pay\npay()"),
        ("my shop/é.py", "from till import pay\r\npay()\r\n"),
        ("till.py", "def pay(): ...\n"),
    ]);
    project.commit("start");
    project
}

#[track_caller]
fn assert_refused(run: &Run, cause: &str, project: &Project) {
    assert!(run.code == Some(3) && run.stderr.contains(cause), "{run:?}");
    assert_eq!(project.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn encodings_and_line_ends_are_kept() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.chars().map(|latin1| latin1 as u8).collect(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    let source =
        |name: &str| format!("# café pay\nfrom till import {name}\nrepay = 'é', {name}()\n");
    let fgd = Fgd::new();
    let project = till();
    for (number, form) in forms.iter().enumerate() {
        project.write(&format!("form{number}.py"), form(&source("pay")));
    }
    fgd.run_in(project.root(), &APPLY);
    for (number, form) in forms.iter().enumerate() {
        let written = fs::read(project.path(&format!("form{number}.py"))).unwrap();
        assert_eq!(written, form(&source("settle")), "form {number}");
    }
}

#[test]
fn a_read_only_file_stops_it_all() {
    let project = till();
    let mut permissions = fs::metadata(project.path("till.py")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("till.py"), permissions).unwrap();
    let run = Fgd::new().try_run_in(project.root(), &APPLY);
    assert_refused(&run, "till.py: it is read-only", &project);
}

/// Only the client has the limit, so this also shows that it is the client that writes.
#[cfg(unix)]
#[test]
fn a_write_that_finds_no_room_stops_it_all() {
    let fgd = Fgd::new();
    let project = till();
    project.append("till.py", &"# filler\n".repeat(1000));
    project.commit("longer");
    fgd.run(&["index", project.root_str()]);
    let mut limited = fgd.command("sh");
    limited
        .args(["-c", "ulimit -f 2; exec \"$0\" \"$@\"", FGD])
        .args(APPLY);
    let run = Run::of(limited.current_dir(project.root()));
    assert_refused(&run, "Nothing was written. Cannot write till.py", &project);
}

#[cfg(unix)]
#[test]
fn the_mode_is_kept() {
    use std::os::unix::fs::PermissionsExt;
    let project = till();
    fs::set_permissions(project.path("a.py"), fs::Permissions::from_mode(0o751)).unwrap();
    Fgd::new().run_in(project.root(), &APPLY);
    assert_eq!(project.read("a.py"), "from till import settle\nsettle()");
    let mode = fs::metadata(project.path("a.py"))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o751);
}

#[test]
fn the_patch_writes_nothing_and_git_applies_it() {
    let fgd = Fgd::new();
    let project = till();
    project.write("Cart.java", "public class Cart {}\n");
    project.commit("java");
    let patches = [["pay", "settle"], ["Cart", "Basket"]]
        .map(|[old, new]| fgd.run_in(project.root(), &["rename", old, new, "--diff"]));
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    project.write("change.patch", patches.concat());
    project.git(&["apply", "change.patch"]);
    assert_eq!(project.read("a.py"), "from till import settle\nsettle()");
    assert_eq!(
        project.read("my shop/é.py"),
        "from till import settle\r\nsettle()\r\n"
    );
    assert_eq!(project.read("Basket.java"), "public class Basket {}\n");
}
