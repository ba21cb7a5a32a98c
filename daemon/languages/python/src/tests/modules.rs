use fgd_fixture::{check_calls, graph_of};

use super::PYTHON;

const LAYOUT: &str = r#"
//- src/web/__init__.py
from . import routing
//- src/web/typing.py
def cast(): ...
//- src/web/routing.py
import typing
from .plugins.auth import login
def route(): ...
typing.cast()   # -> external
login()         # -> src/web/plugins/auth.py login
//- src/web/plugins/auth.py
from ..routing import route as add
def login():
    add()       # -> src/web/routing.py route
//- tests/helpers.py
def route(): ...
//- tests/test_web.py
import web.plugins.auth
import helpers
from web import routing, gone
web.plugins.auth.login()  # -> src/web/plugins/auth.py login
routing.route()           # -> src/web/routing.py route
helpers.route()           # -> tests/helpers.py route
gone()                    # -> ?
"#;

#[test]
fn source_roots_namespace_packages_and_the_standard_library() {
    check_calls(PYTHON, LAYOUT);
}

#[test]
fn an_import_depends_on_the_file_that_it_names() {
    let graph = graph_of(PYTHON, LAYOUT);
    let imports = graph.file("tests/test_web.py").unwrap().imports();
    let paths: Vec<_> = imports.iter().map(|import| import.target.path()).collect();
    assert_eq!(
        paths,
        [
            "src/web/plugins/auth.py",
            "tests/helpers.py",
            "src/web/routing.py",
            "src/web/__init__.py"
        ]
    );
}

#[test]
fn cyclic_imports_aliases_and_inheritance_end() {
    check_calls(
        PYTHON,
        r#"
//- a.py
from b import *
from b import loop
class A(B):
    def own(self): ...
loop()         # -> ?
A().missing()  # -> A; ?
//- b.py
from a import *
from a import loop
class B(A): ...
B().own()      # -> B; a.py A.own
"#,
    );
}
