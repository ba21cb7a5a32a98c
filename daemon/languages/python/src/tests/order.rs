//! Answers depend neither on the order of lines nor on how much a limit lets through.

use fgd_fixture::{changes, check_calls, describe, graph_of};

use super::PYTHON;

#[test]
fn functions_that_call_each_other_have_one_type_whichever_is_used_first() {
    for [first, second] in [["load", "retry"], ["retry", "load"]] {
        let fixture = format!(
            "
//- lib.py
class Cart:
    def total(self): ...
class Invoice:
    def total(self): ...
def load(tries):
    return retry(tries) if tries else Cart()  # -> retry; Cart
def retry(tries):
    return load(tries - 1)                    # -> load
//- report.py
from lib import load, retry
{first}(1).total()   # -> lib.py {first}; lib.py Cart.total
{second}(1).total()  # -> lib.py {second}; lib.py Cart.total
"
        );
        check_calls(PYTHON, &fixture);
    }
}

#[test]
fn a_type_that_grows_with_each_round_still_has_its_members() {
    check_calls(
        PYTHON,
        "
//- a.py
class Cart:
    def total(self): ...
def nest(depth):
    return [nest(depth - 1)] if depth else Cart()  # -> nest; Cart
nest(1).total()                                    # -> nest; Cart.total
",
    );
}

/// The number of links to all the methods called `total`.
fn uses_of_total(fixture: &str) -> usize {
    let graph = graph_of(PYTHON, fixture);
    let methods = graph.symbols_named("total");
    methods.iter().map(|method| method.incoming().len()).sum()
}

#[test]
fn the_end_of_a_long_chain_has_its_type_though_no_earlier_link_is_used() {
    let mut fixture = "//- app.py\nfrom lib import step_400\nstep_400().total()\n".to_owned();
    fixture += "//- lib.py\nclass Cart:\n    def total(self): ...\ndef step_0(): return Cart()\n";
    for step in 1..=400 {
        fixture += &format!("def step_{step}(): return step_{}()\n", step - 1);
    }
    assert_eq!(uses_of_total(&fixture), 1);
}

#[test]
fn a_union_is_followed_whole_or_not_at_all() {
    let with_cases = |count: usize| {
        let names: Vec<_> = (0..count).map(|case| format!("Case{case}")).collect();
        let mut fixture = "//- app.py\n".to_owned();
        for name in &names {
            fixture += &format!("class {name}:\n    def total(self): ...\n");
        }
        fixture + &format!("def show(item: {}):\n    item.total()\n", names.join(" | "))
    };
    assert_eq!(uses_of_total(&with_cases(40)), 40);
    assert_eq!(uses_of_total(&with_cases(140)), 0);
}

fn barrel_project() -> String {
    let mut fixture = "//- shop/__init__.py\n".to_owned();
    for part in 0..40 {
        fixture += &format!("from .part{part} import *\n");
    }
    for part in 0..40 {
        fixture += &format!("//- shop/part{part}.py\ndef open{part}(): ...\n");
    }
    fixture
        + "//- by_name.py
from shop import open7, later
open7()  # -> shop/part7.py open7
later()  # -> ?
//- by_glob.py
from shop import *
open39()  # -> shop/part39.py open39
"
}

#[test]
fn names_are_found_through_a_wide_barrel() {
    check_calls(PYTHON, &barrel_project());
}

#[test]
fn a_new_name_behind_a_barrel_resolves_only_those_who_looked_for_it() {
    let edited = "def open3(): ...\ndef later(): ...\n";
    let before = graph_of(PYTHON, &barrel_project());
    let (after, work) = before.update(changes(PYTHON, &[("shop/part3.py", edited)]));
    let clean = barrel_project().replace("def open3(): ...\n", edited);
    assert_eq!(describe(&after), describe(&graph_of(PYTHON, &clean)));
    assert_eq!(after.symbols_named("later")[0].incoming().len(), 2);
    assert_eq!(work.files_resolved, 2);
}
