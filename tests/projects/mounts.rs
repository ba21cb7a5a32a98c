//! Mounts that change a folder, and clients that see other mounts than the daemon does.

use super::*;

/// What `script` prints in a mount namespace of its own, where `$FGD` is the program. `None` on a
/// system that grants no such namespace.
fn run_unshared(fgd: &Fgd, folder: &Path, script: &str) -> Option<String> {
    let run = |script| {
        let mut unshare = fgd.command("unshare");
        unshare.args(["--user", "--map-current-user", "--keep-caps", "--mount"]);
        unshare.args(["sh", "-c", script]).current_dir(folder);
        unshare.env("FGD", env!("CARGO_BIN_EXE_fgd")).output().ok()
    };
    if !run("mount --bind . .")?.status.success() {
        return None;
    }
    let output = run(script)?;
    Some(String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_mount_over_a_subfolder_shows_in_the_next_answer() {
    let fgd = Fgd::new();
    let project = library();
    project.write("shared/keep.py", "");
    project.write("../other/app.py", caller("mounted"));
    let script = "$FGD index && mount --bind ../other shared && $FGD callers target; $FGD stop";
    if let Some(output) = run_unshared(&fgd, project.root(), script) {
        assert!(output.contains("shared/app.py"), "{output}");
    }
}

#[test]
fn a_sandbox_is_answered_only_about_a_folder_that_it_sees_as_the_daemon_does() {
    let fgd = Fgd::new();
    let project = library();
    project.write("src/keep.py", "");
    project.write("../other/lib.py", "");
    index(&fgd, project.root());
    for (source, point, expected) in [
        (".", ".", "def target"),
        ("../other", ".", "sandbox"),
        ("../other", "src", "sandbox"),
    ] {
        let script = format!("mount --bind {source} {point} && $FGD read lib.py");
        if let Some(output) = run_unshared(&fgd, project.root(), &script) {
            assert!(output.contains(expected), "{script}: {output}");
        }
    }
}
