//! The daemon under systemd, with the test playing systemd's part.

use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};

use crate::support::{FGD, Fgd, PATIENCE, Project, Run, eventually};

const SYSTEMCTL: &str = r#"#!/bin/sh
echo "$*" >> "$HOME/calls"
case $* in *UnitPath*) echo "\"$HOME/its own/systemd/user.control\" /etc/systemd/user" ;; esac
"#;

/// An fgd whose only `systemctl` is a script that records its arguments.
fn with_systemctl() -> Fgd {
    let fgd = Fgd::new().with_home_below("100% mine");
    let folder = fgd.user_home().to_owned();
    let script = fgd.user_home().join("systemctl");
    fs::write(&script, SYSTEMCTL).unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    fgd.with_env("XDG_CONFIG_HOME", folder.join("only the shell's"))
        .with_env("PATH", folder)
}

#[test]
fn install_fills_in_the_units_and_enables_the_service_and_uninstall_undoes_it() {
    let fgd = with_systemctl();
    let read = |path: &str| fs::read_to_string(fgd.user_home().join(path));
    fgd.run(&["service", "install"]);
    let home = fgd.home().to_str().unwrap().replace('%', "%%");
    let service = read("its own/systemd/user/fgd.service").unwrap();
    assert!(
        service.contains(&format!("\nExecStart=\"{FGD}\" serve --service\n")),
        "{service}"
    );
    assert!(
        service.contains(&format!("\nEnvironment=\"FGD_HOME={home}\"\n")),
        "{service}"
    );
    assert!(
        read("its own/systemd/user/fgd.socket")
            .unwrap()
            .contains(&format!("\nListenStream={home}/run/fgd.sock\n"))
    );
    assert!(
        read("calls")
            .unwrap()
            .contains("--user enable --now fgd.socket fgd.service")
    );
    let path = fgd.user_home().display();
    assert!(
        service.contains(&format!("\nEnvironment=\"PATH={path}\"\n")),
        "{service}"
    );
    let mut in_another_shell = fgd.command(FGD);
    in_another_shell.env("PATH", format!("{path}:/elsewhere"));
    let status = Run::of(in_another_shell.args(["service", "status"]));
    assert!(status.stdout.contains("enabled in systemd"), "{status:?}");

    fgd.run(&["service", "uninstall"]);
    assert!(
        read("calls")
            .unwrap()
            .contains("--user disable --now fgd.service fgd.socket")
    );
    assert_eq!(
        fs::read_dir(fgd.user_home().join("its own/systemd/user"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn with_no_service_manager_install_says_so() {
    let fgd = Fgd::new().with_env("PATH", "/nonexistent");
    let run = fgd.try_run(&["service", "install"]);
    assert!(
        run.code == Some(3)
            && run.stderr.contains("no service manager")
            && run.stderr.contains("first client starts"),
        "{run:?}"
    );
    assert!(
        fgd.run(&["service", "status"])
            .contains("no service manager")
    );
}

#[test]
fn an_activated_service_takes_over_reports_ready_and_loads_the_registered_projects() {
    let fgd = Fgd::new();
    let shop = Project::shop();
    let mut mcp = fgd.mcp(shop.root());
    fgd.run(&["index", shop.root_str()]);
    mcp.assert_knows_the_shop();

    let endpoint = fgd.paths().endpoint();
    let notices = fgd.user_home().join("notify");
    let manager = UnixDatagram::bind(&notices).unwrap();
    manager.set_read_timeout(Some(PATIENCE)).unwrap();
    fs::remove_file(&endpoint).unwrap();
    let socket = OwnedFd::from(UnixListener::bind(&endpoint).unwrap());
    let activate =
        r#"LISTEN_FDS=1 LISTEN_PID=$$ exec "$0" serve --service 3<&0 </dev/null 2>/dev/null"#;
    let mut service = fgd
        .command("sh")
        .args(["-c", activate, FGD])
        .env("NOTIFY_SOCKET", &notices)
        .stdin(socket)
        .spawn()
        .unwrap();

    let mut notice = [0; 64];
    manager.recv(&mut notice).unwrap();
    assert!(notice.starts_with(b"READY=1"));
    assert_eq!(fgd.pid(), Some(service.id()));
    eventually("the project is loaded unasked", || {
        fgd.status()["projects"][0]["state"] == "ready"
    });
    mcp.assert_knows_the_shop();
    fgd.stop();
    assert!(service.wait().unwrap().success());
    assert!(endpoint.exists(), "the socket is the manager's");
}
