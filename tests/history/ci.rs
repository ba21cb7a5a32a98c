//! `fgd changes --check` and `--github`.

use super::{SHOP, committed};
use crate::support::{Fgd, Project};

#[test]
fn check_fails_for_a_broken_use_and_not_for_a_guess() {
    let guess = "//- report.py\ndef report(row):\n    return row.label()\n";
    let (fgd, project, _mcp) = committed(&format!("{SHOP}{guess}"));
    let check = || fgd.try_run_in(project.root(), &["changes", "--check"]);
    project.replace("shop/pricing.py", "def label", "def caption");
    assert!(check().stdout.contains("1 may be broken"));
    assert_eq!(check().code, Some(0));
    project.replace("shop/pricing.py", "def add_tax", "def with_tax");
    let failed = check();
    assert_eq!(failed.code, Some(1));
    assert!(failed.stderr.contains("2 broken uses"), "{failed:?}");
}

#[test]
fn check_does_not_pass_for_want_of_an_earlier_state() {
    let project = Project::from_fixture(SHOP);
    let run = Fgd::new().try_run_in(project.root(), &["changes", "--check"]);
    assert!(
        run.code == Some(3) && run.stderr.contains("needs git"),
        "{run:?}"
    );
}

#[test]
fn annotations_cover_every_page_and_keep_a_path_as_text() {
    let calls = "pay()\n".repeat(600);
    let (fgd, project, _mcp) = committed(&format!(
        "//- lib.py\ndef pay(): ...\n//- a,100%.py\nfrom lib import pay\n{calls}"
    ));
    project.write("lib.py", "");
    let printed = fgd.run_in(project.root(), &["changes", "--github"]);
    assert_eq!(printed.lines().count(), 601);
    let last = "::error file=a%2C100%25.py,line=601,title=Broken::lib.py#pay was removed\n";
    assert!(printed.ends_with(last), "{printed}");
}
