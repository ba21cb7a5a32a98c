//! The work that an edit causes.

use fgd_fixture::{changes, graph_of};

use super::PYTHON;

const PROJECT: &str = "
//- lib.py
def used():
    return 1
def other(): ...
//- caller.py
from lib import used
used().real
//- hopeful.py
from lib import later
//- bystander.py
from lib import other
";

fn files_resolved_after(lib: &str) -> usize {
    graph_of(PYTHON, PROJECT)
        .update(changes(PYTHON, &[("lib.py", lib)]))
        .1
        .files_resolved
}

#[test]
fn a_body_edit_or_an_unused_definition_resolves_one_file() {
    assert_eq!(
        files_resolved_after(
            "def new(): ...\ndef used():\n    print(2)\n    return 3\ndef other(): ...\n"
        ),
        1
    );
}

#[test]
fn a_changed_inferred_type_resolves_its_readers() {
    assert_eq!(
        files_resolved_after("def used():\n    return 'text'\ndef other(): ...\n"),
        2
    );
}

#[test]
fn a_definition_that_was_missing_resolves_those_who_looked_for_it() {
    assert_eq!(
        files_resolved_after("def used():\n    return 1\ndef other(): ...\ndef later(): ...\n"),
        2
    );
}
